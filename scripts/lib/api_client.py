"""A small client for the Kubernetes API, independent of the code under test."""

import base64
import http.client
import json
import re
import select
import ssl
import threading
import urllib.parse
from pathlib import Path
from typing import Any

import yaml


class ApiClient:
    """Sends requests over one kept-alive connection per thread."""

    def __init__(self, url: str, tls: ssl.SSLContext, token: str) -> None:
        self._address = urllib.parse.urlsplit(url).netloc
        self._tls = tls
        self._token = token
        self._local = threading.local()
        self._connections: list[http.client.HTTPSConnection] = []

    @classmethod
    def from_kubeconfig(cls, path: Path) -> "ApiClient":
        """A client for the current context, whose user must have a token or certificate files."""
        config = yaml.safe_load(path.read_text())

        def named(section: str, name: str) -> Any:
            return next(entry[section] for entry in config[f"{section}s"] if entry["name"] == name)

        context = named("context", config["current-context"])
        cluster, user = named("cluster", context["cluster"]), named("user", context["user"])
        if "certificate-authority-data" in cluster:
            authority = base64.b64decode(cluster["certificate-authority-data"]).decode()
        else:
            authority = (path.parent / cluster["certificate-authority"]).read_text()
        tls = ssl.create_default_context(cadata=authority)
        if "client-certificate" in user:
            tls.load_cert_chain(path.parent / user["client-certificate"], path.parent / user["client-key"])
        return cls(cluster["server"], tls, user.get("token", ""))

    def request(
        self,
        method: str,
        path: str,
        body: Any = None,
        content_type: str = "application/json",
        token: str | None = None,
    ) -> tuple[int, Any]:
        """Returns the status and the parsed answer (its text if it is not JSON).

        A `body` of text or bytes is sent as it is, any other as JSON.
        """
        headers = {"Accept": "application/json, */*"}
        if bearer := self._token if token is None else token:
            headers["Authorization"] = f"Bearer {bearer}"
        if body is not None:
            headers["Content-Type"] = content_type
            if not isinstance(body, bytes):
                body = (body if isinstance(body, str) else json.dumps(body)).encode()
        connection = self._connection()
        try:
            connection.request(method, path, body, headers)
            response = connection.getresponse()
            content = response.read()
        except (OSError, http.client.HTTPException):
            connection.close()
            raise
        self._local.warnings = response.headers.get_all("Warning", [])
        try:
            return response.status, json.loads(content)
        except ValueError:
            return response.status, content.decode(errors="replace")

    def last_warnings(self) -> list[str]:
        """The texts of the Warning headers in this thread's last answer."""
        return [re.sub(r"\\(.)", r"\1", header.partition('"')[2][:-1]) for header in self._local.warnings]

    def close(self) -> None:
        """Drops every connection; the next request opens a new one."""
        for connection in self._connections:
            connection.close()

    def _connection(self) -> http.client.HTTPSConnection:
        if not hasattr(self._local, "connection"):
            self._local.connection = http.client.HTTPSConnection(self._address, context=self._tls, timeout=90)
            self._connections.append(self._local.connection)
        connection: http.client.HTTPSConnection = self._local.connection
        # An idle connection turns readable only when the server has closed it.
        if connection.sock and select.select([connection.sock], [], [], 0)[0]:
            connection.close()
        return connection
