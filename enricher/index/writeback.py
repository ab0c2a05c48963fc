"""Change our fields in documents, only if nothing else has changed since we read them, and check every reply."""

import logging
import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from typing import Literal
from uuid import uuid4

from enricher.errors import ConfigurationError, UnavailableError
from enricher.index.bulk import send_bulk
from enricher.index.cluster import PARTIAL_READS, Cluster, Json, RejectedError, is_temporary
from enricher.index.description import Description, IndexSettings, describe_all
from enricher.index.documents import PARTIAL
from enricher.index.guards import passing_guard
from enricher.index.hazards import source_hazard
from enricher.index.our_fields import OurFields
from enricher.index.our_mapping import add_mapping, missing_mapping
from enricher.index.reindexing import Contents, Reindexing
from enricher.index.routes import Change, Route, keeping_version, pipeline_name, reserved_names, updating
from enricher.index.source_format import are_json
from enricher.index.vectors import VectorKind, vector_kinds
from enricher.index.versions import has_engines_version, why_not_kept_in
from enricher.preprocess.fields import paths_in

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
    # The job's output field.
    field: str = "keyphrases"
    # Those that the index had when its route was chosen.
    vectors: tuple[VectorKind, ...] = ()


@dataclass(frozen=True)
class Outcome:
    # "superseded": the document was changed or deleted meanwhile. "later": the index could not take the write now.
    # "unsearchable": it must be searchable before we can tell whether a write is safe. "failed": the fault is its own.
    kind: Literal["written", "superseded", "later", "unsearchable", "failed"]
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
    contents = [Contents.of(change.kept) for change in changes]
    formats = are_json(cluster, to.index, [change.document for change in changes])
    unsent = list(map(partial(_unfit, cluster, to), changes, formats))
    actions = {place: _action(cluster, to, changes[place], read_fields) for place, one in enumerate(unsent) if not one}
    # Last of all, to leave the least time for anything to change.
    index = _index_if_ready(cluster, to, [changes[place] for place in actions])
    if isinstance(index, str):
        return [Outcome("later", reason=index)] * len(changes)
    reindexing = Reindexing(index)
    for place in list(actions):
        if reason := reindexing.why_harmful(contents[place]):
            unsent[place] = Outcome("failed", reason=reason)
            del actions[place]
        elif formats[place] is None and reindexing.depends_on_format(contents[place]):
            unsent[place] = Outcome("unsearchable")
            del actions[place]
    sent = iter(_write_checked(cluster, to, [changes[place] for place in actions], list(actions.values())))
    return [outcome or next(sent) for outcome in unsent]


def _write_checked(cluster: Cluster, to: Destination, changes: list[Change], actions: list[str]) -> list[Outcome]:
    results = _send(cluster, to, actions)
    outcomes = [_outcome(to, change, result) for change, result in zip(changes, results, strict=True)]
    if any(outcome.kind == "failed" for outcome in outcomes) and (obstacle := _probe_write(cluster, to, to.route)):
        outcomes = [Outcome("later", reason=obstacle) if one.kind == "failed" else one for one in outcomes]
    if to.alias is None and all(outcome.kind == "superseded" for outcome in outcomes):
        _report_if_recreated(cluster, to)
    return outcomes


def hides_from_us(cluster: Cluster, index: Description, field: str) -> bool:
    """Whether the cluster says that our role has document-level or field-level security, or masking, on this index.

    It is for a clear refusal at the start. What keeps documents whole is the same check before each write.
    """
    try:
        with passing_guard(cluster, index, field) as alias:
            obstacle = _probe_write(cluster, Destination(index.name, index.settings.identity, alias), Route.UPDATE)
    except (UnavailableError, RejectedError) as error:
        # Elasticsearch refuses such a role even the alias.
        obstacle = str(error)
    return bool(PARTIAL_READS.search(obstacle or ""))


def _unfit(cluster: Cluster, to: Destination, change: Change, is_json: bool | None) -> Outcome | None:
    """What becomes of a change that must not be sent, whatever the mapping."""
    if PARTIAL in change.document or is_json is False:
        reason = "its source is not standard JSON in UTF-8, so we could not write it back exactly"
        return Outcome("failed", reason=reason)
    if to.route is Route.KEEP_VERSION and (names := reserved_names(cluster, change.document["_source"])):
        reason = f"its field {names[0]} has a name that ingest pipelines reserve, so our write would lose it"
        return Outcome("failed", reason=reason)
    return None


def _action(cluster: Cluster, to: Destination, change: Change, read_fields: Sequence[str]) -> str:
    if to.route is Route.KEEP_VERSION:
        return keeping_version(change, pipeline_name(cluster))
    # Without the alias the write could reach a successor index, where the same numbers mean another document.
    return updating(change, None if to.alias else read_fields)


def _index_if_ready(cluster: Cluster, to: Destination, changes: Sequence[Change]) -> Description | str:
    """The index as it is now, with the mapping that these changes need; or else why a write to it would be harmful."""
    index = _index_now(cluster, to, changes)
    if isinstance(index, str):
        return index
    paths = {path for change in changes for path in paths_in(change.set)}
    if missing := missing_mapping(index, OurFields(to.field), paths):
        add_mapping(cluster, index, missing, through=to.alias)
        return _index_now(cluster, to, changes)
    return index


def _index_now(cluster: Cluster, to: Destination, changes: Sequence[Change]) -> Description | str:
    # We write back what we read. Both engines refuse updates to a role that hides or masks anything from a read.
    if to.route is Route.KEEP_VERSION and (obstacle := _probe_write(cluster, to, Route.UPDATE)):
        return obstacle
    holders = describe_all(cluster, to.alias or to.index)
    if [(index.name, index.settings.identity) for index in holders] != [(to.index, to.identity)]:
        return "it was replaced, or our alias was moved or copied"
    (index,) = holders
    return _what_changed(cluster, to, index, changes) or index


def _what_changed(cluster: Cluster, to: Destination, index: Description, changes: Sequence[Change]) -> str | None:
    """What has changed since the index was prepared, and would make this write harmful."""
    if to.route is Route.UPDATE_ENGINE_IDS and not _are_all_the_engines(changes, index.settings):
        return "a document's version may be its writer's"
    if hazard := source_hazard(index, OurFields(to.field)):
        return hazard
    if to.route is not Route.KEEP_VERSION:
        return None
    if not set(vector_kinds(cluster, index)) <= set(to.vectors):
        return "it has a new kind of vector, which we try first"
    return why_not_kept_in(index)


def _are_all_the_engines(changes: Sequence[Change], settings: IndexSettings) -> bool:
    return all(has_engines_version(change.document, settings) for change in changes)


def _probe_write(cluster: Cluster, to: Destination, route: Route) -> str | None:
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
