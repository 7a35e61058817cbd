"""The edges of the server's rules, from testdata/rules: kfast and a real server must both give each verdict.

A document there has a `base` object and changes to it, `accepted` or `refused` under the field to blame.
A change is a JSON merge patch, except that a map in place of a list changes the list's first item.
`<a*64>` stands for 64 times `a`. Two keys of a change are not part of it:
  $minors  the versions 1.x that refuse it, if not all do
  $live    in updates.yaml, a change that makes the live object out of the base
"""

import json
import re
import subprocess
import uuid
from dataclasses import dataclass
from pathlib import Path

import pytest
import yaml
from kubernetes_tools import DEFAULT_VERSION

RULES = Path(__file__).parents[2] / "testdata" / "rules"
NEWEST = int(DEFAULT_VERSION.split(".")[1])
MINORS = range(30, NEWEST + 1)


@dataclass
class Case:
    live: dict
    change: dict
    field: str | None
    since: int
    refused_by: list

    @property
    def body(self):
        return changed(self.live, self.change)

    def __str__(self):
        return f"{self.live['kind']} with {json.dumps(self.change)[:200]}"


def changed(value, change):
    if not isinstance(change, dict):
        return change
    if isinstance(value, list):
        return [changed(value[0], change)]
    value = value if isinstance(value, dict) else {}
    merged = value | {key: changed(value.get(key), part) for key, part in change.items()}
    return {key: part for key, part in merged.items() if part is not None}


def load_cases(*names):
    for name in names:
        text = re.sub(r"<(\w)\*(\d+)>", lambda m: m[1] * int(m[2]), (RULES / f"{name}.yaml").read_text())
        for document in yaml.load_all(text, yaml.CSafeLoader):
            base = changed({"metadata": {"name": "a"}}, document["base"])
            for field, changes in {None: document.get("accepted", []), **document.get("refused", {})}.items():
                for change in changes:
                    refused_by = change.pop("$minors", MINORS if field else [])
                    live = changed(base, change.pop("$live", {}))
                    yield Case(live, change, field, document.get("since", MINORS[0]), refused_by)


CREATES = list(load_cases("network", "config", "cluster"))
UPDATES = list(load_cases("updates"))


def collection_of(plane, body, namespace="default"):
    prefix = f"/apis/{body['apiVersion']}" if "/" in body["apiVersion"] else "/api/v1"
    resource = next(r for r in plane.request("GET", prefix)[1]["resources"] if r["kind"] == body["kind"])
    return (
        f"{prefix}/namespaces/{namespace}/{resource['name']}"
        if resource["namespaced"]
        else f"{prefix}/{resource['name']}"
    )


@pytest.mark.parametrize("minor", MINORS)
def test_validate_blames_the_right_field(kfast_binary, minor):
    cases = [case for case in CREATES if case.since <= minor]
    result = subprocess.run(
        [kfast_binary, "validate", "--kubernetes-version", f"1.{minor}", "-o", "json", "-f", "-"],
        input="\n".join(json.dumps(case.body) for case in cases),
        capture_output=True,
        text=True,
    )
    errors = [f for f in json.loads(result.stdout)["findings"] if f["severity"] == "error"]
    for line, case in enumerate(cases, 1):
        fields = [error["field"] for error in errors if error["line"] == line]
        assert bool(fields) == (minor in case.refused_by), f"{case}: {fields}"
        # Older versions may refuse for another reason: that they do not know a field yet.
        if fields and minor == max(case.refused_by):
            assert case.field in fields, str(case)


def test_the_server_gives_the_same_verdicts(plane):
    for case in CREATES:
        path = f"{collection_of(plane, case.live)}?dryRun=All&fieldValidation=Strict"
        status, answer = plane.request("POST", path, case.body)
        assert (status not in (200, 201, 409)) == (NEWEST in case.refused_by), (
            f"{case}: {answer.get('message')}"
        )


def test_both_dry_runs_of_an_update_give_the_same_verdicts(plane, kfast_binary, tmp_path):
    def apply(body, dry_run):
        command = [kfast_binary, "apply", "--kubeconfig", plane.kubeconfig, "--cache-dir", tmp_path]
        return subprocess.run(
            [*command, f"--dry-run={dry_run}", "-f", "-"],
            input=json.dumps(body),
            capture_output=True,
            text=True,
        )

    for case in UPDATES:
        name = case.live["metadata"]["name"] = f"rule-{uuid.uuid4().hex[:8]}"
        path = f"{collection_of(plane, case.live)}/{name}"
        assert apply(case.live, "none").returncode == 0, str(case)
        try:
            ours, theirs = apply(case.body, "client"), apply(case.body, "server")
        finally:
            plane.request("PATCH", path, {"metadata": {"finalizers": None}}, "application/merge-patch+json")
            plane.request("DELETE", path)
        assert ours.returncode == theirs.returncode == bool(case.field), (
            f"{case}: {ours.stderr}{theirs.stderr}"
        )
        assert not case.field or f": {case.field}: " in ours.stderr, f"{case}: {ours.stderr}"
