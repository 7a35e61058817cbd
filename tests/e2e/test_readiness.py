"""--wait-ready, with rollouts that the real controllers drive."""

import json
import threading

import pytest
import samples
from fault_proxy import FaultProxy
from kubelet import Kubelet
from samples import claim, config_map, deployment, manifest, widget, widget_crd
from workspace import wait_for

WAIT = ["--wait-ready", "--report=report.json"]
STUCK = {"type": "Progressing", "status": "False", "reason": "ProgressDeadlineExceeded"}


@pytest.fixture
def kubelet(live):
    with Kubelet(live) as started:
        yield started


def readiness(work):
    return [one["readiness"]["state"] for one in work.report()["objects"]]


def stateful_set(name, image="app:1", **spec):
    one = deployment(name, replicas=2, image=image)
    return {**one, "kind": "StatefulSet", "spec": {**one["spec"], **spec}}


def test_release_and_its_upgrade_roll_out(live, kubelet):
    for image in ("app:1", "app:2"):
        job = samples.job(image.replace(":", "-"))
        job["spec"]["ttlSecondsAfterFinished"] = 0
        skipped = deployment("skipped", {"annotations": {"kfast/wait": "false"}}, image="missing")
        objects = (
            deployment("web", replicas=2, image=image),
            stateful_set("db", image),
            job,
            skipped,
            config_map("a"),
        )
        live.apply(*objects, flags=WAIT)
        assert readiness(live) == ["ready", "ready", "ready", "not-awaited", "ready"]
        pods = [pod for pod in live.get("pods")["items"] if pod["metadata"]["name"].startswith(("web", "db"))]
        assert [pod["spec"]["containers"][0]["image"] for pod in pods] == [image] * 4


def test_stateful_set_needs_its_partition_updated_and_its_pods_available(live, kubelet):
    live.apply(stateful_set("db"), flags=WAIT)
    live.apply(stateful_set("db", "app:2", updateStrategy={"rollingUpdate": {"partition": 1}}), flags=WAIT)
    assert [pod["spec"]["containers"][0]["image"] for pod in live.get("pods")["items"]] == ["app:1", "app:2"]
    slow = stateful_set("slow", minReadySeconds=600, podManagementPolicy="Parallel")
    assert "0 of 2 replicas are available" in live.apply(slow, flags=[*WAIT, "--timeout=3s"], status=1).stderr


def test_doomed_rollouts_fail_early_with_their_causes_and_no_secret(live, kubelet):
    live.apply(deployment("web", replicas=3), flags=WAIT)
    objects = [
        deployment("web", replicas=3, image="web:missing"),
        deployment("api", replicas=2, image="api:crash"),
        deployment("mail", image="mail:unconfigured"),
        samples.secret("db", password="canary-value"),
    ]
    with FaultProxy(live.plane) as proxy:
        # No node is there to give the log.
        proxy.on(
            "GET",
            lambda exchange: exchange.answer(200, b"dial canary-value\n\x1b[2J::error::x\n"),
            path="/log?",
        )
        live.configure(cluster={"server": proxy.url})
        stderr = live.apply(*objects, flags=[*WAIT, "--timeout=1h"], status=1).stderr
    errors = {
        line.split(": ")[1]: line
        for line in stderr.splitlines()
        if line.startswith("in.yaml") and "note:" not in line
    }
    assert (
        errors["Deployment/web"].startswith("in.yaml:1:1:")
        and '"web:missing": not found' in errors["Deployment/web"]
    )
    for part in ("and 1 more", "exit code 3", "no such table: orders"):
        assert part in errors["Deployment/api"]
    assert "couldn't find key url" in errors["Deployment/mail"] and "will not become ready" in stderr
    assert "log of app: dial ***" in stderr and "canary" not in stderr + json.dumps(live.report())
    assert "\x1b" not in stderr and "\n::" not in stderr
    assert " s: 0 of 3 done; waiting for Deployment/" in stderr
    assert "failed" in readiness(live) and live.report()["objects"][0]["readiness"]["seconds"] > 10


def test_fault_that_heals_within_the_grace_is_no_failure(live, kubelet):
    run = live.start("apply", *WAIT, "-f", live.write("in.yaml", deployment("web", image="web:missing")))
    assert any("not found" in line for line in run.stderr)
    kubelet.is_healed = True
    live.finish(run)


def test_no_fail_fast_outlasts_a_passed_deadline(work):
    run = work.start("apply", *WAIT, "--no-fail-fast", "-f", work.write("in.yaml", deployment("web")))
    assert run.stdout.readline() == "deployment.apps/web created\n"
    work.patch(
        "deployments",
        "web/status",
        {"status": {"observedGeneration": 1, "conditions": [STUCK]}},
        api="apps/v1",
    )
    assert any("deadline has passed" in line for line in run.stderr)
    counts = dict.fromkeys(["replicas", "updatedReplicas", "readyReplicas", "availableReplicas"], 1)
    work.patch("deployments", "web/status", {"status": {**counts, "conditions": None}}, api="apps/v1")
    work.finish(run)


def test_rollback_is_not_blamed_for_the_bad_releases_deadline(live, kubelet):
    def web(image):
        one = deployment("web", image=image)
        return {**one, "spec": {**one["spec"], "progressDeadlineSeconds": 2 if "missing" in image else 600}}

    live.apply(web("web:1"), flags=WAIT)
    assert "progress deadline has passed" in live.apply(web("web:missing"), flags=WAIT, status=1).stderr
    live.apply(web("web:2"), flags=WAIT)


def test_quota_that_refuses_the_pods_is_named_at_the_timeout(live):
    quota = manifest("v1", "ResourceQuota", "none", spec={"hard": {"pods": "0"}})
    live.apply(quota)
    wait_for(lambda: live.get("resourcequotas", "none")["status"])
    stderr = live.apply(deployment("web"), stateful_set("db"), flags=[*WAIT, "--timeout=3s"], status=1).stderr
    errors = [line for line in stderr.splitlines() if "when the timeout passed" in line]
    assert len(errors) == 2 and all("exceeded quota: none" in line for line in errors)
    assert readiness(live) == ["not-ready"] * 2


def test_user_who_may_not_read_pods_hears_less_and_why(live, kubelet):
    live.become_user_with(samples.rule("apps", "deployments", "get create list watch"))
    stderr = live.apply(deployment("web", image="missing"), flags=[*WAIT, "--timeout=1s"], status=1).stderr
    assert "pods might tell more, but could not be read: you may not list them" in stderr


@pytest.mark.parametrize(("image", "status"), [("app:1", 0), ("app:crash", 1)])
def test_result_of_a_job_that_is_cleaned_up_before_the_wait_still_counts(
    live, kubelet, webhook, image, status
):
    job = samples.job("migrate", image=image)
    job["spec"].update(ttlSecondsAfterFinished=0, backoffLimit=0)
    webhook.admit = lambda _: {"allowed": wait_for(lambda: not live.get("jobs", "migrate", api="batch/v1"))}
    webhook.register("configmaps", "CREATE", timeoutSeconds=30)
    done = live.apply(job, config_map("slow"), flags=[*WAIT, "--in-order"], status=status)
    assert ("BackoffLimitExceeded" in done.stderr) == bool(status)


@pytest.mark.parametrize("may_read_classes", [True, False])
def test_claim_whose_class_binds_at_the_first_pod_needs_no_wait(live, may_read_classes):
    late = {"provisioner": "disks.example.com", "volumeBindingMode": "WaitForFirstConsumer"}
    live.apply(manifest("storage.k8s.io/v1", "StorageClass", live.namespace, **late))
    if not may_read_classes:
        live.become_user_with(samples.rule("", "persistentvolumeclaims events", "get create list watch"))
    live.apply(claim("late", storageClassName=live.namespace), flags=[*WAIT, "--timeout=1m"])
    live.apply(claim("eager", storageClassName="other"), flags=[*WAIT, "--timeout=500ms"], status=1)


@pytest.mark.parametrize(
    ("change", "reason"),
    [
        ({"paused": True}, "someone else has paused it"),
        ({"template": {"metadata": {"labels": {"x": "y"}}}}, "Pod template"),
    ],
)
def test_someone_elses_change_ends_the_wait(work, change, reason):
    run = work.start("apply", *WAIT, "--timeout=1h", "-f", work.write("in.yaml", deployment("web")))
    assert run.stdout.readline() == "deployment.apps/web created\n"
    work.patch("deployments", "web", {"spec": change}, api="apps/v1")
    assert reason in work.finish(run, status=1).stderr


def test_what_was_ready_must_still_be_so_when_the_rest_is(live, kubelet):
    live.write("in.yaml", deployment("web"), claim("never", storageClassName="none"))
    run = live.start("apply", *WAIT, "--timeout=20s", "-f", "in.yaml")
    assert any("1 of 2 done" in line for line in run.stderr)
    live.plane.request("DELETE", live.path("deployments", "web", "apps/v1"))
    live.finish(run, status=1)
    assert readiness(live) == ["failed", "not-ready"]


def test_object_that_is_being_deleted_is_not_ready_even_if_its_kind_has_no_rule(work):
    held = config_map("held", {"finalizers": ["example.com/hold"]})
    work.apply(held)
    work.plane.request("DELETE", work.path("configmaps", "held"))
    assert "will not become ready: it is being deleted" in work.apply(held, flags=WAIT, status=1).stderr


def test_missing_image_that_only_an_event_tells_of_fails_early(work):
    run = work.start(
        "apply",
        *WAIT,
        "--timeout=45s",
        "-f",
        work.write("in.yaml", manifest("v1", "Pod", "web", spec=samples.pod_spec())),
    )
    assert run.stdout.readline() == "pod/web created\n"
    state = {"waiting": {"reason": "ImagePullBackOff", "message": 'Back-off pulling image "app:1"'}}
    container = {
        "name": "app",
        "image": "app:1",
        "imageID": "",
        "ready": False,
        "restartCount": 0,
        "state": state,
    }
    pod = work.get("pods", "web")["metadata"]
    about = {"kind": "Pod", **{key: pod[key] for key in ("name", "namespace", "uid")}}
    event = {"type": "Warning", "reason": "Failed", "message": 'Failed to pull image "app:1": not found'}
    work.create("events", {"metadata": {"name": "pull"}, "involvedObject": about, **event})
    work.patch("pods", "web/status", {"status": {"containerStatuses": [container]}})
    assert "will not become ready" in work.finish(run, status=1).stderr


def test_own_rules_decide_and_a_faulty_one_stops_the_run_before_any_write(work):
    group = f"{work.namespace}.example.com"
    rule = {"apiVersion": f"{group}/v1", "kind": "Widget", "current": "status.copied == spec.files"}
    flags = [*WAIT, "--timeout=500ms", "--ready-rules", work.write("rules.yaml", [rule])]
    work.apply(widget_crd(group), widget(group, "one", files=3), flags=flags, status=1)
    work.patch("widgets", "one/status", {"status": {"copied": 3}}, api=f"{group}/v1")
    work.kfast("apply", *flags, "-f", "in.yaml")
    faulty = config_map("a", {"annotations": {"kfast/ready-when": "data.key =="}})
    assert "in.yaml:6:" in work.apply(faulty, flags=WAIT, status=1).stderr
    work.write("rules.yaml", [{**rule, "failed": "("}])
    assert "rules.yaml:4:" in work.apply(config_map("a"), flags=flags, status=1).stderr
    assert work.names("configmaps") == []


@pytest.mark.parametrize("verbs", ["get create list watch", "get create"])
def test_failure_in_the_last_of_many_namespaces_ends_the_wait(work, verbs):
    names = [f"{work.namespace}-{i}" for i in range(100)]
    work.apply(*[manifest("v1", "Namespace", name) for name in names])
    work.become_user_with(samples.rule("apps", "deployments", verbs), cluster_wide=True)
    work.write("in.yaml", *[deployment("web", {"namespace": name}) for name in names])
    run = work.start("apply", *WAIT, "--timeout=1h", "-f", "in.yaml")
    assert "waiting for" in run.stderr.readline()
    path = f"/apis/apps/v1/namespaces/{names[-1]}/deployments/web/status"
    status = {"status": {"observedGeneration": 1, "conditions": [STUCK]}}
    work.plane.request("PATCH", path, status, "application/merge-patch+json")
    work.finish(run, status=1)
    assert readiness(work) == ["not-ready"] * 99 + ["failed"]


@pytest.mark.parametrize("fault", ["cut", "expired", "expired in the stream"])
def test_watch_that_breaks_misses_no_change(work, proxy, fault):
    has_broken = threading.Event()

    def change_and_break(exchange):
        status = {"status": {"observedGeneration": 1, "conditions": [STUCK]}}
        work.patch("deployments", "web/status", status, api="apps/v1")
        has_broken.set()
        if fault == "cut":
            exchange.hang_up()
        elif fault == "expired":
            exchange.refuse(410, "too old resource version")
        else:
            exchange.answer(200, b'{"type":"ERROR","object":{"kind":"Status","code":410}}\n')

    proxy.on("GET", change_and_break, times=1, path="watch=true")
    stderr = work.apply(deployment("web"), flags=[*WAIT, "--timeout=1h"], status=1).stderr
    assert has_broken.is_set() and "will not become ready" in stderr
