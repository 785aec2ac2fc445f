"""Times what the wire costs a server: short paths by FindPaths and by Batch, and taking in a crowd.
It fails past a target.
"""

import argparse
import random
import struct
import sys
from collections.abc import Callable
from functools import partial
from pathlib import Path

import grpc
from harness import Server, serve
from neighbours import caller, field, point

SIDE = 256
PATHS = 2000
BODIES = 5000


def column(number: int, values: list[int]) -> bytes:
    return field(number, struct.pack(f"<{len(values)}f", *values))


def find_paths(trips: list[list[int]]) -> bytes:
    columns = (column(number, [t[i] for t in trips]) for i, number in enumerate((2, 3, 5, 6)))
    return field(1, field(1, "plain")) + b"".join(columns)


def find_path(trip: list[int], more: bytes = b"") -> bytes:
    ends = point(6, trip[0], trip[1]) + point(7, trip[2], trip[3])
    return field(1, field(1, field(1, "plain") + ends + more))


def server_microseconds(server: Server, send: Callable[[], object], calls: int) -> float:
    """Processor time of all the server's threads, for one call."""

    def nanoseconds() -> int:
        tasks = Path(f"/proc/{server.pid}/task").glob("*/schedstat")
        return sum(int(task.read_text().split()[0]) for task in tasks)

    before = nanoseconds()
    for _ in range(calls):
        send()
    return (nanoseconds() - before) / calls / 1e3


def measure(server: Server, rounds: int) -> dict[str, float]:
    """The least of several rounds, in which the cases take turns."""
    draw = random.Random(1)
    starts = [(draw.randrange(8, SIDE - 8), draw.randrange(8, SIDE - 8)) for _ in range(PATHS)]
    trips = [[x, y, x + draw.randint(-8, 8), y + draw.randint(-8, 8)] for x, y in starts]
    bodies = [column(axis, [draw.randrange(SIDE) for _ in range(BODIES)]) for axis in (2, 3)]
    cases = {
        "paths": ("FindPaths", find_paths(trips)),
        # A start that is off the map is refused by the solver at once.
        "no search": ("FindPaths", find_paths([[-1, -1, *t[2:]] for t in trips])),
        "batch": ("Batch", b"".join(map(find_path, trips))),
        "alone": ("Batch", find_path(trips[0])),
        "crowd": (
            "Batch",
            find_path(trips[0], field(18, "c")) + field(3, field(1, "c") + b"".join(bodies)),
        ),
    }
    least = dict.fromkeys(cases, float("inf"))
    with grpc.insecure_channel(server.address, [("grpc.enable_http_proxy", 0)]) as channel:
        for _ in range(rounds):
            for name, (method, request) in cases.items():
                call = caller(channel, method)
                took = server_microseconds(server, partial(call, request, timeout=60), 100)
                least[name] = min(least[name], took)
    return least


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--jerboa", type=Path, default=Path("build/jerboa"))
    parser.add_argument("--rounds", type=int, default=10)
    options = parser.parse_args()
    rows = (b"." * SIDE + b"\n") * SIDE
    files = {
        "plain.map": b"type octile\nheight %d\nwidth %d\nmap\n" % (SIDE, SIDE) + rows,
        "plain.settings.json": b'{"diagonal_cost": 1.4}',
    }
    with serve(options.jerboa, files, ["--workers", "1", "--index", "eager"]) as server:
        took = measure(server, options.rounds)
        errors = server.metric("query_duration_seconds_count", 'outcome="error"')
    figures = [
        ("a short path by FindPaths, us", took["paths"] / PATHS, None),
        ("a short path by Batch, us", took["batch"] / PATHS, None),
        ("the one over the other", took["paths"] / took["batch"], 1 / 3),
        ("a query by FindPaths that needs no search, us", took["no search"] / PATHS, 0.3),
        (f"what a crowd of {BODIES} adds to a batch, us", took["crowd"] - took["alone"], 100),
    ]
    for name, figure, target in figures:
        print(f"{figure:8.3f}  {name}" + (f" (target {target:.3g})" if target else ""))
    return int(errors > 0 or any(target and figure > target for _, figure, target in figures))


if __name__ == "__main__":
    sys.exit(main())
