"""How many documents a `_delete_by_query` misses when it starts during a backfill."""

import argparse
import os
import subprocess
import sys
import time
from pathlib import Path

from benchmarks.cluster_setup import abstracts, fill, opensearch, start_run
from benchmarks.data import print_table
from enricher.index.cluster import Cluster

# Long enough for the backfill to be at full speed, and to have been so for several refreshes of 1 s.
HEAD_START = 3000


def missed(cluster: Cluster, index: str, documents: int, pauses: bool) -> int:
    def writes() -> int:
        return cluster.request("GET", f"/{index}/_stats/indexing")["_all"]["primaries"]["indexing"]["index_total"]

    run = start_run(cluster, index, "--profile", "none")
    try:
        while writes() < documents + HEAD_START:
            time.sleep(0.2)
        if pauses:
            command = [sys.executable, "-m", "enricher", "pause", "--all", index]
            environment = os.environ | {"ENRICHER_OPENSEARCH_URL": cluster.url}
            subprocess.run(command, env=environment, check=True, stdout=subprocess.DEVNULL)
        everything = {"query": {"match_all": {}}}
        return (
            documents
            - cluster.request("POST", f"/{index}/_delete_by_query", everything, conflicts="proceed")["deleted"]
        )
    finally:
        run.stop()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="labelled sets, whose English abstracts are the material")
    parser.add_argument("--documents", type=int, default=20_000)
    arguments = parser.parse_args()
    rows = []
    with opensearch() as cluster:
        for number, (interval, pauses) in enumerate([("1s", False), ("30s", False), ("30s", True)]):
            index = f"by-query-{number}"
            fill(cluster, index, abstracts(arguments.folder), arguments.documents)
            cluster.request("PUT", f"/{index}/_settings", {"refresh_interval": interval})
            rows.append([interval, "yes" if pauses else "no", missed(cluster, index, arguments.documents, pauses)])
    print_table(["`refresh_interval`", "`pause --all` first", f"Missed, of {arguments.documents:,}"], rows)


if __name__ == "__main__":
    main()
