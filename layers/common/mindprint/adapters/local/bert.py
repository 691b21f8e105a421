"""Runs a BERT model from its published safetensors, with numpy.

This serves the optional embedders. It needs neither torch nor an exported graph for each of them.
"""

import json
from collections.abc import Iterator, Sequence
from functools import cache
from threading import Lock

import numpy as np
from tokenizers import Encoding, Tokenizer

from mindprint.adapters.local.hub import model_file
from mindprint.adapters.local.runtime import Tokens, batches
from mindprint.adapters.local.safetensors import mapped
from mindprint.errors import Unavailable
from mindprint.ports.embedder import Vectors

_LONGEST_TOKENS = 256
_WORDS = "embeddings.word_embeddings.weight"
_loading = Lock()


def load(repository: str) -> "Bert":
    with _loading:
        return _loaded(repository)


@cache
def _loaded(repository: str) -> "Bert":
    return Bert(repository)


class Bert:
    def __init__(self, repository: str) -> None:
        config = json.loads(model_file(repository, "config.json").read_bytes())
        if (config.get("model_type"), config.get("hidden_act")) != ("bert", "gelu"):
            raise Unavailable(f"{repository} is not a BERT model, so it cannot run locally.")
        stored = mapped(model_file(repository, "model.safetensors"))
        weights = {name.removeprefix("bert."): each for name, each in stored.items()}
        if _WORDS not in weights:
            raise Unavailable(f"{repository} has no float32 weights, so it cannot run locally.")
        # A product is slow on numbers that the file does not align. Words are only looked up.
        self._weights = {
            k: v if k == _WORDS else np.require(v, None, "A") for k, v in weights.items()
        }
        self.width: int = config["hidden_size"]
        self._heads, self._layers = config["num_attention_heads"], config["num_hidden_layers"]
        self._epsilon = config["layer_norm_eps"]
        self.tokenizer = Tokenizer.from_file(str(model_file(repository, "tokenizer.json")))
        self.tokenizer.no_padding()
        self.tokenizer.enable_truncation(min(_LONGEST_TOKENS, config["max_position_embeddings"]))

    def run(self, encodings: Sequence[Encoding]) -> Iterator[tuple[list[int], Vectors, Tokens]]:
        """For each batch: its places in `encodings`, the last layer's states, and the mask."""
        for places, tokens, mask in batches(encodings):
            states = self._normed(
                "embeddings",
                self._weights[_WORDS][tokens]
                + self._weights["embeddings.token_type_embeddings.weight"][0]
                + self._weights["embeddings.position_embeddings.weight"][: tokens.shape[1]],
            )
            hidden = np.where(mask, 0, -1e4).astype(np.float32)[:, None, None, :]
            for number in range(self._layers):
                states = self._layer(f"encoder.layer.{number}", states, hidden)
            yield places, states, mask

    def _linear(self, name: str, states: Vectors) -> Vectors:
        flat = states.reshape(-1, states.shape[-1]) @ self._weights[f"{name}.weight"].T
        flat += self._weights[f"{name}.bias"]
        return flat.reshape(*states.shape[:-1], -1)

    def _layer(self, name: str, states: Vectors, hidden: Vectors) -> Vectors:
        query, key, value = (
            self._linear(f"{name}.attention.self.{part}", states)
            .reshape(*states.shape[:2], self._heads, -1)
            .swapaxes(1, 2)
            for part in ("query", "key", "value")
        )
        attention = query @ key.swapaxes(2, 3) * query.shape[-1] ** -0.5 + hidden
        attention = np.exp(attention - attention.max(axis=-1, keepdims=True))
        attended = attention @ value / attention.sum(axis=-1, keepdims=True)
        states = self._added(
            f"{name}.attention.output", attended.swapaxes(1, 2).reshape(states.shape), states
        )
        wide = _gelu(self._linear(f"{name}.intermediate.dense", states))
        return self._added(f"{name}.output", wide, states)

    def _added(self, name: str, change: Vectors, states: Vectors) -> Vectors:
        return self._normed(name, self._linear(f"{name}.dense", change) + states)

    def _normed(self, name: str, states: Vectors) -> Vectors:
        states = states - states.mean(axis=-1, keepdims=True)
        states /= np.sqrt((states * states).mean(axis=-1, keepdims=True) + self._epsilon)
        states *= self._weights[f"{name}.LayerNorm.weight"]
        states += self._weights[f"{name}.LayerNorm.bias"]
        return np.asarray(states, dtype=np.float32)


def _gelu(states: Vectors) -> Vectors:
    """By the usual approximation, since numpy has no erf."""
    gate = np.tanh(states * (0.7978846 + 0.0356774 * states * states))
    return np.asarray(0.5 * states * (1 + gate), dtype=np.float32)
