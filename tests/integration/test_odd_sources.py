"""A source that our write would alter is left as it is, and its neighbours go on."""

import json

import urllib3

from enricher import enqueue
from tests.support.site import article, articles

FIELDS = {"code": {"type": "keyword"}, "price": {"type": "double"}}


def having(site, code):
    site.request("POST", f"/{site.index}/_refresh")
    return [hit["_id"] for hit in site.cluster.search(site.index, {"query": {"term": {"code": code}}})["hits"]["hits"]]


def test_a_number_in_a_keyword_field_is_still_found_as_it_was_spelt(site):
    site.create(mappings={"properties": FIELDS})
    codes = ["12E3", "0.00000001", "1e400", "-0", "19.90", "1.0E-8", "1E+3", "0.5", "-0.0"]
    for code in codes:
        source = json.dumps(article("heat pump")).replace("}", f', "code": {code}, "price": 1e3}}')
        site.bulk({"index": {"_index": site.index, "_id": code}}, source)
    site.run_once()
    assert [having(site, code) for code in codes] == [[code] for code in codes]
    assert site.failures().keys() == {"12E3", "0.00000001", "1e400", "-0"}
    assert "'code'" in site.failures()["12E3"]


def test_a_source_that_was_sent_as_yaml_keeps_its_digits(site):
    site.create(documents=articles(1), mappings={"properties": FIELDS})
    source = "---\ntext: The gas boiler is old.\ncode: 12345678901234567.89\n"
    url = f"{site.cluster.url}/{site.index}/_doc/yaml?routing=x"
    assert urllib3.request("PUT", url, body=source, headers={"content-type": "application/yaml"}).status == 201
    assert site.run_once().dispatcher.counts == {"enriched": 1, "failed": 1}
    assert "not standard JSON" in site.failures()["yaml"]
    assert having(site, "12345678901234567.89") == ["yaml"]


def test_a_source_with_a_key_of_the_engines_is_parked_alone(site):
    odd = {name: article("gas boiler") | {name: []} for name in ("_routing", "_id", "_index", "_version")}
    site.create(documents=articles(2) | odd)
    assert site.run_once().dispatcher.counts == {"enriched": 2, "failed": 4}
    sources = site.sources()
    assert {id_: sources[id_] for id_ in site.failures()} == odd


def test_a_document_that_is_not_searchable_yet_waits_only_if_its_format_could_matter(site):
    site.create(documents=articles(1), mappings={"properties": FIELDS}, refresh_interval="-1")
    site.register()
    for id_, numbers in {"short": {"price": 19.9}, "long": {"price": 0.1 + 0.2}, "spelt": {"code": 1.5}}.items():
        site.bulk({"index": {"_index": site.index, "_id": id_}}, article("heat pump") | numbers)
    enqueue(site.index, ["short", "long", "spelt"], settings=site.settings)
    site.await_phrase("short", "heat pump")
    assert (site.phrases("long"), site.phrases("spelt")) == (None, None)
    site.hits()
    site.await_phrase("long", "heat pump")
    site.await_phrase("spelt", "heat pump")
