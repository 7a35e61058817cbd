#!/usr/bin/python3
"""Times deploy and --skip-unchanged for 1,000 unchanged and ready objects, beside their apply.

bench/deploy.py [BUILD_FOLDER]
"""

import sys
import tempfile
from pathlib import Path

from timing import Command, compare, seconds
from workload import TOP, shops

sys.path.insert(0, str(TOP / "scripts" / "lib"))

from control_plane import ControlPlane  # noqa: E402


def make_ready(plane: ControlPlane) -> None:
    """Writes the status that the controllers and a kubelet would."""
    for one in plane.request("GET", "/apis/apps/v1/deployments")[1]["items"]:
        metadata = one["metadata"]
        counts = ("replicas", "updatedReplicas", "readyReplicas", "availableReplicas")
        status = {
            **dict.fromkeys(counts, one["spec"]["replicas"]),
            "observedGeneration": metadata["generation"],
        }
        path = f"/apis/apps/v1/namespaces/{metadata['namespace']}/deployments/{metadata['name']}/status"
        plane.request("PATCH", path, {"status": status}, "application/merge-patch+json")


def main() -> None:
    kfast = Path(sys.argv[1] if len(sys.argv) > 1 else TOP / "build") / "kfast"
    with tempfile.TemporaryDirectory() as scratch, ControlPlane() as plane:

        def command(prefix: str, *words: str) -> Command:
            manifests = Path(scratch, f"{prefix}.yaml")
            manifests.write_text(shops(1000, prefix))
            return [kfast, *words, "--kubeconfig", plane.kubeconfig, "--cache-dir", scratch, "-f", manifests]

        apply = command("plain", "apply")
        skipping = command("server", "apply", "--server-side", "--skip-unchanged")
        for first in (
            apply,
            skipping,
            command("set", "apply", "--prune", "--applyset=shop", "--applyset-namespace=default"),
        ):
            seconds(first)
        make_ready(plane)
        compare("deploy", command("set", "deploy", "shop"), 0, apply)
        compare("--server-side --skip-unchanged", skipping, 0, apply)


if __name__ == "__main__":
    main()
