"""Every language is read, with a tagger or with none. The inputs are model-written."""

from random import Random

import pytest
import wordfreq

from benchmarks.untagged import UntaggedExtractor
from enricher import Extractor, models
from enricher.errors import UnavailableError
from enricher.extraction.profile_learning import learn
from enricher.extraction.sampling import draw_sample
from enricher.nlp.language_id import detect_language
from enricher.settings import ExtractionSettings

GERMAN = "Die Regierung fördert den Einbau einer Wärmepumpe. Eine Wärmepumpe ersetzt die alte Gasheizung."
SPANISH = "El gobierno paga la bomba de calor de cada casa. La bomba de calor sustituye a la caldera."


@pytest.mark.parametrize(
    ("language", "text", "phrase"),
    [
        ("ja", "電気自動車のバッテリー交換について教えてください。電気自動車は駅の近くにあります。", "電気自動車"),
        ("ko", "전기 자동차의 배터리가 빨리 닳습니다. 전기 자동차는 충전소에서 배터리를 충전합니다.", "전기 자동차"),
        ("hi", "सौर ऊर्जा से गाँव में बिजली पहुँची है। सरकार सौर ऊर्जा के लिए किसानों को अनुदान देती है।", "सौर ऊर्जा"),
        ("ar", "تعمل الطاقة الشمسية على خفض فاتورة الكهرباء. تدعم الحكومة الطاقة الشمسية في القرى.", "الطاقة الشمسية"),
        ("ru", "Зимой дом остался без отопления. Жители требуют ремонта отопления.", "отопление"),
        # It has no table of frequencies or lemmas.
        ("eu", "Gobernuak etxe bakoitzeko berogailua ordaintzen du eta berogailua oso ona da neguan.", "berogailua"),
    ],
)
def test_a_language_with_no_tagger_gets_keyphrases(extractor, language, text, phrase):
    result = Extractor(names=True).extract(text)
    assert (result.language, result.status, result.lacks_model) == (language, "ok", False)
    assert phrase in result.keyphrases[:3]
    assert result.facets == {"people": [], "organisations": [], "places": []}


@pytest.mark.parametrize(
    ("text", "phrase"),
    [(GERMAN, "Wärmepumpe"), (SPANISH, "bomba de calor"), ("汽车的电池很贵。汽车需要电池。", "电池")],
)
def test_a_language_whose_tagger_is_missing_is_read_meanwhile(extractor, text, phrase):
    result = UntaggedExtractor().extract(text)
    assert (phrase in result.keyphrases[:3], result.lacks_model) == (True, True), result


def test_only_a_permissive_model_installs_itself_and_a_failed_download_skips_nothing(extractor, monkeypatch):
    asked = []

    def offline(code):
        asked.append(code)
        raise UnavailableError("Cannot download it.")

    monkeypatch.setattr(models, "install", offline)
    monkeypatch.setattr(models, "model_folder", lambda code, real=models.model_folder: real(code.replace("de", "none")))
    monkeypatch.setattr(models, "installed_languages", list)
    results = list(Extractor().extract_many([GERMAN, SPANISH, GERMAN]))
    assert asked == ["de"]
    assert all(result.keyphrases and result.lacks_model for result in results)
    assert "de" in models.wanted_languages()


def test_a_stated_language_is_never_a_path(extractor):
    assert extractor.extract("The heat pump is quiet.", language="../x").language == "en"


def test_topics_are_learnt_with_no_tagger(extractor):
    subjects = ["cykelväg", "värmepump", "simhall", "vindkraftverk", "förskola", "bibliotek"]
    random = Random(0)
    common = wordfreq.top_n_list("sv", 3000)
    texts = {}
    for subject in subjects * 35:
        sentences = [
            " ".join([*random.sample(common, 4), "en", subject, "och", *random.sample(common, 4)]) for _ in "ab"
        ]
        texts[f"{subject.capitalize()}\n\n{'. '.join(sentences)}."] = subject
    profile = learn(draw_sample((text, "sv") for text in texts), ExtractionSettings())
    results = Extractor(profile=profile, language="sv").extract_many(texts)
    hits = [subject in result.facets["topics"] for subject, result in zip(texts.values(), results, strict=True)]
    assert sum(hits) > 0.8 * len(hits)


@pytest.mark.parametrize(
    ("text", "language"),
    [
        ("For at have tid til to film og to kopper kaffe, skal vi have bestilt bord for to i en lille by.", "da"),
        (
            "The message said that this was not the file. "
            + "Ich habe den Drucker neu gestartet und das Kabel getauscht, aber er druckt immer noch nicht. " * 3,
            "de",
        ),
    ],
)
def test_some_english_words_do_not_make_a_text_english(extractor, text, language):
    assert detect_language([text], models.open_language_frequencies) == language
