"""What prune and --force leave alone, and what prune must still find."""

import copy
import json
import signal

import pytest
import samples
from samples import claim, config_map, deployment, frozen_map, manifest, owned_by, widget, widget_crd
from workspace import words

KEEP = {"annotations": {"helm.sh/resource-policy": "keep"}}
KINDS = "applyset.kubernetes.io/contains-group-kinds"
CRDS = "/apis/apiextensions.k8s.io/v1/customresourcedefinitions"


def as_set(work, name="shop"):
    return ["-n", work.namespace, "--prune", f"--applyset={name}"]


def kinds_in_set(work):
    return work.get("secrets", "shop")["metadata"]["annotations"][KINDS]


def is_intact(found):
    return found is not None and "deletionTimestamp" not in found["metadata"]


def test_prune_spares_the_namespace_and_crd_of_the_input_and_previews_say_so(work):
    group = f"{work.namespace}.example.com"
    namespace = manifest("v1", "Namespace", work.namespace)
    work.apply(namespace, widget_crd(group), widget(group, "one"), config_map("old"), flags=as_set(work))
    work.write("in.yaml", widget(group, "one"))
    commands = [["diff"], ["apply", "--dry-run=client"], ["apply", "--dry-run=server"], ["apply"]]
    for command in commands:
        done = work.kfast(*command, *as_set(work), "-f", "in.yaml", status=int(command == ["diff"]))
        assert done.stderr.count("not pruned, since it would take along") == 2
        assert "old" in done.stdout and "amespace/" not in done.stdout and "ustomresource" not in done.stdout
    assert is_intact(work.plane.request("GET", f"{CRDS}/widgets.{group}")[1])
    assert is_intact(work.plane.request("GET", f"/api/v1/namespaces/{work.namespace}")[1])


def test_prune_follows_owners_to_an_object_of_the_input(live):
    live.apply(config_map("owner"), samples.secret("needed", key="1"), flags=as_set(live))
    between = live.create(
        "serviceaccounts", {"metadata": {"name": "between", **owned_by(live.get("configmaps", "owner"))}}
    )
    live.patch("secrets", "needed", {"metadata": owned_by(between)})
    done = live.apply(samples.secret("needed", key="1"), flags=as_set(live))
    assert "ConfigMap/owner: not pruned, since it would take along Secret/needed" in done.stderr
    done = live.kfast("apply", "--cascade=orphan", *as_set(live), "-f", "in.yaml")
    assert done.stdout.endswith("configmap/owner pruned\n")


def test_what_is_marked_to_keep_stays_a_member_until_the_mark_goes(work):
    work.apply(config_map("a"), claim("data", KEEP), flags=as_set(work))
    done = work.apply(config_map("a"), flags=[*as_set(work), "--allow-data-loss"])
    assert "marked to keep by helm.sh/resource-policy" in done.stderr and words(done) == ["unchanged"]
    work.patch(
        "persistentvolumeclaims", "data", {"metadata": {"annotations": dict.fromkeys(KEEP["annotations"])}}
    )
    assert words(work.apply(config_map("a"), flags=as_set(work))) == ["unchanged", "pruned"]
    assert kinds_in_set(work) == "ConfigMap"


def test_prune_spares_a_namespace_with_a_kept_object_that_is_no_member(work):
    other = f"{work.namespace}-other"
    work.apply(config_map("a"), manifest("v1", "Namespace", other), flags=as_set(work))
    work.apply(config_map("kept", {"namespace": other, **KEEP}))
    done = work.apply(config_map("a"), flags=as_set(work))
    assert "it would take along ConfigMap/kept, which is marked to keep" in done.stderr


@pytest.mark.parametrize(("policy", "word"), [("Delete", []), ("Retain", ["pruned"])])
@pytest.mark.parametrize("is_in_input", [True, False])
def test_prune_spares_a_claim_whose_volume_is_wanted_and_would_go_with_it(work, policy, word, is_in_input):
    spec = {
        "capacity": {"storage": "1Gi"},
        "accessModes": ["ReadWriteOnce"],
        "csi": {"driver": "disks.example.com", "volumeHandle": "disk"},
        "persistentVolumeReclaimPolicy": policy,
        "claimRef": {"namespace": work.namespace, "name": "data"},
    }
    volume = manifest("v1", "PersistentVolume", work.namespace, {} if is_in_input else KEEP, spec=spec)
    work.apply(volume)
    staying = volume if is_in_input else config_map("a")
    work.apply(staying, claim("data", volumeName=work.namespace), flags=as_set(work))
    done = work.apply(staying, flags=as_set(work))
    assert words(done)[1:] == word and ("would take along PersistentVolume/" in done.stderr) == (not word)


def test_prune_spares_an_account_whose_token_is_in_the_input(work):
    token = samples.secret("token", {"annotations": {"kubernetes.io/service-account.name": "robot"}})
    token["type"] = "kubernetes.io/service-account-token"
    work.apply(token, manifest("v1", "ServiceAccount", "robot"), flags=as_set(work))
    assert "it would take along Secret/token" in work.apply(token, flags=as_set(work)).stderr
    assert "robot" in work.names("serviceaccounts")


def test_prune_spares_a_namespace_with_an_object_that_the_selector_leaves_out(work):
    mine = {"labels": {"part": work.namespace}}
    objects = config_map("selected", {"namespace": "default", **mine}), config_map("left-out")
    work.apply(manifest("v1", "Namespace", work.namespace, mine), *objects)
    done = work.apply(*objects, flags=["--prune", f"-l=part={work.namespace}"])
    assert "it would take along ConfigMap/left-out, which is in the input" in done.stderr


def test_prune_looks_into_a_namespace_that_a_pruned_one_owns(work):
    parent, child = (f"{work.namespace}-{name}" for name in ("parent", "child"))
    work.apply(config_map("a"), manifest("v1", "Namespace", parent), flags=as_set(work))
    owner = work.plane.request("GET", f"/api/v1/namespaces/{parent}")[1]
    kept = config_map("kept", {"namespace": child, **KEEP})
    work.apply(manifest("v1", "Namespace", child, owned_by(owner)), kept)
    assert "it would take along ConfigMap/kept" in work.apply(config_map("a"), flags=as_set(work)).stderr


def test_preview_knows_that_the_input_lets_go_of_an_owner(work):
    work.apply(config_map("owner"), flags=as_set(work))
    owned = config_map("owned", owned_by(work.get("configmaps", "owner")))
    work.apply(config_map("owner"), owned, flags=as_set(work))
    for mode in ("client", "server", "none"):
        assert (
            "owner pruned"
            in work.apply(config_map("owned"), flags=[*as_set(work), f"--dry-run={mode}"]).stdout
        )


def test_prune_by_label_spares_the_members_of_a_set(work):
    mine = {"labels": {"part": work.namespace}}
    work.apply(config_map("member", mine), flags=as_set(work))
    done = work.apply(config_map("other", mine), flags=["--prune", f"-l=part={work.namespace}"])
    assert "ConfigMap/member: not pruned, since it is a member of an ApplySet" in done.stderr
    assert words(done) == ["created"]


def test_prune_leaves_the_operator_until_the_finalizers_of_its_resources_have_run(work):
    group = f"{work.namespace}.example.com"
    held = widget(group, "one", {"finalizers": ["example.com/clean-up"]})
    work.apply(config_map("a"), widget_crd(group), held, deployment("operator"), flags=as_set(work))
    done = work.apply(config_map("a"), flags=[*as_set(work), "--timeout=500ms"], status=1)
    assert "example.com/clean-up" in done.stderr and work.names("deployments", api="apps/v1") == ["operator"]
    work.patch("widgets", "one", {"metadata": {"finalizers": None}}, api=f"{group}/v1")
    work.apply(config_map("a"), flags=as_set(work))
    assert work.names("deployments", api="apps/v1") == []


def test_prune_does_not_trust_an_empty_pipe_beside_a_file(work):
    work.apply(config_map("a"), flags=[*as_set(work), "-f", "-"], stdin=json.dumps(config_map("rendered")))
    done = work.apply(config_map("a"), flags=[*as_set(work), "-f", "-"], stdin="", status=1)
    assert "the pipe STDIN held no object" in done.stderr and "rendered" in work.names("configmaps")


def test_force_does_not_replace_all_owners_of_a_claim_one_by_one(work):
    names = ["one", "two"]
    work.apply(*[frozen_map(name, "old") for name in names])
    owners = [
        {**owned_by(work.get("configmaps", name))["ownerReferences"][0], "controller": False}
        for name in names
    ]
    work.create("persistentvolumeclaims", claim("data", {"ownerReferences": owners}, volumeName="disk"))
    done = work.apply(*[frozen_map(name, "new") for name in names], flags=["--force"], status=1)
    assert words(done) == ["configured"] and "would take along PersistentVolumeClaim/data" in done.stderr


@pytest.mark.parametrize("copied", [["labels"], ["labels", "annotations"]])
def test_prune_spares_what_an_operator_made_with_its_owners_marks(work, copied):
    work.apply(config_map("owner"), flags=as_set(work))
    owner = work.get("configmaps", "owner")
    work.create(
        "configmaps",
        config_map("child", {**owned_by(owner), **{key: owner["metadata"][key] for key in copied}}),
    )
    done = work.kfast("apply", *as_set(work), "-f", "in.yaml", "-v=1")
    assert "ConfigMap/child: not pruned" in done.stderr and "/pods" not in done.stderr
    assert "child" in work.names("configmaps")


def test_guard_costs_no_request_if_nothing_is_deleted(work):
    work.apply(config_map("a"), flags=as_set(work))
    log = work.apply(config_map("a"), flags=[*as_set(work), "-v=1"]).stderr.splitlines()
    asked = [
        f"{line.split()[0]} {line.split()[1].split('?')[0].split('/', 7)[-1]}"
        for line in log
        if "/namespaces/" in line
    ]
    assert sorted(asked) == [
        "GET configmaps",
        "GET configmaps/a",
        "GET secrets/shop",
        *["PATCH secrets/shop"] * 2,
    ]


def test_user_who_may_list_little_can_still_prune(work):
    work.become_user_with(samples.rule("", "configmaps secrets", "get list create patch delete"))
    work.apply(config_map("a"), config_map("old"), flags=as_set(work))
    done = work.apply(config_map("a"), flags=[*as_set(work), "--warnings-as-errors"])
    assert words(done) == ["unchanged", "pruned"] and "could not be searched" in done.stderr


@pytest.mark.parametrize(("change", "is_pruned"), [({"data": {"a": "1"}}, True), ({"metadata": KEEP}, False)])
def test_prune_notices_a_mark_that_comes_after_its_list(work, proxy, change, is_pruned):
    work.apply(config_map("a"), config_map("old"), flags=as_set(work))
    proxy.on("DELETE", lambda exchange: (work.patch("configmaps", "old", change), exchange.relay()), times=1)
    work.apply(config_map("a"), flags=as_set(work), status=int(not is_pruned))
    assert ("old" not in work.names("configmaps")) == is_pruned


def test_prune_comes_after_the_wait(work):
    work.apply(config_map("old"), flags=as_set(work))
    done = work.apply(deployment("web"), flags=[*as_set(work), "--wait-ready", "--timeout=300ms"], status=1)
    assert "nothing was pruned, since not everything became ready" in done.stderr
    assert work.names("configmaps") == ["old"]


def test_prune_finds_members_whose_version_this_run_retires(work):
    group = f"{work.namespace}.example.com"
    crd = widget_crd(group)
    work.apply(crd, widget(group, "keep"), widget(group, "drop"), flags=as_set(work))
    old = crd["spec"]["versions"][0]
    crd["spec"]["versions"] = [
        {**copy.deepcopy(old), "served": False, "storage": False},
        {**old, "name": "v2"},
    ]
    work.write("in.yaml", crd, {**widget(group, "keep"), "apiVersion": f"{group}/v2"})
    for mode in ("server", "none"):
        assert (
            "/drop pruned" in work.kfast("apply", f"--dry-run={mode}", *as_set(work), "-f", "in.yaml").stdout
        )
    assert work.names("widgets", api=f"{group}/v2") == ["keep"]


def test_members_that_no_version_serves_are_not_forgotten(work):
    group = f"{work.namespace}.example.com"
    crd = widget_crd(group)
    work.apply(crd, widget(group, "hidden"), flags=as_set(work))
    crd["spec"]["versions"][0]["served"] = False
    assert "its CRD serves no version" in work.apply(crd, flags=as_set(work), status=1).stderr
    assert f"Widget.{group}" in kinds_in_set(work)


@pytest.mark.parametrize("moment", [("POST", "/configmaps"), ("GET", "labelSelector")])
def test_run_does_not_undo_what_another_recorded_in_the_parent_meanwhile(work, proxy, moment):
    extra = work.write("extra.yaml", config_map("a"), manifest("v1", "ServiceAccount", "extra"))

    def run_the_other_first(exchange):
        work.kfast("apply", "--server", work.plane.url, *as_set(work), "-f", extra)
        exchange.relay()

    proxy.on(moment[0], run_the_other_first, times=1, path=moment[1])
    work.apply(config_map("a"), flags=as_set(work))
    assert kinds_in_set(work) == "ConfigMap,ServiceAccount"
    assert words(work.apply(config_map("a"), flags=as_set(work))) == ["unchanged", "pruned"]


def test_run_whose_objects_another_has_pruned_fails(work, proxy):
    other = work.write("other.yaml", manifest("v1", "ServiceAccount", "other"))
    run_other = ["apply", "--server", work.plane.url, *as_set(work), "-f", other]
    proxy.on(
        "GET", lambda exchange: (work.kfast(*run_other), exchange.relay()), times=1, path="labelSelector"
    )
    assert (
        "another run changed the ApplySet" in work.apply(config_map("a"), flags=as_set(work), status=1).stderr
    )


@pytest.mark.parametrize("flags", [[], ["--server-side"]])
def test_member_of_another_set_is_not_taken_in_silence(work, flags):
    work.apply(config_map("shared"), flags=[*as_set(work, "front"), *flags])
    assert (
        "taken from another ApplySet"
        in work.apply(config_map("shared"), flags=[*as_set(work), *flags]).stderr
    )
    assert work.apply(config_map("shared"), flags=[*as_set(work), *flags]).stderr == ""


def test_prune_does_not_trust_a_missing_separator_or_a_linked_folder(work):
    work.write("app/a.yaml", config_map("a"))
    work.write("common/b.yaml", config_map("b"))
    work.kfast("apply", *as_set(work), "-f", "app,common")
    work.write(
        "joined.yaml", "".join((work.dir / name).read_text() for name in ("common/b.yaml", "app/a.yaml"))
    )
    (work.dir / "app" / "linked").symlink_to("../common")
    for arguments in (["-f", "joined.yaml"], ["-R", "-f", "app"]):
        assert "nothing was pruned" in work.kfast("apply", *as_set(work), *arguments, status=1).stderr
    assert work.names("configmaps") == ["a", "b"]


def test_prune_warns_of_unread_subfolders_and_of_labels_that_no_longer_match(work):
    labelled = {"labels": {"app": "shop"}}
    work.apply(config_map("a", labelled), config_map("b", labelled))
    work.write("app/all.yaml", config_map("a", labelled), config_map("b"))
    work.write("app/db/c.yaml", config_map("c"))
    done = work.kfast("apply", "-n", work.namespace, "--prune", "-l", "app=shop", "-f", "app")
    assert "app/db are not read" in done.stderr and "-R" in done.stderr
    assert "app/all.yaml:10:1: warning: ConfigMap/b: it still stands here" in done.stderr
    assert words(done) == ["unchanged", "pruned"]


@pytest.mark.parametrize("flags", [[], ["--dry-run=client"], ["--check-first"]])
def test_force_deletes_no_bound_claim(work, flags):
    work.apply(claim("data", volumeName="disk"))
    done = work.apply(claim("data", volumeName="other"), flags=["--force", *flags], status=1)
    assert "it is bound to a volume" in done.stderr and "--allow-data-loss" in done.stderr
    assert is_intact(work.get("persistentvolumeclaims", "data"))


def test_force_deletes_what_is_kept_or_owns_a_claim_only_when_allowed(live):
    live.apply(frozen_map("kept", "old", KEEP), frozen_map("owner", "old"))
    live.create(
        "persistentvolumeclaims", claim("data", owned_by(live.get("configmaps", "owner")), volumeName="disk")
    )
    stderr = live.apply(
        frozen_map("kept", "new", KEEP), frozen_map("owner", "new"), flags=["--force"], status=1
    ).stderr
    assert "marked to keep" in stderr and "would take along PersistentVolumeClaim/data" in stderr
    allowed = ["apply", "--force", "--allow-data-loss", "--report=report.json", "-f", "in.yaml"]
    assert live.kfast(*allowed, "--dry-run=client").stderr.count("--force replaces it") == 2
    assert live.kfast(*allowed).stderr.count("replaced: --force deleted it") == 2
    assert [one["message"].split(":")[0] for one in live.report()["findings"]] == ["replaced"] * 2


def test_force_replaces_a_crd_with_resources_only_when_allowed_and_makes_those_of_the_input_again(work):
    group = f"{work.namespace}.example.com"
    crd = widget_crd(group)
    work.apply(crd, widget(group, "one"))
    crd["spec"]["versions"][0]["name"] = "v2"
    assert "has contents, such as Widget/one" in work.apply(crd, flags=["--force"], status=1).stderr
    work.apply(
        crd, {**widget(group, "one"), "apiVersion": f"{group}/v2"}, flags=["--force", "--allow-data-loss"]
    )
    assert work.names("widgets", api=f"{group}/v2") == ["one"]


def test_force_names_the_finalizer_that_it_waits_for(work):
    work.apply(frozen_map("a", "old", {"finalizers": ["example.com/hold"]}))
    done = work.apply(frozen_map("a", "new"), flags=["--force", "--timeout=200ms"], status=1)
    assert "example.com/hold; it will be gone until it is applied again" in done.stderr
    run = work.start("apply", "--force", "-f", "in.yaml")
    assert "held by the finalizers example.com/hold" in run.stderr.readline()
    run.send_signal(signal.SIGTERM)
    work.patch("configmaps", "a", {"metadata": {"finalizers": None}})
    work.finish(run, status=128 + signal.SIGTERM)
    assert work.get("configmaps", "a")["data"] == {"key": "new"}


def test_sets_and_reports_of_the_first_format_carry_on(work, request):
    released = request.config.rootpath / "testdata" / "formats"
    for one in json.loads((released / "applyset-1.json").read_text())["items"]:
        path = "/api/v1/namespaces" + (
            "" if one["kind"] == "Namespace" else f"/released/{one['kind'].lower()}s"
        )
        assert work.plane.request("POST", path, one)[0] == 201
    work.write("in.yaml", config_map("kept"))
    flags = ["-n", "released", "--prune", "--applyset=shop", "--report=report.json"]
    done = work.kfast("apply", *flags, "-f", "in.yaml")
    assert done.stdout == "configmap/kept unchanged\nconfigmap/marked pruned\nconfigmap/old pruned\n"
    assert work.report() == json.loads((released / "report-1.json").read_text())
