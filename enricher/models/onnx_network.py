"""Write the layers of a Thinc network as an ONNX graph, in 8 bits."""

from typing import Any

import numpy as np
from onnx import TensorProto, helper, numpy_helper

# Seven bits: with eight, processors without VNNI overflow when they add pairs of products.
_LARGEST_WEIGHT = 63


def by_piece(maxout: Any) -> tuple[np.ndarray, np.ndarray]:
    """A maxout layer's weights and bias, with all outputs of one piece side by side."""
    weights = maxout.get_param("W").transpose(1, 0, 2)
    return weights.reshape(-1, weights.shape[2]), maxout.get_param("b").T.reshape(-1)


class Network:
    """Builds an ONNX graph, one node at a time."""

    def __init__(self) -> None:
        self._nodes: list[Any] = []
        self._constants: list[TensorProto] = []

    def add(self, operator: str, *inputs: str | np.ndarray, outputs: int = 1, **attributes: Any) -> str:
        """Return the name of the node's first output. Any others have that name with `.1`, `.2` and so on."""
        first = f"node{len(self._nodes)}"
        names = [first, *(f"{first}.{number}" for number in range(1, outputs))]
        self._nodes.append(helper.make_node(operator, [self._name(value) for value in inputs], names, **attributes))
        return first

    def linear(self, layer: str, weights: np.ndarray, bias: np.ndarray, with_neighbours: bool = False) -> str:
        """A layer in 8 bits. Neighbours are joined after rounding, when there is a quarter as much to move."""
        rounded = inputs = self.add("DynamicQuantizeLinear", layer, outputs=3)
        if with_neighbours:
            inputs = self.add(
                "Concat", *(self._rows(rounded, *ends) for ends in ((0, -2), (1, -1), (2, 2**31))), axis=1
            )
        scales = np.abs(weights).max(axis=1) / _LARGEST_WEIGHT
        integers = np.round(weights.T / scales).astype(np.int8)
        operands = (inputs, integers, f"{rounded}.1", scales, f"{rounded}.2", "", bias)
        return self.add("MatMulIntegerToFloat", *operands, domain="com.microsoft")

    def convolution(self, layer: str, maxout: Any, norm: Any) -> str:
        """One residual layer over each word and its two neighbours. The first and the last word drop out."""
        scores = self.linear(layer, *by_piece(maxout), with_neighbours=True)
        pieces = self.add("Reshape", scores, np.array([-1, maxout.get_dim("nP"), maxout.get_dim("nO")]))
        best = self.add("ReduceMax", pieces, axes=[1], keepdims=0)
        normal = self.add("LayerNormalization", best, norm.get_param("G"), norm.get_param("b"), epsilon=1e-8)
        return self.add("Add", self._rows(layer, 1, -1), normal)

    def serialise(self) -> bytes:
        words, classes = (
            helper.make_tensor_value_info(name, TensorProto.FLOAT, [None, None])
            for name in ("words", self._nodes[-1].output[0])
        )
        graph = helper.make_graph(self._nodes, "tok2vec", [words], [classes], self._constants)
        operators = [helper.make_opsetid("", 17), helper.make_opsetid("com.microsoft", 1)]
        return helper.make_model(graph, opset_imports=operators, ir_version=8).SerializeToString()

    def _rows(self, layer: str, start: int, end: int) -> str:
        return self.add("Slice", layer, np.array([start]), np.array([end]))

    def _name(self, value: str | np.ndarray) -> str:
        if isinstance(value, str):
            return value
        self._constants.append(numpy_helper.from_array(np.ascontiguousarray(value), f"constant{len(self._constants)}"))
        return self._constants[-1].name
