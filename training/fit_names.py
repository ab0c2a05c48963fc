"""Fit enricher/entities/weights.npz to the names that a large model finds in unlabelled English text."""

import argparse
from collections.abc import Iterable, Iterator
from dataclasses import asdict
from itertools import islice
from pathlib import Path
from typing import NamedTuple

import numpy as np
import torch
from scipy.linalg import block_diag
from scipy.sparse import csr_array
from torch import nn
from torch.nn.functional import cross_entropy

from enricher import models
from enricher.entities.features import SpanFeatures, edges_of, span_features
from enricher.entities.recogniser import open_recogniser
from enricher.entities.span_classifier import KINDS, SpanClassifier
from enricher.methods.threads import one_thread
from enricher.nlp.document import Document
from enricher.nlp.vectors import WordVectors
from training.mlp import ADAM_BETAS, linear_decay, reproducible
from training.name_passages import Pair, passages, sentences_to_label
from training.name_teacher import Teacher

WEIGHTS = Path(__file__).parent.parent / "enricher" / "entities" / "weights.npz"
ROUNDS = 400
_PICKS = 7
_SPANS_IN_A_BATCH = 256
# The class for each group of spaCy's labels in `entities/features.py`, and how much its opinion counts.
_SPACY_CLASSES = [2, 3, 4, 4, 4, 1, 1]
_SPACY_SHARE = 0.2
_SAMPLE_WORDS = 250
_VECTOR_WIDTH = 128


class Example(NamedTuple):
    """A sentence's candidates."""

    words: np.ndarray
    # `_PICKS` rows for each candidate, which pick from the words what `span_inputs` does.
    picks: np.ndarray
    features: np.ndarray
    wanted: np.ndarray


def taught_names(document: Document, start: int, end: int, teacher: Teacher) -> dict[tuple[int, int], np.ndarray]:
    """The teacher's names in a sentence, without "the", each with its probability of each class."""
    answer = teacher.label([word.text for word in document.words[start:end]])
    probabilities = np.hstack([answer[:, :1], answer[:, 1::2] + answer[:, 2::2]])
    begins = answer[:, 1::2].sum(axis=1) > answer[:, 2::2].sum(axis=1)
    spans: list[list[int]] = []
    for position in (probabilities[:, 0] < 0.5).nonzero()[0].tolist():
        if spans and spans[-1][1] == position and not begins[position]:
            spans[-1][1] += 1
        elif document.words[start + position].lower != "the":
            spans.append([position, position + 1])
    names = {}
    for first, after in spans:
        own = probabilities[first:after]
        names[start + first, start + after] = own.mean(axis=0) / own.sum(axis=1).mean()
    return names


def picks_of(spans: np.ndarray, word_count: int) -> np.ndarray:
    picks = np.zeros((len(spans), _PICKS, word_count), np.float32)
    for pick, edges, (start, end) in zip(picks, edges_of(spans), spans, strict=True):
        pick[range(len(edges)), edges % word_count] = 1
        pick[-1, start:end] = 1 / (end - start)
    return picks


def examples_of(described: SpanFeatures, cased: Document, teacher: Teacher) -> Iterator[Example]:
    indices, words, spans, features = described
    no_name = np.eye(len(KINDS) + 1, dtype=np.float32)[0]
    for start, end in sentences_to_label(cased):
        own = (indices[spans[:, 0]] >= start) & (indices[spans[:, 1] - 1] < end)
        if not own.any():
            continue
        taught = taught_names(cased, start, end, teacher)
        picks = picks_of(spans[own], len(words))
        is_used = picks.any(axis=(0, 1))
        wanted = [taught.get((indices[position], indices[to - 1] + 1), no_name) for position, to in spans[own]]
        yield Example(words[is_used], picks.reshape(-1, len(words))[:, is_used], features[own], np.array(wanted))


def gather(pairs: Iterable[Pair], teacher: Teacher) -> Iterator[Example]:
    recogniser = open_recogniser("en", None)
    remaining = iter(pairs)
    while some := list(islice(remaining, 50)):
        cased_of = dict(some)
        for passage in recogniser.read(list(cased_of)):
            described = span_features(passage, recogniser.vectors)
            if described:
                yield from examples_of(described, cased_of[passage.document], teacher)


def batches(examples: list[Example], size: int = 32) -> Iterator[Example]:
    for start in range(0, len(examples), size):
        words, picks, features, wanted = zip(*examples[start : start + size], strict=True)
        yield Example(np.vstack(words), csr_array(block_diag(*picks)), np.vstack(features), np.vstack(wanted))


class _Network(nn.Module):
    """`SpanClassifier`, with dropout."""

    def __init__(self, word_width: int, span_width: int, width: int, units: int, dropout: float) -> None:
        super().__init__()
        self.word = nn.Linear(word_width, width)
        self.span = nn.Linear(_PICKS * width + span_width, units)
        self.output = nn.Linear(units, len(KINDS) + 1)
        self.encoder = nn.Sequential(nn.Dropout(dropout), self.word, nn.ReLU(), nn.Dropout(dropout / 2))

    def forward(self, batch: Example) -> torch.Tensor:
        encoded = self.encoder(torch.as_tensor(batch.words))
        picked = torch.as_tensor(batch.picks.toarray()) @ encoded
        inputs = torch.hstack([picked.reshape(len(batch.features), -1), torch.as_tensor(batch.features)])
        return self.output(self.span(inputs).relu())


def fit(
    examples: list[Example],
    width: int = 96,
    units: int = 96,
    epochs: int = 15,
    dropout: float = 0.25,
    decay: float = 0.08,
) -> SpanClassifier:
    """By AdamW, on the cross entropy."""
    random = np.random.default_rng(0)
    shuffled = [examples[index] for index in random.permutation(len(examples))]
    groups = list(batches(shuffled))
    sample = np.vstack([group.words for group in groups[:100]])
    mean = sample.mean(axis=0)
    scale = sample.std(axis=0) + np.float32(0.3)
    # Our word vectors have length 1, so each axis varies little.
    scale[:_VECTOR_WIDTH] = 0.06
    groups = [group._replace(words=(group.words - mean) / scale) for group in groups]

    with reproducible(0):
        network = _Network(len(mean), examples[0].features.shape[1], width, units, dropout)
        optimiser = torch.optim.AdamW(network.parameters(), 0.003, ADAM_BETAS, weight_decay=decay)
        schedule = linear_decay(optimiser, epochs * len(groups))
        for _ in range(epochs):
            for index in random.permutation(len(groups)):
                targets = torch.as_tensor(_with_second_opinion(groups[index]))
                loss = cross_entropy(network(groups[index]), targets, reduction="sum") / _SPANS_IN_A_BATCH
                optimiser.zero_grad()
                loss.backward()
                optimiser.step()
                schedule.step()

    fitted = {name: values.numpy().T for name, values in network.state_dict().items()}
    # The standardisation is folded into the first layer.
    word = fitted["word.weight"] / scale[:, None]
    return SpanClassifier(
        word=word,
        word_bias=fitted["word.bias"] - mean @ word,
        span=fitted["span.weight"],
        span_bias=fitted["span.bias"],
        output=fitted["output.weight"],
        output_bias=fitted["output.bias"],
    )


def _with_second_opinion(batch: Example) -> np.ndarray:
    """The teacher knows only news, and takes much software for firms or people. spaCy makes other mistakes."""
    by_spacy = batch.features[:, : len(_SPACY_CLASSES)] @ np.eye(len(KINDS) + 1, dtype=np.float32)[_SPACY_CLASSES]
    by_spacy[:, 0] = 1 - by_spacy.sum(axis=1)
    return (1 - _SPACY_SHARE) * batch.wanted + _SPACY_SHARE * by_spacy


def save(classifier: SpanClassifier) -> None:
    vectors = WordVectors.of_model(models.install("en"))
    samples = list(vectors.rows)[:: len(vectors.rows) // _SAMPLE_WORDS]
    values = vectors.unit_vectors(samples) @ classifier.word[:_VECTOR_WIDTH]
    arrays = asdict(classifier) | {"word": classifier.word[_VECTOR_WIDTH:], "sample_values": values}
    np.savez_compressed(WEIGHTS, samples=samples, **{name: array.astype(np.float16) for name, array in arrays.items()})


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder that holds collections/ and tune/")
    parser.add_argument("cache", type=Path, help="a folder for the large model and its answers")
    arguments = parser.parse_args()
    with one_thread():
        save(fit(list(gather(passages(arguments.data, ROUNDS), Teacher(arguments.cache)))))


if __name__ == "__main__":
    main()
