"""Documents from a file or from an index, whichever a command's argument names."""

import logging
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Any, Protocol

from enricher.errors import ConfigurationError, EnricherError
from enricher.extraction.sampling import Sampled
from enricher.files.opening import suffix_of
from enricher.files.records import SUFFIXES, Record, RecordFile
from enricher.files.vocabulary import read_vocabulary
from enricher.index.our_fields import OurFields
from enricher.operations.curation_files import named_curation
from enricher.preprocess.fields import read_tags, read_texts, stated_language
from enricher.profile.profile import Profile
from enricher.profile.topics import LLMEndpoint, TopicSource
from enricher.settings import Settings

if TYPE_CHECKING:
    from enricher.jobs.job import Job

log = logging.getLogger(__name__)


class Source(Protocol):
    name: str
    fields: tuple[str, ...]
    # The user's settings, completed by those of the index's job.
    settings: Settings
    job: "Job | None"
    # How many documents it has, sampled or not, and how many were unreadable. A file knows once it has been read.
    count: int
    faults: int

    def __iter__(self) -> Iterator[Record]: ...

    def curation(self) -> dict[str, Any]:
        """The `profile` and `rules` for an `Extractor`."""

    def warnings(self) -> list[str]:
        """What would stop a job on it."""


class FileSource(RecordFile):
    def __init__(self, path: Path, settings: Settings, having: str | None) -> None:
        super().__init__(path, settings.fields, [settings.language_field, having])
        self.settings = settings
        self.job: Job | None = None

    def curation(self) -> dict[str, Any]:
        return named_curation(self.settings)

    def warnings(self) -> list[str]:
        return []


def named_topics(settings: Settings, earlier: Profile | None = None) -> TopicSource:
    """What the settings say to learn topics from or, if they say nothing, what an earlier profile did."""
    if settings.tags_field and settings.tags_field.partition(".")[0] in OurFields(settings.output_field).names:
        raise ConfigurationError(
            f"We would both read and write {settings.tags_field!r}. Choose another --output-field."
        )
    path, tags_field = (None if str(one) == "none" else one for one in (settings.vocabulary, settings.tags_field))
    vocabulary = read_vocabulary(Path(path), settings.language) if path else ()
    is_text_alone = bool(settings.vocabulary or settings.tags_field) and not (path or tags_field)
    source = TopicSource(
        vocabulary, str(tags_field) if tags_field else None, is_text_alone=is_text_alone, llm=_llm(settings)
    )
    return source.following(earlier.topic_list if earlier else None)


def _llm(settings: Settings) -> LLMEndpoint | None:
    if settings.llm_url is None:
        return None
    if not settings.llm_model:
        raise ConfigurationError("llm_url needs llm_model: the name by which the endpoint knows its model.")
    api_key = settings.llm_api_key.get_secret_value() if settings.llm_api_key else None
    return LLMEndpoint(settings.llm_url.get_secret_value(), settings.llm_model, api_key)


def sampled(source: Source, tags_field: str | None = None) -> Iterator[Sampled]:
    """Its documents, as learning and previews take them."""
    for record in source:
        language = stated_language(record.source, source.settings.language_field)
        yield Sampled(read_texts(record.source, source.fields), language, read_tags(record.source, tags_field))


def open_source(name: str, settings: Settings, size: int, having: str | None = None) -> Source:
    """All of a file, or a sample of `size` from an index, of the documents that have the field `having`."""
    path = Path(name)
    if name == "-" or "/" in name or path.is_file() or suffix_of(path) in SUFFIXES:
        return FileSource(path, settings, having)
    from enricher.operations.index_source import IndexSource

    try:
        return IndexSource(name, settings, size, having)
    except EnricherError as error:
        if not path.is_dir():
            raise
        log.info("Reading the folder %s, and not an index of that name: %s", name, error)
        return FileSource(path, settings, having)
