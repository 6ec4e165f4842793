"""The contract of every answerer, and what is particular to those with weights."""

from dataclasses import replace

import pytest
from questions import BRIDGE, TWICE, careful_reader, chat_server, tiny_model, write_questions

from sunlit.errors import BadInput, MissingDependency
from sunlit.language.answerers import ANSWERERS, answerer
from sunlit.language.answerers.beam import Beam
from sunlit.language.answerers.corpus import Spot
from sunlit.language.answerers.examples import exact_match
from sunlit.language.answerers.protocol import TooLong
from sunlit.studies.text_mosaic_questions import read_questions
from sunlit.weights import hub

FOUNDER = Spot(1, 2)


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return tmp_path_factory.mktemp("answerers")


@pytest.fixture(scope="module")
def questions(folder):
    return write_questions(folder / "questions.jsonl", BRIDGE, TWICE)


@pytest.fixture(scope="module")
def examples(questions):
    return read_questions(questions)


@pytest.fixture(scope="module")
def beam(folder):
    return (
        f"beam:{tiny_model(folder / 'reader', 'reader')}+{tiny_model(folder / 'scorer', 'scorer')}"
    )


@pytest.fixture(scope="module")
def rnn(folder, examples):
    pytest.importorskip("torch")
    from sunlit.language.answerers.rnn_training import train_rnn

    train_rnn(examples, folder / "rnn.npz", epochs=14)
    return f"rnn:{folder / 'rnn.npz'}"


@pytest.mark.parametrize("retrieve", [False, True])
@pytest.mark.parametrize("name", ANSWERERS)
def test_a_reply_rests_only_on_what_was_left_to_read(name, retrieve, examples, request):
    whole = replace(examples[0].enquiry(), retrieve=retrieve)
    all_of_it = frozenset(Spot(1, line) for line in range(4))
    cuts = [replace(whole, cut=cut) for cut in (frozenset({FOUNDER}), all_of_it)]
    enquiries = [whole, *cuts, replace(whole, public_only=True)]
    named = request.getfixturevalue(name) if name in {"beam", "rnn"} else name
    with chat_server(careful_reader) as (url, _):
        replies = answerer(named, endpoint=url).answer(enquiries)
        alone = answerer(named, endpoint=url).answer(enquiries[1:2])
    plain, less, nothing, public = replies
    assert FOUNDER in plain.read
    assert FOUNDER not in less.read
    assert all_of_it.isdisjoint([*nothing.read, *public.read])
    assert nothing.text == public.text
    assert alone == [less]
    assert all({*reply.support} <= {*reply.read} and not reply.failure for reply in replies)


def test_beam_follows_a_name_and_reads_again_only_what_has_changed(examples):
    scored, read = [], []
    beam = Beam(
        lambda pairs: scored.extend(pairs) or [0.0] * len(pairs),
        lambda prompts: read.extend(prompts) or ["Dunmore"] * len(prompts),
    )
    [reply] = beam.answer([enquiry := examples[0].enquiry()])
    assert {FOUNDER, Spot(2, 1)} <= {*reply.support}
    assert "Ferries" not in read[0]
    scored.clear()
    beam.answer([replace(enquiry, cut=frozenset({Spot(0, 2)}))])
    assert len(read) == 1
    assert all("Orrin Ferries" in text for _, text in scored)
    assert scored[0][1] == "Orrin Ferries: Orrin Ferries runs boats to the islands. [REDACTED]"


def test_rnn_can_learn_its_training_questions(rnn, examples):
    replies = answerer(rnn).answer([example.enquiry() for example in examples])
    assert [reply.text for reply in replies] == ["Dunmore", "Lune Canal"]


def test_a_trained_scorer_can_be_named(sunlit, beam, folder, questions, examples, tmp_path):
    arguments = "train", "beam", questions, tmp_path / "tuned", "--start", folder / "scorer"
    assert len(sunlit(*arguments, "--json")["losses"]) == 2
    before, after = answerer(beam), answerer(f"beam:{tmp_path / 'tuned'}+{folder / 'reader'}")
    pair = [(examples[0].question, "Ida Marsh")]
    assert before.scorer(pair) != after.scorer(pair)
    assert "is not empty" in sunlit(*arguments, status=2)


def test_training_never_overwrites_its_data(sunlit, questions):
    pytest.importorskip("torch")
    assert "exists" in sunlit("train", "rnn", questions, questions, status=2)


def test_a_local_chat_model_continues_a_prompt_that_fits(tmp_path):
    folder = tiny_model(tmp_path, "chat")
    from sunlit.language.answerers.pretrained import Writer

    writer = Writer(folder, 3)
    assert 0 < len(writer.complete("Ida Marsh kept bees").split()) <= 3
    with pytest.raises(TooLong):
        writer.complete("bees " * 1100)


def test_integer_layers_are_close_and_treat_each_row_alone():
    torch = pytest.importorskip("torch")
    from sunlit.language.answerers.quantisation import quantise

    torch.manual_seed(0)
    model, rows = torch.nn.Sequential(torch.nn.Linear(64, 32)), torch.randn(5, 64)
    rows[0] *= 1000
    with torch.inference_mode():
        exact = model(rows)
        quantise(model)
        assert torch.allclose(model(rows)[1:], exact[1:], atol=0.03)
        assert torch.allclose(model(rows)[1:], model(rows[1:]), atol=1e-6)


def test_no_model_is_downloaded_unasked(monkeypatch, tmp_path):
    constants = pytest.importorskip("huggingface_hub.constants")
    pytest.importorskip("transformers")
    monkeypatch.setattr(constants, "HF_HUB_CACHE", str(tmp_path))
    with pytest.raises(MissingDependency, match="sunlit fetch beam"):
        answerer("beam")
    assert not list(tmp_path.rglob("*.json"))


def test_fetch_takes_every_model_of_an_answerer(sunlit, beam, folder, monkeypatch):
    monkeypatch.setattr(hub, "_snapshot", lambda name, offline: folder / "scorer")
    assert list(sunlit("fetch", "beam", "--json")["models"]) == [hub.CHAIN_SCORER, hub.READER]
    monkeypatch.setattr(hub, "_snapshot", lambda name, offline: folder)
    assert "no safetensors" in sunlit("fetch", "owner/pickled", status=2)


@pytest.mark.parametrize(
    ("name", "cause"),
    [
        ("rnn", "needs weights"),
        ("llm-1p", "Name a language model"),
        ("lexical:x", "takes no model"),
        ("beam:{}", "no whole model"),
        ("rnn:{}/absent.npz", "no model at"),
    ],
)
def test_a_name_that_gives_no_model_is_refused(name, cause, tmp_path):
    if "{}" in name:
        pytest.importorskip("transformers")
    with pytest.raises(BadInput, match=cause):
        answerer(name.format(tmp_path))


@pytest.mark.parametrize(
    ("reply", "same"),
    [("the Lune Canal.", True), ("LUNE  canal", True), ("Lune", False), ("", False)],
)
def test_exact_match_is_hotpotqas(reply, same):
    assert exact_match(reply, "Lune Canal") == same


def test_each_model_is_fetched_and_found_at_its_revision(monkeypatch, tmp_path):
    client, asked = pytest.importorskip("huggingface_hub"), []

    def download(model, revision, **_):
        asked.append(revision)
        (folder := tmp_path / (revision or "newest")).mkdir(exist_ok=True)
        (folder / "model.safetensors").touch()
        return folder

    monkeypatch.setattr(client, "snapshot_download", download)
    assert hub.fetch("beam").revisions == hub.REVISIONS
    assert hub.locate(hub.READER).name == hub.REVISIONS[hub.READER]
    assert hub.fetch("some/model@abc123").revisions == {"some/model@abc123": "abc123"}
    assert all(asked)
