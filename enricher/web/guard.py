"""What every request passes first: who may ask, and whether its body is fit to parse."""

import json
import logging
import re
from typing import Any, NoReturn

import anyio
from fastapi import HTTPException, Request
from fastapi.responses import JSONResponse
from starlette.requests import ClientDisconnect
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from enricher.errors import place_of
from enricher.servers.python_process import RemoteError
from enricher.settings import Settings
from enricher.web import limits
from enricher.web.access import READING_METHODS, admit

log = logging.getLogger(__name__)
_SURROGATE = re.compile("[\ud800-\udfff]")
_HEADERS = [
    (b"content-security-policy", b"default-src 'self'; base-uri 'none'; form-action 'self'; frame-ancestors 'none'"),
    (b"x-content-type-options", b"nosniff"),
    (b"referrer-policy", b"no-referrer"),
    (b"cross-origin-resource-policy", b"same-origin"),
    (b"cache-control", b"no-cache"),
]
# Checking so many bytes costs less than handing them to a thread.
_CHECKED_AT_ONCE = 20_000
_TOO_DEEP = f"The JSON is nested more than {limits.NESTING} deep."
_TOO_LARGE = f"The body is larger than {limits.BODY_BYTES:,} bytes. Send fewer or shorter texts."


class Guard:
    def __init__(self, app: ASGIApp, settings: Settings) -> None:
        self._app = app
        self._settings = settings

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            return await self._app(scope, receive, send)

        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                message["headers"] = [*message.get("headers", ()), *_HEADERS]
            await send(message)

        request = Request(scope, receive)
        try:
            admit(request, self._settings)
            body = await _read_json(request) if request.method not in READING_METHODS else b""
            return await self._app(scope, _replaying(body, receive), send_with_headers)
        except ClientDisconnect:
            return None
        except HTTPException as refusal:
            answer = JSONResponse({"detail": refusal.detail}, refusal.status_code, refusal.headers)
        except Exception as error:
            log.error("A request raised %s", error.place if isinstance(error, RemoteError) else place_of(error))
            answer = JSONResponse({"detail": "The server failed; its log says where."}, 500)
        await answer(scope, receive, send_with_headers)


async def _read_json(request: Request) -> bytes:
    # No form can send this type, and a script of another site would need a permission that we never give.
    if request.headers.get("content-type", "").partition(";")[0].strip().lower() != "application/json":
        raise HTTPException(415, "Send JSON, with `Content-Type: application/json`.")
    if int(request.headers.get("content-length", 0)) > limits.BODY_BYTES:
        raise HTTPException(413, _TOO_LARGE)
    body = bytearray()
    with anyio.move_on_after(limits.BODY_SECONDS) as reading:
        async for chunk in request.stream():
            body += chunk
            if len(body) > limits.BODY_BYTES:
                raise HTTPException(413, _TOO_LARGE)
    if reading.cancelled_caught:
        raise HTTPException(408, f"The body did not arrive within {limits.BODY_SECONDS} seconds.")
    if len(body) <= _CHECKED_AT_ONCE:
        _check_json(body)
    else:
        await anyio.to_thread.run_sync(_check_json, body)
    return bytes(body)


def _check_json(body: bytearray) -> None:
    level, count = [_parse(body)], 0
    if not isinstance(level[0], dict):
        raise HTTPException(400, "The body must be a JSON object.")
    for _ in range(limits.NESTING + 1):
        count += len(level)
        if count > limits.JSON_VALUES:
            raise HTTPException(413, f"The JSON holds more than {limits.JSON_VALUES:,} keys and values.")
        if any(isinstance(value, str) and _SURROGATE.search(value) for value in level):
            raise HTTPException(400, "A string holds a lone surrogate, which is not Unicode text.")
        level = [child for value in level for child in _children(value)]
    if level:
        raise HTTPException(400, _TOO_DEEP)


def _parse(body: bytearray) -> Any:
    def refuse_constant(name: str) -> NoReturn:
        raise HTTPException(400, f"The body is not JSON: {name} is not a JSON number.")

    try:
        return json.loads(body.decode("utf-8-sig"), parse_constant=refuse_constant)
    except UnicodeDecodeError:
        raise HTTPException(400, "The body is not UTF-8.") from None
    except json.JSONDecodeError as error:
        raise HTTPException(400, f"The body is not JSON: {error}.") from None
    except RecursionError:
        raise HTTPException(400, _TOO_DEEP) from None
    except ValueError:
        raise HTTPException(400, "The body holds a number with too many digits.") from None


def _children(value: Any) -> list[Any]:
    return [*value, *value.values()] if isinstance(value, dict) else value if isinstance(value, list) else []


def _replaying(body: bytes, receive: Receive) -> Receive:
    unread: list[Message] = [{"type": "http.request", "body": body}]

    async def replay() -> Message:
        return unread.pop() if unread else await receive()

    return replay
