"""kfast kustomize prints what kubectl kustomize prints. KFAST_OVERLAYS=5000 tries more random trees."""

import os
import subprocess

import pytest
from kubernetes_tools import find_tool
from overlays import Tree

OVERLAYS = int(os.environ.get("KFAST_OVERLAYS", "50"))
NEEDS_PROGRAM = "this needs kustomize or kubectl on PATH"
SETTINGS = "apiVersion: v1\nkind: ConfigMap\nmetadata:\n  name: a\n"
WEB = """apiVersion: apps/v1
kind: Deployment
metadata:
  name: web
spec:
  template:
    spec:
      containers:
      - &main {name: main, image: nginx, envFrom: [{configMapRef: {name: a}}]}
      - {name: side, <<: *main}
"""


@pytest.fixture(scope="module")
def kubectl():
    return find_tool("kubectl")


def kustomize(program, *arguments, path="/nowhere", cwd=None):
    env = {"PATH": str(path), "KUBECONFIG": os.devnull}
    command = [program, "kustomize", *arguments]
    return subprocess.run(command, capture_output=True, text=True, env=env, cwd=cwd, timeout=60, check=False)


def write(top, files):
    for name, text in files.items():
        (top / name).parent.mkdir(parents=True, exist_ok=True)
        (top / name).write_bytes(text.encode())
    return top


def builtin(kind, fields):
    return f"---\napiVersion: builtin\nkind: {kind}\nmetadata: {{name: a}}\n{fields}\n"


def test_random_trees_are_built_or_refused_alike(kfast_binary, kubectl, tmp_path):
    built = handed_over = 0
    for seed in range(OVERLAYS):
        folder = Tree(seed).write(tmp_path / str(seed))
        ours, theirs = kustomize(kfast_binary, folder), kustomize(kubectl, folder)
        if NEEDS_PROGRAM in ours.stderr:
            handed_over += 1
            continue
        assert ours.returncode == min(theirs.returncode, 1), f"{folder}\n{ours.stderr}\n{theirs.stderr}"
        assert ours.stdout == theirs.stdout, folder
        built += ours.returncode == 0
    assert built > OVERLAYS / 2
    assert handed_over <= OVERLAYS / 10


# What the random trees do not have. Each has a kustomization beside all.yaml, and perhaps more files.
CASES = {
    "scalars": (
        "",
        {
            "all.yaml": SETTINGS
            + "on: yes\nx: [2001-1-2, 2001-01-02T03:04:05.60Z, !!str 1, 089, -0.0, 1e21]\n"
            "y: 2001-01-02 03:04:05.60\nz: {a: , b: ~, c: 9223372036854776000, d: 9007199254740993}\n"
        },
    ),
    "line ends": (
        "namePrefix: p-\r\n",
        {"all.yaml": f"\ufeff{SETTINGS}x: |\n  a\n---\n{WEB}".replace("\n", "\r\n")},
    ),
    "a label that commonLabels set changes everywhere": (
        "components: [c]\nlabels: [{pairs: {app: b}}]",
        {"c/kustomization.yaml": "kind: Component\ncommonLabels: {app: a}"},
    ),
    "a patch changes the kind": (
        "patches: [{path: p.yaml, target: {name: web}, options: {allowKindChange: true}}]\n"
        "replicas: [{name: web}]",
        {"p.yaml": WEB.replace("Deployment", "StatefulSet").replace("nginx", "other")},
    ),
    "a patch quotes a word that looks like a boolean": (
        "patches: [{path: p.yaml}, {path: q.yaml}]",
        {
            "all.yaml": SETTINGS + "x: on\n",
            "p.yaml": SETTINGS + "z: no\n",
            "q.yaml": SETTINGS + "x: 1\nz: 2\n",
        },
    ),
    "patches in one file": ("patches: [{path: p.yaml}]", {"p.yaml": f"{WEB}---\n{SETTINGS}$patch: delete\n"}),
    "generators as files": (
        "generators: [g.yaml]",
        {
            "g.yaml": builtin("ConfigMapGenerator", "behavior: merge\nliterals: [k=v]")
            + builtin("SecretGenerator", "type: x\nfiles: [all.yaml]")
        },
    ),
    "transformers from a folder": (
        "transformers: [t]",
        {
            "t/kustomization.yaml": "resources: [t.yaml]",
            "t/t.yaml": builtin("SuffixTransformer", "suffix: -s\nfieldSpecs: [{path: metadata/name}]")
            + builtin(
                "ReplicaCountTransformer",
                "replica: {name: web, count: 2}\nfieldSpecs: [{path: spec/replicas, create: true}]",
            )
            + builtin("PatchStrategicMergeTransformer", "paths: [p.yaml]")
            + builtin(
                "PatchJson6902Transformer", 'target: {name: a}\njsonOp: \'[{"op": "add", "path": "/y"}]\''
            ),
            "p.yaml": SETTINGS + "data: {k: v}",
        },
    ),
    "a custom kind called Namespace": (
        "namespace: shop",
        {
            "all.yaml": "---\n".join(
                SETTINGS.replace("ConfigMap", "Namespace").replace("v1", version)
                for version in ("b.io/v1", "v1", "a.io/v1")
            )
        },
    ),
}


@pytest.mark.parametrize("case", CASES)
def test_case_is_built_alike(kfast_binary, kubectl, tmp_path, case):
    fields, files = CASES[case]
    write(
        tmp_path,
        {
            "kustomization.yaml": f"resources: [all.yaml]\n{fields}",
            "all.yaml": f"{SETTINGS}---\n{WEB}",
            **files,
        },
    )
    ours, theirs = kustomize(kfast_binary, tmp_path), kustomize(kubectl, tmp_path)
    assert (theirs.returncode, ours.stderr) == (0, ""), theirs.stderr
    assert ours.stdout == theirs.stdout


@pytest.mark.parametrize("namespace", ["default", "Shop"])
def test_output_goes_to_a_file_or_a_folder(kfast_binary, kubectl, tmp_path, namespace):
    others = f"{SETTINGS}  namespace: {namespace}\n---\n{SETTINGS.replace('ConfigMap', 'Namespace')}"
    write(tmp_path, {"kustomization.yaml": "resources: [all.yaml]", "all.yaml": f"{WEB}---\n{others}"})
    written = []
    for program in (kfast_binary, kubectl):
        folder = tmp_path / program.name
        folder.mkdir()
        for output in (folder, folder / "all"):
            done = kustomize(program, "-o", output, cwd=tmp_path)
            assert (done.returncode, done.stdout) == (0, "")
        written.append({path.name: path.read_text() for path in folder.iterdir()})
    assert written[0] == written[1]
    assert len(written[0]) == 4


@pytest.mark.parametrize(
    "fields",
    [
        "replacements: [{source: {name: a}, targets: [{select: {name: a}, options: {delimiter: ., index: 1}},"
        " {select: {name: web}}]}]",
        "replacements: [{sourceValue: '7', targets: [{select: {}, fieldPaths: [metadata.labels.a],"
        " options: {create: true}}]}]\nvars: [{name: A, objref: {version: v1, kind: ConfigMap, name: a}}]",
    ],
    ids=["a replacement changes its source", "vars meet a replaced number"],
)
def test_an_unsure_corner_is_handed_over(kfast_binary, tmp_path, fields):
    write(
        tmp_path,
        {"kustomization.yaml": f"resources: [all.yaml]\n{fields}", "all.yaml": f"{SETTINGS}---\n{WEB}"},
    )
    assert NEEDS_PROGRAM in kustomize(kfast_binary, tmp_path).stderr


def test_files_outside_need_the_load_restrictor(kfast_binary, tmp_path):
    write(tmp_path, {"app/kustomization.yaml": "resources: [../a.yaml]", "a.yaml": SETTINGS})
    refused = kustomize(kfast_binary, "app", cwd=tmp_path)
    assert (refused.returncode, refused.stdout) == (1, "")
    assert refused.stderr.startswith("app/kustomization.yaml:1:13: ")
    assert (
        kustomize(kfast_binary, "app", "--load-restrictor", "LoadRestrictionsNone", cwd=tmp_path).stdout
        == SETTINGS
    )


def test_what_is_not_built_in_is_handed_over_with_a_note(kfast_binary, kubectl, tmp_path):
    write(
        tmp_path,
        {"kustomization.yaml": "resources: [a.yaml]\nbuildMetadata: [managedByLabel]", "a.yaml": SETTINGS},
    )
    alone = kustomize(kfast_binary, cwd=tmp_path)
    assert (alone.returncode, alone.stdout) == (1, "")
    assert NEEDS_PROGRAM in alone.stderr
    helped = kustomize(kfast_binary, cwd=tmp_path, path=kubectl.parent)
    assert (helped.returncode, helped.stdout) == (0, kustomize(kubectl, tmp_path).stdout)
    assert helped.stderr.startswith("kustomization.yaml:2:1: note: `buildMetadata` is not built into kfast")


def test_a_named_program_always_builds_and_gets_the_flags(kfast_binary, tmp_path):
    write(
        tmp_path,
        {
            "kustomization.yaml": "resources: []",
            "mine": '#!/bin/sh\necho "$@"\n',
            "bad": "#!/bin/sh\necho x; exit 3\n",
        },
    )
    for name in ("mine", "bad"):
        (tmp_path / name).chmod(0o755)
    flags = ["--load-restrictor=LoadRestrictionsNone", "--enable-helm"]
    done = kustomize(kfast_binary, "--kustomize-program", "./mine", *flags, cwd=tmp_path)
    assert done.stdout.split() == ["build", ".", *flags]
    failed = kustomize(kfast_binary, "--kustomize-program", "./bad", cwd=tmp_path)
    assert (failed.returncode, failed.stdout) == (1, "")
