"""Corners in which kfast must do as kubectl does. Each test runs with both, so kubectl vouches for it."""

import functools
import json

import pytest
from samples import config_map, deployment
from workspace import words


@pytest.fixture(params=["kubectl", "kfast"])
def tool(request, work):
    work.env["KUBECTL_APPLYSET"] = "true"
    return getattr(work, request.param)


@pytest.fixture
def apply(tool, work):
    def run(*documents, flags=(), **options):
        return tool("apply", "-f", work.write("in.yaml", *documents), *flags, **options)

    return run


@pytest.mark.parametrize("flag", ["-n=", "-l="])
def test_short_flag_with_an_unset_variable_deletes_nothing(work, tool, flag):
    work.apply(config_map("a"))
    tool("delete", "-f", "in.yaml", flag, status=1)
    assert work.names("configmaps") == ["a"]


def test_null_label_of_an_applyset_member_is_empty(work, apply):
    apply(
        config_map("a", {"labels": {"unset": None}}),
        flags=["--prune", "--applyset=set", "-n", work.namespace],
    )
    assert work.get("configmaps", "a")["metadata"]["labels"]["unset"] == ""


def test_patch_directives_in_a_manifest_are_not_obeyed(work, apply):
    work.kubectl("create", "-f", work.write("first.yaml", config_map("a", theirs="1"), deployment("web")))
    web = deployment("web")
    web["spec"]["template"]["spec"]["containers"].append({"name": "other", "$patch": "delete"})
    apply(config_map("a", **{"$patch": "replace", "ours": "1"}), {**web, "$patch": "replace"})
    assert work.get("configmaps", "a")["data"] == {"theirs": "1"}
    assert work.get("deployments", "web", api="apps/v1")["spec"]["selector"]


@pytest.mark.parametrize("directive", ["replace", "merge", "delete"])
def test_item_that_gains_a_patch_directive_stays_as_it_is(work, apply, directive):
    web = deployment("web")
    containers = web["spec"]["template"]["spec"]["containers"]
    containers.append({"name": "side", "image": "side:1"})
    apply(web)
    containers[0]["image"] = "web:2"
    containers[1].update({"$patch": directive, "image": "side:2"})
    apply(web)
    live = work.get("deployments", "web", api="apps/v1")["spec"]["template"]["spec"]["containers"]
    assert [container["image"] for container in live] == ["web:2", "side:1"]


def test_map_marked_for_replacement_gains_but_loses_nothing(work, apply):
    apply(config_map("a", old="1"))
    apply(config_map("a", **{"$patch": "replace", "new": "1"}))
    assert work.get("configmaps", "a")["data"] == {"old": "1", "new": "1"}


def test_diff_overlooks_a_stale_resource_version(work, tool):
    work.apply(config_map("a", key="1"))
    exported = work.get("configmaps", "a")
    work.patch("configmaps", "a", {"data": {"theirs": "1"}})
    work.write("in.yaml", {**exported, "data": {"key": "2"}})
    assert '+  key: "2"' in tool("diff", "-f", "in.yaml", status=1).stdout


@pytest.mark.parametrize("kind", ["core/v1/configmap", "core//ConfigMap"])
def test_prune_takes_loose_kinds_and_never_waits(work, apply, kind):
    work.apply(config_map("old", {"finalizers": ["example.com/hold"]}))
    flags = ["--prune", "--all", f"--prune-allowlist={kind}", "--wait", "--timeout=1s"]
    assert words(apply(config_map("new"), flags=flags)) == ["created", "pruned"]


@pytest.mark.parametrize(
    ("version", "lists"), [("v1beta1", ("defaults", "options")), ("v1alpha1", ("overrides", "flags"))]
)
def test_kuberc_gives_defaults_that_the_command_line_outranks(work, tool, apply, version, lists):
    def default(command, name, value):
        return {"command": command, lists[1]: [{"name": name, "default": value}]}

    defaults = [default("apply ", "server-side", "true"), default("delete", "interactive", "true")]
    head = {"apiVersion": f"kubectl.config.k8s.io/{version}", "kind": "Preference"}
    work.write(".kube/kuberc", {"kind": "Other"}, {**head, lists[0]: defaults})
    assert words(apply(config_map("a"))) == ["serverside-applied"]
    assert words(apply(config_map("b"), flags=["--server-side=false"])) == ["created"]
    assert words(apply(config_map("c"), env={"KUBERC": "off"})) == ["created"]
    apply(config_map("d"), flags=["--kuberc=.kube/kuberc"], env={"KUBERC": "off"}, status=1)
    tool("delete", "-f", work.write("in.yaml", config_map("c")), "--interactive=false")
    assert work.names("configmaps") == ["a", "b"]


@pytest.mark.parametrize(("kind", "value"), [("Preference", True), ("Preferences", "true")])
def test_faulty_kuberc_is_not_obeyed(work, apply, kind, value):
    work.apply(config_map("old"))
    defaults = [
        {"command": "apply", "options": [{"name": name, "default": value} for name in ("prune", "all")]}
    ]
    work.write("rc", {"apiVersion": "kubectl.config.k8s.io/v1beta1", "kind": kind, "defaults": defaults})
    apply(config_map("new"), flags=["--kuberc=rc"], status=1)
    assert work.names("configmaps") == ["old"]


def test_last_applied_commands_print_all_or_nothing_and_the_live_object(work, tool):
    work.apply(deployment("web"), config_map("a", key="1"))
    last_applied = functools.partial(tool, "apply", "view-last-applied")
    assert "kind: Deployment" in last_applied("deployments.v1.apps", "web").stdout
    assert last_applied("cm/a", "cm/missing", status=1).stdout == ""
    work.write("in.yaml", config_map("a", key="2"))
    flags = ["-f", "in.yaml", "--dry-run=client", "-o", "jsonpath", "--template={.data.key}"]
    assert tool("apply", "set-last-applied", *flags).stdout == "1"


def test_output_format_in_any_case(apply):
    assert apply(config_map("a"), flags=["-o", "NAME"]).stdout == "configmap/a\n"


def test_kyaml_is_kubectls_byte_for_byte(work):
    keys = ["t", "True", "nUll", "_", "_1", "1_0", "0b1", "0x", "1.5", "1.2.3", "1e", "1e999", "inf", "oN"]
    keys += ["2001-1-1", "1-1", "a.b", "a-", "-a", "09", "plain"]
    texts = [
        "",
        "a\n  b\n\tc\n\nend\n",
        " a\nb ",
        "\n",
        'say "hi" \\ <é> \x01\xa0\u200b\U0001f600\r\t\x1b',
        "a\r\nb",
    ]
    data = {key: texts[i % len(texts)] for i, key in enumerate(keys)}
    items = [config_map("a", **data), deployment("b", args=["x", "y\nz"], resources={})]
    for documents in (items, items[:1]):
        name = work.write("in.json", "\n".join(map(json.dumps, documents)))
        command = ["apply", "-f", name, "--dry-run=client", "-o", "kyaml"]
        assert work.kfast(*command).stdout == work.kubectl(*command, env={"KUBECTL_KYAML": "true"}).stdout
