"""Routes that read the index. Only these are open to the pages of `serve_origins`."""

from concurrent.futures import ThreadPoolExecutor
from math import ceil
from typing import Annotated, Any

from fastapi import APIRouter, HTTPException, Query

from enricher.operations.collection import redirects_of
from enricher.search import suggestions
from enricher.search.browser import Group
from enricher.search.dimensions import Listing, Value
from enricher.search.layout import OUR_FACETS
from enricher.search.overview import overview_of
from enricher.topics.editions.history import Redirects
from enricher.web import limits
from enricher.web.catalogue import document_in
from enricher.web.dependencies import DocumentId, DocumentIndex, JobName, Jobs
from enricher.web.documents import Presenter, as_unicode
from enricher.web.explore_schemas import (
    CountedTag,
    DocumentDetails,
    Facet,
    FacetGroup,
    FacetValue,
    JobSummary,
    Overview,
    Rise,
    SearchResults,
    Subject,
    Suggestion,
)
from enricher.web.selection import Searching, own_facets

router = APIRouter(tags=["Explore"])
_RELATED = 6
FacetName = Annotated[
    str, Query(max_length=limits.LABEL_CHARACTERS, description="The `name` of one of the `groups`.", examples=["topic"])
]


@router.get("/jobs", summary="List the jobs")
def list_jobs(jobs: Jobs) -> list[JobSummary]:
    """Only the indices of these jobs can be searched."""
    return [
        JobSummary(
            id=job.id,
            index=job.index,
            fields=list(job.fields),
            output_field=job.output_field,
            language=job.extraction.language,
            facets=[*OUR_FACETS, *own_facets(jobs.settings.serve_filters)],
        )
        for job in jobs.store.jobs()
    ]


@router.get("/search", summary="Search, with facets")
def search(
    jobs: Jobs,
    search: Searching,
    job: JobName = None,
    page: Annotated[int, Query(ge=1, le=limits.DEEPEST_RESULT)] = 1,
    size: Annotated[int, Query(ge=1, le=limits.PAGE_SIZE, description="Documents on a page.")] = 10,
    facets: Annotated[int, Query(ge=1, le=limits.FACETS, description="Values of each facet.")] = 20,
) -> SearchResults:
    """The documents that match, with the commonest values of each facet among them.

    Repeat a facet's parameter for several values. A document needs all of the phrases, but only one value of any other
    facet, unless `any` or `all` names it. Put `not_` before a parameter to exclude its value. Each field in
    `ENRICHER_SERVE_FILTERS` is a parameter too.
    """
    if page * size > limits.DEEPEST_RESULT:
        raise HTTPException(400, f"Paging ends at result {limits.DEEPEST_RESULT:,}. Narrow the search.")
    collection = jobs.open(job)
    listings = dict.fromkeys(collection.layout.dimensions, Listing(facets))
    browser, presenter = collection.browser, Presenter(jobs.store, collection, search)
    # The documents are fetched and marked while the cluster counts.
    with ThreadPoolExecutor(1) as beside:
        documents = beside.submit(lambda: presenter.excerpts(browser.page(search, (page - 1) * size, size)))
        found = browser.count(search, listings, _RELATED if search.is_narrowed else 0)
    groups = [_group(group) for group in found.groups]
    phrases = [value for group in groups if group.name == "phrase" for value in group.values]
    return SearchResults(
        total=found.total,
        page=page,
        pages=min(ceil(found.total / size), limits.DEEPEST_RESULT // size),
        documents=documents.result(),
        groups=groups,
        facets=[Facet(phrase=one.label, count=one.count) for one in phrases],
        related=[Facet(phrase=as_unicode(one.label), count=one.count) for one in found.related],
    )


@router.get("/values", summary="Page or search one facet")
def values(
    jobs: Jobs,
    search: Searching,
    facet: FacetName,
    job: JobName = None,
    find: Annotated[str, Query(max_length=limits.QUERY_CHARACTERS, description="The start of a word in a label.")] = "",
    under: Annotated[str, Query(max_length=limits.LABEL_CHARACTERS, description="A broader topic's path.")] = "",
    offset: Annotated[int, Query(ge=0, le=limits.DEEPEST_VALUE)] = 0,
    size: Annotated[int, Query(ge=1, le=limits.FACETS)] = 20,
) -> FacetGroup:
    """More of a facet's values among the documents of a search, the commonest first."""
    groups = jobs.open(job).browser.count(search, {facet: Listing(size, offset, find.strip(), under)}).groups
    if not groups:
        raise HTTPException(404, "The job covers no index now.")
    return _group(groups[0])


@router.get("/suggest", summary="Complete what is typed")
def suggest(
    jobs: Jobs,
    search: Searching,
    job: JobName = None,
    facet: Annotated[
        tuple[str, ...],
        Query(max_length=limits.CHOSEN_VALUES, description="The facets to look in. `text` counts a search."),
    ] = ("phrase",),
) -> list[Suggestion]:
    """Values with a word that starts as `q` does, among the documents that the other parameters choose.

    The best match comes first. After a `-` or `NOT`, they are values to exclude.
    """
    return [
        Suggestion(
            facet=one.facet,
            value=as_unicode(one.value.value),
            phrase=as_unicode(one.value.label),
            count=one.value.count,
            synonym=one.value.synonym,
        )
        for one in suggestions.suggest(jobs.open(job).browser, search, facet)
    ]


@router.get("/overview", summary="See what the collection is about")
def overview(jobs: Jobs, job: JobName = None) -> Overview:
    """Its broadest topics by size and, if it has a date field, those that its latest fifth has far more often."""
    collection = jobs.open(job)
    found = overview_of(collection.searcher, collection.layout)
    subjects = []
    for subject in found.subjects:
        narrower = [CountedTag(**_counted(one)) for one in subject.narrower]
        subjects.append(Subject(**_counted(subject.value), narrower=narrower))
    return Overview(
        facet=found.facet,
        subjects=subjects,
        rising=[
            Rise(**_counted(one.value), recent_share=one.recent_share, earlier_share=one.earlier_share)
            for one in found.rising
        ],
        date_field=found.date_field,
        since=found.since,
    )


@router.get("/redirects", summary="See where old topics lead")
def redirects(jobs: Jobs, job: JobName = None) -> Redirects:
    """Each label and path that an edition or a rule has replaced, with today's. `topic` follows them by itself."""
    return redirects_of(jobs.store, jobs.open(job).job)


@router.get("/document", summary="Read a document")
def document(
    jobs: Jobs, search: Searching, id_: DocumentId, job: JobName = None, index: DocumentIndex = None
) -> DocumentDetails:
    """Its text and facets, and the documents that share its rarest phrases. A search only marks the text."""
    collection = jobs.open(job)
    presenter = Presenter(jobs.store, collection, search)
    view = presenter.in_full(document_in(collection, id_, index))
    phrases = [one for one in view.keyphrases if 0 < len(one) <= limits.QUERY_CHARACTERS]
    return DocumentDetails(**dict(view), similar=presenter.excerpts(collection.searcher.similar(id_, phrases)))


def _counted(one: Value) -> dict[str, Any]:
    return {"value": as_unicode(one.value), "label": as_unicode(one.label), "count": one.count}


def _group(group: Group) -> FacetGroup:
    def shown(values: list[Value]) -> list[FacetValue]:
        return [FacetValue(**_counted(one), has_narrower=one.has_narrower) for one in values]

    return FacetGroup(
        name=group.dimension.name,
        title=group.dimension.title,
        kind=group.dimension.kind,
        match="any" if group.means_any else "all",
        values=shown(group.values),
        has_more=group.has_more,
        chosen=shown(group.chosen),
    )
