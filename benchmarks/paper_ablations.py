"""The Y-Rank paper's ablations on `yrank-paper`: equations 8 to 14, biased against unbiased ranking, and β."""

import argparse
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

import numpy as np

from benchmarks.data import print_table, read_sets, texts_of
from benchmarks.scoring import score
from enricher import Extractor
from enricher.keyphrases.selection import select
from enricher.methods.graph import solve_text_rank
from enricher.methods.published import paper
from enricher.methods.ranking import Ranking
from enricher.methods.statistics import WordStatistics
from enricher.nlp.candidates import noun_phrases
from enricher.nlp.document import Document

OWN_EQUATION = 12
SHARES = (1, 0.75, 0.5, 0.25, 0)


def word_scores(words: WordStatistics) -> dict[int, np.ndarray]:
    """By the number of their equation in the paper. 1 is YAKE's, and 12 is the same as 4."""
    relatedness, information = words.relatedness, words.information
    above, below = relatedness * words.position, words.case + (words.frequency + words.spread) / relatedness
    return {
        1: above / below,
        8: above / (below + information / relatedness),
        9: above / (below + information),
        10: (above + information / relatedness) / below,
        11: (above + information) / below,
        12: (above + relatedness * information) / below,
        13: above * information / below,
        14: (above + relatedness * information) / (below + information / relatedness),
    }


def variants(document: Document) -> Iterator[tuple[str, Ranking]]:
    candidates, statistics = noun_phrases(document), paper.paper_statistics(document)

    def ranking(nodes: list[int], of_nodes: np.ndarray) -> Ranking:
        scores = np.full(len(candidates), -np.inf)
        scores[nodes] = of_nodes
        return Ranking(candidates, scores)

    if not candidates:
        return
    for equation, of_words in word_scores(statistics).items():
        statistical = paper.phrase_statistic(candidates, statistics, of_words)
        nodes = paper.choose_nodes(document, candidates, statistical)
        weights, statistical = paper.similarity_weights(document, candidates, nodes), statistical[nodes]
        semantic = solve_text_rank(weights.astype(np.float64), np.ones(len(nodes)))
        yield f"Equation {equation}", ranking(nodes, paper.fuse(semantic, statistical))
        if equation == OWN_EQUATION:
            # The paper does not give the bias. This is equation 7's statistical part, which must not be negative.
            yield "Biased", ranking(nodes, solve_text_rank(weights, np.maximum(paper.OFFSET - statistical, 0)))
            for share in SHARES:
                yield f"Unbiased, β = {share}", ranking(nodes, paper.fuse(semantic, statistical, share))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    sets, extractor = read_sets(parser.parse_args().folder), Extractor()
    results = defaultdict(list)
    for rows in sets.values():
        predicted: dict[str, dict[int, list[str]]] = defaultdict(dict)
        for number, row in enumerate(rows):
            document = extractor.analyse(texts_of(row))
            if not isinstance(document, Document):
                continue
            for title, ranking in variants(document):
                predicted[title][number] = [choice.label for choice in select(document, ranking, 5).choices]
        for title, phrases in predicted.items():
            results[title].append(score(rows, [phrases.get(number, []) for number in range(len(rows))])["f1_at_5"])
    titles = sorted(results, key=lambda title: not title.startswith("Equation"))
    print_table(["F1@5", *sets, "Mean"], [[title, *results[title], float(np.mean(results[title]))] for title in titles])


if __name__ == "__main__":
    main()
