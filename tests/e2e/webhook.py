"""A real admission and conversion webhook on loopback."""

import base64
import json
import threading
import time
from http.server import ThreadingHTTPServer

from fault_proxy import Background, server_context
from review_handler import ReviewHandler
from samples import config_map
from workspace import wait_for

CONFIGURATIONS = "/apis/admissionregistration.k8s.io/v1/mutatingwebhookconfigurations"


class Review(ReviewHandler):
    def answer(self, request):
        hook = self.server
        is_down = hook.is_down(request)
        if self.path.startswith("/probe"):
            return 200, {"allowed": False}
        if is_down:
            return 503, {}
        if self.path.startswith("/convert"):
            objects = [{**one, "apiVersion": request["desiredAPIVersion"]} for one in request["objects"]]
            return 200, {"result": {"status": "Success"}, "convertedObjects": objects}
        return 200, hook.admit(request)


class Webhook(Background, ThreadingHTTPServer):
    """A test replaces `admit` and `is_down`. Each gets the review's request."""

    def __init__(self, work):
        super().__init__(("127.0.0.1", 0), Review)
        self.work, self.name = work, f"{work.namespace}.example.com"
        self.admit, self.is_down = lambda _: {"allowed": True}, lambda _: False
        self.socket = server_context(work.plane).wrap_socket(
            self.socket, server_side=True, do_handshake_on_connect=False
        )

    def __exit__(self, *_):
        self.work.plane.request("DELETE", f"{CONFIGURATIONS}/{self.name}")
        super().__exit__()

    def client_config(self, path):
        authority = base64.b64encode(self.work.plane.ca_file.read_bytes()).decode()
        return {"url": f"https://127.0.0.1:{self.server_port}/{path}", "caBundle": authority}

    def register(self, resources, *operations, **settings):
        """For the workspace's namespace. Returns once the server calls it."""

        def hook(name, path, resources, operations):
            rule = {
                "apiGroups": ["*"],
                "apiVersions": ["*"],
                "resources": resources,
                "operations": operations,
            }
            return {
                "name": name,
                "clientConfig": self.client_config(path),
                "rules": [rule],
                "namespaceSelector": {"matchLabels": {"kubernetes.io/metadata.name": self.work.namespace}},
                "sideEffects": "None",
                "admissionReviewVersions": ["v1"],
            }

        probe = hook(f"probe.{self.name}", "probe", ["configmaps"], ["CREATE"])
        probe["objectSelector"] = {"matchLabels": {"probe": "yes"}}
        hooks = [probe, {**hook(self.name, "admit", resources.split(), operations), **settings}]
        request = self.work.plane.request
        assert request("POST", CONFIGURATIONS, {"metadata": {"name": self.name}, "webhooks": hooks})[0] == 201
        path = self.work.path("configmaps") + "?dryRun=All"
        wait_for(lambda: request("POST", path, config_map("probe", {"labels": {"probe": "yes"}}))[0] != 201)

    def fail_next(self, count):
        left = iter(range(count))
        self.is_down = lambda _: next(left, None) is not None

    def inject_label(self, seconds):
        """As an injector with one worker."""
        worker = threading.Lock()
        patch = [{"op": "add", "path": "/metadata/labels", "value": {"injected": "yes"}}]

        def admit(_):
            with worker:
                time.sleep(seconds)
            encoded = base64.b64encode(json.dumps(patch).encode()).decode()
            return {"allowed": True, "patchType": "JSONPatch", "patch": encoded}

        self.admit = admit
