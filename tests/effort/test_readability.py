import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from sunlit.effort.readability import Counts, Readability, counts, syllables

TEXT = "The minister met the ambassador in Paris. They talked about trade."


def test_a_worked_example():
    # Syllables: 1 3 1 1 4 1 2, then 1 1 2 1. Letters: 34, then 20.
    assert counts(TEXT) == Counts(
        words=11,
        sentences=2,
        characters=54,
        syllables=18,
        polysyllables=2,
        prepositions=2,
        distinct=10,
    )
    text = Readability([counts(TEXT)])
    assert text.surface()[0] == pytest.approx([2, 2, 18, 0.9091], abs=1e-4)
    assert text.complexity()[0] == pytest.approx([8.8418, 4.4418, 7.6836, 9.4727], abs=1e-4)


def test_coleman_liau_agrees_with_its_usual_form():
    letters, sentences = 537, 4.2  # In 100 words.
    text = Readability([Counts(1000, 42, 5370, 0, 0, 0, 0)])
    assert text.coleman_liau() == pytest.approx(0.0588 * letters - 0.296 * sentences - 15.8)


@pytest.mark.parametrize(
    ("words", "expected"),
    [
        ("the made makes walked whole called 1998", 1),
        ("table places wanted lately being nation people agree café", 2),
        ("media period actual government quality", 3),
        ("sensitivity administrative", 5),
    ],
)
def test_syllables(words, expected):
    assert {word: syllables(word) for word in words.split()} == dict.fromkeys(
        words.split(), expected
    )


def test_wrapping_and_quote_marks_change_nothing():
    assert counts("> The minister met the\n> ambassador in Paris. They\n> talked about trade.") == (
        counts(TEXT)
    )


@given(st.text())
def test_every_text_has_finite_features(text):
    texts = Readability([counts(text), counts("")])
    assert np.isfinite(np.hstack([texts.surface(), texts.complexity(), texts.style()])).all()
