"""Random trees of kustomizations. Most of them build, and few names are used, so that things collide."""

import copy
import json
import random
import re

import yaml

NAMES = ["web", "db", "default", "a.b"]
NAMESPACES = ["default", "shop", "ops"]
KEYS = ["app", "tier", "x.io/team"]
RBAC = "rbac.authorization.k8s.io"
ADMISSION = "admissionregistration.k8s.io"
WORKLOADS = {"Deployment": "apps/v1", "StatefulSet": "apps/v1", "DaemonSet": "apps/v1", "Job": "batch/v1"}
IMAGES = ["nginx", "nginx:1.2", "reg.io:5000/app:v1", "nginx@sha256:ab12", "app:v2@sha256:cd34", "nginx2:1"]


def raw(text):
    """A scalar that goes into the YAML as it is."""
    return f"RAW_{text.encode().hex()}_"


class Folded(str):
    pass


class Dumper(yaml.SafeDumper):
    def ignore_aliases(self, data):
        return True


def represent_text(dumper, text):
    style = ">" if isinstance(text, Folded) else "|" if "\n" in text else None
    return dumper.represent_scalar("tag:yaml.org,2002:str", str(text), style)


Dumper.add_representer(str, represent_text)
Dumper.add_representer(Folded, represent_text)

TEXTS = ["a", "b-c", "", "1", "yes", "a:b/c", "two\nlines\n", "é <&>", "$(V0)", "x$(V1)$$(V0)$(", raw('"q"')]
TEXTS += [Folded("a b\n  c\nd\n\ne\n"), Folded(" a\nb\nc"), Folded("a\n\n")]
ODD = [1, 2.5, True, None, *map(raw, ["on", "0755", "1.0", "1e3", "~", "2024-01-02", "0x1F", "1_0", "'7'"])]


class Objects:
    """Manifests that refer to each other."""

    def __init__(self, seed):
        self.random = random.Random(seed)
        self.pick = self.random.choice

    def chance(self, share):
        return self.random.random() < share

    def some(self, choices, least=0, most=3):
        return self.random.sample(choices, self.random.randint(least, min(most, len(choices))))

    def few(self, make, least=0, most=2):
        return [make() for _ in range(self.random.randint(least, most))]

    def maybe(self, share=0.4, **fields):
        return {key: value for key, value in fields.items() if self.chance(share)}

    def name(self):
        return self.pick(NAMES)

    def scalar(self):
        return self.pick(TEXTS if self.chance(0.6) else ODD)

    def labels(self):
        return {key: self.pick(["a", "b", "1", "yes"]) for key in self.some(KEYS, 1)}

    def annotations(self):
        return {key: self.scalar() for key in self.some(KEYS)}

    def ports(self, key):
        protocols = [{}, {}, {"protocol": "TCP"}, {"protocol": "UDP"}]
        return self.few(
            lambda: {key: self.pick([53, 80]), **self.pick(protocols), **self.maybe(name=self.name())}, 1, 3
        )

    def container(self):
        def variable():
            reference = {self.pick(["configMapKeyRef", "secretKeyRef"]): {"name": self.name(), "key": "k"}}
            return {
                "name": self.pick("ABCD"),
                **self.pick([{"value": self.scalar()}, {"valueFrom": reference}]),
            }

        return {"name": self.pick(["main", "side", "main2"]), "image": self.pick(IMAGES)} | self.maybe(
            env=self.few(variable, 0, 4),
            envFrom=[{self.pick(["configMapRef", "secretRef"]): {"name": self.name()}}],
            ports=self.ports("containerPort"),
            args=self.some(TEXTS),
            resources={"limits": {"cpu": self.pick([1, "1", "100m", 0.5])}},
        )

    def pod(self):
        sources = [{"configMap": {"name": self.name()}}, {"secret": {"secretName": self.name()}}]
        sources += [{"persistentVolumeClaim": {"claimName": self.name()}}, {"emptyDir": {}}]
        spread = {
            "topologyKey": "zone",
            "whenUnsatisfiable": self.pick("ab"),
            "labelSelector": {"matchLabels": {}},
        }
        return {"containers": self.few(self.container, 1)} | self.maybe(
            0.3,
            initContainers=self.pick([[self.container()], None]),
            serviceAccountName=self.name(),
            imagePullSecrets=[{"name": self.name()}],
            volumes=self.few(lambda: {"name": self.pick("uvw"), **self.pick(sources)}) or None,
            topologySpreadConstraints=[spread],
        )

    def template(self):
        return {
            "spec": self.pod(),
            **self.maybe(metadata=self.maybe(0.6, labels=self.labels(), annotations=self.annotations())),
        }

    def subject(self):
        return {"kind": self.pick(["ServiceAccount"] * 3 + ["User"]), "name": self.name()} | self.maybe(
            0.6, namespace=self.pick(NAMESPACES)
        )

    def body(self, kind):
        if kind in WORKLOADS:
            spec = self.maybe(
                replicas=self.pick([1, "2"]), selector={"matchLabels": self.labels()}, serviceName=self.name()
            )
            return WORKLOADS[kind], {"spec": {"template": self.template(), **spec}}
        service = {"name": self.name(), **self.maybe(0.7, namespace=self.pick(NAMESPACES))}
        role = {
            "kind": self.pick(["Role", "ClusterRole"]),
            "name": self.name(),
            **self.maybe(0.8, apiGroup=RBAC),
        }
        binding = (f"{RBAC}/v1", {"roleRef": role, "subjects": self.few(self.subject, 1)})
        rules = (f"{RBAC}/v1", {"rules": [{"resourceNames": self.some(NAMES)}]})
        custom = {"ref": service, "value": self.scalar(), "list": self.few(self.scalar)}
        custom |= self.maybe(containers=[self.container()], selector=self.labels())
        custom |= self.maybe(0.3, inner={"apiVersion": "v1", "kind": "Pod", "spec": self.pod()})
        return {
            "Pod": ("v1", {"spec": self.pod()}),
            "CronJob": ("batch/v1", {"spec": {"jobTemplate": {"spec": {"template": self.template()}}}}),
            "ConfigMap": ("v1", {"data": self.annotations()}),
            "Secret": ("v1", self.maybe(0.6, stringData={"k": "v"}, data={"app": "YQ=="}, type="x")),
            "Service": ("v1", {"spec": {"ports": self.ports("port"), **self.maybe(selector=self.labels())}}),
            "ServiceAccount": ("v1", self.maybe(imagePullSecrets=[{"name": self.name()}])),
            "Namespace": ("v1", {}),
            "PersistentVolumeClaim": ("v1", {"spec": {"storageClassName": self.name()}}),
            "StorageClass": ("storage.k8s.io/v1", {"parameters": {"secretName": self.name()}}),
            "Role": rules,
            "ClusterRole": rules,
            "RoleBinding": binding,
            "ClusterRoleBinding": binding,
            "Ingress": (
                "networking.k8s.io/v1",
                {"spec": {"defaultBackend": {"service": service}, "tls": [{"secretName": self.name()}]}},
            ),
            "HorizontalPodAutoscaler": (
                "autoscaling/v2",
                {"spec": {"scaleTargetRef": {"name": self.name()}}},
            ),
            "MutatingWebhookConfiguration": (
                f"{ADMISSION}/v1",
                {"webhooks": [{"name": self.name(), "clientConfig": {"service": service}}]},
            ),
            "APIService": ("apiregistration.k8s.io/v1", {"spec": self.maybe(0.7, service=service)}),
            "CustomResourceDefinition": (
                "apiextensions.k8s.io/v1",
                {"spec": {"containers": [self.container()]}},
            ),
            "Widget": ("x.io/v1", {"spec": custom}),
        }[kind]

    def kind(self):
        common = [
            "Deployment",
            "Deployment",
            "ConfigMap",
            "Secret",
            "Service",
            "ServiceAccount",
            "RoleBinding",
            "Widget",
        ]
        others = "Pod CronJob Namespace PersistentVolumeClaim StorageClass Role ClusterRole "
        others += " ClusterRoleBinding Ingress"
        others += " HorizontalPodAutoscaler MutatingWebhookConfiguration APIService CustomResourceDefinition"
        return self.pick(common if self.chance(0.6) else [*WORKLOADS, *others.split()])

    def manifest(self, kind, name):
        api_version, body = self.body(kind)
        metadata = self.maybe(
            0.35,
            namespace=self.pick(NAMESPACES),
            labels=self.labels(),
            annotations=self.annotations(),
            finalizers=self.some(["f", "g", "h"]),
        )
        if self.chance(0.02):
            metadata["annotations"] = {"config.kubernetes.io/local-config": self.pick(["true", "false"])}
        return {
            "apiVersion": api_version,
            "kind": kind,
            "metadata": {"name": name, **metadata},
            **copy.deepcopy(body),
        }

    def text(self, *documents):
        flow = self.pick([False, False, None])
        text = yaml.dump_all(
            documents, Dumper=Dumper, sort_keys=False, default_flow_style=flow, allow_unicode=True
        )
        return re.sub(r"RAW_([0-9a-f]*)_", lambda found: bytes.fromhex(found[1]).decode(), text)


def paths(value, path=()):
    """Each path in a manifest, with what is there."""
    children = (
        value.items() if isinstance(value, dict) else enumerate(value) if isinstance(value, list) else []
    )
    for key, child in children:
        yield (*path, key), child
        yield from paths(child, (*path, key))


class Tree(Objects):
    """`files` has the tree, whose top is the folder k0."""

    def __init__(self, seed):
        super().__init__(seed)
        self.files, self.folders, self.vars = {}, 0, 0
        self.kustomization([], depth=0)

    def file(self, folder, text):
        name = f"f{len(self.files)}.yaml"
        self.files[f"{folder}/{name}"] = text
        return name

    def target(self, known):
        one = self.pick(known)
        exact = {"kind": one["kind"], "name": one["metadata"]["name"]}
        loose = self.maybe(
            0.3,
            name="w.*|db",
            namespace=self.pick(NAMESPACES),
            labelSelector="app in (a,1)",
            annotationSelector="!tier",
        )
        return one, exact if self.chance(0.6) else {"kind": one["kind"], **loose}

    def strategic(self, one):
        patch = self.manifest(one["kind"], one["metadata"]["name"])
        patch["metadata"].pop("namespace", None)
        patch["metadata"] |= {key: value for key, value in one["metadata"].items() if key == "namespace"}
        maps = [value for path, value in paths(patch) if isinstance(value, dict) and path != ("metadata",)]
        for chosen in self.some(maps, 0, 2):
            if self.chance(0.5):
                chosen["$patch"] = self.pick(["delete", "replace", "merge"])
            elif keys := sorted(
                set(chosen)
                - {"name", "port", "containerPort", "protocol", "topologyKey", "whenUnsatisfiable", "$patch"}
            ):
                chosen[self.pick(keys)] = None
        if (containers := patch.get("spec", {}).get("containers")) and self.chance(0.3):
            containers.append({"$patch": "replace"})
        return patch | self.maybe(0.04, **{"$patch": self.pick(["delete", "replace"])})

    def operations(self, one):
        def operation():
            own = [
                (path, value)
                for path, value in paths(one)
                if path[0] not in ("apiVersion", "kind", "metadata")
            ]
            if not own or self.chance(0.4):
                path = self.pick(
                    [
                        "/extra",
                        "/extra",
                        "/metadata/labels",
                        "/metadata/name",
                        "/metadata/annotations/x.io~1team",
                    ]
                )
                value = {"/metadata/labels": self.labels(), "/metadata/name": self.name() + "2"}.get(
                    path, self.scalar()
                )
                return {"op": self.pick(["add", "replace"]), "path": path, "value": value}
            path, value = self.pick(own)
            pointer = "".join("/" + str(key).replace("/", "~1") for key in path)
            if isinstance(value, list) and value:
                return {"op": "add", "path": f"{pointer}/{self.pick(['-', 0, -1])}", "value": value[0]}
            return self.pick(
                [
                    {"op": "remove", "path": pointer},
                    {"op": self.pick(["replace", "test"]), "path": pointer, "value": value},
                    {"op": self.pick(["copy", "move"]), "from": pointer, "path": "/extra"},
                ]
            )

        operations = self.few(operation, 1)
        return self.text(operations) if self.chance(0.7) else json.dumps(operations)

    def placed(self, folder, text):
        return {"patch": text} if self.chance(0.5) else {"path": self.file(folder, text)}

    def patch(self, folder, known):
        one, target = self.target(known)
        if self.chance(0.3):
            return {"target": target, **self.placed(folder, self.operations(one))}
        patch = self.strategic(one)
        if self.chance(0.5):
            return self.placed(folder, self.text(patch))
        patch["metadata"]["name"] = "renamed"
        return {
            "target": target,
            **self.placed(folder, self.text(patch)),
            **self.maybe(0.1, options={"allowNameChange": True}),
        }

    def legacy_json_patch(self, folder, known):
        one = self.pick(known)
        return {
            "target": {"kind": one["kind"], "name": one["metadata"]["name"]},
            **self.placed(folder, self.operations(one)),
        }

    def field_path(self, one):
        own = [
            path
            for path, value in paths(one)
            if isinstance(value, str | int) and path[0] not in ("apiVersion", "kind")
        ]
        steps, value = [], one
        for key in self.pick(own):
            value = value[key]
            named = isinstance(key, int) and isinstance(value, dict) and "name" in value and self.chance(0.5)
            steps.append(f"[name={value['name']}]" if named else f"[{key}]" if "." in str(key) else str(key))
        return ".".join(steps)

    def replacement(self, known):
        origin, (one, target) = self.pick(known), self.target(known)
        source = {
            "kind": origin["kind"],
            "name": origin["metadata"]["name"],
            **self.maybe(0.6, fieldPath=self.field_path(origin)),
        }
        source |= self.maybe(0.2, options={"delimiter": ":", "index": 0})
        new = ["metadata.labels.app", "metadata.annotations.[x.io/team]", "extra2.[name=n].value", "extra3.0"]
        path = (
            self.field_path(one).replace(".0.", self.pick([".0.", ".*."]))
            if self.chance(0.5)
            else self.pick(new)
        )
        options = self.maybe(0.85, create=True) | (
            self.pick([{}, {}, {"delimiter": ":", "index": self.pick([-1, 0, 1, 5])}])
        )
        target = {"select": target, "fieldPaths": [path], "options": options}
        target |= self.maybe(0.2, reject=[self.pick([{"name": self.name()}, {"labelSelector": "tier"}])])
        return {**self.pick([{"source": source}] * 4 + [{"sourceValue": "7"}]), "targets": [target]}

    def generator_options(self):
        return self.maybe(
            0.3, labels=self.labels(), annotations=self.labels(), disableNameSuffixHash=True, immutable=True
        )

    def generator(self, folder, kind, known):
        entry = {"name": self.name(), **self.maybe(0.2, namespace=self.pick(NAMESPACES))}
        if old := [one for one in known if (one["kind"], one["metadata"]["name"]) == (kind, entry["name"])]:
            entry = {key: value for key, value in old[0]["metadata"].items() if key in ("name", "namespace")}
            entry["behavior"] = self.pick(["merge", "merge", "replace"])
        else:
            known.append({"apiVersion": "v1", "kind": kind, "metadata": dict(entry)})
        content = self.pick([b"\xff\x00" * self.pick([3, 26, 40]), "long line " * 12, "a: <b>\n", ""])
        return entry | self.maybe(
            0.5,
            literals=[
                f"{key}={self.pick(['1', 'a=b', '', chr(34) + 'q' + chr(34)])}"
                for key in self.some(["app", "k"])
            ],
            envs=[self.file(folder, self.pick(["A=1\n# no\n\n B='x' \r\nC", "A=yes"]))],
            files=[self.pick(["", "key="]) + self.file(folder, content)],
            options=self.generator_options(),
        )

    def image(self):
        changes = self.maybe(newName="other.io/new", newTag="3", digest="sha256:ef56", tagSuffix="-s")
        return {
            "name": self.pick(["nginx", "reg.io:5000/app", "app", "ng.*", "other.io/new", "nginx:1.2"]),
            **changes,
        }

    def label_entry(self):
        fields = self.maybe(
            0.2, fields=[{"kind": "Widget", "path": "spec/selector", "create": self.chance(0.5)}]
        )
        return {"pairs": self.labels(), **self.maybe(includeSelectors=True, includeTemplates=True), **fields}

    def var(self, known):
        one = self.pick(known)
        self.vars += 1
        reference = {"apiVersion": one["apiVersion"], "kind": one["kind"], "name": one["metadata"]["name"]}
        return {
            "name": f"V{self.vars - 1}",
            "objref": reference,
            **self.maybe(fieldref={"fieldpath": self.field_path(one)}),
        }

    def configuration(self):
        def specs(path):
            return [{"path": path, **self.maybe(0.8, kind="Widget")}]

        return self.maybe(
            nameReference=[
                {
                    "kind": self.pick(["Service", "Secret"]),
                    "fieldSpecs": specs(self.pick(["spec/ref", "spec/ref/name"])),
                }
            ],
            namespace=[{"kind": "Widget", "path": "spec/ref/namespace", "create": True}],
            commonLabels=[{"kind": "Widget", "path": "spec/selector", "create": True}],
            namePrefix=specs("spec/ref/name"),
            varReference=specs("spec/value"),
            images=specs("spec/value"),
        )

    def plugin(self, folder, known):
        names = [{"path": "metadata/name"}]
        subjects = self.pick(["defaultOnly", "allServiceAccounts", "none"])
        kind, settings = self.pick(
            [
                (
                    "Label",
                    {
                        "labels": self.labels(),
                        "fieldSpecs": [{"path": "metadata/labels", "create": self.chance(0.7)}],
                    },
                ),
                (
                    "Annotations",
                    {
                        "annotations": self.labels(),
                        "fieldSpecs": [{"path": "metadata/annotations", "create": self.chance(0.7)}],
                    },
                ),
                ("PrefixSuffix", {"fieldSpecs": names, **self.maybe(0.7, prefix="t-", suffix="-t")}),
                ("Namespace", {"unsetOnly": self.chance(0.5), "setRoleBindingSubjects": subjects}),
                ("ImageTag", {"imageTag": self.image()}),
                ("Patch", self.patch(folder, known)),
                ("Replacement", {"replacements": [self.replacement(known)]}),
            ]
        )
        text = self.text(
            {
                "apiVersion": "builtin",
                "kind": f"{kind}Transformer",
                "metadata": {"name": "t", "namespace": "ops"},
                **settings,
            }
        )
        return text if self.chance(0.3) else self.file(folder, text)

    def resources(self, folder, known, depth):
        entries = []
        for _ in range(self.pick([[1, 1, 2], [0, 1], [0]][min(depth, 2)])):
            below = []
            entries.append(self.kustomization(below, depth + 1))
            known += below
        added = []
        for kind, name in self.few(lambda: (self.kind(), self.name()), 1, 2 if entries else 7):
            if not any((one["kind"], one["metadata"]["name"]) == (kind, name) for one in known + added):
                added.append(self.manifest(kind, name))
        known += added
        documents = [{"apiVersion": "v1", "kind": "List", "items": added}] if self.chance(0.1) else added
        return [*entries, self.file(folder, self.pick(["", "---\n", "# c\n---\n"]) + self.text(*documents))]

    def kustomization(self, known, depth, is_component=False):
        """Adds its objects to `known`, and gives the way to its folder."""
        folder = f"k{self.folders}"
        self.folders += 1
        fields = (
            {"kind": "Component"}
            if is_component
            else {self.pick(["resources"] * 5 + ["bases"]): self.resources(folder, known, depth)}
        )
        scalable = [one["metadata"]["name"] for one in known if one["kind"] in ("Deployment", "StatefulSet")]
        makers = {
            "configMapGenerator": (0.3, lambda: [self.generator(folder, "ConfigMap", known)]),
            "secretGenerator": (0.25, lambda: [self.generator(folder, "Secret", known)]),
            "generatorOptions": (0.1, self.generator_options),
            "components": (0.12, lambda: [self.kustomization(known, depth + 1, True)]),
            "namespace": (0.3, lambda: self.pick(NAMESPACES)),
            "namePrefix": (0.4, lambda: self.pick(["p-", f"{folder}-"])),
            "nameSuffix": (0.2, lambda: self.pick(["-s", "2"])),
            "commonLabels": (0.25, self.labels),
            "commonAnnotations": (0.25, self.labels),
            "labels": (0.25, lambda: self.few(self.label_entry, 1)),
            "images": (0.25, lambda: self.few(self.image, 1)),
            "replicas": (0.2, lambda: [{"name": name, "count": 5} for name in self.some(scalable)]),
            "patches": (0.5, lambda: self.few(lambda: self.patch(folder, known), 1, 3)),
            "patchesStrategicMerge": (
                0.1,
                lambda: list(self.placed(folder, self.text(self.strategic(self.pick(known)))).values()),
            ),
            "patchesJson6902": (0.07, lambda: [self.legacy_json_patch(folder, known)]),
            "replacements": (
                0.2,
                lambda: [
                    self.pick([one := self.replacement(known), {"path": self.file(folder, self.text(one))}])
                ],
            ),
            "vars": (0.12, lambda: [self.var(known)]),
            "configurations": (0.2, lambda: [self.file(folder, self.text(self.configuration()))]),
            "transformers": (0.15, lambda: [self.plugin(folder, known)]),
            "sortOptions": (
                0.15,
                lambda: self.pick(
                    [
                        {"order": "fifo"},
                        {
                            "order": "legacy",
                            "legacySortOptions": {"orderFirst": ["Widget"], "orderLast": ["Secret"]},
                        },
                    ]
                ),
            ),
        }
        fields |= {key: make() for key, (share, make) in makers.items() if self.chance(share)}
        self.files[f"{folder}/kustomization.yaml"] = self.text({"metadata": {"name": folder}, **fields})
        return f"../{folder}"

    def write(self, top):
        for name, content in self.files.items():
            (top / name).parent.mkdir(parents=True, exist_ok=True)
            (top / name).write_bytes(content if isinstance(content, bytes) else content.encode())
        return top / "k0"
