import numpy as np
import pytest

from sunlit.language.vectors import WIDTH, embed


def test_texts_on_one_subject_are_closer_than_texts_on_two():
    illness, hospital, pipeline = embed(["her illness", "a hospital stay", "the gas pipeline"])
    assert illness @ hospital > illness @ pipeline + 0.1


def test_wrapping_changes_no_vector():
    plain, wrapped = embed(["the minister agreed", "the  minister\nagreed\n"])
    assert np.array_equal(plain, wrapped)
    assert np.linalg.norm(plain) == pytest.approx(1)


def test_nothing_has_no_direction():
    assert not embed([""]).any()
    assert embed([]).shape == (0, WIDTH)
