#!/usr/bin/python3
"""Writes the built-in schemas again, each from a real API server of its version.

scripts/update_schemas.py [KFAST]
"""

import shutil
import subprocess
import sys
from pathlib import Path

TOP = Path(__file__).resolve().parents[1]
sys.path.insert(0, str(TOP / "scripts" / "lib"))

from control_plane import ControlPlane  # noqa: E402


def main() -> None:
    kfast = sys.argv[1] if len(sys.argv) > 1 else str(TOP / "build" / "kfast")
    for bundle in sorted((TOP / "src" / "schema" / "builtin").glob("*.json")):
        with ControlPlane(version=bundle.stem) as plane:
            flags = ["--kubeconfig", str(plane.kubeconfig), "--cache-dir", str(plane.dir)]
            subprocess.run(
                [kfast, "schemas", "export", str(plane.dir), "--warnings-as-errors", *flags], check=True
            )
            shutil.copyfile(plane.dir / "schemas.json", bundle)
            print(f"{bundle.name} from {plane.version}")


if __name__ == "__main__":
    main()
