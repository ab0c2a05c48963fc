"""Why a document has each of its topics."""

import numpy as np
from pydantic import BaseModel
from scipy.special import expit

from enricher.methods.yrank.ranker import yrank
from enricher.nlp.document import Document
from enricher.topics.assigner import assigner_of
from enricher.topics.document_features import read
from enricher.topics.tree import TopicTree

_SHOWN_WORDS = 5
# How the parts of the network's inputs are shown.
_PARTS = {"words": "mentions", "label": "the topic itself", "topic": "the topic itself", "document": "the topic itself"}


class TopicExplanation(BaseModel):
    topic: str
    chance: float
    # In plain words.
    reason: str
    mentions: int
    # The document's words that go with the topic in the collection.
    related_words: list[str]
    # What each kind of evidence adds to the log-odds, over those of the average topic that was considered.
    parts: dict[str, float]


def explain_topics(document: Document, tree: TopicTree) -> list[TopicExplanation]:
    if document.profile is None or document.profile.topic_list is None:
        return []
    assigner = assigner_of(document.profile, document.lexicon)
    (reading,) = read([document], [yrank(document)])
    (verdict,) = assigner.judge([reading])
    found: dict[str, TopicExplanation] = {}
    contributions = assigner.network.contributions(verdict.evidence.features) if verdict.given else np.zeros(0)
    written = {word.topic_stem: word.text for word in reversed(document.words)}
    for row, topic in zip(verdict.given, verdict.topics, strict=True):
        label, mentions = tree.placed(topic).label, verdict.evidence.mentions.get(topic)
        if label is None or label in found:
            continue
        parts: dict[str, float] = {}
        for name, contribution in zip(assigner.network.names, contributions[row].tolist(), strict=True):
            group = name.partition(":")[0]
            parts[_PARTS.get(group, group)] = parts.get(_PARTS.get(group, group), 0) + contribution
        related = [written[stem] for stem in assigner.witness.related_terms(reading, topic)[:_SHOWN_WORDS]]
        reasons = [f"the words {', '.join(related)} go with it in the collection"] * bool(related)
        if mentions:
            times = "once" if mentions.count == 1 else f"{mentions.count} times"
            title = ", also in the title" * (mentions.first < document.title_length)
            reasons.insert(0, f'"{assigner.witness.matcher.texts[mentions.form]}" is mentioned {times}{title}')
        reason = "; ".join(reasons) or "its meaning is close to the document's"
        found[label] = TopicExplanation(
            topic=label,
            chance=round(float(expit(verdict.log_odds[row])), 3),
            reason=f"{reason[0].upper()}{reason[1:]}.",
            mentions=mentions.count if mentions else 0,
            related_words=related,
            parts={name: round(part, 3) for name, part in sorted(parts.items(), key=lambda part: -part[1])},
        )
    return list(found.values())
