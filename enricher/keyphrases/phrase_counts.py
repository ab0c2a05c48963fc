"""Count, over a sample in one language, what the profile says of phrases and acronyms."""

from collections import Counter, defaultdict
from dataclasses import dataclass, field

from enricher.keyphrases.phrase_uses import VOTES, DocumentPhrases
from enricher.profile.profile import EVERYWHERE, MIN_DOCUMENT_FREQUENCY, SharedPhrase

_MOST_PHRASES = 400_000
# An acronym is joined to the long form that has this share of the evidence.
_UNAMBIGUOUS = 0.8
_LEAST_EVIDENCE = 3
# A phrase is generic if it is in most documents, and seldom what one is about.
_SELDOM_A_TOPIC = 0.1
_ENOUGH_TO_JUDGE = 100
_FEWEST_IN_LOWER_CASE = 2
_MOSTLY = 0.5
_MOSTLY_IN_NAMES = 0.7


@dataclass(slots=True)
class _Count:
    documents: int = 0
    occurrences: int = 0
    weight: float = 0
    as_acronym: int = 0
    as_word: int = 0
    in_a_name: int = 0
    in_a_list: int = 0
    labels: list[str] = field(default_factory=list)

    @property
    def has_idle_capital(self) -> bool:
        """Prose writes it in lower case, and its capitals are mostly those of lists."""
        return self.as_word >= _FEWEST_IN_LOWER_CASE and self.in_a_list > _MOSTLY * (self.documents - self.as_word)


class PhraseCounts:
    def __init__(self) -> None:
        self.documents = 0
        # A phrase that was seen once is only its weight, since most are never seen again.
        self._once: dict[str, tuple[int, float]] = {}
        self._counts: dict[str, _Count] = {}
        self._long_forms: dict[str, Counter[str]] = defaultdict(Counter)
        self._full_names: dict[str, Counter[str]] = defaultdict(Counter)

    def add(self, seen: DocumentPhrases) -> None:
        self.documents += 1
        for key, occurrences, score, label, as_acronym, as_word, in_a_name, in_a_list in seen.uses:
            if key not in self._counts and key not in self._once:
                self._once[key] = (occurrences, score)
                continue
            if key in self._once:
                self._counts[key] = _Count(1, *self._once.pop(key))
            count = self._counts[key]
            count.documents += 1
            count.occurrences += occurrences
            count.weight += score
            count.as_acronym += as_acronym
            count.as_word += as_word
            count.in_a_name += in_a_name
            count.in_a_list += in_a_list
            # The capital in "Workers Union" says little about how "union" is written.
            most_labels = 1 if in_a_name else 3 * VOTES
            if label and len(count.labels) < most_labels:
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
        joined: dict[str, str | None] = {}
        for key, count in self._counts.items():
            if count.as_word > count.as_acronym >= MIN_DOCUMENT_FREQUENCY - 1:
                joined[key] = None
        for acronym, evidence in self._long_forms.items():
            long_form, votes = evidence.most_common(1)[0]
            is_shared = all(self._documents(key) >= MIN_DOCUMENT_FREQUENCY for key in (acronym, long_form))
            if is_shared and votes >= max(_LEAST_EVIDENCE, _UNAMBIGUOUS * evidence.total()):
                joined[acronym] = long_form
        return joined

    def full_names(self) -> dict[str, str]:
        """The names that are mostly the end of one longer name, as "bin Laden" is of "Osama bin Laden"."""
        joined = {}
        for short, evidence in self._full_names.items():
            full, votes = evidence.most_common(1)[0]
            least = max(MIN_DOCUMENT_FREQUENCY, _UNAMBIGUOUS * evidence.total(), _MOSTLY * self._documents(short))
            if votes >= least and self._documents(full) >= MIN_DOCUMENT_FREQUENCY:
                joined[short] = full
        return joined

    def phrases(self) -> dict[str, SharedPhrase]:
        shared = {}
        for key, count in self._counts.items():
            if count.documents < MIN_DOCUMENT_FREQUENCY or not count.labels:
                continue
            label = _usual(count.labels)
            if count.has_idle_capital:
                label = label.lower()
            weight = round(count.weight, 2)
            shared[key] = SharedPhrase(label, count.documents, count.occurrences, weight, self._is_generic(count))
        return shared

    def parts_of_names(self) -> set[str]:
        """The keys of the words and names that are seldom met outside a longer name."""
        parts = set()
        for key, count in self._counts.items():
            is_mostly_in_names = count.in_a_name > _MOSTLY_IN_NAMES * (count.documents - 1)
            if is_mostly_in_names and not any(" " in label and label.islower() for label in count.labels):
                parts.add(key)
        return parts

    def _documents(self, key: str) -> int:
        return self._counts[key].documents if key in self._counts else 0

    def _is_generic(self, count: _Count) -> bool:
        is_everywhere = self.documents >= _ENOUGH_TO_JUDGE and count.documents > EVERYWHERE * self.documents
        return is_everywhere and count.weight / count.documents < _SELDOM_A_TOPIC


def _usual(labels: list[str]) -> str:
    """The commonest spelling, in the commonest of its cases."""
    spelling = Counter(map(str.lower, labels)).most_common(1)[0][0]
    return Counter(label for label in labels if label.lower() == spelling).most_common(1)[0][0]
