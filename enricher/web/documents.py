"""Turn a hit into what the explorer shows: plain text, in segments that say where the phrases are."""

import re
from collections.abc import Sequence

from enricher.facets.rules import Rules
from enricher.jobs.job import Job
from enricher.text.cleaning import plain_blocks
from enricher.text.fields import read_texts
from enricher.text.marks import GAP
from enricher.web import limits
from enricher.web.highlighting import Highlighter, Mention
from enricher.web.schemas import DocumentView, Json, Segment

_READ_FOR_AN_EXCERPT = 20_000
_READ_IN_FULL = 100_000
_EXCERPT = 260
_LEAD_IN = 70
_LONGEST_TITLE = 200
_MOST_PHRASES = 100
_SENTENCE_END = re.compile(r"(?<=\w{3}[.!?])\s|(?<=\w{3}[.!?][\"')])\s|(?<=。)")


class Presenter:
    def __init__(self, job: Job, rules: Rules, query: str = "", selected: Sequence[str] = ()) -> None:
        self._job = job
        self._rules = rules
        self._words = query.split()
        self._sought = {text.lower() for text in (*selected, *self._words)}

    def excerpt(self, hit: Json) -> DocumentView:
        return self._view(hit, in_full=False)

    def in_full(self, hit: Json) -> DocumentView:
        return self._view(hit, in_full=True)

    def _view(self, hit: Json, in_full: bool) -> DocumentView:
        job, source = self._job, hit.get("_source", {})
        phrases = _stored(source, job.output_field)[:_MOST_PHRASES]
        labels = [phrase for phrase in phrases if len(phrase) <= limits.QUERY_CHARACTERS]
        language = next(iter(_stored(source, f"{job.meta_field}.language")), None)
        highlighter = Highlighter([*labels, *self._words], language, self._rules)
        texts, limit = job.texts(source), _READ_IN_FULL if in_full else _READ_FOR_AN_EXCERPT
        title, blocks = _split_off_title(_plain_text(texts, limit))
        if not in_full and blocks:
            blocks = [self._best_passage(" ".join(blocks), highlighter)]
        return DocumentView(
            index=hit["_index"],
            id=hit["_id"],
            title=self._segments(title, highlighter),
            paragraphs=[self._segments(block, highlighter) for block in blocks],
            is_shortened=not in_full or sum(map(len, texts)) > limit,
            keyphrases=phrases,
            language=language,
            reason=next(iter(_stored(source, f"{job.meta_field}.reason")), None),
        )

    def _best_passage(self, text: str, highlighter: Highlighter) -> str:
        """The start of the text, unless what was sought comes only later."""
        first = next(filter(self._is_sought, highlighter.mentions(text)), None) if self._sought else None
        if first and first.end > _EXCERPT - 20:
            start = max(first.start - _LEAD_IN, 0)
            text = "… " + text[max(start, text.find(" ", start, first.start) + 1) :]
        passage, rest = _cut(text, _EXCERPT)
        return f"{passage} …" if rest else passage

    def _segments(self, text: str, highlighter: Highlighter) -> list[Segment]:
        segments, done = [], 0
        for mention in highlighter.mentions(text):
            written, is_sought = text[mention.start : mention.end], self._is_sought(mention)
            segments += [
                Segment(text=text[done : mention.start]),
                Segment(text=written, phrase=mention.label, is_sought=is_sought),
            ]
            done = mention.end
        return [segment for segment in (*segments, Segment(text=text[done:])) if segment.text]

    def _is_sought(self, mention: Mention) -> bool:
        label = mention.label.lower()
        return label in self._sought or any(word.lower() in label.split() for word in self._words)


def as_unicode(text: str) -> str:
    """A stored string may hold a lone surrogate, which no answer can carry."""
    return text.encode(errors="replace").decode()


def _stored(source: Json, field: str) -> list[str]:
    return [as_unicode(text) for text in read_texts(source, [field])]


def _plain_text(texts: Sequence[str], limit: int) -> list[str]:
    blocks = []
    for text in texts:
        blocks += plain_blocks(text[:limit])
        limit -= len(text)
        if limit <= 0:
            break
    return [as_unicode(block) for block in blocks if block.strip(GAP)]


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
