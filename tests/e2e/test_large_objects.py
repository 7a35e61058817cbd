"""Objects that are too large for the last-applied annotation, and so are applied server-side."""

import pytest
import samples
from samples import config_map, widget, widget_crd
from workspace import words

LARGE = "x" * 300_000


def test_object_too_large_for_the_annotation_stays_server_side(work):
    large = config_map("big", large=LARGE)
    work.apply(config_map("big", small="1"))
    assert "server-side" in work.apply(large).stderr
    assert work.apply(large, flags=["--dry-run=client"]).stdout == "configmap/big unchanged (dry run)\n"
    assert "PATCH" not in work.apply(large, flags=["-v=1"]).stderr
    work.patch("configmaps", "big", {"data": {"large": "drifted"}})
    work.apply(large, flags=["--overwrite=false"], status=1)
    assert words(work.apply(large)) == ["configured"]
    assert words(work.apply(config_map("big", tiny="1"))) == ["configured"]
    live = work.get("configmaps", "big")
    assert (live["data"], live["metadata"]["annotations"]) == ({"tiny": "1"}, {"kfast/server-side": "true"})


def test_key_leaves_a_secret_that_is_too_large_for_the_annotation(work):
    work.apply(samples.secret("big", first="1"))
    work.apply(samples.secret("big", large=LARGE, old="1"))
    work.apply(samples.secret("big", small="1"))
    assert list(work.get("secrets", "big")["data"]) == ["small"]


@pytest.mark.parametrize("first_write", ["create", "apply"])
def test_key_leaves_whoever_wrote_it_first_and_the_previews_say_so(work, first_write):
    work.kubectl(first_write, "-f", work.write("first.yaml", config_map("big", old="1")))
    work.patch("configmaps", "big", {"data": {"theirs": "1"}})
    if first_write == "create":
        work.apply(config_map("big", old="1", large=LARGE))
    after = config_map("big", large=LARGE)
    assert work.apply(after, flags=["--dry-run=server", "-o=jsonpath={.data.old}"]).stdout == ""
    assert "\n-  old:" in work.kfast("diff", "-f", "in.yaml", status=1).stdout
    assert words(work.apply(after)) + words(work.apply(after)) == ["configured", "unchanged"]
    assert sorted(work.get("configmaps", "big")["data"]) == ["large", "theirs"]


def test_key_that_others_changed_leaves_while_the_object_grows(work):
    work.apply(config_map("big", old="1", kept="1"))
    work.patch("configmaps", "big", {"data": {"old": "2", "kept": "2", "theirs": "1"}})
    work.apply(config_map("big", kept="1", large=LARGE))
    assert work.get("configmaps", "big")["data"] == {"kept": "1", "theirs": "1", "large": LARGE}


def test_field_leaves_a_custom_resource_that_was_created_first(work):
    group = f"{work.namespace}.example.com"
    work.apply(widget_crd(group), flags=["--wait-ready"])
    work.kubectl("create", "-f", work.write("first.yaml", widget(group, "big", old=1, large=LARGE)))
    work.kfast("apply", "-f", "first.yaml")
    work.apply(widget(group, "big", large=LARGE))
    assert list(work.get("widgets", "big", api=f"{group}/v1")["spec"]) == ["large"]


def test_map_leaves_with_the_defaults_that_its_creator_owns(work):
    web = samples.deployment("web")
    pod = web["spec"]["template"]["spec"]
    pod["containers"][0].update(args=[LARGE], livenessProbe={"httpGet": {"port": 80}})
    pod["volumes"] = [{"name": "data", "configMap": {"name": "data"}}]
    work.kubectl("create", "-f", work.write("first.yaml", web))
    work.apply(web)
    del pod["containers"][0]["livenessProbe"]
    pod["volumes"] = [{"name": "data", "emptyDir": {}}]
    assert "livenessProbe" not in work.apply(web, flags=["--dry-run=server", "-o=json"]).stdout
    work.apply(web)
    live = work.get("deployments", "web", api="apps/v1")["spec"]["template"]["spec"]
    assert live["volumes"] == pod["volumes"]
    assert "livenessProbe" not in live["containers"][0]


def test_dry_run_of_a_removal_meets_the_servers_refusals(work):
    work.kubectl("create", "-f", work.write("first.yaml", config_map("big", a="1", b="1", large=LARGE)))
    work.kfast("apply", "-f", "first.yaml")
    work.patch("configmaps", "big", {"data": {"a": "2"}})
    after = config_map("big", a="1", large=LARGE)
    assert "conflict" in work.apply(after, flags=["--dry-run=server", "--overwrite=false"], status=1).stderr
    work.become_user_with({"apiGroups": [""], "resources": ["configmaps"], "verbs": ["get"]})
    assert "forbidden" in work.apply(after, flags=["--dry-run=server"], status=1).stderr


def test_resource_version_in_the_manifest_holds_while_the_object_grows(work):
    def version():
        return {"resourceVersion": work.get("configmaps", "big")["metadata"]["resourceVersion"]}

    work.apply(config_map("big", old="1"))
    stale = version()
    work.apply(config_map("big", old="2"))
    current = version()
    work.apply(config_map("big", stale, large=LARGE), status=1)
    assert version() == current
    assert words(work.apply(config_map("big", current, large=LARGE))) == ["configured"]
