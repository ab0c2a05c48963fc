"""A job, and what it means for a document to be up to date with it."""

import hashlib
import json
from collections.abc import Container
from functools import cached_property
from typing import TYPE_CHECKING, Any

from pydantic import BaseModel, ConfigDict

from enricher.errors import ConfigurationError
from enricher.fields import read_texts, stated_language
from enricher.methods import EXTRACTOR_VERSION
from enricher.settings import ExtractionSettings, Settings

if TYPE_CHECKING:
    from enricher.extractor import Extraction

Json = dict[str, Any]
# The version of what we store in a document's meta field.
DOCUMENT_FORMAT = 1


class Job(BaseModel):
    """An index, alias or pattern, with its text fields and how to extract from them. It is stored in the cluster."""

    model_config = ConfigDict(frozen=True)

    index: str
    fields: tuple[str, ...]
    output_field: str = "keyphrases"
    language_field: str | None = None
    extraction: ExtractionSettings = ExtractionSettings()
    vectors_digest: str | None = None
    allow_external_versions: bool = False
    extractor_version: int = EXTRACTOR_VERSION

    @classmethod
    def from_settings(cls, index: str, settings: Settings) -> "Job":
        job = cls(
            index=index,
            fields=settings.fields,
            output_field=settings.output_field,
            language_field=settings.language_field,
            extraction=settings.extraction,
            vectors_digest=digest_of_vectors(settings.extraction),
            allow_external_versions=settings.allow_external_versions,
        )
        for field in job.read_fields:
            if field.partition(".")[0] in (job.output_field, job.meta_field):
                raise ConfigurationError(f"We would both read and write {field!r}. Choose another --output-field.")
        return job

    @property
    def id(self) -> str:
        return job_id(self.index, self.output_field)

    @property
    def meta_field(self) -> str:
        return f"{self.output_field}_meta"

    @property
    def read_fields(self) -> tuple[str, ...]:
        return (*self.fields, self.language_field) if self.language_field else self.fields

    @cached_property
    def recipe(self) -> str:
        """A hash of everything but the text that decides a document's phrases."""
        parts = {
            "fields": self.fields,
            "language_field": self.language_field,
            "vectors": self.vectors_digest,
            "extractor": self.extractor_version,
            **self.extraction.model_dump(exclude={"vectors"}, exclude_defaults=True),
        }
        # Without what is unset, so that a setting added later changes no recipe.
        return _hash({name: value for name, value in parts.items() if value is not None}, 6)

    def texts(self, source: Json) -> list[str]:
        return read_texts(source, self.fields)

    def language_of(self, source: Json) -> str | None:
        return stated_language(source, self.language_field)

    def state(self, outcome: str) -> str:
        """The one searchable value of the meta field. It is opaque, so that no user's search for "ok" can match it."""
        return f"{self.recipe}_{outcome}"

    def waiting_state(self, language: str) -> str:
        return self.state(f"needs_{language}")

    def is_current(self, source: Json, languages: Container[str]) -> bool:
        """Whether our fields match the text. A document skipped for want of one of `languages` is due again."""
        meta = source.get(self.meta_field)
        if not isinstance(meta, dict) or not str(meta.get("state")).startswith(self.recipe):
            return False
        language = str(meta.get("language"))
        if language in languages and meta["state"] == self.waiting_state(language):
            return False
        # The engine leaves an empty array out of a filtered source.
        return meta.get("fingerprint") == self.fingerprint(source, source.get(self.output_field) or [])

    def fingerprint(self, source: Json, phrases: object = ()) -> str:
        """It covers the phrases too, so that a writer that drops or alters only those is noticed."""
        return _hash([self.recipe, self.texts(source), self.language_of(source), phrases], 16)

    def our_fields(self, source: Json, result: "Extraction") -> Json:
        meta = {
            "scores": result.scores,
            "language": result.language,
            "status": result.status,
            "fingerprint": self.fingerprint(source, result.keyphrases),
            "state": self.waiting_state(str(result.language)) if result.lacks_model else self.state(result.status),
            "format": DOCUMENT_FORMAT,
        }
        reason = {"reason": result.reason} if result.reason else {}
        return {self.output_field: result.keyphrases, self.meta_field: meta | reason}


def job_id(index: str, output_field: str) -> str:
    return f"{index}:{output_field}"


def digest_of_vectors(settings: ExtractionSettings) -> str | None:
    if settings.vectors is None:
        return None
    try:
        with settings.vectors.open("rb") as file:
            return hashlib.file_digest(file, "sha256").hexdigest()
    except OSError as error:
        raise ConfigurationError(f"Cannot read the word vectors {settings.vectors}: {error.strerror}.") from None


def _hash(value: object, size: int) -> str:
    return hashlib.blake2b(json.dumps(value, sort_keys=True).encode(), digest_size=size).hexdigest()
