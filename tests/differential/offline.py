"""kfast's side of the comparison."""

import json
import os
import subprocess
import tempfile
from collections import defaultdict

from server import Outcome, Verdict

# Each goes in a run of its own, since kfast applies them to the rest of an input.
ACTING_ON_OTHERS = {
    "CustomResourceDefinition",
    "LimitRange",
    "MutatingAdmissionPolicyBinding",
    "MutatingWebhookConfiguration",
    "Namespace",
    "PriorityClass",
    "ResourceQuota",
    "RuntimeClass",
    "ValidatingAdmissionPolicyBinding",
}


def judge_offline(kfast, version, bodies, crds=None, flags=()):
    """One verdict for each object, by itself, as the server's dry run gives it."""
    runs, verdicts = defaultdict(dict), {}
    for index, body in enumerate(bodies):
        runs[body["kind"] if body["kind"] in ACTING_ON_OTHERS else ""][index] = body
    for run in runs.values():
        verdicts.update(zip(run, _validate(kfast, version, list(run.values()), crds, flags), strict=True))
    return [verdicts[index] for index in range(len(bodies))]


def write_lines(file, bodies):
    file.writelines(json.dumps(body) + "\n" for body in bodies)
    file.flush()


def _validate(kfast, version, bodies, crds, flags):
    command = [kfast, "validate", "--kubernetes-version", version, "-o", "json", *flags]
    if crds and crds.is_dir():
        command += ["--crds", crds]
    with tempfile.NamedTemporaryFile("w", suffix=".json") as file:
        write_lines(file, bodies)
        result = subprocess.run(
            [*command, file.name], capture_output=True, env={**os.environ, "KUBECONFIG": os.devnull}
        )
    if result.returncode not in (0, 1):
        raise RuntimeError(f"kfast ended with {result.returncode}: {result.stderr.decode()[-2000:]}")
    verdicts = [Verdict(Outcome.ACCEPTED)] * len(bodies)
    for finding in reversed(json.loads(result.stdout)["findings"]):
        if finding["severity"] != "error":
            continue
        if finding.get("file") != file.name or not finding.get("line"):
            raise RuntimeError(f"an error that points at no object: {finding}")
        verdicts[finding["line"] - 1] = Verdict(Outcome.REFUSED, finding.get("field", ""), finding["message"])
    return verdicts
