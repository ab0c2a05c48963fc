"""`enricher eval`."""

from enum import StrEnum
from typing import Annotated, Any

import typer

from enricher.cli import options
from enricher.cli.extract import print_json
from enricher.errors import ConfigurationError

Matching = StrEnum("Matching", ["exact", "stemmed", "fuzzy", "embedding"])


def evaluate(
    gold: Annotated[str, typer.Argument(help="A file of documents, or an index, with people's keywords.")],
    methods: Annotated[str | None, typer.Option("--method", help="Methods to compare, such as a,b, or all.")] = None,
    fields: options.Fields = None,
    gold_field: Annotated[str, typer.Option(help="The field that holds the keywords.")] = "keyphrases",
    k: Annotated[str, typer.Option("--k", "-k", help="How many phrases to judge.")] = "5,10",
    match: Annotated[Matching, typer.Option(help="When a phrase counts as a gold one.")] = Matching.stemmed,
    present_only: Annotated[bool, typer.Option("--present-only", help="Ignore gold that is not in the text.")] = False,
    sample: Annotated[int, typer.Option(min=1, help="How many documents to take from an index.")] = 1000,
    language: options.Language = None,
    language_field: options.LanguageField = None,
    profile: options.Profile = None,
    rules: options.Rules = None,
    vectors: options.Vectors = None,
    spacy_model: options.SpacyModel = None,
    topics: Annotated[bool, typer.Option("--topics", help="Also learn topics from the text, and score them.")] = False,
    vocabulary: options.Vocabulary = None,
    as_json: options.AsJson = False,
) -> None:
    """Compare methods on documents that people have labelled."""
    settings = options.settings_from(locals())
    from enricher.evaluation import comparison
    from enricher.extraction.extractor import Extractor
    from enricher.methods import load_method, method_names, needed_parts, require_profile
    from enricher.operations.curation_files import named_curation
    from enricher.operations.sources import named_topics, open_source

    ks = _parse_ks(k)
    names = method_names() if methods == "all" else [name.strip() for name in (methods or settings.method).split(",")]
    for name in names:
        load_method(name)
    source = open_source(gold, settings, sample, having=gold_field)
    documents = list(comparison.read_labelled(source, source.fields, gold_field, settings.language_field))
    curation = named_curation(settings)
    profiles = dict.fromkeys(names, curation["profile"])
    if settings.profile == "auto" and (in_need := [name for name in names if needed_parts(name)]):
        # Only for those, so that a method's score does not depend on which others it is compared with.
        profiles |= dict.fromkeys(in_need, comparison.learn_unlabelled(documents, settings.extraction, in_need))
    for name in names:
        require_profile(name, profiles[name])
    results: dict[str, dict[str, Any]] = {}
    for name in names:
        extraction = settings.extraction.model_copy(update={"method": name, "top": max(ks)})
        extractor = Extractor.from_settings(extraction, profile=profiles[name], rules=curation["rules"])
        if len(names) > 1 and not results:
            comparison.warm_up(extractor, documents)
        results[name] = comparison.evaluate(extractor, documents, ks, match.value, present_only)
    with_topics, scored = curation["profile"], {}
    if with_topics is None and (topics or settings.vocabulary):
        # Never from the tags, since those are what it is judged by.
        listed = named_topics(settings.model_copy(update={"tags_field": None}))
        with_topics = comparison.learn_unlabelled(documents, settings.extraction, (), listed)
    if with_topics and with_topics.topic_list:
        extraction = settings.extraction.model_copy(update={"method": "yrank"})
        extractor = Extractor.from_settings(extraction, profile=with_topics, rules=curation["rules"])
        scored = {"topics": comparison.evaluate_topics(extractor, documents)}
    if as_json:
        print_json({"matching": match.value, "present_only": present_only, "methods": results} | scored, indent=2)
    else:
        _print_table(results, ks, f"{match.value} matching, {'present' if present_only else 'all'} gold")
        for scores in scored.values():
            print(
                "\nTopics: F1 {topic_f1}, click recall {click_recall}, click precision {click_precision}".format(
                    **scores
                )
            )
    raise typer.Exit(1 if source.faults else 0)


def _parse_ks(text: str) -> list[int]:
    parts = [part.strip() for part in text.split(",")]
    if not all(part.isdecimal() and len(part) < 4 and 1 <= int(part) <= 100 for part in parts):
        raise ConfigurationError(f"--k takes numbers from 1 to 100, such as 5,10, and not {text!r}.")
    return sorted(set(map(int, parts)))


def _print_table(results: dict[str, dict[str, Any]], ks: list[int], protocol: str) -> None:
    titles = {"precision": "P", "recall": "R", "f1": "F1", "mrr": "MRR", "map": "MAP", "bpref": "Bpref"}
    columns = {f"{metric}_at_{k}": f"{title}@{k}" for k in ks for metric, title in titles.items()}
    first = next(iter(results.values()))
    skipped = f" ({first['skipped']} skipped, and scored 0)" if first["skipped"] else ""
    print(f"{first['documents']} documents{skipped}, {protocol}, in percent\n")
    width = max(map(len, [*results, "method"]))
    print(f"{'method':<{width}}", *(f"{title:>8}" for title in [*columns.values(), "docs/s"]))
    for name, result in sorted(results.items(), key=lambda entry: -entry[1][f"f1_at_{ks[-1]}"]):
        print(
            f"{name:<{width}}", *(f"{result[key]:>8.1f}" for key in columns), f"{result['documents_per_second']:>8.0f}"
        )
