"""What holds for every method: odd documents, the profile's parts, plug-ins and `eval`."""

import json
import random
import re
import zipfile
from io import BytesIO
from pathlib import Path

import numpy as np
import pytest
from gensim.test.utils import datapath

from benchmarks.paper_ablations import variants
from enricher import Extractor
from enricher.errors import ConfigurationError
from enricher.extraction.profile_learning import learn
from enricher.extraction.sampling import draw_sample
from enricher.methods import METHOD_PARTS, method_names, needed_parts
from enricher.methods.published.paper import yrank_paper
from enricher.rules.rules import Rules
from enricher.settings import ExtractionSettings
from tests.support.commands import enricher

NEWS = Path(datapath("lee_background.cor")).read_text().splitlines()
SECRET = "The zorblat valve leaks. The zorblat valve is old."
METHODS = method_names()
IN_NEED = [name for name in METHODS if needed_parts(name)]


def profile_of(texts, method="yrank", parts=()):
    return learn(draw_sample((text, "en") for text in texts), ExtractionSettings(method=method), method_parts=parts)


def files_in(profile):
    with zipfile.ZipFile(BytesIO(profile.data)) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


@pytest.fixture(scope="module")
def profile(extractor):
    return profile_of([*NEWS[:60], SECRET, f"{SECRET} Mend it."], parts=METHOD_PARTS)


@pytest.fixture(scope="module")
def book(profile):
    """With many more words and phrases than any graph keeps, and a list of 3,000 nouns."""
    return Extractor(profile=profile).analyse([*NEWS, *reversed(NEWS), "pump valve boiler " * 1000], "en")


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.filterwarnings("error")
def test_empty_tiny_and_foreign_documents(profile, method):
    extractor = Extractor(method, profile=profile)
    assert [extractor.extract(text, "en").keyphrases for text in ("", "it is", "the")] == [[], [], []]
    assert extractor.extract("boiler", "en").keyphrases == ["boiler"]
    # The profile has no French.
    french = extractor.extract("La chaudière chauffe la maison. Le plombier répare la chaudière.", "fr")
    assert "chaudière" in french.keyphrases
    assert np.isfinite(french.scores).all()


@pytest.mark.parametrize("method", METHODS)
def test_a_very_long_document(profile, book, method):
    choices = Extractor(method, profile=profile).choose([book])[0][1].choices
    assert len(choices) == 10
    assert all(np.isfinite(choice.score) and len(choice.label) < 100 for choice in choices)


@pytest.mark.parametrize("method", METHODS)
def test_results_do_not_depend_on_what_came_before(profile, method):
    extractor, texts = Extractor(method, profile=profile), NEWS[100:104]
    first = {text: extractor.extract(text).keyphrases for text in texts}
    assert {text: extractor.extract(text).keyphrases for text in random.Random(1).sample(texts, 4)} == first


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.filterwarnings("error")
def test_a_protected_phrase_with_no_noun_is_no_trouble(profile, method):
    extractor = Extractor(method, profile=profile, rules=Rules("protect: to be or not"))
    assert "boiler" in extractor.extract("The boiler is to be or not.", "en").keyphrases
    assert set(extractor.extract("to be or not", "en").keyphrases) <= {"to be or not"}


@pytest.mark.parametrize("method", IN_NEED)
def test_a_method_says_what_to_run_without_its_part_and_takes_a_profile_of_one_document(extractor, method):
    for lacking in (None, profile_of([SECRET])):
        with pytest.raises(ConfigurationError, match="enricher learn"):
            Extractor(method, profile=lacking).extract(SECRET)
    assert "zorblat valve" in Extractor(method, profile=profile_of([SECRET], method)).extract(SECRET).keyphrases


def test_only_the_wanted_parts_are_learnt(extractor):
    plain, with_topics = (set(files_in(profile_of(NEWS[:10], method))) for method in ("yrank", "tpr"))
    assert with_topics - plain == {"en/topics.json", "en/topics.npy"}
    assert plain.isdisjoint(f"en/{part}.json" for part in METHOD_PARTS)


def test_the_parts_are_repeatable_and_hold_nothing_that_two_documents_alone_share(profile):
    assert profile_of([*NEWS[:60], SECRET, f"{SECRET} Mend it."], parts=METHOD_PARTS).id == profile.id
    assert not [name for name, content in files_in(profile).items() if b"zorblat" in content]
    assert np.exp(profile.part("en/topics.npy").astype(float)).sum(axis=0) == pytest.approx(np.ones(50), abs=0.01)


def test_counts_and_neighbourhoods_of_a_small_collection(extractor):
    texts = ["A pump has a valve.", "The pump is by the pump and a valve.", "No pump needs a valve.", "A pump, a roof."]
    small = profile_of(texts, parts=METHOD_PARTS)
    words = small.part("en/words.json")
    assert (words["documents"], words["occurrences"]) == ({"pump": 4, "valv": 3}, {"pump": 5, "valv": 3})
    assert [one["pairs"] for one in small.part("en/neighbours.json")["neighbourhoods"]] == [[["pump", "valv", 4 / 4]]]


def test_eval_compares_all_methods_and_learns_what_they_need(extractor):
    labelled = json.dumps({"text": SECRET, "keyphrases": ["zorblat valves"]})
    results = json.loads(enricher("eval", "-", "--method", "all", "--json", stdin=labelled).stdout)["methods"]
    assert {name: result["recall_at_10"] for name, result in results.items()} == dict.fromkeys(METHODS, 100)
    assert "enricher learn" in enricher("eval", "-", "--method", "tpr", "--profile", "none", stdin=labelled).stderr


def test_learn_at_its_defaults_serves_every_method(extractor, tmp_path):
    lines, path = "\n".join(json.dumps({"text": text}) for text in NEWS[:10]), tmp_path / "news.profile"
    assert enricher("learn", "-", "--output", path, stdin=lines).returncode == 0
    assert all(Extractor(method, profile=path).extract(NEWS[0]).keyphrases for method in IN_NEED)
    assert "Top buckets" in enricher("preview", "-", "--method", "tfidf", stdin=lines).stdout


def test_the_plug_in_of_the_docs_works_and_a_broken_one_is_named(extractor, tmp_path, monkeypatch):
    page = (Path(__file__).parents[2] / "docs" / "methods.md").read_text()
    (tmp_path / "first_phrases.py").write_text(re.search(r"```python\n(# first_phrases.py.*?)```", page, re.S)[1])
    (info := tmp_path / "mine-1.dist-info").mkdir()
    (info / "METADATA").write_text("Name: mine\nVersion: 1\n")
    (info / "entry_points.txt").write_text("[enricher.methods]\nfirst = first_phrases:rank\nbroken = absent:rank\n")
    monkeypatch.syspath_prepend(tmp_path)
    assert method_names() == [*METHODS, "broken", "first"]
    assert Extractor("first").extract("The roof hides a boiler and a pump.").keyphrases == ["roof", "boiler", "pump"]
    with pytest.raises(ConfigurationError, match="Cannot load the method 'broken' from absent:rank"):
        Extractor("broken")


def test_the_ablations_start_from_the_method_as_published(extractor):
    document = extractor.analyse(NEWS[0])
    ablated = dict(variants(document))
    for title in ("Equation 12", "Unbiased, β = 0.25"):
        assert ablated[title].scores == pytest.approx(yrank_paper(document).scores, abs=1e-4)
