"""A faulty controller: each health check gives Ready a new lastTransitionTime, although nothing has changed."""

from datetime import datetime, timezone
from typing import Any

import kopf


@kopf.timer("example.test", "v1", "caches", interval=0.5)
def check_health(meta: kopf.Meta, patch: kopf.Patch, **_: Any) -> None:
    patch.status["observedGeneration"] = meta["generation"]
    patch.status["conditions"] = [
        {
            "type": "Ready",
            "status": "True",
            "reason": "Reachable",
            "observedGeneration": meta["generation"],
            "lastTransitionTime": datetime.now(timezone.utc).isoformat(),
        }
    ]
