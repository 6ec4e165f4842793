"""Facts, secrets and the mosaic check."""

from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from sunlit.cli.app import Actor, CaseArgument, Json, ReportFolder, app, command, opened
from sunlit.cli.output import SCREENFUL, next_step, print_json, print_report, say, table
from sunlit.wording import count, some

if TYPE_CHECKING:
    from sunlit.mosaic.secrets import ListedSecret
    from sunlit.workspace import SecretsAdded

PANEL = "Mosaic"

secret = typer.Typer(no_args_is_help=True, help="Name what must not be inferable.")
app.add_typer(secret, name="secret", rich_help_panel=PANEL)

SecretIds = Annotated[
    list[str], typer.Argument(metavar="ID...", help="As `secret list` gives them.")
]
CutCodes = Annotated[
    list[str] | None,
    typer.Option("--code", metavar="CODE", help="The exemption that the cuts cite."),
]
Below = Annotated[
    float | None,
    typer.Option(
        metavar="EXPOSURE", help="Cut a triple only to under this, and not down to public."
    ),
]


@command(PANEL)
def facts(
    case: CaseArgument,
    triples: Annotated[Path, typer.Argument(help="Head, relation and tail, separated by tabs.")],
    public: Annotated[bool, typer.Option("--public", help="These are public already.")] = False,
    withhold: Annotated[bool, typer.Option("--withhold", help="Keep these back.")] = False,
    restore: Annotated[
        bool, typer.Option("--restore", help="Propose these even if they were cut.")
    ] = False,
    actor: Actor = None,
    json: Json = False,
) -> None:
    """Add triples proposed for release. Makes the workspace if it is missing."""
    with opened(case, actor) as workspace:
        result = workspace.facts(triples, public=public, withhold=withhold, restore=restore)
    if json:
        return print_json(result)
    say(
        f"Added or changed {count(result.changed, 'fact')}. In all: {result.proposed:,} proposed, "
        f"{result.public:,} public, {result.withheld:,} withheld."
    )
    if result.still_withheld:
        say(f"Of this file's, {result.still_withheld:,} stay withheld; --restore undoes that.")
    return next_step("see what they give away", "mosaic", case)


@command(group=secret)
def add(
    case: CaseArgument,
    triple: Annotated[
        tuple[str, str, str] | None,
        typer.Option(metavar="HEAD RELATION TAIL", help="A fact to protect."),
    ] = None,
    question: Annotated[str | None, typer.Option(help="What a reader must not find out.")] = None,
    answer: Annotated[str | None, typer.Option(help="The question's answer.")] = None,
    source: Annotated[
        Path | None, typer.Option("--from", metavar="TRIPLES", help="A file of triples.")
    ] = None,
    code: CutCodes = None,
    actor: Actor = None,
    json: Json = False,
) -> None:
    """Name a secret: a triple, a question with its answer, or a file of triples."""
    with opened(case, actor) as workspace:
        result = workspace.add_secret(
            triple=triple, question=question, answer=answer, source=source, code=code or ()
        )
    return print_json(result) if json else _added(case, result)


@command(group=secret, name="list")
def list_secrets(case: CaseArgument, json: Json = False) -> None:
    """List the secrets, and the facts stated only in withheld text that may be secrets too."""
    with opened(case) as workspace:
        result = workspace.secrets()
    if json:
        return print_json(result)
    _list(result.secrets)
    if derived := [each.id for each in result.secrets if not each.confirmed]:
        return next_step("let a derived one block releases", "secret", "confirm", case, derived[0])
    if result.secrets:
        return next_step("measure them", "mosaic", case)
    say("No secret has been named, and none was found in withheld text.")
    return next_step("name one", "secret", "add", case, "--question", "WHO", "--answer", "NAME")


@command(group=secret)
def confirm(case: CaseArgument, ids: SecretIds, actor: Actor = None, json: Json = False) -> None:
    """Confirm derived secrets, so that they block a release and do not only warn."""
    with opened(case, actor) as workspace:
        result = workspace.confirm_secrets(ids)
    return print_json(result) if json else _added(case, result)


@command(group=secret)
def remove(case: CaseArgument, ids: SecretIds, actor: Actor = None, json: Json = False) -> None:
    """Take secrets off the list, or dismiss derived ones."""
    with opened(case, actor) as workspace:
        result = workspace.remove_secrets(ids)
    if json:
        return print_json(result)
    say(f"Removed {count(len(result.secrets), 'secret')}. Cuts that were applied stay in force.")
    return next_step("see the rest", "secret", "list", case)


@command(PANEL)
def rules(
    case: CaseArgument,
    file: Annotated[
        Path | None, typer.Argument(metavar="[FILE]", help="Replaces the team's own rules.")
    ] = None,
    actor: Actor = None,
    json: Json = False,
) -> None:
    """List the written rules by which triples are inferred, or give the team's own."""
    with opened(case, actor) as workspace:
        result = workspace.rules(file)
    if json:
        return print_json(result)
    listed = [each for each in result.rules if each.own or not file]
    rows = ((f"{r.confidence:g}", r.rule, "team" if r.own else "Sunlit") for r in listed)
    table(["Confidence>", "Rule", "From"], rows)
    return next_step("measure the secrets", "mosaic", case)


@command(PANEL)
def mosaic(
    case: CaseArgument,
    apply: Annotated[bool, typer.Option("--apply", help="Turn the cuts into redactions.")] = False,
    code: CutCodes = None,
    only: Annotated[
        list[str] | None, typer.Option(metavar="ID", help="Just this secret. May be repeated.")
    ] = None,
    models: Annotated[
        str | None,
        typer.Option(metavar="A,B", help="Predictors and answerers; by default rulen,lexical."),
    ] = None,
    below: Below = None,
    thorough: Annotated[
        bool, typer.Option("--thorough", help="Cut more, against predictors that were not tried.")
    ] = False,
    endpoint: Annotated[
        str | None, typer.Option(metavar="URL", help="The server of an llm answerer.")
    ] = None,
    allow_remote: Annotated[
        bool, typer.Option("--allow-remote", help="Let record text leave this machine for it.")
    ] = False,
    out: ReportFolder = None,
    actor: Actor = None,
    json: Json = False,
) -> None:
    """Measure how far the release would give each secret away, and find what to cut."""
    with opened(case, actor) as workspace:
        result = workspace.mosaic(
            apply=apply,
            only=only or (),
            code=code or (),
            models=models,
            below=below,
            thorough=thorough,
            endpoint=endpoint,
            allow_remote=allow_remote,
        )
    if out:
        # The report spells out the secrets.
        out.mkdir(0o700, parents=True, exist_ok=True)
    print_report(result, result.report(), out, json)
    if json:
        return None
    if apply:
        say(
            f"Withheld {count(result.redactions, 'sentence')} "
            f"and {count(result.facts_withheld, 'fact')}."
        )
    elif any(each.cut for each in result.secrets):
        return next_step("make the cuts", "mosaic", case, "--apply", "--code", "CODE")
    if not result.secrets:
        return next_step("name one", "secret", "add", case, "--question", "WHO", "--answer", "NAME")
    return next_step("see what blocks the release", "conflicts", case)


def _added(case: Path, result: "SecretsAdded") -> None:
    known = len(result.ids) - result.added
    already = f"; {known:,} on the list already" if known else ""
    say(f"Added {count(result.added, 'secret')}{already}: {some(result.ids)}.")
    next_step("measure the exposure", "mosaic", case)


def _list(kept: Iterable["ListedSecret"]) -> None:
    from sunlit.mosaic.secrets import describe

    def origin(each: "ListedSecret") -> str:
        refs = list(dict.fromkeys(place.ref for place in each.stated_in))
        return "named" if each.confirmed else f"derived from {some(refs, 2)}"

    rows = ((each.id, describe(each.secret), origin(each)) for each in kept)
    table(["Id", "Secret", "Origin"], rows, 4 * SCREENFUL)
