"""The one connection to OpenSearch or Elasticsearch, and the translation of its failures."""

import json
import logging
import re
import time
from collections.abc import Callable
from functools import cached_property
from typing import Any, TypeVar
from urllib.parse import quote

import opensearchpy

from enricher.errors import ConfigurationError, EnricherError, UnavailableError
from enricher.index import releases
from enricher.index.access import NO_SERVERLESS, client_options
from enricher.index.quarantine import Quarantine
from enricher.settings import Settings, without_credentials

log = logging.getLogger(__name__)
Json = dict[str, Any]
Result = TypeVar("Result")
_TIMEOUT = 30
_PATIENCE = 120
_BREAKER = "circuit_breaking_exception"
_TOO_MANY_CLAUSES = {"too_many_clauses", "too_many_nested_clauses"}
# How OpenSearch and Elasticsearch refuse an update to a role that hides or masks anything.
PARTIAL_READS = re.compile("when FLS or DLS|field or document level security")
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

    def __init__(self, status: int, kind: str, message: str = "") -> None:
        super().__init__(f"The cluster cannot serve us now ({status} {kind or message}).")
        self.status = status
        self.kind = kind


class BreakerError(BusyError):
    """A node is short of memory, perhaps through this very request. Ask for less, or much later."""

    def __init__(self) -> None:
        super().__init__(429, _BREAKER)


class TooManyClausesError(RejectedError):
    """A query is too large. The engines report that as a failure of their own, but it would fail again."""

    def __init__(self) -> None:
        super().__init__(400, "too_many_clauses", "the query has more clauses than the cluster allows")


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


def patiently(step: Callable[[], Result]) -> Result:
    """Take a step of a start again while the cluster is overloaded or starting. A block lasts until it is lifted."""
    deadline, rest = time.monotonic() + _PATIENCE, 0.5
    while True:
        try:
            return step()
        except BusyError as error:
            is_passing = error.status == 503 or (error.status == 429 and error.kind != "cluster_block_exception")
            if not is_passing or time.monotonic() > deadline:
                raise
            log.warning("%s Trying again.", error)
        time.sleep(rest)
        rest = min(2 * rest, 15)


class Cluster:
    def __init__(self, settings: Settings) -> None:
        self._settings = settings
        self.url = without_credentials(settings.opensearch_url.get_secret_value())
        self.namespace = settings.namespace
        self.may_list_tasks = self.may_see_stored_bytes = True
        self._quarantine = Quarantine()
        self._client = opensearchpy.OpenSearch(
            self.url,
            serializer=_RawReplies(),
            timeout=_TIMEOUT,
            max_retries=1,
            retry_on_status=(),
            **client_options(settings),
        )

    def __reduce__(self) -> tuple:
        """Another process makes a connection of its own."""
        return Cluster, (self._settings,)

    def request(
        self,
        method: str,
        path: str,
        body: Json | str | None = None,
        parse_float: Callable[[str], object] | None = None,
        parse_int: Callable[[str], object] | None = None,
        **params: str | int,
    ) -> Any:
        """Send JSON, or newline-delimited JSON if `body` is a string."""
        # The opaque id marks our requests in the cluster's task list and slow logs.
        headers = {"x-opaque-id": self.namespace}
        headers |= {"content-type": "application/x-ndjson"} if isinstance(body, str) else {}
        payload = json.dumps(body) if isinstance(body, dict) else body
        try:
            reply = self._client.transport.perform_request(method, path, params, payload, headers=headers)
            return _parse(reply, parse_float=parse_float, parse_int=parse_int)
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

    def search(self, index: str, body: Json, is_partial_enough: bool = False, **params: Any) -> Json:
        """Every search of ours goes through here. With `search_pipeline=None`, the index's default pipeline applies."""
        params["allow_partial_search_results"] = str(is_partial_enough).lower()
        # Such a pipeline may hide documents from us, or alter them.
        if params.pop("search_pipeline", "_none") and self.is_opensearch:
            params["search_pipeline"] = "_none"
        search = index, body, params
        if self._quarantine.holds(search):
            raise BreakerError
        try:
            reply = self.request("POST", path_of(index, "_search"), body, **params)
        except BreakerError:
            self._quarantine.add(search)
            raise
        shards = reply["_shards"]
        if _BREAKER in _types_in(shards):
            self._quarantine.add(search)
            raise BreakerError
        self._quarantine.release(search)
        if not is_partial_enough and (reply["timed_out"] or shards["successful"] < shards["total"]):
            raise UnavailableError(f"Not every shard of {index} answered.")
        return reply

    @property
    def is_opensearch(self) -> bool:
        return releases.is_opensearch(self._about)

    @property
    def may_hide_vectors(self) -> bool:
        """Whether a read has `_source_exclude_vectors`, and may leave vectors out without it."""
        return not self.is_opensearch and releases.release_of(self._about["version"]["number"]) >= (9, 2)

    def close(self) -> None:
        self._client.close()

    @cached_property
    def _about(self) -> Json:
        about = self.find("/") or {}
        if "version" not in about:
            raise ConfigurationError(f"{self.url} is not the root of a cluster. Check ENRICHER_OPENSEARCH_URL.")
        if about["version"].get("build_flavor") == "serverless":
            raise ConfigurationError(f"{self.url} is Elasticsearch Serverless. {NO_SERVERLESS}")
        if reason := releases.why_too_old(about):
            raise ConfigurationError(f"{self.url} is too old: {reason}.")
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
        return self._refusal(int(error.status_code), error.info)

    def _refusal(self, status: int, reply: object) -> EnricherError:
        kind, reason = _cause(reply)
        types = _types_in(reply)
        if _BREAKER in types:
            return BreakerError()
        if types & _TOO_MANY_CLAUSES:
            return TooManyClausesError()
        if is_temporary(status, kind) and not PARTIAL_READS.search(reason):
            return BusyError(status, kind, reason)
        if status == 401:
            # Amazon also answers so to a request that it allows to nobody.
            detail = "" if kind else reason
            return ConfigurationError(
                f"{self.url} did not accept our credentials ({f'401 {detail}'.strip()}). "
                "Set ENRICHER_OPENSEARCH_USERNAME and ENRICHER_OPENSEARCH_PASSWORD, or ENRICHER_OPENSEARCH_API_KEY."
            )
        if status == 403:
            return DeniedError(f"{self.url} denied us (403) {reason}. docs/roles.md lists the role we need.")
        return RejectedError(status, kind, reason)


def _parse(reply: str, **hooks: Any) -> Any:
    try:
        return json.loads(reply, **hooks)
    except json.JSONDecodeError:
        return json.loads(_STRING_OR_LITTER.sub(lambda found: found[1] or "", reply), **hooks)


def _types_in(failure: object) -> set[str]:
    """The type of each error in a reply, whose true cause may lie at any depth."""
    if isinstance(failure, dict):
        return {str(failure.get("type"))} | _types_in(list(failure.values()))
    if isinstance(failure, list):
        return set().union(*map(_types_in, failure))
    return set()


def _cause(reply: object) -> tuple[str, str]:
    if not isinstance(reply, dict):
        return "", ""
    error = reply.get("error")
    if not isinstance(error, dict):
        # Amazon answers for itself with a message alone, under either spelling.
        return "", str(reply.get("message") or reply.get("Message") or error or "")[:500]
    # A failed search says only "all shards failed" at the top.
    cause = (error.get("root_cause") or [error])[0]
    return cause.get("type", ""), cause.get("reason", "")
