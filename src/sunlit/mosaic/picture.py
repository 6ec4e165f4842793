"""The subgraph behind a finding, with its public, review and secret edges marked."""

from collections import Counter, defaultdict
from functools import partial
from textwrap import fill
from typing import TYPE_CHECKING

from sunlit.mosaic.findings import Finding
from sunlit.mosaic.graph.names import entity_key, relation_in_words
from sunlit.records import Triple
from sunlit.reports import Figure

if TYPE_CHECKING:
    from matplotlib.figure import Figure as Canvas

Point = tuple[float, float]

# The paper's colours, and a line for each that tells them apart without colour.
_STYLES = {
    "public": ("#047857", "solid", 1.2),
    "under review": ("#1d4ed8", "dotted", 1.6),
    "cut": ("#1d4ed8", "dashed", 2.4),
    "secret": ("#be123c", "dashdot", 1.6),
}


def picture(found: Finding) -> Figure | None:
    """None for a question, or where there is no evidence."""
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
    rows = max(Counter(x for x, _ in points.values()).values())
    drawing = partial(_draw, [(secret, "secret"), *edges.items()], points)
    return Figure("How it is inferred", drawing, (7.5, 2.2 + 0.7 * rows))


def _layout(secret: Triple, chains: list[list[Triple]]) -> dict[str, Point]:
    """The secret runs along the top, and every other entity hangs at its place on its path."""
    head, tail = entity_key(secret.head), entity_key(secret.tail)
    points: dict[str, Point] = {tail: (1, 0), head: (0, 0)}
    columns: defaultdict[float, int] = defaultdict(int)
    for chain in chains:
        for step, triple in enumerate(chain, start=1):
            for entity in (entity_key(triple.head), entity_key(triple.tail)):
                if entity not in points:
                    across = 0.5 if len(chain) < 3 else 0.25 if step == 1 else 0.75
                    columns[across] += 1
                    points[entity] = across, -columns[across] + 0.35 * (across == 0.5)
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
    drawn: Counter[frozenset[str]] = Counter()
    for (head, relation, tail), kind in edges:
        colour, line, width = _STYLES[kind]
        ends = entity_key(head), entity_key(tail)
        # Edges between the same two entities are drawn one under another.
        drop = 0.13 * drawn[frozenset(ends)]
        drawn[frozenset(ends)] += 1
        (x0, y0), (x1, y1) = ((x, y - drop) for x, y in map(points.__getitem__, ends))
        arrow = {"arrowstyle": "-|>", "color": colour, "linestyle": line, "linewidth": width}
        patches = {
            "patchA": boxes[ends[0]].get_bbox_patch(),
            "patchB": boxes[ends[1]].get_bbox_patch(),
        }
        axes.annotate("", (x1, y1), (x0, y0), arrowprops=arrow | patches, zorder=3)
        axes.text(
            (x0 + x1) / 2,
            (y0 + y1) / 2,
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
    return fill(text, 20, max_lines=3, placeholder="…")
