"""Write the trained word network as an int8 ONNX graph, in ONNX Runtime's fused operators."""

import tempfile
from pathlib import Path

import onnx
import torch
from onnx import TensorProto, helper, numpy_helper
from onnxruntime.quantization import QuantType, quantize_dynamic
from torch import Tensor, nn

from prososeg.models.reader import WINDOW
from recipes.default.encoders import HEADS, WIDTH, Bert, ModernBert
from recipes.default.network import LEVELS, WordNetwork

_FUSED = ("Attention", "BiasGelu", "MultiHeadAttention", "QuickGelu", "RotaryEmbedding")


class Graph:
    """Collects nodes. An input is the name of an earlier result, or a tensor to store."""

    def __init__(self) -> None:
        self.nodes: list[onnx.NodeProto] = []
        self.weights: list[TensorProto] = []

    def add(self, operator: str, *inputs: str | Tensor, name: str = "", **attributes: object) -> str:
        names = []
        for value in inputs:
            if isinstance(value, Tensor):
                self.weights.append(
                    numpy_helper.from_array(value.detach().cpu().numpy(), f"w{len(self.weights)}")
                )
            names.append(value if isinstance(value, str) else self.weights[-1].name)
        name = name or f"n{len(self.nodes)}"
        domain = "com.microsoft" if operator in _FUSED else ""
        self.nodes.append(helper.make_node(operator, names, [name], name=name, domain=domain, **attributes))
        return name

    def halved(self, weights: Tensor) -> str:
        return self.add("Cast", weights.half(), to=TensorProto.FLOAT)

    def normalised(self, states: str, norm: nn.LayerNorm) -> str:
        return self.add("LayerNormalization", states, *norm.parameters(), epsilon=norm.eps)


def _bert(graph: Graph, encoder: Bert, embedded: str) -> str:
    add, embeddings = graph.add, encoder.embeddings

    def residual(skipped: str, values: str, part: nn.Module) -> str:
        projected = add("Add", add("MatMul", values, part.dense.weight.T), part.dense.bias)
        return graph.normalised(add("Add", projected, skipped), part.LayerNorm)

    places = graph.halved(embeddings.position_embeddings.weight + embeddings.token_type_embeddings.weight[0])
    states = graph.normalised(add("Add", embedded, add("Gather", places, "positions")), embeddings.LayerNorm)
    for layer in encoder.encoder.layer:
        parts = [getattr(layer.attention.self, part) for part in ("query", "key", "value")]
        weights, biases = torch.cat([part.weight for part in parts]), torch.cat([part.bias for part in parts])
        attended = add("Attention", states, weights.T, biases, num_heads=HEADS)
        states = residual(states, attended, layer.attention.output)
        dense = layer.intermediate.dense
        widened = add("BiasGelu", add("MatMul", states, dense.weight.T), dense.bias)
        states = residual(states, widened, layer.output)
    return states


def _modern_bert(graph: Graph, encoder: ModernBert, embedded: str) -> str:
    add = graph.add
    states = add("Concat", encoder.start[None, None], embedded, axis=1)
    states = graph.normalised(states, encoder.embeddings.norm)
    places = add("Concat", torch.tensor([[0]]), add("Add", "positions", torch.tensor(1)), axis=1)
    all_places = torch.arange(WINDOW + 1, device=encoder.start.device)[None]
    for number, (layer, kind) in enumerate(zip(encoder.layers, encoder.config.layer_types, strict=True)):
        inputs = graph.normalised(states, layer.attn_norm) if number else states
        query, key, value = (add("MatMul", inputs, part.T) for part in layer.attn.Wqkv.weight.chunk(3))
        tables = encoder.rotary_emb(encoder.start, all_places, kind)
        cosines, sines = (graph.halved(table[0].chunk(2, dim=1)[0]) for table in tables)
        query, key = (add("RotaryEmbedding", part, places, cosines, sines) for part in (query, key))
        attended = add("MultiHeadAttention", query, key, value, num_heads=HEADS)
        states = add("Add", states, add("MatMul", attended, layer.attn.Wo.weight.T))
        inputs = graph.normalised(states, layer.mlp_norm)
        gate, widened = (add("MatMul", inputs, part.T) for part in layer.mlp.Wi.weight.chunk(2))
        gated = add("Mul", add("QuickGelu", gate, alpha=1.0), widened)  # with that alpha it is SiLU
        states = add("Add", states, add("MatMul", gated, layer.mlp.Wo.weight.T))
    states = add("Slice", states, *torch.tensor([[1], [WINDOW + 1], [1]]))  # all but the start token
    return graph.normalised(states, encoder.final_norm)


def export(network: WordNetwork) -> bytes:
    """The graph takes `tokens`, `cues` and `positions`, each (1, length), and gives log `marks`."""
    add = (graph := Graph()).add
    # A byte holds two of an embedding's codes, and is looked up in a table of all pairs of levels.
    packed = torch.tensor(16 * network.token_codes[:, ::2] + network.token_codes[:, 1::2])
    pairs = torch.cartesian_prod(LEVELS, LEVELS)
    tokens = add("Gather", pairs, add("Cast", add("Gather", packed, "tokens"), to=TensorProto.INT32))
    tokens = add("Reshape", tokens, torch.tensor([1, -1, WIDTH]))
    tokens = add("Mul", tokens, add("Gather", graph.halved(torch.tensor(network.token_scales)), "tokens"))
    embedded = add("Add", tokens, add("Gather", network.cues, "cues"))
    states = (_bert if isinstance(network.encoder, Bert) else _modern_bert)(graph, network.encoder, embedded)
    across = add("Transpose", states, perm=[0, 2, 1])
    hidden = add("Conv", across, graph.halved(network.hidden.weight), network.hidden.bias, pads=[1, 1])
    marks = add("Conv", add("Relu", hidden), network.marks.weight[..., None], network.marks.bias)
    add("LogSoftmax", add("Transpose", marks, perm=[0, 2, 1]), name="marks")

    inputs = [
        helper.make_tensor_value_info(n, TensorProto.INT64, [1, "length"])
        for n in ("tokens", "cues", "positions")
    ]
    output = helper.make_tensor_value_info(
        "marks", TensorProto.FLOAT, [1, "length", network.marks.out_features]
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
