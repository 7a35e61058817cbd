#!/usr/bin/python3
"""Compares kfast's estimate of the cost of CEL rules with a real API server's, at the limits: the largest
list that kfast allows around a rule must be the server's largest too. Exits with 1 if they differ."""

import random
import re
import sys

import cel_cost_grammar
import harness
from cel import CRD_PATH, Comparison, crd_of

RULE_LIMIT, SCHEMA_LIMIT, SELECTOR_LIMIT = 10**7, 10**8, 10**6
BATCH = 50
# What an expression's cost comes to if a size is not known.
ENDLESS = float("inf")
CLASS_PATH = "/apis/resource.k8s.io/v1/deviceclasses"


def our_cost(message):
    """None if the message is about something else."""
    found = re.search(r"estimated cost (?:of ([\d,]+),|without bound)", message)
    return found and (int(found[1].replace(",", "")) if found[1] else ENDLESS)


def agrees_with_factor(cost, limit, message):
    """Whether the server's message, or the lack of one, is what it would say of this cost."""
    found = re.search(r"factor of (more than )?([\d.]+)x", message or "")
    if not found or found[1]:
        return cost > 100 * limit if found else cost <= limit and not message
    return cost > limit and found[2] == f"{cost / limit:.{6 if cost < 1.5 * limit else 1}f}"


def crd_around(cases, counts):
    """Each rule in a list of its own of so many items, or of any number for None."""
    properties = {}
    for i, ((schema, rule), count) in enumerate(zip(cases, counts, strict=True)):
        items = {**schema, "x-kubernetes-validations": [rule]}
        properties[f"case{i}"] = {"type": "object", "additionalProperties": items}
        if count is not None:
            properties[f"case{i}"]["maxProperties"] = count
    return crd_of("cost.example.com", {"type": "object", "properties": properties})


def by_place(pairs):
    """The messages by the number of the case and the key in its rule. The whole schema's is under None."""
    found = {}
    for field, message in pairs:
        case = re.search(r"case(\d+)", field)
        if "contributed" not in message:
            found[case and (int(case[1]), field.rpartition(".")[2])] = message
    return found


def device_class(expressions):
    selectors = [{"cel": {"expression": expression}} for expression in expressions]
    head = {"apiVersion": "resource.k8s.io/v1", "kind": "DeviceClass", "metadata": {"name": "a"}}
    return {**head, "spec": {"selectors": selectors}}


def with_extra_cost(expression, extra):
    """A loop over n items costs 11 + n * (3 + its body), and `!true` costs 1."""
    terms = [expression]
    for levels in range(5, -1, -1):
        term, cost = "!true", 1
        for _ in range(levels):
            term, cost = f"[0,0,0,0,0,0,0,0].all(z,{term})", 11 + 8 * (3 + cost)
        terms += [term] * (extra // cost)
        extra %= cost
    return " && ".join(terms)


class CostComparison(Comparison):
    def both(self, cases, counts):
        crd = crd_around(cases, counts)
        return by_place(self.causes(CRD_PATH, crd)), by_place(self.findings([crd])[0])

    def costs(self, cases):
        """The cases that compile, each with kfast's figure for its rule."""
        many = RULE_LIMIT + 1
        theirs, ours = self.both(cases, [many] * len(cases))
        faulty = {place[0] for place, message in theirs.items() if place and "exceeds budget" not in message}
        refused = {place[0] for place, message in ours.items() if place and not our_cost(message)}
        for i in refused - faulty:
            self.record(
                "FALSE REJECTION", cases[i], [ours[place] for place in ours if place and place[0] == i]
            )
        self.counts["rules that do not compile"] += len(faulty)
        return [
            (case, ENDLESS if cost == ENDLESS else cost // many)
            for i, case in enumerate(cases)
            if i not in faulty | refused
            for cost in [our_cost(ours.get((i, "rule"), "")) or 0]
        ]

    def compare_rules(self, what, cases, counts):
        theirs, ours = self.both(cases, counts)
        for i, (schema, rule) in enumerate(cases):
            for key in rule.keys() & {"rule", "messageExpression"}:
                their, our = theirs.get((i, key)), ours.get((i, key))
                if agrees_with_factor(our_cost(our or "") or 0, RULE_LIMIT, their):
                    self.record(
                        f"{what if key == 'rule' else key}: {'refused' if our else 'accepted'} by both"
                    )
                else:
                    self.record("ESTIMATES DIFFER", rule[key], schema, f"{counts[i]} times", their, our)

    def compare_total(self, priced):
        """Fills the schema's limit to the last unit, with rules that are each within theirs."""
        cases, counts, left = [], [], SCHEMA_LIMIT
        filler = ({"type": "boolean"}, {"rule": "self"})  # It costs 1.
        cheap = [
            each for each in priced if 0 < each[1] <= RULE_LIMIT and "messageExpression" not in each[0][1]
        ]
        for case, cost in [*cheap[:8], *[(filler, 1)] * 11]:
            cases.append(case)
            counts.append(min(RULE_LIMIT, left) // cost)
            left -= counts[-1] * cost
        for extra in (0, 1):
            theirs, ours = self.both(cases, [*counts[:-1], extra])
            if set(theirs) == set(ours) == ({None} if extra else set()):
                self.record(f"whole schemas: {'refused' if extra else 'accepted'} by both")
            else:
                self.record("TOTALS DIFFER", [rule for _, rule in cases], theirs, ours)

    def compare_crds(self, cases):
        priced = self.costs(cases)
        cases = [case for case, _ in priced]
        most = [int(RULE_LIMIT // max(cost, 1)) for _, cost in priced]
        self.compare_rules("at the limit", cases, most)
        self.compare_rules("past the limit", cases, [count + 1 for count in most])
        self.compare_rules("in a map without bound", cases, [None] * len(cases))
        self.compare_total(priced)

    def both_on_selectors(self, expressions):
        body = device_class(expressions)
        sides = (self.causes(CLASS_PATH, body), self.findings([body])[0])
        return [
            {int(re.search(r"\[(\d+)\]", field)[1]): message for field, message in side} for side in sides
        ]

    def compare_selectors(self, expressions):
        """The server gives no factor here, so each is padded to the limit, and to one more."""
        theirs, ours = self.both_on_selectors(
            [with_extra_cost(each, SELECTOR_LIMIT + 1) for each in expressions]
        )
        priced = []
        for i, expression in enumerate(expressions):
            if "cost limit" not in theirs[i]:
                self.record("selectors that do not compile")
            elif cost := our_cost(ours.get(i, "")):
                priced.append((expression, cost - SELECTOR_LIMIT - 1))
            else:
                self.record("SELECTORS DIFFER", expression, theirs[i], ours.get(i))
        for extra in (0, 1):
            padded = [with_extra_cost(each, max(SELECTOR_LIMIT + extra - cost, 0)) for each, cost in priced]
            theirs, ours = self.both_on_selectors(padded)
            for i, (expression, cost) in enumerate(priced):
                if (i in theirs) == (i in ours) == (extra > 0 or cost > SELECTOR_LIMIT):
                    self.record(f"selectors: {'refused' if i in ours else 'accepted'} by both")
                else:
                    self.record("SELECTORS DIFFER", expression, cost, theirs.get(i), ours.get(i))


def main():
    arguments = harness.new_parser(__doc__, "rules", 1000).parse_args()
    rng = random.Random(arguments.seed)
    with harness.running_server(arguments) as (server, _):
        comparison = CostComparison(server, arguments.kfast)
        has_pair_loops = int(server.minor_version.partition(".")[2]) >= 33
        for start in range(0, arguments.count, BATCH):
            size = min(BATCH, arguments.count - start)
            try:
                comparison.compare_crds(
                    [cel_cost_grammar.schema_and_rule(rng, has_pair_loops) for _ in range(size)]
                )
            except ConnectionError:  # Some rules make the compiler in 1.32 panic.
                comparison.record("batches that the server gave up on")
            if server.serves(device_class([])):
                comparison.compare_selectors(
                    [cel_cost_grammar.device_selector(rng) for _ in range(size // 5)]
                )
    return comparison.report()


if __name__ == "__main__":
    sys.exit(main())
