"""Commands that list what is known."""

from typing import Annotated

import typer

from mindprint.cli.options import AsJson, Principal, backend_for

app = typer.Typer()
_PANEL = "Look"


@app.command(rich_help_panel=_PANEL)
def entries(
    everything: Annotated[bool, typer.Option("--all", help="Include superseded ones.")] = False,
    principal: Principal = None,
    as_json: AsJson = False,
) -> None:
    """List what they think: positions, with reasons and quotes."""
    from mindprint.api.routes.lists import ENTRIES, EntriesRequest
    from mindprint.cli.output import show
    from mindprint.cli.rendering import render_entry
    from mindprint.client.backend import every_page

    request = EntriesRequest(status="all" if everything else "active")
    show(
        every_page(backend_for(principal), ENTRIES, request, "entries"),
        as_json,
        lambda reply: (
            [
                line
                for entry in sorted(reply.entries, key=lambda each: each.time)
                for line in render_entry(entry)
            ]
            or ["No entries yet. `mindprint observe FILE` learns from messages."]
        ),
    )


@app.command(rich_help_panel=_PANEL)
def patterns(
    everything: Annotated[
        bool, typer.Option("--all", help="Include provisional and parked ones.")
    ] = False,
    principal: Principal = None,
    as_json: AsJson = False,
) -> None:
    """List how they reason: decision moves, with their variants."""
    from mindprint.api.routes.lists import PATTERNS, PatternsRequest
    from mindprint.cli.output import show
    from mindprint.cli.rendering import render_pattern
    from mindprint.client.backend import every_page

    request = PatternsRequest(status="all" if everything else "active")
    show(
        every_page(backend_for(principal), PATTERNS, request, "patterns"),
        as_json,
        lambda reply: (
            line
            for pattern in sorted(reply.patterns, key=lambda each: -each.observation_count)
            for line in render_pattern(pattern)
        ),
    )


@app.command(rich_help_panel=_PANEL)
def voice(principal: Principal = None, as_json: AsJson = False) -> None:
    """Show how they sound."""
    from mindprint.api.routes.lists import VOICE
    from mindprint.cli.output import plain, show
    from mindprint.validation import NoFields

    reply = backend_for(principal).call(VOICE, NoFields())
    show(reply, as_json, lambda reply: [plain(reply.voice or "No voice profile yet.")])
