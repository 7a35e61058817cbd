"""Shows an object as a server's admission sees it, by a webhook on loopback that refuses it and quotes it."""

import base64
import json
import ssl
import threading
import time
from http.client import RemoteDisconnected
from http.server import ThreadingHTTPServer

from review_handler import ReviewHandler

PLUGINS_OFF = "--disable-admission-plugins=" + ",".join(
    [
        "Priority",
        "DefaultTolerationSeconds",
        "RuntimeClass",
        "StorageObjectInUseProtection",
        "TaintNodesByCondition",
    ]
)
QUOTE = "the object: "


class Quoter(ReviewHandler):
    def answer(self, request):
        return 200, {"allowed": False, "status": {"message": QUOTE + json.dumps(request["object"])}}


class AdmissionView:
    """A context manager. The webhook stays registered, so the plane must be a disposable one."""

    def __init__(self, plane):
        self._plane = plane
        groups = plane.request("GET", "/apis")[1]["groups"]
        prefixes = ["/api/v1", *(f"/apis/{v['groupVersion']}" for group in groups for v in group["versions"])]
        self._collections = {}
        for prefix in prefixes:
            answer = plane.request("GET", prefix)[1]
            for resource in answer["resources"]:
                if "/" not in resource["name"] and "delete" in resource["verbs"]:
                    scope = "/namespaces/default" if resource["namespaced"] else ""
                    self._collections[answer["groupVersion"], resource["kind"]] = (
                        f"{prefix}{scope}/{resource['name']}"
                    )

    def __enter__(self):
        tls = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
        tls.load_cert_chain(self._plane.server_cert, self._plane.server_key)
        self._webhook = ThreadingHTTPServer(("127.0.0.1", 0), Quoter)
        self._webhook.socket = tls.wrap_socket(self._webhook.socket, server_side=True)
        threading.Thread(target=self._webhook.serve_forever, daemon=True).start()
        self._register()
        for _ in range(300):
            if self.admitted_and_stored({"apiVersion": "v1", "kind": "ConfigMap"})[0]:
                return self
            time.sleep(0.1)
        raise RuntimeError("the server does not call the webhook")

    def __exit__(self, *_):
        self._webhook.shutdown()
        self._webhook.server_close()

    def builtin_kinds(self):
        """An empty object of each kind that is stored."""
        crds = self._plane.request("GET", "/apis/apiextensions.k8s.io/v1/customresourcedefinitions")[1][
            "items"
        ]
        custom = {crd["spec"]["group"] for crd in crds}
        return [
            {"apiVersion": api_version, "kind": kind}
            for api_version, kind in sorted(self._collections)
            if api_version.partition("/")[0] not in custom
        ]

    def admitted_and_stored(self, body):
        """The first is None if the object cannot be decoded, or is itself a setting of admission, which no
        webhook is shown. The second is the answer to a dry run, or None if that fails."""
        path = self._collections[body["apiVersion"], body["kind"]] + "?dryRun=All"
        try:
            status, answer = self._plane.request("POST", f"{path}&fieldManager=quote", body)
            if status < 300:
                return None, answer
            _, is_quoted, quote = str(answer.get("message") if isinstance(answer, dict) else "").partition(
                QUOTE
            )
            if not is_quoted:
                return None, None
            status, answer = self._plane.request("POST", path, body)
        except RemoteDisconnected:  # The server's handler panics.
            return None, None
        return json.loads(quote), answer if status < 300 else None

    def _register(self):
        hook = {
            "name": "quote.example.com",
            "clientConfig": {
                "url": f"https://127.0.0.1:{self._webhook.server_port}/",
                "caBundle": base64.b64encode(self._plane.ca_file.read_bytes()).decode(),
            },
            "rules": [
                {"apiGroups": ["*"], "apiVersions": ["*"], "resources": ["*"], "operations": ["CREATE"]}
            ],
            "matchConditions": [{"name": "asked", "expression": "has(request.options.fieldManager)"}],
            "sideEffects": "None",
            "admissionReviewVersions": ["v1"],
        }
        path = "/apis/admissionregistration.k8s.io/v1/mutatingwebhookconfigurations"
        status, answer = self._plane.request(
            "POST", path, {"metadata": {"name": "quote"}, "webhooks": [hook]}
        )
        if status != 201:
            raise RuntimeError(f"cannot register the webhook: {answer['message']}")
