"""Questions with their paragraphs and evidence, in HotpotQA's layout."""

from pathlib import Path
from typing import Any

from sunlit.language.answerers.corpus import Paragraph, Spot
from sunlit.language.answerers.examples import LabelledQuestion
from sunlit.studies.corpora import read_objects


def read_questions(path: Path) -> list[LabelledQuestion]:
    """Read JSON or JSON Lines, with pairs as HotpotQA has them, or columns as its mirrors do."""
    return read_objects(path, lambda each: [_example(each)])


def _example(given: dict[str, Any]) -> LabelledQuestion:
    fields = {key.strip().lower(): value for key, value in given.items()}
    context = _pairs(fields["context"], "sentences")
    paragraphs = tuple(_paragraph(title, sentences) for title, sentences in context)
    numbers = {each.title: number for number, each in enumerate(paragraphs)}
    if "supporting_titles" in fields and "supporting_facts" not in fields:
        facts = [(title, -1) for title in fields["supporting_titles"]]
    else:
        facts = _pairs(fields["supporting_facts"], "sent_id")
    if not facts or any(_text(title, "a title") not in numbers for title, _ in facts):
        raise ValueError("its supporting facts must name paragraphs of its context")
    spots = [Spot(numbers[_text(title, "a title")], int(line) + 1) for title, line in facts]
    # A few of HotpotQA's own facts point past the end of their paragraph.
    support = (s for s in spots if 0 < s.line <= len(paragraphs[s.paragraph].sentences))
    return LabelledQuestion(
        _text(fields["question"], "its question"),
        _text(fields["answer"], "its answer"),
        paragraphs,
        tuple(dict.fromkeys(spot.paragraph for spot in spots)),
        tuple(support),
        str(fields.get("type") or ""),
    )


def _pairs(given: Any, second: str) -> list[tuple[Any, Any]]:
    if isinstance(given, dict):
        return list(zip(given["title"], given[second], strict=True))
    if not all(isinstance(each, list) and len(each) == 2 for each in given):
        raise TypeError(
            "context must list [title, sentences], and supporting_facts [title, number]"
        )
    return [(title, value) for title, value in given]


def _paragraph(title: Any, sentences: Any) -> Paragraph:
    if not isinstance(sentences, list) or not all(isinstance(each, str) for each in sentences):
        raise TypeError("each paragraph must be a list of sentences")
    return Paragraph(_text(title, "a title"), tuple(each.strip() for each in sentences))


def _text(value: Any, what: str) -> str:
    """A value as text, since a year may have been saved as a number."""
    if (
        isinstance(value, bool)
        or not isinstance(value, str | int | float)
        or not str(value).strip()
    ):
        raise TypeError(f"{what} is not text")
    return str(value).strip()
