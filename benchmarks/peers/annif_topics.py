# /// script
# requires-python = ">=3.11,<3.14"
# dependencies = ["annif[omikuji]==1.5.0"]
# ///
"""The mean of Annif's MLLM and Omikuji, learnt from tags, as `benchmarks.speed.peers` describes."""

import json
import os
import sys
import time
from pathlib import Path

import nltk.tokenize
from annif.corpus import Document, DocumentList, SubjectSet
from annif.registry import AnnifRegistry
from annif.vocab import VocabFileTSV

PROJECTS = "".join(
    f"[{name}]\nname={name}\nlanguage=en\nvocab=tags\nanalyzer=simplemma(en)\nbackend={name}\n{more}\n"
    for name, more in (("mllm", ""), ("omikuji", ""), ("ensemble", "sources=mllm,omikuji"))
)
THRESHOLDS = (0.02, 0.05, 0.08, 0.12, 0.16, 0.2, 0.25, 0.3, 0.4, 0.5)


def main() -> None:
    os.chdir(sys.argv[1])
    task = json.loads(Path("task.json").read_text())
    # An untrained sentence splitter, so that nothing is downloaded.
    nltk.data.find = lambda *_: None
    splitter = nltk.tokenize.PunktSentenceTokenizer()
    nltk.tokenize.sent_tokenize = lambda text, language=None: splitter.tokenize(text)
    Path("projects.cfg").write_text(PROJECTS)
    labels = sorted({tag for tags in task["tags"] for tag in tags})
    Path("tags.tsv").write_text("".join(f"<tag:{number}>\t{label}\n" for number, label in enumerate(labels)))
    start = time.process_time()
    registry = AnnifRegistry("projects.cfg", "data", init_projects=False)
    registry.get_vocab("tags").load_vocabulary(VocabFileTSV("tags.tsv", "en"))
    numbers = {label: number for number, label in enumerate(labels)}
    tagged = zip(task["learnt"], task["tags"], strict=True)
    corpus = DocumentList([Document(text, SubjectSet([numbers[tag] for tag in tags])) for text, tags in tagged])
    for name in ("mllm", "omikuji"):
        registry.get_project(name).train(corpus, jobs=1)
    learnt = time.process_time()
    judged = DocumentList([Document(text) for text in task["judged"]])
    suggestions = [list(one) for one in registry.get_project("ensemble").suggest_corpus(judged)]
    seconds = learnt - start, time.process_time() - learnt
    answers = [
        [[labels[one.subject_id] for one in own if one.score >= threshold] for own in suggestions]
        for threshold in THRESHOLDS
    ]
    Path("answer.json").write_text(json.dumps({"seconds": seconds, "answers": answers}))


if __name__ == "__main__":
    main()
