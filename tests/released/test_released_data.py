"""What a release stored opens, whole, in every later one.

Each folder holds a laptop's store as SQL, and its export, both made from the demo's messages. They
are never made again: a new format adds a folder.
"""

import json
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

from mindprint import Mindprint

RELEASES = sorted(Path(__file__).parent.glob("format-*"))


def check_whole(mind, release, tmp_path):
    again = json.loads(mind.export(tmp_path / "again.json").file.read_bytes())["records"]
    released = json.loads((release / "export.json").read_bytes())["records"]
    assert [(each["kind"], each["body"]["id"]) for each in again] == [
        (each["kind"], each["body"]["id"]) for each in released
    ]
    for now, then in zip(again, released, strict=True):
        if now["format"] == then["format"]:
            assert holds(now["body"], then["body"]), then["kind"]
    assert "quality shows in every bite" in mind.retrieve("cheaper butter?").entries[0].reasoning
    assert len(mind.patterns("confirmed").patterns) >= 3
    assert mind.voice().voice and mind.graph().premises and mind.hypotheses().hypotheses


def holds(now, then):
    """Later releases may add fields."""
    if isinstance(then, dict):
        return all(name in now and holds(now[name], value) for name, value in then.items())
    if isinstance(then, list):
        return len(now) == len(then) and all(map(holds, now, then))
    return now == then


@pytest.mark.parametrize("release", RELEASES, ids=lambda each: each.name)
def test_a_released_data_folder_opens_whole(release, home, tmp_path):
    home.mkdir()
    with closing(sqlite3.connect(home / "store.sqlite")) as database:
        database.executescript((release / "store.sql").read_text(encoding="utf-8"))

    with Mindprint(home) as mind:
        mind.reindex()
        check_whole(mind, release, tmp_path)


@pytest.mark.parametrize("release", RELEASES, ids=lambda each: each.name)
def test_a_released_export_restores_whole(release, home, tmp_path):
    with Mindprint(home) as mind:
        mind.restore(release / "export.json")
        check_whole(mind, release, tmp_path)
