import numpy as np

from enricher.entities.span_classifier import KINDS, span_inputs
from training.fit_names import Example, fit, picks_of

WORDS, WORD_WIDTH, SPAN_WIDTH = 6, 130, 8


def sentence(random):
    """Each word is a candidate, whose class is stated by a feature of the word after it."""
    classes = random.integers(len(KINDS) + 1, size=WORDS)
    words = np.zeros((WORDS, WORD_WIDTH), np.float32)
    words[:, -1] = np.roll(classes, 1)
    spans = np.array([(start, start + 1) for start in range(WORDS)])
    wanted = np.eye(len(KINDS) + 1, dtype=np.float32)[classes]
    picks = picks_of(spans, WORDS).reshape(-1, WORDS)
    return spans, Example(words, picks, np.zeros((WORDS, SPAN_WIDTH), np.float32), wanted)


def test_the_product_reads_spans_as_they_were_fitted():
    random = np.random.default_rng(0)
    classifier = fit([sentence(random)[1] for _ in range(320)], width=32, units=64, epochs=60, dropout=0)
    right = []
    for spans, example in (sentence(random) for _ in range(20)):
        inputs = span_inputs(classifier.encode(example.words), spans, example.features)
        right.extend(classifier.probabilities(inputs).argmax(axis=1) == example.wanted.argmax(axis=1))
    assert np.mean(right) > 0.9
