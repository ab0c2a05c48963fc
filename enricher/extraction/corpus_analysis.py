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
        shares = [
            sample[start : start + _DOCUMENTS_IN_A_SHARE] for start in range(0, len(sample), _DOCUMENTS_IN_A_SHARE)
        ]
        characters = sum(len(block) for document in sample for block in document.text)
        processes = min(usable_cores(), len(shares), characters // _CHARACTERS_FOR_A_PROCESS)
        # Not forked, since the caller may have threads, such as the one that keeps a watcher's lease.
        pool = ProcessPoolExecutor(processes, get_context("spawn"), _end_with_the_parent) if processes > 1 else None
        try:
            for number, studies in enumerate((pool.map if pool else map)(self.study, shares), 1):
                yield from studies
                if number % 20 == 0:
                    log.info("Learning: %d of %d documents", number * _DOCUMENTS_IN_A_SHARE, len(sample))
        finally:
            if pool:
                pool.shutdown(cancel_futures=True)

    def study(self, share: Sequence[Sampled]) -> list[AnalysedDocument]:
        extractor = Extractor.from_settings(self.settings)
        labelled = Counter[str]()
        studies = []
        for start in range(0, len(share), _ANALYSED_AT_ONCE):
            some = share[start : start + _ANALYSED_AT_ONCE]
            analysed = extractor.analyse_many([(self.boilerplate.strip(list(one.text)), one.language) for one in some])
            found = [(one, own.tags) for one, own in zip(analysed, some, strict=True) if isinstance(one, Document)]
            with one_thread():
                rankings = yrank.many([document for document, _ in found])
                readings = describe_documents([document for document, _ in found], rankings)
                for (document, tags), ranking, reading in zip(found, rankings, readings, strict=True):
                    kept = [word for word in document.words if word.kind != Kind.PUNCTUATION] * self.keeps_text
                    seen = observe_phrases(document, ranking, labelled), observe_terms(document, self.method_parts)
                    singulars = " ".join(word.singular for word in kept)
                    title = document.text_of(0, min(document.title_length or _TITLE_WORDS, _TITLE_WORDS))
                    studies.append(AnalysedDocument(document.language.code, tags, *seen, reading, singulars, title))
        return studies


def _end_with_the_parent() -> None:
    """A pool's processes would wait for ever if the parent were killed."""

    def wait() -> None:
        if parent := parent_process():
            parent.join()
            os._exit(1)

    Thread(target=wait, daemon=True).start()
