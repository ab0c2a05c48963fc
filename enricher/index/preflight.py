"""Check a job's fields against its indices, and prepare an index: our mapping, and the alias that guards our writes."""

from collections.abc import Iterator, Sequence
from itertools import islice

from enricher.errors import ConfigurationError, UnavailableError, suggest
from enricher.index.cluster import Cluster, Json, path_of
from enricher.index.description import Description, read_settings
from enricher.index.feed import scan_index
from enricher.index.guards import place_guard
from enricher.index.hazards import OWNER, is_released
from enricher.index.our_fields import OurFields
from enricher.index.our_mapping import add_mapping, missing_mapping
from enricher.index.routes import Route
from enricher.index.targets import Target
from enricher.index.vectors import vector_kinds
from enricher.index.writeback import Destination
from enricher.preprocess.fields import paths_in

_SAMPLE = 300


def prepare(
    cluster: Cluster,
    target: Target,
    index: Description,
    field: str,
    route: Route,
    paths: Sequence[str] = (),
    for_removal: bool = False,
) -> Destination:
    """Add what is missing of our alias and of the mapping of `paths`, then make sure that they went to this very index.

    A write maps whatever else it needs. `paths` are for the documents that come with our fields, and get no write.
    """
    ours = OurFields(field)
    if not for_removal and (missing := missing_mapping(index, ours, [field, ours.state, *paths])):
        add_mapping(cluster, index, missing)
    if is_released(index, field) and not for_removal:
        _mark_field(cluster, index, field, {"owner": OWNER})
    alias = None if target.backs_data_stream else place_guard(cluster, index, field, for_removal)
    if read_settings(cluster, index.name).identity != index.settings.identity:
        raise UnavailableError(f"The index {index.name} was replaced while we prepared it.")
    return Destination(index.name, index.settings.identity, alias, route, field, vector_kinds(cluster, index))


def release_field(cluster: Cluster, index: Description, field: str) -> None:
    """Once we have let go of the field, its owner may put it to their own use, so a later job must look first."""
    _mark_field(cluster, index, field, {"owner": OWNER, "released": "true"})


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
        for source in islice(_sources(cluster, index.name), _SAMPLE):
            documents += 1
            known |= set(paths_in(source))
    ours = {name for path in known if (written := OurFields.marked_by(path)) for name in written.names}
    known = {path for path in known if path.partition(".")[0] not in ours}
    for field in fields:
        if field not in known and (documents or known):
            names = ", ".join(index.name for index in indices[:3]) + (", ..." if len(indices) > 3 else "")
            cause = "is filled by copy_to, so it is not in the source of" if field in copies else "is not in"
            raise ConfigurationError(f"The field {field!r} {cause} {names}.{suggest(field, known)}")
    return bool(known)


def _sources(cluster: Cluster, index: str) -> Iterator[Json]:
    return (hit.get("_source", {}) for page in scan_index(cluster, index, ["*"]) for hit in page.hits)


def _mark_field(cluster: Cluster, index: Description, field: str, marks: dict[str, str]) -> None:
    mapping = {"properties": {field: (index.mapped(field) or {}) | {"meta": marks}}}
    cluster.request("PUT", path_of(index.name, "_mapping"), mapping)
