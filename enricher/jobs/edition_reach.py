"""Which of a job's documents may have changed their topics since a watcher was last through them."""

from collections.abc import Mapping
from functools import lru_cache
from typing import NamedTuple

from enricher.jobs.blobs import profile_before, profile_of
from enricher.jobs.job import Job
from enricher.jobs.store import Store
from enricher.rules.rules import Rules
from enricher.topics.editions.reach import Reach, reach_between


class SeenEdition(NamedTuple):
    # `Job.scoring`.
    scoring: str | None
    # The label of each `topic` rule, by its id.
    topic_rules: Mapping[str, str]

    @classmethod
    def of(cls, job: Job, rules: Rules) -> "SeenEdition":
        return cls(job.scoring, {rule.id: rule.phrase for rule in rules.topics})


def reach_since(seen: SeenEdition, store: Store, job: Job, rules: Rules, language: str) -> Reach | None:
    """Apart from the documents that have a withdrawn topic. None if any may have."""
    reach: Reach | None = Reach()
    if seen.scoring != job.scoring:
        is_known = job.profile_before and seen.scoring == job.profile_before_scoring
        reach = _reach_of_the_latest(store, job.without_corrections, rules, language) if is_known else None
    if reach is None:
        return None
    labels = set()
    for id_, label in seen.topic_rules.items():
        if id_ not in rules.ids:
            labels.add(label)
            if (merge := rules.changing(label, language)) and merge.label:
                labels.add(merge.label)
    added = [rule for rule in rules.topics if rule.id not in seen.topic_rules]
    if added and job.tags_field:
        # A document may have one as a tag.
        return None
    phrases = {phrase for rule in added for phrase in (rule.phrase, *rule.synonyms)}
    return reach.joined(Reach(frozenset(labels), frozenset(phrases)))


@lru_cache(maxsize=2)
def _reach_of_the_latest(store: Store, job: Job, rules: Rules, language: str) -> Reach | None:
    old, new = profile_before(store, job), profile_of(store, job)
    return reach_between(old, new, rules, language) if old and new else None
