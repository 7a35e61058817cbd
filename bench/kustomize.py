#!/usr/bin/python3
"""Times kfast kustomize beside kubectl kustomize, and on ten times as many objects.

bench/kustomize.py [BUILD_FOLDER]
"""

import statistics
import subprocess
import sys
import tempfile
from pathlib import Path

from timing import seconds
from workload import TOP, shops

sys.path.insert(0, str(TOP / "scripts" / "lib"))
from kubernetes_tools import find_tool

OVERLAY = """resources: [../base]
namePrefix: live-
labels: [{pairs: {stage: live}, includeSelectors: true}]
commonAnnotations: {contact: storefront}
patches:
"""
PATCH = """- target: {{kind: Deployment, name: storefront-0, namespace: shop-{0}}}
  patch: '[{{"op": "replace", "path": "/spec/replicas", "value": 5}}]'
"""


def write_overlay(top: Path, count: int) -> Path:
    files = {
        "base/shops.yaml": shops(count),
        "base/kustomization.yaml": "resources: [shops.yaml]\n",
        "live/kustomization.yaml": OVERLAY + "".join(map(PATCH.format, range(count // 100))),
    }
    for name, text in files.items():
        (top / name).parent.mkdir(parents=True, exist_ok=True)
        (top / name).write_text(text)
    return top / "live"


def median(program: Path, folder: Path, runs: int) -> float:
    return statistics.median(seconds([program, "kustomize", folder]) for _ in range(runs))


def main() -> None:
    kfast = (Path(sys.argv[1]) if len(sys.argv) > 1 else TOP / "build") / "kfast"
    kubectl = find_tool("kubectl")
    with tempfile.TemporaryDirectory() as scratch:
        small, large = (write_overlay(Path(scratch, str(count)), count) for count in (1000, 10_000))
        if len({subprocess.check_output([program, "kustomize", small]) for program in (kfast, kubectl)}) > 1:
            raise SystemExit("kfast and kubectl print different things")
        ours, theirs, tenfold = median(kfast, small, 11), median(kubectl, small, 3), median(kfast, large, 11)
    print(f"1,000 objects: kfast {ours:.3f} s, kubectl {theirs:.2f} s: {theirs / ours:.0f}x")
    print(f"10,000 objects: kfast {tenfold:.3f} s, {tenfold / ours:.1f} times as long")


if __name__ == "__main__":
    main()
