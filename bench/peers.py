"""CPU time a review and peak memory: the guard beside OPA, over TLS and HTTP/1.1."""

from dataclasses import replace
from functools import partial
from pathlib import Path

from harness import HERE, Server, cpu_microseconds, guard, in_turn, load, opa, save, table
from kube import policy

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


def main() -> None:
    reviews = [HERE / "review-small.json", HERE / "review-large.json", with_a_real_change()]
    crd = f"--crd={HERE / 'widget-crd.json'}"
    blocks = f"--policy={save('blocks.json', policy('blocks', EVERY_BLOCK))}"
    with opa() as peer, guard(crd, blocks) as full, guard(crd) as default:
        servers = {
            "OPA": peer,
            "status-guard, every rule on": full,
            "status-guard, default policy": default,
            "status-guard, `/validate`": replace(full, path="/validate"),
        }
        costs = []
        for review in reviews:
            check_same_answer([peer, full, default], review)
            costs.append(in_turn([partial(cpu_microseconds, server, review) for server in servers.values()]))

        rows = []
        for index, (name, server) in enumerate(servers.items()):
            cells = [(cost[index], cost[0], "µs") for cost in costs] + [(server.mebibytes(), peer.mebibytes(), "MiB")]
            ratio = server is not peer
            rows.append([name] + [f"{it:,.0f} {unit}" + f" ({base / it:.1f}×)" * ratio for it, base, unit in cells])
        table(["", "6.5 KB", "165 KB", "6.5 KB, a real change too", "Peak memory"], rows)


if __name__ == "__main__":
    main()
