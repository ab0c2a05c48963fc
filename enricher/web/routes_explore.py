"""Routes that read the index. Only these are open to the pages of `serve_origins`."""

from dataclasses import replace
from math import ceil
from typing import Annotated

from fastapi import APIRouter, HTTPException, Query

from enricher.search.browser import Browser, Group, Search
from enricher.search.dimensions import Listing, Value
from enricher.web import limits
from enricher.web.dependencies import DocumentId, DocumentIndex, JobName, Jobs
from enricher.web.documents import Presenter, as_unicode
from enricher.web.explore_schemas import (
    DocumentDetails,
    Facet,
    FacetGroup,
    FacetValue,
    JobSummary,
    SearchResults,
    Suggestion,
)
from enricher.web.selection import Searching

router = APIRouter(tags=["Explore"])
_RELATED = 6
_SUGGESTIONS = 10
_TEXT = "text"
FacetName = Annotated[str, Query(max_length=limits.LABEL_CHARACTERS, description="The `name` of one of the `groups`.")]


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
    found = collection.browser.search(search, listings, (page - 1) * size, size)
    groups = [_group(group) for group in found.groups]
    phrases = [value for group in groups if group.name == "phrase" for value in group.values]
    chosen = {value.label.lower() for group in groups for value in group.chosen}
    related = collection.browser.related(search, _RELATED + len(chosen)) if found.total and search.is_narrowed else []
    unchosen = [one for one in related if one.key not in chosen]
    return SearchResults(
        total=found.total,
        page=page,
        pages=min(ceil(found.total / size), limits.DEEPEST_RESULT // size),
        documents=Presenter(jobs.store, collection, search).excerpts(found.hits),
        groups=groups,
        facets=[Facet(phrase=one.label, count=one.count) for one in phrases],
        related=[Facet(phrase=as_unicode(one.label), count=one.count) for one in unchosen[:_RELATED]],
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
    groups = jobs.open(job).browser.search(search, {facet: Listing(size, offset, find.strip(), under)}).groups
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
        Query(max_length=limits.CHOSEN_VALUES, description="The facets to look in, in order. `text` counts a search."),
    ] = ("phrase",),
) -> list[Suggestion]:
    """Values with a word that starts as `q` does, among the documents that the other parameters choose."""
    typed, browser = search.words.strip(), jobs.open(job).browser
    if not typed:
        return []
    found = _completions(browser, replace(search, words=""), [name for name in facet if name != _TEXT], typed)
    if _TEXT in facet:
        found[_TEXT] = [Value(typed, typed, browser.search(search, {}).total)]
    return [
        Suggestion(facet=name, value=as_unicode(one.value), phrase=as_unicode(one.label), count=one.count)
        for name in dict.fromkeys(facet)
        for one in found.get(name, ())
    ]


@router.get("/document", summary="Read a document")
def document(
    jobs: Jobs, search: Searching, id_: DocumentId, job: JobName = None, index: DocumentIndex = None
) -> DocumentDetails:
    """Its text and facets, and the documents that share its rarest phrases. A search only marks the text."""
    collection = jobs.open(job)
    presenter = Presenter(jobs.store, collection, search)
    view = presenter.in_full(collection.document(id_, index))
    phrases = [one for one in view.keyphrases if 0 < len(one) <= limits.QUERY_CHARACTERS]
    return DocumentDetails(**dict(view), similar=presenter.excerpts(collection.searcher.similar(id_, phrases)))


def _completions(browser: Browser, search: Search, names: list[str], typed: str) -> dict[str, list[Value]]:
    listings = dict.fromkeys(names, Listing(_SUGGESTIONS, find=typed))
    return {
        group.dimension.name: [one for one in group.values if all(one.label != own.label for own in group.chosen)]
        for group in browser.search(search, listings).groups
    }


def _group(group: Group) -> FacetGroup:
    def shown(values: list[Value]) -> list[FacetValue]:
        return [
            FacetValue(
                value=as_unicode(one.value), label=as_unicode(one.label), count=one.count, has_narrower=one.has_narrower
            )
            for one in values
        ]

    return FacetGroup(
        name=group.dimension.name,
        title=group.dimension.title,
        kind=group.dimension.kind,
        match="any" if group.means_any else "all",
        values=shown(group.values),
        has_more=group.has_more,
        chosen=shown(group.chosen),
    )
