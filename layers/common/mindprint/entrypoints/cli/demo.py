"""Runs the demo, in a scratch folder and with the local engine, whatever the settings say."""

from collections.abc import Iterator
from contextlib import closing
from pathlib import Path
from tempfile import TemporaryDirectory

from pydantic import BaseModel
from rich.console import RenderableType

from mindprint.answers.views import Answer, AskRequest
from mindprint.entrypoints.api.routes.ask import ASK
from mindprint.entrypoints.api.routes.lists import PATTERNS, VOICE
from mindprint.entrypoints.cli.commands.ask import render_answer
from mindprint.entrypoints.cli.jobs import follow, render_job
from mindprint.entrypoints.cli.output import heading, plain
from mindprint.entrypoints.cli.rendering import render_pattern
from mindprint.entrypoints.client.backend import open_backend
from mindprint.memory.messages.inputs import MessageIn
from mindprint.memory.patterns.views import PatternView
from mindprint.runtime.bundled import bundled_path
from mindprint.runtime.settings import Settings
from mindprint.worker.status import JobView

_SPEAKER = "Noor"
_QUESTIONS = (
    AskRequest(question="Should we switch to the cheaper butter?"),
    AskRequest(question="Do we take cash?", options=["Yes", "No"]),
    AskRequest(
        question="We need a bigger mixer for a wedding contract. What do we do?",
        options=["Buy one outright at a discount", "Hire one by the week"],
    ),
    AskRequest(question="Where do you live?"),
    AskRequest(question="Do we open on Mondays?", options=["Yes", "No"]),
)


class Exchange(BaseModel):
    question: str
    options: list[str]
    answer: Answer


class Demonstration(BaseModel):
    job: JobView
    patterns: list[PatternView]
    voice: str
    exchanges: list[Exchange]


def demonstrate(principal: str | None) -> Demonstration:
    lines = bundled_path("seeds/demo.jsonl").read_text(encoding="utf-8").splitlines()
    with (
        TemporaryDirectory(prefix="mindprint-demo-") as folder,
        closing(open_backend(Settings(home=Path(folder)), principal)) as backend,
    ):
        job = follow(
            backend, backend.submit(map(MessageIn.model_validate_json, lines), [], [_SPEAKER])
        )
        return Demonstration(
            job=job,
            patterns=backend.call(PATTERNS, status="confirmed").patterns,
            voice=backend.call(VOICE).voice,
            exchanges=[
                Exchange(question=q.question, options=q.options or [], answer=backend.send(ASK, q))
                for q in _QUESTIONS
            ],
        )


def render_demonstration(shown: Demonstration) -> Iterator[RenderableType]:
    yield "These are chats of Noor, a fictional bakery owner, with her staff."
    yield from render_job(shown.job)
    yield ""
    yield heading("How she reasons")
    for pattern in shown.patterns:
        yield from render_pattern(pattern)
    yield heading("How she sounds")
    yield f"{shown.voice}\n"
    for exchange in shown.exchanges:
        yield heading(exchange.question)
        yield from (plain(f"  - {option}", "dim") for option in exchange.options)
        yield from render_answer(exchange.answer)
        yield ""
    yield plain("Now try your own: mindprint observe FILE --me NAME", "bold")
