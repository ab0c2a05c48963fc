"""Put the routes, the page and the guard together."""

import mimetypes
from collections.abc import AsyncIterator, Sequence
from contextlib import asynccontextmanager, closing
from importlib.metadata import version
from pathlib import Path

from fastapi import Depends, FastAPI, Request
from fastapi.exceptions import RequestValidationError
from fastapi.middleware.cors import CORSMiddleware
from fastapi.responses import FileResponse, JSONResponse
from fastapi.routing import APIRoute
from fastapi.security import HTTPBearer
from fastapi.staticfiles import StaticFiles
from starlette.types import ASGIApp, Receive, Scope, Send

from enricher.errors import ConflictError, EnricherError, InputError
from enricher.index.cluster import RejectedError
from enricher.operations.metrics import metrics_registry
from enricher.settings import Settings
from enricher.web import limits, routes_edit, routes_enrich, routes_explore, routes_monitor, routes_topics
from enricher.web.catalogue import Catalogue
from enricher.web.extraction import Extractions
from enricher.web.guard import Guard
from enricher.web.schemas import Refusal
from enricher.web.selection import refuse_unknown_parameters

_STATIC = Path(__file__).parent / "static"
_DESCRIPTION = (
    f"Keyphrase extraction and faceted search. Bodies are JSON of up to {limits.BODY_BYTES:,} bytes, nested at most "
    f"{limits.NESTING} deep. A refusal has a `detail` that names its cause. If the server has a token, send "
    "`Authorization: Bearer TOKEN`."
)


def create_app(settings: Settings) -> FastAPI:
    app = FastAPI(
        title="yrank-enricher",
        version=version("yrank-enricher"),
        description=_DESCRIPTION,
        # FastAPI's own pages load their scripts from another host.
        docs_url=None,
        redoc_url=None,
        redirect_slashes=False,
        lifespan=_lifespan,
        responses={"4XX": {"model": Refusal, "description": "Refused"}},
        # Only so that generated clients know of the token. The guard checks it.
        dependencies=[Depends(HTTPBearer(auto_error=False))]
        if settings.serve_token or settings.serve_edit_token
        else [],
    )
    app.state.catalogue = Catalogue(settings)
    app.state.extractions = Extractions(app.state.catalogue)
    app.state.metrics = metrics_registry(settings)
    for routes in (routes_enrich, routes_explore, routes_edit, routes_topics):
        app.include_router(routes.router, dependencies=[Depends(refuse_unknown_parameters)])
    # Monitors add parameters of their own.
    app.include_router(routes_monitor.router)
    _add_pages(app)
    app.exception_handler(RequestValidationError)(_refuse_invalid)
    app.exception_handler(EnricherError)(_report_error)
    app.add_middleware(Guard, settings=settings)
    shared = {route.path for route in routes_explore.router.routes if isinstance(route, APIRoute)}
    app.add_middleware(_sharing, paths=shared, origins=settings.serve_origins)
    return app


@asynccontextmanager
async def _lifespan(app: FastAPI) -> AsyncIterator[None]:
    with closing(app.state.extractions):
        yield


def _sharing(app: ASGIApp, paths: set[str], origins: Sequence[str]) -> ASGIApp:
    """Let the pages of these origins read these paths. It comes before the guard, since a preflight has no token."""
    shared = CORSMiddleware(app, allow_origins=origins, allow_methods=["GET"], allow_headers=["Authorization"])

    async def choose(scope: Scope, receive: Receive, send: Send) -> None:
        await (shared if origins and scope.get("path") in paths else app)(scope, receive, send)

    return choose


def _add_pages(app: FastAPI) -> None:
    # Browsers refuse a module of any other type, and some systems' tables give another.
    mimetypes.add_type("text/javascript", ".js")
    app.mount("/static", StaticFiles(directory=_STATIC))

    @app.get("/", include_in_schema=False)
    async def explorer() -> FileResponse:
        return FileResponse(_STATIC / "index.html")

    @app.get("/docs", include_in_schema=False)
    async def reference() -> FileResponse:
        return FileResponse(_STATIC / "docs.html")


async def _refuse_invalid(_: Request, error: RequestValidationError) -> JSONResponse:
    """Say where and what, without FastAPI's echo of the input."""
    causes = []
    for fault in error.errors()[:3]:
        place = ".".join(map(str, fault["loc"][1:] or fault["loc"]))[:80]
        causes.append(f"{place}: {fault['msg'].removeprefix('Value error, ')}")
    return JSONResponse({"detail": "; ".join(causes) + "."}, 422)


async def _report_error(_: Request, error: EnricherError) -> JSONResponse:
    if isinstance(error, RejectedError):
        # Without the engine's reason, which may quote mappings and other fields.
        return JSONResponse({"detail": f"The cluster refused this request ({error.kind or error.status})."}, 400)
    status = 400 if isinstance(error, InputError) else 409 if isinstance(error, ConflictError) else 503
    return JSONResponse({"detail": str(error)}, status)
