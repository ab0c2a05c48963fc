"""The one connection to OpenSearch or Elasticsearch, and the translation of its failures."""

import json
import re
import ssl
from collections.abc import Callable
from functools import cached_property
from typing import Any
from urllib.parse import quote, unquote, urlsplit

import opensearchpy

from enricher.errors import ConfigurationError, EnricherError, UnavailableError
from enricher.settings import Settings, without_credentials

Json = dict[str, Any]
_TIMEOUT = 30
# A string, or what the engines accept between a source's tokens and JSON does not: comments and a byte order mark.
_STRING_OR_LITTER = re.compile(r'("(?:[^"\\]++|\\.)*+")|/\*.*?\*/|//[^\r\n]*|\ufeff', re.S)


class RejectedError(EnricherError):
    """The engine understood the request and said no."""

    def __init__(self, status: int, kind: str, reason: str) -> None:
        super().__init__(f"The cluster refused a request ({status} {kind}): {reason}")
        self.status = status
        self.kind = kind
        self.reason = reason


class BusyError(UnavailableError):
    """The engine cannot serve the request now."""

    def __init__(self, status: int, kind: str) -> None:
        super().__init__(f"The cluster cannot serve us now ({status} {kind}).")
        self.kind = kind


class UnreadableReplyError(ConfigurationError):
    """The reply is not JSON: another server gave it, or it holds a source that only the engine can parse."""

    def __init__(self, url: str) -> None:
        super().__init__(f"{url} does not answer as OpenSearch or Elasticsearch does. Check ENRICHER_OPENSEARCH_URL.")


class DeniedError(ConfigurationError):
    """Our role does not allow the request."""


class _RawReplies(opensearchpy.JSONSerializer):
    """Leaves parsing to us, so that a caller can see numbers as they are spelt."""

    def loads(self, s: str) -> Any:
        return s


def path_of(*parts: str) -> str:
    return "/" + "/".join(quote(part, safe=",*") for part in parts)


def is_temporary(status: int, kind: str) -> bool:
    return status in (408, 429) or status >= 500 or kind in ("cluster_block_exception", "index_closed_exception")


class Cluster:
    def __init__(self, settings: Settings) -> None:
        self.url = without_credentials(settings.opensearch_url.get_secret_value())
        self.namespace = settings.namespace
        self.may_list_tasks = True
        self._client = opensearchpy.OpenSearch(
            self.url, serializer=_RawReplies(), timeout=_TIMEOUT, max_retries=1, retry_on_status=(), **_access(settings)
        )

    def request(
        self,
        method: str,
        path: str,
        body: Json | str | None = None,
        parse_float: Callable[[str], object] | None = None,
        **params: str | int,
    ) -> Any:
        """Send JSON, or newline-delimited JSON if `body` is a string."""
        # The opaque id marks our requests in the cluster's task list and slow logs.
        headers = {"x-opaque-id": self.namespace}
        headers |= {"content-type": "application/x-ndjson"} if isinstance(body, str) else {}
        payload = json.dumps(body) if isinstance(body, dict) else body
        try:
            reply = self._client.transport.perform_request(method, path, params, payload, headers=headers)
            return _parse(reply, parse_float)
        except opensearchpy.TransportError as error:
            raise self._translate(error) from None
        except (opensearchpy.SerializationError, ValueError, ArithmeticError, RecursionError):
            raise UnreadableReplyError(self.url) from None

    def find(self, path: str, **params: Any) -> Any:
        """GET something that may not exist; None if it does not."""
        try:
            return self.request("GET", path, **params)
        except RejectedError as error:
            if error.status == 404:
                return None
            raise

    def alias_holders(self, aliases: str) -> Json:
        """The indices that have these aliases. `GET /_alias/NAME` would need the right to look at every index."""
        return self.find(path_of(aliases, "_alias", aliases)) or {}

    def search(self, index: str, body: Json, **params: Any) -> Json:
        """Search, and accept nothing but a whole answer."""
        reply = self.request("POST", path_of(index, "_search"), body, allow_partial_search_results="false", **params)
        shards = reply["_shards"]
        if reply["timed_out"] or shards["successful"] < shards["total"]:
            raise UnavailableError(f"Not every shard of {index} answered.")
        return reply

    @property
    def is_opensearch(self) -> bool:
        # By the tagline, since OpenSearch can be set to give Elasticsearch's version.
        return "OpenSearch" in self._about.get("tagline", "")

    @property
    def release(self) -> tuple[int, ...]:
        return tuple(map(int, re.findall(r"\d+", self._about["version"]["number"])[:2]))

    def close(self) -> None:
        self._client.close()

    @cached_property
    def _about(self) -> Json:
        about = self.request("GET", "/")
        if "version" not in about:
            raise ConfigurationError(f"{self.url} is not the root of a cluster. Check ENRICHER_OPENSEARCH_URL.")
        return about

    def _translate(self, error: opensearchpy.TransportError) -> EnricherError:
        if isinstance(error, opensearchpy.SSLError):
            return ConfigurationError(
                f"TLS to {self.url} failed: {error.error}. For a private CA set ENRICHER_OPENSEARCH_CA, and for a "
                "client certificate ENRICHER_OPENSEARCH_CLIENT_CERT and ENRICHER_OPENSEARCH_CLIENT_KEY."
            )
        if isinstance(error.info, UnicodeDecodeError):
            return UnreadableReplyError(self.url)
        if isinstance(error, opensearchpy.ConnectionError):
            cause = "no answer in time" if isinstance(error, opensearchpy.ConnectionTimeout) else "no connection"
            return UnavailableError(
                f"Cannot reach the cluster at {self.url} ({cause}). Start it, or set ENRICHER_OPENSEARCH_URL; "
                "check whether it wants http or https."
            )
        status = int(error.status_code)
        kind, reason = _cause(error.info)
        if is_temporary(status, kind):
            return BusyError(status, kind)
        if status == 401:
            return ConfigurationError(
                f"{self.url} did not accept our credentials (401). Set ENRICHER_OPENSEARCH_USERNAME and "
                "ENRICHER_OPENSEARCH_PASSWORD, or ENRICHER_OPENSEARCH_API_KEY."
            )
        if status == 403:
            return DeniedError(f"{self.url} denied us (403) {reason}. docs/roles.md lists the role we need.")
        return RejectedError(status, kind, reason)


def _parse(reply: str, parse_float: Callable[[str], object] | None) -> Any:
    try:
        return json.loads(reply, parse_float=parse_float)
    except json.JSONDecodeError:
        return json.loads(_STRING_OR_LITTER.sub(lambda found: found[1] or "", reply), parse_float=parse_float)


def _cause(reply: object) -> tuple[str, str]:
    error = reply.get("error") if isinstance(reply, dict) else None
    if not isinstance(error, dict):
        return "", ""
    # A failed search says only "all shards failed" at the top.
    cause = (error.get("root_cause") or [error])[0]
    return cause.get("type", ""), cause.get("reason", "")


def _access(settings: Settings) -> Json:
    url = urlsplit(settings.opensearch_url.get_secret_value())
    options: Json = {}
    if url.scheme == "https":
        options |= {"ssl_context": _tls(settings), "port": 443}
    if settings.opensearch_aws_region:
        options["http_auth"] = _aws_signer(settings.opensearch_aws_region)
    elif settings.opensearch_api_key:
        # The client ignores its own `api_key` argument.
        options["headers"] = {"authorization": f"ApiKey {settings.opensearch_api_key.get_secret_value().strip()}"}
    elif username := settings.opensearch_username or unquote(url.username or ""):
        password = settings.opensearch_password
        secret = password.get_secret_value() if password else unquote(url.password or "")
        # urllib3 encodes these as Latin-1, and both engines read UTF-8.
        options["http_auth"] = f"{username}:{secret}".encode().decode("latin-1")
    return options


def _tls(settings: Settings) -> ssl.SSLContext:
    try:
        context = ssl.create_default_context(
            cafile=settings.opensearch_ca or opensearchpy.Connection.default_ca_certs()
        )
        if settings.opensearch_client_cert:
            context.load_cert_chain(settings.opensearch_client_cert, settings.opensearch_client_key, password="")
    except OSError as error:
        raise ConfigurationError(
            f"Cannot read the CA, client certificate or key: {error}. They must be PEM files, the key unencrypted."
        ) from None
    return context


def _aws_signer(region: str) -> opensearchpy.Urllib3AWSV4SignerAuth:
    try:
        import boto3
    except ImportError:
        raise ConfigurationError("AWS request signing needs the `aws` extra: `uv sync --extra aws`.") from None
    credentials = boto3.Session().get_credentials()
    if credentials is None:
        raise ConfigurationError("ENRICHER_OPENSEARCH_AWS_REGION is set, but no AWS credentials were found.")
    return opensearchpy.Urllib3AWSV4SignerAuth(credentials, region, "es")
