"""Fit enricher/entities/weights.npz to the names that a large model finds in unlabelled English text."""

import argparse
from collections.abc import Iterable, Iterator
from dataclasses import asdict
from itertools import islice
from pathlib import Path
from typing import NamedTuple

import numpy as np
from scipy.linalg import block_diag
from scipy.sparse import csr_array

from enricher import models
from enricher.entities.features import Reading, evidence_of
from enricher.entities.recogniser import open_recogniser
from enricher.entities.span_classifier import KINDS, Judge, edges_of
from enricher.methods.threads import one_thread
from enricher.nlp.document import Document
from enricher.nlp.vectors import WordVectors
from training.mlp import Adam
from training.name_passages import Passage, passages, sentences_to_label
from training.name_teacher import Teacher

WEIGHTS = Path(__file__).parent.parent / "enricher" / "entities" / "weights.npz"
ROUNDS = 400
_PICKS = 7
# The class for each group of spaCy's labels in `name_evidence.py`, and how much its opinion counts.
_SPACY_CLASSES, _SPACY_SHARE = [2, 3, 4, 4, 4, 1, 1], 0.2
_SAMPLE_WORDS, _VECTOR_WIDTH = 250, 128


class Example(NamedTuple):
    """A sentence's candidates."""

    words: np.ndarray
    # `_PICKS` rows for each candidate, which pick from the words what `span_inputs` does.
    picks: np.ndarray
    features: np.ndarray
    wanted: np.ndarray


def taught_names(document: Document, start: int, end: int, teacher: Teacher) -> dict[tuple[int, int], np.ndarray]:
    """The teacher's names in a sentence, without "the", each with its chance of each class."""
    answer = teacher.label([word.text for word in document.words[start:end]])
    chances = np.hstack([answer[:, :1], answer[:, 1::2] + answer[:, 2::2]])
    begins = answer[:, 1::2].sum(axis=1) > answer[:, 2::2].sum(axis=1)
    spans: list[list[int]] = []
    for at in (chances[:, 0] < 0.5).nonzero()[0].tolist():
        if spans and spans[-1][1] == at and not begins[at]:
            spans[-1][1] += 1
        elif document.words[start + at].lower != "the":
            spans.append([at, at + 1])
    return {
        (start + at, start + to): chances[at:to].mean(axis=0) / chances[at:to].sum(axis=1).mean() for at, to in spans
    }


def examples_of(reading: Reading, cased: Document, vectors: WordVectors, teacher: Teacher) -> Iterator[Example]:
    words, spans, features = evidence_of(reading, vectors)
    places, no_name = np.array(reading.places), np.eye(len(KINDS) + 1, dtype=np.float32)[0]
    for start, end in sentences_to_label(cased):
        own = (places[spans[:, 0]] >= start) & (places[spans[:, 1] - 1] < end)
        if not own.any():
            continue
        taught = taught_names(cased, start, end, teacher)
        picks = np.zeros((own.sum(), _PICKS, len(words)), np.float32)
        for pick, edges, (at, to) in zip(picks, edges_of(spans[own]), spans[own], strict=True):
            pick[range(len(edges)), edges % len(words)] = 1
            pick[-1, at:to] = 1 / (to - at)
        is_used = picks.any(axis=(0, 1))
        wanted = [taught.get((places[at], places[to - 1] + 1), no_name) for at, to in spans[own]]
        yield Example(words[is_used], picks.reshape(-1, len(words))[:, is_used], features[own], np.array(wanted))


def gather(pairs: Iterable[Passage], teacher: Teacher) -> Iterator[Example]:
    recogniser, remaining = open_recogniser("en", None), iter(pairs)
    while some := list(islice(remaining, 50)):
        for reading, (_, cased) in zip(recogniser.read([passage.shown for passage in some]), some, strict=True):
            yield from examples_of(reading, cased, recogniser.vectors, teacher) if reading.places else ()


def batches(examples: list[Example], size: int = 32) -> Iterator[Example]:
    for start in range(0, len(examples), size):
        words, picks, features, wanted = zip(*examples[start : start + size], strict=True)
        joined = csr_array(block_diag(*picks))
        yield Example(np.vstack(words), joined, np.vstack(features), np.vstack(wanted))


def fit(
    examples: list[Example],
    width: int = 96,
    units: int = 96,
    epochs: int = 15,
    dropout: float = 0.25,
    decay: float = 0.08,
) -> Judge:
    """By Adam with weight decay, on the cross entropy."""
    random = np.random.default_rng(0)
    groups = list(batches([examples[at] for at in random.permutation(len(examples))]))
    sample = np.vstack([group.words for group in groups[:100]])
    centre, spread = sample.mean(axis=0), sample.std(axis=0) + np.float32(0.3)
    # Our word vectors have length 1, so each axis varies little.
    spread[:_VECTOR_WIDTH] = 0.06
    groups = [group._replace(words=(group.words - centre) / spread) for group in groups]
    shapes = [(len(centre), width), (_PICKS * width + examples[0].features.shape[1], units), (units, len(KINDS) + 1)]
    layers = [(random.normal(0, shape[0] ** -0.5, shape), np.zeros(shape[1])) for shape in shapes]
    weights = [array.astype(np.float32) for layer in layers for array in layer]
    order = np.concatenate([random.permutation(len(groups)) for _ in range(epochs)])
    adam = Adam(weights, 0.003, len(order), decay)
    for at in order:
        adam.step(_gradients(Judge(*weights), groups[at], dropout, random))
    word = weights[0] / spread[:, None]
    return Judge(word, weights[1] - centre @ word, *weights[2:])


def _gradients(judge: Judge, batch: Example, dropout: float, random: np.random.Generator) -> list[np.ndarray]:
    def thinned(values: np.ndarray, share: float) -> np.ndarray:
        return values * (random.random(values.shape, np.float32) > share) / np.float32(1 - share)

    words = thinned(batch.words, dropout)
    summaries = thinned(judge.summarise(words), dropout / 2)
    picked = (batch.picks @ summaries).reshape(len(batch.wanted), -1)
    inputs = np.hstack([picked, batch.features])
    units = judge.units(inputs)
    error = (judge.chances(units) - _with_second_opinion(batch)) / 256
    unit_error = error @ judge.output.T * (units > 0)
    picked_error = (unit_error @ judge.span[: picked.shape[1]].T).reshape(-1, summaries.shape[1])
    word_error = batch.picks.T @ picked_error * (summaries > 0) / np.float32(1 - dropout / 2)
    layers = (words, word_error), (inputs, unit_error), (units, error)
    return [gradient for before, after in layers for gradient in (before.T @ after, after.sum(axis=0))]


def _with_second_opinion(batch: Example) -> np.ndarray:
    """The teacher knows only news, and takes much software for firms or people. spaCy makes other mistakes."""
    by_spacy = batch.features[:, : len(_SPACY_CLASSES)] @ np.eye(len(KINDS) + 1, dtype=np.float32)[_SPACY_CLASSES]
    by_spacy[:, 0] = 1 - by_spacy.sum(axis=1)
    return (1 - _SPACY_SHARE) * batch.wanted + _SPACY_SHARE * by_spacy


def save(judge: Judge) -> None:
    vectors = WordVectors.of_model(models.install("en"))
    samples = list(vectors.rows)[:: len(vectors.rows) // _SAMPLE_WORDS]
    values = vectors.unit_vectors(samples) @ judge.word[:_VECTOR_WIDTH]
    arrays = asdict(judge) | {"word": judge.word[_VECTOR_WIDTH:], "sample_values": values}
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
