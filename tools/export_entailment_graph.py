"""Write the weightless ONNX graph that the local engine runs its entailment model with.

The model is published as safetensors, and torch would add 3 GB to an install. So the graph ships
without weights, and Mindprint maps the published ones into it at run time. The word embeddings
(most of the file) stay outside the graph: rows are read from disk as they are needed.

Run it in an environment of its own, with torch, transformers, onnx and onnxscript:

    python tools/export_entailment_graph.py
"""

import io
import re
from pathlib import Path

import onnx
import torch
from transformers import AutoModelForSequenceClassification, AutoTokenizer

MODEL = "cross-encoder/nli-deberta-v3-small"
TARGET = Path(__file__).parents[1] / "layers/common/mindprint/adapters/local/entailment.onnx"
ADAPTED = re.compile(r"model\.deberta\.(encoder\.layer\..*(?:value_proj|dense))\.weight")
CHECK = ("We keep the old API because people rely on it.", "We remove the old API.")


class FromEmbeddings(torch.nn.Module):
    """The classifier, fed with embedded tokens in place of token ids."""

    def __init__(self, model: torch.nn.Module) -> None:
        super().__init__()
        self.model = model

    def forward(self, embeddings: torch.Tensor, mask: torch.Tensor) -> torch.Tensor:
        return self.model(inputs_embeds=embeddings, attention_mask=mask).logits


def export(model: torch.nn.Module) -> onnx.ModelProto:
    axes = {0: torch.export.Dim.DYNAMIC, 1: torch.export.Dim.DYNAMIC}
    example = (torch.randn(2, 24, model.config.hidden_size), torch.ones(2, 24, dtype=torch.int64))
    program = torch.onnx.export(
        FromEmbeddings(model).eval(),
        example,
        input_names=["embeddings", "mask"],
        output_names=["logits"],
        dynamic_shapes=(axes, axes),
        dynamo=True,
        optimize=False,
    )
    return onnx.load(io.BytesIO(program.model_proto.SerializeToString()))


def strip(graph: onnx.ModelProto, published: set[str]) -> None:
    """Replace each published weight by a placeholder, and drop the exporter's stack traces."""
    used = {name for node in graph.graph.node for name in node.input}
    for tensor in list(graph.graph.initializer):
        if tensor.name not in used:
            graph.graph.initializer.remove(tensor)
        elif tensor.name.removeprefix("model.") in published:
            tensor.ClearField("raw_data")
            tensor.data_location = onnx.TensorProto.EXTERNAL
            tensor.external_data.add(key="location", value="model.safetensors")
    del graph.graph.value_info[:]
    parts = graph.graph
    for part in (graph, parts, *parts.node, *parts.initializer, *parts.input, *parts.output):
        del part.metadata_props[:]
        part.ClearField("doc_string")


def expose_states(graph: onnx.ModelProto) -> None:
    """The last layer's states become a second output, for the stance judge to read."""
    last = [node for node in graph.graph.node if node.op_type == "LayerNormalization"][-1].output[0]
    for node in graph.graph.node:
        for names in (node.input, node.output):
            names[:] = ["states" if name == last else name for name in names]
    states = onnx.helper.make_tensor_value_info("states", onnx.TensorProto.FLOAT, None)
    graph.graph.output.append(states)


def add_adapter_inputs(graph: onnx.ModelProto) -> None:
    """So that one session, with one copy of the weights, runs with an adapter and without."""
    layer_of = {
        node.output[0]: found[1]
        for node in graph.graph.node
        if node.op_type == "Transpose" and (found := ADAPTED.fullmatch(node.input[0]))
    }
    make, nodes = onnx.helper.make_node, []
    for node in graph.graph.node:
        if node.op_type != "MatMul" or not (layer := layer_of.get(node.input[1])):
            nodes.append(node)
            continue
        down, up, plain, narrow, change = (
            f"{layer}.{part}" for part in ("down", "up", "plain", "narrow", "change")
        )
        nodes += [
            make("MatMul", node.input, [plain]),
            make("MatMul", [node.input[0], down], [narrow]),
            make("MatMul", [narrow, up], [change]),
            make("Add", [plain, change], node.output),
        ]
        graph.graph.input.extend(
            onnx.helper.make_tensor_value_info(name, onnx.TensorProto.FLOAT, [None, None])
            for name in (down, up)
        )
    graph.graph.ClearField("node")
    graph.graph.node.extend(nodes)


def main() -> None:
    model = AutoModelForSequenceClassification.from_pretrained(MODEL).eval()
    graph = export(model)
    strip(graph, {name for name, _ in model.named_parameters()})
    expose_states(graph)
    add_adapter_inputs(graph)
    TARGET.write_bytes(graph.SerializeToString())
    with torch.no_grad():
        logits = model(**AutoTokenizer.from_pretrained(MODEL)(*CHECK, return_tensors="pt")).logits
    print(f"Wrote {TARGET.name}. Torch's logits for {CHECK}: {logits[0].tolist()}")


if __name__ == "__main__":
    main()
