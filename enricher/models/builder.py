"""Build a language's model folder from its public sources: a tagger, word frequencies and word vectors."""

import json
import logging
import shutil
import tempfile
from itertools import islice
from pathlib import Path

import numpy as np
import spacy
import wordfreq
from gensim.models import KeyedVectors

from enricher.models.encoder import Encoder, encode_words
from enricher.models.spacy_download import fetch_spacy_model
from enricher.models.tagger_export import export_tagger
from enricher.models.word_lists import listed_zipf, save_words, wordfreq_zipf
from enricher.nlp.lang.base import Language
from enricher.nlp.language_id import COMPARED, UNLISTED_ZIPF
from enricher.nlp.languages import get_language
from enricher.nlp.spacy_tagger import load_pipeline
from enricher.nlp.table import WordTable
from enricher.nlp.vectors import normalise

log = logging.getLogger(__name__)

SPACY_VERSION = "3.8.0"
_ENGLISH_ENCODER = Encoder("Xenova/all-MiniLM-L6-v2", "751bff37182d3f1213fa05d7196b954e230abad9", 91)
_LISTED_WORDS = 150_000
_ENCODED_WORDS = 40_000
_WORDS_FOR_DETECTION = 25_000
_DIMENSIONS = 128


def build_model(folder: Path, language: Language) -> None:
    with tempfile.TemporaryDirectory(dir=folder) as downloads:
        source = fetch_spacy_model(language.spacy_model, SPACY_VERSION, Path(downloads))
        pipeline = load_pipeline(source)
        shutil.copy(source / "LICENSE", folder / "LICENSE")
        if not language.word_separator:
            shutil.copytree(source / "tokenizer", folder / "tokenizer")
        _save_recogniser(source, folder / "names")
    log.info("%s is licensed under %s", language.spacy_model, pipeline.meta["license"])
    export_tagger(pipeline, folder)
    build_word_tables(folder, pipeline)
    licences = {language.spacy_model: pipeline.meta["license"], "wordfreq": "CC BY-SA 4.0"}
    if language.has_encoder_vectors:
        licences[_ENGLISH_ENCODER.repository] = _ENGLISH_ENCODER.licence
    (folder / "model.json").write_text(json.dumps({"language": language.code, "licences": licences}), encoding="utf-8")


def build_recogniser(folder: Path, language: Language) -> None:
    """For a model's folder that lacks one."""
    with tempfile.TemporaryDirectory(dir=folder) as downloads:
        _save_recogniser(fetch_spacy_model(language.spacy_model, SPACY_VERSION, Path(downloads)), folder)


def _save_recogniser(source: Path, folder: Path) -> None:
    """In these pipelines the recogniser shares no layer with the other parts."""
    others = [name for name in spacy.util.load_meta(source / "meta.json")["components"] if name != "ner"]
    spacy.load(source, exclude=others).to_disk(folder)


def build_word_tables(folder: Path, pipeline: spacy.Language) -> None:
    """Stop words, word frequencies, usual capitals and word vectors."""
    code = pipeline.lang or ""
    zipf = listed_zipf(code, _LISTED_WORDS) if code in wordfreq.available_languages() else {}
    save_words(folder, pipeline.Defaults.stop_words, zipf)
    if get_language(code).has_encoder_vectors:
        words = [word for word in zipf if word.isalpha()][:_ENCODED_WORDS]
        _save_vectors(folder, words, encode_words(_ENGLISH_ENCODER, words), {})
    elif pipeline.vocab.vectors.key2row:
        _reuse_spacy_vectors(pipeline, folder)
    else:
        # Every word is then unknown, and gets a vector that resembles only itself.
        _save_vectors(folder, ["."], np.zeros((1, _DIMENSIONS), np.float32), {})


def build_detection_tables(folder: Path) -> None:
    lists = [dict(islice(wordfreq_zipf(code, "small").items(), _WORDS_FOR_DETECTION)) for code in COMPARED]
    rows = {word: row for row, word in enumerate(sorted(set().union(*lists)), 1)}
    table = np.full((len(rows) + 1, len(COMPARED)), 10 * UNLISTED_ZIPF, np.uint8)
    for column, zipf in enumerate(lists):
        table[[rows[word] for word in zipf], column] = 10 * np.array(list(zipf.values()))
    WordTable.save(folder, "words", rows)
    np.save(folder / "zipf.npy", table)


def _reuse_spacy_vectors(pipeline: spacy.Language, folder: Path) -> None:
    """These models list their words commonest first, which also shows how each is usually written."""
    vectors = pipeline.vocab.vectors
    spellings: dict[str, str] = {}
    rows: dict[str, int] = {}
    names: dict[int, str] = {}
    for key, row in vectors.key2row.items():
        word = pipeline.vocab.strings[key]
        spellings.setdefault(word.lower(), word)
        rows.setdefault(word.lower(), row)
        names.setdefault(row, word)
    WordTable.save(folder, "capitalised", {lower: 1 for lower, word in spellings.items() if word != lower})
    _save_vectors(folder, [names.get(row, f"row {row}") for row in range(len(vectors))], np.asarray(vectors.data), rows)


def _save_vectors(folder: Path, words: list[str], vectors: np.ndarray, shared_rows: dict[str, int]) -> None:
    # Centred, so that unrelated words have a cosine near 0, and cut to the directions that vary most.
    centred = normalise(vectors) - normalise(vectors).mean(axis=0)
    _, directions = np.linalg.eigh(centred.T @ centred)
    # A direction's sign is arbitrary, and differs between builds of LAPACK. Its largest component is made positive.
    directions *= np.sign(directions[np.abs(directions).argmax(axis=0), np.arange(len(directions))])
    keyed = KeyedVectors(min(_DIMENSIONS, len(directions)))
    keyed.add_vectors(words, normalise(centred @ directions[:, -_DIMENSIONS:]))
    keyed.save(str(folder / "vectors.kv"), separately=["vectors"])
    rows = dict(islice((shared_rows or keyed.key_to_index).items(), _LISTED_WORDS))
    (folder / "vectors.json").write_text(
        json.dumps({"words": list(rows), "rows": list(rows.values())}), encoding="utf-8"
    )
