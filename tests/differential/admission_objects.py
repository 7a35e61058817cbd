"""Random objects for admission to judge. Nearly all are valid, and many are close to some bound."""

import copy

from admission_settings import AMOUNTS, GPU, PAGES, PRIORITY_CLASSES, STORAGE, STORAGE_CLASSES, manifest, some
from policies import random_labels

SYSCTLS = ["kernel.shm_rmid_forced", "kernel.msgmax", "net.core.somaxconn"] + [
    f"net.ipv4.{name}"
    for name in [
        "ip_local_port_range",
        "ip_unprivileged_port_start",
        "ping_group_range",
        "tcp_syncookies",
        "tcp_fin_timeout",
        "ip_local_reserved_ports",
        "tcp_keepalive_intvl",
        "tcp_keepalive_probes",
        "tcp_keepalive_time",
        "tcp_rmem",
        "tcp_wmem",
        "tcp_notsent_lowat",
        "tcp_slow_start_after_idle",
    ]
]
CAPABILITIES = [
    "AUDIT_WRITE",
    "CHOWN",
    "DAC_OVERRIDE",
    "FOWNER",
    "FSETID",
    "KILL",
    "MKNOD",
    "NET_BIND_SERVICE",
    "SETFCAP",
    "SETGID",
    "SETPCAP",
    "SETUID",
    "SYS_CHROOT",
    "NET_RAW",
    "SYS_ADMIN",
    "CAP_CHOWN",
    "chown",
    "ALL",
]
CLAIM = {"accessModes": ["ReadWriteOnce"], "resources": {"requests": {"storage": "1Gi"}}}
VOLUMES = {
    "emptyDir": {},
    "hostPath": {"path": "/data"},
    "nfs": {"server": "nfs.invalid", "path": "/"},
    "gitRepo": {"repository": "repository"},
    "csi": {"driver": "example.com"},
    "configMap": {"name": "absent", "optional": True},
    "secret": {"secretName": "absent", "optional": True},
    "downwardAPI": {},
    "projected": {"sources": []},
    "persistentVolumeClaim": {"claimName": "data"},
    "ephemeral": {"volumeClaimTemplate": {"spec": CLAIM}},
}
PROFILES = [
    {"type": "RuntimeDefault"},
    {"type": "Unconfined"},
    {"type": "Localhost", "localhostProfile": "a"},
]
SELINUX = [{"user": "u"}, {"role": "r"}, {"level": "s0"}, {"type": "spc_t"}, {"type": ""}] + [
    {"type": f"container_{name}t"} for name in ("", "init_", "kvm_", "engine_")
]
SHARED_CONTEXT = {
    "runAsNonRoot": [True, False, None],
    "runAsUser": [0, 1000],
    "seccompProfile": [*PROFILES, None],
    "appArmorProfile": PROFILES,
    "seLinuxOptions": SELINUX,
}
POD_CONTEXT = {**SHARED_CONTEXT, "sysctls": [[{"name": name, "value": "1"}] for name in SYSCTLS]}
CONTAINER_CONTEXT = {
    **SHARED_CONTEXT,
    "allowPrivilegeEscalation": [True, False, None],
    "privileged": [True, False],
    "capabilities": [None, {"drop": ["all"]}, *({"drop": ["ALL"], "add": [name]} for name in CAPABILITIES)],
}
ANNOTATIONS = {
    "container.apparmor.security.beta.kubernetes.io/c0": ["runtime/default", "localhost/a", "unconfined", ""],
    **{
        key: ["runtime/default", "docker/default", "localhost/a", "unconfined"]
        for key in (
            "seccomp.security.alpha.kubernetes.io/pod",
            "container.seccomp.security.alpha.kubernetes.io/c0",
            "container.seccomp.security.alpha.kubernetes.io/absent",
        )
    },
}
WORKLOADS = {
    "Deployment": "apps/v1",
    "ReplicaSet": "apps/v1",
    "StatefulSet": "apps/v1",
    "ReplicationController": "v1",
    "Job": "batch/v1",
}


def _set_one(rng, target, choices):
    key = rng.choice(list(choices))
    target[key] = copy.deepcopy(rng.choice(choices[key]))


def _resources(rng, names):
    requests, limits = {}, {}
    for name in names:
        low = rng.randint(0, 6)
        shape = rng.random()
        if shape < 0.85:
            requests[name] = AMOUNTS[name][low]
        if shape > 0.15:
            limits[name] = AMOUNTS[name][min(8, low + rng.choice([0, 0, 1, 1, 2, 4]))]
    return {"requests": requests, "limits": limits}


def _container(rng, name, names):
    container = {"name": name, "image": rng.choice(["web:1", "web:latest", "registry.invalid/db:2"])}
    container["resources"] = _resources(rng, [resource for resource in names if rng.random() < 0.95])
    if container["resources"]["limits"].keys() & {"cpu", "memory"} and rng.random() < 0.2:
        _set_one(rng, container["resources"]["limits"], {GPU: [1, "2"], PAGES: ["2Mi", "4Mi"]})
    return container


def _harden(rng, spec, containers):
    """To the restricted level."""
    shared = {"runAsNonRoot": True, "seccompProfile": {"type": "RuntimeDefault"}}
    is_on_pod = rng.random() < 0.5
    spec["securityContext"] = dict(shared) if is_on_pod else {}
    for container in containers:
        own = {"allowPrivilegeEscalation": False, "capabilities": {"drop": ["ALL"]}}
        container["securityContext"] = own if is_on_pod else own | shared


def _touch_security(rng, pod, container):
    spec, context = pod["spec"], container.setdefault("securityContext", {})
    action = {rng.choice(["httpGet", "tcpSocket"]): {"port": 80, "host": rng.choice(["", "a.invalid"])}}
    match rng.randrange(14):
        case 0 | 1 | 2:
            _set_one(rng, spec.setdefault("securityContext", {}), POD_CONTEXT)
        case 3 | 4 | 5:
            _set_one(rng, context, CONTAINER_CONTEXT)
            if context.get("privileged"):
                context.pop("allowPrivilegeEscalation", None)
        case 6:
            spec[rng.choice(["hostNetwork", "hostPID", "hostIPC", "hostUsers"])] = rng.random() < 0.6
        case 7:
            spec["volumes"] = [{"name": key.lower(), key: VOLUMES[key]} for key in some(rng, VOLUMES)]
        case 8:
            container["ports"] = [{"containerPort": 80, "hostPort": rng.choice([0, 80])}]
        case 9:
            _set_one(rng, pod["metadata"].setdefault("annotations", {}), ANNOTATIONS)
        case 10:
            spec["containers"][0][rng.choice(["livenessProbe", "readinessProbe", "startupProbe"])] = action
        case 11:
            spec["containers"][0]["lifecycle"] = {rng.choice(["postStart", "preStop"]): action}
        case 12:
            spec["hostUsers"] = False
            _set_one(rng, context, {"procMount": ["Default", "Unmasked"], "runAsUser": [0]})
        case _:
            _make_windows(rng, spec)


def _make_windows(rng, spec):
    spec["os"] = {"name": "windows"}
    spec["securityContext"] = {"runAsNonRoot": rng.choice([True, True, None])}
    for container in spec["containers"] + spec.get("initContainers", []):
        container.pop("securityContext", None)
    if rng.random() < 0.3:
        spec["hostNetwork"] = True
        spec["securityContext"]["windowsOptions"] = {"hostProcess": True}


def _touch_scopes(rng, spec):
    term = {"topologyKey": "zone", **rng.choice([{}, {"namespaces": ["a"]}, {"namespaceSelector": {}}])}
    terms = [
        {"requiredDuringSchedulingIgnoredDuringExecution": [term]},
        {"preferredDuringSchedulingIgnoredDuringExecution": [{"weight": 1, "podAffinityTerm": term}]},
    ]
    choices = {
        "priorityClassName": [*PRIORITY_CLASSES, "system-node-critical"],
        "runtimeClassName": ["plain", "heavy"],
        "affinity": [{side: entry} for side in ("podAffinity", "podAntiAffinity") for entry in terms],
        "resources": [{}, {"limits": {"cpu": 3}}, {"requests": {"memory": "2Gi"}}, _resources(rng, ["cpu"])],
    }
    _set_one(rng, spec, choices)
    if rng.random() < 0.1 and "priorityClassName" in spec:
        _set_one(rng, spec, {"priority": [10, 1000], "preemptionPolicy": ["Never"]})
    if rng.random() < 0.2 and "runtimeClassName" in spec:
        overheads = [{"cpu": "0.25", "memory": "120Mi"}, {"cpu": "250m"}]
        _set_one(rng, spec, {"overhead": overheads, "nodeSelector": [{"sandbox": "yes"}, {"sandbox": "no"}]})


def _template(rng, level):
    names = rng.choice([[], ["cpu"], ["cpu", "memory"], ["cpu", "memory"], list(AMOUNTS), list(AMOUNTS)])
    spec = {"containers": [_container(rng, f"c{i}", names) for i in range(rng.choice([1, 1, 1, 2, 3]))]}
    for i in range(rng.choice([0, 0, 0, 1, 2, 3])):
        sidecar = {"restartPolicy": "Always"} if rng.random() < 0.5 else {}
        spec.setdefault("initContainers", []).append(_container(rng, f"i{i}", names) | sidecar)
    containers = spec["containers"] + spec.get("initContainers", [])
    pod = {"metadata": {"labels": {"app": rng.choice(["web", "db"])}}, "spec": spec}
    if rng.random() < (0.9 if level == "restricted" else 0.2):
        _harden(rng, spec, containers)
    for _ in range(rng.choice([0, 0, 0, 1] if level == "privileged" else [0, 1, 1, 1, 2])):
        _touch_security(rng, pod, rng.choice(containers))
    for _ in range(rng.choice([0, 1, 1, 2])):
        _touch_scopes(rng, spec)
    return pod


def _pod(rng, name, tenant):
    pod = _template(rng, tenant.level)
    if rng.random() < 0.3:
        pod["spec"]["activeDeadlineSeconds"] = 60
    return manifest("v1", "Pod", name, tenant.name, **pod)


def _workload(rng, name, tenant):
    kind, template = rng.choice(list(WORKLOADS)), _template(rng, tenant.level)
    labels, count = template["metadata"]["labels"], rng.randint(1, 4)
    spec = {
        "replicas": count,
        "selector": labels if kind == "ReplicationController" else {"matchLabels": labels},
    }
    if kind == "Job":
        spec = {"parallelism": count}
        template["spec"]["restartPolicy"] = "Never"
    return manifest(WORKLOADS[kind], kind, name, tenant.name, spec={**spec, "template": template})


def pods_of(workload):
    """As its controller would make them."""
    spec, metadata = workload["spec"], workload["metadata"]
    return [
        manifest("v1", "Pod", f"{metadata['name']}-{i}", metadata["namespace"], **spec["template"])
        for i in range(spec.get("replicas") or spec["parallelism"])
    ]


def _claim(rng, name, tenant):
    spec, metadata = {**CLAIM, "resources": {"requests": {"storage": rng.choice(STORAGE)}}}, {}
    if rng.random() < 0.5:
        spec["storageClassName"] = rng.choice([*STORAGE_CLASSES, ""])
    elif rng.random() < 0.3:
        metadata["annotations"] = {"volume.beta.kubernetes.io/storage-class": rng.choice(STORAGE_CLASSES)}
    if rng.random() < 0.5:
        spec["volumeAttributesClassName"] = rng.choice(PRIORITY_CLASSES)  # The names that scopes list.
    return manifest("v1", "PersistentVolumeClaim", name, tenant.name, metadata=metadata, spec=spec)


def _service(rng, name, tenant):
    ports = [{"name": f"p{i}", "port": 80 + i} for i in range(rng.randint(1, 3))]
    spec = {"type": rng.choice(["ClusterIP", "NodePort", "LoadBalancer"]), "ports": ports}
    if spec["type"] == "LoadBalancer" and rng.random() < 0.4:
        spec["allocateLoadBalancerNodePorts"] = False
    return manifest("v1", "Service", name, tenant.name, spec=spec)


def _data(rng, name, tenant):
    return manifest("v1", rng.choice(["ConfigMap", "Secret"]), name, tenant.name)


def _device_claim(rng, name, tenant):
    def devices():
        amount = rng.choice([{}, {"count": 3}, {"count": 9}, {"allocationMode": "All"}])
        return {"deviceClassName": rng.choice(["gpus", "gpus", "cards"]), **amount}

    choices = {"firstAvailable": [{"name": f"f{i}", **devices()} for i in range(2)]}
    requests = [{"name": "a", "exactly": devices()}, {"name": "b", **choices}]
    spec = {"devices": {"requests": some(rng, requests)}}
    return manifest("resource.k8s.io/v1", "ResourceClaim", name, tenant.name, spec=spec)


def objects_for(rng, tenant, count):
    makers = rng.choices(
        [_pod, _workload, _claim, _service, _data, _device_claim], [24, 5, 5, 4, 3, 1], k=count
    )
    objects = [make(rng, f"o-{index}", tenant) for index, make in enumerate(makers)]
    for body in objects:
        body["metadata"]["labels"] = random_labels(rng)
    # Controllers make their Pods after the direct writes.
    return sorted(objects, key=lambda body: body["kind"] in WORKLOADS)
