"""Count, over a sample in one language, what the profile says of phrases and acronyms."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import pairwise
from typing import NamedTuple

from enricher.facets.labels import label_of
from enricher.facets.selection import acronyms_of
from enricher.methods.ranking import Ranking
from enricher.profile.profile import EVERYWHERE, LEAST_DOCUMENTS, SharedPhrase
from enricher.text.document import Document
from enricher.text.grammar import NOMINAL, Role, role_pattern
from enricher.text.words import Kind

_MOST_PHRASES = 400_000
_VOTES = 5
# An acronym is joined to the long form that has this share of the evidence. A definition in brackets counts threefold.
_UNAMBIGUOUS, _DEFINITION, _LEAST_EVIDENCE = 0.8, 3, 3
# A phrase is generic if it is in most documents, and seldom what one is about.
_SELDOM_A_TOPIC = 0.1
_ENOUGH_TO_JUDGE = 100
_MOSTLY_IN_NAMES = 0.7
# Two or three words of a name, of which the first is rare enough to be a first name and not "President" or "South".
_NAME = role_pattern("(?=(name{2,3})(?!name))")
_RARE_ENOUGH_TO_NAME, _MOSTLY = 4.5, 0.5


@dataclass(slots=True)
class _Count:
    documents: int = 0
    occurrences: int = 0
    weight: float = 0
    as_acronym: int = 0
    as_word: int = 0
    in_a_name: int = 0
    labels: list[str] = field(default_factory=list)


class _Use(NamedTuple):
    """Of one phrase in one document."""

    key: str
    occurrences: int
    score: float
    label: str | None
    as_acronym: bool
    # As an ordinary word, in a document that uses capitals.
    as_word: bool
    # As an everyday word with a capital, always in a longer name, as "Global" or "Cup" is.
    in_a_name: bool


class PhrasesSeen(NamedTuple):
    """What one document adds to the counts. It is plain data, so another process can make it."""

    uses: list[_Use]
    # Each an acronym, its long form's key and how strong the evidence is; and each a short name with its full one.
    long_forms: list[tuple[str, str, int]]
    full_names: list[tuple[str, str]]


def see_phrases(document: Document, ranking: Ranking, labelled: Counter[str]) -> PhrasesSeen:
    """`labelled` counts the labels made so far, since a few are enough to tell a phrase's usual one."""
    candidates, uses = ranking.candidates, []
    spans, roles = zip(candidates.phrase_of.tolist(), candidates.starts.tolist(), strict=True), document.roles
    apart = {phrase for phrase, at in spans if roles[at - 1] != Role.NAME and roles[at + 1] not in NOMINAL}
    uses_capitals = any(word.text != word.lower for word in document.words[:60])
    rows = zip(candidates.keys, candidates.counts.tolist(), ranking.scores.tolist(), strict=True)
    for phrase, (key, occurrences, score) in enumerate(rows):
        start, end = candidates.span(phrase)
        word, is_alone = document.words[start], end - start == 1
        labelled[key] += 1
        label = label_of(document, candidates.spans(phrase)) if labelled[key] <= _VOTES else None
        as_word = is_alone and uses_capitals and word.text.islower()
        in_a_name = is_alone and phrase not in apart and word.text.istitle() and document.is_ordinary(start)
        as_acronym = is_alone and word.kind == Kind.ACRONYM
        uses.append(_Use(key, occurrences, score, label, as_acronym, as_word, in_a_name))
    acronyms = {use.key for use in uses if use.as_acronym}
    long_forms = list(_long_forms(document, ranking, acronyms)) if acronyms else []
    return PhrasesSeen(uses, long_forms, sorted(set(_full_names(document, ranking))))


class PhraseCounts:
    def __init__(self) -> None:
        self.documents = 0
        # A phrase that was seen once is only its weight, since most are never seen again.
        self._once: dict[str, tuple[int, float]] = {}
        self._counts: dict[str, _Count] = {}
        self._long_forms: dict[str, Counter[str]] = defaultdict(Counter)
        self._full_names: dict[str, Counter[str]] = defaultdict(Counter)

    def add(self, seen: PhrasesSeen) -> None:
        self.documents += 1
        for key, occurrences, score, label, as_acronym, as_word, in_a_name in seen.uses:
            if key not in self._counts and key not in self._once:
                self._once[key] = (occurrences, score)
                continue
            count = self._counts.get(key) or self._counts.setdefault(key, _Count(1, *self._once.pop(key)))
            count.documents += 1
            count.occurrences += occurrences
            count.weight += score
            count.as_acronym += as_acronym
            count.as_word += as_word
            count.in_a_name += in_a_name
            # The capital in "Workers Union" says little about how "union" is written.
            if label and len(count.labels) < (1 if in_a_name else 3 * _VOTES):
                count.labels.append(label)
        for acronym, long_form, strength in seen.long_forms:
            self._long_forms[acronym][long_form] += strength
        for short, full in seen.full_names:
            self._full_names[short][full] += 1
        if len(self._once) > _MOST_PHRASES:
            self._once.clear()

    def parts(self) -> dict[str, object]:
        """By their names in a profile."""
        return {"phrases.json": self.phrases(), "acronyms.json": self.acronyms(), "full_names.json": self.full_names()}

    def acronyms(self) -> dict[str, str | None]:
        joined: dict[str, str | None] = {
            key: None for key, count in self._counts.items() if count.as_word > count.as_acronym >= LEAST_DOCUMENTS - 1
        }
        for acronym, evidence in self._long_forms.items():
            long_form, votes = evidence.most_common(1)[0]
            is_shared = all(self._documents(key) >= LEAST_DOCUMENTS for key in (acronym, long_form))
            if is_shared and votes >= max(_LEAST_EVIDENCE, _UNAMBIGUOUS * evidence.total()):
                joined[acronym] = long_form
        return joined

    def full_names(self) -> dict[str, str]:
        """The names that are mostly the end of one longer name, as "bin Laden" is of "Osama bin Laden"."""
        joined = {}
        for short, evidence in self._full_names.items():
            full, votes = evidence.most_common(1)[0]
            if votes >= max(LEAST_DOCUMENTS, _UNAMBIGUOUS * evidence.total(), _MOSTLY * self._documents(short)):
                joined[short] = full
        return {short: full for short, full in joined.items() if self._documents(full) >= LEAST_DOCUMENTS}

    def phrases(self) -> dict[str, SharedPhrase]:
        return {
            key: SharedPhrase(
                label, count.documents, count.occurrences, round(count.weight, 2), self._is_generic(count)
            )
            for key, count in self._counts.items()
            if count.documents >= LEAST_DOCUMENTS and count.labels and (label := _usual(count.labels))
        }

    def parts_of_names(self) -> set[str]:
        """The keys of the words that are seldom met outside a name."""
        return {
            key for key, count in self._counts.items() if count.in_a_name > _MOSTLY_IN_NAMES * (count.documents - 1)
        }

    def _documents(self, key: str) -> int:
        return self._counts[key].documents if key in self._counts else 0

    def _is_generic(self, count: _Count) -> bool:
        is_everywhere = self.documents >= _ENOUGH_TO_JUDGE and count.documents > EVERYWHERE * self.documents
        return is_everywhere and count.weight / count.documents < _SELDOM_A_TOPIC


def _full_names(document: Document, ranking: Ranking) -> Iterator[tuple[str, str]]:
    words, keys = document.words, set(ranking.candidates.keys)
    for name in _NAME.finditer(document.roles):
        start, end = name.span(1)
        full = "".join(document.keys[start:end])
        is_name = words[start].text.istitle() and words[end - 1].text.istitle() and full in keys
        if is_name and (words[start].zipf < _RARE_ENOUGH_TO_NAME or not document.is_ordinary(start)):
            yield from (("".join(document.keys[cut:end]), full) for cut in range(start + 1, end))


def _long_forms(document: Document, ranking: Ranking, acronyms: set[str]) -> Iterator[tuple[str, str, int]]:
    """The phrases that spell an acronym of the same document, if they define it or are names."""
    candidates, words = ranking.candidates, document.words
    initials = {acronym[0] for acronym in acronyms}
    # A definition that is no candidate, or does not spell the acronym, is still a rival meaning.
    unexplained = acronyms.intersection(word.key for before, word in pairwise(words) if before.text == "(")
    for phrase, key in enumerate(candidates.keys):
        start, end = candidates.span(phrase)
        for acronym in sorted(acronyms.intersection(acronyms_of(words[start:end]))) if key[0] in initials else ():
            if ["(", acronym] in (document.keys[stop : stop + 2] for _, stop in candidates.spans(phrase)):
                unexplained.discard(acronym)
                yield acronym, key, _DEFINITION
            elif len(acronym) > 2 or (words[start].text.istitle() and words[end - 1].text.istitle()):
                yield acronym, key, 1
    yield from ((acronym, "", _DEFINITION) for acronym in sorted(unexplained))


def _usual(labels: list[str]) -> str:
    """The commonest spelling, in the commonest of its cases."""
    spelling = Counter(map(str.lower, labels)).most_common(1)[0][0]
    return Counter(label for label in labels if label.lower() == spelling).most_common(1)[0][0]
