"""Full-text search. The index is derived, and catches up with the database when it is used."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

import tantivy

from sunlit.errors import BadInput
from sunlit.language.folding import words
from sunlit.language.phrases import Phrases
from sunlit.records import Span
from sunlit.workspace.index import inverted
from sunlit.workspace.index.words import catch_up
from sunlit.workspace.store.case import Case
from sunlit.workspace.store.catalogue import entries_numbered

_CLAUSE = re.compile(r'(?<!\S)(-?)(?:["“”]([^"“”]*)["“”]?|(\S+))')
_AROUND = 60


@dataclass(frozen=True, slots=True)
class Hit:
    ref: str
    title: str
    excerpt: str


@dataclass(frozen=True, slots=True)
class Hits:
    records: tuple[Hit, ...]
    total: int


def search(case: Case, query: str, *, limit: int | None = None) -> Hits:
    """Records that hold every word, best first; hidden parts and file names count.

    `"a phrase"`, `-without`, `either OR other` and `prefix*` work as on the web.
    """
    numbers = matching(case, query)
    return Hits(hits(case, query, numbers[:limit]), len(numbers))


def hits(case: Case, query: str, numbers: Sequence[int]) -> tuple[Hit, ...]:
    """These records, each with the words around its first match."""
    phrases = _sought(query)
    found = []
    with case.reading() as connection:
        for entry in entries_numbered(connection, numbers):
            text = entry.record.text
            start, end = next((match.span for match in phrases.find(text)), (0, 0))
            before, after = text[:start][-_AROUND:], text[end : end + _AROUND]
            if start > _AROUND:
                before = "… " + re.sub(r"^\S*", "", before)
            if len(text) > end + _AROUND:
                after = re.sub(r"\S*$", "", after) + " …"
            excerpt = " ".join(f"{before}{text[start:end]}{after}".split())
            found.append(Hit(entry.ref, entry.record.title, excerpt))
    return tuple(found)


def search_spans(_: Case, query: str, text: str) -> list[Span]:
    """Where `text` holds the words that a query looks for, to highlight them."""
    return [match.span for match in _sought(query).find(text)] if query else []


def _sought(query: str) -> Phrases:
    clauses = _CLAUSE.findall(query)
    return Phrases(phrase or word for minus, phrase, word in clauses if not minus and word != "OR")


def matching(case: Case, query: str) -> list[int]:
    """The numbers of the records that match, best first."""
    index = catch_up(case)
    return inverted.ranked(index.searcher(), _parse(index.schema, query))


def _parse(schema: tantivy.Schema, query: str) -> tantivy.Query:
    """A query built from words, so that nothing a user types is taken for the engine's syntax."""
    wanted: list[list[tantivy.Query]] = []
    clauses, either = [], False
    for minus, phrase, word in _CLAUSE.findall(query):
        if word == "OR" and wanted:
            either = True
        elif terms := words(phrase or word):
            clause = _clause(schema, terms, word.endswith("*"))
            if minus:
                clauses.append((tantivy.Occur.MustNot, clause))
            elif either:
                wanted[-1].append(clause)
            else:
                wanted.append([clause])
            either = False
    if not wanted:
        raise BadInput("The search has no word to look for.")
    clauses += [(tantivy.Occur.Must, tantivy.Query.disjunction_max_query(each)) for each in wanted]
    return tantivy.Query.boolean_query(clauses)


def _clause(schema: tantivy.Schema, terms: list[str], prefix: bool) -> tantivy.Query:
    if len(terms) > 1:
        phrase = tantivy.Query.phrase_prefix_query if prefix else tantivy.Query.phrase_query
        return phrase(schema, inverted.FIELD, [*terms])
    if prefix and terms[0].isalnum():
        return tantivy.Query.regex_query(schema, inverted.FIELD, f"{terms[0]}.*")
    return tantivy.Query.term_query(schema, inverted.FIELD, terms[0])
