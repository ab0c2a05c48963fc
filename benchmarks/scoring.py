"""Score one set's predictions, in percent: F1 for each document, and the facet that they make together."""

import re
from collections import Counter
from collections.abc import Callable

import numpy as np

from benchmarks.data import Row
from enricher.evaluation.matching import stem_key

SHOWN_FROM = 3
NOT_PLURALS = frozenset(["aids", "arms", "goods", "graphics", "means", "news", "physics", "windows"])


def score(rows: list[Row], predicted: list[list[str]]) -> dict[str, float]:
    key = stem_key(rows[0]["lang"])
    pairs = [
        ({key(p) for p in row["keyphrases"]} - {""}, phrases) for row, phrases in zip(rows, predicted, strict=True)
    ]
    pairs = [pair for pair in pairs if pair[0]]
    result = {
        f"f1_at_{k}": np.mean([2 * len(gold & set(map(key, phrases[:k]))) / (k + len(gold)) for gold, phrases in pairs])
        for k in (5, 10)
    }
    assigned = [
        (gold, label) for gold, phrases in pairs for label in sorted({phrase.lower() for phrase in phrases[:10]})
    ]
    sizes = Counter(label for _, label in assigned)
    topics = Counter(topic for gold, _ in pairs for topic in gold)
    main = _largest_of_each(sizes, key)
    shown = [(gold, label) for gold, label in assigned if sizes[label] >= SHOWN_FROM]
    hits = sum(label in main and key(label) in gold and topics[key(label)] >= SHOWN_FROM for gold, label in shown)
    result["facet_f1"] = 2 * hits / max(len(shown) + sum(n for n in topics.values() if n >= SHOWN_FROM), 1)
    result["split"] = 1 - sum(sizes[label] for label in _largest_of_each(sizes, _spelling)) / max(len(assigned), 1)
    return {name: 100 * float(value) for name, value in result.items()}


def _largest_of_each(sizes: Counter[str], key: Callable[[str], str]) -> set[str]:
    return set({key(label): label for label, _ in reversed(sizes.most_common())}.values())


def _spelling(label: str) -> str:
    """A rough key, and not the product's own, so that it can show up the product's splits."""

    def singular(word: str) -> str:
        return (
            word
            if word in NOT_PLURALS
            else re.sub(r"(?:(?<=ss)es|(?<=ch)es|(?<=x)es|(?<=eau)x|(?<!s)s)$", "", re.sub("ies$", "y", word))
        )

    return "".join(map(singular, re.split(r"[\s-]+", label)))
