"""Graphs and their ranking (the paper's equation 6), for Y-Rank and the other methods."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

import numpy as np

if TYPE_CHECKING:
    import networkx

DAMPING = 0.85


def as_networkx(weights: np.ndarray, names: Sequence[object]) -> "networkx.Graph":
    """The undirected graph of a symmetric matrix of weights, where 0 is no edge."""
    import networkx

    graph = networkx.Graph()
    graph.add_nodes_from(names)
    rows, columns = np.triu(weights, 1).nonzero()
    edges = zip(rows.tolist(), columns.tolist(), weights[rows, columns].astype(np.float64).tolist(), strict=True)
    for one, other, weight in edges:
        graph.add_edge(names[one], names[other], weight=weight)
    return graph


def text_rank(graph: "networkx.Graph") -> dict[object, float]:
    """Equation 6: ranks lie around 1, and a node with no edge keeps 1 - d.

    PageRank sums to 1 and spreads the rank of such nodes. Over the connected nodes alone, the two differ only by scale.
    """
    import networkx

    connected = graph.copy()
    connected.remove_nodes_from(list(networkx.isolates(graph)))
    ranks = networkx.pagerank(connected, alpha=DAMPING, tol=1e-9, max_iter=1000)
    scaled = dict.fromkeys(graph, 1 - DAMPING)
    for node, rank in ranks.items():
        scaled[node] = rank * len(ranks)
    return scaled


def biased_rank(weights: np.ndarray, bias: np.ndarray | None = None) -> np.ndarray:
    """PageRank of a symmetric matrix, scaled to a mean of 1. The walk restarts at a node in proportion to `bias`."""
    import networkx

    restarts = None if bias is None else dict(enumerate(bias.tolist()))
    graph = as_networkx(weights, range(len(weights)))
    ranks = networkx.pagerank(graph, alpha=DAMPING, personalization=restarts, max_iter=1000)
    return np.array([ranks[node] for node in graph]) * len(graph)


def solve_text_rank(weights: np.ndarray, bias: np.ndarray) -> np.ndarray:
    """Equation 6 by one linear solve, which is far quicker on small graphs. A bias of ones is the unbiased form.

    `weights` may be a stack of graphs, and `bias` then has a matrix for each.
    """
    system = weights * (-DAMPING / np.maximum(weights.sum(axis=-2, keepdims=True), 1e-12))
    diagonal = np.arange(system.shape[-1])
    system[..., diagonal, diagonal] += 1
    return np.linalg.solve(system, (1 - DAMPING) * bias)
