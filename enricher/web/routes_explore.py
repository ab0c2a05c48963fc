"""Routes that read the index."""

from math import ceil
from typing import Annotated

from fastapi import APIRouter, HTTPException, Query

from enricher.index.facets import Bucket
from enricher.jobs.blobs import rules_of
from enricher.web import limits
from enricher.web.dependencies import DocumentId, DocumentIndex, JobName, Jobs, Phrases, Words
from enricher.web.documents import Presenter, as_unicode
from enricher.web.schemas import DocumentDetails, Facet, JobSummary, SearchResults

router = APIRouter(tags=["Explore"])
_RELATED = 6


@router.get("/jobs", summary="List the jobs")
def list_jobs(jobs: Jobs) -> list[JobSummary]:
    """Only the indices of these jobs can be searched."""
    return [
        JobSummary(id=job.id, index=job.index, fields=list(job.fields), output_field=job.output_field)
        for job in jobs.store.jobs()
    ]


@router.get("/search", summary="Search, with facets")
def search(
    jobs: Jobs,
    job: JobName = None,
    q: Words = "",
    phrase: Phrases = (),
    page: Annotated[int, Query(ge=1, le=limits.DEEPEST_RESULT)] = 1,
    size: Annotated[int, Query(ge=1, le=limits.PAGE_SIZE, description="Documents on a page.")] = 10,
    facets: Annotated[int, Query(ge=1, le=limits.FACETS, description="Phrases in the facet.")] = 20,
) -> SearchResults:
    """The documents that have all the words and all the phrases, with the commonest phrases among them."""
    if page * size > limits.DEEPEST_RESULT:
        raise HTTPException(400, f"Paging ends at result {limits.DEEPEST_RESULT:,}. Narrow the search.")
    collection = jobs.open(job)
    queries, fields = collection.facets, collection.job.fields
    results = queries.search(q, phrase, fields, page, size, facets)
    is_narrowed = results.total and (q.strip() or phrase)
    related = queries.significant(queries.matching(q, phrase, fields), _RELATED + len(phrase)) if is_narrowed else []
    presenter = Presenter(collection.job, rules_of(jobs.store, collection.job), q, phrase)
    return SearchResults(
        total=results.total,
        page=page,
        pages=min(ceil(results.total / size), limits.DEEPEST_RESULT // size),
        documents=[presenter.excerpt(hit) for hit in results.hits],
        facets=_facets(results.buckets),
        related=_facets(related, without=phrase)[:_RELATED],
    )


@router.get("/suggest", summary="Complete a phrase")
def suggest(jobs: Jobs, q: Words, job: JobName = None, phrase: Phrases = ()) -> list[Facet]:
    """Phrases with a word that starts as `q` does."""
    facets = jobs.open(job).facets
    return _facets(facets.type_ahead(q.lstrip(), phrase), without=phrase) if q.strip() else []


@router.get("/document", summary="Read a document")
def document(
    jobs: Jobs, id_: DocumentId, job: JobName = None, index: DocumentIndex = None, q: Words = "", phrase: Phrases = ()
) -> DocumentDetails:
    """Its text and phrases, and the documents that share its rarest phrases. `q` and `phrase` only mark the text."""
    collection = jobs.open(job)
    presenter = Presenter(collection.job, rules_of(jobs.store, collection.job), q, phrase)
    view = presenter.in_full(collection.document(id_, index))
    phrases = [one for one in view.keyphrases if 0 < len(one) <= limits.QUERY_CHARACTERS]
    similar = collection.facets.similar(id_, phrases)
    return DocumentDetails(**dict(view), similar=[presenter.excerpt(hit) for hit in similar])


def _facets(buckets: list[Bucket], without: tuple[str, ...] = ()) -> list[Facet]:
    hidden = {phrase.lower() for phrase in without}
    return [Facet(phrase=as_unicode(one.label), count=one.count) for one in buckets if one.key not in hidden]
