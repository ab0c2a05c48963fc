"""Documents from a file or from an index, whichever a command's argument names."""

from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Any, Protocol

from enricher.facets.rules import Rules
from enricher.files.records import Record, RecordFile
from enricher.profile.profile import Profile
from enricher.settings import Settings

if TYPE_CHECKING:
    from enricher.jobs.job import Job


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
    def __init__(self, path: Path, settings: Settings) -> None:
        super().__init__(path, settings.fields)
        self.settings = settings
        self.job: Job | None = None

    def curation(self) -> dict[str, Any]:
        return named_curation(self.settings)

    def warnings(self) -> list[str]:
        return []


def named_curation(settings: Settings) -> dict[str, Any]:
    """The profile and the rules whose files the settings name."""
    profile = None if settings.profile in ("auto", "none") else Profile.load(settings.profile)
    return {"profile": profile, "rules": Rules.load(settings.rules) if settings.rules else None}


def open_source(name: str, settings: Settings, size: int, having: str | None = None) -> Source:
    """All of a file, or a sample of `size` from an index, of the documents that have the field `having`."""
    path = Path(name)
    if name == "-" or "/" in name or path.is_file() or path.suffix in (".jsonl", ".ndjson", ".json", ".txt"):
        return FileSource(path, settings)
    from enricher.operations.index_source import IndexSource

    return IndexSource(name, settings, size, having)
