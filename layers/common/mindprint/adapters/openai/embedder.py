"""Embeddings from an OpenAI-compatible server."""

from collections.abc import Sequence
from functools import partial

import numpy as np
import openai

from mindprint.adapters.openai.connection import Connection
from mindprint.errors import Unavailable
from mindprint.memory.batching import slices
from mindprint.memory.vectors import Vectors
from mindprint.runtime.ports.embedder import normalised

_BATCH = 64
# Well inside the input limit of the usual embedding models, in any script.
_LONGEST_TEXT = 2000


class OpenAiEmbedder:
    def __init__(self, model: str, connection: Connection) -> None:
        self.name = model
        self._connection = connection

    def embed(self, texts: Sequence[str]) -> Vectors:
        rows: list[list[float]] = []
        for batch in slices([text[:_LONGEST_TEXT] or " " for text in texts], _BATCH):
            rows += self._connection.call("MINDPRINT_EMBEDDING_MODEL", partial(self._rows, batch))
        if len(rows) != len(texts) or len(set(map(len, rows))) > 1 or not all(rows):
            raise Unavailable("The embedding server sent too few vectors, or of different sizes.")
        vectors = np.array(rows, dtype=np.float32)
        if not np.isfinite(vectors).all():
            raise Unavailable("The embedding server sent vectors that are not finite.")
        return normalised(vectors)

    def _rows(self, batch: list[str], client: openai.OpenAI) -> list[list[float]]:
        reply = client.embeddings.create(model=self.name, input=batch)
        self._connection.meter("embed", (reply.usage and reply.usage.prompt_tokens) or 0, 0)
        # Gemini leaves out an index of 0.
        return [each.embedding for each in sorted(reply.data, key=lambda row: row.index or 0)]
