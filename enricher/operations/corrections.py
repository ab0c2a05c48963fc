"""Correct the topics of one document, and keep a job's corrections true to its documents."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from datetime import date, timedelta

from enricher.errors import InputError
from enricher.index.bulk import in_groups
from enricher.index.cluster import Json
from enricher.index.sampling import read_by_ids
from enricher.index.targets import require_open, resolve
from enricher.jobs.blobs import change_corrections, corrections_of, rules_of
from enricher.jobs.job import Job
from enricher.jobs.store import Store
from enricher.operations.topic_choice import choose_label, tree_of
from enricher.preprocess.fields import read_texts, values_at
from enricher.topics.corrections import MOST_CORRECTED, Correction, Corrections, Verdict
from enricher.topics.tree import MOST_TOPICS, TopicTree

# A writer may delete all its documents in order to index them again.
_AWAITED_AFTER_DELETION = timedelta(days=30)
_IDS_AT_ONCE = 500
_MOST_VERDICTS = 100


class NoSuchDocumentError(InputError):
    """No search of the job's indices finds this id."""


@dataclass(frozen=True)
class Corrected:
    """By the labels that documents show."""

    added: list[str]
    removed: list[str]


def correct(
    store: Store,
    job: Job,
    id_: str,
    add: Sequence[str] = (),
    remove: Sequence[str] = (),
    reset: Sequence[str] = (),
    index: str | None = None,
) -> Corrected:
    """Add to a document's correction, and return all of it. For the topics in `reset`, the model decides again."""
    hit = _find_document(store, job, id_, index)
    has_one_index = len(resolve(store.cluster, job.index)) == 1 and "*" not in job.index

    def change(job: Job, corrections: Corrections) -> Corrections:
        old = job.correction_of(hit, corrections)
        edit = _VerdictEdit(tree_of(store, job, rules_of(store, job)), old, stored_scores(job, hit))
        edit.apply(add, remove, reset)
        if old is None and not edit.verdicts:
            return corrections
        if old is None and len(corrections.documents) >= MOST_CORRECTED:
            raise InputError(f"At most {MOST_CORRECTED:,} documents can be corrected. Use --tags-field for more.")
        own_index = None if has_one_index else hit["_index"]
        new = Correction(id=id_, index=own_index, content="", verdicts=tuple(edit.verdicts))
        new = new.found_as(hit, job.texts(hit["_source"]))
        # A copy in another of the job's indices may still need the old one.
        is_a_copy = old is not None and own_index is not None and old.index not in (None, own_index)
        return corrections.changed([(None if is_a_copy else old, new)])

    if add or remove or reset:
        job = change_corrections(store, job, change)
    return corrected_in(store, job, hit)


def corrected_in(store: Store, job: Job, hit: Json) -> Corrected:
    correction = job.correction_of(hit, corrections_of(store, job))
    tree = tree_of(store, job, rules_of(store, job))
    corrected = Corrected([], [])
    for verdict in correction.verdicts if correction else ():
        if label := tree.label_of(verdict):
            labels = corrected.added if verdict.is_right else corrected.removed
            labels.append(label)
    return corrected


def stored_scores(job: Job, hit: Json) -> dict[str, float]:
    """Of a document's topics. One that a writer has altered may have none."""
    source = hit.get("_source", {})
    labels = read_texts(source, [f"{job.ours.facets}.topics"])
    scores = next(values_at(source, f"{job.meta_field}.topic_scores"), None)
    if not isinstance(scores, list) or len(scores) != len(labels):
        return {}
    return {label: score for label, score in zip(labels, scores, strict=True) if isinstance(score, int | float)}


def corrected_documents(store: Store, job: Job, corrections: Corrections) -> Iterator[tuple[Correction, Json]]:
    """Those that a search finds. A shard that does not answer is an error."""
    ids = {one.id for one in corrections.documents if one.id is not None}
    for some in in_groups(sorted(ids), lambda _: 1, _IDS_AT_ONCE):
        for hit in read_by_ids(store.cluster, job.index, some, job.deciding_fields):
            if correction := job.correction_of(hit, corrections):
                yield correction, hit


def forget_deleted_documents(store: Store, job: Job) -> Job:
    """Their corrections keep only a digest of the document, and go altogether after a while."""
    checked = corrections_of(store, job)
    if not checked.documents:
        return job
    require_open(store.cluster, job.index)
    now: dict[Correction, Correction | None] = {}
    for old, hit in corrected_documents(store, job, checked):
        if old not in now or old.index == hit["_index"]:
            now[old] = old.found_as(hit, job.texts(hit["_source"]))
    for old in set(checked.documents) - now.keys():
        if not old.verdicts or (old.deleted and date.today() - old.deleted > _AWAITED_AFTER_DELETION):
            now[old] = None
        elif not old.deleted:
            now[old] = old.as_deleted()
    return change_corrections(store, job, lambda _, present: present.updated(now))


def note_returns(store: Store, job: Job, documents: Sequence[Json]) -> None:
    """A deleted document that has come back gets its correction for good, whatever its writer changes next."""
    corrections = corrections_of(store, job)
    now: dict[Correction, Correction | None] = {}
    for document in documents:
        old = job.correction_of(document, corrections)
        if old and old.deleted:
            now[old] = old.found_as(document, job.texts(document["_source"]))
    if now:
        change_corrections(store, job, lambda _, present: present.updated(now))


def without_topics(corrections: Corrections, ids: Collection[str]) -> Corrections:
    replaced = []
    for old in corrections.documents:
        kept = tuple(verdict for verdict in old.verdicts if verdict.topic not in ids)
        replaced.append((old, old.model_copy(update={"verdicts": kept})))
    return corrections.changed(replaced)


def _find_document(store: Store, job: Job, id_: str, index: str | None) -> Json:
    fields = [*job.fields, job.ours.facets, job.meta_field]
    hits = list(read_by_ids(store.cluster, job.index, [id_], fields, index))
    if not hits:
        raise NoSuchDocumentError(f"There is no document {id_!r} in {job.index}, or it is not searchable yet.")
    indices = sorted({hit["_index"] for hit in hits})
    if len(indices) > 1:
        raise InputError(f"Several indices have a document {id_!r}. Name one of them: {', '.join(indices[:5])}.")
    return hits[0]


class _VerdictEdit:
    """A later verdict replaces those that contradict it."""

    def __init__(self, tree: TopicTree, old: Correction | None, scores: dict[str, float]) -> None:
        self._tree = tree
        self.verdicts = list(old.verdicts) if old else []
        self._scores: dict[str, float | None] = dict(scores.items())
        # The topic that each label stands for. An editor's own topic may have left the list.
        self._topics: dict[str, tuple[str, int | str]] = {}
        for label, indices in tree.indices_by_label.items():
            index = next((one for one in indices if tree.topics[one].label == label), indices[0])
            self._topics[label] = tree.topics[index].stable_id, index
        for verdict in self.verdicts:
            if own := tree.label_of(verdict):
                self._topics.setdefault(own, (verdict.topic, verdict.label))
                # The document may by now show the editor's score.
                self._scores[own] = verdict.score

    def apply(self, add: Sequence[str], remove: Sequence[str], reset: Sequence[str]) -> None:
        remedy = " A `topic:` rule adds one."
        added = [choose_label(typed, self._topics, remedy) for typed in add]
        removed = [choose_label(typed, self._topics) for typed in remove]
        for label in added:
            if contradicted := set(removed).intersection(self._brought_by(label)):
                raise InputError(f"A document cannot have {label!r} and lack {min(contradicted)!r}.")
        for typed in reset:
            self._take_back({choose_label(typed, self._topics)})
        for label in removed:
            self._take_back({own for own in self._labels(is_right=True) if label in self._brought_by(own)})
            self._say(label, is_right=False)
        for label in added:
            self._take_back(self._labels(is_right=False).intersection(self._brought_by(label)))
            self._say(label, is_right=True)
        shown = {one for label in self._labels(is_right=True) for one in self._brought_by(label)}
        if len(shown) > MOST_TOPICS:
            raise InputError(f"A document has at most {MOST_TOPICS} topics, with the broader ones.")
        if len(self.verdicts) > _MOST_VERDICTS:
            raise InputError(f"At most {_MOST_VERDICTS} topics can be corrected on one document.")

    def _say(self, label: str, is_right: bool) -> None:
        if label not in self._brought_by(label):
            raise InputError(f"{label!r} is only a heading. Name one of the topics under it.")
        self._take_back({label})
        id_, _ = self._topics[label]
        own = Verdict(topic=id_, is_right=is_right, label=label if is_right else "", score=self._scores.get(label))
        self.verdicts.append(own)

    def _take_back(self, labels: set[str]) -> None:
        self.verdicts = [verdict for verdict in self.verdicts if self._tree.label_of(verdict) not in labels]

    def _labels(self, is_right: bool) -> set[str]:
        labels = [self._tree.label_of(verdict) for verdict in self.verdicts if verdict.is_right == is_right]
        return set(filter(None, labels))

    def _brought_by(self, label: str) -> list[str]:
        return self._tree.node(self._topics[label][1]).topics
