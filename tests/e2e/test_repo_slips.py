"""Slips in a repository that must not pass unsaid, and values that must not show."""

import pytest
from samples import config_map, deployment, manifest, secret

BROKEN = deployment("web", replicas=-1)


def check(work, kustomization, *objects, status=1):
    work.write("repo/app/objects.yaml", *objects)
    work.write("repo/app/kustomization.yaml", {"resources": ["objects.yaml"], **kustomization})
    done = work.kfast("validate", "--repo=repo", status=status)
    return done.stdout + done.stderr


def copy(source, path, target, target_path, **options):
    selected = {"kind": source, "fieldPath": path, **({"options": options} if options else {})}
    return {"source": selected, "targets": [{"select": {"kind": target}, "fieldPaths": [target_path]}]}


def test_a_kustomization_cannot_read_gits_own_files(work):
    work.write("repo/.git/config", "canary")
    generator = {"configMapGenerator": [{"name": "a", "files": ["k=../.git/config"]}]}
    work.write("repo/app/kustomization.yaml", generator)
    done = work.kfast("validate", "--repo=repo", "--load-restrictor=LoadRestrictionsNone", status=1)
    assert "inside .git" in done.stdout


def test_a_part_of_a_copied_secret_stays_hidden_and_other_objects_stay_plain(work):
    name = "spec.template.spec.containers.0.name"
    copies = [
        copy("Secret", "stringData.login", "ConfigMap", "data.key"),
        copy("ConfigMap", "data.key", "Deployment", name, delimiter=":", index=1),
    ]
    shown = check(
        work, {"replacements": copies}, secret("s", login="ann:Canary_1"), config_map("a"), deployment("web")
    )
    assert "containers[0].name" in shown and "Canary" not in shown
    copies = [copy("Secret", "stringData.flag", "ConfigMap", "data.key")]
    assert "-1 must" in check(work, {"replacements": copies}, secret("s", flag="1"), config_map("a"), BROKEN)


@pytest.mark.parametrize(
    ("kustomization", "words"),
    [
        ({"namspace": "shop"}, "did you mean namespace"),
        (
            {"patches": [{"target": {"kind": "Component"}, "patch": "- {op: add, path: /a, value: 1}"}]},
            "-1 must",
        ),
    ],
)
def test_an_overlay_is_not_passed_over(work, kustomization, words):
    assert words in check(work, kustomization, BROKEN)


def test_a_patch_that_removes_a_required_field_is_named(work):
    work.write("repo/app/drop.yaml", "- op: remove\n  path: /spec/template/spec/containers/0/image\n")
    patches = [{"path": "drop.yaml", "target": {"kind": "Deployment"}}]
    assert "drop.yaml:1:" in check(work, {"patches": patches}, deployment("web"))


def test_a_misspelt_field_does_not_make_a_manifest_a_patch(work):
    work.write("repo/app/loose.yaml", manifest("v1", "Service", "a", spec={"port": [{"port": 80}]}))
    assert "did you mean ports" in check(work, {}, config_map("a"))


def test_a_base_that_only_an_unused_component_includes_is_said_to_be_unchecked(work):
    component = {
        "apiVersion": "kustomize.config.k8s.io/v1alpha1",
        "kind": "Component",
        "resources": ["../app"],
    }
    work.write("repo/part/kustomization.yaml", component)
    assert "no overlay uses" in check(work, {}, BROKEN, status=0)


def test_k_fails_with_2_without_a_build_and_refuses_an_encrypted_env_file(work):
    work.write("app/kustomization.yaml", {"resources": ["nowhere.yaml"]})
    assert "kustomization.yaml:2:" in work.kfast("validate", "-k", "app", status=2).stdout
    work.write("app/login.env", "KEY=ENC[AES256_GCM,data:x]\nsops_mac=ENC[AES256_GCM,data:y]\n")
    work.write("app/kustomization.yaml", {"secretGenerator": [{"name": "a", "envs": ["login.env"]}]})
    assert "SOPS" in work.kfast("apply", "-k", "app", "--validate=false", status=1).stderr
