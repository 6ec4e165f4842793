"""Full-text search. The index is derived, and catches up with the database when it is used."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

import tantivy
from filelock import FileLock
from sqlalchemy import Connection, func, select

from sunlit.errors import BadInput, StorageError
from sunlit.language.folding import fold, words
from sunlit.language.phrases import Phrases
from sunlit.workspace.case import Case
from sunlit.workspace.lookup import entries_numbered
from sunlit.workspace.originals import write_whole
from sunlit.workspace.tables import receipts, records, texts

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
    phrases = sought(query)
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


def sought(query: str) -> Phrases:
    """What a query looks for, to mark it in a text."""
    clauses = _CLAUSE.findall(query)
    return Phrases(phrase or word for minus, phrase, word in clauses if not minus and word != "OR")


def matching(case: Case, query: str) -> list[int]:
    """The numbers of the records that match, best first."""
    index = catch_up(case)
    searcher = index.searcher()
    found = searcher.search(_parse(index.schema, query), max(1, searcher.num_docs), count=False)
    numbers = searcher.fast_field_values("number", [address for _, address in found.hits])
    ranked = sorted(zip((-score for score, _ in found.hits), numbers, strict=True))
    return [int(number or 0) for _, number in ranked]


def catch_up(case: Case) -> tantivy.Index:
    (folder := case.derived / "search").mkdir(exist_ok=True)
    schema = tantivy.SchemaBuilder()
    schema.add_integer_field("number", indexed=True, fast=True)
    schema.add_text_field("words", tokenizer_name="whitespace")
    mark = folder / "receipt"
    # tantivy allows one writer at a time.
    with FileLock(case.derived / "search.lock"), case.reading() as connection:
        newest = connection.scalar(select(func.max(receipts.c.id))) or 0
        try:
            indexed = int(mark.read_text() or 0) if mark.exists() else 0
            index = tantivy.Index(schema.build(), str(folder))
            if newest > indexed:
                _add_since(indexed, connection, index)
                write_whole(mark, str(newest).encode())
        except ValueError as error:
            remedy = f"Check for a full disk, or delete {folder} to have it rebuilt."
            raise StorageError(f"The search index cannot be used. {remedy}") from error
    return index


def _add_since(receipt: int, connection: Connection, index: tantivy.Index) -> None:
    changed = records.c.id.in_(select(receipts.c.record).where(receipts.c.id > receipt))
    query = select(records.c.id, records.c.ref, texts.c.text).where(changed)
    writer = index.writer(num_threads=1)
    for number, ref, text in connection.execute(
        query.join(texts, texts.c.version == records.c.version)
    ):
        writer.delete_documents_by_term("number", number)
        writer.add_document(tantivy.Document(number=number, words=fold(f"{text} {ref}")))
    writer.commit()
    writer.wait_merging_threads()
    index.reload()


def _parse(schema: tantivy.Schema, query: str) -> tantivy.Query:
    """Built from words, so that nothing a user types is taken for the engine's own syntax."""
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
        return phrase(schema, "words", [*terms])
    if prefix and terms[0].isalnum():
        return tantivy.Query.regex_query(schema, "words", f"{terms[0]}.*")
    return tantivy.Query.term_query(schema, "words", terms[0])
