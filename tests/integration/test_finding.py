"""A reader reaches what they type, through the API and from Python."""

from datetime import date, timedelta

import pytest

from enricher import EnricherError, Facets, LiveJob
from enricher.index.our_fields import OurFields
from enricher.index.templates import load_template
from tests.support.api import serving
from tests.support.site import Site, article

MAPPING = {"properties": OurFields("keyphrases").mapping | {"published": {"type": "date"}}}
VOCABULARY = "label,synonyms,broader\nfootball,soccer|the beautiful game,\nArduino,,\nUnited States,,\n"


def labelled(topic, **facets):
    tree = {"lvl0": [topic]}
    return {"title": "Untitled", "text": "No words.", "keyphrases_facets": {"topics": [topic], "tree": tree} | facets}


@pytest.fixture(scope="module")
def shelf(shared_settings, tmp_path_factory):
    """A hundred days of documents, of which the last twenty have turned to football."""
    site, vocabulary = Site(shared_settings), tmp_path_factory.mktemp("topics") / "topics.csv"
    vocabulary.write_text(VOCABULARY)
    site.create(documents={"first": article("heat pump")}, mappings=MAPPING)
    site.register(vocabulary=vocabulary)
    sources = [labelled("United States", places=["United States"])] * 10
    sources += [labelled("Arduino", places=["United States"], people=["George W. Bush"])] * 20
    sources += [labelled("Australian rules", places=["Western Australia"])] * 45
    sources += [labelled("Arduino", places=["Australia"])] * 5
    sources += [labelled("football")] * 20
    days = (date(2024, 1, 1) + timedelta(number) for number in range(100))
    site.put({str(day): source | {"published": str(day)} for day, source in zip(days, sources, strict=True)})
    yield site
    site.clean_up()


@pytest.fixture(scope="module")
def get(shelf):
    with serving(shelf.settings) as api:
        yield lambda path, **parameters: api.get(path, job=shelf.index, **parameters)


@pytest.mark.parametrize(
    ("typed", "expected"),
    [
        ("united states", "place United States 30; topic United States 10; text united states 30"),
        ("Australia", "place Australia 5; place Western Australia 45; topic Australian rules 45; text Australia 5"),
        ("george bush", "person George W. Bush 20; text george bush 0"),
        ("socc", "topic football 20 soccer; text socc 0"),
        ("beautiful game", "topic football 20 the beautiful game; text beautiful game 0"),
        ("NOT ardu", "not_topic Arduino 25; text NOT ardu 101"),
        ("arduino OR football", "text arduino OR football 45"),
    ],
)
def test_the_best_match_comes_first_and_no_facet_hides_another(get, typed, expected):
    found = get("/suggest", q=typed, facet=["topic", "person", "place", "text"])
    lines = [f"{one['facet']} {one['phrase']} {one['count']} {one['synonym'] or ''}".strip() for one in found]
    assert "; ".join(lines) == expected


def test_the_overview_finds_the_date_field_and_what_is_rising(get):
    found = get("/overview")
    sizes = {one["label"]: one["count"] for one in found["subjects"]}
    assert sizes == {"Australian rules": 45, "Arduino": 25, "football": 20, "United States": 10}
    assert (found["date_field"], found["since"][:7]) == ("published", "2024-03")
    assert [(one["label"], one["count"], one["earlier_share"]) for one in found["rising"]] == [("football", 20, 0)]


def test_the_example_query_finds_a_topic_in_any_case(shelf):
    reply = shelf.cluster.search(shelf.index, load_template("queries/search-with-topics", "keyphrases"))
    assert reply["hits"]["total"]["value"] == 25


def test_python_filters_by_topic_name_and_own_field_as_the_api_does(shelf, get):
    facets = LiveJob(shelf.index, settings=shelf.settings).facets(own_fields=["published"])
    results = facets.search(filters={"place": "United States"}, exclude={"topic": ["United States"]})
    assert results.total == get("/search", place="United States", not_topic="United States")["total"] == 20
    assert [(one.label, one.count) for one in results.facets["person"]] == [("George W. Bush", 20)]
    assert facets.search(filters={"topic": "Arduino", "published": "2024-03"}).total == 5
    assert facets.search(filters={"place": ["Australia", "United States"]}, match={"place": "all"}).total == 0
    assert facets.search("arduino OR football", search_box=True).total == 45
    assert [one.label for one in facets.values("place", find="west")] == ["Western Australia"]
    assert [(one.facet, one.value.label) for one in facets.suggest("soccer")] == [("topic", "football")]
    assert facets.overview().rising[0].value.label == "football"
    assert facets.document("first")["_source"] == article("heat pump")
    with pytest.raises(EnricherError, match="no such facet"):
        facets.search(filters={"topics": "Arduino"})


def test_python_extracts_with_a_live_jobs_settings_profile_and_rules(site, tmp_path):
    (tmp_path / "topics.txt").write_text("energy > heat pump")
    site.create(documents={"first": article("gas boiler")})
    site.run_once(vocabulary=tmp_path / "topics.txt", top=1)
    job = LiveJob(site.index, settings=site.settings)
    site.hits()
    assert job.preview_rules(add=["block: gas boiler"]) == 1
    assert job.edit_rules(add=["heat pump => HVAC"]) == ["heat pump => HVAC"]
    result = job.extractor().extract(list(article("heat pump").values()))
    assert (result.keyphrases, "HVAC" in result.facets["topics"]) == (["HVAC"], True)
    assert job.explain(article("heat pump")["text"]).phrases
    (fields,) = job.fields_to_index([article("heat pump")])
    site.put({"ready": article("heat pump") | fields})
    assert site.run_once(top=1).dispatcher.counts == {}
    assert job.status().enriched == 2


def test_words_are_found_in_nested_fields_however_they_are_spread(site):
    text = {"type": "text"}
    replies = {"type": "nested", "properties": {"text": text}}
    mapping = {"title": text, "comments": {"type": "nested", "properties": {"text": text, "replies": replies}}}
    documents = {
        "own": {"title": "Zebras"},
        "comment": {"title": "Horses", "comments": [{"text": "No."}, {"text": "A striped zebra."}]},
        "reply": {"title": "Ponies", "comments": [{"text": "Striped?", "replies": [{"text": "Like a zebra"}]}]},
        "none": {"title": "Mules", "comments": [{"text": "Striped legs."}]},
    }
    site.create(documents=documents, mappings={"properties": mapping})
    site.register(fields="title,comments")
    expected = {
        "zebra": "comment own reply",
        "horse zebras": "comment",
        "striped zebra": "comment reply",
        '"striped zebra"': "comment",
        "striped -zebra": "none",
    }
    with serving(site.settings) as api:
        for typed, ids in expected.items():
            found = api.get("/search", job=site.index, q=typed)["documents"]
            assert " ".join(sorted(one["id"] for one in found)) == ids, typed
    facets = Facets(site.index, cluster=site.cluster, fields=["title", "comments.text"])
    assert facets.search("horses striped").total == 1
