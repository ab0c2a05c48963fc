"""A job, and what it means for a document to be up to date with it."""

import hashlib
import json
from collections.abc import Container, Iterable, Iterator, Sequence
from datetime import date
from functools import cached_property
from itertools import chain, repeat
from typing import TYPE_CHECKING, Any

from pydantic import BaseModel, ConfigDict, model_validator

from enricher.errors import ConfigurationError
from enricher.index.our_fields import LANGUAGE_PREFIX, OurFields
from enricher.methods import EXTRACTOR_VERSION
from enricher.preprocess.fields import read_tags, read_texts, stated_language
from enricher.rules.rules import Rules
from enricher.settings import ExtractionSettings, NewTopics, Settings, WriterVersions, validated
from enricher.topics.corrections import Correction, Corrections

if TYPE_CHECKING:
    from enricher.extraction.extractor import Extractor
    from enricher.extraction.result import Extraction

Json = dict[str, Any]
DEFAULT_OUTPUT_FIELD = Settings.model_fields["output_field"].default


class Job(BaseModel):
    """An index, alias or pattern, with its text fields and how to extract from them. It is stored in the cluster."""

    model_config = ConfigDict(frozen=True)

    index: str
    fields: tuple[str, ...]
    output_field: str = DEFAULT_OUTPUT_FIELD
    language_field: str | None = None
    extraction: ExtractionSettings = ExtractionSettings()
    vectors_digest: str | None = None
    writer_versions: WriterVersions = "unknown"
    extractor_version: int = EXTRACTOR_VERSION
    # In seconds since the epoch. Of two jobs whose aliases share a document, the older owns it.
    created: float = 0
    # The profile's id, with when it was learnt and how many documents the index had then.
    wants_profile: bool = True
    profile: str | None = None
    profile_learnt: date | None = None
    profile_documents: int = 0
    profile_has_topics: bool = False
    # Whether we learnt it automatically, and so may learn it again while the index is small.
    profile_is_automatic: bool = False
    # Whether it was learnt from the job's own index, and so follows that index. A file's profile is left as it is.
    profile_is_own: bool = False
    # The id of its first edition, if it has had others, and that of the edition that `learn --undo` goes back to.
    profile_first: str | None = None
    profile_before: str | None = None
    # If the latest editions only withdrew topics, the id of the edition before them.
    profile_withdrawn_from: str | None = None
    # What `scoring` was under the edition before.
    profile_before_scoring: str | None = None
    # The stable ids of the topics that an undo took away, or an editor declined. They do not come back automatically.
    profile_declined: tuple[str, ...] = ()
    # Where the editors' tags are, for when there is enough to learn from.
    tags_field: str | None = None
    new_topics: NewTopics = "auto"
    # The rules' version. It is no part of `settings_hash`, so that an edit leaves most documents up to date.
    rules: str | None = None
    # The version of the `topic` rules among them. Those make an edition, since any document may deserve a new topic.
    rules_topics: str | None = None
    # What editors have changed in the page since the rules were last replaced. It outlasts a start with `--rules`.
    rules_added_in_page: tuple[str, ...] = ()
    rules_removed_in_page: tuple[str, ...] = ()
    # The version of the editors' corrections of single documents.
    corrections: str | None = None

    @model_validator(mode="before")
    @classmethod
    def _migrate(cls, stored: Any) -> Any:
        """Release 0.1 stored `allow_external_versions`, for versions that only came along with an old reindex."""
        is_allowed = isinstance(stored, dict) and stored.get("allow_external_versions")
        return {"writer_versions": "internal"} | stored if is_allowed else stored

    @classmethod
    def from_settings(cls, index: str, settings: Settings) -> "Job":
        job = cls(
            index=index,
            fields=settings.fields,
            output_field=settings.output_field,
            language_field=settings.language_field,
            extraction=settings.extraction,
            vectors_digest=digest_of_vectors(settings.extraction),
            writer_versions=settings.writer_versions,
            wants_profile=settings.profile != "none",
            tags_field=settings.tags_field,
            new_topics=settings.new_topics,
        )
        for field in job.read_fields:
            if field.partition(".")[0] in job.ours.names:
                raise ConfigurationError(f"We would both read and write {field!r}. Choose another --output-field.")
        return job

    def changed(self, **changes: object) -> "Job":
        return Job.model_validate({name: getattr(self, name) for name in Job.model_fields} | changes)

    def with_rules(self, rules: Rules) -> "Job":
        return self.changed(rules=rules.version, rules_topics=rules.topics_version)

    def completing(self, settings: Settings) -> Settings:
        """This job's settings, changed only by those that the user gave."""
        own = {
            name: getattr(self, name)
            for name in ("output_field", "language_field", "writer_versions", "tags_field", "new_topics")
        }
        own |= dict(self.extraction) | {"profile": "auto" if self.wants_profile else "none"}
        given = {name: value for name, value in settings if name in settings.model_fields_set}
        return validated(Settings, own | given | {"fields": settings.fields or self.fields})

    @property
    def id(self) -> str:
        return job_id(self.index, self.output_field)

    @cached_property
    def ours(self) -> OurFields:
        return OurFields(self.output_field)

    @cached_property
    def without_corrections(self) -> "Job":
        """Corrections change often, and need no new extractor or watcher."""
        return self.changed(corrections=None)

    @property
    def meta_field(self) -> str:
        return self.ours.meta

    @property
    def read_fields(self) -> tuple[str, ...]:
        return (*self.fields, self.language_field) if self.language_field else self.fields

    @property
    def deciding_fields(self) -> tuple[str, ...]:
        """All that decide what we write. Unlike the `read_fields`, the tags need not exist yet."""
        return (*self.read_fields, self.tags_field) if self.tags_field else self.read_fields

    @cached_property
    def settings_hash(self) -> str:
        """A hash of what decides a document's phrases, but for its text, the rules and the edition."""
        parts = {
            "fields": self.fields,
            "language_field": self.language_field,
            "vectors": self.vectors_digest,
            "profile": self.profile_first or self.profile,
            "extractor": self.extractor_version,
            **self.extraction.model_dump(exclude={"vectors"}, exclude_defaults=True),
        }
        # Without what is unset, so that a setting added later changes no hash.
        return _hash({name: value for name, value in parts.items() if value is not None}, 6)

    @cached_property
    def edition(self) -> str | None:
        """What a document records of the edition that it was written under. None for the first."""
        is_first = self.profile_first in (None, self.profile) and not self.rules_topics
        return None if is_first else _hash([self.profile, self.rules_topics], 6)

    @property
    def scoring(self) -> str | None:
        """Profiles that share this differ only in the documents that have a withdrawn topic."""
        return self.profile_withdrawn_from or self.profile

    @property
    def settings_and_rules(self) -> str:
        """Two jobs that share this agree on every document."""
        return "/".join([self.settings_hash, str(self.rules), *filter(None, [self.edition, self.corrections])])

    def texts(self, source: Json) -> list[str]:
        return read_texts(source, self.fields)

    def language_of(self, source: Json) -> str | None:
        return stated_language(source, self.language_field)

    def tags_of(self, source: Json) -> list[str]:
        return read_tags(source, self.tags_field if self.profile_has_topics else None)

    def correction_of(self, hit: Json, corrections: Corrections) -> Correction | None:
        if not corrections.documents:
            return None
        return corrections.find(hit["_id"], hit["_index"], self.texts(hit.get("_source", {})))

    def extract(
        self, extractor: "Extractor", sources: Sequence[Json], corrections: Iterable[Correction | None] = ()
    ) -> Iterator["Extraction"]:
        texts, languages = map(self.texts, sources), map(self.language_of, sources)
        results = extractor.extract_many(texts, languages, map(self.tags_of, sources))
        return map(extractor.faceting.with_correction, results, chain(corrections, repeat(None)))

    def state(self, outcome: str) -> str:
        """The one searchable value of the meta field. It is opaque, so that no user's search for "ok" can match it."""
        return f"{self.settings_hash}_{outcome}"

    def waiting_state(self, language: str) -> str:
        return self.state(f"needs_{language}")

    def is_current(
        self, source: Json, languages: Container[str], rules: Rules, correction: Correction | None = None
    ) -> bool:
        """Whether our fields are known to be right. Under another edition or correction, only a worker can tell."""
        if not self.is_current_in_its_edition(source, languages, rules):
            return False
        if correction and correction.deleted:
            # A worker must note that it is back.
            return False
        meta = source[self.meta_field]
        return (meta.get("edition"), meta.get("correction")) == (self.edition, correction and correction.digest)

    def is_current_in_its_edition(self, source: Json, languages: Container[str], rules: Rules) -> bool:
        """Whether our fields match the text. A document skipped for want of one of `languages` is due again."""
        meta = source.get(self.meta_field)
        if not isinstance(meta, dict) or not str(meta.get("state")).startswith(self.settings_hash):
            return False
        language = str(meta.get("language"))
        if language in languages and meta["state"] == self.waiting_state(language):
            return False
        content = self.ours.fingerprinted(source, self.ours.facets in self.ours.owned_in(source))
        if meta.get("fingerprint") != self.fingerprint(source, content):
            return False
        if not (applied := read_texts(meta, ["rules"])) and not rules.ids:
            return True
        labels, in_tree = self.ours.labels_in(source)
        return rules.are_met_by(self.texts(source), labels, applied, language, in_tree)

    def fingerprint(self, source: Json, content: object = ()) -> str:
        """It covers what we wrote too, so that a writer that drops or alters only that is noticed."""
        parts = [self.settings_hash, self.texts(source), self.language_of(source), content]
        return _hash([*parts, *self.tags_of(source)], 16)

    def failure_fingerprint(self, source: Json) -> str:
        """A parked document is tried again when this changes."""
        return self.fingerprint(source, sorted(self.ours.foreign_values(source)))

    def our_fields(self, source: Json, result: "Extraction") -> Json:
        content, document_format = self.ours.content(result)
        meta = {
            "scores": result.scores,
            "language": result.language,
            "status": result.status,
            "fingerprint": self.fingerprint(source, self.ours.fingerprinted(content, result.facets is not None)),
            "state": self.waiting_state(str(result.language)) if result.lacks_model else self.state(result.status),
            "format": document_format,
        }
        language_key = result.language and LANGUAGE_PREFIX + result.language
        optional: Json = {"language_key": language_key, "reason": result.reason, "rules": result.rules}
        optional |= {"topic_scores": result.topic_scores, "edition": self.edition, "correction": result.correction}
        if_any = {name: value for name, value in optional.items() if value}
        return content | {self.meta_field: meta | if_any}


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
