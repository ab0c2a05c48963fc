"""The API's requests and answers. Their descriptions are the text of the OpenAPI reference."""

from typing import Annotated, Any, Self

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, model_validator

from enricher.operations.status import JobStatus
from enricher.queue.messages import DocumentOutcome
from enricher.web import limits

Json = dict[str, Any]
JOB = "A job's index, or `index:field` where the index has several jobs."
Language = Annotated[
    str | None, Field(pattern=r"^[A-Za-z]{2,12}([_-][A-Za-z0-9]{1,8}){0,3}$", description="Detected if left out.")
]
JobName = Annotated[str | None, Field(min_length=1, max_length=1000, description=f"{JOB} Its settings are used.")]
Name = Annotated[str, Field(min_length=1, max_length=512)]
Id = Annotated[Name, BeforeValidator(lambda value: str(value) if type(value) is int else value)]
_EXAMPLE = "The council will pay for heat pumps in rented homes. A heat pump costs less to run than a gas boiler."


def warning(text: str) -> Json:
    """For a route that changes something: the reference shows this, and asks before it sends an example."""
    return {"x-warning": text}


class StrictRequest(BaseModel):
    model_config = ConfigDict(extra="forbid")


class ExtractRequest(StrictRequest):
    model_config = ConfigDict(json_schema_extra={"examples": [{"text": _EXAMPLE}]})

    text: str | None = Field(default=None, description="One text: plain, HTML or Markdown.")
    texts: list[str] | None = Field(default=None, max_length=limits.BATCH, description="A batch of texts.")
    document: Json | None = Field(default=None, description="A document as you will index it.")
    documents: list[Json] | None = Field(default=None, max_length=limits.BATCH, description="A batch of documents.")
    job: JobName = None
    fields: list[Name] | None = Field(
        default=None, min_length=1, max_length=32, description="With no job: the documents' text fields, title first."
    )
    language: Language = None

    @model_validator(mode="after")
    def _check_combination(self) -> Self:
        if sum(given is not None for given in (self.text, self.texts, self.document, self.documents)) != 1:
            raise ValueError("give exactly one of text, texts, document and documents")
        has_documents = self.text is None and self.texts is None
        if self.fields and (self.job or not has_documents):
            raise ValueError("fields is only for documents with no job")
        if self.language and has_documents:
            raise ValueError("language is only for texts; a document's comes from the job's settings")
        return self


class Extracted(BaseModel):
    keyphrases: list[str] = Field(description="Best first.")
    scores: list[float]
    facets: Json | None = Field(description="`topics` and `tree` if there is a profile, and the names if they are on.")
    language: str | None
    status: str = Field(description="`ok`, or `skipped` with a reason.")
    reason: str | None
    fields_to_index: Json | None = Field(
        default=None, description="For a document: add these fields to it, and the watcher finds it up to date."
    )


class ExtractedBatch(BaseModel):
    results: list[Extracted] = Field(description="In the order of the request.")


class ExplainRequest(StrictRequest):
    model_config = ConfigDict(json_schema_extra={"examples": [{"text": _EXAMPLE}]})

    text: str = Field(max_length=limits.EXPLAINED_CHARACTERS)
    job: JobName = None
    language: Language = None


class EnqueueRequest(StrictRequest):
    model_config = ConfigDict(json_schema_extra={"examples": [{"index": "demo", "ids": ["1", "2"]}]})

    index: Name = Field(description="The index or alias that you wrote to. A job must cover it.")
    ids: list[Id] = Field(max_length=limits.IDS)
    routing: Name | None = None
    wait: float | None = Field(
        default=None, ge=0, le=limits.WAIT_SECONDS, description="Wait up to so many seconds for the `outcomes`."
    )


class LanguageSummary(BaseModel):
    code: str
    name: str
    is_installed: bool


class Queued(BaseModel):
    queued: int = Field(description="How many of the documents exist.")
    outcomes: list[DocumentOutcome] | None = Field(default=None, description="With `wait`: one for each id and job.")


class LeftOut(BaseModel):
    index: str
    id: str
    reason: str
    remedy: str


class Failure(LeftOut):
    time: str


class JobReport(JobStatus):
    id: str
    failures: list[Failure] = Field(description="Some of the parked documents. `enricher failures` lists them all.")
    skips: list[LeftOut] = Field(description="Some of the skipped documents.")
    watcher_seen_seconds: float | None = Field(description="How long ago the running watcher last reported.")
    unusable_filters: list[str] = Field(description="Why fields in `ENRICHER_SERVE_FILTERS` give this job no facet.")


class Health(BaseModel):
    opensearch: bool
    redis: bool | None = Field(description="Null if none is configured.")


class Refusal(BaseModel):
    detail: str = Field(description="The cause.")
