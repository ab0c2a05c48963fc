"""Fit the default method's weights on a folder of labelled sets, and write enricher/methods/yrank/weights.json."""

import argparse
import json
from collections.abc import Collection
from pathlib import Path
from typing import Any

import numpy as np
import wordfreq

from benchmarks.data import read_sets
from benchmarks.examples import Example, ExampleSet, make_examples
from benchmarks.fit_collection import fit_collection
from enricher.methods.threads import one_thread
from enricher.methods.yrank.fusion import fitted_fusion
from enricher.methods.yrank.ranker import FEATURES

WEIGHTS = Path(__file__).parent.parent / "enricher" / "methods" / "yrank" / "weights.json"
# Three small networks are fitted and averaged, which is one network with three times the units.
NETWORKS, UNITS, EPOCHS, BATCH = 3, 16, 8, 1024
DECAY, PRIOR_DECAY, HABIT_DECAY = 4e-4, 3e-4, 1e-3
# Each set's labellers have habits, such as a liking for short phrases. Each set gets its own weights for these
# features while fitting, and those are then thrown away.
HABITS = ("form: one word", "form: two words", "form: three words", "frequency: count")
PRIOR_WORDS = 1000


class Table:
    """Every candidate of every example, as rows."""

    def __init__(self, sets: dict[str, ExampleSet], without: Collection[str]) -> None:
        entries = [(number, one, example) for number, one in enumerate(sets.values()) for example in one.examples]
        examples = [example for *_, example in entries]
        sizes = [len(example.is_gold) for example in examples]
        self.lexicons = list(dict.fromkeys(example.evidence.document.lexicon for example in examples))
        self.is_gold = np.concatenate([example.is_gold for example in examples]).astype(np.float32)
        self.set = np.repeat([number for number, *_ in entries], sizes)
        self.language = np.repeat([self.lexicons.index(one.evidence.document.lexicon) for one in examples], sizes)
        # A hit is worth 2 / (10 + gold) to a document's F1@10.
        weights = np.repeat([one.weight / len(one.examples) / (10 + len(ex.gold)) for _, one, ex in entries], sizes)
        self.weight = (weights / weights.mean()).astype(np.float32)
        features = np.concatenate([example.evidence.features.T for example in examples])
        habits = features[:, [FEATURES.index(name) for name in HABITS]]
        # A feature that is always 0 is cut to 0 in use too.
        features[:, [name.startswith(tuple(without)) for name in FEATURES]] = 0
        self.lowest, self.highest = np.quantile(features, [0.001, 0.999], axis=0).astype(np.float32)
        features = features.clip(self.lowest, self.highest)
        self.mean, self.deviation = features.mean(axis=0, dtype=float), features.std(axis=0, dtype=float) + 0.02
        self.features = ((features - self.mean) / self.deviation).astype(np.float32)
        self.habits = np.c_[np.ones(len(habits)), (habits - habits.mean(axis=0)) / habits.std(axis=0)].astype(
            np.float32
        )
        self.words = np.concatenate([_word_vectors(example) for example in examples]) * ("prior" not in without)


def fit(sets: dict[str, ExampleSet], without: Collection[str] = ()) -> dict[str, Any]:
    """Return the weights as JSON, leaving out the features whose names start with one of `without`."""
    table = Table(sets, without)
    with one_thread():
        networks = [_descend(table, np.random.default_rng(seed)) for seed in range(NETWORKS)]
    mean = {name: np.mean([network[name] for network in networks], axis=0) for name in networks[0]}
    hidden = np.concatenate([network["hidden"] for network in networks], axis=1) / table.deviation[:, None]
    linear = mean["linear"] / table.deviation
    arrays = {
        "lowest": table.lowest,
        "highest": table.highest,
        "hidden": hidden,
        "hidden_bias": np.concatenate([network["hidden_bias"] for network in networks]) - table.mean @ hidden,
        "output": np.concatenate([network["output"] for network in networks]) / NETWORKS,
        "linear": linear,
        "collection": [],
        "bias": np.median(mean["habits"][:, 0]) - table.mean @ linear,
    }
    priors = {}
    for lexicon, directions in zip(table.lexicons, mean["priors"], strict=True):
        common = wordfreq.top_n_list(lexicon.language.code, 8 * PRIOR_WORDS)
        words = [word for word in common[200:] if word.isalpha()][::6][:PRIOR_WORDS]
        values = lexicon.vectors.unit_vectors(words) @ directions.reshape(3, -1).T
        priors[lexicon.language.code] = dict(zip(words, values.astype(float).round(3).tolist(), strict=True))
    rounded = {name: np.asarray(array, float).round(5).tolist() for name, array in arrays.items()}
    return {"names": list(FEATURES), **rounded, "word_priors": priors}


def _word_vectors(example: Example) -> np.ndarray:
    """The vectors of each phrase's first word, last word and mean word, side by side."""
    vectors = example.evidence.graph.word_vectors[example.evidence.graph.word_rows]
    mean = (example.evidence.phrases.shares[:, None] @ vectors)[:, 0]
    return np.concatenate([vectors[:, 0], vectors[:, -1], mean], axis=1).astype(np.float16)


def _descend(table: Table, random: np.random.Generator) -> dict[str, np.ndarray]:
    """Minimise the weighted log loss with Adam."""
    rows, width = table.features.shape
    initial = {
        "hidden": random.normal(0, width**-0.5, (width, UNITS)),
        "hidden_bias": np.zeros(UNITS),
        "output": random.normal(0, 0.1, UNITS),
        "linear": np.zeros(width),
        "habits": np.tile([-3.0, *[0] * len(HABITS)], (table.set.max() + 1, 1)),
        "priors": np.zeros((len(table.lexicons), table.words.shape[1])),
    }
    weights = {name: values.astype(np.float32) for name, values in initial.items()}
    momentum, scale = ({name: 0 * values for name, values in weights.items()} for _ in range(2))
    order = np.concatenate([random.permutation(rows) for _ in range(EPOCHS)])
    steps = len(order) // BATCH
    for step in range(1, steps + 1):
        for name, gradient in _gradients(table, order[(step - 1) * BATCH : step * BATCH], weights).items():
            momentum[name] += 0.1 * (gradient - momentum[name])
            scale[name] += 0.01 * (gradient**2 - scale[name])
            weights[name] -= (
                0.01 * (1 - step / steps) * momentum[name] / (np.sqrt(scale[name] / (1 - 0.99**step)) + 1e-8)
            )
    return weights


def _gradients(table: Table, batch: np.ndarray, weights: dict[str, np.ndarray]) -> dict[str, np.ndarray]:
    features, habits, words = table.features[batch], table.habits[batch], table.words[batch].astype(np.float32)
    of_set = np.eye(len(weights["habits"]), dtype=np.float32)[table.set[batch]]
    of_language = np.eye(len(weights["priors"]), dtype=np.float32)[table.language[batch]]
    units = np.maximum(features @ weights["hidden"] + weights["hidden_bias"], 0)
    log_odds = units @ weights["output"] + features @ weights["linear"]
    log_odds += (habits @ weights["habits"].T * of_set).sum(axis=1) + (words @ weights["priors"].T * of_language).sum(
        axis=1
    )
    error = (1 / (1 + np.exp(-log_odds)) - table.is_gold[batch]) * table.weight[batch] / len(batch)
    unit_error = np.outer(error, weights["output"]) * (units > 0)
    return {
        "hidden": features.T @ unit_error + DECAY * weights["hidden"],
        "hidden_bias": unit_error.sum(axis=0),
        "output": units.T @ error + DECAY * weights["output"],
        "linear": features.T @ error + DECAY * weights["linear"],
        "habits": (of_set.T * error) @ habits + HABIT_DECAY * weights["habits"] * (np.arange(habits.shape[1]) > 0),
        "priors": (of_language.T * error) @ words + PRIOR_DECAY * weights["priors"],
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("tune", type=Path, help="the folder of sets to fit on")
    sets = read_sets(parser.parse_args().tune)
    examples = make_examples(sets)
    weights = fit(examples)
    _write(weights)
    # Profiles hold scores, so these weights are fitted under the others, which learning reads from the file.
    fitted_fusion.cache_clear()
    _write(weights | {"collection": fit_collection(sets, examples).round(5).tolist()})


def _write(weights: dict[str, Any]) -> None:
    lines = (f"{json.dumps(name)}: {json.dumps(value, ensure_ascii=False)}" for name, value in weights.items())
    WEIGHTS.write_text("{\n" + ",\n".join(lines) + "\n}\n", encoding="utf-8")


if __name__ == "__main__":
    main()
