"""What 1,000 CRDs and 200 policies cost, and how a review's time grows with its conditions."""

from functools import partial
from pathlib import Path

from harness import HERE, Server, cpu_microseconds, guard, in_turn, load, progress, save, table, wait_until
from kube import Client, crd, install_guard_crds, policy

CRDS = 1000
POLICIES = 200
FLAGS = ["--cluster", "--reports", "--register=https://127.0.0.1:0"]


def with_conditions(count: int) -> Path:
    review = load("review-small.json")
    for side in ["object", "oldObject"]:
        status = review["request"][side]["status"]
        status["conditions"] = [{**status["conditions"][0], "type": f"Part{number}"} for number in range(count)]
    return save(f"conditions-{count}.json", review)


def review_in(group: str) -> Path:
    review = load("review-small.json")
    review["request"]["oldObject"]["apiVersion"] = f"{group}/v1"
    return save("group.json", review)


def grow(client: Client, groups: list[str]) -> None:
    for number in progress("Creating CRDs", len(groups)):
        client.create_crd(crd(groups[number], bulky=True))
    for number in range(POLICIES - 1):
        # Every tenth applies to the measured kind too.
        scope = {"groups": ["*example.test" if number % 10 == 0 else groups[number]], "namespaces": ["*"]}
        spec = {"match": scope, "rules": {"lagging-condition": "Deny"}, "exemptUsers": [f"backup-{number}:*"]}
        client.call("POST", "/apis/status-guard.dev/v1alpha1/statuspolicies", policy(f"policy-{number}", spec))


def row(name: str, server: Server) -> list[str]:
    [cost] = in_turn(name, [partial(cpu_microseconds, server, HERE / "review-small.json")], rounds=5)
    return [name, f"{cost:.0f} µs", f"{server.mebibytes():.0f} MiB"]


def cost_of_policies(client: Client, count: int) -> str:
    """The guard's CPU time while policies are created one by one, until it has written the status of each."""
    path = "/apis/status-guard.dev/v1alpha1/statuspolicies"
    with guard(*FLAGS) as server:
        before = server.cpu_seconds()
        for number in progress(f"Creating {count:,} policies", count):
            client.call("POST", path, policy(f"team-{number}", {"match": {"namespaces": [f"team-{number}"]}}))
        wait_until("each has a status", lambda: all("status" in it for it in client.call("GET", path)["items"]))
        seconds = server.cpu_seconds() - before
    client.call("DELETE", path)
    return f"{seconds:.2f} s"


def main() -> None:
    with guard(f"--crd={HERE / 'widget-crd.json'}") as server:
        counts = [10, 100, 1000, 10_000]
        costs = in_turn("Conditions", [partial(cpu_microseconds, server, with_conditions(count)) for count in counts])
    table(
        ["Conditions", *(f"{count:,}" for count in counts)], [["CPU a review", *(f"{cost:,.0f} µs" for cost in costs)]]
    )

    install_guard_crds()
    client = Client()
    client.serve_widgets()
    table(["Policies created", "100", "1,000"], [["CPU", *(cost_of_policies(client, it) for it in [100, 1000])]])
    client.call("POST", "/apis/status-guard.dev/v1alpha1/statuspolicies", policy("first", {"mode": "Enforce"}))
    with guard(*FLAGS) as server:
        rows = [row("1 CRD, 1 policy", server)]

    groups = [f"g{number}.example.test" for number in range(CRDS - 1)]
    grow(client, groups)
    with guard(*FLAGS) as server:
        for group in groups:
            wait_until(f"{group} is judged", partial(server.patch_for, review_in(group)))
        rows.append(row(f"{CRDS:,} CRDs, {POLICIES} policies", server))
    table(["", "CPU a review", "Peak memory"], rows)


if __name__ == "__main__":
    main()
