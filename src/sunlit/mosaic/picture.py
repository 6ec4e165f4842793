"""The subgraph behind a finding, with its public, review and secret edges marked."""

from collections import defaultdict
from functools import partial
from textwrap import fill
from typing import TYPE_CHECKING

from sunlit.mosaic.findings import Finding
from sunlit.mosaic.names import entity_key, relation_in_words
from sunlit.records import Triple
from sunlit.reports import Figure

if TYPE_CHECKING:
    from matplotlib.figure import Figure as Canvas
    from matplotlib.typing import LineStyleType

Point = tuple[float, float]

# Each has a line of its own, which tells them apart without colour.
_STYLES: dict[str, tuple[str, "LineStyleType", float]] = {
    "public": ("#047857", "solid", 1.2),
    "under review": ("#1d4ed8", "dotted", 1.6),
    "cut": ("#a32626", "dashed", 2.0),
    "secret": ("#292524", "dashdot", 1.4),
}
_ROW = 0.85


def picture(found: Finding) -> Figure | None:
    """A figure of a triple's evidence; None for a question, or where there is no evidence."""
    if not isinstance(secret := found.secret, Triple):
        return None
    chains = [[link.triple for link in chain.links if link.triple] for chain in found.evidence]
    edges = {
        link.triple: found.standing(link)
        for chain in found.evidence
        for link in chain.links
        if link.triple
    }
    if not edges:
        return None
    points = _layout(secret, chains)
    rows = -min(y for _, y in points.values())
    drawing = partial(_draw, [(secret, "secret"), *edges.items()], points)
    return Figure("How it is inferred", drawing, (5.8, 1.3 + _ROW * rows))


def _layout(secret: Triple, chains: list[list[Triple]]) -> dict[str, Point]:
    """Each entity's place in the figure.

    The secret runs along the top, and each path that meets a new entity takes a row below.
    """
    points: dict[str, Point] = {entity_key(secret.tail): (1, 0), entity_key(secret.head): (0, 0)}
    for chain in chains:
        row = min(y for _, y in points.values()) - 1
        for step, triple in enumerate(chain, start=1):
            across = 0.5 if len(chain) < 3 else 0.2 if step == 1 else 0.8
            for name in triple.head, triple.tail:
                points.setdefault(entity_key(name), (across, row))
    return points


def _draw(edges: list[tuple[Triple, str]], points: dict[str, Point], canvas: "Canvas") -> None:
    from matplotlib.lines import Line2D

    axes = canvas.subplots()
    axes.set(xlim=(-0.15, 1.15), ylim=(min(y for _, y in points.values()) - 0.4, 0.4))
    axes.axis("off")
    names = {entity_key(name): name for triple, _ in edges for name in triple[::2]}
    box = {"boxstyle": "round,pad=0.35", "facecolor": "#fafaf9", "edgecolor": "#78716c"}
    boxes = {
        entity: axes.text(*point, _label(names[entity]), ha="center", va="center", bbox=box)
        for entity, point in points.items()
    }
    between: defaultdict[frozenset[str], list[tuple[Triple, str]]] = defaultdict(list)
    for triple, kind in edges:
        between[frozenset(map(entity_key, triple[::2]))].append((triple, kind))
    for parallel in between.values():
        for place, ((head, relation, tail), kind) in enumerate(parallel):
            colour, line, width = _STYLES[kind]
            start, end = entity_key(head), entity_key(tail)
            # Edges between the same two entities bow away from each other.
            aside = place - (len(parallel) - 1) / 2
            arrow = {"arrowstyle": "-|>", "color": colour, "linestyle": line, "linewidth": width}
            ends = {"patchA": boxes[start].get_bbox_patch(), "patchB": boxes[end].get_bbox_patch()}
            bow = {"connectionstyle": f"arc3,rad={aside * (0.25 if start < end else -0.25)}"}
            axes.annotate("", points[end], points[start], arrowprops=arrow | ends | bow)
            # Half a row above the lower end, where each row has room of its own.
            (y0, x0), (y1, x1) = sorted([points[start][::-1], points[end][::-1]])
            along = (0.5 + 0.6 * aside / len(parallel)) / max(1, y1 - y0)
            axes.text(
                x0 + along * (x1 - x0),
                y0 + along * (y1 - y0),
                _label(relation_in_words(relation)),
                color=colour,
                fontsize=8,
                ha="center",
                va="center",
                bbox={"facecolor": "white", "edgecolor": "none", "pad": 1},
            )
    keys = [Line2D([], [], color=c, linestyle=s, linewidth=w) for c, s, w in _STYLES.values()]
    canvas.legend(keys, list(_STYLES), loc="outside lower center", ncols=len(keys), handlelength=3)


def _label(text: str) -> str:
    return fill(text, 16, max_lines=3, placeholder="…")
