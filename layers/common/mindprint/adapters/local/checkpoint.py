"""A published model's files, from the Hugging Face cache or downloaded the first time."""

import json
import os
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
from tokenizers import Tokenizer

from mindprint.errors import Unavailable
from mindprint.memory.vectors import Vectors

MINILM = "Xenova/all-MiniLM-L6-v2"
MULTILINGUAL = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
MPNET = "sentence-transformers/all-mpnet-base-v2"
DEBERTA = "MoritzLaurer/DeBERTa-v3-base-mnli-fever-anli"
LARGE_DEBERTA = "MoritzLaurer/DeBERTa-v3-large-mnli-fever-anli-ling-wanli"
SMALL_DEBERTA = "cross-encoder/nli-deberta-v3-small"
# An adapter fits only the very weights that it was trained on, and stored vectors likewise.
_REVISIONS = {
    MINILM: "751bff37182d3f1213fa05d7196b954e230abad9",
    MULTILINGUAL: "e8f8c211226b894fcb81acc59f3b34ba3efd5f42",
    MPNET: "e8c3b32edf5434bc2275fc9bab85f82640a19130",
    DEBERTA: "6f5cf0a2b59cabb106aca4c287eed12e357e90eb",
    LARGE_DEBERTA: "b3546ea6b0346eb6f8d5d68b13c7dc6d0376b3d7",
    SMALL_DEBERTA: "fa2804872c3b4bd748f38c0185cc85775361e735",
}
_TYPES = {"F32": "<f4", "F16": "<f2"}


def model_file(repository: str, name: str) -> Path:
    """A cached file is used without asking the network."""
    os.environ.setdefault("HF_HUB_DISABLE_TELEMETRY", "1")
    from huggingface_hub import hf_hub_download, try_to_load_from_cache

    revision = _REVISIONS.get(repository)
    if isinstance(cached := try_to_load_from_cache(repository, name, revision=revision), str):
        return Path(cached)
    try:
        return Path(hf_hub_download(repository, name, revision=revision))
    except Exception as error:  # The hub raises those of its HTTP client, and more.
        raise Unavailable(
            f"The model {repository} is not cached and could not be downloaded "
            f"({type(error).__name__}). Connect to the internet once and run this again, or copy "
            "the Hugging Face cache (~/.cache/huggingface, or HF_HOME) from a machine that has it. "
            "Nothing you observed is lost."
        ) from error


def load_tokenizer(repository: str) -> Tokenizer:
    tokenizer = Tokenizer.from_file(str(model_file(repository, "tokenizer.json")))
    tokenizer.no_padding()
    tokenizer.no_truncation()
    return tokenizer


class Checkpoint:
    """Reads safetensors by offset: the library would hold a 400 MB table of words in memory."""

    def __init__(self, repository: str) -> None:
        self.config: dict[str, Any] = json.loads(model_file(repository, "config.json").read_bytes())
        self._path = model_file(repository, "model.safetensors")
        self.revision = self._path.parent.name
        with self._path.open("rb") as file:
            size = int.from_bytes(file.read(8), "little")
            header = json.loads(file.read(size))
        self._start = 8 + size
        self._tensors = {
            name.removeprefix("deberta.").removeprefix("bert."): tensor
            for name, tensor in header.items()
            if tensor.get("dtype") in _TYPES
        }

    def __contains__(self, name: str) -> bool:
        return name in self._tensors

    def __getitem__(self, name: str) -> Vectors:
        return np.array(self._mapped(name), dtype=np.float32)

    def rows(self, name: str, numbers: list[int]) -> Vectors:
        return np.asarray(self._mapped(name)[numbers], dtype=np.float32)

    def _mapped(self, name: str) -> NDArray[np.floating]:
        tensor = self._tensors[name]
        offset = self._start + tensor["data_offsets"][0]
        return np.memmap(self._path, _TYPES[tensor["dtype"]], "r", offset, tuple(tensor["shape"]))
