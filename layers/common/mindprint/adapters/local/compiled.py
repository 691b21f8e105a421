"""Keeps each encoder's graph on disk: building one takes fifteen times as long as loading it."""

import hashlib
import os
import shutil
import time
from collections.abc import Mapping
from contextlib import suppress
from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory

from mindprint.adapters.local.checkpoint import Checkpoint
from mindprint.memory.vectors import Vectors

_GRAPH = "model.onnx"
_BUILDERS = [Path(__file__).with_name(name) for name in ("graph.py", "architectures.py")]
# Another installed version may still use its own build, so that is not removed at once.
_STALE_SECONDS = 7 * 24 * 3600


def compiled(name: str, model: Checkpoint, adapter: Mapping[str, Vectors], *, exact: bool) -> Path:
    """Its folder is named by all that it is built from, so one that is found is never outdated."""
    sources = [model.revision.encode(), *map(Path.read_bytes, _BUILDERS)]
    digest = hashlib.sha256(b"".join([*sources, *(each.tobytes() for each in adapter.values())]))
    builds = _home() / (f"{name}-exact" if exact else name).replace("/", "--")
    folder = builds / digest.hexdigest()[:16]
    if not folder.exists():
        from mindprint.adapters.local.graph import write_graph

        builds.mkdir(parents=True, exist_ok=True)
        _remove_stale(builds)
        with TemporaryDirectory(dir=builds) as scratch:
            (draft := Path(scratch, "draft")).mkdir()
            write_graph(draft / _GRAPH, model, adapter, exact=exact)
            # It appears whole or not at all. Of two processes that build at once, the first wins.
            with suppress(OSError):
                draft.rename(folder)
    return folder / _GRAPH


def _remove_stale(builds: Path) -> None:
    for each in builds.iterdir():
        with suppress(OSError):
            if each.stat().st_mtime < time.time() - _STALE_SECONDS:
                shutil.rmtree(each)


def _home() -> Path:
    """Beside the downloaded models, unless those are mounted read-only."""
    from huggingface_hub.constants import HF_HOME

    return Path(HF_HOME, "mindprint") if os.access(HF_HOME, os.W_OK) else Path(_scratch().name)


@cache
def _scratch() -> TemporaryDirectory[str]:
    return TemporaryDirectory(prefix="mindprint-", ignore_cleanup_errors=True)
