#!/usr/bin/python3
"""Times kfast plan: for two revisions beside validating both, and against a cluster beside a client dry run.

bench/plan.py [BUILD_FOLDER]
"""

import sys
import tempfile
from pathlib import Path

from timing import Command, compare, seconds
from workload import TOP, shops

sys.path.insert(0, str(TOP / "scripts" / "lib"))

from control_plane import ControlPlane  # noqa: E402


def main() -> None:
    kfast = Path(sys.argv[1] if len(sys.argv) > 1 else TOP / "build") / "kfast"
    with tempfile.TemporaryDirectory() as scratch:
        old, new = Path(scratch, "old.yaml"), Path(scratch, "new.yaml")
        old.write_text(shops(10_000))
        new.write_text(shops(10_000, version="1.5.0"))
        compare(
            "two revisions of 10,000",
            [kfast, "plan", "--from", old, "-f", new],
            1,
            [kfast, "validate", old, new],
        )

        old.write_text(shops(1000))
        new.write_text(shops(1000, version="1.5.0"))
        with ControlPlane() as plane:
            flags: list[str | Path] = ["--kubeconfig", plane.kubeconfig, "--cache-dir", scratch, "-f"]
            seconds([kfast, "apply", *flags, old])
            for title, manifests, status in (
                ("1,000 unchanged", old, 0),
                ("1,000 with a new version", new, 1),
            ):
                dry_run: Command = [kfast, "apply", "--dry-run=client", *flags, manifests]
                compare(title, [kfast, "plan", *flags, manifests], status, dry_run)


if __name__ == "__main__":
    main()
