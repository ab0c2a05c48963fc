"""Make a profile's next edition from one that was learnt afresh, and measure what it would change."""

from collections import Counter
from collections.abc import Collection, Sequence

from enricher.extraction.extractor import Extractor
from enricher.extraction.result import Extraction
from enricher.extraction.sampling import Sampled
from enricher.profile.profile import Profile
from enricher.profile.topics import TopicList
from enricher.rules.rules import Rules
from enricher.settings import ExtractionSettings
from enricher.topics.corrections import Corrections
from enricher.topics.editions.added_topics import with_added_topics
from enricher.topics.editions.additions import add_topics, new_subjects
from enricher.topics.editions.draft import Draft
from enricher.topics.editions.history import match_topics, paths_of
from enricher.topics.editions.vocabulary import with_vocabulary
from enricher.topics.feedback import answers_in, taught_list
from enricher.topics.tree import TopicTree

# The sample is in random order.
_MOST_COMPARED = 4000
_MOST_FOR_AN_ESTIMATE = 1500


class Comparison:
    """Which of a sample's documents get which topics, under the present profile and a fresh one."""

    def __init__(
        self, present: Profile, fresh: Profile, sample: Sequence[Sampled], settings: ExtractionSettings
    ) -> None:
        self._present, self._fresh = present, fresh
        plain = settings.model_copy(update={"method": "yrank", "names": False, "min_topic_score": 0})
        compared = sample[:_MOST_COMPARED]
        self._had = [_paths(result) for result in extract_sample(compared, plain, present)]
        self._gets = [_paths(result) for result in extract_sample(compared, plain, fresh)]

    def new_subjects(self, declined: Collection[str] = ()) -> set[int]:
        """Indices into the fresh list."""
        topics = _list_of(self._fresh).topics
        found = new_subjects(self._present, self._fresh, self._had, self._gets)
        return {index for index in found if topics[index].stable_id not in declined}

    def lapsed(self) -> set[int]:
        """Indices into the present list: of the topics that no document gets, and that would not be learnt now."""
        topics = _list_of(self._present).topics
        if len(self._had) < min(self._present.documents, _MOST_COMPARED):
            # A smaller sample may lack a topic by chance.
            return set()
        confirmed = set(match_topics(_list_of(self._fresh).topics, topics).values())
        sizes = Counter(path for paths in self._had for path in paths)
        return {
            index
            for index, paths in enumerate(paths_of(topics))
            if index not in confirmed and topics[index].documents and not sizes[paths[0]]
        }


def next_edition(present: Profile, fresh: Profile, sample: Sequence[Sampled], settings: ExtractionSettings) -> Profile:
    """It keeps what is still true. If the topics now come from another source, it is the fresh profile itself."""
    old, new = present.topic_list, fresh.topic_list
    if not (old and old.topics and new) or old.tags_field != new.tags_field or (old.vocabulary and not new.vocabulary):
        return fresh
    # Names are learnt only once they are asked for.
    names = {f"{code}/names.json": fresh.read(f"{code}/names.json") for code in present.languages}
    if missing := {name: part for name, part in names.items() if part and present.read(name) is None}:
        present = Profile.of(present.languages, present.parts() | missing)
    if new.vocabulary:
        return with_vocabulary(present, fresh) or fresh
    comparison = Comparison(present, fresh, sample, settings)
    added, lapsed = comparison.new_subjects(), comparison.lapsed()
    if not added and not lapsed:
        return present
    draft = Draft(present)
    draft.drop(lapsed)
    if added:
        add_topics(draft, fresh, added)
    return draft.finished()


def with_answers(profile: Profile, corrections: Corrections, rules: Rules, language: str) -> Profile:
    """With the thresholds that the editors' corrections teach. The same profile, if it has those."""
    if profile.topic_list is None:
        return profile
    tree = TopicTree(with_added_topics(profile.topic_list, rules) or profile.topic_list, rules, language)
    taught = taught_list(profile.topic_list, tree, answers_in(corrections.documents, tree))
    if taught == profile.topic_list:
        return profile
    return Profile.of(profile.languages, profile.parts() | {"topic_list.json": taught.as_json()})


def share_changed(
    old: Profile | None, new: Profile, sample: Sequence[Sampled], settings: ExtractionSettings, rules: Rules
) -> float:
    """Of the sample's documents, those whose labels differ."""
    some = sample[:_MOST_FOR_AN_ESTIMATE]
    if not some or old is None or old.id == new.id:
        return float(old is None)
    return share_differing(extract_sample(some, settings, old, rules), extract_sample(some, settings, new, rules))


def share_differing(before: Sequence[Extraction], after: Sequence[Extraction]) -> float:
    differing = sum(_labels(one) != _labels(other) for one, other in zip(before, after, strict=True))
    return differing / max(len(before), 1)


def extract_sample(
    sample: Sequence[Sampled], settings: ExtractionSettings, profile: Profile, rules: Rules | None = None
) -> list[Extraction]:
    extractor = Extractor.from_settings(settings, profile=profile, rules=rules)
    texts, languages = [one.text for one in sample], [one.language for one in sample]
    return list(extractor.extract_many(texts, languages, [one.tags for one in sample]))


def _paths(result: Extraction) -> set[str]:
    return {path for level in (result.facets or {}).get("tree", {}).values() for path in level}


def _labels(result: Extraction) -> object:
    facets = {name: set(labels) for name, labels in (result.facets or {}).items() if name != "tree"}
    return set(result.keyphrases), facets, _paths(result)


def _list_of(profile: Profile) -> TopicList:
    return profile.topic_list or TopicList([])
