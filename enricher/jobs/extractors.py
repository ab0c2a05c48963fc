"""The extractor that a stored job describes."""

from enricher import models
from enricher.errors import ConfigurationError
from enricher.extraction.extractor import Extractor
from enricher.jobs.blobs import profile_of, rules_of
from enricher.jobs.job import Job, digest_of_vectors
from enricher.jobs.store import Store

_extractors: dict[str, tuple[Job, Extractor]] = {}


def extractor_for(store: Store, job: Job) -> Extractor:
    """Each job's extractor is made once in a process, and again when the job changes."""
    if job.id not in _extractors or _extractors[job.id][0] != job:
        _extractors[job.id] = job, _make_extractor(store, job)
    return _extractors[job.id][1]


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
