"""Make static word vectors by running a small sentence encoder once over each word of a vocabulary."""

import json
import logging
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from huggingface_hub import hf_hub_download
from safetensors.numpy import load_file
from tokenizers import Tokenizer

from enricher.errors import UnavailableError

log = logging.getLogger(__name__)
_TOKENS_AT_ONCE = 1024


@dataclass(frozen=True)
class Encoder:
    repository: str
    revision: str
    megabytes: int
    licence: str = "Apache-2.0"


def encode_words(encoder: Encoder, words: Sequence[str]) -> np.ndarray:
    log.info("Downloading %s (%d MB) from huggingface.co", encoder.repository, encoder.megabytes)
    try:
        config, tokenizer, weights = (
            hf_hub_download(encoder.repository, name, revision=encoder.revision)
            for name in ("config.json", "tokenizer.json", "model.safetensors")
        )
    except Exception as error:  # the hub's client lets its HTTP library's errors through
        raise UnavailableError(
            f"Cannot download {encoder.repository} from huggingface.co. Check the network."
        ) from error
    log.info("Making vectors for %d words; this is done once", len(words))
    bert = _Bert(json.loads(Path(config).read_bytes()), load_file(weights))
    splitter = Tokenizer.from_file(tokenizer)
    splitter.no_padding()
    ids = [splitter.encode(word).ids for word in words]
    # Words with as many pieces go together, so that nothing needs padding.
    by_length = defaultdict(list)
    for place, pieces in enumerate(ids):
        by_length[len(pieces)].append(place)
    vectors = np.empty((len(words), bert.width), np.float32)
    for length, places in by_length.items():
        step = _TOKENS_AT_ONCE // length
        for start in range(0, len(places), step):
            batch = places[start : start + step]
            vectors[batch] = bert.encode(np.array([ids[place] for place in batch]))
    return vectors


class _Bert:
    """BERT's forward pass with mean pooling. It spares every user the download of a deep-learning framework."""

    def __init__(self, config: dict, weights: dict[str, np.ndarray]) -> None:
        self.width: int = config["hidden_size"]
        self._config = config
        self._weights = weights

    def encode(self, ids: np.ndarray) -> np.ndarray:
        count, length = ids.shape
        word, position, kind = (
            self._weights[f"embeddings.{name}_embeddings.weight"] for name in ("word", "position", "token_type")
        )
        state = self._norm((word[ids] + position[:length] + kind[0]).reshape(-1, self.width), "embeddings")
        for number in range(self._config["num_hidden_layers"]):
            layer = f"encoder.layer.{number}"
            attended = self._linear(self._attend(state, count, layer), f"{layer}.attention.output.dense")
            state = self._norm(state + attended, f"{layer}.attention.output")
            hidden = _gelu(self._linear(state, f"{layer}.intermediate.dense"))
            state = self._norm(state + self._linear(hidden, f"{layer}.output.dense"), f"{layer}.output")
        return state.reshape(count, length, -1).mean(axis=1)

    def _attend(self, state: np.ndarray, count: int, layer: str) -> np.ndarray:
        heads = self._config["num_attention_heads"]
        size = self.width // heads
        query, key, value = (
            self._linear(state, f"{layer}.attention.self.{name}").reshape(count, -1, heads, size).swapaxes(1, 2)
            for name in ("query", "key", "value")
        )
        scores = query @ key.swapaxes(2, 3) / size**0.5
        attention = np.exp(scores - scores.max(axis=-1, keepdims=True))
        attention /= attention.sum(axis=-1, keepdims=True)
        return (attention @ value).swapaxes(1, 2).reshape(state.shape)

    def _linear(self, state: np.ndarray, name: str) -> np.ndarray:
        result = state @ self._weights[f"{name}.weight"].T
        result += self._weights[f"{name}.bias"]
        return result

    def _norm(self, state: np.ndarray, name: str) -> np.ndarray:
        state -= state.mean(axis=1, keepdims=True)
        state /= np.sqrt((state * state).mean(axis=1, keepdims=True) + self._config["layer_norm_eps"])
        return state * self._weights[f"{name}.LayerNorm.weight"] + self._weights[f"{name}.LayerNorm.bias"]


def _gelu(x: np.ndarray) -> np.ndarray:
    """The tanh form, in place: it takes as long as the matrix products otherwise."""
    inner = x * x
    inner *= 0.0356774
    inner += 0.7978846
    inner *= x
    np.tanh(inner, out=inner)
    inner += 1
    inner *= x
    inner *= 0.5
    return inner
