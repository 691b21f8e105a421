"""The one way to run a local model: a published encoder and an adapter, on ONNX Runtime."""

import os
from collections.abc import Sequence
from functools import cache
from pathlib import Path
from threading import RLock

import numpy as np
import onnxruntime
from tokenizers import Tokenizer

from mindprint.adapters.local.architectures import MOST_TOKENS, NAMES, position_vectors
from mindprint.adapters.local.checkpoint import Checkpoint, load_tokenizer
from mindprint.adapters.local.compiled import compiled
from mindprint.errors import Unavailable
from mindprint.memory.vectors import Vectors
from mindprint.runtime.ports.embedder import normalised

WEIGHTS = Path(__file__).with_name("weights")
_WORDS = "embeddings.word_embeddings.weight"
_loading = RLock()


class Encoder:
    """`adapter` names a file in `weights/`: a low-rank change to each layer, and a linear head."""

    def __init__(self, repository: str, adapter: str | None, exact: bool) -> None:
        self.checkpoint = model = Checkpoint(repository)
        is_known = model.config.get("model_type") in NAMES
        if not (is_known and model.config.get("hidden_act") == "gelu" and _WORDS in model):
            raise Unavailable(f"{repository} is not a BERT model, so it cannot run locally.")
        self.tokenizer = tokenizer(repository)
        trained = trained_weights(adapter) if adapter else {}
        self._head = trained.get("head", np.empty(0, dtype=np.float32))
        self._positions = position_vectors(model)
        graph = compiled(adapter or repository, model, trained, exact=exact)
        self._session = onnxruntime.InferenceSession(
            graph, session_options(), providers=["CPUExecutionProvider"]
        )

    def states(self, tokens: list[int]) -> Vectors:
        """One row for each token. Of too many, those before the closing one are dropped."""
        tokens = [*tokens[:-1][: len(self._positions) - 1], tokens[-1]]
        words = self.checkpoint.rows(_WORDS, tokens) + self._positions[: len(tokens)]
        return np.asarray(self._session.run(None, {"words": words})[0])

    def meanings(self, texts: Sequence[str]) -> Vectors:
        """One unit vector for each text."""
        means = [self.states(self.tokenizer.encode(text).ids).mean(axis=0) for text in texts]
        return normalised(np.array(means, np.float32).reshape(len(texts), self._positions.shape[1]))

    def pair_states(self, first: str, second: str) -> Vectors:
        return self.states(pair_tokens(self.tokenizer, first, second))

    def scores(self, states: Vectors) -> Vectors:
        """The adapter's head: log odds of its classes."""
        return linear(states, self._head)


def encoder(repository: str, adapter: str | None = None, *, exact: bool = False) -> Encoder:
    with _loading:
        return _encoder(repository, adapter, exact)


def tokenizer(repository: str) -> Tokenizer:
    with _loading:
        return _tokenizer(repository)


_encoder, _tokenizer = cache(Encoder), cache(load_tokenizer)


def pair_tokens(words: Tokenizer, first: str, second: str) -> list[int]:
    """If they are too long together, the longer is cut."""
    one, two = words.encode(first).ids, words.encode(second).ids[1:]
    room = max(MOST_TOKENS // 2, MOST_TOKENS - len(two))
    one = [*one[:-1][: room - 1], one[-1]]
    return [*one, *two[:-1][: MOST_TOKENS - len(one) - 1], two[-1]]


def trained_weights(name: str) -> dict[str, Vectors]:
    with np.load(WEIGHTS / f"{name}.npz") as stored:
        return {part: stored[part].astype(np.float32) for part in stored.files}


def session_options() -> onnxruntime.SessionOptions:
    onnxruntime.disable_telemetry_events()
    options = onnxruntime.SessionOptions()
    options.log_severity_level = 3
    # Several models take turns on the same cores, so an idle one must not spin.
    options.add_session_config_entry("session.intra_op.allow_spinning", "0")
    if (threads := os.environ.get("OMP_NUM_THREADS", "")).isdigit():
        options.intra_op_num_threads = int(threads)
    return options


def linear(inputs: Vectors, weights: Vectors) -> Vectors:
    """The last row of `weights` is the intercept."""
    return np.asarray(inputs @ weights[:-1] + weights[-1])


def softmax(rows: Vectors) -> Vectors:
    raised = np.exp(rows - rows.max(axis=-1, keepdims=True))
    return np.asarray(raised / raised.sum(axis=-1, keepdims=True), dtype=np.float32)
