"""A real etcd and kube-apiserver on loopback, for tests, benchmarks and schema generation."""

import contextlib
import functools
import http.client
import secrets
import shutil
import socket
import ssl
import subprocess
import tempfile
import time
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any, Self

import yaml
from api_client import ApiClient
from kubernetes_tools import DEFAULT_VERSION, ToolError, find_tool

# Service addresses are loopback addresses, so no applied object can point the server at another machine.
SERVICE_RANGE = "127.96.0.0/16"
# A flag for whoever creates the ServiceAccounts of their Pods.
ADMIT_ACCOUNTS = "--enable-admission-plugins=ServiceAccount"
READY_SECONDS = 180
READY_PATHS = ("/readyz", "/api/v1/namespaces/default")


class ControlPlane:
    """A context manager: the servers run, and `dir` exists, inside the `with` block.

    `flags` go to kube-apiserver. Admission webhooks are called only if `webhooks` is set.
    The kubeconfig has the contexts token (admin, current), cert (admin) and nobody (no rights).
    """

    def __init__(self, version: str = DEFAULT_VERSION, flags: Sequence[str] = (), webhooks: bool = False):
        self.version = version
        self.admin_token = secrets.token_hex(16)
        self.nobody_token = secrets.token_hex(16)
        self._flags = list(flags)
        self._webhooks = webhooks
        self._apiserver_program = find_tool("kube-apiserver", version)
        self._processes: dict[str, subprocess.Popen[bytes]] = {}

    def __enter__(self) -> Self:
        with contextlib.ExitStack() as cleanup:
            self.dir = Path(cleanup.enter_context(tempfile.TemporaryDirectory(prefix="kfast-plane-")))
            self._spawner = cleanup.enter_context(ThreadPoolExecutor(max_workers=1))
            cleanup.callback(self._kill, "etcd")
            cleanup.callback(self._kill, "apiserver")
            cleanup.callback(self._kill, "controllers")
            self.port, self._etcd_port, peer_port = _free_ports(3)
            self.url = f"https://127.0.0.1:{self.port}"
            self._start_etcd(peer_port)
            self._write_credentials()
            self._write_kubeconfig()
            self.api = ApiClient(self.url, ssl.create_default_context(cafile=self.ca_file), self.admin_token)
            cleanup.callback(self.api.close)
            self.start_apiserver()
            self._cleanup = cleanup.pop_all()
        return self

    def __exit__(self, *_: object) -> None:
        self._cleanup.close()

    @functools.cached_property
    def kubectl(self) -> Path:
        """kubectl of the server's version, fetched on first use."""
        return find_tool("kubectl", self.version)

    def request(
        self,
        method: str,
        path: str,
        body: Any = None,
        content_type: str = "application/json",
        token: str | None = None,
    ) -> tuple[int, Any]:
        """The status and the parsed answer of a request, made as the admin unless `token` is given."""
        return self.api.request(method, path, body, content_type, token)

    def start_apiserver(self) -> None:
        """Starts the server, always on the same port and data, and waits until it is ready."""
        # Nothing here creates the default accounts.
        disabled_plugins = [] if ADMIT_ACCOUNTS in self._flags else ["ServiceAccount"]
        if not self._webhooks:
            disabled_plugins += ["MutatingAdmissionWebhook", "ValidatingAdmissionWebhook"]
        options = {
            "etcd-servers": f"http://127.0.0.1:{self._etcd_port}",
            "bind-address": "127.0.0.1",
            "advertise-address": "127.0.0.1",
            "secure-port": self.port,
            "endpoint-reconciler-type": "none",
            "service-cluster-ip-range": SERVICE_RANGE,
            "tls-cert-file": self.server_cert,
            "tls-private-key-file": self.server_key,
            "client-ca-file": self.ca_file,
            "token-auth-file": self.dir / "tokens.csv",
            "authorization-mode": "RBAC",
            "service-account-issuer": "https://localhost",
            "service-account-key-file": self._account_key,
            "service-account-signing-key-file": self._account_key,
            "allow-privileged": "true",
            "disable-admission-plugins": ",".join(disabled_plugins),
        }
        self._spawn("apiserver", [str(self._apiserver_program), *_as_flags(options), *self._flags])
        self._wait_until_ready()

    def start_controllers(self) -> None:
        """Starts kube-controller-manager, and waits until it works."""
        options = {
            "kubeconfig": self.kubeconfig,
            "secure-port": 0,
            "leader-elect": "false",
            "service-account-private-key-file": self._account_key,
            "root-ca-file": self.ca_file,
            "kube-api-qps": 200,
            "kube-api-burst": 400,
        }
        program = find_tool("kube-controller-manager", self.version)
        self._spawn("controllers", [str(program), *_as_flags(options)])
        self._wait_until_ready(["/api/v1/namespaces/default/serviceaccounts/default"])

    def stop_apiserver(self) -> None:
        """Kills the server at once, as a crash would. etcd keeps running."""
        self._kill("apiserver")
        self.api.close()

    def _start_etcd(self, peer_port: int) -> None:
        if not shutil.which("etcd"):
            raise ToolError("etcd is not on PATH; Debian's package is etcd-server")
        clients, peers = f"http://127.0.0.1:{self._etcd_port}", f"http://127.0.0.1:{peer_port}"
        options = {
            "data-dir": self.dir / "etcd",
            "unsafe-no-fsync": "true",
            "logger": "zap",
            "log-level": "error",
            "listen-client-urls": clients,
            "advertise-client-urls": clients,
            "listen-peer-urls": peers,
            "initial-advertise-peer-urls": peers,
            "initial-cluster": f"default={peers}",
        }
        self._spawn("etcd", ["etcd", *_as_flags(options)])

    def _write_credentials(self) -> None:
        self.ca_file, ca_key = self._issue("ca", "/CN=kfast-test-ca", [])
        leaf = ["-CA", str(self.ca_file), "-CAkey", str(ca_key), "-addext", "basicConstraints=CA:FALSE"]
        self.server_cert, self.server_key = self._issue(
            "server", "/CN=apiserver", [*leaf, "-addext", "subjectAltName=IP:127.0.0.1,DNS:localhost"]
        )
        self.admin_cert, self.admin_key = self._issue(
            "admin", "/O=system:masters/CN=admin", [*leaf, "-addext", "extendedKeyUsage=clientAuth"]
        )
        self._account_key = self.dir / "accounts.key"
        _openssl("ecparam", "-genkey", "-name", "prime256v1", "-noout", "-out", self._account_key)
        users = f"{self.admin_token},admin,1,system:masters\n{self.nobody_token},nobody,2\n"
        (self.dir / "tokens.csv").write_text(users)

    def _issue(self, name: str, subject: str, options: list[str]) -> tuple[Path, Path]:
        certificate, key = self.dir / f"{name}.crt", self.dir / f"{name}.key"
        new_key = ["-newkey", "ec", "-pkeyopt", "ec_paramgen_curve:P-256", "-noenc", "-keyout", str(key)]
        _openssl("req", "-x509", *new_key, "-subj", subject, "-days", "30", "-out", certificate, *options)
        return certificate, key

    def _write_kubeconfig(self) -> None:
        users = {
            "token": {"token": self.admin_token},
            "cert": {"client-certificate": str(self.admin_cert), "client-key": str(self.admin_key)},
            "nobody": {"token": self.nobody_token},
        }
        cluster = {"server": self.url, "certificate-authority": str(self.ca_file)}
        config = {
            "apiVersion": "v1",
            "kind": "Config",
            "current-context": "token",
            "clusters": [{"name": "local", "cluster": cluster}],
            "users": [{"name": name, "user": user} for name, user in users.items()],
            "contexts": [{"name": name, "context": {"cluster": "local", "user": name}} for name in users],
        }
        self.kubeconfig = self.dir / "kubeconfig"
        self.kubeconfig.write_text(yaml.safe_dump(config, sort_keys=False))

    def _spawn(self, name: str, command: list[str]) -> None:
        # The kernel kills the child when the thread that started it ends, so that thread is one of our own.
        with open(self.dir / f"{name}.log", "ab") as log:
            self._processes[name] = self._spawner.submit(
                lambda: subprocess.Popen(
                    ["setpriv", "--pdeathsig", "KILL", *command],
                    stdin=subprocess.DEVNULL,
                    stdout=log,
                    stderr=log,
                )
            ).result()

    def _kill(self, name: str) -> None:
        if process := self._processes.pop(name, None):
            process.kill()
            process.wait()

    def _wait_until_ready(self, paths: Sequence[str] = READY_PATHS) -> None:
        deadline = time.monotonic() + READY_SECONDS
        while time.monotonic() < deadline:
            for name, process in self._processes.items():
                if process.poll() is not None:
                    raise RuntimeError(f"{name} exited with {process.returncode}:\n{self._log_tail(name)}")
            with contextlib.suppress(OSError, http.client.HTTPException):
                if all(self.request("GET", path)[0] == 200 for path in paths):
                    return
            time.sleep(0.1)
        raise RuntimeError(
            f"the API server is not ready in {READY_SECONDS} s:\n{self._log_tail('apiserver')}"
        )

    def _log_tail(self, name: str) -> str:
        return (self.dir / f"{name}.log").read_text(errors="replace")[-2000:]


def _free_ports(count: int) -> list[int]:
    with contextlib.ExitStack() as held:
        listeners = [held.enter_context(socket.create_server(("127.0.0.1", 0))) for _ in range(count)]
        ports = [listener.getsockname()[1] for listener in listeners]
    return ports


def _as_flags(options: dict[str, object]) -> list[str]:
    return [f"--{name}={value}" for name, value in options.items()]


def _openssl(*arguments: str | Path) -> None:
    subprocess.run(["openssl", *arguments], check=True, capture_output=True)
