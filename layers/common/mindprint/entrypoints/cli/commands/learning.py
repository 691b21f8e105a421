"""Commands that show and steer the work of learning."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

import typer

from mindprint.entrypoints.cli.options import AsJson, Principal, backend_for, call
from mindprint.entrypoints.cli.output import plain, show

if TYPE_CHECKING:
    from mindprint.worker.status import StatusView

app = typer.Typer()


@app.command(rich_help_panel="Look")
def status(principal: Principal = None, as_json: AsJson = False) -> None:
    """Show what is known, what is pending and what has failed."""
    from mindprint.entrypoints.api.routes.observe import STATUS

    reply = call(principal, STATUS)
    show(reply, as_json, lambda reply: map(plain, _status_lines(reply)))


@app.command(rich_help_panel="Upkeep")
def relearn(principal: Principal = None, as_json: AsJson = False) -> None:
    """Derive everything afresh from the stored messages, such as after adding a model."""
    from mindprint.entrypoints.api.routes.observe import RELEARN
    from mindprint.entrypoints.cli.jobs import conclude, follow

    backend = backend_for(principal)
    conclude(follow(backend, [backend.call(RELEARN).job_id]), as_json)


@app.command(rich_help_panel="Upkeep")
def retry(principal: Principal = None, as_json: AsJson = False) -> None:
    """Try again all that is pending or has failed."""
    from mindprint.entrypoints.api.routes.observe import RETRY
    from mindprint.entrypoints.cli.jobs import conclude, follow

    backend = backend_for(principal)
    conclude(follow(backend, [backend.call(RETRY).job_id]), as_json)


def _status_lines(status: "StatusView") -> Iterator[str]:
    yield f"Principal  {status.principal}"
    yield f"Engine     {status.engine}, embedding with {status.embedder}"
    yield f"Messages   {status.messages:,} ({status.own_messages:,} the principal's)"
    yield f"Entries    {status.entries:,}"
    yield f"Facts      {status.facts:,}"
    yield f"Patterns   {', '.join(f'{n:,} {name}' for name, n in status.patterns.items())}"
    if usage := status.usage:
        cap = f" of {usage.daily_tokens:,}" if usage.daily_tokens else ""
        yield (
            f"Tokens     {usage.tokens_today:,}{cap} today; in all {usage.input_tokens:,} in and "
            f"{usage.output_tokens:,} out, in {usage.calls:,} calls"
        )
    yield f"Pending    {status.pending:,}" + (f" ({status.error})" if status.error else "")
    yield f"Failed     {status.failed:,}"
    for each in status.failures:
        place = f"{each.conversation_id}/{each.message_id}" if each.message_id else "an item"
        yield f"  {place}: {each.error}"
    if status.pending or status.failed:
        yield "`mindprint retry` tries these again."
    yield from status.advice
