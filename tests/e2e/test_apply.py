import base64
import json

import pytest
import samples
from samples import config_map, deployment, manifest, widget, widget_crd
from workspace import words

LAST_APPLIED = "kubectl.kubernetes.io/last-applied-configuration"
STATS = ["--stats=stats.json"]


def test_says_created_unchanged_and_configured_in_input_order(work):
    assert work.apply(deployment("web"), config_map("settings")).stdout == (
        "deployment.apps/web created\nconfigmap/settings created\n"
    )
    assert words(work.apply(deployment("web"), config_map("settings", key="new"))) == [
        "unchanged",
        "configured",
    ]


def test_annotation_has_the_bytes_that_kubectl_writes(work):
    awkward = config_map("awkward", text='<a href="x">&\u2028\x01é😀\n', **{"z.z": "", "A": "1"})
    work.apply(awkward)
    assert work.kubectl("apply", "-f", "in.yaml").stdout == "configmap/awkward unchanged\n"


@pytest.mark.parametrize("output", ["name", "json", "yaml", "jsonpath={range .items[*]}{.kind} {.data}{end}"])
def test_output_formats_equal_kubectls(work, output):
    text = {
        "long": "word " * 30 + "😀",
        "kept": "a\n\n",
        "on": "on",
        "a10": "1:30",
        "a9": "2001-01-01",
        "_z": " x",
    }
    arguments = [
        "apply",
        "--dry-run=client",
        "-o",
        output,
        "-f",
        work.write("in.yaml", config_map("a", **text), deployment("b")),
    ]
    assert work.kfast(*arguments).stdout == work.kubectl(*arguments).stdout


def test_loads_everything_once_and_sends_nothing_for_unchanged_objects(work):
    rewritten = deployment("web", {"creationTimestamp": None}, resources={"requests": {"cpu": 0.5}}, args=[])
    objects = [*samples.config_maps(100), rewritten, samples.secret("login", password="x")]
    work.apply(*objects)
    work.apply(*objects)
    done = work.apply(*objects, flags=[*STATS, "-v", "1"])
    assert set(words(done)) == {"unchanged"}
    assert {line.split()[0] for line in done.stderr.splitlines()} == {"GET"}
    assert work.stats() == {
        **{
            "objects": 102,
            "kubeconfig_loads": 1,
            "ca_loads": 1,
            "connections": 1,
            "requests": 6,
            "retries": 0,
        },
        **{"schema_downloads": 0, "schema_parses": 2, "schema_cache_hits": 2},
    }


def test_reads_by_name_in_a_collection_far_larger_than_the_need(work):
    maps = samples.config_maps(400)
    work.apply(*maps)
    done = work.apply(*maps[-4:], flags=["-v=1"])
    assert words(done) == ["unchanged"] * 4
    assert (done.stderr.count("configmaps?"), done.stderr.count("configmaps/")) == (1, 4)


def test_needs_no_right_to_list(work):
    work.become_user_with(samples.rule("", "configmaps", "get create patch"))
    work.apply(*samples.config_maps(10))
    done = work.apply(*samples.config_maps(10, key="new"))
    assert (words(done), done.stderr) == (["configured"] * 10, "")


def test_first_install_takes_one_run_whatever_the_order(work):
    group, home = f"{work.namespace}.example.com", {"namespace": f"{work.namespace}-new"}
    pod = manifest("v1", "Pod", "pod", home, spec={**samples.pod_spec(), "priorityClassName": work.namespace})
    limits = manifest(
        "v1", "LimitRange", "limits", home, spec={"limits": [{"type": "Container", "default": {"cpu": "2"}}]}
    )
    priority = manifest("scheduling.k8s.io/v1", "PriorityClass", work.namespace, value=7)
    objects = [
        widget(group, "first", home),
        pod,
        limits,
        priority,
        widget_crd(group),
        manifest("v1", "Namespace", home["namespace"]),
    ]
    assert work.apply(*objects, flags=["--dry-run=client"]).stdout.count("created (dry run)") == 6
    assert "3 objects checked locally" in work.apply(*objects, flags=["--dry-run=server"]).stderr
    assert words(work.apply(*objects)) == ["created"] * 6
    stored = work.plane.request("GET", f"/api/v1/namespaces/{home['namespace']}/pods/pod")[1]["spec"]
    assert (stored["priority"], stored["containers"][0]["resources"]["limits"]) == (7, {"cpu": "2"})


def test_in_order_moves_nothing_ahead(work):
    name = f"{work.namespace}-new"
    done = work.apply(
        config_map("early", {"namespace": name}),
        manifest("v1", "Namespace", name),
        flags=["--in-order"],
        status=1,
    )
    assert done.stdout == f"namespace/{name} created\n"


@pytest.mark.parametrize("validation", ["strict", "false"])
def test_resource_keeps_a_field_that_its_crd_gains_in_the_same_run(work, validation):
    group = f"{work.namespace}.example.com"
    for field in [f"field{i}" for i in range(8)]:
        objects = widget(group, "one", **{field: 3}), widget_crd(group, **{field: {"type": "integer"}})
        work.apply(*objects, flags=[f"--validate={validation}"])
        assert work.get("widgets", "one", api=f"{group}/v1")["spec"] == {field: 3}


def test_refusal_is_cured_by_an_earlier_object_of_a_later_stage(work):
    rbac = "rbac.authorization.k8s.io"
    work.apply(
        manifest(f"{rbac}/v1", "Role", "accounts", rules=[samples.rule("", "serviceaccounts", "create")])
    )
    work.become_user_with(
        samples.rule(rbac, "roles rolebindings", "get create bind"),
        samples.rule("", "serviceaccounts", "get"),
    )
    grant = {
        "roleRef": {"apiGroup": rbac, "kind": "Role", "name": "accounts"},
        "subjects": [{"kind": "User", "name": work.namespace}],
    }
    done = work.apply(
        manifest(f"{rbac}/v1", "RoleBinding", "grant", **grant), manifest("v1", "ServiceAccount", "robot")
    )
    assert words(done) == ["created", "created"]


def test_object_that_fails_fails_alone_with_its_line(work):
    typo = deployment("typo", imagePullPolcy="Always")
    done = work.apply(
        config_map("before"), typo, manifest("a.b/v1", "Phantom", "ghost"), config_map("after"), status=1
    )
    assert done.stdout == "configmap/before created\nconfigmap/after created\n"
    first, second = done.stderr.splitlines()
    assert first.startswith("in.yaml:25:9: Deployment/typo: ") and "imagePullPolcy" in first
    assert (
        second == 'in.yaml:27:1: Phantom/ghost: no matches for kind "Phantom" in version "a.b/v1" '
        "(install its CRD first, or add that to the input)"
    )


def test_object_defined_twice_is_applied_twice_with_a_warning(work):
    done = work.apply(config_map("twin", only="first"), config_map("twin", last="wins"))
    assert words(done) == ["created", "configured"]
    assert (
        done.stderr
        == "in.yaml:8:1: warning: ConfigMap/twin: also defined at in.yaml:1:1; the last definition wins\n"
    )
    assert work.get("configmaps", "twin")["data"] == {"last": "wins"}


def test_items_that_share_a_merge_key_end_up_as_the_file_has_them(work):
    def env(*pairs):
        return [{"name": pair[0], "value": pair[1]} for pair in pairs]

    work.apply(deployment("web", env=env("A1", "B1")))
    theirs = {"op": "add", "path": "/spec/template/spec/containers/0/env/-", "value": env("T1")[0]}
    work.patch("deployments", "web", [theirs], api="apps/v1", kind="json")
    for wanted in (env("A1", "B1", "A2"), env("A2", "B2")):
        assert words(work.apply(deployment("web", env=wanted))) == ["configured"]
        assert words(work.apply(deployment("web", env=wanted))) == ["unchanged"]
        live = work.get("deployments", "web", api="apps/v1")
        assert live["spec"]["template"]["spec"]["containers"][0]["env"] == wanted + env("T1")


def test_one_port_with_two_protocols_can_gain_and_lose_either(work):
    tcp, udp = {"name": "tcp", "port": 53}, {"name": "udp", "port": 53, "protocol": "UDP"}
    for ports in ([tcp], [tcp, udp], [udp]):
        work.apply(samples.service("dns", *ports))
        assert [port["name"] for port in work.get("services", "dns")["spec"]["ports"]] == [
            port["name"] for port in ports
        ]


def test_key_that_leaves_string_data_leaves_the_secret(work):
    work.apply(samples.secret("login", gone="1", moved="2", kept="3"))
    work.apply({**samples.secret("login", kept="3"), "data": {"moved": base64.b64encode(b"2").decode()}})
    assert sorted(work.get("secrets", "login")["data"]) == ["kept", "moved"]


def test_key_stays_in_an_immutable_secret_with_a_warning(work):
    work.apply({**samples.secret("login", old="1", kept="2"), "immutable": True})
    assert "immutable" in work.apply({**samples.secret("login", kept="2"), "immutable": True}).stderr
    assert sorted(work.get("secrets", "login")["data"]) == ["kept", "old"]


def test_overwrite_false_leaves_drift_alone(work):
    work.apply(config_map("contested"))
    work.patch("configmaps", "contested", {"data": {"key": "theirs"}})
    assert "data.key" in work.apply(config_map("contested"), flags=["--overwrite=false"], status=1).stderr
    assert work.get("configmaps", "contested")["data"] == {"key": "theirs"}


def test_force_replaces_an_object_but_never_with_an_invalid_one(work):
    def uid():
        return work.get("jobs", "migrate", api="batch/v1")["metadata"]["uid"]

    work.apply(samples.job("migrate"))
    first = uid()
    work.apply(samples.job("migrate", image="app:2"), status=1)
    work.apply(
        samples.job("migrate", image="app:2", imagePullPolicy="Sometimes"), flags=["--force"], status=1
    )
    assert uid() == first
    assert words(work.apply(samples.job("migrate", image="app:2"), flags=["--force"])) == ["configured"]
    assert uid() != first


def test_client_dry_run_judges_and_shows_the_patched_object(work):
    work.kubectl("create", "-f", work.write("live.yaml", deployment("web")))
    partial = manifest("apps/v1", "Deployment", "web", spec={"replicas": 5})
    shown = json.loads(work.apply(partial, flags=["--dry-run=client", "-o", "json"]).stdout)
    assert (shown["spec"]["replicas"], shown["spec"]["selector"]) == (5, {"matchLabels": {"app": "web"}})
    partial["spec"]["replicas"] = "five"
    assert "in.yaml:6:3" in work.apply(partial, flags=["--dry-run=client"], status=1).stderr
    assert "warning" in work.apply(partial, flags=["--dry-run=client", "--validate=warn"]).stderr
    assert work.get("deployments", "web", api="apps/v1")["spec"]["replicas"] == 1


@pytest.mark.parametrize("mode", ["none", "client", "server"])
def test_patch_that_changes_nothing_is_unchanged(work, mode):
    dropped = deployment("web", tty=False, env=[{"name": "EMPTY", "value": ""}])
    policy = manifest(
        "networking.k8s.io/v1",
        "NetworkPolicy",
        "web",
        spec={"podSelector": {}, "ingress": [{"ports": [{"port": 80}]}]},
    )
    budget = manifest(
        "policy/v1", "PodDisruptionBudget", "web", spec={"selector": {"matchLabels": {"a": "b"}}}
    )
    work.apply(dropped, policy, budget)
    assert work.apply(dropped, policy, budget, flags=[f"--dry-run={mode}"]).stdout.count(" unchanged") == 3


def test_check_first_reports_every_fault_and_writes_nothing(work):
    done = work.apply(
        config_map("good"), "a: b: c\n", deployment("bad", replicas=-1), flags=["--check-first"], status=1
    )
    assert "in.yaml:8:" in done.stderr and "spec.replicas" in done.stderr
    assert (done.stdout, work.names("configmaps")) == ("", [])
    assert words(work.apply(config_map("good"), flags=["--check-first"])) == ["created"]


def test_only_a_client_dry_run_works_without_a_cluster(work):
    nowhere = {"KUBECONFIG": "/dev/null"}
    done = work.apply(config_map("a"), flags=["--dry-run=client"], env=nowhere)
    assert done.stdout == "configmap/a created (dry run)\n" and "built-in schemas" in done.stderr
    assert "no cluster is configured" in work.apply(config_map("a"), env=nowhere, status=1).stderr
    work.apply(config_map("a"), flags=["--dry-run=client"], env={"KUBECONFIG": "missing"}, status=1)


def test_last_applied_can_be_viewed_and_set_as_with_kubectl(work):
    work.apply(config_map("a", old="1"))
    for arguments in (["cm/a"], ["configmap", "a", "-o", "json"], ["-f", "in.yaml"]):
        command = ["apply", "view-last-applied", *arguments]
        assert work.kfast(*command).stdout == work.kubectl(*command).stdout
    command = ["apply", "set-last-applied", "-f", work.write("new.yaml", config_map("a", new="2"))]
    assert work.kfast(*command).stdout == "configmap/a configured\n"
    printed, ours = work.kfast(*command).stdout, work.get("configmaps", "a")
    assert ours["data"] == {"old": "1"} and '"new"' in ours["metadata"]["annotations"][LAST_APPLIED]
    assert (work.kubectl(*command).stdout, work.get("configmaps", "a")) == (printed, ours)


def test_port_that_others_added_survives_its_twin(work):
    web, tcp, udp = (
        {"name": "web", "port": 80},
        {"name": "tcp", "port": 53},
        {"name": "udp", "port": 53, "protocol": "UDP"},
    )
    work.apply(samples.service("dns", web))
    work.patch("services", "dns", [{"op": "add", "path": "/spec/ports/-", "value": udp}], kind="json")
    work.apply(samples.service("dns", web, tcp))
    assert [port["name"] for port in work.get("services", "dns")["spec"]["ports"]] == ["web", "tcp", "udp"]


def test_with_force_an_immutable_field_is_no_finding(work):
    work.apply(samples.job("migrate"))
    work.apply(samples.job("migrate", image="app:2"), flags=["--dry-run=client"], status=1)
    assert words(work.apply(samples.job("migrate", image="app:2"), flags=["--force", "--check-first"])) == [
        "configured"
    ]


def test_dry_run_finds_a_resource_under_the_version_that_its_crd_gains(work):
    group = f"{work.namespace}.example.com"
    crd = widget_crd(group)
    work.apply(crd, widget(group, "one", size=1))
    crd["spec"]["versions"].append(
        {**json.loads(json.dumps(crd["spec"]["versions"][0])), "name": "v2", "storage": False}
    )
    moved = {**widget(group, "one", size=2), "apiVersion": f"{group}/v2"}
    assert work.apply(crd, moved, flags=["--dry-run=server"]).stdout.count(" configured ") == 2


def test_warnings_as_errors_counts_what_kubectl_counts(work):
    work.kubectl("create", "-f", work.write("adopted.yaml", config_map("adopted")))
    work.kfast("apply", "--warnings-as-errors", "-f", "adopted.yaml")
    for word in ("created", "unchanged"):
        done = work.apply(manifest("v1", "Endpoints", "old"), flags=["--warnings-as-errors"], status=1)
        assert words(done) == [word] and done.stderr.count("deprecated") == 1


@pytest.mark.parametrize("flag", ["--dry-run=client", "--dry-run=server", "--check-first"])
def test_field_that_a_new_crd_drops_is_no_fault_of_a_live_resource(work, flag):
    group, size = f"{work.namespace}.example.com", {"type": "integer"}
    work.apply(widget_crd(group, size=size, old={**size, "default": 1}), widget(group, "one", size=1))
    work.apply(widget_crd(group, size=size), widget(group, "one", size=2, old=2), flags=[flag], status=1)
    done = work.apply(widget_crd(group, size=size), widget(group, "one", size=2), flags=[flag])
    assert done.stdout.count(" configured") == 2


def test_check_first_sees_the_loss_of_a_field_that_no_other_manager_keeps(work):
    web = deployment("web")
    work.apply(web, flags=["--server-side"])
    work.patch("deployments", "web", {"metadata": {"labels": {"theirs": "1"}}}, api="apps/v1")
    del web["spec"]["template"]["spec"]["containers"][0]["image"]
    work.apply(config_map("a"), web, flags=["--server-side", "--check-first"], status=1)
    assert work.names("configmaps") == []


def test_check_first_allows_for_what_other_managers_keep(work):
    group, number = f"{work.namespace}.example.com", {"type": "integer"}
    item = {
        "type": "object",
        "required": ["id", "port"],
        "properties": dict.fromkeys(["id", "port", "weight"], number),
    }
    keyed = {
        "type": "array",
        "items": item,
        "x-kubernetes-list-type": "map",
        "x-kubernetes-list-map-keys": ["id"],
    }
    theirs = [widget_crd(group, routes=keyed), widget(group, "one", routes=[{"id": 1, "port": 80}])]
    work.apply(*theirs, deployment("web"), flags=["--server-side", "--field-manager=theirs"])
    work.wait_for_schema(f"{group}/v1")
    work.apply(deployment("web"), flags=["--server-side"])
    flags = ["--server-side", "--check-first"]
    replicas = manifest("apps/v1", "Deployment", "web", spec={"replicas": 1})
    work.apply(widget(group, "one", routes=[{"id": 1, "weight": 5}]), replicas, flags=flags)
    for fault in (widget(group, "one", routes=[{"id": 2}]), {**replicas, "spec": {"minReadySeconds": -1}}):
        assert "nothing was written" in work.apply(fault, flags=flags, status=1).stderr


def test_subresource_writes_the_status_and_leaves_the_spec(work):
    work.apply(deployment("web"))
    status = {**deployment("web", replicas=9), "status": {"replicas": 3}}
    work.apply(status, flags=["--server-side", "--subresource=status"])
    live = work.get("deployments", "web", api="apps/v1")
    assert (live["spec"]["replicas"], live["status"]["replicas"]) == (1, 3)


def test_managed_fields_are_shown_only_on_request(work):
    work.apply(config_map("a"))
    work.write("in.yaml", config_map("a", other="1"))
    for command, status in ((["diff"], 1), (["apply", "-o=yaml"], 0)):
        assert "f:other" not in work.kfast(*command, "-f", "in.yaml", status=status).stdout
        assert (
            "f:other" in work.kfast(*command, "--show-managed-fields", "-f", "in.yaml", status=status).stdout
        )


def test_impersonated_uid_reaches_admission(live, webhook):
    users = []
    webhook.admit = lambda request: users.append(request["userInfo"]) or {"allowed": True}
    webhook.register("configmaps", "CREATE")
    live.apply(config_map("a"), flags=["--as=ada", "--as-uid=1815", "--as-group=system:masters"])
    assert (users[-1]["username"], users[-1]["uid"]) == ("ada", "1815")
