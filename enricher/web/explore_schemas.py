"""The answers of the routes that read the index."""

from datetime import date
from typing import Literal

from pydantic import BaseModel, Field


class JobSummary(BaseModel):
    id: str
    index: str
    fields: list[str]
    output_field: str
    language: str | None = Field(description="Null if it is detected for each document.")
    facets: list[str] = Field(description="The parameters that filter a search.")


class Facet(BaseModel):
    phrase: str = Field(description="As the documents usually write it.")
    count: int


class Suggestion(Facet):
    facet: str = Field(description="The parameter to give `value` in, or `text` for a search of the text.")
    value: str
    synonym: str | None = Field(description="The topic's synonym that was typed, if its label was not.")


class Tag(BaseModel):
    value: str = Field(description="What to filter by.")
    label: str


class CountedTag(Tag):
    count: int


class FacetValue(CountedTag):
    has_narrower: bool = Field(description="Whether `/values` may list topics `under` it.")


class FacetGroup(BaseModel):
    name: str = Field(description="The parameter that filters by it.")
    title: str
    kind: str = Field(description="`tree`, `list` or `date`.")
    match: Literal["any", "all"] = Field(description="With `any`, its counts leave out its own chosen values.")
    values: list[FacetValue]
    has_more: bool
    chosen: list[FacetValue]


class Segment(BaseModel):
    text: str = Field(description="Plain text, never markup.")
    phrase: str | None = Field(
        default=None, description="The keyphrase or word of the query that this text is a form of."
    )
    is_sought: bool = Field(default=False, description="Whether the search asked for it.")


class DocumentView(BaseModel):
    index: str
    id: str
    title: list[Segment] = Field(description="The first field or, if that is long, its first sentence.")
    paragraphs: list[list[Segment]] = Field(description="The rest of the text; in a list of results, an excerpt.")
    is_shortened: bool
    keyphrases: list[str]
    tags: dict[str, list[Tag]] = Field(description="Its topics and names, by facet.")
    language: str | None
    status: str = Field(description="`ok`, `skipped`, `failed` or `waiting`.")
    reason: str | None = Field(description="Why it was skipped, or failed.")
    remedy: str | None


class SearchResults(BaseModel):
    total: int
    page: int
    pages: int = Field(description="How many pages can be reached.")
    documents: list[DocumentView]
    groups: list[FacetGroup] = Field(description="Topics, names, keyphrases and the fields of your own.")
    facets: list[Facet] = Field(description="The keyphrases alone.")
    related: list[Facet] = Field(description="Phrases that are far commoner here than in the whole index.")


class DocumentDetails(DocumentView):
    similar: list[DocumentView]


class Subject(CountedTag):
    narrower: list[CountedTag]


class Rise(CountedTag):
    recent_share: float = Field(description="Of the documents from `since` on. `count` is of those too.")
    earlier_share: float


class Overview(BaseModel):
    facet: str = Field(description="The parameter for its values: `topic`, or `phrase` if the job has no topics.")
    subjects: list[Subject]
    rising: list[Rise]
    date_field: str | None
    since: date | None
