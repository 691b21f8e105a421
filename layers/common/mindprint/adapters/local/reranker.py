"""Reads a question and a text together, with ms-marco-MiniLM-L6-v2."""

from collections.abc import Sequence

import numpy as np

from mindprint.adapters.local import bert
from mindprint.ports.embedder import Vectors

_MODEL = "cross-encoder/ms-marco-MiniLM-L6-v2"


class LocalReranker:
    def scores(self, question: str, texts: Sequence[str]) -> Vectors:
        model = bert.load(_MODEL)
        scores = np.zeros(len(texts), np.float32)
        for places, states, _ in model.run(
            [model.tokenizer.encode(question, each) for each in texts]
        ):
            pooled = np.tanh(model.linear("pooler.dense", states[:, 0]))
            scores[places] = model.linear("classifier", pooled)[:, 0]
        return scores
