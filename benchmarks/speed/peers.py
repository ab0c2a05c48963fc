"""Our topics beside Annif's and BERTopic's, on the same documents, by topic F1 and CPU time.

A peer is a script with an environment of its own, which `uv` makes. It is given a folder with `task.json`: the texts
that are `learnt` from with their `tags`, and those that are `judged`. It writes `answer.json`: its `seconds` to learn
and to label, and `answers` under several settings, of which the best counts. Ours has only its defaults.
"""

import json
import time
from collections.abc import Iterator, Sequence
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.data import Row, read_set, texts_of
from benchmarks.speed.bench import Bench
from benchmarks.speed.meters import in_fresh_process, run, timed
from benchmarks.speed.table import Measured
from enricher import Extractor
from enricher.evaluation.matching import stem_key
from enricher.evaluation.topics import score_topics
from enricher.extraction.profile_learning import learn
from enricher.extraction.sampling import draw_sample
from enricher.profile.topics import TopicSource
from enricher.settings import ExtractionSettings

_SCRIPTS = Path(__file__).parent.parent / "peers"
_CHARACTERS = 6000


def peers(bench: Bench) -> Iterator[Measured]:
    rows = read_set(bench.data / "taxonomy" / "fao780.jsonl")
    rows = [row | {"text": row["text"][:_CHARACTERS]} for row in rows[: bench.scaled(len(rows), 200)]]
    everything = range(len(rows))
    yield from _compared(f"{len(rows)} reports, with tags on half", "Annif", rows, everything[::2], everything[1::2])
    yield from _compared("The same, with no tags", "BERTopic", rows, everything, everything)


def _compared(title: str, peer: str, rows: list[Row], learnt: range, judged: range) -> Iterator[Measured]:
    key, has_tags = stem_key("en"), learnt != judged
    tags = [{key(tag) for tag in row["keyphrases"]} - {""} for row in rows]

    def topic_f1(answer: Sequence[Sequence[str]]) -> float:
        return score_topics(tags, {at: set(map(key, own)) for at, own in zip(judged, answer, strict=True)})["topic_f1"]

    to_learn, to_judge = [rows[at] for at in learnt], [rows[at] for at in judged]
    ours, theirs = in_fresh_process(_ours, to_learn, to_judge, has_tags), _theirs(peer, to_learn, to_judge)
    best = [max(map(topic_f1, one["answers"])) for one in (ours, theirs)]
    yield Measured(title, best[0], "F1", peer, best[1])
    yield Measured("Learning", ours["seconds"][0], "CPU-s", peer, theirs["seconds"][0])
    rates = [len(judged) / one["seconds"][1] for one in (ours, theirs)]
    yield Measured("Assigning topics", rates[0], "a CPU-second", peer, rates[1])


def _ours(learnt: list[Row], judged: list[Row], has_tags: bool) -> Row:
    sample = draw_sample((texts_of(row), None, row["keyphrases"] if has_tags else []) for row in learnt)
    source, profiles = TopicSource(tags_field="keyphrases" if has_tags else None), []
    learning = timed(lambda: profiles.append(learn(sample, ExtractionSettings(), topics=source))).cpu
    extractor, start = Extractor(profile=profiles[0]), time.process_time()
    answer = [one.facets["topics"] for one in extractor.extract_many(map(texts_of, judged))]
    return {"seconds": [learning, time.process_time() - start], "answers": [answer]}


def _theirs(peer: str, learnt: list[Row], judged: list[Row]) -> Row:
    task = {name: [". ".join(texts_of(row)) for row in rows] for name, rows in (("learnt", learnt), ("judged", judged))}
    with TemporaryDirectory() as folder:
        Path(folder, "task.json").write_text(json.dumps(task | {"tags": [row["keyphrases"] for row in learnt]}))
        run(["uv", "run", "--script", str(_SCRIPTS / f"{peer.lower()}_topics.py"), folder])
        return json.loads(Path(folder, "answer.json").read_text())
