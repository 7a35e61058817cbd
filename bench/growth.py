#!/usr/bin/python3
"""Runs each command at a usual size and at ten times that, in each direction, and compares kfast's CPU time.

bench/growth.py [--kfast FILE] [--only WORD]

What grows no faster than its input stays near or below 10.
"""

import argparse
import json
import os
import resource
import subprocess
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path
from typing import Any

from workload import TOP

sys.path.insert(0, str(TOP / "scripts" / "lib"))

from control_plane import ControlPlane  # noqa: E402

# From a size, a unique prefix and a version, the objects.
Shape = Callable[[int, str, str], list[Any]]
UNAWAITED = {"kfast/wait": "false"}
TEXT = {"type": "string"}


def thing(api_version: str, kind: str, name: str, place: str = "", marks: Any = None, **fields: Any) -> Any:
    metadata = {"name": name, "annotations": marks or {}, **({"namespace": place} if place else {})}
    return {"apiVersion": api_version, "kind": kind, "metadata": metadata, **fields}


def settings(name: str, place: str, version: str, marks: Any = None) -> Any:
    return thing("v1", "ConfigMap", name, place, marks, data={"version": version})


def workload(name: str, place: str, **container: Any) -> Any:
    labels = {"app": name}
    template = {
        "metadata": {"labels": labels},
        "spec": {"containers": [{"name": "app", "image": "app", **container}]},
    }
    return thing(
        "apps/v1",
        "Deployment",
        name,
        place,
        UNAWAITED,
        spec={"selector": {"matchLabels": labels}, "template": template},
    )


def custom(group: str, schema: Any, spec: Any, kind: str = "Table") -> list[Any]:
    root = {"type": "object", "properties": {"spec": schema}}
    version = {"name": "v1", "served": True, "storage": True, "schema": {"openAPIV3Schema": root}}
    names = {"plural": kind.lower() + "s", "kind": kind}
    definition = {"group": f"{group}.test", "scope": "Cluster", "names": names, "versions": [version]}
    return [
        thing(
            "apiextensions.k8s.io/v1",
            "CustomResourceDefinition",
            f"{names['plural']}.{group}.test",
            spec=definition,
        ),
        thing(f"{group}.test/v1", kind, "one", spec=spec),
    ]


def inside(make: Shape) -> Shape:
    return lambda size, prefix, version: [thing("v1", "Namespace", prefix), *make(size, prefix, version)]


def keyed_list(size: int, prefix: str, version: str) -> list[Any]:
    item = {"type": "object", "required": ["n"], "properties": {"n": TEXT, "v": TEXT}}
    schema = {
        "type": "array",
        "items": item,
        "x-kubernetes-list-type": "map",
        "x-kubernetes-list-map-keys": ["n"],
    }
    return custom(prefix, schema, [{"n": f"n{i}", "v": version} for i in range(size)])


def long_enum(size: int, prefix: str, version: str) -> list[Any]:
    choices = [f"c{i}" for i in range(size)]
    return custom(prefix, {"type": "array", "items": {**TEXT, "enum": choices}}, choices[int(version) :])


def chain(size: int, prefix: str, version: str) -> list[Any]:
    def marks(i: int) -> Any:
        return {"config.kubernetes.io/depends-on": f"/namespaces/{prefix}/ConfigMap/c{i - 1}"} if i else {}

    return [settings(f"c{i}", prefix, version, marks(i)) for i in range(size)]


def policy(name: str, spec: Any, binding: Any) -> list[Any]:
    rule = {"apiGroups": [""], "apiVersions": ["v1"], "operations": ["*"], "resources": ["configmaps"]}
    api = "admissionregistration.k8s.io/v1"
    return [
        thing(
            api,
            "ValidatingAdmissionPolicy",
            name,
            spec={"matchConstraints": {"resourceRules": [rule]}, **spec},
        ),
        thing(
            api,
            "ValidatingAdmissionPolicyBinding",
            name,
            spec={"policyName": name, "validationActions": ["Deny"], **binding},
        ),
    ]


def parameters(size: int, prefix: str, version: str) -> list[Any]:
    chosen = settings("chosen", prefix, version)
    chosen["metadata"]["labels"] = {"role": "limits"}
    spec = {
        "paramKind": {"apiVersion": "v1", "kind": "ConfigMap"},
        "validations": [{"expression": "has(params.data)"}],
    }
    reference = {"selector": {"matchLabels": {"role": "limits"}}, "parameterNotFoundAction": "Allow"}
    return [
        chosen,
        *policy(prefix, spec, {"paramRef": reference}),
        *(settings(f"c{i}", prefix, version) for i in range(size)),
    ]


def services(size: int, prefix: str, version: str) -> list[Any]:
    def one(name: str) -> list[Any]:
        selector = {"matchLabels": {"app": name}}
        target = {"apiVersion": "apps/v1", "kind": "Deployment", "name": name}
        return [
            workload(name, prefix, image=f"app:{version}"),
            thing(
                "v1",
                "Service",
                name,
                prefix,
                spec={"selector": {"app": name}, "ports": [{"port": 80 + int(version)}]},
            ),
            thing(
                "policy/v1",
                "PodDisruptionBudget",
                name,
                prefix,
                spec={"selector": selector, "maxUnavailable": 1},
            ),
            thing(
                "autoscaling/v2",
                "HorizontalPodAutoscaler",
                name,
                prefix,
                spec={"scaleTargetRef": target, "maxReplicas": 3},
            ),
        ]

    return [each for i in range(size) for each in one(f"w{i}")]


def roles(size: int, prefix: str, version: str) -> list[Any]:
    group = "rbac.authorization.k8s.io"

    def one(name: str) -> list[Any]:
        rules = [{"apiGroups": [""], "resources": ["secrets"], "verbs": ["get", "list"][: int(version)]}]
        role = {"apiGroup": group, "kind": "Role", "name": name}
        return [
            thing(f"{group}/v1", "Role", name, prefix, rules=rules),
            thing(
                f"{group}/v1",
                "RoleBinding",
                name,
                prefix,
                roleRef=role,
                subjects=[{"kind": "ServiceAccount", "name": name}],
            ),
        ]

    return [each for i in range(size) for each in one(f"r{i}")]


def marked(marks: Callable[[int], Any]) -> Shape:
    return inside(lambda n, p, v: [settings(f"c{i}", p, v, marks(i)) for i in range(n)])


def variables(size: int, version: str) -> list[Any]:
    return [{"name": f"V{i}", "value": version} for i in range(size)][:: 1 if version == "1" else -1]


# The usual size with no cluster and with one, where 0 leaves it out.
SHAPES: dict[str, tuple[int, int, Shape]] = {
    "objects": (5000, 300, inside(lambda n, p, v: [settings(f"c{i}", p, v) for i in range(n)])),
    "workloads": (
        1000,
        0,
        inside(
            lambda n, p, v: (
                [settings("c", p, v)]
                + [workload(f"w{i}", p, envFrom=[{"configMapRef": {"name": "c"}}]) for i in range(n)]
            )
        ),
    ),
    "namespaces": (
        2000,
        100,
        lambda n, p, v: [
            one
            for i in range(n)
            for one in (thing("v1", "Namespace", f"{p}-{i}"), settings("c", f"{p}-{i}", v))
        ],
    ),
    "kinds": (500, 15, lambda n, p, v: [one for i in range(n) for one in custom(p, TEXT, v, f"Kind{i}")]),
    "fields": (
        5000,
        3000,
        inside(lambda n, p, v: [thing("v1", "ConfigMap", "c", p, data={f"k{i}": v for i in range(n)})]),
    ),
    "secret keys": (
        3000,
        2000,
        inside(
            lambda n, p, v: [
                thing("v1", "Secret", "s", p, stringData={f"k{i}": f"value-{v}-{i}" for i in range(n)})
            ]
        ),
    ),
    "lines": (
        5000,
        0,
        inside(lambda n, p, v: [settings("c", p, "".join(f"{i} {v if i % 3 else ''}\n" for i in range(n)))]),
    ),
    "built-in list": (1500, 500, inside(lambda n, p, v: [workload("w", p, env=variables(n, v))])),
    "keyed list": (1500, 1500, keyed_list),
    "enum": (5000, 0, long_enum),
    "dependencies": (2000, 50, inside(chain)),
    "waves": (2000, 50, marked(lambda i: {"argocd.argoproj.io/sync-wave": str(i)})),
    "hooks": (
        2000,
        30,
        marked(lambda i: {"helm.sh/hook": "pre-install,pre-upgrade", "helm.sh/hook-weight": str(i)}),
    ),
    "services": (500, 0, inside(services)),
    "roles": (1000, 100, inside(roles)),
    "policy parameters": (1000, 0, inside(parameters)),
    "findings in one": (
        3000,
        0,
        inside(
            lambda n, p, v: [
                thing("v1", "Secret", "s", p, stringData={f"k {i}": f"value-{v}-{i}" for i in range(n)})
            ]
        ),
    ),
    "findings in many": (
        2000,
        100,
        inside(lambda n, p, v: [workload(f"w{i}", p, imagee=v) for i in range(n)]),
    ),
    "repeats": (2000, 0, inside(lambda n, p, v: [settings("c", p, v)] * n)),
}
OFFLINE = [
    "validate new.json",
    "validate -o sarif --will-run new.json",
    "validate --repo overlay",
    "kustomize overlay",
    "plan --from old.json -f new.json",
    "plan set -o markdown --from old.json -f new.json",
    "plan set -o json --from old.json -f first.json",
]
ONLINE = [
    "apply -f old.json",
    "apply --report=report -f old.json",
    "diff -f new.json",
    "apply --dry-run=client -f new.json",
    "plan -f new.json",
    "deploy PREFIX -f new.json",
    "apply --server-side --force-conflicts -f new.json",
    "apply --server-side --skip-unchanged -f new.json",
    "deploy PREFIX --server-side --force-conflicts -f old.json",
    "delete --applyset=PREFIX --wait=false --timeout=1s",
]


def cpu_seconds(command: list[str]) -> float:
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    done = subprocess.run(command, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, check=False)
    if done.returncode not in (0, 1, 2):
        raise SystemExit(f"{command} exited with {done.returncode}: {done.stderr[-500:]!r}")
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime


def measure(kfast: Path, commands: list[str], shape: Shape, size: int, prefix: str) -> list[float]:
    new = shape(size, prefix, "2")
    files = {
        "old.json": shape(size, prefix, "1"),
        "new.json": new,
        "first.json": new[:1],
        "overlay/all.yaml": new,
    }
    for name, objects in files.items():
        Path(name).write_text(("\n---\n" if name.endswith("yaml") else "\n").join(map(json.dumps, objects)))
    return [cpu_seconds([str(kfast), *command.replace("PREFIX", prefix).split()]) for command in commands]


def print_growth(name: str, commands: list[str], small: list[float], large: list[float]) -> None:
    for command, before, after in zip(commands, small, large, strict=True):
        print(f"{after / before:5.1f}x {after:7.3f} s  {name}: {command}", flush=True)


def compare(kfast: Path, commands: list[str], column: int, only: str) -> None:
    for name, (*sizes, shape) in SHAPES.items():
        if sizes[column] == 0 or only not in name:
            continue
        small, large = (
            measure(kfast, commands, shape, size, f"{name.replace(' ', '-')}-{size}")
            for size in (sizes[column], 10 * sizes[column])
        )
        print_growth(name, commands, small, large)


def write_repository(top: Path, overlays: int, version: str) -> None:
    """Each overlay has a kind of its own, and all share a base."""
    files = {
        "base/kustomization.yaml": [{"resources": ["all.yaml"]}],
        "base/all.yaml": [settings("c", "", version)],
    }
    for i in range(overlays):
        files[f"o{i}/kustomization.yaml"] = [{"namespace": f"n{i}", "resources": ["../base", "own.yaml"]}]
        files[f"o{i}/own.yaml"] = custom(f"g{i}", TEXT, version)
        files[f"loose{i}/all.yaml"] = [settings(f"c{i}", "loose", version)]
    for name, objects in files.items():
        (top / name).parent.mkdir(parents=True, exist_ok=True)
        (top / name).write_text("\n---\n".join(map(json.dumps, objects)))


def compare_repositories(kfast: Path) -> None:
    commands = ["validate --repo new", "plan --repo new --from old"]
    times = []
    for overlays in (100, 1000):
        write_repository(Path("old"), overlays, "1")
        write_repository(Path("new"), overlays, "2")
        times.append([cpu_seconds([str(kfast), *command.split()]) for command in commands])
    print_growth("overlays", commands, *times)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--kfast", type=Path, default=TOP / "build" / "kfast")
    parser.add_argument("--only", default="", help="the directions with this word")
    parser.add_argument("--offline", action="store_true", help="leave out the commands that need a cluster")
    options = parser.parse_args()
    kfast = options.kfast.resolve()
    with tempfile.TemporaryDirectory() as scratch:
        os.chdir(scratch)
        Path("overlay").mkdir()
        Path("overlay/kustomization.yaml").write_text(
            "resources: [all.yaml]\ncommonAnnotations: {team: shop}\n"
        )
        compare(kfast, OFFLINE, 0, options.only)
        if options.only in "overlays":
            compare_repositories(kfast)
        if not options.offline:
            with ControlPlane() as plane:
                os.environ.update(KUBECONFIG=str(plane.kubeconfig), XDG_CACHE_HOME=scratch)
                compare(kfast, ONLINE, 1, options.only)


if __name__ == "__main__":
    main()
