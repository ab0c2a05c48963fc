"""Why a document has each of its topics."""

from collections import Counter
from collections.abc import Sequence

import numpy as np
from pydantic import BaseModel, ConfigDict

from enricher.methods.mlp import MLP
from enricher.methods.yrank.ranker import yrank
from enricher.nlp.document import Document
from enricher.topics.assigner import Assigner
from enricher.topics.corrections import Verdict
from enricher.topics.document_features import DocumentFeatures, describe_documents
from enricher.topics.matching import Mentions
from enricher.topics.scorer import Scorer
from enricher.topics.tree import TopicTree

_SHOWN_WORDS = 5
_SHOWN_FORMS = 4
# How the groups of features are shown, where not by their own names.
_PARTS = {"words": "mentions", "label": "the topic itself", "topic": "the topic itself", "document": "the topic itself"}


class TopicExplanation(BaseModel):
    model_config = ConfigDict(json_schema_serialization_defaults_required=True)

    topic: str
    chance: float
    # In plain words.
    reason: str
    mentions: int = 0
    # The document's words that go with the topic in the collection.
    related_words: list[str] = []
    # What each kind of evidence adds to the log-odds, over those of the average topic that was considered.
    parts: dict[str, float] = {}


def explain_topics(
    document: Document, scorer: Scorer, tree: TopicTree, tagged: Sequence[int], verdicts: Sequence[Verdict]
) -> list[TopicExplanation]:
    """In the order of the document's topics."""
    if not tree.topics:
        return []
    (described,) = describe_documents([document], [yrank(document)])
    scores: dict[int | str, float] = dict.fromkeys(tagged, 1.0)
    if not tagged:
        scores.update(scorer.scores([described])[0].items())
    facets = tree.corrected(scores, verdicts)
    by_an_editor = {tree.topic_of(verdict) for verdict in verdicts if verdict.is_right}

    explanations: dict[str, TopicExplanation] = {}
    for listed, probability in facets.scores.items():
        node = tree.node(listed)
        own = TopicExplanation(
            topic=node.label or "", chance=round(probability, 3), reason="It is one of its own tags."
        )
        if listed in by_an_editor or isinstance(listed, str):
            own.reason = "An editor has said so."
        elif not tagged:
            _add_evidence(own, document, described, *scorer.source_of(listed, described))
        for label in node.topics:
            as_broader = {"topic": label, "reason": f'It is a broader topic of "{node.label}".', "mentions": 0}
            explanations.setdefault(label, own if label == node.label else own.model_copy(update=as_broader))
    return [explanations[label] for label in facets.values["topics"]]


def _add_evidence(
    explanation: TopicExplanation, document: Document, described: DocumentFeatures, assigner: Assigner, topic: int
) -> None:
    extractor = assigner.extractor
    (features,) = extractor.extract([described])
    mentions = features.mentions.get(topic)
    stems = extractor.classifier.related_terms(described, topic) if extractor.classifier else []
    written = {word.topic_stem: word.text for word in reversed(document.words)}
    related = [written[stem] for stem in stems[:_SHOWN_WORDS]]
    cues = extractor.matcher.cues.found_in(described, topic) + extractor.matcher.narrower.found_in(described, topic)
    explanation.reason = _reason(document, mentions, list(dict.fromkeys(cues))[:_SHOWN_WORDS], related)
    explanation.mentions = len(mentions.spans) if mentions else 0
    explanation.related_words = related
    explanation.parts = _parts(assigner.mlp, features.rows, features.topics.tolist().index(topic))


def _reason(document: Document, mentions: Mentions | None, cues: list[str], related: list[str]) -> str:
    reasons = []
    if mentions:
        reasons.append(_describe_mentions(document, mentions))
    if cues:
        reasons.append(f"it has words of this subject: {', '.join(cues)}")
    if related:
        reasons.append(f"the words {', '.join(related)} go with it in the collection")
    reason = "; ".join(reasons) or "its meaning is close to the document's"
    return f"{reason[0].upper()}{reason[1:]}."


def _describe_mentions(document: Document, mentions: Mentions) -> str:
    """By the forms that were counted, as the document writes them."""
    forms: Counter[str] = Counter()
    for start, end in mentions.spans:
        forms[document.text_of(start, end)] += 1
    counts: list[str] = []
    for form, count in forms.most_common(_SHOWN_FORMS):
        verb = "" if counts else "is mentioned "
        counts.append(f'"{form}" {verb}' + ("once" if count == 1 else f"{count} times"))
    in_title = ", also in the title" if mentions.first < document.title_length else ""
    return ", ".join(counts) + in_title


def _parts(mlp: MLP, rows: np.ndarray, row: int) -> dict[str, float]:
    """The largest first."""
    parts: dict[str, float] = {}
    for name, contribution in zip(mlp.names, mlp.contributions(rows)[row].tolist(), strict=True):
        group = name.partition(":")[0]
        shown = _PARTS.get(group, group)
        parts[shown] = parts.get(shown, 0) + contribution
    return {name: round(parts[name], 3) for name in sorted(parts, key=parts.__getitem__, reverse=True)}
