"""The default method: Y-Rank with the mean of a phrase's word scores, so that a longer phrase is not punished."""

import numpy as np

from enricher.methods import paper
from enricher.methods.graph import solve_text_rank
from enricher.methods.ranking import Ranking
from enricher.text.candidates import noun_phrases
from enricher.text.document import Document


def yrank(document: Document) -> Ranking:
    candidates = noun_phrases(document)
    statistics = paper.paper_statistics(document)
    lengths = (candidates.ends - candidates.starts)[candidates.first]
    statistical = paper.phrase_statistic(candidates, statistics, statistics.score()) / lengths
    nodes = paper.choose_nodes(document, candidates, statistical)
    scores = np.full(len(candidates), -np.inf)
    if nodes:
        ranks = solve_text_rank(paper.similarity_weights(document, candidates, nodes), np.ones(len(nodes)))
        scores[nodes] = paper.fuse(ranks, statistical[nodes])
    return Ranking(candidates, scores)
