"""The ways of writing to a document, as bulk actions. Each applies only if the document has not changed since its read.

An update raises `_version`, so a writer that sets its own versions would have its next write rejected. A request may
not hold both a condition and a version, but an ingest pipeline may add the version, and the engine then checks both.
So by default we index the whole source again, through a pipeline that gives it the version which it had.
"""

from collections.abc import Sequence
from dataclasses import dataclass, field
from enum import StrEnum

from enricher.index.bulk import action
from enricher.index.cluster import Cluster, Json
from enricher.index.exactness import restoration
from enricher.index.templates import load_script

_ENVELOPE = "_yrank_enricher"
# Top-level names that a source may hold, and that a pipeline takes for its own.
_METADATA = "_index _id _routing _version _version_type _if_seq_no _if_primary_term _dynamic_templates"
_RESERVED = frozenset([_ENVELOPE, *_METADATA.split()])


class Route(StrEnum):
    KEEP_VERSION = "keep_version"
    # A data stream, or the user's word that the versions are the engine's.
    UPDATE = "update"
    # Only documents whose ids the engine made, which were therefore indexed with no version.
    UPDATE_ENGINE_IDS = "update_engine_ids"


@dataclass(frozen=True)
class Change:
    # As `documents.fetch` gave it.
    document: Json
    set: Json = field(default_factory=dict)
    remove: Sequence[str] = ()

    @property
    def kept(self) -> Json:
        """The part of the source that must stay as it is."""
        changed = (*self.set, *self.remove)
        return {key: value for key, value in self.document["_source"].items() if key not in changed}


_UPDATE_SCRIPT = load_script("restore", "update")
PIPELINE = {
    "description": "Lets yrank-enricher write a document without changing its version. No other write passes here.",
    "processors": [{"script": {"source": load_script("restore", "keep_version"), "params": {"envelope": _ENVELOPE}}}],
}


def pipeline_name(cluster: Cluster) -> str:
    """Another definition needs another number, since two releases run side by side during an upgrade."""
    return f"{cluster.namespace}-keep-version-v1"


def reserved_names(cluster: Cluster, source: Json) -> list[str]:
    return sorted(source.keys() & (_RESERVED if cluster.is_opensearch else _RESERVED | {"_type"}))


def keeping_version(change: Change, pipeline: str) -> str:
    document = change.document
    source, steps = restoration(change.kept, through_pipeline=True)
    # The version is text, so that it reaches the script as the same type whatever its size.
    orders = {_ENVELOPE: {"version": str(document["_version"]), "steps": steps}}
    return action("index", _address(document) | {"pipeline": pipeline}, source | change.set | orders)


def updating(change: Change, compared_fields: Sequence[str] | None = None) -> str:
    """With `compared_fields`, it changes nothing unless the document's values in those are as they were read."""
    source = change.document["_source"]
    roots = {name.partition(".")[0] for name in compared_fields or ()}
    params = {
        "expect": {key: value for key, value in source.items() if key.partition(".")[0] in roots},
        "steps": restoration(source, through_pipeline=False)[1],
        "set": change.set,
        "remove": change.remove,
    }
    # A partial document is cheaper and works where scripts are restricted, but it merges objects, keeping old keys.
    would_keep_old_keys = any(_lacks_keys_of(value, source.get(name)) for name, value in change.set.items())
    needs_script = compared_fields is not None or params["steps"] or change.remove or would_keep_old_keys
    body = {"script": {"source": _UPDATE_SCRIPT, "params": params}} if needs_script else {"doc": change.set}
    return action("update", _address(change.document), body)


def _lacks_keys_of(new: object, old: object) -> bool:
    if not (isinstance(new, dict) and isinstance(old, dict)):
        return False
    return any(key not in new or _lacks_keys_of(new[key], value) for key, value in old.items())


def _address(document: Json) -> Json:
    address = {"_id": document["_id"], "if_seq_no": document["_seq_no"], "if_primary_term": document["_primary_term"]}
    return address | ({"routing": document["_routing"]} if "_routing" in document else {})
