"""Word sense disambiguation: whether a document that has a topic's label means that topic by it."""

from collections import defaultdict

import numpy as np

from enricher.topics.document_features import Case, DocumentFeatures
from enricher.topics.matching import Matcher, Mentions

# A context supports a sense with one cue word, or with a main term whose vector is this close to the sense's context.
_CLOSE_TERM = 0.32
# The support that outweighs the wrong case. Only cues give so much.
_AGAINST_THE_CASE = 3
# Among so many words, one cue occurs by chance.
_WORDS_FOR_A_CUE = 400


def other_senses(
    matcher: Matcher, document: DocumentFeatures, mentions: dict[int, Mentions], cue_counts: np.ndarray
) -> set[int]:
    """The mentioned topics that the document does not mean. `cue_counts` has the distinct cues of each topic."""
    rejected = set()
    # Topics that one word may mean, by where it stands.
    rivals: dict[tuple[int, int], dict[int, float]] = defaultdict(dict)
    for topic, found in mentions.items():
        is_wrong_case = found.wrong_case > 2 * found.right_case
        wanted_case = matcher.cases[found.form]
        # Capitals throughout tell "US" from "us".
        is_clear = found.unambiguous or (wanted_case == Case.UPPER and found.right_case)
        if is_clear and not is_wrong_case:
            continue
        is_other_word = is_wrong_case and wanted_case != Case.LOWER
        if not matcher.has_context[topic]:
            if is_other_word:
                rejected.add(topic)
            continue
        support = _support(matcher, document, topic, found, cue_counts[topic])
        # "turkey" in lower case is the country only in a text that has more to do with it.
        if is_other_word and support < _AGAINST_THE_CASE:
            rejected.add(topic)
        else:
            rivals[found.spans[0]][topic] = support
    for supports in rivals.values():
        best, *others = sorted(supports, key=supports.__getitem__, reverse=True)
        rejected.update(others)
        # Among several senses, it is enough to fit clearly better than the rest.
        is_clear_winner = others and supports[best] > max(0.5, 1.5 * supports[others[0]])
        if supports[best] < 1 and not is_clear_winner:
            rejected.add(best)
    return rejected


def _support(matcher: Matcher, document: DocumentFeatures, topic: int, found: Mentions, cues: float) -> float:
    """How well the other words fit the topic. 1 is enough."""
    own_stems = document.stems[slice(*found.spans[0])]
    # A mention is no support for itself, as "borrowed" would be through the cue "borrower".
    cues -= matcher.cues.is_cue(own_stems, topic)
    by_cues = cues / (1 + len(document.stems) // _WORDS_FOR_A_CUE)
    # An ambiguous label that is not even there, but only a word with its stem, needs a cue.
    if by_cues >= 1.9 or not found.exact:
        return by_cues
    terms = zip(document.main_terms, document.main_vectors, strict=True)
    others = [vector for stem, vector in terms if stem not in own_stems]
    closest = (matcher.lexicon.vectors.gather(others) @ matcher.contexts[topic]).max(initial=0)
    return max(by_cues, min(closest / _CLOSE_TERM, 1.9))
