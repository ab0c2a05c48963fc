"""What an operator can do about a document that has no keyphrases."""

import shlex

from enricher.jobs.job import Job

REMEDY_FOR_SKIP = "It is read again when its text, or the job's settings, change."


def remedy_for_failure(job: Job) -> str:
    return f"Fix the cause and run `enricher failures {shlex.quote(job.index)} --retry`, or change its text."
