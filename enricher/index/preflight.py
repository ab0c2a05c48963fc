"""Decide whether an index is safe to write to, and prepare it: our mapping, and the alias that guards our writes."""

from collections.abc import Sequence
from hashlib import blake2b

from enricher.errors import ConfigurationError, UnavailableError, suggest
from enricher.index.cluster import Cluster, Json, RejectedError, path_of
from enricher.index.description import Description, describe
from enricher.index.feed import by_seq_no, refresh, scan_index
from enricher.index.our_fields import OurFields
from enricher.index.targets import Target
from enricher.index.writeback import Destination
from enricher.text.fields import paths_in

OWNER = "yrank-enricher"
NOT_OURS = "that is not ours"
_SAMPLE = 300
_REBUILT_SOURCE = "it rebuilds _source from its fields, so an update could lose values and would lose our ranking"
_BEFORE_INDEXING = "Enrich before indexing, with POST /extract of `enricher serve`"
EXTERNAL_VERSIONS = (
    "its documents carry external versions (a _version above _seq_no + 1). Any update of ours would raise the version, "
    f"and your writer's next write would be rejected. {_BEFORE_INDEXING}; or, if the versions only came along with an "
    "old reindex, set allow_external_versions"
)


def proves_external_version(hit: Json) -> bool:
    """Each ordinary write takes a sequence number, so only a version from outside can get ahead of them."""
    return hit["_version"] > hit["_seq_no"] + 1


def find_hazard(
    cluster: Cluster, index: Description, field: str, allow_external_versions: bool, may_refresh: bool = True
) -> str | None:
    """Say why we must not write to this index, or return None. It only reads."""
    hazard = _source_hazard(index) or _ownership_hazard(cluster, index, field, may_refresh)
    if hazard or allow_external_versions:
        return hazard
    for order in ("asc", "desc"):
        body = {"size": _SAMPLE, "_source": False, "version": True, "seq_no_primary_term": True}
        hits = cluster.search(index.name, body | {"sort": by_seq_no(order)})["hits"]["hits"]
        if any(map(proves_external_version, hits)):
            return EXTERNAL_VERSIONS
    return None


def is_ours(index: Description, field: str) -> bool:
    return (index.mapped(field) or {}).get("meta", {}).get("owner") == OWNER


def is_adopted(index: Description, field: str) -> bool:
    """Enriched documents were copied into a new index before we could map it, and the engine guessed the types."""
    meta = (index.mapped(OurFields(field).meta) or {}).get("properties", {})
    return not is_ours(index, field) and {"fingerprint", "state"} <= meta.keys()


def prepare(cluster: Cluster, target: Target, index: Description, field: str, purpose: str = "") -> Destination:
    """Add what is missing of our mapping and alias, then make sure that they went to this very index.

    A write through an alias that dies with the index can neither recreate the index nor reach its successor.
    """
    alias = (
        _alias_prefix(cluster, field) + blake2b(f"{index.settings.uuid}{purpose}".encode(), digest_size=8).hexdigest()
    )
    if missing := {name: kind for name, kind in OurFields(field).mapping.items() if not index.mapped(name)}:
        try:
            cluster.request("PUT", path_of(index.name, "_mapping"), {"properties": missing})
        except RejectedError as error:
            if error.status == 404:
                raise UnavailableError(f"The index {index.name} is gone.") from None
            raise ConfigurationError(f"our mapping could not be added. {error}") from None
    if _is_released(index, field) and not purpose:
        mark_field(cluster, index, field, {"owner": OWNER})
    if not target.backs_data_stream:
        # A restore under another name brings the alias along, and an alias of two indices takes no writes.
        holders = set(cluster.alias_holders(alias))
        actions: list[Json] = [{"remove": {"index": other, "alias": alias}} for other in holders - {index.name}]
        if index.name not in holders:
            actions.append({"add": {"index": index.name, "alias": alias, "is_hidden": True}})
        if actions:
            cluster.request("POST", "/_aliases", {"actions": actions})
    if describe(cluster, index.name).settings.identity != index.settings.identity:
        raise UnavailableError(f"The index {index.name} was replaced while we prepared it.")
    return Destination(index.name, index.settings.identity, None if target.backs_data_stream else alias)


def mark_field(cluster: Cluster, index: Description, field: str, marks: dict[str, str]) -> None:
    """Once we have let go of the field, its owner may put it to their own use, so a later job must look first."""
    cluster.request(
        "PUT", path_of(index.name, "_mapping"), {"properties": {field: (index.mapped(field) or {}) | {"meta": marks}}}
    )


def remove_aliases(cluster: Cluster, index: Description, field: str) -> None:
    for alias in index.aliases:
        if alias.startswith(_alias_prefix(cluster, field)):
            cluster.request("DELETE", path_of(index.name, "_alias", alias))


def check_fields(cluster: Cluster, indices: Sequence[Description], fields: Sequence[str]) -> bool:
    """Raise if no index has one of the fields. Return False if they are all too new to tell."""
    mapped = {path: kind for index in indices for path, kind in index.source_fields().items()}
    copies = {name for kind in mapped.values() for name in kind.get("copy_to", [])}
    known = mapped.keys() - copies
    documents = 0
    for index in indices:
        if known >= set(fields):
            return True
        # A source may hold fields that the mapping leaves out.
        hits = cluster.search(index.name, {"size": _SAMPLE})["hits"]["hits"]
        documents += len(hits)
        known |= {path for hit in hits for path in paths_in(hit.get("_source"))}
    ours = {name for path in known if (written := OurFields.marked_by(path)) for name in written.names}
    known = {path for path in known if path.partition(".")[0] not in ours}
    for field in fields:
        if field not in known and (documents or known):
            names = ", ".join(index.name for index in indices[:3]) + (", ..." if len(indices) > 3 else "")
            cause = "is filled by copy_to, so it is not in the source of" if field in copies else "is not in"
            raise ConfigurationError(f"The field {field!r} {cause} {names}.{suggest(field, known)}")
    return bool(known)


def _alias_prefix(cluster: Cluster, field: str) -> str:
    return f"{cluster.namespace}-guard-{blake2b(field.encode(), digest_size=4).hexdigest()}-"


def _source_hazard(index: Description) -> str | None:
    source, settings = index.mapping.get("_source", {}), index.settings
    mode = (source.get("mode") or settings.values.get("index.mapping.source.mode", "")).lower()
    if source.get("enabled") is False or mode == "disabled":
        return "its _source is disabled, so documents cannot be read or updated. Reindex with _source enabled"
    if source.get("includes") or source.get("excludes"):
        return (
            "its _source is filtered (includes or excludes), so any update would erase the omitted fields. "
            "Reindex with the whole _source"
        )
    index_mode = settings.values.get("index.mode", "")
    rebuilds_by_default = "columnar" in index_mode or (index_mode == "logsdb" and mode != "stored")
    if mode == "synthetic" or rebuilds_by_default or settings.is_on("index.derived_source.enabled"):
        return f"{_REBUILT_SOURCE}. Reindex with a stored _source"
    is_append_only = settings.is_on("index.append_only.enabled") or settings.is_on("index.disable_sequence_numbers")
    if is_append_only or index_mode == "time_series" or "index.routing_path" in settings.values:
        return f"it allows no updates. {_BEFORE_INDEXING}"
    if any(
        kind.get("type") == "semantic_text"
        for field in index.source_fields().values()
        for kind in (field, *field.get("fields", {}).values())
    ):
        return f"its semantic_text field rules out the scripted updates that keep documents exact. {_BEFORE_INDEXING}"
    if str(index.mapping.get("subobjects")).lower() == "false":
        return "its mapping allows no objects (subobjects: false), and our meta field is one"
    if index.mapping.get("enabled") is False:
        return "its mapping is disabled, so a facet field would not be indexed"
    return None


def _ownership_hazard(cluster: Cluster, index: Description, field: str, may_refresh: bool) -> str | None:
    ours = OurFields(field)
    if _is_released(index, field):
        query = {"bool": {"filter": {"exists": {"field": field}}, "must_not": {"exists": {"field": ours.state}}}}
        is_in_use = cluster.search(index.name, {"size": 1, "_source": False, "query": query})["hits"]["hits"]
        return _foreign(field) if is_in_use else None
    if is_ours(index, field) or is_adopted(index, field):
        return None
    taken = next((name for name in ours.names if index.mapped(name) or name in index.mapping.get("runtime", ())), None)
    if not taken and str(index.mapping.get("dynamic", "true")).lower() not in ("true", "strict"):
        # Such a mapping does not show every field, and only reading each source can.
        if may_refresh:
            refresh(cluster, index.name)
        sources = (hit["_source"] for page in scan_index(cluster, index.name, ours.names) for hit in page)
        if any(source and not ours.are_marked_in(source) for source in sources):
            taken = field
    return _foreign(taken) if taken else None


def _foreign(field: str) -> str:
    return f"it already has a field {field!r} {NOT_OURS}. Choose another name with --output-field"


def _is_released(index: Description, field: str) -> bool:
    return is_ours(index, field) and "released" in (index.mapped(field) or {})["meta"]
