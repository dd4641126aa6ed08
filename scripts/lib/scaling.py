"""Makes the objects for scripts/scaling, and times commands on them."""

import json
import os
import statistics
import subprocess
import sys
import time
from typing import Any

RUNS = 5
WIDGET = """\
apiVersion: example.test/v1
kind: Widget
metadata:
  name: {name}
spec:
  notes: {notes}
status:
  observedGeneration: 1
  conditions:
    - type: Ready
      status: "{word}"
      reason: Checked
      lastTransitionTime: "2025-03-01T10:00:00Z"
      observedGeneration: 1
"""


def as_value(name: str, notes: str, word: str) -> dict[str, Any]:
    ready = {"type": "Ready", "status": word, "reason": "Checked", "lastTransitionTime": "2025-03-01T10:00:00Z"}
    return {
        "apiVersion": "example.test/v1",
        "kind": "Widget",
        "metadata": {"name": name},
        "spec": {"notes": notes},
        "status": {"observedGeneration": 1, "conditions": [{**ready, "observedGeneration": 1}]},
    }


def widgets(count: int, form: str) -> str:
    fields = [{"name": f"w{n}", "notes": "x" * 1000, "word": "True" if n % 10 else "Established"} for n in range(count)]
    if form == "yaml":
        return "---\n".join(WIDGET.format(**it) for it in fields)
    if form == "lines":
        return "\n".join(json.dumps(as_value(**it)) for it in fields)
    return json.dumps({"apiVersion": "v1", "kind": "List", "items": [as_value(**it) for it in fields]}, indent=4)


def run(command: list[str], count: int) -> tuple[float, float, float]:
    """Seconds, CPU seconds, and peak memory in MiB. A run that did not judge every object is an error."""
    started = time.perf_counter()
    process = subprocess.Popen([word.replace("{}", str(count)) for word in command], stdout=subprocess.PIPE, text=True)
    assert process.stdout
    last = ""
    for line in process.stdout:
        last = line
    usage = os.wait4(process.pid, 0)[2]
    seconds = time.perf_counter() - started
    if not last.startswith(f"{count // 10} findings in {count} objects"):
        sys.exit(f"{command} ended with: {last}")
    return (
        seconds,
        usage.ru_utime + usage.ru_stime,
        usage.ru_maxrss / (1 << 20 if sys.platform == "darwin" else 1 << 10),
    )


def measure(title: str, command: list[str]) -> str:
    def median(count: int) -> list[float]:
        return [statistics.median(column) for column in zip(*(run(command, count) for _ in range(RUNS)), strict=True)]

    small, large = median(1000), median(10000)
    costs = [f"{wall * 1000:.0f} ms, {cpu * 1000:.0f} ms CPU, {memory:.0f} MiB" for wall, cpu, memory in (small, large)]
    ratios = [f"{after / before:.1f}×" for before, after in zip(small, large, strict=True)]
    return "| " + " | ".join([title, *costs, *ratios]) + " |"


if __name__ == "__main__":
    match sys.argv[1:]:
        case ["widgets", count, form]:
            print(widgets(int(count), form))
        case ["measure", binary, title, *arguments]:
            print(measure(title, [binary, *arguments]))
        case _:
            sys.exit("run scripts/scaling instead")
