"""Admission: where its settings come from, and what it says of the Pods that workloads will make."""

import json

import pytest
from samples import claim, config_map, deployment, job, manifest, pod_spec, secret
from workspace import wait_for

REGISTRATION = "admissionregistration.k8s.io/v1"
BASELINE = {"pod-security.kubernetes.io/enforce": "baseline"}
PRIVILEGED = {"securityContext": {"privileged": True}}


def namespace(name, labels=None):
    return manifest("v1", "Namespace", name, {"labels": labels or {}})


def pod(name, metadata=None, **container):
    return manifest("v1", "Pod", name, metadata, spec=pod_spec(**container))


def quota(**hard):
    return manifest("v1", "ResourceQuota", "team", spec={"hard": hard})


def limit_range(**item):
    return manifest("v1", "LimitRange", "limits", spec={"limits": [{"type": "Container", **item}]})


def rule(group, resource):
    return {"apiGroups": [group], "apiVersions": ["v1"], "operations": ["*"], "resources": [resource]}


def policy(name, expression, resource="configmaps", group="", parameter=None, selector=None):
    """With its binding."""
    spec = {
        "matchConstraints": {"resourceRules": [rule(group, resource)], "namespaceSelector": selector or {}},
        "validations": [{"expression": expression, "message": "not as agreed"}],
    }
    binding = {"policyName": name, "validationActions": ["Deny"]}
    if parameter:
        spec["paramKind"] = {"apiVersion": "v1", "kind": parameter["kind"]}
        binding["paramRef"] = {"name": parameter["metadata"]["name"], "parameterNotFoundAction": "Allow"}
    return [
        manifest(REGISTRATION, "ValidatingAdmissionPolicy", name, spec=spec),
        manifest(REGISTRATION, "ValidatingAdmissionPolicyBinding", name, spec=binding),
    ]


def reading(key, source="configMapKeyRef", name="settings", **reference):
    return {"env": [{"name": "A", "valueFrom": {source: {"name": name, "key": key, **reference}}}]}


def summary(findings):
    return [(one["severity"], one["name"], one["rule"]) for one in findings]


def validate(work, *documents, given=(), flags=(), status=0):
    if given:
        flags = [*flags, "--given", work.write("given.yaml", *given)]
    done = work.kfast("validate", "-o", "json", *flags, work.write("in.yaml", *documents), status=status)
    return json.loads(done.stdout)["findings"]


def check_first(work, *documents, flags=(), status=0):
    work.apply(*documents, flags=["--check-first", "--report=report.json", *flags], status=status)
    return [one for one in work.report()["findings"] if one["rule"] != "unfinished"]


@pytest.fixture
def own_policy(work):
    """Installs policies that judge only the workspace's namespace, and removes them afterwards."""
    selector = {"matchLabels": {"kubernetes.io/metadata.name": work.namespace}}

    def install(expression, **more):
        objects = policy(work.namespace, expression, selector=selector, **more)
        work.kfast("apply", "-f", work.write("policy.yaml", *objects))

    yield install
    work.kfast("delete", "-f", "policy.yaml")


@pytest.mark.parametrize("is_piped", [False, True])
def test_a_namespace_binds_its_pods_wherever_it_stands(work, is_piped):
    filler = [config_map(f"m{i}", key="x" * 40_000) for i in range(8)]
    name = work.write(
        "in.yaml", pod("a", {"namespace": "shop"}, **PRIVILEGED), *filler, namespace("shop", BASELINE)
    )
    text = (work.dir / name).read_text()
    done = work.kfast("validate", "--summary", "-" if is_piped else name, stdin=text, status=1)
    assert ":11:7: Pod/a: spec.containers[0].securityContext.privileged" in done.stdout
    assert "9 valid, 1 invalid" in done.stdout


def test_a_policy_binds_only_what_follows_it(work):
    documents = [config_map("before"), *policy("p", "false"), config_map("after")]
    assert summary(validate(work, *documents, status=1)) == [("error", "after", "admission-policy")]


def test_a_limit_range_binds_what_stands_before_it_unless_a_gatekeeper_is_between(work):
    greedy = pod("a", resources={"limits": {"memory": "2Gi"}})
    limits = limit_range(max={"memory": "1Gi"})
    assert {one["rule"] for one in validate(work, greedy, limits, status=1)} == {"limit-range"}
    assert validate(work, greedy, *policy("p", "true"), limits) == []


def test_a_default_limit_below_a_request_makes_the_pod_invalid(work):
    modest = pod("a", resources={"requests": {"cpu": "2"}})
    (finding,) = validate(work, modest, given=[limit_range(default={"cpu": "1"})], status=1)
    assert finding["field"] == "spec.containers[0].resources.requests.cpu" and finding["line"] == 11


def test_given_objects_are_not_judged_and_n_places_the_input(work):
    listed = {"apiVersion": "v1", "kind": "List", "items": [namespace("shop", BASELINE), pod("Bad_Name")]}
    assert validate(work, pod("a", **PRIVILEGED), given=[listed]) == []
    found = validate(work, pod("a", **PRIVILEGED), given=[listed], flags=["-n", "shop"], status=1)
    assert summary(found) == [("error", "a", "pod-security")]
    assert "--given" in work.kfast("validate", "--given=nowhere", "in.yaml", status=2).stderr


def test_an_object_that_is_given_too_is_judged_as_an_update(work):
    given = [
        *policy("p", "oldObject == null || oldObject.data.key == object.data.key"),
        config_map("a", key="1"),
    ]
    assert validate(work, config_map("a", key="1", more="x"), config_map("b", key="2"), given=given) == []
    assert summary(validate(work, config_map("a", key="2"), given=given, status=1)) == [
        ("error", "a", "admission-policy")
    ]


@pytest.mark.parametrize(
    ("workload", "path"),
    [
        (deployment("a", **PRIVILEGED), "spec.template"),
        (job("a", **PRIVILEGED), "spec.template"),
        (
            manifest(
                "batch/v1",
                "CronJob",
                "a",
                spec={"schedule": "@daily", "jobTemplate": {"spec": job("a", **PRIVILEGED)["spec"]}},
            ),
            "spec.jobTemplate.spec.template",
        ),
    ],
)
def test_pods_that_will_be_refused_are_a_note_or_under_will_run_an_error(work, workload, path):
    given = [namespace("default", {**BASELINE, "pod-security.kubernetes.io/warn": "privileged"})]
    (note,) = validate(work, workload, given=given, flags=["--warnings-as-errors"])
    assert (note["severity"], note["field"]) == (
        "note",
        f"{path}.spec.containers[0].securityContext.privileged",
    )
    assert validate(work, workload, given=given, flags=["--will-run"], status=1) == [
        {**note, "severity": "error"}
    ]


def test_a_policy_for_pods_sees_a_controllers_pod(work):
    owned = "object.metadata.ownerReferences[0].kind == 'ReplicaSet'"
    owned += " && 'pod-template-hash' in object.metadata.labels"
    given = policy("p", f"{owned} && object.spec.containers[0].imagePullPolicy == 'IfNotPresent'", "pods")
    found = validate(
        work, deployment("a"), deployment("b", image="b"), deployment("c", replicas=0, image="c"), given=given
    )
    assert summary(found) == [("note", "b", "admission-policy")]


def test_a_quota_counts_replicas_and_claims_and_only_what_a_change_adds(work):
    def small(name, replicas):
        return deployment(name, replicas=replicas, resources={"requests": {"cpu": "1"}})

    team = quota(**{"requests.cpu": "4", "requests.storage": "3Gi"})
    assert summary(validate(work, team, small("a", 3), small("b", 2), small("c", 1))) == [
        ("note", "b", "resource-quota")
    ]
    assert summary(validate(work, team, claim("a", size="2Gi"), claim("b", size="2Gi"), status=1)) == [
        ("error", "b", "resource-quota")
    ]
    stateful = {**small("s", 4), "kind": "StatefulSet"}
    stateful["spec"]["volumeClaimTemplates"] = [claim("data")]
    assert summary(validate(work, team, stateful)) == [("note", "s", "resource-quota")]

    given = [
        {
            **team,
            "status": {"hard": team["spec"]["hard"], "used": {"requests.cpu": "3", "requests.storage": "0"}},
        },
        small("a", 3),
    ]
    assert validate(work, small("a", 4), given=given) == []
    assert summary(validate(work, small("a", 5), given=given)) == [("note", "a", "resource-quota")]


def test_a_missing_key_is_found_only_where_it_is_certain(work):
    known = [config_map("settings", LOG_LEVEL="info"), secret("login", password="canary")]
    filled_later = {**config_map("bundle", {"annotations": {"inject": "true"}}), "data": {}}
    found = validate(
        work,
        deployment("typo", **reading("LOG_LEVL")),
        deployment("secret", **reading("pasword", "secretKeyRef", "login")),
        deployment("fine", **reading("password", "secretKeyRef", "login")),
        deployment("optional", **reading("other", optional=True)),
        deployment("unknown", **reading("other", name="elsewhere")),
        deployment("elsewhere", {"namespace": "other"}, **reading("other")),
        deployment("later", **reading("ca.crt", name="bundle")),
        *known,
        filled_later,
    )
    assert summary(found) == [("note", "typo", "missing-reference"), ("note", "secret", "missing-reference")]
    assert found[0]["hint"] == "did you mean LOG_LEVEL?" and "canary" not in json.dumps(found)
    assert (
        validate(work, deployment("a", **reading("old")), known[0], given=[config_map("settings", old="1")])
        == []
    )


def test_a_webhook_that_might_repair_an_object_turns_errors_into_warnings(work):
    hook = {"name": "fix.example.com", "rules": [rule("", "pods")]}
    given = [
        namespace("default", BASELINE),
        manifest(REGISTRATION, "MutatingWebhookConfiguration", "m", webhooks=[hook]),
    ]
    (finding,) = validate(work, pod("a", **PRIVILEGED), given=given)
    assert finding["severity"] == "warning" and "fix.example.com" in finding["hint"]
    assert summary(validate(work, pod("a", imagee="b"), config_map("Bad"), given=given, status=1)) == [
        ("error", "a", "unknown-field"),
        ("error", "Bad", "invalid-value"),
    ]


def test_check_first_goes_by_the_clusters_settings_and_judges_only_what_it_would_write(work, own_policy):
    work.apply(config_map("old", size="9"), config_map("bounds", size="5"))
    own_policy("int(object.data.size) <= int(params.data.size)", parameter=config_map("bounds"))
    wait_for(
        lambda: work.apply(config_map("new", size="9"), flags=["--dry-run=server"], status=None).returncode
    )
    documents = [config_map("old", size="9"), config_map("fine", size="1"), config_map("new", size="9")]
    assert summary(check_first(work, *documents, status=1)) == [("error", "new", "admission-policy")]
    assert "fine" not in work.names("configmaps")
    assert check_first(work, *documents[:2]) == []

    work.apply(*documents[:2], flags=["--dry-run=client", "-v=1"])
    for flags in ([], ["--dry-run=client"]):
        log = work.apply(*documents[:2], flags=[*flags, "-v=1"]).stderr
        assert "configmaps" in log and "limitranges" not in log and "admissionpolicies" not in log


def test_check_first_finds_what_keeps_pods_from_starting(live):
    live.apply(config_map("settings", extra="1"))
    live.patch("configmaps", "settings", {"data": {"theirs": "1"}})
    needy = deployment("needy", envFrom=[{"secretRef": {"name": "login"}}], **reading("nothing"))
    needy["spec"]["template"]["spec"].update(
        serviceAccountName="robot",
        priorityClassName="urgent",
        volumes=[{"name": "v", "persistentVolumeClaim": {"claimName": "data"}}],
    )
    documents = [
        config_map("settings", extra="1"),
        needy,
        deployment("fine", **reading("theirs")),
        claim("c", storageClassName="fast"),
    ]
    found = check_first(live, *documents, flags=["--will-run"], status=1)
    assert [one["message"].split('"')[1] for one in found] == [
        "login",
        "settings",
        "robot",
        "urgent",
        "data",
        "fast",
    ]
    assert live.names("deployments", api="apps/v1") == []
    assert {one["severity"] for one in check_first(live, *documents)} == {"note"}
    assert "--check-first" in live.apply(needy, flags=["--will-run"], status=1).stderr


def test_check_first_refuses_a_namespace_that_does_not_exist(work):
    lost = config_map("b", {"namespace": f"{work.namespace}-next"})
    assert summary(check_first(work, config_map("a"), lost, status=1)) == [
        ("error", "b", "missing-reference")
    ]
    assert check_first(work, lost, namespace(f"{work.namespace}-next")) == []


def test_check_first_names_what_it_may_not_read_and_goes_on(work):
    work.become_user_with({"apiGroups": ["apps"], "resources": ["deployments"], "verbs": ["*"]})
    (note,) = check_first(
        work, deployment("a", **reading("key")), flags=["--will-run", "--warnings-as-errors"]
    )
    assert note["rule"] == "not-checked"
    assert all(
        name in note["message"] for name in ("configmaps", "limitranges", "validatingadmissionpolicies")
    )


def test_exported_settings_serve_offline_and_hold_no_secret(work, own_policy):
    work.apply(secret("bounds", size="canary"), limit_range(max={"memory": "1Gi"}))
    own_policy("params.data.size != ''", parameter=secret("bounds"))
    work.kfast("schemas", "export", "--admission", "saved")
    saved = (work.dir / "saved/admission.json").read_text()
    assert {"LimitRange", "ValidatingAdmissionPolicy"} <= {one["kind"] for one in json.loads(saved)["items"]}
    assert '"kind":"Secret","metadata"' not in saved and "canary" not in saved and "Y2FuYXJ5" not in saved
    greedy = pod("a", resources={"limits": {"memory": "2Gi"}})
    for flag in ("--schemas=saved", "--given=saved"):
        found = validate(work, greedy, config_map("b"), flags=[flag, "-n", work.namespace], status=1)
        assert set(summary(found)) == {("error", "a", "limit-range"), ("note", "b", "not-checked")}


def test_a_faulty_given_object_does_not_excuse_the_input(work):
    faulty = deployment("a", imagePullPolicy="Daily")
    assert summary(validate(work, faulty, given=[faulty], status=1)) == [("error", "a", "unsupported-value")]
    assert "held no object" in work.kfast("validate", "--given=-", "in.yaml", stdin="", status=2).stderr


def test_quotas_count_an_object_once_and_free_what_scales_to_zero(work):
    assert validate(work, pod("a"), pod("a"), given=[quota(pods="1")]) == []
    found = validate(
        work,
        pod("a", more=1),
        pod("b"),
        given=[quota(pods="1")],
        flags=["--ignore-rule=unknown-field"],
        status=1,
    )
    assert summary(found) == [("error", "b", "resource-quota")]
    full = {**quota(pods="3"), "status": {"hard": {"pods": "3"}, "used": {"pods": "3"}}}
    switched = [
        config_map("settings"),
        deployment("blue", replicas=0, **reading("gone")),
        deployment("green", replicas=3),
    ]
    assert validate(work, *switched, given=[full, deployment("blue", replicas=3)], flags=["--will-run"]) == []


def test_will_run_fails_for_a_name_that_is_too_long(work):
    stateful = {**deployment("a" * 60), "kind": "StatefulSet"}
    assert [one["rule"] for one in validate(work, stateful, flags=["--will-run"], status=1)] == [
        "name-too-long"
    ]


def test_check_first_refuses_a_pod_without_its_class(work):
    urgent = manifest("v1", "Pod", "a", spec={**pod_spec(), "priorityClassName": "nowhere"})
    assert summary(check_first(work, config_map("b"), urgent, status=1)) == [
        ("error", "a", "missing-reference")
    ]
    assert work.names("configmaps") == []
