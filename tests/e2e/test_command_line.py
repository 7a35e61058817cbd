import json
import re
import xml.etree.ElementTree as ElementTree
from pathlib import Path

import pytest
from samples import config_map, deployment, manifest, widget, widget_crd
from workspace import words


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
        ("apply -f a.yml", 1, "did you mean a.yaml?"),
        ("apply -f a.yaml a.yaml", 1, "give -f before each file"),
        ("apply -f a.yaml --dry-run client", 1, "--dry-run=client"),
        ("apply -f a.yaml --concurrency x", 1, "not a whole number"),
        ("apply -f a.yaml -l app=none", 1, "check that -l matches"),
        ("apply --file a.yaml", 1, "did you mean --filename?"),
        ("apply -rf a.yaml", 1, "did you mean -R?"),
        ("apply -force -f a.yaml", 1, "two dashes: --force"),
        ("apply view-last-aplied cm/a", 1, "did you mean apply view-last-applied?"),
        ("create -f a.yaml", 1, "use kfast apply"),
        ("get pods", 1, "use kubectl get"),
        ("schemas", 1, "did you mean schemas export?"),
        ("delete configmap a", 1, "use kubectl delete"),
        ("delete -f a.yaml", 1, "--ignore-not-found"),
        ("apply -f a.yaml -n absent", 1, "create the Namespace"),
        ("apply -f a.yaml --as jane", 1, "kubectl auth can-i"),
        ("validate -strict a.yaml", 2, "always strict"),
        ("validate -output json a.yaml", 2, "two dashes: --output"),
        ("validate -schema-location default a.yaml", 2, "--crds"),
        ("diff --bogus", 2, "unknown flag --bogus"),
        ("validate --kubernetes-version 1.12 a.yaml", 2, "1.30 to 1.37"),
    ],
)
def test_mistakes_get_advice_and_write_nothing(work, line, status, advice):
    work.write("a.yaml", config_map("a"))
    assert advice in work.kfast(*line.split(), status=status).stderr
    assert work.names("configmaps") == []


@pytest.mark.parametrize("mode", ["--server-side=false", "--server-side"])
@pytest.mark.parametrize("exists", [False, True])
@pytest.mark.parametrize(
    ("slip", "hint"),
    [({"image": 5}, "put the value in quotes"), ({"image": "app:1", "comand": []}, "did you mean command?")],
)
def test_what_the_server_cannot_read_gets_its_line_and_a_hint(work, mode, exists, slip, hint):
    if exists:
        work.apply(deployment("web"), flags=[mode])
    (line,) = work.apply(deployment("web", **slip), flags=[mode], status=1).stderr.splitlines()
    last_line = (work.dir / "in.yaml").read_text().count("\n")
    assert line.startswith(f"in.yaml:{last_line}:") and hint in line and '"" is invalid' not in line


def commands_of(work):
    commands = re.findall(r"(?m)^  (\S+(?: \S+)?)  +[A-Z]", work.kfast("--help").stdout)
    assert len(commands) >= 10
    return commands


def test_every_command_has_help_with_examples_that_fits_a_terminal(work):
    for command in commands_of(work):
        shown = work.kfast(*command.split(), "--help").stdout
        assert f"kfast {command}" in shown.split("Examples:")[1]
        assert max(map(len, shown.splitlines())) <= 80, shown


def test_every_flag_is_in_the_docs(work):
    docs = "".join(page.read_text() for page in Path(__file__).parents[2].glob("docs/*.md"))
    for command in commands_of(work):
        shown = work.kfast(*command.split(), "--help").stdout
        for letter, name in re.findall(r"(?m)^  (?:(-\w),|   ) (--[\w-]+)", shown):
            assert re.search(rf"(`| )({name}|{letter or name})[` =]", docs), f"{command} {name}"


def test_validate_sums_up_on_a_terminal_and_says_when_it_checked_nothing(work):
    work.write("a.yaml", config_map("a"))
    assert work.on_terminal("validate", "a.yaml") == "1 object: 1 valid, 0 invalid, 0 skipped\r\n"
    piped = work.kfast("validate", "a.yaml")
    assert (piped.stdout, piped.stderr) == ("", "")
    assert "no object" in work.kfast("validate", "-f", "-", stdin="").stderr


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


def test_kustomization_needs_no_other_program(work):
    work.write("base/app.yaml", config_map("a"))
    work.write("base/kustomization.yaml", {"resources": ["app.yaml"], "namePrefix": "my-"})
    assert work.kfast("apply", "-k", "base", env={"PATH": ""}).stdout == "configmap/my-a created\n"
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
    assert work.kfast(*flags, "--reject=configmap,Pod", status=1).stdout.endswith(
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
    work.wait_for_schema(f"{group}/v1")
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


def test_second_kustomization_gets_a_warning(work):
    for name in ("first", "second"):
        work.write(f"{name}/kustomization.yaml", {"configMapGenerator": [{"name": name}]})
    path = {"PATH": str(work.plane.kubectl.parent)}
    done = work.kfast("apply", "--dry-run=client", "-k", "first", "-k", "second", env=path)
    assert done.stdout.startswith("configmap/second") and "-k is given more than once" in done.stderr


@pytest.mark.parametrize(("command", "status"), [("apply --dry-run=client", 1), ("diff", 2)])
def test_out_of_memory_is_an_error_line_and_a_report(work, command, status):
    one = json.dumps(
        {"apiVersion": "v1", "kind": "ConfigMap", "metadata": {"name": "a"}, "data": {"k": "x" * 99_999}}
    )
    limited = f"ulimit -v 400000; exec {work.binary} {command} --report=report.json -f -"
    done = work.kfast("-c", f"yes '{one}' | head -n 20000 | ({limited})", program="bash", status=status)
    assert done.stderr == "error: out of memory; give kfast more, or split the input\n"
    assert not work.report()["succeeded"] and "memory" in work.report()["findings"][0]["message"]


def test_json_findings_keep_every_field_of_their_first_format(work):
    released = json.loads((Path(__file__).parents[2] / "testdata/formats/validate-1.json").read_text())
    work.write("in.yaml", manifest("v1", "ConfigMap", "a", dtaa={}))
    released["findings"][0] |= {"namespace": "", "rule": "unknown-field"}
    assert json.loads(work.kfast("validate", "-o=json", "in.yaml", status=1).stdout) == released
