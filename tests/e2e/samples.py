"""Small valid manifests."""


def manifest(api_version, kind, name, metadata=None, **fields):
    return {"apiVersion": api_version, "kind": kind, "metadata": {"name": name, **(metadata or {})}, **fields}


def config_map(name, metadata=None, **data):
    return manifest("v1", "ConfigMap", name, metadata, data=data or {"key": "value"})


def config_maps(count, **data):
    return [config_map(f"map-{i:04}", **data) for i in range(count)]


def secret(name, metadata=None, **values):
    return manifest("v1", "Secret", name, metadata, stringData=values)


def pod_spec(**container):
    return {"containers": [{"name": "app", "image": "app:1", **container}]}


def deployment(name, metadata=None, replicas=1, **container):
    template = {"metadata": {"labels": {"app": name}}, "spec": pod_spec(**container)}
    spec = {"replicas": replicas, "selector": {"matchLabels": {"app": name}}, "template": template}
    return manifest("apps/v1", "Deployment", name, metadata, spec=spec)


def job(name, **container):
    template = {"spec": {"restartPolicy": "Never", **pod_spec(**container)}}
    return manifest("batch/v1", "Job", name, spec={"template": template})


def service(name, *ports):
    return manifest("v1", "Service", name, spec={"ports": list(ports) or [{"port": 80}]})


def claim(name, metadata=None, size="1Gi", **spec):
    spec = {"accessModes": ["ReadWriteOnce"], "resources": {"requests": {"storage": size}}, **spec}
    return manifest("v1", "PersistentVolumeClaim", name, metadata, spec=spec)


def frozen_map(name, value, metadata=None):
    return {**config_map(name, metadata, key=value), "immutable": True}


def owned_by(owner):
    """Metadata for what a live object owns."""
    reference = {key: owner[key] for key in ("apiVersion", "kind")}
    reference |= {key: owner["metadata"][key] for key in ("name", "uid")}
    return {"ownerReferences": [{**reference, "controller": True}]}


def rule(group, resources, verbs):
    return {"apiGroups": [group], "resources": resources.split(), "verbs": verbs.split()}


def widget_crd(group, **fields):
    anything = {"type": "object", "x-kubernetes-preserve-unknown-fields": True}
    spec = {"type": "object", "properties": fields} if fields else anything
    schema = {"openAPIV3Schema": {"type": "object", "properties": {"spec": spec, "status": {**anything}}}}
    version = {
        "name": "v1",
        "served": True,
        "storage": True,
        "schema": schema,
        "subresources": {"status": {}},
    }
    names = {"plural": "widgets", "kind": "Widget"}
    spec = {"group": group, "scope": "Namespaced", "names": names, "versions": [version]}
    return manifest("apiextensions.k8s.io/v1", "CustomResourceDefinition", f"widgets.{group}", spec=spec)


def widget(group, name, metadata=None, **spec):
    return manifest(f"{group}/v1", "Widget", name, metadata, spec=spec)


def annotated(document, annotations):
    metadata = document["metadata"]
    return {
        **document,
        "metadata": {**metadata, "annotations": {**metadata.get("annotations", {}), **annotations}},
    }


def helm_hook(document, phases, weight=0, policy=""):
    marks = {"helm.sh/hook": phases, "helm.sh/hook-weight": str(weight), "helm.sh/hook-delete-policy": policy}
    return annotated(document, marks)


def short_job(name, image):
    """One that is not tried again."""
    made = job(name, image=image)
    made["spec"]["backoffLimit"] = 0
    return made


def autoscaler(name):
    target = {"apiVersion": "apps/v1", "kind": "Deployment", "name": name}
    return manifest(
        "autoscaling/v2", "HorizontalPodAutoscaler", name, spec={"scaleTargetRef": target, "maxReplicas": 9}
    )
