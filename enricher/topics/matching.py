"""Find where a document mentions the topics of a list, by the stems of their labels."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache

import numpy as np

from enricher.nlp.lexicon import Lexicon
from enricher.nlp.vectors import normalise
from enricher.nlp.words import FUNCTION_WORDS, NON_WORDS, Kind, Word
from enricher.preprocess.characters import plain_characters
from enricher.profile.topics import Topic
from enricher.topics.document_features import DocumentFeatures

# Of a longer label, only so many words are compared one by one.
WORDS_OF_A_LABEL = 4
# As in "Acre (Brazil)".
_QUALIFIER = re.compile(r"\s*\([^()]*\)\s*$")


@dataclass(slots=True)
class Mentions:
    """Of one topic in one document."""

    form: int
    first: int
    count: int = 0
    # Those with the label's own words, and not only its stems.
    exact: int = 0
    # Those that are not inside a longer label's mention.
    apart: int = 0
    score: float = 0


class Matcher:
    """The labels of a list in one language. Each way to write a topic is a form."""

    def __init__(self, topics: Sequence[Topic], lexicon: Lexicon) -> None:
        self.lexicon = lexicon
        self.texts: list[str] = []
        self.topic_of: list[int] = []
        # Each topic's first form, or -1 if it has none in this language.
        self.usual_form = np.full(len(topics), -1)
        # The stems of the labels' content words, numbered from 1, and for each form those of its own, padded with 0.
        self.stem_numbers: dict[str, int] = {}
        self._keys: list[str] = []
        self._forms_by_stems: dict[str, list[int]] = {}
        self._unfinished: set[str] = set()
        self._words_of = cache(lexicon.bare_words)
        content = [self._add(text, place) for place, topic in enumerate(topics) for text in self._texts_of(topic)]
        self.form_stems = np.zeros((len(content), WORDS_OF_A_LABEL), np.intp)
        rarity = np.zeros(self.form_stems.shape, np.float32)
        for form, words in enumerate(content):
            numbers = [self.stem_numbers.setdefault(word.topic_stem, len(self.stem_numbers) + 1) for word in words]
            self.form_stems[form] = numbers + numbers[-1:] * (WORDS_OF_A_LABEL - len(words)) if words else 0
            rarity[form, : len(words)] = [min(max(7 - word.zipf, 0.5), 5) for word in words]
        # Each word's share of its form, by how much it says; then the form's length, and its commonest word's rarity.
        self.shares = rarity / np.maximum(rarity.sum(axis=1, keepdims=True), 1e-6)
        self.lengths = (rarity > 0).sum(axis=1).astype(np.float32)
        self.rarity = rarity.max(axis=1, initial=0)
        self.vectors = self._vectors(content)
        vague = lexicon.language.vague_words
        self.is_vague = np.array([all(word.singular in vague for word in words) for words in content])
        self.is_usual = np.isin(np.arange(len(content)), self.usual_form)
        del self._words_of

    def mentions(self, reading: DocumentFeatures) -> dict[int, Mentions]:
        """By topic. Mentions may overlap: "olive oil" mentions oil too."""
        stems, keys, found = reading.stems, reading.keys, dict[int, Mentions]()
        forms_of, unfinished, last = self._forms_by_stems.get, self._unfinished, len(reading.stems)
        reach = 0
        for start, joined in enumerate(stems):
            if joined not in unfinished and not forms_of(joined):
                continue
            longest, longest_end, end = list[Mentions](), 0, start + 1
            while True:
                if forms := forms_of(joined):
                    key = "".join(keys[start:end])
                    # Of labels that share their stems, as "animal" and "animation" do, the very one is meant.
                    meant = (
                        forms if len(forms) == 1 else [form for form in forms if self._keys[form] == key] or forms[:1]
                    )
                    longest, longest_end = [self._count(found, form, start, key, reading) for form in meant], end
                if joined not in unfinished or end == last:
                    break
                joined, end = joined + stems[end], end + 1
            for one in longest if longest_end > reach else ():
                one.apart += 1
            reach = max(reach, longest_end)
        return found

    def _count(
        self, found: dict[int, Mentions], form: int, start: int, key: str, reading: DocumentFeatures
    ) -> Mentions:
        one = found.get(self.topic_of[form]) or found.setdefault(self.topic_of[form], Mentions(form, start))
        one.count += 1
        one.exact += key == self._keys[form]
        one.score = max(one.score, reading.scores.get(key, 0))
        return one

    def _texts_of(self, topic: Topic) -> list[str]:
        return list(
            dict.fromkeys(_QUALIFIER.sub("", text) or text for text in topic.forms_in(self.lexicon.language.code))
        )

    def _add(self, text: str, topic: int) -> list[Word]:
        """Returns the form's content words."""
        form, chunks = len(self.texts), plain_characters(text).split()
        words = [word for chunk in chunks for word in self._words_of(chunk)]
        if len(words) == 1 and words[0].kind == Kind.STOP:
            # A list in lower case may mean IT or the US.
            words = self._words_of(chunks[0].upper())
        self.texts.append(text)
        self.topic_of.append(topic)
        self._keys.append("".join(word.key for word in words))
        self.usual_form[topic] = form if self.usual_form[topic] < 0 else self.usual_form[topic]
        stems = [word.topic_stem for word in words]
        forms = self._forms_by_stems.setdefault("".join(stems), [])
        if stems and not any((self.topic_of[other], self._keys[other]) == (topic, self._keys[form]) for other in forms):
            forms.append(form)
        self._unfinished.update("".join(stems[:length]) for length in range(1, len(stems)))
        return [word for word in words if word.kind not in FUNCTION_WORDS | NON_WORDS][-WORDS_OF_A_LABEL:]

    def _vectors(self, content: list[list[Word]]) -> np.ndarray:
        vectors = self.lexicon.vectors
        distinct = {word.lower: word for words in content for word in words}
        rows = {lower: row for row, lower in enumerate(distinct)}
        table = vectors.gather([vectors.find(word.lower, word.singular) for word in distinct.values()])
        sums = np.zeros((len(content), vectors.matrix.shape[1]), np.float32)
        for place in range(WORDS_OF_A_LABEL):
            forms = [form for form, words in enumerate(content) if len(words) > place]
            sums[forms] += table[[rows[content[form][place].lower] for form in forms]] * self.shares[forms, place, None]
        return normalise(sums)
