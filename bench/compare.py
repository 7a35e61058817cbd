#!/usr/bin/python3
"""Runs kfast beside kubectl on a real control plane, and prints times, memory, parses and CA opens.

The sides take turns, and each time is a median with the fastest and the slowest run beside it.
The floor is curl sending just the requests that the job needs, prepared beforehand, 64 at a time.
"""

import argparse
import contextlib
import json
import os
import statistics
import sys
from pathlib import Path
from typing import Any

import yaml
from chart import bar_chart
from slow_link import slow_link
from timing import Command, seconds, seconds_and_mebibytes
from workload import TOP, shops

sys.path.insert(0, str(TOP / "scripts" / "lib"))

from control_plane import ControlPlane  # noqa: E402

Request = tuple[str, str, Any]
# The job, its arguments, the image version in its input, and its exit status.
JOBS: list[tuple[str, list[str], str, int]] = [
    ("create", ["apply"], "1", 0),
    ("unchanged", ["apply"], "1", 0),
    ("client dry run", ["apply", "--dry-run=client"], "2", 0),
    ("server dry run", ["apply", "--dry-run=server"], "2", 0),
    ("diff", ["diff"], "2", 1),
    ("update", ["apply"], "2", 0),
    ("delete", ["delete", "--wait=false"], "2", 0),
]
FASTEST_FLAGS: dict[str, list[str]] = {
    "apply": ["--openapi-patch=false"],
    "diff": ["--concurrency=16"],
    "delete": [],
}


def collection_of(item: Any) -> str:
    api = "/api/v1" if item["apiVersion"] == "v1" else f"/apis/{item['apiVersion']}"
    home = item["metadata"].get("namespace")
    return f"{api}{f'/namespaces/{home}' if home else ''}/{item['kind'].lower()}s"


def least_requests(job: str, items: list[Any]) -> list[list[Request]]:
    """Rounds, each of which must end before the next begins."""
    paths = [f"{collection_of(item)}/{item['metadata']['name']}" for item in items]
    if job == "delete":
        return [[("DELETE", path, None) for path in paths]]
    for item in items:
        item["metadata"]["annotations"] = {
            "kubectl.kubernetes.io/last-applied-configuration": json.dumps(item)
        }
    if job == "create":
        posts = [("POST", collection_of(item) + "?fieldValidation=Strict", item) for item in items]
        return [
            [post for post in posts if (post[2]["kind"] == "Namespace") == first] for first in (True, False)
        ]
    reads: list[Request] = [("GET", path, None) for path in dict.fromkeys(map(collection_of, items))]
    query = "?fieldValidation=Strict" + ("" if job == "update" else "&dryRun=All")
    patches = [
        ("PATCH", path + query, item)
        for path, item in zip(paths, items, strict=True)
        if item["kind"] == "Deployment"
    ]
    return [reads] if job in ("unchanged", "client dry run") else [reads, patches]


def replay(plane: ControlPlane, url: str, requests: list[Request]) -> float:
    blocks = []
    for method, path, body in requests:
        content_type = "application/strategic-merge-patch+json" if method == "PATCH" else "application/json"
        options = [
            ("url", url + path),
            ("request", method),
            ("cacert", str(plane.ca_file)),
            ("noproxy", "*"),
        ]
        options += [("oauth2-bearer", plane.admin_token), ("header", f"Content-Type: {content_type}")]
        options += [("data-binary", json.dumps(body))] if body else []
        blocks.append("fail\n" + "".join(f"{name} {json.dumps(value)}\n" for name, value in options))
    (plane.dir / "requests").write_text("next\n".join(blocks))
    return seconds(
        [
            "curl",
            "--silent",
            "--fail-early",
            "--parallel",
            "--parallel-max",
            "64",
            "--config",
            plane.dir / "requests",
        ]
    )


def run_jobs(
    plane: ControlPlane, url: str, side: str, program: Path, count: int, prefix: str
) -> list[tuple[float, float]]:
    """Seconds and MiB for each job."""
    cells = []
    manifests = plane.dir / "shops.yaml"
    for job, arguments, version, status in JOBS:
        manifests.write_text(shops(count, f"{prefix}-{side}", version))
        if side == "floor":
            rounds = least_requests(job, list(yaml.safe_load_all(manifests.read_text())))
            cells.append((sum(replay(plane, url, requests) for requests in rounds), 0.0))
        else:
            flags = FASTEST_FLAGS[arguments[0]] if side == "tuned" else []
            command = [str(program), *arguments, *flags, f"--server={url}", "-f", str(manifests)]
            cells.append(seconds_and_mebibytes(command, status))
    return cells


def count_ca_opens(plane: ControlPlane, command: Command) -> int:
    trace = plane.dir / "opens"
    seconds(["strace", "--follow-forks", "--seccomp-bpf", "--trace=openat", "--output", trace, *command])
    return trace.read_text().count(str(plane.ca_file))


def print_loads(plane: ControlPlane, kfast: Path) -> None:
    manifests, stats = plane.dir / "shops.yaml", plane.dir / "stats.json"
    manifests.write_text(shops(100, "loads"))
    seconds([kfast, "apply", "-f", manifests])
    ours = count_ca_opens(plane, [kfast, "apply", f"--stats={stats}", "-f", manifests])
    theirs = count_ca_opens(plane, [plane.kubectl, "apply", "-f", manifests])
    parses = json.loads(stats.read_text())["schema_parses"]
    print(f"\n100 unchanged objects: {parses} schema parses; CA opens: kfast {ours}, kubectl {theirs}")


def cell_for(samples: list[tuple[float, float]]) -> str:
    times = [elapsed for elapsed, _ in samples]
    digits = 2 if min(times) < 10 else 1
    spread = f" ({min(times):.{digits}f} to {max(times):.{digits}f})" if len(times) > 1 else ""
    memory = max(memory for _, memory in samples)
    return f"{statistics.median(times):.{digits}f} s{spread}" + (f", {memory:.0f} MiB" if memory else "")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--kfast", type=Path, default=TOP / "build" / "kfast")
    parser.add_argument("--objects", type=int, default=1000)
    parser.add_argument(
        "--sides",
        default="kfast:5,floor:5,tuned:3,kubectl:3",
        help="each with its number of runs; tuned is kubectl with its fastest flags",
    )
    parser.add_argument("--rtt-ms", type=float, default=0, help="the round trip of a simulated link")
    parser.add_argument("--chart", type=Path, help="also draw the times into this SVG file")
    options = parser.parse_args()
    runs = {side: int(count) for side, count in (one.split(":") for one in options.sides.split(","))}
    with ControlPlane() as plane, contextlib.ExitStack() as stack:
        # Before the cache moves, or kubectl would be installed again.
        programs = {side: options.kfast if side == "kfast" else plane.kubectl for side in runs}
        os.environ.update(
            KUBECONFIG=str(plane.kubeconfig), HOME=str(plane.dir), XDG_CACHE_HOME=str(plane.dir)
        )
        port = (
            stack.enter_context(slow_link(plane.port, options.rtt_ms / 1000))
            if options.rtt_ms
            else plane.port
        )
        url = f"https://127.0.0.1:{port}"
        for side in runs:
            run_jobs(plane, url, side, programs[side], 4, "warm")
        samples: dict[str, list[list[tuple[float, float]]]] = {side: [] for side in runs}
        for run in range(max(runs.values())):
            for side in list(runs)[:: -1 if run % 2 else 1]:
                if run < runs[side]:
                    samples[side].append(
                        run_jobs(plane, url, side, programs[side], options.objects, f"run{run}")
                    )
        columns = {side: [list(job) for job in zip(*samples[side], strict=True)] for side in runs}
        print(f"| {options.objects:,} objects | {' | '.join(runs)} |\n{'|---' * (len(runs) + 1)}|")
        for (job, *_), *cells in zip(JOBS, *columns.values(), strict=True):
            print(f"| {job} | {' | '.join(map(cell_for, cells))} |")
        if options.chart:
            times = {
                side: [statistics.median(one[0] for one in job) for job in jobs]
                for side, jobs in columns.items()
            }
            options.chart.write_text(bar_chart([job[0] for job in JOBS], times))
        if not options.rtt_ms:
            print_loads(plane, options.kfast)


if __name__ == "__main__":
    main()
