"""Find the topic that an editor means, among those that a job's documents can have."""

from collections.abc import Collection
from functools import lru_cache

from enricher.errors import InputError, suggest
from enricher.jobs.blobs import profile_of
from enricher.jobs.job import Job
from enricher.jobs.store import Store
from enricher.operations.collection import main_languages
from enricher.profile.profile import Profile
from enricher.profile.topics import TopicList
from enricher.rules.rules import Rules, loose_key
from enricher.topics.editions.added_topics import with_added_topics
from enricher.topics.tree import SEPARATOR, TopicTree


def tree_of(store: Store, job: Job, rules: Rules) -> TopicTree:
    return _tree(profile_of(store, job), rules, main_languages(store, job)[0])


@lru_cache(maxsize=4)
def _tree(profile: Profile | None, rules: Rules, language: str) -> TopicTree:
    listed = profile.topic_list if profile else None
    return TopicTree(with_added_topics(listed, rules) or TopicList([]), rules, language)


def find_label(typed: str, labels: Collection[str]) -> str | None:
    """In any case or number. Of a path, the last step counts."""
    for wanted in (typed, typed.rpartition(SEPARATOR.strip())[2].strip()):
        if wanted in labels:
            return wanted
        key = loose_key(wanted)
        for label in labels:
            if loose_key(label) == key:
                return label
    return None


def choose_label(typed: str, labels: Collection[str], remedy: str = "") -> str:
    if label := find_label(typed, labels):
        return label
    raise InputError(f"There is no topic {typed!r}.{suggest(typed, labels)}{remedy}")


def choose_parent(label: str, typed: str, parents: Collection[str], may_be_new: bool) -> str:
    """The topic or heading to put `label` under."""
    parent = (find_label(typed, parents) or typed) if may_be_new else choose_label(typed, parents)
    if parent not in parents and SEPARATOR in parent:
        raise InputError(f"A new heading is one label, and {typed!r} is a path. Make the heading first, then move it.")
    if loose_key(parent) == loose_key(label):
        raise InputError(f"{label!r} cannot go under itself.")
    return parent


def parent_labels(tree: TopicTree, rules: Rules) -> set[str]:
    """What a topic can be moved under: the topics, and the headings that earlier moves have made."""
    headings = {rule.label for rule in rules.all if rule.kind == "move" and rule.label}
    return headings.union(tree.indices_by_label)
