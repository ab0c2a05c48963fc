"""The extractor that a stored job describes."""

import logging
import subprocess
import sys
import time

from enricher import models
from enricher.errors import ConfigurationError, EnricherError
from enricher.extraction.extractor import Extractor
from enricher.jobs.blobs import profile_of, rules_of
from enricher.jobs.job import Job, digest_of_vectors
from enricher.jobs.store import Store

log = logging.getLogger(__name__)
_SECONDS_BETWEEN_TRIES = 3600
_extractors: dict[str, tuple[Job, Extractor]] = {}


def install_languages(only: str | None) -> None:
    """Install the built-in languages, or go on with those that there are: an image may have been built with one."""
    try:
        models.install_built_in(only)
    except EnricherError as error:
        if not models.installed_languages():
            raise
        log.warning("%s Documents in that language are read with no tagger until its model is installed.", error)


def extractor_for(store: Store, job: Job) -> Extractor:
    """Each job's extractor is made once in a process, and again when the job changes."""
    job = job.without_corrections
    if job.id not in _extractors or _extractors[job.id][0] != job:
        _extractors[job.id] = job, _make_extractor(store, job)
    return _extractors[job.id][1]


def extractor_with_models(store: Store, job: Job) -> Extractor:
    """A job's extractor downloads nothing, and this machine may never have run a worker."""
    if not models.installed_languages() and not job.extraction.spacy_model:
        models.install_built_in(job.extraction.language)
    return extractor_for(store, job)


def _make_extractor(store: Store, job: Job) -> Extractor:
    if digest_of_vectors(job.extraction) != job.vectors_digest:
        raise ConfigurationError(f"This worker's {job.extraction.vectors} is not the file that the job began with.")
    if job.extraction.names and not job.extraction.spacy_model:
        models.install_recognisers(job.extraction.language)
    curation = {"profile": profile_of(store, job), "rules": rules_of(store, job)}
    extractor = Extractor.from_settings(job.extraction, **curation, download=False)
    # Now, so that a slow load is not blamed on a document.
    extractor.lexicon(job.extraction.language or "en")
    return extractor


class ModelInstaller:
    """Installs the models that documents turn out to need, in a process of its own, while the worker goes on."""

    def __init__(self) -> None:
        self._process: subprocess.Popen | None = None
        self._next_try: dict[str, float] = {}

    def poll(self) -> None:
        if self._process and self._process.poll() is None:
            return
        for code in models.wanted_languages():
            if time.monotonic() >= self._next_try.get(code, 0):
                self._next_try[code] = time.monotonic() + _SECONDS_BETWEEN_TRIES
                self._process = subprocess.Popen([sys.executable, "-m", "enricher", "models", "install", code])
                return
