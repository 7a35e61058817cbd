#!/usr/bin/python3
"""Damages valid objects at random, and compares kfast's offline verdicts with a real API server's.

Prints each family of disagreements. Exits with 1 on a false rejection, on a catch rate below --min-caught,
or if the newest server refuses a base object.
"""

import random
import re
import sys
import tempfile
from pathlib import Path

import harness  # First, since it finds scripts/lib.

# isort: split
import gates
from bases import OBJECTS, Case, load_bases
from edits import Editor
from mutations import Mutator, walk
from offline import judge_offline
from server import Outcome
from tally import Tally
from updates import Applier, compare_updates

# Mutants that the server accepts are damaged further in later rounds, which leads away from the bases.
ROUNDS = 5


def parse_arguments():
    parser = harness.new_parser(__doc__, "mutants", 2000)
    harness.add_tally_flags(parser)
    add = parser.add_argument
    add(
        "--objects",
        type=Path,
        default=OBJECTS,
        metavar="DIR",
        help="the base objects, with any CRDs in crds/",
    )
    add("--only", default="", metavar="REGEX", help="base files to use, by their path in that folder")
    add("--updates", action="store_true", help="store the bases, and compare both dry runs of apply instead")
    add(
        "--feature-gates",
        default="",
        metavar="A=true,...",
        help=f"for the server and kfast; '{gates.ALL}' is all that kfast knows, with the bases in gated/",
    )
    add("--save", type=Path, metavar="FILE", help="write the objects of all disagreements here")
    return parser.parse_args()


def without_field(body, field):
    """Removes the deepest part of the server's path `field` that `body` has. False if it has none."""
    parent, last, node = None, None, body
    for step in re.findall(r"[^.\[\]]+", field):
        if isinstance(node, list) and step.isdigit() and int(step) < len(node):
            step = int(step)
        elif not isinstance(node, dict) or step not in node:
            break
        parent, last, node = node, step, node[step]
    if parent is not None:
        del parent[last]
    return parent is not None


def backdated(server, base):
    """`base` without what an older server does not know or allow."""
    body = base.body if server.is_custom(base.body) else server.schema(base.body).pruned(base.body)
    for _ in range(20):
        verdict = server.judge(body)
        if verdict.outcome is Outcome.ACCEPTED or not without_field(body, verdict.field):
            break
    return Case(base.origin, body)


def usable_bases(server, bases):
    """The bases that the server accepts. Only an older server may refuse one."""
    is_newest = harness.is_newest(server)
    usable = []
    for base in bases:
        reason = "the server does not have this kind"
        if server.serves(base.body):
            base = base if is_newest else backdated(server, base)
            verdict = server.judge(base.body)
            if verdict.outcome is Outcome.ACCEPTED:
                usable.append(base)
                continue
            reason = f"{verdict.field}: {verdict.message}"
        print(f"{'BAD BASE' if is_newest else 'left out'} {base.origin} {base.kind}: {reason}")
    return usable, not is_newest or len(usable) == len(bases)


def compare_creates(server, rng, mutator, bases, arguments, tally):
    schemas = [server.schema(base.body) for base in bases]
    weights = [sum(1 for _ in walk(base.body)) ** 0.8 for base in bases]
    survivors = [[base] for base in bases]
    cases, verdicts = list(bases), server.judge_all([base.body for base in bases])
    for round_number in range(ROUNDS):
        picks = rng.choices(range(len(bases)), weights, k=(arguments.count + round_number) // ROUNDS)
        parents = [bases[i] if rng.random() < 0.5 else rng.choice(survivors[i]) for i in picks]
        mutants = [mutator.mutant(parent, schemas[i]) for i, parent in zip(picks, parents, strict=True)]
        answers = server.judge_all([mutant.body for mutant in mutants])
        for i, mutant, answer in zip(picks, mutants, answers, strict=True):
            if answer.outcome is Outcome.ACCEPTED:
                survivors[i].append(mutant)
        cases += mutants
        verdicts += answers
    bodies, flags = [case.body for case in cases], gates.kfast_flags(arguments.feature_gates)
    ours = judge_offline(arguments.kfast, server.minor_version, bodies, arguments.objects / "crds", flags)
    for comparison in zip(cases, verdicts, ours, strict=True):
        tally.add(*comparison)


def main():
    arguments = parse_arguments()
    tally = Tally()
    gated = arguments.feature_gates == gates.ALL
    arguments.feature_gates = gates.expand(arguments.feature_gates, arguments.kubernetes_version)
    with harness.running_server(arguments, gates.server_flags(arguments.feature_gates)) as (
        server,
        kubeconfig,
    ):
        server.install([crd.body for crd in load_bases(arguments.objects / "crds")])
        bases, bases_are_sound = usable_bases(server, load_bases(arguments.objects, arguments.only, gated))
        if not bases:
            sys.exit("there is no base object to damage")
        rng = random.Random(arguments.seed)
        mutator = (Editor if arguments.updates else Mutator)(rng, load_bases(arguments.objects, gated=gated))
        if arguments.updates:
            with tempfile.TemporaryDirectory() as folder:
                applier = Applier(
                    arguments.kfast, kubeconfig, folder, gates.kfast_flags(arguments.feature_gates)
                )
                compare_updates(server, applier, mutator, bases, arguments.count, tally)
        else:
            compare_creates(server, rng, mutator, bases, arguments, tally)
    tally.print_families(arguments.examples)
    tally.print_summary()
    if arguments.save:
        tally.save(arguments.save)
    return 0 if bases_are_sound and tally.passes(arguments.min_caught) else 1


if __name__ == "__main__":
    sys.exit(main())
