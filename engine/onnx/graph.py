"""A BERT-style stack of layers as an ONNX graph, written straight from its weights.

That takes a second where an export from torch takes ten, so no copy needs to be kept on disk.
"""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np
from onnx import TensorProto, helper, numpy_helper

from spanseed.engine.models.windows import Floats

# Before VNNI, x86 adds pairs of products in 16 bits, which weights of a full 8 bits would overflow.
_WEIGHT_STEPS = 63
_STATE_STEPS = 255
_ONE = np.float32(1)


class Parts(NamedTuple):
    """What a family of encoders calls the parts of a layer."""

    query: str
    key: str
    value: str
    attended: str
    attended_norm: str
    widen: str = "intermediate.dense"
    narrow: str = "output.dense"
    output_norm: str = "output.LayerNorm"


def layer_stack(
    weights: Mapping[str, Floats], parts: Parts, *, layers: int, heads: int, epsilon: float
) -> bytes:
    """From `inputs` [batch, n, width] to `states`, and to each layer's `keys` and `values`.

    The inputs attend to each other and to m more positions, whose `prompt_keys` and
    `prompt_values` are given as [layers, heads, m, width / heads]. `bias` is [heads, n, n + m].
    """
    graph = _Graph(weights, heads, epsilon)
    states = graph.norm("inputs", "embeddings.LayerNorm")
    keys, values = [], []
    for number in range(layers):
        own = Parts(*(f"encoder.layer.{number}.{part}" for part in parts))
        query, key, value = map(graph.by_head, graph.linear(states, own.query, own.key, own.value))
        (attended,) = graph.linear(graph.attention(query, key, value, number), own.attended)
        states = graph.norm(graph.op("Add", attended, states), own.attended_norm)
        (wide,) = graph.linear(states, own.widen)
        (narrow,) = graph.linear(graph.op("Gelu", wide), own.narrow)
        states = graph.norm(graph.op("Add", narrow, states), own.output_norm)
        keys.append(graph.op("Unsqueeze", key, [1]))
        values.append(graph.op("Unsqueeze", value, [1]))
    return graph.serialised(
        inputs=["inputs", "bias", "prompt_keys", "prompt_values"],
        outputs={
            "states": states,
            "keys": graph.op("Concat", *keys, axis=1),
            "values": graph.op("Concat", *values, axis=1),
        },
    )


class _Graph:
    def __init__(self, weights: Mapping[str, Floats], heads: int, epsilon: float) -> None:
        self._weights, self._heads, self._epsilon = weights, heads, epsilon
        self._head_width = len(weights["embeddings.LayerNorm.bias"]) // heads
        self._model = helper.make_model(
            helper.make_graph([], "encoder", [], []),
            ir_version=10,
            opset_imports=[helper.make_opsetid("", 21), helper.make_opsetid("com.microsoft", 1)],
        )

    def op(self, kind: str, *inputs: Any, **attributes: Any) -> str:
        """Add a node, and return its result's name. An input that is no name is a constant."""
        names = [given if isinstance(given, str) else self._constant(given) for given in inputs]
        result = f"{kind}_{len(self._model.graph.node)}"
        self._model.graph.node.append(helper.make_node(kind, names, [result], **attributes))
        return result

    def linear(self, states: str, *names: str) -> list[str]:
        """Each position has its own scale, so that no sentence depends on its batch."""
        op = self.op
        least, most = (op(kind, states, [-1]) for kind in ("ReduceMin", "ReduceMax"))
        step = op("Div", op("Sub", most, least), np.float32(_STATE_STEPS))
        scaled = op("Div", op("Sub", states, least), step)
        steps = op("QuantizeLinear", scaled, _ONE, np.uint8(0))

        def product(name: str) -> str:
            matrix, bias = self._weights[f"{name}.weight"], self._weights[f"{name}.bias"]
            scales = np.abs(matrix).max(axis=1).clip(min=1e-12) / _WEIGHT_STEPS
            whole = np.rint(matrix / scales[:, None]).astype(np.int8).T
            found = op("MatMulIntegerToFloat", steps, whole, _ONE, scales, domain="com.microsoft")
            floor = op("Mul", least, whole.sum(axis=0).astype(np.float32) * scales)
            return op("Add", op("Add", op("Mul", found, step), floor), bias)

        return [product(name) for name in names]

    def norm(self, states: str, name: str) -> str:
        scale, bias = self._weights[f"{name}.weight"], self._weights[f"{name}.bias"]
        return self.op("LayerNormalization", states, scale, bias, epsilon=self._epsilon)

    def by_head(self, states: str) -> str:
        apart = self.op("Reshape", states, [0, 0, self._heads, self._head_width])
        return self.op("Transpose", apart, perm=[0, 2, 1, 3])

    def attention(self, query: str, key: str, value: str, layer: int) -> str:
        op = self.op
        batch = op("Concat", op("Shape", query, end=1), [1, 1, 1], axis=0)
        key, value = (
            op("Concat", own, op("Expand", op("Gather", prompt, [layer]), batch), axis=2)
            for own, prompt in ((key, "prompt_keys"), (value, "prompt_values"))
        )
        likeness = op("MatMul", query, op("Transpose", key, perm=[0, 1, 3, 2]))
        scaled = op("Mul", likeness, np.float32(self._head_width**-0.5))
        mixed = op("MatMul", op("Softmax", op("Add", scaled, "bias")), value)
        return op("Reshape", op("Transpose", mixed, perm=[0, 2, 1, 3]), [0, 0, -1])

    def serialised(self, inputs: Sequence[str], outputs: Mapping[str, str]) -> bytes:
        graph = self._model.graph
        graph.node.extend(helper.make_node("Identity", [v], [k]) for k, v in outputs.items())
        for listed, names in ((graph.input, inputs), (graph.output, outputs)):
            listed.extend(helper.make_tensor_value_info(n, TensorProto.FLOAT, None) for n in names)
        return bytes(self._model.SerializeToString())

    def _constant(self, value: Any) -> str:
        name = f"constant_{len(self._model.graph.initializer)}"
        self._model.graph.initializer.append(numpy_helper.from_array(np.asarray(value), name))
        return name
