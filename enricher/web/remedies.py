"""What an operator can do about a document that has no keyphrases."""

import shlex

from enricher import models
from enricher.jobs.job import Job
from enricher.nlp.languages import LANGUAGES


def remedy_for_failure(job: Job) -> str:
    return f"Fix the cause and run `enricher failures {shlex.quote(job.index)} --retry`, or change its text."


def remedy_for_skip(language: str | None) -> str:
    if not language or models.is_usable(language):
        return "It is read again when its text, or the job's settings, change."
    if language in LANGUAGES:
        return "Install the model on each worker's machine. The document is then enriched by itself."
    return "If that is not its language, set `--language` or `--language-field`. If it is, give a `--spacy-model`."
