"""The memory of `status-guard wait` while 5,000 objects become ready."""

import os
import subprocess
import time

from harness import SCRATCH, progress, table, wait_until
from kube import MERGE_PATCH, Client

OBJECTS = 5_000
LIMIT_MIB = 60


def main() -> None:
    client = Client()
    path = client.serve_widgets()
    names = [f"widget-with-a-name-of-usual-length-{number}" for number in range(OBJECTS)]
    for number in progress("Creating objects", OBJECTS):
        # As `kubectl apply` leaves it, with a copy of a spec of 2 KB.
        metadata = {"name": names[number], "annotations": {"example.test/last-applied": "x" * 2048}}
        client.call("POST", path, {"apiVersion": "example.test/v1", "kind": "Widget", "metadata": metadata})

    lines = SCRATCH / "wait.out"
    with lines.open("w") as output:
        command = [os.environ["STATUS_GUARD_BINARY"], "wait", "widgets", "--timeout=30m", "--output=json"]
        wait = subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=output)
    wait_until("every object is listed", lambda: lines.read_text().count("\n") >= OBJECTS)
    ready = {"type": "Ready", "status": "True", "reason": "Reconciled", "message": "", "observedGeneration": 1}
    status = {"observedGeneration": 1, "conditions": [{**ready, "lastTransitionTime": "2025-03-01T10:00:00Z"}]}
    for number in progress("Making them ready", OBJECTS):
        client.call("PATCH", f"{path}/{names[number]}/status", {"status": status}, MERGE_PATCH)

    last_write = time.monotonic()
    _, exit_status, usage = os.wait4(wait.pid, 0)
    lag, mebibytes = time.monotonic() - last_write, usage.ru_maxrss / 1024
    row = [f"{OBJECTS:,}", f"{mebibytes:.0f} MiB", f"{lag:.1f} s"]
    table(["Objects", "Peak memory", "Exit after the last write"], [row])
    if exit_status != 0 or mebibytes >= LIMIT_MIB:
        raise SystemExit(f"the wait must pass in under {LIMIT_MIB} MiB; see {lines}")


if __name__ == "__main__":
    main()
