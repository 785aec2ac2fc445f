"""A server on loopback, and ghz runs against it."""

import json
import os
import re
import subprocess
import urllib.request
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from tempfile import NamedTemporaryFile, TemporaryDirectory, TemporaryFile

Message = dict[str, object]


class LoadError(Exception):
    """The run cannot go on, or the server gave an answer that fails it."""


@dataclass
class Server:
    pid: int
    folder: Path
    address: str
    http_address: str

    def put_file(self, name: str, content: bytes) -> None:
        staged = self.folder / ".staged"
        staged.write_bytes(content)
        staged.replace(self.folder / name)

    def metric(self, name: str, label: str = "") -> float:
        """The sum of the samples of jerboa_NAME that have `label`."""
        opener = urllib.request.build_opener(urllib.request.ProxyHandler({}))
        with opener.open(f"http://{self.http_address}/metrics") as page:
            text = page.read().decode()
        samples = re.findall(rf"^jerboa_{name}(\{{.*\}})? (\S+)$", text, re.MULTILINE)
        return sum(float(value) for labels, value in samples if label in labels)

    def cpu_seconds(self) -> float:
        fields = Path(f"/proc/{self.pid}/stat").read_text().rpartition(")")[2].split()
        return (int(fields[11]) + int(fields[12])) / os.sysconf("SC_CLK_TCK")

    def peak_megabytes(self) -> float:
        status = Path(f"/proc/{self.pid}/status").read_text()
        return int(status.partition("VmHWM:")[2].split()[0]) / 1024


@contextmanager
def serve(jerboa: Path, files: dict[str, bytes], flags: list[str]) -> Iterator[Server]:
    with TemporaryDirectory() as folder, TemporaryFile("w+") as log:
        for name, content in files.items():
            Path(folder, name).write_bytes(content)
        ports = ["--listen", "127.0.0.1:0", "--http", "127.0.0.1:0"]
        command = [str(jerboa), "serve", "--maps", folder, *ports, *flags]
        with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=log, text=True) as process:
            try:
                assert process.stdout is not None
                http, grpc = (process.stdout.readline().split() for _ in range(2))
                server = Server(process.pid, Path(folder), grpc[-1], http[-1]) if grpc else None
                if server is None or server.metric("broken_maps") > 0:
                    process.terminate()
                    process.wait()
                    log.seek(0)
                    raise LoadError(f"the server did not serve its maps:\n{log.read()}")
                yield server
            finally:
                process.terminate()
        if process.returncode != 0:
            raise LoadError(f"the server exited with {process.returncode}")


@dataclass
class Result:
    """One ghz run. Only calls that ended OK count in the rate and the latencies."""

    statuses: Counter[str]
    latencies_ms: list[float]  # Sorted.
    seconds: float
    server_cpu_seconds: float

    @property
    def rate(self) -> float:
        return self.statuses["OK"] / self.seconds

    def percentile_ms(self, fraction: float) -> float:
        return self.latencies_ms[round(fraction * (len(self.latencies_ms) - 1))]


def run_ghz(
    server: Server, call: str, data: list[Message], settings: Message, tolerated: str = "OK"
) -> Result:
    """Cycles through `data`, with `settings` for ghz's configuration file."""
    config = {
        "host": server.address,
        "call": f"jerboa.v1.{call}",
        "data": data,
        "insecure": True,
        "duration-stop": "wait",
        "disable-template-data": True,
        "format": "json",
        **settings,
    }
    with NamedTemporaryFile("w", suffix=".json") as file:
        json.dump(config, file)
        file.flush()
        cpu_before = server.cpu_seconds()
        ghz = subprocess.run(
            ["ghz", "--config", file.name],
            capture_output=True,
            text=True,
            check=False,
            env={**os.environ, "no_proxy": "*", "NO_PROXY": "*"},
        )
    cpu = server.cpu_seconds() - cpu_before
    if ghz.returncode != 0:
        raise LoadError(f"ghz failed: {ghz.stderr}")
    report = json.loads(ghz.stdout)
    # ghz exits with 0 whatever became of its calls.
    statuses = Counter[str](report["statusCodeDistribution"])
    if statuses["OK"] == 0 or statuses.keys() - {"OK", tolerated}:
        raise LoadError(f"{call} ended with {dict(statuses)}: {report.get('errorDistribution')}")
    latencies = sorted(one["latency"] / 1e6 for one in report["details"] if one["status"] == "OK")
    return Result(statuses, latencies, report["total"] / 1e9, cpu)
