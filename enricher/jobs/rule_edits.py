"""An edit of a job's vocabulary rules: which documents it affects."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import product

from enricher.facets.rules import Rule, Rules, singular_of
from enricher.index.cluster import Cluster, Json
from enricher.index.sampling import scope_of
from enricher.jobs.job import Job, RulesSweep

# The engines take 65,536 terms in one query.
_MOST_TERMS = 50_000
_MOST_COUNTED = 40


@dataclass(frozen=True)
class Effect:
    rule: Rule
    is_added: bool
    documents: int


class RuleEdit:
    def __init__(self, job: Job, old: Rules, new: Rules) -> None:
        self._job = job
        self._old = old
        self._new = new
        self.added = [rule for rule in new.by_key.values() if rule.id not in old.ids]
        self.removed = [rule for rule in old.by_key.values() if rule.id not in new.ids]

    def edited_job(self) -> Job:
        """The job under the new rules, with the query by which its watcher finds what they may affect."""
        if self._old.version == self._new.version:
            return self._job
        # A protected phrase may be in a text field that is not searchable, so only reading every text is sure.
        is_narrow = all(rule.kind != "protect" for rule in self.added)
        query = self._query(self.added, self.removed) if is_narrow else None
        return self._job.changed(
            rules=self._new.version, rules_sweep=RulesSweep(earlier=self._old.version, query=query)
        )

    def effects(self, cluster: Cluster) -> tuple[list[Effect], int]:
        """How many documents each of the first changed rules touches, and how many they all do."""
        changes = [*((rule, True) for rule in self.added), *((rule, False) for rule in self.removed)][:_MOST_COUNTED]
        queries = [self._query([rule] * is_added, [rule] * (not is_added)) for rule, is_added in changes]
        filters = [query or {"match_all": {}} for query in [*queries, self._query(self.added, self.removed)]]
        body = {
            "size": 0,
            "query": scope_of(cluster, self._job.index),
            "aggs": {"rules": {"filters": {"filters": filters}}},
        }
        reply = cluster.search(self._job.index, body, ignore_unavailable="true")
        buckets = reply.get("aggregations", {}).get("rules", {}).get("buckets", [{"doc_count": 0}] * len(filters))
        *counts, total = (bucket["doc_count"] for bucket in buckets)
        return [Effect(*change, count) for change, count in zip(changes, counts, strict=True)], total

    def _query(self, added: list[Rule], removed: list[Rule]) -> Json | None:
        """None if there are too many rules for one query."""
        job = self._job
        labels = {spelling for rule in added for spelling in _spellings(rule.phrase) if spelling != rule.label}
        protected = [rule.phrase for rule in added if rule.kind == "protect"]
        if len(labels) + len(removed) > _MOST_TERMS or len(protected) * len(job.fields) > 500:
            return None
        clauses: list[Json] = [
            # The subfield is for an index that mapped our field by itself.
            *({"terms": {name: sorted(labels)}} for name in (job.output_field, f"{job.output_field}.keyword")),
            {"terms": {f"{job.meta_field}.rules": [rule.id for rule in removed]}},
            *(
                {"multi_match": {"query": one, "type": "phrase", "fields": job.fields, "lenient": True}}
                for one in protected
            ),
        ]
        return {"bool": {"should": clauses, "minimum_should_match": 1}}


def _spellings(phrase: str) -> Iterator[str]:
    """The labels that a rule's phrase stands for, as the index holds them."""
    written = re.split(r"[\s-]+", phrase)
    plain, singular = [word.lower() for word in written], list(map(singular_of, written))
    for words in (plain, singular, plain[:-1] + singular[-1:], [*singular[:-1], singular[-1] + "s"]):
        for joiners in product(("", " ", "-") if len(words) <= 4 else (" ",), repeat=len(words) - 1):
            yield "".join(joiner + word for joiner, word in zip(("", *joiners), words, strict=True))
        if len(words) == 1:
            yield from (words[0][:cut] + joiner + words[0][cut:] for cut in range(1, len(words[0])) for joiner in " -")
    yield phrase.lower()
