import json
import re
import xml.etree.ElementTree as ElementTree

import pytest
from samples import config_map, deployment, manifest, widget, widget_crd
from workspace import wait_for, words


@pytest.mark.parametrize(
    "line",
    [
        "apply -fa.yaml --filename b.yaml -oname",
        "apply -f=a.yaml,b.yaml -o=name -R=false",
        "-f a.yaml --namespace= -v=0 apply -Rf b.yaml --output name",
        "apply -f ?.yaml --validate -o name --overwrite=true",
    ],
)
def test_flags_in_kubectls_spellings(work, line):
    work.write("a.yaml", config_map("a"))
    work.write("b.yaml", config_map("b"))
    assert work.kfast(*line.split()).stdout == "configmap/a\nconfigmap/b\n"


@pytest.mark.parametrize(
    ("line", "status", "advice"),
    [
        ("aply -f a.yaml", 1, "did you mean apply?"),
        ("apply --dryrun=client", 1, "did you mean --dry-run?"),
        ("apply --dry-run=both", 1, "none, client, server"),
        ("apply --record -f a.yaml", 1, "does not have --record"),
        ("apply -o go-template={{.}} -f a.yaml", 1, "does not have the output format"),
        ("apply a.yaml", 1, "name files with -f"),
        ("apply -f a.yaml -f gone.yaml", 1, '"gone.yaml" does not exist'),
        ("apply -f a.yaml --prune", 1, "--prune needs"),
        ("diff --bogus", 2, "unknown flag --bogus"),
        ("validate --kubernetes-version 1.12 a.yaml", 2, "1.30 to 1.34"),
    ],
)
def test_mistakes_get_advice_and_write_nothing(work, line, status, advice):
    work.write("a.yaml", config_map("a"))
    assert advice in work.kfast(*line.split(), status=status).stderr
    assert work.names("configmaps") == []


def test_every_command_has_help_with_examples(work):
    commands = re.findall(r"(?m)^  (\S+(?: \S+)?)  +[A-Z]", work.kfast("--help").stdout)
    assert len(commands) >= 10
    for command in commands:
        assert f"kfast {command}" in work.kfast(*command.split(), "--help").stdout.split("Examples:")[1]


def test_folders_are_read_in_kubectls_order(work):
    for number, name in enumerate(
        ["b.json", "a/z.yml", "a-b.yaml", "Z.yaml", ".hidden.yaml", "skipped.YAML"]
    ):
        work.write(f"dir/{name}", config_map(f"map-{number}"))
    for recursion in ("-R", "-R=false"):
        arguments = ["apply", "--dry-run=client", recursion, "-f", "dir"]
        assert work.kfast(*arguments).stdout == work.kubectl(*arguments).stdout


@pytest.mark.parametrize(
    "fault", ["a: b: c\n", "metadata: {name: x}\n", "kind: List\napiVersion: v1\nitems: [{kind: X}]\n"]
)
@pytest.mark.parametrize("validation", ["true", "false"])
def test_a_fault_ends_its_file_where_it_does_for_kubectl(work, fault, validation):
    files = (
        work.write("a.yaml", config_map("before"), fault, config_map("after")),
        work.write("b.yaml", config_map("next")),
    )
    arguments = ["apply", "--dry-run=server", f"--validate={validation}", "-f", ",".join(files)]
    assert work.kfast(*arguments, status=1).stdout == work.kubectl(*arguments, status=1).stdout


def test_kustomization_is_built_by_kubectl_on_the_path(work):
    work.write("base/app.yaml", config_map("a"))
    work.write("base/kustomization.yaml", {"resources": ["app.yaml"], "namePrefix": "my-"})
    assert (
        work.kfast("apply", "-k", "base", env={"PATH": str(work.plane.kubectl.parent)}).stdout
        == "configmap/my-a created\n"
    )
    assert "kustomize or kubectl" in work.kfast("apply", "-k", "base", env={"PATH": ""}, status=1).stderr
    assert "with -k" in work.kfast("apply", "-f", "base", status=1).stderr


def test_stdin(work):
    assert words(work.kfast("apply", "-f-", stdin=json.dumps(config_map("a")) * 2)) == [
        "created",
        "unchanged",
    ]


def test_validate_escapes_text_for_each_format(work):
    hostile = '<a b="c">&%0A\n::error::\x1b[2J'
    arguments = [
        "validate",
        work.write("a,b c.yaml", config_map("good"), {**config_map("bad"), hostile: 1}),
        "-o",
    ]
    shown = {
        name: work.kfast(*arguments, name, status=1).stdout
        for name in ("text", "json", "junit", "sarif", "github")
    }
    assert hostile in json.loads(shown["json"])["findings"][0]["field"]
    suite = ElementTree.fromstring(shown["junit"])[0]
    assert (suite.get("tests"), suite.get("failures"), suite[1][0].tag) == ("2", "1", "failure")
    (result,) = json.loads(shown["sarif"])["runs"][0]["results"]
    assert result["locations"][0]["physicalLocation"]["artifactLocation"]["uri"] == "a%2Cb%20c.yaml"
    assert shown["github"].startswith("::error file=a%2Cb c.yaml,line=14,") and "%250A" in shown["github"]
    for name in ("text", "github"):
        assert shown[name].count("\n") == 1 and "\x1b" not in shown[name]


def test_validate_skips_rejects_and_sums_up(work):
    work.write("dir/deep/a.yaml", config_map("a"), deployment("bad", replicas=-1), widget("example.com", "w"))
    work.write("dir/values.yaml", {"replicas": 1})
    flags = [
        "validate",
        "dir",
        "--summary",
        "--ignore-missing-schemas",
        "--ignore-filename-pattern",
        r"values\.yaml$",
    ]
    assert (
        work.kfast(*flags, "--skip", "apps/v1/Deployment").stdout
        == "3 objects: 1 valid, 0 invalid, 2 skipped\n"
    )
    assert work.kfast(*flags, "--reject=ConfigMap,Pod", status=1).stdout.endswith(
        "0 valid, 2 invalid, 1 skipped\n"
    )
    removed = work.write("old.yaml", manifest("extensions/v1beta1", "Ingress", "old"))
    assert (
        "use apiVersion networking.k8s.io/v1"
        in work.kfast("validate", "--ignore-missing-schemas", removed, status=1).stdout
    )


def test_exported_schemas_judge_a_clusters_own_kinds(work):
    group = f"{work.namespace}.example.com"
    work.apply(widget_crd(group, description={"type": "integer", "maximum": 3}), flags=["--wait-ready"])
    wait_for(lambda: f"apis/{group}/v1" in work.plane.request("GET", "/openapi/v3")[1]["paths"])
    work.kfast("schemas", "export", "schemas")
    work.write(
        "in.yaml",
        widget(group, "good", description=3),
        deployment("web"),
        widget(group, "bad", description=4),
    )
    (line,) = work.kfast("validate", "--schemas", "schemas", "in.yaml", status=1).stdout.splitlines()
    assert "Widget/bad: spec.description" in line
    work.write("schemas/schemas.json", '{"formatVersion": 2}')
    assert "newer kfast" in work.kfast("validate", "--schemas", "schemas", "in.yaml", status=2).stderr
