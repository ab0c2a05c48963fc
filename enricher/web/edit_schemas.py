"""The requests and answers of the editors' routes."""

from typing import Annotated, Self

from pydantic import BaseModel, ConfigDict, Field, StringConstraints, model_validator

from enricher.rules.rule_lines import Action, LineEdit
from enricher.web import limits
from enricher.web.explore_schemas import DocumentView
from enricher.web.schemas import JOB, Id, StrictRequest

_Job = Annotated[str | None, Field(min_length=1, max_length=1000, description=JOB)]
_Label = Annotated[str, StringConstraints(strip_whitespace=True, max_length=limits.QUERY_CHARACTERS)]
_Labels = Annotated[list[_Label], Field(max_length=limits.CHOSEN_VALUES)]
_Line = Annotated[str, StringConstraints(strip_whitespace=True, pattern=r"^[^\r\n]+$")]
_Lines = Annotated[list[_Line], Field(max_length=limits.EDITED_LINES)]


class Wish(StrictRequest):
    model_config = ConfigDict(json_schema_extra={"examples": [{"action": "hide", "label": "spokesman"}]})

    job: _Job = None
    action: Action = Field(description="`hide`; `merge`, which also renames; or, for a topic, `move` or `add`.")
    label: _Label = Field(min_length=1)
    target: _Label = Field(default="", description="The label to show instead, or the broader topic, if any.")
    is_new_target: bool = Field(default=False, description="Make a heading of a broader topic that does not exist.")
    synonyms: _Labels = Field(default=[], description="Of a topic to add.")

    @model_validator(mode="after")
    def _check_target(self) -> Self:
        if self.action in ("hide", "merge") and (self.action == "merge") != bool(self.target):
            raise ValueError("a merge needs a target, and hiding takes none")
        if self.synonyms and self.action != "add":
            raise ValueError("only a topic to add has synonyms")
        return self


class Edit(StrictRequest):
    model_config = ConfigDict(json_schema_extra={"examples": [{"add": ["block: spokesman"], "remove": []}]})

    job: _Job = None
    add: _Lines = Field(default=[], description="Lines for the end of the rules file.")
    remove: _Lines = Field(default=[], description="Lines of the file to take out.")
    based_on: str | None = Field(default=None, max_length=100, description="As a plan or a preview gave it.")

    @property
    def lines(self) -> LineEdit:
        return LineEdit(self.add, self.remove)


class PlannedEdit(BaseModel):
    add: list[str]
    remove: list[str]
    documents: int = Field(description="About how many documents it rewrites.")
    based_on: str = Field(description="The version of the rules that it was planned on.")


class RulesFile(BaseModel):
    lines: list[str] = Field(description="Without blank lines and comments.")


class EditProgress(BaseModel):
    remaining: int = Field(description="About how many documents a search still shows as they were.")
    is_finished: bool = Field(description="Whether the watcher has been through them all.")
    obstacle: str | None = Field(description="Why nothing is being rewritten now.")


class Doubtful(BaseModel):
    facet: str
    label: str
    count: int


class Duplicate(Doubtful):
    target: str = Field(description="The label to merge it into.")
    target_count: int


class Review(BaseModel):
    duplicates: list[Duplicate]
    junk: list[Doubtful]


class TopicTrial(BaseModel):
    documents: int = Field(description="About how many would get it, judged by up to 200 that have its words.")
    examples: list[DocumentView] = Field(description="Some of them, from the surest to the least sure.")


class NewTopic(Edit):
    model_config = ConfigDict(json_schema_extra={"examples": [{"add": ["topic: Christmas, Boxing Day"]}]})


class Decline(StrictRequest):
    model_config = ConfigDict(json_schema_extra={"examples": [{"ids": []}]})

    job: _Job = None
    ids: list[_Label] = Field(max_length=limits.EDITED_LINES, description="Of proposed topics.")


class Tagging(StrictRequest):
    model_config = ConfigDict(json_schema_extra={"examples": [{"id": "1", "remove": ["sport"]}]})

    job: _Job = None
    id: Id = Field(description="The document's id.")
    index: str | None = Field(default=None, max_length=255, description="Its index, if the job covers several.")
    add: _Labels = Field(default=[], description="Topics that it should have.")
    remove: _Labels = Field(default=[], description="Topics that it should not have.")
    reset: _Labels = Field(default=[], description="Topics that the model should decide again.")


class DocumentCorrections(BaseModel):
    added: list[str]
    removed: list[str]
    obstacle: str | None = Field(description="Why the document is not being written now.")


class Question(BaseModel):
    topic: str
    score: float
    document: DocumentView


class Questions(BaseModel):
    questions: list[Question]
    answers: int = Field(description="How many topics of documents editors have judged so far.")


class Teaching(StrictRequest):
    model_config = ConfigDict(json_schema_extra={"examples": [{"dry_run": True}]})

    job: _Job = None
    dry_run: bool = Field(default=False, description="Only show what would change.")
