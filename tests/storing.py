"""Stores a worked workspace in today's format, for later versions to open: run it as a script."""

import json
import shutil
from pathlib import Path
from tempfile import TemporaryDirectory

from support import mail, write
from teams import pdf

from sunlit import Workspace
from sunlit.records import Place
from sunlit.results import as_json
from sunlit.workspace import Role
from sunlit.workspace.store.database import FORMATS

STORED = Path(__file__).with_name("stored")
PASSAGE = "This message is meant only for the person to whom it was addressed today"


def work(workspace, folder):
    """Writes to every table of history."""
    files = {
        "in/a.eml": mail(f"Ask Jane Roe 🙂. {PASSAGE}", attachments={"annex.txt": "An annex."}),
        "in/b.txt": f"Closed. {PASSAGE}",
        "in/c.html": "<p>Dr Alan Poe is waiting.</p><!-- A comment -->",
        "in/d.bin": bytes(range(256)),
        "known/notice.txt": "A press notice.",
        "labels.csv": "ref,sensitive,reviewer,seconds\nc.html,0,Ann,30",
        "facts.tsv": "Ann\tknows\tBo\n",
        "own.rules": "0.5 knows(X, Y) <- knows(Y, X)\n",
    }
    write(folder, files)
    workspace.ingest(folder / "in")
    workspace.ingest(folder / "known", public=True)
    workspace.label(folder / "labels.csv")
    workspace.configure(mosaic_margin=0.1)
    workspace.extractor("default")
    workspace.configure(tagger="default", evaluators="rulen,lexical")
    workspace.watch("Bluebird")
    workspace.assess()
    first = workspace.show("c.html").records[0].suggestions[0]
    workspace.dismiss("c.html", [(first.start, first.end)])
    workspace.deadline("2090-01-01", "c.html")
    workspace.facts(folder / "facts.tsv")
    workspace.rules(folder / "own.rules")
    workspace.add_secret(question="Who won the raffle?", answer="Cy Ode")
    workspace.include("c.html", workspace.show("c.html").records[0].parts[1].label)
    workspace.redact("a.eml", "Jane Roe", "40", everywhere=True)
    workspace.unredact(workspace.redact("c.html", "waiting", "40").id)
    workspace.log_view("a.eml", 42)
    workspace.decide("open", "a.eml", "a.eml#annex.txt")
    workspace.decide("close", "b.txt", code="41", description="A note")
    workspace.accept([each.id for each in workspace.conflicts().blocked], reason="A footer")
    workspace.publish(workspace.build_release().result.folder)
    for name in ("ann", "bo"):
        workspace.add_user(name, f"the password of {name}", "approver")
    workspace.issue_token("A script", name="ann")
    workspace.acting_as("bo", Role.APPROVER).approve("a.eml", "b.txt")


def redact_in_every_way(workspace, folder):
    """One redaction of each kind, a look-alike of a cut, and blockers that have been accepted."""
    married, passage = "Alice Morgan is married to Peter Quill.", f"{PASSAGE}, and to no other."
    files = {
        "in/party.txt": f"The party went well. {married} The cake was lemon.",
        "in/page.pdf": pdf({(50, 400): "Signed by Jane Roe", (50, 100): "Room 4711 is free"}),
        "in/note.txt": f"Ask Alan Poe about the ferry and the pier. {passage}",
        "in/closed.txt": f"Closed. {passage}",
        "known/staff.txt": "Parking is free on Fridays. Peter Quill lives in Dundee.",
    }
    write(folder, files)
    workspace.ingest(folder / "in")
    workspace.ingest(folder / "known", public=True)
    workspace.redact(None, "Jane Roe", "40", everywhere=True)
    workspace.redact("note.txt", "Alan Poe", "40", reason="Cut by the mosaic check.")
    workspace.redact_places([Place("note.txt", 23, 28)], "40")
    workspace.cover("page.pdf", 1, "41", box=(0, 0.7, 1, 0.9))
    workspace.add_secret(triple=("Alice Morgan", "place_of_residence", "Dundee"), code="40")
    workspace.decide("close", "closed.txt", code="41")
    workspace.mosaic(apply=True)
    workspace.add_secret(triple=("Nobody", "knows", "Anybody"))
    workspace.decide("open", "party.txt", "page.pdf", "note.txt")
    workspace.accept([each.id for each in workspace.conflicts().blocked], reason="Meant")
    workspace.publish(workspace.build_release().result.folder)


def contents(workspace):
    """What a user stored, as today's version gives it back."""
    kept = ("ref", "text", "parts", "included", "redactions", "decision", "unreadable")
    records = as_json(workspace.show(all=True))["records"]
    return {
        "records": [{key: record[key] for key in kept} for record in records],
        "status": as_json(workspace.status()),
        "secrets": as_json(workspace.secrets()),
        "deadlines": as_json(workspace.deadlines()),
        "watched": as_json(workspace.watch()),
        "team": as_json(workspace.team()),
        "head": workspace.check().head,
    }


def store(name, worker):
    with TemporaryDirectory() as scratch:
        with Workspace(case := Path(scratch, "kept", "case"), actor="tester") as workspace:
            worker(workspace, Path(scratch))
            case.with_name("contents.json").write_text(json.dumps(contents(workspace)))
        shutil.rmtree(case / "derived")
        shutil.make_archive(str(STORED / name), "zip", case.parent)


if __name__ == "__main__":
    store(FORMATS[-1], work)
    store(f"redactions-{FORMATS[-1]}", redact_in_every_way)
