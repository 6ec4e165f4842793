from itertools import pairwise
from random import Random

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from sunlit.language.names import PERSON, TYPES, Mention
from sunlit.language.names.augmentation import Disguises
from sunlit.language.names.examples import LabelledText, labelled
from sunlit.language.names.network import TaggerNetwork
from sunlit.language.names.people import Name
from sunlit.language.names.routing import routing
from sunlit.language.names.spelling import spellings
from sunlit.language.names.taggers import tag
from sunlit.language.tokens import tokenize

SENTENCE = "Martha Jennings joined the University of Leeds in March 1998 and moved to Glasgow."
NAMED = {
    "Martha Jennings": "person",
    "University of Leeds": "organisation",
    "March 1998": "date",
    "Glasgow": "place",
}
EXAMPLE = LabelledText(
    SENTENCE, [Mention(at := SENTENCE.index(n), at + len(n), type) for n, type in NAMED.items()]
)


def found(text):
    return {text[start:end]: type for start, end, type in tag(text).mentions()}


def test_each_type_of_name_is_found():
    assert found(SENTENCE) == NAMED


@given(st.text() | st.text("Ann Roe/@:,.\n(İ😀"))
def test_mentions_are_in_order_and_inside_the_text(text):
    spans = tag(text).mentions()
    assert all(0 <= start < end <= len(text) and type in TYPES for start, end, type in spans)
    assert all(a.end <= b.start for a, b in pairwise(spans))


def test_directory_addresses_give_their_owners_and_nothing_else():
    text = (
        "To: Rick Buy/HOU/ECT@ECT, May A Day/Corp/Acme@ACME, Don \n"
        "Black/Acme Trading@Acme Trading\n"
    )
    assert found(text) == dict.fromkeys(["Rick Buy", "Don \nBlack", "May A Day"], "person")


@pytest.mark.parametrize(
    "line",
    [
        "References: Martha Jennings, Leeds",
        "Date: 3 May 1998 Author: Martha Jennings",
        "Received: from Martha Jennings by hand",
        "X-ray: Martha Jennings, left wrist",
        "Ask Tom/Martha Jennings/Peter about it",
    ],
)
def test_what_only_looks_like_routing_is_still_read(line):
    assert routing(line).machinery == []


@pytest.mark.parametrize("written", ["Ms Jane Roe", "JANE ROE", "Roe, Jane", "Dr. Jane Roe QC"])
def test_a_name_has_the_same_parts_however_it_is_written(written):
    assert Name.of(written).parts == ("Jane", "Roe")


def test_a_short_name_may_stand_only_for_a_fitting_one():
    fuller = Name.of("Jane Mary Roe")
    assert all(Name.of(short).may_be(fuller) for short in ("Jane", "Roe", "J. Roe", "Ms Roe"))
    assert not any(Name.of(other).may_be(fuller) for other in ("Mary", "K. Roe", "Ms Jane"))


def test_disguises_add_correspondence_and_keep_the_labels_true():
    text = labelled(EXAMPLE)
    disguised = Disguises([text], Random(0))
    tokens = [token for _ in range(400) for token in disguised(text)]
    assert {"Dear", "JENNINGS"} <= {token.word for token in tokens}
    assert not {"{", "}", "|", "¶"} & {token.word for token in tokens}
    assert all(token.type == PERSON for token in tokens if token.word.lower() == "jennings")


def test_the_trained_network_reads_the_same_without_torch():
    torch = pytest.importorskip("torch")
    from sunlit.language.names.training import TrainableNetwork, train
    from sunlit.weights.tensors import restore

    arrays = train([EXAMPLE] * 20, epochs=30, seed=0, progress=lambda done: None)
    restore(tagger := TrainableNetwork().eval(), arrays)
    tokens = tokenize(SENTENCE)
    spelt, words = torch.tensor(spellings(tokens.vocabulary)), torch.tensor(tokens.words[None])
    scores, odds = (each[0].detach() for each in tagger(spelt, words))
    reading = TaggerNetwork(arrays).read(tokens, np.ones(len(tokens), bool))
    np.testing.assert_allclose(reading.classes, scores[:, :-1].softmax(1), atol=1e-4)
    np.testing.assert_allclose(reading.identifying, odds.sigmoid(), atol=1e-4)
    assert reading.classes.argmax(1).tolist() == [token.type for token in labelled(EXAMPLE)]
