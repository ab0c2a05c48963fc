"""`enricher learn`, `preview` and `topics`."""

import sys
from datetime import timedelta
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from enricher.cli import options

if TYPE_CHECKING:
    from enricher.operations.learning import Suppressed
    from enricher.operations.preview import Preview
    from enricher.profile.topics import TopicList

SourceName = Annotated[str, typer.Argument(help="An index, a file of documents, or a folder.", show_default=False)]
# The share of a backfill's processor time that goes to extraction, when the cluster keeps up: docs/speed.md.
_EXTRACTION_SHARE = 0.7
_SHOWN_PASSAGES = 20


def learn(
    source: SourceName,
    output: Annotated[Path | None, typer.Option(help="Write the profile to this file, and change no job.")] = None,
    fields: options.Fields = None,
    vocabulary: options.Vocabulary = None,
    tags_field: options.TagsField = None,
    names: options.Names = None,
    language: options.Language = None,
    language_field: options.LanguageField = None,
    output_field: options.OutputField = None,
    sample: Annotated[int, typer.Option(min=1, max=200_000, help="How many documents to learn from.")] = 20_000,
    train_vectors: Annotated[bool, typer.Option("--train-vectors", help="Also train vectors for your jargon.")] = False,
) -> None:
    """Learn a collection's profile and topics. A job on the index takes them, and enriches everything again."""
    settings = options.settings_from(locals())
    from enricher.operations.learning import learn_from

    learnt = learn_from(source, settings, sample, output, train_vectors)
    profile = learnt.profile
    phrases = sum(len(profile.phrases(code)) for code in profile.languages)
    print(f"Learnt {phrases:,} shared phrases from {profile.documents:,} documents.")
    if profile.topic_list:
        _print_topics(profile.topic_list)
    _print_suppressed(learnt.suppressed)
    if isinstance(learnt.home, Path):
        print(f"Use it with --profile {learnt.home}" + " --names" * settings.names)
    else:
        is_same = learnt.home.profile == profile.id
        print("The job has this profile already." if is_same else "Its watcher will enrich every document again.")
    raise typer.Exit(1 if learnt.faults else 0)


def preview(
    source: SourceName,
    fields: options.Fields = None,
    vocabulary: options.Vocabulary = None,
    tags_field: options.TagsField = None,
    names: options.Names = None,
    min_topic_score: options.MinTopicScore = None,
    method: options.Method = None,
    top: options.Top = None,
    language: options.Language = None,
    language_field: options.LanguageField = None,
    output_field: options.OutputField = None,
    profile: options.Profile = None,
    rules: options.Rules = None,
    workers: options.Workers = None,
    sample: Annotated[int, typer.Option(min=1, max=200_000, help="How many documents to look at.")] = 1500,
) -> None:
    """Show the facets that you would get, and how long the backfill would take. It writes nothing."""
    settings = options.settings_from(locals())
    from enricher.machine import usable_cores
    from enricher.operations.preview import preview

    result = preview(source, settings, sample)
    _print_preview(result, settings.workers or usable_cores())
    for warning in result.source.warnings():
        print(f"\n{warning}")
    raise typer.Exit(1 if result.source.faults else 0)


def topics(
    source: Annotated[str, typer.Argument(help="A job's index, or a profile's file.", show_default=False)],
    output_field: options.OutputField = None,
) -> None:
    """Print the topics as CSV, with how many of the sample's documents have each. --vocabulary reads it back."""
    settings = options.settings_from(locals())
    from enricher.files.vocabulary import as_table
    from enricher.operations.learning import topics_of

    sys.stdout.buffer.write(as_table(topics_of(source, settings).topics).encode())


def _print_topics(found: "TopicList") -> None:
    largest = [
        topic.label for topic in sorted(found.topics, key=lambda topic: -topic.documents)[:12] if topic.documents
    ]
    print(f"Topics: {len(found.topics):,}" + f", such as {', '.join(largest)}" * bool(largest) + ".")
    if tested := found.accuracy:
        print(
            f"Accuracy on {tested.documents:,} tagged documents that were set aside: "
            f"precision {tested.hits / max(tested.given, 1):.0%}, recall {tested.hits / tested.wanted:.0%}, "
            f"F1 {2 * tested.hits / (tested.given + tested.wanted):.0%}."
        )


def _print_suppressed(suppressed: "Suppressed") -> None:
    lines = [
        *(f"{count:>5}  {label} (in most documents, and seldom their subject)" for label, count in suppressed.phrases),
        *(f"       {acronym} (an acronym that spells a commoner word)" for acronym in suppressed.acronyms),
        *(f"{count:>5}  {text[:90]} (boilerplate)" for text, count in suppressed.passages[:_SHOWN_PASSAGES]),
    ]
    if (more := len(suppressed.passages) - _SHOWN_PASSAGES) > 0:
        lines.append(f"       and {more:,} rarer passages of boilerplate")
    print("\n  ".join(["The profile suppresses", *lines]) if lines else "The profile suppresses nothing.")


def _print_preview(result: "Preview", workers: int) -> None:
    total = result.source.count
    for facet, buckets in result.buckets.items():
        heading = f"Top buckets, in a sample of {result.documents:,} of {total:,} documents"
        print(heading if facet == "keyphrases" else f"\nTop {facet}")
        for label, count in buckets:
            print(f"  {count:>5}  {label}")
    print("\nExamples")
    for text, found in result.examples:
        print(f"  {text}...\n    {', '.join(found.keyphrases)}")
        for facet, labels in (found.facets or {}).items():
            if labels and facet != "tree":
                print(f"    {facet}: {', '.join(labels)}")
    topics = "" if result.with_topics is None else f"; {result.with_topics:.0%} have a topic"
    print(
        f"\nCoverage    {result.with_phrases:.0%} have phrases, and {result.in_a_shared_bucket:.0%} share one{topics}"
    )
    for reason, count in result.skipped.items():
        print(f"Skipped     {count:,}: {reason}")
    print(f"Singletons  {result.singletons:.0%} of the sample's buckets hold one document")
    duration = timedelta(seconds=total // (result.documents_per_cpu_second * _EXTRACTION_SHARE * workers) + 1)
    print(f"Backfill    about {duration} with {workers} cores like this one, if the cluster keeps up\n")
    if result.suppressed:
        _print_suppressed(result.suppressed)
    else:
        print("There is no profile, and so there are no topics: it is turned off, or the documents are too few.")
    if suggested := result.suggested_rules():
        print("\n# Likely duplicates. Check them, and paste those you want into a rules file.")
        print("\n".join(suggested))
