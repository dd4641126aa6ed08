"""A small client for the control plane that scripts/bench starts, and the objects that the benchmarks put in it."""

import http.client
import json
import ssl
import subprocess
from urllib.parse import urlsplit

from harness import HERE, Json, load, wait_until

MERGE_PATCH = "application/merge-patch+json"


class Client:
    """One kept-alive connection, so that a write's latency holds no handshake."""

    def __init__(self) -> None:
        config = json.loads(subprocess.check_output(["kubectl", "config", "view", "--raw", "--minify", "-o", "json"]))
        cluster = config["clusters"][0]["cluster"]
        context = ssl.create_default_context(cafile=cluster["certificate-authority"])
        self._connection = http.client.HTTPSConnection(urlsplit(cluster["server"]).netloc, context=context)
        self._token: str = config["users"][0]["user"]["token"]

    def call(self, method: str, path: str, body: object = None, content_type: str = "application/json") -> Json:
        headers = {"Authorization": f"Bearer {self._token}", "Content-Type": content_type}
        self._connection.request(method, path, None if body is None else json.dumps(body), headers)
        reply = self._connection.getresponse()
        text = reply.read()
        if reply.status >= 300:
            raise OSError(f"{method} {path}: {text.decode()}")
        answer: Json = json.loads(text)
        return answer

    def create_crd(self, definition: Json) -> str:
        """Returns the path of its objects in the namespace default."""
        self.call("POST", "/apis/apiextensions.k8s.io/v1/customresourcedefinitions", definition)
        spec = definition["spec"]
        return f"/apis/{spec['group']}/v1/namespaces/default/{spec['names']['plural']}"

    def serve_widgets(self, group: str = "example.test") -> str:
        path = self.create_crd(crd(group))
        wait_until("the CRD is served", lambda: self.call("GET", path))
        return path


def crd(group: str, bulky: bool = False) -> Json:
    """The Widget of the captured reviews, with the conditions that kubebuilder generates. A bulky one has 35 KB."""
    definition = load("widget-crd.json")
    definition["metadata"]["name"] = f"widgets.{group}"
    definition["spec"]["group"] = group
    if bulky:
        field = {"type": "string", "maxLength": 253, "description": "What the controller last saw of this. " * 5}
        root = definition["spec"]["versions"][0]["schema"]["openAPIV3Schema"]["properties"]
        for part, count in [("spec", 100), ("status", 40)]:
            root[part].setdefault("properties", {}).update({f"detail{number}": field for number in range(count)})
    return definition


def policy(name: str, spec: Json) -> Json:
    return {"apiVersion": "status-guard.dev/v1alpha1", "kind": "StatusPolicy", "metadata": {"name": name}, "spec": spec}


def install_guard_crds() -> None:
    only = ["--show-only=templates/statuspolicy-crd.yaml", "--show-only=templates/reports-crd.yaml"]
    crds = subprocess.check_output(
        ["helm", "template", "--kube-version=1.34.0", str(HERE.parent / "charts/status-guard"), *only]
    )
    for command in [["create"], ["wait", "--for=condition=Established"]]:
        subprocess.run(["kubectl", *command, "-f", "-"], input=crds, check=True, stdout=subprocess.DEVNULL)
