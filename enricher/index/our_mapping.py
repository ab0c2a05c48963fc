"""Add our fields to an index's mapping, each only once it is needed.

No field can be dropped again. Each counts towards the index's limit, and costs a clause for every word of a query that
names no field.
"""

from collections.abc import Iterable

from enricher.errors import ConfigurationError, UnavailableError
from enricher.index.cluster import Cluster, Json, RejectedError, path_of
from enricher.index.description import Description
from enricher.index.our_fields import OurFields

_LIMIT_SETTING, _DEFAULT_LIMIT = "index.mapping.total_fields.limit", 1000
# Of that limit, this share stays free for the user's next fields.
_RESERVE = 0.05


def missing_mapping(index: Description, ours: OurFields, paths: Iterable[str]) -> Json:
    """The `properties` that the index lacks for these paths. Paths that we do not index need only their objects."""
    missing: Json = {}
    for path in paths:
        wanted, present, added = ours.mapping, index.mapping.get("properties", {}), missing
        steps = path.split(".")
        if not _lacks(present, wanted, steps):
            continue
        for step in steps:
            if step not in wanted:
                break
            if "properties" not in wanted[step]:
                added[step] = wanted[step]
                break
            options: Json = {} if step in present else wanted[step]
            added = added.setdefault(step, options | {"properties": {}})["properties"]
            wanted, present = wanted[step]["properties"], present.get(step, {}).get("properties", {})
    return missing


def add_mapping(cluster: Cluster, index: Description, properties: Json, through: str | None = None) -> None:
    """`through` is an alias of the index, which keeps the mapping from reaching its successor."""
    if reason := why_no_room(index, properties):
        raise ConfigurationError(reason)
    try:
        cluster.request("PUT", path_of(through or index.name, "_mapping"), {"properties": properties})
    except RejectedError as error:
        if error.status == 404:
            raise UnavailableError(f"The index {index.name} is gone.") from None
        raise ConfigurationError(f"our mapping could not be added. {error}") from None


def why_no_room(index: Description, properties: Json) -> str | None:
    limit = int(index.settings.values.get(_LIMIT_SETTING, _DEFAULT_LIMIT))
    used = _count(index.mapping) + len(index.mapping.get("runtime", ()))
    needed = _count({"properties": properties})
    if used + needed <= limit * (1 - _RESERVE):
        return None
    enough = int((used + needed) / (1 - _RESERVE)) + 1
    return (
        f"it has {used:,} of the {limit:,} fields that it may have, and {needed} of ours would leave too few for your "
        f"next ones. Raise its {_LIMIT_SETTING} to {enough} or more"
    )


def _lacks(present: Json, wanted: Json, steps: list[str]) -> bool:
    for step in steps:
        if step not in wanted:
            return False
        if step not in present:
            return True
        wanted, present = wanted[step].get("properties", {}), present[step].get("properties", {})
    return False


def _count(field: Json) -> int:
    """As the engines do: objects, subfields and aliases all count."""
    children = [*field.get("properties", {}).values(), *field.get("fields", {}).values()]
    return sum(1 + _count(child) for child in children)
