"""An editor's work on the large index. Each edit stays, and changes a few thousand of its documents."""

import statistics
from collections.abc import Iterator

import urllib3

from benchmarks.data import Row
from benchmarks.speed.bench import EDIT_TOKEN, Bench, serving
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


def edits(bench: Bench) -> Iterator[Measured]:
    cluster, size = open_large_index(bench)
    phrases = [one for one in commonest(cluster, "keyphrases", 600) if " " in one][-_PREVIEWS:]
    with serving(opensearch_url=cluster.url) as server:

        def post(path: str, **body: object) -> None:
            url, headers = f"http://127.0.0.1:{server.port}{path}", {"Authorization": f"Bearer {EDIT_TOKEN}"}
            reply = urllib3.request("POST", url, json=body | {"job": INDEX}, headers=headers, timeout=120)
            assert reply.status == 200, reply.data

        previews = [timed(lambda one=one: post("/rules/plan", action="hide", label=one)).wall for one in phrases]
        # The quickest way that the engine itself has to the labels that a rule may match.
        listings = [timed(lambda one=one: _list_labels(cluster, one[:3])).wall for one in phrases]
        preview, listing = (1000 * statistics.median(some) for some in (previews, listings))
        yield Measured(f"A rule's preview, in {size:,} documents", preview, "ms", "Listing labels", listing)
        having = {"term": {"keyphrases": phrases[0]}}
        count, plain = _count(cluster, having), _update_by_query(cluster, having)
        post("/rules", add=[f"block: {phrases[0]}"])
    yield _applied(cluster, f"Applying it to {count:,} documents", having, plain)
    yield _withdraw_a_topic(cluster)


def _withdraw_a_topic(cluster: Cluster) -> Measured:
    """As the check of a profile does when a topic's documents are gone."""
    store = Store(cluster)
    job = store.job(job_id(INDEX, "keyphrases"))
    draft = Draft(profile_of(store, job))
    broad = {index for topic in draft.topics for index in topic.broader}
    leaves = {topic.label: index for index, topic in enumerate(draft.topics) if index not in broad}
    label = [label for label in commonest(cluster, TOPICS, 200) if label in leaves][-1]
    having = {"term": {TOPICS: label}}
    count, plain = _count(cluster, having), _update_by_query(cluster, having)
    draft.drop({leaves[label]})
    edition, withdrawn_from = draft.finished(keeps_history=False), job.profile_withdrawn_from or job.profile
    change_job(
        store, job.id, lambda job: with_edition(job, edition).changed(profile_withdrawn_from=withdrawn_from), edition
    )
    return _applied(cluster, f"An edition that withdraws a topic from {count:,}", having, plain)


def _applied(cluster: Cluster, name: str, having: Row, plain_seconds: float) -> Measured:
    """With the start of `run --once`."""
    seconds = timed(lambda: catch_up(cluster)).wall
    cluster.request("POST", f"/{INDEX}/_refresh")
    assert not _count(cluster, having)
    return Measured(name, seconds, "s", "`_update_by_query`", plain_seconds)


def _count(cluster: Cluster, query: Row) -> int:
    return cluster.request("POST", f"/{INDEX}/_count", {"query": query})["count"]


def _update_by_query(cluster: Cluster, query: Row) -> float:
    """It indexes the same documents again, unchanged."""
    return timed(lambda: cluster.request("POST", f"/{INDEX}/_update_by_query", {"query": query}, refresh="true")).wall


def _list_labels(cluster: Cluster, start: str) -> None:
    terms = {"field": "keyphrases", "include": f"{start}.*", "size": 1000}
    cluster.search(INDEX, {"size": 0, "aggs": {"labels": {"terms": terms}}}, request_cache="false")
