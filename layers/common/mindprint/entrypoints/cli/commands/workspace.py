"""`mindprint workspace`."""

import sys
from contextlib import closing
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from mindprint.entrypoints.cli.options import AsJson, Principal, backend_for, call
from mindprint.entrypoints.cli.output import counted, note, show
from mindprint.errors import BadInput, MindprintError

if TYPE_CHECKING:
    from mindprint.entrypoints.api.routes.signals import WorkspaceList, WorkspaceView

app = typer.Typer()
workspace = typer.Typer(help="Enrol memory files for the nightly pass.", no_args_is_help=True)
app.add_typer(workspace, name="workspace", rich_help_panel="Publish")

Folder = Annotated[str | None, typer.Argument(metavar="[DIR]", help="The workspace's folder.")]
NamedFolder = Annotated[str | None, typer.Option("--workspace", hidden=True)]


@workspace.command()
def add(
    folder: Folder = None,
    named_folder: NamedFolder = None,
    graph: Annotated[
        str | None, typer.Option(metavar="NAME", help="builtin or index.", show_default="builtin")
    ] = None,
    index_url: Annotated[str | None, typer.Option(metavar="URL", help="Its MCP address.")] = None,
    network: Annotated[str | None, typer.Option(metavar="ID", help="For new signals.")] = None,
    index_key: Annotated[
        str | None,
        typer.Option(metavar="KEY", help="Their Index key. `-` reads it from standard input."),
    ] = None,
    roster: Annotated[
        Path | None,
        typer.Option("--from", metavar="FILE", help="Enrol everyone in a CSV or JSON file."),
    ] = None,
    principal: Principal = None,
    as_json: AsJson = False,
) -> None:
    """Opt in to the schedule. Without DIR, the workspace is a copy that `sync` fills."""
    from mindprint.entrypoints.client.workspaces import add_workspace
    from mindprint.memory.validation import parse
    from mindprint.signals.enrolment import GraphChoice

    folder = folder or named_folder
    shared = {"graph": graph, "index_url": index_url, "network": network}
    if roster:
        if folder or principal or index_key:
            raise BadInput("--from: each row gives its own principal, workspace and index_key")
        show(_add_all(roster, shared), as_json, lambda reply: map(_line, reply.workspaces))
        return
    key = sys.stdin.readline().strip() if index_key == "-" else index_key
    chosen = {"graph": graph or ("index" if index_url else "builtin"), "index_key": key}
    added = add_workspace(backend_for(principal), folder, parse(GraphChoice, shared | chosen))
    show(added, as_json, lambda reply: [_line(reply), "The pass runs at 01:00 Pacific."])


@workspace.command()
def sync(
    folder: Folder = None,
    named_folder: NamedFolder = None,
    principal: Principal = None,
    as_json: AsJson = False,
) -> None:
    """Send a folder's changes and deletions to its copy."""
    from mindprint.entrypoints.client.workspaces import sync_workspace

    if not (folder := folder or named_folder):
        raise BadInput("DIR: name the workspace's folder")
    show(
        sync_workspace(backend_for(principal), folder),
        as_json,
        lambda reply: [
            f"Uploaded {counted(reply.uploaded, 'file')}, deleted {reply.deleted}.",
            *(f"Skipped {each.file}. {each.reason}" for each in reply.skipped),
        ],
    )


@workspace.command("list")
def list_(principal: Principal = None, as_json: AsJson = False) -> None:
    """List everyone enrolled; through a server, the key's own principal."""
    from mindprint.entrypoints.api.routes.signals import WORKSPACE, WorkspaceList, WorkspaceView
    from mindprint.entrypoints.client.local import LocalBackend
    from mindprint.memory.signals.records import Enrolment
    from mindprint.signals.enrolment import enrolments

    backend = backend_for(principal)
    if isinstance(backend, LocalBackend) and principal is None:
        everyone = enrolments(backend.services).all(Enrolment)
        found = WorkspaceList(workspaces=list(map(WorkspaceView.of, everyone)))
    else:
        found = backend.call(WORKSPACE)
    nobody = ["Nobody is enrolled. `mindprint workspace add DIR` opts in."]
    show(found, as_json, lambda reply: list(map(_line, reply.workspaces)) or nobody)


@workspace.command()
def remove(principal: Principal = None, as_json: AsJson = False) -> None:
    """Leave the schedule, and delete the copy and the key. What was published stays."""
    from mindprint.entrypoints.api.routes.signals import WITHDRAW

    reply = call(principal, WITHDRAW)
    show(reply, as_json, lambda reply: ["Removed." if reply.removed else "They were not enrolled."])


def _add_all(roster: Path, shared: dict[str, str | None]) -> "WorkspaceList":
    from mindprint.entrypoints.api.routes.signals import WorkspaceList
    from mindprint.entrypoints.cli.roster import read_roster
    from mindprint.entrypoints.client.workspaces import add_workspace

    added: list[WorkspaceView] = []
    for member in read_roster(roster, shared):
        try:
            with closing(backend_for(member.principal)) as backend:
                added.append(add_workspace(backend, member.folder, member.choice))
        except MindprintError:
            note(f"Stopped at {member.principal}, after {len(added)}. It is safe to run again.")
            raise
    return WorkspaceList(workspaces=added)


def _line(each: "WorkspaceView") -> str:

    synced = f"synced {each.synced_at:%Y-%m-%d %H:%M} UTC" if each.synced_at else "never synced"
    return f"{each.principal}  {each.folder or f'copy, {synced}'}  {each.index_url or each.graph}"
