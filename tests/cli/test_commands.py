import subprocess
import sys

import pytest
from support import mail, write

SECRET = "The envoy agreed in private to delay the tariff vote until after spring"


@pytest.fixture
def case(sunlit, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    files = {
        "in/secret.eml": mail(SECRET),
        "in/reply.eml": mail(f"[bold]Jane Roe[/oops] agrees.\n> {SECRET}", subject="[/red] RE"),
        "in/junk.bin": bytes(range(256)),
        "labels.csv": "ref,sensitive\nsecret.eml,1\n",
        "columnless.csv": "ref,flag\nsecret.eml,1\n",
        "strange.csv": "ref,sensitive\nsecret.eml,1\nnobody.eml,1\n",
    }
    write(tmp_path, files)
    assert "Received 3 items: 2 readable, 0 duplicate, 1 unreadable." in sunlit(
        "ingest", "case", "in"
    )
    return "case"


def test_the_whole_loop_for_a_script(sunlit, case):
    def ask(command, *arguments, status=0):
        return sunlit(command, case, *arguments, "--json", status=status)

    assert ask("ingest", "in")["received"] == 0
    assert ask("label", "labels.csv")["labelled"] == 1
    assert ask("assess")["assessed"] == 2
    assert set(ask("queue")["records"][0]) >= {"ref", "sensitivity", "flagged", "seconds"}
    assert ask("search", "agrees")["records"][0]["ref"] == "reply.eml"
    assert ask("redact", "reply.eml", "--text", "jane roe", "--code", "40")["redactions"] == 1
    assert ask("decide", "close", "secret.eml", "--code", "27(1)", "--as", "Ann")["decided"] == 1
    assert ask("show", "secret.eml")["records"][0]["decision"]["by"] == "Ann"
    assert ask("decide", "open", "--all")["passed_over"][0]["ref"] == "junk.bin"
    [blocker] = ask("release", "out", status=3)["blocked"]
    assert ask("conflicts")["blocked"][0]["id"] == blocker["id"]
    assert ask("accept", blocker["id"], "--reason", "It was announced.")["remaining"] == 0
    assert ask("release", "out").items() >= {"released": 1, "withheld": 1, "blocked": []}.items()
    assert ask("publish", "out")["published"] == 1
    assert ask("status").items() >= {"records": 3, "decided": 2}.items()
    assert ask("check")["ok"] is True


def test_each_answer_for_a_person_says_what_to_do_next(sunlit, case):
    for command, *arguments in [
        ("label", "labels.csv"),
        ("assess",),
        ("queue",),
        ("search", "agrees"),
        ("redact", "reply.eml", "--text", "Roe", "--code", "40"),
        ("show", "--all"),
        ("decide", "open", "reply.eml"),
        ("unredact", "1"),
        ("decide", "open", "--all"),
        ("conflicts",),
        ("release", "out"),
        ("publish", "out"),
        ("undecide", "reply.eml"),
        ("status",),
    ]:
        assert sunlit(command, case, *arguments).splitlines()[-1].startswith("Next, "), command


def test_a_records_text_is_never_markup(sunlit, case):
    assert "[bold]Jane Roe[/oops]" in sunlit("show", case, "reply.eml")
    assert "[/red]" in sunlit("queue", case)


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("ingest case in missing", "no file or folder at missing"),
        ("ingest new missing", "no file or folder at missing"),
        ("ingest new labels.csv --rows", "no column 'text'"),
        ("ingest new in --scheme martian", "No scheme 'martian'"),
        ("ingest in labels.csv", "is not a workspace"),
        ("status new", "no workspace at"),
        ("show case secrets.eml", "Did you mean 'secret.eml'?"),
        ("label case columnless.csv", "no column 'sensitive'"),
        ("label case strange.csv", "line 3: there is no record 'nobody.eml'"),
        ("assess case --classifier oracle", "Unknown classifier"),
        ("queue case --hours 0", "hours"),
        ("search case ...", "no word"),
        ("redact case reply.eml --text Roe --code 99", "no code '99'"),
        ("redact case reply.eml --text Ro --code 40", "whole words"),
        ("decide case close reply.eml", "needs an exemption code"),
        ("decide case close reply.eml --code 27", "27(1), 27(2)"),
        ("decide case open reply.eml nobody.eml", "no record 'nobody.eml'"),
        ("decide case open junk.bin", "cannot be opened"),
        ("decide case open", "Name the records"),
        ("accept case abc --reason why", "Nothing with the id"),
        ("release case in", "is not empty"),
        ("publish case in", "not a release of this workspace"),
    ],
)
def test_bad_input_gets_one_message_and_changes_nothing(sunlit, case, tmp_path, arguments, cause):
    def state():
        return (
            sunlit("check", case, "--json"),
            sorted(tmp_path.glob("*")),
            sorted(tmp_path.glob("in/*")),
        )

    before = state()
    [message] = sunlit(*arguments.split(), status=2).splitlines()
    assert cause in message
    assert state() == before


def test_help_loads_no_numerical_or_database_library():
    command = [sys.executable, "-X", "importtime", "-m", "sunlit", "--help"]
    run = subprocess.run(command, capture_output=True, text=True, check=True)
    loaded = {line.rpartition("|")[2].strip() for line in run.stderr.splitlines()}
    assert "typer" in loaded
    assert not loaded & {"numpy", "scipy", "numba", "torch", "sqlalchemy", "sqlite3", "tantivy"}
