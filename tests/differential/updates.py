"""Compares `apply --dry-run=client` with `--dry-run=server` on changes to objects that exist."""

import re
import subprocess
import tempfile
from itertools import groupby

from bases import Case, copy_of
from offline import write_lines
from server import Outcome, Verdict


class Applier:
    def __init__(self, kfast, kubeconfig, cache, flags):
        self._command = [kfast, "apply", "--kubeconfig", kubeconfig, "--cache-dir", cache, *flags]

    def apply(self, bodies, dry_run="none"):
        """One verdict for each object."""
        with tempfile.NamedTemporaryFile("w", suffix=".json") as file:
            write_lines(file, bodies)
            command = [*self._command, f"--dry-run={dry_run}", "-f", file.name]
            result = subprocess.run(command, capture_output=True, text=True)
        if "not applied" in result.stderr:
            # The run ended early, which says nothing of the other objects.
            if len(bodies) == 1:
                return [Verdict.refusal("", result.stderr)]
            half = len(bodies) // 2
            return self.apply(bodies[:half], dry_run) + self.apply(bodies[half:], dry_run)
        error = rf"^{re.escape(file.name)}:(\d+):\d+: (?!warning: |note: )(?:\S+/\S*: )?(?:(\S+): )?(.*)"
        errors = re.findall(error, result.stderr, re.MULTILINE)
        if result.returncode != (1 if errors else 0):
            raise RuntimeError(f"kfast ended with {result.returncode}: {result.stderr[-2000:]}")
        verdicts = [Verdict(Outcome.ACCEPTED)] * len(bodies)
        for line, field, message in reversed(errors):
            verdicts[int(line) - 1] = Verdict.refusal(field, message)
        return verdicts


def _can_be_stored(body):
    # The server would call the Service of an APIService, and its discovery would go stale.
    return "name" in body["metadata"] and not (body["kind"] == "APIService" and "service" in body["spec"])


def store_bases(server, applier, bases):
    """Creates each base, in a namespace of its own so that no quota or limit touches another."""
    placed = []
    for base in bases:
        if not _can_be_stored(base.body):
            continue
        body = copy_of(base.body)
        if server.is_namespaced(body):
            body["metadata"]["namespace"] = namespace = f"differential-{len(placed)}"
            server.store({"apiVersion": "v1", "kind": "Namespace", "metadata": {"name": namespace}})
        placed.append(Case(base.origin, body))
    verdicts = applier.apply([base.body for base in placed])
    for base, verdict in zip(placed, verdicts, strict=True):
        if verdict.outcome is not Outcome.ACCEPTED:
            print(f"left out {base.origin} {base.kind}: {verdict.field}: {verdict.message}")
    return [
        base for base, verdict in zip(placed, verdicts, strict=True) if verdict.outcome is Outcome.ACCEPTED
    ]


def _identity(body):
    metadata = body.get("metadata")
    return (metadata.get("name"), metadata.get("namespace")) if isinstance(metadata, dict) else None


def _is_crd(case):
    return case.kind == "CustomResourceDefinition"


def _compare_run(applier, cases, tally):
    bodies = [case.body for case in cases]
    for comparison in zip(
        cases, applier.apply(bodies, "server"), applier.apply(bodies, "client"), strict=True
    ):
        tally.add(*comparison)


def compare_updates(server, applier, mutator, bases, count, tally):
    """A run names each object once, so it takes one mutant of every base."""
    bases = store_bases(server, applier, bases)
    schemas = [server.schema(base.body) for base in bases]
    while count > 0 and bases:
        pairs = [(base, mutator.mutant(base, schema)) for base, schema in zip(bases, schemas, strict=True)]
        mutants = [mutant for base, mutant in pairs if _identity(mutant.body) == _identity(base.body)][:count]
        # CRDs go in a run of their own, lest a damaged one judge the others.
        for _, run in groupby(sorted(mutants, key=_is_crd), _is_crd):
            _compare_run(applier, list(run), tally)
        count -= len(mutants)
