"""The guard's memory while 50,000 objects wait for backfill."""

import re
import subprocess

from harness import guard, progress, save, table, wait_until
from kube import Client, crd, install_guard_crds, policy

OBJECTS = 50_000
STORED = 'status_guard_backfill_patches_total{result="stored"}'


def has_listed() -> bool:
    """The guard starts its watch when it has listed every object."""
    metrics = subprocess.check_output(["kubectl", "get", "--raw", "/metrics"], text=True)
    return re.search(r'apiserver_longrunning_requests\{.*resource="widgets".*verb="WATCH".* [1-9]', metrics) is not None


def main() -> None:
    install_guard_crds()
    client = Client()
    definition = crd("example.test")
    # Without the subresource, a create can set the status, which halves the writes.
    subresources = definition["spec"]["versions"][0].pop("subresources")
    path = client.create_crd(definition)
    wait_until("the CRD is served", lambda: client.call("GET", path))
    for number in progress("Creating objects", OBJECTS):
        name = {"name": f"widget-with-a-name-of-usual-length-{number}"}
        body = {"apiVersion": "example.test/v1", "kind": "Widget", "metadata": name}
        client.call("POST", path, {**body, "status": {"observedGeneration": 1}})
    patch = [{"op": "add", "path": "/spec/versions/0/subresources", "value": subresources}]
    crds = "/apis/apiextensions.k8s.io/v1/customresourcedefinitions"
    client.call("PATCH", f"{crds}/widgets.example.test", patch, "application/json-patch+json")

    deprecated = save("deprecated.json", policy("deprecated", {"deprecation": {"when": "metadata.name"}}))
    flags = ["--cluster", "--register=https://127.0.0.1:0", f"--policy={deprecated}", "--backfill=widgets.example.test"]
    with guard(*flags) as server:
        wait_until("every object is listed", has_listed, 600)
        wait_until("100 objects are repaired", lambda: server.metric(STORED) >= 100)
        table(["Objects", "Peak memory"], [[f"{OBJECTS:,}", f"{server.mebibytes():.0f} MiB"]])


if __name__ == "__main__":
    main()
