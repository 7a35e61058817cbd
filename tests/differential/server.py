"""The real API server's side of the comparison."""

import enum
import functools
import re
import time
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from http.client import RemoteDisconnected
from urllib.parse import quote

from schemas import Schema

# Refusals that follow from what a cluster holds or how it is set up. No offline check can know them.
STATE_REFUSAL = re.compile(
    "|".join(
        [
            r"namespaces \".*\" not found",
            r"no PriorityClass with name",
            r"priority admission controller computed",
            r"already marked as default",
            r"RuntimeClass \".*\" not found",
            r"Pod Overhead set without corresponding RuntimeClass",
            r"doesn't match RuntimeClass",
            r"already allocated",
            r"failed to allocate",
            r"not in the valid range",
            r"not configured on this cluster",
            r"not configured for dual-stack",
            r"exceeded quota|failed quota|status unknown for quota",
            r"violates PodSecurity",
            r"admin access to devices requires",
            r"when serviceAccountName is not set",  # The ServiceAccount admission plugin would set it.
        ]
    )
)


class Outcome(enum.Enum):
    ACCEPTED = enum.auto()
    REFUSED = enum.auto()
    DEPENDS_ON_STATE = enum.auto()


@dataclass
class Verdict:
    outcome: Outcome
    field: str = ""
    message: str = ""

    @classmethod
    def refusal(cls, field, message):
        return cls(
            Outcome.DEPENDS_ON_STATE if STATE_REFUSAL.search(message) else Outcome.REFUSED, field, message
        )


class Server:
    def __init__(self, api):
        self.api = api
        self._get = functools.cache(lambda path: api.request("GET", path))
        self._workers = ThreadPoolExecutor(max_workers=4)
        self._custom = {}

    @property
    def minor_version(self):
        return re.match(r"v(\d+\.\d+)", self._get("/version")[1]["gitVersion"])[1]

    def install(self, crds):
        for crd in crds:
            self.store(crd)
        for crd in crds:
            spec = crd["spec"]
            for version in spec["versions"]:
                if version["served"]:
                    api_version = f"{spec['group']}/{version['name']}"
                    self._custom[api_version, spec["names"]["kind"]] = version["schema"]["openAPIV3Schema"]
                    self._wait_for(api_version, spec["names"]["plural"])

    def store(self, body):
        path = f"{self._collection(body)}/{body['metadata']['name']}?fieldManager=differential&force=true"
        status, answer = self.api.request("PATCH", path, body, "application/apply-patch+yaml")
        if status >= 300:
            raise RuntimeError(f"cannot store {body['kind']}: {answer['message']}")

    def serves(self, body):
        return self._resource(body) is not None

    def is_namespaced(self, body):
        return self._resource(body)["namespaced"]

    def is_custom(self, body):
        return (body["apiVersion"], body["kind"]) in self._custom

    def schema(self, body):
        if self.is_custom(body):
            return Schema(self._custom[body["apiVersion"], body["kind"]], {})
        definitions = self._get(f"/openapi/v3{_prefix(body['apiVersion'])}")[1]["components"]["schemas"]
        group, _, version = body["apiVersion"].rpartition("/")
        wanted = {"group": group, "version": version, "kind": body["kind"]}
        nodes = (n for n in definitions.values() if wanted in n.get("x-kubernetes-group-version-kind", ()))
        return Schema(next(nodes, None), definitions)

    def judge_all(self, bodies):
        return list(self._workers.map(self.judge, bodies))

    def judge(self, body):
        """The verdict of a strict dry-run create."""
        metadata = body.get("metadata")
        if isinstance(metadata, dict) and isinstance(metadata.get("resourceVersion"), str):
            body = {**body, "metadata": {**metadata, "resourceVersion": ""}}  # As every client does.
        path = f"{self._collection(body)}?dryRun=All&fieldValidation=Strict"
        try:
            status, answer = self.api.request("POST", path, body)
        except RemoteDisconnected:  # As on a CRD with selectable fields and a broken schema.
            return Verdict.refusal("", "the server's handler panics")
        if status < 300:
            return Verdict(Outcome.ACCEPTED)
        if not isinstance(answer, dict):
            return Verdict.refusal("", str(answer))
        if answer.get("reason") == "AlreadyExists":  # Found out only after the object has passed.
            return Verdict(Outcome.ACCEPTED)
        cause = (answer.get("details", {}).get("causes") or [answer])[0]
        return Verdict.refusal(cause.get("field", ""), cause.get("message", ""))

    def _resource(self, body):
        status, answer = self._get(_prefix(body["apiVersion"]))
        resources = answer["resources"] if status == 200 else []
        return next((r for r in resources if r["kind"] == body["kind"] and "/" not in r["name"]), None)

    def _collection(self, body):
        resource, prefix = self._resource(body), _prefix(body["apiVersion"])
        if not resource["namespaced"]:
            return f"{prefix}/{resource['name']}"
        metadata = body.get("metadata")
        namespace = metadata.get("namespace") if isinstance(metadata, dict) else None
        if not namespace or not isinstance(namespace, str):
            namespace = "default"
        return f"{prefix}/namespaces/{quote(namespace, safe='')}/{resource['name']}"

    def _wait_for(self, api_version, plural):
        for _ in range(300):
            status, answer = self.api.request("GET", _prefix(api_version))
            if status == 200 and any(resource["name"] == plural for resource in answer["resources"]):
                return
            time.sleep(0.1)
        raise RuntimeError(f"the server does not serve {plural} of {api_version}")


def _prefix(api_version):
    return f"/apis/{api_version}" if "/" in api_version else f"/api/{api_version}"
