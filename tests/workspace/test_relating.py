import random

import pytest
from support import mail


def prose(seed, length=120):
    chooser = random.Random(seed)
    return ["".join(chooser.choices("abcdefghij", k=5)) for _ in range(length)]


def refs(relatives):
    return [each.ref for each in relatives]


def test_replies_are_followed_through_their_ids(ingest, workspace):
    def message(number, subject, **headers):
        day = f"{number} Mar 1998 09:00 +0000"
        return mail("Text.", subject, Date=day, **{"Message-ID": f"<{number}@x>"}, **headers)

    ingest(
        {
            "third.eml": message(3, "Changed again", **{"In-Reply-To": "<2@x>"}),
            "first.eml": message(1, "Budget"),
            "second.eml": message(2, "Changed", **{"In-Reply-To": "<1@x>"}),
            "other.eml": message(4, "Budget"),
        }
    )
    assert refs(workspace.related("third.eml").thread) == ["first.eml", "second.eml"]
    assert refs(workspace.related("first.eml").thread) == ["second.eml", "third.eml"]
    assert workspace.related("other.eml").thread == ()


def test_without_ids_a_thread_needs_a_subject_a_person_and_a_date(ingest, workspace):
    strangers = {"From": "cy@example.org", "To": "di@example.org"}
    ingest(
        {
            "first.eml": mail("One.", "Budget"),
            "reply.eml": mail("Two.", "RE: Fw:  budget"),
            "strangers.eml": mail("Three.", "Re: Budget", **strangers),
            "later.eml": mail("Four.", "Re: Budget", Date="2 Mar 1999 09:30 +0000"),
        }
    )
    workspace.decide("close", "reply.eml", code="40")
    [reply] = workspace.related("first.eml").thread
    assert (reply.ref, reply.outcome) == ("reply.eml", "close")


def test_near_duplicates_are_found_across_ingests_and_measured_exactly(ingest, workspace):
    words = prose(0)
    ingest({"a.txt": " ".join(words), "copy.txt": " ".join(words), "b.txt": " ".join(prose(1))})
    assert workspace.related("a.txt").near_duplicates == ()
    ingest({"press.txt": " ".join(words[:-1])}, public=True)
    ingest(
        {
            "longer.txt": " ".join([*words, *prose(2, 10)]),
            "quoted.eml": mail("> " + "\n> ".join(words).upper()),
            "half.txt": " ".join(words[:60] + prose(3, 60)),
        }
    )
    near = workspace.related("a.txt").near_duplicates
    assert refs(near) == ["quoted.eml", "longer.txt"]
    assert [each.similarity for each in near] == pytest.approx([1, 118 / 128])


def test_the_index_misses_almost_no_pair_at_the_threshold(ingest, workspace):
    files = {}
    for seed in range(40):
        files[f"{seed}a.txt"] = " ".join(prose(seed))
        files[f"{seed}b.txt"] = " ".join(prose(seed)[:88])
    ingest(files)
    found = [refs(workspace.related(f"{n}a.txt").near_duplicates) for n in range(40)]
    assert sum(near == [f"{n}b.txt"] for n, near in enumerate(found)) >= 39


def test_the_command_lists_both_kinds(ingest, workspace, sunlit):
    text = " ".join(prose(0))
    ingest(
        {"a.eml": mail(text, "Budget"), "b.eml": mail(f"Yes.\n> {text}", "Re: Budget"), "c": "."}
    )
    answer = sunlit("related", workspace.path, "a.eml", "--json")
    assert [each["ref"] for kind in answer.values() for each in kind] == ["b.eml", "b.eml"]
    assert "99%" in sunlit("related", workspace.path, "a.eml")
    assert "No other record" in sunlit("related", workspace.path, "c")
