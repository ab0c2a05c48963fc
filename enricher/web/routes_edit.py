"""Routes by which editors fix the facets. They change the rules file that `enricher rules` prints."""

from functools import lru_cache

from fastapi import APIRouter, Depends, HTTPException

from enricher.errors import ConfigurationError, ConflictError
from enricher.jobs.blobs import rules_of
from enricher.jobs.job import Job
from enricher.jobs.reports import read_report
from enricher.jobs.store import Store
from enricher.operations import rule_edits
from enricher.operations.rule_edits import RuleEdit
from enricher.operations.topic_choice import choose_parent, parent_labels, tree_of
from enricher.rules import rule_lines
from enricher.rules.rule_lines import LineEdit
from enricher.rules.rules import LARGEST_FILE, Rules
from enricher.watcher.progress import has_rules_to_apply
from enricher.web.access import require_editor
from enricher.web.dependencies import JobName, Jobs
from enricher.web.edit_schemas import Edit, EditProgress, PlannedEdit, Review, RulesFile, Wish
from enricher.web.review import review_of
from enricher.web.schemas import warning

router = APIRouter(tags=["Edit"], dependencies=[Depends(require_editor)])
_SHOWN_RIVALS = 3


@router.get("/rules", summary="Read a job's rules")
def read_rules(jobs: Jobs, job: JobName = None) -> RulesFile:
    """The lines of its rules file."""
    return RulesFile(lines=rule_lines.lines_of(rules_of(jobs.store, jobs.job(job))))


@router.post("/rules/plan", summary="Plan to hide, merge or move a label, or to add a topic")
def plan(wish: Wish, jobs: Jobs) -> PlannedEdit:
    """The lines that would do it, and how many documents they touch. Nothing is stored."""
    job = jobs.job(wish.job)
    rules = rules_of(jobs.store, job)
    target = wish.target
    if target and wish.action in ("move", "add"):
        parents = parent_labels(tree_of(jobs.store, job, rules), rules)
        target = choose_parent(wish.label, target, parents, wish.is_new_target)
    synonyms = list(filter(None, wish.synonyms))
    return _planned(jobs.store, job, rule_lines.plan(rules, wish.action, wish.label, target, synonyms))


@router.post("/rules/preview", summary="Count what an edit touches")
def preview(edit: Edit, jobs: Jobs) -> PlannedEdit:
    """Nothing is stored."""
    return _planned(jobs.store, jobs.job(edit.job), edit.lines)


@router.post("/rules", summary="Edit a job's rules", openapi_extra=warning("This changes the job's live rules."))
def edit_rules(edit: Edit, jobs: Jobs) -> RulesFile:
    """Other editors' lines are kept. To undo an edit, send it again with `add` and `remove` swapped."""
    job = jobs.job(edit.job)
    try:
        new = rule_edits.edit_rules(jobs.store, job, lambda present: _edited(present, edit.lines))
    except (ConfigurationError, ConflictError) as error:
        present = rules_of(jobs.store, jobs.job(edit.job))
        rivals = edit.lines.rival_lines(present)
        if rivals and edit.based_on not in (None, _version(present)):
            lines = ", ".join(f"`{line}`" for line in rivals[-_SHOWN_RIVALS:])
            raise HTTPException(409, f"Someone has edited this meanwhile, and the rules now say {lines}.") from None
        raise HTTPException(409 if isinstance(error, ConflictError) else 422, str(error)) from None
    return RulesFile(lines=rule_lines.lines_of(new))


@router.post("/rules/progress", summary="Follow an edit")
def progress(edit: Edit, jobs: Jobs) -> EditProgress:
    """How far the watcher has got with an edit that was made."""
    store, job = jobs.store, jobs.job(edit.job)
    records = list(store.all("progress", job.id))
    return EditProgress(
        remaining=_followed(store, job, tuple(edit.add), tuple(edit.remove)).documents(),
        is_finished=bool(records) and not any(has_rules_to_apply(job, record) for record in records),
        obstacle=obstacle_to(store, job),
    )


@router.get("/review", summary="List likely duplicates and junk")
def review(jobs: Jobs, job: JobName = None) -> Review:
    """Among the commonest labels of each facet."""
    collection = jobs.open(job)
    present = jobs.job(job)
    return review_of(collection, tree_of(jobs.store, present, rules_of(jobs.store, present)))


@lru_cache(maxsize=4)
def _followed(store: Store, job: Job, add: tuple[str, ...], remove: tuple[str, ...]) -> RuleEdit:
    """The page asks again and again, and the labels need to be found only once."""
    present = rules_of(store, job)
    return RuleEdit(store, job, LineEdit(list(add), list(remove)).before(present), present)


def _planned(store: Store, job: Job, lines: LineEdit) -> PlannedEdit:
    present = rules_of(store, job)
    try:
        new = _edited(present, lines)
        rule_edits.refuse_circles(store, job, new)
    except ConfigurationError as mistake:
        raise HTTPException(422, str(mistake)) from None
    edit = RuleEdit(store, job, present, new)
    return PlannedEdit(add=lines.add, remove=lines.remove, documents=edit.documents(), based_on=_version(present))


def _version(rules: Rules) -> str:
    return rules.version or "none"


def _edited(rules: Rules, lines: LineEdit) -> Rules:
    if len(rules.text) + sum(map(len, lines.add)) > LARGEST_FILE + sum(map(len, lines.remove)):
        raise HTTPException(413, f"The rules would be longer than {LARGEST_FILE:,} characters, the limit.")
    return lines.applied_to(rules)


def obstacle_to(store: Store, job: Job) -> str | None:
    """Why an edit does not reach the documents now."""
    report = read_report(store, job.id)
    if not (report and report.is_alive):
        return f"No watcher is running. The documents change when `enricher run {job.index}` next runs."
    if (store.get("controls", job.id) or {}).get("paused"):
        return "The job is paused. The documents change after `enricher resume`."
    return None if report.workers else "No worker is running. Start one with `enricher worker`."
