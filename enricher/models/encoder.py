"""Make static word vectors by running a small sentence encoder once over each word of a vocabulary."""

import logging
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import onnxruntime
from huggingface_hub import hf_hub_download
from tokenizers import Tokenizer

from enricher.errors import UnavailableError, cause_of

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
        tokenizer = hf_hub_download(encoder.repository, "tokenizer.json", revision=encoder.revision)
        network = hf_hub_download(encoder.repository, "onnx/model.onnx", revision=encoder.revision)
    except Exception as error:  # the hub's client lets its HTTP library's errors through
        raise UnavailableError(
            f"Cannot download {encoder.repository} from huggingface.co: {cause_of(error)}. Check the network and the "
            "disk, or name a mirror in HF_ENDPOINT."
        ) from error
    log.info("Making vectors for %d words; this is done once", len(words))
    session = onnxruntime.InferenceSession(network, providers=["CPUExecutionProvider"])
    splitter = Tokenizer.from_file(tokenizer)
    splitter.no_padding()
    ids = [splitter.encode(word).ids for word in words]
    # Words with as many pieces go together, so that nothing needs padding.
    by_length = defaultdict(list)
    for index, own in enumerate(ids):
        by_length[len(own)].append(index)
    vectors = np.empty((len(words), session.get_outputs()[0].shape[-1]), np.float32)
    for length, indices in by_length.items():
        step = _TOKENS_AT_ONCE // length
        for start in range(0, len(indices), step):
            batch = indices[start : start + step]
            pieces = np.array([ids[index] for index in batch], np.int64)
            inputs = {"input_ids": pieces, "attention_mask": np.ones_like(pieces), "token_type_ids": 0 * pieces}
            vectors[batch] = session.run(None, inputs)[0].mean(axis=1)
    return vectors
