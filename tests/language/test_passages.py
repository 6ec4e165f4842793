import pytest
from hypothesis import given
from hypothesis import strategies as st

from sunlit.language.passages import PASSAGE, PassageIndex, shingles
from sunlit.language.prose import prose_words
from sunlit.language.sentences import sentences

texts = st.lists(st.sampled_from("aaaab"), max_size=40)


def windows(words):
    return [tuple(words[at : at + PASSAGE]) for at in range(len(words) - PASSAGE + 1)]


@given(st.lists(texts, max_size=3), texts)
def test_runs_cover_exactly_the_shared_windows(sources, text):
    known = {window for source in sources for window in windows(source)}
    runs = PassageIndex(map(shingles, sources)).runs(shingles(text))
    covered = [at for run in runs for at in range(run.first, run.last - PASSAGE + 1)]
    assert covered == [at for at, window in enumerate(windows(text)) if window in known]


@pytest.mark.parametrize(
    "noise",
    [
        "> From: Roe, Jane",
        "-----Original Message-----",
        "To: a@example.org, Bo Li/HQ@Dept,\nCy Ode/HQ@Dept\ncc:",
        "On 2 March 1998, Jane Roe wrote:",
        "see@example.org www.example.org/x",
        "Monday, March 2, 1998 09:30 PM (GMT)",
        "02/03/98 2 Sept 1998",
    ],
)
def test_routing_is_not_prose(noise):
    assert prose_words(f"Before.\n{noise}\nAfter.") == ["before", "after"]


def test_a_paragraph_is_prose_even_if_it_opens_like_a_header():
    assert len(prose_words("Subject: " + "word " * 60)) == 61


def test_sentences_survive_titles_initials_and_wrapping():
    text = "Mr. J. Roe left. He went\n> abroad!\n\nNo stop here\n- an item"
    found = [text[start:end] for start, end in sentences(text)]
    assert found == ["Mr. J. Roe left.", "He went\n> abroad!", "No stop here", "- an item"]


@given(st.text("ab .!\n>-A"))
def test_sentences_lose_no_word(text):
    kept = "".join(text[start:end] for start, end in sentences(text))
    assert [c for c in kept if c.isalpha()] == [c for c in text if c.isalpha()]
