"""Why we must not write to an index. It only reads."""

from enum import Enum, auto
from typing import NamedTuple

from enricher.index.cluster import Cluster
from enricher.index.description import Description
from enricher.index.feed import refresh, scan_index
from enricher.index.our_fields import OurFields
from enricher.index.our_mapping import why_no_room
from enricher.index.source_filter import omitted_field

OWNER = "yrank-enricher"
_REBUILT_SOURCE = "it rebuilds _source from its fields, so an update could lose values and would lose our ranking"
_BEFORE_INDEXING = "Enrich before indexing, with POST /extract of `enricher serve`"


class Cause(Enum):
    SOURCE = auto()
    FOREIGN_FIELD = auto()
    VERSIONS = auto()
    ROLE = auto()
    SCRIPTS = auto()
    FIELD_LIMIT = auto()


class Hazard(NamedTuple):
    cause: Cause
    # For people: the cause with its remedy.
    reason: str


ROLE_HAZARD = Hazard(
    Cause.ROLE,
    "our role has field-level or document-level security, or masking, on it, and we write back what we read. "
    "Use a role without those: docs/roles.md",
)

SCRIPTS_HAZARD = Hazard(
    Cause.SCRIPTS,
    "it backs a data stream, which we write to with a script, and the cluster runs none in an update. "
    f"Allow inline scripts (script.allowed_types, script.allowed_contexts). Otherwise: {_BEFORE_INDEXING}",
)


def find_hazard(cluster: Cluster, index: Description, field: str, may_refresh: bool = True) -> Hazard | None:
    ours = OurFields(field)
    if reason := source_hazard(index, ours):
        return Hazard(Cause.SOURCE, reason)
    if taken := _foreign_field(cluster, index, ours, may_refresh):
        reason = f"it already has a field {taken!r} that is not ours. Choose another name with --output-field"
        return Hazard(Cause.FOREIGN_FIELD, reason)
    # For all that we may come to need, so that a job does not stop when it gains topics.
    if not index.mapped(field) and (reason := why_no_room(index, ours.mapping)):
        return Hazard(Cause.FIELD_LIMIT, reason)
    return None


def version_hazard(why_not_kept: str) -> Hazard:
    return Hazard(
        Cause.VERSIONS,
        f"we cannot keep its documents' versions, since {why_not_kept}, and a writer that sets its own "
        "(version_type=external) would have its next write rejected. Fix that; or, if no writer of yours sets "
        f"versions, give --writer-versions internal. Otherwise: {_BEFORE_INDEXING}",
    )


def is_ours(index: Description, field: str) -> bool:
    return (index.mapped(field) or {}).get("meta", {}).get("owner") == OWNER


def is_released(index: Description, field: str) -> bool:
    """After `remove`, the user may have put the field to their own use."""
    return is_ours(index, field) and "released" in (index.mapped(field) or {})["meta"]


def is_adopted(index: Description, field: str) -> bool:
    """Enriched documents were copied into a new index before we could map it, and the engine guessed the types."""
    meta = (index.mapped(OurFields(field).meta) or {}).get("properties", {})
    return not is_ours(index, field) and {"fingerprint", "state"} <= meta.keys()


def source_hazard(index: Description, ours: OurFields) -> str | None:
    source, settings = index.mapping.get("_source", {}), index.settings
    mode = (source.get("mode") or settings.values.get("index.mapping.source.mode", "")).lower()
    if source.get("enabled") is False or mode == "disabled":
        return "its _source is disabled, so documents cannot be read or updated. Reindex with _source enabled"
    if omitted := omitted_field(index, ours):
        return (
            f"its _source is filtered (includes or excludes) and leaves out {omitted!r}, which any update would erase. "
            "Reindex with the whole _source"
        )
    index_mode = settings.values.get("index.mode", "")
    rebuilds_by_default = "columnar" in index_mode or (index_mode == "logsdb" and mode != "stored")
    if mode == "synthetic" or rebuilds_by_default or settings.is_on("index.derived_source.enabled"):
        return f"{_REBUILT_SOURCE}. Reindex with a stored _source"
    if "index.plugins.replication.follower.leader_index" in settings.values or settings.is_on(
        "index.xpack.ccr.following_index"
    ):
        return "it is a replication follower, which takes no writes. Run the job on its leader; our fields come along"
    is_append_only = settings.is_on("index.append_only.enabled") or settings.is_on("index.disable_sequence_numbers")
    if is_append_only or index_mode == "time_series" or "index.routing_path" in settings.values:
        return f"it allows no updates. {_BEFORE_INDEXING}"
    if index.has_type("semantic_text"):
        return f"its semantic_text field rules out the scripted updates that keep documents exact. {_BEFORE_INDEXING}"
    if str(index.mapping.get("subobjects")).lower() == "false":
        return "its mapping allows no objects (subobjects: false), and our meta field is one"
    if index.mapping.get("enabled") is False:
        return "its mapping is disabled, so a facet field would not be indexed"
    return None


def _foreign_field(cluster: Cluster, index: Description, ours: OurFields, may_refresh: bool) -> str | None:
    field = ours.phrases
    if is_released(index, field):
        query = {"bool": {"filter": {"exists": {"field": field}}, "must_not": {"exists": {"field": ours.state}}}}
        is_in_use = cluster.search(index.name, {"size": 1, "_source": False, "query": query})["hits"]["hits"]
        return field if is_in_use else None
    if is_ours(index, field) or is_adopted(index, field):
        # An index that we mapped before there were facets may have gained a field of that name since.
        facets, usual = index.mapped(ours.facets), ours.mapping[ours.facets]["properties"]
        is_like_ours = not facets or ("type" not in facets and facets.get("properties", {}).keys() <= usual.keys())
        return None if is_like_ours else ours.facets
    taken = next((name for name in ours.names if index.mapped(name) or name in index.mapping.get("runtime", ())), None)
    if not taken and str(index.mapping.get("dynamic", "true")).lower() not in ("true", "strict"):
        # Such a mapping does not show every field, and only reading each source can.
        if may_refresh:
            refresh(cluster, index.name)
        sources = (hit["_source"] for page in scan_index(cluster, index.name, ours.names) for hit in page.hits)
        if any(source and not ours.are_marked_in(source) for source in sources):
            return field
    return taken
