"""What a write gains in latency and in the API server's CPU, for controllers that restamp their conditions.

Each setup has a kind of its own, so all are installed at once and can take turns many times a second.
"""

import base64
import copy
import itertools
import json
import os
import random
import statistics
import time
from dataclasses import dataclass, field
from datetime import UTC, datetime, timedelta
from pathlib import Path

import peers
from harness import (
    CERT,
    IS_QUICK,
    Json,
    Server,
    cpu_seconds,
    guard,
    idle_webhook,
    load,
    opa,
    progress,
    save,
    table,
    wait_until,
)
from kube import MERGE_PATCH, Client

WRITES_A_TURN = 20
TURNS = 30 if IS_QUICK else 150
GUARD, IDLE, SAME_PATCH, OPA, BUILT_IN = "guard.test", "idle.test", "patch.test", "opa.test", "policy.test"
# By group, whether the setup keeps times still. After the first, they are in the order of the table's columns.
SETUPS = {"none.test": False, GUARD: True, IDLE: False, SAME_PATCH: True, OPA: True, BUILT_IN: True}
HEADER = ["", "status-guard", "Idle webhook", "Same patch, unread", "OPA", "Built-in policy", "Guard ÷ floor"]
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


@dataclass(frozen=True)
class Load:
    label: str
    moves_the_time: bool
    has_news: bool
    writers: int = 1


ONLY_A_TIME = Load("only a time moves", moves_the_time=True, has_news=False)
LOADS = [
    ONLY_A_TIME,
    Load("a real change and a time", moves_the_time=True, has_news=True),
    Load("nothing to repair", moves_the_time=False, has_news=True),
]
TWO_WRITERS = Load("two writers", moves_the_time=True, has_news=False, writers=2)


class Widget:
    def __init__(self, group: str) -> None:
        sample = load("review-small.json")["request"]["oldObject"]
        name = next(names)
        self.group, self.path = group, f"{paths[group]}/{name}/status"
        client.call("POST", paths[group], {**sample, "apiVersion": f"{group}/v1", "metadata": {"name": name}})
        self.stored = client.call(
            "PATCH", f"{self.path}?fieldManager=writer-0", {"status": sample["status"]}, MERGE_PATCH
        )

    def changed(self, work: Load, writer: int, stamp: str) -> Json:
        """Each writer has a condition of its own."""
        conditions = [dict(condition) for condition in self.stored["status"]["conditions"]]
        if work.moves_the_time:
            conditions[writer]["lastTransitionTime"] = stamp
        if work.has_news:
            conditions[writer]["message"] = f"Checked at {stamp}"
        return {**self.stored, "status": {**self.stored["status"], "conditions": conditions}}

    def write(self, work: Load, writer: int = 0) -> bool:
        """Returns whether the write fared as it should in this setup."""
        stamp = f"{next(times):%Y-%m-%dT%H:%M:%SZ}"
        self.stored = client.call("PUT", f"{self.path}?fieldManager=writer-{writer}", self.changed(work, writer, stamp))
        has_moved: bool = self.stored["status"]["conditions"][writer]["lastTransitionTime"] == stamp
        return has_moved == (work.moves_the_time and not SETUPS[self.group])

    def review(self, work: Load) -> Path:
        """As the API server would send it, with the writer's entry in `managedFields` renewed."""
        review, stamp = load("review-small.json"), f"{next(times):%Y-%m-%dT%H:%M:%SZ}"
        written = copy.deepcopy(self.changed(work, 0, stamp))
        written["metadata"]["managedFields"][-1]["time"] = stamp
        review["request"] |= {"oldObject": self.stored, "object": written, "dryRun": True}
        return save("review.json", review)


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

    widget: Widget
    latencies: list[float] = field(default_factory=list)
    cpu: list[float] = field(default_factory=list)
    stored: int = 0

    def take_turn(self, work: Load) -> None:
        cpu_before = cpu_seconds(API_SERVER)
        for write in range(WRITES_A_TURN):
            version, started = self.widget.stored["metadata"]["resourceVersion"], time.perf_counter()
            if not self.widget.write(work, write % work.writers):
                raise SystemExit(f"{self.widget.group} did not handle a time as it should")
            self.latencies.append(time.perf_counter() - started)
            self.stored += self.widget.stored["metadata"]["resourceVersion"] != version
        self.cpu.append((cpu_seconds(API_SERVER) - cpu_before) / WRITES_A_TURN)


def take_turns(runs: list[Run], work: Load, turns: int) -> None:
    for _ in progress(f"Writes through the API server: {work.label}", turns):
        # In a fixed order, each setup would always collect the same one's garbage.
        for run in random.sample(runs, len(runs)):
            run.take_turn(work)


def added(name: str, work: Load, seconds: dict[str, float]) -> list[str]:
    """The floor is the least that any webhook costs for this load."""
    base = seconds.pop("none.test")
    cells = [f"{(seconds[it] - base) * 1000:.2f} ms" if it in seconds else "" for it in list(SETUPS)[1:]]
    ratio = (seconds[GUARD] - base) / (seconds[SAME_PATCH if work.moves_the_time else IDLE] - base)
    return [f"{name}, {work.label} (to {base * 1000:.2f} ms)", *cells, f"{ratio:.2f}"]


def rows(work: Load, ours: Server, same_patch: Server) -> list[list[str]]:
    runs = {group: Run(Widget(group)) for group in SETUPS if work.moves_the_time or group != SAME_PATCH}
    if work.moves_the_time:
        same_patch.send("PUT", json.dumps(ours.patch_for(runs[SAME_PATCH].widget.review(work))).encode())
    take_turns(list(runs.values()), work, TURNS)
    if work == ONLY_A_TIME and runs[GUARD].stored:
        raise SystemExit("the guard let a needless write through")
    return [
        added("Added to the median write", work, {it: statistics.median(run.latencies) for it, run in runs.items()}),
        # In a mean, a few garbage collections would decide which setup looks worst.
        added("Added API server CPU", work, {it: statistics.median(run.cpu) for it, run in runs.items()}),
    ]


def needless_writes() -> list[str]:
    runs = {group: Run(Widget(group)) for group in [GUARD, IDLE, OPA, BUILT_IN]}
    take_turns(list(runs.values()), TWO_WRITERS, TURNS // 3)
    cells = [f"{runs[group].stored:,}" if group in runs else "" for group in list(SETUPS)[1:]]
    return [f"Stored of {len(runs[GUARD].latencies):,} needless writes by two writers", *cells, ""]


def main() -> None:
    registered = guard("--register=https://127.0.0.1:0", f"--include-group={GUARD}")
    with registered as ours, idle_webhook() as idle, idle_webhook() as same_patch, opa() as peer:
        # These two show nothing yet, so they go first: once OPA's configuration is in force, so are theirs.
        install_webhook(IDLE, idle)
        install_webhook(SAME_PATCH, same_patch)
        install_webhook(OPA, peer)
        install_built_in_policy(BUILT_IN)
        wait_until(
            "every setup is in force", lambda: all(Widget(it).write(ONLY_A_TIME) for it in [GUARD, OPA, BUILT_IN])
        )
        by_load = [rows(work, ours, same_patch) for work in LOADS]
        table(HEADER, [*[row for measure in zip(*by_load, strict=True) for row in measure], needless_writes()])
    table(peers.HEADER, peers.rows())


if __name__ == "__main__":
    main()
