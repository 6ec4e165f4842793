"""Questions in HotpotQA's layout, a chat server on loopback, and transformers of no size."""

import json
import re
import threading
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

BRIDGE = {
    "question": "In which town was the founder of Calder Steel born?",
    "answer": "Dunmore",
    "type": "bridge",
    "supporting_facts": [["Calder Steel", 1], ["Ida Marsh", 0]],
    "context": [
        ["Orrin Ferries", ["Orrin Ferries runs boats to the islands.", " It has nine vessels."]],
        ["Calder Steel", ["Calder Steel makes rails.", " Its founder was Ida Marsh.", " It grew."]],
        ["Ida Marsh", ["Ida Marsh was an engineer from Dunmore.", " She kept bees."]],
        ["Port Ansel", ["Port Ansel has a fish market."]],
    ],
}
TWICE = BRIDGE | {
    "question": "Which canal did Calder Steel dredge?",
    "answer": "Lune Canal",
    "supporting_facts": [["Calder Steel", 0]],
    "context": [
        ["Calder Steel", ["It dredged the Lune Canal.", " Dredging the Lune Canal took a year."]],
        *BRIDGE["context"][2:],
    ],
}


def write_questions(path, *questions):
    path.write_text("".join(json.dumps(each) + "\n" for each in questions))
    return path


def completion(content, **fields):
    return 200, {"choices": [{"message": {"content": content}}], **fields}


def careful_reader(prompt):
    """Answers the two questions above while their evidence stands."""
    if "Question: Which canal" in prompt and "Lune Canal" in prompt:
        return completion("Answer: the Lune Canal\nEvidence: It dredged the Lune Canal.")
    if "founder was Ida" in prompt and "from Dunmore" in prompt:
        return completion('Reasoning: Two steps.\nAnswer: Dunmore\nEvidence: "Its founder was Ida"')
    return completion("Answer: unknown")


@contextmanager
def chat_server(respond):
    """Gives the URL, and the requests so far. `respond` gives a status, a body and any headers."""
    requests = []

    class Handler(BaseHTTPRequestHandler):
        def do_POST(self):
            sent = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
            requests.append(sent | {"path": self.path, "key": self.headers["Authorization"]})
            if reply := respond(sent["messages"][0]["content"]):
                self.send_response(reply[0])
                for header in reply[2:]:
                    self.send_header(*header)
                self.end_headers()
                self.wfile.write(json.dumps(reply[1]).encode())

        def log_message(self, *arguments):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=[0.005], daemon=True).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}/v1", requests
        finally:
            server.shutdown()


def tiny_model(folder, kind):
    """An untrained `scorer`, `reader` or `chat` model that knows the words above."""
    transformers = pytest.importorskip("transformers")
    from tokenizers import Tokenizer, models, pre_tokenizers

    known = ["<pad>", "</s>", "<unk>", *sorted({*re.findall(r"\w+", json.dumps([BRIDGE, TWICE]))})]
    words = Tokenizer(models.WordLevel({word: n for n, word in enumerate(known)}, "<unk>"))
    words.pre_tokenizer = pre_tokenizers.Whitespace()
    special = {"pad_token": "<pad>", "eos_token": "</s>"}
    transformers.PreTrainedTokenizerFast(tokenizer_object=words, **special).save_pretrained(folder)
    transformers.set_seed(0)
    size = {"vocab_size": len(known), "num_hidden_layers": 1, "num_attention_heads": 1}
    if kind == "reader":
        options = {"d_model": 16, "d_ff": 16, "num_decoder_layers": 1, "decoder_start_token_id": 0}
        model = transformers.T5ForConditionalGeneration(transformers.T5Config(**size, **options))
    elif kind == "scorer":
        config = transformers.BertConfig(**size, hidden_size=16, intermediate_size=16, num_labels=1)
        model = transformers.BertForSequenceClassification(config)
    else:
        model = transformers.GPT2LMHeadModel(transformers.GPT2Config(**size, n_embd=16))
    model.save_pretrained(folder)
    return folder
