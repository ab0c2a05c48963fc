"""One document's scores, from which of its ranked predictions are hits."""

from collections.abc import Sequence

METRICS = ("precision", "recall", "f1", "mrr", "map", "bpref")


def measure(hits: Sequence[bool], gold_count: int, k: int) -> dict[str, float]:
    """Precision divides by `k` even if fewer phrases were given, so that a short list is no way to score."""
    ranks = [rank for rank, is_hit in enumerate(hits[:k], 1) if is_hit]
    precisions = 0.0
    preferences = 0.0
    for found, rank in enumerate(ranks, 1):
        precisions += found / rank
        # Buckley and Voorhees's: each hit loses for the misses above it, of which as many count as there is gold.
        preferences += 1 - min(rank - found, gold_count) / gold_count
    return {
        "precision": len(ranks) / k,
        "recall": len(ranks) / gold_count,
        "f1": 2 * len(ranks) / (k + gold_count),
        "mrr": 1 / ranks[0] if ranks else 0,
        "map": precisions / gold_count,
        "bpref": preferences / gold_count,
    }
