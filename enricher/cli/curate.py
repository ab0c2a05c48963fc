"""`enricher learn`, `preview`, `topics` and `tag`."""

import sys
from datetime import timedelta
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from enricher.cli import options
from enricher.errors import ConfigurationError

if TYPE_CHECKING:
    from enricher.operations.learning import Suppressed
    from enricher.operations.preview import Preview
    from enricher.profile.topics import TopicList
    from enricher.topics.editions.history import Changes

SourceName = Annotated[str, typer.Argument(help="An index, a file of documents, or a folder.", show_default=False)]
# The share of a backfill's processor time that goes to extraction, when the cluster keeps up: docs/speed.md.
_EXTRACTION_SHARE = 0.7
_SHOWN_PASSAGES = 20
_SHOWN_CHANGES = 50
_NOTHING_CHANGED = "Nothing was changed."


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
    afresh: Annotated[bool, typer.Option("--afresh", help="Keep nothing of the job's profile but labels.")] = False,
    dry_run: Annotated[bool, typer.Option("--dry-run", help="Show what would change, and change nothing.")] = False,
    undo: Annotated[bool, typer.Option("--undo", help="Go back to the job's edition before this one.")] = False,
) -> None:
    """Learn a collection's profile and topics. A job on the index gets them as a new edition of its list."""
    settings = options.settings_from(locals())
    from enricher.operations.learning import learn_from, undo_edition

    if undo:
        if output or vocabulary or tags_field or afresh or train_vectors:
            raise ConfigurationError("--undo learns nothing, so it goes only with --dry-run and --output-field.")
        _print_changes(undo_edition(source, settings, dry_run))
        print(_NOTHING_CHANGED if dry_run else "The job is back at that edition. Its watcher puts the labels back.")
        return
    learnt = learn_from(source, settings, sample, output, train_vectors, afresh, dry_run)
    profile = learnt.profile
    phrases = sum(len(profile.phrases(code)) for code in profile.languages)
    if learnt.keeps_phrases:
        print(f"Kept the job's {phrases:,} shared phrases.")
    else:
        print(f"Learnt {phrases:,} shared phrases from {profile.documents:,} documents.")
    if profile.topic_list:
        _print_topics(profile.topic_list)
    _print_suppressed(learnt.suppressed)
    _print_changes(learnt.changes)
    if isinstance(learnt.home, Path):
        print(_NOTHING_CHANGED if dry_run else f"Use it with --profile {learnt.home}" + " --names" * settings.names)
    elif learnt.home.profile == profile.id and not learnt.rewritten:
        print("The job has this profile already.")
    elif dry_run:
        print(f"About {learnt.rewritten:,} documents would be rewritten. {_NOTHING_CHANGED}")
    else:
        way_back = f" `enricher learn {source} --undo` goes back." if learnt.home.profile else ""
        print(f"Its watcher will rewrite about {learnt.rewritten:,} documents.{way_back}")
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
    redirects: Annotated[bool, typer.Option("--redirects", help="Print where old labels and paths lead.")] = False,
    proposed: Annotated[bool, typer.Option("--proposed", help="Print the new subjects that wait, as rules.")] = False,
) -> None:
    """Print the topics as CSV, with how many of the sample's documents have each. --vocabulary reads it back."""
    settings = options.settings_from(locals())
    from enricher.files.vocabulary import as_table
    from enricher.operations.learning import topics_of

    if redirects or proposed:
        from enricher.operations.topic_reports import proposals_as_rules, redirects_as_json

        text = redirects_as_json(source, settings) if redirects else proposals_as_rules(source, settings)
    else:
        text = as_table(topics_of(source, settings).topics)
    sys.stdout.buffer.write(text.encode())


def tag(
    index: options.Index,
    id_: Annotated[str, typer.Argument(metavar="ID", help="The document's id.", show_default=False)],
    add: Annotated[list[str] | None, typer.Option(help="A topic that it should have.")] = None,
    remove: Annotated[list[str] | None, typer.Option(help="A topic that it should not have.")] = None,
    reset: Annotated[list[str] | None, typer.Option(help="A topic that the model should decide again.")] = None,
    in_index: Annotated[
        str | None, typer.Option("--in", help="Its index, if several of the job's have this id.")
    ] = None,
    output_field: options.OutputField = None,
) -> None:
    """Correct one document's topics, or show its corrections. Each flag may be repeated."""
    settings, store = options.connect(output_field=output_field)
    from enricher.operations.corrections import correct
    from enricher.operations.job_choice import choose_job

    job = choose_job(store, index, settings.given("output_field"))
    corrected = correct(store, job, id_, add or (), remove or (), reset or (), in_index)
    lines = [f"+ {label}" for label in corrected.added] + [f"- {label}" for label in corrected.removed]
    print("\n".join(lines) or "The document has no corrections.")
    if add or remove or reset:
        print("Saved. The job's watcher writes the document, now or when it next runs.")


def _print_changes(changes: "Changes | None") -> None:
    if changes is None:
        return
    kinds = {"Adds": changes.added, "Drops": changes.dropped, "Moves or renames": changes.moved}
    if not any(kinds.values()):
        print("No topic is added, dropped or moved.")
    for verb, own in kinds.items():
        if own:
            print(f"{verb} {len(own):,}, here with their documents in the sample:")
        for change in own[:_SHOWN_CHANGES]:
            print(f"  {change.documents:>5}  {'  ->  '.join(filter(None, (change.old, change.new)))}")
        if len(own) > _SHOWN_CHANGES:
            print(f"         and {len(own) - _SHOWN_CHANGES:,} smaller ones")


def _print_topics(found: "TopicList") -> None:
    from enricher.profile.topics import Threshold

    largest = [
        topic.label for topic in sorted(found.topics, key=lambda topic: -topic.documents)[:12] if topic.documents
    ]
    examples = f", such as {', '.join(largest)}" if largest else ""
    print(f"Topics: {len(found.topics):,}{examples}.")
    if found.thresholds:
        withheld = [topic.label for topic in found.topics if found.thresholds.get(topic.stable_id) == Threshold.never()]
        print(f"Editors' corrections set the thresholds of {len(found.thresholds):,} topics.")
        if withheld:
            print(f"They refuse these, which no document gets by itself: {', '.join(withheld)}.")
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
