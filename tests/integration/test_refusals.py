"""What is refused, before anything is written."""

import pytest

from enricher import EnricherError
from enricher.index.cluster import path_of
from enricher.servers.ports import free_port
from tests.support.commands import enricher
from tests.support.site import article, articles

TEXT = {"title": {"type": "text"}, "text": {"type": "text"}}


def assert_refused(site, message, **settings):
    before = site.request("GET", path_of(site.index)), site.seq_nos()
    with pytest.raises(EnricherError, match=message):
        site.register(**settings)
    assert (site.request("GET", path_of(site.index)), site.seq_nos()) == before
    assert site.store.job(f"{site.index}:keyphrases") is None


@pytest.mark.parametrize(
    ("mappings", "extra", "message"),
    [
        ({"_source": {"enabled": False}}, {}, "_source is disabled"),
        ({"_source": {"excludes": ["vector"]}}, {"vector": [1]}, "_source is filtered.*'vector'"),
        ({"_source": {"excludes": ["*.key"]}}, {"a": {"b": {"key": 1}}}, "leaves out 'a.b.key'"),
        ({"_source": {"excludes": ["at.lat"]}, "properties": {"at": {"type": "geo_point"}}}, {}, "leaves out 'at'"),
        ({"_source": {"excludes": ["*_meta"]}}, {}, "leaves out 'keyphrases_meta"),
        ({"_source": {"includes": ["title", "text"]}}, {}, "_source is filtered"),
        ({}, {"keyphrases": ["mine"]}, "'keyphrases' that is not ours.*--output-field"),
        ({}, {"keyphrases_meta": {"by": "me"}}, "'keyphrases_meta' that is not ours"),
        ({"properties": {"keyphrases": {"type": "keyword", "normalizer": "lowercase"}}}, {}, "not ours"),
    ],
)
def test_an_index_that_we_could_damage(site, mappings, extra, message):
    site.create(mappings=mappings, documents={"1": article("heat pump") | extra})
    assert_refused(site, message)


def test_a_foreign_field_that_the_mapping_does_not_show(site):
    documents = articles(600) | {"300": article("heat pump") | {"keyphrases": "mine"}}
    site.create(mappings={"dynamic": False, "properties": TEXT}, documents=documents)
    assert_refused(site, "not ours")


def test_another_output_field_leaves_the_foreign_one_alone(site):
    site.create(documents={"1": article("heat pump") | {"keyphrases": ["mine"]}})
    site.run_once(output_field="topics")
    source = site.sources()["1"]
    assert source["keyphrases"] == ["mine"]
    assert "heat pump" in source["topics"]


@pytest.mark.parametrize(
    ("fields", "message"),
    [
        ("title,txet", "'txet' is not in .* Did you mean 'text'"),
        ("title.keyword", "'title.keyword' is not in"),
        ("everything", "filled by copy_to"),
        ("keyphrases", "both read and write"),
        ("", "Its text fields are: everything, text, title"),
    ],
)
def test_a_field_that_holds_no_text(site, fields, message):
    site.create(mappings={"properties": {"text": {"type": "text", "copy_to": "everything"}}}, documents=articles(1))
    assert_refused(site, message, fields=fields)


def test_a_misspelt_index_lists_the_near_ones(site):
    site.create()
    done = enricher("run", site.index[:-1], "--fields", "text", env=site.env())
    assert done.returncode == 2
    assert f"Did you mean '{site.index}'" in done.stderr


@pytest.mark.parametrize("variable", ["ENRICHER_OPENSEARCH_URL", "ENRICHER_REDIS_URL"])
def test_an_unreachable_server_is_named_without_its_password(site, variable):
    site.create(documents=articles(1))
    address = f"127.0.0.1:{free_port()}"
    scheme = "redis" if "REDIS" in variable else "http"
    done = enricher(
        "run", site.index, "--fields", "text", env=site.env(**{variable: f"{scheme}://me:hunter2@{address}"})
    )
    assert done.returncode == 2
    assert address in done.stderr
    assert variable in done.stderr
    assert "hunter2" not in done.stderr


def test_the_empty_successor_of_an_index_with_a_foreign_field_is_not_claimed(site):
    mine = article("heat pump") | {"keyphrases": ["mine"]}
    site.create(f"{site.prefix}-1", {"1": mine})
    successor = site.create(f"{site.prefix}-2")
    site.run_once(f"{site.prefix}-*")
    site.put({"1": mine}, successor)
    with pytest.raises(EnricherError, match="not ours"):
        site.register(f"{site.prefix}-*")


def test_after_remove_the_name_is_the_users_to_take(site):
    site.create(documents=articles(1))
    assert enricher("run", site.index, "--fields", "text", "--once", env=site.env()).returncode == 0
    assert enricher("remove", site.index, "--yes", env=site.env()).returncode == 0
    site.put({"0": article("heat pump") | {"keyphrases": ["mine"]}})
    assert_refused(site, "not ours")
