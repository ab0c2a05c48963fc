"""Flags that several commands share."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from typer import Argument, Option

if TYPE_CHECKING:
    from enricher.jobs.store import Store
    from enricher.settings import Settings

Index = Annotated[str, Argument(help="An index, alias, data stream or pattern.", show_default=False)]
JobIndex = Annotated[str | None, Argument(help="Only the job started under this name.", show_default=False)]
Fields = Annotated[str | None, Option(help="Text fields, title first, such as title,text. Dotted paths work.")]
OutputField = Annotated[str | None, Option(help="The field that gets the phrases.", show_default="keyphrases")]
Method = Annotated[
    str | None, Option(help="The ranking method, such as yrank-paper or positionrank.", show_default="yrank")
]
Top = Annotated[int | None, Option(help="Phrases for each document, at most.", show_default="10")]
Language = Annotated[str | None, Option(help="The language of every document, such as en.", show_default="detect")]
LanguageField = Annotated[str | None, Option(help="A field that names each document's language.")]
Vectors = Annotated[Path | None, Option(help="Your own word2vec, GloVe, fastText or gensim vectors.")]
SpacyModel = Annotated[str | None, Option(help="Your own spaCy pipeline: a package's name or a folder.")]
Profile = Annotated[
    str | None, Option(help="A file from `enricher learn`, or none.", show_default="an index learns its own")
]
Rules = Annotated[Path | None, Option(help="A file of vocabulary rules.")]
Vocabulary = Annotated[Path | None, Option(help="Your list of topics: a label a line, CSV, TSV or SKOS.")]
TagsField = Annotated[str | None, Option(help="Learn the topics from the documents that have tags in this field.")]
NewTopics = Annotated[str | None, Option(help="What to do with new subjects: auto, review or off.")]
Names = Annotated[bool | None, Option("--names/--no-names", help="Also find people, organisations and places.")]
MinTopicScore = Annotated[float | None, Option(help="Give only the topics with this score, from 0 to 1.")]
Workers = Annotated[int | None, Option(help="Worker processes.", show_default="one for each core")]
MaxRate = Annotated[float | None, Option(help="Backfill at most this many documents a second; 0 lifts the limit.")]
WriterVersions = Annotated[
    str | None,
    Option(help="internal, if no writer of yours sets versions: docs/your-application.md.", show_default="unknown"),
]
Like = Annotated[
    str | None, Option(metavar="JOB", help="Take this job's settings, profile and rules, as before an alias moves.")
]
Yes = Annotated[bool, Option("--yes", help="Do not ask.")]
MetricsPort = Annotated[int | None, Option(help="Serve Prometheus metrics on this port.")]
Once = Annotated[bool, Option("--once", help="Exit when every document is done.")]
AsJson = Annotated[bool, Option("--json", help="Print JSON.")]


def settings_from(arguments: dict[str, Any]) -> "Settings":
    """Load the settings, with those of a command's arguments that name one, and set up logging."""
    from enricher.logs import configure_logging
    from enricher.methods import require_method
    from enricher.settings import Settings, load_settings

    settings = load_settings(**{name: value for name, value in arguments.items() if name in Settings.model_fields})
    require_method(settings.method)
    configure_logging(settings.log_format)
    return settings


def connect(**flags: object) -> tuple["Settings", "Store"]:
    from enricher.index.cluster import Cluster
    from enricher.jobs.store import Store

    settings = settings_from(flags)
    return settings, Store(Cluster(settings))
