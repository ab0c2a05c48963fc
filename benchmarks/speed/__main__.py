"""Print each feature's speed through each interface, against a baseline in the same run."""

import argparse
import sys
import time
import traceback
from pathlib import Path

from benchmarks.speed import api, edits, explorer, extraction, learning, peers, workers
from benchmarks.speed.bench import Bench
from benchmarks.speed.table import HEADER

# Those that need no OpenSearch come first, since their CPU time would include its own.
USUAL = (
    extraction.python,
    extraction.names,
    extraction.vocabulary,
    extraction.command,
    learning.learning,
    api.http,
    explorer.explorer,
    edits.edits,
    workers.backfill,
    workers.freshness,
)
GROUPS = {group.__name__: group for group in (peers.peers, extraction.growth, *USUAL, workers.idle)}


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.speed", description=__doc__)
    parser.add_argument("data", type=Path, help="the folder of data sets, as in docs/quality.md")
    usual = [group.__name__ for group in USUAL]
    parser.add_argument(
        "--rows", nargs="+", choices=GROUPS, default=usual, help="all but peers, growth and idle by default"
    )
    parser.add_argument("--scale", type=float, default=1, help="of the numbers of documents; 0.05 is a quick trial")
    parser.add_argument(
        "--keep", type=Path, help="a folder for OpenSearch's data, so that the large index is built once"
    )
    arguments, failed = parser.parse_args(), []
    print(HEADER)
    with Bench(arguments.data, arguments.scale, arguments.keep) as bench:
        for name in (name for name in GROUPS if name in arguments.rows):
            start = time.monotonic()
            try:
                for row in GROUPS[name](bench):
                    print(row, flush=True)
            except Exception:
                traceback.print_exc()
                failed.append(name)
            print(f"({name} took {time.monotonic() - start:.0f} s)", file=sys.stderr)
    if failed:
        sys.exit(f"These rows failed: {', '.join(failed)}.")


if __name__ == "__main__":
    main()
