#!/usr/bin/python3
"""Makes up CEL rules, and compares kfast with a real API server on which of them compile and what they say
of random objects. Exits with 1 on any disagreement but a missed fault of compilation."""

import collections
import json
import random
import re
import subprocess
import sys
import tempfile

import cel_grammar
import harness
from offline import write_lines

CRD_PATH = "/apis/apiextensions.k8s.io/v1/customresourcedefinitions"
RULES_PER_CRD = 100
OBJECTS_PER_CRD = 6


def crd_with(group, rules):
    numbered = [{"rule": rule, "message": f"#{i}#"} for i, rule in enumerate(rules)]
    spec = {"type": "object", "properties": cel_grammar.PROPERTIES, "x-kubernetes-validations": numbered}
    return crd_of(group, {"type": "object", "properties": {"spec": spec}})


def crd_of(group, root):
    schema = {"openAPIV3Schema": root}
    return {
        "apiVersion": "apiextensions.k8s.io/v1",
        "kind": "CustomResourceDefinition",
        "metadata": {"name": f"samples.{group}"},
        "spec": {
            "group": group,
            "scope": "Cluster",
            "names": {"plural": "samples", "kind": "Sample"},
            "versions": [{"name": "v1", "served": True, "storage": True, "schema": schema}],
        },
    }


def by_rule(pattern, pairs):
    """The messages of (field, message) pairs, by the rule's number that `pattern` finds in them."""
    found = ((re.search(pattern, f"{field} {message}"), message) for field, message in pairs)
    return {int(match[1]): message for match, message in found if match and "contributed" not in message}


def outcome_of(message):
    if message is None:
        return "true"
    if "not checked" in message:
        return "not checked"
    return "false" if re.search(r'(^|": |value: |\}: )#\d+#$', message) else "error"


class Comparison:
    def __init__(self, server, kfast):
        self.api, self.kfast, self.server = server.api, kfast, server
        self.counts = collections.Counter()

    def record(self, outcome, *details):
        self.counts[outcome] += 1
        if details and (outcome.isupper() or self.counts[outcome] <= 10):
            print(outcome, *details, sep="\n    ")

    def report(self):
        """Prints the counts and gives the exit status."""
        for outcome, count in sorted(self.counts.items()):
            print(f"{count:6} {outcome}")
        return 1 if any(outcome.isupper() for outcome in self.counts) else 0

    def causes(self, path, body):
        status, answer = self.api.request("POST", f"{path}?dryRun=All", body)
        causes = answer["details"]["causes"] if status >= 300 else []
        return [(cause.get("field", ""), cause["message"]) for cause in causes]

    def findings(self, bodies):
        """For each body, kfast's (field, message) pairs."""
        with tempfile.NamedTemporaryFile("w", suffix=".json") as file:
            write_lines(file, bodies)
            command = [
                self.kfast,
                "validate",
                "--kubernetes-version",
                self.server.minor_version,
                "-o",
                "json",
            ]
            output = subprocess.run([*command, file.name], stdout=subprocess.PIPE).stdout
        found = [[] for _ in bodies]
        for finding in json.loads(output)["findings"]:
            found[finding["line"] - 1].append((finding.get("field", ""), finding["message"]))
        return found

    def both_on_crd(self, crd):
        pattern = r"validations\[(\d+)\]"
        return by_rule(pattern, self.causes(CRD_PATH, crd)), by_rule(pattern, self.findings([crd])[0])

    def compile(self, group, rules):
        """The rules that both sides accept."""
        theirs, ours = self.both_on_crd(crd_with(group, rules))
        for i, rule in enumerate(rules):
            if (i in theirs) == (i in ours):
                self.record("rules refused by both" if i in ours else "rules accepted by both")
            elif i in ours:
                self.record("FALSE REJECTION", rule, ours[i])
            else:
                missed = "COSTLY RULE MISSED" if "exceeds budget" in theirs[i] else "bad rules missed"
                self.record(missed, rule, theirs[i].split("}: ", 1)[-1].partition("\n")[0])
        return [rule for i, rule in enumerate(rules) if i not in theirs and i not in ours]

    def evaluate(self, group, rules, specs):
        crd = crd_with(group, rules)
        head = {"apiVersion": f"{group}/v1", "kind": "Sample", "metadata": {"name": "a"}}
        objects = [{**head, "spec": spec} for spec in specs]
        self.server.install([crd])
        answers = [self.causes(f"/apis/{group}/v1/samples", body) for body in objects]
        self.api.request("DELETE", f"{CRD_PATH}/samples.{group}")
        for spec, causes, findings in zip(specs, answers, self.findings([crd, *objects])[1:], strict=True):
            theirs, ours = by_rule(r"#(\d+)#", causes), by_rule(r"#(\d+)#", findings)
            for i, rule in enumerate(rules):
                expected, got = outcome_of(theirs.get(i)), outcome_of(ours.get(i))
                used = {name: value for name, value in spec.items() if name.replace("-", "__dash__") in rule}
                if got == expected:
                    self.record(f"results equal: {got}")
                elif got == "not checked":
                    self.record("results not checked", rule, ours[i])
                else:
                    self.record("RESULTS DIFFER", rule, json.dumps(used), theirs.get(i), ours.get(i))


def main():
    arguments = harness.new_parser(__doc__, "rules", 1000).parse_args()
    rng = random.Random(arguments.seed)
    with harness.running_server(arguments) as (server, _):
        comparison = Comparison(server, arguments.kfast)
        for start in range(0, arguments.count, RULES_PER_CRD):
            group = f"s{arguments.seed}-{start}.cel.example.com"
            size = min(RULES_PER_CRD, arguments.count - start)
            rules = [cel_grammar.expression(rng, "bool", rng.randint(1, 5)) for _ in range(size)]
            try:
                rules = comparison.compile(group, list(dict.fromkeys(rules)))
            except ConnectionError:  # Some rules make the compiler in 1.32 panic.
                comparison.record("batches that the server gave up on")
                continue
            comparison.evaluate(group, rules, [cel_grammar.spec(rng) for _ in range(OBJECTS_PER_CRD)])
    return comparison.report()


if __name__ == "__main__":
    sys.exit(main())
