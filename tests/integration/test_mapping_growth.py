"""A mapping never shrinks, so we add only what a job writes, leave room, and never map a field of the user's."""

import logging

import pytest

from enricher import EnricherError, Facets
from enricher.operations.removal import Removal
from tests.support.commands import eventually
from tests.support.site import article, articles, users_fields

TEXTS = {"title": {"type": "text"}, "text": {"type": "text"}}


def found_by(site, words):
    query = {"query_string": {"query": " ".join(words)}}
    return site.cluster.search(site.index, {"query": query})["hits"]["total"]["value"]


def test_a_field_is_mapped_when_the_job_comes_to_write_it(site, tmp_path, caplog):
    site.create(documents=articles(2), mappings={"properties": TEXTS})
    with caplog.at_level(logging.INFO):
        site.run_once()
        site.register()
    assert caplog.text.count("queries that name no field") == 1
    mapped = site.mapping()["properties"]
    assert mapped.keys() == {"title", "text", "keyphrases", "keyphrases_meta"}
    assert mapped["keyphrases_meta"]["properties"].keys() == {"state", "language_key"}
    assert found_by(site, ["pump", *(f"word{number}" for number in range(200))]) == 1

    (tmp_path / "rules").write_text("heat pump => HVAC")
    site.run_once(rules=tmp_path / "rules")
    assert site.mapping()["properties"]["keyphrases_meta"]["properties"].keys() == {"state", "language_key", "rules"}


def test_queries_that_name_no_field_ignore_an_output_field_with_an_underscore(site, tmp_path):
    site.create(documents=articles(2), mappings={"properties": TEXTS})
    (tmp_path / "rules").write_text("heat pump => HVAC")
    site.run_once(output_field="_facets", rules=tmp_path / "rules")
    assert "HVAC" in site.sources()["0"]["_facets"]
    assert found_by(site, ["HVAC"]) == 0
    assert found_by(site, ["pump", *(f"word{number}" for number in range(500))]) == 1
    assert Facets(site.index, "_facets", site.cluster).search(phrases=["hvac"]).total == 1
    Removal(site.store, site.index, site.settings).run()
    assert site.sources() == articles(2)


def test_an_index_near_its_limit_of_fields_is_refused_with_a_limit_that_will_do(site):
    fields = TEXTS | {f"field{number}": {"type": "long"} for number in range(976)}
    site.create(documents=articles(1), mappings={"properties": fields})
    with pytest.raises(EnricherError, match=r"978 of the 1,000 fields.* to (\d+) or more") as refusal:
        site.register()
    assert site.mapping()["properties"] == fields
    site.set(**{"index.mapping.total_fields.limit": str(refusal.value).split()[-3]})
    assert site.run_once().dispatcher.counts == {"enriched": 1}
    site.put({"wide": {f"new{number}": 1 for number in range(40)}})


def test_our_write_maps_no_key_that_the_index_once_ignored(site):
    closed = {"type": "object", "dynamic": False}
    documents = {
        "top": article("heat pump") | {"once_ignored": 1},
        "inside": article("heat pump") | {"parts": [{"name": "x"}, {"once_ignored": {}}]},
        "still ignored": article("heat pump") | {"closed": {"any": 1}},
        "no value": article("heat pump") | {"null": None, "empty": []},
    }
    mapped = TEXTS | {"closed": closed, "parts": {"properties": {"name": {"type": "keyword"}}}}
    site.create(documents=documents, mappings={"dynamic": False, "properties": mapped})
    site.request("PUT", f"/{site.index}/_mapping", {"dynamic": True})
    before = site.mapping()["properties"]
    assert site.run_once().dispatcher.counts == {"enriched": 2, "failed": 2}
    assert users_fields(site.mapping()["properties"]) == before
    assert "'parts.once_ignored' is not in the mapping" in site.failures()["inside"]
    assert {id_: users_fields(source) for id_, source in site.sources().items()} == documents


def test_an_exclusion_from_the_source_stops_the_job_only_once_it_hides_a_field(site):
    site.create(documents=articles(1), mappings={"_source": {"excludes": ["secret"]}})
    with site.watching() as watcher:
        site.await_phrase("0", "heat pump")
        site.put({"1": article("gas boiler") | {"secret": "sesame"}})
        eventually(lambda: "leaves out 'secret'" in str(watcher.problems()))
    assert (site.phrases("1"), found_by(site, ["sesame"])) == (None, 1)
