"""Find where a document mentions the topics of a list, by the stems of their labels."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import compress

import numpy as np

from enricher.nlp.lexicon import Lexicon
from enricher.nlp.rarity import word_rarity
from enricher.nlp.vectors import normalise
from enricher.nlp.words import Kind, Word
from enricher.profile.topics import RelatedTerms, Topic
from enricher.subjects.scheme import split_qualifier
from enricher.topics.cues import CueIndex
from enricher.topics.document_features import Case, DocumentFeatures
from enricher.topics.label_words import LabelWords, content_words

# Of a longer label, only so many words are compared one by one.
WORDS_OF_A_LABEL = 4
# The cosine above which two words with one stem are of one family. "University" and "universe" are not.
_SAME_FAMILY = 0.55
# A list's capitals mark names only if this share of its labels is in lower case, and not all.
_LOWER_CASE_SHARE = 0.2


@dataclass(slots=True)
class Mentions:
    """Of one topic in one document."""

    form: int
    first: int
    # Where each starts and ends, and its form.
    spans: list[tuple[int, int]]
    forms: list[int]
    # Those with the label's own words, and not only its stems.
    exact: int = 0
    # Those that are not inside a longer label's mention.
    apart: int = 0
    # Those of a form that has no other sense.
    unambiguous: int = 0
    # Those whose capitals show the label's sense, and those whose capitals show another.
    right_case: int = 0
    wrong_case: int = 0
    score: float = 0


class Matcher:
    """The labels of a list in one language. Each way to write a topic is a form."""

    def __init__(self, topics: Sequence[Topic], lexicon: Lexicon, label_words: LabelWords | None = None) -> None:
        self.lexicon = lexicon
        label_words = label_words or LabelWords(lexicon)
        # Of each form.
        self.texts: list[str] = []
        self.topic_of: list[int] = []
        self.cases: list[Case | None] = []
        self.is_ambiguous: list[bool] = []
        self._keys: list[tuple[str, ...]] = []
        self._joined_keys: list[str] = []
        # Each topic's first form, or -1 if it has none in this language.
        self.usual_form = np.full(len(topics), -1)
        self.needs_mention = np.array([topic.needs_mention for topic in topics], bool)
        self._forms_by_stems: dict[str, list[int]] = {}
        self._prefixes: set[str] = set()
        # The topics whose label is another word in lower case, as "AIDS" is, by that word's stem.
        self._homographs: dict[str, set[int]] = {}
        self._is_same_family = lru_cache(50_000)(self._compare_words)

        code = lexicon.language.code
        related = [topic.related.get(code) or RelatedTerms() for topic in topics]
        contents = self._add_forms(topics, related, label_words)
        self._openings = self._prefixes.union(self._forms_by_stems)
        self._describe_forms(contents)
        self.vectors = label_words.vectors(contents)
        self.cues = CueIndex([terms.cues for terms in related], label_words)
        self.narrower = CueIndex([terms.narrower for terms in related], label_words)
        # Each topic's context is what its cues and its qualifier mean. It tells the topic's sense.
        contexts = []
        for topic, terms in zip(topics, related, strict=True):
            qualifiers = [split_qualifier(form)[1] for form in topic.forms_in(code)]
            contexts.append([word for text in terms.cues + qualifiers for word in content_words(label_words.of(text))])
        self.contexts = label_words.vectors(contexts)
        self.has_context = np.array([bool(words) for words in contexts], bool)
        # A topic's meaning is that of its label, its context and its narrower subjects together.
        below = [[word for text in terms.narrower for word in content_words(label_words.of(text))] for terms in related]
        labels = np.pad(self.vectors, ((0, 1), (0, 0)))[self.usual_form]
        self.meanings = normalise(labels + self.contexts + np.float32(0.7) * label_words.vectors(below))

    def mentions(self, document: DocumentFeatures) -> tuple[dict[int, Mentions], set[int]]:
        """The mentions by topic, and the topics whose stems occur in an unrelated word.

        Mentions may overlap: "olive oil" mentions oil too.
        """
        stems = document.stems
        forms_by_stems = self._forms_by_stems
        prefixes = self._prefixes
        found: dict[int, Mentions] = {}
        unrelated: set[int] = set()
        if self._homographs:
            for stem in self._homographs.keys() & document.terms:
                unrelated |= self._homographs[stem]
        covered_to = 0
        for start, joined in compress(enumerate(stems), map(self._openings.__contains__, stems)):
            longest: list[Mentions] = []
            longest_end = 0
            for end in range(start + 1, len(stems) + 1):
                forms = forms_by_stems.get(joined)
                if forms and (counted := self._count(document, start, end, forms, found, unrelated)):
                    longest, longest_end = counted, end
                if joined not in prefixes or end == len(stems):
                    break
                joined += stems[end]
            if longest_end > covered_to:
                covered_to = longest_end
                for mentions in longest:
                    mentions.apart += 1
        return found, unrelated

    def _count(
        self,
        document: DocumentFeatures,
        start: int,
        end: int,
        forms: list[int],
        found: dict[int, Mentions],
        unrelated: set[int],
    ) -> list[Mentions]:
        key = "".join(document.keys[start:end])
        # Of labels that share their stems, as "animal" and "animation" do, the very one is meant.
        exact = [form for form in forms if self._joined_keys[form] == key]
        if not exact and not self._is_same_family(forms[0], tuple(document.keys[start:end])):
            unrelated.update(self.topic_of[form] for form in forms)
            return []
        counted = []
        for form in exact or forms[:1]:
            topic = self.topic_of[form]
            mentions = found.get(topic)
            if mentions is None:
                mentions = found[topic] = Mentions(form, start, [], [])
            elif end <= mentions.spans[-1][1]:
                # "Arafat" in "Yasser Arafat" is no second mention.
                continue
            mentions.spans.append((start, end))
            mentions.forms.append(form)
            mentions.exact += bool(exact)
            mentions.unambiguous += not self.is_ambiguous[form]
            mentions.score = max(mentions.score, document.scores.get(key, 0))
            wanted = self.cases[form]
            if wanted is None or document.cases[start] == wanted:
                mentions.right_case += 1
            elif document.cases[start] != Case.UNKNOWN or wanted == Case.UPPER:
                mentions.wrong_case += 1
            counted.append(mentions)
        return counted

    def _compare_words(self, form: int, keys: tuple[str, ...]) -> bool:
        """Whether words that have a form's stems are inflections or derivations of its words."""
        if len(keys) != 1 or len(self._keys[form]) != 1:
            return True
        vectors = self.lexicon.vectors
        one = vectors.rows.get(keys[0])
        other = vectors.rows.get(self._keys[form][0])
        if one is None or other is None:
            return True
        return bool(vectors.matrix[one] @ vectors.matrix[other] > _SAME_FAMILY)

    def _add_forms(
        self, topics: Sequence[Topic], related: Sequence[RelatedTerms], label_words: LabelWords
    ) -> list[list[Word]]:
        """Returns each form's content words."""
        code = self.lexicon.language.code
        telling_cases = _telling_cases(topics, self.lexicon)
        contents = []
        for index, (topic, terms) in enumerate(zip(topics, related, strict=True)):
            keys = set()
            for written in [*topic.forms_in(code), *terms.synonyms]:
                text, qualifier = split_qualifier(written)
                words = label_words.of(text)
                key = (label_words.key(text), label_words.stems(text))
                if key in keys:
                    continue
                keys.add(key)
                self._add_form(text, index, words)
                if len(words) == 1 and (lower := label_words.stems(text.lower())) != label_words.stems(text):
                    self._homographs.setdefault(lower, set()).add(index)
                case = self._wanted_case(words, telling_cases)
                # As in an encyclopedia's titles, the capital before a qualifier may be a mere style.
                self.cases.append(None if qualifier and case == Case.CAPITAL else case)
                self.is_ambiguous.append(bool(qualifier) or text in terms.ambiguous)
                contents.append(content_words(words)[-WORDS_OF_A_LABEL:])
        return contents

    def _add_form(self, text: str, topic: int, words: list[Word]) -> None:
        form = len(self.texts)
        self.texts.append(text)
        self.topic_of.append(topic)
        self._keys.append(tuple(word.key for word in words))
        self._joined_keys.append("".join(self._keys[form]))
        if self.usual_form[topic] < 0:
            self.usual_form[topic] = form
        stems = [word.topic_stem for word in words]
        if stems:
            self._forms_by_stems.setdefault("".join(stems), []).append(form)
        self._prefixes.update("".join(stems[:length]) for length in range(1, len(stems)))

    def _wanted_case(self, words: list[Word], telling_cases: set[Case]) -> Case | None:
        """The case that tells this form from another word with its letters: "ACT" from "act", "Apple" from "apple"."""
        if len(words) != 1 or words[0].singular not in self.lexicon.inflection.ordinary_words:
            return None
        case = Case.LOWER if words[0].text.islower() else Case.CAPITAL
        if words[0].kind == Kind.ACRONYM:
            case = Case.UPPER
        return case if case in telling_cases else None

    def _describe_forms(self, contents: list[list[Word]]) -> None:
        # The stems of the labels' content words, numbered from 1, and for each form those of its own.
        self.stem_numbers: dict[str, int] = {}
        self.form_stems = np.zeros((len(contents), WORDS_OF_A_LABEL), np.intp)
        zipf = np.full(self.form_stems.shape, np.nan, np.float32)
        for form, words in enumerate(contents):
            numbers = [self.stem_numbers.setdefault(word.topic_stem, len(self.stem_numbers) + 1) for word in words]
            if words:
                # Padded with its last word, which changes no minimum and has no share in a mean.
                self.form_stems[form] = numbers + numbers[-1:] * (WORDS_OF_A_LABEL - len(words))
                zipf[form, : len(words)] = [word.zipf for word in words]
        rarity = np.nan_to_num(word_rarity(zipf))
        # Each word's share of its form, by how much it says; then the form's length, and its rarest word's rarity.
        self.shares = rarity / np.maximum(rarity.sum(axis=1, keepdims=True), 1e-6)
        self.lengths = (rarity > 0).sum(axis=1).astype(np.float32)
        self.rarity = rarity.max(axis=1, initial=0)
        vague = self.lexicon.language.vague_words
        self.is_vague = np.array([all(word.singular in vague for word in words) for words in contents], bool)
        self.is_usual = np.isin(np.arange(len(contents)), self.usual_form)


def _telling_cases(topics: Sequence[Topic], lexicon: Lexicon) -> set[Case]:
    """The cases that mean something in this list. One that capitalises every label, or none, says nothing by it."""
    labels = [forms[0] for topic in topics if (forms := topic.forms_in(lexicon.language.code))]
    cases = set()
    if sum(label.isupper() for label in labels) < len(labels) / 2:
        cases.add(Case.UPPER)
    in_lower_case = sum(label.islower() for label in labels)
    if _LOWER_CASE_SHARE * len(labels) <= in_lower_case < len(labels) and not lexicon.language.capitalises_nouns:
        cases |= {Case.LOWER, Case.CAPITAL}
    return cases
