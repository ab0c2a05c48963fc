"""The sample's documents in one language, as topics are learnt from them."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np
from scipy import sparse

from enricher.keyphrases.phrase_counts import PhraseCounts
from enricher.keyphrases.phrase_uses import DocumentPhrases
from enricher.nlp.lexicon import Lexicon
from enricher.profile.profile import MIN_DOCUMENT_FREQUENCY
from enricher.topics.classifier import known_tfidf
from enricher.topics.document_features import DocumentFeatures
from enricher.topics.label_words import LabelWords

# With fewer documents in a language, what they have in common says nothing.
FEWEST_DOCUMENTS = 20
_MOST_STEMS = 30_000


@dataclass
class Corpus:
    lexicon: Lexicon
    counts: PhraseCounts = field(default_factory=PhraseCounts)
    documents: list[DocumentFeatures] = field(default_factory=list)
    tags: list[Sequence[str]] = field(default_factory=list)
    # Each document's first block, for an LLM.
    titles: list[str] = field(default_factory=list)
    # The facet of each shared named entity, by its label, if those were learnt too.
    entity_facets: dict[str, str | None] = field(default_factory=dict)

    def __post_init__(self) -> None:
        self.language = self.lexicon.language.code
        self.label_words = LabelWords(self.lexicon)

    def add(self, phrases: DocumentPhrases, document: DocumentFeatures, tags: Sequence[str]) -> None:
        self.counts.add(phrases)
        self.documents.append(document.compacted())
        self.tags.append(tags)


@dataclass
class Sample:
    """Documents as matrices, with a row for each."""

    documents: Sequence[DocumentFeatures]
    stems: list[str]
    idf: np.ndarray
    tfidf: sparse.csr_array
    centres: np.ndarray

    @classmethod
    def of(cls, documents: Sequence[DocumentFeatures]) -> "Sample":
        frequencies = Counter(term for document in documents for term in document.terms)
        stems = [stem for stem, count in frequencies.most_common(_MOST_STEMS) if count >= MIN_DOCUMENT_FREQUENCY]
        idf = np.log((len(documents) + 1) / np.array([frequencies[stem] for stem in stems], np.float32))
        column_of = {stem: column for column, stem in enumerate(stems)}
        columns = []
        values = []
        for document in documents:
            own = np.array([column_of.get(term, -1) for term in document.terms], np.int32)
            columns.append(own[own >= 0])
            values.append(known_tfidf(document, own, idf) if stems else np.zeros(0))
        centres = np.array([document.centre for document in documents])
        return cls(documents, stems, idf, sparse_rows(columns, values, len(stems)), centres)

    def part(self, rows: np.ndarray) -> "Sample":
        """Some of the documents, with the stems of them all."""
        documents = [self.documents[row] for row in rows.tolist()]
        return Sample(documents, self.stems, self.idf, self.tfidf[rows], self.centres[rows])


def sparse_rows(columns: Sequence[np.ndarray], values: Sequence[np.ndarray], width: int) -> sparse.csr_array:
    bounds = np.cumsum([0, *map(len, columns)])
    data = np.concatenate([np.zeros(0), *values]).astype(np.float32)
    indices = np.concatenate([np.zeros(0, np.intp), *columns])
    return sparse.csr_array((data, indices, bounds), shape=(len(columns), width))


def indicator_matrix(rows: Sequence[Sequence[int] | np.ndarray], width: int) -> sparse.csr_array:
    """With a 1 in each of the columns that a row lists."""
    return sparse_rows([np.array(row, np.intp) for row in rows], [np.ones(len(row)) for row in rows], width)
