"""The ways of seeing a record as a row of numbers. None depends on labels or on other records."""

import re
from collections import Counter
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cache, cached_property, partial
from math import log1p, sqrt
from typing import Self

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array, vstack

from sunlit.language import vectors
from sunlit.language.prose import prose
from sunlit.language.relations import statements
from sunlit.records import Part, PartKind, Record, Statement, Suggestion, Triple
from sunlit.sensitivity import cues
from sunlit.sensitivity.ngrams import count_ngrams
from sunlit.sensitivity.suggestions import KINDS, suggest
from sunlit.workers import Spread, batched, spread

Features = dict[str, csr_array]
"""By the name of each view, a row for each record."""

LONGEST_NGRAM = 4
TOKEN = re.compile(r"\w+|[?!$£€]")

_TERM = re.compile(r"\w\w+")
_CORRESPONDENTS = ("From", "To", "Cc")
_MAILBOX = re.compile(r"(?<![\w.+'-])[\w.+'-]+@([\w.-]+)")
_QUOTATION = re.compile(
    r"""^[ \t]*+(?: -{2,}+[ ]*(?:original[ ]message|forwarded) | > | from: | to:
                 | on[ ].{5,120}[ ]wrote: | (?:.{0,80}[ ]on[ ])?\d\d/\d\d/\d{2,4}[ ]\d\d:\d\d )""",
    re.IGNORECASE | re.MULTILINE | re.VERBOSE,
)
_HABITS = tuple(
    frozenset(words.split())
    for words in (
        "i me my",
        "you your",
        "we us our",
        "he she him her his",
        "should would could might may",
        "was were had",
        "?",
        "!",
    )
)
_OPENING_WORDS, _OWN_WORDS = 150, 400
_STYLE_CHARACTERS = 4000
_MEANING_WIDTH = 128
_BATCH = 32


@dataclass(frozen=True)
class Document:
    """A record, and if the classifier needs them, its triples and its untrained suggestions."""

    record: Record
    triples: tuple[Triple, ...] = ()
    suggestions: tuple[Suggestion, ...] = ()

    @classmethod
    def of(cls, record: Record, stated: Iterable[Statement], found: Iterable[Suggestion]) -> Self:
        return cls(record, tuple(statement.triple for statement in stated), tuple(found))

    @classmethod
    def analysed(cls, record: Record) -> Self:
        from sunlit.language.names.taggers import tag

        tagged = tag(record.content)
        return cls.of(record, statements(record, tagged), suggest(record, tagged))

    @cached_property
    def prose(self) -> str:
        return prose("\n\n".join(self.record.text[p.start : p.end] for p in said(self.record)))

    @cached_property
    def tokens(self) -> list[str]:
        return TOKEN.findall(self.prose.lower())

    @cached_property
    def own_tokens(self) -> list[str]:
        """The subject, and the body as far as the first thing that it quotes or forwards."""
        body = self.record.body
        own = body[: found.start()] if (found := _QUOTATION.search(body)) else body
        return TOKEN.findall(f"{self.record.header('Subject')}\n{own}".lower())

    @property
    def terms(self) -> list[str]:
        """The paper's tokens, from the visible headers as well."""
        texts = (self.record.text[p.start : p.end] for p in _contents(self.record))
        return _TERM.findall("\n".join(texts).lower())


def _contents(record: Record) -> list[Part]:
    # File names and transport headers tell where a record was kept, which is nothing to learn.
    return [p for p in record.parts if p.kind is not PartKind.NAME and p.label != "Other headers"]


def said(record: Record) -> list[Part]:
    """The subject, the body and any hidden content."""
    return [p for p in _contents(record) if p.kind is not PartKind.HEADER or p.label == "Subject"]


def without_correspondents(record: Record) -> Record:
    """A record in which no view, and no extractor, sees the From, To and Cc headers."""
    return replace(record, parts=tuple(p for p in record.parts if p.label not in _CORRESPONDENTS))


def _ngrams(documents: Sequence[Document]) -> csr_array:
    return count_ngrams([document.terms for document in documents], LONGEST_NGRAM)


def _enriched(documents: Sequence[Document]) -> csr_array:
    """The terms, with a token for the relation of each triple."""
    return count_ngrams(
        [[*d.terms, *(t.relation for t in d.triples)] for d in documents], LONGEST_NGRAM
    )


def _words(documents: Sequence[Document]) -> csr_array:
    return _damped(count_ngrams([document.tokens for document in documents]))


def _opening(documents: Sequence[Document]) -> csr_array:
    """The first words and their pairs, which a long record would otherwise drown."""
    return _damped(count_ngrams([document.tokens[:_OPENING_WORDS] for document in documents], 2))


def _own(documents: Sequence[Document]) -> csr_array:
    return _damped(count_ngrams([document.own_tokens[:_OWN_WORDS] for document in documents], 2))


def _damped(counts: csr_array) -> csr_array:
    counts.data = 1 + np.log(counts.data)
    return counts


def _meaning(documents: Sequence[Document]) -> csr_array:
    """The direction of the word vectors of the whole text, and of the writer's own."""
    texts = (" ".join(tokens) for d in documents for tokens in (d.tokens, d.own_tokens))
    sums = vectors.piece_counts(texts).sqrt() @ _directions()
    sums /= np.linalg.norm(sums, axis=1, keepdims=True).clip(1e-9)
    return csr_array(sums.reshape(len(documents), -1))


@cache
def _directions() -> NDArray[np.float32]:
    """The word vectors at unit length. Who is speaking to whom lies in the commonest words."""
    table = vectors.table()[:, :_MEANING_WIDTH]
    return np.asarray(table / np.linalg.norm(table, axis=1, keepdims=True))


def _style(document: Document) -> list[float]:
    """How much is said, to how many, and in what voice."""
    record, subject = document.record, document.record.header("Subject").lower()
    words = TOKEN.findall(document.prose[:_STYLE_CHARACTERS])
    lowered = document.tokens[: len(words)]
    counts = [
        *(sum(map(habit.__contains__, lowered)) for habit in _HABITS),
        *(sum(map(shape, words)) for shape in (str.isdigit, str.istitle, str.isupper)),
        sum(word.endswith("ed") for word in words),
        sum(len(word) > 8 for word in words),
    ]
    return [
        log1p(len(document.tokens)),
        log1p(len(document.own_tokens)),
        *(log1p(record.header(name).count("@")) for name in ("To", "Cc")),
        *(subject.startswith(prefix) for prefix in ("re:", "fw")),
        not subject,
        *(sqrt(count / (len(words) + 10)) for count in counts),
    ]


def _suggested(document: Document) -> list[float]:
    """How thick each kind of suggestion lies in the body."""
    start = min((p.start for p in document.record.parts if p.kind is PartKind.BODY), default=0)
    kinds = Counter(each.kind for each in document.suggestions if each.start >= start)
    return [sqrt(kinds[kind] / (len(document.tokens) + 50)) for kind in KINDS]


def _correspondents(documents: Sequence[Document]) -> csr_array:
    """Each sender's and recipient's address and domain."""

    def tokens(record: Record) -> set[str]:
        return {
            f"{name == 'From'} {piece}"
            for name in _CORRESPONDENTS
            for match in _MAILBOX.finditer(record.header(name).lower())
            for piece in match.group(0, 1)
        }

    return count_ngrams([sorted(tokens(document.record)) for document in documents])


def _cues(document: Document) -> list[float]:
    return [cues.evidence(document.record.content)]


def _gist(documents: Sequence[Document]) -> csr_array:
    """One column, which records with the same body share."""
    return count_ngrams(
        [[" ".join(document.record.body.lower().split())] for document in documents]
    )


def _rows(row: Callable[[Document], list[float]], documents: Sequence[Document]) -> csr_array:
    return csr_array(np.array([row(document) for document in documents], np.float32))


VIEWS: dict[str, Callable[[Sequence[Document]], csr_array]] = {
    "ngrams": _ngrams,
    "enriched": _enriched,
    "words": _words,
    "opening": _opening,
    "own": _own,
    "meaning": _meaning,
    "style": partial(_rows, _style),
    "correspondents": _correspondents,
    "cues": partial(_rows, _cues),
    "suggested": partial(_rows, _suggested),
    "gist": _gist,
}
ANALYSED = frozenset({"enriched", "suggested"})
"""The views that read triples or suggestions."""


def documents_of(records: Iterable[Record], *, analysed: bool) -> Iterator[Document]:
    return spread(Document.analysed, records) if analysed else map(Document, records)


def describe(
    documents: Iterable[Document], views: Collection[str], spread: Spread = spread
) -> Features:
    """Those views of one or more documents, worked out on every core."""
    return joined(list(spread(partial(_describe, views), batched(documents, _BATCH))))


def joined(batches: Sequence[Features]) -> Features:
    """The batches as one set of features. It empties them as it goes, so little is held twice."""
    return {v: vstack([batch.pop(v) for batch in batches], format="csr") for v in list(batches[0])}


def _describe(views: Collection[str], documents: Sequence[Document]) -> Features:
    # Copies, so that the tokens are dropped with the batch.
    copies = [replace(document) for document in documents]
    return {view: VIEWS[view](copies) for view in views}


def rows_of(features: Features, rows: NDArray[np.intp] | NDArray[np.bool_]) -> Features:
    return {view: matrix[rows] for view, matrix in features.items()}
