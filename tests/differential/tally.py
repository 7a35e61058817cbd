"""Counts agreements, and groups disagreements into families."""

import json
import re
from collections import Counter, defaultdict

from server import Outcome

FALSE_REJECTION, MISS = "FALSE REJECTION", "MISSED"


def _family(verdict):
    """What refusals for one reason have in common: the end of the field's path and the message's words."""
    field = ".".join(re.sub(r"\[.*?\]", "", verdict.field).split(".")[-2:])
    words = re.sub(r'"(\\.|[^"\\])*"|\{.*\}|\[.*\]|-?\d+', "_", verdict.message)
    return field, words[:60]


class Tally:
    def __init__(self):
        self._counts = Counter()
        self._families = defaultdict(list)

    def add(self, case, server, kfast):
        refused = kfast.outcome is not Outcome.ACCEPTED
        self._counts[server.outcome] += 1
        if server.outcome is Outcome.ACCEPTED and refused:
            self._disagree(FALSE_REJECTION, case, kfast)
        elif server.outcome is Outcome.REFUSED and not refused:
            self._disagree(MISS, case, server)

    @property
    def false_rejections(self):
        return self._counts[FALSE_REJECTION]

    @property
    def percent_caught(self):
        return 100 - 100 * self._counts[MISS] / max(self._counts[Outcome.REFUSED], 1)

    def passes(self, min_caught):
        return not self.false_rejections and self.percent_caught >= min_caught

    def print_families(self, examples):
        for (label, _), members in sorted(self._families.items(), key=lambda f: (f[0][0], -len(f[1]))):
            members.sort(key=lambda member: len(member[0].changes))
            verdict = members[0][1]
            message = verdict.message[:260].partition("\n")[0]
            print(f"{label} x{len(members)} {verdict.field}: {message}")
            for case, _ in members[:examples]:
                print(f"    {case.origin} {case.kind}: {'; '.join(case.changes[-3:]) or 'unchanged'}")

    def print_summary(self):
        refused = self._counts[Outcome.REFUSED]
        print(
            f"caught {refused - self._counts[MISS]} of {refused} refusals ({self.percent_caught:.2f}%); "
            f"{self.false_rejections} false rejections of {self._counts[Outcome.ACCEPTED]} accepted; "
            f"{self._counts[Outcome.DEPENDS_ON_STATE]} refusals depend on the cluster"
        )

    def save(self, path):
        with open(path, "w") as file:
            file.writelines(json.dumps(case.body) + "\n" for f in self._families.values() for case, _ in f)

    def _disagree(self, label, case, verdict):
        self._counts[label] += 1
        self._families[label, _family(verdict)].append((case, verdict))
