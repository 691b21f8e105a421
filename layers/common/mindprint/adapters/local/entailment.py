"""Whether one text follows from another, by nli-deberta-v3-small.

`entailment.onnx` is the model's graph without its weights (see tools/export_entailment_graph.py).
The published safetensors file is mapped into it, so nothing is converted and torch is not needed.
"""

import json
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from threading import Lock

import numpy as np
import onnxruntime
from tokenizers import Tokenizer

from mindprint.adapters.local.hub import model_file
from mindprint.adapters.local.runtime import batches, session_options
from mindprint.ports.embedder import Vectors

CONTRADICTION, ENTAILMENT, NEUTRAL = range(3)

_MODEL = "cross-encoder/nli-deberta-v3-small"
_WORD_EMBEDDINGS = "deberta.embeddings.word_embeddings.weight"
_LONGEST_TOKENS = 256
_loading = Lock()


@dataclass(frozen=True)
class _Loaded:
    tokenizer: Tokenizer
    session: onnxruntime.InferenceSession
    word_embeddings: Vectors


def logits(pairs: Sequence[tuple[str, str]]) -> Vectors:
    """One row for each (premise, hypothesis): contradiction, entailment, neutral."""
    with _loading:
        model = _load()
    rows = np.zeros((len(pairs), 3), dtype=np.float32)
    for places, tokens, mask in batches([model.tokenizer.encode(*pair) for pair in pairs]):
        inputs = {"embeddings": model.word_embeddings[tokens], "mask": mask}
        rows[places] = model.session.run(None, inputs)[0]
    return rows


def probabilities(pairs: Sequence[tuple[str, str]]) -> Vectors:
    rows = logits(pairs)
    raised = np.exp(rows - rows.max(axis=1, keepdims=True))
    return np.asarray(raised / raised.sum(axis=1, keepdims=True), dtype=np.float32)


@cache
def _load() -> _Loaded:
    tokenizer = Tokenizer.from_file(str(model_file(_MODEL, "tokenizer.json")))
    tokenizer.no_padding()
    tokenizer.enable_truncation(_LONGEST_TOKENS)
    weights = _mapped(model_file(_MODEL, "model.safetensors"))
    word_embeddings = weights.pop(_WORD_EMBEDDINGS)
    values = [onnxruntime.OrtValue.ortvalue_from_numpy(each) for each in weights.values()]
    options = session_options()
    options.add_external_initializers([f"model.{name}" for name in weights], values)
    graph = Path(__file__).with_name("entailment.onnx").read_bytes()
    session = onnxruntime.InferenceSession(graph, options, providers=["CPUExecutionProvider"])
    return _Loaded(tokenizer, session, word_embeddings)


def _mapped(path: Path) -> dict[str, Vectors]:
    """The float tensors of a safetensors file, left on disk until they are touched."""
    with path.open("rb") as file:
        header_size = int.from_bytes(file.read(8), "little")
        header = json.loads(file.read(header_size))
    return {
        name: np.asarray(
            np.memmap(
                path,
                dtype="<f4",
                mode="r",
                offset=8 + header_size + tensor["data_offsets"][0],
                shape=tuple(tensor["shape"]),
            )
        )
        for name, tensor in header.items()
        if tensor.get("dtype") == "F32"
    }
