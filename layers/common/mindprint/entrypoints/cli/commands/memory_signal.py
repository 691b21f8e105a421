"""Commands that run the nightly pass and show what it did."""

from typing import Annotated

import typer

from mindprint.entrypoints.cli.options import AsJson, Principal, backend_for, call
from mindprint.entrypoints.cli.output import show

app = typer.Typer()
_PANEL = "Publish"
Now = Annotated[str | None, typer.Option(metavar="TIME", help="Act as if it were this time.")]


@app.command("memory-signal", rich_help_panel=_PANEL)
def memory_signal(
    workspace: Annotated[
        str | None,
        typer.Option(metavar="DIR", help="A folder; local only.", show_default="the enrolled one"),
    ] = None,
    now: Now = None,
    dry_run: Annotated[
        bool, typer.Option("--dry-run", help="Show what would be written, and why the rest is not.")
    ] = False,
    principal: Principal = None,
    as_json: AsJson = False,
) -> None:
    """Publish up to two facts and one want from their memory files. Once a day."""
    from mindprint.entrypoints.cli.night_rendering import render_night
    from mindprint.entrypoints.client.workspaces import run_pass

    result = run_pass(backend_for(principal), workspace, now=now, dry_run=dry_run)
    show(result, as_json, render_night)
    if result.status == "failed":
        raise typer.Exit(1)


@app.command(rich_help_panel=_PANEL)
def graph(
    retract: Annotated[
        str | None, typer.Option(metavar="ID", help="Take this one off the graph, for good.")
    ] = None,
    principal: Principal = None,
    as_json: AsJson = False,
) -> None:
    """List the built-in graph's premises and signals."""
    from mindprint.entrypoints.api.routes.signals import GRAPH, RETRACT
    from mindprint.entrypoints.cli.night_rendering import render_published

    if retract is not None:
        done = call(principal, RETRACT, id=retract)
        show(done, as_json, lambda _: ["Retracted. It will not be published again."])
        return
    held = call(principal, GRAPH)
    lines = [
        *render_published("Premises", held.premises),
        *render_published("Signals", held.signals),
    ]
    nothing = "Nothing is published. `mindprint memory-signal --workspace DIR` runs the pass."
    show(held, as_json, lambda _: lines or [nothing])


@app.command(rich_help_panel=_PANEL)
def runs(
    date: Annotated[
        str | None, typer.Option(metavar="D", help="A Pacific day.", show_default="today")
    ] = None,
    principal: Principal = None,
    as_json: AsJson = False,
) -> None:
    """Show a night's outcome for all principals; through a server, for the key's own."""
    from mindprint.entrypoints.api.routes.signals import NIGHTS, NightsRequest
    from mindprint.entrypoints.cli.night_rendering import render_runs
    from mindprint.entrypoints.client.local import LocalBackend
    from mindprint.memory.signals.rules import pacific_day
    from mindprint.memory.validation import parse
    from mindprint.runtime.ports.clock import system_clock
    from mindprint.signals.nights import Run, Runs, runs_on

    day = parse(NightsRequest, {"date": date}).date or pacific_day(system_clock())
    backend = backend_for(principal)
    if isinstance(backend, LocalBackend):
        reply = runs_on(backend.services, day, principal)
    else:
        nights = backend.call(NIGHTS, date=day).nights
        reply = Runs.of(day, [Run.of(principal, night) for night in nights])
    show(reply, as_json, render_runs)


@app.command(rich_help_panel=_PANEL)
def nights(principal: Principal = None, as_json: AsJson = False) -> None:
    """Show what each night published, asked and refused."""
    from mindprint.entrypoints.api.routes.signals import NIGHTS
    from mindprint.entrypoints.cli.night_rendering import render_night

    found = call(principal, NIGHTS)
    lines = (line for night in reversed(found.nights) for line in render_night(night))
    show(found, as_json, lambda _: list(lines) or ["No night has run yet."])


@app.command(rich_help_panel=_PANEL)
def freshness(now: Now = None, principal: Principal = None, as_json: AsJson = False) -> None:
    """Retire the signals that they have said no to, and ask about one old one."""
    from mindprint.entrypoints.api.routes.signals import FRESHNESS

    done = call(principal, FRESHNESS, now=now)
    lines = [f"Retired: {text}" for text in done.retired]
    lines += [f"Queued: {question.text}" for question in done.questions]
    show(done, as_json, lambda _: lines or ["Nothing to ask or retire."])
