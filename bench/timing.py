"""Times whole processes."""

import statistics
import subprocess
import tempfile
import time
from collections.abc import Sequence
from pathlib import Path
from typing import IO

Command = Sequence[str | Path]


def seconds(command: Command, status: int = 0, stdin: IO[bytes] | None = None) -> float:
    start = time.perf_counter()
    done = subprocess.run(
        command, stdin=stdin, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, check=False
    )
    elapsed = time.perf_counter() - start
    if done.returncode != status:
        raise SystemExit(f"{command[0]} exited with {done.returncode}: {done.stderr[:500]!r}")
    return elapsed


def seconds_and_mebibytes(
    command: Command, status: int = 0, stdin: IO[bytes] | None = None
) -> tuple[float, float]:
    with tempfile.NamedTemporaryFile("r") as usage:
        elapsed = seconds(
            ["time", "--quiet", "--format=%M", f"--output={usage.name}", *command], status, stdin
        )
        return elapsed, int(usage.read()) / 1024


def compare(title: str, command: Command, status: int, peer: Command) -> None:
    """Prints the medians of runs that take turns."""
    runs = [(seconds(command, status), seconds(peer)) for _ in range(21)]
    ours, theirs = (statistics.median(times) for times in zip(*runs, strict=True))
    print(f"{title}: {ours:.3f} s beside {theirs:.3f} s, {ours / theirs:.2f}x")
