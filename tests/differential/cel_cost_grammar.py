"""Random CEL rules whose cost hangs on their schema: nested loops over fields with all sorts of bounds."""

import copy
import json
import re

import cel_grammar

# Each gives a bool. BODY may read the item as ITEM, and KEY is the other variable, if there are two.
LOOPS = [
    *["OVER.all(ITEM, BODY)", "OVER.exists(ITEM, BODY)", "OVER.exists_one(ITEM, BODY)"] * 2,
    "OVER.filter(ITEM, BODY).size() > 0",
    "OVER.map(ITEM, BODY).all(b, b)",
    "true in OVER.map(ITEM, BODY, BODY)",
    "OVER.filter(ITEM, BODY).all(ITEM, BODY)",
    "OVER.map(ITEM, ITEM).exists(ITEM, BODY)",
    "(OVER + OVER).all(ITEM, BODY)",
    "OVER.all(ITEM, BODY) == true",
    "dyn(OVER).all(ITEM, BODY)",
    "[OVER[0]].all(ITEM, BODY)",
    "OVER[?0].optMap(ITEM, BODY).orValue(true)",
    "OVER[?0].optFlatMap(ITEM, optional.of(BODY)) == optional.of(true)",
]
PAIR_LOOPS = [
    "OVER.all(KEY, ITEM, BODY)",
    "OVER.exists(KEY, ITEM, KEY == KEY && BODY)",
    "OVER.existsOne(KEY, ITEM, BODY)",
    "OVER.transformList(KEY, ITEM, BODY).size() > 0",
    "OVER.transformMap(KEY, ITEM, BODY, ITEM).all(KEY, ITEM, BODY)",
    "OVER.transformMapEntry(KEY, ITEM, {KEY: BODY}).size() > 0",
]
_FIELD = re.compile(r"self(?=\.\??\w)")
_ON_ONE_FIELD = [
    ("either", "type(self) == string ? self.matches('^[0-9]+%$') : self > 0"),
    ("s", "self.split(',').all(p, p.size() < 9) && self == self.lowerAscii()"),
    ("s", "self.replace('ab', 'cde').contains(self)"),
    ("texts", "self.filter(t, t != '').all(t, t.startsWith(t))"),
    ("texts", "self.all(a, self.exists_one(b, a == b))"),
    ("labels", "self.all(k, k.matches('a') && self[k].matches('a'))"),
    ("when", "self == self"),
]
# What the grammar of rules seldom or never makes, since it gives most parsers constants.
_RARE = """
    isIP(self.s) ; isCIDR(self.s) ; isQuantity(self.s) ; isURL(self.s) ; isSemver(self.s, true) ;
    ip.isCanonical(self.s) ; ip(self.s) == ip(self.s) ; ip(self.s) != ip('::') ;
    cidr(self.s) == cidr(self.s) ; cidr(self.s).containsIP(self.s) ; cidr(self.s).containsCIDR(self.s) ;
    cidr(self.s).ip().family() == 4 ; cidr(self.s).containsCIDR(cidr(self.s)) ;
    cidr(self.s).containsIP(self.either) ; url(self.s) == url(self.s) ; url(self.s) != url('/a') ;
    url(self.s).getHost() == self.s ; quantity(self.s) == quantity(self.s) ;
    semver(self.s) == semver(self.s) ; format.uri() == format.uri() ;
    format.named(self.s).value().validate(self.s).hasValue() ; self.either.contains(self.s) ;
    self.either + self.either == self.either ; string(self.either).contains('a') ; self.s in self.either ;
    self.either.indexOf('a') > 0 ; self.either.join(self.s).contains('a') ; self.either < self.either ;
    self.either.all(e, e == e) ; matches(self.s, self.s) ; self.s.matches(self.s) ;
    self.s.find(self.s) == '' ; self.s.split(',', 3).all(p, true) ;
    self.s.split(',', self.n).all(p, true) ; self.s.split(',', -1).all(p, true) ;
    self.s.replace('', 'ab').contains('a') ; self.s.replace('abc', 'd').contains('a') ;
    self.s.replace('ab' + 'c', self.s).contains('a') ;
    self.s.replace('abc'.replace('b', 'dd'), self.s).contains('a') ; self.texts.join('--').contains('a') ;
    self.s.replace(self.on ? 'ab' : 'abc', 'wxyz').contains('a') ; self.texts.isSorted() ;
    ['a', self.s].isSorted() ; ['a', self.s][0].contains('a') ; {'a': self.s}['a'].contains('a') ;
    {self.s: 1}.all(k, k.contains('a')) ; self.texts.map(t, t + t)[0].contains('a') ;
    string(bytes(self.s)).contains('a') ; strings.quote(self.s).contains('a') ;
    'and %s'.format([self.s]) == 'a' ; self.when == self.when ; self.day != self.day ;
    self.wait == self.wait ; self.?n == self.?n ; self.namespace.contains('a') ;
    self.__namespace__.contains('a') ; self.labels.a == self.s ;
    self.?s.optMap(o, o.contains('a')).hasValue() ; self.?n.optMap(o, o == o) == optional.of(true) ;
    self.?items[0].name.value().contains('a') ; self.texts.first().hasValue() ; dyn(self.s).contains('a') ;
    [self.?s].unwrapOpt().size() > 0 ; type(self.s) == type(self.s) ; self.data + self.data < self.data
"""
RARE_FORMS = [form.strip() for form in _RARE.split(" ;")]


def _fields(text, rng):
    """The properties that `text` names, with random bounds."""
    names = set(re.findall(r"\w+", text.replace("__dash__", "_").replace("__", "")))
    return {
        name: _rebound(copy.deepcopy(schema), rng)
        for name, schema in cel_grammar.PROPERTIES.items()
        if name.replace("-", "_") in names
    }


def _rebound(schema, rng):
    keyword = {"array": "maxItems", "string": "maxLength", None: "maxLength"}.get(schema.get("type"))
    if "additionalProperties" in schema:
        keyword = "maxProperties"
    if keyword and "x-kubernetes-preserve-unknown-fields" not in schema:
        schema.pop(keyword, None)
        if rng.random() < 0.93:
            schema[keyword] = rng.choice([0, 1, 2, 3, 5, 7, 16] if keyword != "maxLength" else range(300))
    for child in (
        schema.get("items"),
        schema.get("additionalProperties"),
        *schema.get("properties", {}).values(),
    ):
        if child:
            _rebound(child, rng)
    return schema


def _record(text, rng, depth):
    """An object with the fields that `text` names, and more of its kind in `child`, `rows` and `table`."""
    properties = _fields(text, rng)
    for name in ("child", "rows", "table"):
        if depth > 0 and f".{name}" in text:
            inner = _record(text, rng, depth - 1)
            properties[name] = {
                "child": inner,
                "rows": {"type": "array", "items": inner, "maxItems": rng.randint(1, 9)},
                "table": {
                    "type": "object",
                    "additionalProperties": inner,
                    "maxProperties": rng.randint(1, 9),
                },
            }[name]
            if rng.random() < 0.05:
                properties[name].pop("maxItems", properties[name].pop("maxProperties", None))
    plain = [name for name in properties if name in ("n", "x", "on")]
    for name in plain:
        if rng.random() < 0.3:
            properties[name]["default"] = True if name == "on" else 1
    required = [name for name in properties if rng.random() < 0.4]
    return {"type": "object", "properties": properties, "required": required}


class _Writer:
    """`records` are the paths to objects that are in scope, each with how deep it lies."""

    DEEPEST = 3

    def __init__(self, rng, has_pair_loops):
        self.rng, self.has_pair_loops, self.depth, self.variables = rng, has_pair_loops, 0, 0

    def record(self, records, room=0):
        fitting = [each for each in records if each[1] + room <= self.DEEPEST]
        path, depth = self.rng.choice([fitting[-1], *fitting])
        while depth + room < self.DEEPEST and self.rng.random() < 0.25:
            path, depth = path + self.rng.choice([".child", ".child", ".rows[0]", ".table['a']"]), depth + 1
        self.depth = max(self.depth, depth + room)
        return path, depth

    def plain(self, kind, records, texts):
        text = cel_grammar.expression(self.rng, kind, self.rng.randint(1, 3))
        if kind == "bool" and self.rng.random() < 0.25:
            text = self.rng.choice(RARE_FORMS)
        if texts:
            text = re.sub(r'self\.s\b|"a?b?"', lambda old: self.rng.choice([*texts, old[0]]), text)
        return _FIELD.sub(lambda _: self.record(records)[0], text)

    def condition(self, loops, records, texts=()):
        if loops == 0:
            return f"({self.plain('bool', records, texts)})"
        self.variables += 1
        item, key = f"v{self.variables}", f"k{self.variables}"
        field = self.rng.choice(["rows", "rows", "texts", "table", "labels"])
        path, depth = self.record(records, room=int(field in ("rows", "table")))
        over, form = f"{path}.{field}", self.rng.choice(LOOPS)
        is_map, value = field in ("table", "labels"), item
        if self.has_pair_loops and self.rng.random() < 0.25:
            form, texts = self.rng.choice(PAIR_LOOPS), [*texts, key] if is_map else texts
        elif is_map:
            form, texts, value = self.rng.choice(LOOPS[:8]), [*texts, item], f"{over}[{item}]"
        if field in ("rows", "table"):
            records = [*records, (value, depth + 1)]
        else:
            texts = [*texts, value]
        form = form.replace("OVER", over).replace("ITEM", item).replace("KEY", key)
        return re.sub("BODY", lambda _: self.condition(loops - 1, records, texts), form)


def _on_a_resource(rng):
    names = {
        name: _rebound({"type": "string"}, rng) for name in ("name", "generateName") if rng.random() < 0.8
    }
    properties = {
        name: _rebound({"type": "string"}, rng) for name in ("apiVersion", "kind") if rng.random() < 0.8
    }
    properties["metadata"] = {"type": "object", "properties": names}
    required = [name for name in properties if rng.random() < 0.5]
    schema = {"type": "object", "x-kubernetes-embedded-resource": True, "properties": properties}
    field = rng.choice(["kind", "apiVersion", "metadata.name", "metadata.generateName"])
    return {**schema, "required": required}, {"rule": f"self.{field}.contains('a')"}


def schema_and_rule(rng, has_pair_loops):
    """A schema, and a rule for it that most likely compiles."""
    choice = rng.random()
    if choice < 0.03:
        return _on_a_resource(rng)
    if choice < 0.08:
        name, text = rng.choice(_ON_ONE_FIELD)
        return _fields(name, rng)[name], {"rule": text}
    writer = _Writer(rng, has_pair_loops)
    rule = {"rule": writer.condition(rng.choice([0, 0, 1, 1, 2, 3]), [("self", 0)])}
    if choice < 0.18:
        rule["messageExpression"] = writer.plain("string", [("self", 0)], ())
    elif choice < 0.24:
        start = rng.choice(["oldSelf", "oldSelf.value()", "oldSelf.orValue(self)"])
        rule["rule"] = re.sub(r"self(?=\.)", lambda _: rng.choice(["self", start]), rule["rule"])
        if start != "oldSelf" and "oldSelf" in rule["rule"]:
            rule["optionalOldSelf"] = True
    return _record(json.dumps(rule), rng, writer.depth), rule


_DEVICE_FIELDS = {
    "s": [
        "device.driver",
        "device.attributes['a'].b",
        "device.attributes['a']['b']",
        "device.attributes.a.b",
    ],
    "n": ["device.attributes['a'].n", "device.capacity['a'].b.asInteger()", "device.attributes.size()"],
    "on": ["device.attributes['a'].on", "device.capacity['a']['b'] == quantity('1')"],
}
_DEVICE_LOOPS = [
    "BODY",
    "device.attributes.all(d, d.contains(d) && BODY)",
    "device.attributes['a'].exists(k, v, k.contains(v) && BODY)",
    "device.capacity.all(d, device.capacity[d].all(k, k.contains(d) && BODY))",
    "cel.bind(a, device.attributes['a'], a.b.contains(a['c']) && BODY)",
    "cel.bind(l, [device.driver, 'abc'], l.all(t, t.contains(l[0]) && BODY))",
    "cel.bind(t, device.driver + 'a', t + t).contains('a') && BODY",
]


def device_selector(rng):
    def field(match):
        return rng.choice(_DEVICE_FIELDS[match[1]])

    while "self" in (body := re.sub(r"self\.(s|n|on)\b", field, cel_grammar.expression(rng, "bool", 2))):
        pass
    return rng.choice(_DEVICE_LOOPS).replace("BODY", f"({body})")
