from dataclasses import replace

import pytest
from societies import society

from sunlit.errors import BadInput
from sunlit.graph.triples import Vocabulary
from sunlit.mosaic.check import check
from sunlit.mosaic.findings import Fact, Limits, Verdict
from sunlit.mosaic.graph.exposure import contests
from sunlit.mosaic.graph.mentions import named_together
from sunlit.mosaic.material import Material, Source
from sunlit.mosaic.options import MosaicOptions
from sunlit.mosaic.picture import picture
from sunlit.records import Part, PartKind, Place, Record, Span, Statement, Triple

SECRET = Triple("Ann", "place_of_residence", "Oban")
MARRIED, LIVING = Triple("Ann", "spouse", "Bob"), Triple("Bob", "place_of_residence", "Oban")


def assess(secret=SECRET, public=(), review=(), withheld=(), **options):
    groups = (Material(facts=facts) for facts in (public, review, withheld))
    [found] = check([secret], *groups, MosaicOptions(**options))
    return found


def verdict(found):
    return Limits().verdict(found.public, found.exposure)


def source(ref, text):
    record = Record(text=text, parts=(Part(PartKind.BODY, 0, len(text)),), format="text")
    return Source(ref, record, (Span(0, len(text)),))


def reading(ref, *sentences):
    """A record whose sentences each state a list of triples."""
    text, statements = "", []
    for triples in sentences:
        start, mentions = len(text), []
        for triple in triples:
            head = Span(len(text), len(text) + len(triple.head))
            text += f"{triple.head} and {triple.tail}, "
            mentions.append((triple, head, Span(head.end + 5, len(text) - 2)))
        text += "so. "
        sentence = Span(start, len(text) - 1)
        statements += [Statement(*t, "", "", sentence, head, tail) for t, head, tail in mentions]
    return replace(source(ref, text), statements=statements)


def check_records(secrets, *readings, **more):
    return check(secrets, Material(), Material(readings), Material(), MosaicOptions(), **more)


def test_a_secret_is_inferred_by_rules_learnt_from_public_facts_alone():
    secret, tie = Triple("Ann", "lives_in", "town 3"), Triple("Ann", "works_at", "firm 3")
    found = assess(secret, society(80), [tie], rules=[])
    assert (found.exposure, found.cut) == (1, (Fact(tie),))
    assert found.after == found.public < 0.02
    assert found.note == ""
    [chain, *_] = found.evidence
    assert chain.rule == "lives in(X, Y) ← works at(X, A), based in(A, Y)"
    assert [found.standing(link) for link in chain.links] == ["cut", "public"]
    assert verdict(assess(secret, [], [*society(80), tie], rules=[])) is Verdict.UNASSESSED


def test_a_secret_may_need_several_redactions():
    job, base = Triple("Ann", "employee_or_member_of", "Co"), Triple("Co", "headquarters", "Oban")
    found = assess(public=[LIVING, base], review=[MARRIED, job])
    assert set(found.cut) == {Fact(MARRIED), Fact(job)}
    assert found.after == found.public


def test_when_public_facts_give_it_away_no_cut_helps():
    found = assess(public=[MARRIED, LIVING], review=[MARRIED])
    assert (found.public, found.cut, verdict(found)) == (1, (), Verdict.PUBLIC)
    assert "no cut helps" in found.note


def test_a_secret_among_the_proposed_facts_is_cut_with_all_that_implies_it():
    typed = Triple("ANN", "Place of residence", " oban")
    found = assess(public=[LIVING], review=[typed, MARRIED])
    assert (found.exposure, set(found.cut)) == (1, {Fact(typed), Fact(MARRIED)})
    assert found.after == found.public < 0.02


def test_a_secret_among_the_public_facts_is_public():
    found = assess(public=[SECRET], review=[SECRET, MARRIED, LIVING])
    assert (found.public, found.exposure, found.after, found.cut) == (1, 1, 1, ())
    assert "Public material states it" in found.note


def test_a_stated_secret_is_cut_even_if_nothing_can_be_inferred_of_its_relation():
    secret = Triple("Ann", "informs_on", "Bob")
    found = assess(secret, review=[secret])
    assert (found.exposure, found.cut, verdict(found)) == (1, (Fact(secret),), Verdict.UNASSESSED)


@pytest.mark.parametrize(
    ("secret", "cause"),
    [
        (SECRET._replace(head="Anne"), "Its head is in no fact"),
        (SECRET._replace(tail="Obam"), "Its tail is in no fact"),
        (SECRET._replace(relation="dwells"), "Its relation is in no fact and no rule"),
        (SECRET._replace(relation="likes"), "No public fact has its relation"),
    ],
)
def test_what_cannot_be_assessed_is_never_called_unexposed(secret, cause):
    found = assess(secret, review=[MARRIED, LIVING, Triple("Ann", "likes", "Bob")])
    assert (found.public, found.exposure, found.after) == (None, None, None)
    assert Limits().blocks(found.public, found.exposure)
    assert cause in found.note


def test_a_graph_too_small_for_the_confounds_says_so_and_inflates_nothing():
    found = assess(review=[LIVING], withheld=[SECRET])
    assert found.exposure == 1 / 51
    assert "Too few names" in found.note


def test_duplicates_and_self_loops_change_nothing():
    loops = [Triple(name, "spouse", name) for name in ("Ann", "Bob", "Oban")]
    plain = assess(public=[LIVING], review=[MARRIED])
    assert assess(public=[LIVING, LIVING], review=[MARRIED, *loops, MARRIED, LIVING]) == plain
    assert plain.cut == (Fact(MARRIED),)


def test_a_secret_may_be_a_self_loop():
    owns = [Triple("A", "subsidiary_of", "B"), Triple("B", "subsidiary_of", "A")]
    found = assess(Triple("A", "subsidiary_of", "A"), owns[:1], owns[1:])
    assert (found.exposure, found.cut) == (1, (Fact(owns[1]),))


def test_confounds_are_false_distinct_and_the_same_whatever_else_is_secret():
    triples = society(80)
    vocabulary, secrets = Vocabulary.of(triples), triples[-4:]
    [*_, last] = drawn = list(contests(secrets, vocabulary, vocabulary.encode(triples), 0))
    for each in drawn:
        rivals = set(vocabulary.decode(each.triples[1:]))
        assert len(rivals) == 100
        assert rivals.isdisjoint(triples)
    [alone] = contests(secrets[-1:], vocabulary, vocabulary.encode(triples), 0)
    assert (alone.triples == last.triples).all()


def test_a_cut_edge_takes_every_sentence_that_states_it_and_the_cheaper_edge_goes():
    twice, thrice = reading("a", [MARRIED], [MARRIED]), reading("b", [LIVING], [LIVING], [LIVING])
    [found] = check_records([SECRET], twice, thrice)
    assert found.cut == tuple(Place("a", *each.sentence) for each in twice.statements)


def test_one_sentence_that_tells_on_two_secrets_is_the_whole_cut():
    cy, di = Triple("Cy", "spouse", "Di"), Triple("Di", "place_of_residence", "Ayr")
    shared = reading("b", [LIVING, di])
    secrets = [SECRET, Triple("Cy", "place_of_residence", "Ayr")]
    for found in check_records(secrets, reading("a", [MARRIED], [cy]), shared):
        assert found.cut == (Place("b", *shared.statements[0].sentence),)
        assert found.after == found.public


def test_a_relation_stated_both_ways_round_is_one_piece_of_evidence():
    both = reading("a", [MARRIED, Triple("Bob", "spouse", "Ann")], [LIVING])
    [found] = check_records([SECRET], both)
    assert len(found.evidence) == 1


def test_a_redacted_name_states_nothing():
    whole = reading("a", [MARRIED], [LIVING])
    [found] = check_records([SECRET], whole.less([whole.statements[0].tail_span]))
    assert (verdict(found), found.cut) == (Verdict.NOT_INFERRED, ())


def test_cuts_hold_when_only_undecided_records_were_obscuring_the_secret():
    opened = reading("opened", [MARRIED], [LIVING])
    homes = [[LIVING._replace(tail=f"Town {n}")] for n in range(45)]
    undecided = reading("undecided", *homes)
    assert not check_records([SECRET], opened, undecided)[0].cut
    [found] = check_records([SECRET], opened, undecided, opened=Material([opened]))
    assert [place.ref for place in found.cut] == ["opened"]
    assert "opened so far" in found.note


def test_several_evaluators_are_cut_together_and_the_highest_counts():
    pytest.importorskip("torch")
    secret, tie = Triple("Ann", "lives_in", "town 3"), Triple("Ann", "works_at", "firm 3")
    found = assess(secret, society(12), [tie], models=["rulen", "NBFNet"])
    assert [trial.evaluator for trial in found.evaluators] == ["rulen", "nbfnet"]
    assert {chain.evaluator for chain in found.evidence} == {"rulen", "nbfnet"}
    assert found.exposure == max(trial.exposure for trial in found.evaluators)
    assert (found.cut, found.after) == ((Fact(tie),), found.public)


@pytest.mark.parametrize(
    "options", [{"models": ["transe"]}, {"below": 0}, {"below": 2}, {"below": 1, "thorough": True}]
)
def test_bad_options_are_refused(options):
    with pytest.raises(BadInput):
        MosaicOptions(**options)


def test_the_picture_names_the_entities_and_marks_each_kind_of_edge():
    found = assess(public=[LIVING], review=[MARRIED, Triple("Bob", "spouse", "Ann")])
    drawn = picture(found).svg().decode()
    for label in "Ann", "Bob", "Oban", "spouse", "public", "cut", "secret":
        assert f"<!-- {label} -->" in drawn
    assert picture(replace(found, evidence=())) is None


def test_only_a_sentence_that_shows_both_ends_names_them_together():
    text = "Ann wrote. Oban replied. Ann has a flat in OBAN.\n\nTo: Ann, oban@example.org"
    whole, start = source("a", text), text.index("Ann has")
    sentence = Place("a", start, text.index("\n"))
    assert named_together([SECRET], [whole]) == {SECRET: [sentence]}
    redacted = replace(whole, shown=(Span(0, start), Span(start + 3, len(text))))
    assert named_together([SECRET], [redacted]) == {SECRET: []}
