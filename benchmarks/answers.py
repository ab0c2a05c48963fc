"""What an editor's answers to the queue add to topic F1, with each collection's tags standing in for the editor."""

import argparse
from pathlib import Path

import numpy as np

from benchmarks.data import Row, print_table, read_sets, texts_of
from benchmarks.held_out import weights_without
from benchmarks.topics import learn_profile, tags_of
from enricher import Extraction, Extractor
from enricher.evaluation.matching import stem_key
from enricher.evaluation.topics import score_topics
from enricher.extraction.edition_learning import with_answers
from enricher.operations.questions import SAMPLED
from enricher.rules.rules import Rules
from enricher.topics.corrections import Correction, Corrections, Verdict
from enricher.topics.feedback import AnswerModel, Assignment, answers_in, predicted_topics

ANSWERS = (100, 300)
# As the page asks.
_BATCH = 10


class Editor:
    """It says yes if the document has the topic as a tag."""

    def __init__(self, rows: list[Row], given: str) -> None:
        self._key = stem_key(rows[0]["lang"])
        self._tags = tags_of(rows)
        self._texts = [texts_of(row) for row in rows]
        self._profile = learn_profile(rows, given, [])
        extractor = Extractor(profile=self._profile)
        self._tree = extractor.faceting.tree(rows[0]["lang"])
        self.untaught = list(extractor.extract_many(self._texts))
        self._open = []
        for number in np.random.default_rng(0).permutation(len(rows))[:SAMPLED].tolist():
            result = self.untaught[number]
            scores = dict(zip(result.facets["topics"], result.topic_scores, strict=True))
            self._open += [Assignment(number, *one) for one in predicted_topics(scores, self._tree).items()]
        self._verdicts: dict[int, list[Verdict]] = {}

    def answer(self, total: int) -> None:
        while self._open and len(answers := answers_in(self._corrections().values(), self._tree)) < total:
            for question in AnswerModel(answers).least_sure(self._open, _BATCH):
                self._open.remove(question)
                topic = self._tree.topics[self._tree.indices_by_label[question.topic][0]]
                is_right = self._key(question.topic) in self._tags[question.document]
                verdict = Verdict(topic=topic.stable_id, is_right=is_right, score=question.score)
                self._verdicts.setdefault(question.document, []).append(verdict)

    def taught(self) -> list[Extraction]:
        corrections = self._corrections()
        edition = with_answers(self._profile, Corrections(documents=tuple(corrections.values())), Rules(), "en")
        extractor = Extractor(profile=edition)
        results = enumerate(extractor.extract_many(self._texts))
        return [extractor.faceting.with_correction(result, corrections.get(number)) for number, result in results]

    def f1(self, results: list[Extraction], only_unasked: bool = False) -> float:
        given = {}
        for number, result in enumerate(results):
            if not (only_unasked and number in self._verdicts):
                given[number] = set(map(self._key, result.facets["topics"]))
        return score_topics(self._tags, given)["topic_f1"]

    def _corrections(self) -> dict[int, Correction]:
        return {n: Correction(id=str(n), content="", verdicts=tuple(own)) for n, own in self._verdicts.items()}


def measure(rows: list[Row], given: str) -> list[float]:
    """F1 with no answers, the gain from each number of answers, and the last on the documents that none was about."""
    editor = Editor(rows, given)
    figures = [editor.f1(editor.untaught)]
    for total in ANSWERS:
        editor.answer(total)
        taught = editor.taught()
        figures.append(editor.f1(taught) - figures[0])
    return [*figures, editor.f1(taught, only_unasked=True) - editor.f1(editor.untaught, only_unasked=True)]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--given", choices=("nothing", "list"), default="nothing")
    parser.add_argument("--held-out", type=Path, help="the folder of weights that were fitted without each collection")
    arguments = parser.parse_args()
    table = []
    for name, rows in read_sets(arguments.folder).items():
        with weights_without(name, arguments.held_out):
            table.append([name, *measure(rows, arguments.given)])
    table.append(["Mean", *np.mean([row[1:] for row in table], axis=0).tolist()])
    gains = [f"Gain from {total}" for total in ANSWERS]
    print_table(["Collection", "Topic F1", *gains, "On documents not asked about"], table)


if __name__ == "__main__":
    main()
