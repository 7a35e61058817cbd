"""kfast delete, and the flags that shape a delete."""

import pytest
import samples
from samples import config_map, deployment, manifest, owned_by, widget, widget_crd
from workspace import wait_for


def test_operator_stays_until_the_resources_that_go_with_a_crd_are_gone(work):
    group = f"{work.namespace}.example.com"
    work.apply(widget_crd(group), widget(group, "unnamed", {"finalizers": ["example.com/clean"]}))
    work.apply(deployment("operator"), widget_crd(group))
    assert "left in place" in work.kfast("delete", "--timeout=500ms", "-f", "in.yaml", status=1).stderr
    assert work.names("deployments", api="apps/v1") == ["operator"]
    run = work.start("delete", "-v=1", "-f", "in.yaml")
    assert any("customresourcedefinitions?" in line for line in run.stderr)
    work.patch("widgets", "unnamed", {"metadata": {"finalizers": None}}, api=f"{group}/v1")
    work.finish(run)
    assert work.names("deployments", api="apps/v1") == []


@pytest.mark.parametrize(
    ("api_version", "kind", "is_gone"),
    [
        ("gone.example.com/v1", "Widget", True),
        ("{group}/v1", "Queue", True),
        ("{group}/v1", "Widgte", False),
        ("{group}/v9", "Widget", False),
        ("apps/v1", "Deploymnet", False),
        ("app/v1", "Deployment", False),
    ],
)
def test_unknown_kind_counts_as_gone_only_if_it_is_no_slip(work, api_version, kind, is_gone):
    group = f"{work.namespace}.example.com"
    work.apply(widget_crd(group), widget(group, "one"))
    wait_for(lambda: work.kfast("delete", "--dry-run=client", "-f", "in.yaml", status=None).returncode == 0)
    work.write("in.yaml", manifest(api_version.format(group=group), kind, "one"))
    done = work.kfast("delete", "--ignore-not-found", "-f", "in.yaml", status=int(not is_gone))
    assert ("warning" in done.stderr) == is_gone
    work.kfast("delete", "-f", "in.yaml", status=1)


def test_selector_lets_a_missing_object_pass_as_in_kubectl(work):
    command = [
        "delete",
        "-l",
        "app=shop",
        "-f",
        work.write("in.yaml", config_map("a", {"labels": {"app": "shop"}})),
    ]
    for tool in (work.kubectl, work.kfast):
        tool(*command)
        tool(*command, "--ignore-not-found=false", status=1)


@pytest.mark.parametrize("answer", ["y\n", " Y\n", "yes\n", "n\n", ""])
@pytest.mark.parametrize("mode", ["none", "server"])
def test_prompt_of_kuberc_is_kubectls(work, answer, mode):
    ask = {"command": "delete", "options": [{"name": "interactive", "default": "true"}]}
    work.write(
        ".kube/kuberc",
        {"apiVersion": "kubectl.config.k8s.io/v1beta1", "kind": "Preference", "defaults": [ask]},
    )

    def result_of(tool):
        work.apply(config_map("a"), deployment("web"))
        return tool("delete", f"--dry-run={mode}", "-f", "in.yaml", stdin=answer).stdout, work.names(
            "configmaps"
        )

    assert result_of(work.kfast) == result_of(work.kubectl)


@pytest.mark.parametrize("cascade", ["background", "foreground", "orphan"])
def test_cascade_decides_what_becomes_of_dependents(live, cascade):
    live.apply(config_map("owner"))
    metadata = owned_by(live.get("configmaps", "owner"))
    metadata["ownerReferences"][0]["blockOwnerDeletion"] = True
    live.create("configmaps", config_map("child", {**metadata, "finalizers": ["example.com/hold"]}))
    # The garbage collector must have heard of the child.
    live.create(
        "configmaps",
        config_map("marker", owned_by({**config_map("x"), "metadata": {"name": "x", "uid": "0"}})),
    )
    wait_for(lambda: live.get("configmaps", "marker") is None)
    flags = [f"--cascade={cascade}", f"--timeout={'1s' if cascade == 'foreground' else '1m'}"]
    done = live.kfast("delete", *flags, "-f", "in.yaml", status=int(cascade == "foreground"))
    assert ("foregroundDeletion" in done.stderr) == (cascade == "foreground")
    sign = "ownerReferences" if cascade == "orphan" else "deletionTimestamp"
    wait_for(lambda: (sign in live.get("configmaps", "child")["metadata"]) == (cascade != "orphan"))


@pytest.mark.parametrize(
    ("flags", "seconds"), [([], 30), (["--grace-period=7"], 7), (["--now"], 1), (["--grace-period=0"], 1)]
)
def test_grace_period_reaches_the_pod(work, flags, seconds):
    work.apply(manifest("v1", "Pod", "pod", spec={**samples.pod_spec(), "nodeName": "nowhere"}))
    work.kfast("delete", "--wait=false", *flags, "-f", "in.yaml")
    assert work.get("pods", "pod")["metadata"]["deletionGracePeriodSeconds"] == seconds
    assert "force deleted" in work.kfast("delete", "--force", "-f", "in.yaml").stdout
    assert work.names("pods") == []
