"""What is running on the cluster. The right to see that is optional: without it, nothing seems to run."""

import re
from fnmatch import fnmatchcase

from enricher.index.cluster import Cluster, DeniedError, Json, RejectedError, path_of

# As in "delete-by-query [logs-*, articles]".
_BY_QUERY = re.compile(r"(update|delete)-by-query \[([^\]]*)\]")


def query_at_work_on(cluster: Cluster, index: str) -> str | None:
    """Name an update or delete by query that is running on the index. Each write of ours would cost it a document."""
    descriptions = (task.get("description") or "" for task in _tasks(cluster, "indices:data/write/*/byquery"))
    running = [found for found in map(_BY_QUERY.match, descriptions) if found]
    names = _names_of(cluster, index) if running else []
    for found in running:
        patterns = ["*" if part in ("all indices", "_all") else part for part in re.split(r", ?", found[2])]
        if any(fnmatchcase(name, pattern) for name in names for pattern in patterns):
            return f"_{found[1]}_by_query"
    return None


def our_writes_in_progress(cluster: Cluster) -> set[str]:
    tasks = _tasks(cluster, "indices:data/write/bulk")
    return {f"{one['node']}:{one['id']}" for one in tasks if cluster.namespace in one.get("headers", {}).values()}


def _tasks(cluster: Cluster, actions: str) -> list[Json]:
    if not cluster.may_list_tasks:
        return []
    try:
        nodes = cluster.request("GET", "/_tasks", actions=actions, detailed="true").get("nodes", {})
    except (DeniedError, RejectedError):
        # Each denial is a line in the user's audit log, so we ask only once.
        cluster.may_list_tasks = False
        return []
    return [task for node in nodes.values() for task in node["tasks"].values()]


def _names_of(cluster: Cluster, index: str) -> list[str]:
    entries = (cluster.find(path_of("_resolve", "index", index)) or {}).get("indices", [])
    return [name for one in entries for name in (index, one.get("data_stream"), *one.get("aliases", ())) if name]
