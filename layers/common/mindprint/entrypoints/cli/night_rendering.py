"""Lays out a night, the graph and the list of runs for the terminal."""

from collections.abc import Iterable, Iterator

from rich.console import RenderableType
from rich.table import Table

from mindprint.entrypoints.cli.output import counted, indented, plain
from mindprint.signals.nights import Runs
from mindprint.signals.views import GraphNode, NightResult, Published


def render_published(title: str, items: Iterable[Published]) -> Iterator[RenderableType]:
    for place, item in enumerate(items):
        if not place:
            yield plain(title, "bold")
        source = [f"{item.file}:{item.line}"] if item.file else []
        source += ["on their answer"] if item.grounded_by == "answer" else []
        source += [item.id] if isinstance(item, GraphNode) else []
        yield indented(plain(item.text) + plain(f"  {', '.join(source)}", "dim"))


def render_night(night: NightResult) -> Iterator[RenderableType]:
    status = (
        "dry run" if night.dry_run and night.status == "ran" else night.status.replace("_", " ")
    )
    age = "" if night.copy_age_hours is None else f", from a copy {night.copy_age_hours:g} h old"
    yield f"{night.date}: {status} ({night.graph} graph{age}). {night.reason or ''}".strip()
    verb = "Would publish" if night.dry_run else "Published"
    yield from render_published(f"{verb} as premises", night.premises)
    yield from render_published(f"{verb} as a signal", night.signals)
    if night.status == "ran" and not (night.premises or night.signals):
        yield "Nothing new to publish."
    for question in night.questions:
        yield plain("Would ask" if night.dry_run else "Queued a question", "bold")
        yield indented(question.text)
    if night.rejected:
        yield plain("Not published", "bold")
    for each in night.rejected:
        yield indented(plain(each.text) + plain(f"  {each.reason}", "dim"))
    if night.skipped:
        yield plain("Skipped", "bold")
    for skip in night.skipped:
        yield indented(plain(skip.file) + plain(f"  {skip.reason}", "dim"))


def render_runs(reply: Runs) -> Iterator[RenderableType]:
    yield f"{reply.date}: {counted(len(reply.runs), 'principal')}, {reply.unfinished} unfinished."
    table = Table("Principal", "Status", "Premises", "Signals", "Questions", "Note", box=None)
    for run in reply.runs:
        age = "" if run.copy_age_hours is None else f"copy {run.copy_age_hours:g} h old"
        counts = map(str, (run.premises, run.signals, run.questions))
        status = run.status.replace("_", " ")
        table.add_row(plain(run.principal or "-"), status, *counts, plain(run.reason or age))
    if reply.runs:
        yield table
