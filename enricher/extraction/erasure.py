"""The terms that a profile took from its documents, and the profile without some of them."""

from collections.abc import Callable, Collection, Iterator
from dataclasses import replace
from functools import cache
from typing import Any

from enricher.entities.mentions import keys_of
from enricher.extraction.extractor import Extractor
from enricher.extraction.term_counts import Term
from enricher.profile.profile import Profile
from enricher.profile.topics import ANY_LANGUAGE, HEADING_JOINER, Topic, TopicModel
from enricher.rules.rules import loose_key
from enricher.subjects.scheme import load_scheme, split_qualifier
from enricher.topics.editions.draft import Draft
from enricher.topics.label_words import LabelWords
from enricher.topics.tree import SEPARATOR

# Is told each term, and how it is written if that is known. It answers whether the term stays.
Keeps = Callable[[Term, str | None], bool]


class Eraser:
    """One pass over the parts both lists the terms and erases them, so that the two cannot disagree."""

    def __init__(self, profile: Profile, extractor: Extractor) -> None:
        self._profile = profile
        self._label_words = cache(lambda language: LabelWords(extractor.lexicon(language)))
        self._keeps: Keeps = lambda _term, _written: True
        # After `without`: whether a term that is gone had been written in place of one that stays, as a full name is
        # for a surname. Documents that never held it may then show it.
        self.had_stood_in = False

    def terms(self) -> dict[Term, str | None]:
        """Each with how it is written, if the profile shows that."""
        found: dict[Term, str | None] = {}

        def note(term: Term, written: str | None) -> bool:
            found[term] = found.get(term) or written
            return True

        self._erase(note)
        for language in self._profile.languages:
            for phrase in self._profile.phrases(language).values():
                for word in self._label_words(language).of(phrase.label):
                    for term in {Term("stem", word.stem), Term("stem", word.topic_stem)} & found.keys():
                        note(term, word.text)
        return found

    def without(self, gone: Collection[Term]) -> Profile:
        erased = set()

        def keeps(term: Term, _: str | None) -> bool:
            if term in gone:
                erased.add(term)
            return term not in gone

        draft = self._erase(keeps)
        return draft.finished(keeps_history=False) if erased else self._profile

    def _erase(self, keeps: Keeps) -> Draft:
        self._keeps = keeps
        draft = Draft(self._profile)
        for language in self._profile.languages:
            self._erase_phrases(draft.parts, language)
            self._erase_words(draft.parts, language)
        for name in [name for name in draft.parts if name.endswith("/associations.json")]:
            stems = draft.parts[name]["stems"]
            rows = self._blank(stems)
            draft.parts[name.removesuffix(".json") + "/of_stems.npy"][rows] = 0
        # The user's own vocabulary stays whole.
        if not draft.topic_list.vocabulary:
            self._erase_listed_topics(draft)
        for model in draft.models:
            self._erase_topics_of(model, draft)
        return draft

    def _erase_phrases(self, parts: dict[str, Any], language: str) -> None:
        phrases = parts.get(f"{language}/phrases.json", {})
        _filter(phrases, lambda key, row: self._keeps(Term("phrase", key), row[0]))
        for name in ("acronyms", "full_names"):
            _filter(parts.get(f"{language}/{name}.json", {}), self._keeps_short_form)

        def keeps_name(key: str, row: list[str]) -> bool:
            words, label = self._label_words(language), row[0]
            # "United States" for "US" came with us, so no document need spell it out.
            if label in words.lexicon.language.short_names.values():
                return True
            # A name's key keeps the plurals and the national spellings that a phrase's key has lost.
            written = _as_in_label(key, label)
            short = words.key(written) if written else key.replace(" ", "")
            return self._keeps_short_form(short, words.key(label), written or key, label)

        _filter(parts.get(f"{language}/names.json", {}), keeps_name)

    def _keeps_short_form(
        self, short: str, full: str | None, as_short: str | None = None, as_full: str | None = None
    ) -> bool:
        keeps_short = self._keeps(Term("phrase", short), as_short)
        keeps_full = full is None or self._keeps(Term("phrase", full), as_full)
        self.had_stood_in |= keeps_short and not keeps_full
        return keeps_short and keeps_full

    def _erase_words(self, parts: dict[str, Any], language: str) -> None:
        """In the parts that only some methods read, and in the collection's own vectors."""

        def keeps(stem: str, _: object = None) -> bool:
            return self._keeps(Term("stem", stem), None)

        words = parts.get(f"{language}/words.json", {})
        neighbours = parts.get(f"{language}/neighbours.json", {})
        rows = parts.get(f"{language}/topics.json", {})
        for by_stem in (words.get("documents", {}), words.get("occurrences", {}), neighbours.get("idf", {}), rows):
            _filter(by_stem, keeps)
        for neighbourhood in neighbours.get("neighbourhoods", ()):
            _filter(neighbourhood["centre"], keeps)
            neighbourhood["pairs"] = [pair for pair in neighbourhood["pairs"] if all([*map(keeps, pair[:2])])]
        if trained := parts.get(f"{language}/vector_words.json"):
            kept = [row for row, word in enumerate(trained) if keeps(word)]
            parts[f"{language}/vector_words.json"] = [trained[row] for row in kept]
            parts[f"{language}/vectors.npy"] = parts[f"{language}/vectors.npy"][kept]

    def _blank(self, stems: list[str]) -> list[int]:
        """Returns their rows. The others keep theirs."""
        rows = [row for row, stem in enumerate(stems) if stem and not self._keeps(Term("stem", stem), None)]
        for row in rows:
            stems[row] = ""
        return rows

    def _erase_listed_topics(self, draft: Draft) -> None:
        left = [self._what_is_left(topic) for topic in draft.topics]
        draft.topic_list.topics = [new or old for new, old in zip(left, draft.topics, strict=True)]
        draft.drop({index for index, topic in enumerate(left) if topic is None})
        listed = {topic.label for topic in draft.topics}
        languages = [ANY_LANGUAGE] if draft.topic_list.tags_field else list(self._profile.languages)
        for topic in draft.topics:
            former = {*topic.former_labels, *(step for path in topic.former_paths for step in path.split(SEPARATOR))}
            erased = {label for label in former - listed if not self._keeps_label(label, languages)}
            topic.former_labels = [label for label in topic.former_labels if label not in erased]
            topic.former_paths = [path for path in topic.former_paths if erased.isdisjoint(path.split(SEPARATOR))]

    def _erase_topics_of(self, model: TopicModel, draft: Draft) -> None:
        """An erased topic leaves a blank, so that the others keep their indices."""
        gone = set()
        users_own = {topic.stable_id for topic in draft.topics} if draft.topic_list.vocabulary else set()
        for index, topic in enumerate(model.topics):
            if users_own.intersection([topic.stable_id, model.gives[index]]):
                continue
            left = self._what_is_left(replace(topic, former_labels=[], former_paths=[]))
            model.topics[index] = left or Topic("", {})
            if left is None:
                gone.add(index)
                model.gives[index] = None
        if gone:
            draft.remove_columns(model, gone)

    def _what_is_left(self, topic: Topic) -> Topic | None:
        """None if its label goes, or all the ways to write it."""
        if not topic.forms:
            # A heading may be named after the topics beneath it.
            members = topic.label.split(HEADING_JOINER) if HEADING_JOINER in topic.label and not topic.is_coined else []
            verdicts = [self._keeps_label(member, self._profile.languages) for member in members]
            return topic if all(verdicts) else None
        forms = {}
        for code, own in topic.forms.items():
            coined = own[0] if topic.is_coined else None
            forms[code] = [form for form in own if form == coined or self._keeps_form(form, code)]
        erased = {loose_key(form) for code, own in topic.forms.items() for form in own if form not in forms[code]}
        kept = {loose_key(form) for own in forms.values() for form in own}
        if not kept or loose_key(topic.label) in erased - kept:
            return None
        related = {
            code: replace(
                terms, cues=[cue for cue in terms.cues if cue in _scheme_cues() or self._keeps_form(cue, code)]
            )
            for code, terms in topic.related.items()
        }
        return replace(topic, forms={code: own for code, own in forms.items() if own}, related=related)

    def _keeps_label(self, label: str, languages: Collection[str]) -> bool:
        """For a label whose topic we do not have."""
        members = label.split(HEADING_JOINER)
        verdicts = [[self._keeps_form(member, code) for code in languages] for member in members]
        return is_a_subject(label) or all(map(any, verdicts))

    def _keeps_form(self, form: str, language: str) -> bool:
        if language == ANY_LANGUAGE:
            return self._keeps(Term("tag", loose_key(form)), form)
        if language not in self._profile.languages or is_a_subject(form):
            return True
        return self._keeps(Term("phrase", self._label_words(language).key(form)), form)


def _as_in_label(key: str, label: str) -> str | None:
    """How a name's label writes the key, if that is all of it, its end, or its first and last word."""
    words = label.split()
    forms = [" ".join(words[start:]) for start in range(len(words))]
    forms.append(" ".join(words[:1] + words[-1:]))
    return next((form for form in forms if " ".join(keys_of(form)) == key), None)


def _filter(entries: dict[str, Any], keeps: Callable[[str, Any], bool]) -> None:
    for key in [key for key, value in entries.items() if not keeps(key, value)]:
        del entries[key]


def is_a_subject(label: str) -> bool:
    """The scheme's subjects came with us, and say nothing of anybody."""
    return _plain_key(label) in _subject_keys()


@cache
def _subject_keys() -> frozenset[str]:
    def forms() -> Iterator[str]:
        for subject in load_scheme():
            for wording in subject.wordings.values():
                yield from (wording.label, *wording.forms)

    return frozenset(map(_plain_key, forms()))


def _plain_key(label: str) -> str:
    return loose_key(split_qualifier(label)[0].lower())


@cache
def _scheme_cues() -> frozenset[str]:
    """Any other cue was taken from the documents."""
    return frozenset(cue for one in load_scheme() for code in one.wordings for cue in one.related_terms(code).cues)
