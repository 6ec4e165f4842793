"""Two versions of one document, each showing what the other withholds."""

import random
from textwrap import fill, indent

import pytest
from hypothesis import given
from hypothesis import strategies as st

from sunlit.language.alignment import AlignmentIndex
from sunlit.leaks.gaps import KnownGaps, MarkedGaps, is_misread
from sunlit.leaks.other_versions import other_versions
from sunlit.records import Place, RedactionKind, Span
from sunlit.workspace.disclosure.outgoing import read_disclosure
from sunlit.workspace.review.redactions import record_redaction

OPENING = "The inspectors visited the northern depot on Tuesday and found the ledgers in disorder."
SECRET = "The storeman admitted that he had sold forty drums of fuel to a trawler captain."
CLOSING = "We have asked Harriet Voss to audit the remaining stores before the winter convoy sails."
LETTER = f"{OPENING} {SECRET} {CLOSING}"
OTHER = "The canteen will close early on Fridays, and parking permits are due for renewal in April."


def garbled(text):
    """A misreading in every few words, so that no twelve stand as they were."""
    return text.replace("the", "tbe").replace("m", "rn").replace("ld", "1cl").replace("ad", "acl")


FORMS = {
    "as written": str,
    "quoted": lambda text: indent(fill(text, 37), "> > "),
    "in capitals": str.upper,
    "hyphenated": lambda text: text.replace("store", "store-\n").replace("led", "led-\n"),
    "scanned": garbled,
}
forms = pytest.mark.parametrize("form", FORMS.values(), ids=FORMS)


def span(part, text=LETTER):
    return Span(text.index(part), text.index(part) + len(part))


def shown(index, text):
    return [text[slice(*each.shown)].rstrip(".") for each in index.overlaps(text)]


@forms
@pytest.mark.parametrize("part", [LETTER, SECRET, "Harriet Voss", "forty drums"])
def test_what_is_withheld_is_found_in_any_form(form, part):
    copy = f"{OTHER}\n\n{form(LETTER)}"
    [found] = KnownGaps([("letter", LETTER, [span(part)])]).overlaps(copy)
    assert LETTER[slice(*found.withheld)].rstrip(".") == part.rstrip(".")
    said, expected = (
        each.replace(">", "").split() for each in (copy[slice(*found.shown)], form(part))
    )
    assert (said[0], len(said)) == (expected[0], len(expected))


@pytest.mark.parametrize(
    "copy",
    [
        LETTER.replace("Harriet Voss", "[REDACTED]"),
        LETTER.replace("Harriet Voss", "the accountant"),
        LETTER.replace("Harriet Voss ", ""),
        f"{OTHER} Harriet Voss won the raffle.",
    ],
)
def test_a_version_without_the_withheld_words_gives_nothing_away(copy):
    assert shown(KnownGaps([("letter", LETTER, [span("Harriet Voss")])]), copy) == []


def test_a_stock_sentence_about_something_else_is_no_copy():
    stock = (
        "The {} is a small village and civil parish in the {} district of the county, on the coast."
    )
    index = KnownGaps([("a", text := stock.format("Hurst", "Allerdale"), [Span(0, len(text))])])
    assert shown(index, stock.format("Pebmarsh", "Fylde").replace("small", "large")) == []


def test_a_short_text_is_matched_across_its_mark():
    earlier = "We have asked [REDACTED] to audit the remaining stores before the convoy sails"
    later = earlier.replace("[REDACTED]", "Harriet Voss")
    earlier, later = (f"On my instructions {text}" for text in (earlier, later))
    assert shown(MarkedGaps([("earlier", earlier, False)]), later) == ["Harriet Voss"]


def test_routing_lines_are_no_passage():
    header = (
        "From: Ann Lee\nTo: Bob Hart; Cy Dunn; Di Moss\nSubject: Stores and the winter convoy\n"
    )
    assert shown(KnownGaps([("m", header + SECRET, [Span(0, 200)])]), header + OTHER) == []


@forms
@pytest.mark.parametrize("part", [OPENING, SECRET, CLOSING, "Harriet Voss"])
@pytest.mark.parametrize("mark", ["[REDACTED]", "██████", "XXXXXX", "(b)(6)", "<withheld s.40>"])
def test_what_an_earlier_release_marked_is_filled_in(form, part, mark):
    earlier = mark.join(map(form, LETTER.split(part)))
    assert shown(MarkedGaps([("earlier", earlier, False)]), LETTER) == [part.rstrip(".")]


@pytest.mark.parametrize("part", [OPENING, SECRET, CLOSING, "Harriet Voss"])
def test_the_same_redaction_again_fills_nothing(part):
    index = MarkedGaps([("earlier", garbled(LETTER).replace(garbled(part), "[REDACTED]"), False)])
    assert shown(index, LETTER.replace(part, "█".ljust(len(part)))) == []


@pytest.mark.parametrize(("paged", "expected"), [(True, [SECRET[:-1]]), (False, [])])
def test_an_unmarked_omission_counts_only_on_a_page(paged, expected):
    assert shown(MarkedGaps([("earlier", f"{OPENING}\n\n{CLOSING}", paged)]), LETTER) == expected


def test_a_label_that_ocr_has_mangled_hides_all_between_the_matches():
    label = "[up to 20 words withheld under s.40(2) | RERREVEEE rea up to 5 words withheld, ity"
    assert shown(MarkedGaps([("scan", LETTER.replace(SECRET, label), True)]), LETTER) == [
        SECRET[:-1]
    ]


@given(st.integers(0, 2**32), st.integers(0, 6))
def test_an_alignment_is_made_of_equal_letters_and_spans_the_copy(seed, slips):
    chance = random.Random(seed)
    sources = ["".join(chance.choices("abcdefghkmnpqrtuvw", k=400)) for _ in range(3)]
    copy = list(sources[1][100:300])
    for at in chance.sample(range(15, 190, 10), slips):
        copy[at] = chance.choice(["", "z", "zz"])
    text = f"yyyy{''.join(copy)}yyyy"
    [(source, [stretch])] = AlignmentIndex(sources).alignments(text)
    assert (source, stretch[0].held, stretch[-1].held_end) == (1, 100, 300)
    assert all(sources[1][b.held : b.held_end] == text[b.found : b.found_end] for b in stretch)


@pytest.fixture
def warnings(workspace):
    def warnings():
        with workspace.reading() as connection:
            return list(other_versions(read_disclosure(connection)))

    return warnings


@pytest.fixture
def publish(workspace, tmp_path):
    def publish():
        assert not workspace.release(tmp_path / "out").blocked
        workspace.publish(tmp_path / "out")

    return publish


def test_closing_what_is_public_is_reported_once_for_all_its_copies(ingest, workspace, warnings):
    ingest({"a.txt": LETTER, "b.txt": f"See below.\n\n{FORMS['quoted'](LETTER)}", "c.txt": OTHER})
    ingest({"scan.txt": garbled(LETTER)}, public=True)
    assert warnings() == []
    workspace.decide("close", "a.txt", "b.txt", "c.txt", code="40")
    [found] = warnings()
    assert (found.kind, found.ref, found.released) == ("published", "a.txt", ())
    assert found.reason == "Text that is withheld in a.txt, b.txt is public in scan.txt."


def test_opening_what_public_material_redacts_is_reported(ingest, workspace, warnings):
    ingest({"a.txt": LETTER})
    ingest({"1999.txt": garbled(LETTER.replace(SECRET, "[REDACTED]"))}, public=True)
    workspace.decide("open", "a.txt")
    [found] = warnings()
    assert (found.kind, found.passage) == ("reopened", SECRET[:-1])
    workspace.redact_places(found.released, "40")
    assert warnings() == []


def test_neither_a_name_nor_a_mosaic_cut_is_public_by_itself(ingest, workspace, warnings):
    ingest({"a.txt": LETTER})
    ingest({"news.txt": f"Harriet Voss is here. {SECRET.replace('captain', 'owner')}"}, public=True)
    workspace.redact("a.txt", "Harriet Voss", "40")
    with workspace.change("mosaic cut") as change:
        record_redaction(change, [Place("a.txt", *span(SECRET))], (), "", RedactionKind.CUT)
    assert warnings() == []


def test_a_redaction_is_no_cut_for_having_a_cuts_reason(ingest, workspace, warnings):
    ingest({"a.txt": LETTER})
    ingest({"news.txt": SECRET}, public=True)
    workspace.redact("a.txt", SECRET, "40", reason="Cut by the mosaic check.")
    assert [each.kind for each in warnings()] == ["published"]


def test_a_record_that_was_closed_in_a_published_release(ingest, workspace, warnings, publish):
    ingest({"a.txt": "Sack him.", "b.txt": OTHER, "c.txt": SECRET})
    workspace.decide("close", "a.txt", code="40")
    workspace.decide("open", "b.txt")
    publish()
    workspace.decide("close", "c.txt", code="40")
    workspace.decide("open", "a.txt", "c.txt")
    assert [(each.kind, each.ref) for each in warnings()] == [("reopened", "a.txt")]


def test_a_trial_build_withholds_nothing_for_good(ingest, workspace, warnings, tmp_path):
    ingest({"a.txt": LETTER, "b.txt": OTHER})
    workspace.decide("close", "a.txt", code="40")
    workspace.decide("open", "b.txt")
    workspace.release(tmp_path / "out")
    workspace.decide("open", "a.txt")
    assert warnings() == []


def test_a_later_copy_of_what_a_release_redacted(ingest, workspace, warnings, publish):
    ingest({"a.txt": LETTER})
    workspace.redact("a.txt", SECRET, "40")
    workspace.decide("open", "a.txt")
    publish()
    assert warnings() == []
    ingest({"exact.txt": f"{LETTER} Noted.", "scan.txt": garbled(LETTER)})
    workspace.decide("open", "exact.txt", "scan.txt")
    [found] = warnings()
    assert (found.ref, found.passage) == ("scan.txt", garbled(SECRET)[:-1])
    assert "exact.txt" in [each.ref for each in workspace.conflicts().blocked]


def test_withholding_what_a_release_showed_in_a_scan(ingest, workspace, warnings, publish):
    ingest({"scan.txt": garbled(LETTER), "a.txt": LETTER})
    workspace.decide("open", "scan.txt")
    publish()
    workspace.redact("a.txt", SECRET, "40")
    assert [(each.kind, each.ref) for each in warnings()] == [("published", "a.txt")]


def test_publishing_raises_nothing_that_the_release_had_passed(
    ingest, workspace, warnings, publish
):
    ingest({"a.txt": SECRET, "scan.txt": garbled(SECRET)})
    workspace.decide("close", "a.txt", code="40")
    workspace.decide("open", "scan.txt")
    publish()
    assert warnings() == []


@pytest.mark.parametrize(
    ("other", "misread"),
    [(garbled(SECRET), True), (SECRET, False), (SECRET.replace("drums", "big drum"), False)],
)
def test_a_misreading_is_told_from_an_edit(other, misread):
    assert is_misread(SECRET, other) == misread
