"""kfast plan, with no cluster and against a real one."""

import copy
import json
import re
import subprocess

import pytest
from samples import claim, config_map, deployment, job, manifest, secret, service

RBAC = "rbac.authorization.k8s.io/v1"
RECREATE = {"annotations": {"kustomize.toolkit.fluxcd.io/force": "enabled"}}
READS_SETTINGS = {"envFrom": [{"configMapRef": {"name": "settings"}}]}


def edited(original, **spec):
    changed = copy.deepcopy(original)
    changed["spec"] = {key: value for key, value in {**changed["spec"], **spec}.items() if value is not None}
    return changed


def by_name(done):
    return {one["name"]: one for one in json.loads(done.stdout)["objects"]}


def compare(work, old, new, *flags, status=1, output="json"):
    files = ["--from", work.write("old.yaml", *old), "-f", work.write("new.yaml", *new)]
    done = work.kfast("plan", *files, "-o", output, *flags, status=status, env={"KUBECONFIG": "/nowhere"})
    return by_name(done) if output == "json" else done.stdout


def plan(work, *documents, flags=(), status=1):
    return by_name(
        work.kfast("plan", "-o", "json", "-f", work.write("new.yaml", *documents), *flags, status=status)
    )


def actions(objects):
    return {name: one["action"] for name, one in objects.items()}


def changes(one):
    return [(change["path"], change["before"], change["after"]) for change in one["changes"]]


def role(*verbs, resource="pods"):
    return manifest(
        RBAC, "Role", "a", rules=[{"apiGroups": [""], "resources": [resource], "verbs": list(verbs)}]
    )


def binding(*users):
    reference = {"apiGroup": "rbac.authorization.k8s.io", "kind": "Role", "name": "a"}
    return manifest(
        RBAC, "RoleBinding", "a", roleRef=reference, subjects=[{"kind": "User", "name": u} for u in users]
    )


def ingress(*hosts):
    path = {"path": "/", "pathType": "Prefix", "backend": {"service": {"name": "a", "port": {"number": 80}}}}
    return manifest(
        "networking.k8s.io/v1",
        "Ingress",
        "a",
        spec={"rules": [{"host": h, "http": {"paths": [path]}} for h in hosts]},
    )


def autoscaler(name):
    target = {"apiVersion": "apps/v1", "kind": "Deployment", "name": name}
    return manifest(
        "autoscaling/v2",
        "HorizontalPodAutoscaler",
        "scaler",
        spec={"scaleTargetRef": target, "maxReplicas": 9},
    )


def test_what_only_looks_different_is_no_change(work):
    old = deployment(
        "a", resources={"requests": {"cpu": "1000m", "memory": "1Gi"}}, ports=[{"containerPort": 80}]
    )
    new = deployment(
        "a",
        {"creationTimestamp": None, "labels": {}},
        ports=[{"protocol": "TCP", "containerPort": 80}],
        resources={"requests": {"memory": 1073741824, "cpu": 1}},
        imagePullPolicy="IfNotPresent",
        tty=False,
    )
    in_data = manifest("v1", "Secret", "b", data={"key": "dmFsdWU="})
    assert set(
        actions(compare(work, [old, secret("b", key="value")], [new, in_data], status=0)).values()
    ) == {"unchanged"}


def test_keyed_lists_are_matched_by_key_and_long_texts_by_line(work):
    def with_env(*pairs):
        return deployment("a", env=[{"name": name, "value": value} for name, value in pairs])

    found = compare(work, [with_env("A1", "B2")], [with_env("C0", "A1", "B3")])
    path = "spec.template.spec.containers[name=app].env"
    assert changes(found["a"]) == [
        (f"{path}[name=C]", None, {"name": "C", "value": "0"}),
        (f"{path}[name=B].value", "2", "3"),
    ]
    assert changes(compare(work, [with_env("A1", "B2")], [with_env("B2", "A1")])["a"]) == [
        (path, ["name=A", "name=B"], ["name=B", "name=A"])
    ]
    text = "".join(f"line {number}\n" for number in range(100))
    shown = compare(
        work,
        [config_map("a", text=text)],
        [config_map("a", text=text.replace("e 50", "e fifty"))],
        output="text",
    )
    assert "  -line 50\n  +line fifty\n" in shown and "line 10" not in shown


def test_a_field_that_leaves_a_large_object_is_a_change(work):
    large = {"big": "x" * 300_000}
    assert changes(compare(work, [config_map("a", **large, key="1")], [config_map("a", **large)])["a"]) == [
        ("data.key", "1", None)
    ]


def test_a_secret_shows_its_keys_and_never_a_value(work):
    old, new = (
        secret("a", same="canary-0", gone="canary-1", new="canary-2"),
        secret("a", same="canary-0", new="canary-3", come="canary-4"),
    )
    assert {path for path, _, _ in changes(compare(work, [old], [new])["a"])} == {
        "data.gone",
        "data.new",
        "data.come",
    }
    for output in ("text", "markdown"):
        shown = compare(work, [old], [new], output=output)
        assert "data.come" in shown and "canary" not in shown and "Y2FuYXJ5" not in shown


WEB, NEW_WEB = deployment("a", replicas=3), deployment("a", replicas=3, image="app:2")
BALANCED = edited(service("a"), type="LoadBalancer", loadBalancerSourceRanges=["10.0.0.0/8"])


@pytest.mark.parametrize(
    ("old", "new", "effects", "words"),
    [
        (WEB, NEW_WEB, ["restart"], "3 Pods"),
        (WEB, edited(WEB, replicas=5), [], ""),
        (WEB, edited(NEW_WEB, paused=True), [], ""),
        (WEB, edited(NEW_WEB, strategy={"type": "Recreate"}), ["downtime", "restart"], "Recreate"),
        (
            WEB,
            edited(NEW_WEB, strategy={"rollingUpdate": {"maxUnavailable": "100%"}}),
            ["downtime", "restart"],
            "at once",
        ),
        (WEB, edited(NEW_WEB, replicas=0), ["downtime"], "zero"),
        (WEB, edited(WEB, replicas=None), ["replicas"], "from 3 to 1"),
        (job("a"), {**job("a", image="app:2"), "metadata": {"name": "a", **RECREATE}}, ["restart"], "again"),
        (
            claim("a", storageClassName="slow"),
            claim("a", RECREATE, storageClassName="fast"),
            ["data-loss"],
            "made anew",
        ),
        (claim("a"), claim("a", size="2Gi"), [], ""),
        (role("get"), role("get", "delete"), ["rights"], "delete on pods"),
        (role("*"), role("get"), [], ""),
        (role("get", resource="*"), role("get", resource="secrets"), [], ""),
        (binding("ann"), binding("ann", "bob"), ["rights"], "User bob"),
        (binding("ann", "bob"), binding("bob"), [], ""),
        (service("a"), BALANCED, ["exposure"], "port 80"),
        (BALANCED, service("a"), [], ""),
        (BALANCED, edited(BALANCED, loadBalancerSourceRanges=["10.1.0.0/16"]), [], ""),
        (BALANCED, edited(BALANCED, loadBalancerSourceRanges=["0.0.0.0/0"]), ["exposure"], "0.0.0.0/0"),
        (ingress("a.example.com"), ingress("a.example.com", "b.example.com"), ["exposure"], "b.example.com"),
    ],
)
def test_effects_of_one_object(work, old, new, effects, words):
    found = compare(work, [old], [new])["a"]
    assert found["effects"] == effects and words in " ".join(found["why"].values())


def test_effects_that_depend_on_neighbours(work):
    other_key = {
        "env": [{"name": "A", "valueFrom": {"configMapKeyRef": {"name": "settings", "key": "same"}}}]
    }
    readers = [
        deployment("stale", **READS_SETTINGS),
        deployment("other-key", **other_key),
        job("job", **READS_SETTINGS),
    ]
    old = [
        config_map("settings", same="1", key="1"),
        *readers,
        deployment("rolls", **READS_SETTINGS),
        autoscaler("rolls"),
    ]
    new = [
        config_map("settings", same="1", key="2"),
        *readers,
        deployment("rolls", image="b:2", **READS_SETTINGS),
        autoscaler("rolls"),
    ]
    found = compare(work, old, new)
    assert found["settings"]["why"] == {
        "stale-config": "Deployment/stale reads it into the environment, and does not restart"
    }
    assert found["rolls"]["effects"] == ["replicas", "restart"]


def test_what_left_is_deleted_and_with_a_name_the_guard_decides(work):
    kept = config_map("marked", {"annotations": {"helm.sh/resource-policy": "keep"}})
    spaces = [manifest("v1", "Namespace", name) for name in ("used", "emptied")]
    stays = config_map("stays", {"namespace": "used"})
    old = [stays, claim("data"), kept, config_map("gone", {"namespace": "emptied"}), *spaces]
    found = compare(work, old, [stays])
    assert list(actions(found).values()) == ["unchanged"] + ["delete"] * 5
    assert found["data"]["effects"] == ["data-loss"] and found["data"]["file"] == "old.yaml"
    guarded = {
        "stays": "unchanged",
        "data": "keep",
        "marked": "keep",
        "gone": "delete",
        "used": "keep",
        "emptied": "delete",
    }
    assert actions(compare(work, old, [stays], "shop")) == guarded
    assert actions(compare(work, old, [stays], "shop", "--allow-data-loss")) == {**guarded, "data": "delete"}
    compare(work, old, [stays], "--fail-on=downtime")
    compare(work, old, [stays], "--fail-on=downtime,data-loss", status=2)
    assert "stale-config" in work.kfast("plan", "--fail-on=stale", "-f", "new.yaml", status=2).stderr


def test_refusals_stand_at_their_lines(work):
    moved = edited(deployment("a"), selector={"matchLabels": {"app": "a", "more": "a"}})
    moved["spec"]["template"]["metadata"]["labels"]["more"] = "a"
    given = work.write(
        "given.yaml",
        manifest(
            "v1", "Namespace", "default", {"labels": {"pod-security.kubernetes.io/enforce": "baseline"}}
        ),
    )
    pod = manifest("v1", "Pod", "b", spec={**deployment("b")["spec"]["template"]["spec"], "hostPID": True})
    found = compare(
        work,
        [deployment("a")],
        [moved, pod, manifest("example.com/v1", "Widget", "c")],
        "--given",
        given,
        status=2,
    )
    assert set(actions(found).values()) == {"refused"} and found["a"]["reason"].startswith("spec.selector")
    assert (
        "new.yaml:7:3: Deployment/a"
        in work.kfast("plan", "--from=old.yaml", "-f", "new.yaml", status=2).stderr
    )
    assert actions(compare(work, [deployment("a")], [moved], "--force")) == {"a": "replace"}


def test_a_kind_without_a_schema_can_still_be_compared(work):
    old, new = (manifest("example.com/v1", "Widget", "a", spec={"size": size}) for size in (1, 2))
    assert actions(compare(work, [old], [new], status=2)) == {"a": "refused"}
    assert changes(compare(work, [old], [new], "--ignore-missing-schemas")["a"]) == [("spec.size", 1, 2)]


@pytest.mark.parametrize("broken", ["old", "new"])
def test_what_cannot_be_read_is_never_taken_for_absent(work, broken):
    sides = {"old": [config_map("a"), config_map("b")], "new": [config_map("a"), config_map("b")]}
    sides[broken][1] = "kind: [ConfigMap\n"
    found = compare(work, sides["old"], sides["new"], status=2)
    assert set(actions(found).values()) <= {"unchanged"}
    assert "incomplete" in compare(work, sides["old"], sides["new"], status=2, output="markdown")


def test_markdown_says_a_change_once_fits_a_comment_and_holds_any_value(work):
    old = [config_map(f"m{i}", own="old" * 50, shared="1") for i in range(900)]
    new = [config_map(f"m{i}", own=f"new{i}" * 50, shared="2") for i in range(900)]
    comment = compare(work, old, new, output="markdown")
    assert 60_000 < len(comment) <= 65_536 and "900 to update" in comment and "Cut to fit" in comment
    assert comment.count("data.shared") == 1 and comment.count("<details>") == comment.count("</details>")

    nasty = "```\n</details>|<img src=x>\r@all\x1b[2J\n````"
    renamed = [config_map("a", key=nasty), binding(nasty)]
    comment = compare(work, [config_map("a", key="1\n")], renamed, output="markdown")
    outside = re.sub(r"(?s)\n(`{5})diff\n.*?\n\1\n", "", comment)
    assert "<img" in comment and not re.search(r"<img|`|@all|\x1b|\r", outside)
    assert {line.count("|") for line in outside.splitlines() if line.startswith("|")} == {4}


def test_text_puts_the_summary_and_the_riskiest_first_in_colour(work):
    shown = compare(work, [WEB, claim("data")], [config_map("new"), NEW_WEB], output="text")
    assert shown.startswith(
        "Plan: 1 to create, 1 to update, 1 to delete.\nEffects: 1 data-loss, 1 restart.\n"
    )
    assert re.findall(r"(?m)^[a-z]+ ", shown) == ["delete ", "update ", "create "]
    assert "\x1b[31m" in work.on_terminal("plan", "--from=old.yaml", "-f", "new.yaml", status=1)


@pytest.fixture
def git(work):
    def run(*arguments):
        identity = ["-c", "user.name=test", "-c", "user.email=test@example.com"]
        return subprocess.run(
            ["git", *identity, *arguments], cwd=work.dir, env=work.env, check=True, capture_output=True
        ).stdout

    run("init")
    work.write("base/web.yaml", WEB, config_map("gone"))
    work.write("base/kustomization.yaml", {"resources": ["web.yaml"]})
    work.write("other/map.yaml", config_map("other"))
    for name in ("east", "west"):
        work.write(f"{name}/kustomization.yaml", {"resources": ["../base"], "namespace": name})
    work.write(".gitattributes", "base/* export-ignore\n")
    run("add", "base", "other", "east", "west", ".gitattributes")
    run("commit", "-m", "first")
    work.write("base/web.yaml", NEW_WEB)
    return run


def test_from_git_reads_the_same_input_at_a_commit_and_touches_nothing(work, git):
    work.write("fresh/map.yaml", config_map("fresh"))
    before = git("status", "--porcelain"), (work.dir / ".git/index").read_bytes()
    found = by_name(
        work.kfast("plan", "--from-git=HEAD", "-o", "json", "-f", "base/web.yaml", "-f", "fresh", status=1)
    )
    assert actions(found) == {"a": "update", "fresh": "create", "gone": "delete"}
    assert found["gone"]["file"] == "HEAD:base/web.yaml"
    found = by_name(work.kfast("plan", "--from-git=HEAD", "-o", "json", "-k", "east", status=1))
    assert (found["a"]["namespace"], found["a"]["effects"]) == ("east", ["restart"])
    work.kfast("plan", "--from-git=HEAD", "-f", "other")
    assert before == (git("status", "--porcelain"), (work.dir / ".git/index").read_bytes())
    for revision in ("nowhere", "--output=x"):
        assert "does not know" in work.kfast("plan", f"--from-git={revision}", "-f", "other", status=2).stderr


def test_repo_plans_each_overlay_that_the_change_affects(work, git):
    done = work.kfast("plan", "--from-git=HEAD", "--repo=.", "-o", "json", status=1)
    assert [(one["overlay"], one["name"], one["action"]) for one in json.loads(done.stdout)["objects"]] == [
        (overlay, name, action)
        for overlay in ("east", "west")
        for name, action in (("a", "update"), ("gone", "delete"))
    ]
    work.write("east/kustomization.yaml", {"resources": ["../nowhere"]})
    done = work.kfast("plan", "--from-git=HEAD", "--repo=.", "-o", "json", status=2)
    assert "east" not in {one["overlay"] for one in json.loads(done.stdout)["objects"]}


def test_against_a_cluster_it_only_reads_and_marks_drift(work, proxy):
    work.apply(WEB, config_map("settings", key="1"), service("door"), autoscaler("a"))
    work.kfast("apply", "-f", work.write("outside.yaml", deployment("outside", **READS_SETTINGS)))
    assert set(actions(plan(work, WEB, service("door"), status=0)).values()) == {"unchanged"}
    work.patch("deployments", "a", {"spec": {"replicas": 7}}, api="apps/v1")
    work.become_user_with({"apiGroups": ["*"], "resources": ["*"], "verbs": ["get", "list"]})
    work.configure({"server": proxy.url}, {"token": work.plane.admin_token, "as": work.namespace})
    proxy.seen.clear()
    found = plan(work, NEW_WEB, config_map("settings", key="2"), config_map("new"))
    assert {method for method, _, _ in proxy.seen} == {"GET"}
    assert [
        (change["path"][-8:], change["drift"])
        for change in sorted(found["a"]["changes"], key=lambda c: c["path"])
    ] == [
        ("replicas", True),
        ("p].image", False),
    ]
    assert found["a"]["effects"] == ["replicas", "restart"] and found["new"]["action"] == "create"
    assert "Deployment/outside" in found["settings"]["why"]["stale-config"]


def test_an_object_that_may_not_be_read_is_not_planned_as_new(work):
    work.apply(secret("login", key="1"))
    work.become_user_with({"apiGroups": [""], "resources": ["configmaps"], "verbs": ["get", "list"]})
    done = work.kfast(
        "plan",
        "-o",
        "json",
        "-f",
        work.write("new.yaml", secret("login", key="1"), config_map("a")),
        status=2,
    )
    assert (
        actions(by_name(done)) == {"login": "refused", "a": "create"}
        and not json.loads(done.stdout)["complete"]
    )


def test_with_a_name_it_shows_what_would_be_pruned_and_spared(work):
    members = [config_map("stays"), config_map("gone"), claim("data")]
    work.apply(*members, flags=["-n", work.namespace, "--prune", "--applyset=shop"])
    elsewhere = config_map("far", {"namespace": "kube-public"})
    flags = ["shop", "-n", work.namespace]
    assert actions(plan(work, members[0], elsewhere, flags=flags)) == {
        "stays": "unchanged",
        "far": "create",
        "gone": "delete",
        "data": "keep",
    }
    assert plan(work, members[0], flags=[*flags, "--allow-data-loss"])["data"]["effects"] == ["data-loss"]
    plan(work, *members[:2], flags=flags, status=0)
    assert (
        plan(work, members[0], {**members[1], "apiVersion": "v2"}, flags=flags, status=2)["gone"]["action"]
        == "refused"
    )
    assert work.names("configmaps") == ["gone", "stays"]


def test_repo_never_says_no_changes_of_what_it_could_not_compare(work, git):
    def planned(status, repo="."):
        return work.kfast("plan", "--from-git=HEAD", "--repo", repo, status=status)

    work.write("charted/kustomization.yaml", {"resources": ["map.yaml"], "helmCharts": [{"name": "a"}]})
    work.write("charted/map.yaml", config_map("a"))
    for name in ("prod", "stage"):
        work.write(f"twice/{name}.yaml", WEB)
    git("add", "base", "charted", "twice")
    git("commit", "-m", "second")
    assert "not compared" in planned(0).stderr
    work.write("twice/prod.yaml", edited(WEB, replicas=0))
    assert "downtime" in planned(1, "twice").stdout
    work.write("charted/map.yaml", config_map("a", key="other"))
    assert "`helmCharts` is not built into kfast" in planned(2, "charted").stderr
    work.write(
        "other/map.yaml",
        "apiVersion: v1\nkind: ConfigMap\nmetadata: {name: other}\ndata:\n  k: {{ .Values.k }}\n",
    )
    assert "delete" not in planned(2, "other").stdout


def test_offline_allows_for_what_the_server_has_filled_in(work):
    old_role = manifest("rbac.authorization.k8s.io/v1beta1", "ClusterRole", "role")
    old, new = (
        [old_role, service("a")],
        [{**old_role, "apiVersion": RBAC}, edited(service("a"), ipFamilyPolicy="SingleStack")],
    )
    assert actions(compare(work, old, new)) == {"role": "update", "a": "unchanged"}
    assert actions(compare(work, [service("a")], [edited(service("a"), clusterIP="None")], status=2)) == {
        "a": "refused"
    }
    found = compare(
        work, [edited(WEB, replicas=None), autoscaler("a")], [edited(WEB, replicas=1), autoscaler("a")]
    )
    assert found["a"]["effects"] == ["replicas"]
