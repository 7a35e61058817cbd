"""kfast node-check, on the examples in testdata/node."""

import json
import random
import re
import shutil
import subprocess
from pathlib import Path
from xml.etree import ElementTree

import pytest

DATA = Path(__file__).parents[2] / "testdata" / "node"
RULES = sorted(folder.name for folder in (DATA / "rules").iterdir())
SIZE = ("--node-memory", "16Gi", "--node-swap", "4Gi")
KUBELET = "apiVersion: kubelet.config.k8s.io/v1beta1\nkind: KubeletConfiguration\nfailSwapOn: false\n"


@pytest.fixture
def run(kfast_binary):
    def node_check(*arguments, cwd=DATA, stdin=""):
        command = [Path(kfast_binary).resolve(), "node-check", *arguments]
        return subprocess.run(command, cwd=cwd, input=stdin, capture_output=True, text=True, timeout=60)

    return node_check


@pytest.fixture
def report(run):
    def parsed(*arguments, **options):
        result = run("-o", "json", *arguments, **options)
        document = json.loads(result.stdout)
        has_error = any(finding["severity"] == "error" for finding in document["findings"])
        assert (result.returncode, result.stderr) == (int(has_error), "")
        return document

    return parsed


def comments(path, key):
    prefix = f"# {key}: "
    return [line.removeprefix(prefix) for line in path.read_text().splitlines() if line.startswith(prefix)]


def place(finding):
    return f"{finding['file']}:{finding['line']}" if finding["line"] else finding["file"]


def wording(finding):
    return f"{finding['message']} ({finding['hint']})"


def findings_of_example(report, folder, side):
    flags = " ".join(comments(folder / f"{side}.yaml", "flags")).split()
    root = ["--root", side] if (folder / side).is_dir() else []
    return report("-f", f"{side}.yaml", *root, *flags, cwd=folder)["findings"]


def rows(document):
    [table] = document["swap"]
    return {row["container"]: row for row in table["containers"]}


@pytest.mark.parametrize("rule", RULES)
def test_rule_tells_its_failing_example_from_its_passing_one(report, rule):
    folder = DATA / "rules" / rule
    failing, passing = (findings_of_example(report, folder, side) for side in ("fail", "pass"))
    expected = [line.split(" ", 2) for line in comments(folder / "fail.yaml", "expect")]
    assert expected
    for severity, where, words in expected:
        matches = [
            f for f in failing if (f["severity"], place(f)) == (severity, where) and words in wording(f)
        ]
        assert len(matches) == 1, (where, words, failing)
        assert matches[0]["hint"] or words.startswith("not checked")
        assert not [f for f in passing if words in wording(f)]
        failing.remove(matches[0])
    assert [f for f in failing + passing if f["severity"] != "note"] == []


@pytest.mark.parametrize(
    ("container", "memory", "swap", "limit"),
    [
        ("below-limit", "16Gi", "4Gi", 536870912),
        ("init", "16374584Ki", "2097148Ki", 34379430),
        ("sidecar", "14Gi", "7Gi", 2046820351),  # Exact arithmetic would give one more.
    ],
)
def test_limit_is_the_kubelets_to_the_byte(report, container, memory, swap, limit):
    document = report("workloads.yaml", "--node-memory", memory, "--node-swap", swap)
    assert rows(document)[container]["swapLimitBytes"] == limit


def test_each_container_gets_a_limit_or_a_reason(report):
    table = rows(report("workloads.yaml", *SIZE))
    assert {name: (row["qosClass"], row["swapLimitBytes"], row["reason"]) for name, row in table.items()} == {
        "init": ("Burstable", 64 << 20, ""),
        "sidecar": ("Burstable", 976 << 20, ""),
        "below-limit": ("Burstable", 512 << 20, ""),
        "at-limit": ("Burstable", 0, "the memory request equals the limit"),
        "limit-alone": ("Burstable", 0, "the memory request equals the limit"),
        "no-request": ("Burstable", 0, "no memory request"),
        "whole-node": ("Burstable", 4 << 30, ""),
        "too-large": ("Burstable", 0, "the memory request exceeds the node's memory"),
        "fraction": ("Burstable", 1, ""),
        "guaranteed": ("Guaranteed", 0, "the pod is Guaranteed, not Burstable"),
        "best-effort": ("BestEffort", 0, "the pod is BestEffort, not Burstable"),
        "critical": ("Burstable", 0, "the pod is critical (system-node-critical)"),
        "static": ("Burstable", 0, "the pod is critical (a static pod)"),
        "pod-level": ("Guaranteed", 0, "the pod is Guaranteed, not Burstable"),
    }
    assert (place(table["sidecar"]), table["sidecar"]["role"]) == ("workloads.yaml:11", "sidecar")


@pytest.mark.parametrize(
    ("version", "gate", "behavior", "container", "limit", "reason"),
    [
        ("1.34", True, "", "below-limit", 0, "NoSwap"),
        ("1.33", True, "LimitedSwap", "pod-level", 256 << 20, ""),
        ("1.31", True, "LimitedSwap", "critical", 0, "critical"),
        ("1.30", True, "LimitedSwap", "critical", 256 << 20, ""),
        ("1.30", True, "UnlimitedSwap", "below-limit", 0, "will not start"),
        ("1.29", False, "", "below-limit", 0, "gate is off"),
        ("1.29", True, "", "guaranteed", None, "UnlimitedSwap"),
        ("1.28", True, "LimitedSwap", "below-limit", 512 << 20, ""),
        ("1.27", True, "LimitedSwap", "below-limit", 0, "within the memory limit"),
    ],
)
def test_limit_follows_the_kubelet_and_its_version(report, version, gate, behavior, container, limit, reason):
    kubelet = f"{KUBELET}featureGates: {{NodeSwap: {gate}}}\nmemorySwap: {{swapBehavior: '{behavior}'}}\n"
    row = rows(report("workloads.yaml", "-", "--kubernetes-version", version, *SIZE, stdin=kubelet))[
        container
    ]
    assert row["swapLimitBytes"] == limit
    assert reason in row["reason"]


def test_host_gives_the_sizes_and_the_cgroup_version(report, tmp_path):
    (tmp_path / "proc").mkdir()
    (tmp_path / "proc/meminfo").write_text("MemTotal:  16374584 kB\nMemFree: 1 kB\nSwapTotal:  2097148 kB\n")
    assert rows(report("workloads.yaml", "--root", tmp_path))["init"]["swapLimitBytes"] == 34379430
    (tmp_path / "sys/fs/cgroup/memory").mkdir(parents=True)
    assert rows(report("workloads.yaml", "--root", tmp_path))["init"]["reason"] == "the host uses cgroup v1"


def test_sizes_describe_the_groups_that_are_set_up_for_swap(report):
    plain = "apiVersion: kops.k8s.io/v1alpha2\nkind: InstanceGroup\nmetadata: {name: plain}\n"
    document = report("kops/cluster.yaml", "kops/group.yaml", "kops/app.yaml", "-", *SIZE, stdin=plain)
    assert document["findings"] == []
    assert [table["kubelets"] for table in document["swap"]] == [["InstanceGroup/batch"]]


def random_pod(rng, name):
    def resources(amounts):
        chosen = {"requests": {}, "limits": {}}
        for resource in ("cpu", "memory"):
            low, high = sorted(rng.choices(amounts, k=2))
            for side, amount in (("requests", low), ("limits", high)):
                if rng.random() < (0.8 if side == "limits" else 0.4):
                    chosen[side][resource] = str(amount)
        return chosen if rng.random() < 0.85 else {}

    def container(container_name, **more):
        return {"name": container_name, "image": "app", "resources": resources([0, 1, 1, 1, 2]), **more}

    spec = {"containers": [container(name)]}
    if rng.random() < 0.4:
        spec["initContainers"] = [container(f"{name}-init", restartPolicy=rng.choice(["Always", None]))]
    if rng.random() < 0.4:
        spec["resources"] = resources([2, 2, 3])
    return {"apiVersion": "v1", "kind": "Pod", "metadata": {"name": name}, "spec": spec}


def test_qos_class_and_requests_are_the_servers(report, plane):
    rng = random.Random(1)
    pods = [random_pod(rng, f"pod-{number}") for number in range(300)]
    table = rows(report("-", *SIZE, stdin="\n".join(json.dumps(pod) for pod in pods)))
    classes = set()
    for pod in pods:
        status, stored = plane.request("POST", "/api/v1/namespaces/default/pods?dryRun=All", pod)
        assert status in (201, 422), stored
        if status == 201:
            row = table[pod["metadata"]["name"]]
            request = stored["spec"]["containers"][0]["resources"].get("requests", {}).get("memory", 0)
            assert (row["qosClass"], row["memoryRequestBytes"]) == (
                stored["status"]["qosClass"],
                int(request),
            ), pod
            classes.add(row["qosClass"])
    assert classes == {"Guaranteed", "Burstable", "BestEffort"}


def install(root, files):
    """A dict is the fields of a KubeletConfiguration."""
    head = {"apiVersion": "kubelet.config.k8s.io/v1beta1", "kind": "KubeletConfiguration"}
    for name, content in files.items():
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).write_text(content if isinstance(content, str) else json.dumps({**head, **content}))


def severities(document):
    return {finding["severity"] for finding in document["findings"]}


def faults(document):
    return [(Path(f["file"]).name, f["field"]) for f in document["findings"] if f["severity"] != "note"]


EKS = "etc/kubernetes/kubelet/config.json"
ZRAM = {"proc/swaps": "Filename Type Size Used Priority\n/dev/zram0 partition 1024 0 1\n"}
SOFT = {"evictionSoft": {"nodefs.available": "20%"}}
GRACE = {"evictionSoftGracePeriod": {"nodefs.available": "1m"}}
RESERVED = {"enforceNodeAllocatable": ["kube-reserved"], "kubeReservedCgroup": "/runtime"}


@pytest.mark.parametrize(
    ("main", "drop_ins", "expected"),
    [
        (SOFT, {"10.conf": GRACE}, []),
        (SOFT, {"deep/10.conf": GRACE}, []),
        (SOFT, {"10.json": GRACE}, [("config.json", "evictionSoft")]),
        (SOFT, {"10.conf": {"evictionSoft": {"nodefs.available": None}}}, []),
        (SOFT, {"10.conf": {"evictionSoft": {"pid.available": "0%"}}}, [("config.json", "evictionSoft")]),
        (
            GRACE,
            {"9.conf": SOFT, "10.conf": {"evictionSoft": None, "evictionSoftGracePeriod": None}},
            [("9.conf", "evictionSoft")],
        ),
        ({}, {"10.conf": {"evictionHard": {"memory.available": "1Gi"}}}, []),
        (RESERVED, {"10.conf": {"kubeReservedCgroup": ""}}, [("config.json", "enforceNodeAllocatable")]),
        ({"featureGates": {"NodeSwap": False}}, {"10.conf": {"featureGates": {"NodeSwap": None}}}, []),
        ({}, {"10.conf": {"kind": "Other"}}, [("10.conf", "kind")]),
    ],
)
def test_drop_ins_are_merge_patches_in_the_order_of_their_names(report, tmp_path, main, drop_ins, expected):
    install(tmp_path, {EKS: main, **{f"{EKS}.d/{name}": fields for name, fields in drop_ins.items()}})
    found = faults(report("--root", tmp_path))
    assert [(file, re.match(r"\w+", field)[0]) for file, field in found] == expected


@pytest.mark.parametrize(
    ("main", "drop_in", "flags"),
    [
        (EKS, f"{EKS}.d/40-nodeadm.conf", ""),
        ("var/lib/kubelet/config.yaml", "etc/more/swap.conf", 'KUBELET_EXTRA_ARGS="--config-dir /etc/more"'),
        ("var/lib/kubelet/config.yaml", "etc/more/swap.conf", "ARGS=--config-dir=/etc/more/ --v=2"),
    ],
)
def test_drop_in_lets_the_kubelet_start_with_swap(report, tmp_path, main, drop_in, flags):
    install(tmp_path, {main: {}, "etc/default/kubelet": flags, **ZRAM})
    assert "error" in severities(report("--root", tmp_path))
    install(tmp_path, {drop_in: {"failSwapOn": False, "memorySwap": {"swapBehavior": "LimitedSwap"}}})
    document = report("workloads.yaml", "--root", tmp_path, *SIZE)
    assert "error" not in severities(document)
    assert rows(document)["below-limit"]["swapLimitBytes"] == 512 << 20


def test_kops_is_not_told_to_set_a_field_that_it_lacks(run):
    root = "rules/host-cgroup-v1-refused-by-default/fail"
    result = run("kops/cluster.yaml", "--root", root, "--kubernetes-version", "1.35")
    assert result.returncode == 1 and "cgroup v1" in result.stdout and "failCgroupV1" not in result.stdout


def test_links_disable_and_include_sysctl_files(report, tmp_path):
    for folder in ("etc/sysctl.d", "usr/lib/sysctl.d"):
        (tmp_path / folder).mkdir(parents=True)
    (tmp_path / "lib").symlink_to("usr/lib")
    (tmp_path / "usr/lib/sysctl.d/50-vendor.conf").write_text("vm.panic_on_oom = 1\n")
    (tmp_path / "etc/sysctl.d/50-vendor.conf").symlink_to("/dev/null")
    (tmp_path / "etc/sysctl.conf").write_text("\nkernel.panic = 3\n")
    (tmp_path / "etc/sysctl.d/99-sysctl.conf").symlink_to("/etc/sysctl.conf")
    (tmp_path / "etc/sysctl.d/70-gone.conf").symlink_to("/opt/gone.conf")
    findings = report("--root", ".", cwd=tmp_path)["findings"]
    assert [(f["severity"], place(f)) for f in findings if "sysctl" in f["file"]] == [
        ("warning", "./etc/sysctl.conf:2"),
        ("note", "./etc/sysctl.d/70-gone.conf"),
    ]


@pytest.mark.parametrize(
    "save",
    [
        lambda text: text.replace("\n", "\r\n").encode(),
        lambda text: text.encode("utf-8-sig"),
        lambda text: text.encode("utf-16"),
        lambda text: text.removesuffix("\n").encode(),
    ],
    ids=["crlf", "bom", "utf-16", "no-final-newline"],
)
def test_files_read_the_same_however_they_were_saved(report, tmp_path, save):
    for rule in ("sysctl-protected", "host-slice-drop-ins", "host-swap-unencrypted", "host-swap-at-boot"):
        clean = DATA / "rules" / rule
        saved = shutil.copytree(clean, tmp_path / rule)
        for path in saved.rglob("*"):
            if path.is_file():
                path.write_bytes(save(path.read_text()))
        for side in ("fail", "pass"):
            arguments = (f"{side}.yaml", "--root", side)
            assert report(*arguments, cwd=saved) == report(*arguments, cwd=clean)


def test_formats_for_machines_keep_the_table_off_stdout(run):
    arguments = ("rules/unlimited-swap-removed/fail.yaml", "workloads.yaml", *SIZE)
    results = {name: run(*arguments, "-o", name) for name in ("text", "junit", "sarif", "github")}
    for name, result in results.items():
        assert result.returncode == 1
        assert ("SWAP BYTES" in result.stdout, "SWAP BYTES" in result.stderr) == (
            name == "text",
            name != "text",
        )
    assert ElementTree.fromstring(results["junit"].stdout).get("failures") == "1"
    assert [one["level"] for one in json.loads(results["sarif"].stdout)["runs"][0]["results"]] == ["error"]
    assert results["github"].stdout.startswith(f"::error file={arguments[0]},line=7,")


def test_warning_fails_only_on_request(run):
    example = "rules/limited-swap-needs-fail-swap-on/fail.yaml"
    assert (run(example).returncode, run(example, "--warnings-as-errors").returncode) == (0, 1)


def test_broken_yaml_is_a_finding(report):
    [finding] = report("-", stdin=KUBELET + "memorySwap: a: b\n")["findings"]
    assert (finding["severity"], place(finding)) == ("error", "STDIN:4")


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        ("", "there is no input"),
        ("missing.yaml", "does not exist"),
        ("--root missing", "cannot open the folder missing"),
        ("--root workloads.yaml", "Not a directory"),
        ("workloads.yaml --node-memory 16Gi", "give --node-swap too"),
        ("workloads.yaml --node-memory 16GB --node-swap 0", '"16GB" is not a size'),
        ("workloads.yaml --node-memory 16Gi --node-swap=-1", '"-1" is not a size'),
        ("workloads.yaml --node-memory 16Gi --node-swap 512m", "write Mi or M"),
        ("workloads.yaml --kubernetes-version 1.21", "begin with 1.22"),
        ("workloads.yaml --kubernetes-version new", "not a Kubernetes version"),
        ("kops/group.yaml --instance-group other", 'no InstanceGroup "other"'),
    ],
)
def test_run_that_cannot_start_exits_with_2(run, arguments, words):
    result = run("-o", "json", *arguments.split())
    assert result.returncode == 2
    assert words in result.stderr
    assert words in json.loads(result.stdout)["error"]
