"""Routes by which editors fix the facets. They change the rules file that `enricher rules` prints."""

from functools import lru_cache

from fastapi import APIRouter, Depends, HTTPException

from enricher.errors import ConfigurationError
from enricher.jobs.blobs import rules_of
from enricher.jobs.job import Job
from enricher.jobs.reports import read_report
from enricher.jobs.store import Store
from enricher.operations import rule_edits
from enricher.operations.rule_edits import RuleEdit
from enricher.rules import rule_lines
from enricher.rules.rule_lines import LineEdit
from enricher.rules.rules import LARGEST_FILE, Rules
from enricher.watcher.progress import has_rules_to_apply
from enricher.web.access import require_editor
from enricher.web.dependencies import JobName, Jobs
from enricher.web.edit_schemas import Edit, EditProgress, PlannedEdit, Review, RulesFile, Wish
from enricher.web.review import review_of

router = APIRouter(tags=["Edit"], dependencies=[Depends(require_editor)])


@router.get("/rules", summary="Read a job's rules")
def read_rules(jobs: Jobs, job: JobName = None) -> RulesFile:
    """The lines of its rules file."""
    return RulesFile(lines=rule_lines.lines_of(rules_of(jobs.store, jobs.job(job))))


@router.post("/rules/plan", summary="Plan to hide, merge or move a label")
def plan(wish: Wish, jobs: Jobs) -> PlannedEdit:
    """The lines that would do it, and how many documents they touch. Nothing is stored."""
    job = jobs.job(wish.job)
    return _planned(jobs.store, job, rule_lines.plan(rules_of(jobs.store, job), wish.action, wish.label, wish.target))


@router.post("/rules/preview", summary="Count what an edit touches")
def preview(edit: Edit, jobs: Jobs) -> PlannedEdit:
    """Nothing is stored."""
    return _planned(jobs.store, jobs.job(edit.job), edit.lines)


@router.post("/rules", summary="Edit a job's rules")
def edit_rules(edit: Edit, jobs: Jobs) -> RulesFile:
    """Other editors' lines are kept. To undo an edit, send it again with `add` and `remove` swapped."""
    new = rule_edits.edit_rules(jobs.store, jobs.job(edit.job), lambda present: _edited(present, edit.lines))
    return RulesFile(lines=rule_lines.lines_of(new))


@router.post("/rules/progress", summary="Follow an edit")
def progress(edit: Edit, jobs: Jobs) -> EditProgress:
    """How far the watcher has got with an edit that was made."""
    store, job = jobs.store, jobs.job(edit.job)
    records = list(store.all("progress", job.id))
    return EditProgress(
        remaining=_followed(store, job, tuple(edit.add), tuple(edit.remove)).documents(),
        is_finished=bool(records) and not any(has_rules_to_apply(job, record) for record in records),
        obstacle=_obstacle(store, job),
    )


@router.get("/review", summary="List likely duplicates and junk")
def review(jobs: Jobs, job: JobName = None) -> Review:
    """Among the commonest labels of each facet."""
    return review_of(jobs.open(job))


@lru_cache(maxsize=4)
def _followed(store: Store, job: Job, add: tuple[str, ...], remove: tuple[str, ...]) -> RuleEdit:
    """The page asks again and again, and the labels need to be found only once."""
    present = rules_of(store, job)
    return RuleEdit(store, job, LineEdit(list(add), list(remove)).before(present), present)


def _planned(store: Store, job: Job, lines: LineEdit) -> PlannedEdit:
    present = rules_of(store, job)
    documents = RuleEdit(store, job, present, _edited(present, lines)).documents()
    return PlannedEdit(add=lines.add, remove=lines.remove, documents=documents)


def _edited(rules: Rules, lines: LineEdit) -> Rules:
    if len(rules.text) + sum(map(len, lines.add)) > LARGEST_FILE + sum(map(len, lines.remove)):
        raise HTTPException(413, f"The rules would be longer than {LARGEST_FILE:,} characters, the limit.")
    try:
        return lines.applied_to(rules)
    except ConfigurationError as mistake:
        raise HTTPException(422, str(mistake)) from None


def _obstacle(store: Store, job: Job) -> str | None:
    report = read_report(store, job.id)
    if not (report and report.is_alive):
        return f"No watcher is running. The documents change when `enricher run {job.index}` next runs."
    if (store.get("controls", job.id) or {}).get("paused"):
        return "The job is paused. The documents change after `enricher resume`."
    return None if report.workers else "No worker is running. Start one with `enricher worker`."
