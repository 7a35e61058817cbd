#!/usr/bin/python3
"""Makes up schemas, and compares kfast with a real API server on which of them a CRD may have, and on
which values they let pass. Exits with 1 on a false rejection, or on a catch rate below --min-caught."""

import json
import random
import sys
import tempfile
from pathlib import Path

import harness
import schema_grammar
from bases import Case
from mutations import Mutator
from offline import judge_offline
from server import Outcome
from tally import Tally

VALUES_PER_SCHEMA = 6


def crd_with(group, root, **version):
    version = {"name": "v1", "served": True, "storage": True, "schema": {"openAPIV3Schema": root}, **version}
    names = {"plural": "samples", "kind": "Sample"}
    return {
        "apiVersion": "apiextensions.k8s.io/v1",
        "kind": "CustomResourceDefinition",
        "metadata": {"name": f"samples.{group}"},
        "spec": {"group": group, "scope": "Cluster", "names": names, "versions": [version]},
    }


def with_fields(fields):
    return {"type": "object", "properties": fields}


def compact(value):
    return json.dumps(value, separators=(",", ":"), ensure_ascii=False).replace("x-kubernetes-", "x-")


class Comparison:
    def __init__(self, server, kfast, rng, group):
        self.server, self.kfast, self.rng, self.group = server, kfast, rng, group
        self.tally = Tally()

    def compare(self, cases, crds=None):
        """Returns the server's verdicts."""
        bodies = [case.body for case in cases]
        theirs = self.server.judge_all(bodies)
        ours = judge_offline(self.kfast, self.server.minor_version, bodies, crds)
        for comparison in zip(cases, theirs, ours, strict=True):
            self.tally.add(*comparison)
        return theirs

    def case_of_root(self, root, **version):
        return Case("schema", crd_with(self.group, root, **version), (compact(root),))

    def compare_schemas(self, count):
        """Returns the schemas that the server takes for a field."""
        schemas = [schema_grammar.schema(self.rng, self.rng.randint(0, 2)) for _ in range(count)]
        cases = [self.case_of_root(with_fields({"spec": schema})) for schema in schemas]
        passed = [verdict.outcome is Outcome.ACCEPTED for verdict in self.compare(cases)]

        roots = [schema_grammar.schema(self.rng, 1, "object") for _ in range(count // 2)]
        sound = [case for case, ok in zip(cases, passed, strict=True) if ok]
        mutator, api_schema = Mutator(self.rng, sound), self.server.schema(sound[0].body)
        self.compare(
            [self.case_of_root(root, subresources=self.rng.choice([{}, {"status": {}}])) for root in roots]
            + [mutator.mutant(case, api_schema) for case in sound * 2]
        )
        return [schema for schema, ok in zip(schemas, passed, strict=True) if ok]

    def sample(self, name, field, value):
        return {
            "apiVersion": f"{self.group}/v1",
            "kind": "Sample",
            "metadata": {"name": name},
            field: {"it": value},
        }

    def compare_values(self, schemas):
        formats = [{"type": "string", "format": name} for name in schema_grammar.FORMATS]
        fields = {f"f{i}": schema for i, schema in enumerate(schemas + formats)}
        # Each in a map of its own, so that its default touches no other's objects.
        crd = crd_with(
            self.group, with_fields({name: with_fields({"it": one}) for name, one in fields.items()})
        )
        self.server.install([crd])
        cases = []
        for field, schema in fields.items():
            for _ in range(len(schemas) // 10 if schema in formats else VALUES_PER_SCHEMA):
                value = schema_grammar.value(self.rng, schema)
                cases.append(Case("value", self.sample("a", field, value), (compact(value), compact(schema))))
        with tempfile.TemporaryDirectory() as folder:
            Path(folder, "crd.json").write_text(json.dumps(crd))
            self.compare(cases, Path(folder))


def main():
    parser = harness.new_parser(__doc__, "schemas", 500)
    harness.add_tally_flags(parser)
    arguments = parser.parse_args()
    with harness.running_server(arguments) as (server, _):
        comparison = Comparison(
            server, arguments.kfast, random.Random(arguments.seed), f"s{arguments.seed}.schemas.example.com"
        )
        comparison.compare_values(comparison.compare_schemas(arguments.count))
    tally = comparison.tally
    tally.print_families(arguments.examples)
    tally.print_summary()
    return 0 if tally.passes(arguments.min_caught) else 1


if __name__ == "__main__":
    sys.exit(main())
