"""Seeded admission policies, judged by `validate --given` and by a real server. KFAST_SEEDS asks for more."""

import json
import os
import random
import subprocess
from collections import Counter, defaultdict

import policies
import pytest
from control_plane import ADMIT_ACCOUNTS, ControlPlane
from server import Server
from workspace import wait_for

SEEDS = range(int(os.environ.get("KFAST_SEEDS", "1")))
NAMESPACES, OBJECTS, UPDATES = 40, 10, 3
FLAGS = [
    ADMIT_ACCOUNTS,
    "--feature-gates=MutatingAdmissionPolicy=true",
    f"--runtime-config={policies.GROUP}/v1beta1=true",
]
EVERYTHING = {
    "apiGroups": ["*"],
    "apiVersions": ["*"],
    "operations": ["CREATE", "UPDATE"],
    "resources": ["*"],
}


@pytest.fixture(scope="module")
def server():
    with ControlPlane(flags=FLAGS) as plane:
        started = Server(plane.api)
        started.install([policies.CRD])
        yield started


def path_of(server, body):
    return f"{server._collection(body)}/{body['metadata']['name']}"


def create(server, body):
    status, answer = server.api.request("POST", server._collection(body), body)
    assert status == 201, answer
    return answer


def only_for(name, kind, label, spec, binding):
    """A policy and its binding for the objects that have a label."""
    version = "v1" if kind == "Validating" else "v1beta1"
    head = {"apiVersion": f"{policies.GROUP}/{version}", "metadata": {"name": name}}
    match = {"resourceRules": [EVERYTHING], **label}
    return [
        {**head, "kind": f"{kind}AdmissionPolicy", "spec": {"matchConstraints": match, **spec}},
        {**head, "kind": f"{kind}AdmissionPolicyBinding", "spec": {"policyName": name, **binding}},
    ]


def wait_for_policies(server, name):
    """Admission learns of policies in the order of their writes, so it waits for one more of each kind."""
    label = {"objectSelector": {"matchLabels": {"probe": name}}}
    patch = {"expression": "Object{data: {'seen': 'yes'}}"}
    mutations = [{"patchType": "ApplyConfiguration", "applyConfiguration": patch}]
    mutation = {"reinvocationPolicy": "Never", "mutations": mutations}
    refusal = {"validations": [{"expression": "!has(object.data)", "message": "both are in force"}]}
    # These stay. Once no policy takes ConfigMaps, the server stops watching them for good.
    for spec in (mutation, refusal):
        spec["paramKind"] = {"apiVersion": "v1", "kind": "ConfigMap"}
    for body in only_for(name, "Mutating", label, mutation, {}):
        create(server, body)
    for body in only_for(name, "Validating", label, refusal, {"validationActions": ["Deny"]}):
        create(server, body)
    probe = {"apiVersion": "v1", "kind": "ConfigMap", "metadata": {"name": "a", "labels": {"probe": name}}}
    wait_for(lambda: "both are in force" in server.judge(probe).message)


def populate(server, rng, prefix, make_policy):
    """What the cluster then holds, and each write to try with the server's status and answer."""
    given, bound, writes = [policies.CRD], [], []
    for namespace in (f"{prefix}-{index}" for index in range(NAMESPACES)):
        metadata = {"name": namespace, "labels": {"tier": rng.choice(["front", "back"])}}
        stored = [
            {"apiVersion": "v1", "kind": "Namespace", "metadata": metadata},
            *policies.parameters(namespace),
        ]
        # The name of a token's volume is random.
        account = {
            "metadata": {"name": "default", "namespace": namespace},
            "automountServiceAccountToken": False,
        }
        stored.append({"apiVersion": "v1", "kind": "ServiceAccount", **account})
        objects = [policies.random_object(rng, namespace, f"o-{index}") for index in range(OBJECTS)]
        given += [create(server, body) for body in stored + objects[:UPDATES]]
        for body in objects[:UPDATES]:
            body["metadata"]["labels"] |= policies.random_labels(rng)
        writes += [(body, index < UPDATES) for index, body in enumerate(objects)]
        bound += [body for name in rng.choice(["a", "a", "ab"]) for body in make_policy(rng, namespace, name)]
    for body in bound:
        create(server, body)
    wait_for_policies(server, prefix)
    tried = [(body, *dry_run(server, body, is_update)) for body, is_update in writes]
    for body in bound:
        server.api.request("DELETE", path_of(server, body))
    return given + bound, tried


def dry_run(server, body, is_update):
    if not is_update:
        return server.api.request("POST", f"{server._collection(body)}?dryRun=All", body)
    patch = {"metadata": {"labels": body["metadata"]["labels"]}}
    return server.api.request(
        "PATCH", f"{path_of(server, body)}?dryRun=All", patch, "application/merge-patch+json"
    )


def findings_by_line(kfast, folder, given, bodies):
    for name, contents in (("given.json", given), ("input.json", bodies)):
        (folder / name).write_text("".join(json.dumps(body) + "\n" for body in contents))
    command = [
        kfast,
        "validate",
        "--kubernetes-version=1.34",
        "-o",
        "json",
        "--given",
        "given.json",
        "input.json",
    ]
    done = subprocess.run(
        command, cwd=folder, capture_output=True, env={**os.environ, "KUBECONFIG": os.devnull}
    )
    assert done.returncode in (0, 1), done.stderr
    found = defaultdict(list)
    for finding in json.loads(done.stdout)["findings"]:
        if not finding["message"].startswith(("its Pods", "for its Pods")):
            found[finding["line"] - 1].append(finding)
    return found


def compare(found, tried):
    """Fails on a wrong verdict. What kfast says that it has not checked is only counted."""
    tally, wrong = Counter(), []
    for index, (body, status, answer) in enumerate(tried):
        is_refused = any(finding["severity"] == "error" for finding in found[index])
        if not is_refused and any(finding["rule"] == "not-checked" for finding in found[index]):
            tally["not checked"] += 1
        elif is_refused == (status >= 300):
            tally["refused" if is_refused else "accepted"] += 1
        else:
            ours = [finding["message"] for finding in found[index]]
            where = "{namespace}/{name}".format(**body["metadata"])
            wrong.append(f"{body['kind']} {where}: server {status} {answer.get('message')}; kfast {ours}")
    print(dict(tally))
    assert not wrong, "\n".join(wrong)
    assert tally["refused"] > 5 and tally["accepted"] > 100 and tally["not checked"] < len(tried) / 10, tally


@pytest.mark.parametrize("seed", SEEDS)
def test_validating_policies_agree_with_the_server(server, kfast_binary, tmp_path, seed):
    given, tried = populate(server, random.Random(seed), f"v{seed}", policies.validating_policy)
    compare(findings_by_line(kfast_binary, tmp_path, given, [body for body, _, _ in tried]), tried)


def demand_for(answer):
    """A policy that refuses one object unless it comes out as it did on the server."""
    metadata = answer["metadata"]
    parts = {f"metadata.?{key}": metadata.get(key) for key in ("labels", "finalizers")}
    parts |= {f"?{key}": answer.get(key) for key in ("data", "spec")}
    validations = [
        {"expression": f"object.{path}.orValue(null) == {json.dumps(value)}"} for path, value in parts.items()
    ]
    match = {
        "resourceRules": [{**EVERYTHING, "resourceNames": [metadata["name"]]}],
        "namespaceSelector": {"matchLabels": {policies.NAME_LABEL: metadata["namespace"]}},
    }
    name = "{namespace}-{name}".format(**metadata)
    return only_for(name, "Validating", match, {"validations": validations}, {"validationActions": ["Deny"]})


@pytest.mark.parametrize("seed", SEEDS)
def test_mutating_policies_give_the_servers_object(server, kfast_binary, tmp_path, seed):
    given, tried = populate(server, random.Random(seed), f"m{seed}", policies.mutating_policy)
    # The server adds to Jobs and Services when it stores them.
    kept = [
        answer for _, status, answer in tried if status < 300 and answer["kind"] not in ("Job", "Service")
    ]
    given += [body for answer in kept for body in demand_for(answer)]
    compare(findings_by_line(kfast_binary, tmp_path, given, [body for body, _, _ in tried]), tried)
