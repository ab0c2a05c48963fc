"""Learn a profile from a sample of a collection."""

from collections import defaultdict
from collections.abc import Collection, Sequence
from typing import Any

from enricher.errors import InputError
from enricher.extraction.corpus_analysis import CorpusAnalyser
from enricher.extraction.extractor import Extractor
from enricher.extraction.method_parts import MethodParts
from enricher.extraction.name_learning import learn_names
from enricher.extraction.sampling import Sampled
from enricher.methods import needed_parts
from enricher.methods.threads import one_thread
from enricher.nlp.domain_embeddings import train_vectors
from enricher.profile.boilerplate import Boilerplate
from enricher.profile.profile import MIN_DOCUMENT_FREQUENCY, Profile
from enricher.profile.topics import TopicList, TopicSource
from enricher.settings import ExtractionSettings
from enricher.topics.editions.history import with_history
from enricher.topics.learning.corpus import Corpus
from enricher.topics.learning.learner import learn_topics
from enricher.topics.weights import fitted_weights


def learn(
    sample: Sequence[Sampled],
    settings: ExtractionSettings,
    with_vectors: bool = False,
    method_parts: Collection[str] = (),
    topics: TopicSource | None = None,
) -> Profile:
    """Of the parts that only some methods read, it learns those of the settings' method, and `method_parts`."""
    wanted = needed_parts(settings.method).union(method_parts)
    topics = topics or TopicSource()
    of_names = learn_names(sample, settings) if settings.names else {}
    settings = settings.model_copy(update={"method": "yrank", "names": False})
    extractor = Extractor.from_settings(settings)
    boilerplate = Boilerplate.learn([one.text for one in sample])
    corpora: dict[str, Corpus] = {}
    for_methods: dict[str, MethodParts] = defaultdict(lambda: MethodParts(wanted))
    sentences: dict[str, list[str]] = defaultdict(list)
    for document in CorpusAnalyser(settings, boilerplate, wanted, with_vectors).analyse(sample):
        code = document.language
        if code not in corpora:
            corpora[code] = Corpus(extractor.lexicon(code))
        corpora[code].add(document.phrases, document.features, document.tags)
        corpora[code].titles.append(document.title)
        for_methods[code].add(document.words)
        sentences[code].append(document.singulars)
    if not corpora and not topics.vocabulary:
        raise InputError("There is nothing to learn from: no document has text in a language with a model.")
    parts: dict[str, Any] = {
        "boilerplate.json": {"hashes": sorted(boilerplate.hashes), "everywhere": sorted(boilerplate.everywhere)}
    }
    for code, corpus in sorted(corpora.items()):
        with one_thread():
            own_parts = corpus.counts.parts() | for_methods[code].parts()
        corpus.entity_facets = dict(of_names.get(f"{code}/names.json", {}).values())
        trained = train_vectors(sentences[code], MIN_DOCUMENT_FREQUENCY) if with_vectors else None
        if trained:
            own_parts["vector_words.json"], own_parts["vectors.npy"] = trained
        for name, part in own_parts.items():
            parts[f"{code}/{name}"] = part
    parts |= learn_topics(corpora, topics, fitted_weights())
    if topics.earlier:
        parts["topic_list.json"] = with_history(TopicList.from_json(parts["topic_list.json"]), topics.earlier).as_json()
    return Profile.of({code: corpus.counts.documents for code, corpus in corpora.items()}, parts | of_names)
