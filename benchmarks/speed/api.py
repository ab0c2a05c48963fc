"""`POST /extract`, with topics, as an ingest path calls it: one document a request, on connections that stay open."""

import json
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from http.client import HTTPConnection

from benchmarks.data import Row
from benchmarks.speed.bench import Bench, serving
from benchmarks.speed.meters import Tool, family, megabytes, take_turns, timed
from benchmarks.speed.table import Measured
from benchmarks.speed.yardsticks import python_yake
from enricher.machine import usable_cores

_CLIENTS_A_CORE = 4
_BATCH = 50


def http(bench: Bench) -> Iterator[Measured]:
    rows, profile = bench.documents("abstracts"), bench.profile("abstracts")
    clients = _CLIENTS_A_CORE * usable_cores()
    with serving(profile=profile) as server:

        def post(bodies: Sequence[Row]) -> None:
            with closing(HTTPConnection("127.0.0.1", server.port)) as connection:
                for body in bodies:
                    connection.request(
                        "POST", "/extract", json.dumps(body).encode(), {"Content-Type": "application/json"}
                    )
                    reply = connection.getresponse()
                    answer = reply.read()
                    assert reply.status == 200, answer

        def singly(some: Sequence[Row]) -> None:
            post([{"document": _document(row)} for row in some])

        def in_batches(some: Sequence[Row]) -> None:
            documents = list(map(_document, some))
            post([{"documents": documents[start : start + _BATCH]} for start in range(0, len(some), _BATCH)])

        def from_many_clients() -> None:
            with ThreadPoolExecutor(clients) as pool:
                list(pool.map(singly, (rows[start::clients] for start in range(clients))))

        tools: dict[str, Tool] = {"ours": singly, "yake": python_yake}
        first = rows[: 2 * len(rows) // 3]
        ours, yake = take_turns(tools, first).values()
        yield Measured(f"{len(first):,} abstracts from one client", ours.wall, "a second", "`yake`", yake.wall, 2)
        yield Measured("The same, with the client's CPU time", ours.cpu, "a CPU-second", "`yake`", yake.cpu, 2)
        ours, yake = take_turns(tools | {"ours": in_batches}, rows[len(first) :]).values()
        yield Measured(
            f"{len(rows) - len(first)} more, {_BATCH} a request", ours.cpu, "a CPU-second", "`yake`", yake.cpu
        )
        alone = megabytes(family(server.pid), "pss")
        seconds = timed(from_many_clients)
        name = f"All again from {clients} clients, at {len(rows) / seconds.wall:.0f} a second"
        yield Measured(name, seconds.cpu / seconds.wall, "cores", "The machine", usable_cores(), 0.85)
        yield Measured("The server's memory then", megabytes(family(server.pid), "pss"), "MB", "With one client", alone)


def _document(row: Row) -> Row:
    return {"title": row["title"], "text": row["text"]}
