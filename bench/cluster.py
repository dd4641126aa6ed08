"""What a write gains in latency and in the API server's CPU, for controllers that restamp their conditions.

Each setup has a kind of its own, so all are installed at once and can take turns many times a second.
"""

import base64
import itertools
import os
import random
import statistics
import time
from dataclasses import dataclass, field
from datetime import UTC, datetime, timedelta

import peers
from harness import CERT, Json, Server, cpu_seconds, guard, idle_webhook, load, opa, table, wait_until
from kube import MERGE_PATCH, Client

WRITES_A_TURN = 50
TURNS = 20 * int(os.environ.get("BENCH_SECONDS", "3"))
# The number of writers, and whether each write has news besides its time.
LOADS = {"one writer": (1, False), "two writers": (2, False), "a real change": (1, True)}
# By group, whether the setup keeps times still. After the first, they are in the order of the table's columns.
SETUPS = {"none.test": False, "guard.test": True, "idle.test": False, "opa.test": True, "policy.test": True}
ADMISSION = "/apis/admissionregistration.k8s.io"
API_SERVER = int(os.environ["API_SERVER_PID"])
SAME = "oldObject.status.conditions.filter(o, o.type == c.type && o.status == c.status)"
PIN_TIMES = f"""object.status.conditions.transformList(i, c, size({SAME}) > 0, JSONPatch{{
    op: "replace", path: "/status/conditions/" + string(i) + "/lastTransitionTime", value: {SAME}[0].lastTransitionTime
}})"""

client = Client()
paths = {group: client.serve_widgets(group) for group in SETUPS}
names = (f"widget-{number}" for number in itertools.count())
times = (datetime(2025, 1, 1, tzinfo=UTC) + timedelta(seconds=second) for second in itertools.count())


class Widget:
    def __init__(self, group: str) -> None:
        sample = load("review-small.json")["request"]["oldObject"]
        name = next(names)
        self.path = f"{paths[group]}/{name}/status"
        client.call("POST", paths[group], {**sample, "apiVersion": f"{group}/v1", "metadata": {"name": name}})
        self.stored = client.call(
            "PATCH", f"{self.path}?fieldManager=writer-0", {"status": sample["status"]}, MERGE_PATCH
        )

    def restamp(self, writer: int, has_news: bool = False) -> bool:
        """One writer gives its own condition a new time. Returns whether the time was kept out."""
        stamp = f"{next(times):%Y-%m-%dT%H:%M:%SZ}"
        conditions = [dict(condition) for condition in self.stored["status"]["conditions"]]
        conditions[writer]["lastTransitionTime"] = stamp
        if has_news:
            conditions[writer]["message"] = f"Checked at {stamp}"
        written = {**self.stored, "status": {**self.stored["status"], "conditions": conditions}}
        self.stored = client.call("PUT", f"{self.path}?fieldManager=writer-{writer}", written)
        return bool(self.stored["status"]["conditions"][writer]["lastTransitionTime"] != stamp)


def rule(group: str) -> Json:
    return {"apiGroups": [group], "apiVersions": ["v1"], "operations": ["UPDATE"], "resources": ["widgets/status"]}


def install_webhook(group: str, server: Server) -> None:
    webhook = {
        "name": f"bench.{group}",
        "clientConfig": {"url": server.url, "caBundle": base64.b64encode(CERT.read_bytes()).decode()},
        "rules": [rule(group)],
        "admissionReviewVersions": ["v1"],
        "sideEffects": "None",
    }
    configuration = {"metadata": {"name": group}, "webhooks": [webhook]}
    client.call("POST", f"{ADMISSION}/v1/mutatingwebhookconfigurations", configuration)


def install_built_in_policy(group: str) -> None:
    spec = {
        "matchConstraints": {"resourceRules": [rule(group)]},
        "matchConditions": [{"name": "has-a-past", "expression": "has(oldObject.status)"}],
        "reinvocationPolicy": "Never",
        "mutations": [{"patchType": "JSONPatch", "jsonPatch": {"expression": PIN_TIMES}}],
    }
    for resource, body in [("policies", spec), ("policybindings", {"policyName": group})]:
        path = f"{ADMISSION}/v1beta1/mutatingadmission{resource}"
        client.call("POST", path, {"metadata": {"name": group}, "spec": body})


@dataclass
class Run:
    """One load on one setup."""

    group: str
    widget: Widget
    latencies: list[float] = field(default_factory=list)
    cpu: float = 0
    stored: int = 0

    def take_turn(self, writers: int, has_news: bool) -> None:
        cpu_before = cpu_seconds(API_SERVER)
        for write in range(WRITES_A_TURN):
            version, started = self.widget.stored["metadata"]["resourceVersion"], time.perf_counter()
            if self.widget.restamp(write % writers, has_news) != SETUPS[self.group]:
                raise SystemExit(f"{self.group} did not handle a time as it should")
            self.latencies.append(time.perf_counter() - started)
            self.stored += self.widget.stored["metadata"]["resourceVersion"] != version
        self.cpu += cpu_seconds(API_SERVER) - cpu_before


def rows(label: str, writers: int, has_news: bool) -> list[list[str]]:
    runs = [Run(group, Widget(group)) for group in SETUPS]
    for _ in range(TURNS):
        # In a fixed order, each setup would always collect the same one's garbage.
        for run in random.sample(runs, len(runs)):
            run.take_turn(writers, has_news)
    writes = TURNS * WRITES_A_TURN
    measures = {
        "Added to the median write": [statistics.median(run.latencies) * 1000 for run in runs],
        "Added API server CPU": [run.cpu / writes * 1000 for run in runs],
    }
    added = [
        peers.row(f"{name}, {label} (to {base:.2f} ms)", "ms", [figure - base for figure in figures])
        for name, (base, *figures) in measures.items()
    ]
    return [*added, [f"Stored of {writes:,}, {label}", *[f"{run.stored:,}" for run in runs[1:]], "", ""]]


def main() -> None:
    registered = guard("--register=https://127.0.0.1:0", "--include-group=guard.test")
    with registered, idle_webhook() as idle, opa() as peer:
        # The idle webhook shows nothing, so it goes first: once OPA's configuration is in force, so is its own.
        install_webhook("idle.test", idle)
        install_webhook("opa.test", peer)
        install_built_in_policy("policy.test")
        wait_until("every setup is in force", lambda: all(Widget(it).restamp(0) == SETUPS[it] for it in SETUPS))
        by_load = [rows(label, *shape) for label, shape in LOADS.items()]
    table(peers.HEADER, [row for measure in zip(*by_load, strict=True) for row in measure] + peers.rows())


if __name__ == "__main__":
    main()
