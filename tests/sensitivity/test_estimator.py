import numpy as np
import pytest
from sklearn.exceptions import NotFittedError
from sklearn.model_selection import GridSearchCV
from sklearn.utils import estimator_checks

from sunlit import BadInput, SensitivityClassifier
from sunlit.records import Record

TEXTS = [
    f"The ferry leaves pier {n} at noon." if n % 2 else f"Patient {n} went back to hospital."
    for n in range(12)
]
LABELS = ["open", "withheld"]
TRUTH = [LABELS[1 - n % 2] for n in range(12)]


# `check_estimator` itself skips an estimator of texts, so these are its checks that pass no data.
@pytest.mark.parametrize(
    "check",
    [
        "check_do_not_raise_errors_in_init_or_set_params",
        "check_estimator_cloneable",
        "check_estimator_repr",
        "check_estimator_tags_renamed",
        "check_get_params_invariance",
        "check_mixin_order",
        "check_no_attributes_set_in_init",
        "check_parameters_default_constructible",
        "check_set_params",
        "check_valid_tag_types",
    ],
)
def test_it_keeps_scikit_learns_conventions(check):
    getattr(estimator_checks, check)("SensitivityClassifier", SensitivityClassifier())


def test_its_answers_agree_with_each_other_and_ignore_the_batch():
    model = SensitivityClassifier().fit(np.array(TEXTS), TRUTH)
    asked = ["He went to hospital. The rest is fine.", Record.of("The ferry is late."), ""]
    chances = model.predict_proba(asked)
    assert model.predict(asked).tolist()[:2] == ["withheld", "open"]
    assert chances.sum(axis=1) == pytest.approx(1)
    assert ((model.decision_function(asked) > 0) == (chances[:, 1] > model.threshold_)).all()
    assert model.predict_proba(asked[1:2]) == pytest.approx(chances[1:2])
    reasons = model.explain(asked)[0]
    assert (set(reasons.terms), reasons.passages) == ({"went", "hospital"}, ((0, 20),))


def test_a_text_far_longer_than_any_it_was_taught_is_still_judged_by_its_words():
    model = SensitivityClassifier().fit(TEXTS, TRUTH)
    assert model.predict([text * 200 for text in TEXTS[:2]]).tolist() == TRUTH[:2]


def test_it_can_be_searched_over():
    search = GridSearchCV(SensitivityClassifier("tc"), {"seed": [0, 1]}, cv=2, scoring="roc_auc")
    assert search.fit(TEXTS, TRUTH).best_score_ == 1


@pytest.mark.parametrize(
    ("texts", "labels", "cause"),
    [
        (TEXTS, [1] * 12, "two kinds"),
        (TEXTS, [0, 1, 2] * 4, "two kinds"),
        (TEXTS, [0, 1], "12 texts"),
        ("one text", [1], "list of one or more"),
        ([None, 2], [0, 1], "each a string"),
    ],
)
def test_bad_input_is_explained(texts, labels, cause):
    model = SensitivityClassifier("tc")
    with pytest.raises(BadInput, match=cause):
        model.fit(texts, labels)
    with pytest.raises(NotFittedError):
        model.predict(TEXTS)
