"""Routes by which editors add topics, correct single documents, and teach the list."""

from typing import Annotated

from fastapi import APIRouter, Depends, HTTPException, Query
from fastapi.concurrency import run_in_threadpool

from enricher.errors import ConfigurationError
from enricher.index.cluster import Json
from enricher.jobs.blobs import rules_of
from enricher.operations.corrections import NoSuchDocumentError, correct
from enricher.operations.questions import ask_questions
from enricher.operations.teaching import Taught, teach
from enricher.operations.topic_trial import try_topics
from enricher.operations.upkeep import Proposal, decline_proposals, open_proposals
from enricher.search.browser import Choice, Search
from enricher.web import limits
from enricher.web.access import require_editor
from enricher.web.dependencies import DocumentId, DocumentIndex, Extracting, JobName, Jobs
from enricher.web.documents import Presenter
from enricher.web.edit_schemas import (
    Decline,
    DocumentCorrections,
    NewTopic,
    Question,
    Questions,
    Tagging,
    Teaching,
    TopicTrial,
)
from enricher.web.explore_schemas import DocumentView
from enricher.web.routes_edit import obstacle_to
from enricher.web.schemas import warning

router = APIRouter(tags=["Edit"], dependencies=[Depends(require_editor)])


@router.post("/topics/try", summary="See the documents that a new topic would get")
async def try_topic(edit: NewTopic, jobs: Jobs, extractions: Extracting) -> TopicTrial:
    """For the `topic:` lines of an edit. Nothing is stored: `POST /rules` adds the topic."""

    def added_phrases() -> list[str]:
        present = rules_of(jobs.store, jobs.job(edit.job))
        try:
            added = [rule for rule in edit.lines.applied_to(present).topics if rule.id not in present.ids]
        except ConfigurationError as mistake:
            raise HTTPException(422, str(mistake)) from None
        return [phrase for rule in added for phrase in (rule.phrase, *rule.synonyms)]

    phrases = await run_in_threadpool(added_phrases)
    if len(phrases) > limits.CHOSEN_VALUES + 1:
        raise HTTPException(422, f"Try one topic at a time, with at most {limits.CHOSEN_VALUES} synonyms.")
    trial = await extractions.run(edit.job, try_topics, edit.lines)
    examples = await run_in_threadpool(_excerpts, jobs, edit.job, trial.examples, phrases)
    return TopicTrial(documents=trial.documents, examples=examples)


@router.get("/topics/proposed", summary="List the new subjects that wait")
def proposed(jobs: Jobs, job: JobName = None) -> list[Proposal]:
    """With `new_topics` set to `review`, or a vocabulary. Adding one as a topic accepts it."""
    return open_proposals(jobs.store, jobs.job(job))


@router.post("/topics/decline", summary="Decline new subjects", openapi_extra=warning("They are not proposed again."))
def decline(request: Decline, jobs: Jobs) -> list[Proposal]:
    """The answer has those that still wait."""
    return open_proposals(jobs.store, decline_proposals(jobs.store, jobs.job(request.job), request.ids))


@router.get("/corrections", summary="Read a document's corrections")
def read_corrections(
    jobs: Jobs, id_: DocumentId, job: JobName = None, index: DocumentIndex = None
) -> DocumentCorrections:
    """The topics that editors have added to it, and removed."""
    return correct_document(Tagging(job=job, id=id_, index=index), jobs)


@router.post(
    "/corrections",
    summary="Correct a document's topics",
    openapi_extra=warning("This changes a live document's topics."),
)
def correct_document(tagging: Tagging, jobs: Jobs) -> DocumentCorrections:
    """As `enricher tag` does. The watcher then writes it, and keeps it so whatever your writer sends."""
    job = jobs.job(tagging.job)
    try:
        corrected = correct(jobs.store, job, tagging.id, tagging.add, tagging.remove, tagging.reset, tagging.index)
    except NoSuchDocumentError as error:
        raise HTTPException(404, str(error)) from None
    return DocumentCorrections(added=corrected.added, removed=corrected.removed, obstacle=obstacle_to(jobs.store, job))


@router.get("/corrections/questions", summary="List the least sure topics of documents")
def questions(
    jobs: Jobs, job: JobName = None, size: Annotated[int, Query(ge=1, le=limits.PAGE_SIZE)] = 10
) -> Questions:
    """Those whose answers would teach most. Answer yes with `add`, and no with `remove`, in `POST /corrections`."""
    answers, asked = ask_questions(jobs.store, jobs.job(job), size)
    shown = []
    for topic, score, hit in asked:
        (document,) = _excerpts(jobs, job, [hit], [topic])
        shown.append(Question(topic=topic, score=score, document=document))
    return Questions(questions=shown, answers=answers)


@router.post(
    "/corrections/teach",
    summary="Teach the list with the corrections",
    openapi_extra=warning("Without `dry_run`, this gives the job a new edition."),
)
async def teach_list(request: Teaching, extractions: Extracting) -> Taught:
    """An edition that gives each judged topic more freely or more sparingly. `enricher learn --undo` goes back."""
    return await extractions.run(request.job, teach, request.dry_run)


def _excerpts(jobs: Jobs, job: str | None, hits: list[Json], marked: list[str]) -> list[DocumentView]:
    search = Search(choices={"phrase": Choice(tuple(marked))})
    return Presenter(jobs.store, jobs.open(job), search).excerpts(hits)
