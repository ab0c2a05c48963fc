"""What an index's settings and mapping say about it."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from enricher.errors import UnavailableError
from enricher.index.cluster import Cluster, DeniedError, Json, path_of

_SECONDS = {"nanos": 1e-9, "micros": 1e-6, "ms": 1e-3, "s": 1, "m": 60, "h": 3600, "d": 86400}
_WRITE_BLOCKS = ("write", "read_only", "read_only_allow_delete", "search_only")


@dataclass(frozen=True)
class IndexSettings:
    """An index's settings, by their flat names."""

    values: dict[str, str]

    @property
    def uuid(self) -> str:
        return self.values["index.uuid"]

    @property
    def identity(self) -> str:
        """Changes when the index is recreated, or restored from a snapshot."""
        return f"{self.uuid}/{self.values.get('index.history.uuid', '')}"

    @property
    def refresh_seconds(self) -> float | None:
        """None if refreshing is switched off."""
        interval = re.fullmatch(r"([\d.]+)\s*([a-z]*)", self.values.get("index.refresh_interval", "1s").lower())
        return float(interval[1]) * _SECONDS.get(interval[2], 1e-3) or None if interval else None

    @property
    def write_block(self) -> str | None:
        return next((f"index.blocks.{block}" for block in _WRITE_BLOCKS if self.is_on(f"index.blocks.{block}")), None)

    @property
    def loses_acknowledged_writes(self) -> bool:
        """After a crash such an index hands out sequence numbers a second time."""
        return self.values.get("index.translog.durability", "").lower() == "async"

    def is_on(self, name: str) -> bool:
        return self.values.get(name) == "true"


@dataclass(frozen=True)
class Description:
    name: str
    settings: IndexSettings
    mapping: Json
    aliases: frozenset[str]

    def mapped(self, field: str) -> Json | None:
        return self.mapping.get("properties", {}).get(field)

    def source_fields(self) -> dict[str, Json]:
        """Each mapped path that can be in a source, which leaves out subfields and field aliases."""
        return dict(_walk(self.mapping, ""))

    def has_type(self, *types: str) -> bool:
        fields = self.source_fields().values()
        return any(kind.get("type") in types for field in fields for kind in (field, *field.get("fields", {}).values()))


def describe(cluster: Cluster, index: str) -> Description:
    return _description(index, _entry(cluster.find(path_of(index), flat_settings="true"), index))


def describe_all(cluster: Cluster, name: str) -> list[Description]:
    """Every index that a name stands for now, which may be none."""
    entries = cluster.find(path_of(name), flat_settings="true") or {}
    return [_description(index, entry) for index, entry in entries.items()]


def read_settings(cluster: Cluster, index: str) -> IndexSettings:
    return IndexSettings(_entry(cluster.find(path_of(index, "_settings"), flat_settings="true"), index)["settings"])


def default_refresh_interval(cluster: Cluster) -> dict[str, str]:
    """OpenSearch lets the cluster set the interval for the indices that set none."""
    if not cluster.is_opensearch:
        return {}
    name = "cluster.default.index.refresh_interval"
    try:
        reply = cluster.request("GET", "/_cluster/settings", include_defaults="true", filter_path=f"*.{name}")
    except DeniedError:
        return {}
    for level in ("transient", "persistent", "defaults"):
        if level in reply:
            return {"index.refresh_interval": reply[level]["cluster"]["default"]["index"]["refresh_interval"]}
    return {}


def _description(index: str, entry: Json) -> Description:
    return Description(index, IndexSettings(entry["settings"]), entry["mappings"], frozenset(entry["aliases"]))


def _entry(reply: Json | None, index: str) -> Json:
    if not reply or index not in reply:
        raise UnavailableError(f"The index {index} is gone.")
    return reply[index]


def _walk(mapping: Json, prefix: str) -> Iterator[tuple[str, Json]]:
    for name, field in mapping.get("properties", {}).items():
        if field.get("type") != "alias":
            yield prefix + name, field
            yield from _walk(field, f"{prefix}{name}.")
