"""Each route by which the tests come by kubectl and kube-apiserver, with a local stand-in for the release."""

import functools
import hashlib
import http.server
import platform
import threading

import pytest
from kubernetes_tools import ARCHITECTURES, ToolError, find_tool, version_of


def write_program(path, version):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(f"#!/bin/sh\necho Kubernetes v{version}\n")
    path.chmod(0o755)
    return path


class Release:
    def __init__(self, root, url):
        self.root, self.url = root, url

    def publish(self, name, version):
        program = self.root / f"v{version}/bin/linux" / ARCHITECTURES[platform.machine()] / name
        write_program(program, version)
        program.with_suffix(".sha256").write_text(hashlib.sha256(program.read_bytes()).hexdigest())
        return program


@pytest.fixture
def release(tmp_path, monkeypatch):
    """An empty release server, on a machine with no tools and no conda."""
    monkeypatch.setenv("PATH", str(tmp_path / "path"))
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
    monkeypatch.setenv("no_proxy", "*")
    monkeypatch.delenv("KUBEBUILDER_ASSETS", raising=False)
    handler = functools.partial(http.server.SimpleHTTPRequestHandler, directory=tmp_path / "release")
    with http.server.HTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield Release(tmp_path / "release", f"http://127.0.0.1:{server.server_port}")
        server.shutdown()


def test_kubebuilder_assets_come_before_path(release, tmp_path, monkeypatch):
    on_path = write_program(tmp_path / "path/kubectl", "1.34.3")
    assert find_tool("kubectl", "1.34.3", release.url) == on_path
    asset = write_program(tmp_path / "assets/kubectl", "1.34.3")
    monkeypatch.setenv("KUBEBUILDER_ASSETS", str(asset.parent))
    assert find_tool("kubectl", "1.34.3", release.url) == asset


def test_another_version_on_path_is_passed_over(release, tmp_path):
    write_program(tmp_path / "path/kubectl", "1.34.30")
    release.publish("kubectl", "1.34.3")
    assert version_of(find_tool("kubectl", "1.34.3", release.url)) == "1.34.3"


def test_a_download_is_kept(release, tmp_path):
    published = release.publish("kube-apiserver", "1.34.3")
    program = find_tool("kube-apiserver", "1.34.3", release.url)
    assert program.is_relative_to(tmp_path / "cache/kfast-tools")
    assert program.read_bytes() == published.read_bytes()
    published.unlink()
    assert find_tool("kube-apiserver", "1.34.3", release.url) == program


def test_a_minor_version_means_its_newest_patch(release):
    release.publish("kubectl", "1.30.14")
    (release.root / "stable-1.30.txt").write_text("v1.30.14\n")
    assert version_of(find_tool("kubectl", "1.30", release.url)) == "1.30.14"


def test_the_release_follows_a_conda_that_fails(release, tmp_path):
    write_program(tmp_path / "path/micromamba", "").write_text("#!/bin/sh\nexit 1\n")
    release.publish("kubectl", "1.34.3")
    assert version_of(find_tool("kubectl", "1.34.3", release.url)) == "1.34.3"


def test_a_download_with_the_wrong_checksum_is_not_kept(release, tmp_path):
    published = release.publish("kubectl", "1.34.3")
    published.write_text(published.read_text() + "# altered\n")
    with pytest.raises(ToolError, match="checksum"):
        find_tool("kubectl", "1.34.3", release.url)
    assert not list((tmp_path / "cache").rglob("kubectl"))


def test_a_missing_release_names_its_address(release):
    with pytest.raises(ToolError, match="cannot download .*/v1.34.3/.*404"):
        find_tool("kubectl", "1.34.3", release.url)
