"""The mosaic check: every secret, triple or question, against one proposal."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import chain

from sunlit.mosaic.claims import Material
from sunlit.mosaic.findings import Fact, Finding, Question, Secret
from sunlit.mosaic.options import Options
from sunlit.records import Place, Triple


def check(
    secrets: Sequence[Secret],
    public: Material,
    proposed: Material,
    withheld: Material,
    options: Options,
) -> list[Finding]:
    """A finding for each secret, whose `after` is measured with every secret's cut made.

    A sentence that is cut for one secret takes with it whatever else it states, and that can move
    another's rank. So what is left is assessed again, and the cuts extended, until none is needed.
    """
    triples = [each for each in secrets if isinstance(each, Triple)]
    questions = [each for each in secrets if isinstance(each, Question)]

    def asked(left: Material) -> list[Finding]:
        if not questions:
            return []
        from sunlit.mosaic.text.questions import assess_questions

        options.progress("Asking the questions", 0, None)
        return assess_questions(
            questions,
            public.sources,
            left.sources,
            withheld=[source.record for source in withheld.sources],
            models=options.answerers,
            limits=options.limits,
            endpoint=options.endpoint,
            allow_remote=options.allow_remote,
        )

    answered, inferred, graph = asked(proposed), [], None
    if triples:
        from sunlit.mosaic.graph.triples import TripleCheck

        known = chain(public.triples(), proposed.triples(), withheld.triples())
        graph = TripleCheck(triples, public.claims(), known, options)
        inferred = graph.assess(proposed.claims())
    found = {each.secret: each for each in (*inferred, *answered)}
    made: set[Fact | Place] = set()
    while fresh := {cut for each in (*inferred, *answered) for cut in each.cut} - made:
        made |= fresh
        proposed = proposed.less(fresh)
        # An answerer may be slow, and has already scored its own cuts.
        is_stale = any(isinstance(cut, Place) for each in inferred for cut in each.cut)
        answered = asked(proposed) if is_stale else []
        inferred = graph.assess(proposed.claims()) if graph else []
        for later in (*inferred, *answered):
            found[later.secret] = _extended(found[later.secret], later)
    return [found[secret] for secret in secrets]


def _extended(first: Finding, later: Finding) -> Finding:
    trials = zip(first.evaluators, later.evaluators, strict=True)
    return replace(
        first,
        after=later.after,
        cut=tuple(dict.fromkeys(first.cut + later.cut)),
        evaluators=tuple(replace(then, after=now.after) for then, now in trials),
    )
