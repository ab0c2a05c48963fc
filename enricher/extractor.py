"""From raw text to keyphrases."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from enricher.errors import ConfigurationError
from enricher.facets.selection import Choice, select
from enricher.local import models
from enricher.methods import load_method
from enricher.methods.ranking import Ranking
from enricher.methods.threads import one_thread
from enricher.settings import ExtractionSettings, validated
from enricher.text.cleaning import plain_blocks
from enricher.text.detection import detect_language
from enricher.text.document import Document, analyse
from enricher.text.languages import language_code
from enricher.text.lexicon import Lexicon

MAX_CHARACTERS = 2_000_000
_HAS_LETTER = re.compile(r"[^\W\d_]")
NO_MODEL = "no model"
Text = str | Sequence[str]


@dataclass(frozen=True)
class Extraction:
    """A document's keyphrases, best first. A skipped document has none, and a `reason`."""

    keyphrases: list[str] = field(default_factory=list)
    scores: list[float] = field(default_factory=list)
    language: str | None = None
    reason: str | None = None

    @property
    def status(self) -> str:
        return "skipped" if self.reason else "ok"

    @property
    def lacks_model(self) -> bool:
        return self.reason is not None and self.reason.startswith(NO_MODEL)


class Extractor:
    """Extracts keyphrases from one document at a time. It may be shared between threads."""

    def __init__(
        self,
        method: str = "yrank",
        top: int = 10,
        language: str | None = None,
        spacy_model: str | None = None,
        vectors: str | Path | None = None,
        download: bool = True,
    ) -> None:
        """With `download`, the English and French models are fetched when they are first needed."""
        values = {"method": method, "top": top, "language": language, "spacy_model": spacy_model, "vectors": vectors}
        self.settings = validated(ExtractionSettings, values)
        self._rank = load_method(method)
        self._download = download
        self._lexicons: dict[str, Lexicon] = {}
        # A pipeline of the user's serves the documents in its own language.
        self._own_language = models.open_pipeline(spacy_model).pipeline.lang if spacy_model else None
        fixed = self.settings.language
        if fixed and download and fixed != self._own_language and not models.is_usable(fixed):
            raise ConfigurationError(f"There is {models.describe_missing(fixed)}.")

    @classmethod
    def from_settings(cls, settings: ExtractionSettings, download: bool = True) -> "Extractor":
        return cls(**dict(settings), download=download)

    def extract(self, text: Text, language: str | None = None) -> Extraction:
        """`text` is a string, or a document's fields with the title first. No phrase runs across two fields."""
        document = self.analyse(text, language)
        if isinstance(document, Extraction):
            return document
        return self.extract_from(document)

    def extract_from(self, document: Document) -> Extraction:
        chosen = self.choose(document)[1]
        scores = [round(choice.score, 4) for choice in chosen]
        return Extraction([choice.label for choice in chosen], scores, document.language.code)

    def choose(self, document: Document) -> tuple[Ranking, list[Choice]]:
        with one_thread():
            ranking = self._rank(document)
        return ranking, select(document, ranking, self.settings.top)

    def extract_many(self, texts: Iterable[Text]) -> Iterator[Extraction]:
        """Yield each document's result, in order."""
        return map(self.extract, texts)

    def analyse(self, text: Text, language: str | None = None) -> Document | Extraction:
        """Return the tagged document or, for one that is empty or skipped, its final result."""
        fields = [text] if isinstance(text, str) else text
        code = language_code(language) if language else self.settings.language
        length = sum(map(len, fields))
        if length > MAX_CHARACTERS:
            return Extraction(language=code, reason=f"too long: {length:,} characters, over {MAX_CHARACTERS:,}")
        blocks = [block for text_field in fields for block in plain_blocks(text_field)]
        if not any(map(_HAS_LETTER.search, blocks)):
            return Extraction(language=code)
        code = code or detect_language(blocks, models.open_language_frequencies)
        lexicon = self.lexicon(code)
        if lexicon is None:
            return Extraction(language=code, reason=models.describe_missing(code))
        return analyse(blocks, lexicon)

    def lexicon(self, code: str) -> Lexicon | None:
        """Load a language, if its model is there."""
        if code not in self._lexicons:
            pipeline = self.settings.spacy_model if code == self._own_language else None
            if not pipeline and not (
                models.is_usable(code) if self._download else code in models.installed_languages()
            ):
                return None
            self._lexicons[code] = models.open_lexicon(code, pipeline, self.settings.vectors)
        return self._lexicons[code]
