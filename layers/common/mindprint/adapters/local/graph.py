"""Builds an ONNX graph of a published encoder, with an adapter merged into its weights.

These models are published as safetensors alone, and exporting them would take torch. The graph
reads one text at a time, so there is no padding, and no text's result depends on another's.
"""

import os
from collections.abc import Mapping, Sequence
from functools import reduce
from pathlib import Path
from typing import Any, BinaryIO

import numpy as np
from numpy.typing import NDArray
from onnx import NodeProto, TensorProto, helper

from mindprint.adapters.local.architectures import (
    MOST_TOKENS,
    NAMES,
    deberta_distances,
    mpnet_bias,
)
from mindprint.adapters.local.checkpoint import Checkpoint
from mindprint.memory.vectors import Vectors

Operand = str | NDArray[Any] | list[int]
# The runtime maps these into memory, so they are kept apart from the graph.
_WEIGHTS_FILE, _ALIGNMENT = "weights", 4096
# Seven bits: with eight, products overflow on processors that lack VNNI.
_LARGEST_WEIGHT = 63
# A Hadamard matrix of order 64.
_ROTATION = (reduce(np.kron, [np.array([[1, 1], [1, -1]])] * 6) / 8).astype(np.float32)


def write_graph(
    file: Path, model: Checkpoint, adapter: Mapping[str, Vectors], *, exact: bool
) -> None:
    """Unless `exact`, products are taken in bytes, which is three times as fast."""
    with file.with_name(_WEIGHTS_FILE).open("wb") as weights:
        file.write_bytes(_EncoderGraph(model, adapter, weights, exact).serialised())


class _EncoderGraph:
    """From `words`, one vector a token, to `states`."""

    def __init__(
        self, model: Checkpoint, adapter: Mapping[str, Vectors], weights: BinaryIO, exact: bool
    ) -> None:
        self._model, self._adapter, self._weights, self._exact = model, adapter, weights, exact
        self._kind, self._heads = model.config["model_type"], model.config["num_attention_heads"]
        self._nodes: list[NodeProto] = []
        self._constants: list[TensorProto] = []

        self._length = self._op("Shape", "words", end=1)
        if self._kind == "mpnet":
            ends = self._op("Concat", self._length, self._length, axis=0)
            self._bias = self._op("Slice", mpnet_bias(model), [0, 0], ends, [1, 2])
        states = self._normed("embeddings.LayerNorm", "words")
        for number in range(model.config["num_hidden_layers"]):
            states = self._layer(f"encoder.layer.{number}", states)
        self._nodes.append(helper.make_node("Identity", [states], ["states"]))

    def serialised(self) -> bytes:
        shape = ["tokens", self._model.config["hidden_size"]]
        words, states = (
            helper.make_tensor_value_info(name, TensorProto.FLOAT, shape)
            for name in ("words", "states")
        )
        graph = helper.make_graph(self._nodes, "encoder", [words], [states], self._constants)
        sets = [helper.make_opsetid("", 20), helper.make_opsetid("com.microsoft", 1)]
        return bytes(helper.make_model(graph, ir_version=9, opset_imports=sets).SerializeToString())

    def _layer(self, layer: str, states: str) -> str:
        names = NAMES[self._kind]
        attended = self._dense([f"{layer}.{names.attended}"], self._attention(layer, states))
        states = self._normed(f"{layer}.{names.attended_norm}", self._op("Add", states, attended))
        wide = self._dense([f"{layer}.intermediate.dense"], states)
        fed = self._dense([f"{layer}.output.dense"], self._op("Gelu", wide, domain="com.microsoft"))
        return self._normed(f"{layer}.output.LayerNorm", self._op("Add", states, fed))

    def _attention(self, layer: str, states: str) -> str:
        op, is_deberta = self._op, self._kind == "deberta-v2"
        all_three = self._dense([f"{layer}.{n}" for n in NAMES[self._kind].projections], states)
        by_head = op(
            "Transpose", op("Reshape", all_three, [0, 3, self._heads, -1]), perm=[1, 2, 0, 3]
        )
        query, key, value = (op("Gather", by_head, np.array(part)) for part in range(3))
        scores = op("MatMul", query, op("Transpose", key, perm=[0, 2, 1]))
        if is_deberta:
            for_query, for_key = deberta_distances(self._model, layer)
            scores = op("Add", scores, self._by_distance(query, for_query))
            scores = op(
                "Add", scores, op("Transpose", self._by_distance(key, for_key), perm=[0, 2, 1])
            )
        width = self._model.config["hidden_size"] // self._heads * (3 if is_deberta else 1)
        scores = op("Mul", scores, np.array(width**-0.5, dtype=np.float32))
        if self._kind == "mpnet":
            scores = op("Add", scores, self._bias)
        mixed = op("MatMul", op("Softmax", scores), value)
        return op("Reshape", op("Transpose", mixed, perm=[1, 0, 2]), [0, -1])

    def _by_distance(self, states: str, table: Vectors) -> str:
        """Scores each word against each distance, then shears the rows into columns of words."""
        op, length = self._op, self._length
        first, last = op("Sub", [MOST_TOKENS], length), op("Add", [MOST_TOKENS], length)
        flat = op("Reshape", op("MatMul", states, op("Slice", table, first, last, [2])), [0, -1])
        rest = op("Slice", flat, length, [2 * MOST_TOKENS**2], [1])
        sheared = op("Reshape", rest, op("Concat", [0], length, [-1], axis=0))
        return op("Slice", sheared, [0], length, [2])

    def _dense(self, names: Sequence[str], states: str) -> str:
        op = self._op
        weights = np.concatenate([self._adapted(name) for name in names])
        bias = np.concatenate([self._model[f"{name}.bias"] for name in names])
        if self._exact:
            return op("Add", op("MatMul", states, weights.T), bias)
        # A few channels are huge, and would leave no precision for the rest. Rotating both sides
        # spreads them out and keeps the product: the error in the states falls from 17% to 5%.
        weights = (weights.reshape(-1, len(_ROTATION)) @ _ROTATION).reshape(weights.shape)
        rotated = op("MatMul", op("Reshape", states, [-1, len(_ROTATION)]), _ROTATION)
        states = op("Reshape", rotated, [-1, weights.shape[1]])
        steps = np.abs(weights).max(axis=1) / _LARGEST_WEIGHT
        rounded = np.rint(weights / steps[:, None]).astype(np.int8).T
        # A few tokens are huge too, so each is scaled by itself before it is rounded.
        peaks = op("ReduceMax", op("Abs", states), [1])
        scaled = op("Div", states, peaks)
        product = op("DynamicQuantizeMatMul", scaled, rounded, steps, domain="com.microsoft")
        return op("Add", op("Mul", product, peaks), bias)

    def _adapted(self, name: str) -> Vectors:
        weights = self._model[f"{name}.weight"]
        if f"{name}.down" in self._adapter:
            weights += self._adapter[f"{name}.up"].T @ self._adapter[f"{name}.down"].T
        return weights

    def _normed(self, name: str, states: str) -> str:
        gain, bias = self._model[f"{name}.weight"], self._model[f"{name}.bias"]
        epsilon = self._model.config["layer_norm_eps"]
        return self._op("LayerNormalization", states, gain, bias, epsilon=epsilon)

    def _op(self, kind: str, *operands: Operand, **attributes: Any) -> str:
        inputs = [each if isinstance(each, str) else self._constant(each) for each in operands]
        output = f"value{len(self._nodes)}"
        self._nodes.append(helper.make_node(kind, inputs, [output], **attributes))
        return output

    def _constant(self, given: NDArray[Any] | list[int]) -> str:
        name = f"constant{len(self._constants)}"
        array = np.array(given, dtype=np.int64) if isinstance(given, list) else given
        kind = helper.np_dtype_to_tensor_dtype(array.dtype)
        tensor = TensorProto(name=name, dims=array.shape, data_type=kind)
        if array.ndim > 1:
            tensor.data_location = TensorProto.EXTERNAL
            offset = self._weights.seek(-self._weights.tell() % _ALIGNMENT, os.SEEK_CUR)
            place = {"location": _WEIGHTS_FILE, "offset": offset, "length": array.nbytes}
            for key, value in place.items():
                tensor.external_data.add(key=key, value=str(value))
            self._weights.write(array.tobytes())
        else:
            tensor.raw_data = array.tobytes()
        self._constants.append(tensor)
        return name
