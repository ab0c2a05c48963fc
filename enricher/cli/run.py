"""`enricher run`, `watch` and `worker`."""

import signal
import sys
from collections.abc import Callable
from importlib import import_module
from typing import TYPE_CHECKING, Any

import typer

from enricher.cli import options
from enricher.errors import ConfigurationError

if TYPE_CHECKING:
    from enricher.operations.runner import Summary
    from enricher.settings import NamedJob


def _job_command(name: str, summary: str, with_worker: bool) -> Callable[..., None]:
    def command(
        index: str | None = typer.Argument(
            None, help="An index, alias, data stream or pattern.", show_default="the [[jobs]] in enricher.toml"
        ),
        fields: options.Fields = None,
        once: options.Once = False,
        like: options.Like = None,
        workers: int | None = typer.Option(
            None, help="Worker processes.", show_default="one for each core", hidden=not with_worker
        ),
        output_field: options.OutputField = None,
        method: options.Method = None,
        top: options.Top = None,
        language: options.Language = None,
        language_field: options.LanguageField = None,
        vectors: options.Vectors = None,
        spacy_model: options.SpacyModel = None,
        profile: options.Profile = None,
        rules: options.Rules = None,
        vocabulary: options.Vocabulary = None,
        tags_field: options.TagsField = None,
        new_topics: options.NewTopics = None,
        names: options.Names = None,
        min_topic_score: options.MinTopicScore = None,
        max_rate: options.MaxRate = None,
        writer_versions: options.WriterVersions = None,
        metrics_port: options.MetricsPort = None,
    ) -> None:
        jobs = _jobs_from(locals())
        from enricher.operations.runner import Runner

        exit_on_sigterm()
        with Runner(jobs, with_worker, once, like) as runner:
            summaries = runner.watch(once)
        for result in summaries:
            print_summary(result)
        # A `--once` that a signal cut short has not done its job.
        raise typer.Exit(0 if not once or sum(result.is_success for result in summaries) == len(jobs) else 1)

    command.__name__, command.__doc__ = name, summary
    return command


def _jobs_from(arguments: dict[str, Any]) -> list["NamedJob"]:
    from enricher.methods import require_method
    from enricher.settings import Settings, load_jobs

    flags = {name: value for name, value in arguments.items() if name in Settings.model_fields}
    options.settings_from(flags)
    jobs = load_jobs(arguments["index"], **flags)
    if arguments["like"] and len(jobs) > 1:
        raise ConfigurationError("--like is for one job. Name its index, and its --output-field if it has several.")
    for job in jobs:
        require_method(job.settings.method)
    return jobs


run = _job_command("run", "Enrich an index and keep it so: watcher and workers together.", with_worker=True)
watch = _job_command("watch", "Only the watcher: queue new and changed documents in Redis.", with_worker=False)


def worker(workers: options.Workers = None) -> None:
    """Only the workers: enrich what any watcher queues in Redis."""
    settings = options.settings_from(locals())
    raise typer.Exit(import_module("enricher.workers.life_cycle").serve(settings))


def exit_on_sigterm() -> None:
    """Leave by an exception, so that what we started is stopped and cleaned up."""
    for number in (signal.SIGTERM, signal.SIGHUP):
        if signal.getsignal(number) is signal.SIG_DFL:
            signal.signal(number, lambda received, _: sys.exit(128 + received))


def print_summary(summary: "Summary") -> None:
    counts = summary.coverage
    print(
        f"{summary.index}: {counts.documents:,} documents; {counts.enriched:,} enriched, {counts.skipped:,} skipped, "
        f"{counts.failed:,} failed; {summary.written:,} written in this run"
    )
    for code, count in counts.waiting_for_language.items():
        print(f"  {count:,} were read with no tagger; `enricher models install {code}` gives better phrases")
    if counts.failed:
        print("  `enricher failures` says why they failed")
    for problem in summary.problems:
        print(f"  {problem.index}: {problem.message}")
