"""Why each phrase ranks where it does."""

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np
from pydantic import BaseModel

from enricher.errors import ConfigurationError
from enricher.extraction.extractor import Extractor, Text
from enricher.extraction.result import Extraction
from enricher.keyphrases.labels import Span, label_of
from enricher.keyphrases.selection import Choice
from enricher.methods.ranking import Ranking, Workings
from enricher.nlp.document import Document
from enricher.topics.corrections import Verdict
from enricher.topics.explanation import TopicExplanation, explain_topics

if TYPE_CHECKING:
    import networkx

_SHOWN_OCCURRENCES = 5
_SHOWN_NEIGHBOURS = 5
_CONTEXT_WORDS = 4


class Occurrence(BaseModel):
    sentence: int
    word: int
    before: str
    text: str
    after: str


class PhraseExplanation(BaseModel):
    phrase: str
    score: float
    count: int
    occurrences: list[Occurrence]
    # What each group of features adds to the explanation's `base`, and its share of all that they add and take away.
    parts: dict[str, float] = {}
    shares: dict[str, float] = {}
    # The factor by which the score fell because a better phrase contains this one, or is contained in it.
    nesting_discount: float = 1
    features: dict[str, float] = {}
    neighbours: dict[str, float] = {}


class Explanation(BaseModel):
    language: str | None
    reason: str | None = None
    # For `yrank`, the log-odds of the document's average candidate.
    base: float = 0
    # Whether a score is a probability, whose log-odds the base and the parts add up to. Else they add up to the score.
    is_probability: bool = False
    phrases: list[PhraseExplanation] = []
    topics: list[TopicExplanation] = []
    # The semantic graph: each node's score, and the edges with their weights.
    nodes: dict[str, float] = {}
    edges: list[tuple[str, str, float]] = []

    def as_networkx(self) -> "networkx.Graph":
        import networkx

        graph = networkx.Graph()
        chosen = {entry.phrase for entry in self.phrases}
        graph.add_nodes_from((name, {"score": score, "chosen": name in chosen}) for name, score in self.nodes.items())
        graph.add_weighted_edges_from(self.edges)
        return graph

    def save_graph(self, path: Path) -> None:
        import networkx

        writers = {".graphml": networkx.write_graphml, ".gexf": networkx.write_gexf, ".gml": networkx.write_gml}
        if path.suffix.lower() not in writers:
            raise ConfigurationError(f"Cannot tell the format of {path}. End its name in {', '.join(writers)}.")
        try:
            writers[path.suffix.lower()](self.as_networkx(), path)
        except OSError as error:
            raise ConfigurationError(f"Cannot write {path}: {error.strerror}.") from None

    def as_text(self) -> str:
        if not self.phrases:
            return f"Skipped: {self.reason}" if self.reason else "No keyphrases: the text names no topic."
        lines = []
        for rank, entry in enumerate(self.phrases, 1):
            lines += _lines(rank, entry)
        if self.topics:
            lines.append("Topics")
        for topic in self.topics:
            lines.append(f"    {topic.topic}  {topic.chance:.2f}  {topic.reason}")
        return "\n".join(lines)


def explain(
    extractor: Extractor,
    text: Text,
    language: str | None = None,
    tags: Sequence[str] = (),
    verdicts: Sequence[Verdict] = (),
) -> Explanation:
    """An indexed document may have `tags` of its own, and an editor's `verdicts`."""
    document = extractor.analyse(text, language)
    if isinstance(document, Extraction):
        return Explanation(language=document.language, reason=document.reason)
    ranking, selection = extractor.choose([document])[0]
    chosen = selection.choices
    phrases = [_entry(document, ranking, choice) for choice in chosen]
    result = Explanation(language=document.language.code, phrases=phrases)
    faceting = extractor.faceting
    scorer, tree = faceting.scorer(document.lexicon), faceting.tree(document.language.code)
    result.topics = explain_topics(document, scorer, tree, faceting.tagged(tags), verdicts)
    if ranking.workings and chosen:
        _add_workings(result, document, ranking, chosen, ranking.workings())
    return result


def _entry(document: Document, ranking: Ranking, choice: Choice) -> PhraseExplanation:
    spans = ranking.candidates.spans(choice.phrase)
    discount = 1.0
    if choice.score:
        discount = round(choice.score / ranking.scores[choice.phrase], 4)
    return PhraseExplanation(
        phrase=choice.label,
        score=round(choice.score, 4),
        count=len(spans),
        occurrences=[_occurrence(document, span) for span in spans[:_SHOWN_OCCURRENCES]],
        nesting_discount=discount,
    )


def _occurrence(document: Document, span: Span) -> Occurrence:
    start, end = span
    sentence = int(document.sentence_of[start])
    first, last = document.sentence_of.searchsorted([sentence, sentence + 1]).tolist()
    return Occurrence(
        sentence=sentence + 1,
        word=start + 1,
        before=document.text_of(max(first, start - _CONTEXT_WORDS), start),
        text=document.text_of(start, end),
        after=document.text_of(end, min(last, end + _CONTEXT_WORDS)),
    )


def _add_workings(
    result: Explanation, document: Document, ranking: Ranking, chosen: list[Choice], workings: Workings
) -> None:
    # A chosen phrase's own fragments are its nearest neighbours, and say nothing of why it was chosen.
    names = {}
    for node in workings.nodes:
        start, end = ranking.candidates.span(node)
        stems = {word.stem for word in document.words[start:end]}
        if not any(stems < choice.stems for choice in chosen):
            names[node] = label_of(document, ranking.candidates.spans(node))
    names |= {choice.phrase: choice.label for choice in chosen}
    is_shown = np.array([node in names for node in workings.nodes])
    result.base = round(workings.base, 4)
    result.is_probability = ranking.is_probability
    for entry, choice in zip(result.phrases, chosen, strict=True):
        _add_parts(entry, workings, choice.phrase)
        weights = workings.edges[choice.phrase] * is_shown
        for index in np.argsort(-weights)[:_SHOWN_NEIGHBOURS]:
            if weights[index] > 0:
                entry.neighbours[names[workings.nodes[index]]] = round(float(weights[index]), 3)
        entry.neighbours.pop(entry.phrase, None)
    result.nodes = {name: round(float(ranking.scores[phrase]), 4) for phrase, name in names.items()}
    edges = {}
    for phrase, name in names.items():
        for node, weight in zip(workings.nodes, (workings.edges[phrase] * is_shown).tolist(), strict=True):
            if weight > 0 and names[node] != name:
                edges[tuple(sorted((name, names[node])))] = round(weight, 3)
    result.edges = [(one, other, weight) for (one, other), weight in edges.items()]


def _add_parts(entry: PhraseExplanation, workings: Workings, phrase: int) -> None:
    parts = {name: float(values[phrase]) for name, values in workings.parts.items()}
    largest_first = sorted(parts.items(), key=lambda part: -part[1])
    total = sum(abs(part) for _, part in largest_first) or 1
    for name, part in largest_first:
        entry.parts[name] = round(part, 4)
        entry.shares[name] = round(part / total, 3)
    for name, values in workings.features.items():
        entry.features[name] = round(float(values[phrase]), 3)


def _lines(rank: int, entry: PhraseExplanation) -> list[str]:
    main_features = {
        "statistics: equation 4": "statistics",
        "statistics: information": "sentence information",
        "graph: rank": "graph rank",
        "graph: closeness to the centre": "closeness",
        "rarity: zipf": "commonness",
    }
    rows = {"parts": [f"{name} {part:+.2f} ({entry.shares[name]:+.0%})" for name, part in entry.parts.items()]}
    if entry.nesting_discount != 1:
        rows["discount"] = [f"× {entry.nesting_discount:g}, since it overlaps a better phrase"]
    rows["features"] = []
    for name, short in main_features.items():
        if name in entry.features:
            rows["features"].append(f"{short} {entry.features[name]:g}")
    rows["neighbours"] = [f"{name} {weight:.2f}" for name, weight in entry.neighbours.items()]

    lines = [f"{rank:>2}. {entry.phrase}  {entry.score:.3f}  ({entry.count}×)"]
    for name, items in rows.items():
        if items:
            lines.append(f"      {name:<11}{', '.join(items)}")
    for occurrence in entry.occurrences[:3]:
        heading = f"sentence {occurrence.sentence}"
        lines.append(f"      {heading:<11} {occurrence.before} [{occurrence.text}] {occurrence.after}")
    return lines
