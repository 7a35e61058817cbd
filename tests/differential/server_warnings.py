#!/usr/bin/python3
"""Compares kfast's warnings with the Warning headers of a real API server, on objects that it accepts.

Each warning must have one finding at its field, and the other way round. Exits with 1 on any disagreement.
"""

import json
import os
import random
import re
import subprocess
import sys
import tempfile
from collections import defaultdict
from pathlib import Path

import harness  # First, since it finds scripts/lib.

# isort: split
import gates
from bases import OBJECTS, Case, load_bases
from mutations import Mutator
from offline import write_lines
from updates import Applier, store_bases
from warning_texts import RULES, unmatched

BASES = OBJECTS.with_name("warnings")
ROUNDS = 4

# An update is warned of again only if its spec changes. kfast stays silent where it cannot be sure of that,
# as when an empty field goes, and this share of the objects may be such.
OF_TEMPLATE = re.compile(r"(spec\.)?(jobTemplate\.spec\.)?template\.|volume |spec(\.jobTemplate\.spec)?(:|$)")
MOST_IN_DOUBT = 0.05


def parse_arguments():
    parser = harness.new_parser(__doc__, "mutants", 2000)
    parser.add_argument("--updates", action="store_true", help="store the bases, and change them instead")
    return parser.parse_args()


def tls_secrets(folder):
    """With a key that fits its certificate, and with one that does not. No key is kept in the repository."""
    pairs = []
    for name in ("one", "other"):
        key, certificate = folder / f"{name}.key", folder / f"{name}.crt"
        command = [
            "openssl",
            "req",
            "-x509",
            "-newkey",
            "ec",
            "-pkeyopt",
            "ec_paramgen_curve:P-256",
            "-nodes",
        ]
        command += ["-subj", "/CN=test", "-keyout", key, "-out", certificate]
        subprocess.run(command, check=True, capture_output=True)
        pairs.append((certificate.read_text(), key.read_text()))
    secret = {"apiVersion": "v1", "kind": "Secret", "type": "kubernetes.io/tls"}
    return [
        Case(
            name,
            {**secret, "metadata": {"name": name}, "stringData": {"tls.crt": pairs[0][0], "tls.key": key}},
        )
        for name, key in (("fitting", pairs[0][1]), ("unfitting", pairs[1][1]))
    ]


class Comparison:
    def __init__(self, server, kfast, folder):
        self._server, self._kfast, self._folder = server, kfast, folder
        self._families = defaultdict(list)
        self._objects = self._warnings = self._in_doubt = 0

    def creates(self, cases):
        """Returns those that the server accepts."""
        sent = [self._ask_server("POST", case.body) for case in cases]
        accepted = [(case, texts) for case, texts in zip(cases, sent, strict=True) if texts is not None]
        # CRDs go in a run of their own, lest a damaged one judge the others.
        for wants_crds in (False, True):
            if part := [one for one in accepted if (one[0].kind == "CustomResourceDefinition") == wants_crds]:
                command = ["validate", "--kubernetes-version", self._server.minor_version, "-o", "json"]
                command += ["--crds", OBJECTS / "crds", "--crds", BASES / "crds"]
                findings = by_line(json.loads(self._run(command, [case for case, _ in part]))["findings"])
                for line, (case, texts) in enumerate(part, 1):
                    self._add(case, texts, findings[line])
        return [case for case, _ in accepted]

    def updates(self, cases, kubeconfig):
        """The server gets each object as the client dry run has patched it."""
        report = self._folder / "report.json"
        command = ["apply", "--kubeconfig", kubeconfig, "--cache-dir", self._folder, "--dry-run=client"]
        command += [*gates.kfast_flags(""), "--report", report, "-o", "json", "-f"]
        self._run(command, cases)
        told = json.loads(report.read_text())
        findings = by_line(told["findings"])
        lines = [one["line"] for one in told["objects"] if one["outcome"] == "configured"]
        if not lines:
            return
        # A run in which anything fails prints no objects.
        output = json.loads(self._run(command, [cases[line - 1] for line in lines]))
        for line, patched in zip(lines, output.get("items", [output]), strict=True):
            if (texts := self._ask_server("PUT", patched)) is None:
                continue
            others = [text for text in texts if not OF_TEMPLATE.match(text)]
            if others != texts and not any(OF_TEMPLATE.match(one["field"]) for one in findings[line]):
                self._in_doubt += 1
                texts = others
            self._add(cases[line - 1], texts, findings[line])

    def conclude(self):
        for (label, _), members in sorted(self._families.items()):
            case, text = min(members, key=lambda member: len(member[0].changes))
            print(f"{label} x{len(members)} {text[:300]}")
            print(f"    {case.origin} {case.kind}: {'; '.join(case.changes[-3:]) or 'unchanged'}")
        wrong = sum(map(len, self._families.values()))
        print(f"{self._warnings} warnings on {self._objects} accepted objects; {wrong} disagreements")
        if self._in_doubt:
            print(f"silent on {self._in_doubt} updates that may or may not have changed a template")
        return 0 if self._warnings and not wrong and self._in_doubt <= MOST_IN_DOUBT * self._objects else 1

    def _ask_server(self, method, body):
        """The warnings of a dry run, or None if it is refused."""
        path = self._server._collection(body) + (f"/{body['metadata']['name']}" if method == "PUT" else "")
        try:
            status, _ = self._server.api.request(method, f"{path}?dryRun=All&fieldValidation=Strict", body)
        except ConnectionError:  # Its handler panics on some damaged CRDs.
            return None
        return self._server.api.last_warnings() if status < 300 else None

    def _run(self, command, cases):
        with open(self._folder / "objects.json", "w") as file:
            write_lines(file, [case.body for case in cases])
        result = subprocess.run(
            [self._kfast, *command, file.name],
            capture_output=True,
            env={**os.environ, "KUBECONFIG": os.devnull},
        )
        if result.returncode not in (0, 1):
            raise RuntimeError(f"kfast ended with {result.returncode}: {result.stderr.decode()[-2000:]}")
        return result.stdout

    def _add(self, case, texts, findings):
        self._objects += 1
        self._warnings += len(texts)
        missed, surplus = unmatched(texts, findings)
        for text in missed:
            self._families["MISSED", re.sub(r'^\S+:|"[^"]*"|\d+', "", text)[:40]].append((case, text))
        for finding in surplus:
            text = f"{finding['field']}: {finding['message']}"
            self._families["NOT SENT", finding["rule"]].append((case, text))


def by_line(findings):
    found = defaultdict(list)
    for finding in findings:
        if finding["severity"] == "warning" and finding["rule"] in RULES:
            found[finding.get("line")].append(finding)
    return found


def identity(body):
    metadata = body.get("metadata")
    return (metadata.get("namespace"), metadata.get("name")) if isinstance(metadata, dict) else None


def main():
    arguments = parse_arguments()
    rng = random.Random(arguments.seed)
    with harness.running_server(arguments) as (server, kubeconfig), tempfile.TemporaryDirectory() as folder:
        server.install([crd.body for top in (OBJECTS, BASES) for crd in load_bases(top / "crds")])
        own = load_bases(BASES, "^(?!crds/)") + tls_secrets(Path(folder))
        others = [base for base in load_bases(OBJECTS, "^(?!crds/)") if server.serves(base.body)]
        mutator = Mutator(rng, own + others)
        comparison = Comparison(server, arguments.kfast, Path(folder))

        def mutant_of(case):
            return mutator.mutant(case, server.schema(case.body))

        if arguments.updates:
            # Here the server warns of the template that an update replaces, and kfast of the new one.
            own = [base for base in own if base.kind != "ReplicationController"]
            stored = store_bases(
                server, Applier(arguments.kfast, kubeconfig, folder, gates.kfast_flags("")), own
            )
            for _ in range(0, arguments.count, len(stored)):
                pairs = [(base, mutant_of(base)) for base in stored]
                comparison.updates(
                    [m for base, m in pairs if identity(m.body) == identity(base.body)], kubeconfig
                )
        else:
            accepted = comparison.creates(own)
            if harness.is_newest(server) and (refused := [base for base in own if base not in accepted]):
                sys.exit(f"the server refuses {refused}")
            others = comparison.creates(others)
            for _ in range(ROUNDS):
                parents = [
                    rng.choice(others if i % 4 == 0 else accepted) for i in range(arguments.count // ROUNDS)
                ]
                accepted += comparison.creates([mutant_of(parent) for parent in parents])
        return comparison.conclude()


if __name__ == "__main__":
    sys.exit(main())
