"""Turn a hit into what the explorer shows: plain text, in segments that say where the phrases are."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from enricher.index.cluster import Json
from enricher.jobs.blobs import rules_of
from enricher.jobs.failures import why_parked
from enricher.jobs.store import Store
from enricher.operations.collection import Collection
from enricher.preprocess.fields import read_texts
from enricher.search.browser import Choice, Search
from enricher.search.layout import NAMES, OUR_FACETS
from enricher.search.words import sought_in
from enricher.topics.tree import SEPARATOR
from enricher.web import limits
from enricher.web.explore_schemas import DocumentView, Segment, Tag
from enricher.web.highlighting import Highlighter
from enricher.web.reading import paragraphs_of
from enricher.web.remedies import REMEDY_FOR_SKIP, remedy_for_failure

_READ_FOR_AN_EXCERPT = 20_000
_READ_IN_FULL = 100_000
_EXCERPT = 260
_LEAD_IN = 70
_LONGEST_TITLE = 200
_MOST_LABELS = 100
_SENTENCE_END = re.compile(r"(?<=\w{3}[.!?])\s|(?<=\w{3}[.!?][\"')])\s|(?<=。)")


class Presenter:
    def __init__(self, store: Store, collection: Collection, search: Search) -> None:
        self._store = store
        self._job = collection.job
        self._rules = rules_of(store, self._job)
        dimensions = collection.layout.dimensions
        chosen = ((name, one) for name in OUR_FACETS for one in search.choices.get(name, Choice()).values)
        self._sought = [*(dimensions[name].label_of(one) for name, one in chosen), *sought_in(search.words)]

    def excerpts(self, hits: Sequence[Json]) -> list[DocumentView]:
        failures = why_parked(self._store, self._job, hits)
        return [self._view(hit, failure, in_full=False) for hit, failure in zip(hits, failures, strict=True)]

    def in_full(self, hit: Json) -> DocumentView:
        return self._view(hit, why_parked(self._store, self._job, [hit])[0], in_full=True)

    def _view(self, hit: Json, failure: str | None, in_full: bool) -> DocumentView:
        job, source = self._job, hit.get("_source", {})
        phrases = _stored(source, job.output_field)[:_MOST_LABELS]
        language, status, skip = (
            next(iter(_stored(source, f"{job.meta_field}.{name}")), None) for name in ("language", "status", "reason")
        )
        texts, limit = job.texts(source), _READ_IN_FULL if in_full else _READ_FOR_AN_EXCERPT
        paragraphs = _plain_text(texts, limit)
        labels = [phrase for phrase in phrases if len(phrase) <= limits.QUERY_CHARACTERS]
        marker = _Marker(*(Highlighter(some, language, self._rules, paragraphs) for some in (labels, self._sought)))
        title, blocks = _split_off_title(paragraphs)
        if not in_full and blocks:
            blocks = [marker.best_passage(" ".join(blocks))]
        return DocumentView(
            index=hit["_index"],
            id=hit["_id"],
            title=marker.segments(title),
            paragraphs=[marker.segments(block) for block in blocks],
            is_shortened=not in_full or sum(map(len, texts)) > limit,
            keyphrases=phrases,
            tags=_tags(source, job.ours.facets),
            language=language,
            status="failed" if failure else status or "waiting",
            reason=failure or skip,
            remedy=remedy_for_failure(job) if failure else REMEDY_FOR_SKIP if skip else None,
        )


class _Marker(NamedTuple):
    phrases: Highlighter
    sought: Highlighter

    def best_passage(self, text: str) -> str:
        """The start of the text, unless what was sought comes only later."""
        first = next(self.sought.mentions(text), None)
        if first and first.end > _EXCERPT - 20:
            start = max(first.start - _LEAD_IN, 0)
            text = "… " + text[max(start, text.find(" ", start, first.start) + 1) :]
        passage, rest = _cut(text, _EXCERPT)
        return f"{passage} …" if rest else passage

    def segments(self, text: str) -> list[Segment]:
        """A phrase that holds something sought is marked as a whole."""
        sought = list(self.sought.mentions(text))
        sought_places = {place for mention in sought for place in range(mention.start, mention.end)}
        segments, done = [], 0
        for start, end, label in sorted([*self.phrases.mentions(text), *sought], key=lambda one: (one.start, -one.end)):
            if start >= done:
                is_sought = not sought_places.isdisjoint(range(start, end))
                segments += [
                    Segment(text=text[done:start]),
                    Segment(text=text[start:end], phrase=label, is_sought=is_sought),
                ]
                done = end
        return [segment for segment in (*segments, Segment(text=text[done:])) if segment.text]


def _tags(source: Json, field: str) -> dict[str, list[Tag]]:
    """A topic's value is its place in the tree, as in the facet."""
    paths = {path.rpartition(SEPARATOR)[2]: path for path in _stored(source, f"{field}.tree")}
    tags = {"topic": [Tag(value=paths.get(one, one), label=one) for one in _stored(source, f"{field}.topics")]}
    tags |= {
        name: [Tag(value=one, label=one) for one in _stored(source, f"{field}.{own}")] for name, own in NAMES.items()
    }
    return {name: some[:_MOST_LABELS] for name, some in tags.items() if some}


def as_unicode(text: str) -> str:
    """A stored string may hold a lone surrogate, which no answer can carry."""
    return text.encode(errors="replace").decode()


def _stored(source: Json, field: str) -> list[str]:
    return [as_unicode(text) for text in read_texts(source, [field])]


def _plain_text(texts: Sequence[str], limit: int) -> list[str]:
    blocks = []
    for text in texts:
        blocks += paragraphs_of(as_unicode(text[:limit]))
        limit -= len(text)
        if limit <= 0:
            break
    return blocks


def _split_off_title(blocks: list[str]) -> tuple[str, list[str]]:
    if not blocks or len(blocks[0]) <= _LONGEST_TITLE * 0.6:
        return "".join(blocks[:1]), blocks[1:]
    if end := _SENTENCE_END.search(blocks[0], 0, _LONGEST_TITLE):
        title, rest = blocks[0][: end.start()], blocks[0][end.end() :]
    else:
        title, rest = _cut(blocks[0], _LONGEST_TITLE)
        title, rest = (f"{title} …", f"… {rest}") if rest else (title, "")
    return title, [rest, *blocks[1:]] if rest else blocks[1:]


def _cut(text: str, length: int) -> tuple[str, str]:
    """Split at about `length`, between words if there are any."""
    if len(text) <= length:
        return text, ""
    space = text.rfind(" ", length // 2, length)
    return (text[:space], text[space + 1 :]) if space > 0 else (text[:length], text[length:])
