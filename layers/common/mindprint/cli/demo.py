"""Runs the demo, in a scratch folder and with the local engine, whatever the settings say."""

from contextlib import closing
from pathlib import Path
from tempfile import TemporaryDirectory

from pydantic import BaseModel

from mindprint.api.routes.lists import PATTERNS, PatternsRequest
from mindprint.api.routes.retrieve import RETRIEVE
from mindprint.bundled import bundled_path
from mindprint.cli.jobs import follow
from mindprint.client.backend import open_backend
from mindprint.jobs.status import JobView
from mindprint.messages.inputs import MessageIn
from mindprint.patterns.views import PatternView
from mindprint.retrieval.views import Retrieval, RetrieveRequest
from mindprint.settings import Settings

_SPEAKER = "Noor"
_QUESTIONS = ("Should we switch to cheaper butter?",)


class Demonstration(BaseModel):
    job: JobView
    patterns: list[PatternView]
    questions: dict[str, Retrieval]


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
            patterns=backend.call(PATTERNS, PatternsRequest(status="confirmed")).patterns,
            questions={
                each: backend.call(RETRIEVE, RetrieveRequest(question=each)) for each in _QUESTIONS
            },
        )
