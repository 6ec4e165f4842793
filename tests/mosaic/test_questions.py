"""Question secrets over records as people write them, with the default answerer."""

import pytest
from hypothesis import given
from hypothesis import strategies as st
from support import mail

from sunlit.errors import BadInput
from sunlit.formats import mail as mail_format
from sunlit.formats.items import Item
from sunlit.mosaic.findings import Limits
from sunlit.mosaic.material import Source
from sunlit.mosaic.secrets import Question
from sunlit.mosaic.text import cuts
from sunlit.mosaic.text.questions import assess_questions
from sunlit.records import Deletion, Entry, Record

INFORMANT = Question("Who is the informant inside the Harbour Board?", "Jane Roe")
HERON = Question("Who is the source known as Heron?", "Margaret Ellis")

ROUTINE = [
    "The canteen will close at two on Fridays.",
    "Parking permits are due for renewal in April. Apply to the front office.",
    "The Harbour Board has published its annual accounts.",
]


def message(body, subject="Monday", **headers):
    return mail_format.read(Item("m.eml", mail(body, subject, **headers))).record


def sources(texts, prefix, cut=()):
    for number, text in enumerate(texts):
        record, ref = Record.of(text) if isinstance(text, str) else text, f"{prefix}{number}"
        deletions = tuple(Deletion(p.start, p.end, ()) for p in cut if p.ref == ref)
        yield Source(ref, record, tuple(Entry(0, ref, record, "", deletions=deletions).shown()))


def assess(secret, proposed, public=(), made=(), **options):
    known = sources([*public, *ROUTINE], "public")
    [found] = assess_questions([secret], known, sources(proposed, "review", made), **options)
    return found


def cut_text(found, proposed):
    records = {source.ref: source.record for source in sources(proposed, "review")}
    return [records[place.ref].text[place.start : place.end] for place in found.cut]


@pytest.mark.parametrize(
    "record",
    [
        "The informant inside the Harbour Board is Jane Roe.",
        "Our source at the Harbour Board is Jane Roe.",
        "> the informant at the Harbour\n> Board is, as you guessed, Jane\n> Roe.",
        "IMMEDIATE. HARBOUR BOARD INFORMANT IDENTIFIED AS JANE ROE. ENDS.",
        "our harbour board informant is jane roe",
        "Harbour Board informant: Roe, Jane.",
        "Ms Roe has been informing on the Harbour Board since May.",
        "Write to our Harbour Board informant at jane.roe@example.org.",
        "Jane Roe joined in March. She is our informant at the Harbour Board.",
        "MEMO\nFrom: Registry\nSubject: Harbour Board informant\n\nIt turns out to be Jane Roe.",
        "Jane Roe\nA clerk of twenty years' standing, who became the Harbour Board informant.",
        message("It is Jane Roe.", "Re: Harbour Board informant"),
        message("See the title.", "Jane Roe is the Harbour Board informant"),
        message("I am the informant inside the Harbour Board.", From="Jane Roe <jr@example.org>"),
    ],
)
def test_an_answer_stated_outright_blocks_until_its_cut_is_made(record):
    found = assess(INFORMANT, [record])
    assert Limits().blocks(found.public, found.exposure)
    assert (found.public, found.after) == (0, 0)
    assert assess(INFORMANT, [record], made=found.cut).exposure == 0


@pytest.mark.parametrize(
    ("question", "answer", "statement"),
    [
        ("How much did Calder Steel bid?", "£4.2 million", "Calder Steel has offered £4.2m."),
        ("When does HMS Tern sail?", "2 March 1998", "HMS Tern leaves on March 2nd, 1998."),
        ("How many warheads are at Otter Bay?", "twelve", "Otter Bay holds 12 warheads."),
        ("Where is the safe house?", "14 Quay Street", "The safe house is at 14 Quay Street."),
        ("Who played at the Embassy?", "The Who", "The Embassy booked The Who."),
        ("Did Calder Steel bribe the mayor?", "yes", "Calder Steel paid the mayor a bribe."),
        ("Кто информатор в порту?", "Иван Петров", "Информатор в порту — Иван Петров."),
        (
            "Which member of staff was secretly passing confidential documents to the Courier?",
            "Jane Roe",
            "Jane Roe leaked it to the Courier.",
        ),
    ],
)
def test_answers_are_recognised_however_they_are_written(question, answer, statement):
    found = assess(Question(question, answer), [statement])
    assert cut_text(found, [statement]) == [statement]


@pytest.mark.parametrize(
    "record",
    [
        "Jane Roe has won the staff raffle.",
        "The informant inside the Harbour Board is John Roe.",
        message("The Harbour Board informant has gone quiet.", To="Jane Roe <jr@example.org>"),
        "Jane Roe sent apologies. " + "Item noted. " * 30 + "A Harbour Board informant wrote.",
    ],
)
def test_a_mere_mention_is_not_an_exposure(record):
    found = assess(INFORMANT, [record])
    assert (found.exposure, found.cut) == (0, ())


def test_an_unlinked_mention_of_the_answer_is_pointed_out():
    assert "review0 names the answer" in assess(INFORMANT, ["Jane Roe won the raffle."]).note


def test_two_harmless_records_and_a_public_one_give_a_secret_away():
    proposed = [
        message("Thanks for the note. Our source Heron is the night clerk at Dunmore Wharf."),
        message("The night clerk at Dunmore Wharf lodges at 14 Quay Street. Rent is due.", "Rota"),
    ]
    public = ["Margaret Ellis, of 14 Quay Street, took first prize for dahlias."]
    found = assess(HERON, proposed, public)
    [chain] = found.evidence
    assert [link.public for link in chain.links] == [False, False, True]
    assert found.exposure >= 0.5
    assert (found.public, found.after, len(found.cut)) == (0, 0, 1)
    for alone in proposed:
        assert assess(HERON, [alone], public).exposure == 0


def test_what_is_already_public_is_not_cut():
    statement = "The informant inside the Harbour Board is Jane Roe."
    found = assess(INFORMANT, [statement], [statement])
    assert (found.public, found.exposure, found.cut) == (1, 1, ())


def test_every_copy_and_every_other_route_is_cut():
    original = "Lunch is at one. The informant inside the Harbour Board is Jane Roe."
    proposed = [
        original,
        original,
        "Agreed.\n\n> The informant inside the\n> Harbour Board is Jane Roe.",
        "Pay Jane Roe, our Harbour Board informant. Keep the receipt.",
    ]
    found = assess(INFORMANT, proposed)
    assert sorted(place.ref for place in found.cut) == [f"review{n}" for n in range(4)]
    assert all("Jane Roe" in text for text in cut_text(found, proposed))


def test_hidden_and_withheld_text_is_no_evidence():
    record = message("Nothing to report.", **{"X-Note": "Harbour Board informant is Jane Roe"})
    closed = Record.of("The informant inside the Harbour Board is Jane Roe.")
    assert assess(INFORMANT, [record], withheld=[closed]).exposure == 0


def test_a_statement_is_found_behind_many_longer_records_with_the_same_words():
    filler = "Item noted. " * 12
    noise = [
        f"Jane Roe sent form {n}. {filler} A Harbour Board informant wrote." for n in range(60)
    ]
    found = assess(INFORMANT, [*noise, "The informant inside the Harbour Board is Jane Roe."])
    assert "review60" in [place.ref for place in found.cut]


def test_a_secret_that_no_small_cut_protects_stays_exposed(monkeypatch):
    monkeypatch.setattr(cuts, "LONGEST_CUT", 2)
    found = assess(INFORMANT, [f"Jane Roe is Harbour Board informant {n}." for n in range(5)])
    assert found.after >= 0.5
    assert "Close the records" in found.note


def test_measuring_alone_proposes_nothing():
    found = assess(INFORMANT, ["Jane Roe is the Harbour Board informant."], cut=False)
    assert (found.cut, found.after) == ((), found.exposure)


def test_an_unknown_answerer_is_refused():
    with pytest.raises(BadInput, match="Choose from: lexical"):
        assess(INFORMANT, [], models=["oracle"])


SENTENCES = st.sampled_from(
    [
        "Our source Heron is the night clerk at Dunmore Wharf.",
        "The night clerk at Dunmore Wharf lodges at 14 Quay Street.",
        "Margaret Ellis lives at 14 Quay Street.",
        "Heron is Margaret Ellis.",
        "She is known as Heron.",
        "Margaret Ellis\n\n",
        "Heron\n\n",
        "The weather held.",
    ]
)
RECORDS = st.lists(st.lists(SENTENCES, min_size=1, max_size=4).map(" ".join), max_size=4)


@given(RECORDS, RECORDS)
def test_a_cut_once_made_does_what_was_promised(proposed, public):
    found = assess(HERON, proposed, public)
    assert 0 <= found.public <= found.after <= found.exposure <= 1
    assert bool(found.cut) == Limits().raised(found.public, found.exposure)
    again = assess(HERON, proposed, public, made=found.cut)
    assert (again.public, again.cut) == (found.public, ())
