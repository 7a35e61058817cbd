"""Hooks, waves and dependencies."""

import json
import time

import pytest
from samples import (
    annotated,
    claim,
    config_map,
    deployment,
    helm_hook,
    manifest,
    pod_spec,
    secret,
    short_job,
    widget,
    widget_crd,
)
from workspace import wait_for

JOBS = {"api": "batch/v1"}


def in_wave(document, wave):
    return annotated(document, {"argocd.argoproj.io/sync-wave": str(wave)})


def argo_hook(document, phase, policy=""):
    return annotated(
        document, {"argocd.argoproj.io/hook": phase, "argocd.argoproj.io/hook-delete-policy": policy}
    )


def depending(document, *others):
    return annotated(document, {"config.kubernetes.io/depends-on": ",".join(others)})


def written(work):
    return [(one["phase"], one["name"], one["outcome"]) for one in work.report()["objects"] if "phase" in one]


def test_helm_hooks_run_by_phase_weight_and_name_as_the_plan_says(live, kubelet):
    documents = [
        helm_hook(short_job("last", "last"), "post-install,post-upgrade"),
        deployment("web", image="web"),
        helm_hook(short_job("second", "second"), "pre-install,pre-upgrade", 5),
        helm_hook(short_job("first", "first"), "pre-install, pre-upgrade", 5, "hook-succeeded"),
        helm_hook(
            manifest("v1", "ServiceAccount", "migrator"), "pre-install,pre-upgrade", -1, "hook-succeeded"
        ),
        helm_hook(short_job("only-install", "only-install"), "pre-install", 10),
        helm_hook(short_job("smoke", "smoke"), "test"),
    ]
    plan = json.loads(live.kfast("plan", *live.as_set(*documents), "-o", "json", status=1).stdout)
    live.deploy(*documents)
    assert kubelet.images == ["first", "second", "only-install", "web", "last"]
    planned = [plan["objects"][index]["name"] for step in plan["steps"] for index in step["objects"]]
    assert planned == [name for _, name, outcome in written(live) if outcome == "created"]
    assert written(live)[4:6] == [
        ("pre-install, wave 10", "migrator", "deleted"),
        ("pre-install, wave 10", "first", "deleted"),
    ]
    assert live.names("jobs", **JOBS) == ["last", "only-install", "second"]
    assert "applyset.kubernetes.io/part-of" not in live.get("jobs", "last", **JOBS)["metadata"]["labels"]

    planned = live.kfast("plan", *live.as_set(*documents), status=1).stdout
    assert "  2. pre-upgrade, wave 5: Job/first\n" in planned and "replace the hook Job/second" in planned
    live.deploy(*documents)
    assert kubelet.images[5:] == ["first", "second", "last"]


def test_a_failed_hook_stops_the_release_and_the_next_run_is_still_the_install(live, kubelet):
    account = helm_hook(manifest("v1", "ServiceAccount", "migrator"), "pre-install", policy="hook-succeeded")
    failure = argo_hook(short_job("page", "page"), "SyncFail")

    def deploy(image, policy, **options):
        return live.deploy(
            account,
            helm_hook(short_job("migrate", image), "pre-install", policy=policy),
            failure,
            config_map("a"),
            **options,
        )

    done = deploy("crash", "hook-succeeded", status=1)
    assert "no such table" in done.stderr and "failed before any member was changed" in done.stdout
    assert (live.get("configmaps", "a"), live.get("serviceaccounts", "migrator")) == (None, None)
    assert live.names("jobs", **JOBS) == ["migrate", "page"]
    deploy("crash-2", "hook-failed", status=1)
    assert live.names("jobs", **JOBS) == ["page"]
    deploy("good", "")
    assert kubelet.images == ["crash", "page", "crash-2", "page", "good"]


def test_a_pod_hook_must_end_and_its_account_outlasts_it(live, kubelet):
    pod = manifest("v1", "Pod", "migrate", spec={"restartPolicy": "Never", **pod_spec(image="endless")})
    account = helm_hook(manifest("v1", "ServiceAccount", "migrator"), "pre-install", policy="hook-succeeded")
    done = live.deploy(
        account, helm_hook(pod, "pre-install"), config_map("a"), flags=["--timeout=1s"], status=1
    )
    assert "it is still running" in done.stderr
    assert live.get("serviceaccounts", "migrator") and not live.get("configmaps", "a")


def test_argo_hooks_with_generated_names_do_not_pile_up(live, kubelet):
    migrate = argo_hook(short_job("", "migrate"), "PreSync")
    migrate["metadata"] = {"generateName": "migrate-", "annotations": migrate["metadata"]["annotations"]}
    documents = [
        migrate,
        argo_hook(config_map("for-hooks"), "PreSync", "HookSucceeded"),
        argo_hook(config_map("skipped"), "Skip"),
        argo_hook(short_job("check", "check"), "PostSync", "HookSucceeded"),
        in_wave(argo_hook(short_job("between", "between"), "Sync", "HookSucceeded"), 1),
        deployment("web", image="web"),
    ]
    live.deploy(*documents)
    (first,) = live.names("jobs", **JOBS)
    assert [name for _, name, outcome in written(live)].index("check") < written(live).index(
        ("post-install", "for-hooks", "deleted")
    )
    planned = live.kfast("plan", *live.as_set(*documents), status=1)
    assert f"its earlier run {first} is deleted first" in planned.stderr
    live.deploy(*documents)
    (second,) = live.names("jobs", **JOBS)
    assert first != second and second.startswith("migrate-")
    assert kubelet.images == ["migrate", "web", "between", "check", "migrate", "between", "check"]
    assert live.names("configmaps") == ["kube-root-ca.crt"]


def test_the_guard_keeps_a_hook_from_deleting_data(work):
    group = f"{work.namespace}.example.com"

    def documents(value):
        kept = secret("kept", {"annotations": {"helm.sh/resource-policy": "keep"}}, key=value)
        hooks = [kept, claim("data", volumeName="disk"), widget_crd(group), config_map("twin", key="hook")]
        marked = [
            helm_hook(one, "pre-install,pre-upgrade", policy="before-hook-creation,hook-succeeded")
            for one in hooks
        ]
        return [*marked, config_map("twin", key=value)]

    def uids():
        found = [
            work.get("secrets", "kept"),
            work.get("persistentvolumeclaims", "data"),
            work.get("configmaps", "twin"),
        ]
        return [(one["metadata"]["uid"], one["metadata"].get("deletionTimestamp")) for one in found]

    work.deploy(*documents("1"))
    work.create("widgets", widget(group, "one"), api=f"{group}/v1")
    before = uids()
    assert "updated in place" in work.deploy(*documents("2")).stderr
    assert uids() == before and work.names("widgets", api=f"{group}/v1") == ["one"]
    assert (work.get("secrets", "kept")["data"], work.get("configmaps", "twin")["data"]) == (
        {"key": "Mg=="},
        {"key": "2"},
    )


@pytest.mark.parametrize("how", ["wave", "dependency", "outside"])
def test_what_comes_first_is_ready_before_the_next_starts(live, kubelet, how):
    database, web = deployment("db", image="endless"), config_map("web")
    on_database = depending(web, f"apps/namespaces/{live.namespace}/Deployment/db")
    documents = {
        "wave": [web, in_wave(database, -1)],
        "dependency": [on_database, database],
        "outside": [on_database],
    }[how]
    if how == "outside":
        live.apply(database)
    process = live.start("deploy", *live.as_set(*documents))
    wait_for(lambda: kubelet.images and live.get("secrets", "shop"))
    time.sleep(0.5)
    assert live.get("configmaps", "web") is None
    kubelet.is_healed = True
    live.finish(process)
    assert live.get("configmaps", "web")


def test_a_cycle_is_an_error_before_any_write(work):
    def address(name):
        return f"/namespaces/{work.namespace}/ConfigMap/{name}"

    done = work.deploy(
        config_map("a"),
        depending(config_map("b"), address("c")),
        depending(config_map("c"), address("b")),
        status=1,
    )
    assert (
        "cycle: ConfigMap/b needs ConfigMap/c needs ConfigMap/b" in done.stderr
        and "in.yaml:13" in done.stderr
    )
    assert work.names("configmaps") == work.names("secrets") == []


def test_prune_and_delete_go_in_reverse_and_delete_runs_its_hooks(live, kubelet):
    members = [in_wave(config_map(f"wave-{wave}"), wave) for wave in (0, 1, 2, 3)]
    hooks = [
        helm_hook(short_job("before", "before"), "pre-delete"),
        argo_hook(short_job("after", "after"), "PostDelete", "HookSucceeded"),
    ]
    live.deploy(*members, *hooks)
    live.deploy(*members[:2], *hooks)
    assert [name for phase, name, _ in written(live) if phase == "prune"] == ["wave-3", "wave-2"]
    failing = live.write("failing.yaml", helm_hook(short_job("before", "crash"), "pre-delete"))
    assert "no member was deleted" in live.kfast("delete", "--applyset=shop", "-f", failing, status=1).stderr
    live.kfast("delete", "--applyset=shop", "-f", "in.yaml", "--report=report.json")
    assert [(one["name"], one["outcome"]) for one in live.report()["objects"]] == [
        ("before", "deleted"),
        ("before", "created"),
        ("wave-1", "deleted"),
        ("wave-0", "deleted"),
        ("after", "created"),
        ("after", "deleted"),
        ("shop", "deleted"),
    ]
    assert kubelet.images == ["crash", "before", "after"]


def test_taking_over_what_runs_is_an_upgrade(work):
    members = [config_map("a"), config_map("b")]
    hooks = [
        helm_hook(secret("password", key="new"), "pre-install"),
        helm_hook(config_map("migrated"), "pre-upgrade"),
    ]
    work.apply(*members, secret("password", key="old"))
    assert "as for an upgrade" in work.deploy(*members, *hooks).stderr
    assert work.get("secrets", "password")["data"] == {"key": "b2xk"} and work.get("configmaps", "migrated")


def test_argos_option_to_keep_does_not_stop_a_hook_from_running_again(live, kubelet):
    hook = annotated(
        argo_hook(short_job("migrate", "migrate"), "PreSync"),
        {"argocd.argoproj.io/sync-options": "Delete=false"},
    )
    live.deploy(hook, config_map("a"))
    live.deploy(hook, config_map("a"))
    assert kubelet.images == ["migrate", "migrate"]
