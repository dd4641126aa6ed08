"""Turns each test case into seeds for scripts/fuzz."""

import json
from pathlib import Path

for path in Path("tests/cases").glob("*/*.json"):
    case = json.loads(path.read_text())
    request = {
        "uid": "1",
        "operation": "UPDATE",
        "subResource": "status",
        "oldObject": case["old"],
        "object": case["new"],
    }
    review = {"apiVersion": "admission.k8s.io/v1", "kind": "AdmissionReview", "request": request}
    Path("fuzz/corpus/review", path.name).write_text(json.dumps(review, separators=(",", ":")))
    if "policy" in case:
        Path("fuzz/corpus/policy", path.name).write_text(
            json.dumps({**case["policy"], "spec": {**case["policy"]["spec"], "match": {}}})
        )
