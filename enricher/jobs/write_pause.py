"""When our writes must wait, although the cluster would take them."""

from enricher.index.tasks import query_at_work_on
from enricher.jobs.store import Store


def why_writes_pause(store: Store, job: str, index: str) -> str | None:
    """To be asked just before each write, since `pause --all` promises that none begins after it."""
    if query := query_at_work_on(store.cluster, index):
        return f"our writes wait for a running {query}"
    return "all work is paused" if (store.get("controls", job) or {}).get("paused") == "all" else None
