"""A reader's searches, through the API."""

import pytest

from enricher import Facets
from enricher.index.our_fields import OurFields
from enricher.search import finder, searcher
from tests.support.api import serving
from tests.support.newsroom import FILTERS, RARE_PHRASES

TEXT = {"type": "text"}


@pytest.fixture(scope="module")
def get(newsroom):
    with serving(newsroom.settings, serve_filters=FILTERS) as api:
        yield lambda path, expect=200, **parameters: api.get(path, expect, job=newsroom.index, **parameters)


@pytest.fixture(params=["small", "large"])
def any_size(request, monkeypatch):
    """Labels are found in another way on a large index."""
    if request.param == "large":
        monkeypatch.setattr(finder, "LARGE_INDEX", 0)


def ids(results):
    return " ".join(sorted(document["id"] for document in results["documents"]))


def counts(group):
    return {one["value"]: one["count"] for one in group["values"]}


def facets(results):
    return {group["name"]: counts(group) for group in results["groups"]}


@pytest.mark.parametrize(
    ("parameters", "expected"),
    [
        ({"topic": "sport"}, "ashes spin tennis"),
        ({"topic": "sport > cricket"}, "ashes spin"),
        ({"topic": "tennis"}, "tennis"),
        ({"topic": "a > b > c > d"}, ""),
        ({"topic": "sport", "not_topic": "sport > cricket"}, "tennis"),
        ({"place": ["Israel", "Afghanistan"]}, "boat caves talks"),
        ({"place": ["Australia", "Afghanistan"], "all": "place"}, "boat"),
        ({"phrase": ["taliban", "Qantas"]}, ""),
        ({"phrase": ["taliban", "Qantas"], "any": "phrase"}, "caves talks"),
        ({"section": "games", "not_person": "Shane Warne"}, "tennis"),
        ({"field.page": "front", "not_section": "games"}, "boat caves talks"),
        ({"published": "2002"}, "spin tennis"),
        ({"published": "2001-08..2001-12-31"}, "ashes talks"),
        ({"published": ["..2001-06", "2002-01-02.."]}, "boat tennis"),
        ({"q": "Australia NOT cricket"}, "boat tennis"),
        ({"q": "tennis OR Qantas -bushfires"}, "tennis"),
        ({"q": '"australia\'s spin"'}, "spin"),
        ({"q": '"cricket won"'}, ""),
        ({"q": "asylum seekers"}, "boat"),
        ({"q": "governor general"}, "boat"),
        ({"q": "al-qaeda email"}, "caves"),
        ({"q": "cafe"}, "tennis"),
        ({"q": "Wars"}, "caves"),
        ({"q": "city bush fires"}, "talks"),
        ({"q": "Australia's bowler"}, "spin"),
        ({"q": " ".join(f"{number}" for number in range(65))}, ""),
    ],
)
def test_a_search_finds_just_these(get, parameters, expected):
    assert ids(get("/search", **parameters)) == expected


@pytest.mark.parametrize(
    "search",
    [
        {"place": "Israel"},
        {"topic": "sport", "place": "Australia", "all": "place"},
        {"q": "a OR an", "not_topic": "war"},
    ],
)
def test_each_count_is_what_choosing_that_value_finds(get, search):
    groups = get("/search", **search)["groups"]
    assert [group["name"] for group in groups[:5]] == ["topic", "person", "organisation", "place", "phrase"]
    for group in groups:
        kept = [search[group["name"]]] if group["match"] == "all" and group["name"] in search else []
        for value in group["values"][:4] + group["chosen"]:
            assert get("/search", **search | {group["name"]: [*kept, value["value"]]})["total"] == value["count"] > 0


def test_a_cluster_that_forbids_patterns_is_still_searched_by_its_analysers(get, newsroom, any_size):
    def allow_patterns(value):
        newsroom.request("PUT", "/_cluster/settings", {"persistent": {"search.allow_expensive_queries": value}})

    allow_patterns(False)
    try:
        assert ids(get("/search", q="cricket NOT spin", topic="sport > cricket")) == "ashes"
        assert [one["phrase"] for one in get("/suggest", q="cafe")] == ["café"]
    finally:
        allow_patterns(None)


def test_a_search_that_has_too_many_clauses_falls_back_on_the_analysers(opensearch_site):
    site, fields = opensearch_site, [f"text{number}" for number in range(40)]
    words = "alpha bravo charlie delta echo foxtrot golf hotel india juliet kilo lima"
    site.create(documents={"1": dict.fromkeys(fields, words)}, mappings={"properties": dict.fromkeys(fields, TEXT)})
    site.run_once(fields=fields)
    site.hits()
    with serving(site.settings) as api:
        assert ids(api.get("/search", job=site.index, q=words)) == "1"
        assert "Leave some out" in api.get("/search", 400, job=site.index, q=" ".join(map(str, range(60))))["detail"]


def test_a_value_that_one_shard_has_seldom_is_counted_again_and_a_crowded_out_phrase_is_spelt(site, monkeypatch):
    monkeypatch.setattr(searcher, "_SPELLING_SAMPLE", 5)
    site.create(mappings={"properties": OurFields("keyphrases").mapping}, number_of_shards=2)
    crowd = [f"Common {number}" for number in range(100)]
    site.put({f"crowd {number}": {"keyphrases": crowd} for number in range(10)}, routing="a")
    site.put({"lone": {"keyphrases": ["NATO"]}}, routing="a")
    site.put({f"more {number}": {"keyphrases": ["NATO"]} for number in range(20)}, routing="b")
    site.put({"last": {"keyphrases": ["Common 0", "UNESCO"]}}, routing="b")
    assert {shard["docs"] for shard in site.request("GET", f"/_cat/shards/{site.index}", format="json")} == {"11", "21"}
    facets = Facets(site.index, cluster=site.cluster)
    assert [(one.label, one.count) for one in facets.values("phrase", size=2)] == [("NATO", 21), ("Common 0", 11)]
    spellings = searcher.Searcher(site.cluster, site.index, "keyphrases").spellings(["nato", "unesco", "absent"])
    assert spellings == {"nato": "NATO", "unesco": "UNESCO"}


def test_a_large_index_gives_the_labels_and_counts_that_testing_every_label_does(site, monkeypatch):
    labels = ["secure e-mail", "email", "Paris café culture", "modern C++", "node.js", "big bush fire", "l'eau"]
    labels += ["asylum seeker rights", "Zoë O’Brien", "George W. Bush", "U.S.A.", "深度机器学习", "Straße", "mice"]
    site.create(mappings={"properties": OurFields("keyphrases").mapping}, number_of_shards=2)
    for count, label in enumerate(labels, 1):
        facets = {"topics": [label], "places": [label], "tree": {"lvl0": ["all"], "lvl1": [f"all > {label}"]}}
        source = {"keyphrases": [label, "filler"], "keyphrases_facets": facets}
        site.put({f"{label} {number}": source for number in range(count)})
    index = Facets(site.index, cluster=site.cluster)

    def found(typed):
        return [index.values(facet, find=typed) for facet in ("topic", "place", "phrase")]

    typings = ["email", "e mail", "cafe cul", "c++", "js", "bushf", "eau", "seekers rig", "brien", "george bush", "usa"]
    typings += ["机器学", "strasse", "mouse"]
    expected = {typed: found(typed) for typed in typings}
    assert all(values for lists in expected.values() for values in lists)
    monkeypatch.setattr(finder, "LARGE_INDEX", 0)
    assert {typed: found(typed) for typed in typings} == expected
    assert found("!") == [[], [], []]
    monkeypatch.setattr(finder, "SAMPLE", 1)
    assert [(one.value.label, one.value.count) for one in index.suggest("zoe", ["place", "phrase"])] == [
        ("Zoë O’Brien", 9)
    ] * 2


def test_a_facet_of_any_keeps_its_other_values_and_narrows_the_other_facets(get):
    found = facets(get("/search", place="Israel"))
    assert found["place"] == {"Australia": 4, "Afghanistan": 2, "Israel": 1}
    assert (found["person"], found["section"], found["published"]) == ({"Ariel Sharon": 1}, {"news": 1}, {"2001": 1})


def test_the_tree_opens_level_by_level_and_is_searched_at_every_level(get, any_size):
    def level(**parameters):
        values = get("/values", facet="topic", **parameters)["values"]
        return [(one["value"], one["count"], one["has_narrower"]) for one in values]

    assert level() == [("sport", 3, True), ("politics", 2, False), ("war", 1, False)]
    assert level(under="sport") == [("sport > cricket", 2, True), ("sport > tennis", 1, False)]
    assert level(under="sport > cricket") == [("sport > cricket > Ashes", 1, False)]
    too_deep = " > ".join("abcdefghi")
    assert level(under=too_deep) == level(under=too_deep, topic="sport") == []
    assert level(find="crick") == [("sport > cricket", 2, False)]
    assert get("/document", id="ashes")["tags"]["topic"] == [{"value": "sport > cricket > Ashes", "label": "Ashes"}]


def test_a_facet_pages_to_its_very_end(get, any_size):
    pages = [get("/values", facet="phrase", find="rare", offset=offset, size=100) for offset in (0, 100, 200)]
    assert [value for page in pages for value in counts(page)] == RARE_PHRASES
    assert [page["has_more"] for page in pages] == [True, True, False]


@pytest.mark.parametrize(
    ("typed", "expected"),
    [
        ("asylum seekers", ["phrase asylum seeker 1", "text asylum seekers 1"]),
        ("al-qaeda", ["phrase Al Qaeda 1", "text al-qaeda 1"]),
        ("governor gen", ["phrase Governor-General 1", "text governor gen 0"]),
        ("CAFE", ["phrase café 1", "text CAFE 1"]),
        ("zoe o'b", ["person Zoë O’Brien 1", "text zoe o'b 0"]),
        ("te", ["topic tennis 1", "phrase Test match 1", "text te 0"]),
    ],
)
def test_type_ahead_offers_topics_first_and_forgives_spelling(get, typed, expected, any_size):
    found = get("/suggest", q=typed, facet=["topic", "person", "phrase", "text"])
    assert [f"{one['facet']} {one['phrase']} {one['count']}" for one in found] == expected


@pytest.mark.parametrize(
    ("path", "parameters", "status", "cause"),
    [
        ("/search", {"secton": "games"}, 422, "Did you mean 'section'"),
        ("/search", {"salary": "1"}, 422, "ENRICHER_SERVE_FILTERS"),
        ("/explain", {"id": "0", "topic": "x"}, 422, "no such parameter"),
        ("/search", {"any": "colour"}, 422, "no facet 'colour'"),
        ("/search", {"not_place": ""}, 422, "not_place: "),
        ("/search", {"published": "2001-02-30"}, 400, "published: give a year"),
        ("/search", {"words": "5"}, 400, "it is long, and not a keyword or a date"),
        ("/search", {"missing": "x"}, 400, "no such field"),
        ("/values", {"facet": "title"}, 400, "no such facet"),
    ],
)
def test_what_cannot_be_honoured_is_refused(get, path, parameters, status, cause):
    assert cause in get(path, status, **parameters)["detail"]
