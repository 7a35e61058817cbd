#!/usr/bin/python3
"""Compares `kfast validate --given` with a real API server's admission.

Each namespace gets random Pod Security labels, limit ranges, quotas and policies, and then real creates
that fill those quotas. The Pods of its workloads come last, and are compared with `--will-run`.
Prints each family of disagreements. Exits with 1 on a false rejection, on a catch rate below --min-caught,
or if only one side warns of Pod Security.
"""

import functools
import json
import os
import random
import re
import subprocess
import sys
import tempfile
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import harness  # First, since it finds scripts/lib.

# isort: split
import gates
from admission_cluster import Cluster
from admission_objects import WORKLOADS, objects_for, pods_of
from admission_settings import Tenant, classes
from bases import Case
from control_plane import ADMIT_ACCOUNTS
from offline import write_lines
from server import Outcome, Verdict
from tally import Tally

GATES = "MutatingAdmissionPolicy=true"
OBJECTS_PER_TENANT = 40
TENANTS_PER_ROUND = 25
STEPS = {
    "Pod Security": r"violates PodSecurity",
    "quota sums": r"exceeded quota",
    "quota demands": r"failed quota",
    "limit ranges": r"usage per|ratio per",
    "classes": r"priority admission controller|RuntimeClass|runtimeClass",
    "policies": r"AdmissionPolicy|policy '",
}


def parse_arguments():
    parser = harness.new_parser(__doc__, "objects", 4000)
    harness.add_tally_flags(parser)
    parser.add_argument("--save", type=Path, metavar="DIR", help="keep kfast's files of each round here")
    return parser.parse_args()


def play(cluster, tenant, objects):
    """The server's verdicts on the objects, and by index on the Pods of those workloads that compare."""
    verdicts = [cluster.create(body)[0] for body in objects]
    on_pods = {}
    for body in objects:
        if body["kind"] == "Service":  # Node ports are few.
            cluster.delete(body)
    # A policy can tell these Pods from a controller's.
    for index, body in enumerate([] if tenant.policies else objects):
        if body["kind"] not in WORKLOADS or verdicts[index].outcome is not Outcome.ACCEPTED:
            continue
        answers = [cluster.create(pod)[0] for pod in pods_of(body)]
        refusals = [answer for answer in answers if answer.outcome is not Outcome.ACCEPTED]
        on_pods[index] = (refusals or answers)[0]
        if 0 < len(refusals) < len(answers):  # kfast books all of a workload's Pods or none.
            break
    if tenant.has_competing_defaults:
        for verdict in [*verdicts, *on_pods.values()]:
            if verdict.outcome is Outcome.REFUSED and step_of(verdict) in ("limit ranges", "validation"):
                verdict.outcome = Outcome.DEPENDS_ON_STATE
    return verdicts, on_pods


def step_of(verdict):
    return next((step for step, words in STEPS.items() if re.search(words, verdict.message)), "validation")


def validate(arguments, version, folder, count, *flags):
    """kfast's verdict on each object, in the form of Cluster.create."""
    command = [arguments.kfast, "validate", "--kubernetes-version", version, "-o", "json", *flags]
    command += [*gates.kfast_flags(GATES), "--given", folder / "given.json", folder / "input.json"]
    result = subprocess.run(command, capture_output=True, env={**os.environ, "KUBECONFIG": os.devnull})
    if result.returncode not in (0, 1):
        raise RuntimeError(f"kfast ended with {result.returncode}: {result.stderr.decode()[-2000:]}")
    verdicts = [Verdict(Outcome.ACCEPTED)] * count
    for finding in json.loads(result.stdout)["findings"]:
        is_error = finding["severity"] == "error"
        if not is_error and (finding["severity"], finding["rule"]) != ("warning", "pod-security"):
            continue
        if finding.get("file") != str(folder / "input.json") or not finding.get("line"):
            raise RuntimeError(f"a finding that points at no object of the input: {finding}")
        if verdicts[finding["line"] - 1].outcome is Outcome.ACCEPTED:
            outcome = Outcome.REFUSED if is_error else Outcome.ACCEPTED
            verdicts[finding["line"] - 1] = Verdict(outcome, finding.get("field", ""), finding["message"])
    return verdicts


def judge_round(arguments, version, name, given, bodies):
    """kfast's verdicts without and with --will-run."""
    with tempfile.TemporaryDirectory() as scratch:
        folder = (arguments.save or Path(scratch)) / name
        folder.mkdir(parents=True, exist_ok=True)
        for file_name, contents in (("given.json", given), ("input.json", bodies)):
            with open(folder / file_name, "w") as file:
                write_lines(file, contents)
        return [validate(arguments, version, folder, len(bodies), *flags) for flags in ([], ["--will-run"])]


def compare_round(arguments, cluster, rng, name, known, count):
    """Yields each case with the verdicts of the server and of kfast."""
    tenants = [Tenant.random(rng, f"{name}-{index}") for index in range(count)]
    series = [
        [body for body in objects_for(rng, tenant, OBJECTS_PER_TENANT) if cluster.server.serves(body)]
        for tenant in tenants
    ]
    with ThreadPoolExecutor(max_workers=4) as workers:
        stored = list(workers.map(lambda tenant: [cluster.put(body) for body in tenant.settings], tenants))
        cluster.wait_for_caches()
        results = list(workers.map(functools.partial(play, cluster), tenants, series))
    for tenant in tenants:
        for body in tenant.policies:
            cluster.delete(body)

    given, bodies = list(known), []
    for tenant, live in zip(tenants, stored, strict=True):
        if tenant.is_new:
            bodies += tenant.settings
        else:
            given += rng.choice([live, tenant.settings])
    theirs, theirs_on_pods = [Verdict(Outcome.ACCEPTED)] * len(bodies), {}
    for objects, (verdicts, on_pods) in zip(series, results, strict=True):
        theirs_on_pods |= {len(bodies) + index: verdict for index, verdict in on_pods.items()}
        bodies += objects
        theirs += verdicts

    ours, ours_on_pods = judge_round(arguments, cluster.server.minor_version, name, given, bodies)
    overbooked = set()  # After a miss, kfast has counted an object against a quota that the server has not.
    for index, body in enumerate(bodies):
        namespace = body["metadata"].get("namespace")
        if namespace in overbooked and "exceeds ResourceQuota" in ours_on_pods[index].message:
            continue
        if theirs[index].outcome is Outcome.REFUSED and ours[index].outcome is Outcome.ACCEPTED:
            overbooked.add(namespace)
        origin, spec = f"{name}/input.json:{index + 1}", json.dumps(body.get("spec"))
        yield Case(origin, body, (spec,)), theirs[index], ours[index]
        if index in theirs_on_pods:
            on_pods = [without_warning(side[index]) for side in (theirs_on_pods, ours_on_pods)]
            yield Case(f"{origin} Pods of the", body, (spec,)), *on_pods


def without_warning(verdict):
    return Verdict(Outcome.ACCEPTED) if verdict.outcome is Outcome.ACCEPTED else verdict


def main():
    arguments = parse_arguments()
    rng, tally, steps, warnings = random.Random(arguments.seed), Tally(), Counter(), Counter()
    with harness.running_server(arguments, [ADMIT_ACCOUNTS, *gates.server_flags(GATES)]) as (server, _):
        cluster = Cluster(server)
        known = [cluster.put(body) for body in classes(rng)]
        cluster.wait_for_caches()
        tenants = max(1, arguments.count // OBJECTS_PER_TENANT)
        for number, first in enumerate(range(0, tenants, TENANTS_PER_ROUND)):
            name, count = f"s{arguments.seed}-r{number}", min(TENANTS_PER_ROUND, tenants - first)
            for case, theirs, ours in compare_round(arguments, cluster, rng, name, known, count):
                tally.add(case, theirs, ours)
                if theirs.outcome is Outcome.REFUSED:
                    steps[step_of(theirs)] += 1
                elif theirs.outcome is ours.outcome and (theirs.message or ours.message):
                    agrees = bool(theirs.message and ours.message)
                    warnings[agrees] += 1
                    if not agrees:
                        print(f"ONLY ONE WARNS {case.origin} {case.kind}: {theirs.message}{ours.message}")
    tally.print_families(arguments.examples)
    print("the server's refusals:", ", ".join(f"{count} by {step}" for step, count in steps.most_common()))
    print(f"Pod Security's warnings agree on {warnings[True]} of {warnings.total()} objects")
    tally.print_summary()
    return 0 if tally.passes(arguments.min_caught) and not warnings[False] else 1


if __name__ == "__main__":
    sys.exit(main())
