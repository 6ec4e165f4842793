"""The mosaic check: every secret, triple or question, against one disclosure."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import fields, replace
from itertools import chain
from typing import TYPE_CHECKING, Any

from sunlit.mosaic.findings import Fact, Finding, ListedFinding, Origin
from sunlit.mosaic.graph.mentions import named_together
from sunlit.mosaic.material import Material, divided
from sunlit.mosaic.names import in_words
from sunlit.mosaic.options import MosaicOptions
from sunlit.mosaic.secrets import ListedSecret, Question, Secret, has_triples
from sunlit.records import Disclosure, Entry, Place, Triple

if TYPE_CHECKING:
    from sunlit.mosaic.graph.triples import TripleCheck

_OPENED_ALONE = "The records opened so far expose it, though the undecided ones would obscure it."


def check_listed(
    disclosure: Disclosure,
    listed: Sequence[ListedSecret],
    goes_out: Callable[[Entry], bool],
    options: MosaicOptions,
) -> tuple[ListedFinding, ...]:
    """A finding and a verdict for each secret, if the records that `goes_out` picks went out."""
    if not listed:
        return ()
    secrets, limits = [each.secret for each in listed], options.limits
    public, proposed, withheld = divided(disclosure, goes_out, triples=has_triples(listed))
    opened = proposed.only({entry.ref for entry in disclosure.entries if entry.opened})
    sooner = opened if len(opened.sources) < len(proposed.sources) else None
    findings = check(secrets, public, proposed, withheld, options, opened=sooner)
    left = proposed.less({item for found in findings for item in found.cut})
    confirmed = [e.secret for e in listed if e.confirmed and isinstance(e.secret, Triple)]
    together: Mapping[Any, list[Place]] = named_together(confirmed, left.sources)
    texts = {entry.ref: entry.record.text for entry in disclosure.entries}

    def passage(item: Origin) -> str:
        if isinstance(item, Fact):
            return in_words(item.triple)
        return " ".join(texts[item.ref][item.start : item.end].split())

    return tuple(
        ListedFinding(
            *(getattr(found, each.name) for each in fields(Finding)),
            id=secret.id,
            confirmed=secret.confirmed,
            blocks=secret.confirmed and limits.blocks(found.public, found.exposure),
            verdict=limits.verdict(found.public, found.exposure),
            passages=tuple(map(passage, found.cut)),
            named_together=tuple(together.get(found.secret, ())),
        )
        for secret, found in zip(listed, findings, strict=True)
    )


def check(
    secrets: Sequence[Secret],
    public: Material,
    proposed: Material,
    withheld: Material,
    options: MosaicOptions,
    *,
    opened: Material | None = None,
) -> list[Finding]:
    """A finding for each secret, whose `after` is measured with every secret's cut made.

    A sentence that is cut for one secret takes with it whatever else it states, and that can move
    another's rank. So what is left is assessed again, and the cuts extended, until none is needed.
    `opened` is the part of `proposed` that would go out now. The cuts protect against it too.
    """
    triples = [each for each in secrets if isinstance(each, Triple)]
    questions = [each for each in secrets if isinstance(each, Question)]
    graph = None
    if triples:
        from sunlit.mosaic.graph.triples import TripleCheck

        known = chain(public.triples(), proposed.triples(), withheld.triples())
        graph = TripleCheck(triples, public.stated(), known, options)
    found: dict[Secret, Finding] = {}
    made: set[Origin] = set()
    # An answerer may be slow, and scores its own cuts, so it is asked again only after others.
    unasked = questions
    while True:
        left = proposed.less(made)
        inferred = graph.assess(triples, left.stated(), explained=not made) if graph else []
        for each in (*inferred, *_answered(unasked, public, left, withheld, options)):
            found[each.secret] = _extended(found.get(each.secret, each), each)
        cut = {item for each in found.values() for item in each.cut}
        if graph and opened and cut <= made:
            inferred = _exposed_sooner(graph, found, opened.less(made), options)
            cut.update(*(each.cut for each in inferred))
            found |= {each.secret: each for each in inferred}
        if cut <= made:
            return [found[secret] for secret in secrets]
        is_stale = any(isinstance(item, Place) for each in inferred for item in each.cut)
        made, unasked = cut, questions if is_stale else []


def _answered(
    questions: list[Question],
    public: Material,
    left: Material,
    rest: Material,
    options: MosaicOptions,
) -> list[Finding]:
    if not questions:
        return []
    from sunlit.mosaic.text.questions import assess_questions

    options.progress("Asking the questions", 0, None)
    return assess_questions(
        questions,
        public.sources,
        left.sources,
        withheld=[source.record for source in rest.sources],
        models=options.answerers,
        limits=options.limits,
        endpoint=options.endpoint,
        allow_remote=options.allow_remote,
    )


def _exposed_sooner(
    graph: "TripleCheck", found: dict[Secret, Finding], opened: Material, options: MosaicOptions
) -> list[Finding]:
    """The secrets that the opened records alone expose. Undecided ones can lift their rivals."""
    reached = [each for each in found if isinstance(each, Triple) and found[each].evidence]
    return [
        replace(first := found[each.secret], cut=_joined(first, each), note=_OPENED_ALONE)
        for each in (graph.assess(reached, opened.stated(), explained=False) if reached else ())
        if each.cut and options.limits.blocks(each.public, each.exposure)
    ]


def _extended(first: Finding, later: Finding) -> Finding:
    if later is first:
        return first
    after = {trial.evaluator: trial.after for trial in later.evaluators}
    trials = tuple(replace(trial, after=after.get(trial.evaluator)) for trial in first.evaluators)
    return replace(first, after=later.after, cut=_joined(first, later), evaluators=trials)


def _joined(first: Finding, later: Finding) -> tuple[Origin, ...]:
    return tuple(dict.fromkeys(first.cut + later.cut))
