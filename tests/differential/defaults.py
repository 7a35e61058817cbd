#!/usr/bin/python3
"""Compares src/defaults/ with a real API server, which this starts without the plugins that change objects.

Each object is compared with what a mutating webhook is shown, and if the server accepts it, with the answer
to a dry run. The objects are the bases, each field of theirs at its zero value, their mutants, and maps of
every built-in type filled at random. Prints each family of differences, and exits with 1 if there is one.
"""

import argparse
import json
import os
import random
import re
import subprocess
import sys
from collections import Counter, defaultdict
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import harness  # First, since it finds scripts/lib.

# isort: split
from admission_view import PLUGINS_OFF, AdmissionView
from bases import OBJECTS, Case, load_bases
from control_plane import ControlPlane
from fillings import filled_types, zeroed_fields
from kubernetes_tools import DEFAULT_VERSION
from mutations import Mutator, brief, show_path, walk
from server import Server

ABSENT = "(absent)"

# As patterns of "Kind path". The server sets these before admission, from the request.
FROM_THE_REQUEST = [
    r"\w+ metadata\.(namespace|uid|creationTimestamp|deletion\w+|selfLink|managedFields)",
    r"DaemonSet metadata\.annotations\.deprecated\.daemonset\.template\.generation",
    r"\w+ .*\.timeAdded",
]
# What kfast does not follow.
NOT_FOLLOWED = [
    r"\w+ metadata\.ownerReferences$",  # Repeated owners go.
    r"HorizontalPodAutoscaler metadata\.annotations\.autoscaling\.alpha",  # v1 holds fields of v2 there.
]
# What it allocates, generates or drops as it stores an object.
FROM_STORAGE = [
    *FROM_THE_REQUEST,
    r"\w+ (status|metadata\.(name|generation|resourceVersion))",
    r"Namespace (spec\.finalizers|metadata\.labels\.kubernetes\.io/metadata\.name)",
    r"Service spec\.(clusterIPs?|ipFamilies|ipFamilyPolicy|healthCheckNodePort|ports\[\]\.nodePort)",
    r"Job (spec\.selector|(spec\.template\.)?metadata\.labels)",
    r"CertificateSigningRequest spec\.(username|uid|groups|extra)",
    r"PersistentVolumeClaim spec\.dataSource(Ref)?",  # Each from the other.
    r"Pod .*\.labelSelector\.matchExpressions",  # From matchLabelKeys.
    r"Pod .*\.appArmorProfile",  # From annotations.
    r"EndpointSlice endpoints\[\]\.deprecatedTopology",
    r"ServiceAccount secrets\[\]\.(?!name$)\w+",
    r"CustomResourceDefinition .*\.default\b.*\.metadata",
    r"Crate contents",  # The version that is stored has no such field.
]
# It also drops these where their feature gates are off.
GATED = [
    r"\w+ .*\.(stopSignal|lifecycle|clusterTrustBundle|podCertificate|fileKeyRef|hostnameOverride)",
    r"\w+ .*ontainers\[\]\.restartPolicy(Rules)?",
    r"CSIDriver spec\.nodeAllocatableUpdatePeriodSeconds",
    r"HorizontalPodAutoscaler .*\.tolerance",
    r"StatefulSet .*\.maxUnavailable",
    r"Lease spec\.(preferredHolder|strategy)",
    r"Node spec\.configSource",
    r"DeviceClass spec\.extendedResourceName",
    r"ResourceClaim\w* .*\.(capacity|tolerations|distinctAttribute)",
    r"ResourceSlice spec\.(perDeviceNodeSelection|sharedCounters|devices\[\]\.capacity\..*\.requestPolicy)",
    r"ResourceSlice spec\.devices\[\]\.(all\w+|bind\w+|node\w+|taints|consumesCounters)",
]


def parse_arguments():
    parser = argparse.ArgumentParser(description=__doc__)
    add = parser.add_argument
    add("--seed", type=int, default=random.randrange(10**6))
    add("--count", type=int, default=2000, help="the number of mutants")
    add("--share", type=float, default=1, help="the part of the zeroed and filled objects to try")
    add("--kubernetes-version", default=DEFAULT_VERSION)
    kfast = Path(os.environ.get("KFAST", harness.ROOT / "build" / "kfast"))
    add("--filter", default=kfast.with_name("defaults_filter"), help="the program of tests/defaults/filter")
    return parser.parse_args()


def our_defaults(program, version, crds, bodies):
    request = json.dumps({"version": version, "crds": crds, "objects": bodies})
    lines = subprocess.run([program], input=request.encode(), stdout=subprocess.PIPE, check=True).stdout
    return [json.loads(line) for line in lines.splitlines()]


def differences(ours, theirs, path=()):
    if isinstance(ours, dict) and isinstance(theirs, dict):
        for key in sorted(ours.keys() | theirs.keys()):
            yield from differences(ours.get(key, ABSENT), theirs.get(key, ABSENT), (*path, key))
    elif isinstance(ours, list) and isinstance(theirs, list) and len(ours) == len(theirs):
        for index, pair in enumerate(zip(ours, theirs, strict=True)):
            yield from differences(*pair, (*path, index))
    elif ours == ABSENT and isinstance(theirs, dict) and theirs:
        yield from differences({}, theirs, path)
    elif ours != theirs or isinstance(ours, bool) != isinstance(theirs, bool):
        yield path, ours, theirs


def is_among(patterns, place):
    return re.match(rf"({'|'.join(patterns)})($|[.\[])", place)


def compare(case, ours, theirs, is_stored):
    """Yields a family and an example for each difference."""
    # An image volume is behind a gate, and takes its mounts with it.
    if is_stored and any(path[-3::2] == ("volumes", "image") for path, _ in walk(ours)):
        return
    left_out = NOT_FOLLOWED + (FROM_STORAGE if is_stored else FROM_THE_REQUEST)
    for path, mine, other in differences(ours, theirs):
        place = f"{case.kind} " + re.sub(r"\[\d+\]", "[]", show_path(path))
        # Storage does not tell an empty list or text from none.
        if is_among(left_out, place) or (is_stored and (mine, other) in (([], None), (None, ""))):
            continue
        if is_stored and other == ABSENT and is_among(GATED, place):
            continue
        # An empty list of scaling policies gets no default, and is refused.
        if not is_stored and other == ABSENT and re.search(r"behavior\.\w+\.policies$", place):
            continue
        family = f"{'dry run' if is_stored else 'admission'}: {place}"
        yield family, f"ours {brief(mine)}, theirs {brief(other)}; {case.origin} {'; '.join(case.changes)}"


def make_cases(server, view, rng, arguments):
    bases = [base for base in load_bases(OBJECTS) if server.serves(base.body)]
    schemas = [server.schema(base.body) for base in bases]
    mutator = Mutator(rng, bases)
    picks = rng.choices(list(zip(bases, schemas, strict=True)), k=arguments.count)
    systematic = list(zeroed_fields(bases, schemas))
    for head in view.builtin_kinds():
        systematic += filled_types(rng, Case("filled", head), server.schema(head))
    return [
        *bases,
        *rng.sample(systematic, round(len(systematic) * arguments.share)),
        *(mutator.mutant(base, schema) for base, schema in picks),
    ]


def main():
    arguments = parse_arguments()
    crds = [crd.body for crd in load_bases(OBJECTS / "crds")]
    with ControlPlane(arguments.kubernetes_version, [PLUGINS_OFF], webhooks=True) as plane:
        server = Server(plane.api)
        version = server.minor_version
        print(f"seed {arguments.seed}, Kubernetes {version}")
        server.install(crds)
        with AdmissionView(plane) as view, ThreadPoolExecutor(max_workers=4) as workers:
            cases = make_cases(server, view, random.Random(arguments.seed), arguments)
            bodies = [case.body for case in cases]
            answers = list(workers.map(view.admitted_and_stored, bodies))
        if not harness.is_newest(server):  # GATED is for the newest.
            answers = [(admitted, None if admitted else stored) for admitted, stored in answers]
    families, counts = defaultdict(list), Counter()
    all_ours = our_defaults(arguments.filter, version, crds, bodies)
    for case, ours, answer in zip(cases, all_ours, answers, strict=True):
        for is_stored, theirs in zip((False, True), answer, strict=True):
            counts[is_stored] += theirs is not None
            for family, example in compare(case, ours, theirs, is_stored) if theirs else ():
                families[family].append(example)
    for family, examples in sorted(families.items()):
        print(f"{family} ({len(examples)})\n    {examples[0]}")
    print(
        f"{len(cases)} objects, {counts[False]} compared at admission and {counts[True]} after a dry run: "
        f"{len(families)} families of differences"
    )
    return 1 if families or not all(counts.values()) else 0


if __name__ == "__main__":
    sys.exit(main())
