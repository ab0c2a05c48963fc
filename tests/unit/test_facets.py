"""Labels, profiles and rules. The texts are model-written, or gensim's news articles."""

import io
import json
import zipfile
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from threading import Barrier

import pytest
from gensim.test.utils import datapath
from hypothesis import given
from hypothesis import strategies as st

from enricher import EnricherError, Extractor, models
from enricher.extraction.profile_learning import learn
from enricher.extraction.sampling import draw_sample
from enricher.profile.profile import Profile
from enricher.rules.review import likely_duplicates, likely_junk
from enricher.rules.rules import Rules
from enricher.settings import ExtractionSettings
from tests.support.commands import enricher

NEWS = Path(datapath("lee_background.cor")).read_text().splitlines()
FOOTER = "Subscribe to the Acme Newsletter. We use tracking cookies under our privacy policy, as of 2026."


def profile_of(texts, **options):
    return learn(draw_sample((text, None) for text in texts), ExtractionSettings(), **options)


def best(extractor, phrase):
    return extractor.extract(f"We wrote a report about {phrase}. Our readers had asked about {phrase}.").keyphrases[0]


@pytest.fixture(scope="module")
def news_profile(extractor):
    return profile_of(f"{text.strip().rstrip('.')} {FOOTER}" for text in NEWS)


VARIANTS = [
    ["heat pump", "heat pumps", "heat-pump", "Heat Pump", "heatpumps"],
    ["dataset", "data set", "data-sets"],
    ["email", "e-mail", "e-mails"],
    ["real-time system", "real time systems", "realtime system"],
    ["colour scheme", "color schemes"],
    ["tablespace", "tablespaces"],
]


@pytest.fixture(scope="module")
def usual_spellings(extractor):
    usual = [variants[0] for variants in VARIANTS] + ["colour"]
    return Extractor(profile=profile_of(f"The {'x' * n} likes the {one}." for one in usual for n in range(1, 5)))


@pytest.mark.parametrize("variants", VARIANTS)
def test_variants_take_the_collections_spelling(usual_spellings, variants):
    assert {best(usual_spellings, variant).lower() for variant in variants} == {variants[0]}


def test_a_rare_phrase_takes_the_collections_spelling_of_its_parts(usual_spellings):
    assert best(usual_spellings, "heat-pump installers") == "heat pump installer"
    assert best(usual_spellings, "color calibration") == "colour calibration"


@pytest.mark.parametrize(
    ("written", "label"),
    [
        *[("batteries", "battery"), ("GPUs", "GPU"), ("release notes", "release note"), ("red wines", "red wine")],
        *[("themes", "theme"), ("beaches", "beach"), ("bay leaves", "bay leaf"), ("cookies", "cookie")],
        *[(word, word) for word in ("keystore", "heat-pump", "colour", "jeans", "bacteria", "phonetics", "pancreas")],
    ],
)
def test_a_label_is_the_texts_spelling_or_its_true_singular(extractor, written, label):
    assert best(extractor, written) == label


@pytest.mark.parametrize(
    ("language", "plural", "singular"),
    [
        *[("es", "caries", "caries"), ("es", "lápices", "lápiz"), ("fr", "travaux", "travail"), ("fr", "pays", "pays")],
        *[("de", "Häuser", "haus"), ("it", "regole", "regola"), ("pt", "ações", "ação"), ("nl", "kinderen", "kind")],
    ],
)
def test_each_language_has_its_table_of_plurals(language, plural, singular):
    assert models.open_inflection(language).singular(plural) == singular


@pytest.mark.parametrize(
    "word", ["Windows", "AIDS", "news", "physics", "Texas", "Williams", "the United States", "species"]
)
def test_what_is_no_plural_keeps_its_s(extractor, news_profile, word):
    assert best(extractor, word) == word.removeprefix("the ")
    assert best(Extractor(profile=news_profile), word) != word.removeprefix("the ")[:-1]


def test_french_adjectives_follow_their_noun_into_the_singular(extractor):
    assert "réseau social" in extractor.extract("Les jeunes quittent les réseaux sociaux depuis des années.").keyphrases


def test_the_news_facet_has_topics_and_no_footer(news_profile):
    texts = [f"{text} {FOOTER.replace('2026', '2027')}" for text in NEWS]
    buckets = Counter(p.lower() for one in Extractor(profile=news_profile).extract_many(texts) for p in one.keyphrases)
    top = dict(buckets.most_common(30))
    assert {"afghanistan", "united states", "osama bin laden"} <= top.keys()
    assert not {"year", "people", "spokesman", "us", "bin laden"} & top.keys()
    assert not [label for label in buckets if any(word in label for word in ("acme", "cookie", "privacy policy"))]


def test_an_acronym_joins_its_long_form_unless_the_document_means_another(news_profile):
    extractor = Extractor(profile=news_profile)
    assert best(extractor, "the AFP") == "Australian Federal Police"
    assert (
        "Australian Federal Police"
        not in extractor.extract("Agence France Presse (AFP) has a story. AFP is big.").keyphrases
    )


def test_an_ambiguous_acronym_is_not_joined_and_does_not_share_an_ordinary_words_bucket(extractor):
    meanings = ["computed axial tomography", "computer adaptive testing"]
    texts = [f"Report {chr(97 + n) * 4} covers {meanings[n % 2]} (CAT), as of day {chr(97 + n) * 3}." for n in range(8)]
    texts += [f"Then {chr(97 + n) * 4} saw a cat near {chr(97 + n) * 3}." for n in range(12)]
    learnt = Extractor(profile=profile_of(texts))
    assert learnt.extract("The hospital bought a scanner for CAT.").keyphrases.count("CAT") == 0
    assert not set(meanings) & set(learnt.extract("The hospital bought a scanner for CAT.").keyphrases)
    assert "cat" in learnt.extract("The cat sat on the sofa.").keyphrases


def test_a_profile_is_frozen_holds_no_pickle_and_no_rare_text(extractor, tmp_path):
    texts = [f"{text} {FOOTER}" for text in NEWS[:40]] + [f"Zebulon Quackenbush owes {n} pounds." * n for n in (1, 2)]
    profile = profile_of(texts, with_vectors=True)
    assert profile.id == profile_of(texts, with_vectors=True).id
    with zipfile.ZipFile(io.BytesIO(profile.data)) as archive:
        assert {Path(name).suffix for name in archive.namelist()} == {".json", ".npy"}
        stored = b"".join(map(archive.read, archive.namelist())).lower()
    assert b"sydney" in stored
    assert b"quackenbush" not in stored
    assert b"acme" not in stored
    profile.save(tmp_path / "p")
    assert Profile.load(tmp_path / "p").id == profile.id


def test_trained_vectors_give_jargon_a_meaning(extractor):
    texts = [
        text.replace("police", "zorblat").replace("Police", "Zorblat") if n % 2 else text for n, text in enumerate(NEWS)
    ]
    closeness = []
    for each in (extractor, Extractor(profile=profile_of(texts, with_vectors=True))):
        jargon, meaning = each.lexicon("en").vectors.unit_vectors(["zorblat", "police"])
        closeness.append(jargon @ meaning)
    assert closeness[1] > closeness[0] + 0.15


def test_the_sample_is_bounded_and_drawn_from_the_whole_stream():
    numbers = [int(one.text[0].split()[1]) for one in draw_sample(((f"text {n}", None) for n in range(10_000)), 100)]
    assert len(numbers) == 100
    assert 30 < sum(number < 5000 for number in numbers) < 70


@pytest.mark.parametrize("data", [b"", b"not a zip", Profile.of({}, {"manifest.json2": 1}).data[:60]])
def test_a_damaged_profile_is_named(tmp_path, data):
    (tmp_path / "p").write_bytes(data)
    with pytest.raises(EnricherError, match="is not a profile"):
        Extractor(profile=tmp_path / "p")


TEXT = "The cookie policy is on the telly. Our state of the art heat pumps come with a cookie policy and a TV."


def test_block_protect_and_merge(extractor):
    rules = Rules(
        "block: Cookie Policies\nprotect: State of the Art  # as marketing writes it\ntelevision, telly, TV\n"
    )
    result = Extractor(rules=rules).extract(TEXT)
    assert sorted(result.keyphrases) == ["State of the Art", "heat pump", "television"]
    assert rules.are_met_by([TEXT], result.keyphrases, result.rules)
    assert not rules.are_met_by([TEXT], extractor.extract(TEXT).keyphrases, [])
    assert not Rules().are_met_by([TEXT], result.keyphrases, result.rules)


def test_a_rule_matches_any_number_and_spelling_in_the_documents_language():
    rules = Rules("block: beaches, colour, tablespaces, réseaux sociaux")
    assert all(rules.changing(label) for label in ("beach", "Color", "tablespace"))
    assert rules.changing("réseau social", "fr")


def test_a_protected_word_leaves_longer_phrases_and_its_everyday_twin_alone(extractor):
    protected = Extractor(rules=Rules("protect: index, Go"))
    found = protected.extract("A B-tree index is the default. Each B-tree index has pages.").keyphrases
    assert {"index", "B-tree index"} <= set(found)
    assert "Go" not in protected.extract("Go to the shop. We go there for the coffee beans.").keyphrases
    assert "Go" in protected.extract("The compiler is written in Go.").keyphrases
    assert "Go" in protected.extract("Go has a garbage collector.").keyphrases


def test_wildcards():
    rules = Rules(
        "block: * talks, sponsor*\nprotect: TED talk\nmerge: * cricket captain => cricket\nblock: A\\* search"
    )
    assert all(rules.changing(label).label is None for label in ("funny talk", "very funny talk", "Sponsorship deal"))
    assert not any(map(rules.changing, ("talk", "crosstalk", "talk show", "TED talk", "A fast search")))
    assert rules.changing("Australian cricket captain").label == "cricket"


def test_stored_rules_open_though_they_now_contradict_each_other():
    assert Rules("block: beaches\nprotect: beach", is_stored=True).changing("beach").label is None


def test_solr_synonyms_are_read_as_they_are():
    rules = Rules(
        "# Solr\r\n\r\ni-pod, i pod => iPod, mp3 player\r\nsofa, couch\r\nsettee, couch\r\n"
        "1\\,000 => thousand\r\nc# => csharp"
    )
    labels = [rules.changing(label).label for label in ("ipod", "couch", "Settees", "1,000", "C#")]
    assert labels == ["iPod", "sofa", "sofa", "thousand", "csharp"]
    assert Rules("block: Windows, AIDS, news").changing("window") is None


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("blok: spam", "Did you mean 'block'"),
        ("block spam", "say what to do with 'block spam'"),
        ("block:", "a phrase is missing"),
        ("block: a; b", "commas, not semicolons"),
        ("tv -> television", "one `=>`"),
        ("tv =>", "a phrase is missing"),
        ("protect: pump", "contradicts line 1"),
        ("tv, pump => television", "contradicts line 1"),
        ("y => x", "circle"),
        ("protect: heat *", "works only after"),
        ("move: cricket", "a move has one"),
        ("move: sport => sport", "circle"),
    ],
)
def test_a_mistake_in_the_rules_names_its_line(line, message):
    with pytest.raises(EnricherError, match=rf"rules.txt, line 3: .*{message}"):
        Rules(f"block: pump\nx => y\n{line}", "rules.txt")


WORDS = st.sampled_from(
    ["telly", "TV", "heat pumps", "Heat-Pump", "cookie policy", "cookie", "art", "state of the art"]
)
LINES = st.one_of(
    st.builds("{}: {}".format, st.sampled_from(["block", "protect"]), WORDS), st.builds("{} => {}".format, WORDS, WORDS)
)


@given(st.lists(LINES, max_size=4), st.lists(LINES, max_size=4))
def test_a_document_that_is_judged_unaffected_by_an_edit_really_is(extractor, old_lines, new_lines):
    try:
        old, new = Rules("\n".join(old_lines)), Rules("\n".join(new_lines))
    except EnricherError:
        return
    before, after = (Extractor(rules=rules, top=3).extract(TEXT) for rules in (old, new))
    assert new.are_met_by([TEXT], after.keyphrases, after.rules), "it would be rewritten for ever"
    if new.are_met_by([TEXT], before.keyphrases, before.rules):
        assert before.keyphrases == after.keyphrases


def test_learn_preview_and_extract_on_a_file(extractor, tmp_path):
    texts = [f"{text} {FOOTER}" for text in NEWS[:60]]
    (tmp_path / "in.jsonl").write_text("".join(json.dumps({"text": text}) + "\n" for text in texts))
    assert "from 60 documents" in enricher("learn", "in.jsonl", cwd=tmp_path).stdout
    assert "Acme" not in enricher("extract", "in.jsonl", "--profile", "enricher.profile", cwd=tmp_path).stdout
    shown = enricher("preview", "in.jsonl", "--profile", "enricher.profile", cwd=tmp_path).stdout
    assert "The profile suppresses" in shown
    assert "Subscribe to the Acme Newsletter" in shown
    assert "Top topics" in shown


def test_only_sure_duplicates_are_suggested():
    labels = ["human race", "human face", "selection process", "election process", "heat pump", "heat-pumps", "Giants"]
    labels += ["giant", "speech recognition", "recognition of speech", "SVM", "support vector machine", "tea cup"]
    assert likely_duplicates([*labels, "cup of tea"], "en") == [
        ["heat pump", "heat-pumps"],
        ["speech recognition", "recognition of speech"],
        ["SVM", "support vector machine"],
    ]
    assert likely_junk(["detailed information", "interest rate", "thing", "cricket"], "en") == [
        "detailed information",
        "thing",
    ]


def test_review_finds_spellings_clippings_and_initials_but_no_mere_likeness():
    pairs = "yogurt/yoghurt,Colour/color,Hezbollah/Hizbollah,config file/configuration files,lab/laboratory"
    pairs += ",Postgres/PostgreSQL,UN/United Nations,ai/artificial intelligence,U.S./United States"
    wanted = [pair.split("/") for pair in pairs.split(",")]
    others = "desert dessert art artist Java JavaScript pan pancake Iran Iraq Israel Israeli Niger Nigeria".split()
    others += ["unsold newspaper"]
    assert likely_duplicates([label for pair in wanted for label in pair] + others, "en") == wanted


def test_threads_may_share_a_fresh_profile(news_profile):
    def from_four_threads(_):
        fresh, barrier = Extractor(profile=Profile(news_profile.data)), Barrier(4)
        with ThreadPoolExecutor(4) as pool:
            return list(pool.map(lambda _: (barrier.wait(), fresh.extract(NEWS[0]))[1], range(4)))

    assert [result for results in map(from_four_threads, range(3)) for result in results] == [
        Extractor(profile=news_profile).extract(NEWS[0])
    ] * 12


def test_a_capital_inside_names_does_not_decide_how_the_word_alone_is_written():
    in_names = [f"The Transport Workers Union called strike number {number} on the railway." for number in range(9)]
    alone = [f"The union wants a better wage for grade {number}." for number in range(4)]
    assert profile_of(in_names + alone).phrases("en")["union"].label == "union"
