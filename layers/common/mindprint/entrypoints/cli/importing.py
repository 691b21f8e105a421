"""What `mindprint observe` shows and asks."""

import json
import math
import sys
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from itertools import islice
from typing import TYPE_CHECKING

import typer
from rich.console import RenderableType

from mindprint.entrypoints.cli.options import backend_for
from mindprint.entrypoints.cli.output import (
    console,
    counted,
    indented,
    note,
    plain,
    print_lines,
    warn,
)
from mindprint.errors import Forbidden
from mindprint.importers.batch import Batch, read_files
from mindprint.importers.options import ImportOptions

if TYPE_CHECKING:
    from mindprint.entrypoints.client.backend import Backend

_PREVIEWED_MESSAGES = 10
_PREVIEWED_CHARACTERS = 160


@contextmanager
def reading(files: Sequence[str], options: ImportOptions) -> Iterator[Batch]:
    with ExitStack() as stack:
        with console(stderr=True).status("Reading") as status:

            def advance(name: str, messages: int) -> None:
                status.update(plain(f"Reading {name} ({counted(messages, 'message')} so far)"))

            batch = stack.enter_context(read_files(files, options, advance))
        yield batch


def preview(batch: Batch, as_json: bool) -> None:
    for warning in batch.report.warnings():
        warn(warning)
    if as_json:
        _print_messages(batch)
    else:
        print_lines(_first_messages(batch))


def learn(batch: Batch, principal: str | None, *, may_ask: bool, as_json: bool) -> None:
    from mindprint.entrypoints.cli.jobs import conclude, follow
    from mindprint.entrypoints.client.backend import with_warnings

    backend = backend_for(principal)
    note(_found(batch))
    if (batch.totals.own or batch.entries) and (price := _price(batch, backend)):
        note(price, "yellow")
        if may_ask and sys.stdin.isatty() and not typer.confirm("Go on?", err=True):
            note("Nothing was stored.")
            raise typer.Exit(1)
    with console(stderr=True).status("Storing"):
        jobs = backend.submit_batch(batch)
    conclude(with_warnings(follow(backend, jobs), batch), as_json)


def _price(batch: Batch, backend: "Backend") -> str | None:
    """None if no model is paid."""
    from mindprint.entrypoints.api.routes.observe import STATUS
    from mindprint.importers.cost import estimate
    from mindprint.runtime.settings import Settings

    settings = Settings.from_environment()
    if not (settings.url or settings.model):
        return None
    try:
        status = backend.call(STATUS)
        engine, usage = status.engine.removeprefix("openai:"), status.usage
    except Forbidden:
        engine, usage = "the server's model, if it has one", None
    if engine == "local":
        return None
    cost = estimate(
        batch.totals,
        len(batch.entries),
        usage.context if usage else settings.model_context,
        usage.concurrency if usage else settings.model_concurrency,
        usage.seconds_a_call if usage else {},
    )
    return (
        f"Learning from {counted(batch.totals.messages, 'message')} sends about {cost.tokens:,} "
        f"tokens to and from {engine}, in about {counted(math.ceil(cost.seconds / 60), 'minute')} "
        f"at {'its recent' if cost.is_timed else 'a typical'} pace; those already imported cost "
        "nothing. --since and --limit narrow the import."
    )


def _found(batch: Batch) -> str:
    totals = batch.totals
    files = ", ".join(f"{title} ({counted(n, 'file')})" for title, n in totals.files.items())
    entries = f" and {counted(len(batch.entries), 'entry', 'entries')}" if batch.entries else ""
    return (
        f"Found {counted(totals.messages, 'message')} ({totals.own:,} the principal's, "
        f"{totals.private:,} private){entries}" + (f" in {files}." if files else ".")
    )


def _first_messages(batch: Batch) -> Iterator[RenderableType]:
    for message, own in islice(batch.messages(), _PREVIEWED_MESSAGES):
        facts = [
            f"{message.speaker} (principal)" if own else message.speaker,
            f"{message.time:%Y-%m-%d %H:%M}" if message.time else "no time",
            message.conversation_id,
            *(["private"] if message.private else []),
        ]
        text = " ".join(message.text.split())
        more = "..." if len(text) > _PREVIEWED_CHARACTERS else ""
        yield plain(", ".join(facts), "bold" if own else "dim")
        yield indented(text[:_PREVIEWED_CHARACTERS] + more)
    if (rest := batch.totals.messages - _PREVIEWED_MESSAGES) > 0:
        yield plain(f"... and {rest:,} more; --json gives them all.", "dim")
    yield f"{_found(batch)} Nothing was stored."


def _print_messages(batch: Batch) -> None:
    """One JSON value, written a message at a time."""
    write = sys.stdout.write
    write('{"messages": [')
    for number, (message, own) in enumerate(batch.messages()):
        shown = message.model_dump(mode="json") | {"private": bool(message.private), "own": own}
        write(f"{',' if number else ''}\n  {json.dumps(shown)}")
    write("\n]")
    if batch.entries:
        write(f', "entries": {json.dumps([e.model_dump(mode="json") for e in batch.entries])}')
    write("}\n")
