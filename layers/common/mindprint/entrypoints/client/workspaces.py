"""The calls that involve a folder. It is read here, by the caller, and never by a server."""

import json
import os
from contextlib import suppress
from pathlib import Path

from mindprint.bootstrap import open_folder
from mindprint.entrypoints.api.routes import signals as routes
from mindprint.entrypoints.client.backend import Backend
from mindprint.entrypoints.client.local import LocalBackend
from mindprint.errors import BadInput
from mindprint.memory.batching import batches
from mindprint.memory.caller import Scope
from mindprint.memory.claims.layout import MAX_FILE_BYTES, TOO_LARGE, Unreadable, decode
from mindprint.memory.signals.records import Skip
from mindprint.memory.validation import parse
from mindprint.runtime.ports.signals import content_digest
from mindprint.signals.enrolment import GraphChoice, enrol
from mindprint.signals.night import run_night
from mindprint.signals.views import NightResult, as_seen

Place = str | os.PathLike[str]
_BYTES_A_CALL = 2_000_000


def existing_folder(place: Place) -> str:
    with suppress(OSError, ValueError, RuntimeError):
        if os.fspath(place) and (path := Path(place).expanduser().resolve()).is_dir():
            return str(path)
    raise BadInput(f"workspace: {os.fspath(place)} is not a folder")


def run_pass(backend: Backend, workspace: Place | None, **fields: object) -> NightResult:
    request = parse(routes.PassRequest, fields)
    if workspace is None:
        return backend.send(routes.MEMORY_SIGNAL, request)
    if not isinstance(backend, LocalBackend):
        raise BadInput(
            "workspace: a pass on a folder is local only. For a server, run "
            "`mindprint workspace sync DIR`, then the pass without a folder."
        )
    services, caller = backend.services, backend.caller
    caller.require(Scope.ADMIN)
    now, folder = request.now or services.clock(), existing_folder(workspace)
    result = run_night(services, caller.principal, now, folder=folder, dry_run=request.dry_run)
    return as_seen(result, caller)


def add_workspace(
    backend: Backend, place: Place | None, choice: GraphChoice
) -> routes.WorkspaceView:
    """A laptop reads the folder where it lies. A server, or a shared table, gets a copy."""
    folder = None if place is None else existing_folder(place)
    if isinstance(backend, LocalBackend):
        services, caller = backend.services, backend.caller
        caller.require(Scope.ADMIN)
        in_place = None if services.settings.table or services.settings.workspace_bucket else folder
        added = routes.WorkspaceView.of(enrol(services, caller.principal, choice, in_place))
    else:
        added = backend.send(routes.ENROL, choice)
    if folder and added.source == "copy":
        sync_workspace(backend, folder)
        return backend.call(routes.WORKSPACE).workspaces[0]
    return added


def sync_workspace(backend: Backend, place: Place) -> routes.Synced:
    """Send the changes and the deletions. A file that is skipped here is deleted there."""
    folder = open_folder(existing_folder(place))
    listing = folder.listing()
    copied = backend.call(routes.FILES, limit=1000).files
    held = {each.path: each.md5 for each in copied}
    skipped, changed = dict(listing.skipped), {}
    for path in listing.stamps:
        try:
            text = decode(folder.read(path))
            if len(text.encode()) > MAX_FILE_BYTES:
                raise Unreadable(TOO_LARGE)
        except Unreadable as reason:
            skipped[path] = str(reason)
            continue
        if held.pop(path, None) != content_digest(text.encode()):
            changed[path] = text
    texts: dict[str, str | None] = {**dict.fromkeys(held), **changed}
    changes = (routes.FileChange(path=path, text=text) for path, text in texts.items())
    for batch in batches(changes, _size, most_items=routes.FILES_A_CALL, most_size=_BYTES_A_CALL):
        backend.call(routes.SYNC, files=batch, complete=False)
    skips = [Skip(file=file, reason=reason) for file, reason in sorted(skipped.items())]
    backend.call(routes.SYNC, skipped=[dict(each) for each in skips[: routes.SKIPS_A_CALL]])
    return routes.Synced(uploaded=len(changed), deleted=len(held), skipped=skips)


def _size(change: routes.FileChange) -> int:
    return len(json.dumps(change.text))
