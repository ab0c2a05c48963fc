"""Every way in which a text can be new or changed."""

import pytest

from enricher import EnricherError, enqueue
from enricher.index.cluster import path_of
from tests.support.commands import eventually
from tests.support.site import OURS, article, articles, is_idle, users_fields


def test_a_partial_bulk_update_is_caught(site):
    site.create(documents=articles(2))
    site.run_once()
    site.patch("0", {"text": "A steam engine pulled the train. The steam engine was loud."})
    assert site.run_once().dispatcher.counts == {"enriched": 1}
    assert "steam engine" in site.phrases("0")


@pytest.mark.parametrize("kept", [(), ("keyphrases_meta",), OURS])
def test_reindexing_is_caught_whichever_of_our_fields_it_carries_along(site, kept):
    site.create(documents=articles(2))
    site.run_once()
    old = site.sources()
    carried = {id_: {name: source[name] for name in kept if name in source} for id_, source in old.items()}
    site.put({"0": article("steam engine") | carried["0"], "1": users_fields(old["1"]) | carried["1"]})
    site.run_once()
    assert "steam engine" in site.phrases("0")
    assert site.sources()["1"] == old["1"]


def test_an_update_of_another_field_reaches_no_worker(site):
    site.create(documents=articles(2))
    site.run_once()
    site.patch("0", {"views": 7})
    before = site.seq_nos()
    assert site.run_once().dispatcher.counts == {}
    assert site.seq_nos() == before


def test_text_fields_may_have_any_shape(site):
    text = article("heat pump")["text"]
    with_text = {
        "nested": {"page": {"body": text}},
        "dotted-key": {"page.body": text},
        "array": {"page": {"body": [None, "A heat", "pump", text]}},
        "objects": {"page": [{"body": "Nothing"}, {"body": text}]},
        'odd/?#%+,"\\ \n😀..': {"page": {"body": text}},
    }
    without = {"missing": {"other": 1}, "null": {"page": {"body": None}}, "number": {"page": {"body": 1.5}}, "none": {}}
    without |= {"blank": {"page": {"body": " "}}, "empty-array": {"page": {"body": []}}}
    site.create(
        mappings={"properties": {"page": {"properties": {"body": {"type": "text"}}}}}, documents=with_text | without
    )
    site.run_once(fields="page.body")
    sources = site.sources()
    assert {id_: users_fields(source) for id_, source in sources.items()} == with_text | without
    assert all("heat pump" in sources[id_]["keyphrases"] for id_ in with_text)
    assert all(
        sources[id_]["keyphrases"] == [] and sources[id_]["keyphrases_meta"]["status"] == "ok" for id_ in without
    )
    site.store.delete_job(f"{site.index}:keyphrases")
    assert site.run_once(fields="page.body").dispatcher.counts == {}


def test_one_id_on_two_shards_is_two_documents(site):
    site.create(number_of_shards=2)
    for routing in "abcdef":
        site.put({"same": article(f"{routing * 3}ium turbine")}, routing=routing)
    site.run_once()
    hits = site.hits()
    assert len(hits) == 2
    assert all(f"{hit['_routing'] * 3}ium turbine" in hit["_source"]["keyphrases"] for hit in hits)


def test_rollover_and_later_indices_get_the_mapping_before_the_first_write(site):
    alias, first, second = f"{site.prefix}-all", f"{site.prefix}-000001", f"{site.prefix}-000002"
    site.request("PUT", path_of(first), {"aliases": {alias: {"is_write_index": True}}})
    site.put({"1": article("heat pump")}, alias)
    with site.watching(alias):
        site.await_phrase("1", "heat pump", first)
        site.request("POST", path_of(alias, "_rollover"))
        site.put({"1": article("gas boiler")}, alias)
        site.patch("1", article("solar panel"), first)
        site.await_phrase("1", "gas boiler", second)
        site.await_phrase("1", "solar panel", first)
    assert site.mapping(second)["properties"]["keyphrases"]["type"] == "keyword"
    assert not (site.cluster.find("/_index_template/*enricher*") or {}).get("index_templates")


def test_a_pattern_picks_up_a_new_index(site):
    site.create(documents=articles(1))
    with site.watching(f"{site.prefix}-*"):
        later = site.create(
            f"{site.prefix}-later",
            articles(1),
            {"dynamic": "strict", "properties": {"title": {"type": "text"}, "text": {"type": "text"}}},
        )
        site.await_phrase("0", "heat pump", later)


def test_a_filtered_alias_limits_what_is_touched(site):
    site.create(
        documents={"ours": article("heat pump") | {"tenant": 1}, "theirs": article("gas boiler") | {"tenant": 2}}
    )
    alias = f"{site.prefix}-tenant"
    site.request("PUT", path_of(site.index, "_alias", alias), {"filter": {"term": {"tenant": 1}}})
    site.run_once(alias)
    assert "heat pump" in site.phrases("ours")
    assert site.phrases("theirs") is None


@pytest.mark.usefixtures("reindex_module")
def test_enriched_documents_copied_into_an_unmapped_index_stay_up_to_date(site):
    site.create(documents=articles(2))
    site.run_once()
    copy = f"{site.prefix}-copy"
    site.request("POST", "/_reindex", {"source": {"index": site.index}, "dest": {"index": copy}}, refresh="true")
    site.patch("0", article("steam engine"), copy)
    watcher = site.run_once(copy)
    assert watcher.dispatcher.counts == {"enriched": 1}
    assert "keyphrases.keyword" in watcher.problems()[0].message
    assert site.status(copy).enriched == 2


def test_a_pushed_document_is_enriched_with_no_watcher_and_no_refresh(site):
    site.create(documents=articles(1), refresh_interval="-1", number_of_shards=2)
    with pytest.raises(EnricherError, match="No job covers"):
        enqueue(site.index, ["0"], settings=site.settings)
    site.register()
    site.bulk({"index": {"_index": site.index, "_id": "7", "routing": "r"}}, article("steam engine"))
    assert enqueue(site.index, [7, "never-indexed"], routing="r", settings=site.settings) == 1
    site.await_phrase("7", "steam engine", routing="r")
    assert site.mapping()["properties"]["keyphrases"]["type"] == "keyword"
    assert site.get("never-indexed", routing="r") is None


def test_an_idle_watcher_writes_nothing(site):
    site.create(documents=articles(20))
    with site.watching() as watcher:
        eventually(lambda: site.status().enriched == 20)
        eventually(lambda: is_idle(watcher, site.index))
    assert max(site.seq_nos().values()) == 39


def test_a_job_may_start_on_an_index_that_has_no_mapping_yet(site):
    site.create()
    site.run_once()
    site.put(articles(1))
    assert site.run_once().dispatcher.counts == {"enriched": 1}


def test_an_excluded_index_does_not_come_back_through_its_alias(site):
    site.create(documents=articles(1))
    secret = site.create(f"{site.prefix}-secret", articles(1))
    site.request("PUT", path_of(secret, "_alias", f"{site.prefix}-all"))
    site.run_once(f"{site.prefix}-*,-{secret}")
    assert site.phrases("0")
    assert site.phrases("0", secret) is None


def test_flat_dotted_keys_read_the_same_from_a_filtered_source(site):
    site.create(documents={"1": {f"body.{name}": f"The {name} of the heat pump." for name in ("title", "text", "end")}})
    site.run_once(fields="body")
    site.patch("1", {"views": 1})
    assert site.run_once(fields="body").dispatcher.counts == {}
