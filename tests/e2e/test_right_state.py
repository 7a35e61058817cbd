"""Objects end as the file says, also where a plain merge would leave something else."""

import copy
import json

import pytest
import samples
from workspace import words

APPS = "apps/v1"
MODES = pytest.mark.parametrize("flags", [[], ["--server-side"]], ids=["client-side", "server-side"])


def pod_spec_of(workload):
    spec = workload["spec"]
    return spec.get("jobTemplate", workload)["spec"]["template"]["spec"]


def apply_as(work, manager, path, manifest):
    """As a controller does it: kubectl and kfast would take over the client-side fields too."""
    address = f"{path}?fieldManager={manager}&force=true"
    status, answer = work.plane.request(
        "PATCH", address, manifest, content_type="application/apply-patch+yaml"
    )
    assert status == 200, answer


def cron_job(name):
    spec = {"schedule": "0 0 * * *", "jobTemplate": {"spec": samples.job(name)["spec"]}}
    return samples.manifest("batch/v1", "CronJob", name, spec=spec)


@MODES
@pytest.mark.parametrize("field", ["serviceAccountName", "serviceAccount"])
def test_removed_account_goes(work, flags, field):
    plain = [samples.deployment("web"), cron_job("web")]
    powerful = copy.deepcopy(plain)
    for one in powerful:
        pod_spec_of(one)[field] = "powerful"
    work.apply(*powerful, flags=flags)
    preview = work.kfast("diff", "-f", work.write("in.yaml", *plain), *flags, status=1).stdout
    assert preview.count(" serviceAccountName: powerful") == 2
    work.apply(*plain, flags=flags)
    for live in (work.get("deployments", "web", api=APPS), work.get("cronjobs", "web", api="batch/v1")):
        assert not {"serviceAccountName", "serviceAccount"} & set(pod_spec_of(live))


def test_second_name_of_an_account_causes_no_conflict_and_does_not_stay_in_silence(work):
    def web(account=None):
        one = samples.deployment("web")
        pod_spec_of(one).update({"serviceAccountName": account} if account else {})
        return one

    work.create("deployments", web("first"), api=APPS)
    work.kubectl("apply", "--server-side", "--force-conflicts", "-f", work.write("in.yaml", web("second")))
    assert work.apply(web("third"), flags=["--server-side"]).stderr == ""
    assert pod_spec_of(work.get("deployments", "web", api=APPS))["serviceAccount"] == "third"
    assert 'still run as the ServiceAccount "third"' in work.apply(web(), flags=["--server-side"]).stderr


def test_either_or_fields_are_restored_after_a_hand_edit(work):
    source = {"configMapKeyRef": {"name": "settings", "key": "host"}}
    env = [{"name": "A", "valueFrom": source}, {"name": "B", "value": "plain"}]
    web = samples.deployment("web", env=env, livenessProbe={"tcpSocket": {"port": 80}})
    budget = samples.manifest("policy/v1", "PodDisruptionBudget", "web", spec={"minAvailable": 1})
    work.apply(web, budget)
    before = pod_spec_of(work.get("deployments", "web", api=APPS))
    edited = samples.pod_spec(
        env=[{"name": "A", "value": "standby"}, {"name": "B", "valueFrom": source}],
        livenessProbe={"exec": {"command": ["true"]}},
    )
    work.patch("deployments", "web", {"spec": {"template": {"spec": edited}}}, APPS)
    work.patch(
        "poddisruptionbudgets", "web", {"spec": {"minAvailable": None, "maxUnavailable": 1}}, "policy/v1"
    )
    work.apply(web, budget, flags=["--dry-run=client"])
    work.apply(web, budget)
    assert pod_spec_of(work.get("deployments", "web", api=APPS)) == before
    assert work.get("poddisruptionbudgets", "web", api="policy/v1")["spec"] == {"minAvailable": 1}


def test_named_port_is_renumbered_in_a_created_object(work):
    def objects(number):
        web = samples.deployment("web", ports=[{"name": "http", "containerPort": number}])
        return samples.service("web", {"name": "http", "port": number}), web

    work.kubectl("create", "-f", work.write("old.yaml", *objects(80)))
    work.apply(*objects(8080))
    assert [port["port"] for port in work.get("services", "web")["spec"]["ports"]] == [8080]
    container = pod_spec_of(work.get("deployments", "web", api=APPS))["containers"][0]
    assert [port["containerPort"] for port in container["ports"]] == [8080]


def test_exported_manifest_can_be_tidied(work):
    group = f"{work.namespace}.example.com"
    exported = {"resourceVersion": "4711", "uid": "1b4e28ba-2fa1-11d2-883f-0016d3cca427", "generation": 3}
    work.apply(samples.widget_crd(group), samples.widget(group, "a", exported, size=1))
    uid = work.get("widgets", "a", api=f"{group}/v1")["metadata"]["uid"]
    work.apply(samples.widget(group, "a", size=2))
    live = work.get("widgets", "a", api=f"{group}/v1")
    assert (live["spec"], live["metadata"]["uid"]) == ({"size": 2}, uid)


@MODES
def test_aggregated_role_keeps_the_gathered_rules(work, flags):
    role = samples.manifest("rbac.authorization.k8s.io/v1", "ClusterRole", work.namespace)
    rules = [samples.rule("", "pods", "get")]
    ours = {**role, "aggregationRule": {"clusterRoleSelectors": [{"matchLabels": {"a": "b"}}]}, "rules": []}
    work.apply(ours, flags=flags)
    path = f"/apis/rbac.authorization.k8s.io/v1/clusterroles/{work.namespace}"
    apply_as(work, "clusterrole-aggregation-controller", path, {**role, "rules": rules})
    assert work.kfast("diff", "-f", "in.yaml", *flags).stdout == ""
    assert words(work.apply(ours, flags=flags)) == ["serverside-applied" if flags else "unchanged"]
    assert json.loads(work.kubectl("get", "-f", "in.yaml", "-o", "json").stdout)["rules"] == rules


def test_null_quantity_is_left_out_server_side(work):
    web = samples.deployment("web", resources={"limits": {"cpu": None, "memory": "1Gi"}})
    quota = samples.manifest("v1", "ResourceQuota", "quota", spec={"hard": {"pods": None, "cpu": "9"}})
    work.apply(web, quota, flags=["--server-side"])
    container = pod_spec_of(work.get("deployments", "web", api=APPS))["containers"][0]
    assert container["resources"] == {"limits": {"memory": "1Gi"}}
    assert work.get("resourcequotas", "quota")["spec"]["hard"] == {"cpu": "9"}


def without_history(listing):
    for one in listing["items"]:
        del one["metadata"]["resourceVersion"]
    return json.dumps(listing["items"], indent=1, sort_keys=True)


@pytest.mark.parametrize("manager", ["kubectl", "pipeline"])
def test_preview_of_a_first_server_side_apply_is_what_the_real_one_leaves(work, manager):
    group = f"{work.namespace}.example.com"
    text = {"type": "string"}
    work.apply(
        samples.widget_crd(group, a=text, b=text, c={**text, "default": "usual"}), flags=["--wait-ready"]
    )
    work.wait_for_schema(f"{group}/v1")
    env = [{"name": name, "value": "1"} for name in "AB"]
    limits = {"limits": {"cpu": "1"}}
    web = samples.deployment(
        "web", {"labels": {"a": "b"}}, 3, env=env, resources=limits, imagePullPolicy="Never"
    )
    pod_spec_of(web)["containers"].append({"name": "side", "image": "side:1"})
    pod_spec_of(web)["serviceAccountName"] = "powerful"
    ports = [{"name": "a", "port": 80}, {"name": "b", "port": 81}]
    work.apply(
        web,
        samples.service("web", *ports),
        samples.config_map("map", {"finalizers": ["example.com/a"]}, kept="1", gone="2", shared="3"),
        samples.secret("login", kept="1", gone="2"),
        samples.widget(group, "widget", a="1", b="2", c="3"),
    )
    apply_as(work, "other", work.path("configmaps", "map"), samples.config_map("map", shared="3"))
    work.patch("configmaps", "map", {"data": {"theirs": "4"}})
    web = samples.deployment("web", env=env[:1])
    del web["spec"]["replicas"]
    smaller = [web, samples.service("web", ports[0]), samples.config_map("map", kept="1")]
    work.write("in.yaml", *smaller, samples.secret("login", kept="1"), samples.widget(group, "widget", a="1"))

    flags = ["--server-side", f"--field-manager={manager}", "-f", "in.yaml"]
    assert '\n-  gone: "2"' in work.kfast("diff", *flags, status=1).stdout
    preview = json.loads(work.kfast("apply", *flags, "--dry-run=server", "-o", "json").stdout)
    real = json.loads(work.kfast("apply", *flags, "-o", "json").stdout)
    assert without_history(preview) == without_history(real)
    assert work.get("configmaps", "map")["data"] == {"kept": "1", "shared": "3", "theirs": "4"}
