"""Resident memory over a million reviews whose kinds, writers and names are never the same twice."""

from harness import HERE, Server, guard, load, progress, save, table, wait_until, wrk
from kube import Client, install_guard_crds

REVIEWS = 1_000_000
STEP = 50_000
MARKS = [100_000, 250_000, 500_000, REVIEWS]


def soak(name: str, server: Server, kind: str) -> list[str]:
    review = load("review-small.json")
    request = review["request"]
    request["options"]["fieldManager"] = "writer-$N"
    request["oldObject"]["kind"] = kind
    request["oldObject"]["metadata"] |= {"name": "widget-$N", "namespace": "team-$N", "uid": "$N"}
    template = str(save("ever-new.json", review))

    answered, cells = 0, []
    for step in progress(name, REVIEWS // STEP):
        goal = (step + 1) * STEP
        while answered < goal:
            answered += wrk(server, "ever-new.lua", 1, template, str(answered * 2))
        if goal in MARKS:
            cells.append(f"{server.mebibytes('VmRSS'):.0f} MiB")
    if server.metric("status_guard_findings_total") < REVIEWS:
        raise SystemExit(f"{name}: the reviews were not judged")
    return [name, *cells]


def main() -> None:
    with guard() as server:
        rows = [soak("New kinds, writers and names", server, "Widget$N")]
    install_guard_crds()
    Client().serve_widgets()
    with guard("--cluster", "--reports") as server:
        wait_until("the kind is known", lambda: server.patch_for(HERE / "review-small.json"))
        rows.append(soak("New writers and names, with `--reports`", server, "Widget"))
    table(["After", *(f"{mark:,}" for mark in MARKS)], rows)


if __name__ == "__main__":
    main()
