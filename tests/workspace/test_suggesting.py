import shutil

import pytest

from sunlit import weights
from sunlit.errors import BadInput, Forbidden, NotFound
from sunlit.language.names import network, taggers
from sunlit.language.relations.extractors import shipped
from sunlit.records import Place
from sunlit.results import as_json
from sunlit.workspace import Role
from sunlit.workspace.scoring import analyses
from sunlit.workspace.scoring.learned_suggestions import revised
from sunlit.workspace.scoring.models import chosen_models

FILES = {
    "a.txt": "Martha Jennings was born in Glasgow. Please ring us on 020 7946 0958 about Bluebird.",
    "b.txt": "Please tell Ms Jennings that we have moved bluebird. Ring 020 7946 0111.",
}


@pytest.fixture(autouse=True)
def _records(ingest):
    ingest(FILES)


def suggested(workspace, ref):
    [record] = workspace.show(ref).records
    return {record.text[each.start : each.end]: each.kind for each in record.suggestions}


@pytest.fixture
def analysed(monkeypatch):
    """The texts that have been analysed, in this process."""
    texts, analyse = [], analyses._analyse
    monkeypatch.setattr("sunlit.workers._PATIENCE", 60)
    monkeypatch.setattr(
        analyses, "_analyse", lambda model, each: texts.append(each.body) or analyse(model, each)
    )
    return texts


def test_each_text_is_analysed_once(workspace, ingest, analysed):
    first = workspace.show(all=True).records
    ingest({"c.txt": "A new note.", "copy.txt": FILES["a.txt"]})
    again = workspace.show(all=True).records
    assert sorted(analysed) == sorted([*FILES.values(), "A new note."])
    assert [(r.triples, r.suggestions) for r in again[:2]] == [
        (r.triples, r.suggestions) for r in first
    ]
    assert ("Martha Jennings", "place_of_birth", "Glasgow") in [t.triple for t in first[0].triples]


def test_another_extractor_is_kept_in_the_workspace_and_reads_afresh(workspace, tmp_path, analysed):
    workspace.show(all=True)
    before = chosen_models(workspace).stamp
    (own := tmp_path / "own.npz").write_bytes(shipped("default").read_bytes())
    assert workspace.extractor(own).extractor == "own.npz"
    own.unlink()
    for derived in workspace.derived.glob("extractor-*"):
        derived.unlink()
    assert workspace.show(all=True).records[0].triples
    assert len(analysed) == 4
    assert chosen_models(workspace).stamp != before
    assert workspace.check().ok


def test_what_is_not_an_extractor_is_refused(workspace, tmp_path):
    (junk := tmp_path / "junk.npz").write_text("not a model")
    for model in ("best", junk, shipped("default").parents[1] / "names" / "names.npz"):
        with pytest.raises(BadInput):
            workspace.extractor(model)
    assert workspace.extractor().extractor == "default"


def test_a_redaction_leaves_the_list_and_brings_its_variants(workspace):
    workspace.redact("a.txt", "Martha Jennings", code="40")
    assert "Martha Jennings" not in suggested(workspace, "a.txt")
    assert suggested(workspace, "b.txt")["Ms Jennings"] == "variant"


def test_a_selected_text_is_suggested_elsewhere(workspace):
    start = FILES["a.txt"].index("Bluebird")
    workspace.redact_places([Place("a.txt", start, start + len("Bluebird"))], "40")
    assert suggested(workspace, "b.txt")["bluebird"] == "redacted_elsewhere"


def test_a_name_that_is_half_redacted_is_still_suggested(workspace):
    workspace.redact("a.txt", "Martha", code="40")
    assert "Martha Jennings" in suggested(workspace, "a.txt")


def test_the_watch_list_and_the_list_to_ignore(workspace):
    workspace.watch("BLUEBIRD")
    assert workspace.watch("Jennings", ignore=True).ignored == ("Jennings",)
    assert suggested(workspace, "b.txt") == {"bluebird": "watch_list", "020 7946 0111": "phone"}
    workspace.watch("bluebird", "jennings", remove=True)
    assert suggested(workspace, "b.txt") == {"Ms Jennings": "person", "020 7946 0111": "phone"}
    with pytest.raises(NotFound):
        workspace.watch("bluebird", remove=True)
    with pytest.raises(Forbidden):
        workspace.acting_as("ann", Role.REVIEWER).watch("Jennings", ignore=True)


def test_a_dismissal_can_be_undone(workspace):
    assert workspace.dismiss("b.txt", "ms jennings").dismissed == 1
    assert "Ms Jennings" not in suggested(workspace, "b.txt")
    assert workspace.dismiss("b.txt", "Ms Jennings", dismissed=False).dismissed == 1
    assert "Ms Jennings" in suggested(workspace, "b.txt")
    for wrong in ("moved", [(5, 5000)]):
        with pytest.raises(BadInput):
            workspace.dismiss("b.txt", wrong)


def test_every_suggestion_of_a_kind_is_redacted_at_once(workspace):
    result = workspace.redact_suggested(kinds="phone", code="40", all=True)
    assert (result.redactions, result.records) == (2, 2)
    assert suggested(workspace, "b.txt") == {"Ms Jennings": "person"}
    for kinds in ("phone", "telephone"):
        with pytest.raises(BadInput):
            workspace.redact_suggested(kinds=kinds, code="40", all=True)


def test_a_kind_is_redacted_even_where_it_was_also_redacted_elsewhere(workspace, ingest):
    ingest({"c.txt": "Try 020 7946 0958 again."})
    workspace.redact("a.txt", "020 7946 0958", code="40")
    assert workspace.redact_suggested("c.txt", kinds="phone", code="40").redactions == 1


def test_assess_learns_from_redactions_and_forgets_those_that_are_lifted(workspace, ingest):
    lots = ["K7741", "B2093", "X5512", "M8830", "T1276", "R4458"]
    ingest({f"{lot}.txt": f"The bid was lot {lot} as before." for lot in [*lots, "Q9035"]})
    made = [workspace.redact(f"{lot}.txt", lot, code="43(2)").id for lot in lots]
    assert "6 redacted phrases" in workspace.assess().suggestions
    assert suggested(workspace, "Q9035.txt") == {"Q9035": "learned"}
    for redaction in made:
        workspace.unredact(redaction)
    assert workspace.assess().suggestions == ""
    assert suggested(workspace, "Q9035.txt") == {}


@pytest.fixture
def blind_tagger(tmp_path):
    """The file of a tagger that takes no word for a name."""
    _, arrays = weights.load(taggers.shipped("default"), network.KIND)
    arrays["tags.bias"][network.OUTSIDE] = 1000
    taggers.save(path := tmp_path / "blind.npz", arrays)
    return path


def test_another_tagger_is_kept_in_the_workspace_and_reads_afresh(workspace, blind_tagger):
    assert suggested(workspace, "a.txt")["Martha Jennings"] == "person"
    workspace.show(all=True)
    assert workspace.configure(tagger=blind_tagger).tagger == "blind.npz"
    blind_tagger.unlink()
    shutil.rmtree(workspace.derived)
    assert "Martha Jennings" not in suggested(workspace, "a.txt")
    assert not workspace.show(all=True).records[0].triples
    assert workspace.configure(tagger="Default").tagger == "default"
    assert suggested(workspace, "a.txt")["Martha Jennings"] == "person"
    assert workspace.check().ok


def test_what_was_learnt_with_one_tagger_is_not_used_with_another(workspace, blind_tagger):
    def is_revised():
        untrained = [()]
        return revised(workspace, [], untrained) is not untrained

    workspace.redact("a.txt", "Bluebird", "40", everywhere=True)
    assert workspace.assess().suggestions
    assert is_revised()
    workspace.configure(tagger=blind_tagger)
    assert not is_revised()
    assert workspace.assess().suggestions
    assert is_revised()


def test_a_file_of_another_kind_of_model_is_refused(workspace, blind_tagger):
    with pytest.raises(BadInput, match="holds the model"):
        workspace.configure(tagger=shipped("default"))
    with pytest.raises(BadInput, match="holds the model"):
        workspace.configure(extractor=blind_tagger)
    with pytest.raises(NotFound, match="Give default or a file"):
        workspace.configure(tagger="missing.npz")


def test_a_remote_administrator_cannot_name_a_file(workspace, blind_tagger):
    for change in {"tagger": str(blind_tagger)}, {"Evaluators": f"rnn:{blind_tagger}"}:
        with pytest.raises(Forbidden, match="on the server"):
            workspace.configure_remotely(**change)
    settings = workspace.configure(tagger=blind_tagger)
    assert workspace.configure_remotely(**as_json(settings)) == settings
    assert workspace.configure_remotely(tagger="default").tagger == "default"
