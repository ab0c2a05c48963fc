"""A large index whose job has caught up. Its documents are stamped with labels, since extracting them takes an hour."""

import random
import re
import sys
from collections.abc import Iterator
from dataclasses import replace
from datetime import date, timedelta

from benchmarks.cluster_setup import add_documents, enricher, fill
from benchmarks.data import Row, read_set
from benchmarks.speed.bench import Bench
from benchmarks.speed.meters import run
from enricher.extraction.result import Keyphrase
from enricher.index.cluster import Cluster
from enricher.index.our_fields import OurFields
from enricher.jobs.extractors import extractor_with_models
from enricher.jobs.job import Job, job_id
from enricher.jobs.store import Store
from enricher.methods import EXTRACTOR_VERSION
from enricher.operations.registration import plan_job, register
from enricher.settings import Settings, validated

INDEX, SMALL_INDEX = "large", "small"
TOPICS = "keyphrases_facets.topics"
_OWN_FIELDS = {"title": {"type": "text"}, "text": {"type": "text"}, "published": {"type": "date"}}
_MAPPING = {"properties": _OWN_FIELDS | OurFields("keyphrases").mapping}


def open_large_index(bench: Bench) -> tuple[Cluster, int]:
    """With the number of its documents. One that was kept is used if its job has caught up under this extractor."""
    cluster, size = bench.cluster, bench.scaled(500_000, 4000)
    cluster.request("GET", "/_cluster/health", wait_for_status="yellow")
    job = Store(cluster).job(job_id(INDEX, "keyphrases"))
    enriched = {"query": {"prefix": {job.ours.state: job.settings_hash}}} if job else None
    is_usable = job and job.extractor_version == EXTRACTOR_VERSION
    if not is_usable or cluster.request("POST", f"/{INDEX}/_count", enriched)["count"] < size:
        print(f"(building an index of {size:,} documents)", file=sys.stderr)
        _build(bench, size)
    return cluster, cluster.request("GET", f"/{INDEX}/_count")["count"]


def copy_to_small_index(bench: Bench) -> int:
    """Some of the large index's documents, with a job like its own. Return their number."""
    cluster, size = open_large_index(bench)
    store = Store(cluster)
    fill(cluster, SMALL_INDEX, iter(()), 0, _MAPPING)
    copy = {"source": {"index": INDEX}, "dest": {"index": SMALL_INDEX}, "max_docs": min(size, 5000)}
    copied = cluster.request("POST", "/_reindex", copy, refresh="true")["created"]
    settings = validated(Settings, {"opensearch_url": cluster.url})
    like = store.job(job_id(INDEX, "keyphrases"))
    store.delete_job(job_id(SMALL_INDEX, "keyphrases"))
    register(store, plan_job(store, SMALL_INDEX, settings, like), settings, like)
    return copied


def articles(bench: Bench) -> list[Row]:
    return read_set(bench.data / "collections" / "news-guardian.jsonl")


def commonest(cluster: Cluster, field: str, size: int) -> list[str]:
    reply = cluster.search(INDEX, {"size": 0, "aggs": {"all": {"terms": {"field": field, "size": size}}}})
    return [bucket["key"] for bucket in reply["aggregations"]["all"]["buckets"]]


def catch_up(cluster: Cluster) -> None:
    run(enricher("run", INDEX, "--once", cluster=cluster))


def _build(bench: Bench, size: int) -> None:
    cluster, store, rows = bench.cluster, Store(bench.cluster), articles(bench)[: bench.scaled(2000, 200)]
    store.create()
    store.delete_job(job_id(INDEX, "keyphrases"))
    fill(cluster, INDEX, iter(()), 0, _MAPPING)
    profile = bench.scratch / "large.profile"
    run(enricher("learn", bench.file_of("large", rows), "--output", profile))
    values = {"opensearch_url": cluster.url, "fields": "title,text", "profile": str(profile), "names": True}
    settings = validated(Settings, values)
    job = register(store, plan_job(store, INDEX, settings), settings)
    add_documents(cluster, INDEX, _enriched_documents(store, job, rows), size)
    catch_up(cluster)


def _enriched_documents(store: Store, job: Job, rows: list[Row]) -> Iterator[Row]:
    """Endless ones, each with part of a real one's text and labels. Some labels are new, as in any growing index."""
    results = list(job.extract(extractor_with_models(store, job), rows))
    sentences = [re.split(r"(?<=\.) ", row["text"]) for row in rows]
    words = sorted({word for result in results for phrase in result.keyphrases for word in phrase.split()})
    chance = random.Random(0)

    def varied(label: str, share: float) -> str:
        return f"{chance.choice(words)} {label}" if chance.random() < share else label

    while True:
        for row, result, own in zip(rows, results, sentences, strict=True):
            facets = dict(result.facets or {})
            for kind in ("people", "organisations", "places"):
                facets[kind] = [varied(name, 0.1) for name in facets.get(kind, [])[:3]]
            phrases = [Keyphrase(varied(label, 0.3), score) for label, score in result.phrases]
            source = {
                "title": row["title"],
                "text": " ".join(chance.sample(own, min(5, len(own)))),
                "published": (date(2020, 1, 1) + timedelta(chance.randrange(2000))).isoformat(),
            }
            yield source | job.our_fields(source, replace(result, phrases=phrases, facets=facets))
