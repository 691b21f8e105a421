"""`mindprint ask`, `backtest` and `retrieve`."""

from collections.abc import Iterator
from typing import TYPE_CHECKING, Annotated

import typer
from rich.console import RenderableType

from mindprint.entrypoints.cli.options import AsJson, AsOf, Principal, backend_for, call
from mindprint.entrypoints.cli.output import counted, heading, indented, plain, show

if TYPE_CHECKING:
    from mindprint.answers.backtest.views import Backtest, Tally
    from mindprint.answers.views import Answer
    from mindprint.retrieval.views import Retrieval

app = typer.Typer()
_BASES = {
    "entry": ("they said so", "green"),
    "reported": ("reported of them, with no quote", "yellow"),
    "pattern": ("inferred from how they reason", "yellow"),
    "unknown": ("nothing settles it", "red"),
}
_SECONDS_A_STEP = 3
_BASELINES = {"chance": "Chance", "commonest": "Always giving their commonest answer"}
_SHOWN_MESSAGES = 3
Asker = Annotated[str | None, typer.Option(metavar="NAME", help="Who is asking.")]
AskerScope = Annotated[str | None, typer.Option(metavar="TEXT", help="The asker's scope.")]
AskerDepartment = Annotated[
    str | None, typer.Option(metavar="TEXT", help="The asker's department.")
]
AskerContext = Annotated[
    str | None, typer.Option(metavar="TEXT", help="The asker's setting, as 'other teams'.")
]


@app.command(rich_help_panel="Ask")
def ask(
    question: str,
    option: Annotated[
        list[str] | None, typer.Option(metavar="TEXT", help="An answer to choose. Repeat it.")
    ] = None,
    asker: Asker = None,
    scope: AskerScope = None,
    department: AskerDepartment = None,
    context: AskerContext = None,
    top_n: Annotated[int, typer.Option(metavar="N", help="How many entries to weigh.")] = 10,
    as_of: AsOf = None,
    principal: Principal = None,
    as_json: AsJson = False,
) -> None:
    """Answer as they would, and say what the answer rests on."""
    from mindprint.entrypoints.api.routes.ask import ASK

    who = {"name": asker, "scope": scope, "department": department, "context": context}
    fields = {"question": question, "options": option, "asker": who, "top_n": top_n, "as_of": as_of}
    show(call(principal, ASK, **fields), as_json, render_answer)


def render_answer(answer: "Answer") -> Iterator[RenderableType]:
    from mindprint.entrypoints.cli.rendering import render_question
    from mindprint.memory.text.wording import clip

    first, *rest = answer.answer.split("\n")
    yield plain(first, "bold")
    yield from rest
    meaning, colour = _BASES[answer.basis]
    cited = [each.reworded for each in answer.entries] + [each.reworded for each in answer.facts]
    if answer.basis == "entry" and cited and all(cited) and not answer.messages:
        meaning = "their own correction"
    sureness = "" if answer.basis == "unknown" else f" · confidence {answer.confidence:.2f}"
    yield plain(f"Basis: {answer.basis} ({meaning}){sureness}", colour)
    for pattern in answer.patterns:
        support = counted(pattern.observation_count, "source")
        yield indented(f"pattern {pattern.slug} · {support}", "dim")
    for entry in answer.entries:
        yield indented(f"entry {entry.id} · {entry.position}", "dim")
    for fact in answer.facts:
        yield indented(f"fact {fact.id} · {fact.text}", "dim")
    for message in answer.messages:
        yield indented(f"message {message.id} · in {message.conversation_id}", "dim")
    if answer.related:
        yield heading("Not settled; the nearest they said")
    for near in answer.related:
        yield f"{near.time:%Y-%m-%d} {clip(near.text, 400)}"
        yield from render_question(near.question)


@app.command(rich_help_panel="Ask")
def backtest(
    cases: Annotated[
        str | None,
        typer.Option(metavar="FILE", help="JSON lines of question, options, answer and time."),
    ] = None,
    limit: Annotated[
        int, typer.Option(metavar="N", help="Without --cases, the most to make from their history.")
    ] = 50,
    principal: Principal = None,
    as_json: AsJson = False,
) -> None:
    """Show how often `ask` would have been right about their later decisions."""
    from mindprint.answers.backtest.files import read_cases
    from mindprint.entrypoints.cli.jobs import progress_bar
    from mindprint.entrypoints.client.resuming import whole_backtest

    given = None if cases is None else read_cases(cases)
    fields = {"cases": given, "limit": limit, "seconds": _SECONDS_A_STEP}
    with progress_bar() as bar:
        task = bar.add_task("Asking", total=len(given) if given else limit)
        whole = whole_backtest(
            backend_for(principal),
            lambda so_far: bar.update(task, completed=so_far.cases),
            **fields,
        )
    show(whole, as_json, _render_backtest)


def _render_backtest(result: "Backtest") -> Iterator[RenderableType]:
    from mindprint.memory.text.wording import clip, one_line

    yield plain(f"Answered {result.answered:,} of {counted(result.cases, 'case')}.", "bold")
    if not result.answered:
        return
    baseline = result.baseline
    yield plain(f"Right: {_share(result)}", "bold")
    yield (
        f"{_BASELINES[baseline.kind]}: {baseline.on_answered:.0%} of those, "
        f"{baseline.on_all:.0%} of all"
    )
    for title, groups in (("By basis", result.by_basis), ("By confidence", result.by_confidence)):
        yield heading(title)
        yield from (indented(f"{e.label:<14} {_share(e)}") for e in groups if e.answered)
    if result.misses:
        yield heading("Misses")
    for miss in result.misses:
        yield f"{miss.time:%Y-%m-%d} {clip(one_line(miss.question), 200)}"
        said = f"They chose “{miss.options[miss.expected]}”, not “{miss.options[miss.choice]}”"
        yield indented(f"{said} ({miss.basis}, {miss.confidence:.2f})", "dim")


def _share(tally: "Tally") -> str:
    low, high = tally.interval or (0, 1)
    share = f"{tally.right / tally.answered:.0%}"
    return f"{tally.right} of {tally.answered}, {share} (95% interval {low:.0%} to {high:.0%})"


@app.command(rich_help_panel="Ask")
def retrieve(
    question: str,
    top_n: Annotated[int, typer.Option(metavar="N", help="How many entries and messages.")] = 10,
    asker: Asker = None,
    scope: AskerScope = None,
    department: AskerDepartment = None,
    context: AskerContext = None,
    max_tokens: Annotated[
        int | None, typer.Option(metavar="N", help="The most that `context` in --json may take.")
    ] = None,
    as_of: AsOf = None,
    principal: Principal = None,
    as_json: AsJson = False,
) -> None:
    """Show what they have said, and how they reason, about a question."""
    from mindprint.entrypoints.api.routes.retrieve import RETRIEVE

    who = {"name": asker, "scope": scope, "department": department, "context": context}
    fields = {"question": question, "top_n": top_n, "max_tokens": max_tokens, "as_of": as_of}
    found = call(principal, RETRIEVE, **fields, asker=who if any(who.values()) else None)
    show(found, as_json, render_retrieval)


def render_retrieval(retrieval: "Retrieval") -> Iterator[RenderableType]:
    from mindprint.entrypoints.cli.rendering import render_entry, render_fact, render_pattern
    from mindprint.memory.text.wording import clip, one_line

    yield heading("What they think")
    for entry in retrieval.entries:
        yield from render_entry(entry)
    if not retrieval.entries:
        yield "No entry bears on this.\n"
    if retrieval.facts:
        yield heading("Facts")
    for fact in retrieval.facts:
        yield from render_fact(fact)
    yield heading("How they reason")
    for pattern in retrieval.patterns:
        yield from render_pattern(pattern)
    if retrieval.messages:
        yield heading("Source messages")
    for message in retrieval.messages[:_SHOWN_MESSAGES]:
        lead = plain(f"{message.time:%Y-%m-%d} {message.speaker}: ", "dim")
        yield lead + plain(clip(one_line(message.text), 240))
