"""The component template and each example query, as they stand in `mappings/`."""

import pytest

from enricher.index.cluster import path_of
from enricher.index.templates import load_template
from enricher.search.facets import Bucket, Facets
from tests.support.site import articles

PHRASES = {
    "1": ["heat pump", "insulation", "C++"],
    "2": ["Heat Pump", "insulation", "grant"],
    "3": ["heat pump", "public transport"],
    "4": ["grant", "flue"],
    "5": ["grant", "flue"],
}


@pytest.fixture
def facets(site):
    site.request("PUT", path_of("_component_template", site.prefix), load_template("component-template", "keyphrases"))
    own = {"mappings": {"properties": {"price": {"type": "half_float"}}}}
    template = {"index_patterns": [site.index], "composed_of": [site.prefix], "template": own, "priority": 500}
    site.request("PUT", path_of("_index_template", site.prefix), template)
    site.create(documents={id_: {"text": "boiler" * (id_ > "3"), "keyphrases": own} for id_, own in PHRASES.items()})
    yield Facets(site.index, cluster=site.cluster)
    site.request("DELETE", path_of("_index_template", site.prefix))
    site.request("DELETE", path_of("_component_template", site.prefix))


def example(site, name):
    reply = site.cluster.search(site.index, load_template(f"queries/{name}", "keyphrases"))
    buckets = reply.get("aggregations", {}).get("phrases", {}).get("buckets", [])
    return [hit["_id"] for hit in reply["hits"]["hits"]], {bucket["key"]: bucket["doc_count"] for bucket in buckets}


def test_top_facets_do_not_split_on_case(site, facets):
    assert example(site, "top-facets")[1]["heat pump"] == 3
    assert facets.top(2) == [Bucket("grant", 3), Bucket("heat pump", 3)]


def test_drill_down_needs_every_phrase(site, facets):
    assert sorted(example(site, "drill-down")[0]) == ["1", "2"]
    assert [hit["_id"] for hit in facets.drill_down(["GRANT", "heat pump"])["hits"]["hits"]] == ["2"]


def test_type_ahead_matches_the_start_of_any_word_and_takes_no_syntax(site, facets):
    assert example(site, "type-ahead")[1] == {"heat pump": 3, "public transport": 1}
    assert facets.type_ahead("Heat P") == [Bucket("heat pump", 3)]
    assert facets.type_ahead("c+") == [Bucket("c++", 1)]
    assert facets.type_ahead('g.*|("') == []


def test_significant_phrases_set_a_query_apart(site, facets):
    assert next(iter(example(site, "significant-phrases")[1])) == "flue"
    assert facets.significant({"ids": {"values": ["1", "2"]}})[0].key == "insulation"


def test_similar_documents_share_phrases(site, facets):
    assert example(site, "similar-documents")[0] == ["2", "3"]
    assert [hit["_id"] for hit in facets.similar("4", PHRASES["4"])] == ["5", "2"]


def test_the_template_merges_with_the_users_and_marks_the_field_as_ours(site, facets):
    assert site.mapping()["properties"]["price"]["type"] == "half_float"
    site.put(articles(1))
    site.run_once()
    assert "heat pump" in site.phrases("0")


def test_a_search_that_names_no_field_does_not_match_our_bookkeeping(site):
    site.create(documents=articles(3))
    site.run_once()
    for word, expected in {"ok": 0, "en": 0, "1": 0, "pump": 1}.items():
        assert (
            site.cluster.search(site.index, {"query": {"query_string": {"query": word}}})["hits"]["total"]["value"]
            == expected
        )
