"""Install, list and open language models."""

import json
import logging
import os
import shutil
import signal
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache, lru_cache
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING

from enricher.errors import ConfigurationError, cause_of, suggest
from enricher.machine import home
from enricher.nlp.inflection import Inflection
from enricher.nlp.languages import BUILT_IN, LANGUAGES, UNTAGGED, get_language

if TYPE_CHECKING:
    from enricher.nlp.language_id import LanguageFrequencies
    from enricher.nlp.lexicon import Lexicon
    from enricher.nlp.spacy_tagger import SpacyTagger
    from enricher.nlp.vectors import FileVectors, WordVectors
    from enricher.profile.profile import DomainEmbeddings

log = logging.getLogger(__name__)
# Part of the folder's name: a model of another format is never opened, but built anew.
MODEL_FORMAT = 1
# The tables that need no download have a format of their own.
TABLE_FORMAT = 2


def model_folder(code: str) -> Path:
    return home() / "models" / f"{code}-{MODEL_FORMAT}"


def table_folder(name: str) -> Path:
    folder = home() / "models" / f"{name}-{TABLE_FORMAT}"
    nearest = next(path for path in folder.parents if path.exists())
    # Any language may turn up, also in a container whose files are read-only.
    if folder.is_dir() or os.access(nearest, os.W_OK):
        return folder
    return Path(_scratch().name) / folder.name


@cache
def _scratch() -> tempfile.TemporaryDirectory:
    return tempfile.TemporaryDirectory(prefix="yrank-enricher-")


def installed_languages() -> list[str]:
    return [code for code in LANGUAGES if model_folder(code).is_dir()]


def is_usable(code: str) -> bool:
    """Whether its tagger is there, or installs itself on first use. The others wait for `models install`."""
    return code in LANGUAGES and (LANGUAGES[code].installs_itself or model_folder(code).is_dir())


def wanted_languages() -> list[str]:
    """Those that install themselves, and that this machine has had to read with no tagger."""
    wanted = []
    for code, language in LANGUAGES.items():
        is_missing = language.installs_itself and not model_folder(code).is_dir()
        if is_missing and table_folder(f"{code}-untagged").is_dir():
            wanted.append(code)
    return wanted


def require_language(code: str) -> None:
    from enricher.nlp.language_id import detectable_languages

    if code not in LANGUAGES and code not in UNTAGGED and code not in detectable_languages():
        raise ConfigurationError(f"There is no language {code!r}. Give a code such as 'en' or 'sv'.")


def licences(code: str) -> dict[str, str]:
    return json.loads((model_folder(code) / "model.json").read_text(encoding="utf-8"))["licences"]


def install(code: str) -> Path:
    """Return the language's model folder, building it first if it is not there."""
    if code not in LANGUAGES:
        hint = " It is read with none." if code in UNTAGGED else suggest(code, LANGUAGES)
        raise ConfigurationError(f"There is no model for the language {code!r}.{hint}")
    _detection_folder()
    open_inflection("en")  # Rules are read with it, whatever the language.
    open_inflection(code)
    return _built(model_folder(code), f"the {LANGUAGES[code].name} model", "builder:build_model", LANGUAGES[code])


def install_recogniser(code: str) -> Path:
    """Return the folder of a spaCy pipeline that has only the recogniser. Its converted form is built too."""
    convert_recogniser(code)
    return _spacy_recogniser(code)


def convert_recogniser(code: str) -> Path:
    """Return the folder that `FastNer` reads."""
    what = f"the fast {LANGUAGES[code].name} recogniser"
    return _built(table_folder(f"{code}-names"), what, "ner_export:export_ner", _spacy_recogniser(code))


def _spacy_recogniser(code: str) -> Path:
    language = LANGUAGES[code]
    return _built(install(code) / "names", f"the {language.name} recogniser", "builder:build_recogniser", language)


def install_recognisers(only: str | None) -> None:
    """For each installed language, or the one that is fixed. A model of release 0.1 came without."""
    for code in installed_languages():
        if only in (None, code):
            install_recogniser(code)


def _detection_folder() -> Path:
    return _built(model_folder("detection"), "the tables for detecting languages", "builder:build_detection_tables")


def _untagged_tables(code: str) -> Path:
    language = get_language(code)
    step = "untagged_tables:build_untagged_tables"
    return _built(table_folder(f"{code}-untagged"), f"the word tables for {language.name}", step, language)


def _built(folder: Path, what: str, step: str, *arguments: object) -> Path:
    """Build under another name and then rename, so that a folder that exists is whole."""
    if folder.is_dir():
        return folder
    from filelock import FileLock

    log.info("Installing %s in %s", what, folder)
    # By name, since building imports spaCy and gensim.
    module, function = step.split(":")
    build = getattr(import_module(f"enricher.models.{module}"), function)

    unfinished = folder.with_suffix(".unfinished")
    try:
        folder.parent.mkdir(parents=True, exist_ok=True)
        with _alarm_paused(), FileLock(folder.with_suffix(".lock")):
            if not folder.is_dir():
                shutil.rmtree(unfinished, ignore_errors=True)
                unfinished.mkdir()
                build(unfinished, *arguments)
                unfinished.rename(folder)
    except OSError as error:
        raise ConfigurationError(
            f"Cannot write to {folder.parent}: {cause_of(error)}. Make room there, or set ENRICHER_HOME to a folder "
            "that you may write to."
        ) from error
    return folder


@contextmanager
def _alarm_paused() -> Iterator[None]:
    """A worker's time limit is for a document's own work, and the first in its language is not to blame for this."""
    remaining, interval = signal.setitimer(signal.ITIMER_REAL, 0)
    try:
        yield
    finally:
        signal.setitimer(signal.ITIMER_REAL, remaining, interval)


def install_built_in(only: str | None) -> None:
    """Install English and French or, where the language is fixed, just that one if it installs itself."""
    codes = [only] if only else BUILT_IN
    for code in codes:
        if get_language(code).installs_itself:
            install(code)


@cache
def open_language_frequencies() -> "LanguageFrequencies":
    from enricher.nlp.language_id import LanguageFrequencies

    return LanguageFrequencies(_detection_folder())


@cache
def open_inflection(code: str) -> Inflection:
    """It needs no download, so a watcher that has no language model can have it too."""
    if code in UNTAGGED:
        return Inflection(UNTAGGED[code], json.loads((_untagged_tables(code) / "lemmas.json").read_bytes()), {}, (), ())
    if code not in LANGUAGES:
        return Inflection(get_language(code), {}, {}, (), ())
    language = LANGUAGES[code]
    step = "inflection_table:build_inflection_table"
    folder = _built(table_folder(f"{code}-plurals"), f"the table of {language.name} plurals", step, language)
    return Inflection(language, **json.loads((folder / "inflection.json").read_bytes()))


@cache
def open_pipeline(name: str) -> "SpacyTagger":
    from enricher.nlp.spacy_tagger import SpacyTagger

    return SpacyTagger(name)


@cache
def _open_vectors(path: Path) -> "FileVectors":
    from enricher.nlp.vectors import FileVectors

    return FileVectors(path)


@cache
def open_model_vectors(folder: Path) -> "WordVectors":
    from enricher.nlp.vectors import WordVectors

    return WordVectors.of_model(folder)


@lru_cache(maxsize=32)
def open_lexicon(
    code: str, spacy_model: str | None, vectors: Path | None, embeddings: "DomainEmbeddings | None" = None
) -> "Lexicon":
    """Load a language once for the whole process, with the user's own pipeline, vectors or embeddings where given."""
    from enricher.nlp.domain_embeddings import add_domain_words
    from enricher.nlp.lexicon import Lexicon
    from enricher.nlp.tagger import FastTagger

    own = open_pipeline(spacy_model) if spacy_model else None
    if own and code not in LANGUAGES:
        name = "-".join([code, own.pipeline.meta["name"], own.pipeline.meta["version"]]).replace(".", "_")
        folder = _built(model_folder(name), f"word tables for {spacy_model}", "builder:build_word_tables", own.pipeline)
    else:
        folder = install(code)
    word_vectors = _open_vectors(vectors) if vectors else open_model_vectors(folder)
    if embeddings:
        word_vectors = add_domain_words(word_vectors, embeddings)
    return Lexicon(open_inflection(code), folder, own or FastTagger(folder), word_vectors)


@lru_cache(maxsize=64)
def open_untagged_lexicon(code: str, vectors: Path | None) -> "Lexicon":
    from enricher.nlp.lexicon import Lexicon
    from enricher.nlp.table_tagger import TableTagger
    from enricher.nlp.vectors import WordVectors

    folder = _untagged_tables(code)
    tags: dict[str, int] = {}
    for tag, words in json.loads((folder / "tags.json").read_bytes()).items():
        tags.update(dict.fromkeys(words, int(tag)))
    word_vectors = _open_vectors(vectors) if vectors else WordVectors.empty()
    return Lexicon(open_inflection(code), folder, TableTagger(get_language(code), tags), word_vectors)
