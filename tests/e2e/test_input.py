"""Input that may be incomplete is named, and objects of one name are told apart."""

import json
from xml.etree import ElementTree

import pytest
import samples

FORMATS = ["text", "json", "junit", "sarif", "github"]
JOINED = "".join(f"apiVersion: v1\nkind: ConfigMap\nmetadata: {{name: {name}}}\n" for name in "ab")


@pytest.mark.parametrize("flags", [[], ["-l", "tier=web"], ["--skip", "ConfigMap"]])
def test_missing_separator_is_named(work, flags):
    work.write("in.yaml", JOINED)
    shown = work.kfast("validate", "in.yaml", *flags).stdout
    assert shown.startswith("in.yaml:4:1: warning: ") and "`---` is probably missing" in shown
    work.kfast("validate", "in.yaml", "--warnings-as-errors", *flags, status=1)


def test_linked_folder_is_named_unless_it_is_read(work):
    work.write("common/policy.yaml", samples.config_map("policy"))
    # After a custom resource, the input waits in a spool.
    work.write("live/app.yaml", samples.widget("example.com", "a"))
    (work.dir / "live/common").symlink_to("../common")
    checking = ["validate", "--ignore-missing-schemas"]
    assert "live/common: warning: this link" in work.kfast(*checking, "live").stderr
    work.kfast(*checking, "--warnings-as-errors", "live", status=1)
    assert work.kfast(*checking, "live", "live/common").stderr == ""

    work.write("live/app.yaml", samples.config_map("app"))
    assert "live/common: warning: this link" in work.kfast("apply", "-R", "-f", "live").stderr
    assert work.get("configmaps", "policy") is None
    assert work.kfast("apply", "-R", "-f", "live", "-f", "live/common").stderr == ""
    assert work.get("configmaps", "policy")


@pytest.mark.parametrize("output", FORMATS)
def test_pipe_without_objects_is_a_warning(work, output):
    arguments = ["validate", "-o", output, "-f", "-"]
    done = work.kfast(*arguments, stdin="# nothing was rendered\n---\n")
    assert "STDIN: warning: there was no object" in done.stderr
    assert ("there was no object" in done.stdout) == (output != "text")
    beside = work.write("in.yaml", samples.config_map("a"))
    work.kfast(*arguments, "-f", beside, "--warnings-as-errors", stdin="", status=1)
    work.kfast(*arguments, "-l", "a=b", "--warnings-as-errors", stdin=json.dumps(samples.config_map("a")))


def test_objects_of_one_name_differ_by_namespace(work):
    homes = [{"namespace": "north"}, {"namespace": "south"}, {}]
    work.write("in.yaml", *[{**samples.config_map("prices", home), "dta": {}} for home in homes])
    cases = ElementTree.fromstring(work.kfast("validate", "-o", "junit", "in.yaml", status=1).stdout)
    names = [case.get("name") for case in cases.iter("testcase")]
    assert names == ["ConfigMap/north/prices", "ConfigMap/south/prices", "ConfigMap/prices"]
    findings = json.loads(work.kfast("validate", "-o", "json", "in.yaml", status=1).stdout)["findings"]
    assert [one["namespace"] for one in findings] == ["north", "south", ""]
    assert {one["name"] for one in findings} == {"prices"}
