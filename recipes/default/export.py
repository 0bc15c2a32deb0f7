"""Write the trained word network as an int8 ONNX graph, in ONNX Runtime's fused operators."""

import tempfile
from pathlib import Path

import numpy as np
import onnx
import torch
from onnx import TensorProto, helper, numpy_helper
from onnxruntime.quantization import QuantType, quantize_dynamic

from recipes.default.network import HEADS, LEVELS, WIDTH, WordNetwork


class Graph:
    """Collects nodes. An input is the name of an earlier result, or an array to store."""

    def __init__(self) -> None:
        self.nodes: list[onnx.NodeProto] = []
        self.weights: list[TensorProto] = []

    def add(self, operator: str, *inputs: str | np.ndarray, name: str = "", **attributes: object) -> str:
        names = []
        for value in inputs:
            if isinstance(value, np.ndarray):
                self.weights.append(numpy_helper.from_array(value, f"w{len(self.weights)}"))
            names.append(value if isinstance(value, str) else self.weights[-1].name)
        name = name or f"n{len(self.nodes)}"
        domain = "com.microsoft" if operator in ("Attention", "BiasGelu") else ""
        self.nodes.append(helper.make_node(operator, names, [name], name=name, domain=domain, **attributes))
        return name


def export(network: WordNetwork) -> bytes:
    """The graph takes `tokens`, `cues` and `positions`, each (1, length), and gives log `marks`."""
    state = {name: value.float().cpu().numpy() for name, value in network.state_dict().items()}
    add = (graph := Graph()).add

    def normalised(first: str, second: str, norm: str) -> str:
        scale, shift = state[f"{norm}.LayerNorm.weight"], state[f"{norm}.LayerNorm.bias"]
        return add("LayerNormalization", add("Add", first, second), scale, shift, epsilon=1e-12)

    def residual(skipped: str, values: str, part: str) -> str:
        projected = add("MatMul", values, state[f"{part}.dense.weight"].T)
        return normalised(add("Add", projected, state[f"{part}.dense.bias"]), skipped, part)

    def halved(weights: np.ndarray) -> str:
        return add("Cast", weights.astype(np.float16), to=TensorProto.FLOAT)

    # A byte holds two of an embedding's codes, and is looked up in a table of all pairs of levels.
    packed = 16 * network.token_codes[:, ::2] + network.token_codes[:, 1::2]
    pairs = torch.cartesian_prod(LEVELS, LEVELS).numpy()
    tokens = add("Gather", pairs, add("Cast", add("Gather", packed, "tokens"), to=TensorProto.INT32))
    tokens = add("Reshape", tokens, np.array([1, -1, WIDTH]))
    tokens = add("Mul", tokens, add("Gather", halved(network.token_scales), "tokens"))
    places = state["encoder.embeddings.position_embeddings.weight"]
    places = places + state["encoder.embeddings.token_type_embeddings.weight"][0]
    context = add("Add", add("Gather", halved(places), "positions"), add("Gather", state["cues"], "cues"))
    states = normalised(tokens, context, "encoder.embeddings")
    for number in range(network.encoder.config.num_hidden_layers):
        layer = f"encoder.encoder.layer.{number}"
        weights, biases = (
            np.concatenate(
                [state[f"{layer}.attention.self.{part}.{kind}"] for part in ("query", "key", "value")]
            )
            for kind in ("weight", "bias")
        )
        attended = add("Attention", states, weights.T, biases, num_heads=HEADS)
        states = residual(states, attended, f"{layer}.attention.output")
        widened = add("MatMul", states, state[f"{layer}.intermediate.dense.weight"].T)
        states = residual(
            states, add("BiasGelu", widened, state[f"{layer}.intermediate.dense.bias"]), f"{layer}.output"
        )
    across = add("Transpose", states, perm=[0, 2, 1])
    hidden = add("Conv", across, halved(state["hidden.weight"]), state["hidden.bias"], pads=[1, 1])
    marks = add("Conv", add("Relu", hidden), state["marks.weight"][..., None], state["marks.bias"])
    add("LogSoftmax", add("Transpose", marks, perm=[0, 2, 1]), name="marks")

    inputs = [
        helper.make_tensor_value_info(n, TensorProto.INT64, [1, "length"])
        for n in ("tokens", "cues", "positions")
    ]
    output = helper.make_tensor_value_info(
        "marks", TensorProto.FLOAT, [1, "length", len(state["marks.bias"])]
    )
    model = helper.make_model(
        helper.make_graph(graph.nodes, "words", inputs, [output], graph.weights),
        opset_imports=[helper.make_opsetid("", 17), helper.make_opsetid("com.microsoft", 1)],
        ir_version=8,
    )
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "network.onnx"
        # Seven-bit weights cannot overflow the 16-bit sums of processors without VNNI.
        quantize_dynamic(
            model,
            path,
            op_types_to_quantize=["MatMul", "Attention"],
            per_channel=True,
            reduce_range=True,
            weight_type=QuantType.QInt8,
            extra_options={"DefaultTensorType": TensorProto.FLOAT},
        )
        return path.read_bytes()
