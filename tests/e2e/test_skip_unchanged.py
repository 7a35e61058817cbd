"""--skip-unchanged leaves out a write only if the real server would change nothing for it."""

import copy
import json
import os
import random

import pytest
from samples import config_map, deployment, manifest, secret, service, widget, widget_crd
from workspace import wait_for

APPLY = "application/apply-patch+yaml"
ROUNDS = int(os.environ.get("KFAST_SEEDS", "12"))
TEXT = {"type": "string"}
WIDGET_FIELDS = {
    "size": {"type": "integer", "default": 1},
    "tags": {"type": "array", "items": TEXT, "x-kubernetes-list-type": "set"},
    "steps": {"type": "array", "items": TEXT},
    "notes": {"type": "object", "additionalProperties": TEXT},
    "whole": {"type": "object", "additionalProperties": TEXT, "x-kubernetes-map-type": "atomic"},
    "free": {"type": "object", "x-kubernetes-preserve-unknown-fields": True},
    "parts": {
        "type": "array",
        "x-kubernetes-list-type": "map",
        "x-kubernetes-list-map-keys": ["name"],
        "items": {"type": "object", "required": ["name"], "properties": {"name": TEXT, "value": TEXT}},
    },
}


def bases(group):
    web = deployment(
        "web",
        args=["a", "b"],
        env=[
            {"name": "A", "value": "1"},
            {"name": "B", "value": ""},
            {"name": "C", "valueFrom": {"fieldRef": {"fieldPath": "metadata.name"}}},
        ],
        ports=[{"containerPort": 80}, {"containerPort": 53, "protocol": "UDP"}],
        resources={"limits": {"cpu": "1000m", "memory": "1Gi"}},
        securityContext={"privileged": False},
    )
    web["spec"]["template"]["spec"] |= {"nodeSelector": {"disk": "ssd"}, "serviceAccountName": "web"}
    labelled = {"labels": {"a": "1", "b": "2"}, "annotations": {"c": "3"}, "finalizers": ["a.b/c", "a.b/d"]}
    policy = {"podSelector": {"matchLabels": {"a": "1"}}, "ingress": [{"ports": [{"port": 80}]}]}
    parts = [{"name": "a", "value": "1"}, {"name": "b"}]
    spec = {"size": 2, "tags": ["a", "b"], "steps": ["a", "b"], "notes": {"a": "1"}, "whole": {"a": "1"}}
    return [
        ("configmaps", config_map("map", labelled, a="1", b="<&>")),
        ("secrets", {**secret("login", a="1", b="2"), "data": {"c": "Mw=="}}),
        ("services", service("web", {"name": "a", "port": 80}, {"name": "b", "port": 81, "targetPort": "b"})),
        ("deployments", web),
        ("networkpolicies", manifest("networking.k8s.io/v1", "NetworkPolicy", "policy", spec=policy)),
        ("widgets", widget(group, "one", labelled, parts=parts, free={"a": {"b": [1], "c": "d"}}, **spec)),
    ]


def places(value, path=()):
    for key, inner in value.items() if isinstance(value, dict) else enumerate(value):
        if path + (key,) not in [("apiVersion",), ("kind",), ("metadata", "name")]:
            if key != "metadata" or path:
                yield value, key
            if isinstance(inner, dict | list):
                yield from places(inner, (*path, key))


def edited(document, rng):
    document = copy.deepcopy(document)
    if not (choices := list(places(document))):
        return document
    holder, key = rng.choice(choices)
    old = holder[key]
    if rng.random() < 0.3:
        del holder[key]
    elif isinstance(old, list):
        holder[key] = rng.choice([old[::-1], [], None])
    elif isinstance(old, dict):
        holder[key] = rng.choice([{}, None, {**old, "more": "1"}])
    else:
        others = (
            [not old] if isinstance(old, bool) else [old + 1, 0] if isinstance(old, int) else ["1", "x", ""]
        )
        holder[key] = rng.choice([*others, None])
    return document


class Case:
    def __init__(self, work, plural, document):
        self.work, self.document = work, document
        self.path = work.path(plural, document["metadata"]["name"], document["apiVersion"])

    def send(self, document, manager, kind=APPLY, query=""):
        force = "&force=true" if kind == APPLY else ""
        return self.work.plane.request(
            "PATCH", f"{self.path}?fieldManager={manager}{force}{query}", document, kind
        )

    def is_accepted(self):
        return self.send(self.document, "kubectl", query="&dryRun=All")[0] < 300

    def state(self):
        found = self.work.plane.request("GET", self.path)[1]
        entries = sorted(
            json.dumps({**one, "time": ""}, sort_keys=True) for one in found["metadata"]["managedFields"]
        )
        # Some kinds count a generation for each write of an empty list.
        ignored = {"resourceVersion": "", "generation": 0}
        return {**found, "metadata": {**found["metadata"], "managedFields": entries, **ignored}}


def apply_cases(work, cases, *flags):
    """The paths of those that were sent."""
    done = work.apply(
        *(case.document for case in cases),
        flags=["--server-side", "--force-conflicts", "-v1", *flags],
        status=None,
    )
    return {case.path for case in cases if f"{case.path}?" in done.stderr}


@pytest.mark.parametrize("was_client_side", [False, True])
def test_what_is_skipped_the_server_would_not_have_changed(work, was_client_side):
    group = f"{work.namespace}.example.com"
    work.apply(widget_crd(group, **WIDGET_FIELDS))
    work.wait_for_schema(f"{group}/v1")
    rng, cases = random.Random(int(was_client_side)), []
    for number in range(ROUNDS):
        for plural, base in bases(group):
            document = {
                **base,
                "metadata": {**base["metadata"], "name": f"{base['metadata']['name']}-{number}"},
            }
            cases.append(Case(work, plural, document))
    if was_client_side:
        work.apply(*(case.document for case in cases))
    apply_cases(work, cases)
    assert apply_cases(work, cases, "--skip-unchanged") == set()

    skipped_count = sent_count = 0
    for _ in range(4):
        for case in cases:
            earlier, step = (
                case.document,
                rng.choice(["edit", "edit", "apply by another", "patch by another"]),
            )
            if step == "edit":
                case.document = edited(earlier, rng)
                case.document = case.document if case.is_accepted() else earlier
            else:
                case.send(
                    edited(earlier, rng),
                    "another",
                    APPLY if "apply" in step else "application/merge-patch+json",
                )
        sent = apply_cases(work, cases, "--skip-unchanged")
        skipped = [(case, case.state()) for case in cases if case.path not in sent]
        apply_cases(work, cases)
        for case, state in skipped:
            assert case.state() == state, case.document
        skipped_count, sent_count = skipped_count + len(skipped), sent_count + len(sent)
    assert skipped_count > len(cases) / 2 and sent_count > len(cases)


def test_a_manifest_with_no_field_is_skipped_once_the_server_has_nothing_to_record(work):
    namespace = manifest("v1", "Namespace", f"{work.namespace}-bare")
    cases = [Case(work, "serviceaccounts", manifest("v1", "ServiceAccount", name)) for name in "abcd"]
    cases.append(Case(work, "namespaces", namespace))
    cases[-1].path = f"/api/v1/namespaces/{work.namespace}-bare"
    _, made_by_hand, once_labelled, client_side, bare_namespace = cases
    labels = {"labels": {"a": "1"}}
    work.create("serviceaccounts", manifest("v1", "ServiceAccount", "b", labels))
    work.apply(client_side.document)
    apply_cases(work, [cases[0], bare_namespace])
    once_labelled.send(manifest("v1", "ServiceAccount", "c", labels), "kubectl")

    def states():
        return [work.plane.request("GET", case.path)[1] for case in cases]

    sent = apply_cases(work, cases, "--skip-unchanged")
    assert sent == {once_labelled.path, client_side.path, bare_namespace.path}
    after = states()
    assert [one["metadata"].get("labels") for one in after[1:3]] == [{"a": "1"}, None]
    assert apply_cases(work, [cases[0], made_by_hand, bare_namespace], "--skip-unchanged") == set()
    apply_cases(work, cases)
    assert states() == after


def test_what_the_server_would_refuse_to_read_is_sent(work):
    group = f"{work.namespace}.example.com"
    items = {"type": "array", "items": {"type": "object", "properties": {"name": TEXT}}}
    work.apply(widget_crd(group, items=items, retired=TEXT))
    work.wait_for_schema(f"{group}/v1")
    web = deployment("web")
    web["spec"]["template"]["spec"]["tolerations"] = [{"key": "a"}]
    pairs = [
        (
            widget(group, "in-atomic", items=[{"name": "a"}]),
            widget(group, "in-atomic", items=[{"name": "a", "nmae": "b"}]),
        ),
        (widget(group, "retired", items=[], retired="1"), widget(group, "retired", items=[], retired="2")),
        (deployment("status"), {**deployment("status"), "status": {"bogus": 1}}),
        (web, copy.deepcopy(web)),
    ]
    pairs[-1][1]["spec"]["template"]["spec"]["tolerations"][0]["efect"] = "NoSchedule"
    work.apply(*(before for before, _ in pairs), flags=["--server-side"])
    work.apply(widget_crd(group, items=items))
    wait_for(
        lambda: "retired" not in json.dumps(work.plane.request("GET", f"/openapi/v3/apis/{group}/v1")[1])
    )
    for _, after in pairs:
        done = work.apply(after, flags=["--server-side", "--skip-unchanged"], status=1)
        assert done.stdout == ""


def test_a_change_that_leaves_the_own_fields_as_they_are_is_sent(work):
    group = f"{work.namespace}.example.com"
    work.apply(widget_crd(group, **WIDGET_FIELDS))
    work.wait_for_schema(f"{group}/v1")
    target = {
        "scaleTargetRef": {"apiVersion": "apps/v1", "kind": "Deployment", "name": "web"},
        "maxReplicas": 3,
    }
    scaler = manifest("autoscaling/v2", "HorizontalPodAutoscaler", "web", spec={**target, "metrics": []})
    cases = [
        Case(work, "widgets", widget(group, "one", size=1)),
        Case(work, "services", service("web", {"port": 80, "protocol": "TCP"})),
        Case(work, "horizontalpodautoscalers", scaler),
    ]
    apply_cases(work, cases)
    cases[0].document = widget(group, "one", size=1, tags=[], parts=[])
    cases[1].document = service("web", {"port": 80, "protocol": ""})
    in_v1 = {**scaler, "apiVersion": "autoscaling/v1", "spec": {"targetCPUUtilizationPercentage": 80}}
    assert Case(work, "horizontalpodautoscalers", in_v1).send(in_v1, "another")[0] == 200
    assert apply_cases(work, cases, "--skip-unchanged") == {case.path for case in cases}
    assert cases[0].state()["spec"] == {"size": 1, "tags": [], "parts": []}
    assert apply_cases(work, cases[:1], "--skip-unchanged") == set()
