"""`enricher run`, `watch` and `worker`."""

import signal
import sys
from collections.abc import Callable
from importlib import import_module
from typing import TYPE_CHECKING

import typer

from enricher.cli import options

if TYPE_CHECKING:
    from enricher.operations.runner import Summary


def _job_command(name: str, summary: str, with_worker: bool) -> Callable[..., None]:
    def command(
        index: options.Index,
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
        names: options.Names = None,
        max_rate: options.MaxRate = None,
        writer_versions: options.WriterVersions = None,
        metrics_port: options.MetricsPort = None,
    ) -> None:
        settings = options.settings_from(locals())
        from enricher.operations.runner import Runner

        exit_on_sigterm()
        with Runner(index, settings, with_worker, once, like) as runner:
            result = runner.watch(once)
        if result:
            print_summary(index, result)
        # A `--once` that a signal cut short has not done its job.
        raise typer.Exit(0 if not once or (result and result.is_success) else 1)

    command.__name__, command.__doc__ = name, summary
    return command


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


def print_summary(index: str, summary: "Summary") -> None:
    counts = summary.coverage
    print(
        f"{index}: {counts.documents:,} documents; {counts.enriched:,} enriched, {counts.skipped:,} skipped, "
        f"{counts.failed:,} failed; {summary.written:,} written in this run"
    )
    for code, count in counts.waiting_for_language.items():
        print(f"  {count:,} skipped for want of a model for {code!r}; see `enricher models list`")
    if counts.failed:
        print("  `enricher failures` says why they failed")
    for problem in summary.problems:
        print(f"  {problem.index}: {problem.message}")
