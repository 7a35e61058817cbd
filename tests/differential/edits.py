"""Adds the edits that people make to objects that exist, each of which is sound in a new object."""

import re
from collections import defaultdict

from mutations import Mutator, walk

# The same amount in another unit.
UNITS = {"Gi": (1024, "Mi"), "Mi": (1024, "Ki"), "G": (1000, "M"), "": (1000, "m")}


class Editor(Mutator):
    def __init__(self, rng, bases):
        super().__init__(rng, bases)
        self._of_kind = defaultdict(list)  # Values by kind and path.
        for base in bases:
            for path, value in walk(base.body):
                self._of_kind[base.kind, path].append(value)
        self._ways |= {self._from_sibling: 40, self._step: 30, self._respell: 30, self._reorder: 20}

    def _from_sibling(self, spot):
        """What another object of the kind has in this place, up to its whole spec."""
        others = [value for value in self._of_kind[spot.root["kind"], spot.path] if value != spot.value]
        return spot.set(self._rng.choice(others)) if others and spot.path[0] != "metadata" else None

    def _step(self, spot):
        """The next count, size or tag."""
        step = self._rng.choice([-1, 1])
        if type(spot.value) is int:
            return spot.set(spot.value + step)
        if not isinstance(spot.value, str) or not (match := re.fullmatch(r"(.*?)(\d+)(\D*)", spot.value)):
            return None
        return spot.set(f"{match[1]}{abs(int(match[2]) + step)}{match[3]}")

    def _respell(self, spot):
        match = re.fullmatch(rf"(\d+)({'|'.join(UNITS)})", str(spot.value))
        if not match or not spot.schema.name.endswith("Quantity"):
            return None
        factor, unit = UNITS[match[2]]
        return spot.set(f"{int(match[1]) * factor}{unit}")

    def _reorder(self, spot):
        if not isinstance(spot.value, list) or len(spot.value) < 2:
            return None
        spot.value.reverse()
        return "reversed"
