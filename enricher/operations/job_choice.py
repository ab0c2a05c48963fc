"""Find the job that a user means."""

from enricher.errors import ConfigurationError, suggest
from enricher.jobs.job import DEFAULT_OUTPUT_FIELD, Job
from enricher.jobs.store import Store


class NoSuchJobError(ConfigurationError):
    """No job has this name and output field."""


class AmbiguousJobError(ConfigurationError):
    """Several jobs have this name."""


def choose_job(store: Store, name: str | None, output_field: str | None = None) -> Job:
    """A job by its id or by the name that it was started under. The name may be left out if there is only one.

    Of several jobs on one name, the one that writes the default field is meant unless `output_field` says otherwise.
    """
    jobs = store.jobs()
    named = [job for job in jobs if name in (None, job.id, job.index)]
    if not named:
        start = f" Start one with `enricher run {name or 'INDEX'} --fields ...`."
        remedy = suggest(name or "", (job.index for job in jobs)) or start
        raise NoSuchJobError(f"There is no job {f'for {name!r}' if name else 'yet'}.{remedy}")
    chosen = [job for job in named if output_field in (None, job.output_field)]
    if not chosen:
        remedy = suggest(str(output_field), (job.output_field for job in named))
        raise NoSuchJobError(f"No job{f' for {name!r}' if name else ''} writes {output_field!r}.{remedy}")
    if name and len(chosen) > 1:
        chosen = [job for job in chosen if job.output_field == DEFAULT_OUTPUT_FIELD] or chosen
    if len(chosen) > 1:
        raise AmbiguousJobError(f"Name one of these jobs: {', '.join(job.id for job in chosen)}.")
    return chosen[0]
