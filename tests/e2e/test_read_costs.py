"""Each read is chosen by its cost, and CRDs are parsed only when they are needed."""

import json

import pytest
import yaml
from samples import config_map, manifest, rule, widget, widget_crd
from workspace import words

TENANTS = 40


def tenants(work, value):
    names = [f"{work.namespace}-{number}" for number in range(TENANTS)]
    return names, [config_map("settings", {"namespace": name}, key=value) for name in names]


def reads(done):
    return [
        line.split()[1].split("/api/v1")[1]
        for line in done.stderr.splitlines()
        if line.startswith("GET") and "/configmaps" in line
    ]


def test_many_namespaces_are_read_across_if_the_rights_allow(work):
    names, maps = tenants(work, "1")
    work.apply(*(manifest("v1", "Namespace", name) for name in names), *maps[1:])
    done = work.apply(maps[0], *tenants(work, "2")[1][1:20], *maps[20:], flags=["-v1"])
    assert words(done) == ["created"] + ["configured"] * 19 + ["unchanged"] * 20
    assert reads(done)[0].startswith("/configmaps?")
    work.become_user_with(rule("", "configmaps", "get patch"), cluster_wide=True)
    assert words(work.apply(*maps)) == ["unchanged"] + ["configured"] * 19 + ["unchanged"] * 20


def test_a_set_across_many_namespaces_prunes_only_within_them(work):
    names, maps = tenants(work, "1")
    work.apply(*(manifest("v1", "Namespace", name) for name in names))
    work.deploy(*maps[1:])
    labels = work.plane.request("GET", f"/api/v1/namespaces/{names[1]}/configmaps/settings")[1]["metadata"][
        "labels"
    ]
    work.apply(config_map("copy", {"namespace": names[0], "labels": labels}))
    done = work.deploy(*maps[2:], flags=["-v1"])
    assert done.stdout.endswith(": 38 unchanged, 1 pruned.\n")
    assert sum("part-of" in path for path in reads(done)) <= 3


def test_a_list_of_large_neighbours_is_given_up(work):
    for number in range(12):
        work.create("configmaps", config_map(f"large-{number}", text="x" * 900_000))
    own = [config_map(f"small-{number}") for number in range(6)]
    work.apply(*own[:3])
    done = work.apply(*own, flags=["-v1"])
    assert words(done) == ["unchanged"] * 3 + ["created"] * 3
    assert sum("/small-" in path for path in reads(done)) == 6


@pytest.mark.parametrize("form", ["files", "one file", "json", "utf-16"])
def test_a_large_collection_of_crds_is_searched(work, form):
    padding = {"type": "string", "description": "x" * 60_000}
    crds = [
        widget_crd(f"g{number}.example.com", size={"type": "integer"}, text=padding) for number in range(30)
    ]
    crds.append(widget_crd("g7.example.com", size={"type": "string"}))
    if form == "one file":
        work.write("crds/all.yaml", *crds)
    else:
        for number, crd in enumerate(crds):
            path = work.dir / work.write(f"crds/{number:02}.yaml", json.dumps(crd) if form == "json" else crd)
            path.write_text(path.read_text(), encoding="utf-16" if form == "utf-16" else "utf-8")
    objects = [
        widget("g3.example.com", "good", size=1),
        widget("g3.example.com", "bad", size="1"),
        widget("g7.example.com", "later-crd", size="1"),
        {**widget("g9.example.com", "misspelt"), "kind": "Widgit"},
        widget("other.example.com", "unknown"),
    ]
    done = work.kfast("validate", "-o", "json", "--crds", "crds", work.write("in.yaml", *objects), status=1)
    assert [(one["name"], one["hint"][:20]) for one in json.loads(done.stdout)["findings"]] == [
        ("bad", ""),
        ("misspelt", "did you mean Widget?"),
        ("unknown", "give its CRD with --"),
    ]
    work.kfast(
        "plan",
        "--crds",
        "crds",
        "--from",
        work.write("old.yaml", objects[0]),
        "-f",
        work.write("new.yaml", objects[2]),
        status=1,
    )
    work.write("crds/unneeded.yaml", "group: unneeded.example.com\nkind: Widget\nnames: [\n")
    work.write("crds/template.yaml", "kind: {{ .Values.kind }}\nlabels:\n  group: {{ .Values.group }}\n")
    work.write("repo/in.yaml", *objects)
    done = work.kfast("validate", "-o", "json", "--crds", "crds", "--repo", "repo", status=1)
    assert [one["name"] for one in json.loads(done.stdout)["findings"] if one["severity"] == "error"] == [
        "bad"
    ]
    no_kind = {"paramKind": {"apiVersion": "g3.example.com/v1"}}
    work.write(
        "earlier/in.yaml",
        manifest("admissionregistration.k8s.io/v1", "ValidatingAdmissionPolicy", "a", spec=no_kind),
    )
    done = work.kfast("plan", "--crds", "crds", "--from", "earlier", "--repo", "repo", status=2)
    assert "Widget/bad: spec.size: must be an integer" in done.stderr
    work.write("crds/broken.yaml", "group: g3.example.com\nkind: Widget\nnames: [\n")
    assert "broken.yaml" in work.kfast("validate", "--crds", "crds", "in.yaml", status=2).stderr


@pytest.mark.parametrize("flag", ["--crds", "--given"])
def test_piped_crds_serve_every_part_of_a_repository(work, flag):
    piped = json.dumps(widget_crd("piped.example.com", size={"type": "integer"}))
    for folder, size_type in (("a", "integer"), ("b", "string")):
        # Each folder has its own idea of this kind, so each is judged by kinds of its own.
        own = [widget_crd("own.example.com", size={"type": size_type}), widget("own.example.com", "own")]
        for revision, size in (("old", 1), ("new", "one")):
            work.write(f"{revision}/{folder}/all.yaml", *own, widget("piped.example.com", folder, size=size))
    for verb in (["validate"], ["plan", "--from", "old"]):
        done = work.kfast(*verb, "--repo", "new", flag, "/dev/stdin", stdin=piped, status=None)
        assert done.returncode != 0
        for name in "ab":
            assert f"Widget/{name}: spec.size: must be an integer" in done.stdout + done.stderr


@pytest.mark.parametrize("form", ["canonical", "colons below", "template", "utf-16-le", "utf-32"])
def test_the_search_finds_what_a_parser_would(work, form):
    crd = widget_crd("example.com", size={"type": "integer"})
    texts = {
        "canonical": yaml.safe_dump(crd, canonical=True),
        "colons below": json.dumps(crd, separators=(",", "\n:")),
        "template": yaml.safe_dump(crd).replace("group: example.com", "group: {{ .Values.group }}"),
    }
    (work.dir / "crd.yaml").write_text(
        texts.get(form, yaml.safe_dump(crd)), "utf-8" if form in texts else form
    )
    work.write("padding.yaml", widget_crd("other.example.com", text={"description": "x" * 1_100_000}))
    command = [
        "validate",
        "--ignore-missing-schemas",
        work.write("in.yaml", widget("example.com", "a", size="1")),
    ]
    parsed = work.kfast(*command, "--crds=crd.yaml", status=1 if form in ("canonical", "colons below") else 2)
    searched = work.kfast(*command, "--crds=crd.yaml", "--crds=padding.yaml", status=parsed.returncode)
    assert (searched.stdout, searched.stderr) == (parsed.stdout, parsed.stderr)


def test_a_crd_in_the_input_retires_the_versions_of_an_older_one(work):
    old, new = widget_crd("example.com"), widget_crd("example.com")
    new["spec"]["versions"][0]["name"] = "v2"
    work.write("in.yaml", widget("example.com", "a"), new)
    done = work.kfast("validate", "--crds", work.write("old.yaml", old), "in.yaml", status=1)
    assert "use apiVersion example.com/v2" in done.stdout
    del new["spec"]["names"]["plural"]
    work.write("in.yaml", widget("example.com", "a"), new)
    assert "Widget/a" not in work.kfast("validate", "--crds", "old.yaml", "in.yaml", status=1).stdout


@pytest.mark.parametrize(
    "size", [{"type": "integr"}, {"type": "integer", "maximum": "5"}, {"type": "integer", "enum": 1}, None]
)
def test_what_a_malformed_crd_leaves_unchecked_is_said(work, size):
    crd = widget_crd("example.com", size=size)
    if size is None:
        del crd["spec"]["versions"][0]["schema"]
    work.write("in.yaml", widget("example.com", "a", size=9))
    done = work.kfast("validate", "-o", "json", "--crds", work.write("crd.yaml", crd), "in.yaml")
    assert [(one["rule"], one["field"]) for one in json.loads(done.stdout)["findings"]] == [
        ("not-checked", "" if size is None else "spec.size")
    ]
