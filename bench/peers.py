"""CPU time a review and peak memory: the guard beside OPA, over TLS and HTTP/1.1."""

from functools import partial
from pathlib import Path

from harness import HERE, IS_QUICK, Server, cpu_microseconds, guard, idle_webhook, in_turn, load, opa, save, table
from kube import policy

HEADER = ["", "status-guard", "Idle webhook", "OPA", "OPA ÷ guard"]
# Turns on the rules that need a policy block.
EVERY_BLOCK = {
    "volatile": {"fields": ["status.conditions[].lastUpdateTime"], "messagePatterns": ["trace-[0-9a-f]+"]},
    "completion": {"embeddedChildren": "status.steps[]", "waitOn": ["Failed"]},
    "deprecation": {"when": "spec.provisioner"},
}


def with_a_real_change() -> Path:
    """The small review with a new message too, so that its repair must be checked against the schema."""
    review = load("review-small.json")
    review["request"]["object"]["status"]["conditions"][0]["message"] = "another"
    # Otherwise the same write, sent over and over, is taken for a loop and is no longer repaired.
    review["request"]["dryRun"] = True
    return save("changed.json", review)


def check_same_answer(servers: list[Server], review: Path) -> None:
    answers = [sorted((step["path"], step["value"]) for step in server.patch_for(review)) for server in servers]
    if len(answers[0]) != 4 or any(answer != answers[0] for answer in answers):
        raise SystemExit(f"the servers do not all pin the four times of {review.name}: {answers}")


def row(label: str, unit: str, figures: list[float]) -> list[str]:
    ours, _, peer = figures
    return [label, *[f"{figure:,.0f} {unit}" for figure in figures], f"{peer / ours:.1f}"]


def rows() -> list[list[str]]:
    reviews = {
        "6.5 KB": HERE / "review-small.json",
        "165 KB": HERE / "review-large.json",
        "6.5 KB with a real change": with_a_real_change(),
    }
    flags = [f"--crd={HERE / 'widget-crd.json'}", f"--policy={save('blocks.json', policy('blocks', EVERY_BLOCK))}"]
    with guard(*flags) as ours, idle_webhook() as idle, opa() as peer:
        servers, found = [ours, idle, peer], []
        for label, review in reviews.items():
            check_same_answer([ours, peer], review)
            measures = [partial(cpu_microseconds, server, review) for server in servers]
            costs = in_turn(f"Own CPU a review: {label}", measures, rounds=3 if IS_QUICK else 5)
            found.append(row(f"Own CPU a review, {label}", "µs", costs))
        return [*found, row("Peak memory", "MiB", [server.mebibytes() for server in servers])]


if __name__ == "__main__":
    table(HEADER, rows())
