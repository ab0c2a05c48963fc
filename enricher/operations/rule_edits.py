"""An edit of a job's vocabulary rules: which documents it affects, and applying it."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property

from enricher.errors import ConfigurationError, ConflictError, UnavailableError
from enricher.index.cluster import Json, RejectedError
from enricher.index.sampling import count_documents
from enricher.index.targets import resolve
from enricher.jobs.blobs import change_job, rules_of
from enricher.jobs.job import Job
from enricher.jobs.store import Store
from enricher.jobs.sweep import Sweep
from enricher.operations.topic_choice import tree_of
from enricher.rules.label_matching import label_starts
from enricher.rules.rule_lines import LineEdit
from enricher.rules.rules import Rule, Rules

_MOST_COUNTED = 40
_MOST_SYNONYMS = 4
# Each failed attempt means that another editor's has succeeded.
_ATTEMPTS = 50
# Someone waits for a preview. After so many seconds it says that every document may change.
_PATIENCE = 60


@dataclass(frozen=True)
class Effect:
    rule: Rule
    is_added: bool
    documents: int


@dataclass(frozen=True)
class EditPreview:
    # The first of the changed rules; `uncounted` more have changed.
    effects: list[Effect]
    uncounted: int
    # About how many documents the whole edit rewrites.
    documents: int


def preview_rules(store: Store, job: Job, new: Rules) -> EditPreview:
    """What `new` would change, in place of the job's rules. It only reads."""
    refuse_circles(store, job, new)
    return RuleEdit(store, job, rules_of(store, job), new).preview()


def refuse_circles(store: Store, job: Job, new: Rules) -> None:
    """The parser sees only circles that are all moves. Most run partly through the list's own tree."""
    moves = [rule for rule in new.all if rule.kind == "move" and rule.label]
    if not moves:
        return
    before = tree_of(store, job, rules_of(store, job))
    after = tree_of(store, job, new)
    for move in reversed(moves):
        if after.is_its_own_ancestor(move.phrase) and not before.is_its_own_ancestor(move.phrase):
            raise ConfigurationError(
                f"{move.phrase!r} cannot go under {move.label!r}, which is itself under {move.phrase!r}. "
                f"Move {move.label!r} elsewhere first."
            )


def apply_rules(store: Store, job_id: str, new: Rules, edited_version: str | None, in_page: bool = False) -> Job:
    """Replace a job's rules. Raise `ConflictError` unless `Job.rules` is still the version that the caller edited."""

    def with_rules(job: Job) -> Job:
        if job.rules not in (edited_version, new.version):
            raise ConflictError("The rules were changed meanwhile. Look at the present ones, and edit them again.")
        refuse_circles(store, job, new)
        edits = LineEdit([], [])
        if in_page:
            edits = _edits_in_page(job).followed_by(rules_of(store, job), new)
        return job.with_rules(new).changed(rules_added_in_page=edits.add, rules_removed_in_page=edits.remove)

    return change_job(store, job_id, with_rules, rules=new)


def edit_rules(store: Store, job: Job, edited: Callable[[Rules], Rules]) -> Rules:
    """Store an editor's change, making it again on the newer rules if another editor came first."""
    for _ in range(_ATTEMPTS):
        try:
            new = edited(rules_of(store, job))
            apply_rules(store, job.id, new, edited_version=job.rules, in_page=True)
            return new
        # Rules that have just been replaced can no longer be read.
        except (ConflictError, UnavailableError):
            present = store.job(job.id)
            if present is None or present.rules == job.rules:
                raise
            job = present
    raise ConflictError("Too many others are editing the rules. Nothing was changed; try again.")


def with_edits_in_page(job: Job, given: Rules) -> Rules:
    """The rules for a start with `--rules`. A service repeats that start, and must not undo the editors' work."""
    edits = _edits_in_page(job)
    try:
        return edits.repeated_on(given) if edits.add or edits.remove else given
    except ConfigurationError as error:
        raise ConfigurationError(
            f"The rules given contradict an edit made in the explorer. `enricher rules {job.index}` prints the present "
            f"rules, and `enricher rules {job.index} FILE` replaces them all.\n{error}"
        ) from None


def _edits_in_page(job: Job) -> LineEdit:
    return LineEdit(list(job.rules_added_in_page), list(job.rules_removed_in_page))


class RuleEdit:
    """Counts what an edit changes. It looks for the labels once, however often it counts."""

    def __init__(self, store: Store, job: Job, old: Rules, new: Rules) -> None:
        self._store = store
        self._job = job
        self._new = new
        self.added = [rule for rule in new.all if rule.id not in old.ids]
        self.removed = [rule for rule in old.all if rule.id not in new.ids]

    def preview(self) -> EditPreview:
        added = self.added[:_MOST_COUNTED]
        effects = [Effect(rule, True, self._count([rule], [])) for rule in added]
        effects += [Effect(rule, False, self._count([], [rule])) for rule in self.removed[: _MOST_COUNTED - len(added)]]
        # A merge also makes a rule of its own label, which is worth showing only if it respells something.
        shown = [
            one for one in effects if one.documents or one.rule.kind != "merge" or one.rule.phrase != one.rule.label
        ]
        return EditPreview(shown, len(self.added) + len(self.removed) - len(effects), self.documents())

    def documents(self) -> int:
        """About how many documents a search now shows as they were before the edit."""
        return self._count(self.added, self.removed)

    @cached_property
    def _sweep(self) -> Sweep:
        sweep = Sweep(self._store, self._job, self._new)
        indices = [target.name for target in resolve(self._store.cluster, self._job.index) if not target.is_closed]
        # The watcher, too, reads every document if the cluster will not list the labels.
        with suppress(RejectedError):
            for _ in sweep.scan(indices, _PATIENCE, label_starts(self.added, sweep.languages)):
                pass
        return sweep

    def _count(self, added: Sequence[Rule], removed: Sequence[Rule]) -> int:
        labelled = self._sweep.will_change(added, removed)
        protected = [rule for rule in added if rule.kind in ("protect", "topic")]
        withdrawn = {
            "terms": {f"{self._job.ours.facets}.topics": [one.phrase for one in removed if one.kind == "topic"]}
        }
        query: Json = {"match_all": {}}
        if labelled is not None and len(protected) <= _MOST_COUNTED:
            query = {"bool": {"should": [labelled, withdrawn, *map(self._mentioning, protected)]}}
        return count_documents(self._store.cluster, self._job.index, query)

    def _mentioning(self, rule: Rule) -> Json:
        ours, options = self._job.ours, {"type": "phrase", "fields": self._job.fields, "lenient": True}
        forms = [{"multi_match": options | {"query": form}} for form in (rule.phrase, *rule.synonyms[:_MOST_SYNONYMS])]
        has_it = {f"{ours.facets}.topics": rule.phrase} if rule.kind == "topic" else {ours.rules: rule.id}
        return {"bool": {"should": forms, "minimum_should_match": 1, "must_not": {"term": has_it}}}
