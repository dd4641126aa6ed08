"""Starts the servers under test on loopback, loads them with wrk, and reads their cost from /proc."""

import base64
import json
import os
import re
import socket
import ssl
import statistics
import subprocess
import sys
import tempfile
import time
import urllib.request
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

Json = dict[str, Any]

HERE = Path(__file__).parent
IS_QUICK = "BENCH_QUICK" in os.environ
SECONDS = 1 if IS_QUICK else 3
CONNECTIONS = 8

_scratch = tempfile.TemporaryDirectory()
SCRATCH = Path(_scratch.name)
CERT, KEY = SCRATCH / "tls.crt", SCRATCH / "tls.key"
_new_key = ["-newkey", "ec", "-pkeyopt", "ec_paramgen_curve:P-256", "-nodes", "-keyout", str(KEY)]
_names = ["-subj", "/CN=bench", "-addext", "subjectAltName=IP:127.0.0.1"]
subprocess.run(
    ["openssl", "req", "-x509", *_new_key, *_names, "-days", "1", "-out", str(CERT)],
    check=True,
    capture_output=True,
)


def save(name: str, value: object) -> Path:
    path = SCRATCH / name
    path.write_text(json.dumps(value, separators=(",", ":")))
    return path


def load(name: str) -> Json:
    value: Json = json.loads((HERE / name).read_text())
    return value


def progress(what: str, count: int) -> Iterator[int]:
    """Counts like `range`, and says every few seconds how far it is."""
    print(what, file=sys.stderr)
    started = shown = time.monotonic()
    for done in range(count):
        now = time.monotonic()
        if now - shown >= 5:
            shown, left = now, (now - started) / done * (count - done)
            print(f"  {done / count:.0%}, about {left:.0f} s left", file=sys.stderr)
        yield done


def free_port() -> int:
    with socket.create_server(("127.0.0.1", 0)) as server:
        return int(server.getsockname()[1])


def wait_until(what: str, holds: Callable[[], object], seconds: int = 120) -> None:
    deadline = time.monotonic() + seconds
    while True:
        try:
            if holds():
                return
        except OSError:
            pass
        if time.monotonic() > deadline:
            raise SystemExit(f"gave up waiting until {what}")
        time.sleep(0.05)


def cpu_seconds(pid: int) -> float:
    # Linux's id for a process's CPU clock, as clock_getcpuclockid makes it. /proc counts only in steps of 10 ms.
    return time.clock_gettime(~pid << 3 | 2)


@dataclass
class Server:
    pid: int
    port: int
    path: str
    metrics_port: int = 0

    @property
    def url(self) -> str:
        return f"https://127.0.0.1:{self.port}{self.path}"

    def cpu_seconds(self) -> float:
        return cpu_seconds(self.pid)

    def mebibytes(self, field: str = "VmHWM") -> float:
        """Peak resident memory, or with `VmRSS` the current."""
        return int(Path(f"/proc/{self.pid}/status").read_text().partition(f"{field}:")[2].split()[0]) / 1024

    def send(self, method: str, body: bytes) -> bytes:
        request = urllib.request.Request(self.url, body, {"Content-Type": "application/json"}, method=method)
        with urllib.request.urlopen(request, context=ssl.create_default_context(cafile=CERT)) as reply:
            return bytes(reply.read())

    def patch_for(self, review: Path) -> list[Json]:
        response = json.loads(self.send("POST", review.read_bytes()))["response"]
        patch: list[Json] = json.loads(base64.b64decode(response.get("patch", "W10=")))
        return patch

    def metric(self, series: str) -> float:
        """The sum of the series that start with this text."""
        with urllib.request.urlopen(f"http://127.0.0.1:{self.metrics_port}/metrics") as reply:
            lines = reply.read().decode().splitlines()
        return sum(float(line.rpartition(" ")[2]) for line in lines if line.startswith(series))


@contextmanager
def running(command: list[str]) -> Iterator[int]:
    with (SCRATCH / "server.log").open("ab") as log:
        process = subprocess.Popen(command, stdout=log, stderr=log, cwd=SCRATCH)
    try:
        yield process.pid
    finally:
        process.terminate()
        process.wait()


@contextmanager
def guard(*flags: str) -> Iterator[Server]:
    port, metrics = free_port(), free_port()
    command = [os.environ["STATUS_GUARD_BINARY"], "serve", "--mode=enforce", f"--tls-cert={CERT}", f"--tls-key={KEY}"]
    with running([*command, f"--listen=127.0.0.1:{port}", f"--metrics-listen=127.0.0.1:{metrics}", *flags]) as pid:
        wait_until("the guard is ready", lambda: urllib.request.urlopen(f"http://127.0.0.1:{metrics}/readyz"))
        yield Server(pid, port, "/mutate", metrics)


@contextmanager
def opa() -> Iterator[Server]:
    """OPA logs every request by default; that is turned off, in its favour."""
    port = free_port()
    command = [
        "opa",
        "run",
        "--server",
        "--skip-version-check",
        "--log-level=error",
        f"--addr=https://127.0.0.1:{port}",
    ]
    with running(
        [*command, f"--tls-cert-file={CERT}", f"--tls-private-key-file={KEY}", str(HERE / "peer.rego")]
    ) as pid:
        server = Server(pid, port, "/")
        wait_until("OPA answers", lambda: server.patch_for(HERE / "review-small.json"))
        yield server


@contextmanager
def idle_webhook() -> Iterator[Server]:
    port, program = free_port(), SCRATCH / "idle"
    if not program.exists():
        subprocess.run(["go", "build", "-o", str(program), str(HERE / "idle.go")], check=True)
    with running([str(program), f"127.0.0.1:{port}", str(CERT), str(KEY)]) as pid:
        server = Server(pid, port, "/")
        wait_until("the idle webhook answers", lambda: server.patch_for(HERE / "review-small.json") == [])
        yield server


def wrk(server: Server, script: str, seconds: int, *arguments: str) -> int:
    """The number of requests answered, all with 200."""
    command = ["wrk", "-t1", f"-c{CONNECTIONS}", f"-d{seconds}s", "--timeout=30s", "-s", str(HERE / script)]
    output = subprocess.run([*command, server.url, "--", *arguments], check=True, capture_output=True, text=True).stdout
    answered = re.search(r"(\d+) requests in", output)
    if answered is None or "Non-2xx" in output or "Socket errors" in output:
        raise SystemExit(f"requests failed:\n{output}")
    return int(answered[1])


def cpu_microseconds(server: Server, review: Path) -> float:
    """User and system time a review, in one run."""
    before = server.cpu_seconds()
    answered = wrk(server, "post.lua", SECONDS, str(review))
    return (server.cpu_seconds() - before) / answered * 1e6


def in_turn(what: str, measures: Sequence[Callable[[], float]], rounds: int = 3) -> list[float]:
    """Each measure's median. They take turns, so that a slow spell of the machine falls on all alike."""
    results = [[measure() for measure in measures] for _ in progress(what, rounds)]
    return [statistics.median(column) for column in zip(*results, strict=True)]


def table(header: list[str], rows: list[list[str]]) -> None:
    for row in [header, ["---"] * len(header), *rows]:
        print("| " + " | ".join(row) + " |")
    print(flush=True)
