"""`enricher learn` and `preview`."""

from datetime import timedelta
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from enricher.cli import options
from enricher.errors import ConfigurationError, InputError

if TYPE_CHECKING:
    from enricher.extraction.learning import Sampled
    from enricher.operations.preview import Preview
    from enricher.operations.sources import Source

SourceName = Annotated[str, typer.Argument(help="An index, or a JSON Lines file.", show_default=False)]
# The share of a backfill's processor time that goes to extraction, when the cluster keeps up: docs/speed.md.
_EXTRACTION_SHARE = 0.7


def learn(
    source: SourceName,
    output: Annotated[Path | None, typer.Option(help="Write the profile to this file, and change no job.")] = None,
    fields: options.Fields = None,
    language: options.Language = None,
    language_field: options.LanguageField = None,
    output_field: options.OutputField = None,
    sample: Annotated[int, typer.Option(min=1, max=200_000, help="How many documents to learn from.")] = 20_000,
    train_vectors: Annotated[bool, typer.Option("--train-vectors", help="Also train vectors for your jargon.")] = False,
) -> None:
    """Learn a collection's profile. For an index that has a job, the job takes it and enriches everything again."""
    settings = options.settings_from(locals())
    from enricher.extraction import learning
    from enricher.index.cluster import Cluster
    from enricher.jobs.blobs import change_job
    from enricher.jobs.store import Store
    from enricher.methods import METHOD_PARTS
    from enricher.operations.profiling import with_profile
    from enricher.operations.sources import open_source

    documents = open_source(source, settings, sample)
    job = documents.job if output is None else None
    if job and tuple(documents.fields) != job.fields:
        raise ConfigurationError(f"The job reads {','.join(job.fields)}. Leave out --fields, or give --output.")
    profile = learning.learn(_sampled(documents, sample), documents.settings.extraction, train_vectors, METHOD_PARTS)
    phrases = sum(len(profile.phrases(code)) for code in profile.languages)
    print(f"Learnt {phrases:,} shared phrases from {profile.documents:,} documents.")
    if job:
        store = Store(Cluster(settings))
        change_job(store, job.id, lambda present: with_profile(store.cluster, present, profile), profile=profile)
        print(
            "The job has this profile already."
            if job.profile == profile.id
            else "Its watcher will enrich every document again."
        )
    else:
        profile.save(output := output or Path("enricher.profile"))
        print(f"Use it with --profile {output}")
    raise typer.Exit(1 if documents.faults else 0)


def preview(
    source: SourceName,
    fields: options.Fields = None,
    method: options.Method = None,
    top: options.Top = None,
    language: options.Language = None,
    language_field: options.LanguageField = None,
    profile: options.Profile = None,
    rules: options.Rules = None,
    workers: options.Workers = None,
    sample: Annotated[int, typer.Option(min=1, max=200_000, help="How many documents to look at.")] = 1500,
) -> None:
    """Show the facet that you would get, and how long the backfill would take. It writes nothing."""
    settings = options.settings_from(locals())
    from enricher.extraction import learning
    from enricher.extraction.extractor import Extractor
    from enricher.machine import usable_cores
    from enricher.methods import is_served_by
    from enricher.operations import preview
    from enricher.operations.profiling import LEAST_DOCUMENTS_TO_LEARN
    from enricher.operations.sources import open_source

    documents = open_source(source, settings, sample)
    given, settings = documents.curation(), documents.settings
    sampled = _sampled(documents, sample)
    finder = Extractor.from_settings(settings.extraction, profile=learning.learn(sampled, settings.extraction))
    is_due = given["profile"] is None and documents.count >= LEAST_DOCUMENTS_TO_LEARN
    if settings.profile == "auto" and (is_due or not is_served_by(settings.method, given["profile"])):
        given["profile"] = finder.profile
    result = preview.preview(sampled, Extractor.from_settings(settings.extraction, **given), finder)
    _print_preview(result, documents.count, settings.workers or usable_cores())
    for warning in documents.warnings():
        print(f"\n{warning}")
    raise typer.Exit(1 if documents.faults else 0)


def _sampled(documents: "Source", size: int) -> "list[Sampled]":
    from enricher.extraction.learning import draw_sample
    from enricher.text.fields import read_texts, stated_language

    language_field = documents.settings.language_field
    sources = (record.source for record in documents)
    sampled = draw_sample(
        ((read_texts(one, documents.fields), stated_language(one, language_field)) for one in sources), size
    )
    if not sampled:
        raise InputError(f"{documents.name} has no text in {', '.join(documents.fields)}.")
    return sampled


def _print_preview(result: "Preview", total: int, workers: int) -> None:
    print(f"Top buckets, in a sample of {result.documents:,} of {total:,} documents")
    for label, count in result.buckets:
        print(f"  {count:>5}  {label}")
    print("\nExamples")
    for text, phrases in result.examples:
        print(f"  {text}...\n    {', '.join(phrases)}")
    print(f"\nCoverage    {result.with_phrases:.0%} have phrases, and {result.in_a_shared_bucket:.0%} share one")
    for reason, count in result.skipped.items():
        print(f"Skipped     {count:,}: {reason}")
    print(f"Singletons  {result.singletons:.0%} of the sample's buckets hold one document")
    duration = timedelta(seconds=total // (result.documents_per_cpu_second * _EXTRACTION_SHARE * workers) + 1)
    print(f"Backfill    about {duration} with {workers} cores like this one, if the cluster keeps up")
    if suggested := result.suggested_rules():
        print("\n# Likely duplicates and boilerplate. Check them, and paste those you want into a rules file.")
        print("\n".join(suggested))
