"""Speed never changes the result: with real webhooks and controllers, and others who write."""

import contextlib
import copy
import threading
import time

import pytest
import samples
from samples import config_map, config_maps, deployment, frozen_map, manifest, widget, widget_crd
from workspace import wait_for, words

RBAC = "rbac.authorization.k8s.io"


def test_slow_injector_that_may_be_ignored_misses_no_object(live, webhook):
    webhook.inject_label(0.04)
    webhook.register("configmaps", "CREATE", failurePolicy="Ignore", timeoutSeconds=2)
    elsewhere = [config_map(f"{live.namespace}-{i}", {"namespace": "default"}) for i in range(80)]
    live.apply(*elsewhere, *config_maps(120))
    maps = [one for one in live.get("configmaps")["items"] if one["metadata"]["name"].startswith("map-")]
    assert [one["metadata"].get("labels") for one in maps] == [{"injected": "yes"}] * 120


def test_slow_injector_misses_no_object_of_many_namespaces(live, webhook):
    names = [f"{live.namespace}-{i}" for i in range(60)]
    marked = {"hooked-by": live.namespace}
    live.apply(*[manifest("v1", "Namespace", name, {"labels": marked}) for name in names])
    webhook.inject_label(0.05)
    webhook.register(
        "configmaps",
        "CREATE",
        failurePolicy="Ignore",
        timeoutSeconds=2,
        namespaceSelector={"matchLabels": marked},
    )
    live.apply(*config_maps(100), *[config_map(live.namespace, {"namespace": name}) for name in names])
    found = live.plane.request("GET", f"/api/v1/configmaps?fieldSelector=metadata.name={live.namespace}")[1]
    assert [one["metadata"].get("labels") for one in found["items"]] == [{"injected": "yes"}] * 60


def test_slow_injector_misses_no_object_of_many_kinds(live, webhook):
    groups = [f"g{i}.{live.namespace}.example.com" for i in range(30)]
    live.apply(*map(widget_crd, groups), *[widget(group, "first") for group in groups])
    webhook.inject_label(0.1)
    webhook.register("widgets", "CREATE", failurePolicy="Ignore", timeoutSeconds=2)
    live.apply(*[widget(group, "one") for group in groups])
    for group in groups:
        assert live.get("widgets", "one", api=f"{group}/v1")["metadata"].get("labels") == {"injected": "yes"}
    live.kfast("delete", "--wait=false", "-f", live.write("in.yaml", *map(widget_crd, groups)))


def test_writes_do_not_wait_one_by_one_for_a_webhook_that_hangs_and_fails_closed(live, webhook):
    together, is_well = threading.Barrier(10), threading.Event()

    def hang_until_all_have_come(_):
        if not is_well.is_set():
            with contextlib.suppress(threading.BrokenBarrierError):
                together.wait(1.2)
                is_well.set()
            together.reset()
        return {"allowed": True}

    webhook.admit = hang_until_all_have_come
    webhook.register("configmaps", "CREATE", timeoutSeconds=1)
    assert words(live.apply(*config_maps(30))) == ["created"] * 30


def test_unrelated_failure_does_not_let_a_pod_overtake_its_limit_range(live, webhook):
    tries = iter(range(5))
    webhook.admit = lambda _: {"allowed": next(tries, None) is None}
    webhook.register("limitranges", "CREATE")
    limits = manifest(
        "v1", "LimitRange", "limits", spec={"limits": [{"type": "Container", "max": {"cpu": "2"}}]}
    )
    accounts = [manifest("v1", "ServiceAccount", name) for name in ("Not_A_Name", "fine")]
    live.apply(*accounts, limits, manifest("v1", "Pod", "pod", spec=samples.pod_spec()), status=1)
    assert live.get("pods", "pod")["spec"]["containers"][0]["resources"].get("limits") == {"cpu": "2"}


def test_early_answer_of_a_long_read_does_not_count_as_recent(work, proxy):
    secrets = [samples.manifest("v1", "Secret", name) for name in ("early", "late")]
    work.apply(*secrets)

    def take_long(exchange):
        time.sleep(0.3)
        work.plane.request("DELETE", work.path("secrets", "early"))
        time.sleep(2.2)
        exchange.relay()

    proxy.on("GET", take_long, times=1, path="/secrets/late")
    assert words(work.apply(*secrets)) == ["created", "unchanged"]


def test_patch_that_ignores_the_status_copes_with_null_in_a_list(work, proxy):
    group = f"{work.namespace}.example.com"
    work.apply(widget_crd(group), widget(group, "one", items=[None, 1]))

    def write_status_first(exchange):
        work.patch("widgets", "one/status", {"status": {"n": proxy.count("PATCH")}}, api=f"{group}/v1")
        exchange.relay()

    proxy.on("PATCH", write_status_first)
    assert words(work.apply(widget(group, "one", items=[None, 2]))) == ["configured"]
    assert proxy.count("PATCH") == 3


def test_overlapping_applies_leave_each_object_as_one_of_them_has_it(work):
    work.apply(*config_maps(200, first="1"))
    files = [work.write(f"{key}.yaml", *config_maps(200, **{key: "1"})) for key in ("left", "right")]
    for run in [work.start("apply", "-f", name) for name in files]:
        work.finish(run)
    for one in work.get("configmaps")["items"]:
        (key,) = one["data"]
        assert (
            f'"{key}"' in one["metadata"]["annotations"]["kubectl.kubernetes.io/last-applied-configuration"]
        )


@pytest.mark.parametrize("mode", ["none", "server"])
def test_controller_that_keeps_writing_the_status_does_not_use_up_the_tries(work, proxy, mode):
    awkward = {"annotations": {"a/b": "<&>\u2028é"}}
    work.apply(deployment("web", awkward))

    def write_status_first(exchange):
        status = {"status": {"replicas": proxy.count("PATCH")}}
        work.patch("deployments", "web/status", status, api="apps/v1")
        exchange.relay()

    proxy.on("PATCH", write_status_first)
    done = work.apply(deployment("web", awkward, image="app:2"), flags=[f"--dry-run={mode}", "-o=json"])
    assert '"image": "app:2"' in done.stdout and proxy.count("PATCH") == 3


def test_patch_that_ignores_the_status_still_notices_any_other_change(work, proxy):
    work.apply(config_map("a", old="1"))

    def apply_something_else_first(exchange):
        rival = work.write("rival.yaml", config_map("a", **{f"rival{proxy.count('PATCH')}": "1"}))
        work.kfast("apply", "--server", work.plane.url, "-f", rival)
        exchange.relay()

    proxy.on("PATCH", apply_something_else_first, times=4)
    work.apply(config_map("a", new="1"))
    assert work.get("configmaps", "a")["data"] == {"new": "1"}


def test_object_that_is_deleted_during_a_long_run_is_not_called_unchanged(live, webhook):
    live.apply(config_map("later"))

    def take_long(_):
        time.sleep(0.3)
        live.plane.request("DELETE", live.path("configmaps", "later"))
        time.sleep(2.5)
        return {"allowed": True}

    webhook.admit = take_long
    webhook.register("serviceaccounts", "CREATE")
    assert words(live.apply(manifest("v1", "ServiceAccount", "slow"), config_map("later"))) == ["created"] * 2


def test_read_that_came_before_the_inputs_own_binding_is_made_again(work):
    work.become_user_with(samples.rule(RBAC, "roles rolebindings", "get create bind escalate"))
    role = manifest(f"{RBAC}/v1", "Role", "maps", rules=[samples.rule("", "configmaps", "get create")])
    grant = {
        "roleRef": {"apiGroup": RBAC, "kind": "Role", "name": "maps"},
        "subjects": [{"kind": "User", "name": work.namespace}],
    }
    done = work.apply(*config_maps(5), role, manifest(f"{RBAC}/v1", "RoleBinding", "maps", **grant))
    assert words(done) == ["created"] * 7


def test_pods_wait_until_a_dry_run_shows_the_new_limit_range(work, proxy):
    def without_defaults(exchange):
        assert not work.names("pods")
        exchange.answer(201, exchange.body)

    proxy.on("POST", without_defaults, times=3, path="/pods?dryRun")
    limits = {"limits": [{"type": "Container", "max": {"cpu": "2"}}]}
    pods = [manifest("v1", "Pod", f"pod-{i}", spec=samples.pod_spec()) for i in range(5)]
    work.apply(*pods, manifest("v1", "LimitRange", "limits", spec=limits))
    posts = [path for method, path, _ in proxy.seen if method == "POST" and "/pods" in path]
    assert all("dryRun" in path for path in posts[:-5]) and len(posts) >= 9
    for pod in work.get("pods")["items"]:
        assert pod["spec"]["containers"][0]["resources"]["limits"] == {"cpu": "2"}


def test_objects_that_follow_a_webhook_in_the_input_pass_it(live, webhook):
    webhook.inject_label(0)
    webhook.register("secrets", "CREATE")
    path = f"/apis/admissionregistration.k8s.io/v1/mutatingwebhookconfigurations/{webhook.name}"
    hook = live.plane.request("GET", path)[1]["webhooks"][1]
    hook["rules"][0]["resources"] = ["configmaps"]
    changed = manifest("admissionregistration.k8s.io/v1", "MutatingWebhookConfiguration", webhook.name)
    live.apply({**changed, "webhooks": [hook]}, config_map("after"))
    assert live.get("configmaps", "after")["metadata"]["labels"] == {"injected": "yes"}


def test_reads_lists_and_deletes_outlast_a_conversion_webhook_that_is_down(live, webhook):
    group = f"{live.namespace}.example.com"
    crd = widget_crd(group)
    crd["spec"]["versions"].append(
        {**copy.deepcopy(crd["spec"]["versions"][0]), "name": "v2", "storage": False}
    )
    calls = {"conversionReviewVersions": ["v1"], "clientConfig": webhook.client_config("convert")}
    crd["spec"]["conversion"] = {"strategy": "Webhook", "webhook": calls}

    def widgets(count, size):
        return [{**widget(group, f"w{i}", size=size), "apiVersion": f"{group}/v2"} for i in range(count)]

    as_set = ["-n", live.namespace, "--prune", "--applyset=shop"]
    live.apply(crd)
    live.apply(*widgets(40, 1), flags=as_set)
    for count, word in ((40, "configured"), (1, "pruned")):
        ends_at = time.monotonic() + 1.5
        webhook.is_down = lambda _, ends_at=ends_at: time.monotonic() < ends_at
        assert words(live.apply(*widgets(count, 2), flags=as_set))[1:] == [word] * 39
    webhook.fail_next(3)
    live.kfast("delete", "-f", "in.yaml", "-f", live.write("crd.yaml", crd))


def test_webhook_that_denies_with_401_fails_its_object_alone(live, webhook):
    webhook.admit = lambda _: {"allowed": False, "status": {"code": 401, "message": "not signed"}}
    webhook.register("configmaps", "CREATE")
    done = live.apply(config_map("a"), samples.service("web"), status=1)
    assert "not signed" in done.stderr and "log in" not in done.stderr
    assert done.stdout == "service/web created\n"


def test_lasting_refusals_share_their_second_chances(live, webhook):
    tries = []
    webhook.admit = lambda request: tries.append(request["name"]) or {"allowed": False}
    webhook.register("configmaps", "CREATE")
    pairs = [
        one for i in range(4) for one in (manifest("v1", "ServiceAccount", f"a{i}"), config_map(f"a{i}"))
    ]
    assert words(live.apply(*pairs, flags=["--in-order"], status=1)) == ["created"] * 4
    assert "a1" in tries[tries.index("a3") :]


def test_force_keeps_trying_the_create_through_a_webhooks_outage(live, webhook):
    live.apply(frozen_map("a", "old"))
    webhook.register("configmaps", "CREATE")
    failures = iter(range(5))
    webhook.is_down = lambda request: not request["dryRun"] and next(failures, None) is not None
    assert words(live.apply(frozen_map("a", "new"), flags=["--force"])) == ["configured"]
    assert live.get("configmaps", "a")["data"] == {"key": "new"}


@pytest.mark.parametrize(
    ("refused", "fate"), [(["new"], "the old object was created again"), (["old", "new"], "it is gone")]
)
def test_force_says_what_became_of_an_object_whose_create_is_refused(live, webhook, refused, fate):
    live.apply(frozen_map("a", "old"))
    webhook.register("configmaps", "CREATE")
    webhook.admit = lambda one: {"allowed": one["dryRun"] or one["object"]["data"]["key"] not in refused}
    assert fate in live.apply(frozen_map("a", "new"), flags=["--force"], status=1).stderr
    assert (live.get("configmaps", "a") is None) == ("old" in refused)


def test_force_waits_for_a_full_quota_to_be_freed(live):
    maps = [frozen_map(f"map-{i}", "old") for i in range(20)]
    live.apply(
        *maps,
        manifest("v1", "ResourceQuota", "tight", spec={"hard": {"configmaps": "21"}}),
        flags=["--in-order"],
    )
    wait_for(lambda: live.get("resourcequotas", "tight")["status"].get("used") == {"configmaps": "21"})
    done = live.apply(*[frozen_map(f"map-{i}", "new") for i in range(20)], flags=["--force"])
    assert words(done) == ["configured"] * 20 and len(live.names("configmaps")) == 21


@pytest.mark.parametrize("order", [[], ["--in-order"]])
def test_endpoints_outlive_the_replacement_of_their_service(work, order):
    subsets = [{"addresses": [{"ip": "192.0.2.7"}], "ports": [{"port": 80, "protocol": "TCP"}]}]
    endpoints, service = manifest("v1", "Endpoints", "db", subsets=subsets), samples.service("db")
    work.apply(endpoints, service)
    service["spec"]["clusterIP"] = "None"
    work.apply(endpoints, service, flags=["--force", *order])
    assert work.get("endpoints", "db")["subsets"] == subsets


@pytest.mark.parametrize("flag", ["--check-first", "--dry-run=client"])
def test_schema_that_cannot_be_downloaded_is_an_error_with_its_cause(work, proxy, flag):
    group = f"{work.namespace}.example.com"
    work.apply(widget_crd(group), flags=["--wait-ready"])
    wait_for(
        lambda: (
            "no matches" not in work.apply(widget(group, "a"), flags=["--dry-run=client"], status=None).stderr
        )
    )
    proxy.on("GET", lambda exchange: exchange.refuse(403, "schemas are secret"), path="/openapi/")
    stderr = work.apply(config_map("a"), widget(group, "a"), flags=[flag], status=1).stderr
    assert "Widget/a: not checked: its schema could not be downloaded: schemas are secret" in stderr
    assert "built-in schemas are used" in stderr and work.names("configmaps") == []


def test_server_side_apply_warns_of_an_object_that_is_being_deleted(work):
    work.apply(config_map("a", {"finalizers": ["example.com/hold"]}), flags=["--server-side"])
    work.kfast("delete", "--wait=false", "-f", "in.yaml")
    assert (
        "warning: ConfigMap/a: it is being deleted"
        in work.kfast("apply", "--server-side", "-f", "in.yaml").stderr
    )


def test_report_of_a_run_that_is_killed_says_so(work, proxy):
    released = threading.Event()
    proxy.on("POST", lambda _: released.wait())
    run = work.start("apply", "--report=report.json", "-f", work.write("in.yaml", config_map("a")))
    wait_for(lambda: proxy.count("POST"))
    run.kill()
    released.set()
    work.finish(run, status=-9)
    assert not work.report()["succeeded"] and "killed" in work.report()["findings"][0]["message"]
