"""Find the phrases that cannot stand as topics, however weighty they are."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from math import comb

import numpy as np

from enricher.topics.document_features import DocumentFeatures
from enricher.topics.learning.candidates import Candidates
from enricher.topics.learning.ridge import Sample

# A phrase is only part of a longer one if this share of its documents has that one.
_ALWAYS_PART, _OFTEN_PART = 0.7, 0.35
# A phrase describes the whole collection if so many documents mention it, or fewer that have little else in common.
_EVERYWHERE, _WIDESPREAD, _INCOHERENT = 0.45, 0.2, 0.4
_INCOHERENT_FOR_A_TERM = 0.6
_NUMBERING = re.compile(r"[\d.]+|[A-Z](?:\.[\d.]+)?|[IVX]+")
_ENOUGH_TO_JUDGE = 50
# The documents of "humanity" are hardly more alike than any two, and seldom about it.
_COMMON, _SCATTERED = 0.02, {"coherence": 0.35, "coherence in meaning": 0.08, "chance if mentioned": -0.25}
# A phrase belongs to a formula if, in this share of the pairs of its documents, the same words stand beside it.
_FORMULAIC, _WORDS_BESIDE = 0.5, 3
_FEWEST_FOR_A_FORMULA, _COMPARED = 8, 200
# What a document opens with is its subject, even if a template put it there.
_OPENING_WORDS = 8


def collection_wide(found: Candidates, total: int) -> list[int]:
    shares = found.hints.is_mentioned.sum(axis=0) / total * (total >= _ENOUGH_TO_JUDGE)
    coherence = found.feature("coherence")
    return ((shares > _EVERYWHERE) | ((shares > _WIDESPREAD) & (coherence < _INCOHERENT))).nonzero()[0].tolist()


def padded(found: Candidates, wide: set[int]) -> Iterator[int]:
    """A word that is vague, or true of the whole collection, adds nothing: "Rails application", "blog post"."""
    lexicon = found.matcher.lexicon
    weights = {key: one.weight for key, one in zip(found.keys, found.phrases, strict=True)}
    idle = lexicon.language.vague_words | {found.phrases[place].label.lower() for place in wide}
    coherence = found.feature("coherence")
    for place, phrase in enumerate(found.phrases):
        words = phrase.label.split()
        rest = [word for word in words if word.lower() not in idle and not _NUMBERING.fullmatch(word)]
        if len(words) > max(len(rest), 1):
            is_outweighed = weights.get(lexicon.inflection.phrase_key(" ".join(rest)), 0) > 1.5 * phrase.weight
            is_about_nothing = words[-1].lower() in idle and coherence[place] < _INCOHERENT_FOR_A_TERM
            if (
                is_outweighed
                or is_about_nothing
                or (not rest and not phrase.label.islower() and words[0].lower() in idle)
            ):
                yield place


def fragments(found: Candidates) -> Iterator[tuple[int, int | None]]:
    """Each phrase that says nothing beside another: with that one, if it is a name that it can stand for."""
    key_of, places = found.matcher.lexicon.inflection.phrase_key, {key: at for at, key in enumerate(found.keys)}
    wholes = defaultdict(list)
    for whole, phrase in enumerate(found.phrases):
        words = phrase.label.split()
        for start in range(len(words)):
            for end in range(start + 1, len(words) + (start > 0)):
                if (part := places.get(key_of(" ".join(words[start:end])))) is not None:
                    wholes[part].append((whole, end == len(words), words[-1].islower()))
    mentioned, ordinary = found.hints.is_mentioned.sum(axis=0), found.matcher.lexicon.inflection.ordinary_words
    for part, longer in wholes.items():
        is_name = not found.phrases[part].label.split()[-1].islower()
        # "The Haskell programming language" is Haskell.
        described = [whole for whole, _, is_description in longer if is_name and is_description]
        yield from ((whole, None) for whole in described if mentioned[whole] >= _OFTEN_PART * mentioned[part])
        rivals = [(mentioned[whole], whole, is_its_end) for whole, is_its_end, _ in longer if whole not in described]
        most, whole, is_its_end = max(rivals, default=(0, part, False))
        # An ordinary phrase gives way only to one that the ranker likes about as well.
        is_outweighed = is_name or found.phrases[whole].weight > 0.7 * found.phrases[part].weight
        if most >= _ALWAYS_PART * mentioned[part] and is_outweighed:
            # "Starmer" is Keir Starmer, but "Africa" is not South Africa.
            is_surname = is_name and is_its_end and found.phrases[whole].label.split()[0].lower() not in ordinary
            yield part, whole if is_surname else None
        elif is_name and sum(count for count, *_ in rivals) >= mentioned[part] > found.hints.apart[part] / _OFTEN_PART:
            yield part, None


def scattered(found: Candidates, total: int) -> list[int]:
    """Common, mostly mentioned in passing, and no sign of what else a document holds."""
    is_common = (found.hints.is_mentioned.sum(axis=0) > _COMMON * total) & (total >= _ENOUGH_TO_JUDGE)
    are_low = [found.feature(name) < most for name, most in _SCATTERED.items()]
    return np.all([is_common, *are_low], axis=0).nonzero()[0].tolist()


def formulaic(found: Candidates, sample: Sample) -> Iterator[int]:
    """Part of a sentence that some documents repeat, too few to make it boilerplate. A name there is still a fact."""
    firsts = found.hints.first_mentions.tocsc()
    for place, phrase in enumerate(found.phrases):
        own = slice(*firsts.indptr[place : place + 2])
        rows, starts = firsts.indices[own][:_COMPARED].tolist(), firsts.data[own][:_COMPARED].astype(int).tolist()
        if len(rows) >= _FEWEST_FOR_A_FORMULA and phrase.label.islower():
            mentions = [(sample.readings[row], start) for row, start in zip(rows, starts, strict=True)]
            if _sameness_beside(mentions, len(phrase.label.split())) >= _FORMULAIC:
                yield place


def _sameness_beside(mentions: list[tuple[DocumentFeatures, int]], length: int) -> float:
    """The share of the pairs of mentions that have the same words before them, or else after them."""
    inside = [(one.keys, start) for one, start in mentions if start >= max(one.title_length, _OPENING_WORDS)]
    sides = (
        Counter(tuple(keys[start + offset : start + offset + _WORDS_BESIDE]) for keys, start in inside)
        for offset in (-_WORDS_BESIDE, length)
    )
    # That a phrase ends its documents is no formula.
    pairs = (sum(comb(count, 2) for words, count in side.items() if len(words) == _WORDS_BESIDE) for side in sides)
    return max(pairs) / comb(len(mentions), 2)
