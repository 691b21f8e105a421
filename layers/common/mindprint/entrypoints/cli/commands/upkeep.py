"""Commands that keep the catalogue of patterns small."""

from collections.abc import Iterator
from typing import TYPE_CHECKING, Annotated

import typer
from rich.console import RenderableType

from mindprint.entrypoints.cli.options import AsJson, Principal, backend_for, call
from mindprint.entrypoints.cli.output import console, counted, indented, plain, show
from mindprint.errors import BadInput

if TYPE_CHECKING:
    from mindprint.entrypoints.api.routes.upkeep import (
        MergeHistory,
        MergeResult,
        PruneResult,
        StepView,
    )

app = typer.Typer()

DryRun = Annotated[bool, typer.Option("--dry-run", help="Show the plan and change nothing.")]
_ACTIONS = {
    "joined": "join {slug} into {into}",
    "made_variant": "make {slug} a variant of {into}",
    "moved": "move an observation from {slug} to {into}",
    "turned": "turn {slug} into {into}",
    "deleted": "delete {slug} as style",
    "parked": "park {slug}",
    "returned": "bring back {slug}",
}


@app.command(rich_help_panel="Upkeep")
def prune(
    now: Annotated[
        str | None, typer.Option(metavar="TIME", help="Prune as if it were this time (ISO 8601).")
    ] = None,
    dry_run: DryRun = False,
    principal: Principal = None,
    as_json: AsJson = False,
) -> None:
    """Delete the provisional patterns that are still unconfirmed after seven days."""
    from mindprint.entrypoints.api.routes.upkeep import PRUNE

    show(call(principal, PRUNE, now=now, dry_run=dry_run), as_json, _prune_lines)


@app.command(rich_help_panel="Upkeep")
def merge(
    dry_run: DryRun = False,
    history: Annotated[
        bool, typer.Option("--history", help="Show what earlier merges did, and why.")
    ] = False,
    principal: Principal = None,
    as_json: AsJson = False,
) -> None:
    """Join patterns that are one move, delete style, and park what is over the cap."""
    from mindprint.entrypoints.api.routes.upkeep import MERGES
    from mindprint.entrypoints.client.resuming import whole_merge

    if history and dry_run:
        raise BadInput("Give either --history or --dry-run.")
    if history:
        show(call(principal, MERGES), as_json, _history_lines)
        return
    with console(stderr=True).status("Comparing patterns. Ctrl-C loses nothing."):
        result = whole_merge(backend_for(principal), dry_run=dry_run)
    show(result, as_json, _merge_lines)


def _prune_lines(result: "PruneResult") -> Iterator[RenderableType]:

    verb = "Would prune" if result.dry_run else "Pruned"
    yield plain(f"{verb} {counted(result.count, 'provisional pattern')}.")
    for each in result.pruned:
        yield indented(plain(f"{each.slug}: {each.template}"))


def _merge_lines(result: "MergeResult") -> Iterator[RenderableType]:

    for step in result.steps:
        yield from _step_lines(step)
    steps = counted(total := sum(result.counts.values()), "step")
    if not total:
        yield plain("Nothing to merge.")
    else:
        yield plain(
            f"{steps} planned; nothing was changed." if result.dry_run else f"{steps} done."
        )


def _history_lines(history: "MergeHistory") -> Iterator[RenderableType]:

    for step in history.steps:
        yield from _step_lines(step, f"{step.time:%Y-%m-%d}  ")
    if not history.steps:
        yield plain("No merge has changed anything yet.")


def _step_lines(step: "StepView", prefix: str = "") -> Iterator[RenderableType]:

    into = step.into and step.into.slug
    yield plain(prefix + _ACTIONS[step.action].format(slug=step.pattern.slug, into=into), "bold")
    yield indented(plain(step.pattern.template))
    if step.into:
        yield indented(plain(f"-> {step.into.template}"))
    yield indented(plain(step.reason, "dim"))
