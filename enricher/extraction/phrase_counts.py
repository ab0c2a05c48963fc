"""Count, over a sample in one language, what the profile says of phrases and acronyms."""

from collections import Counter, defaultdict
from dataclasses import dataclass, field
from itertools import pairwise

from enricher.facets.labels import label_of
from enricher.facets.selection import acronyms_of
from enricher.methods.ranking import Ranking
from enricher.profile.profile import EVERYWHERE, LEAST_DOCUMENTS, SharedPhrase
from enricher.text.document import Document
from enricher.text.grammar import role_pattern
from enricher.text.words import Kind

_MOST_PHRASES = 400_000
_VOTES = 5
# An acronym is joined to the long form that has this share of the evidence. A definition in brackets counts threefold.
_UNAMBIGUOUS, _DEFINITION, _LEAST_EVIDENCE = 0.8, 3, 3
# A phrase is generic if it is in most documents, and seldom what one is about.
_SELDOM_A_TOPIC = 0.1
_ENOUGH_TO_JUDGE = 100
# Two or three words of a name, of which the first is rare enough to be a first name and not "President" or "South".
_NAME = role_pattern("(?=(name{2,3})(?!name))")
_RARE_ENOUGH_TO_NAME, _MOSTLY = 4.5, 0.5


@dataclass(slots=True)
class _Count:
    documents: int = 0
    occurrences: int = 0
    weight: float = 0
    as_acronym: int = 0
    # As an ordinary word, in a document that uses capitals.
    as_word: int = 0
    labels: list[str] = field(default_factory=list)


class PhraseCounts:
    def __init__(self) -> None:
        self.documents = 0
        # A phrase that was seen once is only its weight, since most are never seen again.
        self._once: dict[str, tuple[int, float]] = {}
        self._counts: dict[str, _Count] = {}
        self._long_forms: dict[str, Counter[str]] = defaultdict(Counter)
        self._full_names: dict[str, Counter[str]] = defaultdict(Counter)

    def add(self, document: Document, ranking: Ranking) -> None:
        self.documents += 1
        candidates, acronyms = ranking.candidates, set()
        uses_capitals = any(word.text != word.lower for word in document.words[:60])
        rows = zip(candidates.keys, candidates.counts.tolist(), ranking.scores.tolist(), strict=True)
        for phrase, (key, occurrences, score) in enumerate(rows):
            start, end = candidates.span(phrase)
            word = document.words[start] if end - start == 1 else None
            if word and word.kind is Kind.ACRONYM:
                acronyms.add(key)
            if key not in self._counts and key not in self._once:
                self._once[key] = (occurrences, score)
                continue
            count = self._counts.get(key) or self._counts.setdefault(key, _Count(1, *self._once.pop(key)))
            count.documents += 1
            count.occurrences += occurrences
            count.weight += score
            if word:
                count.as_acronym += word.kind is Kind.ACRONYM
                count.as_word += uses_capitals and word.text.islower()
            if len(count.labels) < _VOTES:
                count.labels.append(label_of(document, candidates.spans(phrase)))
        self._add_full_names(document, ranking)
        if acronyms:
            self._add_long_forms(document, ranking, acronyms)
        if len(self._once) > _MOST_PHRASES:
            self._once.clear()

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

    def _add_full_names(self, document: Document, ranking: Ranking) -> None:
        words, keys = document.words, set(ranking.candidates.keys)
        pairs = set()
        for name in _NAME.finditer(document.roles):
            start, end = name.span(1)
            if (
                words[start].text.istitle()
                and words[end - 1].text.istitle()
                and words[start].zipf < _RARE_ENOUGH_TO_NAME
            ):
                full = "".join(word.key for word in words[start:end])
                pairs |= {
                    ("".join(word.key for word in words[cut:end]), full)
                    for cut in range(start + 1, end)
                    if full in keys
                }
        for short, full in pairs:
            self._full_names[short][full] += 1

    def phrases(self) -> dict[str, SharedPhrase]:
        return {
            key: SharedPhrase(
                label, count.documents, count.occurrences, round(count.weight, 2), self._is_generic(count)
            )
            for key, count in self._counts.items()
            if count.documents >= LEAST_DOCUMENTS and (label := _usual(count.labels))
        }

    def _documents(self, key: str) -> int:
        return self._counts[key].documents if key in self._counts else 0

    def _add_long_forms(self, document: Document, ranking: Ranking, acronyms: set[str]) -> None:
        """Note the phrases that spell an acronym of the same document, if they define it or are names."""
        candidates, words = ranking.candidates, document.words
        initials = {acronym[0] for acronym in acronyms}
        # A definition that is no candidate, or does not spell the acronym, is still a rival meaning.
        unexplained = acronyms.intersection(word.key for before, word in pairwise(words) if before.text == "(")
        for phrase, key in enumerate(candidates.keys):
            start, end = candidates.span(phrase)
            for acronym in acronyms.intersection(acronyms_of(words[start:end])) if key[0] in initials else ():
                after = ([word.key for word in words[stop : stop + 2]] for _, stop in candidates.spans(phrase))
                if ["(", acronym] in after:
                    self._long_forms[acronym][key] += _DEFINITION
                    unexplained.discard(acronym)
                elif len(acronym) > 2 or (words[start].text.istitle() and words[end - 1].text.istitle()):
                    self._long_forms[acronym][key] += 1
        for acronym in unexplained:
            self._long_forms[acronym][""] += _DEFINITION

    def _is_generic(self, count: _Count) -> bool:
        is_everywhere = self.documents >= _ENOUGH_TO_JUDGE and count.documents > EVERYWHERE * self.documents
        return is_everywhere and count.weight / count.documents < _SELDOM_A_TOPIC


def _usual(labels: list[str]) -> str:
    """The commonest spelling, in the commonest of its cases."""
    spelling = Counter(map(str.lower, labels)).most_common(1)[0][0]
    return Counter(label for label in labels if label.lower() == spelling).most_common(1)[0][0]
