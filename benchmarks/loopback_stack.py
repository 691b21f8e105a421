"""The template's stack on moto and OpenSearch, with a scripted model, and one growing principal."""

import json
import os
import random
import subprocess
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from werkzeug.wrappers import Response

from benchmarks.capacity import CapacityMeter
from mindprint import Mindprint
from tests.support.builders import draft, message
from tests.support.loopback import serving
from tests.support.model_server import ModelServer
from tests.support.moto_server import serving_moto
from tests.support.opensearch import scratch_index
from tests.support.stack import deployed, sample_event
from tests.support.template import ROOT

_WIDTH = 1536
_WORDS_IN_A_MESSAGE = 35
_MOVES = [f"Weighs consideration{n} above all others when it conflicts" for n in range(10)]


class LoopbackStack:
    """Every fifth message gives an entry, which shows one of ten moves."""

    def __init__(self, stack: Any) -> None:
        self._stack, self._size = stack, 0
        self.meter = CapacityMeter()
        stack.aws.intercept = self.meter.measure
        os.environ.update(self.environment())

    def environment(self) -> dict[str, str]:
        return dict(self._stack.environment("retrieve"))

    def retrieve_event(self) -> dict[str, Any]:
        headers = {"authorization": f"Bearer {self._stack.key}"}
        return dict(sample_event("retrieve"), headers=headers)

    def grow_to(self, size: int) -> None:
        """In one call, learned by a worker that remembers nothing of earlier ones."""
        numbers, self._size = range(self._size, size), size
        with Mindprint() as mind:
            mind.observe(message(_text(n), f"m{n}", conversation_id=f"c{n // 50}") for n in numbers)
        self._stack.aws.requests.clear()


@contextmanager
def loopback_stack() -> Iterator[LoopbackStack]:
    os.environ.update(
        AWS_ACCESS_KEY_ID="testing",
        AWS_SECRET_ACCESS_KEY="testing",
        AWS_DEFAULT_REGION="us-east-1",
        AWS_EC2_METADATA_DISABLED="true",
    )
    search = subprocess.check_output([ROOT / "scripts" / "services", "url"], text=True).strip()
    model = ModelServer()
    model.on("extract_entries", _extract)
    model.intercept = _embed
    with (
        serving_moto() as moto,
        serving(model) as model_url,
        scratch_index(search) as index,
        deployed(None, moto, f"{model_url}/v1", search, index) as stack,
    ):
        yield LoopbackStack(stack)


def _text(number: int) -> str:
    chance = random.Random(number)
    words = " ".join(f"w{chance.randrange(5000)}" for _ in range(_WORDS_IN_A_MESSAGE))
    return f"Van {number}: {words}."


def _extract(data: dict[str, Any]) -> dict[str, Any]:
    own = {int(t["text"].split()[1].rstrip(":")): t for t in data["turns"] if t.get("number")}
    drafts = [
        draft(turn["text"], turn["number"], pattern_observation=_MOVES[number // 5 % len(_MOVES)])
        for number, turn in own.items()
        if number % 5 == 0
    ]
    return {"entries": drafts}


def _embed(body: dict[str, Any]) -> Response | None:
    """Dense, so that stored vectors compress no better than real ones. They mean nothing."""
    if "input" not in body:
        return None
    chances = map(random.Random, body["input"])
    data = [
        {"index": index, "embedding": [round(chance.gauss(0.3, 1), 4) for _ in range(_WIDTH)]}
        for index, chance in enumerate(chances)
    ]
    return Response(json.dumps({"data": data}), content_type="application/json")
