"""Fit the default method's weights on labelled sets, and write enricher/methods/yrank/weights.json."""

import argparse
from collections.abc import Collection
from itertools import chain
from pathlib import Path
from typing import Any

import numpy as np
import wordfreq

from benchmarks.data import Row, read_sets
from enricher.methods.mlp import MLP
from enricher.methods.yrank.fusion import Fusion
from enricher.methods.yrank.ranker import FEATURES
from training.cognates import borrowed_priors
from training.examples import Example, ExampleSet, make_examples
from training.fit_collection import fit_collection
from training.mlp import Grouped, Table, train, write_weights

WEIGHTS = Path(__file__).parent.parent / "enricher" / "methods" / "yrank" / "weights.json"
NETWORKS = 2
UNITS = 24
STEPS = 3000
DECAY = 4e-4
INTERCEPT_DECAY = 1e-5
PRIOR_DECAY = 3e-4
ANNOTATOR_BIAS_DECAY = 0.1
# Each set's labellers have biases, such as a liking for short phrases. Each set gets its own weights for these
# features while fitting, and those are then thrown away.
# Their penalty leaves to the network what a text's genre explains.
ANNOTATOR_BIASES = ("form: one word", "form: two words", "form: three words", "frequency: count")
PRIOR_WORDS = 1000
# With it, the network would give all news the short phrases that one newspaper's tags have.
ONLY_WITH_A_PROFILE = "genre: names"
NOT_FOR_UNTAGGED = ("genre", "subject", "form: plural")


def fit(sets: dict[str, ExampleSet], untagged: MLP | None = None, without: Collection[str] = ()) -> dict[str, Any]:
    """Return the weights as JSON, leaving out the features whose names start with one of `without`."""
    table = _table(sets)
    # A feature that is always 0 is clipped to 0 in use too.
    table.features[:, [name.startswith((*without, ONLY_WITH_A_PROFILE)) for name in FEATURES]] = 0
    examples = _examples_in(sets)
    lexicons = list(dict.fromkeys(example.extracted.document.lexicon for example in examples))
    languages = [lexicons.index(example.extracted.document.lexicon) for example in examples]
    words = np.concatenate([_word_vectors(example) for example in examples])
    if "prior" in without:
        words[:] = 0
    table.grouped["priors"] = Grouped(np.repeat(languages, [len(one.is_gold) for one in examples]), words, PRIOR_DECAY)
    alone, fitted = train(table, NETWORKS, UNITS, STEPS, DECAY)

    priors = {}
    for lexicon, directions in zip(lexicons, fitted["priors"], strict=True):
        common = wordfreq.top_n_list(lexicon.language.code, 8 * PRIOR_WORDS)
        listed = [word for word in common[200:] if word.isalpha()][::6][:PRIOR_WORDS]
        values = lexicon.vectors.unit_vectors(listed) @ directions.reshape(3, -1).T
        priors[lexicon.language.code] = dict(zip(listed, values.astype(float).round(3).tolist(), strict=True))
    # Profiles hold scores, so what a profile adds is fitted under these weights.
    fusion = Fusion(alone, alone, alone, priors)
    collection = fit_collection(sets, fusion)
    return {
        "alone": alone.as_json(),
        "collection": collection.as_json(),
        "untagged": (untagged or alone).as_json(),
        "word_priors": priors | borrowed_priors(fusion),
    }


def fit_untagged(sets: dict[str, ExampleSet]) -> MLP:
    """It serves languages that are in no set, so it may not lean on what only some have."""
    table = _table(sets, bias_decay=1e-3)
    table.features[:, [name.startswith(NOT_FOR_UNTAGGED) for name in FEATURES]] = 0
    return train(table, networks=2, steps=2500, decay=1e-3)[0]


def _examples_in(sets: dict[str, ExampleSet]) -> list[Example]:
    return list(chain.from_iterable(one.examples for one in sets.values()))


def _table(sets: dict[str, ExampleSet], bias_decay: float = ANNOTATOR_BIAS_DECAY) -> Table:
    examples = _examples_in(sets)
    features = np.concatenate([example.extracted.features.T for example in examples])
    is_gold = np.concatenate([example.is_gold for example in examples]).astype(np.float32)
    weights = [np.concatenate(list(map(one.weights_of, one.examples))) for one in sets.values()]
    set_of = np.repeat(np.arange(len(sets)), list(map(len, weights)))
    biases = features[:, [FEATURES.index(name) for name in ANNOTATOR_BIASES]]
    biases = np.c_[np.ones(len(biases)), (biases - biases.mean(axis=0)) / biases.std(axis=0)].astype(np.float32)
    decay = np.array([INTERCEPT_DECAY, *[bias_decay] * len(ANNOTATOR_BIASES)], np.float32)
    return Table(FEATURES, features, is_gold, np.concatenate(weights), grouped={"sets": Grouped(set_of, biases, decay)})


def _word_vectors(example: Example) -> np.ndarray:
    """The vectors of each phrase's first word, last word and mean word, side by side."""
    vectors = example.extracted.graph.word_vectors[example.extracted.graph.word_rows]
    mean = (example.extracted.graph.shares[:, None] @ vectors)[:, 0]
    return np.concatenate([vectors[:, 0], vectors[:, -1], mean], axis=1).astype(np.float16)


def fitting_examples(data: Path, with_tagger: bool = True) -> dict[str, ExampleSet]:
    """From `tune` and `collections`, without any paper whose title is also in `test`."""
    tested: set[str] = set()
    for rows in read_sets(data / "test").values():
        tested.update(filter(None, map(_title, rows)))
    tune = {}
    for name, rows in read_sets(data / "tune").items():
        tune[name] = [row for row in rows if _title(row) not in tested]
    collections = read_sets(data / "collections")
    return make_examples(tune, False, with_tagger) | make_examples(collections, True, with_tagger)


def _title(row: Row) -> str:
    return "".join(filter(str.isalnum, row["title"].lower()))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder that holds tune, collections and test")
    parser.add_argument("--held-out", type=Path, help="also write here the weights without each collection in turn")
    arguments = parser.parse_args()
    untagged = fit_untagged(fitting_examples(arguments.data, with_tagger=False))
    examples = fitting_examples(arguments.data)
    write_weights(WEIGHTS, fit(examples, untagged))
    if not arguments.held_out:
        return
    arguments.held_out.mkdir(exist_ok=True)
    for name in read_sets(arguments.data / "collections"):
        others = {other: found for other, found in examples.items() if other != name}
        write_weights(arguments.held_out / f"{name}.yrank.json", fit(others))


if __name__ == "__main__":
    main()
