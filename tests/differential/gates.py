"""The feature gates of a run, for the server and for kfast."""

import re
import subprocess
from pathlib import Path

from kubernetes_tools import find_tool

ALL = "all"
TABLE = Path(__file__).resolve().parents[2] / "src" / "validate" / "gates.h"

# The kinds behind these gates are in group versions that a server leaves off.
GROUP_VERSIONS = {
    "ClusterTrustBundle": "certificates.k8s.io/v1beta1",
    "DRADeviceTaints": "resource.k8s.io/v1alpha3",
    "MutatingAdmissionPolicy": "admissionregistration.k8s.io/v1beta1",
}


def expand(gates, version):
    """`all` stands for every gate that kfast knows and the server of that version can switch."""
    if gates != ALL:
        return gates
    usage = subprocess.run([find_tool("kube-apiserver", version), "--help"], capture_output=True, text=True)
    switchable = set(re.findall(r"(\w+)=true\|false", usage.stdout))
    known = re.findall(r'\{"(\w+)", \d', TABLE.read_text())
    return ",".join(f"{name}=true" for name in known if name in switchable)


def server_flags(gates):
    if not gates:
        return []
    served = [f"{path}=true" for gate, path in GROUP_VERSIONS.items() if f"{gate}=true" in gates.split(",")]
    return [f"--feature-gates={gates}", f"--runtime-config={','.join(served)}"]


def kfast_flags(gates):
    """A cluster does not tell its gates, so kfast must hear that the others have their defaults."""
    return ["--feature-gates", ",".join(filter(None, ["AllAlpha=false", gates]))]
