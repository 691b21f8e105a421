"""`mindprint connect`, in a home folder of the test's own."""

import json
import shlex
import shutil
import subprocess
import tomllib
from pathlib import Path

import pytest
from typer.testing import CliRunner

from mindprint import BadInput, MindprintError
from mindprint.entrypoints.cli.main import build_app
from mindprint.entrypoints.hosts.clients import client_named

CLIENTS = ("claude-code", "codex", "cursor", "claude-desktop", "hermes")
THEIR_HOOK = {"hooks": [{"type": "command", "command": "say done"}]}
THEIR_JSON = {
    "theme": "dünn",
    "mcpServers": {"git": {"command": "g"}},
    "hooks": {"Stop": [THEIR_HOOK]},
}
THEIR_TOML = '# Mine.\nmodel = "o5"  # Dear.\n\n[mcp_servers.git]\ncommand = "g"\n'


def connect(*arguments, input=None):
    return CliRunner().invoke(build_app(), ["connect", *arguments], input, catch_exceptions=False)


def contents(folder):
    return {path: path.read_text().strip() for path in folder.rglob("*") if path.is_file()}


def give_settings(name):
    client = client_named(name)
    for path in filter(None, (client.servers, client.hooks)):
        path.parent.mkdir(parents=True, exist_ok=True)
        as_json = json.dumps(THEIR_JSON, indent=4, ensure_ascii=False)
        path.write_text(THEIR_TOML if path.suffix == ".toml" else as_json)
    return client


@pytest.mark.parametrize("has_settings", [True, False])
@pytest.mark.parametrize("name", CLIENTS)
def test_connecting_twice_changes_nothing_and_undo_restores_all(user_folder, name, has_settings):
    if has_settings:
        give_settings(name)
    before = contents(user_folder)

    changes = json.loads(connect(name, "--yes", "--json").stdout)["changes"]

    assert changes and all(Path(each["path"]).is_relative_to(user_folder) for each in changes)
    assert json.loads(connect(name, "--yes", "--json").stdout)["changes"] == []
    connect(name, "--undo", "--yes")
    assert contents(user_folder) == before


def test_their_settings_stay_beside_ours_and_the_hook_runs_without_their_shell(home, tmp_path):
    client = give_settings("codex")
    connect("codex", "--yes", "--principal", "bo")
    connect("codex", "--yes", "--principal", "ana o'neil")

    assert client.servers.read_text().startswith(THEIR_TOML)
    server = tomllib.loads(client.servers.read_text())["mcp_servers"]["mindprint"]
    assert server["args"][-3:] == ["--principal", "ana o'neil", "--no-observe"]
    theirs, ours = json.loads(client.hooks.read_text())["hooks"]["Stop"]
    assert theirs == THEIR_HOOK
    (tmp_path / "argparse.py").write_text("raise SystemExit(2)")
    command = shlex.split(ours["hooks"][0]["command"])
    subprocess.run(command, input=b"", env={"HOME": str(Path.home())}, cwd=tmp_path, check=True)
    assert "JSON object" in (home / "hooks.log").read_text()


def test_the_change_is_shown_without_keys_and_waits_for_a_yes(user_folder, monkeypatch):
    monkeypatch.setenv("MINDPRINT_MODEL", "some-model")
    monkeypatch.setenv("OPENAI_API_KEY", "hunter2")

    for shown in (connect("cursor", input="n\n"), connect("cursor", "--dry-run")):
        assert "mcp.json" in shown.output and "hunter2" not in shown.output
    assert contents(user_folder) == {}

    connect("cursor", input="y\n")
    saved = user_folder / ".cursor/mindprint.json"
    assert "hunter2" in saved.read_text() and saved.stat().st_mode & 0o077 == 0


def test_a_key_that_merely_lies_in_the_environment_is_not_saved(user_folder, monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", "hunter2")
    connect("cursor", "--yes")

    assert "hunter2" not in str(contents(user_folder))


def test_a_linked_file_with_a_byte_order_mark_stays_linked(user_folder):
    real, link = user_folder / "dotfiles.json", user_folder / ".claude.json"
    real.write_text('{"draft": "\\ud83d"}', encoding="utf-8-sig")
    link.symlink_to(real)

    connect("claude-code", "--yes")

    assert link.is_symlink() and list(json.loads(real.read_text())) == ["draft", "mcpServers"]


@pytest.mark.parametrize("text", ['{"hooks": {},}', '{"hooks": {"Stop": "x"}}', "[]"])
def test_a_file_that_cannot_be_read_stops_every_change(user_folder, text):
    give_settings("claude-code").hooks.write_text(text)
    before = contents(user_folder)

    with pytest.raises(BadInput, match=r"settings\.json"):
        connect("claude-code", "--yes")

    assert contents(user_folder) == before


def test_a_write_that_fails_leaves_no_draft_with_the_settings_in_it(user_folder, monkeypatch):
    def refuse(*_):
        raise PermissionError(13, "Permission denied")

    give_settings("cursor")
    before = contents(user_folder)
    monkeypatch.setattr(Path, "replace", refuse)

    with pytest.raises(MindprintError, match="Cannot write"):
        connect("cursor", "--yes")

    assert contents(user_folder) == before


def test_past_transcripts_are_offered_and_imported_only_when_asked(mind, model_server):
    (folder := client_named("codex").transcripts / "2026").mkdir(parents=True)
    shutil.copy(Path(__file__).with_name("codex.jsonl"), folder / "rollout-1.jsonl")

    assert "1 past transcript" in connect("codex", "--yes").output
    assert mind.messages().messages == []
    connect("codex", "--yes", "--import")
    assert len(mind.messages().messages) == 4
