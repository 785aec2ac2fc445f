"""Loads a server on loopback with ghz, and fails on any status but OK."""

import argparse
import itertools
import statistics
import sys
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager
from dataclasses import dataclass
from pathlib import Path

import workload
from harness import LoadError, Message, Result, Server, run_ghz, serve

BATCH_SIZE = 256
FIND_PATH = "PathService.FindPath"
BATCH = "PathService.Batch"


@dataclass
class Bench:
    jerboa: Path
    work: workload.Workload
    seconds: float

    def serve(self, *flags: str, **more_maps: bytes) -> AbstractContextManager[Server]:
        maps = {"zone": self.work.content, **more_maps}
        files = {f"{name}.map": content for name, content in maps.items()}
        return serve(self.jerboa, files, ["--index", "eager", "--path-cache", "0", *flags])

    def measure(
        self,
        name: str,
        server: Server,
        data: list[Message],
        settings: Message,
        tolerated: str = "OK",
    ) -> Result:
        """Runs ghz, and prints its row of the table."""
        queries = data[0].get("queries")
        call, size = (BATCH, len(queries)) if isinstance(queries, list) else (FIND_PATH, 1)
        answering = server.metric("query_duration_seconds_sum")
        timed = {"duration": f"{self.seconds}s", **settings}
        result = run_ghz(server, call, data, timed, tolerated)
        answering = server.metric("query_duration_seconds_sum") - answering
        count = result.statuses["OK"] * size
        print(
            f"{name:<16}{result.rate * size:>11.0f}{result.percentile_ms(0.5):>10.2f}"
            f"{result.percentile_ms(0.99):>10.2f}{result.server_cpu_seconds / count * 1e6:>10.1f}"
            f"{answering / count * 1e6:>11.1f}{server.peak_megabytes():>9.0f}",
            flush=True,
        )
        return result


@contextmanager
def meanwhile(step: Callable[[], object], pause: float) -> Iterator[None]:
    """Repeats `step` on another thread."""
    stop = threading.Event()
    failures: list[Exception] = []

    def repeat() -> None:
        try:
            while not stop.wait(pause):
                step()
        except (LoadError, OSError) as error:
            failures.append(error)

    thread = threading.Thread(target=repeat)
    thread.start()
    try:
        yield
    finally:
        stop.set()
        thread.join()
    if failures:
        raise failures[0]


def single(bench: Bench) -> None:
    """one query a call, beside calls whose start is their goal"""
    with bench.serve() as server:
        load: Message = {"concurrency": 64}
        trivial = bench.measure("single, trivial", server, bench.work.trivial_requests(), load)
        real = bench.measure("single", server, bench.work.requests(), load)
    print(f"  real calls reach {real.rate / trivial.rate:.0%} of the trivial rate")


def batch(bench: Bench) -> None:
    """the same in batches of 256"""
    with bench.serve() as server:
        for name, requests in (
            ("batch, trivial", bench.work.trivial_requests()),
            ("batch", bench.work.requests()),
        ):
            bench.measure(name, server, workload.batches(requests, BATCH_SIZE), {"concurrency": 4})


def reload(bench: Bench) -> None:
    """single calls while the map's file is replaced again and again"""
    versions = itertools.cycle([bench.work.content + b"\n", bench.work.content])
    with bench.serve("--index", "background") as server:
        with meanwhile(lambda: server.put_file("zone.map", next(versions)), pause=0.4):
            bench.measure("reloading", server, bench.work.requests(), {"concurrency": 64})
        reloads = server.metric("reloads_total", "loaded") - 1
    if reloads < 1:
        raise LoadError("the map was never reloaded; give the run more --seconds")
    print(f"  {reloads:.0f} reloads")


def overload(bench: Bench) -> None:
    """Dijkstra searches at five times what one worker can do, with a queue of 16"""
    slow = bench.work.requests(solver="SOLVER_DIJKSTRA", shape="SHAPE_COST_ONLY")
    with bench.serve("--workers", "1", "--max-queue", "16", "--index", "off") as server:
        peak = bench.measure("at capacity", server, slow, {"concurrency": 2})
        load: Message = {"concurrency": 64, "rps": round(5 * peak.rate)}
        flood = bench.measure("overloaded", server, slow, load, tolerated="ResourceExhausted")
        bench.measure("afterwards", server, slow, {"concurrency": 2})
    print(
        f"  {flood.rate / peak.rate:.0%} of the peak rate was kept, "
        f"and {flood.statuses['ResourceExhausted']} of {flood.statuses.total()} calls were refused"
    )


def mixed(bench: Bench) -> None:
    """short queries for one worker that has batches of whole-map Dijkstra searches"""
    plain = workload.scattered_map(1024, block=1, cover=0)
    whole = workload.find_path("plain", (0, 0, 1023, 1023), solver="SOLVER_DIJKSTRA")
    long_batch = workload.batches([whole], 16)
    with bench.serve("--workers", "1", plain=plain) as server:
        once: Message = {"total": 1, "concurrency": 1, "timeout": "0s"}
        with meanwhile(lambda: run_ghz(server, BATCH, long_batch, once), pause=0):
            load: Message = {"concurrency": 1, "rps": 100, "duration": f"{bench.seconds}s"}
            short = run_ghz(server, FIND_PATH, bench.work.requests(), load)
    print(
        f"short queries beside long ones: p50 {short.percentile_ms(0.5):.1f} ms, "
        f"p99 {short.percentile_ms(0.99):.1f} ms, slowest {short.percentile_ms(1):.1f} ms"
    )


def indexing(bench: Bench) -> None:
    """single calls while another map's index is being built"""
    load: Message = {"concurrency": 16}
    rubble = workload.scattered_map(1024, block=1, cover=0.2)
    with bench.serve("--index", "background") as server:
        quiet = bench.measure("not indexing", server, bench.work.requests(), load)
        for copy in range(4):
            server.put_file(f"rubble{copy}.map", rubble)
        while server.metric("maps") < 5:
            time.sleep(0.1)
        busy = bench.measure("indexing", server, bench.work.requests(), load)
        if server.metric("index_builds_total") >= 5:
            raise LoadError("the indexes were built before the run ended; give it fewer --seconds")
    print(f"  p99 is {busy.percentile_ms(0.99) / quiet.percentile_ms(0.99):.2f} times as long")


def doors(bench: Bench) -> None:
    """1,000 instances of a 1024x1024 map with ten doors each, and one door toggled"""
    patches = [
        {"id": f"door{i}", "min": {"x": 90 * i, "y": 97 * i}, "max": {"x": 90 * i + 2, "y": 97 * i}}
        for i in range(1, 11)
    ]
    raids: list[Message] = [
        {"map": "keep", "instance": str(i), "patches": patches} for i in range(1000)
    ]
    changes: list[Message] = [{"remove": ["door1"]}, {"add": patches[:1]}]
    toggles = [
        {"map": "keep", "instance": "0", "revision": i + 1, **changes[i % 2]} for i in range(2000)
    ]
    with bench.serve("--index", "off", keep=workload.scattered_map(1024, 12, 0.25)) as server:
        before = server.metric("allocated_bytes")
        for call, data in (("SetInstance", raids), ("UpdateInstance", toggles)):
            run_ghz(server, f"InstanceService.{call}", data, {"total": len(data), "concurrency": 1})
        toggle = server.metric("call_duration_seconds_sum", "UpdateInstance") / len(toggles)
        megabytes = (server.metric("allocated_bytes") - before) / 2**20
    print(f"doors: {megabytes:.1f} MB in all; a toggle takes {toggle * 1e6:.0f} us in the server")


def idle(bench: Bench) -> None:
    """the first call after two seconds of quiet"""
    # ghz cannot call less often than once a second.
    import grpc

    request = b"\x0a\x04zone\x32\x00\x3a\x00"  # From (0, 0) to (0, 0).
    times = []
    with bench.serve() as server:
        with grpc.insecure_channel(server.address, [("grpc.enable_http_proxy", 0)]) as channel:
            call: grpc.UnaryUnaryMultiCallable[bytes, bytes]
            call = channel.unary_unary("/jerboa.v1.PathService/FindPath")
            call(request)
            for _ in range(max(3, round(bench.seconds))):
                time.sleep(2)
                start = time.perf_counter()
                call(request)
                times.append((time.perf_counter() - start) * 1e3)
    print(f"after quiet: median {statistics.median(times):.2f} ms, slowest {max(times):.2f} ms")


RUNS = {
    run.__name__: run for run in (single, batch, reload, overload, mixed, indexing, doors, idle)
}


def main() -> None:
    parser = argparse.ArgumentParser(
        prog="loadtest/ghz/run.sh",
        description=__doc__,
        epilog="runs:\n" + "\n".join(f"  {name:<10}{run.__doc__}" for name, run in RUNS.items()),
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    parser.add_argument("map", nargs="?", type=Path, help="a Moving AI map; by default our own")
    parser.add_argument("scenario", nargs="?", type=Path, help="its queries; by default MAP.scen")
    parser.add_argument("--runs", default="single,batch,reload", help="default: %(default)s")
    parser.add_argument("--seconds", type=float, default=5, help="of each row (default: 5)")
    parser.add_argument("--jerboa", type=Path, required=True, help=argparse.SUPPRESS)
    flags = parser.parse_args()
    names = flags.runs.split(",")
    if unknown := set(names) - RUNS.keys():
        parser.error(f"there is no run named {unknown.pop()}")
    if flags.seconds <= 0:
        parser.error("--seconds must be above 0")

    try:
        if flags.map is None:
            work = workload.generated()
        else:
            work = workload.from_files(flags.map, flags.scenario or Path(f"{flags.map}.scen"))
        print(f"{'':<16}  queries/s    p50 ms    p99 ms    CPU us  answer us  peak MB")
        for name in names:
            RUNS[name](Bench(flags.jerboa, work, flags.seconds))
    except (LoadError, OSError) as error:
        sys.exit(f"error: {error}")


if __name__ == "__main__":
    main()
