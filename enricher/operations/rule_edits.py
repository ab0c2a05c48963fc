"""An edit of a job's vocabulary rules: which documents it affects, and applying it."""

from dataclasses import dataclass

from enricher.errors import ConfigurationError, ConflictError
from enricher.index.cluster import Cluster, Json, RejectedError
from enricher.index.sampling import search_all
from enricher.jobs.blobs import change_job, rules_of
from enricher.jobs.job import Job, RulesSweep
from enricher.jobs.store import Store
from enricher.rules.label_patterns import label_pattern
from enricher.rules.rule_lines import LineEdit
from enricher.rules.rules import Rule, Rules, loose_key

# The engines take 1,024 clauses in a query, and 1,000 characters in a pattern.
_MOST_CLAUSES, _LONGEST_PATTERN = 900, 1000
_MOST_COUNTED = 40
# Any broader topics before a label in the tree.
_UNDER = "(.* \\> )?"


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
    return RuleEdit(job, rules_of(store, job), new).preview(store.cluster)


def apply_rules(store: Store, job_id: str, new: Rules, edited_version: str | None, in_page: bool = False) -> Job:
    """Replace a job's rules. Raise `ConflictError` unless `Job.rules` is still the version that the caller edited."""

    def with_rules(job: Job) -> Job:
        if job.rules not in (edited_version, new.version):
            raise ConflictError("The rules were changed meanwhile. Look at the present ones, and edit them again.")
        old = rules_of(store, job)
        edits = _edits_in_page(job).followed_by(old, new) if in_page else LineEdit([], [])
        edited = RuleEdit(job, old, new).edited_job()
        return edited.changed(rules_added_in_page=edits.add, rules_removed_in_page=edits.remove)

    return change_job(store, job_id, with_rules, rules=new)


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
    def __init__(self, job: Job, old: Rules, new: Rules) -> None:
        self._job = job
        self._old = old
        self._new = new
        self._can_query = True
        self.added = [rule for rule in new.all if rule.id not in old.ids]
        self.removed = [rule for rule in old.all if rule.id not in new.ids]

    def edited_job(self) -> Job:
        """The job under the new rules, with the query by which its watcher finds what they may affect."""
        if self._old.version == self._new.version:
            return self._job
        # A protected phrase may be in a text field that is not searchable, so only reading every text is sure.
        is_narrow = all(rule.kind != "protect" for rule in self.added)
        query = self._query(self.added, self.removed) if is_narrow else None
        return self._job.changed(
            rules=self._new.version, rules_sweep=RulesSweep(earlier=self._old.version, query=query)
        )

    def preview(self, cluster: Cluster) -> EditPreview:
        changes = [*((rule, True) for rule in self.added), *((rule, False) for rule in self.removed)][:_MOST_COUNTED]
        queries = [self._query([rule] * is_added, [rule] * (not is_added), exactly=True) for rule, is_added in changes]
        try:
            *counts, total = self._count(cluster, [*queries, self._query(self.added, self.removed, exactly=True)])
        except RejectedError:
            # The cluster forbids patterns, so every document must be read.
            self._can_query = False
            *counts, total = self._count(cluster, [None] * (len(changes) + 1))
        effects = [Effect(*change, count) for change, count in zip(changes, counts, strict=True)]
        # A merge also makes a rule of its own label, which is worth showing only if it respells something.
        shown = [
            one for one in effects if one.documents or one.rule.kind != "merge" or one.rule.phrase != one.rule.label
        ]
        return EditPreview(shown, len(self.added) + len(self.removed) - len(effects), total)

    def _count(self, cluster: Cluster, queries: list[Json | None]) -> list[int]:
        bodies = ({"size": 0, "track_total_hits": True, "query": query or {"match_all": {}}} for query in queries)
        return [search_all(cluster, self._job.index, body)["hits"]["total"]["value"] for body in bodies]

    def _query(self, added: list[Rule], removed: list[Rule], exactly: bool = False) -> Json | None:
        """None if the rules are too many or too long. With `exactly`, leave out labels that are as they should be."""
        job = self._job
        clauses: list[Json] = [{"terms": {f"{job.meta_field}.rules": [rule.id for rule in removed]}}]
        patterns = [label_pattern(rule, exactly) for rule in added]
        too_many = (8 + len(job.fields) + len(job.ours.facet_paths)) * len(added) + len(removed) / 100 > _MOST_CLAUSES
        if not self._can_query or too_many or any(len(_UNDER + pattern) > _LONGEST_PATTERN for pattern in patterns):
            return None
        for rule, pattern in zip(added, patterns, strict=True):
            # The subfield is for an index that mapped our field by itself.
            fields = (
                dict.fromkeys([job.output_field, f"{job.output_field}.keyword"], pattern) if rule.kind != "move" else {}
            )
            fields |= {
                path: _UNDER + pattern for path in job.ours.facet_paths if rule.kind != "move" or ".tree." in path
            }
            is_only_respelt = exactly and rule.kind == "merge" and loose_key(rule.phrase) == loose_key(rule.label or "")
            # Field by field, since a document may have the label as a topic, and another spelling as a name.
            found: list[Json] = [
                {
                    "bool": {
                        "must": {"regexp": {name: {"value": one, "case_insensitive": True}}},
                        "must_not": [self._spelt_as(rule, name)] * is_only_respelt,
                    }
                }
                for name, one in fields.items()
                if not (is_only_respelt and ".tree." in name)
            ]
            if rule.kind == "protect":
                found.append(
                    {"multi_match": {"query": rule.phrase, "type": "phrase", "fields": job.fields, "lenient": True}}
                )
            # A moved topic stays in the tree, so only the rule's id shows that a document has had the move.
            already = [{"term": {f"{job.meta_field}.rules": rule.id}}] * (exactly and rule.kind == "move")
            clauses.append({"bool": {"should": found, "minimum_should_match": 1, "must_not": already}})
        return {"bool": {"should": clauses, "minimum_should_match": 1}}

    def _spelt_as(self, rule: Rule, field: str) -> Json:
        """The keyphrases are indexed in lower case, so only the rule's id shows that a document has its new case."""
        is_only_recased = rule.phrase != rule.label and rule.phrase.lower() == (rule.label or "").lower()
        if is_only_recased and field == self._job.output_field:
            return {"term": {f"{self._job.meta_field}.rules": rule.id}}
        return {"term": {field: rule.label}}
