"""Topics and names through the life of a job."""

import pytest

from enricher import EnricherError, Extractor
from enricher.index.templates import load_template
from enricher.jobs.blobs import profile_of
from tests.integration.test_curation import NEWS
from tests.support.commands import Background, enricher, eventually
from tests.support.site import article, articles

TAXONOMY = "label,broader,synonyms\nsport,,\ncricket,sport,test match\nheat pump,,\n"
MATCH = {"title": "Cricket", "text": "Steve Waugh said in Adelaide that cricket needs a test match at night."}


def facets(site, id_):
    return site.get(id_)["_source"].get("keyphrases_facets")


def buckets(site, query, name):
    site.hits()
    found = site.cluster.search(site.index, load_template(f"queries/{query}", "keyphrases"))["aggregations"][name]
    return {bucket["key"]: bucket["doc_count"] for bucket in found["buckets"]}


@pytest.fixture
def vocabulary(tmp_path):
    (tmp_path / "list.csv").write_text(TAXONOMY)
    return tmp_path / "list.csv"


def test_an_index_that_starts_empty_gets_topics_by_itself_and_they_are_what_preview_showed(site):
    site.create(documents=articles(1))
    with Background("run", site.index, "--fields", "text", env=site.env()):
        site.await_phrase("0", "heat pump")
        assert facets(site, "0") is None
        site.put(NEWS)
        eventually(lambda: all("keyphrases_facets" in source for source in site.sources().values()), 120)
    shown = enricher("preview", site.index, "--fields", "text", "--output-field", "other", env=site.env()).stdout
    found = buckets(site, "topics-and-names", "topics")
    assert "cricket" in facets(site, "59")["topics"]
    assert all(f"{count:>5}  {label}\n" in shown for label, count in list(found.items())[:10])
    assert "\ncricket," in enricher("topics", site.index, env=site.env()).stdout


def test_a_vocabulary_names_and_rules_shape_the_third_field_and_remove_takes_it_away(site, vocabulary, tmp_path):
    site.create(
        documents={"match": MATCH, "pump": article("heat pump")},
        mappings={"dynamic": "false", "properties": {"title": {"type": "text"}, "text": {"type": "text"}}},
    )
    job = site.run_once(vocabulary=vocabulary, names=True).job
    expected = Extractor(profile=profile_of(site.store, job), names=True).extract([MATCH["title"], MATCH["text"]])
    assert facets(site, "match") == expected.facets
    assert buckets(site, "topic-tree", "narrower") == {"sport > cricket": 1}
    assert buckets(site, "topics-and-names", "people") == {"Steve Waugh": 1}

    (rules := tmp_path / "rules.txt").write_text("sport => games\nblock: Adelaide\n")
    assert site.run_once(names=True, rules=rules).dispatcher.counts == {"enriched": 1}
    assert (facets(site, "match")["tree"]["lvl1"], facets(site, "match")["places"]) == (["games > cricket"], [])
    rules.write_text("move: heat pumps => home\nsport => games\nblock: Adelaide\n")
    assert site.run_once(names=True, rules=rules).dispatcher.counts == {"enriched": 1}
    assert facets(site, "pump")["tree"]["lvl1"] == ["home > heat pump"]

    site.patch("match", {"keyphrases_facets": {"topics": ["tampered"]}})
    assert site.run_once(names=True).dispatcher.counts == {"enriched": 1}
    assert "tampered" not in facets(site, "match")["topics"]
    assert enricher("remove", site.index, "--yes", env=site.settings.as_environment()).returncode == 0
    assert site.sources()["match"] == MATCH


def test_a_bad_vocabulary_changes_nothing_and_facets_go_with_the_profile(site, vocabulary):
    site.create(documents={"match": MATCH})
    job = site.run_once(vocabulary=vocabulary).job
    vocabulary.write_text("label,broader\ncricket,sprot\n")
    with pytest.raises(EnricherError, match="line 2"):
        site.register(vocabulary=vocabulary)
    assert site.store.job(job.id) == job
    site.run_once(profile="none")
    assert facets(site, "match") is None


def test_tags_are_learnt_from_and_never_written(site):
    tagged = {id_: source | {"tags": [source["title"].split()[-1]]} for id_, source in articles(6).items()}
    tagged = {f"{id_}-{n}": one | {"text": f"{one['text']} {'x' * n}"} for id_, one in tagged.items() for n in range(6)}
    site.create(documents=tagged | {"new": article("wind turbine")})
    site.run_once(tags_field="tags")
    assert facets(site, "new")["topics"] == ["turbine"]
    assert {id_: source.get("tags") for id_, source in site.sources().items()} == {"new": None} | {
        id_: one["tags"] for id_, one in tagged.items()
    }
    assert "Accuracy on 7 tagged documents" in enricher("learn", site.index, env=site.settings.as_environment()).stdout


def test_a_field_of_the_users_that_has_the_third_name_is_never_ours(site, vocabulary):
    site.create(documents={"match": MATCH | {"keyphrases_facets": "mine"}})
    with pytest.raises(EnricherError, match="'keyphrases_facets' that is not ours"):
        site.register()
    site.request("DELETE", f"/{site.index}")
    site.create(documents={"match": MATCH})
    site.run_once()
    site.patch("match", {"keyphrases_facets": {"topics": ["mine"]}})
    site.run_once(vocabulary=vocabulary)
    assert facets(site, "match") == {"topics": ["mine"]}
    assert "keyphrases_facets" in site.failures()["match"]
