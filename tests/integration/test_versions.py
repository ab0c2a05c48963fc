"""No write of ours changes a version that the user's writer might own, nor anything else of theirs."""

import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from enricher import EnricherError
from enricher.index import versions, writeback
from enricher.index.cluster import Cluster, path_of
from enricher.index.description import describe
from enricher.index.documents import read_whole
from enricher.index.preflight import prepare
from enricher.index.routes import Change, Route, pipeline_name
from enricher.index.targets import resolve
from enricher.operations.removal import Removal
from enricher.settings import Settings
from tests.support.commands import eventually
from tests.support.proxy import Proxy
from tests.support.site import Site, article, articles, users_fields

KEYS = st.text("abc._é", min_size=1, max_size=3)
NUMBERS = st.from_regex(r"-?[1-9][0-9]{0,24}(\.[0-9]{1,20})?", fullmatch=True)
SCALARS = NUMBERS | (st.none() | st.booleans() | st.text(max_size=5)).map(json.dumps)


def containers(inner):
    def as_object(entries):
        return "{" + ",".join(f"{json.dumps(key)}:{value}" for key, value in entries.items()) + "}"

    arrays = st.lists(inner, max_size=4).map(lambda values: f"[{','.join(values)}]")
    return arrays | st.dictionaries(KEYS, inner, max_size=5).map(as_object)


def as_spelt(text):
    return json.loads(text, parse_float=lambda literal: (literal,))


def destination_of(site):
    site.store.create()
    assert versions.why_not_kept_on(site.cluster, site.store.index, site.store.alias) is None
    target, index = resolve(site.cluster, site.index)[0], describe(site.cluster, site.index)
    return prepare(site.cluster, target, index, "keyphrases", Route.KEEP_VERSION)


def with_pipeline(site, documents, *kinds):
    pipeline = {"processors": [{"append": {"field": "passes", "value": "once"}}]}
    site.request("PUT", path_of("_ingest", "pipeline", site.prefix), pipeline)
    site.create(documents=documents, **dict.fromkeys(kinds, site.prefix))


@pytest.mark.parametrize(("kind", "first"), [("external", 0), ("external_gte", 1), ("external", 2**63 - 9)])
def test_the_writers_next_version_passes_after_enrichment_rules_and_removal(site, tmp_path, kind, first):
    site.create()
    site.put(articles(6), version=first, version_type=kind)
    site.run_once()
    (tmp_path / "rules").write_text("heat pump => HVAC")
    site.run_once(rules=tmp_path / "rules")
    assert "HVAC" in site.phrases("0")
    assert set(site.versions().values()) == {first}
    site.put(articles(6), version=first + 1, version_type=kind)
    assert site.run_once().dispatcher.counts == {"enriched": 6}
    Removal(site.store, site.index, site.settings).run()
    assert (site.sources(), set(site.versions().values())) == (articles(6), {first + 1})


def test_any_source_keeps_its_values_their_spelling_and_the_order_of_nested_keys(site):
    site.create(mappings={"properties": {"data": {"enabled": False}}})
    destination = destination_of(site)

    @settings(max_examples=60)
    @given(containers(st.recursive(SCALARS, containers, max_leaves=20)))
    def check(data):
        site.bulk({"index": {"_index": site.index, "_id": "1"}}, f'{{"data": {data}}}', refresh="true")
        (document,) = read_whole(site.cluster, site.index, [("1", None)])
        (outcome,) = writeback.write(site.cluster, destination, [Change(document, {"keyphrases": ["a"]})])
        assert outcome.kind == "written", outcome
        stored = site.request("GET", path_of(site.index, "_source", "1"), parse_float=lambda literal: (literal,))
        assert stored.keys() == {"data", "keyphrases"}
        assert repr(stored["data"]) == repr(as_spelt(data))

    check()


def test_names_that_mean_something_to_a_pipeline_are_kept_or_the_document_is_parked(site):
    kept = ["_ingest", "_class", "params", *(["_type"] if site.cluster.is_opensearch else [])]
    reserved = ["_version_type", "_if_seq_no", "_yrank_enricher"]
    documents = {name: article("heat pump") | {name: "mine"} for name in kept + reserved}
    site.create(documents=documents, mappings={"dynamic": False})
    assert site.run_once().dispatcher.counts == {"enriched": len(kept), "failed": len(reserved)}
    assert {id_: users_fields(source) for id_, source in site.sources().items()} == documents
    assert "_version_type" in site.failures()["_version_type"]


def test_a_default_pipeline_does_not_run_again(site):
    with_pipeline(site, articles(1), "default_pipeline")
    site.run_once()
    assert (site.sources()["0"]["passes"], site.versions()) == (["once"], {"0": 1})


def test_a_final_pipeline_is_refused_until_the_user_vouches_for_the_versions(site):
    with_pipeline(site, articles(1), "final_pipeline")
    before = site.request("GET", path_of(site.index)), site.seq_nos()
    with pytest.raises(EnricherError, match=r"final pipeline.*--writer-versions internal.*before indexing"):
        site.register()
    assert (site.request("GET", path_of(site.index)), site.seq_nos()) == before
    site.run_once(writer_versions="internal")
    assert "heat pump" in site.phrases("0")
    assert site.sources()["0"]["passes"] == ["once"]


def test_ids_that_the_engine_made_prove_its_versions_until_one_is_the_writers(site):
    with_pipeline(site, None, "final_pipeline")
    made = site.bulk({"index": {"_index": site.index}}, article("heat pump"))["items"][0]["index"]["_id"]
    with site.watching() as watcher:
        site.await_phrase(made, "heat pump")
        site.put({"A" * 20: article("gas boiler")}, version=1, version_type="external")
        eventually(lambda: any("--writer-versions" in problem.message for problem in watcher.problems()))
    assert (site.phrases("A" * 20), site.versions()["A" * 20]) == (None, 1)


def test_a_final_pipeline_that_is_added_later_does_not_run_on_our_writes(site):
    with_pipeline(site, articles(1))
    destination, documents = destination_of(site), read_whole(site.cluster, site.index, [("0", None)])
    site.set(final_pipeline=site.prefix)
    (outcome,) = writeback.write(site.cluster, destination, [Change(documents[0], {"keyphrases": ["a"]})])
    assert (outcome.kind, site.sources()) == ("later", articles(1))


def test_a_deleted_pipeline_parks_nothing_and_is_put_back(site):
    site.create(documents=articles(1))
    with site.watching():
        site.await_phrase("0", "heat pump")
        site.request("DELETE", path_of("_ingest", "pipeline", pipeline_name(site.cluster)))
        site.put({"1": article("gas boiler")})
        site.await_phrase("1", "gas boiler")
    assert site.failures() == {}


def test_a_role_that_may_not_make_the_pipeline_is_refused_until_someone_has(site):
    site.create(documents=articles(1))
    own = dict(site.settings) | {"namespace": site.prefix}
    with Proxy(site.cluster.url) as proxy:
        proxy.refuse = lambda method, path, *_: 403 if path.startswith("/_ingest") else None
        limited = Site(Settings(**own | {"opensearch_url": proxy.url}))
        with pytest.raises(EnricherError, match=r"may not make an ingest pipeline.*--writer-versions internal"):
            limited.register(site.index)
        Site(Settings(**own)).register(site.index)
        assert limited.register(site.index).writer_versions == "unknown"


def test_a_cluster_that_ignores_the_version_fails_the_trial_and_a_real_reply_is_checked_too(site, monkeypatch):
    site.create(documents=articles(1))
    own = Site(Settings(**dict(site.settings) | {"namespace": site.prefix}))
    own.index = site.index
    destination, (document,) = destination_of(own), read_whole(site.cluster, site.index, [("0", None)])
    feeble = {"processors": [{"remove": {"field": "_yrank_enricher"}}]}
    site.request("PUT", path_of("_ingest", "pipeline", pipeline_name(own.cluster)), feeble)
    with pytest.raises(writeback.VersionChangedError):
        writeback.write(own.cluster, destination, [Change(document, {"keyphrases": ["a"]})])
    monkeypatch.setattr(versions, "PIPELINE", feeble)
    with pytest.raises(EnricherError, match="in a trial, the cluster did not keep"):
        own.register()


def test_nothing_is_written_back_by_a_role_whose_reads_may_be_partial(site):
    """The security plugins refuse any update to such a role, and the proxy stands in for them."""
    site.create(documents=articles(1))
    destination, (document,) = destination_of(site), read_whole(site.cluster, site.index, [("0", None)])
    with Proxy(site.cluster.url) as proxy:
        proxy.refuse = lambda method, path, headers, body: 400 if body.startswith(b'{"update"') else None
        cluster = Cluster(Settings(**dict(site.settings) | {"opensearch_url": proxy.url}))
        (outcome,) = writeback.write(cluster, destination, [Change(document, {"keyphrases": ["a"]})])
    assert (outcome.kind, site.sources()) == ("later", articles(1))
