"""Print each feature's speed through each interface, against a baseline in the same run."""

import argparse
import sys
import time
import traceback
from pathlib import Path

from benchmarks.speed import api, backfill, edits, explorer, extraction, learning, peers, running
from benchmarks.speed.bench import Bench
from benchmarks.speed.table import HEADER, heading

# Each group's title and rows. Those that need no OpenSearch come first, since their CPU time would include its own.
GROUPS = {
    "python": ("Python", extraction.python),
    "names": ("Python and the command, with names", extraction.names),
    "vocabulary": ("With AGROVOC's 28,174 concepts", extraction.vocabulary),
    "command": ("The command", extraction.command),
    "learning": ("Learning", learning.learning),
    "http": ("`POST /extract`, with topics", api.http),
    "peers": ("Topics, beside other tools", peers.peers),
    "growth": ("A long run in Python", extraction.growth),
    "explorer": ("The page, on a large index", explorer.on_large_index),
    "small": ("The page, on a small index", explorer.on_small_index),
    "edits": ("Edits of the large index", edits.edits),
    "backfill": ("`run --once`", backfill.backfill),
    "queue": ("A running job, with topics", running.running_job),
    "idle": ("An idle job", running.idle),
}
_ONLY_IF_NAMED = ("peers", "growth", "idle")


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.speed", description=__doc__)
    parser.add_argument("data", type=Path, help="the folder of data sets, as in docs/quality.md")
    usual = [name for name in GROUPS if name not in _ONLY_IF_NAMED]
    parser.add_argument("--rows", nargs="+", choices=GROUPS, default=usual, help=f"by default {' '.join(usual)}")
    parser.add_argument("--scale", type=float, default=1, help="of the numbers of documents; 0.05 is a quick trial")
    parser.add_argument("--keep", type=Path, help="a folder for OpenSearch's data, so the large index is built once")
    parser.add_argument("--heap", default="2g", help="OpenSearch's heap; by default 2g")
    arguments = parser.parse_args()
    if not (arguments.data / "test").is_dir():
        parser.error(f"{arguments.data} has no folder `test`. CONTRIBUTING.md describes the data.")
    failed = []
    print(HEADER)
    with Bench(arguments.data, arguments.scale, arguments.keep, arguments.heap) as bench:
        for name, (title, measure) in GROUPS.items():
            if name not in arguments.rows:
                continue
            print(heading(title, name), flush=True)
            start = time.monotonic()
            try:
                for row in measure(bench):
                    print(row, flush=True)
            except Exception:
                traceback.print_exc()
                failed.append(name)
            print(f"({name} took {time.monotonic() - start:.0f} s)", file=sys.stderr)
    if failed:
        sys.exit(f"These rows failed: {', '.join(failed)}.")


if __name__ == "__main__":
    main()
