"""The same random edits, applied by kfast to one set of objects and by kubectl to another, end alike."""

import copy
import json
import random

import pytest
import samples
from workspace import Workspace

SETS, ROUNDS = 6, 8
SERVER_CHOSEN = {"uid", "resourceVersion", "creationTimestamp", "time", "clusterIP", "clusterIPs"}


class Editor:
    def __init__(self, seed, group):
        self.random, self.group = random.Random(seed), group

    def some(self, choices, least=0):
        return self.random.sample(choices, self.random.randint(least, len(choices)))

    def fields(self, **choices):
        return {key: self.random.choice(choices[key]) for key in self.some(sorted(choices))}

    def texts(self):
        return self.fields(a=["1", "2"], b=["1", "<&>"], c=["", "x"])

    def labels(self):
        return self.fields(a=["1", "2"], b=["", "x"])

    def container(self, name):
        ports = [
            {"containerPort": port, **self.fields(name=[f"p{port}"])} for port in self.some([80, 81, 82])
        ]
        env = [
            {"name": name, **self.fields(value=["1", "2", ""])} for name in self.some(["A", "B", "C", "D"])
        ]
        requests = self.fields(cpu=[0.5, "500m", 1], memory=["1Gi", "1024Mi", 1073741824])
        optional = self.fields(
            env=[env, env, None], ports=[ports], args=[self.some(["-a", "-b"])], tty=[True, False]
        )
        return {
            "name": name,
            "image": self.random.choice(["app:1", "app:2"]),
            "resources": {"requests": requests},
            **optional,
        }

    def objects(self, name):
        def metadata():
            finalizers = self.some(["example.com/a", "example.com/b", "example.com/c"])
            return self.fields(labels=[self.labels()], annotations=[self.texts()], finalizers=[finalizers])

        sources = [{}, {"emptyDir": {}}, {"configMap": {"name": "c"}}, {"secret": {"secretName": "s"}}]
        volumes = [{"name": volume, **self.random.choice(sources)} for volume in self.some(["v", "w"])]
        tolerations = [{"key": key, "operator": "Exists"} for key in self.some(["x", "z"])]
        web = samples.deployment(name, metadata())
        web["spec"].update(
            self.fields(replicas=[2, None], strategy=[{"type": "Recreate"}, {"type": "RollingUpdate"}])
        )
        web["spec"]["template"]["spec"] = {
            "containers": [self.container(one) for one in self.some(["app", "side", "log"], least=1)],
            **self.fields(volumes=[volumes], tolerations=[tolerations], nodeSelector=[self.labels()]),
        }
        ports = [
            {"name": f"p{port}", "port": port, **self.fields(targetPort=[1, "http"])}
            for port in self.some([1, 2, 3], 1)
        ]
        nested = self.fields(
            map=[self.texts(), None, 1], list=[self.some([1, 2, {"a": None}])], deep=[{"er": self.texts()}]
        )
        plain = samples.manifest(
            "v1", "ConfigMap", name, metadata(), **self.fields(data=[self.texts(), {"a": None}])
        )
        return [
            web,
            samples.service(name, *ports),
            plain,
            samples.widget(self.group, name, metadata(), **nested),
        ]

    def edits_by_others(self, name):
        container = {"name": "injected", "image": "proxy:1", "env": [{"name": "THEIRS", "value": "1"}]}
        edits = [
            ("deployments", name, {"spec": {"replicas": 9}}, "apps/v1", "strategic-merge"),
            (
                "deployments",
                name,
                {"spec": {"template": {"spec": {"containers": [container]}}}},
                "apps/v1",
                "strategic-merge",
            ),
            (
                "configmaps",
                name,
                {"metadata": {"finalizers": ["example.com/theirs"]}},
                "v1",
                "strategic-merge",
            ),
            ("configmaps", name, {"data": {"a": "drift", "b": None, "theirs": "1"}}, "v1", "merge"),
            (
                "widgets",
                name,
                {"spec": {"deep": {"er": {"theirs": "1"}}, "list": [7]}},
                f"{self.group}/v1",
                "merge",
            ),
        ]
        return self.random.sample(edits, self.random.randint(0, 2))


def comparable(value):
    if isinstance(value, list):
        return [comparable(item) for item in value]
    if not isinstance(value, dict):
        return value
    kept = {key: comparable(item) for key, item in value.items() if key not in SERVER_CHOSEN}
    if "managedFields" in kept:
        kept["managedFields"].sort(key=lambda entry: entry["manager"])
    return kept


def state(work, group):
    kinds = {"deployments": "apps/v1", "services": "v1", "configmaps": "v1", "widgets": f"{group}/v1"}
    items = [item for plural, api in kinds.items() for item in work.get(plural, api=api)["items"]]
    return comparable(json.loads(json.dumps(items).replace(f'"{work.namespace}', '"NAMESPACE')))


@pytest.fixture
def twin(work):
    (work.dir / "twin").mkdir()
    return Workspace(work.binary, work.plane, work.dir / "twin", work.namespace.replace("test", "twin"))


@pytest.fixture
def group(work):
    name = f"edits.{work.namespace}.example.com"
    work.apply(samples.widget_crd(name), flags=["--wait-ready"])
    return name


@pytest.mark.parametrize("seed", [1, 2, 3])
def test_kfast_and_kubectl_leave_equal_objects(work, twin, group, seed):
    editor, names = Editor(seed, group), [f"set-{i}" for i in range(SETS)]
    sets = {}
    for round_number in range(ROUNDS):
        for name in names:
            if name not in sets or editor.random.random() < 0.7:
                sets[name] = editor.objects(name)
        objects = [copy.deepcopy(one) for name in names for one in sets[name]]
        theirs = twin.kubectl("apply", "-f", twin.write("in.yaml", *objects), status=None)
        # Now and then kubectl takes a turn on kfast's objects too.
        client = work.kubectl if round_number % 4 == 2 else work.kfast
        client("apply", "-f", work.write("in.yaml", *objects), status=theirs.returncode)
        for ours, expected in zip(state(work, group), state(twin, group), strict=True):
            assert ours == expected, f"round {round_number}"
        for edit in [edit for name in names for edit in editor.edits_by_others(name)]:
            work.patch(*edit)
            twin.patch(*edit)


def without_nulls(members):
    return {key: value for key, value in members.items() if value is not None}


def essence(value):
    """Without nulls and empty maps, and without what records how an object was applied."""
    if isinstance(value, list):
        return [essence(item) for item in value]
    if not isinstance(value, dict):
        return value
    records = {"managedFields", "generation", "annotations"}
    kept = {key: essence(item) for key, item in value.items() if key not in records}
    return {key: item for key, item in kept.items() if item not in (None, {}, [])}


@pytest.mark.parametrize("first_write", ["create", "apply"])
def test_objects_too_large_for_the_annotation_end_as_small_ones_do(work, twin, group, first_write):
    editor = Editor(4, group)
    for round_number in range(4):
        objects = [one for i in range(3) for one in editor.objects(f"set-{i}")]
        small = json.loads(json.dumps(objects), object_hook=without_nulls)
        twin.write("in.yaml", *small)
        if round_number == 0:
            for side in (work, twin):
                side.kubectl(first_write, "-f", twin.dir / "in.yaml")
        twin.kubectl("apply", "-f", "in.yaml")
        for one in small:
            one["metadata"].setdefault("annotations", {})["ballast"] = "x" * 140_000
        work.kfast("apply", "-f", work.write("in.json", "\n".join(map(json.dumps, small))))
        assert essence(state(work, group)) == essence(state(twin, group)), f"round {round_number}"


def contents(work, group):
    """By kind and name, without nulls and the server's bookkeeping, with one spelling for each size."""
    kinds = {"Deployment": "apps/v1", "Service": "v1", "ConfigMap": "v1", "Widget": f"{group}/v1"}
    found = {}
    for kind, api in kinds.items():
        listed = json.dumps(work.get(f"{kind.lower()}s", api=api)["items"]).replace('"1073741824"', '"1Gi"')
        for item in comparable(json.loads(listed, object_hook=without_nulls)):
            for key in ("managedFields", "generation"):
                item["metadata"].pop(key, None)
            del item["metadata"]["annotations"]["kubectl.kubernetes.io/last-applied-configuration"]
            found[kind, item["metadata"]["name"]] = item
    return found


def planned(work, *flags):
    done = work.kfast("plan", "-o", "json", "-f", "new.yaml", *flags, status=None)
    return {(one["kind"], one["name"]): one["action"] for one in json.loads(done.stdout)["objects"]}


@pytest.mark.parametrize("seed", [1, 2])
def test_a_plan_says_what_the_apply_then_does(work, group, seed):
    editor, names = Editor(seed, group), [f"set-{i}" for i in range(SETS)]
    sets, seen = {}, set()
    for round_number in range(ROUNDS):
        for name in names:
            if name not in sets or editor.random.random() < 0.5:
                sets[name] = editor.objects(name)
        objects = [copy.deepcopy(one) for name in names for one in sets[name]]
        objects[0]["spec"]["selector"] = (
            {"matchLabels": {}} if round_number == 3 else objects[0]["spec"]["selector"]
        )
        work.write("new.yaml", *objects)
        plan, before = planned(work), contents(work, group)
        work.kfast("apply", "-f", "new.yaml", "--report=report.json", status=None)
        after = contents(work, group)
        done = {
            key: "create" if key not in before else "unchanged" if before[key] == after[key] else "update"
            for key in after
        }
        done |= {
            (one["kind"], one["name"]): "refused"
            for one in work.report()["objects"]
            if one["outcome"] == "failed"
        }
        assert plan == done, f"round {round_number}"
        assert {action for key, action in planned(work).items() if done[key] != "refused"} == {"unchanged"}
        seen |= set(done.values())
        for plural, name, body, api, kind in editor.edits_by_others(editor.random.choice(names)):
            work.patch(plural, name, body, api=api, kind=kind)
    assert seen == {"create", "update", "unchanged", "refused"}
