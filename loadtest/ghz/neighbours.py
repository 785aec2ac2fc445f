"""Times a door change and a short query on one map, while another caller sends the worst requests
that the default limits allow to another, and then how long SIGTERM takes. First it times patches
for a large and a small mover. It fails past a target.
"""

import argparse
import itertools
import multiprocessing
import os
import random
import re
import struct
import sys
import time
from collections.abc import Callable
from multiprocessing.synchronize import Event
from pathlib import Path

import grpc
from harness import LoadError, Server, serve

SIDE = 8192
DRAIN_SECONDS = 1
SERVICES = {"PutMap": "Admin", "SetInstance": "Instance", "UpdateInstance": "Instance"}


def varint(value: int) -> bytes:
    return bytes([value]) if value < 128 else bytes([value & 127 | 128]) + varint(value >> 7)


def field(number: int, value: int | str | bytes) -> bytes:
    """Requests are written by hand, as some have millions of entries."""
    if isinstance(value, int):
        return varint(number << 3) + varint(value)
    content = value.encode() if isinstance(value, str) else value
    return varint(number << 3 | 2) + varint(len(content)) + content


def point(number: int, x: float, y: float) -> bytes:
    return field(number, struct.pack("<BfBf", 0x0D, x, 0x15, y))


def window(number: int, width: int, height: int) -> bytes:
    return field(number, field(2, field(1, width - 1) + field(2, height - 1)))


def box(name: str, corners: tuple[int, int, int, int], terrain: str = "") -> bytes:
    return field(1, name) + point(2, *corners[:2]) + point(3, *corners[2:]) + field(4, terrain)


def grid(side: int, walls: int) -> bytes:
    """Scattered walls, so many in 256 cells, but for a free first row."""
    cells = random.Random(1).randbytes(side * (side - 1))
    rows = cells.translate(b"@" * walls + b"." * (256 - walls))
    lines = [rows[start : start + side] for start in range(0, len(rows), side)]
    return b"\n".join(
        [b"type octile\nheight %d\nwidth %d\nmap" % (side, side), b"." * side, *lines]
    )


WIDE = field(1, "wide")
RAID = WIDE + field(2, "raid")
COVERED = WIDE + field(2, "cover")
ACROSS = point(6, 0, 0) + point(7, SIDE - 1, 0)
ALL = (0, 1, SIDE - 1, SIDE - 1)
SETTINGS = b'{"terrain": {"m": {"cost": 3}}, "profiles": {"big": {"size": 16}}}'


def upload(extension: str, content: bytes) -> tuple[str, bytes]:
    return "PutMap", field(1, "other") + field(2, extension) + field(3, content)


def patches(each: list[bytes]) -> tuple[str, bytes]:
    return "SetInstance", RAID + b"".join(field(4, patch) for patch in each)


# A change to an instance is sent under a new revision each time.
HOGS: dict[str, Callable[[], tuple[str, bytes]]] = {
    "nothing": lambda: ("FindPath", WIDE + point(6, 0, 0) + point(7, 0, 0)),
    "patch-whole-map": lambda: patches([box("mud", ALL, "m")]),
    "patch-stripes": lambda: patches(
        [box(str(i), (i % SIDE, 1, i % SIDE, SIDE - 1), "m") for i in range(65536)]
    ),
    "patch-rows": lambda: patches(
        [field(1, "rows") + point(2, 0, 0) + field(5, ".@" * (SIDE // 2)) * 6000]
    ),
    "remove-ids": lambda: ("UpdateInstance", COVERED + field(4, "x") * 4_000_000),
    "bake": lambda: upload("obj", b"v 0 0 0\nv 0 0 2400\nv 2400 0 2400\nv 2400 0 0\nf 1 2 3 4\n"),
    "upload-grid": lambda: upload("map", grid(SIDE, 20)),
    "upload-json": lambda: upload("geojson", b"[" + b'"0123456789",' * 19_000_000 + b"0]"),
    "reload-under-patches": lambda: (
        "PutMap",
        WIDE + field(2, "map") + field(3, grid(SIDE, 21)) + field(4, SETTINGS),
    ),
    "dijkstra": lambda: (
        "FindPath",
        WIDE + point(6, 0, 0) + point(7, SIDE - 1, 0) + field(8, 1),
    ),
    "goals": lambda: ("FindPath", WIDE + ACROSS + field(15, b"") * 2_000_000),
    "ignore-patches": lambda: (
        "FindPath",
        COVERED + ACROSS + field(4, "cover") + field(4, "") * 65_000,
    ),
    "ignore-millions": lambda: ("FindPath", COVERED + ACROSS + field(4, "") * 2_000_000),
    "check-path": lambda: (
        "CheckPath",
        WIDE + field(6, struct.pack("<ff", 0, SIDE - 1) * 260_000) + field(7, bytes(2_080_000)),
    ),
    "get-map": lambda: ("GetMap", WIDE + window(6, SIDE, 3600) + field(7, 1)),
    "flow-field": lambda: ("GetFlowField", WIDE + point(6, 0, 0) + window(7, 2560, 2560)),
    "batch": lambda: ("Batch", field(1, field(8, WIDE + window(6, 100, 100))) * 16384),
}


def caller(channel: grpc.Channel, method: str) -> "grpc.UnaryUnaryMultiCallable[bytes, bytes]":
    return channel.unary_unary(f"/jerboa.v1.{SERVICES.get(method, 'Path')}Service/{method}")


def connect(address: str) -> grpc.Channel:
    options = [("grpc.enable_http_proxy", 0), ("grpc.max_receive_message_length", -1)]
    return grpc.insecure_channel(address, options)


def hog(name: str, address: str, started: Event) -> None:
    """Keeps two of its requests under way until the server has gone."""
    method, request = HOGS[name]()
    os.nice(19)  # What it costs to send them is not the server's doing.
    call = caller(connect(address), method)
    started.set()
    for revision in range(1, 100_000):
        whole = request + field(3, revision) if "Instance" in method else request
        for reply in [call.future(whole, timeout=60) for _ in range(2)]:
            if reply.code() == grpc.StatusCode.UNAVAILABLE:
                return
            if revision == 1 and reply.code() != grpc.StatusCode.OK:
                print(f"  {name}: {reply.details()}"[:100], file=sys.stderr)
        time.sleep(0.01)


def probe(server: Server, seconds: float) -> tuple[list[float], list[float]]:
    """The sorted milliseconds of door changes and of queries."""
    zone = field(1, "zone") + field(2, "raid")
    doors: list[float] = []
    queries: list[float] = []
    with connect(server.address) as channel:
        caller(channel, "SetInstance")(zone)
        update, find = caller(channel, "UpdateInstance"), caller(channel, "FindPath")
        end = time.monotonic() + seconds
        while (began := time.monotonic()) < end:
            x = len(doors) % 60
            update(zone + field(3, len(doors) + 1) + field(5, box("door", (x, 5, x, 7))))
            changed = time.monotonic()
            find(zone + point(6, 0, 0) + point(7, 20, 0))
            doors.append((changed - began) * 1e3)
            queries.append((time.monotonic() - changed) * 1e3)
            time.sleep(0.002)
    return sorted(doors), sorted(queries)


def measure(
    name: str, jerboa: Path, files: dict[str, bytes], seconds: float
) -> tuple[float, float]:
    """The slowest call in milliseconds, and the seconds from SIGTERM to the server's end."""
    processes = multiprocessing.get_context("spawn")
    started = processes.Event()
    flags = ["--index", "off", "--drain-seconds", str(DRAIN_SECONDS)]
    with serve(jerboa, files, flags) as server:
        with connect(server.address) as channel:
            cover = field(4, box("cover", (0, 1, SIDE - 1, SIDE // 4)))
            caller(channel, "SetInstance")(COVERED + cover)
        other = processes.Process(target=hog, args=(name, server.address, started), daemon=True)
        other.start()
        started.wait()
        doors, queries = probe(server, seconds)
        stopping = time.monotonic()
    stopped = time.monotonic() - stopping
    other.kill()
    cells = [f"{each[len(each) * 99 // 100]:7.1f} {each[-1]:7.1f}" for each in (doors, queries)]
    print(f"{name:22}{cells[0]}  {cells[1]}  {stopped:7.2f}", flush=True)
    return max(doors[-1], queries[-1]), stopped


def compare_sizes(jerboa: Path) -> float:
    """The most that a patch takes the server for a mover of size 16, over one of size 2."""
    sizes = (2, 16)
    files = {f"{size}.map": grid(1024, 1) for size in sizes}
    files |= {f"{size}.settings.json": SETTINGS.replace(b"16", b"%d" % size) for size in sizes}
    ratios = []
    with serve(jerboa, files, ["--index", "off"]) as server, connect(server.address) as channel:
        put = caller(channel, "SetInstance")
        for side, terrain, count in ((1, "@", 300), (512, "m", 10), (512, "@", 10)):
            patch = field(4, box("patch", (300, 300, 299 + side, 299 + side), terrain))
            best = dict.fromkeys(sizes, float("inf"))
            for turn, size in itertools.product(range(5), sizes):
                before = server.metric("call_duration_seconds_sum", "SetInstance")
                for i in range(count):
                    put(field(1, str(size)) + field(2, f"{side}{terrain}{turn}-{i}") + patch)
                took = server.metric("call_duration_seconds_sum", "SetInstance") - before
                best[size] = min(best[size], took / count * 1e3)
            ratios.append(best[16] / best[2])
            print(f"{side}x{side} of {terrain}: {best[2]:.3f} ms at size 2, {best[16]:.3f} at 16")
    return max(ratios)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--jerboa", type=Path, default=Path("build/jerboa"))
    parser.add_argument("--seconds", type=float, default=5, help="for each kind of request")
    parser.add_argument("--only", default="", help=f"a pattern for some of: {', '.join(HOGS)}")
    arguments = parser.parse_args()
    files = {"zone.map": grid(64, 20), "wide.map": grid(SIDE, 20), "wide.settings.json": SETTINGS}
    try:
        ratio = compare_sizes(arguments.jerboa)
        print(f"{'ms:':22}{'door p99, most':>15}  {'query p99, most':>15}  SIGTERM, s")
        results = [
            measure(name, arguments.jerboa, files, arguments.seconds)
            for name in HOGS
            if re.search(arguments.only, name)
        ]
    except LoadError as error:
        print(error, file=sys.stderr)
        return 1
    return int(ratio > 2 or any(ms >= 20 or seconds > DRAIN_SECONDS + 1 for ms, seconds in results))


if __name__ == "__main__":
    sys.exit(main())
