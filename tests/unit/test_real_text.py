"""The phrases that come out of text as people store it. The inputs are model-written."""

import json
import textwrap
import unicodedata
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from enricher import Extractor, models
from enricher.extraction.extractor import MAX_CHARACTERS
from enricher.preprocess.cleaning import blocks_of

CASES = [json.loads(line) for line in Path(__file__).with_name("cases.jsonl").read_text().splitlines()]
CLEAN = (
    'The café owner\'s espresso machine has a built-in coffee grinder. She said that the "flat white" is the most '
    "popular drink - by far. The espresso machine needs a water filter, and the water filter is changed in the office."
)


@pytest.mark.parametrize("case", CASES, ids=lambda case: case["id"])
def test_reported_faults_of_other_extractors(extractor, case):
    if case["lang"] in models.LANGUAGES:
        models.install(case["lang"])
    found = [phrase.lower() for phrase in extractor.extract([case["title"], case["text"]]).keyphrases]
    assert (found == []) == case["empty"]
    assert all(set(options) & set(found) for options in case["any_of"]), found
    assert not [phrase for phrase in found for fragment in case["never"] if fragment in phrase]
    assert all(len(set(twins) & set(found)) <= 1 for twins in case["not_together"]), found


@pytest.mark.parametrize(
    "spoil",
    [
        *(lambda text, width=width: textwrap.fill(text, width) for width in (24, 40, 72)),
        lambda text: textwrap.fill(text, 50).replace("\n", "\r\n"),
        lambda text: textwrap.indent(textwrap.fill(text, 60), "> "),
        lambda text: text.replace("'", "’").replace(' "', " “").replace('"', "”").replace(" - ", "—").replace("-", "‑"),
        lambda text: unicodedata.normalize("NFD", text).replace("fi", "ﬁ"),
        lambda text: (
            text.replace(" m", "\u00a0m").replace(" w", " \t\u2009w").replace("espresso", "es\u00adpres\u200bso")
        ),
        lambda text: "\ufeff" + text.replace("machine", "ｍａｃｈｉｎｅ") + "\x00",
        lambda text: f"<div><p class='a>b'>{text.replace('é', '&eacute;').replace('water', '<b>water</b>')}</p></div>",
        lambda text: text.replace("espresso", "\x1b[1;31mespresso\x1b[0m").replace("built-", "built-\n"),
        lambda text: f"&lt;p&gt;{text}&lt;/p&gt;",
        lambda text: text.replace("espresso", "**espresso**").replace("water filter", "[water filter](a/b_c.md)"),
    ],
)
def test_the_form_of_a_text_does_not_change_its_phrases(extractor, spoil):
    assert extractor.extract(spoil(CLEAN)) == extractor.extract(CLEAN)


@pytest.mark.parametrize(
    "fields",
    [
        ["Solar panel", "battery storage"],
        ["We bought a solar panel. Battery storage came later."],
        ["- solar panel\n- battery storage"],
        ["1. solar panel\n2. battery storage"],
        ["solar panel\nbattery storage\nroof hook"],
        ["<ul><li>solar panel</li><li>battery storage</li></ul>"],
        ["<table><tr><td>solar panel</td><td>battery storage</td></tr></table>"],
        ["solar panel<br>battery storage"],
        ["<span>solar panel</span><span>Battery storage</span>"],
        ["| solar panel | battery storage |\n|---|---|"],
        ["solar panel\tbattery storage"],
        ["## Solar panel\nbattery storage is what we sell to most of the people who come here."],
        ["solar panel 🔋 battery storage"],
        ["solar panel https://example.com/a battery storage"],
    ],
)
def test_no_phrase_runs_across_a_boundary(phrases, fields):
    assert sorted(set(phrases(*fields)) - {"roof hook"}) == ["battery storage", "solar panel"]


@pytest.mark.parametrize("case", [str, str.upper, str.lower])
@pytest.mark.parametrize(
    ("headline", "topic", "verb"),
    [
        ("Police Arrest Suspect In Bank Robbery", "bank robbery", "arrest"),
        ("City Council Approves Bike Lane", "bike lane", "approve"),
        ("Drought Threatens Wheat Harvest", "wheat harvest", "threaten"),
        ("Bank Cuts Mortgage Rates", "mortgage rate", "cut"),
    ],
)
def test_a_headline_gives_its_topic_with_no_verb(phrases, case, headline, topic, verb):
    found = phrases(case(headline))
    assert topic in found
    assert verb not in " ".join(found)


@pytest.mark.parametrize("label", ["Italian wine", "Chinese tea", "Israeli cheese", "Turkish coffee", "fresh bread"])
def test_an_adjective_that_opens_a_sentence_keeps_only_a_capital_of_its_own(extractor, label):
    opening = label.capitalize()
    assert label in extractor.extract(f"{opening} is what the shop sells most. {opening} is cheap.").keyphrases


@pytest.mark.parametrize(("rate", "unit"), [("0.8 per cent", "cent"), ("$5 per user", "user"), ("9 per hour", "hour")])
def test_the_unit_of_a_rate_starts_no_phrase(phrases, rate, unit):
    found = phrases(f"The bank charges a {rate} fee. Customers dislike the {rate} fee.")
    assert "fee" in found
    assert unit not in " ".join(found)


def test_near_duplicates_are_listed_once(phrases):
    found = phrases(
        "Support vector machines (SVMs) help with speech recognition. Angela Merkel asked about the recognition of "
        "speech. An SVM is fast, Merkel said, and a support vector machine is simple."
    )
    for twins in (
        {"support vector machine", "svm"},
        {"speech recognition", "recognition of speech"},
        {"angela merkel", "merkel"},
    ):
        assert len(twins & set(found)) == 1, found
    assert "vector machine" not in found


@pytest.mark.parametrize("text", ["Thanks, that worked. Have a nice day!", "ok", "12345 67", "😀 !!!", "<p></p>"])
def test_a_text_with_nothing_to_say_is_not_padded(extractor, text):
    result = extractor.extract(text)
    assert (result.keyphrases, result.status) == ([], "ok")


@pytest.mark.parametrize(
    ("text", "language"),
    [
        *((text, "en") for text in ("Pain relief gel", "Kubernetes ingress nginx", "pizza margherita recipe", "Chat")),
        *((text, "fr") for text in ("énergie solaire", "Panne de chaudière", "Table basse en bois")),
        ("La bomba de calor no funciona", "es"),
        ("Regeringen vill bygga fler vindkraftverk längs kusten.", "sv"),
        ("Правительство объявило о новых мерах.", "ru"),
        ("動画の再生ができません", "ja"),
        ("电动汽车", "zh"),
    ],
)
def test_the_language_of_a_short_text(extractor, text, language):
    assert extractor.extract(text).language == language


def test_the_user_may_fix_the_language(extractor):
    assert (
        extractor.extract("Regeringen vill bygga fler vindkraftverk längs kusten.", language="en-GB").language == "en"
    )


@pytest.mark.parametrize(
    ("language", "text", "phrase", "licence"),
    [
        (
            "de",
            "Die Regierung fördert erneuerbare Energien und den Einbau von Wärmepumpen.",
            "erneuerbare Energien",
            "MIT",
        ),
        ("es", "El gobierno paga la bomba de calor y los paneles solares de cada casa.", "bomba de calor", "GPL"),
        (
            "pt",
            "As mudanças climáticas ameaçam a floresta tropical e os povos indígenas.",
            "floresta tropical",
            "BY-SA",
        ),
        ("nl", "De gemeente investeert in zonnepanelen en in duurzame energie.", "duurzame energie", "BY-SA"),
        ("it", "Il governo sostiene la pompa di calore per le famiglie più povere.", "pompa di calore", "BY-NC-SA"),
        ("zh", "动力电池是电动汽车的核心。电动汽车需要更好的动力电池。", "动力电池", "MIT"),
    ],
)
def test_an_installed_language_has_its_own_grammar_and_its_real_licence(extractor, language, text, phrase, licence):
    models.install(language)
    result = extractor.extract(text)
    assert (result.language, phrase in result.keyphrases) == (language, True), result
    assert licence in next(iter(models.licences(language).values()))


def test_a_book_fits_and_anything_longer_is_refused(extractor):
    book = f"{CLEAN}\n\n" * 4000
    assert "espresso machine" in extractor.extract(book).keyphrases[:5]
    assert "too long" in extractor.extract([book, "x" * MAX_CHARACTERS]).reason


@pytest.mark.parametrize(
    "unit",
    ["a", "a-", "<a ", "[", "*_", "`", "A ", "a@", "<nav>", "&amp;", "\n ", "{code}", "a.", "$", "1 ", "\u0316\u0301"],
)
def test_a_megabyte_of_one_thing_ends_and_gives_no_monster(extractor, unit):
    assert all(len(phrase) < 300 for phrase in extractor.extract(unit * (10**6 // len(unit))).keyphrases)


def test_the_result_depends_on_neither_the_batch_nor_the_cache_nor_the_thread(extractor):
    texts = [CLEAN, *(case["text"] for case in CASES)]
    alone = []
    for text in texts:
        for code in ("en", "fr"):
            extractor.lexicon(code).forget()
        alone.append(extractor.extract(text))
    assert list(extractor.extract_many(texts[::-1])) == alone[::-1]
    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(extractor.extract, texts)) == alone


PIECES = ["heat", "pumps", "The", "NATO", "of", "l'", "'s", "C++", "3", "é", "ß", "İ", "中", "U.S.", "Monday", "-", "."]
PIECES += ["<p>", "</", "&amp;", "*", "`", "[", "](", ")", "\n", "\t", "\ud83d", "\x00", " ", " ", " ", " ", " "]


@settings(max_examples=300)
@given(st.lists(st.sampled_from(PIECES), max_size=30).map("".join) | st.text(), st.sampled_from([None, "en", "fr"]))
def test_any_text_gives_distinct_printable_phrases_in_order_of_score(extractor, text, language):
    for method in (extractor, Extractor(method="yrank-paper")):
        result = method.extract(text, language)
        assert len({phrase.lower() for phrase in result.keyphrases}) == len(result.scores) <= 10
        assert result.scores == sorted(result.scores, reverse=True)
        assert all(phrase == phrase.strip() != "" and phrase.isprintable() for phrase in result.keyphrases)


@pytest.mark.parametrize("text", ["Heat pumps", "Heat pumps in old houses", "Heat pumps cut energy bills."])
def test_a_plural_that_could_be_a_verb_stays_a_noun_where_no_clause_needs_one(phrases, text):
    assert "heat pump" in phrases(text)


@pytest.mark.parametrize(
    ("text", "phrase"),
    [
        ("Hello,\nThank you.\nPrinter driver missing\nPaper jam suspected", "printer driver"),
        ("Use {{ to open one. The heat pump has a new compressor. Close it with }}.", "heat pump"),
        ("They keep the security de-\n\nPage 1 of 2\n\fposit for a month.", "security deposit"),
        ("A N N U A L  R E P O R T\n\nIt was a good year.", "annual report"),
        ("The cafÃ© serves crÃ¨me brÃ»lÃ©e.", "café"),
        ("He studied in Besan\\c{c}on under Poincar\\'e.", "besançon"),
        ("Ajoutez 2 c. à soupe d'huile d'olive dans la poêle.", "huile d'olive"),
        ("Les eaux usées polluent la rivière.", "eau usée"),
        ("Les taxes augmentent dans la ville.", "taxe"),
        ("The shop opens early on Black Friday.", "black friday"),
        ("Content-Type: names a format.\nX-Frame-Options: stops a clickjacking attack.\n", "clickjacking attack"),
        ("El gobierno paga los paneles solares de cada casa del pueblo.", "panel solar"),
        ("Los alumnos preparan los exámenes finales en la biblioteca.", "examen final"),
        ("We dissolved copper(II) sulfate in water.", "copper(ii) sulfate"),
        ("The N,N-dimethylformamide evaporated.", "n,n-dimethylformamide"),
        ("The city set up a no parking zone.", "no parking zone"),
        ("There is no hot water. We have had no hot water for a week.", "hot water"),
        ("These binoculars are waterproof.", "binoculars"),
    ],
)
def test_the_words_come_out_whole(phrases, text, phrase):
    assert phrase in phrases(text)


def test_a_power_is_not_run_into_its_base(phrases):
    assert not [phrase for phrase in phrases("Model 10² and Model 10<sup>2</sup> of the Model 10².") if "102" in phrase]


def test_a_run_of_combining_marks_is_cut_short():
    assert len(blocks_of(["a" + "\u0316\u0301" * 40_000])[0]) < 40


@pytest.mark.parametrize(
    "pair", ["colours color", "tyre tire", "virtualisation virtualization", "anaemia anemia", "travellers traveler"]
)
def test_british_and_american_spellings_share_a_key(pair):
    assert len(set(map(models.open_inflection("en").phrase_key, pair.split()))) == 1


@pytest.mark.parametrize("pair", ["timbre timber", "filled filed", "four for", "mourning morning", "paella pella"])
def test_words_that_only_look_like_two_spellings_keep_their_own_keys(pair):
    assert len(set(map(models.open_inflection("en").phrase_key, pair.split()))) == 2
