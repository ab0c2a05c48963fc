"""Who may read, and who may edit."""

import re
import secrets

from fastapi import HTTPException, Request
from pydantic import SecretStr

from enricher.settings import Settings
from enricher.web.addresses import names_loopback

READING_METHODS = ("GET", "HEAD", "OPTIONS")
# These hold no data of the user's. The page has to load before it can ask for the token.
_OPEN_PATHS = re.compile(r"/(|docs|openapi\.json|healthz|static/.*)")
_CHALLENGE = {"WWW-Authenticate": "Bearer"}


def admit(request: Request, settings: Settings) -> None:
    if settings.serve_token is None:
        # Otherwise any site could point its own name at 127.0.0.1, and read the answers.
        if not names_loopback(request.headers.get("host", "")):
            raise HTTPException(403, "The Host header must name localhost, unless ENRICHER_SERVE_TOKEN is set.")
    elif not _OPEN_PATHS.fullmatch(request.scope["path"]):
        tokens = (settings.serve_token, settings.serve_edit_token)
        if not any(_bears(request, token) for token in tokens):
            raise HTTPException(401, "The token is missing or wrong. Send `Authorization: Bearer TOKEN`.", _CHALLENGE)
    if request.method not in READING_METHODS and _is_from_another_site(request):
        raise HTTPException(403, f"A page of another site may not {request.method} here.")


async def require_editor(request: Request) -> None:
    settings: Settings = request.app.state.catalogue.settings
    if settings.serve_edit_token is None:
        raise HTTPException(403, "This server only reads. To edit, start it with `ENRICHER_SERVE_EDIT_TOKEN` set.")
    if not _bears(request, settings.serve_edit_token):
        remedy = "It is `ENRICHER_SERVE_EDIT_TOKEN`, or else in the link that the server printed when it started."
        raise HTTPException(401, f"Editing needs its token. {remedy}", _CHALLENGE)


def _bears(request: Request, token: SecretStr | None) -> bool:
    scheme, _, given = request.headers.get("authorization", "").partition(" ")
    if token is None or scheme.lower() != "bearer":
        return False
    return secrets.compare_digest(given.strip().encode(), token.get_secret_value().encode())


def _is_from_another_site(request: Request) -> bool:
    """Browsers send `Sec-Fetch-Site` only to HTTPS and to loopback. Programs send neither header."""
    if site := request.headers.get("sec-fetch-site"):
        return site not in ("same-origin", "none")
    hosts = (request.headers.get("host"), request.headers.get("x-forwarded-host"))
    return "origin" in request.headers and request.headers["origin"].partition("://")[2] not in hosts
