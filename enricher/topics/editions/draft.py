"""The next edition of a profile, while it is being made."""

from collections.abc import Collection, Mapping, Sequence
from copy import deepcopy
from dataclasses import replace
from itertools import count

from enricher.profile.profile import Profile
from enricher.profile.topics import Topic, TopicList, TopicModel
from enricher.topics.editions.history import with_history

# Each model costs a worker time and memory.
MOST_MODELS = 4


class Draft:
    def __init__(self, profile: Profile) -> None:
        self._profile = profile
        self.parts = profile.parts()
        self.topic_list = deepcopy(profile.topic_list or TopicList([]))
        self.models = deepcopy(profile.topic_models())

    @property
    def topics(self) -> list[Topic]:
        return self.topic_list.topics

    def add_model(self, fresh: Profile, gives: Mapping[int, str]) -> None:
        """Have a first edition's model score some of its topics, by their indices there and their stable ids here."""
        taken = {model.prefix for model in self.models}
        prefix = next(name for number in count(1) if (name := f"added/{number}/") not in taken)
        (model,) = fresh.topic_models()
        self.withhold(set(gives.values()))
        # Its other topics stay, since a document's score for one topic depends on its best.
        topics = [replace(topic, former_labels=[], former_paths=[]) for topic in model.topics]
        self.models.append(TopicModel(prefix, topics, [gives.get(index) for index in range(len(topics))]))
        self.parts |= {prefix + name: part for name, part in fresh.parts().items() if "/associations" in name}

    def withhold(self, ids: Collection[str]) -> None:
        """No model that there is now gives these topics any more."""
        for model in self.models:
            model.gives = [None if id_ in ids else id_ for id_ in model.gives]

    def drop(self, indices: Collection[int]) -> None:
        ids = {self.topics[index].stable_id for index in indices}
        self.withhold(ids)
        self.topic_list.thresholds = {id_: own for id_, own in self.topic_list.thresholds.items() if id_ not in ids}
        self.topic_list.topics = without_topics(self.topics, indices)

    def remove_columns(self, model: TopicModel, indices: Collection[int]) -> None:
        """Take these of a model's own topics out of its classifiers."""
        kept = {index: index for index in range(len(model.topics)) if index not in indices}
        own = {name: self.parts.pop(name) for name in list(self.parts) if model.has_part(name)}
        classifiers = Profile.of(self._profile.languages, own)
        for language in sorted({name.removeprefix(model.prefix).partition("/")[0] for name in own}):
            associations = classifiers.associations(language, model.prefix)
            if associations and len((rest := associations.renumbered(kept)).topics):
                self.parts |= {f"{model.prefix}{language}/{name}": part for name, part in rest.as_parts().items()}

    def finished(self, keeps_history: bool = True) -> Profile:
        topic_list = self.topic_list
        if keeps_history and self._profile.topic_list:
            topic_list = with_history(topic_list, self._profile.topic_list.topics)
        parts = dict(self.parts)
        for model in self.models:
            if not any(model.gives):
                parts = {name: part for name, part in parts.items() if not model.has_part(name)}
        if self._profile.topic_list:
            parts["topic_list.json"] = topic_list.as_json()
            parts["topic_models.json"] = [model.as_json() for model in self.models if any(model.gives)]
        return Profile.of(self._profile.languages, parts)


def without_topics(topics: Sequence[Topic], indices: Collection[int]) -> list[Topic]:
    """Their narrower topics move up."""
    remaining = [index for index in range(len(topics)) if index not in indices]
    kept = {old: new for new, old in enumerate(remaining)}
    return [replace(topics[old], broader=nearest_broader(topics, old, kept)) for old in kept]


def nearest_broader(topics: Sequence[Topic], index: int, places: Mapping[int, int]) -> list[int]:
    """The places of the nearest of a topic's ancestors that have one."""
    found, seen = [], {index}
    waiting = list(topics[index].broader)
    for parent in waiting:
        if parent in seen:
            continue
        seen.add(parent)
        if parent in places:
            found.append(places[parent])
        else:
            waiting += topics[parent].broader
    return found
