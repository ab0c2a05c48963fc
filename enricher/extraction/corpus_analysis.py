"""Analyse a sample's documents for learning, on every core."""

import logging
import os
from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass
from multiprocessing import get_context, parent_process
from threading import Thread
from typing import NamedTuple

from enricher.extraction.extractor import Extractor
from enricher.extraction.method_parts import DocumentTerms, observe_terms
from enricher.extraction.sampling import Sampled
from enricher.keyphrases.phrase_uses import DocumentPhrases, observe_phrases
from enricher.machine import usable_cores
from enricher.methods.threads import one_thread
from enricher.methods.yrank.ranker import yrank
from enricher.nlp.document import Document
from enricher.nlp.words import Kind
from enricher.profile.boilerplate import Boilerplate
from enricher.settings import ExtractionSettings
from enricher.topics.document_features import DocumentFeatures, describe_documents

log = logging.getLogger(__name__)
# The same whatever the number of cores, so that every machine learns the same profile.
_DOCUMENTS_IN_A_SHARE = 150
_ANALYSED_AT_ONCE = 30
# Starting a process costs about as much as analysing this much text.
_CHARACTERS_FOR_A_PROCESS = 800_000
_TITLE_WORDS = 25


class AnalysedDocument(NamedTuple):
    """What learning keeps of one document."""

    language: str
    tags: Sequence[str]
    phrases: DocumentPhrases
    words: DocumentTerms
    features: DocumentFeatures
    # Its words in the singular, if vectors are to be trained.
    singulars: str
    # Or its first words, if it has none.
    title: str


@dataclass(frozen=True)
class CorpusAnalyser:
    settings: ExtractionSettings
    boilerplate: Boilerplate
    method_parts: Collection[str]
    keeps_text: bool

    def analyse(self, sample: Sequence[Sampled]) -> Iterator[AnalysedDocument]:
        shares = []
        for start in range(0, len(sample), _DOCUMENTS_IN_A_SHARE):
            shares.append(sample[start : start + _DOCUMENTS_IN_A_SHARE])
        characters = sum(sum(map(len, document.text)) for document in sample)
        processes = min(usable_cores(), len(shares), characters // _CHARACTERS_FOR_A_PROCESS)
        for number, analysed in enumerate(self._analyse_shares(shares, processes), 1):
            yield from analysed
            if number % 20 == 0:
                log.info("Learning: %d of %d documents", number * _DOCUMENTS_IN_A_SHARE, len(sample))

    def _analyse_shares(self, shares: list[Sequence[Sampled]], processes: int) -> Iterator[list[AnalysedDocument]]:
        if processes <= 1:
            yield from map(self._analyse_share, shares)
            return
        # Not forked, since the caller may have threads, such as the one that keeps a watcher's lease.
        pool = ProcessPoolExecutor(processes, get_context("spawn"), _end_with_the_parent)
        try:
            yield from pool.map(self._analyse_share, shares)
        finally:
            pool.shutdown(cancel_futures=True)

    def _analyse_share(self, share: Sequence[Sampled]) -> list[AnalysedDocument]:
        extractor = Extractor.from_settings(self.settings)
        labelled = Counter[str]()
        analysed: list[AnalysedDocument] = []
        with one_thread():
            for start in range(0, len(share), _ANALYSED_AT_ONCE):
                analysed += self._analyse_group(share[start : start + _ANALYSED_AT_ONCE], extractor, labelled)
        return analysed

    def _analyse_group(
        self, group: Sequence[Sampled], extractor: Extractor, labelled: Counter[str]
    ) -> Iterator[AnalysedDocument]:
        inputs = [(self.boilerplate.strip(list(sampled.text)), sampled.language) for sampled in group]
        documents = []
        tags = []
        for sampled, document in zip(group, extractor.analyse_many(inputs), strict=True):
            if isinstance(document, Document):
                documents.append(document)
                tags.append(sampled.tags)
        rankings = yrank.many(documents)
        features = describe_documents(documents, rankings)
        for index, document in enumerate(documents):
            title_length = min(document.title_length or _TITLE_WORDS, _TITLE_WORDS)
            yield AnalysedDocument(
                language=document.language.code,
                tags=tags[index],
                phrases=observe_phrases(document, rankings[index], labelled),
                words=observe_terms(document, self.method_parts),
                features=features[index],
                singulars=self._singulars(document),
                title=document.text_of(0, title_length),
            )

    def _singulars(self, document: Document) -> str:
        if not self.keeps_text:
            return ""
        return " ".join(word.singular for word in document.words if word.kind != Kind.PUNCTUATION)


def _end_with_the_parent() -> None:
    """A pool's processes would wait for ever if the parent were killed."""

    def wait() -> None:
        if parent := parent_process():
            parent.join()
            os._exit(1)

    Thread(target=wait, daemon=True).start()
