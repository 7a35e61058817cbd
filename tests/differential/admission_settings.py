"""Random settings for admission: classes for a cluster, and labels, limits and quotas for a namespace."""

from dataclasses import dataclass

from policies import mutating_policy, parameters, validating_policy

# Amounts in rising order. Objects draw from the same lists, so they often stand right at a bound.
AMOUNTS = {
    "cpu": ["0", "100m", "0.25", "300m", "500m", 1, "1500m", "2", "3"],
    "memory": ["0", "64Mi", "100M", "128Mi", "0.25Gi", "512Mi", "1e9", "1Gi", "2Gi"],
    "ephemeral-storage": ["0", "1Mi", "10Mi", "50M", "100Mi", "500Mi", "1G", "1Gi", "2Gi"],
}
STORAGE = ["1500m", "100Mi", "1G", "1Gi", "2Gi", "5Gi", "10Gi"]
GPU, PAGES = "example.com/gpu", "hugepages-2Mi"
PRIORITY_CLASSES = ["low", "high", "usual"]
STORAGE_CLASSES = ["slow", "fast"]
LEVELS = ["privileged", "baseline", "baseline", "restricted", "restricted"]
# On both sides of each change to a control.
VERSIONS = [
    "latest",
    *(f"v1.{m + d}" for m in (1, 8, 19, 22, 23, 25, 27, 29, 31, 32, 34, 35) for d in (-1, 0)),
]

# For each name in a quota: the unit, and the most that it is given.
POD_COMPUTE = {
    **{f"{side}cpu": ("00m", 200) for side in ("", "requests.", "limits.")},
    **{f"{side}memory": ("Gi", 16) for side in ("", "requests.", "limits.")},
}
POD_COUNTS = {"pods": ("", 20), "count/pods": ("", 20)}
CLAIMS = {"persistentvolumeclaims": ("", 4), "requests.storage": ("Gi", 12)}
OTHERS = {
    **{f"{side}ephemeral-storage": ("00Mi", 30) for side in ("", "requests.", "limits.")},
    **{name: ("", 4) for name in (f"requests.{GPU}", f"limits.{GPU}", "services.nodeports")},
    **{name: ("Mi", 8) for name in (PAGES, f"requests.{PAGES}")},
    **{name: ("", 3) for name in ("services", "count/services", "services.loadbalancers")},
    **{name: ("", 2) for name in ("configmaps", "secrets", "count/secrets", "replicationcontrollers")},
    **{f"count/{name}": ("", 2) for name in ("deployments.apps", "jobs.batch", "persistentvolumeclaims")},
    **{f"{name}.storageclass.storage.k8s.io/requests.storage": ("Gi", 8) for name in STORAGE_CLASSES},
    **{f"{name}.storageclass.storage.k8s.io/persistentvolumeclaims": ("", 2) for name in STORAGE_CLASSES},
    "gpus.deviceclass.resource.k8s.io/devices": ("", 40),
}


def manifest(api_version, kind, name, namespace=None, **fields):
    metadata = {"name": name, **({"namespace": namespace} if namespace else {}), **fields.pop("metadata", {})}
    return {"apiVersion": api_version, "kind": kind, "metadata": metadata, **fields}


def some(rng, choices, least=1, most=2):
    return rng.sample(list(choices), min(len(choices), rng.randint(least, most)))


def classes(rng):
    """The last priority class and the last storage class may be the defaults."""
    is_default = {"storageclass.kubernetes.io/is-default-class": rng.choice(["true", "true", "false"])}
    scheduling = {
        "nodeSelector": {"sandbox": "yes"},
        "tolerations": [{"key": "sandbox", "operator": "Exists"}],
    }
    priority, storage = ("scheduling.k8s.io/v1", "PriorityClass"), ("storage.k8s.io/v1", "StorageClass")
    runtime = ("node.k8s.io/v1", "RuntimeClass")
    return [
        manifest(*runtime, "plain", handler="plain", scheduling=scheduling),
        manifest(*runtime, "heavy", handler="vm", overhead={"podFixed": {"cpu": "250m", "memory": "120Mi"}}),
        manifest(*priority, "low", value=10, preemptionPolicy="Never"),
        manifest(*priority, "high", value=1000),
        manifest(*priority, "usual", value=100, globalDefault=rng.random() < 0.5),
        manifest(*storage, "slow", provisioner="example.com/a"),
        manifest(*storage, "fast", provisioner="example.com/a", metadata={"annotations": is_default}),
    ]


@dataclass
class Tenant:
    """A namespace and its settings."""

    name: str
    settings: list
    policies: list  # With their bindings. They are among the settings too.
    is_new: bool  # The settings are part of kfast's input, and not given.
    level: str
    has_competing_defaults: bool  # The server then picks by chance.

    @classmethod
    def random(cls, rng, name):
        labels = {"tier": rng.choice(["front", "back"])}
        for mode, share in (("enforce", 0.6), ("warn", 0.3), ("audit", 0.1)):
            if rng.random() < share:
                labels[f"pod-security.kubernetes.io/{mode}"] = rng.choice(LEVELS)
            if rng.random() < 0.5:
                labels[f"pod-security.kubernetes.io/{mode}-version"] = rng.choice(VERSIONS)
        account = rng.choice([{}, {"automountServiceAccountToken": False}])
        settings = [
            manifest("v1", "Namespace", name, metadata={"labels": labels}),
            manifest("v1", "ServiceAccount", "default", name, **account),
        ]
        competes, is_new = rng.random() < 0.1, rng.random() < 0.25
        resources = some(rng, AMOUNTS, 1, 3)
        if competes:
            groups = [resources, resources]
        else:
            groups = rng.choice([[], [], [], [], [resources], [resources[:1], resources[1:]]])
        for index, group in enumerate(groups):
            spec = {"limits": _limit_items(rng, group)}
            settings.append(manifest("v1", "LimitRange", f"range-{index}", name, spec=spec))
        for index in range(0 if competes else rng.choice([0, 1, 1, 2, 3])):
            settings.append(manifest("v1", "ResourceQuota", f"quota-{index}", name, **_quota(rng, is_new)))
        policies = []
        if not is_new and not competes and rng.random() < 0.4:
            makers = rng.choices([validating_policy, mutating_policy], [3, 1], k=rng.randint(1, 3))
            policies = [body for i, make in enumerate(makers) for body in make(rng, name, f"p{i}")]
            settings[1:1] = parameters(name)
        level = labels.get("pod-security.kubernetes.io/enforce", "privileged")
        return cls(name, settings + policies, policies, is_new, level, competes)


def _limit_items(rng, resources):
    container, pod, claim = {"type": "Container"}, {"type": "Pod"}, {"type": "PersistentVolumeClaim"}
    for resource in resources:
        amounts = AMOUNTS[resource]
        steps = [rng.randint(1, 2), *sorted(rng.choices(range(2, 8), k=2)), rng.randint(7, 8)]
        for key, step in zip(("min", "defaultRequest", "default", "max"), steps, strict=True):
            if rng.random() < 0.5:
                container.setdefault(key, {})[resource] = amounts[step]
        for key, step in (("min", rng.randint(1, 4)), ("max", rng.randint(7, 8))):
            if rng.random() < 0.15:
                pod.setdefault(key, {})[resource] = amounts[step]
        for item in (container, pod):
            # The server wants a ratio of at most max / min.
            if rng.random() < 0.15 and resource not in item.get("min", {}):
                item.setdefault("maxLimitRequestRatio", {})[resource] = rng.choice([1, "1500m", 2, 4, "10"])
    for key in some(rng, ["min", "max"], 0, 2):
        claim[key] = {"storage": rng.choice(STORAGE[:3] if key == "min" else STORAGE[3:])}
    return [item for item in (container, pod, claim) if len(item) > 1]


def _scope(rng):
    """A term of a scope selector, and the names that it may limit."""
    name = rng.choice(
        ["Terminating", "NotTerminating", "BestEffort", "NotBestEffort", "CrossNamespacePodAffinity"]
        + ["PriorityClass"] * 3
        + ["VolumeAttributesClass"]
    )
    term = {"scopeName": name, "operator": "Exists"}
    if name.endswith("Class"):
        term["operator"] = rng.choice(["Exists", "DoesNotExist", "In", "NotIn"])
        if term["operator"].endswith("In"):
            term["values"] = some(rng, PRIORITY_CLASSES)
    if name == "VolumeAttributesClass":
        return term, CLAIMS
    return term, POD_COUNTS if name == "BestEffort" else POD_COUNTS | POD_COMPUTE


def _quota(rng, is_new):
    """With the status that the controller would write, had it found some objects."""
    spec, names = {}, POD_COMPUTE | POD_COUNTS | CLAIMS | OTHERS
    shrink, most = 1, 8
    if rng.random() < 0.5:
        term, names = _scope(rng)
        shrink, most = 3, 2
        if term["operator"] == "Exists" and rng.random() < 0.5:
            spec["scopes"] = [term["scopeName"]]
        else:
            spec["scopeSelector"] = {"matchExpressions": [term]}
    hard, used = {}, {}
    for name in some(rng, names, 1, most):
        unit, largest = names[name]
        size = rng.randint(0, largest // shrink)
        hard[name] = f"{size}{unit}"
        used[name] = (
            f"{0 if is_new else rng.choice([0, size // 3, size // 2, size + rng.randint(0, 1)])}{unit}"
        )
    return {"spec": {**spec, "hard": hard}, "status": {"hard": hard, "used": used}}
