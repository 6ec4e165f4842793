from hypothesis import given
from hypothesis import strategies as st

from sunlit.records import Entry, Record, Rendition, Span, merged, within, without

SPAN = st.builds(
    lambda start, size: Span(start, start + size), st.integers(0, 30), st.integers(1, 9)
)
SPANS = st.lists(SPAN, max_size=6)


def offsets(spans):
    return {offset for span in spans for offset in range(*span)}


@given(SPAN, SPANS, SPANS)
def test_spans_combine_as_sets_of_offsets_do(span, some, others):
    assert offsets(merged(some)) == offsets(some)
    assert offsets(within(span, some)) == offsets([span]) & offsets(some)
    assert offsets(without(some, others)) == offsets(some) - offsets(others)


@given(SPANS.map(merged))
def test_a_rendition_has_only_what_shows_and_at_its_own_offsets(shown):
    text = Rendition(Entry(1, "a", Record.of("x" * 40), "v"), shown).text
    assert {offset for offset, letter in enumerate(text) if letter == "x"} == offsets(shown)
