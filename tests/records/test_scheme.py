import pytest

from sunlit import BadInput
from sunlit.records import Scheme

UK, US = (Scheme.load(Scheme.locate(name)) for name in ("uk-foia", "us-foia"))


@pytest.mark.parametrize(
    ("scheme", "typed", "code"),
    [
        (UK, "40", "40(2)"),
        (UK, "S.40 (2)", "40(2)"),
        (UK, "section 22", "22"),
        (UK, "22a", "22A"),
        (UK, "37(1)(a)", "37(1)(a)"),
        (US, "b6", "(b)(6)"),
        (US, "(B)(7)(c)", "(b)(7)(C)"),
    ],
)
def test_a_code_is_known_however_it_is_typed(scheme, typed, code):
    assert scheme[typed].code == code


def test_a_code_with_several_subsections_is_refused_with_the_choices():
    with pytest.raises(BadInput, match=r"Choose from: 27\(1\), 27\(2\)\.$"):
        UK["27"]


@pytest.mark.parametrize("typed", ["99", "4", "", "()"])
def test_an_unknown_code_is_refused(typed):
    with pytest.raises(BadInput, match="has no code"):
        UK[typed]


def test_the_public_cannot_tell_23_from_24():
    assert UK.labels(["23"]) == UK.labels(["24"])


@pytest.mark.parametrize("text", ["name = ", 'name = "x"', 'name = "x"\n[codes]\n"1" = 3'])
def test_a_broken_scheme_is_named(tmp_path, text):
    (path := tmp_path / "ours.toml").write_text(text)
    with pytest.raises(BadInput, match=r"ours\.toml"):
        Scheme.load(path)
