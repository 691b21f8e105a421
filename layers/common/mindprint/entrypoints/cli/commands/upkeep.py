"""Commands that check the service, rebuild what it derives, and keep its patterns few."""

from collections.abc import Iterator
from typing import TYPE_CHECKING, Annotated

import typer
from rich.console import RenderableType

from mindprint.entrypoints.cli.options import AsJson, Principal, backend_for, call, local_services
from mindprint.entrypoints.cli.output import console, counted, indented, note, plain, show
from mindprint.errors import BadInput, MindprintError

if TYPE_CHECKING:
    from mindprint.entrypoints.api.routes import upkeep
    from mindprint.entrypoints.client.backend import Backend
    from mindprint.learning.calibration import Calibration
    from mindprint.worker.doctor import Diagnosis
    from mindprint.worker.status import JobView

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
def doctor(principal: Principal = None, as_json: AsJson = False) -> None:
    """Check the settings, store, index and models, and name the fix for what fails."""
    from mindprint.memory.caller import check_principal

    diagnosis = _diagnosis(None if principal is None else check_principal(principal))
    show(diagnosis, as_json, _check_lines)
    if not diagnosis.ok:
        raise typer.Exit(1)


def _diagnosis(principal: str | None) -> "Diagnosis":
    """What keeps the checks from starting is a finding too."""
    from mindprint.entrypoints.api.routes.maintenance import DOCTOR
    from mindprint.worker.doctor import SETTING_FIX, Check, Diagnosis

    name, fix = "settings", SETTING_FIX
    try:
        backend = backend_for(principal)
        name, fix = "server", "Check MINDPRINT_URL, and that MINDPRINT_API_KEY has `admin`."
        return backend.call(DOCTOR)
    except MindprintError as error:
        if name == "server" and isinstance(error, BadInput):
            raise
        return Diagnosis(ok=False, checks=[Check(name=name, ok=False, detail=str(error), fix=fix)])


def _check_lines(diagnosis: "Diagnosis") -> Iterator[RenderableType]:

    for check in diagnosis.checks:
        mark = plain("ok    ", "green") if check.ok else plain("FAIL  ", "bold red")
        yield plain("") + mark + plain(f"{check.name:<10}{check.detail}")
        if check.fix:
            yield indented(f"Fix: {check.fix}", "yellow", depth=8)


@app.command(rich_help_panel="Upkeep")
def reindex(
    everyone: Annotated[
        bool, typer.Option("--all-principals", help="For every principal. Local only.")
    ] = False,
    principal: Principal = None,
    as_json: AsJson = False,
) -> None:
    """Rebuild the search index, such as after changing the embedding model."""
    from mindprint.entrypoints.client.backend import added_up

    if everyone and principal is not None:
        raise BadInput("Give --principal or --all-principals, not both.")
    backends = (_of_everyone() if everyone else None) or [backend_for(principal)]
    job = added_up([_rebuilt(each) for each in backends])
    show(job, as_json, lambda _: ["The search index is rebuilt."])


def _of_everyone() -> list["Backend"]:
    from mindprint.entrypoints.client.local import LocalBackend
    from mindprint.memory.caller import Caller
    from mindprint.runtime.principals import all_principals

    services = local_services("reindex --all-principals")
    return [LocalBackend(services, Caller(name)) for name in all_principals(services)]


def _rebuilt(backend: "Backend") -> "JobView":
    from mindprint.entrypoints.api.routes.maintenance import REINDEX

    job_id = backend.call(REINDEX).job_id
    try:
        with console(stderr=True).status("Rebuilding the search index"):
            return backend.finish([job_id])
    except KeyboardInterrupt:
        note("Stopped. `mindprint retry` carries on from here.")
        raise typer.Exit(130) from None


@app.command(rich_help_panel="Upkeep")
def calibrate(
    dry_run: Annotated[bool, typer.Option("--dry-run", help="Measure, and store nothing.")] = False,
    reset: Annotated[
        bool, typer.Option("--reset", help="Go back to the built-in thresholds.")
    ] = False,
    principal: Principal = None,
    as_json: AsJson = False,
) -> None:
    """Measure and store the embedder's similarity thresholds, for all principals. Local only."""
    from mindprint.learning import calibration
    from mindprint.runtime import thresholds

    del principal
    if reset and dry_run:
        raise BadInput("Give either --reset or --dry-run.")
    services = local_services("calibrate")
    if reset:
        thresholds.discard_profile(services)
        built_in = thresholds.thresholds_for(services)
        show(built_in, as_json, lambda _: ["The built-in thresholds apply again."])
        return
    with console(stderr=True).status("Embedding the labelled set."):
        found = calibration.calibrate(services.embedder)
    if not dry_run:
        thresholds.store_profile(services, found.thresholds)
    found.stored = not dry_run
    show(found, as_json, _threshold_lines)


def _threshold_lines(found: "Calibration") -> Iterator[str]:
    yield f"{found.embedder:<22} Held-out pairs that reach it"
    for name, value in found.thresholds:
        check = found.held_out[name]
        shares = f"{check.wanted:.0%} of those that should, {check.unwanted:.1%} of the others"
        yield f"{name:<13} {value:>5.2f}    {shares}"
    yield "Stored." if found.stored else "Nothing was stored."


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


def _prune_lines(result: "upkeep.PruneResult") -> Iterator[RenderableType]:

    verb = "Would prune" if result.dry_run else "Pruned"
    yield f"{verb} {counted(result.count, 'provisional pattern')}."
    for each in result.pruned:
        yield indented(f"{each.slug}: {each.template}")


def _merge_lines(result: "upkeep.MergeResult") -> Iterator[RenderableType]:

    for step in result.steps:
        yield from _step_lines(step)
    steps = counted(total := sum(result.counts.values()), "step")
    if not total:
        yield "Nothing to merge."
    else:
        yield f"{steps} planned; nothing was changed." if result.dry_run else f"{steps} done."


def _history_lines(history: "upkeep.MergeHistory") -> Iterator[RenderableType]:

    for step in history.steps:
        yield from _step_lines(step, f"{step.time:%Y-%m-%d}  ")
    if not history.steps:
        yield "No merge has changed anything yet."


def _step_lines(step: "upkeep.StepView", prefix: str = "") -> Iterator[RenderableType]:

    into = step.into and step.into.slug
    yield plain(prefix + _ACTIONS[step.action].format(slug=step.pattern.slug, into=into), "bold")
    yield indented(step.pattern.template)
    if step.into:
        yield indented(f"-> {step.into.template}")
    yield indented(step.reason, "dim")
