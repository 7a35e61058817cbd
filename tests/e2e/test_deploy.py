"""A set's life under deploy: its members, the checks before any write, prune, and its removal."""

import json
from pathlib import Path

import pytest
import yaml
from samples import (
    annotated,
    autoscaler,
    claim,
    config_map,
    deployment,
    frozen_map,
    manifest,
    rule,
    secret,
    service,
    widget,
    widget_crd,
)
from workspace import wait_for

APPS = {"api": "apps/v1"}
ALL_VERBS = "get list watch create patch delete"
KEEP = {"annotations": {"helm.sh/resource-policy": "keep"}}
NO_WAIT = {"annotations": {"kfast/wait": "false"}}
RBAC = "rbac.authorization.k8s.io"


def versions(work, *plurals):
    return {
        item["metadata"]["uid"]: item["metadata"]["resourceVersion"]
        for one in plurals
        for item in work.get(one)["items"]
    }


def image(work, name):
    return work.get("deployments", name, **APPS)["spec"]["template"]["spec"]["containers"][0]["image"]


@pytest.mark.parametrize("mode", [[], ["--server-side"]], ids=["client", "server"])
def test_whole_life_as_a_user_who_is_no_administrator(live, kubelet, mode):
    live.become_user_with(
        rule("", "configmaps secrets services", ALL_VERBS),
        rule("apps", "deployments", ALL_VERBS),
    )
    first = [config_map("old"), config_map("settings", mode="a"), service("web"), deployment("web")]
    lines = live.deploy(*first, flags=mode).stdout.splitlines()
    assert lines[:3] == ["Plan: 4 to create.", "[apply]", "configmap/old created"]
    assert lines[-1].startswith("Result: shop is deployed after") and lines[-1].endswith(": 4 created.")
    assert live.get("deployments", "web", **APPS)["status"]["availableReplicas"] == 1

    before = versions(live, "configmaps", "services")
    assert live.deploy(*first, flags=mode).stdout.endswith(": 4 unchanged.\n")
    assert versions(live, "configmaps", "services") == before

    second = [config_map("settings", mode="b"), service("web"), deployment("web", image="app:2")]
    assert "[prune]\nconfigmap/old pruned\n" in live.deploy(*second, flags=mode).stdout
    assert [(one["name"], one["outcome"], one["phase"]) for one in live.report()["objects"]] == [
        ("settings", "configured", "apply"),
        ("web", "unchanged", "apply"),
        ("web", "configured", "apply"),
        ("old", "pruned", "prune"),
    ]

    broken = [config_map("settings", mode="c"), config_map("new"), deployment("web", image="app:missing")]
    done = live.deploy(*broken, flags=[*mode, "--timeout=3s"], status=1)
    assert done.stdout.endswith("Result: shop failed, and was rolled back.\n"), done.stderr
    assert (image(live, "web"), live.get("configmaps", "new")) == ("app:2", None)
    live.kfast("plan", *live.as_set(*second), *mode)

    live.kfast("delete", "--applyset=shop")
    assert [live.names(one) for one in ("configmaps", "secrets", "services")] == [
        ["kube-root-ca.crt"],
        [],
        [],
    ]
    assert live.names("deployments", **APPS) == []


def test_a_set_brings_its_namespace_and_its_removal_leaves_nothing(live):
    name, group = live.namespace + "-own", f"{live.namespace}.example.com"
    documents = [
        widget(group, "one", NO_WAIT),
        config_map("here"),
        config_map("there", {"namespace": live.namespace}),
        widget_crd(group),
        manifest("v1", "Namespace", name),
    ]
    done = live.deploy(*documents, flags=["-n", name])
    assert f"[prepare]\nnamespace/{name} created\n" in done.stdout
    preview = live.kfast("delete", "--applyset=shop", "-n", name, "--dry-run")
    done = live.kfast("delete", "--applyset=shop", "-n", name)
    assert done.stdout == preview.stdout.replace(" (dry run)", "") and "warning" not in done.stderr
    assert len(done.stdout.splitlines()) == 6
    assert live.plane.request("GET", f"/api/v1/namespaces/{name}")[0] == 404
    assert live.get("configmaps", "there") is None
    assert "there is no ApplySet" in live.kfast("delete", "--applyset=shop", "-n", name, status=1).stderr
    live.kfast("delete", "--applyset=shop", "-n", name, "--ignore-not-found")


def test_apply_and_diff_take_a_namespace_for_the_parent(work):
    name = work.namespace + "-own"
    flags = ["--prune", "--applyset=shop", f"--applyset-namespace={name}"]
    own = manifest("v1", "Namespace", name)
    work.apply(own, config_map("a"), config_map("b", {"namespace": name}), flags=flags)
    assert "-  name: a" in work.kfast("diff", *flags, "-f", work.write("in.yaml", own), status=1).stdout
    assert work.apply(own, flags=flags).stdout.count(" pruned") == 2
    assert work.deploy(own, flags=["-n", name]).stdout.endswith(": 1 unchanged.\n")


def test_it_takes_over_what_apply_made_but_not_another_sets(work):
    work.kubectl("apply", "-f", work.write("in.yaml", config_map("a", old="1")))
    work.deploy(config_map("a", new="1"), config_map("b"))
    assert work.get("configmaps", "a")["data"] == {"new": "1"}
    other = ["deploy", "other", "-f", work.write("other.yaml", config_map("c"), config_map("a", new="2"))]
    done = work.kfast(*other, status=1)
    assert "other.yaml:8" in done.stderr and "--adopt" in done.stderr
    assert (work.names("configmaps"), work.names("secrets")) == (["a", "b"], ["shop"])
    work.kfast("plan", *other[1:], status=2)
    work.kfast(*other, "--adopt")
    work.deploy(config_map("b"))
    assert work.get("configmaps", "a")["data"] == {"new": "2"}


@pytest.mark.parametrize(
    ("faulty", "cause"),
    [
        (deployment("web", imagee="a"), "unknown field"),
        ("kind: [", "syntax"),
        (config_map("far", {"namespace": "nowhere"}), "does not exist"),
        (frozen_map("frozen", "b"), "immutable"),
        (annotated(deployment("web", imagee="a"), {"helm.sh/hook": "pre-rollback"}), "unknown field"),
        (annotated(config_map("b"), {"argocd.argoproj.io/sync-wave": "first"}), "not a whole number"),
        (annotated(config_map("b"), {"helm.sh/hook": "pre-instal"}), "is none of pre-install"),
        (
            annotated(config_map("b"), {"config.kubernetes.io/depends-on": "/Namespace/nowhere"}),
            "neither in the input",
        ),
    ],
)
def test_a_fault_stops_it_before_any_write(work, faulty, cause):
    work.apply(frozen_map("frozen", "a"))
    done = work.deploy(config_map("a"), faulty, status=1)
    assert cause in done.stderr + json.dumps(work.report()) and "in.yaml:" in done.stderr
    assert done.stdout.endswith("Result: shop was not deployed.\n")
    assert (work.names("configmaps"), work.names("secrets")) == (["frozen"], [])


def test_all_missing_rights_are_named_at_once(work):
    work.deploy(config_map("old"), config_map("changed"), service("same"))
    work.become_user_with(rule("", "configmaps services", "get list create"))
    before = versions(work, "configmaps", "secrets")
    documents = [
        config_map("changed", key="2"),
        service("same"),
        deployment("web"),
        manifest("v1", "Namespace", "new"),
    ]
    work.deploy(*documents, status=1)
    assert [
        one["message"].removeprefix("it is forbidden for you to ").split(" in the")[0]
        for one in work.report()["findings"]
        if one["rule"] == "missing-right"
    ] == [
        "delete, patch configmaps",
        "create, get, list, patch deployments.apps",
        "create, get, list, patch namespaces",
        "create, get, patch secrets",
    ]
    assert versions(work, "configmaps", "secrets") == before


@pytest.mark.parametrize("own_resources", ["roles", "secrets"], ids=["parent too", "members"])
def test_rights_that_the_input_grants_do_not_stop_it(work, own_resources):
    work.become_user_with(
        rule(RBAC, "roles rolebindings", ALL_VERBS + " bind escalate"), rule("", own_resources, ALL_VERBS)
    )
    role = manifest(f"{RBAC}/v1", "Role", "writer", rules=[rule("", "configmaps secrets", ALL_VERBS)])
    binding = manifest(
        f"{RBAC}/v1", "RoleBinding", "writer", roleRef={"apiGroup": RBAC, "kind": "Role", "name": "writer"}
    )
    for_another = {**binding, "subjects": [{"kind": "User", "name": "another"}]}
    assert "forbidden for you" in work.deploy(role, for_another, config_map("a"), status=1).stderr
    work.deploy(role, {**binding, "subjects": [{"kind": "User", "name": work.namespace}]}, config_map("a"))
    assert work.names("configmaps") == ["a"]


def test_dry_run_prints_the_plan_and_fail_on_stops_a_run(work):
    work.deploy(config_map("a"), deployment("web", NO_WAIT))
    before = versions(work, "configmaps", "secrets")
    planned = work.kfast("plan", *work.as_set(config_map("a", key="2")), status=1).stdout
    assert work.deploy(config_map("a", key="2"), flags=["--dry-run"]).stdout.startswith(planned)
    assert [one["outcome"] for one in work.report()["objects"]] == ["configured", "pruned"]
    done = work.deploy(config_map("a", key="2"), flags=["--fail-on=downtime"], status=2)
    assert "downtime for Deployment/web" in done.stderr and "faults" not in done.stderr
    assert versions(work, "configmaps", "secrets") == before


def test_data_stays_a_member_until_its_loss_is_allowed(work):
    work.deploy(config_map("a"), claim("data", NO_WAIT), secret("kept", KEEP, key="1"))
    assert "PersistentVolumeClaim/data: not pruned" in work.deploy(config_map("a")).stderr
    done = work.kfast("delete", "--applyset=shop")
    assert "records the members that stay" in done.stderr
    assert (work.names("configmaps"), work.names("secrets")) == ([], ["kept", "shop"])
    assert "deletionTimestamp" not in work.get("persistentvolumeclaims", "data")["metadata"]
    work.kfast("delete", "--applyset=shop", "--allow-data-loss", "--wait=false")
    assert "deletionTimestamp" in work.get("persistentvolumeclaims", "data")["metadata"]
    assert work.names("secrets") == ["kept"]


def test_a_slip_in_the_flags_prunes_nothing(work):
    documents = [config_map("a", {"labels": {"tier": "web"}}), config_map("b")]
    work.deploy(*documents)
    assert "only -l leaves it out" in work.deploy(*documents, flags=["-l", "tier=web"]).stderr
    work.write("app/a.yaml", documents[0])
    work.write("app/more/b.yaml", documents[1])
    assert "give -R" in work.kfast("deploy", "shop", "-f", "app", status=1).stderr
    assert "no object" in work.deploy(status=1).stderr
    assert work.names("configmaps") == ["a", "b"]


def test_create_only_and_recreate(work):
    def documents(value):
        return [
            annotated(config_map("once", key=value), {"kustomize.toolkit.fluxcd.io/ssa": "IfNotPresent"}),
            annotated(frozen_map("anew", value), {"kapp.k14s.io/update-strategy": "fallback-on-replace"}),
        ]

    work.deploy(*documents("1"))
    work.deploy(*documents("2"))
    assert [work.get("configmaps", name)["data"]["key"] for name in ("once", "anew")] == ["1", "2"]
    kept = annotated(documents("2")[1], KEEP["annotations"])
    work.deploy(kept)
    done = work.deploy({**kept, "data": {"key": "3"}}, flags=["--allow-data-loss"], status=1)
    assert "marked to keep" in done.stderr


@pytest.mark.parametrize("mode", [[], ["--server-side"]], ids=["client", "server"])
@pytest.mark.parametrize("has_scaled", [True, False])
def test_replicas_are_left_to_the_autoscaler(work, mode, has_scaled):
    def count():
        return work.get("deployments", "web", **APPS)["spec"]["replicas"]

    work.deploy(deployment("web", NO_WAIT, replicas=3), flags=mode)
    work.apply(autoscaler("web"))
    if has_scaled:
        work.patch("deployments", "web/scale", {"spec": {"replicas": 7}}, **APPS)
    wanted = count()
    work.deploy(deployment("web", NO_WAIT, replicas=2, image="app:2"), flags=mode)
    assert (count(), image(work, "web")) == (wanted, "app:2")
    without = deployment("web", NO_WAIT)
    del without["spec"]["replicas"]
    assert "replicas" not in work.kfast("plan", *work.as_set(without), *mode, status=1).stdout
    work.deploy(without, autoscaler("web"), flags=mode)
    assert count() == wanted
    work.deploy(deployment("web", NO_WAIT, replicas=2), flags=[*mode, *["--force-conflicts"] * len(mode)])
    assert count() == 2


def test_the_stored_format_is_read_and_written(work):
    sample = yaml.safe_load((Path(__file__).parents[2] / "testdata/deploy/parent-format-1.yaml").read_text())
    work.deploy(config_map("a"))
    stored = work.get("secrets", "shop")["metadata"]["annotations"]
    assert stored == {
        key: value for key, value in sample["metadata"]["annotations"].items() if "lock" not in key
    }
    work.patch("secrets", "shop", {"metadata": {"annotations": sample["metadata"]["annotations"]}})
    assert (
        "held by ci, process 4711 on runner-3"
        in work.deploy(config_map("a"), flags=["--timeout=1ms"], status=1).stderr
    )
    work.patch("secrets", "shop", {"metadata": {"annotations": {"kfast/format-version": "2"}}})
    assert "later kfast" in work.deploy(config_map("a"), status=1).stderr


def test_a_terminal_shows_the_wait_and_ends_with_the_result(live, kubelet):
    shown = live.on_terminal(
        "deploy", *live.as_set(deployment("web", image="endless")), "--timeout=1s", "--no-rollback", status=1
    )
    assert "\r\x1b[K0 of 1 done; waiting for Deployment/web" in shown
    assert "left as it is" in shown.splitlines()[-1]
    kubelet.is_healed = True
    wait_for(lambda: live.get("deployments", "web", **APPS)["status"].get("availableReplicas"))


def test_a_role_that_grants_too_much_and_a_conflict_are_found_before_any_write(work):
    work.deploy(config_map("a"), flags=["--server-side"])
    work.patch("configmaps", "a", {"data": {"key": "by hand"}})
    work.become_user_with(rule("", "configmaps secrets", ALL_VERBS), rule(RBAC, "roles", ALL_VERBS))
    role = manifest(f"{RBAC}/v1", "Role", "greedy", rules=[rule("", "pods", "create")])
    before = versions(work, "configmaps", "secrets")
    done = work.deploy(config_map("a", key="2"), config_map("b"), role, flags=["--server-side"], status=1)
    assert "--force-conflicts" in done.stderr and "only rights that you have" in done.stderr
    assert done.stdout.startswith("Plan: 2 refused, 1 to create.")
    assert versions(work, "configmaps", "secrets") == before


def test_a_sets_removal_checks_its_rights_first(work):
    work.deploy(config_map("a"), service("web"))
    work.become_user_with(rule("", "configmaps secrets", ALL_VERBS), rule("", "services", "list"))
    assert "to delete services" in work.kfast("delete", "--applyset=shop", status=1).stderr
    assert work.names("configmaps") == ["a"]


def test_a_create_only_object_becomes_a_member_unless_it_was_made_by_hand(work):
    work.apply(config_map("applied"))
    work.create("configmaps", config_map("by-hand"))
    marks = {"kapp.k14s.io/update-strategy": "skip"}
    work.deploy(*(annotated(config_map(name, key="2"), marks) for name in ("applied", "by-hand")))
    assert {one["data"]["key"] for one in work.get("configmaps")["items"]} == {"value"}
    work.kfast("delete", "--applyset=shop")
    assert work.names("configmaps") == ["by-hand"]


def test_a_replaced_workload_keeps_its_autoscalers_count(work):
    web = annotated(deployment("web", NO_WAIT), {"kustomize.toolkit.fluxcd.io/force": "enabled"})
    work.deploy(web, autoscaler("web"))
    work.patch("deployments", "web/scale", {"spec": {"replicas": 6}}, **APPS)
    assert "replaced" in work.deploy({**web, "spec": deployment("other")["spec"]}, autoscaler("web")).stderr
    assert work.get("deployments", "web", **APPS)["spec"]["replicas"] == 6


@pytest.mark.parametrize("empty", [{}, None])
def test_empty_annotations_are_no_change_server_side(live, kubelet, empty):
    web = deployment("web", {"annotations": empty})
    live.deploy(web, flags=["--server-side"])
    live.kfast("plan", *live.as_set(web), "--server-side")
    assert live.deploy(web, flags=["--server-side"]).stdout.endswith(": 1 unchanged.\n")
