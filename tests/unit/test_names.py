"""People, organisations and places, on gensim's news articles and on model-written texts."""

import random
import re
from collections import Counter, defaultdict
from pathlib import Path

import numpy as np
import pytest
from gensim.test.utils import datapath

from enricher import Extractor, models
from enricher.entities.fast_ner import FastNer
from enricher.entities.recogniser import Recogniser, open_recogniser
from enricher.entities.spacy_ner import SpacyNer
from enricher.extraction.profile_learning import learn
from enricher.extraction.sampling import draw_sample
from enricher.nlp.vectors import WordVectors
from enricher.settings import ExtractionSettings

NEWS = Path(datapath("lee_background.cor")).read_text().splitlines()


@pytest.fixture(scope="module")
def named(extractor):
    return Extractor(names=True)


@pytest.fixture(scope="module")
def buckets(extractor):
    profile = learn(draw_sample((text,) for text in NEWS), ExtractionSettings(names=True))
    sizes = defaultdict(Counter)
    for result in Extractor(names=True, profile=profile).extract_many(NEWS):
        for facet in ("people", "organisations", "places"):
            sizes[facet].update(result.facets[facet])
    return sizes


def test_the_news_gets_names_without_titles_and_of_the_right_kind(buckets):
    assert buckets["people"]["Daryl Williams"] >= 6
    assert not [name for name in buckets["people"] if re.search(r"\b(Mr|Dr|Minister|General|President)\b", name)]
    assert not {"Governor-General", "Archbishop of Brisbane", "West Bank"} & set(buckets["organisations"])
    assert buckets["places"]["West Bank"] >= 14


def test_the_collection_decides_a_names_kind_and_fullest_form(buckets):
    assert not {"Darwin", "Woomera", "Ansett", "Beatles", "Howard"} & set(buckets["people"])
    assert buckets["people"]["John Howard"] >= 5
    assert buckets["places"]["Woomera"] > buckets["organisations"]["Woomera"] == 0


def test_spellings_of_a_name_share_a_bucket(named, buckets):
    assert len([name for name in buckets["organisations"] if re.fullmatch("al.qaeda", name, re.I)]) == 1
    text = "Police said that Al Qaeda had claimed the attack. Fighters of al-Qaeda were later seen in Kabul."
    assert len(named.extract(text).facets["organisations"]) == 1


def test_a_title_is_left_out_in_lower_case_too(named):
    document = named.analyse("dr jane smith flew to paris on monday.", "en")
    for recogniser in (open_recogniser("en", None), Recogniser(SpacyNer(models.install_recogniser("en")))):
        first = recogniser.find([document])[0][0]
        assert document.text_of(first.start, first.end) == "jane smith"


def test_the_fast_recogniser_agrees_with_spacy_also_across_its_windows(named):
    recogniser = open_recogniser("en", None)
    (passage,) = recogniser.read([named.analyse(" ".join(NEWS[:20]))])
    (reference,) = SpacyNer(models.install_recogniser("en")).read([passage.words])
    ours, theirs = set(passage.output.entities), set(reference.entities)
    assert len(passage.words) > 3000
    assert len(ours & theirs) > 0.98 * len(ours | theirs)


def test_a_model_folder_of_an_earlier_release_is_converted_with_no_download(named, tmp_path, monkeypatch):
    (tmp_path / "models").mkdir()
    for folder in models.install("en").parent.iterdir():
        if "-names-" not in folder.name:
            (tmp_path / "models" / folder.name).symlink_to(folder)
    monkeypatch.setenv("ENRICHER_HOME", str(tmp_path))
    monkeypatch.setattr("enricher.models.builder.fetch_spacy_model", None)
    folder = models.convert_recogniser("en")
    assert folder.is_relative_to(tmp_path)
    (output,) = FastNer(folder).read([named.analyse("They met Maria Lopez in Paris.").words])
    assert output.entities == [(2, 4, "PERSON"), (5, 6, "GPE")]


def test_the_most_mentioned_names_are_kept(named):
    text = "She flew from Oslo to Lisbon. In Lisbon she met friends, and she liked Lisbon more than Madrid."
    assert set(named.extract(text).facets["places"]) == {"Oslo", "Lisbon", "Madrid"}
    assert Extractor(names=True, top=1).extract(text).facets["places"] == ["Lisbon"]


def test_names_do_not_depend_on_the_batch(named):
    texts = [*NEWS[:20], "it rained all day.", "?"]
    assert [one.facets for one in named.extract_many(texts)] == [named.extract(text).facets for text in texts]


def test_names_do_not_depend_on_how_the_axes_of_the_vectors_lie(named):
    own = open_recogniser("en", None)
    turn = np.linalg.qr(np.random.default_rng(0).normal(size=(128, 128)))[0].astype(np.float32)
    turned = Recogniser(own.ner, WordVectors(own.vectors.matrix @ turn, own.vectors.rows))
    documents = [named.analyse(text) for text in NEWS[:5]]
    expected, found = ([name for names in one.find(documents) for name in names] for one in (own, turned))
    assert len(expected) > 40
    assert [name.probabilities for name in found] == [pytest.approx(name.probabilities, abs=1e-3) for name in expected]


@pytest.mark.parametrize("language", ["en", "fr"])
def test_a_jumble_gives_only_names_that_it_holds(named, language):
    pieces = [
        "Mr",
        "Dr.",
        "of",
        "the",
        "The",
        "de",
        "Bank",
        "Paris",
        "Smith",
        "'s",
        "-",
        ",",
        ".",
        "4",
        "&",
        "É",
        "\n\n",
    ]
    generator = random.Random(0)
    texts = [" ".join(generator.choices(pieces, k=generator.randint(1, 25))) for _ in range(300)]
    results = named.extract_many(texts, [language] * len(texts))
    pairs = [
        (text, name) for text, one in zip(texts, results, strict=True) for own in one.facets.values() for name in own
    ]
    assert pairs
    for text, name in pairs:
        assert name.strip()
        assert all(word in text.lower() for word in re.findall(r"\w+", name.lower()))
