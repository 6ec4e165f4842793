"""Scoring the records."""

from typing import Annotated

import typer

from sunlit.cli.app import Actor, CaseArgument, ClusterOption, Json, Seed, command, opened
from sunlit.cli.output import next_step, print_json, say
from sunlit.wording import count

CLASSIFIERS = (
    "default, tc, tc-enrich, or kgre-M, concat-M or reldiff-M, where M is transe, rotate, hake, "
    "tucker, interacte or sacn."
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
