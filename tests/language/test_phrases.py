import pytest
from hypothesis import given
from hypothesis import strategies as st

from sunlit.language.folding import origins, skeleton, word_spans, words
from sunlit.language.phrases import ADDRESS, Phrases, addresses


def found(phrase, text, whole=True):
    return [text[slice(*m.span)] for m in Phrases([phrase]).find(text) if m.whole == whole]


@pytest.mark.parametrize(
    ("phrase", "written"),
    [
        ("Jane Roe", "JANE ROE"),
        ("Jane Roe", "Jane\N{NO-BREAK SPACE}Roe"),
        ("Jane Roe", "Jane\n> > Roe"),
        ("Jane Roe", "Jane_Roe"),
        ("Jane Roe", "JaneRoe"),
        ("Jane Roe", "jane.roe@example.org"),
        ("Kean", "skean@example.org"),
        ("Kean", "https://example.org/skean?page=2"),
        ("O'Neil", "O’Neil"),
        ("Griffiths", "Grifﬁths"),
        ("Griffiths", "Grif-\nfiths"),
        ("Griffiths", "Grif\N{SOFT HYPHEN}fiths"),
        ("José", "Jose\N{COMBINING ACUTE ACCENT}"),
        ("istanbul", "İSTANBUL"),
        ("Strauß", "STRAUSS"),
        ("020 7946 0958", "020-79460958"),
        ("(£500)", "(£500)"),
        ("🙂", "🙂"),
    ],
)
def test_a_phrase_is_found_exactly_however_it_is_written(phrase, written):
    assert found(phrase, f"😀 İ ﬁ: {written}, and so on") == [written]


def test_a_name_is_found_in_a_script_without_spaces():
    assert found("山田", "私は山田です") == ["山田"]


@pytest.mark.parametrize(
    ("phrase", "text"),
    [("Ian", "can I answer"), ("£500", "500 staff"), ("1.5", "on the 15 May"), ("Roe", "heroes")],
)
def test_other_words_are_left_alone(phrase, text):
    assert found(phrase, text) == []


def test_a_longer_word_is_reported_as_a_partial_match():
    assert found("Kean", "Keane and Kean's", whole=False) == ["Keane"]


@given(st.text())
def test_offsets_agree_with_folding(text):
    assert "".join(words(text)) == skeleton(text)
    assert len(origins(text)) == len(skeleton(text))
    for word, (start, end) in zip(words(text), word_spans(text), strict=True):
        assert word in skeleton(text[start:end])


@given(st.text().filter(skeleton), st.text(), st.text())
def test_any_phrase_finds_itself(phrase, before, after):
    matches = Phrases([phrase]).find(f"{before} \n{phrase} \n{after}")
    first, last = (len(before) + 2 + origins(phrase)[end] for end in (0, -1))
    assert any(m.whole and m.span.start <= first and last < m.span.end for m in matches)


@given(st.lists(st.sampled_from(["a", "@", ".", " ", "\n", "\t", "www.", "http://", "<", "-"])))
def test_the_quick_search_finds_every_address(pieces):
    text = "".join(pieces)
    assert list(addresses(text)) == [match.span() for match in ADDRESS.finditer(text)]


@given(st.text(st.characters(max_codepoint=127)))
def test_the_quick_path_folds_as_the_slow_one_does(text):
    assert words(text) == words(f"{text}\N{NO-BREAK SPACE}")
