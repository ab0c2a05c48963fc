"""The fast tagger against spaCy itself, and models of the user's own."""

import numpy as np
import pytest
import spacy
from gensim.models import FastText, KeyedVectors
from gensim.models.fasttext import save_facebook_model
from gensim.test.utils import datapath
from hypothesis import given
from hypothesis import strategies as st
from spacy.strings import hash_string
from thinc.api import NumpyOps

from enricher import EnricherError, Extractor, models
from enricher.models.builder import SPACY_VERSION
from enricher.models.spacy_download import fetch_spacy_model
from enricher.nlp.hashing import four_hashes, string_id
from enricher.nlp.vectors import FileVectors

TEXT = "The dishwasher is leaking from the drain hose."


@pytest.fixture(scope="module")
def stock_english(tmp_path_factory):
    return str(fetch_spacy_model("en_core_web_md", SPACY_VERSION, tmp_path_factory.mktemp("spacy")))


@given(st.text(), st.integers(0, 100))
def test_our_hashes_are_spacys(text, seed):
    assert string_id(text) == hash_string(text)
    ids = np.array([string_id(text)], np.uint64)
    assert (four_hashes(ids, np.array([seed], np.uint64)) == NumpyOps().hash(ids, seed)).all()


def test_the_fast_tagger_agrees_with_spacy_also_across_its_windows(extractor, stock_english):
    with open(datapath("lee_background.cor")) as news:  # noqa: PTH123
        text = news.read(20_000)
    fast, stock = extractor.analyse(text).tags, Extractor(spacy_model=stock_english).analyse(text).tags
    assert len(fast) > 3000
    assert sum(ours == theirs for ours, theirs in zip(fast, stock, strict=True)) / len(fast) > 0.995


def test_a_pipeline_in_a_language_that_we_do_not_list(extractor, tmp_path, monkeypatch):
    pipeline = spacy.blank("sv")
    pipeline.add_pipe("morphologizer").add_label("POS=NOUN")
    pipeline.initialize()
    pipeline.to_disk(tmp_path / "swedish")
    monkeypatch.setenv("ENRICHER_HOME", str(tmp_path))
    own = Extractor(spacy_model=str(tmp_path / "swedish"), language="sv")
    assert "vindkraftverk" in own.extract("Det är ett vindkraftverk, och det är vid kusten.").keyphrases


def test_the_models_vectors_are_a_gensim_file_and_unknown_words_get_useful_ones(extractor):
    keyed = KeyedVectors.load(str(models.model_folder("en") / "vectors.kv"))
    assert "hypergraphs" not in keyed
    assert keyed.similarity("boiler", "furnace") > keyed.similarity("boiler", "poem") + 0.3
    unknown, near, far = extractor.lexicon("en").vectors.unit_vectors(["hypergraphs", "graph", "banana"])
    assert unknown @ near > unknown @ far + 0.3


@pytest.mark.parametrize(
    "name", ["vectors.txt", "vectors.bin", "vectors.vec.gz", "glove.txt", "own.kv", "fasttext.bin"]
)
def test_vectors_of_the_users_own(extractor, tmp_path, name):
    model = FastText([TEXT.lower().split()] * 5, vector_size=8, min_count=1, bucket=100, workers=1)
    path = tmp_path / name
    if name == "fasttext.bin":
        save_facebook_model(model, str(path))
    elif name == "own.kv":
        model.wv.save(str(path))
    else:
        model.wv.save_word2vec_format(str(path), binary=name.endswith(".bin"), write_header=name != "glove.txt")
    centred = model.wv["drain"] - model.wv.vectors.mean(axis=0)
    known, unknown = FileVectors(path).unit_vectors(["drain", "drainpipe"])
    assert known == pytest.approx(centred / np.linalg.norm(centred), abs=1e-3)
    assert np.linalg.norm(unknown) == pytest.approx(1, abs=1e-3)
    result = Extractor(vectors=path).extract(TEXT)
    assert "drain hose" in result.keyphrases
    assert result.scores != extractor.extract(TEXT).scores


def test_a_broken_model_is_named(extractor, tmp_path):
    (tmp_path / "vectors.txt").write_text("these are not\nvectors")
    with pytest.raises(EnricherError, match="Cannot read word vectors"):
        Extractor(vectors=tmp_path / "vectors.txt").extract(TEXT)
    with pytest.raises(EnricherError, match="Cannot load the spaCy pipeline"):
        Extractor(spacy_model="no_such_package")
