"""Commands that list what is known, and what was handed in."""

from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING, Annotated, Literal

import typer
from rich.console import RenderableType

from mindprint.entrypoints.cli.options import AsJson, Principal, call
from mindprint.entrypoints.cli.output import counted, plain, show

if TYPE_CHECKING:
    from mindprint.entrypoints.cli.rendering import Reviewed
    from mindprint.worker.status import StatusView

app = typer.Typer()
_PANEL = "Look"
_OBSERVE = "`mindprint observe FILE` learns from messages."
Rejected = Annotated[bool, typer.Option("--rejected", help="List the rejected ones instead.")]
Superseded = Annotated[bool, typer.Option("--all", help="Include superseded ones.")]
Search = Annotated[str, typer.Option(metavar="WORDS", help="Only those with all these words.")]
_SOURCES_PANEL = "What was handed in"


@app.command(rich_help_panel=_PANEL)
def profile(principal: Principal = None, as_json: AsJson = False) -> None:
    """Show who they are today: current facts, top patterns and voice."""
    from mindprint.entrypoints.api.routes.lists import PROFILE
    from mindprint.entrypoints.cli.rendering import render_profile

    show(call(principal, PROFILE), as_json, render_profile)


@app.command(rich_help_panel=_PANEL)
def entries(
    everything: Superseded = False,
    rejected: Rejected = False,
    search: Search = "",
    principal: Principal = None,
    as_json: AsJson = False,
) -> None:
    """List what they think: positions, with reasons and quotes."""
    from mindprint.entrypoints.api.routes.lists import ENTRIES

    reply = call(principal, ENTRIES, status=_status(everything, rejected), search=search)
    nothing = "No entry matches." if search or rejected else f"No entries yet. {_OBSERVE}"
    show(reply, as_json, lambda _: _listed(sorted(reply.entries, key=lambda e: e.time), nothing))


@app.command(rich_help_panel=_PANEL)
def facts(
    everything: Superseded = False,
    rejected: Rejected = False,
    search: Search = "",
    principal: Principal = None,
    as_json: AsJson = False,
) -> None:
    """List what is true of their life, and since when."""
    from mindprint.entrypoints.api.routes.lists import FACTS

    reply = call(principal, FACTS, status=_status(everything, rejected), search=search)
    nothing = "No fact matches." if search or rejected else f"No facts yet. {_OBSERVE}"
    show(reply, as_json, lambda _: _listed(sorted(reply.facts, key=lambda e: e.since), nothing))


@app.command(rich_help_panel=_PANEL)
def patterns(
    everything: Annotated[
        bool, typer.Option("--all", help="Include provisional and parked ones.")
    ] = False,
    rejected: Rejected = False,
    principal: Principal = None,
    as_json: AsJson = False,
) -> None:
    """List how they reason: decision moves, with their variants."""
    from mindprint.entrypoints.api.routes.lists import PATTERNS

    reply = call(principal, PATTERNS, status=_status(everything, rejected))
    ranked = sorted(reply.patterns, key=lambda each: -each.observation_count)
    show(reply, as_json, lambda _: _listed(ranked, "No pattern matches."))


@app.command(rich_help_panel=_PANEL)
def voice(principal: Principal = None, as_json: AsJson = False) -> None:
    """Show how they sound."""
    from mindprint.entrypoints.api.routes.lists import VOICE

    reply = call(principal, VOICE)
    show(reply, as_json, lambda reply: [reply.voice or "No voice profile yet."])


def _status(everything: bool, rejected: bool) -> Literal["active", "all", "rejected"]:
    return "rejected" if rejected else "all" if everything else "active"


def _listed(items: Sequence["Reviewed"], nothing: str) -> list[RenderableType]:
    from mindprint.entrypoints.cli.rendering import render_reviewed

    return [line for each in items for line in render_reviewed(each)] or [nothing]


@app.command(rich_help_panel=_PANEL)
def status(principal: Principal = None, as_json: AsJson = False) -> None:
    """Show what is known, what is pending and what has failed."""
    from mindprint.entrypoints.api.routes.observe import STATUS

    show(call(principal, STATUS), as_json, _status_lines)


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


@app.command(rich_help_panel=_SOURCES_PANEL)
def conversations(principal: Principal = None, as_json: AsJson = False) -> None:
    """List the conversations, the latest last."""
    from mindprint.entrypoints.api.routes.sources import CONVERSATIONS

    found = call(principal, CONVERSATIONS)
    lines = [
        f"{each.last:%Y-%m-%d}  {each.id}  ({counted(each.messages, 'message')})"
        for each in sorted(found.conversations, key=lambda each: each.last)
    ]
    show(found, as_json, lambda _: lines or ["No conversations yet."])


@app.command(rich_help_panel=_SOURCES_PANEL)
def messages(
    conversation: Annotated[str | None, typer.Option(metavar="ID", help="Only this one's.")] = None,
    principal: Principal = None,
    as_json: AsJson = False,
) -> None:
    """List the stored messages."""
    from mindprint.entrypoints.api.routes.sources import MESSAGES

    found = call(principal, MESSAGES, conversation_id=conversation)
    lines = [
        plain(f"{each.time:%Y-%m-%d %H:%M} {each.speaker}: {each.text}", "" if each.own else "dim")
        for each in found.messages
    ]
    show(found, as_json, lambda _: lines or ["No messages."])


@app.command(rich_help_panel=_SOURCES_PANEL)
def principals(principal: Principal = None, as_json: AsJson = False) -> None:
    """List everyone who has data here. A server asks for a key for all principals."""
    from mindprint.entrypoints.api.routes.sources import PRINCIPALS

    found = call(principal, PRINCIPALS)
    show(found, as_json, lambda _: found.principals)
