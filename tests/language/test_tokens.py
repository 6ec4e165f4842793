from itertools import pairwise

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from sunlit.language.sentences import sentences
from sunlit.language.tokens import BREAK, covering, means, runs, tokenize

TEXTS = st.text() | st.text("aB1 .\n>'’-:\u00ad\u0301İ😀")
FULL_LINE = "This line is as long as those that a mail program wraps by itself"


def words(text):
    tokens = tokenize(text)
    return [tokens[place] for place in range(len(tokens))]


@given(TEXTS)
def test_tokens_are_in_order_and_say_what_stands_at_their_offsets(text):
    tokens = tokenize(text)
    spans = [tokens.span(place, place + 1) for place in range(len(tokens))]
    assert all(a.end <= b.start for a, b in pairwise(spans))
    for word, (start, end) in zip(words(text), spans, strict=True):
        assert word == (BREAK if text[start] == "\n" else text[start:end])
    assert [c for c in "".join(words(text)) if c.isalnum()] == [c for c in text if c.isalnum()]


@pytest.mark.parametrize(
    ("text", "breaks"),
    [
        (f"{FULL_LINE}\n> and goes on", 0),
        (f"{FULL_LINE}\n>\n> A new paragraph", 1),
        (f"{FULL_LINE}\nSubject: a header", 1),
        (f"{FULL_LINE * 3}\nNever wrapped", 1),
        ("Thanks\nAnn", 1),
    ],
)
def test_only_a_line_that_was_meant_to_end_leaves_a_break(text, breaks):
    assert words(text).count(BREAK) == breaks


def test_a_possessive_is_apart_from_its_name():
    assert words("O’Neil’s I've") == ["O’Neil", "’", "s", "I've"]


@given(st.lists(st.tuples(st.booleans(), st.booleans()), max_size=30))
def test_runs_cover_what_they_were_made_from(pairs):
    inside, opens = np.array(pairs, bool).reshape(-1, 2).T
    firsts, stops = runs(inside, opens)
    assert (covering(firsts, stops, len(inside)) == inside).all()
    assert set(np.flatnonzero(inside & opens)) <= set(firsts)
    values = np.arange(len(inside), dtype=np.float32)
    assert means(values, firsts, stops).tolist() == ((firsts + stops - 1) / 2).tolist()


@given(TEXTS)
def test_sentences_keep_every_word_once(text):
    kept = "".join(text[start:end] for start, end in sentences(text))
    assert [c for c in kept if c.isalnum()] == [c for c in text if c.isalnum()]


def test_sentences_run_over_abbreviations_and_wrapped_lines():
    text = "Dr. J. Roe rang\n> at 3.30. She left!\n\nSubject: none"
    assert [text[start:end] for start, end in sentences(text)] == [
        "Dr. J. Roe rang\n> at 3.30.",
        "She left!",
        "Subject: none",
    ]
