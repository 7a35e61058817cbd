"""Objects that try every field of the built-in types, for the comparison of defaults."""

from bases import Case, copy_of
from mutations import show_path, walk

ZEROS = {"string": "", "boolean": False, "integer": 0, "number": 0, "array": [], "object": {}}
NAMED_ZEROS = {
    "Quantity": 0,
    "IntOrString": 0,
    "Time": "0001-01-01T00:00:00Z",
    "MicroTime": "0001-01-01T00:00:00.000000Z",
}
SUFFIXES = ["", "", "n", "u", "m", "m", "k", "M", "G", "Ki", "Mi", "Gi", "Ti", "e3", "E-2", "e0"]
NUMBERS = [
    "0",
    "1",
    "8",
    "100",
    "1000",
    "1024",
    "2000",
    "1500",
    "007",
    "+2",
    "-3",
    "0.5",
    ".25",
    "1.250",
    "1.000",
    "2.",
    "0.0001",
]
IMAGE_PARTS = [
    ["", "", "", "localhost/", "Host/", "a.b:5000/", "a_b.c/", "[::1]:5/", "a:/", "-a.b/", "/"],
    [
        "a",
        "a",
        "a/b",
        "a--b",
        "a__b.c",
        "a___b",
        "a.-b",
        "A",
        "a/",
        "",
        "f" * 64,
        "x" * 247,
        "x" * 248,
        "x" * 256,
    ],
    ["", "", ":latest", ":latest", ":1", ":"],
    ["", "", "", "@sha256:" + "a" * 64, "@sha256:abc", "@"],
]


def type_name(schema):
    return schema.name.rpartition(".")[2]


def zero_of(schema):
    return NAMED_ZEROS.get(type_name(schema), ZEROS.get(schema.node.get("type")))


def zeroed_fields(bases, schemas):
    """Each field of each type that a base has, once for each kind: zero, null, and left out."""
    seen = set()
    for base, root in zip(bases, schemas, strict=True):
        for path, value in walk(base.body):
            schema = root.at(path)
            for field in schema.fields if isinstance(value, dict) else ():
                key = (base.kind, schema.name or path, field, field in value)
                if key in seen or (not path and field in ("apiVersion", "kind")):
                    continue
                seen.add(key)
                zero = zero_of(schema.child(field))
                for change in [{field: zero}, *([{field: None}, {}] if field in value else [])]:
                    other = {name: inner for name, inner in value.items() if name != field} | change
                    yield Case(
                        base.origin,
                        replaced(base.body, path, other),
                        (f"{show_path((*path, field))} {change}",),
                    )


def replaced(value, path, other):
    if not path:
        return other
    copy = value.copy()
    copy[path[0]] = replaced(value[path[0]], path[1:], other)
    return copy


def filled_types(rng, head, root):
    """For each type within a kind: with no fields, all zero, all null, and at random. Few are valid."""
    seen, places = set(), [((), root)]
    for path, schema in places:
        if schema.fields and schema.name not in seen:
            seen.add(schema.name)
            places += [((*path, field), schema.child(field)) for field in schema.fields]
            zeros = {field: zero_of(schema.child(field)) for field in schema.fields}
            for filling in ({}, zeros, dict.fromkeys(zeros), any_value(rng, schema, "", 3)):
                for step in reversed(path):
                    filling = [filling] if step == 0 else {step: filling}
                yield Case(head.origin, copy_of({**filling, **head.body}), (show_path(path),))
        elif "items" in schema.node or "additionalProperties" in schema.node:
            step = 0 if "items" in schema.node else "key"
            places.append(((*path, step), schema.child(step)))


def any_value(rng, schema, field, depth):
    def inner(step):
        draw, child = rng.random(), schema.child(step)
        if draw < 0.1:
            return None
        return zero_of(child) if draw < 0.25 or depth == 0 else any_value(rng, child, step, depth - 1)

    if schema.fields:
        return {name: inner(name) for name in schema.fields if rng.random() < 0.5}
    if "items" in schema.node:
        return [inner(0) for _ in range(rng.randint(1, 2))]
    if "additionalProperties" in schema.node:
        return {key: inner(key) for key in rng.sample(["cpu", "memory", "hugepages-2Mi", "a.b/c"], 2)}
    return rng.choice(schema.node.get("enum") or scalars(rng, schema, field))


def scalars(rng, schema, field):
    if field in ("image", "reference"):
        return ["".join(map(rng.choice, IMAGE_PARTS))]
    by_name = {
        "Quantity": [rng.choice(NUMBERS) + rng.choice(SUFFIXES)] * 4
        + [rng.choice([3, 1000, 0.5, 1.125, 1e-7])],
        "IntOrString": [1, "", "25%"],
        "Time": ["2030-01-02T03:04:05Z", "2030-01-01T00:04:05.678+01:30"],
        "MicroTime": ["2030-01-01T00:04:05.678000+01:30"],
    }
    by_type = {
        "string": ["eA==", "eB==", "eHl6\neHk=\n"]
        if schema.node.get("format") == "byte"
        else ["a", "b", "User", "Container"],
        "boolean": [True],
        "integer": [-1, 1, 80],
        "number": [1.5],
    }
    return by_name.get(type_name(schema)) or by_type.get(schema.node.get("type"), [{"a": None}])
