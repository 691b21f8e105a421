"""The few fitted numbers that turn the local models' outputs into verdicts on moves.

`tools/fit_move_model.py` fits them to the `fit` split of `seeds/labelled/`.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache, lru_cache
from pathlib import Path

import numpy as np

from mindprint.adapters.local.entailment import mean_states
from mindprint.adapters.local.paraphrase import meanings
from mindprint.adapters.local.subjects import with_subject, without_subject
from mindprint.ports.embedder import Vectors, normalised

WEIGHTS_FILE = Path(__file__).with_name("move_model.npz")
ALIGNED, OPPOSING, UNRELATED = range(3)
# Below this likeness, nothing that the entailment model says makes two moves one.
LEAST_LIKENESS = 0.2


@dataclass(frozen=True)
class Metric:
    """Compares moves by the kind of decision, and not by how it is put."""

    centre: Vectors
    damped: Vectors
    """The directions in which the wordings of one move differ most, such as person and register."""
    stressed: Vectors
    """Directions in which moves differ from each other."""

    def project(self, vectors: Vectors) -> Vectors:
        centred = vectors - self.centre
        plain = centred - (centred @ self.damped.T) @ self.damped
        return normalised(np.concatenate([plain, plain @ self.stressed.T], axis=-1))


@dataclass(frozen=True)
class MoveModel:
    """In each linear map, the last row is the intercept."""

    metric: Metric
    probe: Vectors
    """From a pair's reading to a score for each stance."""
    stance: Vectors
    """From likeness and those scores to the log odds of each stance."""
    style: Vectors
    """From a text's meaning to the log odds that it is only style."""

    def places(self, texts: Sequence[str]) -> Vectors:
        return self.metric.project(meanings_of(texts))

    def odds(self, likeness: float, read: Vectors) -> Vectors:
        """The log odds of ALIGNED, OPPOSING and UNRELATED, for one pair of wordings."""
        return linear(np.append(linear(read, self.probe), likeness), self.stance)

    def style_odds(self, text: str) -> float:
        return float(linear(meanings_of([text])[0], self.style))


@cache
def move_model() -> MoveModel:
    with np.load(WEIGHTS_FILE) as stored:
        arrays = {name: stored[name].astype(np.float32) for name in stored.files}
    metric = Metric(*(arrays.pop(name) for name in ("centre", "damped", "stressed")))
    return MoveModel(metric, **arrays)


def meanings_of(texts: Sequence[str]) -> Vectors:
    return meanings([without_subject(text) for text in texts])


def reading(first: str, second: str) -> Vectors:
    """What the entailment model makes of two moves, both ways round."""
    return _reading(*sorted((with_subject(first), with_subject(second))))


@lru_cache(maxsize=16384)
def _reading(first: str, second: str) -> Vectors:
    return np.asarray(mean_states([(first, second), (second, first)]).sum(axis=0))


def linear(inputs: Vectors, weights: Vectors) -> Vectors:
    return np.asarray(inputs @ weights[:-1] + weights[-1])
