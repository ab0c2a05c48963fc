"""Build a language's model folder from its public sources: a tagger, word frequencies and word vectors."""

import json
import logging
import shutil
import tempfile
from pathlib import Path

import numpy as np
import spacy
import wordfreq
from gensim.models import KeyedVectors

from enricher.local.conda import fetch_spacy_model
from enricher.local.distillation import Encoder, encode_words
from enricher.local.tagger_export import export_tagger
from enricher.text.languages import Language
from enricher.text.spacy_tagger import load_pipeline
from enricher.text.table import WordTable
from enricher.text.vectors import normalise

log = logging.getLogger(__name__)

SPACY_VERSION = "3.8.0"
_ENGLISH_ENCODER = Encoder("sentence-transformers/all-MiniLM-L6-v2", "1110a243fdf4706b3f48f1d95db1a4f5529b4d41", 91)
_ENCODED_WORDS = 40_000
_DIMENSIONS = 128


def build_model(language: Language, folder: Path) -> None:
    with tempfile.TemporaryDirectory(dir=folder) as downloads:
        source = fetch_spacy_model(language.spacy_model, SPACY_VERSION, Path(downloads))
        pipeline = load_pipeline(source)
        shutil.copy(source / "LICENSE", folder / "LICENSE")
        if not language.word_separator:
            shutil.copytree(source / "tokenizer", folder / "tokenizer")
    log.info("%s is licensed under %s", language.spacy_model, pipeline.meta["license"])
    export_tagger(pipeline, folder)
    stop_words = {word.replace("’", "'") for word in pipeline.Defaults.stop_words}
    (folder / "stop_words.json").write_text(json.dumps(sorted(stop_words)), encoding="utf-8")
    frequencies = wordfreq.get_frequency_dict(language.code)
    zipf = dict(zip(frequencies, np.log10(list(frequencies.values())) + 9, strict=True))
    WordTable.save(folder, "zipf", zipf, np.float32)
    licences = {language.spacy_model: pipeline.meta["license"], "wordfreq": "CC BY-SA 4.0"}
    if language.code == "en":
        words = [word for word in frequencies if word.isalpha()][:_ENCODED_WORDS]
        _save_vectors(folder, words, encode_words(_ENGLISH_ENCODER, words), {})
        WordTable.save(folder, "capitalised", {}, np.int8)
        licences[_ENGLISH_ENCODER.repository] = _ENGLISH_ENCODER.licence
    else:
        _reuse_spacy_vectors(pipeline, folder)
    (folder / "model.json").write_text(json.dumps({"language": language.code, "licences": licences}), encoding="utf-8")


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
    WordTable.save(folder, "capitalised", {lower: 1 for lower, word in spellings.items() if word != lower}, np.int8)
    _save_vectors(folder, [names[row] for row in range(len(names))], np.asarray(vectors.data), rows)


def _save_vectors(folder: Path, words: list[str], vectors: np.ndarray, shared_rows: dict[str, int]) -> None:
    # Centred, so that unrelated words have a cosine near 0, and cut to the directions that vary most.
    centred = normalise(vectors) - normalise(vectors).mean(axis=0)
    _, directions = np.linalg.eigh(centred.T @ centred)
    keyed = KeyedVectors(_DIMENSIONS)
    keyed.add_vectors(words, normalise(centred @ directions[:, -_DIMENSIONS:]))
    keyed.save(str(folder / "vectors.kv"), separately=["vectors"])
    WordTable.save(folder, "vectors", shared_rows or keyed.key_to_index, np.int32)
