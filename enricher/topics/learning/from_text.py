"""Learn a list of topics from the text alone."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from scipy import sparse

from enricher.profile.topics import Associations, Topic, TopicList
from enricher.rules.rules import loose_key
from enricher.topics.learning.candidates import Candidates
from enricher.topics.learning.corpus import FEWEST_DOCUMENTS, Corpus, Sample
from enricher.topics.learning.hierarchy import Hierarchy
from enricher.topics.learning.selection import Concept, select_concepts
from enricher.topics.learning.trial import Trial
from enricher.topics.scheme import Subject
from enricher.topics.weights import TopicWeights

_CHOSEN_FROM = 6000
# A subject above others is a mere heading if the documents beneath it would, on average, score less than this for it.
_LEAST_PRECISION = 0.25
_LEAST_PRECISION_IF_MAJOR = 0.12
_LEAST_PRECISION_OF_A_FIELD = 0.025
_WIDE = 0.27


def learn_from_text(
    corpora: dict[str, Corpus], earlier: Sequence[Topic], weights: TopicWeights
) -> tuple[TopicList, dict[str, Associations]]:
    largest_first = sorted(corpora.values(), key=lambda corpus: (-len(corpus.documents), corpus.language))
    usable = [corpus for corpus in largest_first if len(corpus.documents) >= FEWEST_DOCUMENTS]
    selections = []
    for corpus in usable:
        candidates = Candidates.of(corpus, Sample.of(corpus.documents[:_CHOSEN_FROM]), weights)
        selections.append(select_concepts(candidates, weights, earlier))
    concepts = _merged(selections, usable[0].language) if usable else []
    trials = [trial for corpus in usable if (trial := Trial.run(corpus, concepts, weights))]
    if not trials:
        return TopicList([], gives_broader=True), {}
    hierarchy = Hierarchy(concepts, sparse.vstack([trial.given for trial in trials]))
    hierarchy.build([trial.affinities() for trial in trials])
    indices = {old: new for new, old in enumerate(sorted(hierarchy.graph))}
    probabilities = sparse.vstack([trial.probabilities for trial in trials], format="csc")
    topics = [_topic(hierarchy, old, indices, probabilities) for old in indices]
    associations = {trial.corpus.language: trial.associations.renumbered(indices) for trial in trials}
    return TopicList(topics, gives_broader=True), associations


def _merged(selections: list[list[Concept]], main_language: str) -> list[Concept]:
    """One list for all languages, labelled in the main one. A subject is found in every language that can name it."""
    merged: dict[Subject | str, Concept] = {}
    for number, selection in enumerate(selections):
        for concept in selection:
            subject = concept.subject
            if number and subject and main_language in subject.wordings:
                concept.topic = replace(concept.topic, label=subject.wordings[main_language].label)
            first = merged.setdefault(subject or loose_key(concept.topic.label), concept)
            forms = first.topic.forms | concept.topic.forms
            first.topic = replace(first.topic, forms=forms, related=first.topic.related | concept.topic.related)
            first.is_chosen |= concept.is_chosen
    by_label: dict[str, Concept] = {}
    for concept in merged.values():
        # Two buckets cannot have one label. The concepts of a language come best first.
        by_label.setdefault(loose_key(concept.topic.label), concept)
        for language, wording in concept.subject.wordings.items() if concept.subject else ():
            if concept.subject and language not in concept.topic.forms:
                concept.topic.forms[language] = wording.forms
                concept.topic.related[language] = concept.subject.related_terms(language)
    return list(by_label.values())


def _topic(hierarchy: Hierarchy, index: int, indices: dict[int, int], probabilities: sparse.csc_array) -> Topic:
    concept = hierarchy.concepts[index]
    documents = hierarchy.documents(index)
    is_heading = concept.topic.is_heading
    if concept.subject and hierarchy.graph.out_degree(index):
        precision = np.mean(probabilities[:, [index]].toarray()[documents])
        least = _LEAST_PRECISION_IF_MAJOR if concept.subject.is_major else _LEAST_PRECISION
        if not hierarchy.everywhere and not concept.subject.broader:
            least = _LEAST_PRECISION_OF_A_FIELD
        elif hierarchy.everywhere and documents.mean() > _WIDE:
            least = 1
        is_heading = concept.is_name or concept.subject.is_heading or bool(precision < least)
    parent = hierarchy.parent(index)
    broader = [] if parent is None else [indices[parent]]
    return replace(concept.topic, broader=broader, documents=int(documents.sum()), is_heading=is_heading)
