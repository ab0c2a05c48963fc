"""Read documents as they are now, and change our fields only if nothing else has changed since."""

import json
import logging
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from importlib.resources import files
from typing import Literal

from enricher.errors import UnavailableError
from enricher.index.cluster import Cluster, Json, RejectedError, is_temporary, path_of
from enricher.index.decimals import fragile_numbers, parse_number
from enricher.index.description import read_settings

log = logging.getLogger(__name__)
_SCRIPT = " ".join(files("enricher.index").joinpath("update.painless").read_text(encoding="utf-8").split())
_BULK_BYTES = 5_000_000
_ITEM_FIELDS = "items.*.status,items.*.result,items.*._seq_no,items.*.error"
_FIELD_IN_REASON = re.compile(r"failed to parse field \[([^\]]{1,200})\]")

# A document's id and its routing, if it has one.
Reference = tuple[str, str | None]


@dataclass(frozen=True)
class Destination:
    index: str
    # `IndexSettings.identity` when the index was prepared.
    identity: str
    # None for a data stream's backing index, which cannot have one.
    alias: str | None


@dataclass(frozen=True)
class Change:
    # A hit of `fetch`.
    document: Json
    set: Json = field(default_factory=dict)
    remove: Sequence[str] = ()


@dataclass(frozen=True)
class Outcome:
    # "superseded": the document was changed or deleted meanwhile. "later": the cluster could not take the write now.
    kind: Literal["written", "superseded", "later", "failed"]
    seq_no: int = -1
    reason: str = ""


def reference_of(hit: Json) -> Reference:
    return hit["_id"], hit.get("_routing")


def fetch(cluster: Cluster, index: str, references: Sequence[Reference]) -> list[Json]:
    """The whole, current source of each document that still exists, whether or not it is searchable yet."""
    wanted = [{"_id": id_} if routing is None else {"_id": id_, "routing": routing} for id_, routing in references]
    documents = cluster.request("POST", path_of(index, "_mget"), {"docs": wanted}, parse_float=parse_number)["docs"]
    for document in documents:
        kind = document.get("error", {}).get("type")
        if kind not in (None, "index_not_found_exception", "routing_missing_exception"):
            raise UnavailableError(f"Documents of {index} cannot be read now ({kind}).")
    return [document for document in documents if document.get("found")]


def write(
    cluster: Cluster, to: Destination, changes: Sequence[Change], read_fields: Sequence[str] = ()
) -> list[Outcome]:
    """Apply the changes, and say what became of each. `read_fields` are those that they were computed from."""
    if not changes:
        return []
    if read_settings(cluster, to.index).identity != to.identity:
        return [Outcome("superseded")] * len(changes)
    actions = [_action(to, change, read_fields) for change in changes]
    outcomes = [outcome for group in _by_size(actions) for outcome in _send(cluster, to, group)]
    could_have_recreated = to.alias is None and all(outcome.kind == "superseded" for outcome in outcomes)
    if could_have_recreated and read_settings(cluster, to.index).identity != to.identity:
        log.error("%s was deleted during our write, which may have recreated it. If it is empty, delete it.", to.index)
    return outcomes


def _action(to: Destination, change: Change, read_fields: Sequence[str]) -> str:
    document, source = change.document, change.document["_source"]
    update = {
        "_index": to.alias or to.index,
        "_id": document["_id"],
        "if_seq_no": document["_seq_no"],
        "if_primary_term": document["_primary_term"],
    }
    if "_routing" in document:
        update["routing"] = document["_routing"]
    # Without the alias the write could reach a successor index, where the same numbers mean another document.
    roots = set() if to.alias else {name.partition(".")[0] for name in read_fields}
    params = {
        "expect": {key: value for key, value in source.items() if key.partition(".")[0] in roots},
        "decimals": list(fragile_numbers(source)),
        "set": change.set,
        "remove": change.remove,
    }
    # A partial document is cheaper and works where scripts are restricted, but it merges objects, keeping old keys.
    would_keep_old_keys = any(
        isinstance(source.get(name), dict) and isinstance(value, dict) and source[name].keys() - value.keys()
        for name, value in change.set.items()
    )
    needs_script = not to.alias or params["decimals"] or change.remove or would_keep_old_keys
    body = {"script": {"source": _SCRIPT, "params": params}} if needs_script else {"doc": change.set}
    return f"{json.dumps({'update': update})}\n{json.dumps(body)}\n"


def _by_size(actions: list[str]) -> Iterator[list[str]]:
    group: list[str] = []
    size = 0
    for action in actions:
        if group and size + len(action) > _BULK_BYTES:
            yield group
            group, size = [], 0
        group.append(action)
        size += len(action)
    yield group


def _send(cluster: Cluster, to: Destination, actions: list[str]) -> list[Outcome]:
    try:
        guarded = "true" if to.alias else "false"
        reply = cluster.request("POST", "/_bulk", "".join(actions), require_alias=guarded, filter_path=_ITEM_FIELDS)
    except RejectedError as error:
        # One action can spoil the whole request, and halving finds it.
        if len(actions) == 1:
            return [Outcome("failed", reason=f"the cluster refused the update ({error.status} {error.kind})")]
        half = len(actions) // 2
        return _send(cluster, to, actions[:half]) + _send(cluster, to, actions[half:])
    return [_outcome(item["update"]) for item in reply["items"]]


def _outcome(item: Json) -> Outcome:
    status, error = item["status"], item.get("error", {})
    kind = error.get("type", "")
    if not error:
        return Outcome("written", item["_seq_no"]) if item["result"] == "updated" else Outcome("superseded")
    if status == 409 or kind == "document_missing_exception":
        return Outcome("superseded")
    cause = error.get("caused_by", {}).get("type", "")
    is_about_the_index = status in (401, 403, 404) or kind == "security_exception"
    if is_temporary(status, kind) or is_about_the_index or "circuit_breaking" in str(error.get("caused_by")):
        return Outcome("later", reason=f"{status} {kind}")
    # The engine's own reason quotes the document, which must not reach our logs.
    named = _FIELD_IN_REASON.search(error.get("reason", ""))
    details = [f"{status} {kind}", *([cause] if cause else []), *([f"in the field {named[1]}"] if named else [])]
    return Outcome("failed", reason=f"the cluster refused the update ({', '.join(details)})")
