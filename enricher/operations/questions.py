"""The queue of a job's least sure assignments, for an editor to answer."""

import time
from functools import lru_cache
from typing import NamedTuple

from enricher.index.cluster import Json
from enricher.index.sampling import read_by_ids, sample
from enricher.jobs.blobs import corrections_of, rules_of
from enricher.jobs.job import Job
from enricher.jobs.store import Store
from enricher.operations.corrections import stored_scores
from enricher.operations.topic_choice import tree_of
from enricher.topics.feedback import AnswerModel, Assignment, answers_in, predicted_topics

SAMPLED = 2000
_REMEMBER_SECONDS = 300


class Question(NamedTuple):
    topic: str
    score: float
    hit: Json


class _Sampled(NamedTuple):
    index_name: str
    id: str
    scores: dict[str, float]


def ask_questions(store: Store, job: Job, count: int) -> tuple[int, list[Question]]:
    """How many answers there are, and the next questions."""
    tree = tree_of(store, job, rules_of(store, job))
    corrections = corrections_of(store, job)
    answers = answers_in(corrections.documents, tree)
    judged = {(one.id, tree.label_of(verdict)) for one in corrections.documents for verdict in one.verdicts}
    documents = _sample(store, job.without_corrections, int(time.monotonic() / _REMEMBER_SECONDS))
    assignments = []
    for number, document in enumerate(documents):
        for topic, score in predicted_topics(document.scores, tree).items():
            if (document.id, topic) not in judged:
                assignments.append(Assignment(number, topic, score))
    # Some may have changed since the sample was drawn.
    chosen = AnswerModel(answers).least_sure(assignments, 2 * count)
    ids = sorted({documents[one.document].id for one in chosen})
    found = read_by_ids(store.cluster, job.index, ids, [*job.read_fields, *job.ours.names])
    hits = {(hit["_index"], hit["_id"]): hit for hit in found}
    questions = []
    for number, topic, _ in chosen:
        hit = hits.get((documents[number].index_name, documents[number].id))
        if hit and (score_now := stored_scores(job, hit).get(topic)):
            questions.append(Question(topic, score_now, hit))
    return len(answers), questions[:count]


@lru_cache(maxsize=4)
def _sample(store: Store, job: Job, period: int) -> list[_Sampled]:
    """`period` only keys the cache. It holds no text."""
    topics = f"{job.ours.facets}.topics"
    hits = sample(store.cluster, job.index, [topics, f"{job.meta_field}.topic_scores"], SAMPLED, having=topics)
    return [_Sampled(hit["_index"], hit["_id"], stored_scores(job, hit)) for hit in hits]
