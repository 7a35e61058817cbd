#!/usr/bin/python3
"""Writes the built-in schemas again, each from a real API server of its version.

scripts/update_schemas.py [KFAST]

A bundle with "extends" was written by hand, as a table of what its release adds. It stays until a server of
that version can be installed, and is then replaced like the others.
"""

import json
import shutil
import subprocess
import sys
from pathlib import Path

TOP = Path(__file__).resolve().parents[1]
sys.path.insert(0, str(TOP / "scripts" / "lib"))

from control_plane import ControlPlane  # noqa: E402
from kubernetes_tools import ToolError, find_tool  # noqa: E402


def main() -> None:
    kfast = sys.argv[1] if len(sys.argv) > 1 else str(TOP / "build" / "kfast")
    for bundle in sorted((TOP / "src" / "schema" / "builtin").glob("*.json")):
        if "extends" in json.loads(bundle.read_text()):
            try:
                find_tool("kube-apiserver", bundle.stem)
            except ToolError as error:
                print(f"{bundle.name} stays as it is: {error}")
                continue
        with ControlPlane(version=bundle.stem) as plane:
            flags = ["--kubeconfig", str(plane.kubeconfig), "--cache-dir", str(plane.dir)]
            subprocess.run(
                [kfast, "schemas", "export", str(plane.dir), "--warnings-as-errors", *flags], check=True
            )
            shutil.copyfile(plane.dir / "schemas.json", bundle)
            print(f"{bundle.name} from {plane.version}")


if __name__ == "__main__":
    main()
