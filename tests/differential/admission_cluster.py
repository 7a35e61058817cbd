"""The real server's side of the comparison of admission."""

import json
import time

from admission_settings import manifest
from policies import GROUP, NAME_LABEL
from server import Outcome, Verdict

HOME = "sentinel"
WORDS = ("refusal", "patch")


class Cluster:
    """Real writes to a server without controllers. It runs the plugin that ADMIT_ACCOUNTS turns on."""

    def __init__(self, server):
        self.server = server
        self._serial = int(time.time()) % 10**6  # The server may have seen an earlier run.

    def path(self, body):
        return f"{self.server._collection(body)}/{body['metadata']['name']}"

    def put(self, body):
        """Stores a setting, and gives it as the server has it."""
        self.server.store(body)
        if "status" not in body:
            return self.server.api.request("GET", self.path(body))[1]
        patch = {"status": body["status"]}
        return self.server.api.request(
            "PATCH", f"{self.path(body)}/status", patch, "application/merge-patch+json"
        )[1]

    def create(self, body, query=""):
        """The verdict and the answer. An acceptance has Pod Security's warning for its message."""
        for _ in range(20):  # Admission's own update of the quota can meet a conflict.
            status, answer = self.server.api.request("POST", self.server._collection(body) + query, body)
            if status != 409:
                break
        if status < 300:
            warnings = [text for text in self.server.api.last_warnings() if "violate PodSecurity" in text]
            return Verdict(Outcome.ACCEPTED, message="".join(warnings)), answer
        if status not in (400, 403, 422, 500):  # The last is for a patch that does not decode.
            raise RuntimeError(f"the server answers {status}: {answer}")
        return Verdict(Outcome.REFUSED, "", answer["message"].split(": ", 1)[-1]), answer

    def delete(self, body):
        self.server.api.request("DELETE", self.path(body))

    def wait_for_caches(self):
        """Admission reads caches, each of which follows the order of the writes to one kind."""
        self._serial += 1
        mark, millis, used = f"mark-{self._serial}-", f"{self._serial}001m", f"{self._serial}001"
        limits = [{"type": "Container", "default": {"cpu": millis}}]
        quota = {"hard": {"secrets": "0"}}
        for body in [
            manifest("v1", "Namespace", HOME),
            manifest("v1", "ServiceAccount", "default", HOME, imagePullSecrets=[{"name": f"{mark}account"}]),
            manifest("v1", "LimitRange", HOME, HOME, spec={"limits": limits}),
            manifest(
                "v1", "ResourceQuota", HOME, HOME, spec=quota, status={**quota, "used": {"secrets": used}}
            ),
            *_marking_policies(mark),
        ]:
            self.put(body)
        pod = manifest("v1", "Pod", "probe", HOME, spec={"containers": [{"name": "a", "image": "a"}]})
        probes = [pod, manifest("v1", "Secret", "probe", HOME), manifest("v1", "ConfigMap", "probe", HOME)]
        signs = [f'"{millis}"', f"={used},", f"{mark}account", *(2 * mark + word for word in WORDS)]
        for _ in range(300):
            seen = json.dumps([self.create(probe, "?dryRun=All")[1] for probe in probes])
            if all(sign in seen for sign in signs):
                break
            time.sleep(0.1)
        else:
            raise RuntimeError(f"admission does not catch up: {seen}")


def _marking_policies(mark):
    """One refuses a ConfigMap and one changes a Pod, each with the mark from its parameter.

    They stay: a server whose last policy with ConfigMaps for parameters has gone never sees a new one again.
    """
    patch = "[JSONPatch{op: 'add', path: '/spec/hostname', value: '" + mark + "' + params.data.patch}]"
    mutation = {"patchType": "JSONPatch", "jsonPatch": {"expression": patch}}
    validation = {"expression": "false", "messageExpression": f"'{mark}' + params.data.refusal"}
    parameter = {"name": f"{mark}parameter", "parameterNotFoundAction": "Allow"}
    bodies = [manifest("v1", "ConfigMap", parameter["name"], HOME, data={w: mark + w for w in WORDS})]
    for sort, version, plural, spec, binding in (
        ("Validating", "v1", "configmaps", {"validations": [validation]}, {"validationActions": ["Deny"]}),
        ("Mutating", "v1beta1", "pods", {"mutations": [mutation], "reinvocationPolicy": "Never"}, {}),
    ):
        rule = {"apiGroups": [""], "apiVersions": ["v1"], "operations": ["CREATE"], "resources": [plural]}
        spec["paramKind"] = {"apiVersion": "v1", "kind": "ConfigMap"}
        spec["matchConstraints"] = {
            "resourceRules": [{**rule, "resourceNames": ["probe"]}],
            "namespaceSelector": {"matchLabels": {NAME_LABEL: HOME}},
        }
        api_version, kind = f"{GROUP}/{version}", f"{sort}AdmissionPolicy"
        binding |= {"policyName": HOME, "paramRef": parameter}
        bodies += [
            manifest(api_version, kind, HOME, spec=spec),
            manifest(api_version, f"{kind}Binding", HOME, spec=binding),
        ]
    return bodies
