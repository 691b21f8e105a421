import json
import os
import pty
import subprocess
import sys

import pytest

from mindprint import Mindprint
from mindprint.importers.batch import read_files
from mindprint.importers.options import ImportOptions

CHAT = (
    "14/03/26, 09:00 - Ana: ok\n14/03/26, 09:00 - Ana: ok\n14/03/26, 09:01 - Bo: <Media omitted>\n"
)


@pytest.fixture
def paid(model_server, monkeypatch):
    monkeypatch.setenv("MINDPRINT_EMBEDDING_MODEL", "hashed")
    return model_server


def test_a_dry_run_shows_each_message_and_touches_neither_data_nor_models(cli, home):
    line = '{"speaker": "Ana", "text": "Hi", "id": 1, "time": "2026-03-02 09:00"}'
    done = cli("observe", "-", "--dry-run", "--json", input=line, PYTHONPROFILEIMPORTTIME="1")
    message = {"id": "1", "conversation_id": "default", "speaker": "Ana", "text": "Hi"}
    message |= {"time": "2026-03-02T09:00:00Z", "private": False, "metadata": None, "own": True}
    assert json.loads(done.stdout) == {"messages": [message]}
    assert not home.exists()
    assert "onnxruntime" not in done.stderr


def test_a_preview_prints_no_control_character_from_a_file(cli, files):
    path = files.write("a", [{"speaker": "[red]Ana", "text": "\x1b]0;title\x07Hi"}])
    shown = cli("observe", path, "--dry-run").stdout
    assert "[red]Ana (principal)" in shown
    assert "\x1b" not in shown


def test_one_bad_file_stores_nothing_of_the_others(cli, files, home):
    good, bad = files.write("good", CHAT), files.write("bad", '{"speaker": "Ana"}')
    done = cli("observe", good, bad, "--json")
    assert done.returncode == 2
    assert "bad, line 1: text" in json.loads(done.stdout)["error"]["message"]
    assert not home.exists()


def test_the_same_export_again_changes_nothing_and_a_newer_one_adds_the_new(paid, files, mind_here):
    first = mind_here.observe_files(files.write("old", CHAT))
    calls = len(paid.requests)
    again = mind_here.observe_files(files.folder / "old")
    assert (first.counts.new, again.counts.unchanged, len(paid.requests)) == (2, 2, calls)
    newer = mind_here.observe_files(files.write("new", f"{CHAT}14/03/26, 09:02 - Ana: ok\n"))
    assert (newer.counts.new, newer.counts.edited) == (1, 0)
    assert "omitted media" in newer.warnings[0]


@pytest.fixture
def mind_here(paid, home):
    with Mindprint(home=home) as mind:
        yield mind


def test_a_name_is_the_principals_only_in_the_file_where_it_was_settled(files, mind):
    alone = files.write("a", {"me": "Bo", "messages": [{"speaker": "Bo", "text": "1"}]})
    talk = files.write("b", [{"speaker": "Bo", "text": "2"}, {"speaker": "Ana", "text": "3"}])
    with read_files([str(alone), str(talk)], ImportOptions(me=["Ana"])) as batch:
        assert len(mind._backend.submit_batch(batch)) == 2
        given = [([m.text for m in messages], me) for messages, _, me in batch.submissions()]
    assert given == [(["1"], ["Bo"]), (["2", "3"], ["Ana"])]


def test_a_paid_import_shows_its_size_and_does_not_ask_off_a_terminal(cli, paid, files):
    entry = {"position": "Ship early", "reasoning": "Feedback beats guessing"}
    done = cli("observe", files.write("a", CHAT), files.write("b", {"entries": [entry]}), "--json")
    job = json.loads(done.stdout)
    assert (job["status"], job["counts"]["new"], job["counts"]["supplied_entries"]) == (
        "done",
        3,
        1,
    )
    assert any("omitted media" in warning for warning in job["warnings"])
    assert "2 messages sends about" in done.stderr


@pytest.mark.parametrize(("flags", "status"), [([], 1), (["--yes"], 0)])
def test_on_a_terminal_a_paid_import_waits_for_a_yes(paid, files, flags, status):
    keyboard, terminal = pty.openpty()
    os.write(keyboard, b"n\n")
    command = [
        sys.executable,
        "-m",
        "mindprint.entrypoints.cli",
        "observe",
        files.write("a", CHAT),
        *flags,
    ]
    done = subprocess.run(command, stdin=terminal, capture_output=True, timeout=120)
    os.close(keyboard)
    os.close(terminal)
    assert (done.returncode, bool(paid.requests)) == (status, status == 0)
