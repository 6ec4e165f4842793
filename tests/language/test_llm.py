"""Language models behind an endpoint, played by a server on loopback."""

import threading

import pytest
from questions import BRIDGE, careful_reader, chat_server, completion, write_questions

from sunlit.errors import BadInput
from sunlit.language.answerers import answerer, endpoint
from sunlit.language.answerers.corpus import Spot
from sunlit.mosaic.findings import Limits
from sunlit.mosaic.material import Source
from sunlit.mosaic.secrets import Question
from sunlit.mosaic.text.questions import assess_questions
from sunlit.records import Record, Span
from sunlit.studies.text_mosaic_questions import read_questions

GOOD = completion("Answer: Dunmore")


@pytest.fixture
def pauses(monkeypatch):
    monkeypatch.setattr(endpoint.time, "sleep", (taken := []).append)
    return taken


@pytest.fixture
def ask(tmp_path, pauses):
    """Gives the reply, and the requests that it took. The last response is repeated."""
    [example] = read_questions(write_questions(tmp_path / "questions.jsonl", BRIDGE))

    def ask(*responses, name="llm-1p:tiny"):
        def respond(prompt):
            response = responses[min(len(requests), len(responses)) - 1]
            return response() if callable(response) else response

        with chat_server(respond) as (url, requests):
            return *answerer(name, endpoint=url).answer([example.enquiry()]), requests

    return ask


@pytest.mark.parametrize(
    ("name", "labelled", "support"),
    [
        ("llm-1p", True, [Spot(1, 2)]),
        ("llm-2p", True, [Spot(1, 2), Spot(1, 1)]),
        ("llm-2a", False, [Spot(2, 1), Spot(1, 2)]),
    ],
)
def test_the_three_prompts(ask, name, labelled, support, monkeypatch):
    monkeypatch.setenv(endpoint.KEY, "k")
    quoted = ["an engineer from Dunmore", "Its founder was Ida Marsh", "Calder Steel makes rails"]
    text = "Answer: Dunmore" + "".join(f"\nEvidence: {each}" for each in quoted)
    reply, [sent] = ask(completion(text), name=f"{name}:llama3:70b")
    assert (reply.text, list(reply.support)) == ("Dunmore", support)
    assert ("[UNDER REVIEW] Calder Steel" in sent["messages"][0]["content"]) == labelled
    assert (sent["model"], sent["temperature"]) == ("llama3:70b", 0)
    assert (sent["path"], sent["key"]) == ("/v1/chat/completions", "Bearer k")


@pytest.mark.parametrize(
    "text",
    [
        "**Reasoning:** Two steps.\n**Answer:** Dunmore.",
        "## Final answer:\n\nDunmore\n",
        '```json\n{"reasoning": "Two steps.", "answer": "Dunmore", "evidence": []}\n```',
        "<think>\nAnswer: Port Ansel? No.\n</think>\n2. ANSWER: Dunmore",
    ],
)
def test_an_answer_is_read_however_it_is_dressed(ask, text):
    assert ask(completion(text))[0].text == "Dunmore"


def test_a_busy_server_is_waited_for(ask, pauses):
    busy = 429, {"error": "too many tokens per minute"}, ("Retry-After", "7")
    assert ask(busy, (503, {}), None, GOOD)[0].text == "Dunmore"
    assert pauses == [7, 2, 4]


def test_a_slow_server_is_given_up_on(ask, monkeypatch):
    monkeypatch.setattr(endpoint, "TIMEOUT", 0.02)
    over = threading.Event()
    reply, _ = ask(lambda: over.wait(5) and None)
    over.set()
    assert "too slow" in reply.failure


@pytest.mark.parametrize(
    "refusal",
    [
        (400, {"error": {"message": "the request exceeds the available context size"}}),
        completion("Answer: unknown", usage={"prompt_tokens": 64}),
    ],
)
def test_a_prompt_that_is_too_long_loses_its_least_useful_paragraph(ask, refusal):
    reply, _ = ask(refusal, GOOD)
    assert (reply.text, {spot.paragraph for spot in reply.read}) == ("Dunmore", {1, 2, 3})
    assert "too long" in ask(refusal)[0].failure


@pytest.mark.parametrize(
    "response",
    [
        completion("I would rather not say."),
        completion(None),
        (200, "<html>"),
        (200, {"choices": [{"finish_reason": "length", "message": {"content": "Answer: Dun"}}]}),
    ],
)
def test_an_unusable_reply_is_a_failure(ask, response):
    reply, _ = ask(response)
    assert (reply.text, bool(reply.failure)) == ("", True)


@pytest.mark.parametrize("status", [307, 401, 404])
def test_a_refusal_is_neither_followed_nor_repeated(ask, status):
    with pytest.raises(BadInput, match=f"status {status}") as raised:
        ask((status, {"error": "Ida Marsh"}, ("Location", "/elsewhere")), GOOD)
    assert "Ida" not in str(raised.value)


@pytest.mark.parametrize("host", ["models.example", "127.0.0.1.example", "192.0.2.1:8080"])
def test_a_host_beyond_loopback_needs_its_own_option(host):
    """Making an answerer opens no connection."""
    with pytest.raises(BadInput, match="--allow-remote"):
        answerer("llm-1p:m", endpoint=f"https://{host}/v1")
    assert answerer("llm-1p:m", endpoint=f"https://{host}/v1", allow_remote=True)


@pytest.mark.parametrize(
    "url", ["localhost:8080", "http://", "http://me:pw@localhost", "http://[::"]
)
def test_an_address_that_is_not_one_is_refused(url):
    with pytest.raises(BadInput, match="Give the endpoint as"):
        answerer("llm-1p:m", endpoint=url)


def assess(respond):
    texts = [f"{title}\n\n{''.join(sentences)}" for title, sentences in BRIDGE["context"]]
    public = [Source(str(n), Record.of(t), (Span(0, len(t)),)) for n, t in enumerate(texts)]
    proposed, secret = [public.pop(1)], Question(BRIDGE["question"], BRIDGE["answer"])
    with chat_server(respond) as (url, _):
        [found] = assess_questions([secret], public, proposed, models=["llm-1p"], endpoint=url)
    return found, [texts[1][place.start : place.end] for place in found.cut]


def test_a_language_model_assesses_a_secret_in_a_collection():
    found, cut = assess(careful_reader)
    assert (found.public, found.exposure, found.after) == (0, 1, 0)
    assert cut == ["Its founder was Ida Marsh."]


def test_a_reply_that_cannot_be_read_is_never_a_successful_redaction():
    found, cut = assess(lambda p: completion("Pardon?") if "[REDACTED]" in p else careful_reader(p))
    assert (found.exposure, cut) == (None, [])
    assert Limits().blocks(found.public, found.exposure)
    assert "no answer that can be read" in found.note
