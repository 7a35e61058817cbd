#!/usr/bin/python3
"""Prints kfast's peak memory for a large input, and for a small one among other people's large objects.

bench/memory.py [BUILD_FOLDER]
"""

import json
import sys
import tempfile
from pathlib import Path
from typing import Any

from timing import seconds_and_mebibytes
from workload import TOP, shops

sys.path.insert(0, str(TOP / "scripts" / "lib"))

from control_plane import ControlPlane  # noqa: E402


def settings(name: str, text: str) -> Any:
    return {"apiVersion": "v1", "kind": "ConfigMap", "metadata": {"name": name}, "data": {"text": text}}


def main() -> None:
    kfast = Path(sys.argv[1] if len(sys.argv) > 1 else TOP / "build") / "kfast"
    with tempfile.TemporaryDirectory() as scratch, ControlPlane() as plane:

        def measure(title: str, verb: str, text: str, status: int = 0) -> None:
            manifests = Path(scratch, "input.yaml")
            manifests.write_text(text)
            elapsed, memory = seconds_and_mebibytes(
                [kfast, verb, "--kubeconfig", plane.kubeconfig, "--cache-dir", scratch, "-f", manifests],
                status,
            )
            print(f"{title}: {elapsed:.2f} s, {memory:.0f} MiB", flush=True)

        measure("create 10,000 objects", "apply", shops(10_000, version="1"))
        measure("find them unchanged", "apply", shops(10_000, version="1"))
        measure("diff them", "diff", shops(10_000, version="2"), status=1)
        measure("update them", "apply", shops(10_000, version="2"))

        ours = "\n---\n".join(json.dumps(settings(f"ours-{i}", "small")) for i in range(20))
        measure("create 20 small ConfigMaps", "apply", ours)
        for i in range(150):
            status, answer = plane.request(
                "POST", "/api/v1/namespaces/default/configmaps", settings(f"other-{i}", "x" * 900_000)
            )
            if status != 201:
                raise SystemExit(f"a large ConfigMap was refused: {answer}")
        measure("find them unchanged beside 150 others of 900 kB", "apply", ours)


if __name__ == "__main__":
    main()
