"""Whose a document's version is, and whether a write of ours can leave it as it was."""

import base64
import re
import time
from functools import partial
from uuid import uuid4

from enricher.errors import UnavailableError
from enricher.index.bulk import action, send_bulk
from enricher.index.cluster import BusyError, Cluster, DeniedError, Json, RejectedError, is_temporary, path_of
from enricher.index.description import Description, IndexSettings
from enricher.index.documents import read_whole
from enricher.index.feed import by_seq_no
from enricher.index.routes import PIPELINE, Change, keeping_version, pipeline_name

_SAMPLE = 300
_CLOCK_SKEW_MS = 600_000
_TRIAL_VERSION = 2**62 + 1
_TRIAL_SOURCE = '{"data": {"z": 19.90, "y": [123456789012345678901234567890, {"c": null, "b": 1, "a": "x"}], "a": 0.5}}'


def why_not_kept_in(index: Description) -> str | None:
    """Why indexing a document's source again, to keep its version, would run something of this index's again."""
    if index.settings.values.get("index.final_pipeline", "_none") != "_none":
        return "its final pipeline would run again"
    return "its semantic fields would be computed again" if index.has_type("semantic") else None


def why_not_kept_on(cluster: Cluster, scratch_index: str, scratch_alias: str) -> str | None:
    """Why this cluster cannot keep versions for us. Neither engine documents it, so we try, in an index of our own.

    The pipeline is installed only if the trial fails without that, so a role needs no such right once it is there.
    """
    try:
        if _trial(cluster, scratch_index, scratch_alias) is None:
            return None
        cluster.request("PUT", path_of("_ingest", "pipeline", pipeline_name(cluster)), PIPELINE)
        return _trial(cluster, scratch_index, scratch_alias)
    except DeniedError:
        return "our role may not make an ingest pipeline (docs/roles.md)"
    except RejectedError as error:
        return f"the cluster refuses our ingest pipeline ({error.status} {error.kind})"
    except BusyError as error:
        if error.kind == "illegal_state_exception":
            return "the cluster has no ingest node"
        raise


def runs_update_scripts(cluster: Cluster, scratch_alias: str) -> bool:
    """By an update that changes nothing, in an index of our own."""
    nothing = {"script": {"source": "ctx.op = 'none'"}, "scripted_upsert": True, "upsert": {}}
    lines = action("update", {"_id": f"trial-{uuid4().hex}"}, nothing)
    return "error" not in _send_on_trial(cluster, scratch_alias, lines)


def remove_pipeline(cluster: Cluster) -> None:
    cluster.request("DELETE", path_of("_ingest", "pipeline", pipeline_name(cluster)))


def has_engines_version(hit: Json, index: IndexSettings) -> bool:
    """Whether the engine made this document's id, for this very index. A write that brings a version brings an id."""
    # Each ordinary write takes a sequence number, so only a version from outside can get ahead of them.
    if hit["_version"] > hit["_seq_no"] + 1 or not re.fullmatch(r"[A-Za-z0-9_-]{20}", hit["_id"]):
        return False
    # Such an id holds the time of its making, in milliseconds, in these bytes.
    parts = base64.urlsafe_b64decode(hit["_id"])
    made = int.from_bytes(bytes(parts[place] for place in (5, 4, 3, 2, 12, 14)))
    return int(index.values["index.creation_date"]) - _CLOCK_SKEW_MS <= made <= time.time() * 1000 + _CLOCK_SKEW_MS


def seem_all_the_engines(cluster: Cluster, index: Description) -> bool:
    """By the oldest and the newest documents. Each document is checked again before it is written."""
    body = {"size": _SAMPLE, "_source": False, "version": True, "seq_no_primary_term": True}
    replies = (cluster.search(index.name, body | {"sort": by_seq_no(order)}) for order in ("asc", "desc"))
    return all(has_engines_version(hit, index.settings) for reply in replies for hit in reply["hits"]["hits"])


def _send_on_trial(cluster: Cluster, alias: str, lines: str) -> Json:
    (result,) = send_bulk(cluster, alias, [lines], require_alias="true")
    if "error" in result and is_temporary(result["status"], result["error"]["type"]):
        raise UnavailableError(f"The cluster takes no writes now ({result['error']['type']}).")
    return result


def _trial(cluster: Cluster, index: str, alias: str) -> str | None:
    send = partial(_send_on_trial, cluster, alias)
    id_ = f"trial-{uuid4().hex}"
    send(action("index", {"_id": id_, "version": _TRIAL_VERSION, "version_type": "external"}, _TRIAL_SOURCE))
    try:
        found = read_whole(cluster, index, [(id_, None)])
        if not found:
            raise UnavailableError(f"A trial document could not be written to {index}.")
        write = keeping_version(Change(found[0], {"format": 0}), pipeline_name(cluster))
        first, replay = send(write), send(write)
        stored = cluster.request("GET", path_of(index, "_source", id_), parse_float=lambda literal: [literal])
    finally:
        send(action("delete", {"_id": id_}))
    if "error" in first:
        return f"the cluster refuses a write through our ingest pipeline ({first['status']} {first['error']['type']})"
    data = {"z": ["19.90"], "y": [123456789012345678901234567890, {"c": None, "b": 1, "a": "x"}], "a": ["0.5"]}
    is_exact = stored.keys() == {"data", "format"} and repr(stored["data"]) == repr(data)
    if first["_version"] != _TRIAL_VERSION or replay["status"] != 409 or not is_exact:
        return "in a trial, the cluster did not keep a document's version, condition and values"
    return None
