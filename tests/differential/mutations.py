"""Damages objects as people and chance would."""

import json
from collections import defaultdict
from dataclasses import dataclass

import pools
from bases import Case, copy_of
from schemas import Schema

# Every kind has these, so they would otherwise crowd out the fields that differ.
RARELY_CHANGED = {"metadata": 0.4, "status": 0.2}


def walk(value, path=()):
    """Every (path, value) in a tree."""
    yield path, value
    if isinstance(value, dict | list):
        for step in value if isinstance(value, dict) else range(len(value)):
            yield from walk(value[step], (*path, step))


def show_path(path):
    return "".join(f"[{step}]" if isinstance(step, int) else f".{step}" for step in path).lstrip(".")


def field_name(path):
    return next((step for step in reversed(path) if isinstance(step, str)), "")


def brief(value):
    text = json.dumps(value, ensure_ascii=False)
    return text if len(text) <= 100 else f"{text[:80]}...({len(text)} characters)"


@dataclass
class Spot:
    """A place in an object that is about to be changed."""

    root: dict
    path: tuple
    value: object
    schema: Schema

    @property
    def parent(self):
        node = self.root
        for step in self.path[:-1]:
            node = node[step]
        return node

    def set(self, value):
        self.parent[self.path[-1]] = copy_of(value)
        return f"= {brief(value)}"


class Mutator:
    """Each way to damage a Spot returns what it did, or None where it does not apply."""

    def __init__(self, rng, bases):
        self._rng = rng
        self._seen = defaultdict(list)  # Values by the name of their field, and whether they are list items.
        for base in bases:
            for path, value in walk(base.body):
                if path:
                    self._seen[field_name(path), isinstance(path[-1], int)].append(value)
        self._ways = {
            self._wrong_text: 24,
            self._wrong_number: 30,
            self._flip: 30,
            self._other_choice: 20,
            self._from_same_field: 10,
            self._from_this_object: 4,
            self._wrong_type: 2,
            self._empty: 6,
            self._drop: 10,
            self._repeat_item: 14,
            self._many_items: 1,
            self._add_field: 24,
            self._add_entry: 14,
            self._rename_key: 3,
            self._misplace: 1,
            self._thin: 6,
        }

    def mutant(self, parent, schema):
        body = copy_of(parent.body)
        changes = [self._change(body, schema) for _ in range(2 if self._rng.random() < 0.15 else 1)]
        return Case(parent.origin, body, (*parent.changes, *changes))

    def _change(self, body, schema):
        places = [(path, value) for path, value in walk(body) if path not in (("apiVersion",), ("kind",))]
        weights = [RARELY_CHANGED.get(path[0], 1) if path else 1 for path, _ in places]
        while True:
            path, value = self._rng.choices(places, weights)[0]
            way = (
                self._rng.choices(list(self._ways), list(self._ways.values()))[0] if path else self._add_field
            )
            if done := way(Spot(body, path, value, schema.at(path))):
                return f"{show_path(path)} {done}"
            if len(places) == 1:
                return "nothing left to change"

    def _wrong_text(self, spot):
        if not isinstance(spot.value, str):
            return None
        return spot.set(self._text_near(field_name(spot.path), spot.value))

    def _text_near(self, key, text):
        draw = self._rng.random()
        if draw < 0.25:
            return pools.mistyped(self._rng, text)
        return pools.any_text(self._rng) if draw < 0.35 else pools.text_like(self._rng, key, text)

    def _wrong_number(self, spot):
        if type(spot.value) not in (int, float):
            return None
        limits = [spot.schema.node[key] for key in ("minimum", "maximum") if key in spot.schema.node]
        neighbours = [value for _, value in walk(spot.parent) if type(value) is int]
        near = self._rng.choice([spot.value, *limits, *neighbours]) + self._rng.choice([-1, 0, 1])
        return spot.set(near if self._rng.random() < 0.3 else self._rng.choice(pools.INTEGERS))

    def _flip(self, spot):
        return spot.set(not spot.value) if isinstance(spot.value, bool) else None

    def _other_choice(self, spot):
        choices = [choice for choice in spot.schema.node.get("enum", ()) if choice != spot.value]
        return spot.set(self._rng.choice(choices)) if choices else None

    def _from_same_field(self, spot):
        seen = self._seen[field_name(spot.path), isinstance(spot.path[-1], int)]
        value = self._rng.choice(seen) if seen else spot.value
        return spot.set(value) if value != spot.value else None

    def _from_this_object(self, spot):
        if isinstance(spot.value, dict | list):
            return None
        others = [v for _, v in walk(spot.root) if type(v) is type(spot.value) and v != spot.value]
        return spot.set(self._rng.choice(others)) if others else None

    def _wrong_type(self, spot):
        return spot.set(self._rng.choice([*pools.OTHER_TYPES, [spot.value], json.dumps(spot.value)[:40]]))

    def _empty(self, spot):
        return spot.set(self._rng.choice([None, type(spot.value)(), type(spot.value)()]))

    def _drop(self, spot):
        del spot.parent[spot.path[-1]]
        return "dropped"

    def _repeat_item(self, spot):
        if not isinstance(spot.value, list) or not spot.value:
            return None
        index = self._rng.randrange(len(spot.value))
        item = copy_of(spot.value[index])
        if isinstance(item, dict) and isinstance(item.get("name"), str) and self._rng.random() < 0.5:
            item["name"] += "2"
        elif self._rng.random() < 0.3:
            item = self._invent(spot.schema.child(0), (*spot.path, 0))
        spot.value.append(item)
        return f"gains {brief(item)}"

    def _many_items(self, spot):
        if not isinstance(spot.value, list) or not spot.value or len(json.dumps(spot.value[0])) > 400:
            return None
        first, size = (
            spot.value[0],
            self._rng.choice([3, 4, 8, 9, 20, 21, 32, 33, 64, 65, 100, 101, 256, 257]),
        )
        for number in range(len(spot.value), size):
            if isinstance(first, dict) and isinstance(first.get("name"), str):
                spot.value.append({**copy_of(first), "name": f"{first['name']}{number}"})
            else:
                spot.value.append(f"{first}{number}" if isinstance(first, str) else copy_of(first))
        return f"grown to {len(spot.value)} items"

    def _add_field(self, spot):
        missing = [f for f in spot.schema.fields if isinstance(spot.value, dict) and f not in spot.value]
        if not missing:
            return None
        name = self._rng.choice(missing)
        spot.value[name] = self._invent(spot.schema.child(name), (*spot.path, name))
        return f"gains {name}: {brief(spot.value[name])}"

    def _add_entry(self, spot):
        if not isinstance(spot.value, dict) or not spot.value or spot.schema.fields:
            return None
        model = self._rng.choice(list(spot.value))
        key = str(self._text_near("key", model))
        spot.value[key] = copy_of(spot.value[model] if self._rng.random() < 0.5 else spot.value.pop(model))
        return f"has {brief(key)} for {brief(model)}"

    def _rename_key(self, spot):
        if isinstance(spot.path[-1], int):
            return None
        key = pools.mistyped(self._rng, spot.path[-1])
        spot.parent[key] = spot.parent.pop(spot.path[-1])
        return f"renamed {brief(key)}"

    def _misplace(self, spot):
        """As wrong indentation would: one level out, or into a neighbour."""
        key, parent = spot.path[-1], spot.parent
        if isinstance(key, int) or key in ("apiVersion", "kind"):
            return None
        homes = [value for name, value in parent.items() if name != key]
        if len(spot.path) > 1:
            homes.append(Spot(spot.root, spot.path[:-1], parent, spot.schema).parent)
        if not (homes := [home for home in homes if isinstance(home, dict)]):
            return None
        self._rng.choice(homes)[key] = parent.pop(key)
        return "misplaced"

    def _thin(self, spot):
        """Drops many optional fields at once, so that the server's defaults come into play."""
        if not isinstance(spot.value, dict):
            return None
        required = spot.schema.node.get("required", ())
        dropped = [key for key in spot.value if key not in required and self._rng.random() < 0.5]
        for key in dropped:
            del spot.value[key]
        return f"loses {', '.join(dropped)}" if dropped else None

    def _invent(self, schema, path, depth=0):
        """A plausible value for a field: one seen elsewhere under its name, or one made from its schema."""
        rng, node = self._rng, schema.node
        seen = self._seen[field_name(path), isinstance(path[-1], int)]
        if seen and rng.random() < 0.6:
            return copy_of(schema.pruned(rng.choice(seen)))
        if node.get("enum") and rng.random() < 0.8:
            return rng.choice(node["enum"])
        match node.get("type"):
            case "boolean":
                return rng.random() < 0.5
            case "integer" | "number":
                return rng.choice([1, 2, 80, rng.choice(pools.INTEGERS)])
            case "array":
                size = rng.choice([0, 1, 1, 2]) if depth < 4 else 0
                return [self._invent(schema.child(0), (*path, 0), depth + 1) for _ in range(size)]
            case "object":
                chance = min(0.5, 2 / max(len(schema.fields), 1)) if depth < 4 else 0
                keys = [
                    key for key in schema.fields if key in node.get("required", ()) or rng.random() < chance
                ]
                if "additionalProperties" in node:
                    keys.append(rng.choice(["a", "cpu", str(pools.any_text(rng))]))
                return {key: self._invent(schema.child(key), (*path, key), depth + 1) for key in keys}
        if schema.name.endswith("Quantity"):
            return rng.choice(pools.QUANTITIES)
        if schema.name.endswith("Time"):
            return rng.choice(pools.TIMES)
        return rng.choice(["web", pools.text_like(rng, field_name(path), "web"), pools.any_text(rng)])
