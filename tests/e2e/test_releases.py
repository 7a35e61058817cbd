"""Versions of Kubernetes, their feature gates, and where the schemas come from."""

import json

import pytest
from control_plane import ControlPlane
from samples import config_map, deployment, manifest, pod_spec
from workspace import Workspace

SCALER = manifest(
    "autoscaling/v2",
    "HorizontalPodAutoscaler",
    "web",
    spec={
        "scaleTargetRef": {"apiVersion": "apps/v1", "kind": "Deployment", "name": "web"},
        "minReplicas": 0,
        "maxReplicas": 3,
        "metrics": [
            {
                "type": "External",
                "external": {"metric": {"name": "queue"}, "target": {"type": "Value", "value": "1"}},
            }
        ],
    },
)
BAD_PORT = deployment("web", ports=[{"containerPort": 70000}])


def findings(work, *documents, flags=(), status=0):
    """The severity and rule of each finding about an object."""
    done = work.kfast("validate", "-o", "json", *flags, work.write("in.yaml", *documents), status=status)
    return [(one["severity"], one["rule"]) for one in json.loads(done.stdout)["findings"] if one["line"]]


def pod(**spec):
    return manifest("v1", "Pod", "web", spec={**pod_spec(), **spec})


@pytest.mark.parametrize(
    ("field", "versions"), [("workloadRef", ["1.35"]), ("schedulingGroup", ["1.36", "1.37", ""])]
)
def test_a_field_is_known_in_its_own_releases(work, field, versions):
    for version in ("1.34", "1.35", "1.36", "1.37", ""):
        flags = [f"--kubernetes-version={version}"]
        found = findings(work, pod(**{field: {}}), flags=flags, status=None)
        unknown = [severity for severity, rule in found if rule == "unknown-field"]
        is_emulated = (field, version) == ("schedulingGroup", "1.35")
        assert unknown == ([] if version in versions else ["warning"] if is_emulated else ["error"]), version


def test_offline_a_gate_has_its_default_unless_it_is_stated(work):
    assert "HPAScaleToZero" in work.kfast("validate", work.write("in.yaml", SCALER), status=1).stdout
    assert findings(work, SCALER, status=1) == [("error", "feature-gate")]
    assert findings(work, SCALER, flags=["--feature-gates", "WatchList=false,HPAScaleToZero=true"]) == []
    assert findings(work, SCALER, flags=["--kubernetes-version=1.37"]) == []
    flags = ["--kubernetes-version=1.37", "--feature-gates=HPAScaleToZero=false"]
    assert findings(work, SCALER, flags=flags, status=1) == [("error", "feature-gate")]


@pytest.mark.parametrize(
    ("gates", "message"),
    [("HPAScaleToZero", "must be NAME=true"), ("HPAScaleToZer0=true", "did you mean HPAScaleToZero")],
)
def test_a_faulty_gate_is_refused(work, gates, message):
    assert message in work.kfast("validate", "--feature-gates", gates, "-", stdin="", status=2).stderr


def test_against_a_cluster_what_a_gate_would_allow_is_a_warning(kfast_binary, tmp_path):
    with ControlPlane(flags=["--feature-gates=HPAScaleToZero=true", "--emulated-version=1.33"]) as plane:
        work = Workspace(kfast_binary, plane, tmp_path, "gated")
        stated = ["--check-first", "--feature-gates=HPAScaleToZero=false"]
        assert "nothing was written" in work.apply(SCALER, flags=stated, status=1).stderr
        done = work.apply(SCALER, flags=["--check-first"])
        assert "warning:" in done.stderr and "HPAScaleToZero" in done.stderr
        assert work.names("horizontalpodautoscalers", api="autoscaling/v2") == ["web"]
        work.kfast("schemas", "export", "schemas")
        assert json.loads((work.dir / "schemas/schemas.json").read_text())["kubernetesVersion"] == "1.33"


def test_a_beta_kind_comes_with_its_gate(work):
    binding = manifest(
        "admissionregistration.k8s.io/v1beta1",
        "MutatingAdmissionPolicyBinding",
        "b",
        spec={"policyName": "p"},
    )
    flags = ["--kubernetes-version=1.34"]
    assert findings(work, binding, flags=flags, status=1) == [("error", "unknown-kind")]
    assert findings(work, binding, flags=[*flags, "--feature-gates=MutatingAdmissionPolicy=true"]) == []


def test_a_newer_release_keeps_the_rules_and_its_schemas_decide_the_rest(work):
    work.kfast("schemas", "export", "schemas")
    path = work.dir / "schemas/schemas.json"
    bundle = {**json.loads(path.read_text()), "kubernetesVersion": "1.99"}
    core = {name.rpartition(".core.v1.")[2]: one for name, one in bundle["components"]["schemas"].items()}
    core["Container"]["properties"]["imagePullPolicy"]["enum"].append("Weekly")
    core["EnvVarSource"]["properties"]["vaultRef"] = {"type": "string"}
    path.write_text(json.dumps(bundle))
    flags = ["--schemas=schemas"]

    assert findings(work, BAD_PORT, flags=flags, status=1) == [("error", "invalid-value")]
    assert findings(work, deployment("a", imagePullPolicy="Weekly"), flags=flags)[0][0] == "warning"
    assert findings(work, deployment("a", imagePullPolicy="Daily"), flags=flags, status=1)[0][0] == "error"
    for source, status in (({"vaultRef": "a"}, 0), ({}, 1), ({"vault": "a"}, 1)):
        findings(work, deployment("a", env=[{"name": "A", "valueFrom": source}]), flags=flags, status=status)
    done = work.kfast("validate", *flags, work.write("in.yaml", config_map("a"), config_map("b")))
    assert done.stderr.count("the rules of 1.37") == 1 and not done.stdout


def test_a_newer_server_does_not_switch_the_checks_off(work, proxy):
    version = json.dumps({"major": "1", "minor": "99+", "gitVersion": "v1.99.0"}).encode()
    proxy.on("GET", lambda exchange: exchange.answer(200, version), path="/version")
    for flag in ("--dry-run=client", "--check-first"):
        done = work.apply(BAD_PORT, config_map("a"), flags=[flag], status=1)
        assert "70000" in done.stderr and done.stderr.count("the rules of 1.37") == 1
    assert "a" not in work.names("configmaps")


def test_raw_openapi_documents_serve_as_schemas(work):
    for path in ("api/v1", "apis/apps/v1"):
        document = work.plane.request("GET", f"/openapi/v3/{path}")[1]
        document["info"]["version"] = "unversioned"
        for name, one in document["components"]["schemas"].items():
            if name.endswith(".DeploymentSpec"):
                one["properties"]["novelty"] = {"type": "integer"}
        work.write(f"raw/{path}.json", json.dumps(document))
    work.write("raw/index.json", "{}")
    flags = ["--schemas=raw"]
    novel = deployment("web")
    novel["spec"]["novelty"] = 1
    assert findings(work, novel, manifest("rbac.authorization.k8s.io/v1", "Role", "r"), flags=flags) == []
    assert findings(work, BAD_PORT, flags=flags, status=1) == [("error", "invalid-value")]
    assert findings(work, config_map("a", {"namespace": "Bad"}), flags=flags, status=1)
    # The documents are those of 1.34, in which a Service's name still starts with a letter.
    service = manifest("v1", "Service", "1st", spec={"ports": [{"port": 80}]})
    assert findings(work, service) == [] and findings(work, service, flags=flags, status=1)

    work.write("raw/broken.json", "{")
    assert "raw/broken.json" in work.kfast("validate", *flags, "in.yaml", status=2).stderr
    work.write("empty/readme.txt", "")
    assert "no OpenAPI v3" in work.kfast("validate", "--schemas=empty", "in.yaml", status=2).stderr


@pytest.mark.parametrize(
    ("api_version", "kind", "hint"),
    [
        ("apps/v1", "Deploymnet", "did you mean Deployment"),
        ("v1", "Nonsense", "no such kind"),
        ("networking.k8s.io/v1", "Gateway", "no such kind"),
        ("extensions/v1beta1", "Ingress", "networking.k8s.io/v1"),
        ("example.com/v1", "Deploymnet", None),
        ("gateway.networking.k8s.io/v1", "Gateway", None),
        ("skaffold/v4beta1", "Config", None),
        ("scheduling.k8s.io/v1alpha2", "PodGroup", None),
        ("certificates.k8s.io/v1", "ClusterTrustBundle", None),
    ],
)
def test_ignore_missing_schemas_is_for_kinds_that_a_cluster_could_have(work, api_version, kind, hint):
    name = work.write("in.yaml", manifest(api_version, kind, "a"))
    done = work.kfast("validate", "--ignore-missing-schemas", "--summary", name, status=1 if hint else 0)
    assert (hint or "1 skipped") in done.stdout
