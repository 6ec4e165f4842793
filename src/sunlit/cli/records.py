"""Finding records and reading them."""

from collections import Counter
from collections.abc import Iterator
from typing import TYPE_CHECKING, Annotated

import typer
from rich.text import Text

from sunlit.cli.app import CaseArgument, ClusterOption, Json, command, opened
from sunlit.cli.output import SCREENFUL, next_step, out, print_json, say, shorten, table
from sunlit.records import PartKind
from sunlit.wording import count, percent, some

if TYPE_CHECKING:
    from sunlit.workspace import ShownRecord

PANEL = "Review"

OptionalRefs = Annotated[list[str] | None, typer.Argument(metavar="REF...", help="The records.")]


@command(PANEL)
def show(
    case: CaseArgument,
    refs: OptionalRefs = None,
    all: Annotated[bool, typer.Option("--all", help="Every record under review.")] = False,
    cluster: ClusterOption = None,
    json: Json = False,
) -> None:
    """Show records with all that is known of them."""
    with opened(case, cluster=cluster) as workspace:
        result = workspace.show(refs or [], all=all)
    if json:
        return print_json(result)
    for record in result.records:
        _print_record(record)
    waiting = [r for r in result.records if not (r.decision or r.unreadable or r.public)]
    if waiting:
        next_step(
            "redact what must stay closed, then decide", "decide", case, "open", waiting[0].ref
        )
    return None


@command(PANEL)
def search(
    case: CaseArgument,
    query: Annotated[
        str, typer.Argument(help='Words, "a phrase", -without, this OR that, prefix*.')
    ],
    limit: Annotated[int | None, typer.Option(min=1, help="List no more than this many.")] = None,
    json: Json = False,
) -> None:
    """Search the full text, hidden parts and file names included."""
    with opened(case) as workspace:
        result = workspace.search(query, limit=limit or (None if json else SCREENFUL))
    if json:
        return print_json(result)
    table(
        ["Record", "Title", "Excerpt"],
        ((h.ref, shorten(h.title, 30), h.excerpt) for h in result.records),
    )
    shown = (
        f"; these are the best {len(result.records)}" if result.total > len(result.records) else ""
    )
    say(f"Found {count(result.total, 'record')}{shown}.")
    if result.records:
        next_step("read the best match", "show", case, result.records[0].ref)
    return None


def _print_record(record: "ShownRecord") -> None:
    out.rule(Text(record.ref, "bold"), align="left", style="dim")
    for name, value in _facts(record):
        say(Text.assemble((f"{name:<12}", "dim"), value))
    text = Text(record.text)
    for each in record.suggestions:
        text.stylize(
            "italic" if each.kind == "passage" else "underline yellow", each.start, each.end
        )
    for redaction in record.redactions:
        text.stylize("reverse red", redaction.start, redaction.end)
    say()
    say(text[: record.sections[0].end])
    for position, part in enumerate(record.parts):
        if part.kind is PartKind.HIDDEN:
            fate = "included in" if position in record.included else "left out of"
            say(f"\n{part.label} (hidden, and {fate} a release)", "yellow")
            say(text[part.start : part.end], "dim")
    say()
    rows = (
        (
            str(each.redaction),
            ", ".join(each.codes),
            f"a box on page {each.box.page + 1}"
            if each.box
            else shorten(record.text[each.start : each.end], 60),
        )
        for each in record.redactions
    )
    table(["Redaction>", "Codes", "Withholds"], rows)
    _print_findings(record)


def _print_findings(record: "ShownRecord") -> None:
    from sunlit.sensitivity.suggestions.kinds import KINDS

    found: dict[str, Counter[str]] = {kind: Counter() for kind in KINDS}
    for each in record.suggestions:
        found[each.kind][shorten(record.text[each.start : each.end], 60)] += 1
    suggested = [
        (kind, some([text + f" ×{n}" * (n > 1) for text, n in texts.items()], 12))
        for kind, texts in found.items()
        if texts
    ]
    triples = dict.fromkeys(each.triple for each in record.triples)
    stated = [(head, relation.replace("_", " "), tail) for head, relation, tail in triples]
    for headings, rows in (
        (["Suggested", "Text"], suggested),
        (["Who or what", "Relation", "To"], stated),
    ):
        if rows:
            table(headings, rows, SCREENFUL)
            say()


def _facts(record: "ShownRecord") -> Iterator[tuple[str, str]]:
    if record.public:
        yield "Status", "already public"
    elif made := record.decision:
        grounds = f" under {', '.join(made.codes)}" if made.codes else ""
        yield "Status", f"{made.outcome.past}{grounds} by {made.by} on {made.at:%Y-%m-%d}"
    else:
        yield "Status", "undecided"
    if record.sensitivity is not None:
        yield "Sensitive", percent(record.sensitivity) + (", flagged" if record.flagged else "")
    why = record.reasons
    facts = {
        "Likely code": why.code if record.flagged else None,
        "For words": ", ".join(why.terms),
        "For passage": "".join(shorten(record.text[a:b], 160) for a, b in why.passages[:1]),
        "For facts": "; ".join(" ".join(each).replace("_", " ") for each in why.triples),
        "Not read": record.unreadable,
        "Partly read": " ".join(record.gaps),
        "Warning": " ".join(record.warnings),
        "Attached to": record.parent,
        "Attachments": some(record.attachments, 10),
        "Duplicates": some(record.duplicates),
    }
    yield from ((name, value) for name, value in facts.items() if value)
