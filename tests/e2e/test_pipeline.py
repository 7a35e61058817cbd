"""Everything around the apply: server-side, diff, prune, wait, delete and the report."""

import re

import pytest
import samples
from samples import config_map, deployment, manifest, widget, widget_crd
from workspace import wait_for, words


def outcomes(work):
    return [one["outcome"] for one in work.report()["objects"]]


def test_whole_life_of_a_set_as_a_user_who_is_no_administrator(work):
    group, api = f"{work.namespace}.example.com", f"{work.namespace}.example.com/v1"
    work.apply(config_map("bystander"))
    bystander = work.get("configmaps", "bystander")
    verbs = "get list watch create patch delete"
    kinds = {
        "": "configmaps secrets",
        "apps": "deployments",
        group: "widgets",
        "apiextensions.k8s.io": "customresourcedefinitions",
    }
    work.become_user_with(*(samples.rule(*kind, verbs) for kind in kinds.items()), cluster_wide=True)
    as_set = ["-n", work.namespace, "--prune", "--applyset=shop", "-f", "in.yaml"]

    work.write(
        "in.yaml",
        widget(group, "one", size=1),
        widget(group, "two"),
        config_map("settings"),
        deployment("web"),
        widget_crd(group),
    )
    assert work.kfast("diff", *as_set, status=1).stdout.count("\n+kind: ") == 5
    assert words(work.kfast("apply", *as_set)) == ["created"] * 5
    assert work.kfast("diff", *as_set).stdout == ""

    work.write("in.yaml", widget(group, "one", size=2), deployment("web"), widget_crd(group))
    preview = work.kfast("diff", *as_set, status=1).stdout
    assert "-  size: 1\n+  size: 2\n" in preview and preview.count("\n-kind: ") == 2
    foretold = work.kfast("apply", "--dry-run=server", *as_set).stdout.replace(" (server dry run)", "")
    assert work.kfast("apply", "--report=report.json", *as_set).stdout == foretold
    assert outcomes(work) == ["configured", "unchanged", "unchanged", "pruned", "pruned"]
    assert work.names("widgets", api=api) == ["one"]

    work.kfast("delete", "-f", "in.yaml", "-f", work.write("parent.yaml", manifest("v1", "Secret", "shop")))
    assert (
        work.get("widgets", api=api),
        work.names("deployments", api="apps/v1"),
        work.names("secrets"),
    ) == (None, [], [])
    assert work.get("configmaps")["items"] == [{key: bystander[key] for key in ("metadata", "data")}]


def test_applyset_passes_between_kubectl_and_kfast(work):
    as_set = ["apply", "-n", work.namespace, "--prune", "--applyset=shop", "-f", "in.yaml"]
    work.write("in.yaml", config_map("a"), config_map("b"), manifest("v1", "ServiceAccount", "c"))
    work.kubectl(*as_set, env={"KUBECTL_APPLYSET": "true"})
    work.write("in.yaml", config_map("a"), deployment("d"))
    assert words(work.kfast(*as_set)) == ["unchanged", "created", "pruned", "pruned"]
    work.write("in.yaml", config_map("a"))
    assert words(work.kubectl(*as_set, env={"KUBECTL_APPLYSET": "true"})) == ["unchanged", "pruned"]


def test_move_to_server_side_removes_fields_and_conflicts_only_with_others(work):
    flags = ["--server-side", "--report=report.json"]
    downward = [{"name": "POD", "valueFrom": {"fieldRef": {"fieldPath": "metadata.name"}}}]
    work.apply(deployment("web", env=downward), config_map("settings", old="1", kept="1"))
    objects = deployment("web", env=downward), config_map("settings", kept="1"), config_map("new")
    assert words(work.apply(*objects, flags=flags)) == ["serverside-applied"] * 3
    assert work.get("configmaps", "settings")["data"] == {"kept": "1"}
    work.patch("configmaps", "settings", {"data": {"kept": "theirs"}})
    assert "--force-conflicts" in work.apply(*objects, flags=flags, status=1).stderr
    assert outcomes(work)[1:] == ["failed", "unchanged"]
    work.apply(*objects, flags=[*flags, "--force-conflicts"])
    assert outcomes(work)[1:] == ["configured", "unchanged"]


def test_diff_equals_kubectls(work):
    def without_folders(done):
        return re.sub(r"(?m)^(diff -u -N|---|\+\+\+) .*/(\S+).*$", r"\1 \2", done.stdout)

    def env(names):
        return [{"name": name, "value": "same"} for name in names]

    work.apply(deployment("web", env=env("ABCDEFG")), config_map("a", one="1", two="2"), config_map("same"))
    work.write(
        "in.yaml",
        deployment("web", replicas=3, env=env("AXCDGEZ")),
        config_map("a", three="3"),
        config_map("same"),
    )
    assert without_folders(
        work.kfast("diff", "-f", "in.yaml", status=1, env={"PATH": ""})
    ) == without_folders(work.kubectl("diff", "-f", "in.yaml", status=1))
    external = {"KUBECTL_EXTERNAL_DIFF": work.script("show", 'ls "$1"; exit 1')}
    assert (
        work.kfast("diff", "-f", "in.yaml", env=external, status=1).stdout
        == work.kubectl("diff", "-f", "in.yaml", env=external, status=1).stdout
    )
    assert (
        work.kfast(
            "diff", "-f", work.write("bad.yaml", config_map("a"), config_map("Bad_Name")), status=2
        ).stdout
        == ""
    )


@pytest.mark.parametrize(
    "documents",
    [[config_map("kept"), config_map("Bad_Name")], [config_map("kept"), "a: b: c\n"], ["# empty\n"]],
)
def test_nothing_is_pruned_after_an_error_or_empty_input(work, documents):
    work.apply(config_map("old"))
    work.apply(*documents, flags=["-n", work.namespace, "--prune", "--all"], status=1)
    assert "old" in work.names("configmaps")


def test_prune_takes_only_what_was_applied_and_stays_in_its_namespace(work):
    labels = {"labels": {"set": work.namespace}}
    marked = {**labels, "annotations": {"kfast/server-side": "true"}}
    work.apply(
        config_map("old", labels),
        config_map("big", labels, large="x" * 300_000),
        manifest("v1", "Namespace", f"{work.namespace}-b", labels),
    )
    for created in (config_map("created", labels), config_map("inherited", marked)):
        work.plane.request("POST", work.path("configmaps"), created)
    done = work.apply(
        config_map("new", labels), flags=["-n", work.namespace, "--prune", "-l", f"set={work.namespace}"]
    )
    assert done.stdout == "configmap/new created\nconfigmap/big pruned\nconfigmap/old pruned\n"


def test_prune_spares_an_object_that_was_created_anew_since_it_was_listed(work, proxy):
    def replace_first(exchange):
        work.plane.request("DELETE", work.path("configmaps", "old"))
        work.plane.request("POST", work.path("configmaps"), config_map("old"))
        exchange.relay()

    work.apply(config_map("old"))
    proxy.on("DELETE", replace_first)
    assert (
        "not pruned"
        in work.apply(config_map("new"), flags=["-n", work.namespace, "--prune", "--all"], status=1).stderr
    )
    assert "old" in work.names("configmaps")


def test_delete_keeps_the_operator_until_its_resources_are_gone(work):
    group = f"{work.namespace}.example.com"
    work.apply(
        deployment("operator"),
        widget_crd(group),
        widget(group, "held", {"finalizers": ["example.com/clean"]}),
    )
    assert "example.com/clean" in work.kfast("delete", "--timeout=300ms", "-f", "in.yaml", status=1).stderr
    run = work.start("delete", "-v=1", "-f", "in.yaml")
    assert any("widgets?" in line for line in run.stderr)
    assert work.names("deployments", api="apps/v1") == ["operator"]
    work.patch("widgets", "held", {"metadata": {"finalizers": None}}, api=f"{group}/v1")
    lines = work.finish(run).stdout.splitlines()
    assert (
        lines[0] == f'deployment.apps "operator" deleted from {work.namespace} namespace' and len(lines) == 3
    )


def test_delete_of_a_missing_object(work):
    work.write("in.yaml", config_map("missing"))
    assert 'configmaps "missing" not found' in work.kfast("delete", "-f", "in.yaml", status=1).stderr
    assert work.kfast("delete", "--ignore-not-found", "-f", "in.yaml").stdout == ""


@pytest.mark.parametrize("verbs", ["get create list watch", "get create"])
def test_wait_ready_ends_when_the_status_says_so(work, verbs):
    work.become_user_with(samples.rule("apps", "deployments", verbs))
    run = work.start("apply", "--wait-ready", "-f", work.write("in.yaml", deployment("web")))
    assert run.stdout.readline() == "deployment.apps/web created\n"
    counts = dict.fromkeys(
        ["observedGeneration", "replicas", "updatedReplicas", "readyReplicas", "availableReplicas"], 1
    )
    assert run.poll() is None
    work.patch("deployments", "web/status", {"status": counts}, api="apps/v1")
    work.finish(run)


def test_wait_ready_fails_early_and_says_what_is_not_ready(work):
    run = work.start(
        "apply",
        "--wait-ready",
        "--timeout=1h",
        "-f",
        work.write("in.yaml", deployment("web"), samples.job("migrate")),
    )
    wait_for(lambda: work.get("deployments", "web", api="apps/v1"))
    stuck = {"type": "Progressing", "status": "False", "reason": "ProgressDeadlineExceeded"}
    work.patch(
        "deployments",
        "web/status",
        {"status": {"observedGeneration": 1, "conditions": [stuck]}},
        api="apps/v1",
    )
    stderr = work.finish(run, status=1).stderr
    assert "Deployment/web: will not become ready" in stderr and "Job/migrate: not ready" in stderr


def test_terminal_shows_the_wait_a_summary_and_colour(work):
    arguments = ["apply", "--wait-ready", "--timeout=1s", "-f", work.write("in.yaml", samples.job("migrate"))]
    shown = work.on_terminal(*arguments, status=1)
    assert "waiting for Job/migrate" in shown and "1 created" in shown and "\x1b[31m" in shown
    assert not re.search(r"\x1b\[\d+m", work.on_terminal(*arguments, status=1, env={"NO_COLOR": "1"}))
    piped = work.kfast(*arguments, status=1)
    assert "\x1b" not in piped.stderr and piped.stderr.endswith(
        "in.yaml:1:1: Job/migrate: not ready when the timeout passed: 0 of 1 completions\n"
    )


def test_report_has_position_outcome_and_error(work):
    work.apply(config_map("good"), config_map("Bad_Name"), flags=["--report=report.json"], status=1)
    report = work.report()
    good, bad = report["objects"]
    assert (report["formatVersion"], report["command"], report["succeeded"]) == (1, "apply", False)
    place = {"file": "in.yaml", "line": 1, "column": 1, "namespace": work.namespace}
    assert good == {**place, "apiVersion": "v1", "kind": "ConfigMap", "name": "good", "outcome": "created"}
    assert (bad["line"], bad["outcome"]) == (8, "failed") and "Bad_Name" in bad["error"]


def test_delete_waits_once_for_an_object_that_is_named_twice(work):
    work.apply(config_map("held", {"finalizers": ["example.com/clean"]}))
    run = work.start("delete", "--timeout=1m", "-f", "in.yaml,in.yaml")
    assert run.stdout.readline() == run.stdout.readline()
    work.patch("configmaps", "held", {"metadata": {"finalizers": None}})
    work.finish(run)


def test_diff_shows_a_binding_whose_role_is_new(work):
    rbac = "rbac.authorization.k8s.io"
    work.become_user_with(samples.rule(rbac, "roles rolebindings", "get create"))
    binding = manifest(
        f"{rbac}/v1", "RoleBinding", "reader", roleRef={"apiGroup": rbac, "kind": "Role", "name": "reader"}
    )
    work.write("in.yaml", binding, manifest(f"{rbac}/v1", "Role", "reader"))
    assert work.kfast("diff", "-f", "in.yaml", status=1).stdout.count("\n+kind: ") == 2
