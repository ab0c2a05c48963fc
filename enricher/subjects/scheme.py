"""The subject scheme that ships with the product. `data/README.md` describes its files."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cache
from importlib.resources import files

from enricher.profile.topics import RelatedTerms

# The roots whose subjects are names.
PEOPLE = "people"
PLACES = "places"
NAMES = "names"
ROOTS_OF_NAMES = (PEOPLE, PLACES, NAMES)
_INDENT = 2
_MOST_NARROWER_LABELS = 300
# As in "Acre (Brazil)".
_QUALIFIED = re.compile(r"(.+?)\s*\(([^()]*)\)\s*")


@dataclass(frozen=True)
class Wording:
    """A subject in one language."""

    label: str
    synonyms: list[str]
    cues: list[str]
    ambiguous: list[str]

    @property
    def forms(self) -> list[str]:
        return [self.label, *self.synonyms]


@dataclass(eq=False)
class Subject:
    # The English label with its qualifier, which no other subject has.
    name: str
    wordings: dict[str, Wording]
    broader: "Subject | None" = None
    narrower: list["Subject"] = field(default_factory=list)
    # Whether editors very often use it as a tag, or never, since it only groups others.
    is_major: bool = False
    is_heading: bool = False

    def ancestors(self) -> Iterator["Subject"]:
        """The nearest first."""
        subject = self.broader
        while subject:
            yield subject
            subject = subject.broader

    def descendants(self) -> list["Subject"]:
        """Level by level."""
        found = list(self.narrower)
        for subject in found:
            found += subject.narrower
        return found

    @property
    def english_names(self) -> list[str]:
        return [self.name, *self.wordings["en"].forms]

    @property
    def root(self) -> "Subject":
        return self.broader.root if self.broader else self

    @property
    def is_place(self) -> bool:
        return self.root.name == PLACES

    @property
    def is_name(self) -> bool:
        return self.root.name in ROOTS_OF_NAMES

    def related_terms(self, language: str) -> RelatedTerms:
        wording = self.wordings[language]
        narrower = []
        for subject in self.descendants():
            if below := subject.wordings.get(language):
                narrower += [form for form in below.forms if form not in below.ambiguous]
        return RelatedTerms([], list(wording.cues), narrower[:_MOST_NARROWER_LABELS], list(wording.ambiguous))


def split_qualifier(label: str) -> tuple[str, str]:
    """The label without its qualifier, and the qualifier, which may be empty."""
    found = _QUALIFIED.fullmatch(label)
    return (found[1], found[2]) if found else (label, "")


@cache
def load_scheme() -> list[Subject]:
    """Every subject, each after its broader one."""
    folder = files("enricher.subjects").joinpath("data")
    subjects: list[Subject] = []
    for file in sorted(folder.iterdir(), key=lambda file: file.name):
        if file.name.endswith(".txt"):
            subjects += _read_outline(file.read_text(encoding="utf-8"))
    by_name = {subject.name: subject for subject in subjects}
    for file in folder.joinpath("languages").iterdir():
        language = file.name.removesuffix(".txt")
        for line in file.read_text(encoding="utf-8").splitlines():
            name, *translation = _cells(line)
            by_name[name].wordings[language] = _read_wording(*translation)
    return subjects


def _read_outline(text: str) -> Iterator[Subject]:
    path: list[Subject] = []
    for line in text.splitlines():
        depth = (len(line) - len(line.lstrip(" "))) // _INDENT
        label, synonyms, cues, *marks = _cells(line)
        subject = Subject(label.removesuffix("?"), {"en": _read_wording(label, synonyms, cues)})
        subject.is_major = "major" in marks
        subject.is_heading = "heading" in marks
        del path[depth:]
        if path:
            subject.broader = path[-1]
            path[-1].narrower.append(subject)
        path.append(subject)
        yield subject


def _read_wording(label: str, synonyms: str, cues: str) -> Wording:
    forms = []
    ambiguous = []
    for marked in [label, *_items(synonyms)]:
        form, qualifier = split_qualifier(marked.removesuffix("?"))
        forms.append(form)
        if qualifier or marked.endswith("?"):
            ambiguous.append(form)
    return Wording(forms[0], forms[1:], _items(cues), ambiguous)


def _cells(line: str) -> list[str]:
    return [cell.strip() for cell in line.split("|")]


def _items(cell: str) -> list[str]:
    return [item.strip() for item in cell.split(",") if item.strip()]
