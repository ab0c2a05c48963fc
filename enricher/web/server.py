"""Listen on a socket, in the foreground or beside other work."""

import logging
import secrets
import socket
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import TYPE_CHECKING, NamedTuple

from pydantic import SecretStr

from enricher.errors import ConfigurationError
from enricher.settings import Settings
from enricher.web.addresses import is_loopback

if TYPE_CHECKING:
    import uvicorn

_GRACE_SECONDS = 5


class Links(NamedTuple):
    address: str
    # With the editors' token, if we made that.
    for_editing: str | None

    @property
    def invitation(self) -> str:
        return f"To edit the facets, open {self.for_editing}\n" if self.for_editing else ""


def serve_until_stopped(settings: Settings) -> None:
    with _listen(settings) as listener, suppress(KeyboardInterrupt):
        server, links = _prepared(settings, _address(listener))
        print(f"The explorer is at {links.address} and the API's reference at /docs. Ctrl-C stops it.")
        print(links.invitation, end="", flush=True)
        server.run([listener])


@contextmanager
def serving_in_background(settings: Settings) -> Iterator[Links]:
    """Requests that come before the server is ready wait in the socket."""
    with _listen(settings) as listener:
        server, links = _prepared(settings, _address(listener))
        thread = threading.Thread(target=server.run, args=[[listener]], name="explorer", daemon=True)
        thread.start()
        try:
            yield links
        finally:
            server.should_exit = True
            thread.join(_GRACE_SECONDS + 1)


def _prepared(settings: Settings, address: str) -> tuple["uvicorn.Server", Links]:
    """Nothing in a request shows whether a proxy has let a stranger in, so editing needs a token even on loopback."""
    if settings.serve_token or settings.serve_edit_token:
        return _server(settings), Links(address, None)
    token = secrets.token_hex(16)
    server = _server(settings.model_copy(update={"serve_edit_token": SecretStr(token)}))
    # A browser sends no fragment, so no proxy logs it.
    return server, Links(address, f"{address}/?view=edit#token={token}")


def _server(settings: Settings) -> "uvicorn.Server":
    # Imported here, so that a bad address is refused at once and `demo --once` does not pay for them.
    import uvicorn

    from enricher.web.app import create_app

    logging.getLogger("uvicorn").setLevel(logging.ERROR)
    config = uvicorn.Config(
        create_app(settings),
        log_config=None,
        # It would record what people search for.
        access_log=False,
        server_header=False,
        ws="none",
        timeout_graceful_shutdown=_GRACE_SECONDS,
    )
    return uvicorn.Server(config)


def _listen(settings: Settings) -> socket.socket:
    host, port = settings.serve_host.strip("[]"), settings.serve_port
    if not is_loopback(host) and settings.serve_token is None:
        raise ConfigurationError(
            f"On {host}, other machines could read your documents. Set ENRICHER_SERVE_TOKEN to a secret "
            "(`openssl rand -hex 16` makes one), or leave out --host."
        )
    if settings.serve_edit_token and settings.serve_edit_token == settings.serve_token:
        raise ConfigurationError("ENRICHER_SERVE_EDIT_TOKEN must differ from ENRICHER_SERVE_TOKEN, which only reads.")
    try:
        listener = socket.create_server((host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET)
    except (OSError, TypeError) as error:
        cause = str(getattr(error, "strerror", error)).partition(" (")[0]
        raise ConfigurationError(f"Cannot listen on {host}:{port}: {cause}. Choose another --port or --host.") from None
    # Connections inherit it. Without it, a reply's body waits for the client to acknowledge the headers.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener


def _address(listener: socket.socket) -> str:
    host, port = listener.getsockname()[:2]
    host = "localhost" if host in ("0.0.0.0", "::") else f"[{host}]" if ":" in host else host
    return f"http://{host}:{port}"
