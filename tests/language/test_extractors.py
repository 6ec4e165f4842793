"""The contract that every extractor keeps, and what is particular to `hrl`."""

from functools import cache
from itertools import product

import numpy as np
import pytest

from sunlit.errors import BadInput, MissingDependency
from sunlit.language.names.taggers import tag
from sunlit.language.relations.extractors import EXTRACTORS, load, loaded, save, shipped
from sunlit.language.relations.mentions import LabelledPassage, RelationMention, Tally
from sunlit.language.relations.schema import ARGUMENTS
from sunlit.language.sentences import sentences
from sunlit.records import Span

PEOPLE = ["Martha Jennings", "Peter Walsh", "Susan Clarke", "David Brennan"]
PLACES = ["Glasgow", "Chicago", "Sydney"]
SMALL = {"hrl": {"width": 24, "epochs": 60, "reinforce": 1}}


def quietly(task, done, total):
    pass


def passage(verb, relation, person, place, annotated=("visited", "avoided")):
    text = f"{person} {verb} {place}."
    fact = RelationMention(
        Span(0, len(person)), relation, Span(len(text) - len(place) - 1, len(text) - 1)
    )
    return LabelledPassage(text, (fact,) if relation else (), frozenset(annotated))


VERBS = [("went to", "visited"), ("shunned", "avoided"), ("mentioned", None)]
PASSAGES = [passage(*verb, *ends) for verb, ends in product(VERBS, product(PEOPLE, PLACES))]


@cache
def trained(name):
    return EXTRACTORS[name]().train(PASSAGES, 0, quietly, **SMALL.get(name, {}))


def stated(extractor, text):
    facts = extractor.extract(tag(text), sentences(text))
    return {(text[slice(*head)], relation, text[slice(*tail)]) for head, relation, tail in facts}


@pytest.fixture(params=EXTRACTORS)
def name(request):
    if request.param == "hrl":
        pytest.importorskip("torch")
    return request.param


def test_the_shipped_one_reads_a_biography(name):
    extractor = loaded(shipped(name))
    assert set(extractor.relations) <= set(ARGUMENTS)
    assert stated(extractor, "Martha Jennings was born in Glasgow on 2 May 1961.") >= {
        ("Martha Jennings", "place_of_birth", "Glasgow"),
        ("Martha Jennings", "date_of_birth", "2 May 1961"),
    }


@pytest.mark.parametrize("text", ["", " \n", "?", "Nothing is said here.", "word " * 400])
def test_text_without_names_states_nothing(name, text):
    assert stated(loaded(shipped(name)), text) == set()


def test_it_learns_relations_of_its_own_and_keeps_within_a_sentence(name):
    text = "Peter Clarke went to Boston. Susan Walsh mentioned Sydney. David Walsh shunned Glasgow."
    assert trained(name).relations == ("avoided", "visited")
    assert stated(trained(name), text) == {
        ("Peter Clarke", "visited", "Boston"),
        ("David Walsh", "avoided", "Glasgow"),
    }


def test_a_saved_one_finds_the_same(name, tmp_path):
    save(tmp_path / "model.npz", name, trained(name))
    text = " ".join(each.text for each in PASSAGES)
    assert stated(load(tmp_path / "model.npz"), text) == stated(trained(name), text) != set()


def test_the_same_seed_gives_the_same_weights(name):
    options = {"hrl": {"width": 8, "epochs": 1, "reinforce": 1}}.get(name, {})
    first, second = (
        EXTRACTORS[name]().train(PASSAGES[::3], 7, quietly, **options).stored()[1] for _ in range(2)
    )
    np.testing.assert_equal(first, second)


def test_a_relation_that_was_not_looked_for_is_not_taught_to_be_absent(name):
    looked = [passage("went to", "visited", *ends, ["visited"]) for ends in product(PEOPLE, PLACES)]
    others = [passage("went to", None, *ends, ["avoided"]) for ends in product(PEOPLE, PLACES)] * 2
    shunned = passage("shunned", "avoided", PEOPLE[0], PLACES[0], ["avoided"])
    options = {"hrl": {"width": 16, "epochs": 25, "reinforce": 0}}.get(name, {})
    extractor = EXTRACTORS[name]().train([*looked, *others, shunned], 0, quietly, **options)
    assert stated(extractor, "Alan Shaw went to Paris.") == {("Alan Shaw", "visited", "Paris")}


def test_passages_without_facts_are_refused(name):
    with pytest.raises(BadInput, match="no facts"):
        EXTRACTORS[name]().train(PASSAGES[-3:], 0, quietly)


def test_hrl_says_how_to_install_torch(monkeypatch):
    monkeypatch.setattr("sunlit.errors.find_spec", lambda module: None)
    with pytest.raises(MissingDependency, match=r"pip install '.\[neural\]'"):
        load(shipped("hrl"))


def test_a_fact_is_right_when_its_relation_matches_and_both_spans_overlap():
    truth = RelationMention(Span(0, 10), "spouse", Span(20, 30))
    near = truth._replace(head=Span(9, 12))
    wrong = [truth._replace(head=Span(10, 12)), truth._replace(relation="ceo")]
    tally = Tally.of([([near, *wrong], [truth]), ([], [truth])])
    assert (tally.precision, tally.recall, tally.f1) == pytest.approx((1 / 3, 1 / 2, 0.4))


class TestEpisodes:
    TEXT = "Martha Jennings and Peter Walsh went to Glasgow."
    FACTS = ((Span(0, 15), 1, Span(40, 47)), (Span(20, 31), 1, Span(40, 47)))

    @pytest.fixture
    def truth(self):
        pytest.importorskip("torch")
        from sunlit.language.relations.hrl.episodes import Episode, Sentence, taught

        [sentence] = Sentence.each_of(tag(self.TEXT), sentences(self.TEXT))
        return Episode(sentence, (1, 2), taught(sentence, self.FACTS))

    def test_facts_that_end_together_are_chosen_at_neighbouring_tokens(self, truth):
        assert [(each.position, each.tags.tolist()) for each in truth.options] == [
            (7, [1, 2, 0, 5, 6, 0, 0, 3, 0]),
            (8, [5, 6, 0, 1, 2, 0, 0, 3, 0]),
        ]
        assert [truth.fact(each)[::2] for each in truth.options] == [f[::2] for f in self.FACTS]

    def test_better_attempts_earn_more_credit(self, truth):
        from sunlit.language.relations.hrl.episodes import Episode, credited

        first, second = truth.options
        mistagged = second._replace(tags=np.roll(second.tags, 1))
        attempts = [(first, second), (first, mistagged), (first._replace(relation=2),), ()]
        credits = credited(truth, [Episode(truth.sentence, (1, 2), each) for each in attempts])
        returns = [each.upper[0] for each in credits]
        assert returns == sorted(set(returns), reverse=True)
        assert credits[1].lower[0] > 0 > credits[1].lower[1]
        assert credits[2].lower.tolist() == [0]

    def test_an_episode_costs_the_same_alone_as_in_a_batch(self, truth):
        from sunlit.language.relations.hrl.episodes import Credit, Episode, Sentence
        from sunlit.language.relations.hrl.policies import Policies

        policies, text = Policies(2, 8).eval(), "A longer sentence " * 6
        other = Episode(*Sentence.each_of(tag(text), sentences(text)), (2,))

        def loss(*episodes):
            ones = [Credit(np.ones(len(e.sentence)), np.ones(len(e.options))) for e in episodes]
            return policies.loss(policies.read(episodes), episodes, ones).item() * len(episodes)

        assert loss(other, truth) == pytest.approx(loss(truth) + loss(other), rel=1e-5)
