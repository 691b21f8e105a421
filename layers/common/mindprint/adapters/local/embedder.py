"""all-MiniLM-L6-v2, mean-pooled."""

from collections.abc import Sequence
from functools import cache
from threading import Lock

import numpy as np
import onnxruntime
from tokenizers import Tokenizer

from mindprint.adapters.local.hub import model_file
from mindprint.adapters.local.runtime import batches, session_options
from mindprint.ports.embedder import Vectors, normalised

_MODEL = "Xenova/all-MiniLM-L6-v2"
_WIDTH = 384
_LONGEST_TOKENS = 256
_loading = Lock()


class LocalEmbedder:
    @property
    def name(self) -> str:
        return _MODEL

    def embed(self, texts: Sequence[str]) -> Vectors:
        with _loading:
            tokenizer, session = _load()
        vectors = np.zeros((len(texts), _WIDTH), dtype=np.float32)
        for places, tokens, mask in batches([tokenizer.encode(text) for text in texts]):
            inputs = {"input_ids": tokens, "attention_mask": mask, "token_type_ids": mask * 0}
            states = session.run(None, inputs)[0]
            vectors[places] = np.einsum("btd,bt->bd", states, mask.astype(np.float32))
        return normalised(vectors)


@cache
def _load() -> tuple[Tokenizer, onnxruntime.InferenceSession]:
    tokenizer = Tokenizer.from_file(str(model_file(_MODEL, "tokenizer.json")))
    tokenizer.no_padding()
    tokenizer.enable_truncation(_LONGEST_TOKENS)
    weights = str(model_file(_MODEL, "onnx/model.onnx"))
    return tokenizer, onnxruntime.InferenceSession(
        weights, session_options(), providers=["CPUExecutionProvider"]
    )
