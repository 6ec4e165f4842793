from itertools import pairwise

import pytest
from hypothesis import given
from hypothesis import strategies as st
from support import mail

from sunlit.formats import mail as reader
from sunlit.formats.items import Item
from sunlit.records import Record, Span, Suggestion
from sunlit.sensitivity.suggestions import KINDS, checksums, suggest
from sunlit.sensitivity.suggestions.kinds import united
from sunlit.sensitivity.suggestions.lessons import Lesson
from sunlit.sensitivity.suggestions.recurring import Recurring
from sunlit.sensitivity.suggestions.redaction_model import RedactionModel


def listed(text, suggestions):
    return {text[each.start : each.end]: each.kind for each in suggestions}


def found(text):
    return listed(text, suggest(Record.of(text)))


@pytest.mark.parametrize(
    ("before", "wanted", "kind"),
    [
        ("Ring", "020 7946 0958", "phone"),
        ("Ring", "0171 270 3000", "phone"),
        ("Ring", "07700 900123", "phone"),
        ("Ring", "+44 (0)20 7946 0958", "phone"),
        ("Ring", "(713) 555-0142", "phone"),
        ("Ring", "713.555.0142", "phone"),
        ("Ring ext.", "4830", "phone"),
        ("Write to", "j.o'neil+foi@mail.example.org", "email"),
        ("Quote", "QQ 12 34 56 C", "identifier"),
        ("Quote", "943 476 5919", "identifier"),
        ("Quote", "078-05-1120", "identifier"),
        ("Pay", "GB82 WEST 1234 5698 7654 32", "identifier"),
        ("Charge", "4111 1111 1111 1111", "identifier"),
        ("Charge", "3782-822463-10005", "identifier"),
        ("Use passport number", "533380006", "identifier"),
        ("DOB:", "02/05/1961", "birth_date"),
        ("Her date of birth is", "2 May 1961", "birth_date"),
        ("Send it to", "14 Orchard Road, Leeds LS6 2AB", "address"),
        ("Send it to", "1400 Smith Street, Houston, TX 77002", "address"),
        ("Send it to", "SW1A 2AA", "address"),
        ("See application no.", "18403/91", "case_number"),
        ("See", "1:01-cv-03624", "case_number"),
        ("Marked", "OFFICIAL-SENSITIVE", "marking"),
        ("Marked", "privileged and confidential", "marking"),
        ("She has", "multiple sclerosis", "special_category"),
        ("Ask", "Mr J. Okonkwo-Brandt", "person"),
    ],
)
def test_what_has_a_form_is_found_whole(before, wanted, kind):
    assert found(f"{before} {wanted} today.").get(wanted) == kind


@pytest.mark.parametrize(
    "text",
    [
        "The budget rose from 1,250,000 to 2,400,000 between 1997-1998.",
        "Order 4111 1111 1111 1112 and part 000-12-3456 have shipped.",
        "Hope all is well. I've attached the draft, and I'll call on Wed at 3 PM.",
        "The Department will publish its cancer strategy in London on 3 March 1998.",
        "He said that the Senate would vote on 3 March 1998, so please tell the Treasury.",
        "Message-ID: <97.JavaMail.evans@mail.example.org>\nDate: Wed, 5 Mar 1997 00:00 (PST)",
        "",
    ],
)
def test_ordinary_business_is_left_alone(text):
    assert found(text) == {}


def test_a_message_gives_its_people_and_not_its_machinery():
    body = "Gwyn,\n\nPlease ask Molly to ring Peter Walsh on x4830.\n\nThanks,\nVince\n"
    record = reader.read(Item("note.eml", mail(body))).record
    assert listed(record.text, suggest(record)) == {
        **dict.fromkeys(["ann@example.org", "bob@example.org"], "email"),
        **dict.fromkeys(["Gwyn", "Molly", "Peter Walsh", "Vince"], "person"),
        "x4830": "phone",
    }


def test_a_telegram_in_capitals_gives_its_people():
    assert found(
        "SECRET\nFM NAIROBI\n\n1. JOSEPH KAMAU TOLD ME LAST NIGHT THAT THE TALKS HAD FAILED. "
        "KAMAU BLAMES MR HARGREAVES FOR THE DELAY."
    ) == {
        "SECRET": "marking",
        **dict.fromkeys(["JOSEPH KAMAU", "KAMAU", "MR HARGREAVES"], "person"),
    }


def test_a_biography_gives_the_details_of_a_life():
    text = "Martha Jennings (2 May 1961 – 9 June 2010) was a chemist at the University of Leeds."
    assert found(text) == {
        "Martha Jennings": "person",
        "2 May 1961": "birth_date",
        "9 June 2010": "date",
        "chemist": "detail",
        "University of Leeds": "organisation",
    }


PIECES = (
    "Mr|Jane Roe|born|he|(|)|1961|-|020|7946|0958|a@b.org|/HOU|@|Road|\n> |.|is a|😀|İ|٣|SECRET"
)


@given(
    st.text()
    | st.builds(str.join, st.sampled_from(["", " "]), st.lists(st.sampled_from(PIECES.split("|"))))
)
def test_suggestions_are_in_order_apart_and_inside_the_text(text):
    suggested = suggest(Record.of(text))
    assert all(0 <= s.start < s.end <= len(text) and s.kind in KINDS for s in suggested)
    assert all(a.end <= b.start for a, b in pairwise(suggested))


@given(st.lists(st.tuples(st.integers(0, 40), st.integers(1, 9), st.sampled_from(list(KINDS)))))
def test_uniting_keeps_exactly_the_same_characters(drawn):
    given_ = [Suggestion(start, start + length, kind) for start, length, kind in drawn]
    offsets = [offset for each in united(given_) for offset in range(each.start, each.end)]
    assert offsets == sorted({offset for each in given_ for offset in range(each.start, each.end)})


@pytest.mark.parametrize(
    ("check", "valid"),
    [
        (checksums.is_card, "4111111111111111"),
        (checksums.is_nhs_number, "9434765919"),
        (checksums.is_iban, "DE89370400440532013000"),
    ],
)
def test_a_checksum_notices_any_one_wrong_digit(check, valid):
    places = [place for place, character in enumerate(valid) if character.isdigit()]
    changed = {valid[:at] + digit + valid[at + 1 :] for at in places for digit in "0123456789"}
    assert set(filter(check, changed)) == {valid}


def test_a_redacted_name_brings_its_other_forms():
    text = "Ms Roe; Roe, Jane; jane.roe@example.org; monroe@example.org; cod roe; Blue Heron"
    assert listed(text, united(Recurring(["blue heron"], ["Jane Roe", "he"]).find(text))) == {
        **dict.fromkeys(["Ms Roe", "Roe, Jane"], "variant"),
        "jane.roe@example.org": "redacted_elsewhere",
        "Blue Heron": "watch_list",
    }


def lesson(text, *redacted, finished=True):
    spans = [Span(at := text.index(each), at + len(each)) for each in redacted]
    return Lesson(Record.of(text), tuple(spans), finished=finished)


def revised(habits, text):
    return listed(text, habits.revise(Record.of(text), suggest(Record.of(text))))


def test_a_kind_of_phrase_that_the_team_redacts_is_learnt(tmp_path):
    lessons = [
        lesson(f"The meeting is in room {room}. The bid was lot {lot} as before.", lot)
        for room, lot in enumerate(["K7741", "B2093", "X5512", "M8830", "T1276", "R4458"])
    ]
    RedactionModel.learn(lessons).save(tmp_path / "habits.npz")
    habits = RedactionModel.load(tmp_path / "habits.npz")
    assert habits.basis == "Suggestions learnt from 6 redacted phrases."
    assert revised(habits, "We won lot Q9035 in room 12.") == {"Q9035": "learned"}


def test_habits_drop_details_that_the_team_lets_pass_but_never_a_person():
    story = "Martha Jennings was born in Glasgow. She moved to {} in {}. Her file is {}."
    places = ["Paris", "Boston", "Leeds", "Dublin", "Sydney"] * 5
    lessons = [
        lesson(story.format(place, 1970 + n, f"K77{n}"), f"K77{n}")
        for n, place in enumerate(places)
    ]
    text = story.format("Madrid", 1999, "K7799")
    assert "place" in found(text).values()
    kinds = set(revised(RedactionModel.learn(lessons), text).values())
    assert "person" in kinds
    assert "place" not in kinds


def test_paragraphs_of_advice_are_learnt():
    topics = ["the housing bill", "school meals", "the new airport", "rail fares", "the census"]
    advice = "We recommend that you oppose {}, since our options are weak and the risks are high."
    news = "The committee published its report on {} at a press conference this morning."
    lessons = [lesson(f"{news.format(t)}\n\n{advice.format(t)}", advice.format(t)) for t in topics]
    wanted = "On balance we recommend against the levy, as the risks outweigh our other options."
    text = f"{wanted}\n\nThe agency published a report on the levy at its conference on Monday."
    assert revised(RedactionModel.learn(lessons), text) == {wanted: "passage"}


def test_one_redaction_teaches_nothing():
    assert RedactionModel.learn([lesson("The bid was lot K7741.", "K7741")]).basis == ""
