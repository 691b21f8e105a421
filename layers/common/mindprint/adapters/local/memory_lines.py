"""Tells by meaning what a line or a heading of a memory file is about.

Two logistic regressions over sentence embeddings, fitted by tools/fit_memory_lines.py.
"""

from collections.abc import Sequence
from functools import cache
from pathlib import Path
from typing import Any, Literal

import numpy as np

from mindprint.adapters.local.embedder import LocalEmbedder
from mindprint.ports.embedder import Vectors
from mindprint.signals.checks.phrasing import DOUBT, WANT

WEIGHTS = Path(__file__).with_name("memory_lines.npz")
# An embedding is mostly about topic, so how a line is phrased gets columns of its own.
_PHRASING_WEIGHT = 0.4


def features(texts: Sequence[str]) -> Vectors:
    phrasing = [[bool(WANT.search(text)), bool(DOUBT.search(text))] for text in texts]
    columns = _PHRASING_WEIGHT * np.array(phrasing, dtype=np.float32)
    return np.hstack([LocalEmbedder().embed([text.rstrip(".") for text in texts]), columns])


def chances(head: Literal["line", "heading"], texts: Sequence[str]) -> list[dict[str, float]]:
    """A line is a fact, want, vague, sensitive or other; a heading is own, others or agent."""
    if not texts:
        return []
    weights, classes = _fitted()[f"{head}_weights"], _fitted()[f"{head}_classes"].tolist()
    raised = np.exp(features(texts) @ weights[:-1] + weights[-1])
    return [dict(zip(classes, (row / row.sum()).tolist(), strict=True)) for row in raised]


@cache
def _fitted() -> dict[str, Any]:
    with np.load(WEIGHTS) as stored:
        return dict(stored)
