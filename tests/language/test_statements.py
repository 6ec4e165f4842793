from itertools import chain
from types import SimpleNamespace

import pytest
from hypothesis import given
from hypothesis import strategies as st
from support import mail

from sunlit.formats import mail as reader
from sunlit.formats.items import Item
from sunlit.language.names import TYPES
from sunlit.language.relations import RELATIONS, schema, statements
from sunlit.language.relations.mentions import RelationMention
from sunlit.records import Record, Span


def message(body, **headers):
    return reader.read(Item("note.eml", mail(body, **headers))).record


def triples(record):
    record = Record.of(record) if isinstance(record, str) else record
    return {tuple(each.triple) for each in statements(record)}


def test_a_statement_remembers_its_sentence_spans_and_types():
    text = "It rained. Martha Jennings was born in Glasgow. It stopped."
    [born] = [s for s in statements(Record.of(text)) if s.relation == "place_of_birth"]
    assert [text[start:end] for start, end in (born.sentence, born.head_span, born.tail_span)] == [
        "Martha Jennings was born in Glasgow.",
        "Martha Jennings",
        "Glasgow",
    ]
    assert (born.head_type, born.tail_type) == ("person", "place")


def test_office_prose_is_understood_as_well_as_biography():
    assert triples("Peter Walsh works for the Home Office.") == {
        ("Peter Walsh", "employee_or_member_of", "Home Office")
    }


def test_pronouns_and_short_names_are_one_entity():
    assert triples(
        "Martha Jennings is a chemist. Peter Walsh trained her. She was born in Glasgow. "
        "Walsh lives in Chicago. JENNINGS graduated from Harvard University."
    ) >= {
        ("Martha Jennings", "place_of_birth", "Glasgow"),
        ("Peter Walsh", "place_of_residence", "Chicago"),
        ("Martha Jennings", "educated_at", "Harvard University"),
    }


def test_a_pronoun_without_an_owner_states_nothing():
    assert triples("She was born in Glasgow.") == set()


def test_headers_say_who_wrote_to_whom():
    headers = {"From": "jane.roe@example.org", "Cc": "desk@example.org"}
    record = message("Noted.", To='"Walsh, Peter" <pw@example.org>', **headers)
    assert triples(record) == {
        ("Jane Roe", "wrote_to", "Peter Walsh"),
        ("Jane Roe", "copied_to", "desk@example.org"),
    }


def test_i_is_the_sender_only_above_what_is_quoted():
    body = (
        "I was born in Glasgow.\n\n-----Original Message-----\nFrom: Peter Walsh\n"
        "Subject: Hello\n\nI was born in Chicago."
    )
    found = triples(message(body, From="Jane Roe <jr@example.org>"))
    assert ("Jane Roe", "place_of_birth", "Glasgow") in found
    assert ("Jane Roe", "place_of_birth", "Chicago") not in found


def test_the_subject_states_facts_too():
    record = message("See above.", subject="Martha Jennings was born in Glasgow")
    assert ("Martha Jennings", "place_of_birth", "Glasgow") in triples(record)


@pytest.mark.parametrize(
    "text",
    [
        "From: Martha Jennings, Glasgow\nTo: Peter Walsh, Harvard University\n\nNoted.",
        "Rick Buy/HOU/ECT@ECT, Mark Koenig/Corp/Acme@ACME, Nancy Young/Acme Trading@Acme Trading",
        "Please ask Peter Walsh whether Microsoft has paid the invoice.",
        "Peter Walsh will fly to Chicago on Tuesday.",
    ],
)
def test_routing_and_passing_mentions_state_nothing(text):
    assert triples(text) == set()


PIECES = ["Martha Jennings", "she", "I", "who", "was born in", "Leeds", "married", ".", ",", "\n"]


@given(st.lists(st.sampled_from([*PIECES, "Acme Ltd", "its", "founded", "To:", "Mr", "İ"])))
def test_both_ends_of_a_statement_lie_in_its_sentence(pieces):
    for each in statements(Record.of(" ".join(pieces))):
        assert each.relation in RELATIONS
        assert "" != each.head != each.tail != ""
        for start, end in (each.head_span, each.tail_span):
            assert each.sentence.start <= start < end <= each.sentence.end


def test_every_type_that_a_relation_takes_is_one_that_the_tagger_gives():
    taken = {*chain.from_iterable(schema.ARGUMENTS.values()), *schema._ALSO.values()}
    assert taken <= set(TYPES)


@pytest.mark.parametrize("relation", ["nationality", "political_affiliation"])
def test_a_people_or_a_party_need_not_be_tagged_as_a_name(relation):
    text = "Martha Jennings is a loyalist."
    found = [RelationMention(Span(0, 15), relation, Span(21, 29))]
    [stated] = statements(Record.of(text), extractor=SimpleNamespace(extract=lambda *_: found))
    assert (*stated.triple, stated.tail_type) == ("Martha Jennings", relation, "loyalist", "other")


@pytest.mark.parametrize("word", ["Our", "Their"])
def test_a_possessive_is_a_pronoun_and_never_a_name(word):
    text = f"{word} office hired Martha Jennings."
    found = [RelationMention(Span(0, len(word)), "hired", Span(len(text) - 16, len(text) - 1))]
    assert statements(Record.of(text), extractor=SimpleNamespace(extract=lambda *_: found)) == []
