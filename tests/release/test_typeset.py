from hypothesis import given
from hypothesis import strategies as st

from sunlit.release import shaping
from sunlit.release.typeset import HEIGHT, MARGIN, WIDTH, Style, TextRun, page_count, typeset

_piece = st.sampled_from(["word ", "é", " ", "\n", "\t", "W" * 70, "\n" * 30, "To: ", "iii " * 40])
_runs = st.lists(
    st.builds(TextRun, st.lists(_piece, max_size=12).map("".join), st.sampled_from(Style)),
    max_size=4,
)


@given(_runs, st.booleans())
def test_all_text_is_set_in_order_within_the_margins(runs, headed):
    pages = list(typeset(runs, headed=headed))
    assert len(pages) == page_count(runs, headed=headed) > 0
    texts = [text for page in pages for text in page.texts]
    assert "".join("".join(t.text for t in texts).split()) == "".join(
        "".join(run.text for run in runs).split()
    )
    for text in texts:
        assert text.x + shaping.width(text.text) * text.size / shaping.EM <= WIDTH - MARGIN + 0.01
        assert text.baseline <= HEIGHT - MARGIN
