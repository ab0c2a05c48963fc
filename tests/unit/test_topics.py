"""Topics and names, on gensim's news articles and on model-written texts."""

import io
import json
import re
import zipfile
from pathlib import Path

import pytest
from gensim.test.utils import datapath

from enricher import EnricherError, Extractor
from enricher.extraction.corpus_analysis import CorpusAnalyser
from enricher.extraction.explanation import explain
from enricher.extraction.profile_learning import learn
from enricher.extraction.sampling import draw_sample
from enricher.files.vocabulary import read_vocabulary
from enricher.profile.boilerplate import Boilerplate
from enricher.profile.topics import Topic, TopicSource
from enricher.rules.rules import Rules
from enricher.settings import ExtractionSettings
from enricher.topics.learning.candidates import Candidates
from enricher.topics.learning.corpus import Corpus, Sample
from enricher.topics.learning.filters import formulaic
from enricher.topics.learning.roots import MOST_ROOTS
from enricher.topics.tree import MOST_TOPICS
from enricher.topics.weights import fitted_weights
from tests.support.commands import enricher

NEWS = Path(datapath("lee_background.cor")).read_text().splitlines()
# Model-labelled: the places of the articles on each subject.
CRICKET = [16, 37, 47, 55, 59, 72, 96, 104, 112, 118, 132, 139, 146, 152, 182, 258, 266, 275]
BUSHFIRES = [0, 8, 9, 19, 33, 40, 48]
ROOMS = "Loft Studio Cottage Villa Cabin Suite Bungalow Penthouse Attic Apartment".split()
SENSES = Path(__file__).parent / "senses"
TAXONOMY = """id,label,label_fr,synonyms,broader
1,home,maison,,
2,heating,chauffage,,1
3,heat pump,pompe à chaleur,,2
4,refrigerator,réfrigérateur,fridge,1
"""


def profile_of(documents, **source):
    sample = draw_sample(one if isinstance(one, tuple) else (one,) for one in documents)
    return learn(sample, ExtractionSettings(), topics=TopicSource(**source))


def holders(results, topic):
    return {place for place, result in enumerate(results) if topic in result.facets["topics"]}


@pytest.fixture(scope="module")
def news_profile(extractor):
    return profile_of(NEWS)


@pytest.fixture(scope="module")
def news(news_profile):
    return list(Extractor(profile=news_profile).extract_many(NEWS))


@pytest.fixture(scope="module")
def taxonomy(extractor, tmp_path_factory):
    (path := tmp_path_factory.mktemp("taxonomy") / "list.csv").write_text(TAXONOMY)
    return profile_of([], vocabulary=read_vocabulary(path))


def test_one_click_finds_the_articles_on_a_subject_also_those_that_do_not_name_it(news):
    found = holders(news, "cricket")
    assert len(found & set(CRICKET)) >= 14
    assert len(found - set(CRICKET)) <= 2
    assert any("cricket" not in NEWS[place].lower() for place in found)
    assert len(holders(news, "bushfires") & set(BUSHFIRES)) >= 6


def test_the_list_has_one_entry_for_a_concept_and_no_halves_of_names(news_profile):
    labels = {topic.label for topic in news_profile.topic_list.topics}
    assert {"Yasser Arafat", "Afghanistan", "asylum"} <= labels
    assert not labels & {"Arafat", "South Wales", "Afghans", "Laden", "seeker", "US", "year"}


def test_the_list_is_a_menu_of_broad_subjects_with_names_apart(news_profile):
    topics = news_profile.topic_list.topics
    broader = {topic.label: topics[topic.broader[0]].label if topic.broader else None for topic in topics}
    roots = {label for label, parent in broader.items() if parent is None}
    assert {"sport", "politics", "business", "environment", "health"} <= roots
    assert len(roots) <= MOST_ROOTS
    assert all(label.islower() for label in roots)
    assert [broader[label] for label in ("cricket", "Yasser Arafat", "Afghanistan")] == ["sport", "people", "places"]


def test_a_topic_has_the_same_documents_in_the_tree_and_a_heading_is_in_the_tree_alone(news_profile, news):
    headings = {topic.label for topic in news_profile.topic_list.topics if topic.is_heading}
    assert "places" in headings
    for result in news:
        in_tree = {path.rpartition(" > ")[2] for level in result.facets["tree"].values() for path in level}
        assert set(result.facets["topics"]) == in_tree - headings
    assert holders(news, "cricket") < holders(news, "sport")
    assert sum(bool(result.facets["topics"]) for result in news) >= 0.85 * len(news)


def test_a_person_or_a_place_is_a_topic_only_where_it_is_mentioned(news):
    for topic, word in (("Yasser Arafat", "Arafat"), ("Afghanistan", "Afghan")):
        assert holders(news, topic)
        assert all(word in NEWS[place] for place in holders(news, topic))


def test_a_minimum_score_keeps_the_surer_topics(news_profile, news):
    surer = list(Extractor(profile=news_profile, min_topic_score=0.5).extract_many(NEWS[:40]))
    for result, usual in zip(surer, news, strict=False):
        scores = zip(usual.facets["topics"], usual.topic_scores, strict=True)
        assert result.facets["topics"] == [topic for topic, score in scores if score >= 0.5]
    assert 0 < sum(len(one.topic_scores) for one in surer) < sum(len(one.topic_scores) for one in news[:40])


@pytest.mark.parametrize(
    "text",
    [
        "Dishwasher with 14 place settings. Includes a cutlery tray and a drain hose.",
        "Whisk the yolks with the sugar, fold in the flour, and bake the sponge until it springs back.",
        "The compiler rejects the closure, since the borrowed variable outlives its scope in the loop.",
    ],
)
def test_a_text_from_another_field_gets_no_topics(news_profile, text):
    assert Extractor(profile=news_profile).extract(text).facets["topics"] == []


@pytest.mark.parametrize("sample", [[], NEWS[:100]], ids=["no sample", "a sample of other texts"])
def test_a_label_counts_only_in_its_own_sense(extractor, sample):
    """The documents and the vocabulary are model-written."""
    rows = [json.loads(line) for line in (SENSES / "documents.jsonl").read_text().splitlines()]
    texts = [[row["title"], row["text"]] for row in rows]
    profile = profile_of(sample and sample + texts, vocabulary=read_vocabulary(SENSES / "vocabulary.csv"))
    for row, result in zip(rows, Extractor(profile=profile).extract_many(texts), strict=True):
        assert set(row["want_topics"]) <= set(result.facets["topics"]), row["id"]
        assert not set(row["never_topics"]) & set(result.facets["topics"]), row["id"]


def test_a_french_and_an_english_document_share_a_bucket(extractor):
    towns = ["Lyon", "Nantes", "Brest", "Lille", "Nancy", "Dijon"]
    subjects = [
        "Le tournoi de tennis de {town} commence le {day} mai. Les joueurs de tennis aiment la terre battue de {town}.",
        "Le musée de {town} ouvre une exposition le {day} juin. Ce musée expose des tableaux anciens de {town}.",
        "La boulangerie de {town} vend du pain dès le {day} mars. Ce pain est cuit avec une farine de {town}.",
        "La gare de {town} accueille un train de nuit le {day} avril. Le train roulera sur une voie de {town}.",
    ]
    french = [text.format(town=town, day=day) for text in subjects for day, town in enumerate(towns, 2)]
    extract = Extractor(profile=profile_of(NEWS + french)).extract
    assert "tennis" in extract(next(text for text in NEWS if "tennis" in text)).facets["topics"]
    assert {"sport", "tennis"} <= set(extract(french[0]).facets["topics"])
    assert "museums" in extract(french[6]).facets["topics"]


def test_a_released_profile_keeps_its_list(extractor):
    released = Extractor(profile=Path(__file__).parent / "golden" / "news-0.2.profile")
    results = list(released.extract_many(NEWS))
    assert len(holders(results, "cricket") & set(CRICKET)) >= 14
    assert not holders(results, "sport")
    assert 2.5 < sum(len(result.facets["topics"]) for result in results) / len(results) < 4.5


def test_a_tag_needs_three_documents_and_printable_characters(extractor):
    tags = [["Sport" if place in CRICKET else "News"] for place in range(60)]
    tags[0].append("Zebulon Quackenbush has diabetes")
    for own in tags[:5]:
        own.append("\x1b[2Jwiped")
    profile = profile_of([(text, None, own) for text, own in zip(NEWS, tags, strict=False)], tags_field="tags")
    assert {topic.label for topic in profile.topic_list.topics} == {"Sport", "News"}


@pytest.mark.parametrize(
    ("template", "is_a_topic"),
    [
        ("{text} Ask {word} at the old lighthouse {word}. Lighthouse {word} is a lighthouse.", False),
        ("{text} Ask {word} lighthouse {word}. Lighthouse {word} is a lighthouse.", True),
        ("At the old lighthouse {word}. Lighthouse {word} is a lighthouse. {text}", True),
    ],
)
def test_a_formula_is_no_topic_unless_documents_open_with_it(extractor, template, is_a_topic):
    texts = NEWS[:120]
    texts[::10] = [template.format(text=text, word=text.split()[5]) for text in texts[::10]]
    corpus = corpus_of(texts)
    candidates = Candidates.of(corpus, Sample.of(corpus.documents), fitted_weights())
    labels = [topic.label for topic in candidates.topics]
    assert (labels.index("lighthouse") not in set(formulaic(candidates))) == is_a_topic


def corpus_of(texts):
    corpus = Corpus(Extractor().lexicon("en"))
    for document in CorpusAnalyser(ExtractionSettings(), Boilerplate(), (), False).analyse(draw_sample(zip(texts))):
        corpus.add(document.phrases, document.features, document.tags)
    return corpus


def test_capitals_of_lists_are_dropped_and_parts_of_names_are_no_topics(extractor):
    listings = [f"Shirt {size} is from the Office for Fair Weaving. Spree sells it. 100% Linen." for size in range(8)]
    prose = [f"We wash linen at {hour}, after a spree." for hour in range(3)]
    counts = corpus_of(listings + prose).counts
    assert counts.phrases()["linen"].label == "linen"
    assert counts.phrases()["spree"].label == "Spree"
    assert "fairweaving" in counts.parts_of_names()


@pytest.mark.parametrize(
    ("text", "key", "is_a_part"),
    [
        (["We use the Swift compiler in lab {}."], "swift", False),
        (["We watch the World Cup in pub {}."], "cup", True),
        (["We write PL/Python in lab {}."], "pl", True),
        (["We write PL/Python and PL in lab {}."], "pl", False),
        (["NOAA Global Ensemble Forecast System", "The NOAA Global Forecast System is model {}."], "noaaglobal", True),
    ],
)
def test_a_phrase_is_part_of_a_name_only_where_the_name_goes_on(extractor, text, key, is_a_part):
    counts = corpus_of([[field.format(number) for field in text] for number in range(8)]).counts
    assert key in counts.phrases()
    assert (key in counts.parts_of_names()) == is_a_part


def test_topics_are_bounded_closed_and_the_same_whatever_the_batch(news_profile, news):
    listed, alone = {topic.label for topic in news_profile.topic_list.topics}, Extractor(profile=news_profile)
    assert [alone.extract(text) for text in NEWS[:40]] == news[:40]
    for facets in [result.facets for result in (*news, alone.extract(" ".join(NEWS)))]:
        assert len(facets["topics"]) <= MOST_TOPICS
        assert set(facets["topics"]) <= listed
        assert {path.partition(" > ")[0] for path in facets["tree"]["lvl1"]} <= set(facets["tree"]["lvl0"])
    assert any(result.facets["tree"]["lvl1"] for result in news)


def test_any_method_gets_the_same_topics(news_profile, news):
    assert Extractor("textrank", profile=news_profile).extract(NEWS[16]).facets == news[16].facets


def test_the_profile_is_the_same_in_any_order_and_holds_no_rare_word(extractor):
    texts = [*NEWS[:60], "Zebulon Quackenbush plays cricket.", "Cricket is what Zebulon Quackenbush likes."]
    profile = profile_of(texts)
    assert profile.id == profile_of(texts[::-1]).id
    with zipfile.ZipFile(io.BytesIO(profile.data)) as archive:
        assert b"quackenbush" not in b"".join(map(archive.read, archive.namelist())).lower()


def test_learning_again_keeps_the_label_of_a_topic_that_remains(extractor):
    earlier = [Topic("Arafat", {"en": ["Arafat"]})]
    labels = {topic.label for topic in profile_of(NEWS[:200], earlier=earlier).topic_list.topics}
    assert labels & {"Arafat", "Yasser Arafat"} == {"Arafat"}


def test_a_taxonomy_joins_languages_and_synonyms_and_gives_nothing_else(taxonomy):
    extract = Extractor(profile=taxonomy).extract
    english = extract("Our new heat pump is quiet, and the heat pump cut our bills.").facets
    assert english == extract("La pompe à chaleur est silencieuse. Nous aimons cette pompe à chaleur.").facets | {
        "topics": english["topics"]
    }
    assert english["tree"] == {"lvl0": ["home"], "lvl1": ["home > heating"], "lvl2": ["home > heating > heat pump"]}
    assert extract("The fridge is leaking. Fridges should not leak.").facets["topics"] == ["refrigerator"]
    assert extract(NEWS[16]).facets == extract("").facets == {"topics": [], "tree": {"lvl0": [], "lvl1": []}}


@pytest.mark.parametrize(
    ("rules", "topics", "paths"),
    [
        ("block: fridges, refrigerators", [], []),
        ("block: home", ["refrigerator"], ["refrigerator"]),
        ("refrigerator => cooler", ["cooler"], ["home", "home > cooler"]),
        ("refrigerator => heating", ["heating"], ["home", "home > heating"]),
        ("move: refrigerator => kitchen", ["refrigerator"], ["kitchen", "kitchen > refrigerator"]),
        ("move: refrigerator =>", ["refrigerator"], ["refrigerator"]),
        ("move: home => refrigerator", ["refrigerator"], ["home", "home > refrigerator"]),
    ],
)
def test_rules_shape_topics_and_the_tree(taxonomy, rules, topics, paths):
    text, rules = "The fridge is leaking. Fridges should not leak.", Rules(rules)
    result = Extractor(profile=taxonomy, rules=rules).extract(text)
    assert (result.facets["topics"], [path for level in result.facets["tree"].values() for path in level]) == (
        topics,
        paths,
    )
    steps = [step for path in paths for step in path.split(" > ")]
    assert rules.are_met_by([text], [*result.keyphrases, *steps], result.rules, "en", steps)
    assert not rules.are_met_by([text], ["refrigerator", "home"], [], "en", ["refrigerator", "home"])


def test_tags_teach_topics_that_no_text_names(extractor):
    tags = {place: ["Summer game"] for place in CRICKET[::2]} | {place: ["Blazes"] for place in BUSHFIRES}
    tagged = [(text, None, tags.get(place, ["Other"])) for place, text in enumerate(NEWS) if place not in CRICKET[1::2]]
    profile = profile_of(tagged, tags_field="tags")
    results = list(Extractor(profile=profile).extract_many(NEWS[place] for place in CRICKET[1::2]))
    assert len(holders(results, "Summer game")) >= 7
    assert profile.topic_list.accuracy.hits > 0.8 * profile.topic_list.accuracy.wanted
    with pytest.raises(EnricherError, match="Fewer than 20 documents"):
        profile_of(tagged[:10], tags_field="tags")


def test_explain_says_why_a_document_has_a_topic(news_profile, news):
    unnamed = next(place for place in holders(news, "cricket") if "cricket" not in NEWS[place].lower())
    explained = {entry.topic: entry for entry in explain(Extractor(profile=news_profile), NEWS[unnamed]).topics}
    assert list(explained) == news[unnamed].facets["topics"]
    assert explained["cricket"].mentions == 0
    assert all(
        word in NEWS[unnamed] and word in explained["cricket"].reason for word in explained["cricket"].related_words
    )
    assert explained["cricket"].related_words


def test_explain_gives_the_forms_that_were_counted(news_profile):
    text = NEWS[116]
    entries = explain(Extractor(profile=news_profile), text).topics
    reason = next(entry.reason for entry in entries if entry.topic == "Yasser Arafat")
    assert '"Yasser Arafat" once' in reason
    assert f'"Arafat" is mentioned {text.count("Arafat") - 1} times' in reason


def test_a_list_is_printed_mended_handed_back_and_scored(extractor, tmp_path):
    rows = [
        {"text": text, "keyphrases": ["Test cricket" if place in CRICKET else "news"]}
        for place, text in enumerate(NEWS[:150])
    ]
    (tmp_path / "in.jsonl").write_text("".join(json.dumps(row) + "\n" for row in rows))
    assert "Topics: " in enricher("learn", "in.jsonl", cwd=tmp_path).stdout
    printed = enricher("topics", "enricher.profile", cwd=tmp_path).stdout
    (tmp_path / "list.csv").write_text(
        re.sub(r"\ncricket,(\d+),", r"\nTest cricket,\1,cricket|", printed.replace(",cricket,", ",Test cricket,"))
    )
    enricher("learn", "in.jsonl", "--vocabulary", "list.csv", "--output", "mended", cwd=tmp_path)
    scores = json.loads(enricher("eval", "in.jsonl", "--profile", "mended", "--json", cwd=tmp_path).stdout)
    assert scores["topics"]["click_precision"] > 70
    text = "Cricket returns to the town, with a day of cricket for its young bowlers."
    line = json.loads(enricher("extract", "-", "--profile", "mended", stdin=text, cwd=tmp_path).stdout)
    assert "Test cricket" in line["facets"]["topics"]


NAMED = (
    "Prime Minister Ariel Sharon flew to the US on Monday. Sharon met officials of the International Monetary Fund in "
    "Washington. The IMF said that the United States would help, and Mr Sharon's office agreed."
)


def test_a_name_has_one_bucket(extractor):
    facets = Extractor(names=True).extract(NAMED).facets
    assert facets == {
        "people": ["Ariel Sharon"],
        "organisations": ["International Monetary Fund"],
        "places": ["United States", "Washington"],
    }
    assert Extractor().extract(NAMED).facets is None


def test_names_follow_the_profile_the_rules_the_limit_and_the_language(news_profile):
    named = Extractor(names=True, top=1, profile=news_profile, rules=Rules("block: United States"))
    assert named.extract("On Monday, Mr Arafat said that he would stay.").facets["people"] == ["Yasser Arafat"]
    assert named.extract(NAMED).facets["places"] == ["Washington"]
    french = (
        Extractor(names=True)
        .extract("Le président Emmanuel Macron est à Marseille. Macron y restera deux jours.")
        .facets
    )
    assert (french["people"], french["places"]) == (["Emmanuel Macron"], ["Marseille"])


def test_with_few_tags_a_topic_that_has_no_example_is_still_given(extractor):
    vocabulary = [Topic(label, {"en": [label]}) for label in ("cricket", "tennis", "bushfires", "airlines", "asylum")]
    tagged = [place for place, text in enumerate(NEWS) if "airline" in text or "asylum" in text or place in BUSHFIRES]
    tags = {
        place: [next((word for word in ("airlines", "asylum") if word[:6] in NEWS[place]), "bushfires")]
        for place in tagged
    }
    assert 20 <= len(tags) < 50
    documents = [(text, None, tags.get(place, [])) for place, text in enumerate(NEWS)]
    profile = profile_of(documents, vocabulary=vocabulary, tags_field="tags")
    results = list(Extractor(profile=profile).extract_many(NEWS[place] for place in CRICKET))
    assert len(holders(results, "cricket")) >= 10


@pytest.mark.parametrize(("place", "is_listed"), [("Jamaica", True), ("Jamaica Plain", False)])
def test_a_country_that_is_only_part_of_another_name_is_not_listed(place, is_listed):
    rentals = [[f"{room} in {place}", f"Guests like the {room} in {place}."] for room in ROOMS]
    labels = {topic.label for topic in profile_of(NEWS[:60] + rentals).topic_list.topics}
    assert ("Jamaica" in labels) == is_listed


@pytest.mark.parametrize(("word", "is_listed"), [("collectibles", True), ("collections", False)])
def test_a_subject_is_not_listed_for_another_word_with_its_stem(word, is_listed):
    pages = [[f"{room} {word}", f"The {room} houses the {word}. Visitors study the {word} daily."] for room in ROOMS]
    labels = {topic.label for topic in profile_of(NEWS[:60] + pages).topic_list.topics}
    assert ("collectibles" in labels) == is_listed


def test_with_names_the_recogniser_says_which_topics_are_people_and_places(extractor):
    topics = learn(draw_sample((text,) for text in NEWS), ExtractionSettings(names=True)).topic_list.topics
    broader = {topic.label: topics[topic.broader[0]].label for topic in topics if topic.broader}
    assert [broader[name] for name in ("Osama bin Laden", "Kandahar", "Qantas")] == ["people", "places", "names"]
