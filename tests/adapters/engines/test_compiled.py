"""A graph is built once, and never used for other weights. What it holds is scripted here."""

import os
from pathlib import Path

import numpy as np
import pytest

from mindprint.adapters.local import graph
from mindprint.adapters.local.checkpoint import DEBERTA, Checkpoint
from mindprint.adapters.local.compiled import compiled

OTHER_WEIGHTS = {"head": np.ones(2, np.float32)}


@pytest.fixture
def built(tmp_path, monkeypatch):
    model = Checkpoint(DEBERTA)
    monkeypatch.setattr(graph, "write_graph", lambda file, *_, **__: file.write_bytes(b"whole"))
    monkeypatch.setattr("huggingface_hub.constants.HF_HOME", str(tmp_path))
    return lambda adapter=None: compiled("trial", model, adapter or {}, exact=True)


def test_a_graph_is_built_once_for_the_same_weights(built, tmp_path):
    first = built()
    written = first.stat().st_mtime_ns

    assert (built(), first.stat().st_mtime_ns) == (first, written)
    assert first.is_relative_to(tmp_path)
    assert built(OTHER_WEIGHTS) != first
    assert first.exists()


def test_a_new_build_removes_one_that_is_over_a_week_old(built):
    old = built()
    os.utime(old.parent, (0, 0))

    assert built(OTHER_WEIGHTS).exists()
    assert not old.parent.exists()


def test_an_interrupted_build_is_not_taken_for_a_whole_one(built, monkeypatch):
    def interrupted(file, *_, **__):
        file.write_bytes(b"half")
        raise KeyboardInterrupt

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(graph, "write_graph", interrupted)
        built()

    assert built().read_bytes() == b"whole"


def test_where_the_models_folder_cannot_be_written_it_is_built_elsewhere(built, monkeypatch):
    monkeypatch.setattr("huggingface_hub.constants.HF_HOME", "/absent")

    assert built().exists()
    assert not Path("/absent").exists()
