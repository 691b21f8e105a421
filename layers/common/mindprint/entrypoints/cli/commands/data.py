"""`mindprint export`, `restore` and `forget`."""

import sys
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from mindprint.entrypoints.cli.options import AsJson, Principal, backend_for
from mindprint.entrypoints.cli.output import counted, show
from mindprint.errors import BadInput

if TYPE_CHECKING:
    from mindprint.entrypoints.api.routes.forget import ForgetRequest, Forgotten
    from mindprint.entrypoints.client.export_files import ExportSummary

app = typer.Typer()
_PANEL = "Own your data"
File = Annotated[Path, typer.Argument(metavar="FILE")]


@app.command(rich_help_panel=_PANEL)
def export(file: File, principal: Principal = None, as_json: AsJson = False) -> None:
    """Write everything of the principal to a file."""
    from mindprint.entrypoints.client.export_files import write_export

    summary = write_export(backend_for(principal), file)
    show(summary, as_json, lambda _: [f"Wrote {_contents(summary)} to {file}."])


@app.command(rich_help_panel=_PANEL)
def restore(file: File, principal: Principal = None, as_json: AsJson = False) -> None:
    """Read an export into an empty principal."""
    from mindprint.entrypoints.api.routes.observe import RETRY
    from mindprint.entrypoints.cli.jobs import follow
    from mindprint.entrypoints.client.export_files import restore_file

    backend = backend_for(principal)
    summary = restore_file(backend, file)
    follow(backend, [backend.call(RETRY).job_id])
    show(summary, as_json, lambda _: [f"Restored {_contents(summary)}."])


@app.command(rich_help_panel=_PANEL)
def forget(
    conversation: Annotated[str | None, typer.Option(metavar="ID", help="A conversation.")] = None,
    message: Annotated[str | None, typer.Option(metavar="ID", help="One message of it.")] = None,
    entry: Annotated[
        str | None, typer.Option("--entry", "--fact", metavar="ID", help="An entry or a fact.")
    ] = None,
    everything: Annotated[bool, typer.Option("--all", help="Everything.")] = False,
    yes: Annotated[bool, typer.Option("--yes", help="Do not ask first.")] = False,
    principal: Principal = None,
    as_json: AsJson = False,
) -> None:
    """Forget something for good, with all that was derived from it."""
    from mindprint.entrypoints.api.routes.forget import ForgetRequest
    from mindprint.entrypoints.client.resuming import forget_to_the_end
    from mindprint.memory.validation import parse

    named = {"conversation_id": conversation, "message_id": message, "entry_id": entry}
    request = parse(ForgetRequest, {**named, "all": everything})
    if not yes:
        _confirm(request)
    reply = forget_to_the_end(backend_for(principal), request)
    show(reply, as_json, lambda _: _forgotten_lines(request, reply))


def _confirm(request: "ForgetRequest") -> None:
    if not sys.stdin.isatty():
        raise BadInput("Forgetting cannot be undone. Add --yes to go ahead.")
    kinds = {"message": request.message_id, "conversation": request.conversation_id}
    kind = next((name for name, given in kinds.items() if given), "entry")
    what = "everything" if request.all else f"this {kind}"
    typer.confirm(f"Forget {what} for good?", abort=True, err=True)


def _forgotten_lines(request: "ForgetRequest", reply: "Forgotten") -> Iterator[str]:
    yield f"Forgot {_amounts(reply.messages, reply.entries, reply.patterns)}."
    if request.entry_id and reply.entries:
        yield "The messages that it quoted are kept. --conversation with --message removes one."
    if reply.published:
        yield "These were published to an outside graph, and Mindprint cannot recall them:"
        yield from (f"  {each.kind} at {each.graph}: {each.text}" for each in reply.published)


def _contents(summary: "ExportSummary") -> str:
    return _amounts(*(summary.records.get(kind, 0) for kind in ("message", "entry", "pattern")))


def _amounts(messages: int, entries: int, patterns: int) -> str:

    return (
        f"{counted(messages, 'message')}, {counted(entries, 'entry', 'entries')} and "
        f"{counted(patterns, 'pattern')}"
    )
