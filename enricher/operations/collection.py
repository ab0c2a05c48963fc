"""A job's documents as readers search them: for the explorer, and for `LiveJob`."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import lru_cache, partial

from enricher.index.sampling import scope_of
from enricher.jobs.blobs import profile_of, rules_of
from enricher.jobs.job import Job
from enricher.jobs.store import Store
from enricher.profile.topics import TopicList
from enricher.search.browser import Browser, Search
from enricher.search.layout import Layout
from enricher.search.searcher import Searcher
from enricher.search.synonyms import Synonyms
from enricher.topics.editions.added_topics import with_added_topics
from enricher.topics.editions.history import Redirects
from enricher.topics.tree import TopicTree

_MAIN_SHARE = 0.05


@dataclass(frozen=True)
class Collection:
    job: Job
    searcher: Searcher
    layout: Layout
    language: str

    @property
    def browser(self) -> Browser:
        return Browser(self.searcher, self.layout)


def open_collection(store: Store, job: Job, own_fields: Mapping[str, str]) -> Collection:
    """`own_fields` are those of the user's to filter by, each under the name of its facet."""
    source = [*job.deciding_fields, *job.ours.names]
    searcher = Searcher(store.cluster, job.index, job.output_field, scope_of(store.cluster, job.index), source)
    languages = main_languages(store, job)
    layout = Layout(searcher, job.fields, own_fields, languages, synonyms_of(store, job, languages[0]))
    return Collection(job, searcher, layout, languages[0])


def main_languages(store: Store, job: Job) -> list[str]:
    if job.extraction.language:
        return [job.extraction.language]
    profile = profile_of(store, job)
    counts = Counter(profile.languages if profile else {})
    return [code for code, count in counts.most_common(3) if count > _MAIN_SHARE * counts.total()] or ["en"]


@lru_cache(maxsize=16)
def redirects_of(store: Store, job: Job) -> Redirects:
    return Redirects.of(_present_tree(store, job).topics, rules_of(store, job), main_languages(store, job)[0])


@lru_cache(maxsize=16)
def _present_tree(store: Store, job: Job) -> TopicTree:
    profile, rules = profile_of(store, job), rules_of(store, job)
    listed = with_added_topics(profile.topic_list if profile else None, rules)
    return TopicTree(listed or TopicList([]), rules, main_languages(store, job)[0])


def redirected(store: Store, job: Job, search: Search) -> Search:
    """With today's label or path for each topic that was chosen by an old one."""
    if (choice := search.choices.get("topic")) is None:
        return search
    follow = partial(redirects_of(store, job).follow, tree=_present_tree(store, job))
    values, excluded = (tuple(dict.fromkeys(map(follow, own))) for own in (choice.values, choice.excluded))
    return replace(search, choices={**search.choices, "topic": replace(choice, values=values, excluded=excluded)})


@lru_cache(maxsize=16)
def synonyms_of(store: Store, job: Job, language: str) -> Synonyms:
    profile = profile_of(store, job)
    topics = profile.topic_list.topics if profile and profile.topic_list else []
    return Synonyms(topics, rules_of(store, job), language)
