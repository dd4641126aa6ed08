"""Write latency and stored writes through a real API server, for controllers that restamp their conditions."""

import base64
import itertools
import statistics
import time
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from datetime import UTC, datetime, timedelta

from harness import CERT, Json, guard, load, opa, table, wait_until
from kube import MERGE_PATCH, Client

WRITES = 1000
ROUNDS = 3
# The number of writers, and whether each write has news besides its time.
LOADS = {"One writer": (1, False), "Two writers": (2, False), "A real change too": (1, True)}
ADMISSION = "/apis/admissionregistration.k8s.io"
RULE = {"apiGroups": ["example.test"], "apiVersions": ["v1"], "operations": ["UPDATE"], "resources": ["widgets/status"]}
SAME = "oldObject.status.conditions.filter(o, o.type == c.type && o.status == c.status)"
PIN_TIMES = f"""object.status.conditions.transformList(i, c, size({SAME}) > 0, JSONPatch{{
    op: "replace", path: "/status/conditions/" + string(i) + "/lastTransitionTime", value: {SAME}[0].lastTransitionTime
}})"""

client = Client()
widgets = client.serve_widgets()
names = (f"widget-{number}" for number in itertools.count())
times = (datetime(2025, 1, 1, tzinfo=UTC) + timedelta(seconds=second) for second in itertools.count())


class Widget:
    def __init__(self) -> None:
        sample = load("review-small.json")["request"]["oldObject"]
        name = next(names)
        self.path = f"{widgets}/{name}/status"
        client.call("POST", widgets, {**sample, "metadata": {"name": name}})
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


@contextmanager
def installed(path: str, body: Json) -> Iterator[None]:
    client.call("POST", path, {"metadata": {"name": "bench"}, **body})
    try:
        yield
    finally:
        client.call("DELETE", f"{path}/bench")


@contextmanager
def with_guard() -> Iterator[None]:
    with guard("--cluster", "--register=https://127.0.0.1:0"):
        yield


@contextmanager
def with_opa() -> Iterator[None]:
    with opa() as peer:
        webhook = {
            "name": "opa.example.test",
            "clientConfig": {"url": peer.url, "caBundle": base64.b64encode(CERT.read_bytes()).decode()},
            "rules": [RULE],
            "admissionReviewVersions": ["v1"],
            "sideEffects": "None",
        }
        with installed(f"{ADMISSION}/v1/mutatingwebhookconfigurations", {"webhooks": [webhook]}):
            yield


@contextmanager
def with_built_in_policy() -> Iterator[None]:
    spec = {
        "matchConstraints": {"resourceRules": [RULE]},
        "matchConditions": [{"name": "has-a-past", "expression": "has(oldObject.status)"}],
        "reinvocationPolicy": "Never",
        "mutations": [{"patchType": "JSONPatch", "jsonPatch": {"expression": PIN_TIMES}}],
    }
    with (
        installed(f"{ADMISSION}/v1beta1/mutatingadmissionpolicies", {"spec": spec}),
        installed(f"{ADMISSION}/v1beta1/mutatingadmissionpolicybindings", {"spec": {"policyName": "bench"}}),
    ):
        yield


def measure(writers: int, has_news: bool, is_pinned: bool) -> tuple[list[float], int]:
    """Each write's milliseconds, and how many were stored. The writers take turns."""
    widget = Widget()
    latencies, versions = [], {widget.stored["metadata"]["resourceVersion"]}
    for turn in range(WRITES):
        started = time.perf_counter()
        if widget.restamp(turn % writers, has_news) != is_pinned:
            raise SystemExit("a time was not handled as the setup should")
        latencies.append((time.perf_counter() - started) * 1000)
        versions.add(widget.stored["metadata"]["resourceVersion"])
    return latencies, len(versions) - 1


def main() -> None:
    setups: dict[str, Callable[[], AbstractContextManager[None]]] = {
        "No guard": nullcontext,
        "status-guard": with_guard,
        "OPA": with_opa,
        "MutatingAdmissionPolicy": with_built_in_policy,
    }
    results: dict[tuple[str, str], list[tuple[list[float], int]]] = {}
    for _, (name, setup) in itertools.product(range(ROUNDS), setups.items()):
        wait_until("the last setup is gone", lambda: not Widget().restamp(0))
        with setup():
            if setup is not nullcontext:
                wait_until(f"{name} pins times", lambda: Widget().restamp(0))
            for label, (writers, has_news) in LOADS.items():
                results.setdefault((label, name), []).append(measure(writers, has_news, setup is not nullcontext))

    rows = []
    for label, name in itertools.product(LOADS, setups):
        runs = results[label, name]
        percentiles = statistics.quantiles([latency for latencies, _ in runs for latency in latencies], n=100)
        stored = sum(count for _, count in runs)
        rows.append([label, name, f"{percentiles[49]:.1f} ms", f"{percentiles[98]:.1f} ms", f"{stored:,}"])
    table(["Load", "", "p50", "p99", f"Stored, of {WRITES * ROUNDS:,}"], rows)


if __name__ == "__main__":
    main()
