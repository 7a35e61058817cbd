"""Random schemas for CRDs, most of them valid, and random values that nearly fit them."""

KEYS = ["a", "b", "c", "kind", "apiVersion", "metadata"]
# What a server makes of a bound beyond 64 bits depends on its processor.
BOUNDS = [0, 1, 2, 3, -1, 6, 65, 0.5, 1.5, -0.5, 0.3, 0.7, 2.1, 0.07, 2.0000000001, 2**31, 2**53 + 1]
NUMBERS = [*BOUNDS, 1e19]
WORDS = ["", "a", "A", "ab", "abc", "é", "éé", "10.0.0.1", "2030-01-02", "v1", "a/b/c"]
PATTERNS = [
    "^a",
    "b$",
    "^.$",
    r"\d",
    r"^\pL+$",
    "(?i)a",
    "(?<x>a)",
    "",
    "(",
    "(?=a)",
    r"\C",
    r"\u0041",
    "[[:alpha:]]",
    r"a\Z",
]
UUID = "0f8fad5b-d9cb-{}69f-a165-70867728950e"
FORMATS = {
    "bsonobjectid": ["65a1b2c3d4e5f60718293a4b"],
    "byte": ["a2Zhc3Q=", "YQ==", "+/+/"],
    "cidr": ["10.0.0.0/8", "2001:db8::/32", "::ffff:1.2.3.4/100"],
    "creditcard": ["4111 1111 1111 1111", "378282246310005", "30569309025904", "3530111333300000"],
    "date": ["2030-01-02", "2028-02-29"],
    "date-time": ["2030-01-02T15:04:05Z", "2030-12-31t23:59:59.5+01:00"],
    "duration": ["1h30m", "3 days", "1.5s", "2 wk 1d", "0", "5µs"],
    "email": ["ada@example.com", "Ada L. <a.b@c>", '"a b"@c', "a@b (c)", "g: a@b;", "a@[10.0.0.1]"],
    "hexcolor": ["#ff8800", "f80"],
    "hostname": ["www.example.com", "a-b", "my-host", "host", "a.b-c.d1", "é.ex", "1.2.3.4"],
    "ipv4": ["192.0.2.1", "::ffff:1.2.3.4"],
    "ipv6": ["2001:db8::1", "::", "1:2:3:4:5:6:7:8", "::ffff:1.2.3.4"],
    "isbn": ["0-306-40615-2", "978-0-306-40615-7"],
    "isbn10": ["080442957X"],
    "isbn13": ["978 0306406157"],
    "mac": ["02:00:5e:10:00:01", "02-00-5e-10-00-00-00-01", "0200.5e10.0001"],
    "rgbcolor": ["rgb(255,136,0)", "rgb( 1 , 20 , 3 )"],
    "ssn": ["000-12-3456", "000 12 3456", "000123456"],
    "uri": ["https://u:p@example.com:8443/a%20b?c#d", "/a", "mailto:a", "http://[::1]/", "*"],
    "uuid": [UUID.format(1), UUID.format(1).replace("-", "")],
    **{f"uuid{version}": [UUID.format(version)] for version in (3, 4, 5)},
}
OTHER_FORMATS = ["int32", "int64", "float", "double", "password", "k8s-short-name", "other"]
METADATA = [
    {},
    None,
    {"name": "a"},
    {"name": "a/b"},
    {"name": 1},
    {"other": 1},
    {"labels": {"a": None}},
    {"labels": {"-": ""}},
    {"namespace": "A"},
    {"generateName": ".."},
    {"generateName": "%"},
    {"creationTimestamp": None},
    {"finalizers": [""]},
    {"managedFields": [{}]},
    {"managedFields": [{"operation": "Apply", "fieldsType": "x"}]},
    {"managedFields": [{"operation": "Update"}]},
    "a",
    [],
]
TYPES = [
    "object",
    "object",
    "array",
    "array",
    "string",
    "integer",
    "number",
    "boolean",
    "int-or-string",
    "any",
]


def edited(rng, text):
    for _ in range(rng.choice([0, 1, 1, 1, 2, 3])):
        at = rng.randrange(len(text) + 1)
        insert = rng.choice(["", text[at - 1 : at], rng.choice("0019afxzTZ-.:/@ %+_<>,=\n\té")])
        text = text[:at] + insert + text[at + rng.choice([0, 1, 1, 3]) :]
    return text


def _some(rng, items, most=2):
    return rng.sample(items, rng.randint(1, most))


def _narrowing(rng, kind, shape, depth):
    """One keyword that narrows down the values of `shape`."""
    small = rng.randint(0, 3)
    ways = {
        "string": [
            {"minLength": small},
            {"maxLength": small},
            {"pattern": rng.choice(PATTERNS)},
            {"format": rng.choice([*FORMATS, *OTHER_FORMATS])},
        ],
        "number": [{key: rng.choice(BOUNDS)} for key in ("minimum", "maximum", "multipleOf")]
        + [
            {"minimum": rng.choice(BOUNDS), "exclusiveMinimum": True},
            {"maximum": rng.choice(BOUNDS), "exclusiveMaximum": True},
        ]
        + [{"format": rng.choice(OTHER_FORMATS)}],
        "array": [{"minItems": small}, {"maxItems": small}],
        "object": [
            {"minProperties": small},
            {"maxProperties": small},
            *[{"required": _some(rng, KEYS[:3])}] * 2,
        ],
    }
    kind = "number" if kind == "integer" else kind
    draw = rng.random()
    if draw < 0.1:
        return {"enum": [value(rng, shape, 1) for _ in range(3)]}
    if draw < 0.3 and depth > 0:
        keyword = rng.choice(["allOf", "anyOf", "oneOf", "not"])
        branches = [_branch(rng, shape, depth - 1) for _ in range(rng.randint(1, 3))]
        return {keyword: branches[0] if keyword == "not" else branches}
    return rng.choice(ways[kind if kind in ways and draw < 0.95 else rng.choice(list(ways))])


def _branch(rng, shape, depth):
    branch = _narrowing(rng, shape.get("type"), shape, depth)
    if shape.get("properties") and rng.random() < 0.5:
        key = rng.choice(list(shape["properties"]))
        branch = {**branch, "properties": {key: _branch(rng, shape["properties"][key], depth)}}
    if "items" in shape and rng.random() < 0.5:
        branch = {**branch, "items": _branch(rng, shape["items"], depth)}
    return branch


def _object(rng, depth):
    node = {"type": "object"}
    if rng.random() < 0.25:
        return {**node, "additionalProperties": rng.choice([True, False, *[schema(rng, depth - 1)] * 4])}
    node["properties"] = {key: schema(rng, depth - 1) for key in _some(rng, KEYS[:3], 3)}
    if rng.random() < 0.2:
        node["x-kubernetes-embedded-resource"] = True
        name = {"type": "object", "properties": {"name": _finished(rng, {"type": "string"}, 0)}}
        for key in _some(rng, KEYS[3:]) if rng.random() < 0.6 else ():
            node["properties"][key] = _finished(rng, name if key == "metadata" else {"type": "string"}, 0)
    return node


def _array(rng, depth):
    list_type = rng.choice([None, "atomic", "set", "map", "map"])
    items = _object(rng, depth) if list_type == "map" else schema(rng, depth - 1)
    node = {"type": "array", "items": items, **({"x-kubernetes-list-type": list_type} if list_type else {})}
    if list_type == "map":
        node["x-kubernetes-list-map-keys"] = items["required"] = keys = _some(rng, KEYS[:3])
        items.pop("additionalProperties", None)
        items.setdefault("properties", {}).update({key: schema(rng, 0) for key in keys})
    elif list_type == "set" and items.get("type") == "object":
        items["x-kubernetes-map-type"] = "atomic"
    return node


def _finished(rng, node, depth):
    for _ in range(rng.choice([0, 0, 1, 1, 2])):
        node = {**node, **_narrowing(rng, node.get("type"), node, min(depth + 1, 2))}
    for keyword, chance in (("nullable", 0.12), ("x-kubernetes-preserve-unknown-fields", 0.08)):
        if rng.random() < chance:
            node[keyword] = True
    if rng.random() < 0.15:
        node["default"] = value(rng, node)
    return node


def schema(rng, depth, kind=None):
    kind = kind or rng.choice(TYPES if depth > 0 else TYPES[4:])
    untyped = {"int-or-string": "x-kubernetes-int-or-string", "any": "x-kubernetes-preserve-unknown-fields"}
    if kind in untyped:
        return _finished(rng, {untyped[kind]: True}, depth)
    maker = {"object": _object, "array": _array}.get(kind)
    return _finished(rng, maker(rng, depth) if maker else {"type": kind}, depth)


def value(rng, node, depth=4):
    node = node if isinstance(node, dict) else {}
    kind = node.get("type")
    if rng.random() < 0.06:
        return None
    if node.get("enum") and rng.random() < 0.6:
        return rng.choice(node["enum"])
    if kind not in TYPES or rng.random() < 0.05:
        kind = rng.choice(["string", "integer"] * 3 + TYPES[: 8 if depth > 0 else 0])
    if kind == "array":
        return [value(rng, node.get("items"), depth - 1) for _ in range(rng.randint(0, 3))]
    if kind == "object":
        return _map(rng, node, depth)
    if kind == "string":
        return (
            edited(rng, rng.choice(FORMATS[node["format"]]))
            if node.get("format") in FORMATS
            else rng.choice(WORDS)
        )
    return (
        rng.random() < 0.5
        if kind == "boolean"
        else rng.choice(NUMBERS[:7] if kind == "integer" and rng.random() < 0.9 else NUMBERS)
    )


def _map(rng, node, depth):
    properties = node.get("properties", {})
    keys = [key for key in KEYS if rng.random() < (0.8 if key in properties else 0.02 if properties else 0.2)]
    made = {key: value(rng, properties.get(key, node.get("additionalProperties")), depth - 1) for key in keys}
    if node.get("x-kubernetes-embedded-resource"):
        head = {"apiVersion": "v1", "kind": "Thing", "metadata": rng.choice(METADATA)}
        made.update({key: usual for key, usual in head.items() if rng.random() < 0.85})
    return made
