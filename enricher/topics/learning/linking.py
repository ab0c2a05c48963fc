"""Link the topics of a user's list to the scheme's subjects, from which they borrow cues and synonyms."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from functools import lru_cache

import numpy as np

from enricher.profile.topics import RelatedTerms, Topic
from enricher.subjects.scheme import Subject, load_scheme, split_qualifier
from enricher.topics.cues import CueIndex
from enricher.topics.document_features import DocumentFeatures
from enricher.topics.label_words import LabelWords, content_words
from enricher.topics.learning.corpus import Corpus

# The cosine at which a qualifier, or a broader topic's label, shows which sense is meant.
_SAME_FIELD = 0.3
# A sample bears a sense out if this share of the documents with the label have a cue too, and far fewer of the others.
_WITH_A_CUE = 0.3
_LIFT = 1.5
_DOCUMENTS_COMPARED = 3000


def find_subjects(topics: Sequence[Topic], corpus: Corpus) -> dict[int, Subject]:
    """The subject that each topic surely means, where there is one."""
    language = corpus.language
    label_words = corpus.label_words
    by_key = subjects_by_key(label_words)
    links: dict[int, Subject] = {}
    doubtful: list[tuple[int, str, Subject]] = []
    for index, topic in enumerate(topics):
        label, senses = _senses(topic, by_key, label_words)
        if len(senses) == 1 and not _is_ambiguous(topic, label, senses[0], label_words):
            links[index] = senses[0]
        elif senses and (context := _context(topic, topics, language)):
            if subject := _sense_in_context(context, senses, label_words):
                links[index] = subject
        else:
            doubtful += [(index, label, subject) for subject in senses]
    return links | _senses_in_sample(doubtful, corpus.documents[:_DOCUMENTS_COMPARED], label_words)


def link_to_scheme(topics: Sequence[Topic], links: dict[int, Subject], label_words: LabelWords) -> list[Topic]:
    """The same topics, with related terms in this language where one of the scheme's subjects is surely meant."""
    language = label_words.lexicon.language.code
    by_key = subjects_by_key(label_words)
    taken = {label_words.key(split_qualifier(form)[0]) for topic in topics for form in topic.forms_in(language)}
    linked = [replace(topic, related=_without(topic.related, language)) for topic in topics]
    for index, subject in sorted(links.items()):
        terms = subject.related_terms(language)
        for form in subject.wordings[language].forms:
            if label_words.key(form) not in taken:
                taken.add(label_words.key(form))
                terms.synonyms.append(form)
        ambiguous = set(map(label_words.key, terms.ambiguous))
        own_forms = [split_qualifier(form)[0] for form in topics[index].forms_in(language)]
        terms.ambiguous = [form for form in own_forms + terms.synonyms if label_words.key(form) in ambiguous]
        linked[index].related[language] = terms
    for index, topic in enumerate(linked):
        # "Mercury (element)" is no subject of the scheme's, but its qualifier is.
        fields = by_key.get(label_words.key(split_qualifier(topic.label)[1]), [])
        if index not in links and len(fields) == 1:
            topic.related[language] = RelatedTerms(cues=fields[0].wordings[language].cues)
    return linked


@lru_cache(maxsize=1)
def subjects_by_key(label_words: LabelWords) -> dict[str, list[Subject]]:
    """The subjects that each label or synonym may mean."""
    language = label_words.lexicon.language.code
    by_key = defaultdict(list)
    for subject in load_scheme():
        if wording := subject.wordings.get(language):
            for key in dict.fromkeys(map(label_words.key, wording.forms)):
                by_key[key].append(subject)
    return dict(by_key)


def _without(related: dict[str, RelatedTerms], language: str) -> dict[str, RelatedTerms]:
    return {code: terms for code, terms in related.items() if code != language}


def _senses(topic: Topic, by_key: dict[str, list[Subject]], label_words: LabelWords) -> tuple[str, list[Subject]]:
    """The first of the topic's forms that the scheme has, and what it may mean there."""
    for form in topic.forms_in(label_words.lexicon.language.code):
        label = split_qualifier(form)[0]
        if senses := by_key.get(label_words.key(label)):
            return label, senses
    return topic.label, []


def _is_ambiguous(topic: Topic, label: str, subject: Subject, label_words: LabelWords) -> bool:
    wording = subject.wordings[label_words.lexicon.language.code]
    has_qualifier = bool(split_qualifier(topic.label)[1]) and " " not in label
    return has_qualifier or label_words.key(label) in map(label_words.key, wording.ambiguous)


def _context(topic: Topic, topics: Sequence[Topic], language: str) -> str:
    """What the list itself says of a topic's sense: its qualifier, or else its broader topics."""
    if qualifier := split_qualifier(topic.label)[1]:
        return qualifier
    return " ".join(form for parent in topic.broader for form in topics[parent].forms_in(language)[:1])


def _sense_in_context(context: str, senses: list[Subject], label_words: LabelWords) -> Subject | None:
    language = label_words.lexicon.language.code
    wanted = label_words.vectors([content_words(label_words.of(context))])[0]
    closeness = []
    for subject in senses:
        wordings = [one.wordings[language] for one in subject.ancestors() if language in one.wordings]
        texts = [split_qualifier(subject.name)[1], " ".join(subject.wordings[language].cues)]
        texts += [wording.label for wording in wordings]
        vectors = label_words.vectors([content_words(label_words.of(text)) for text in texts])
        closeness.append((vectors @ wanted).max())
    best = int(np.argmax(closeness))
    return senses[best] if closeness[best] > _SAME_FIELD else None


def _senses_in_sample(
    doubtful: list[tuple[int, str, Subject]], sample: Sequence[DocumentFeatures], label_words: LabelWords
) -> dict[int, Subject]:
    """One sense for each collection: the one whose cues come with the label most often."""
    if not doubtful or not sample:
        return {}
    language = label_words.lexicon.language.code
    related = [subject.related_terms(language) for _, _, subject in doubtful]
    has_label = CueIndex([[label] for _, label, _ in doubtful], label_words).count(sample).distinct > 0
    has_cue = CueIndex([terms.cues + terms.narrower for terms in related], label_words).count(sample).distinct > 0
    shares = (has_label & has_cue).sum(axis=0) / (has_label.sum(axis=0) + 1)
    is_borne_out = (shares >= _WITH_A_CUE) & ((shares > _LIFT * has_cue.mean(axis=0)) | (shares > 0.7))
    links = {}
    for row in np.argsort(shares - has_cue.mean(axis=0), kind="stable").tolist():
        if is_borne_out[row]:
            index, _, subject = doubtful[row]
            links[index] = subject
    return links
