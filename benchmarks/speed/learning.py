"""`enricher learn`, from launch to exit, against the time that yake takes to read the same documents."""

import subprocess
import time
from collections.abc import Iterator
from itertools import islice

from benchmarks.cluster_setup import abstracts, enricher
from benchmarks.speed.bench import Bench
from benchmarks.speed.meters import family, megabytes, timed
from benchmarks.speed.table import Measured
from benchmarks.speed.yardsticks import rate_of_yake


def learning(bench: Bench) -> Iterator[Measured]:
    _, count, seconds = bench.learnt("abstracts")
    reading = count / rate_of_yake(bench.documents("abstracts"))
    yield Measured(f"`learn` on {count:,} abstracts", seconds.cpu, "CPU-s", "`yake`", reading, at_most=1.5)
    rows = list(islice(abstracts(bench.data / "test"), bench.scaled(6000, 200)))
    command = enricher("learn", bench.file_of("many", rows), "--output", bench.scratch / "many.profile")
    memory: list[float] = []

    def learn() -> None:
        learner = subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
        while learner.poll() is None:
            memory.append(megabytes(family(learner.pid), "pss"))
            time.sleep(1)
        assert learner.returncode == 0

    seconds = timed(learn)
    name = f"`learn` on {len(rows):,}, which takes {seconds.wall:.0f} s and {max(memory):,.0f} MB"
    yield Measured(name, seconds.cpu, "CPU-s", "`yake`", len(rows) / rate_of_yake(rows), at_most=1.5)
