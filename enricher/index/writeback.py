"""Change our fields in documents, only if nothing else has changed since we read them, and check every reply."""

import logging
import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal
from uuid import uuid4

from enricher.errors import ConfigurationError, UnavailableError
from enricher.index.bulk import send_bulk
from enricher.index.cluster import PARTIAL_READS, Cluster, Json, RejectedError, is_temporary
from enricher.index.description import Description, IndexSettings, describe_all
from enricher.index.documents import PARTIAL
from enricher.index.guards import passing_guard
from enricher.index.hazards import source_hazard
from enricher.index.routes import Change, Route, keeping_version, pipeline_name, reserved_names, updating
from enricher.index.versions import has_engines_version, why_not_kept_in

log = logging.getLogger(__name__)
_FIELD_IN_REASON = re.compile(r"failed to parse field \[([^\]]{1,200})\]")


class VersionChangedError(ConfigurationError):
    """The cluster kept a version in our trial, and then did not keep a real one."""


@dataclass(frozen=True)
class Destination:
    index: str
    # `IndexSettings.identity` when the index was prepared.
    identity: str
    # None for a data stream's backing index, which cannot have one.
    alias: str | None
    route: Route = Route.KEEP_VERSION


@dataclass(frozen=True)
class Outcome:
    # "superseded": the document was changed or deleted meanwhile. "later": the index could not take the write now.
    # "failed": the fault is this document's own.
    kind: Literal["written", "superseded", "later", "failed"]
    seq_no: int = -1
    reason: str = ""


def write(
    cluster: Cluster, to: Destination, changes: Sequence[Change], read_fields: Sequence[str] = ()
) -> list[Outcome]:
    """Apply the changes, and say what became of each. `read_fields` are those that they were computed from."""
    outcomes = _write_once(cluster, to, changes, read_fields)
    # A fault of the whole index may have ended just before we asked about it. A document's own comes again.
    failed = [change for change, outcome in zip(changes, outcomes, strict=True) if outcome.kind == "failed"]
    again = iter(_write_once(cluster, to, failed, read_fields))
    return [next(again) if outcome.kind == "failed" else outcome for outcome in outcomes]


def _write_once(
    cluster: Cluster, to: Destination, changes: Sequence[Change], read_fields: Sequence[str]
) -> list[Outcome]:
    if not changes:
        return []
    unfit = [_why_unfit(cluster, to, change.document) for change in changes]
    fit = [change for change, reason in zip(changes, unfit, strict=True) if not reason]
    actions = [_action(cluster, to, change, read_fields) for change in fit]
    # Last of all, to leave the least time for anything to change.
    if obstacle := _why_not_now(cluster, to, fit):
        return [Outcome("later", reason=obstacle)] * len(changes)
    outcomes = [_outcome(to, change, result) for change, result in zip(fit, _send(cluster, to, actions), strict=False)]
    if any(outcome.kind == "failed" for outcome in outcomes) and (obstacle := _blank_shot(cluster, to, to.route)):
        outcomes = [Outcome("later", reason=obstacle) if one.kind == "failed" else one for one in outcomes]
    if to.alias is None and all(outcome.kind == "superseded" for outcome in outcomes):
        _report_if_recreated(cluster, to)
    sent = iter(outcomes)
    return [Outcome("failed", reason=reason) if reason else next(sent) for reason in unfit]


def hides_from_us(cluster: Cluster, index: Description, field: str) -> bool:
    """Whether the cluster says that our role has document-level or field-level security, or masking, on this index.

    It is for a clear refusal at the start. What keeps documents whole is the same check before each write.
    """
    try:
        with passing_guard(cluster, index, field) as alias:
            obstacle = _blank_shot(cluster, Destination(index.name, index.settings.identity, alias), Route.UPDATE)
    except (UnavailableError, RejectedError) as error:
        # Elasticsearch refuses such a role even the alias.
        obstacle = str(error)
    return bool(PARTIAL_READS.search(obstacle or ""))


def _why_unfit(cluster: Cluster, to: Destination, document: Json) -> str | None:
    if PARTIAL in document:
        return "its source is not standard JSON in UTF-8, so we could not write it back exactly"
    if to.route is Route.KEEP_VERSION and (names := reserved_names(cluster, document["_source"])):
        return f"its field {names[0]} has a name that ingest pipelines reserve, so our write would lose it"
    return None


def _action(cluster: Cluster, to: Destination, change: Change, read_fields: Sequence[str]) -> str:
    if to.route is Route.KEEP_VERSION:
        return keeping_version(change, pipeline_name(cluster))
    # Without the alias the write could reach a successor index, where the same numbers mean another document.
    return updating(change, None if to.alias else read_fields)


def _why_not_now(cluster: Cluster, to: Destination, changes: Sequence[Change]) -> str | None:
    """What has changed since the index was prepared, and would make this write harmful."""
    # We write back what we read. Both engines refuse updates to a role that hides or masks anything from a read.
    if to.route is Route.KEEP_VERSION and (obstacle := _blank_shot(cluster, to, Route.UPDATE)):
        return obstacle
    holders = describe_all(cluster, to.alias or to.index)
    if [(index.name, index.settings.identity) for index in holders] != [(to.index, to.identity)]:
        return "it was replaced, or our alias was moved or copied"
    (index,) = holders
    if to.route is Route.UPDATE_ENGINE_IDS and not _are_all_the_engines(changes, index.settings):
        return "a document's version may be its writer's"
    return source_hazard(index) or (why_not_kept_in(cluster, index) if to.route is Route.KEEP_VERSION else None)


def _are_all_the_engines(changes: Sequence[Change], settings: IndexSettings) -> bool:
    return all(has_engines_version(change.document, settings) for change in changes)


def _blank_shot(cluster: Cluster, to: Destination, route: Route) -> str | None:
    """Write to a document that does not exist. Any error but its absence is about the index or our role."""
    absent = {"_id": uuid4().hex, "_routing": "0", "_seq_no": 0, "_primary_term": 1, "_version": 1, "_source": {}}
    change = Change(absent)
    lines = keeping_version(change, pipeline_name(cluster)) if route is Route.KEEP_VERSION else updating(change)
    (result,) = _send(cluster, to, [lines])
    # No document is in this request, so the engine's reason may be shown.
    return None if _is_superseded(result) else f"{result['status']} {result['error'].get('reason', '')[:300]}".strip()


def _send(cluster: Cluster, to: Destination, actions: list[str]) -> list[Json]:
    return list(send_bulk(cluster, to.alias or to.index, actions, require_alias="true" if to.alias else "false"))


def _is_superseded(result: Json) -> bool:
    is_missing = result.get("error", {}).get("type") == "document_missing_exception"
    return result["status"] == 409 or is_missing or result.get("result") == "noop"


def _outcome(to: Destination, change: Change, result: Json) -> Outcome:
    if _is_superseded(result):
        return Outcome("superseded")
    if "error" in result:
        return _rejection(result["status"], result["error"])
    if result["_index"] != to.index:
        log.error("Our alias was moved during a write, which has replaced %r in %s.", result["_id"], result["_index"])
        return Outcome("later", reason="our alias was moved")
    if to.route is Route.KEEP_VERSION and result["_version"] != change.document["_version"]:
        raise VersionChangedError(
            f"our write changed the version of {result['_id']!r}, although the cluster kept one in our trial. "
            "Look for a proxy or plugin that alters bulk requests, then start the job again"
        )
    return Outcome("written", result["_seq_no"])


def _rejection(status: int, error: Json) -> Outcome:
    kind, cause = error.get("type", ""), error.get("caused_by", {})
    is_about_the_index = status in (401, 403, 404) or kind == "security_exception"
    if is_temporary(status, kind) or is_about_the_index or "circuit_breaking" in str(cause):
        return Outcome("later", reason=f"{status} {kind}")
    # The engine's own reason quotes the document, which must not reach our logs.
    named = _FIELD_IN_REASON.search(error.get("reason") or "")
    details = [f"{status} {kind}", cause.get("type"), named and f"in the field {named[1]}"]
    return Outcome("failed", reason=f"the cluster refused the write ({', '.join(filter(None, details))})")


def _report_if_recreated(cluster: Cluster, to: Destination) -> None:
    if any(index.settings.identity != to.identity for index in describe_all(cluster, to.index)):
        log.error("%s was deleted during our write, which may have recreated it. If it is empty, delete it.", to.index)
