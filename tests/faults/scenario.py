"""Models whose replies follow from their input alone, and a proxy that breaks one call."""

import zlib
from dataclasses import replace

import numpy as np

from mindprint.errors import Unavailable
from mindprint.memory.entries.tasks import ExtractEntries, JudgeEntry
from mindprint.memory.patterns.tasks import ClassifyMove, JudgeStance, RefineTemplate
from mindprint.runtime.ports.embedder import normalised
from mindprint.runtime.ports.shortlist import EmbedderOrder
from tests.support.builders import draft
from tests.support.scripted_engine import ScriptedEngine

MOVE = "Pays more for the reversible option while the need is unproven"
PORTS = ("store", "index", "queue", "engine", "embedder")


class BagOfWords:
    name = "all-minilm-l6-v2 stand-in"

    def embed(self, texts):
        vectors = np.zeros((len(texts), 64), np.float32)
        for row, text in enumerate(texts):
            for word in text.lower().split():
                vectors[row, zlib.crc32(word.strip(".,?").encode()) % 64] += 1
        return normalised(vectors)


def with_plain_models(services):
    engine = ScriptedEngine()
    engine.on(ExtractEntries, extract)
    engine.on(JudgeEntry, _judge_entry)
    engine.on(JudgeStance, _judge_stance)
    engine.on(ClassifyMove, {"reasoning": "", "kind": "move"})
    engine.on(RefineTemplate, {"template": None})
    return replace(services, engine=engine, embedder=BagOfWords(), shortlist=EmbedderOrder)


def extract(task):
    own = (turn for turn in task.turns if turn.number and "because" in turn.text)
    return {"entries": [draft(each.text, each.number, pattern_observation=MOVE) for each in own]}


def _judge_entry(task):
    known, new = (each.position.replace("not ", "") for each in (task.earlier, task.later))
    if known != new:
        return {"reasoning": "", "verdict": "unrelated"}
    return {"reasoning": "", "verdict": "same" if task.earlier == task.later else "contradiction"}


def _judge_stance(task):
    is_about_it = "reversible" in task.pattern and "reversible" in task.observation
    stance = "opposing" if "Skips" in task.observation else "aligned"
    return {"reasoning": "", "stance": stance if is_about_it else "unrelated"}


class Killed(BaseException):
    """The process is gone: no handler of its own gets to make another call."""


class Saboteur:
    """Counts the calls to all ports, and spoils the one numbered `at`.

    `refused`: it fails with no effect. `reply lost`: it has its effect, then fails.
    `killed`: it has its effect, and no later call is made.
    """

    WAYS = ("refused", "reply lost", "killed")

    def __init__(self, at=None, way=None):
        self.calls = []
        self._at, self._way = at, way

    def upon(self, services):
        return replace(services, **{n: _Proxy(n, getattr(services, n), self) for n in PORTS})

    def call(self, name, method):
        number = len(self.calls)
        if self._way == "killed" and number > self._at:
            raise Killed
        self.calls.append(name)
        if number != self._at:
            return method()
        if self._way != "refused":
            method()
        raise Killed if self._way == "killed" else Unavailable(f"{name} is down.")


class _Proxy:
    def __init__(self, port, real, saboteur):
        self._port, self._real, self._saboteur = port, real, saboteur

    def __getattr__(self, name):
        found = getattr(self._real, name)
        if not callable(found):
            return found
        return lambda *a, **k: self._saboteur.call(f"{self._port}.{name}", lambda: found(*a, **k))
