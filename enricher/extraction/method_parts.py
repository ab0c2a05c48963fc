"""Learn the parts of a profile that only some methods read: word counts, neighbourhoods and topics."""

import warnings
from collections import Counter
from collections.abc import Collection
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np
from threadpoolctl import threadpool_limits

from enricher.methods.terms import WINDOW, Terms, content_words, cooccurrences, nouns_and_adjectives
from enricher.nlp.document import Document
from enricher.profile.profile import MIN_DOCUMENT_FREQUENCY

if TYPE_CHECKING:
    from scipy.sparse import csr_array

_MOST_COUNTED_WORDS = 100_000
# For neighbourhoods and topics.
_MOST_MODELLED_WORDS = 20_000
_TOPICS = 50
# A small sample is read several times, and of a large one only so many documents.
_LDA_DOCUMENTS = 10_000
_MOST_PASSES = 5
_NEIGHBOURHOOD_SIZE = 20
_MOST_NEIGHBOURHOODS = 400
_WORDS_IN_A_CENTRE = 100
_PAIRS_IN_A_NEIGHBOURHOOD = 300
_CLUSTERING_STEPS = 5


class DocumentTerms(NamedTuple):
    """What one document adds to the parts. It is plain data, so another process can make it."""

    length: int
    content_words: Terms | None
    nouns_and_adjectives: Terms | None


def observe_terms(document: Document, wanted: Collection[str]) -> DocumentTerms:
    content = None
    nominal = None
    if "words" in wanted:
        content = content_words(document)
    if "neighbours" in wanted or "topics" in wanted:
        nominal = nouns_and_adjectives(document)
    return DocumentTerms(len(document.words), content, nominal)


class MethodParts:
    """For one language. It keeps four bytes for each word of the sample, whose size is bounded."""

    def __init__(self, wanted: Collection[str]) -> None:
        self._wanted = wanted
        self._document_frequency: Counter[str] = Counter()
        self._occurrences: Counter[str] = Counter()
        self._total = 0
        # Each document's nouns and adjectives by their number, with -1 for its other words.
        self._numbers: dict[str, int] = {}
        self._texts: list[np.ndarray] = []

    def add(self, seen: DocumentTerms) -> None:
        self._total += seen.length
        if (terms := seen.content_words) is not None:
            self._document_frequency.update(terms.stems)
            self._occurrences.update(dict(zip(terms.stems, terms.counts.tolist(), strict=True)))
        if (terms := seen.nouns_and_adjectives) is not None:
            numbers = [self._numbers.setdefault(stem, len(self._numbers)) for stem in terms.stems]
            self._texts.append(np.array([*numbers, -1], np.int32)[terms.term_of])

    def parts(self) -> dict[str, Any]:
        """By file name. A wanted part is there even if it is empty, which tells it from one that was not learnt."""
        parts: dict[str, Any] = {f"{name}.json": {} for name in sorted(self._wanted)}
        if "words" in self._wanted:
            document_frequency = {}
            occurrences = {}
            for stem, documents in self._document_frequency.most_common(_MOST_COUNTED_WORDS):
                if documents >= MIN_DOCUMENT_FREQUENCY:
                    document_frequency[stem] = documents
                    occurrences[stem] = self._occurrences[stem]
            parts["words.json"] = {"documents": document_frequency, "occurrences": occurrences, "total": self._total}
        stems, texts = self._shared_words()
        if stems and "neighbours" in self._wanted:
            parts["neighbours.json"] = _neighbourhoods(stems, texts)
        if stems and "topics" in self._wanted:
            parts["topics.json"] = {stem: row for row, stem in enumerate(stems)}
            parts["topics.npy"] = _log_topics(stems, texts)
        return parts

    def _shared_words(self) -> tuple[list[str], list[np.ndarray]]:
        """The words that enough documents hold, and the texts with only those, numbered anew."""
        document_frequency = np.zeros(len(self._numbers), np.intp)
        for text in self._texts:
            document_frequency[np.unique(text[text >= 0])] += 1
        kept = np.argsort(-document_frequency, kind="stable")[:_MOST_MODELLED_WORDS]
        kept = kept[document_frequency[kept] >= MIN_DOCUMENT_FREQUENCY]
        renumbered = np.full(len(document_frequency) + 1, -1, np.int32)
        renumbered[kept] = np.arange(len(kept))
        stems = list(self._numbers)
        return [stems[number] for number in kept], [renumbered[text] for text in self._texts]


def _bags_of_words(size: int, texts: list[np.ndarray]) -> "csr_array":
    from scipy.sparse import csr_array

    words = [text[text >= 0] for text in texts]
    rows = np.repeat(np.arange(len(texts), dtype=np.int32), list(map(len, words)))
    return csr_array((np.ones(len(rows), np.float32), (rows, np.concatenate(words))), shape=(len(texts), size))


def _log_topics(stems: list[str], texts: list[np.ndarray]) -> np.ndarray:
    """ln P(word | topic), with a row for each word. As logarithms they fit in half the bytes."""
    from gensim.matutils import Sparse2Corpus
    from gensim.models import LdaModel

    texts = texts[:_LDA_DOCUMENTS]
    model = LdaModel(
        Sparse2Corpus(_bags_of_words(len(stems), texts), documents_columns=False),
        num_topics=_TOPICS,
        id2word=dict(enumerate(stems)),
        passes=min(_LDA_DOCUMENTS // len(texts), _MOST_PASSES),
        chunksize=250,
        eval_every=None,
        random_state=0,
    )
    return np.log(model.get_topics().T).astype(np.float16)


def _neighbourhoods(stems: list[str], texts: list[np.ndarray]) -> dict[str, Any]:
    """Groups of similar documents, each with only the words and the pairs that several of its documents hold."""
    from scipy.sparse import csr_array
    from sklearn.feature_extraction.text import TfidfTransformer

    bags = _bags_of_words(len(stems), texts)
    tfidf = TfidfTransformer().fit(bags)
    # scikit-learn adds 1, which would give weight to a word that every document has.
    tfidf.idf_ = tfidf.idf_ - 1
    vectors = csr_array(tfidf.transform(bags))
    neighbourhoods = []
    for members in _similar_groups(vectors):
        centre = vectors[members].sum(axis=0)
        is_shared = (bags[members] > 0).sum(axis=0) >= MIN_DOCUMENT_FREQUENCY
        centre = centre / (np.linalg.norm(centre) or 1) * is_shared
        best = np.argsort(-centre, kind="stable")[: min(_WORDS_IN_A_CENTRE, np.count_nonzero(centre))]
        pairs = _shared_pairs(stems, [texts[member] for member in members])
        if pairs:
            weights = {stems[word]: round(float(centre[word]), 3) for word in best}
            neighbourhoods.append({"centre": weights, "pairs": pairs})
    rounded = [round(value, 2) for value in tfidf.idf_.tolist()]
    return {"idf": dict(zip(stems, rounded, strict=True)), "neighbourhoods": neighbourhoods}


def _similar_groups(vectors: "csr_array") -> list[np.ndarray]:
    """By k-means. The sample is in random order, so its first documents are a fair start."""
    from sklearn.cluster import KMeans
    from sklearn.exceptions import ConvergenceWarning

    count = min(max(vectors.shape[0] // _NEIGHBOURHOOD_SIZE, 1), _MOST_NEIGHBOURHOODS)
    kmeans = KMeans(count, init=vectors[:count].toarray(), max_iter=_CLUSTERING_STEPS)
    # Threads would add in any order. Near-duplicates may leave clusters empty, which is no fault.
    with threadpool_limits(1), warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
        clusters = kmeans.fit_predict(vectors)
    return [(clusters == cluster).nonzero()[0] for cluster in np.unique(clusters)]


def _shared_pairs(stems: list[str], texts: list[np.ndarray]) -> list[tuple[str, str, float]]:
    """The pairs of words that co-occur in most of these texts, each with its mean count in a text."""
    size = len(stems)
    # Each pair is one number: its first word's times the number of words, plus its second's.
    distinct = []
    counts = []
    for text in texts:
        numbers = np.array([size, 1], np.int32) @ cooccurrences(text, WINDOW)
        own_pairs, own_counts = np.unique(numbers, return_counts=True)
        distinct.append(own_pairs)
        counts.append(own_counts)
    pairs, pair_of, document_frequency = np.unique(np.concatenate(distinct), return_inverse=True, return_counts=True)
    means = np.bincount(pair_of, np.concatenate(counts)) / len(texts)
    best = np.argsort(-document_frequency, kind="stable")[:_PAIRS_IN_A_NEIGHBOURHOOD]
    shared = []
    for pair in best[document_frequency[best] >= MIN_DOCUMENT_FREQUENCY]:
        first, second = divmod(pairs[pair], size)
        shared.append((stems[first], stems[second], round(float(means[pair]), 3)))
    return shared
