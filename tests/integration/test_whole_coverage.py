"""No document is passed over: in a shrunk index, behind a search pipeline, or among tenants' aliases."""

from contextlib import ExitStack

from enricher.index.cluster import path_of
from enricher.jobs.reports import read_report, rivals_of
from enricher.operations.removal import Removal
from tests.support.commands import eventually
from tests.support.site import article, articles


def test_a_shrunk_index_has_each_number_many_times(site):
    large = site.create(f"{site.prefix}-large", articles(150), number_of_shards=6)
    site.run_once(large)
    redacted = {"title": "Redacted", "text": "The steam engine is a steam engine."}
    lines = [({"update": {"_index": large, "_id": id_}}, {"doc": redacted}) for id_ in articles(150)]
    site.bulk(*(line for pair in lines for line in pair))
    site.set(large, **{"index.blocks.write": True})
    shrunk = {"index.number_of_shards": 1, "index.number_of_replicas": 0, "index.blocks.write": None}
    site.request("POST", path_of(large, "_shrink", site.index), {"settings": shrunk})
    site.request("GET", path_of("_cluster", "health", site.index), wait_for_status="green")
    assert len(set(site.seq_nos().values())) < 50
    assert site.run_once().dispatcher.counts == {"enriched": 150}
    assert all("steam engine" in source["keyphrases"] for source in site.sources().values())


def test_a_default_search_pipeline_hides_no_document_from_the_job(opensearch_site):
    site = opensearch_site
    documents = {id_: one | {"shown": int(id_) % 2} for id_, one in articles(6).items()}
    pipeline = path_of("_search", "pipeline", site.prefix)
    site.request("PUT", pipeline, {"request_processors": [{"filter_query": {"query": {"term": {"shown": 1}}}}]})
    site.create(documents=documents, **{"index.search.default_pipeline": site.prefix})
    assert site.request("GET", path_of(site.index, "_search"))["hits"]["total"]["value"] == 3
    assert site.run_once().dispatcher.counts == {"enriched": 6}
    site.hits()
    assert (site.status().documents, site.status().enriched) == (6, 6)
    Removal(site.store, site.index, site.settings).run()
    assert site.sources() == documents
    site.request("DELETE", pipeline)


def tenant_alias(site, name, *tenants):
    alias = f"{site.prefix}-{name}"
    site.request("PUT", path_of(site.index, "_alias", alias), {"filter": {"terms": {"tenant": tenants}}})
    return alias


def test_jobs_on_disjoint_aliases_each_keep_their_own_settings(site, tmp_path):
    site.create(documents={name: article("heat pump") | {"tenant": name} for name in "abc"})
    aliases = {name: tenant_alias(site, name, name) for name in "abc"}
    with ExitStack() as running:
        for name, alias in aliases.items():
            (tmp_path / name).write_text(f"heat pump => pump of {name}")
            running.enter_context(site.watching(alias, rules=tmp_path / name))
        jobs = [site.store.job(f"{alias}:keyphrases") for alias in aliases.values()]
        eventually(lambda: all((report := read_report(site.store, job.id)) and report.indices for job in jobs))
        site.store.make_searchable()
        assert [rivals_of(site.store, job, float("inf")) for job in jobs] == [{}, {}, {}]
        site.put({f"new {name}": article("heat pump") | {"tenant": name} for name in "abc"})
        for id_ in site.sources():
            site.await_phrase(id_, f"pump of {id_[-1]}")


def test_where_aliases_overlap_the_older_job_owns_the_documents_and_is_named(site):
    site.create(documents={name: article("heat pump") | {"tenant": name} for name in "abc"})
    older, newer = tenant_alias(site, "older", "a", "b"), tenant_alias(site, "newer", "b", "c")
    first = site.run_once(older, top=1).job.state("ok")
    watcher = site.run_once(newer, top=2)
    states = {id_: source["keyphrases_meta"]["state"] for id_, source in site.sources().items()}
    assert states == {"a": first, "b": first, "c": watcher.job.state("ok")}
    (problem,) = watcher.problems()
    assert (f"older job {older}" in problem.message, problem.is_blocking) == (True, False)
    assert site.status(newer).coverage == 1
    assert site.run_once(older, top=1).dispatcher.counts == {}
