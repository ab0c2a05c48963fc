"""Search one index for the documents that need a worker."""

import logging
import time
from collections.abc import Container, Iterable, Iterator
from dataclasses import dataclass

from enricher.errors import EnricherError
from enricher.index.cluster import Json
from enricher.index.feed import ShardReader, only_shard
from enricher.index.targets import Target
from enricher.jobs.blobs import corrections_of, rules_of
from enricher.jobs.edition_reach import SeenEdition
from enricher.jobs.failures import without_parked
from enricher.jobs.job import Job
from enricher.jobs.neighbours import neighbours_of, unclaimed
from enricher.jobs.store import Store
from enricher.jobs.sweep import Sweep
from enricher.watcher.ledger import Span

log = logging.getLogger(__name__)
_INSIDE = "inside the job's alias"
_SWEEP_TURN_SECONDS = 0.1
# A sweep gives up when it has taken as long as reading every document would.
_LEAST_SWEEP_SECONDS, _DOCUMENTS_READ_A_SECOND = 10, 2000
# A search for an added topic's words misses the odd document, so a shard with no more writes than this is read whole.
ALL_READ_UP_TO = 20_000


@dataclass(frozen=True)
class Findings:
    # The search covered the span from its top down to this number.
    reached: int
    stale: list[Json]
    # They have our fields, but have left the job's filtered alias.
    departed: list[Json]


class Scanner:
    def __init__(self, store: Store, job: Job, target: Target) -> None:
        self._store = store
        self._job = job
        self._target = target
        self._rules = rules_of(store, job)
        self.corrections = corrections_of(store, job)
        self._readers: dict[int, ShardReader] = {}
        self._sweeps: dict[int, tuple[Sweep, Iterator[None]]] = {}
        self._neighbours: dict[str, Json | None] = {}

    def search(self, shard: int, span: Span, most: int, languages: Container[str]) -> Findings:
        """Search the newest page of a span."""
        job, name = self._job, self._target.name
        if shard not in self._readers:
            fields = [*job.deciding_fields, *job.ours.names]
            self._readers[shard] = ShardReader(self._store.cluster, name, shard, fields)
        page = self._readers[shard].read(span.low, span.high, list(filter(None, [self._scope(), span.only])), most)
        inside = [hit for hit in page.hits if self._is_inside(hit)]
        departed = [hit for hit in page.hits if not self._is_inside(hit)]
        # After the search, so that any job which has written what we saw is known.
        if departed and (neighbours := neighbours_of(self._store, job).get(name, {})) != self._neighbours:
            self._neighbours = neighbours
            return self.search(shard, span, most, languages)
        doubtful = (hit for hit in inside if (hit["_seq_no"], hit["_id"]) not in span.confirmed)
        stale = [hit for hit in doubtful if not self._is_current(hit, languages)]
        if span.rounds or span.is_fresh:
            stale, departed = (without_parked(self._store, job, name, hits) for hits in (stale, departed))
        return Findings(page.low, stale, departed)

    def sweep(self, shard: int, span: Span, languages: Iterable[str], seen: SeenEdition | None) -> Sweep | None:
        """Look through a shard's labels for a moment. Return the sweep once it has ended, or given up.

        `seen` is the edition that the shard was last under, if that is not the job's.
        """
        if shard not in self._sweeps:
            sweep = Sweep(self._store, self._job, self._rules, languages)
            self._sweeps[shard] = sweep, self._steps(sweep, shard, span.high - span.low, seen)
        sweep, steps = self._sweeps[shard]
        end = time.monotonic() + _SWEEP_TURN_SECONDS
        try:
            for _ in steps:
                if time.monotonic() > end:
                    return None
        except EnricherError as error:
            log.warning("%s: every document is checked against the rules and topics. %s", self._target.name, error)
        del self._sweeps[shard]
        return sweep

    def _steps(self, sweep: Sweep, shard: int, numbers: int, seen: SeenEdition | None) -> Iterator[None]:
        name = self._target.name
        if seen is None or sweep.include_edition(seen, name, may_search_words=numbers > ALL_READ_UP_TO):
            patience = _LEAST_SWEEP_SECONDS + numbers / _DOCUMENTS_READ_A_SECOND
            yield from sweep.scan([name], patience, preference=only_shard(self._store.cluster, shard))

    def _is_current(self, hit: Json, languages: Container[str]) -> bool:
        correction = self._job.correction_of(hit, self.corrections)
        return self._job.is_current(hit.get("_source", {}), languages, self._rules, correction)

    def _scope(self) -> Json | None:
        if self._target.filter is None:
            return None
        inside = {"bool": {"filter": self._target.filter, "_name": _INSIDE}}
        left_behind = {"bool": {"filter": [{"exists": {"field": self._job.ours.state}}, unclaimed(self._neighbours)]}}
        return {"bool": {"should": [inside, left_behind], "minimum_should_match": 1}}

    def _is_inside(self, hit: Json) -> bool:
        return self._target.filter is None or _INSIDE in hit.get("matched_queries", ())
