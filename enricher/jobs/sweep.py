"""Find the documents that a job's rules or edition would change: for the preview of an edit, and for the watcher.

A rule never becomes a wildcard query. We page through the stored labels, match them here as an extractor would, and ask
for those exact terms.
"""

import time
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence
from enum import Enum, auto
from functools import cached_property
from typing import NamedTuple

from enricher import models
from enricher.index.cluster import Json
from enricher.index.stored_labels import LabelField, label_fields, label_pages
from enricher.jobs.blobs import profile_of
from enricher.jobs.edition_reach import SeenEdition, reach_since
from enricher.jobs.job import Job
from enricher.jobs.store import Store
from enricher.jobs.word_search import indexed_terms, searched_words
from enricher.nlp.languages import BUILT_IN
from enricher.profile.topics import TopicList
from enricher.rules.label_matching import LabelMatcher, label_starts
from enricher.rules.rule import Rule
from enricher.rules.rules import Rules, loose_key
from enricher.topics.editions.added_topics import with_added_topics
from enricher.topics.tree import SEPARATOR, TopicTree, as_step

# Well within the engines' `max_terms_count`. With more, so many documents match that all may as well be read.
_MOST_TERMS = 10_000
_NOTHING: Json = {"match_none": {}}


class Doubt(Enum):
    """Whether a document with a matching label has yet to change."""

    NONE = auto()
    # A moved topic stays in the tree, and the index lists keyphrases in lower case. The rule's id tells.
    UNLESS_APPLIED = auto()
    # It is the rule's own label, in a case that we cannot see.
    PROBABLY_NOT = auto()


class Match(NamedTuple):
    # None for the id of a rule that is gone, and for the path of a withdrawn topic.
    rule: Rule | None
    field: str
    term: str
    doubt: Doubt = Doubt.NONE


class Sweep:
    def __init__(self, store: Store, job: Job, rules: Rules, languages: Iterable[str] = ()) -> None:
        """`languages` are those of the workers, where they are known."""
        self._store = store
        self._job = job
        self._cluster = store.cluster
        self._ours = job.ours
        self._rules = rules
        self.languages = _languages_of(store, job, languages)
        self._matcher = LabelMatcher(rules, self.languages)
        self._seeks_topics = False
        # The keys of the topics whose documents an edition may change.
        self._changed_topics: set[str] = set()
        self._matches: set[Match] = set()
        # Queries for the words of added topics.
        self._terms: list[Json] = []
        # False until the scan has ended, and if it gave up. Any document may then be affected.
        self.is_narrow = False

    def include_edition(self, seen: SeenEdition, index: str, may_search_words: bool) -> bool:
        """Also look for what the job's editions have changed since `seen`. False if any document may have."""
        reach = reach_since(seen, self._store, self._job, self._rules, self.languages[0])
        if reach is None or (reach.phrases and not may_search_words):
            return False
        self._seeks_topics = True
        self._changed_topics = set(map(_step_key, reach.labels))
        if reach.phrases:
            profile = profile_of(self._store, self._job)
            words = searched_words(reach.phrases, tuple(profile.languages if profile else ()) or tuple(self.languages))
            terms = indexed_terms(self._cluster, index, self._job.fields, words) if len(words) < _MOST_TERMS else None
            if terms is None:
                return False
            self._terms = [{"terms": {field: sorted(own)}} for field, own in terms.items()]
        return True

    def scan(
        self,
        indices: Collection[str],
        patience: float,
        starts: Sequence[str] | None = None,
        preference: str | None = None,
    ) -> Iterator[None]:
        """Yield after each label, so that the caller may do other work. Give up after `patience` seconds of work.

        Only labels with one of the `starts` need be read. By default they are those of all the rules.
        """
        if starts is None:
            starts = label_starts(self._rules.all, self.languages)
        ours = self._ours
        paths = [ours.rules, *([ours.phrases] if self._rules.ids else [])]
        paths += ours.facet_paths if self._rules.ids or self._seeks_topics else []
        began = time.monotonic()
        for field in label_fields(self._cluster, indices, paths):
            # A path in the tree begins with its broadest topic.
            own_starts = ("",) if field.path == ours.rules or self._is_in_tree(field) else starts
            for label in (one for page in label_pages(self._cluster, field, own_starts, preference) for one in page):
                self._matches.update(self._matches_of(field, label))
                patience -= time.monotonic() - began
                if patience < 0 or len(self._matches) > _MOST_TERMS:
                    return
                yield
                began = time.monotonic()
        self.is_narrow = True

    def may_change(self) -> Json | None:
        """A query that misses no document, except for a phrase that is newly protected. None stands for all."""
        if not self.is_narrow:
            return None
        return {"bool": {"should": [_having(self._matches), *self._terms]}} if self._terms else _having(self._matches)

    def will_change(self, added: Collection[Rule], removed: Collection[Rule]) -> Json | None:
        """For counting: the documents that these of the rules are likely to change. None stands for all."""
        if not self.is_narrow:
            return None
        added, gone = set(added), {rule.id for rule in removed}
        own = [one for one in self._matches if (one.rule in added if one.rule else one.term in gone)]
        unless_applied = [one for one in own if one.doubt is Doubt.UNLESS_APPLIED]
        applied = {"terms": {self._ours.rules: sorted({one.rule.id for one in unless_applied if one.rule})}}
        sure = _having(one for one in own if one.doubt is Doubt.NONE)
        return {"bool": {"should": [sure, {"bool": {"filter": _having(unless_applied), "must_not": applied}}]}}

    @cached_property
    def _listed_paths(self) -> set[str]:
        """Any other path in the index is that of a withdrawn topic."""
        profile = profile_of(self._store, self._job)
        topic_list = with_added_topics(profile.topic_list if profile else None, self._rules) or TopicList([])
        tree = TopicTree(topic_list, self._rules, self.languages[0])
        return {SEPARATOR.join(path) for topic in range(len(topic_list.topics)) for path in tree.node(topic).paths}

    def _is_in_tree(self, field: LabelField) -> bool:
        return field.path.startswith(f"{self._ours.facets}.tree.")

    def _matches_of(self, field: LabelField, label: str) -> Iterator[Match]:
        if field.path == self._ours.rules:
            if label not in self._rules.ids:
                yield Match(None, field.name, label)
        elif field.name == self._ours.phrases:
            for rule in self._matcher.matching_in_any_case(label):
                yield Match(rule, field.name, label, _doubt_in_lower_case(rule, label))
        elif self._is_in_tree(field):
            topic = label.rpartition(SEPARATOR)[2]
            if self._seeks_topics and (label not in self._listed_paths or _step_key(topic) in self._changed_topics):
                yield Match(None, field.name, label)
            yield from (Match(rule, field.name, label) for rule in self._matcher.changing(topic))
            yield from (Match(rule, field.name, label, Doubt.UNLESS_APPLIED) for rule in self._matcher.moving(topic))
        else:
            yield from (Match(rule, field.name, label) for rule in self._matcher.changing(label))


def _step_key(label: str) -> str:
    return loose_key(as_step(label))


def _doubt_in_lower_case(rule: Rule, label: str) -> Doubt:
    if label != (rule.label or "").lower():
        return Doubt.NONE
    changes_the_case = rule.phrase != rule.label and rule.phrase.lower() == label
    return Doubt.UNLESS_APPLIED if changes_the_case else Doubt.PROBABLY_NOT


def _having(matches: Iterable[Match]) -> Json:
    terms = defaultdict(set)
    for match in matches:
        terms[match.field].add(match.term)
    clauses = [{"terms": {field: sorted(terms[field])}} for field in sorted(terms)]
    return {"bool": {"should": clauses}} if clauses else _NOTHING


def _languages_of(store: Store, job: Job, of_workers: Iterable[str]) -> list[str]:
    """Those that its enriched documents may be in."""
    if job.extraction.language:
        return [job.extraction.language]
    profile = profile_of(store, job)
    return sorted({*BUILT_IN, *models.installed_languages(), *of_workers, *(profile.languages if profile else ())})
