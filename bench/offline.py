#!/usr/bin/python3
"""Times kfast validate beside libyaml alone, and its start beside curl's.

bench/offline.py [BUILD_FOLDER [MANIFESTS]]
"""

import statistics
import subprocess
import sys
import tempfile
from pathlib import Path

from timing import seconds, seconds_and_mebibytes
from workload import TOP, shops


def compare(build: Path, manifests: Path) -> None:
    kfast = build / "kfast"
    ours, theirs = [], []
    for _ in range(11):
        ours.append(seconds([kfast, "validate", manifests]))
        with manifests.open("rb") as stdin:
            theirs.append(seconds([build / "bench" / "yaml_events"], stdin=stdin))
    validating, reading = statistics.median(ours), statistics.median(theirs)
    print(f"validate {validating:.3f} s, libyaml's events {reading:.3f} s: {reading / validating:.1f}x")

    repeat: list[str | Path] = [
        "sh",
        "-c",
        'for _ in 0 1 2 3 4 5 6 7 8 9; do cat "$0"; echo ---; done',
        manifests,
    ]
    with subprocess.Popen(repeat, stdout=subprocess.PIPE) as pipe:
        tenfold, memory = seconds_and_mebibytes([kfast, "validate", "-"], stdin=pipe.stdout)
    print(f"ten times as much, from a pipe: {tenfold / validating:.1f} times the time, {memory:.0f} MiB")

    starts = [
        (seconds([kfast, "validate", TOP / "testdata" / "shop"]), seconds(["curl", "--version"]))
        for _ in range(101)
    ]
    small, curl = (statistics.median(times) * 1000 for times in zip(*starts, strict=True))
    print(f"one small file {small:.1f} ms, curl --version {curl:.1f} ms")


def main() -> None:
    build = Path(sys.argv[1]) if len(sys.argv) > 1 else TOP / "build"
    with tempfile.TemporaryDirectory() as scratch:
        generated = Path(scratch, "shops.yaml")
        generated.write_text(shops(50_000))
        compare(build, Path(sys.argv[2]) if len(sys.argv) > 2 else generated)


if __name__ == "__main__":
    main()
