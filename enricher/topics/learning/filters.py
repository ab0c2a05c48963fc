"""Candidate filters: the terms that cannot stand as topics, however well they score."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from math import comb
from typing import NamedTuple

import numpy as np

from enricher.topics.document_features import DocumentFeatures
from enricher.topics.learning.candidates import Candidates

# A candidate describes the whole collection if so many documents mention it, or fewer that have little else in common.
_EVERYWHERE = 0.45
_WIDESPREAD = 0.2
_INCOHERENT = 0.4
_ENOUGH_TO_JUDGE = 50
_NUMBERING = re.compile(r"[\d.]+|[A-Z](?:\.[\d.]+)?|[IVX]+")
# A term is only part of a longer one if this share of its documents has that one.
_ALWAYS_PART = 0.6
_OFTEN_PART = 0.35
# A term belongs to a formula if, in this share of the pairs of its documents, the same words stand beside it.
_FORMULAIC = 0.5
_WORDS_BESIDE = 3
_FEWEST_FOR_A_FORMULA = 8
_MENTIONS_COMPARED = 200
# What a document opens with is its subject, even if a template put it there.
_OPENING_WORDS = 8
# A topic is a thing. Less than this share of an adjective's or a verb's mentions are a noun.
_AS_A_NOUN = 0.35
# A name of one word this common, as a Zipf frequency, has many bearers. It is one thing only if so many documents
# mention it, they are so coherent, and they are this share of those that have the word in any case.
_COMMON_NAME = 3.7
_FEWEST_FOR_A_COMMON_NAME = 15
_COHERENT = 0.2
_MOSTLY_THE_NAME = 0.7
_FEWEST_FOR_A_STEM = 8
_SELDOM_EXACT = 0.1


def collection_wide(candidates: Candidates, coherence: np.ndarray) -> set[int]:
    total = len(candidates.sample.documents)
    if total < _ENOUGH_TO_JUDGE:
        return set()
    shares = candidates.mentioned / total
    is_wide = (shares > _EVERYWHERE) | ((shares > _WIDESPREAD) & (coherence < _INCOHERENT))
    return set(is_wide.nonzero()[0].tolist())


def padded(candidates: Candidates, wide: set[int]) -> Iterator[int]:
    """A word that is vague, or true of the whole collection, adds nothing: "Rails application", "blog post"."""
    key_of = candidates.corpus.lexicon.inflection.phrase_key
    idle = candidates.corpus.lexicon.language.vague_words | {candidates.topics[index].label.lower() for index in wide}
    for index, phrase in enumerate(candidates.terms.values()):
        words = phrase.label.split()
        rest = [word for word in words if word.lower() not in idle and not _NUMBERING.fullmatch(word)]
        if len(words) == 1 or len(rest) == len(words):
            continue
        shorter = candidates.terms.get(key_of(" ".join(rest)))
        is_outweighed = shorter is not None and shorter.weight > 1.5 * phrase.weight
        if is_outweighed or not rest or (words[-1] in idle and not candidates.is_name(index)):
            yield index


def name_nothing(candidates: Candidates, features: dict[str, np.ndarray]) -> Iterator[int]:
    """The terms that a reader cannot take for one thing: "spacious", "nr", "Robin", "historic Charlestown"."""
    lexicon = candidates.corpus.lexicon
    ordinary = lexicon.inflection.ordinary_words
    as_the_name = candidates.labels.senses.shares()
    for index, phrase in enumerate(candidates.terms.values()):
        words = candidates.corpus.label_words.of(phrase.label)
        if not candidates.is_name(index):
            is_unclear = all(len(word.text) < 3 and word.text.isascii() for word in words)
        elif len(words) > 1:
            is_unclear = words[0].text.islower() and words[0].lower in ordinary
        else:
            is_common = words[0].text.istitle() and (words[0].singular in ordinary or words[0].zipf > _COMMON_NAME)
            is_one_thing = features["coherence"][index] > _COHERENT and as_the_name[index] > _MOSTLY_THE_NAME
            is_unclear = is_common and not (is_one_thing and candidates.mentioned[index] >= _FEWEST_FOR_A_COMMON_NAME)
        if is_unclear or features["as a noun"][index] < _AS_A_NOUN:
            yield index


def inside_other_names(candidates: Candidates) -> Iterator[int]:
    """The scheme's places that the collection seldom names alone, as Jamaica where there is a Jamaica Plain."""
    apart = candidates.labels.total("mentions: apart")
    for index, subject in enumerate(candidates.subjects, len(candidates.terms)):
        if subject.is_name and subject.broader and apart[index] < _OFTEN_PART * candidates.mentioned[index]:
            yield index


def only_by_stem(candidates: Candidates) -> Iterator[int]:
    """The subjects that the collection has only as another word with their stem: "collectibles" for "collection"."""
    exact = candidates.labels.total("mentions: exact")
    mentions = candidates.labels.total("mentions: count")
    for index in range(len(candidates.terms), len(candidates.topics)):
        if candidates.mentioned[index] >= _FEWEST_FOR_A_STEM and exact[index] < _SELDOM_EXACT * mentions[index]:
            yield index


class _Whole(NamedTuple):
    """A term that holds a shorter one."""

    mentioned: float
    term: int
    ends_with_the_part: bool
    ends_in_lower_case: bool


def fragments(candidates: Candidates) -> Iterator[tuple[int, int | None]]:
    """Each term that says nothing beside another: with that one, if it is a name that it can stand for."""
    phrases = list(candidates.terms.values())
    ordinary = candidates.corpus.lexicon.inflection.ordinary_words
    for part, wholes in _wholes(candidates).items():
        mentioned = candidates.mentioned[part]
        is_name = not phrases[part].label.split()[-1].islower()
        # "The Haskell programming language" is Haskell.
        descriptions = [whole for whole in wholes if is_name and whole.ends_in_lower_case]
        for whole in descriptions:
            if whole.mentioned >= _OFTEN_PART * mentioned:
                yield whole.term, None
        rivals = [whole for whole in wholes if whole not in descriptions]
        if not rivals:
            continue
        commonest = max(rivals)
        longer = phrases[commonest.term]
        # An ordinary phrase gives way only to one that the ranker likes about as well.
        is_outweighed = is_name or longer.weight > 0.7 * phrases[part].weight
        is_seldom_alone = candidates.labels.total("mentions: apart")[part] < _OFTEN_PART * mentioned
        if commonest.mentioned >= _ALWAYS_PART * mentioned and is_outweighed:
            # "Starmer" is Keir Starmer, but "Africa" is not South Africa.
            is_surname = is_name and commonest.ends_with_the_part and longer.label.split()[0].lower() not in ordinary
            yield part, commonest.term if is_surname else None
        elif is_name and is_seldom_alone and sum(whole.mentioned for whole in rivals) >= mentioned:
            yield part, None


def formulaic(candidates: Candidates) -> Iterator[int]:
    """Part of a sentence that some documents repeat, too few to make it boilerplate. A name there is still a fact."""
    firsts = candidates.labels.first_mentions.tocsc()
    for index, topic in enumerate(candidates.topics):
        own = slice(firsts.indptr[index], firsts.indptr[index + 1])
        rows = firsts.indices[own][:_MENTIONS_COMPARED].tolist()
        if len(rows) < _FEWEST_FOR_A_FORMULA or not topic.label.islower():
            continue
        starts = firsts.data[own][:_MENTIONS_COMPARED].astype(int).tolist()
        mentions = [(candidates.sample.documents[row], start) for row, start in zip(rows, starts, strict=True)]
        if _share_with_same_neighbours(mentions, len(topic.label.split())) >= _FORMULAIC:
            yield index


def _wholes(candidates: Candidates) -> dict[int, list[_Whole]]:
    """For each term, the longer terms that hold it."""
    key_of = candidates.corpus.lexicon.inflection.phrase_key
    indices = {key: index for index, key in enumerate(candidates.terms)}
    wholes = defaultdict(list)
    for index, phrase in enumerate(candidates.terms.values()):
        words = phrase.label.split()
        for start in range(len(words)):
            for end in range(start + 1, len(words) + 1):
                part = indices.get(key_of(" ".join(words[start:end])))
                if part is not None and part != index:
                    wholes[part].append(
                        _Whole(candidates.mentioned[index], index, end == len(words), words[-1].islower())
                    )
    return wholes


def _share_with_same_neighbours(mentions: list[tuple[DocumentFeatures, int]], length: int) -> float:
    """The share of the pairs of mentions that have the same words before them, or else after them."""
    pairs = []
    for offset in (-_WORDS_BESIDE, length):
        neighbours: Counter[tuple[str, ...]] = Counter()
        for document, start in mentions:
            words = tuple(document.keys[start + offset : start + offset + _WORDS_BESIDE])
            # That a term ends its documents is no formula.
            if start >= max(document.title_length, _OPENING_WORDS) and len(words) == _WORDS_BESIDE:
                neighbours[words] += 1
        pairs.append(sum(comb(count, 2) for count in neighbours.values()))
    return max(pairs) / comb(len(mentions), 2)
