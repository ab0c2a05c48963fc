"""What routes share: the server's long-lived objects, and parameters that several take."""

from typing import Annotated

from fastapi import Depends, Query, Request

from enricher.web.catalogue import Catalogue
from enricher.web.extraction import Extractions
from enricher.web.schemas import JOB


async def _catalogue(request: Request) -> Catalogue:
    return request.app.state.catalogue


async def _extractions(request: Request) -> Extractions:
    return request.app.state.extractions


Jobs = Annotated[Catalogue, Depends(_catalogue)]
Extracting = Annotated[Extractions, Depends(_extractions)]
JobName = Annotated[str | None, Query(max_length=1000, description=f"{JOB} Needed only if there are several.")]
DocumentId = Annotated[
    str, Query(alias="id", min_length=1, max_length=512, description="The document's id.", examples=["1"])
]
DocumentIndex = Annotated[str | None, Query(max_length=255, description="Its index, if the job covers several.")]
