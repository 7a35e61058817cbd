"""Runs kfast and kubectl as a user would, and looks at the cluster behind their backs."""

import json
import os
import pty
import subprocess
import time

import yaml


def wait_for(condition, seconds=30):
    deadline = time.monotonic() + seconds
    while not (result := condition()):
        assert time.monotonic() < deadline, "the condition never held"
        time.sleep(0.02)
    return result


def words(done):
    """The last word of each line of stdout."""
    return [line.split()[-1] for line in done.stdout.splitlines()]


class Workspace:
    def __init__(self, binary, plane, folder, namespace):
        self.binary, self.plane, self.dir, self.namespace = binary, plane, folder, namespace
        self.env = {name: value for name, value in os.environ.items() if "proxy" not in name.lower()}
        self.env.update(KUBECONFIG=str(folder / "kubeconfig"), HOME=str(folder), TERM="xterm")
        self.env.pop("NO_COLOR", None)
        self.env["XDG_CACHE_HOME"] = str(folder / "cache")
        self.configure()
        plane.request("POST", "/api/v1/namespaces", {"metadata": {"name": namespace}})

    def configure(self, cluster=None, user=None):
        cluster = {
            "server": self.plane.url,
            "certificate-authority": str(self.plane.ca_file),
            **(cluster or {}),
        }
        config = {
            "apiVersion": "v1",
            "kind": "Config",
            "current-context": "test",
            "clusters": [
                {"name": "test", "cluster": {key: value for key, value in cluster.items() if value}}
            ],
            "users": [{"name": "test", "user": {"token": self.plane.admin_token} if user is None else user}],
            "contexts": [
                {"name": "test", "context": {"cluster": "test", "user": "test", "namespace": self.namespace}}
            ],
        }
        self.write("kubeconfig", config)

    def write(self, name, *documents):
        path = self.dir / name
        path.parent.mkdir(parents=True, exist_ok=True)
        texts = [one if isinstance(one, str) else yaml.safe_dump(one, sort_keys=False) for one in documents]
        path.write_text("---\n".join(texts))
        return name

    def script(self, name, text):
        (self.dir / self.write(name, f"#!/bin/sh\n{text}\n")).chmod(0o755)
        return str(self.dir / name)

    def start(self, *arguments, program=None, env=None, **streams):
        streams = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.PIPE, **streams}
        command = [program or self.binary, *map(str, arguments)]
        return subprocess.Popen(command, cwd=self.dir, env={**self.env, **(env or {})}, text=True, **streams)

    def finish(self, process, status=0, stdin=None):
        try:
            stdout, stderr = process.communicate(stdin, timeout=120)
        finally:
            process.kill()
        assert status is None or process.returncode == status, f"{process.args}\n{stdout}\n{stderr}"
        return subprocess.CompletedProcess(process.args, process.returncode, stdout, stderr)

    def kfast(self, *arguments, status=0, stdin=None, **options):
        return self.finish(self.start(*arguments, **options), status, stdin)

    def kubectl(self, *arguments, **options):
        return self.kfast(*arguments, program=self.plane.kubectl, **options)

    def apply(self, *documents, flags=(), **options):
        return self.kfast("apply", "-f", self.write("in.yaml", *documents), *flags, **options)

    def as_set(self, *documents):
        """What follows `deploy` or `plan` for the set shop, with these as the input."""
        return ["shop", "-n", self.namespace, "-f", self.write("in.yaml", *documents)]

    def deploy(self, *documents, flags=(), **options):
        return self.kfast(
            "deploy", *self.as_set(*documents), "--timeout=30s", "--report=report.json", *flags, **options
        )

    def on_terminal(self, *arguments, status=0, env=None):
        """All that a terminal would show."""
        screen, terminal = pty.openpty()
        process = self.start(*arguments, env=env, stdin=terminal, stdout=terminal, stderr=terminal)
        os.close(terminal)
        shown = b""
        try:
            while chunk := os.read(screen, 65536):
                shown += chunk
        except OSError:
            pass  # How Linux says that the other end is closed.
        os.close(screen)
        assert process.wait() == status, shown
        return shown.decode()

    def stats(self):
        return json.loads((self.dir / "stats.json").read_text())

    def path(self, plural, name="", api="v1"):
        root = "/api/v1" if api == "v1" else f"/apis/{api}"
        return f"{root}/namespaces/{self.namespace}/{plural}/{name}".rstrip("/")

    def get(self, *address, **api):
        status, found = self.plane.request("GET", self.path(*address, **api))
        return found if status == 200 else None

    def names(self, plural, **api):
        return [item["metadata"]["name"] for item in self.get(plural, **api)["items"]]

    def patch(self, plural, name, body, api="v1", kind="merge"):
        path = self.path(plural, name, api) + "?fieldManager=others"
        status, answer = self.plane.request(
            "PATCH", path, body, content_type=f"application/{kind}-patch+json"
        )
        assert status == 200, answer

    def create(self, plural, body, api="v1"):
        status, answer = self.plane.request("POST", self.path(plural, api=api) + "?fieldManager=others", body)
        assert status == 201, answer
        return answer

    def report(self):
        return json.loads((self.dir / "report.json").read_text())

    def wait_for_schema(self, api_version):
        wait_for(lambda: f"apis/{api_version}" in self.plane.request("GET", "/openapi/v3")[1]["paths"])

    def become_user_with(self, *rules, cluster_wide=False):
        """From now on kfast runs as someone who has only these rights."""
        name, kind = self.namespace, "ClusterRole" if cluster_wide else "Role"
        head = {"apiVersion": "rbac.authorization.k8s.io/v1", "metadata": {"name": name}}
        role = {**head, "kind": kind, "rules": list(rules)}
        reference = {"apiGroup": "rbac.authorization.k8s.io", "kind": kind, "name": name}
        binding = {
            **head,
            "kind": f"{kind}Binding",
            "roleRef": reference,
            "subjects": [{"kind": "User", "name": name}],
        }
        self.apply(role, binding)
        wanted = {
            "group": rules[0]["apiGroups"][0],
            "resource": rules[0]["resources"][0],
            "verb": rules[0]["verbs"][0],
        }
        review = {"spec": {"user": name, "resourceAttributes": {**wanted, "namespace": name}}}
        path = "/apis/authorization.k8s.io/v1/subjectaccessreviews"
        wait_for(lambda: self.plane.request("POST", path, review)[1]["status"]["allowed"])
        self.configure(user={"token": self.plane.admin_token, "as": name})
