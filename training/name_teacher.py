"""Label names with dslim/bert-base-NER (MIT), for `fit_names.py` to learn from. It is far too slow for the product."""

import json
from collections.abc import Sequence
from functools import cached_property
from pathlib import Path

import numpy as np
import onnxruntime
from huggingface_hub import hf_hub_download
from onnx import TensorProto, helper, numpy_helper
from onnxruntime.quantization import quantize_dynamic
from safetensors.numpy import load_file
from tokenizers import BertWordPieceTokenizer

REPOSITORY, REVISION = "dslim/bert-base-NER", "d1a3e8f13f8c3566299d95fcfc9a8d2382a9affc"
_LAYERS, _HEADS, _MOST_PIECES = 12, 12, 512


class Teacher:
    def __init__(self, folder: Path) -> None:
        """The folder keeps the network and every answer, so that fitting again is quick."""
        folder.mkdir(parents=True, exist_ok=True)
        self._network, self._answers = folder / "teacher.onnx", folder / "answers.jsonl"
        self._answers.touch()
        self.known = dict(map(json.loads, self._answers.read_text(encoding="utf-8").splitlines()))

    def label(self, words: Sequence[str]) -> np.ndarray:
        """For each word of a sentence, the probability of no name, then of beginning and of continuing each of:
        another kind of name, a person, an organisation and a place."""
        sentence = " ".join(words)
        if sentence not in self.known:
            self.known[sentence] = self._ask(words)
            with self._answers.open("a", encoding="utf-8") as answers:
                answers.write(json.dumps([sentence, self.known[sentence]]) + "\n")
        return np.array(self.known[sentence], np.float32) / 100

    def _ask(self, words: Sequence[str]) -> list[list[int]]:
        pieces = self._splitter.encode(list(words), is_pretokenized=True)
        inputs = {"pieces": np.array([pieces.ids]), "places": np.arange(len(pieces.ids))[None]}
        answer = self._session.run(None, inputs)[0][0]
        firsts = [(pieces.word_to_tokens(word) or (0,))[0] for word in range(len(words))]
        return (100 * answer[firsts]).round().astype(int).tolist()

    @cached_property
    def _splitter(self) -> BertWordPieceTokenizer:
        splitter = BertWordPieceTokenizer(hf_hub_download(REPOSITORY, "vocab.txt", revision=REVISION), lowercase=False)
        splitter.enable_truncation(_MOST_PIECES)
        return splitter

    @cached_property
    def _session(self) -> onnxruntime.InferenceSession:
        if not self._network.exists():
            _export(self._network)
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1
        return onnxruntime.InferenceSession(self._network, options, ["CPUExecutionProvider"])


def _export(path: Path) -> None:
    """BERT's layers as an ONNX graph in 8 bits, which needs no torch and is faster on a processor."""
    weights = load_file(hf_hub_download(REPOSITORY, "model.safetensors", revision=REVISION))
    nodes, constants = [], []

    def apply(operator: str, *inputs: str | np.ndarray, **attributes: object) -> str:
        output = f"n{len(nodes)}"
        names = [one if isinstance(one, str) else f"{output}.{at}" for at, one in enumerate(inputs)]
        pairs = zip(inputs, names, strict=True)
        constants.extend(numpy_helper.from_array(one, name) for one, name in pairs if not isinstance(one, str))
        nodes.append(helper.make_node(operator, names, [output], output, **attributes))
        return output

    def dense(state: str, name: str) -> str:
        return apply("Add", apply("MatMul", state, weights[f"{name}.weight"].T), weights[f"{name}.bias"])

    def add_and_norm(state: str, more: str, name: str) -> str:
        gain, bias = weights[f"{name}.LayerNorm.weight"], weights[f"{name}.LayerNorm.bias"]
        return apply("LayerNormalization", apply("Add", state, more), gain, bias, epsilon=1e-12)

    piece, place, part = (
        weights[f"bert.embeddings.{of}_embeddings.weight"] for of in ("word", "position", "token_type")
    )
    state = add_and_norm(
        apply("Gather", piece, "pieces"), apply("Gather", place + part[0], "places"), "bert.embeddings"
    )
    for layer in (f"bert.encoder.layer.{number}" for number in range(_LAYERS)):
        parts = [dense(state, f"{layer}.attention.self.{part}") for part in ("query", "key", "value")]
        attended = apply("MultiHeadAttention", *parts, domain="com.microsoft", num_heads=_HEADS)
        state = add_and_norm(state, dense(attended, f"{layer}.attention.output.dense"), f"{layer}.attention.output")
        inner = apply("Gelu", dense(state, f"{layer}.intermediate.dense"))
        state = add_and_norm(state, dense(inner, f"{layer}.output.dense"), f"{layer}.output")
    output = helper.make_tensor_value_info(apply("Softmax", dense(state, "classifier")), TensorProto.FLOAT, None)
    inputs = [helper.make_tensor_value_info(name, TensorProto.INT64, [1, "length"]) for name in ("pieces", "places")]
    versions = [helper.make_opsetid("", 20), helper.make_opsetid("com.microsoft", 1)]
    graph = helper.make_graph(nodes, "bert", inputs, [output], constants)
    quantize_dynamic(
        helper.make_model(graph, opset_imports=versions, ir_version=10),
        path,
        ["MatMul"],
        per_channel=True,
        reduce_range=True,
        extra_options={"DefaultTensorType": TensorProto.FLOAT},
    )
