"""Random admission policies that bind in one namespace, and objects on which they differ."""

GROUP = "admissionregistration.k8s.io"
NAME_LABEL = "kubernetes.io/metadata.name"
ON_PODS = [("", "pods"), ("apps", "deployments")]
ON_OTHERS = [("", "configmaps"), ("", "secrets"), ("", "services"), ("*", "*"), ("example.com", "dials/*")]

VARIABLES = {
    "pod": "object.kind == 'Pod' ? object.spec : object.spec.template.spec",
    "all": "variables.pod.containers + variables.pod.?initContainers.orValue([])",
    "unread": "object.nothing",
}
POD_CONDITIONS = [
    "variables.all.all(c, !c.image.endsWith(':latest'))",
    "variables.all.exists_one(c, c.imagePullPolicy == 'Always')",
    "variables.all.all(c, has(c.resources) && !has(c.args))",
    "variables.all.all(c, quantity(c.resources.limits.cpu).isLessThan(quantity('1')))",
    "variables.all.exists(c, c.resources.?limits.?cpu.orValue('') in ['500m', '1'])",
    "variables.all.all(c, c.resources.requests == c.resources.limits)",
    "variables.all.all(c, c.?ports.orValue([]).all(p, p.protocol == 'TCP' && p.containerPort > 1024.5))",
    "variables.all.all(c, !has(c.env) || c.env.all(e, has(e.value)))",
    "variables.all.map(c, c.name).isSorted()",
    "variables.all.filter(c, c.image.matches('^[a-z.]+/')).size() == 0",
    "variables.all.all(i, c, i == 0 || c.?securityContext.?privileged != optional.of(true))",
    "sets.contains(['a', 'b'], variables.all.map(c, c.name))",
    "!has(variables.pod.hostNetwork)",
    "variables.pod.securityContext.runAsNonRoot == true",
    "variables.pod.securityContext.size() == 0",
    "optional.ofNonZeroValue(variables.pod.securityContext).hasValue()",
    "variables.pod.terminationGracePeriodSeconds == 30u",
    "has(variables.pod.tolerations)",
    "!has(object.spec.replicas) || object.spec.replicas > 1",
    "type(object.spec.strategy.rollingUpdate.maxSurge) == string",
]
CONDITIONS = [
    "has(object.metadata.labels) && 'team' in object.metadata.labels",
    "object.metadata.labels.team != 'red'",
    "object.metadata.?labels[?'tier'].orValue('back') == 'back'",
    "object.metadata.labels.exists(k, v, k.startsWith('t') && size(v) > 3)",
    "has(object.metadata.labels.team.size)",
    "object.metadata.labels != ['team']",
    "object.metadata.name.matches('[0-4]$')",
    "object.metadata.namespace == request.namespace && object.metadata.name == request.name",
    "request.operation == 'CREATE'",
    "request.kind.kind != 'Secret' && request.resource.group == ''",
    "request.subResource == ''",
    "request.requestResource.resource.startsWith('d')",
    "oldObject == null || oldObject.metadata.?labels == object.metadata.?labels",
    "oldObject.spec == object.spec",
    "oldObject != null && oldObject.metadata.uid == object.metadata.uid",
    "namespaceObject.metadata.labels.tier == object.metadata.?labels.?tier.orValue('front')",
    "has(namespaceObject.metadata.annotations)",
    "!has(object.data) || object.data.all(k, size(object.data[k]) < 5)",
    "!has(object.stringData) && object.?type.orValue('Opaque') == 'Opaque'",
    "object.spec.ports.all(p, p.targetPort == p.port)",
    "object.spec.level + 1 > 3",
    "has(object.status)",
    "object.kind != 'Service' || object.spec.clusterIP != 'None'",
    "object.kind != 'Job' || size(object.spec.template.metadata.labels) > 1",
    "object.kind != 'DaemonSet' || size(object.metadata.annotations) == 1",
]
WITH_PARAMETERS = [
    "params.data.team == object.metadata.?labels.?team.orValue('')",
    "params == null || int(params.data.most) > size(object.metadata.?labels.orValue({}))",
    "has(params.data.nothing) || params.metadata.name == 'one'",
]
MATCH_CONDITIONS = [
    "object.kind != 'Pod'",
    "object.metadata.labels.team == 'red'",
    "namespaceObject == null",
    "request.operation == 'UPDATE'",
    "!object.metadata.name.endsWith('1')",
]
SELECTORS = [
    {"matchLabels": {"tier": "front"}},
    {"matchExpressions": [{"key": "team", "operator": "NotIn", "values": ["red"]}]},
    {"matchExpressions": [{"key": "tier", "operator": "Exists"}]},
]

# With POD for the path to a pod's spec.
JSON_PATCHES = [
    "op: 'add', path: '/metadata/labels/' + jsonpatch.escapeKey('example.com/a'), value: 'x'",
    "op: 'add', path: '/metadata/labels', value: {'kind': object.kind}",
    "op: 'replace', path: '/metadata/labels/team', value: 'green'",
    "op: 'remove', path: '/metadata/labels/tier'",
    "op: 'copy', from: '/metadata/name', path: '/metadata/labels/name'",
    "op: 'copy', from: '/metadata/labels/team', path: '/metadata/labels/copy'",
    "op: 'move', from: '/metadata/labels/team', path: '/metadata/labels/owner'",
    "op: 'test', path: '/metadata/labels/team', value: 'red'",
    "op: 'test', path: 'POD/containers/1/name', value: 'b'",
    "op: 'add', path: 'POD/tolerations/-', value: Object.spec.tolerations{key: 'a', operator: 'Exists'}",
    "op: 'add', path: 'POD/containers/0', value: {'name': 'first', 'image': 'first'}",
    "op: 'add', path: 'POD/containers/-1/args', value: ['a', 'b']",
    "op: 'replace', path: 'POD/containers/0/image', value: 'mirror/' + variables.pod.containers[0].image",
    "op: 'remove', path: 'POD/containers/0/imagePullPolicy'",
    "op: 'remove', path: 'POD/containers/1'",
    "op: 'add', path: 'POD/containers/0/resources/limits', value: {'cpu': 2}",
    "op: 'add', path: 'POD/nothing', value: 1",
    "op: 'add', path: 'POD/hostNetwork', value: 'yes'",
    "op: 'add', path: '/spec/level', value: 4",
    "op: 'merge', path: '/spec'",
    "op: 'add', path: '/metadata/labels/team', value: object.metadata.?labels.?team.orValue('') + 'x'",
]
# The fields of a pod's spec, with S for its type.
POD_CONFIGURATIONS = [
    "containers: [S.containers{name: 'side', image: 'side'}]",
    "containers: [S.containers{name: 'side', image: 'side'}, S.containers{name: 'b', tty: true}]",
    "containers: [S.containers{name: 'b', image: 'new'}, S.containers{name: 'a', image: 'new'}]",
    "containers: variables.pod.containers.map(c, S.containers{name: c.name, imagePullPolicy: 'Never'})",
    "containers: [S.containers{name: 'a', ports: [S.containers.ports{containerPort: 80, name: 'web'}]}]",
    "containers: [S.containers{name: 'a', env: [S.containers.env{name: 'B', value: 'b'}]}]",
    "containers: [S.containers{name: 'a', args: ['a']}]",
    "containers: [S.containers{name: 'a', resources: S.containers.resources{limits: {'memory': '1024Mi'}}}]",
    "initContainers: [S.initContainers{name: 'init', image: 'init', restartPolicy: 'Always'}]",
    "securityContext: S.securityContext{runAsNonRoot: true, ?runAsUser: variables.pod.?priority}",
    "nodeSelector: {'disk': 'ssd'}",
    "tolerations: []",
    "hostNetwork: false",
    "hostNetwork: 'yes'",
    "nothing: 1",
]
CONFIGURATIONS = [
    "metadata: Object.metadata{labels: {'team': 'blue', 'kind': string(object.kind)}}",
    "metadata: Object.metadata{labels: {'owner': object.metadata.labels.team}}",
    "metadata: Object.metadata{labels: {'tier': namespaceObject.metadata.labels.tier}}",
    "metadata: Object.metadata{finalizers: ['example.com/a']}",
    "data: {'added': 'eWVz'}",
    "spec: Object.spec{level: 5}",
    "spec: Object.spec{marks: [Object.spec.marks{name: 'b'}, Object.spec.marks{name: 'a', at: 2}]}",
    "spec: Object.spec{notes: ['a']}",
]

_MARKS = {
    "type": "array",
    "x-kubernetes-list-type": "map",
    "x-kubernetes-list-map-keys": ["name"],
    "items": {
        "type": "object",
        "required": ["name"],
        "properties": {"name": {"type": "string"}, "at": {"type": "integer", "default": 1}},
    },
}
_DIAL = {
    "level": {"type": "integer", "default": 2},
    "marks": _MARKS,
    "notes": {"type": "array", "items": {"type": "string"}},
}
_SCHEMA = {"type": "object", "properties": {"spec": {"type": "object", "properties": _DIAL}}}
CRD = {
    "apiVersion": "apiextensions.k8s.io/v1",
    "kind": "CustomResourceDefinition",
    "metadata": {"name": "dials.example.com"},
    "spec": {
        "group": "example.com",
        "scope": "Namespaced",
        "names": {"kind": "Dial", "plural": "dials"},
        "versions": [
            {"name": name, "served": True, "storage": name == "v1", "schema": {"openAPIV3Schema": _SCHEMA}}
            for name in ("v1", "v2")
        ],
    },
}


def _maybe(rng, share, **choices):
    return {key: rng.choice(values) for key, values in choices.items() if rng.random() < share}


def _rule(rng, resources):
    group, plural = rng.choice(resources)
    return {
        "apiGroups": [group],
        "apiVersions": rng.choice([["*"], ["v1"], ["v1"], ["v2"] if group == "example.com" else ["v1"]]),
        "operations": rng.choice([["CREATE", "UPDATE"], ["CREATE", "UPDATE"], ["CREATE"]]),
        "resources": [plural],
        **_maybe(rng, 0.1, scope=["Namespaced", "Cluster"], resourceNames=[["o-0", "o-1", "o-2", "o-3"]]),
    }


def _match(rng, resources):
    return {
        **_maybe(rng, 0.15, objectSelector=SELECTORS, matchPolicy=["Exact"]),
        **_maybe(rng, 0.1, excludeResourceRules=[[_rule(rng, resources)]]),
    }


def _bound(rng, kind, namespace, name, resources, spec, binding):
    """The policy and its binding, which together reach nothing outside the namespace."""
    head = {
        "apiVersion": f"{GROUP}/{'v1' if kind == 'Validating' else 'v1beta1'}",
        "metadata": {"name": f"{namespace}-{name}"},
    }
    conditions = [
        {"name": f"c{n}", "expression": one} for n, one in enumerate(rng.sample(MATCH_CONDITIONS, 2))
    ]
    spec = {
        "matchConstraints": {
            "resourceRules": [_rule(rng, resources) for _ in range(3)],
            "namespaceSelector": rng.choice([{}, {}, {}, *SELECTORS]),
            **_match(rng, resources),
        },
        "variables": [{"name": key, "expression": value} for key, value in VARIABLES.items()],
        "failurePolicy": rng.choice(["Fail", "Ignore"]),
        **_maybe(rng, 0.15, matchConditions=[conditions, conditions[:1]]),
        **spec,
    }
    here = {
        "namespaceSelector": {"matchLabels": {NAME_LABEL: namespace}},
        "resourceRules": [{**_rule(rng, [("*", "*")]), "apiVersions": ["*"], "scope": "Namespaced"}],
    }
    binding = {
        "policyName": head["metadata"]["name"],
        "matchResources": _match(rng, resources) | here,
        **binding,
    }
    return [
        {**head, "kind": f"{kind}AdmissionPolicy", "spec": spec},
        {**head, "kind": f"{kind}AdmissionPolicyBinding", "spec": binding},
    ]


def parameters(namespace):
    """What the policies of a namespace refer to. Store these before the policies."""
    return [
        {
            "apiVersion": "v1",
            "kind": "ConfigMap",
            "metadata": {"name": name, "namespace": namespace, "labels": {"parameter": "yes"}},
            "data": {"team": team, "most": most},
        }
        for name, team, most in (("one", "red", "2"), ("two", "blue", "3"))
    ]


def validating_policy(rng, namespace, name):
    """A policy and its binding. The Namespace should have the label `tier`."""
    is_on_pods, has_parameters = rng.random() < 0.5, rng.random() < 0.2
    pool = WITH_PARAMETERS if has_parameters else POD_CONDITIONS if is_on_pods else CONDITIONS
    first, second = rng.choice(pool), rng.choice(pool + CONDITIONS)
    shape = rng.choice(["{0}", "{0}", "!({0})", "({0}) || ({1})", "({0}) && ({1})", "({0}) != ({1})"])
    spec = {"validations": [{"expression": shape.format(first, second)}]}
    if rng.random() < 0.1:
        spec["auditAnnotations"] = [{"key": "team", "valueExpression": "string(object.metadata.labels.team)"}]
    binding = {"validationActions": rng.choice([["Deny"], ["Deny"], ["Deny", "Audit"], ["Warn"], ["Audit"]])}
    if has_parameters:
        spec["paramKind"] = {"apiVersion": "v1", "kind": "ConfigMap"}
        wanted = rng.choice([{"name": "one"}, {"selector": {"matchLabels": {"parameter": "yes"}}}])
        wanted |= {"parameterNotFoundAction": "Deny", **_maybe(rng, 0.5, namespace=[namespace])}
        binding |= _maybe(rng, 0.9, paramRef=[wanted])
    return _bound(
        rng, "Validating", namespace, name, ON_PODS if is_on_pods else ON_PODS + ON_OTHERS, spec, binding
    )


def _mutation(rng, resource):
    path = "/spec/template/spec" if resource == "deployments" else "/spec"
    if rng.random() < 0.5:
        operations = ", ".join(
            f"JSONPatch{{{one}}}" for one in rng.sample(JSON_PATCHES, rng.choice([1, 1, 2]))
        )
        return {"patchType": "JSONPatch", "jsonPatch": {"expression": f"[{operations}]".replace("POD", path)}}
    fields, steps = rng.choice(CONFIGURATIONS), path.split("/")[1:]
    if resource in ("pods", "deployments") and rng.random() < 0.8:
        fields = rng.choice(POD_CONFIGURATIONS).replace("S.", f"Object.{'.'.join(steps)}.")
        for depth in range(len(steps), 0, -1):
            fields = f"{steps[depth - 1]}: Object.{'.'.join(steps[:depth])}{{{fields}}}"
    return {"patchType": "ApplyConfiguration", "applyConfiguration": {"expression": f"Object{{{fields}}}"}}


def mutating_policy(rng, namespace, name):
    """A policy and its binding, for a server with the feature gate and v1beta1."""
    resource = rng.choice([*ON_PODS, *ON_PODS, ("", "configmaps"), ("example.com", "dials")])
    spec = {
        "reinvocationPolicy": rng.choice(["Never", "IfNeeded"]),
        "mutations": [_mutation(rng, resource[1]) for _ in range(rng.choice([1, 1, 2]))],
    }
    return _bound(rng, "Mutating", namespace, name, [resource], spec, {})


def _pod_spec(rng):
    containers = [
        {
            "name": name,
            "image": rng.choice(["web", "web:1", "web:latest", "example.com/web:2"]),
            **_maybe(
                rng,
                0.4,
                resources=[
                    {},
                    {"limits": {"cpu": 0.5}},
                    {"limits": {"cpu": "1000m"}, "requests": {"cpu": 1}},
                ],
                ports=[[], [{"containerPort": 80}], [{"containerPort": 8080, "protocol": "UDP"}]],
                env=[[{"name": "A", "value": ""}], [{"name": "A", "value": "a"}]],
                args=[[], None, ["a"]],
                securityContext=[{"privileged": False}, {"privileged": True}],
            ),
        }
        for name in rng.choice(["a", "ab", "ba", "acb"])
    ]
    security = [{}, {"runAsNonRoot": False}, {"runAsNonRoot": True}]
    more = _maybe(
        rng, 0.3, hostNetwork=[False], securityContext=security, terminationGracePeriodSeconds=[0, 30]
    )
    return {"containers": containers, **more}


def random_labels(rng):
    return _maybe(rng, 0.7, team=["red", "blue"], tier=["front", "back"])


def random_object(rng, namespace, name):
    app = {"app": "web"}
    template = {"metadata": {"labels": app}, "spec": _pod_spec(rng)}
    deployment = {"selector": {"matchLabels": app}, "template": template, **_maybe(rng, 0.5, replicas=[0, 3])}
    dial = _maybe(rng, 0.5, level=[1, 3], marks=[[{"name": "a"}], [{"name": "c"}, {"name": "a"}]])
    port = {"port": 80, **_maybe(rng, 0.5, targetPort=[80, "web"])}
    api_version, kind, fields = rng.choice(
        [
            *[("v1", "Pod", {"spec": template["spec"]}), ("apps/v1", "Deployment", {"spec": deployment})] * 3,
            ("v1", "ConfigMap", {"data": _maybe(rng, 0.7, key=["abc", "abcdef"])}),
            ("v1", "Secret", {"stringData": _maybe(rng, 0.7, key=["abc", "abcd"])}),
            (
                "batch/v1",
                "Job",
                {"spec": {"template": {"spec": {**template["spec"], "restartPolicy": "Never"}}}},
            ),
            ("apps/v1", "DaemonSet", {"spec": {"selector": {"matchLabels": app}, "template": template}}),
            ("v1", "Service", {"spec": {"ports": [port]}}),
            *[(rng.choice(["example.com/v1", "example.com/v2"]), "Dial", {"spec": dial})] * 2,
        ]
    )
    metadata = {"name": name, "namespace": namespace, "labels": random_labels(rng)}
    return {"apiVersion": api_version, "kind": kind, "metadata": metadata, **fields}
