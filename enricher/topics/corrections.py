"""What editors have said of single documents' topics, as it is stored."""

import json
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from datetime import date
from functools import cached_property
from hashlib import blake2b
from typing import Any

from pydantic import BaseModel, ConfigDict

from enricher.errors import ConfigurationError

CORRECTIONS_FORMAT = 1
# Every worker holds them all, and each correction stores them all again.
MOST_CORRECTED = 20_000


class Verdict(BaseModel):
    model_config = ConfigDict(frozen=True)

    # Its stable id.
    topic: str
    is_right: bool
    # Of a topic that is right, for when a later list lacks it.
    label: str = ""
    # What the model gave it, if the document had it.
    score: float | None = None


class Correction(BaseModel):
    """Of one document. One with no verdicts was taken back, and stays so that every watcher learns of that."""

    model_config = ConfigDict(frozen=True)

    # None once the document is deleted.
    id: str | None
    routing: str | None = None
    # Only if the job has several indices, in which one id may name different documents.
    index: str | None = None
    # By this the document is known in another index, or when it comes back.
    content: str
    verdicts: tuple[Verdict, ...] = ()
    # Each change gets a higher one.
    serial: int = 0
    deleted: date | None = None

    @property
    def digest(self) -> str | None:
        """A document records that of the correction which it was written under."""
        said = sorted((verdict.topic, verdict.is_right) for verdict in self.verdicts)
        return _digest(said, 6) if said else None

    def found_as(self, hit: dict[str, Any], texts: Sequence[str]) -> "Correction":
        """With the document as it is now."""
        index = self.index and hit["_index"]
        content = content_of(hit["_id"], texts)
        return Correction(
            id=hit["_id"], routing=hit.get("_routing"), index=index, content=content, verdicts=self.verdicts
        )

    def as_deleted(self) -> "Correction":
        """With nothing that names the document, or a topic of it."""
        verdicts = tuple(verdict.model_copy(update={"label": ""}) for verdict in self.verdicts)
        return Correction(id=None, index=self.index, content=self.content, verdicts=verdicts, deleted=date.today())


class Corrections(BaseModel):
    """All those of a job. It never changes."""

    model_config = ConfigDict(frozen=True)

    format: int = CORRECTIONS_FORMAT
    serial: int = 0
    documents: tuple[Correction, ...] = ()

    @classmethod
    def read(cls, data: bytes) -> "Corrections":
        stored = json.loads(data)
        if stored["format"] > CORRECTIONS_FORMAT:
            raise ConfigurationError("A newer yrank-enricher has stored this job's corrections. Upgrade this one.")
        return cls.model_validate(stored)

    @cached_property
    def data(self) -> bytes:
        stored = self.model_dump(mode="json", exclude_defaults=True)
        return json.dumps(stored | {"format": CORRECTIONS_FORMAT}).encode()

    @cached_property
    def version(self) -> str | None:
        return blake2b(self.data, digest_size=8).hexdigest() if self.serial else None

    def find(self, id_: str, index: str, texts: Sequence[str]) -> Correction | None:
        for correction in self._by_id.get(id_, ()):
            if correction.index in (None, index):
                return correction
        if id_ in self._by_id or None in self._by_id:
            return self._by_content.get(content_of(id_, texts))
        return None

    def changed(self, replaced: Iterable[tuple[Correction | None, Correction | None]]) -> "Corrections":
        """Each pair is an old correction and its new form. One that is added has no old, and one that goes no new."""
        documents = {id(one): one for one in self.documents}
        serial = self.serial
        for old, new in replaced:
            if new and new.digest != (old and old.digest):
                serial = self.serial + 1
                new = new.model_copy(update={"serial": serial})
            elif new and old:
                new = new.model_copy(update={"serial": old.serial})
            if new:
                documents[id(old or new)] = new
            else:
                del documents[id(old)]
        return Corrections(serial=serial, documents=tuple(documents.values()))

    def updated(self, new_forms: Mapping[Correction, Correction | None]) -> "Corrections":
        """As `changed`, for those that nobody has changed meanwhile."""
        return self.changed((old, new_forms[old]) for old in self.documents if old in new_forms)

    def joined_by(self, others: "Corrections") -> "Corrections":
        """Where both have corrected a document, the others' correction holds."""
        if not self.serial:
            return others
        own = {(one.id or one.content, one.index): one for one in self.documents}
        return self.changed((own.get((one.id or one.content, one.index)), one) for one in others.documents)

    @cached_property
    def _by_id(self) -> dict[str | None, list[Correction]]:
        by_id = defaultdict(list)
        for correction in self.documents:
            by_id[correction.id].append(correction)
        return dict(by_id)

    @cached_property
    def _by_content(self) -> dict[str, Correction]:
        return {correction.content: correction for correction in self.documents}


def content_of(id_: str, texts: Sequence[str]) -> str:
    return _digest([id_, *texts], 12)


def _digest(value: object, size: int) -> str:
    return blake2b(json.dumps(value).encode(), digest_size=size).hexdigest()
