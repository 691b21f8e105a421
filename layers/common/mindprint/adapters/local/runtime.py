"""What the local models share: session options, and batches of like length."""

import os
from collections.abc import Iterator, Sequence

import numpy as np
import onnxruntime
from numpy.typing import NDArray
from tokenizers import Encoding

Tokens = NDArray[np.int64]
_BATCH_TOKENS = 1024


def session_options() -> onnxruntime.SessionOptions:
    onnxruntime.disable_telemetry_events()
    options = onnxruntime.SessionOptions()
    options.log_severity_level = 3
    # Two models take turns on the same cores, so an idle one must not spin.
    options.add_session_config_entry("session.intra_op.allow_spinning", "0")
    if (threads := os.environ.get("OMP_NUM_THREADS", "")).isdigit():
        options.intra_op_num_threads = int(threads)
    return options


def batches(encodings: Sequence[Encoding]) -> Iterator[tuple[list[int], Tokens, Tokens]]:
    """Places in `encodings`, token ids and masks. Sorting by length keeps the padding small."""
    ids = [encoding.ids for encoding in encodings]
    left = sorted(range(len(ids)), key=lambda place: len(ids[place]))
    while left:
        width = len(ids[left[-1]])
        places = [left.pop() for _ in range(min(len(left), max(1, _BATCH_TOKENS // width)))]
        tokens = np.zeros((len(places), width), dtype=np.int64)
        mask = np.zeros_like(tokens)
        for row, place in enumerate(places):
            tokens[row, : len(ids[place])] = ids[place]
            mask[row, : len(ids[place])] = 1
        yield places, tokens, mask
