"""Each published method on a text small enough to work out without it. The nouns and adjectives are at these places:

solar 1, panel 2, battery 5 and 8, pump 11, solar 14, roof 15; there are 16 words, and 19 with the full stops.
"""

from math import cos, exp, hypot, log, radians, sin

import numpy as np
import pytest

from enricher.methods import load_method
from enricher.profile.profile import Profile

TEXT = "The solar panel feeds the battery. The battery feeds the pump. The solar roof is here."
WITHIN_TEN_WORDS = {
    ("solar", "panel"): 1,
    ("solar", "battery"): 4,
    ("solar", "pump"): 1,
    ("solar", "roof"): 1,
    ("panel", "battery"): 2,
    ("panel", "pump"): 1,
    ("battery", "pump"): 2,
    ("battery", "roof"): 1,
    ("pump", "roof"): 1,
}
# P(word | topic). The words lean alike to both topics but for "battery" and "pump", which the text has 2 to 1.
TOPICS = {"solar": [0.2, 0.2], "panel": [0.1, 0.1], "batteri": [0.5, 1e-12], "pump": [1e-12, 0.5], "roof": [0.2, 0.2]}
# At EM's fixed point, with a prior of half a word for each topic, the first has (2 + 4x + 0.5) / 8 = x.
MIXTURE = (5 / 8, 3 / 8)
PROFILE = Profile.of(
    {"en": 14},
    {
        # With 14 documents, the IDF of a word in 1, 3 or 7 is 3, 2 or 1.
        "en/words.json": {
            "documents": {"solar": 3, "batteri": 7, "pump": 3},
            "occurrences": {"solar": 8, "batteri": 18, "pump": 4},
            "total": 81,
        },
        "en/neighbours.json": {
            "idf": {"solar": 2, "pump": 3},
            "neighbourhoods": [
                {"centre": {"pump": 0.5}, "pairs": [["pump", "roof", 2], ["pump", "water", 9]]},
                {"centre": {"loan": 1}, "pairs": [["solar", "panel", 9]]},
            ],
        },
        "en/topics.json": {stem: row for row, stem in enumerate(TOPICS)},
        "en/topics.npy": np.log(list(TOPICS.values())),
    },
)


@pytest.fixture
def scores(extractor):
    def scores(method, text=TEXT, vectors=None):
        document = extractor.analyse(text, "en")
        document.profile = PROFILE
        if vectors:
            document.vectors_of = lambda places: np.array([vectors[document.words[at].lower] for at in places])
        ranking = load_method(method, PROFILE)([document])[0]
        texts = (document.text_of(*ranking.candidates.span(phrase)) for phrase in range(len(ranking.candidates)))
        return {text: score for text, score in zip(texts, ranking.scores.tolist(), strict=True) if score > -np.inf}

    return scores


def both_ways(edges):
    return edges | {(other, one): weight for (one, other), weight in edges.items()}


def walk(edges, bias=None):
    """PageRank by plain iteration over directed edges, scaled to a mean of 1."""
    bias = bias or {source: 1 for source, _ in edges}
    leaving = {node: sum(weight for (source, _), weight in edges.items() if source == node) for node in bias}
    ranks = dict(bias)
    for _ in range(200):
        ranks = {
            node: 0.15 * bias[node] + 0.85 * sum(ranks[a] * w / leaving[a] for (a, b), w in edges.items() if b == node)
            for node in bias
        }
    return {node: rank * len(ranks) / sum(ranks.values()) for node, rank in ranks.items()}


def summed(ranks):
    phrases = ("solar panel", "battery", "pump", "solar roof")
    return pytest.approx({phrase: sum(map(ranks.get, phrase.split())) for phrase in phrases}, abs=1e-4)


def test_tfidf(scores):
    assert scores("tfidf") == pytest.approx({"solar panel": 2 + 3, "battery": 2 * 1, "pump": 2, "solar roof": 2 + 3})


def test_kpminer(scores):
    # Two of the seven occurrences are compounds. "panel" and "roof" lose their count to those.
    compound = 3 * 7 / (2 * 2.3)
    assert scores("kpminer") == pytest.approx(
        {"solar panel": compound, "panel": 0, "battery": 2, "pump": 2, "solar roof": compound, "roof": 0}
    )


def test_kpminer_drops_late_phrases_and_in_a_long_text_rare_ones(scores):
    filler = "The pump is here. "
    assert set(scores("kpminer", f"The roof is here. {filler * 100} The battery is here.")) == {"roof", "pump"}
    assert set(scores("kpminer", f"The roof is here. {filler * 800}")) == {"pump"}


def test_yake(scores):
    def word(neighbours, count, median_sentence, sentences):
        # The commonest word occurs 5 times; the content words' counts have a mean of 1.5 and a deviation of 0.5.
        relatedness = 1 + neighbours * count / 5
        return relatedness * log(log(3 + median_sentence)) / ((count / 2 + sentences / 3) / relatedness)

    solar, panel, battery = word(1 / 2 + 1, 2, 1, 2), word(1 + 1, 1, 0, 1), word(1 / 2 + 1, 2, 0.5, 2)
    found = scores("yake")
    assert exp(-found["solar panel"]) == pytest.approx(solar * panel / (1 + solar + panel))
    assert exp(-found["battery"]) == pytest.approx(battery / (2 * (1 + battery)))


def test_language_model(scores):
    # The two divergences add up to that from the background's unigrams: 100 words, with this document's.
    assert scores("language-model") == pytest.approx(
        {
            "solar panel": 1 / 16 * log(1 / 16 / (0.10 * 0.01)),
            "battery": 2 / 16 * log(2 / 16 / 0.20),
            "pump": 1 / 16 * log(1 / 16 / 0.05),
            "solar roof": 1 / 16 * log(1 / 16 / (0.10 * 0.01)),
        }
    )


def test_textrank(scores):
    # A star of three and two lone words: hub = 0.15 + 0.85 × 2 leaf, and leaf = 0.15 + 0.85 × hub / 2.
    hub, leaf, lone = (rank * 5 / 3.3 for rank in (54 / 37, 57 / 74, 0.15))
    assert scores("textrank") == summed({"solar": hub, "panel": leaf, "roof": leaf, "battery": lone, "pump": lone})


def test_singlerank(scores):
    assert scores("singlerank") == summed(walk(both_ways(WITHIN_TEN_WORDS)))


def test_expandrank(scores):
    # The document is (solar 4, pump 3), so its cosine with the first neighbourhood is 0.6 × 0.5, and 0 with the other.
    assert scores("expandrank") == summed(walk(both_ways(WITHIN_TEN_WORDS | {("pump", "roof"): 1 + 10 * 0.3 * 2})))


def test_positionrank(scores):
    bias = {"solar": 1 / 2 + 1 / 15, "panel": 1 / 3, "battery": 1 / 6 + 1 / 9, "pump": 1 / 12, "roof": 1 / 16}
    assert scores("positionrank") == summed(walk(both_ways(WITHIN_TEN_WORDS), bias))


def test_tpr_equals_a_walk_for_each_topic(scores):
    even = {"solar": 0.5, "panel": 0.5, "roof": 0.5}
    first, second = (walk(both_ways(WITHIN_TEN_WORDS), even | {"battery": own, "pump": 1 - own}) for own in (1, 0))
    assert scores("tpr") == summed({word: MIXTURE[0] * first[word] + MIXTURE[1] * second[word] for word in first})


def test_single_tpr(scores):
    cosines = dict.fromkeys(("solar", "panel", "roof"), 1 / hypot(1, 1)) | {"battery": MIXTURE[0], "pump": MIXTURE[1]}
    assert scores("single-tpr") == summed(walk(both_ways(WITHIN_TEN_WORDS), cosines))


# The inverse distances between phrases. "solar panel" and "solar roof" are one topic, so nothing joins them.
NEARNESS = {
    ("solar panel", "battery"): 1 / 4 + 1 / 7,
    ("solar panel", "pump"): 1 / 10,
    ("solar roof", "battery"): 1 / 9 + 1 / 6,
    ("solar roof", "pump"): 1 / 3,
    ("battery", "pump"): 1 / 6 + 1 / 3,
}


def test_topicrank(scores):
    edges = {
        ("solar panel", to): NEARNESS["solar panel", to] + NEARNESS["solar roof", to] for to in ("battery", "pump")
    }
    assert scores("topicrank") == pytest.approx(walk(both_ways(edges | {("battery", "pump"): 1 / 2})))


def test_multipartiterank(scores):
    edges = both_ways(NEARNESS)
    for source in ("battery", "pump"):
        edges[source, "solar panel"] += 1.1 * exp(1 / 2) * edges["solar roof", source]
    assert scores("multipartiterank") == pytest.approx(walk(edges))


TWO_THEMES = "The cat sees the dog. The horse sees the cat. The bank gives a loan. The loan has a mortgage."


def at_angles(**degrees):
    return {word: (cos(radians(angle)), sin(radians(angle))) for word, angle in degrees.items()}


def test_keycluster(scores):
    # Six words make four clusters. The commoner of a pair is its exemplar, and "bank" is too frequent in English.
    vectors = at_angles(cat=0, dog=10, horse=60, bank=120, loan=170, mortgage=175)
    assert scores("keycluster", TWO_THEMES, vectors) == {"cat": 3, "horse": 1, "loan": 3}


def test_communitycluster(scores, extractor):
    vectors = at_angles(cat=0, dog=0, horse=60, bank=180, loan=180, mortgage=180)
    rarity = {word: 7 - extractor.lexicon("en").zipf[word] for word in vectors}
    expected = {}
    for words, edges in (("cat dog horse".split(), 1 + 0.5 + 0.5), ("bank loan mortgage".split(), 1 + 1 + 1)):
        expected |= dict.fromkeys(words, edges / 3 * sum(map(rarity.get, words)) / 3)
    found = scores("communitycluster", TWO_THEMES, vectors)
    assert found == pytest.approx(expected, abs=0.001)
    assert sorted(found, key=found.get, reverse=True)[:3] == ["loan", "mortgage", "bank"]
