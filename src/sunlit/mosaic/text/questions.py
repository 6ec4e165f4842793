"""The mosaic check for secrets that are questions."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field

from sunlit.errors import SunlitError
from sunlit.language.answerers import answerer
from sunlit.language.answerers.chains import Search
from sunlit.language.answerers.protocol import Enquiry
from sunlit.language.answerers.terms import SoughtAnswer, terms
from sunlit.mosaic.findings import Chain, Finding, Limits, Trial, finding
from sunlit.mosaic.material import Source
from sunlit.mosaic.secrets import Question
from sunlit.mosaic.text.cuts import LONGEST_CUT, Cut, Probe, protect
from sunlit.mosaic.text.sources import Library
from sunlit.records import Record

_LIMITS = Limits()


def assess_questions(
    questions: Sequence[Question],
    public: Iterable[Source],
    proposed: Iterable[Source],
    *,
    withheld: Iterable[Record] = (),
    models: Sequence[str] = ("lexical",),
    limits: Limits = _LIMITS,
    cut: bool = True,
    endpoint: str | None = None,
    allow_remote: bool = False,
) -> list[Finding]:
    """How far each answer can be inferred, by what evidence, and what to cut to stop it.

    `withheld` records are never evidence. They count towards the rarity of words, so that a chain
    keeps its score as other records are decided.
    """
    answerers = {n: answerer(n, endpoint=endpoint, allow_remote=allow_remote) for n in models}
    if not questions:
        return []
    library = Library(public, proposed, withheld)
    secrets = []
    for question in questions:
        enquiry = Enquiry(question.question, question.answer, library.corpus)
        probes = {name: Probe(each, enquiry, _gives) for name, each in answerers.items()}
        secrets.append(secret := _Secret(question, enquiry, probes))
        secret.extend(limits if cut else None, frozenset())
    # Cutting for one secret changes what is retrieved for another, so all are scored again.
    made: Cut = frozenset()
    while made != (made := made.union(*(secret.cut for secret in secrets))):
        for secret in secrets:
            secret.extend(limits, made)
    return [secret.finding(library, made) for secret in secrets]


def _gives(reply: str, answer: str) -> bool:
    """Whether a reply gives the answer.

    Laxer than the studies' exact match: a reader who says `Ms Jane Roe` has the secret.
    """
    sought, said = SoughtAnswer(answer), terms(reply)
    return said == terms(answer) or (not sought.closed and sought.within(said))


@dataclass(slots=True)
class _Secret:
    question: Question
    enquiry: Enquiry
    probes: dict[str, Probe]
    cut: Cut = frozenset()
    failures: dict[str, str] = field(default_factory=dict)
    spent: bool = False
    """Whether the longest cut still left it exposed."""

    def extend(self, limits: Limits | None, made: Cut) -> None:
        """Measure with `made` cut and, given limits, cut more until they hold."""
        for name, probe in list(self.probes.items()):
            try:
                probe.exposures([frozenset(), made])
                probe.public()
                if limits and not self.spent:
                    self.cut |= protect(probe, limits, made | self.cut)
                    self.spent = limits.raised(probe.public(), probe.exposure(made | self.cut))
            except SunlitError as error:
                self.failures[name] = f"{name}: {error}"
                del self.probes[name]

    def finding(self, library: Library, made: Cut) -> Finding:
        trials = [Trial(name, failure=failure) for name, failure in self.failures.items()]
        evidence = []
        for name, probe in self.probes.items():
            # A reader can always ignore what is released, so it never lowers an exposure.
            public = probe.public()
            exposure, after = (max(public, each) for each in probe.exposures([frozenset(), made]))
            trials.append(Trial(name, public, exposure, after))
            if exposure:
                reply = probe.reply(frozenset() if probe.exposure() >= public else None)
                links = tuple(map(library.link, reply.support))
                evidence.append(Chain(name, links, score=exposure))
        cut = library.places(sorted(self.cut))
        return finding(self.question, trials, cut, evidence, self._note(library, evidence))

    def _note(self, library: Library, evidence: list[Chain]) -> str:
        if self.spent:
            return f"Cutting {LONGEST_CUT} sentences is not enough. Close the records about it."
        if not evidence and (spot := Search(self.enquiry).proposed_mention()):
            [place, *_] = library.places([spot])
            return f"{place.ref} names the answer, but no link to the question was found."
        return ""
