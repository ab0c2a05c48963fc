"""One document's scores, from which of its ranked predictions are hits."""

from collections.abc import Sequence

METRICS = ("precision", "recall", "f1", "mrr", "map", "bpref")


def measure(hits: Sequence[bool], gold_count: int, k: int) -> dict[str, float]:
    """Precision divides by `k` even if fewer phrases were given, so that a short list is no way to score."""
    ranks = [rank for rank, is_hit in enumerate(hits[:k], 1) if is_hit]
    return {
        "precision": len(ranks) / k,
        "recall": len(ranks) / gold_count,
        "f1": 2 * len(ranks) / (k + gold_count),
        "mrr": 1 / ranks[0] if ranks else 0,
        "map": sum(found / rank for found, rank in enumerate(ranks, 1)) / gold_count,
        # Buckley and Voorhees's: each hit loses for the misses above it, of which as many count as there is gold.
        "bpref": sum(1 - min(rank - found, gold_count) / gold_count for found, rank in enumerate(ranks, 1))
        / gold_count,
    }
