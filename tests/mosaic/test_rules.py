import pytest
from hypothesis import given
from hypothesis import strategies as st

from sunlit.errors import BadInput
from sunlit.language.relations import RELATIONS
from sunlit.mosaic.rules import (
    Step,
    WrittenRule,
    parse_rules,
    relations_in,
    starting_rules,
    with_symmetries,
)

AT_HOME = WrittenRule("lives_in", (Step("spouse", True), Step("lives_in", False)), 0.8)


@pytest.mark.parametrize(
    "text",
    [
        "0.8 lives_in(X, Y) <- spouse(Z, X), lives_in(Z, Y)",
        "0,8\tLives In(a,b):-lives in(c,b),Spouse(c,a).",
        "# Homes\r\n\r\n  .8 lives-in(X, Y) ← spouse(Z, X), lives_in(Z, Y)  # Usually\r\n",
    ],
)
def test_a_rule_reads_the_same_however_it_is_typed(text):
    assert parse_rules(text, "team.rules") == [AT_HOME]


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("spouses live together", "write a rule as"),
        ("80 a(X, Y) <- b(X, Y)", "at most 1"),
        ("a(X, Y) <- b(X, Z)", "one chain"),
        ("a(X, Y) <- b(X, Y), c(X, Z)", "one chain"),
        ("a(X, Y) <- b(X, A), b(A, B), b(B, C), b(C, Y)", "at most 3 conditions"),
        ("a(" + " " * 50_000, "write a rule as"),
    ],
    ids=lambda each: each[:20],
)
def test_a_bad_rule_is_refused_with_its_line(line, cause):
    with pytest.raises(BadInput, match=f"team.rules, line 2: .*{cause}"):
        parse_rules(f"\n{line}", "team.rules")


@given(st.lists(st.builds(Step, st.sampled_from("abc"), st.booleans()), min_size=1, max_size=3))
def test_a_printed_rule_reads_back(path):
    rule = WrittenRule("r", tuple(path), 1)
    assert parse_rules(str(rule), "printed") == [rule]


def test_a_symmetric_relation_counts_both_ways_in_other_rules():
    rules = [*parse_rules("spouse(X, Y) <- spouse(Y, X)", ""), AT_HOME]
    firsts = {rule.path[0] for rule in with_symmetries(rules) if rule.relation == "lives_in"}
    assert firsts == {Step("spouse", True), Step("spouse", False)}


def test_the_starting_rules_speak_only_of_what_the_extractor_reads():
    assert relations_in(starting_rules()) <= set(RELATIONS)
