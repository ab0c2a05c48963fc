"""`enricher extract`."""

import json
import sys
from itertools import tee
from pathlib import Path
from typing import Annotated, Any

import typer

from enricher.cli import options

File = Annotated[
    Path, typer.Argument(help="JSON Lines, JSON, CSV, text or a folder; - is standard input.", show_default=False)
]


def extract(
    file: File,
    fields: options.Fields = None,
    method: options.Method = None,
    top: options.Top = None,
    language: options.Language = None,
    language_field: options.LanguageField = None,
    profile: options.Profile = None,
    rules: options.Rules = None,
    vectors: options.Vectors = None,
    spacy_model: options.SpacyModel = None,
    names: options.Names = None,
    min_topic_score: options.MinTopicScore = None,
) -> None:
    """Print each document's keyphrases and facets, as a line of JSON."""
    settings = options.settings_from(locals())
    from enricher.extraction.extractor import Extractor
    from enricher.files.records import RecordFile
    from enricher.operations.curation_files import named_curation
    from enricher.preprocess.fields import read_texts, stated_language

    extractor = Extractor.from_settings(settings.extraction, **named_curation(settings))
    records = RecordFile(file, settings.fields, [settings.language_field])
    in_order, for_texts, for_languages = tee(records, 3)
    texts = (read_texts(record.source, records.fields) for record in for_texts)
    languages = (stated_language(record.source, settings.language_field) for record in for_languages)
    for result, record in zip(extractor.extract_many(texts, languages), in_order, strict=True):
        line = {"id": record.id, "keyphrases": result.keyphrases, "scores": result.scores, "language": result.language}
        if result.facets:
            line["facets"] = result.facets
        if result.topic_scores:
            line["topic_scores"] = result.topic_scores
        if result.reason:
            line["status"] = result.status
            line["reason"] = result.reason
        print_json(line)
    raise typer.Exit(1 if records.faults else 0)


def explain(
    file: File,
    fields: options.Fields = None,
    method: options.Method = None,
    top: options.Top = None,
    language: options.Language = None,
    profile: options.Profile = None,
    rules: options.Rules = None,
    vectors: options.Vectors = None,
    spacy_model: options.SpacyModel = None,
    min_topic_score: options.MinTopicScore = None,
    as_json: options.AsJson = False,
    graph: Annotated[
        Path | None, typer.Option(help="Save the first document's graph: .graphml, .gexf or .gml.")
    ] = None,
) -> None:
    """Show why each phrase ranks where it does, and why a document has each topic."""
    settings = options.settings_from(locals())
    from enricher.extraction import explanation
    from enricher.extraction.extractor import Extractor
    from enricher.files.records import RecordFile
    from enricher.operations.curation_files import named_curation
    from enricher.preprocess.fields import read_texts, stated_language

    extractor = Extractor.from_settings(settings.extraction, **named_curation(settings))
    records = RecordFile(file, settings.fields, [settings.language_field])
    for record in records:
        texts = read_texts(record.source, records.fields)
        result = explanation.explain(extractor, texts, stated_language(record.source, settings.language_field))
        if graph:
            result.save_graph(graph)
            graph = None
        if as_json:
            print_json({"id": record.id, **result.model_dump()})
        else:
            print(f"== {record.id!a} ({result.language})\n{result.as_text()}\n")
    raise typer.Exit(1 if records.faults else 0)


def print_json(value: Any, indent: int | None = None) -> None:
    """Write UTF-8 whatever the locale. A lone surrogate in an id comes out as the JSON escape that it came in as."""
    text = json.dumps(value, ensure_ascii=False, indent=indent)
    sys.stdout.buffer.write(text.encode(errors="backslashreplace") + b"\n")
    sys.stdout.buffer.flush()
