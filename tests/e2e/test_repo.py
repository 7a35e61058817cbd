"""Kustomizations as input, and `validate --repo`."""

import json
import os
from pathlib import Path

import pytest
import yaml

TOP = Path(__file__).parents[2]
NO_PROGRAMS = {"PATH": ""}
CIPHERTEXT = "ENC[AES256_GCM,data:bm8=,iv:AAAA,tag:AAAA,type:str]"
SOPS = {"mac": CIPHERTEXT, "version": "3.9.0"}
FLUX = "kustomize.toolkit.fluxcd.io/v1"


def manifest(kind, name="web", api="v1", **fields):
    return {"apiVersion": api, "kind": kind, "metadata": {"name": name}, **fields}


def deployment(container=(), labels=None, pod=(), **spec):
    containers = [{"name": "app", "image": "web:1", **dict(container)}]
    template = {
        "metadata": {"labels": labels or {"app": "web"}},
        "spec": {"containers": containers, **dict(pod)},
    }
    spec = {"selector": {"matchLabels": {"app": "web"}}, "template": template, **spec}
    return manifest("Deployment", api="apps/v1", spec=spec)


def scale(replicas):
    return manifest("Deployment", api="apps/v1", spec={"replicas": replicas})


def crd(group, root):
    version = {
        "name": "v1",
        "served": True,
        "storage": True,
        "schema": {"openAPIV3Schema": {"type": "object", **root}},
    }
    spec = {
        "group": group,
        "scope": "Namespaced",
        "names": {"kind": "Widget", "plural": "widgets"},
        "versions": [version],
    }
    return manifest("CustomResourceDefinition", f"widgets.{group}", "apiextensions.k8s.io/v1", spec=spec)


def widget_crd(**spec):
    return crd("example.com", {"properties": {"spec": {"type": "object", **spec}}})


def widget(**spec):
    return manifest("Widget", api="example.com/v1", spec=spec)


def flux(path, **spec):
    source = {"kind": "GitRepository", "name": "flux-system"}
    return manifest("Kustomization", "apps", FLUX, spec={"path": path, "sourceRef": source, **spec})


def write(work, files):
    for name, content in files.items():
        work.write(name, *(content if isinstance(content, tuple) else [content]))


def check(work, files=(), *flags):
    """The JSON of a run on the folder `r`."""
    write(work, {f"r/{name}": content for name, content in dict(files).items()})
    done = work.kfast("validate", "--repo", "r", "-o", "json", *flags, status=None, env=NO_PROGRAMS)
    report = json.loads(done.stdout)
    assert done.returncode == (1 if report["summary"]["invalid"] else 0), done.stderr
    return report


def errors(report):
    return [
        (one["file"][2:], one["field"] or one["rule"])
        for one in report["findings"]
        if one["severity"] == "error"
    ]


def overlays(replicas):
    return {
        "base/web.yaml": deployment(),
        "base/kustomization.yaml": {"resources": ["web.yaml"]},
        "prod/scale.yaml": scale(replicas),
        "prod/kustomization.yaml": {
            "resources": ["../base"],
            "namePrefix": "p-",
            "patches": [{"path": "scale.yaml"}],
        },
    }


def test_finding_names_the_patch_and_the_overlay(work):
    write(work, overlays(-3))
    (finding,) = json.loads(
        work.kfast("validate", "-k", "prod", "-o", "json", status=1, env=NO_PROGRAMS).stdout
    )["findings"]
    assert (finding["file"], finding["line"], finding["overlay"]) == ("prod/scale.yaml", 6, "prod")
    refusal = work.kfast("apply", "-k", "prod", status=1, env=NO_PROGRAMS).stderr
    assert refusal.startswith("prod/scale.yaml:6:") and "[in overlay prod]" in refusal


def test_every_command_builds_in_memory_what_kubectl_applies(work):
    write(work, overlays(2))
    generator = {"name": "env", "literals": ["A=yes", "B=1e3", "C=<a>"]}
    work.write("top/kustomization.yaml", {"resources": ["../prod"], "configMapGenerator": [generator]})
    created = work.kubectl("apply", "-k", "top").stdout
    assert work.kfast("diff", "-k", "top", env=NO_PROGRAMS).stdout == ""
    assert work.kfast("apply", "-k", "top", env=NO_PROGRAMS).stdout == created.replace("created", "unchanged")
    applied = work.kubectl("apply", "view-last-applied", "-k", "top").stdout
    assert work.kfast("apply", "view-last-applied", "-k", "top", env=NO_PROGRAMS).stdout == applied
    work.kfast("delete", "-k", "top", env=NO_PROGRAMS)
    assert work.kfast("apply", "-k", "top", env=NO_PROGRAMS).stdout == created
    assert work.kubectl("apply", "view-last-applied", "-k", "top").stdout == applied


def test_build_is_handed_over_with_a_note(work):
    work.write("app/kustomization.yaml", {"helmCharts": [{"name": "db"}]})
    program = work.script(
        "bin/kustomize", f"echo \"$@\" >arguments; echo '{json.dumps(manifest('ConfigMap'))}'"
    )
    done = work.kfast("apply", "-k", "app", "--enable-helm", env={"PATH": str(work.dir / "bin")})
    assert done.stdout == "configmap/web created\n" and "note: `helmCharts`" in done.stderr
    assert (work.dir / "arguments").read_text() == "build app --enable-helm\n"
    assert "kustomize or kubectl" in work.kfast("validate", "-k", "app", env=NO_PROGRAMS, status=2).stderr
    assert work.kfast("validate", "-k", "app", "--kustomize-program", program).stderr == ""


def test_file_outside_the_kustomization_needs_the_flag(work):
    write(work, {"r/a.yaml": manifest("ConfigMap"), "r/app/kustomization.yaml": {"resources": ["../a.yaml"]}})
    assert work.kfast("validate", "-k", "r/app", status=2).stdout.startswith("r/app/kustomization.yaml:2:")
    work.kfast("apply", "-k", "r/app", "--load-restrictor", "LoadRestrictionsNone")
    assert errors(check(work)) == [("app/kustomization.yaml", "kustomization")]
    assert errors(check(work, {}, "--load-restrictor", "LoadRestrictionsNone")) == []
    assert errors(check(work, {"sync.yaml": flux("./app")})) == []


def test_finding_names_the_helm_template(work):
    text = "".join(
        f"---\n# Source: shop/templates/{name}.yaml\n{yaml.safe_dump(deployment(replicas=count))}"
        for name, count in [("a", 1), ("b", -1)]
    )
    assert "[from shop/templates/b.yaml]" in work.kfast("validate", stdin=text, status=1).stdout
    (finding,) = json.loads(work.kfast("validate", "-o", "json", stdin=text, status=1).stdout)["findings"]
    assert finding["template"] == "shop/templates/b.yaml"


def test_fault_in_many_overlays_is_reported_once(work):
    files = {"base/web.yaml": deployment(replicas=-1), "base/kustomization.yaml": {"resources": ["web.yaml"]}}
    for name in "abc":
        files[f"{name}/kustomization.yaml"] = {"resources": ["../base"], "namePrefix": name}
    files["c/kustomization.yaml"]["replicas"] = [{"name": "web", "count": 1}]
    (finding,) = check(work, files)["findings"]
    assert (finding["file"], finding["overlay"], finding["overlayCount"]) == ("r/base/web.yaml", "r/a", 2)
    assert errors(check(work, {"base/web.yaml": "kind: [\n"})) == [("base/web.yaml", "kustomization")]


def test_cycle_is_an_error_though_each_part_is_included(work):
    report = check(
        work,
        {"a/kustomization.yaml": {"resources": ["../b"]}, "b/kustomization.yaml": {"resources": ["../a"]}},
    )
    assert [rule for _, rule in errors(report)] == ["kustomization"]


def test_what_is_no_manifest_is_counted_and_listed(work):
    files = {
        **overlays(2),
        "base/web.yaml": deployment({"image": None}),
        "prod/scale.yaml": deployment(),
        "prod/old.yaml": scale(2),
        "parts/kustomization.yaml": {"kind": "Component", "patches": [{"path": "more.yaml"}]},
        "parts/more.yaml": scale(2),
        "chart/Chart.yaml": {"apiVersion": "v2", "name": "db"},
        "chart/templates/a.yaml": "apiVersion: v1\nkind: {{ .Kind }}\n",
        ".github/workflows/ci.yml": {"on": "push"},
        "skaffold.yaml": {"apiVersion": "skaffold/v4beta1", "kind": "Config"},
        ".gitignore": "out/\n*.tmp.yaml\n",
        ".git/info/exclude": "mine.yaml\n",
        "mine.yaml": scale(-1),
        "out/a.yaml": scale(-1),
        "x/a.tmp.yaml": scale(-1),
    }
    report = check(work, files, "-v")
    assert errors(report) == [] and report["summary"]["valid"] == 1
    assert report["summary"]["otherFiles"] == len(report["findings"]) == 11
    assert check(work)["findings"] == []
    more = {
        "x/.gitignore": "!a.tmp.yaml\n",
        "x/a.tmp.yaml": deployment(replicas=-1),
        "prod/unlisted.yaml": deployment(selector=None),
        "y/a.yaml": "kind: Pod\nmetadata: {\n",
    }
    assert {file for file, _ in errors(check(work, more))} == {
        "x/a.tmp.yaml",
        "prod/unlisted.yaml",
        "y/a.yaml",
    }


def test_flux_completes_what_it_deploys(work):
    patch = {"patch": yaml.safe_dump(deployment())}
    files = {
        "clusters/prod/flux-system/kustomization.yaml": {"resources": ["sync.yaml"]},
        "clusters/prod/flux-system/sync.yaml": flux("./clusters/prod"),
        "clusters/prod/a.yaml": flux("./built", patches=[patch]),
        "clusters/prod/b.yaml": flux("./plain", patches=[patch], components=["../parts"]),
        "built/kustomization.yaml": {"resources": ["web.yaml"]},
        "built/web.yaml": deployment({"image": None}),
        "plain/deep/web.yaml": deployment({"image": None}),
        "parts/kustomization.yaml": {"kind": "Component", "resources": ["map.yaml"]},
        "parts/map.yaml": manifest("ConfigMap"),
    }
    report = check(work, files)
    assert errors(report) == [] and report["summary"] == {"valid": 3, "invalid": 0, "skipped": 3}
    wrong = flux("./built", patches=[patch, {"patch": yaml.safe_dump(scale(-1))}])
    assert errors(check(work, {"clusters/prod/a.yaml": wrong})) == [("clusters/prod/a.yaml", "spec.replicas")]


def test_crds_count_from_anywhere_and_the_nearest_wins(work):
    files = {"a/w.yaml": widget(size=1), "b/w.yaml": widget(size="big")}
    report = check(work, files)
    assert report["summary"]["skipped"] == 2 and [
        "Widget.example.com" in one["message"] for one in report["findings"]
    ] == [True]
    files = {
        "a/chart/Chart.yaml": {"name": "a"},
        "a/chart/crds/w.yaml": widget_crd(properties={"size": {"type": "integer"}}),
    }
    assert errors(check(work, files)) == [("b/w.yaml", "spec.size")]
    assert errors(check(work, {"b/crds/w.yaml": widget_crd(properties={"size": {"type": "string"}})})) == []


@pytest.mark.parametrize(
    ("kind", "api"), [("Deploymnet", "apps/v1"), ("Deployment", "app/v1"), ("Ingress", "networking.k8.io/v1")]
)
def test_misspelt_built_in_kind_stays_an_error(work, kind, api):
    assert len(errors(check(work, {"a.yaml": manifest(kind, api=api)}))) == 1


def test_settings_of_one_folder_do_not_judge_another(work):
    quota = manifest("ResourceQuota", spec={"hard": {"pods": "0"}})
    pod = manifest("Pod", spec=deployment()["spec"]["template"]["spec"])
    assert errors(check(work, {"a/quota.yaml": quota, "b/pod.yaml": pod})) == []
    assert [file for file, _ in errors(check(work, {"a/run.yaml": pod}))] == ["a/run.yaml"]
    quota["spec"]["hard"] = {"pods": "${PODS}", "requests.cpu": "${CPU}"}
    assert errors(check(work, {"a/quota.yaml": quota})) == []


def test_unknown_values_are_not_wrong(work):
    container = {
        "resources": {"requests": {"memory": "2Gi"}, "limits": {"memory": "${MEMORY}Gi"}},
        "ports": [{"containerPort": "${A}", "name": "a"}, {"containerPort": "${B:=80}", "name": "${C}"}],
        "volumeMounts": [{"name": "data", "mountPath": "/data"}],
        "args": "${ARGS}",
        "imagePullPolicy": "${PULL}",
    }
    rules = [
        {"rule": "self.least <= self.most", "message": "least is above most"},
        {"rule": "self.host.endsWith('.com')"},
        {"rule": "self.most < 10"},
    ]
    fields = {
        "least": {"type": "integer", "minimum": 7},
        "most": {"type": "integer"},
        "host": {"type": "string"},
    }
    files = {
        "web.yaml": deployment(
            container,
            {"app": "${APP}", "${KEY}": "a"},
            {"volumes": [{"name": "${VOLUME}"}]},
            replicas="${N}",
            paused="${P}",
        ),
        "service.yaml": manifest(
            "Service",
            "${APP}-web",
            spec={
                "type": "${TYPE}",
                "externalTrafficPolicy": "Local",
                "ports": [{"port": 80, "nodePort": 30080}],
            },
        ),
        "secret.yaml": manifest(
            "Secret", type="kubernetes.io/dockerconfigjson", data={".dockerconfigjson": CIPHERTEXT}, sops=SOPS
        ),
        "whole.yaml": {"apiVersion": CIPHERTEXT, "kind": CIPHERTEXT, "sops": SOPS},
        "crd.yaml": widget_crd(properties=fields, **{"x-kubernetes-validations": rules}),
        "widget.yaml": widget(least="${LEAST}", most=5, host="${HOST}"),
    }
    assert check(work, files)["findings"] == []
    files["web.yaml"]["spec"].update(replica="${N}", minReadySeconds=-1)
    files["service.yaml"]["spec"]["ports"][0]["port"] = 70000
    files["secret.yaml"]["immutible"] = CIPHERTEXT
    files["widget.yaml"]["spec"]["most"] = 20
    report = check(work, files)
    assert set(errors(report)) >= {
        ("web.yaml", "spec.replica"),
        ("web.yaml", "spec.minReadySeconds"),
        ("service.yaml", "spec.ports[0].port"),
        ("secret.yaml", "immutible"),
        ("widget.yaml", "spec"),
    }
    assert "${APP}-web" in {one["name"] for one in report["findings"]}


def test_target_namespace_of_flux_completes_a_binding(work):
    role = {"apiGroup": "rbac.authorization.k8s.io", "kind": "ClusterRole", "name": "view"}
    subjects = [{"kind": "ServiceAccount", "name": "web"}]
    binding = manifest(
        "ClusterRoleBinding", api="rbac.authorization.k8s.io/v1", roleRef=role, subjects=subjects
    )
    assert errors(check(work, {"app/all.yaml": (manifest("ServiceAccount"), binding)})) == [
        ("app/all.yaml", "subjects[0].namespace")
    ]
    assert errors(check(work, {"sync.yaml": flux("./app", targetNamespace="shop")})) == []


def test_secret_that_is_generated_from_encrypted_files_is_unknown(work):
    generator = {"name": "web", "type": "kubernetes.io/tls", "files": ["tls.crt=a.json", "tls.key=a.json"]}
    files = {
        "a.json": json.dumps({"data": CIPHERTEXT, "sops": SOPS}),
        "kustomization.yaml": {"secretGenerator": [generator]},
    }
    assert check(work, files)["findings"] == []


def test_what_is_not_substituted_is_judged_as_written(work):
    off = deployment(replicas="${N}")
    off["metadata"]["annotations"] = {"kustomize.toolkit.fluxcd.io/substitute": "disabled"}
    files = {
        "a.yaml": off,
        "b.yaml": deployment(replicas="$${N}"),
        "c.yaml": manifest("ConfigMap", data={"a b": "${A}"}),
    }
    assert [file for file, _ in errors(check(work, files))] == ["a.yaml", "b.yaml", "c.yaml"]


@pytest.mark.parametrize("flags", [["--validate=false"], ["--server-side", "--validate=false"]])
def test_encrypted_object_is_applied_only_if_its_kind_keeps_the_block(work, flags):
    secret = manifest("Secret", stringData={"a": CIPHERTEXT}, sops=SOPS)
    assert "encrypted with SOPS" in work.apply(secret, flags=flags, status=1).stderr
    assert work.get("secrets", "web") is None
    assert "encrypted with SOPS" in work.kfast("validate", "in.yaml", status=1).stdout
    keeping, dropping = (f"{name}.{work.namespace}.example" for name in ("keeps", "drops"))
    any_map = {"type": "object", "x-kubernetes-preserve-unknown-fields": True}
    work.apply(
        crd(keeping, {"properties": {"sops": any_map}}), crd(dropping, {"properties": {"spec": any_map}})
    )
    for group, status in [(keeping, 0), (dropping, 1)]:
        work.wait_for_schema(f"{group}/v1")
        work.apply(manifest("Widget", api=f"{group}/v1", sops=SOPS), flags=flags, status=status)
        assert (work.get("widgets", "web", api=f"{group}/v1") is None) == bool(status)


def test_repository_runs_no_program_unless_asked(work):
    program = work.script("bin/kustomize", f"echo >ran; echo '{json.dumps(deployment(replicas=-1))}'")
    work.write("r/app/kustomization.yaml", {"helmCharts": [{"name": "db"}]})
    done = work.kfast("validate", "--repo", "r", "--summary", env={"PATH": str(work.dir / "bin")})
    assert "r/app/kustomization.yaml:1:1: warning: not checked" in done.stdout and "1 skipped" in done.stdout
    assert not (work.dir / "ran").exists()
    work.kfast("validate", "--repo", "r", "--warnings-as-errors", status=1)
    assert errors(check(work, {}, "--kustomize-program", program)) == [("app", "spec.replicas")]


def test_links_and_pipes_lead_to_no_read(work):
    work.write("outside/a.yaml", manifest("ConfigMap", "Private"))
    work.write("outside/ignore", "*\n")
    work.write("r/app/kustomization.yaml", {"resources": ["a.yaml"]})
    work.write("r/piped/kustomization.yaml", {"resources": ["a.yaml"]})
    for name, target in [
        ("a.yaml", "outside/a.yaml"),
        ("app/a.yaml", "outside/a.yaml"),
        ("all", "outside"),
        ("loop", "r"),
        (".gitignore", "outside/ignore"),
    ]:
        (work.dir / "r" / name).symlink_to(work.dir / target)
    for name in ("pipe.yaml", "piped/a.yaml", "piped/.gitignore"):
        os.mkfifo(work.dir / "r" / name)
    report = check(work)
    assert "Private" not in json.dumps(report)
    assert errors(report) == [
        ("app/kustomization.yaml", "kustomization"),
        ("piped/kustomization.yaml", "kustomization"),
    ]
    assert [one["file"] for one in report["findings"] if one["severity"] == "warning"] == [
        "r/a.yaml",
        "r/all",
        "r/app/a.yaml",
    ]


def test_value_copied_out_of_a_secret_is_not_shown(work):
    target = {
        "select": {"kind": "Deployment"},
        "fieldPaths": ["spec.template.spec.containers.0.volumeMounts.0.name"],
    }
    replacement = {"source": {"kind": "Secret", "fieldPath": "stringData.a"}, "targets": [target]}
    files = {
        "all.yaml": (
            manifest("Secret", stringData={"a": "hunter2"}),
            deployment({"volumeMounts": [{"name": "a", "mountPath": "/a"}]}),
        ),
        "kustomization.yaml": {"resources": ["all.yaml"], "replacements": [replacement]},
    }
    assert len(errors(check(work, files))) == 1
    for arguments in (["validate", "--repo", "r"], ["apply", "--dry-run=server", "-k", "r"]):
        assert "hunter2" not in work.on_terminal(*arguments, status=1)


def test_pre_commit_hook_checks_the_whole_repository(work):
    hook = yaml.safe_load((TOP / ".pre-commit-hooks.yaml").read_text())[1]
    assert hook["pass_filenames"] is False
    write(work, overlays(-3))
    assert work.kfast(*hook["entry"].split()[1:], status=1).stdout.startswith("prod/scale.yaml:6:")
