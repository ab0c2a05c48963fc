"""Documents that we could not enrich. One is parked until its text changes or the user asks for a retry."""

import json
import logging
from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import suppress
from datetime import UTC, datetime

from enricher.errors import EnricherError
from enricher.index.cluster import Json
from enricher.index.documents import read_fields, read_heads, reference_of
from enricher.index.writeback import Destination
from enricher.jobs.blobs import corrections_of, rules_of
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
            "fingerprint": job.failure_fingerprint(document["_source"]),
            "seen": _seen(job, document),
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
        record["reason"]
        if record and record["fingerprint"] == job.failure_fingerprint(hit.get("_source", {}))
        else None
        for hit, record in zip(hits, records, strict=True)
    ]


def review(store: Store, job: Job, records: Sequence[Json]) -> Iterator[tuple[Json, Json | None]]:
    """Pair each record with its document's head, or with None if that was since deleted, changed or enriched."""
    by_index = defaultdict(list)
    for record in records:
        by_index[record["index"]].append(record)
    for index, parked in by_index.items():
        # If the index is closed or down, its records stay as they are.
        with suppress(EnricherError):
            references = [(record["id"], record["routing"]) for record in parked]
            heads = {reference_of(head): head for head in read_heads(store.cluster, index, references)}
            for record, reference in zip(parked, references, strict=True):
                head = heads.get(reference)
                yield record, head if head and _still_fails(store, job, record, head) else None


def forget(store: Store, job: Job, records: Sequence[Json]) -> None:
    store.delete("failure", job.id, [_name(record) for record in records])


def _still_fails(store: Store, job: Job, record: Json, head: Json) -> bool:
    if record.get("seen") == _seen(job, head):
        return True
    # Alone: it may be its size that made it fail.
    document = read_fields(store.cluster, record["index"], reference_of(head), [*job.deciding_fields, *job.ours.names])
    source = document["_source"] if document else {}
    is_same = record["fingerprint"] == job.failure_fingerprint(source)
    correction = job.correction_of(document, corrections_of(store, job)) if document else None
    return is_same and not job.is_current(source, (), rules_of(store, job), correction)


def _seen(job: Job, document: Json) -> str:
    """While this is the same, neither the document nor the job has changed, and there is no need to read it."""
    return f"{job.settings_and_rules}/{document.get('_primary_term')}/{document.get('_seq_no')}"


def _name(record: Json) -> str:
    return json.dumps([record["index"], record["id"], record["routing"]])
