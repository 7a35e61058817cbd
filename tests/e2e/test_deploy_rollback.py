"""What a deploy puts back after a failure."""

import pytest
from samples import (
    annotated,
    autoscaler,
    claim,
    config_map,
    deployment,
    frozen_map,
    helm_hook,
    manifest,
    secret,
    service,
    short_job,
    widget,
    widget_crd,
)
from workspace import wait_for

APPS = {"api": "apps/v1"}
NO_WAIT = {"annotations": {"kfast/wait": "false"}}
RECREATE = {"kustomize.toolkit.fluxcd.io/force": "enabled"}
# It fails at once, after all else has been written.
DOOMED = annotated(
    config_map("doomed"), {"argocd.argoproj.io/sync-wave": "9", "kfast/ready-when": "data.key == 'never'"}
)
QUICKLY = ["--timeout=200ms"]


def state(work, plural, **api):
    def without_bookkeeping(item):
        metadata = {
            key: value
            for key, value in item["metadata"].items()
            if key not in ("resourceVersion", "generation")
        }
        metadata["managedFields"] = sorted(
            ({**one, "time": ""} for one in metadata["managedFields"]), key=str
        )
        return {**item, "metadata": metadata}

    return {item["metadata"]["name"]: without_bookkeeping(item) for item in work.get(plural, **api)["items"]}


def everything(work):
    secrets = state(work, "secrets")
    secrets.pop("shop", None)
    return [state(work, "configmaps"), state(work, "services"), state(work, "deployments", **APPS), secrets]


@pytest.mark.parametrize("mode", [[], ["--server-side", "--force-conflicts"]], ids=["client", "server"])
def test_all_is_as_it_was_with_fixes_by_hand_and_owners(work, mode):
    large = "x" * 300_000
    first = [
        config_map("settings", mode="a", gone="1"),
        config_map("left"),
        config_map("large", text=large),
        secret("login", password="first-secret"),
        service("web"),
        deployment("web", NO_WAIT, env=[{"name": "A", "value": "1"}]),
    ]
    work.apply(config_map("taken-over"))
    work.deploy(*first, flags=mode)
    work.patch("configmaps", "settings", {"data": {"mode": "by hand", "extra": "1"}})
    before = everything(work)
    second = [
        config_map("settings", {"labels": {"new": "1"}}, mode="b"),
        config_map("large", text=large + "y"),
        config_map("new"),
        config_map("taken-over", key="2"),
        secret("login", password="second-secret"),
        service("web", {"port": 81}),
        deployment("web", NO_WAIT, replicas=2, image="app:2"),
    ]
    done = work.deploy(*second, DOOMED, flags=[*mode, *QUICKLY], status=1)
    assert everything(work) == before
    assert "-secret" not in done.stdout + done.stderr
    report = work.report()
    assert report["result"] == "rolled-back"
    assert {(one["name"], one["outcome"]) for one in report["rollback"]} >= {
        ("settings", "configured"),
        ("new", "deleted"),
    }
    work.deploy(*second, flags=mode)
    assert work.get("configmaps", "settings")["data"] == {"mode": "b", "extra": "1"}


def test_a_failed_first_install_leaves_nothing_but_data(live):
    name = live.namespace + "-own"
    own = manifest("v1", "Namespace", name)
    assert (
        "was rolled back."
        in live.deploy(own, config_map("a"), DOOMED, flags=["-n", name, *QUICKLY], status=1).stdout
    )
    assert live.plane.request("GET", f"/api/v1/namespaces/{name}")[0] == 404

    done = live.deploy(claim("data", NO_WAIT), config_map("a"), DOOMED, flags=QUICKLY, status=1)
    assert "PersistentVolumeClaim/data: not deleted" in done.stderr and "only in part" in done.stdout
    assert (live.names("configmaps"), live.names("secrets")) == (["kube-root-ca.crt"], ["shop"])


def test_a_refused_write_keeps_later_stages_from_starting(live, webhook):
    live.deploy(config_map("a"), config_map("b"))
    webhook.admit = lambda request: {"allowed": request["name"] != "b"}
    webhook.register("configmaps", "UPDATE")
    done = live.deploy(config_map("a", key="2"), config_map("b", key="2"), deployment("web"), status=1)
    assert "denied the request" in done.stderr and "deployment.apps/web" not in done.stdout
    assert live.get("configmaps", "a")["data"] == {"key": "value"}


def test_what_was_replaced_is_replaced_back_and_what_cannot_be_undone_is_said(work):
    work.deploy(annotated(frozen_map("anew", "1"), RECREATE), config_map("freezes"))
    done = work.deploy(
        annotated(frozen_map("anew", "2"), RECREATE),
        frozen_map("freezes", "2"),
        DOOMED,
        flags=QUICKLY,
        status=1,
    )
    assert work.get("configmaps", "anew")["data"] == {"key": "1"}
    assert (
        "ConfigMap/freezes: not put back" in done.stderr and work.report()["result"] == "partly-rolled-back"
    )


def test_a_failed_post_hook_rolls_back_between_the_rollback_hooks(live, kubelet):
    live.deploy(deployment("web", image="web:1"), config_map("old"))
    hooks = [
        helm_hook(short_job(phase, image), phase)
        for phase, image in [
            ("pre-upgrade", "up"),
            ("post-upgrade", "crash"),
            ("pre-rollback", "down"),
            ("post-rollback", "done"),
        ]
    ]
    done = live.deploy(deployment("web", image="web:2"), *hooks, status=1)
    assert kubelet.images == ["web:1", "up", "web:2", "crash", "down", "web:1", "done"]
    assert "Job/pre-upgrade: the hook was run, and what it did cannot be undone" in done.stderr
    assert live.get("configmaps", "old") and live.report()["rollback"][0]["readiness"]["state"] == "ready"


def test_no_rollback_leaves_things_and_prunes_nothing(work):
    work.deploy(config_map("a"), config_map("old"))
    work.deploy(config_map("a", key="2"), DOOMED, flags=["--no-rollback", *QUICKLY], status=1)
    assert (work.names("configmaps"), work.report()["rollback"]) == (["a", "doomed", "old"], [])
    work.deploy(config_map("a"))
    assert work.names("configmaps") == ["a"]


def test_writes_whose_answers_were_lost_are_undone_too(work, proxy):
    def lose_answer(exchange):
        if exchange.command in ("POST", "PATCH") and (key := exchange.path + exchange.command) not in lost:
            lost.add(key)
            exchange.forward()
            return exchange.hang_up()
        return exchange.relay()

    work.deploy(config_map("a"))
    before, lost = everything(work), set()
    proxy.handle_exchange = lose_answer
    done = work.deploy(config_map("a", key="2"), config_map("new"), DOOMED, flags=QUICKLY, status=1)
    assert everything(work) == before, done.stderr
    assert "kfast/lock-id" not in work.get("secrets", "shop")["metadata"]["annotations"]


def test_what_hooks_overwrote_or_deleted_is_put_back(work):
    work.deploy(config_map("was-member"))
    work.create("secrets", secret("by-hand", key="old"))
    hooks = [
        helm_hook(secret("by-hand", key="new"), "pre-upgrade"),
        helm_hook(config_map("was-member", key="2"), "pre-upgrade", policy="hook-succeeded"),
    ]
    assert "was rolled back." in work.deploy(*hooks, DOOMED, flags=QUICKLY, status=1).stdout
    assert work.get("secrets", "by-hand")["data"] == {"key": "b2xk"}
    work.kfast("plan", *work.as_set(config_map("was-member")))


def test_resources_go_back_to_the_version_that_their_old_crd_has(work):
    group = f"{work.namespace}.example.com"
    crd = widget_crd(group)
    work.deploy(crd, widget(group, "one", NO_WAIT, size=1))
    crd["spec"]["versions"].append({**crd["spec"]["versions"][0], "name": "v2", "storage": False})
    moved = [{**widget(group, name, NO_WAIT, size=2), "apiVersion": f"{group}/v2"} for name in ("one", "two")]
    assert "was rolled back." in work.deploy(crd, *moved, DOOMED, flags=["--timeout=1s"], status=1).stdout
    assert [one["spec"] for one in work.get("widgets", api=f"{group}/v1")["items"]] == [{"size": 1}]


def test_the_count_comes_back_when_a_new_autoscaler_goes(work):
    work.deploy(deployment("web", NO_WAIT, replicas=3))
    without = deployment("web", NO_WAIT)
    del without["spec"]["replicas"]
    process = work.start("deploy", *work.as_set(without, autoscaler("web"), DOOMED), "--timeout=1s")
    wait_for(lambda: work.get("configmaps", "doomed"))
    work.patch("deployments", "web/scale", {"spec": {"replicas": 1}}, **APPS)
    work.finish(process, status=1)
    assert work.get("deployments", "web", **APPS)["spec"]["replicas"] == 3
