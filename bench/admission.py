#!/usr/bin/python3
"""Times kfast validate under restricted Pod Security and 20 policies, beside the same input without them.

bench/admission.py [BUILD_FOLDER]
"""

import json
import statistics
import sys
import tempfile
from pathlib import Path

from timing import seconds
from workload import TOP, shops

OBJECTS = 50_000
CONTAINERS = "object.spec.template.spec.containers"
EXPRESSIONS = {
    ("apps", "deployments"): [
        f"{CONTAINERS}.all(c, !c.image.endsWith(':latest'))",
        f"{CONTAINERS}.all(c, c.image.matches('^[a-z0-9./-]+:[a-z0-9.-]+$'))",
        f"{CONTAINERS}.all(c, c.imagePullPolicy != 'Never')",
        f"{CONTAINERS}.all(c, !has(c.ports) || c.ports.all(p, !has(p.hostPort)))",
        f"{CONTAINERS}.all(c, !has(c.env) || c.env.all(e, !e.name.contains('PASSWORD') || has(e.valueFrom)))",
        f"{CONTAINERS}.all(c, quantity(c.resources.?limits.memory.orValue('0')).isLessThan(quantity('8Gi')))",
        f"{CONTAINERS}.all(c, !c.?securityContext.privileged.orValue(false))",
        "object.spec.replicas <= 20",
        "object.spec.strategy.type == 'RollingUpdate'",
        "!has(object.spec.template.spec.hostNetwork)",
    ],
    ("", "pods"): [
        "object.spec.containers.size() <= 5",
        "!has(object.spec.volumes) || object.spec.volumes.all(v, !has(v.hostPath))",
        "!has(object.spec.nodeName)",
    ],
    ("", "services"): [
        "object.spec.type != 'NodePort'",
        "!has(object.spec.externalIPs)",
        "object.spec.ports.all(p, p.port != 22)",
    ],
    ("", "configmaps"): [
        "object.data.all(key, !key.lowerAscii().contains('secret'))",
        "object.data.size() < 100",
    ],
    ("*", "*"): ["object.metadata.name.size() <= 63", "request.namespace != 'default'"],
}


def settings() -> str:
    objects: list[object] = []
    for number in range(OBJECTS // 100):
        labels = {"pod-security.kubernetes.io/enforce": "restricted"}
        objects.append(
            {
                "apiVersion": "v1",
                "kind": "Namespace",
                "metadata": {"name": f"shop-{number}", "labels": labels},
            }
        )
    for (group, resource), expressions in EXPRESSIONS.items():
        rule = {"apiGroups": [group], "apiVersions": ["*"], "operations": ["*"], "resources": [resource]}
        for expression in expressions:
            name = f"policy-{len(objects)}"
            head = {"apiVersion": "admissionregistration.k8s.io/v1", "metadata": {"name": name}}
            policy = {
                "matchConstraints": {"resourceRules": [rule]},
                "validations": [{"expression": expression}],
            }
            binding = {"policyName": name, "validationActions": ["Deny"]}
            objects.append({**head, "kind": "ValidatingAdmissionPolicy", "spec": policy})
            objects.append({**head, "kind": "ValidatingAdmissionPolicyBinding", "spec": binding})
    return "\n".join(map(json.dumps, objects))


def main() -> None:
    kfast = Path(sys.argv[1] if len(sys.argv) > 1 else TOP / "build") / "kfast"
    with tempfile.TemporaryDirectory() as scratch:
        manifests, given = Path(scratch, "shops.yaml"), Path(scratch, "given.json")
        manifests.write_text(shops(OBJECTS))
        given.write_text(settings())
        runs = [
            (
                seconds([kfast, "validate", manifests]),
                seconds([kfast, "validate", "--given", given, manifests]),
            )
            for _ in range(7)
        ]
    without, under = (statistics.median(times) for times in zip(*runs, strict=True))
    print(f"{under:.3f} s with admission, {without:.3f} s without: {under / without:.1f}x")


if __name__ == "__main__":
    main()
