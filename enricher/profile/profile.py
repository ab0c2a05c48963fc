"""A collection profile: what was learnt from a sample of the user's documents.

It is a zip of JSON and NumPy files, with no pickles. Each part is read only when something asks for it.
"""

import io
import json
import threading
import zipfile
import zlib
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from hashlib import sha256
from pathlib import Path
from typing import Any, NamedTuple, TypeVar

import numpy as np

from enricher.errors import ConfigurationError
from enricher.profile.boilerplate import Boilerplate
from enricher.profile.topics import Associations, TopicList, TopicModel

PROFILE_FORMAT = 3
# Only a phrase that this share of the documents holds can be generic.
EVERYWHERE = 0.6
# Nothing that fewer documents share is stored, since a profile outlives the documents that it was learnt from.
MIN_DOCUMENT_FREQUENCY = 3
_LARGEST_BYTES = 500_000_000
Built = TypeVar("Built")


class SharedPhrase(NamedTuple):
    label: str
    documents: int
    occurrences: int
    # The sum of its scores in those documents: about how many of them it is a keyphrase of.
    weight: float
    is_generic: bool


class SharedName(NamedTuple):
    # Its fullest form.
    label: str
    # None for a name of another kind, such as a product's.
    facet: str | None


@dataclass(frozen=True, eq=False)
class DomainEmbeddings:
    """Word vectors that were trained on the collection's own text."""

    words: list[str]
    vectors: np.ndarray


class Profile:
    """It never changes: `id` is a hash of its bytes."""

    def __init__(self, data: bytes, name: str = "The profile") -> None:
        self.data = data
        self.id = sha256(data).hexdigest()[:16]
        self._name = name
        self._built: dict[object, Any] = {}
        self._lock = threading.RLock()
        manifest = self.part("manifest.json")
        if not isinstance(manifest, dict) or not isinstance(manifest.get("format"), int):
            raise self._damaged()
        if manifest["format"] > PROFILE_FORMAT:
            raise ConfigurationError(f"{name} was made by a newer release. Upgrade this one, or learn it again.")
        # How many documents it was learnt from, in all and in each language.
        self.languages: dict[str, int] = manifest["languages"]
        self.documents = sum(self.languages.values())
        # Format 1 wrote a rare compound as two words, sometimes the wrong two.
        self.may_split_words = manifest["format"] == 1

    def __reduce__(self) -> tuple:
        return Profile, (self.data, self._name)

    @classmethod
    def load(cls, path: str | Path) -> "Profile":
        try:
            with Path(path).open("rb") as file:
                return cls(file.read(_LARGEST_BYTES), str(path))
        except OSError as error:
            raise ConfigurationError(
                f"Cannot read the profile {path}: {error.strerror}. `enricher learn` makes one."
            ) from None

    @classmethod
    def of(cls, languages: Mapping[str, int], parts: Mapping[str, Any]) -> "Profile":
        """Pack parts, each an array if its name ends in `.npy`, and otherwise JSON."""
        packed = io.BytesIO()
        with zipfile.ZipFile(packed, "w") as archive:
            for name, value in {"manifest.json": {"format": PROFILE_FORMAT, "languages": languages}, **parts}.items():
                content = io.BytesIO()
                if name.endswith(".npy"):
                    np.save(content, value, allow_pickle=False)
                else:
                    content.write(json.dumps(value, ensure_ascii=False, sort_keys=True).encode())
                # With no date, so that the same documents give the same bytes.
                archive.writestr(zipfile.ZipInfo(name), content.getvalue(), zipfile.ZIP_DEFLATED)
        return cls(packed.getvalue())

    def save(self, path: Path) -> None:
        unfinished = path.with_name(path.name + ".unfinished")
        try:
            unfinished.write_bytes(self.data)
            unfinished.replace(path)
        except OSError as error:
            raise ConfigurationError(f"Cannot write {path}: {error.strerror}.") from None

    def part(self, name: str) -> Any:
        """A part's content, or None if the profile has no such part."""
        return self.once(name, lambda: self.read(name))

    def parts(self) -> dict[str, Any]:
        """A copy of every part, from which `of` makes another edition."""
        with zipfile.ZipFile(io.BytesIO(self.data)) as archive:
            return {name: self.read(name) for name in archive.namelist() if name != "manifest.json"}

    def checksums(self) -> dict[str, int]:
        """Of each part, without reading it."""
        with zipfile.ZipFile(io.BytesIO(self.data)) as archive:
            return {entry.filename: entry.CRC for entry in archive.infolist()}

    def once(self, key: object, build: Callable[[], Built]) -> Built:
        """Build something from the parts once, however many threads ask, and keep it as long as the profile."""
        if key not in self._built:
            with self._lock:
                if key not in self._built:
                    self._built[key] = build()
        return self._built[key]

    def read(self, name: str) -> Any:
        """As `part`, but nothing is kept."""
        try:
            with zipfile.ZipFile(io.BytesIO(self.data)) as archive:
                if sum(entry.file_size for entry in archive.infolist()) > _LARGEST_BYTES:
                    raise ConfigurationError(f"{self._name} unpacks to over {_LARGEST_BYTES:,} bytes, the limit.")
                content = archive.read(name) if name in archive.namelist() else b"null"
            if content.startswith(b"\x93NUMPY"):
                return np.load(io.BytesIO(content), allow_pickle=False)
            return json.loads(content)
        except (zipfile.BadZipFile, zlib.error, ValueError, EOFError, RecursionError):
            raise self._damaged() from None

    def phrases(self, language: str) -> dict[str, SharedPhrase]:
        """The phrases that the collection shares, by their candidates' key."""
        return self.once(("phrases", language), lambda: self._read_phrases(language))

    def _read_phrases(self, language: str) -> dict[str, SharedPhrase]:
        # Format 1 also called everyday words generic.
        least = EVERYWHERE * self.languages.get(language, 0)
        stored = self.read(f"{language}/phrases.json") or {}
        phrases = {}
        for key, (label, documents, occurrences, weight, is_generic) in stored.items():
            phrases[key] = SharedPhrase(label, documents, occurrences, weight, is_generic and documents > least)
        return phrases

    def domain_embeddings(self, language: str) -> DomainEmbeddings | None:
        def build() -> DomainEmbeddings | None:
            words = self.read(f"{language}/vector_words.json")
            return DomainEmbeddings(words, self.read(f"{language}/vectors.npy")) if words else None

        return self.once(("embeddings", language), build)

    @property
    def topic_list(self) -> TopicList | None:
        def build() -> TopicList | None:
            stored = self.read("topic_list.json")
            return TopicList.from_json(stored) if stored else None

        return self.once("topics", build)

    def topic_models(self) -> list[TopicModel]:
        """A first edition has one, for its whole list."""
        stored = self.read("topic_models.json")
        if stored is not None:
            return [TopicModel.from_json(model) for model in stored]
        topics = self.topic_list.topics if self.topic_list else []
        return [TopicModel("", list(topics), [topic.stable_id for topic in topics])]

    def associations(self, language: str, prefix: str = "") -> Associations | None:
        """`prefix` is that of a `TopicModel`."""
        folder = prefix + language
        if stored := self.read(f"{folder}/associations.json"):
            arrays = {name: self.read(f"{folder}/associations/{name}.npy") for name in Associations.array_names()}
            return Associations.from_parts(stored, arrays, self.languages.get(language, 0))
        return None

    def acronyms(self, language: str) -> dict[str, str | None]:
        """Each acronym's key with its long form's, or with None if an ordinary word has the better claim to it."""
        return self.part(f"{language}/acronyms.json") or {}

    def names(self, language: str) -> dict[str, SharedName]:
        """The named entities that the collection shares, if it was learnt with `names`."""

        def build() -> dict[str, SharedName]:
            return {key: SharedName(*row) for key, row in (self.read(f"{language}/names.json") or {}).items()}

        return self.once(("names", language), build)

    def full_names(self, language: str) -> dict[str, str]:
        """The key of each short name, such as a surname, with that of the one full name that it mostly stands for."""
        return self.part(f"{language}/full_names.json") or {}

    @property
    def boilerplate(self) -> Boilerplate:
        return self.once("boilerplate", lambda: Boilerplate(**self.read("boilerplate.json") or {}))

    def _damaged(self) -> ConfigurationError:
        return ConfigurationError(f"{self._name} is not a profile, or is damaged. `enricher learn` makes one.")
