"""The long run: `uv run python -m tests.faults.suite --faults 250 --operations 200000`."""

import argparse
import json
import random
import sys
import time
from contextlib import redirect_stdout

from enricher.jobs.extractors import extractor_for
from enricher.jobs.job import job_id
from enricher.jobs.store import Store
from enricher.logs import configure_logging
from tests.faults.deployment import FAULTS, Deployment, Nodes
from tests.faults.writer import INDEX, Writer, compare
from tests.support.commands import COMMAND, enricher

RECOVERY_SECONDS = 60


def run_suite(nodes, seed, faults, operations=0, keys=3000, worker_command=COMMAND, patience=3 * RECOVERY_SECONDS):
    """Strike in rounds of three. The writer rests after each, and the index must come to match its model."""
    chance = random.Random(seed)
    writer = Writer(nodes.cluster, random.Random(seed), keys, pause=0.025)
    report = {"seed": seed, "faults": 0, "checks": 0, "slowest_recovery_seconds": 0, "differences": {}}
    rounds = [faults[start : start + 3] for start in range(0, len(faults), 3)]
    with Deployment(nodes, writer, worker_command) as deployment:
        writer.start()
        try:
            while not report["differences"] and (rounds or writer.counts["operations"] < operations):
                strikes = rounds.pop(0) if rounds else []
                time.sleep(1)
                for strike in strikes:
                    time.sleep(chance.uniform(0.2, 1.5))
                    deployment.supervise()
                    strike(deployment)
                with writer.lock:
                    store = Store(nodes.cluster)
                    extractor = extractor_for(store, store.job(job_id(INDEX, "keyphrases")))
                    start = time.monotonic()
                    report["differences"] = _await_recovery(deployment, writer.model, extractor, start + patience)
                    seconds = round(time.monotonic() - start, 1)
                    if deployment.bystander.failures:
                        report["differences"]["bystander"] = deployment.bystander.failures
                    if report["differences"]:
                        report["diagnosis"] = _diagnose(deployment, report["differences"], extractor)
                report["faults"] += len(strikes)
                report["checks"] += 1
                report["slowest_recovery_seconds"] = max(report["slowest_recovery_seconds"], seconds)
                so_far = f"{report['faults']} faults, {writer.counts['operations']} operations"
                print(f"{[strike.__name__ for strike in strikes]}: {seconds} s; {so_far}", file=sys.stderr)
        finally:
            writer.should_stop.set()
            writer.join()
    return report | writer.counts | {"bystander_writes": deployment.bystander.writes}


def _await_recovery(deployment, model, extractor, deadline):
    """Only staleness can pass with time, so any other difference ends the wait."""
    cluster = deployment.nodes.cluster
    while (differences := compare(cluster, model, extractor)).keys() == {"stale"} and time.monotonic() < deadline:
        deployment.supervise()
        time.sleep(1)
    return differences


def _diagnose(deployment, differences, extractor):
    """A failure may not come again, so keep what would explain it."""
    env, id_ = deployment.settings.as_environment(), next(iter(differences.values()))[0]
    stored = deployment.nodes.cluster.find(f"/{INDEX}/_doc/{id_}")
    return {
        "stored": stored,
        "expected": stored and repr(extractor.extract(stored["_source"]["text"])),
        "status": enricher("status", env=env).stdout,
        "failures": enricher("failures", env=env).stdout[:1000],
        "watcher": deployment.watcher.output[-2000:],
        "worker": deployment.worker.output[-2000:],
    }


def shuffled_faults(seed, count):
    """Every kind equally often."""
    chance = random.Random(seed)
    return [fault for _ in range(count // len(FAULTS) + 1) for fault in chance.sample(FAULTS, len(FAULTS))][:count]


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--faults", type=int, default=250)
    parser.add_argument("--operations", type=int, default=200_000)
    parser.add_argument("--engine", default="3.5", choices=["3.5", "2.19", "9.2.0", "8.19.4"])
    arguments = parser.parse_args()
    configure_logging("text")
    with Nodes(arguments.engine) as nodes, redirect_stdout(sys.stderr):
        report = run_suite(
            nodes, arguments.seed, shuffled_faults(arguments.seed, arguments.faults), arguments.operations
        )
    print(json.dumps(report))
    sys.exit(bool(report["differences"]) or report["slowest_recovery_seconds"] > RECOVERY_SECONDS)


if __name__ == "__main__":
    main()
