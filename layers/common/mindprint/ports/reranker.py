"""Judges how well texts answer a question, more slowly and better than vectors can."""

from collections.abc import Sequence
from typing import Protocol

from mindprint.ports.embedder import Vectors


class Reranker(Protocol):
    def scores(self, question: str, texts: Sequence[str]) -> Vectors:
        """One logit for each text. Raises Unavailable if the model cannot be had."""
