import pytest
from hypothesis import given
from hypothesis import strategies as st

from sunlit.language.misreadings import Misreadings


def found(phrase, text):
    return {text[slice(*match.span)] for match in Misreadings([phrase]).find(text)}


@pytest.mark.parametrize(
    ("phrase", "read"),
    [
        ("Smith", "Srnith"),
        ("Stern", "Stem"),
        ("griffiths", "Gr1ffiths"),
        ("Connolly", "C0nno11y"),
        ("Connolly", "Connoily"),
        ("Smith", "SmithfJ"),
        ("Smith", "JaneSmith"),
        ("Smith", "JaneSmi~"),
        ("Smith", "~mith"),
        ("Smith", "S\\ith"),
        ("Jane Smith", "Jane\nSm~th"),
    ],
)
def test_a_garbled_name_is_found_with_all_of_its_word(phrase, read):
    assert found(phrase, f"Ask {read}, who knows.") == {read}


@pytest.mark.parametrize(
    ("phrase", "text"),
    [
        ("Smith", "Smith, {Smith}, Smyth, Smiths, Goldsmith, Smit and ~ Smit"),
        ("Stern", "the stem of it"),
        ("Neil", "Nell"),
        ("Donald", "McDonald"),
        ("Lion", "~SOLUTIONS"),
        ("Grant", "a1 gr ant2 and Immigrant3"),
        ("Roe", "Roe1"),
        ("1998", "FY1998"),
    ],
)
def test_other_words_are_left_alone(phrase, text):
    assert not found(phrase, text)


@given(st.text("Smithrn1~ \nJé😀ﬁ", max_size=30))
def test_a_match_lies_in_the_text_and_cuts_no_word(text):
    for match in Misreadings(["Smith", "Jim Smith"]).find(f"{text} Srnith"):
        start, end = match.span
        padded = f" {text} Srnith "
        assert start < end
        assert not padded[start].isalnum()
        assert not padded[end + 1].isalnum()
