"""Suggestions on judgments and on mail, beside Presidio; and what they learn from redactions.

Presidio is measured if `presidio_analyzer` and spaCy's `en_core_web_lg` can be imported. Speeds
are on one core, with models loaded and no word seen before.
"""

import csv
import json
import re
import time
from collections.abc import Callable
from importlib.util import find_spec

import numpy as np
from common import data
from threadpoolctl import threadpool_limits

from sunlit.formats import mail
from sunlit.formats.items import Item
from sunlit.language.prose import prose
from sunlit.records import Record, Span, merged
from sunlit.sensitivity.suggestions import suggest
from sunlit.sensitivity.suggestions.lessons import Lesson
from sunlit.sensitivity.suggestions.redaction_model import RedactionModel

Spans = list[tuple[int, int]]
Finder = Callable[[str], Spans]

CAPITALS = {code: upper for code in range(0x530) if len(upper := chr(code).upper()) == 1}
# What Enron's directory puts beside a name.
NOT_NAMES = {"Enron", "Communications", "All", "Worldwide", "Office", "Chairman", "Energy", "The"}


def sunlit() -> Finder:
    return lambda text: [(each.start, each.end) for each in suggest(Record.of(text))]


def presidio() -> Finder:
    import tldextract
    from presidio_analyzer import AnalyzerEngine

    # Its check of mail addresses would otherwise download the list of public suffixes.
    tldextract.extract = tldextract.TLDExtract(suffix_list_urls=(), cache_dir=None)
    engine = AnalyzerEngine()
    return lambda text: [(each.start, each.end) for each in engine.analyze(text, "en")]


def words_in(text: str, spans: Spans) -> np.ndarray:
    marked = np.zeros(len(text), bool)
    for start, end in spans:
        marked[start:end] = True
    return np.array([marked[slice(*word.span())].any() for word in re.finditer(r"\w+", text)])


def quality(judgments: list[dict], found: list[Spans]) -> str:
    wanted, given, covered = [], [], []
    for judgment, spans in zip(judgments, found, strict=True):
        text = judgment["text"]
        labelled = {"DIRECT": [], "QUASI": [], "NO_MASK": []}
        for each in judgment["entities"]:
            labelled[each["identifier_type"]].append((each["start_offset"], each["end_offset"]))
        wanted.append(words_in(text, labelled["DIRECT"] + labelled["QUASI"]))
        given.append(words_in(text, spans))
        hidden = {offset for span in spans for offset in range(*span)}
        covered += [
            all(offset in hidden or text[offset].isspace() for offset in range(*span))
            for span in labelled["DIRECT"]
        ]
    tokens = measures(np.concatenate(wanted), np.concatenate(given))
    return f"token {tokens}; direct identifiers wholly covered {sum(covered)}/{len(covered)}"


def measures(wanted: np.ndarray, given: np.ndarray) -> str:
    right = (wanted & given).sum()
    return (
        f"precision {right / max(given.sum(), 1):.3f}, recall {right / wanted.sum():.3f}, "
        f"F1 {2 * right / (given.sum() + wanted.sum()):.3f}"
    )


def run(find: Finder, texts: list[str]) -> tuple[float, list[Spans]]:
    """Words per second of processor time, and what was found."""
    started = time.process_time()
    found = [find(text) for text in texts]
    return sum(len(text.split()) for text in texts) / (time.process_time() - started), found


def correspondents_found(messages: list[Record], found: list[Spans]) -> str:
    """The names in a message's X-From and X-To, where they recur in its prose.

    Only bodies are searched, so the finder cannot read the answer off those headers.
    """
    hits = []
    for message, spans in zip(messages, found, strict=True):
        routes = " ".join(re.findall(r"(?m)^X-(?:From|To): (.*)", message.text))
        people = re.findall(r"\b([A-Z][a-z]{2,}),? (?:[A-Z]\.? )?([A-Z][a-z]{2,})\b", routes)
        names = {part for person in people for part in person} - NOT_NAMES
        words = re.findall(r"\w+", message.body)
        kept = {word.start() for word in re.finditer(r"\w+", prose(message.body))}
        starts = [word.start() for word in re.finditer(r"\w+", message.body)]
        marked = words_in(message.body, spans)
        hits += [
            m for w, s, m in zip(words, starts, marked, strict=True) if w in names and s in kept
        ]
    return f"{np.mean(hits):.1%} of {len(hits):,}"


def untrained(judgments: list[dict]) -> None:
    files = sorted(data("enron", "mail").iterdir())[::17]
    messages = [mail.read(Item(path.name, path.read_bytes())).record for path in files]
    compared = all(map(find_spec, ("presidio_analyzer", "en_core_web_lg")))
    speeds = []
    for system in (sunlit, presidio) if compared else (sunlit,):
        find = system()
        find("Jane Roe (jane@example.org) was born in Leeds on 2 May 1970.")
        on_judgments, found = run(find, [each["text"] for each in judgments])
        on_mail, in_mail = run(find, [each.body for each in messages])
        # `upper` would lengthen some letters, and so move the labels.
        _, shouted = run(find, [each["text"].translate(CAPITALS) for each in judgments])
        speeds.append(np.array([on_judgments, on_mail]))
        print(f"{system.__name__}\n  judgments: {quality(judgments, found)}")
        print(f"  the same in capitals: {quality(judgments, shouted)}")
        print(f"  correspondents' names in mail: {correspondents_found(messages, in_mail)}")
        print(f"  words a second: {on_judgments:,.0f} on judgments, {on_mail:,.0f} on mail")
    if compared:
        print("Sunlit is {:.0f}× as fast on judgments, {:.0f}× on mail".format(*np.divide(*speeds)))
    else:
        print("Presidio or en_core_web_lg is absent, so there is no comparison.")


def learnt_spans(judgments: list[dict]) -> None:
    """A team with a habit of its own: it withholds sums of money and other quantities alone."""

    def quantities(judgment: dict) -> Spans:
        entities = (e for e in judgment["entities"] if e["entity_type"] == "QUANTITY")
        return merged((each["start_offset"], each["end_offset"]) for each in entities)

    taught, scored = judgments[::2], judgments[1::2]
    lessons = [Lesson(Record.of(j["text"]), tuple(quantities(j)), finished=True) for j in taught]
    wanted = np.concatenate([words_in(each["text"], quantities(each)) for each in scored])
    print(f"A team that withholds only quantities, in {len(scored)} judgments:")
    for habits in (RedactionModel(), RedactionModel.learn(lessons)):
        marked = []
        for record in (Record.of(each["text"]) for each in scored):
            found = habits.revise(record, suggest(record))
            marked.append(words_in(record.text, [(each.start, each.end) for each in found]))
        print(f"  {habits.basis or 'Before learning.'} {measures(wanted, np.concatenate(marked))}")


def learnt_paragraphs() -> None:
    def rows(name: str) -> list[dict[str, str]]:
        with data("foia", name).open(encoding="utf-8", newline="") as file:
            return list(csv.DictReader(file))

    texts = {row["ref"]: row["text"] for row in rows("paragraphs.csv")}
    batches: dict[str, list[Lesson]] = {}
    for row in rows("labels.csv"):
        text = texts[row["ref"]]
        redacted = (Span(0, len(text)),) if row["sensitive"] == "1" else ()
        batches.setdefault(row["fold"], []).append(Lesson(Record.of(text), redacted))

    def score(taught: list[Lesson], scored: list[Lesson]) -> np.ndarray:
        model = RedactionModel.learn(taught).paragraphs
        return np.array(
            [(bool(e.redacted), bool(model and any(model.find(e.record)))) for e in scored]
        )

    print("Paragraphs withheld under (b)(5), by batch:")
    protocols = {
        "from the other batches": lambda own, others: score(others, own),
        "from its own first half": lambda own, _: score(own[: len(own) // 2], own[len(own) // 2 :]),
    }
    for protocol, scored in protocols.items():
        results = {
            name: scored(
                own, [each for other in batches if other != name for each in batches[other]]
            )
            for name, own in batches.items()
        }
        results["all"] = np.vstack(list(results.values()))
        for name, result in results.items():
            share = result[:, 0].mean()
            everything = f"suggesting everything: F1 {2 * share / (1 + share):.3f}"
            print(f"  {name}, learnt {protocol}: {measures(*result.T)} ({everything})")


def main() -> None:
    lines = data("tab", "dev.jsonl").read_text(encoding="utf-8").splitlines()
    judgments = [json.loads(line) for line in lines]
    with threadpool_limits(1):
        untrained(judgments)
        learnt_spans(judgments)
        learnt_paragraphs()


if __name__ == "__main__":
    main()
