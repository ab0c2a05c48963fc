"""An editor's work on the large index. Each edit stays, and changes about a thousand of its documents."""

import statistics
from collections.abc import Iterator
from functools import partial

import urllib3

from benchmarks.data import Row
from benchmarks.speed.bench import EDIT_TOKEN, Bench, Server, serving
from benchmarks.speed.large_index import INDEX, TOPICS, catch_up, commonest, open_large_index
from benchmarks.speed.meters import timed
from benchmarks.speed.table import Measured
from enricher.index.cluster import Cluster
from enricher.jobs.blobs import change_job, profile_of
from enricher.jobs.job import job_id
from enricher.jobs.store import Store
from enricher.operations.profiling import with_edition
from enricher.topics.editions.draft import Draft

_PREVIEWS = 5
_SHARE_CHANGED = 0.002


def edits(bench: Bench) -> Iterator[Measured]:
    cluster, size = open_large_index(bench)
    phrases = [one for one in commonest(cluster, "keyphrases", 600) if " " in one]
    with serving(opensearch_url=cluster.url) as server:
        previews, listings = [], []
        for phrase in phrases[-_PREVIEWS:]:
            previews.append(timed(partial(_post, server, "/rules/plan", action="hide", label=phrase)).wall)
            listings.append(timed(partial(_list_labels, cluster, phrase[:3])).wall)
        preview, listing = 1000 * statistics.median(previews), 1000 * statistics.median(listings)
        yield Measured(f"A rule's preview, in {size:,} documents", preview, "ms", "Listing labels", listing)
        yield _block_a_phrase(cluster, server, phrases[-1])
        yield _add_a_topic(cluster, server, phrases[:-1], size)
    yield _withdraw_a_topic(cluster, size)


def _block_a_phrase(cluster: Cluster, server: Server, phrase: str) -> Measured:
    having = {"term": {"keyphrases": phrase}}
    count, plain = _count(cluster, having), _update_by_query(cluster, having)
    _post(server, "/rules", add=[f"block: {phrase}"])
    seconds = _catch_up(cluster)
    assert not _count(cluster, having)
    return Measured(f"A rule that hides a keyphrase of {count:,}", seconds, "s", "`_update_by_query`", plain)


def _add_a_topic(cluster: Cluster, server: Server, phrases: list[str], size: int) -> Measured:
    def mentioning(phrase: str) -> Row:
        return {"multi_match": {"query": phrase, "fields": ["title", "text"]}}

    listed = {label.lower() for label in commonest(cluster, TOPICS, 5000)}
    unlisted = [one for one in phrases if one not in listed and one.replace(" ", "").isalpha()]
    phrase = min(unlisted[-30:], key=lambda one: abs(_count(cluster, mentioning(one)) - _SHARE_CHANGED * size))
    count, plain = _count(cluster, mentioning(phrase)), _update_by_query(cluster, mentioning(phrase))
    _post(server, "/rules", add=[f"topic: {phrase}"])
    seconds = _catch_up(cluster)
    assert _count(cluster, {"term": {TOPICS: phrase}})
    return Measured(
        f"An edition that adds a topic, with its words in {count:,}", seconds, "s", "`_update_by_query`", plain
    )


def _withdraw_a_topic(cluster: Cluster, size: int) -> Measured:
    """As the check of a profile does when a topic's documents are gone."""
    store = Store(cluster)
    job = store.job(job_id(INDEX, "keyphrases"))
    draft = Draft(profile_of(store, job))
    broad = {index for topic in draft.topics for index in topic.broader}
    leaves = {topic.label: index for index, topic in enumerate(draft.topics) if index not in broad}
    counts = {label: _count(cluster, {"term": {TOPICS: label}}) for label in leaves}
    label = min(filter(counts.get, counts), key=lambda one: abs(counts[one] - _SHARE_CHANGED * size))
    having = {"term": {TOPICS: label}}
    plain = _update_by_query(cluster, having)
    draft.drop({leaves[label]})
    edition, withdrawn_from = draft.finished(keeps_history=False), job.profile_withdrawn_from or job.profile
    change_job(
        store, job.id, lambda job: with_edition(job, edition).changed(profile_withdrawn_from=withdrawn_from), edition
    )
    seconds = _catch_up(cluster)
    assert not _count(cluster, having)
    return Measured(
        f"An edition that withdraws a topic of {counts[label]:,}", seconds, "s", "`_update_by_query`", plain
    )


def _post(server: Server, path: str, **body: object) -> None:
    url, headers = f"http://127.0.0.1:{server.port}{path}", {"Authorization": f"Bearer {EDIT_TOKEN}"}
    reply = urllib3.request("POST", url, json=body | {"job": INDEX}, headers=headers, timeout=120)
    assert reply.status == 200, reply.data


def _catch_up(cluster: Cluster) -> float:
    """The seconds of `run --once`, with its start."""
    seconds = timed(lambda: catch_up(cluster)).wall
    cluster.request("POST", f"/{INDEX}/_refresh")
    return seconds


def _count(cluster: Cluster, query: Row) -> int:
    return cluster.request("POST", f"/{INDEX}/_count", {"query": query})["count"]


def _update_by_query(cluster: Cluster, query: Row) -> float:
    """It indexes the same documents again, unchanged."""
    return timed(lambda: cluster.request("POST", f"/{INDEX}/_update_by_query", {"query": query}, refresh="true")).wall


def _list_labels(cluster: Cluster, start: str) -> None:
    """The quickest way that the engine itself has to the labels that a rule may match."""
    terms = {"field": "keyphrases", "include": f"{start}.*", "size": 1000}
    cluster.search(INDEX, {"size": 0, "aggs": {"labels": {"terms": terms}}}, request_cache="false")
