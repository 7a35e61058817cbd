"""Finds a Kubernetes program of a wanted version, and fetches it if this machine has none.

The order: KUBEBUILDER_ASSETS, PATH, earlier downloads, conda-forge, the official Kubernetes release.
Run as a program, it prints the path: kubernetes_tools.py kubectl [VERSION]
"""

import fcntl
import hashlib
import os
import platform
import re
import shutil
import subprocess
import sys
import urllib.request
from pathlib import Path

DEFAULT_VERSION = "1.34.3"
RELEASE_URL = "https://dl.k8s.io/release"
CONDA_PACKAGES = {
    "kube-apiserver": "kubernetes-server",
    "kube-controller-manager": "kubernetes-server",
    "kubectl": "kubernetes-client",
}
ARCHITECTURES = {"x86_64": "amd64", "aarch64": "arm64"}


class ToolError(Exception):
    """A tool could be neither found nor fetched."""


def find_tool(name: str, version: str = DEFAULT_VERSION, release_url: str = RELEASE_URL) -> Path:
    """The path of `name` in `version`, which is exact ("1.34.3") or any patch of a minor ("1.30")."""
    if not re.fullmatch(r"\d+\.\d+(\.\d+)?", version):
        raise ToolError(f"{version!r} is not a Kubernetes version such as 1.34 or 1.34.3")
    for folder in [os.environ.get("KUBEBUILDER_ASSETS"), *os.get_exec_path()]:
        if folder and _fits(Path(folder, name), version):
            return Path(folder, name).absolute()

    prefix = _cache_folder() / f"{name}-{version}"
    program = prefix / "bin" / name
    prefix.parent.mkdir(parents=True, exist_ok=True)
    with open(f"{prefix}.lock", "w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        if not _fits(program, version):
            _install_from_conda(name, version, prefix)
        if not _fits(program, version):
            _install_from_release(name, version, program, release_url)
        if not _fits(program, version):
            raise ToolError(f"{program} does not run, or is not version {version}")
    return program


def version_of(program: Path) -> str | None:
    """The version that the program reports, or None if it does not run."""
    arguments = ["version", "--client"] if program.name == "kubectl" else ["--version"]
    try:
        output = subprocess.run(
            [program, *arguments],
            env={**os.environ, "KUBECONFIG": os.devnull},
            capture_output=True,
            text=True,
            timeout=120,
        ).stdout
    except (OSError, subprocess.TimeoutExpired):
        return None
    match = re.search(r"v(\d+\.\d+\.\d+)", output)
    return match[1] if match else None


def _fits(program: Path, version: str) -> bool:
    return program.is_file() and f"{version_of(program)}.".startswith(f"{version}.")


def _cache_folder() -> Path:
    return Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "kfast-tools"


def _install_from_conda(name: str, version: str, prefix: Path) -> None:
    """Leaves the tool missing if there is no conda or it lacks the version: the release comes next."""
    conda = shutil.which("micromamba") or shutil.which("conda")
    if not conda:
        return
    package = f"{CONDA_PACKAGES[name]}={version}"
    print(f"installing {package} from conda-forge", file=sys.stderr)
    shutil.rmtree(prefix, ignore_errors=True)
    command = [conda, "create", "-q", "-y", "-p", str(prefix), "--override-channels", "-c", "conda-forge"]
    result = subprocess.run([*command, package], capture_output=True, text=True)
    if result.returncode != 0:
        print(f"{conda} could not install {package}:\n{result.stderr[-1000:]}", file=sys.stderr)


def _install_from_release(name: str, version: str, program: Path, release_url: str) -> None:
    exact = version.count(".") == 2
    tag = f"v{version}" if exact else _download(f"{release_url}/stable-{version}.txt").decode().strip()
    architecture = ARCHITECTURES.get(platform.machine(), platform.machine())
    url = f"{release_url}/{tag}/bin/linux/{architecture}/{name}"
    print(f"downloading {url}", file=sys.stderr)
    checksum = _download(f"{url}.sha256").split()[:1]
    content = _download(url)
    if checksum != [hashlib.sha256(content).hexdigest().encode()]:
        raise ToolError(f"{url} does not match its published SHA-256 checksum")
    program.parent.mkdir(parents=True, exist_ok=True)
    partial = program.with_suffix(".partial")
    partial.write_bytes(content)
    partial.chmod(0o755)
    partial.replace(program)


def _download(url: str) -> bytes:
    try:
        with urllib.request.urlopen(url, timeout=60) as response:
            return bytes(response.read())
    except OSError as error:
        raise ToolError(f"cannot download {url}: {error}") from error


if __name__ == "__main__":
    if len(sys.argv) not in (2, 3) or sys.argv[1] not in CONDA_PACKAGES:
        sys.exit(f"usage: {sys.argv[0]} {'|'.join(CONDA_PACKAGES)} [VERSION]")
    try:
        print(find_tool(*sys.argv[1:]))
    except ToolError as failure:
        sys.exit(str(failure))
