"""The time and memory of `enricher learn`, from launch to exit, for samples of several sizes."""

import argparse
import json
import sys
import time
from contextlib import suppress
from itertools import islice
from pathlib import Path
from subprocess import DEVNULL
from tempfile import TemporaryDirectory

import psutil

from benchmarks.cluster_setup import abstracts
from benchmarks.data import print_table


def measure(documents: Path, profile: Path) -> list[float | int]:
    """Seconds, the cores in use, and the peak megabytes of all its processes, with shared pages counted once."""
    start, before, peak = time.monotonic(), psutil.Process().cpu_times(), 0
    command = [sys.executable, "-m", "enricher", "learn", str(documents), "--output", str(profile)]
    learner = psutil.Popen(command, stdout=DEVNULL, stderr=DEVNULL)
    while learner.poll() is None:
        with suppress(psutil.NoSuchProcess):
            peak = max(peak, sum(one.memory_full_info().pss for one in (learner, *learner.children(recursive=True))))
        time.sleep(0.3)
    assert learner.returncode == 0
    seconds, after = time.monotonic() - start, psutil.Process().cpu_times()
    used = after.children_user + after.children_system - before.children_user - before.children_system
    return [seconds, used / seconds, peak // 10**6]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="labelled sets, whose English abstracts are the material")
    parser.add_argument("--documents", type=int, nargs="+", default=[2000, 20_000])
    arguments, rows = parser.parse_args(), []
    with TemporaryDirectory() as scratch:
        documents, profile = Path(scratch, "documents.jsonl"), Path(scratch, "profile")
        for count in arguments.documents:
            documents.write_text("".join(json.dumps(row) + "\n" for row in islice(abstracts(arguments.folder), count)))
            rows.append([f"{count:,}", *measure(documents, profile), profile.stat().st_size / 10**6])
    print_table(["Documents", "Seconds", "Cores in use", "Peak MB", "The profile's MB"], rows)


if __name__ == "__main__":
    main()
