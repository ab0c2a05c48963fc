"""Time and memory, of this process together with all that it has started."""

import os
import subprocess
import time
from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from concurrent.futures import ProcessPoolExecutor
from contextlib import suppress
from multiprocessing import get_context
from typing import Any, NamedTuple, TypeVar

import psutil

from benchmarks.data import Row

Result = TypeVar("Result")
Tool = Callable[[Sequence[Row]], object]
_TURNS = 10


class Seconds(NamedTuple):
    wall: float
    cpu: float


def family(pid: int | None = None) -> list[psutil.Process]:
    process = psutil.Process(pid)
    return [process, *process.children(recursive=True)]


def cpu_seconds(processes: Iterable[psutil.Process]) -> float:
    """With those of their children that have ended."""
    total = 0.0
    for process in processes:
        with suppress(psutil.NoSuchProcess):
            total += sum(process.cpu_times()[:4])
    return total


def megabytes(processes: Iterable[psutil.Process], kind: str) -> float:
    """`kind` is "rss", "uss" for what they do not share, or "pss" to count what they share once."""
    total = 0
    for process in processes:
        with suppress(psutil.NoSuchProcess):
            total += getattr(process.memory_info() if kind == "rss" else process.memory_full_info(), kind)
    return total / 10**6


def timed(work: Callable[[], object]) -> Seconds:
    """Listing the processes takes a while, so that is outside our own clocks."""
    before = _cpu_seconds_of_children()
    own_start, start = time.process_time(), time.perf_counter()
    work()
    own, wall = time.process_time() - own_start, time.perf_counter() - start
    return Seconds(wall, own + _cpu_seconds_of_children() - before)


def _cpu_seconds_of_children() -> float:
    ended = os.times()
    return ended.children_user + ended.children_system + cpu_seconds(family()[1:])


def run(command: Sequence[str], **options: Any) -> None:
    finished = subprocess.run(command, capture_output=True, text=True, **options)
    if finished.returncode:
        raise RuntimeError(f"{' '.join(command)} failed:\n{finished.stderr[-2000:]}")


def take_turns(tools: Mapping[str, Tool], rows: Sequence[Row]) -> dict[str, Seconds]:
    """Each tool's rates, in documents a second. The first document only warms it up.

    They take turns, so that a busy spell of the machine falls on all alike.
    """
    warm_up, *rows = rows
    for tool in tools.values():
        tool([warm_up])
    spent: dict[str, list[Seconds]] = defaultdict(list)
    size = max(len(rows) // _TURNS, 1)
    for some in (rows[start : start + size] for start in range(0, len(rows), size)):
        for name, tool in tools.items():
            spent[name].append(timed(lambda tool=tool, some=some: tool(some)))
    rates = {}
    for name, turns in spent.items():
        rates[name] = Seconds(len(rows) / sum(one.wall for one in turns), len(rows) / sum(one.cpu for one in turns))
    return rates


def in_fresh_process(function: Callable[..., Result], *arguments: Any, **options: Any) -> Result:
    """So that it finds no word cached by an earlier row."""
    with ProcessPoolExecutor(1, get_context("spawn")) as pool:
        return pool.submit(function, *arguments, **options).result()
