"""Scoring the records, and saying why."""

from typing import Annotated

import typer

from sunlit.cli.app import Actor, CaseArgument, ClusterOption, Json, Seed, command, opened
from sunlit.cli.output import next_step, print_json, say, shorten, table
from sunlit.wording import count

CLASSIFIERS = (
    "default, quick, tc, tc-enrich, or kgre-M, concat-M or reldiff-M, where M is transe, rotate, "
    "hake, tucker, interacte or sacn."
)


@command("Plan")
def assess(
    case: CaseArgument,
    classifier: Annotated[str, typer.Option(metavar="NAME", help=CLASSIFIERS)] = "default",
    seed: Seed = 0,
    cluster: ClusterOption = None,
    actor: Actor = None,
    json: Json = False,
) -> None:
    """Learn from labels and decisions, and score every record."""
    with opened(case, actor, cluster) as workspace:
        result = workspace.assess(classifier, seed=seed)
    if json:
        return print_json(result)
    say(f"Scored {count(result.assessed, 'record')} and flagged {result.flagged:,}.")
    say(f"The scores rest on: {result.basis}")
    if result.suggestions:
        say(result.suggestions)
    return next_step("see what to review first", "queue", case)


@command("Review")
def explain(
    case: CaseArgument,
    ref: Annotated[str, typer.Argument(help="The record.")],
    json: Json = False,
) -> None:
    """Say which terms, passages and triples raise a record's score."""
    with opened(case) as workspace:
        reasons = workspace.explain(ref)
        if json:
            return print_json(reasons)
        [record] = workspace.show(ref).records
    if record.sensitivity is None:
        say(f"{ref} has no score{': it is unreadable' * bool(record.unreadable)}.")
        return None if record.unreadable else next_step("score the records", "assess", case)
    flag = "flagged" if record.flagged else "not flagged"
    say(f"{ref} is {record.sensitivity:.0%} likely to be sensitive, and is {flag}.\n")
    rows = [
        ("Terms", ", ".join(reasons.terms)),
        *(("Passage", shorten(record.text[start:end], 300)) for start, end in reasons.passages),
        *(("Triple", " → ".join(triple)) for triple in reasons.triples),
        ("Code, if sensitive", reasons.code or ""),
    ]
    if shown := [row for row in rows if row[1]]:
        return table(["Reason", ""], shown)
    return say("No term, passage or triple raises its score.")
