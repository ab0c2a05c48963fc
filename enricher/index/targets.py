"""Resolve an index, alias, data stream or pattern to the concrete indices behind it."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from fnmatch import fnmatchcase

from enricher.errors import ConfigurationError, UnavailableError, suggest
from enricher.index.cluster import Cluster, DeniedError, Json, path_of

_KINDS = ("indices", "aliases", "data_streams")
STATE_SUFFIX = "-state-v1"
# Indices that OpenSearch's own plugins create without a leading dot.
_PLUGIN_INDICES = ("security-auditlog-", "top_queries-", "opensearch-ad-plugin-result", "ism-history")
# The engines take request lines of up to 4 kB.
_NAMES_PER_REQUEST = 1200


@dataclass(frozen=True)
class Target:
    name: str
    is_closed: bool = False
    backs_data_stream: bool = False
    # Set if the index is reached only through filtered aliases: documents outside it are not ours to touch.
    filter: Json | None = None


def resolve(cluster: Cluster, expression: str) -> list[Target]:
    found = _look_up(cluster, expression)
    whole = {index["name"] for index in found["indices"]}
    streams = [stream for stream in found["data_streams"] if not stream["name"].startswith(".")]
    backing = {name for stream in streams for name in stream["backing_indices"]}
    filters = _alias_filters(cluster, [alias for alias in found["aliases"] if not alias["name"].startswith(".")])
    described = list(found["indices"])
    unseen = (backing | filters.keys()) - whole
    described += [index for names in chunks(unseen) for index in _look_up(cluster, names)["indices"]]
    targets = {}
    for index in described:
        name, owner = index["name"], index.get("data_stream")
        if (
            "system" in index["attributes"]
            or _is_internal(owner or name)
            or _is_excluded(expression, name, owner or name)
        ):
            continue
        limits = [] if name in whole or name in backing else filters[name]
        limit = {"bool": {"should": limits, "minimum_should_match": 1}} if limits and all(limits) else None
        targets[name] = Target(name, "closed" in index["attributes"], owner is not None, limit)
    return [targets[name] for name in sorted(targets)]


def require_targets(cluster: Cluster, expression: str) -> list[Target]:
    """As `resolve`, but a part of the expression that matches nothing is taken for a typing mistake."""
    for part in expression.split(","):
        if not part.startswith("-") and not (part and resolve(cluster, part)):
            names: list[str] = []
            with suppress(DeniedError):
                entries = (entry for kind in _look_up(cluster, "*").values() for entry in kind)
                names = [entry["name"] for entry in entries if not _is_internal(entry["name"])]
            raise ConfigurationError(
                f"No index, alias or data stream of yours matches {part!r} on {cluster.url}.{suggest(part, names)}"
            )
    return resolve(cluster, expression)


def require_open(cluster: Cluster, expression: str) -> None:
    """Before taking a document that no search finds for deleted."""
    targets = resolve(cluster, expression)
    if not targets or any(target.is_closed for target in targets):
        raise UnavailableError(f"{expression} is closed or gone, in whole or in part.")


def chunks(names: Iterable[str]) -> Iterator[str]:
    """Comma-separated lists of index names, each short enough for a URL."""
    chunk = ""
    for name in sorted(names):
        if len(chunk) + len(name) > _NAMES_PER_REQUEST:
            yield chunk[1:]
            chunk = ""
        chunk += "," + name
    if chunk:
        yield chunk[1:]


def _look_up(cluster: Cluster, expression: str) -> dict[str, list[Json]]:
    found = cluster.find(path_of("_resolve", "index", expression), expand_wildcards="open,closed")
    if found is None and "," in expression:
        # Elasticsearch answers 404 for the whole list when one name is missing.
        exclusions = "".join(f",{part}" for part in expression.split(",") if part.startswith("-"))
        parts = [part + exclusions * ("*" in part) for part in expression.split(",") if not part.startswith("-")]
        replies = [cluster.find(path_of("_resolve", "index", part), expand_wildcards="open,closed") for part in parts]
        return {kind: [entry for reply in replies if reply for entry in reply[kind]] for kind in _KINDS}
    return {kind: found[kind] if found else [] for kind in _KINDS}


def _alias_filters(cluster: Cluster, aliases: list[Json]) -> dict[str, list[Json | None]]:
    filters: dict[str, list[Json | None]] = defaultdict(list)
    replies = [cluster.alias_holders(names) for names in chunks(alias["name"] for alias in aliases)]
    answered = {name for reply in replies for entry in reply.values() for name in entry["aliases"]}
    replies += [_stream_alias_holders(cluster, alias) for alias in aliases if alias["name"] not in answered]
    for index, entry in (holder for reply in replies for holder in reply.items()):
        filters[index] += [alias.get("filter") for alias in entry["aliases"].values()]
    return filters


def _stream_alias_holders(cluster: Cluster, alias: Json) -> Json:
    """By backing index. Elasticsearch shows an alias of data streams only when it is asked about those streams."""
    behind = [index for names in chunks(alias["indices"]) for index in _look_up(cluster, names)["indices"]]
    streams = {index["name"]: index["data_stream"] for index in behind if "data_stream" in index}
    holders: Json = {}
    for names in chunks(set(streams.values())):
        holders |= cluster.find(path_of(names, "_alias", alias["name"])) or {}
    return {index: holders[stream] for index, stream in streams.items() if stream in holders}


def _is_excluded(expression: str, *names: str) -> bool:
    """By the last part that names it. The engine's reply would bring an excluded index back through its aliases."""
    naming = [
        part for part in expression.split(",") if any(fnmatchcase(name, part.removeprefix("-")) for name in names)
    ]
    return bool(naming) and naming[-1].startswith("-")


def _is_internal(name: str) -> bool:
    return name.startswith((".", *_PLUGIN_INDICES)) or name.endswith(STATE_SUFFIX)
