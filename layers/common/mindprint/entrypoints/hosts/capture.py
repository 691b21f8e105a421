"""Stores a conversation's new turns and sees them learned, in a process that a hook started."""

import json
import sys
import time
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any

from filelock import FileLock, Timeout
from pydantic import BaseModel

from mindprint.entrypoints.api.routes.observe import JOB, ObserveBatch
from mindprint.entrypoints.client.backend import Backend, open_backend
from mindprint.entrypoints.hosts.discovery import running_servers
from mindprint.entrypoints.hosts.hook import logging_failure
from mindprint.importers.batch import read_files
from mindprint.importers.options import ImportOptions
from mindprint.importers.readers.coding_agents import is_ignored, without_context
from mindprint.memory.messages.inputs import USER, MessageIn
from mindprint.memory.messages.records import message_id_of
from mindprint.memory.record import digest
from mindprint.memory.validation import parse
from mindprint.runtime.settings import Settings

_POLL_SECONDS, _LOCK_SECONDS = 0.25, 120


class CaptureOrder(BaseModel):
    host: str
    principal: str | None = None
    session_id: str | None = None
    cwd: str | None = None
    transcript_path: str | None = None
    messages: list[dict[str, Any]] | None = None
    """From a host that keeps no transcript."""


def store(order: CaptureOrder, settings: Settings, backend: Backend) -> list[str]:
    """Gives the jobs. After a failure, the next event of the conversation sends its turns again."""
    if is_ignored(order.cwd or ""):
        return []
    # Sending the whole conversation at every turn would change nothing, but cost more each time.
    note = _folder(settings) / digest(settings.url, order.principal, order.session_id)
    sent = set(note.read_text().split()) if note.exists() else set()
    turns = {digest(each.conversation_id, message_id_of(each)): each for each in _turns(order)}
    if not (new := [each for key, each in turns.items() if key not in sent]):
        return []
    jobs = backend.submit(new, [], [USER])
    note.write_text("\n".join(turns))
    return jobs


def learn(jobs: list[str], settings: Settings, backend: Backend) -> None:
    """A running server has the models loaded, but may quit. Else one process at a time learns."""
    with suppress(Timeout), FileLock(_folder(settings) / "learning.lock", _LOCK_SECONDS):
        while not backend.call(JOB, job_id=jobs[-1]).has_ended:
            if any(running_servers(settings.data_folder())):
                time.sleep(_POLL_SECONDS)
            else:
                backend.finish(jobs)


def _turns(order: CaptureOrder) -> Iterator[MessageIn]:
    if order.messages:
        given = {"messages": order.messages, "conversation_id": order.session_id or None}
        for each in parse(ObserveBatch, given).latest_messages():
            if text := without_context(each.text):
                marks = {"text": text, "private": True, "metadata": {"agent": order.host}}
                yield each.model_copy(update=marks)
    elif order.transcript_path and Path(order.transcript_path).exists():  # Else nothing was said.
        options = parse(ImportOptions, {"format": order.host})
        with read_files([order.transcript_path], options) as batch:
            yield from (message for message, _ in batch.messages())


def _folder(settings: Settings) -> Path:
    settings.data_folder().mkdir(mode=0o700, parents=True, exist_ok=True)
    (folder := settings.data_folder() / "captured").mkdir(exist_ok=True)
    return folder


def main() -> None:
    order, settings = parse(CaptureOrder, json.load(sys.stdin)), Settings.from_environment()
    backend = open_backend(settings, order.principal)
    jobs = store(order, settings, backend)
    with suppress(OSError):  # The hook need not be waiting.
        print("Stored.", flush=True)
    if jobs and not settings.url:
        learn(jobs, settings, backend)


if __name__ == "__main__":
    with logging_failure("capture"):
        main()
