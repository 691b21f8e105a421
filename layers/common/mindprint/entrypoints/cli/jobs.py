"""Follows jobs to their end, with a progress bar, and says what came of them."""

from collections.abc import Iterator, Sequence

import typer
from rich.console import RenderableType
from rich.progress import BarColumn, MofNCompleteColumn, Progress, TimeRemainingColumn

from mindprint.entrypoints.cli.output import console, counted, note, show
from mindprint.entrypoints.client.backend import Backend
from mindprint.errors import NotFound, Unavailable
from mindprint.worker.status import JobView

_CARRY_ON = "Everything is stored. Run the same command, or `mindprint retry`, to carry on."


def progress_bar() -> Progress:
    errors = console(stderr=True)
    columns = ("{task.description}", BarColumn(), MofNCompleteColumn(), TimeRemainingColumn())
    return Progress(*columns, console=errors, transient=True, disable=not errors.is_terminal)


def follow(backend: Backend, job_ids: Sequence[str]) -> JobView:
    with progress_bar() as bar:
        task = bar.add_task("Starting", total=None)

        def advance(job: JobView) -> None:
            counts = job.counts
            filed = counts.new + counts.edited + counts.unchanged + counts.forgotten
            if filed < (received := counts.messages + counts.supplied_entries):
                bar.update(task, description="Indexing", completed=filed, total=received)
            else:
                done, total = counts.learned, counts.to_learn
                bar.update(task, description="Learning", completed=done, total=total)

        try:
            return backend.finish(job_ids, advance)
        except KeyboardInterrupt:
            note(f"Stopped. {_CARRY_ON}")
            raise typer.Exit(130) from None
        except NotFound:
            raise NotFound("Everything was forgotten while this ran, so it has stopped.") from None
        except Unavailable as error:
            raise type(error)(f"{error} {_CARRY_ON}") from None


def conclude(job: JobView, as_json: bool) -> None:
    show(job, as_json, render_job)
    if job.status == "failed":
        note(f"Error: {job.error}", "red")
        raise typer.Exit(1)


def render_job(job: JobView) -> Iterator[RenderableType]:
    counts = job.counts
    if counts.messages or counts.supplied_entries:
        read = f"{counted(counts.messages, 'message')} ({counts.own_messages:,} the principal's)"
        if counts.supplied_entries:
            read += f" and {counted(counts.supplied_entries, 'entry', 'entries')}"
        fates = {
            "new": counts.new,
            "edited": counts.edited,
            "already known": counts.unchanged,
            "left out as forgotten": counts.forgotten,
        }
        yield f"Read {read}: {', '.join(f'{n:,} {fate}' for fate, n in fates.items() if n)}."
    yield (
        f"Learned {counted(counts.new_entries, 'new entry', 'new entries')} "
        f"({counts.corroborated:,} corroborated, {counts.superseded:,} superseded) and "
        f"{counted(counts.new_patterns, 'new pattern')} ({counts.confirmed_patterns:,} confirmed)."
    )
