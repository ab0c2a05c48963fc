"""Documents that we could not enrich. One is parked until its text changes or the user asks for a retry."""

import json
import logging
from collections import defaultdict
from collections.abc import Iterator, Sequence
from datetime import UTC, datetime

from enricher.errors import EnricherError
from enricher.index.cluster import Json
from enricher.index.writeback import Destination, fetch, reference_of
from enricher.jobs.blobs import rules_of
from enricher.jobs.job import Job
from enricher.jobs.store import Store

log = logging.getLogger(__name__)


def park(store: Store, job: Job, destination: Destination, failures: Sequence[tuple[Json, str]]) -> None:
    """Record each document with the reason why it failed."""
    records = {}
    for document, reason in failures:
        id_, routing = reference_of(document)
        log.warning("Parked the document %r of %s: %s", id_, destination.index, reason)
        record = {
            "index": destination.index,
            "id": id_,
            "routing": routing,
            "reason": reason,
            "fingerprint": job.fingerprint(document["_source"]),
            "time": datetime.now(UTC).isoformat(timespec="seconds"),
        }
        records[_name(record)] = record
    store.put_many("failure", job.id, records, searchable=True)


def without_parked(store: Store, job: Job, index: str, hits: Sequence[Json]) -> list[Json]:
    reasons = why_parked(store, job, [hit | {"_index": index} for hit in hits])
    return [hit for hit, reason in zip(hits, reasons, strict=True) if reason is None]


def why_parked(store: Store, job: Job, hits: Sequence[Json]) -> list[str | None]:
    names = [_name({"index": hit["_index"], "id": hit["_id"], "routing": hit.get("_routing")}) for hit in hits]
    records = store.get_many([("failure", job.id, name) for name in names])
    return [
        record["reason"] if record and record["fingerprint"] == job.fingerprint(hit.get("_source", {})) else None
        for hit, record in zip(hits, records, strict=True)
    ]


def review(store: Store, job: Job, records: Sequence[Json]) -> Iterator[tuple[Json, Json | None]]:
    """Pair each record with its document, or with None if that was since deleted, changed or enriched."""
    by_index = defaultdict(list)
    for record in records:
        by_index[record["index"]].append(record)
    for index, parked in by_index.items():
        # A few at a time: it may be their size that made them fail.
        for start in range(0, len(parked), 20):
            some = parked[start : start + 20]
            try:
                found = fetch(store.cluster, index, [(record["id"], record["routing"]) for record in some])
            except EnricherError:
                break  # The index is closed or down, so its records stay as they are.
            documents = {reference_of(document): document for document in found}
            for record in some:
                document = documents.get((record["id"], record["routing"]))
                source = document["_source"] if document else {}
                still_fails = record["fingerprint"] == job.fingerprint(source) and not job.is_current(
                    source, (), rules_of(store, job)
                )
                yield record, document if still_fails else None


def forget(store: Store, job: Job, records: Sequence[Json]) -> None:
    store.delete("failure", job.id, [_name(record) for record in records])


def _name(record: Json) -> str:
    return json.dumps([record["index"], record["id"], record["routing"]])
