"""Random CEL rules, and objects for them, over one schema that has a field of every type."""

import json
import re


def _text(**more):
    return {"type": "string", "maxLength": 24, **more}


def _list(items, order="atomic", *keys):
    keyed = {"x-kubernetes-list-map-keys": list(keys)} if keys else {}
    return {"type": "array", "maxItems": 4, "items": items, "x-kubernetes-list-type": order, **keyed}


def _item(key):
    fields = {key: _text(), "n": {"type": "integer"}, "note": _text(nullable=True)}
    return {"type": "object", "required": [key], "properties": fields}


PROPERTIES = {
    "n": {"type": "integer"},
    "x": {"type": "number"},
    "on": {"type": "boolean"},
    "s": _text(),
    "max-age": _text(),
    "namespace": _text(enum=["a", "bb"]),
    "either": {"x-kubernetes-int-or-string": True},
    "data": _text(format="byte"),
    "wait": _text(format="duration"),
    "when": {"type": "string", "format": "date-time"},
    "day": _text(format="date"),
    "ints": _list({"type": "integer"}),
    "reals": _list({"type": "number"}),
    "texts": _list(_text()),
    "tags": _list(_text(), "set"),
    "items": _list(_item("name"), "map", "name"),
    "spaces": _list(_item("namespace"), "map", "namespace"),
    "labels": {"type": "object", "maxProperties": 3, "additionalProperties": _text()},
    "free": {"type": "object", "x-kubernetes-preserve-unknown-fields": True},
    "any": {"x-kubernetes-preserve-unknown-fields": True},
}

WORDS = ["", "a", "b", "ab", "A-b", "a.b/c", " é ", "a-", "1", "-7", "1.5", "true", "50%", "a,b,,c", "YQ=="]
_SPACED = {
    "quantity": """1 0 1.0 1000m 1k 1.5k 1Ki 1.5Gi 1Pi 100Ti -2M 1e3 1e-3 12E 0.1 007 1K
        9223372036854775807""",
    "url": """https://a.b HTTP://u:p@h:80/p?x=1&x=2&y#f /a%20b //h/p a:b h://[::1]:8/ h://a:b
        h:///é /%zz h://h?a=b+c;d&%41=1 h://a#b h://h/a|b * x h://h:/ h://a@b@c/[x] 1h://a""",
    "ip": """1.2.3.4 0.0.0.0 127.0.0.9 224.0.0.1 169.254.0.1 ::1 :: ::1:2 FE80::1 ff02::1
        1:0:0:2::3 01.2.3.4""",
    "cidr": """1.2.3.4/8 1.0.0.0/9 0.0.0.0/0 ::/0 fe80::1/10 1.2.3.4/33 1.2.3.4/08
        ::ffff:1.2.3.4/120 ::1""",
    "semver": """1.2.3 1.10.0 1.2.3-a.1 1.2.3-a.b+c 1.2.3-2 v1.2 01.2.03 1 1.2-a 1.2.3-01 1.2.3+
        1.0.00-a 1..2""",
    "duration": """1h 90m 1.5s -1ms 0 1h0m0.25s 1d 2562047h""",
    "time": """2020-02-29T23:30:00Z 2021-07-01T00:00:00.5+02:00 1969-12-31T23:59:59Z
        2021-02-29T00:00:00Z""",
    "zone": """UTC Europe/Oslo -00:30 +05:45 America/New_York""",
}
TEXTS = {name: texts.split() for name, texts in _SPACED.items()} | {
    "word": WORDS,
    "pattern": ["^a", "[a-z]+", r"\d*", "(?i)a|b$", ".", "", r"\b", r"^\pL+$", "("],
}
FORMATS = [
    "dns1123Label",
    "dns1123Subdomain",
    "dns1035Label",
    "qualifiedName",
    "dns1123LabelPrefix",
    "dns1123SubdomainPrefix",
    "dns1035LabelPrefix",
    "labelValue",
    "uri",
    "uuid",
    "byte",
    "date",
    "datetime",
]

# For each type, its leaves and then its compound forms, in which <type> is a hole. <T> is any one type,
# and <text:pool> is a string from TEXTS.
GRAMMAR = {
    "bool": (
        "self.on ; true ; false ; has(self.s) ; has(self.labels.a) ; has(self.free) ; has(self.n)",
        """<T> == <T> ; <T> != <T> ; <T> == <T> ; <T> < <T> ; <T> >= <T> ; <int> <= <real> ; <uint> > <int> ;
        <bool> && <bool> ; <bool> || <bool> ; !<bool> ; <int> in <ints> ; <string> in <texts> ; <T> == null ;
        <string> in <map> ; <string>.contains(<string>) ; <string>.startsWith(<string>) ; <ints>.isSorted() ;
        <string>.matches(<text:pattern>) ; <ints>.all(i, i > <int>) ; <texts>.exists(t, t == <string>) ;
        <items>.exists_one(e, e.n < <int>) ; <map>.all(k, v, k < v) ; <items>.exists(i, e, has(e.note)) ;
        <optional>.hasValue() ; sets.contains(<texts>, <texts>) ; sets.equivalent(<ints>, <ints>) ;
        sets.intersects(<texts>, <texts>) ; isURL(<text:url>) ; isIP(<text:ip>) ; isCIDR(<text:cidr>) ;
        ip.isCanonical(<text:ip>) ; <ip>.isGlobalUnicast() ; <ip>.isLinkLocalUnicast() ; <ip>.isLoopback() ;
        <ip>.isLinkLocalMulticast() ; <ip>.isUnspecified() ; <cidr>.containsIP(<ip>) ; bool(<string>) ;
        <cidr>.containsCIDR(<text:cidr>) ; isQuantity(<text:quantity>) ; <quantity>.isInteger() ;
        <quantity>.isLessThan(<quantity>) ; isSemver(<text:semver>, <bool>) ; type(<dyn>) == string ;
        <semver>.isGreaterThan(<semver>) ; format.<format>().validate(<text:any>).hasValue() ;
        self.?ints.orValue([]) == <ints> ; self.?ints == self.?ints ; self.labels.all(k, v, v.matches(k)) ;
        self.spaces == self.spaces ; self.free == self.free ; self.items == self.items ; has(<dyn>.a)""",
    ),
    "int": (
        "self.n ; 0 ; 1 ; 2 ; -1 ; 3 ; 9223372036854775807",
        """<int> + <int> ; <int> - <int> ; <int> * <int> ; <int> / <int> ; <int> % <int> ; -<int> ;
        size(<T>) ; <string>.size() ; int(<T>) ; <ints>[<int>] ; <ints>.sum() ; <ints>.max() ;
        <texts>.indexOf(<string>) ; <string>.indexOf(<string>, <int>) ; <string>.lastIndexOf(<string>) ;
        <items>[<int>].n ; <ip>.family() ; <string>.lastIndexOf(<string>, <int>) ;
        <time>.getHours(<text:zone>) ; <time>.getDayOfYear() ; <time>.getDayOfWeek() ;
        <duration>.getMinutes() ; <duration>.getMilliseconds() ; sign(<quantity>) ; <quantity>.asInteger() ;
        <quantity>.compareTo(<quantity>) ; <semver>.patch() ; <cidr>.prefixLength() ;
        <semver>.compareTo(<semver>) ; <url>.getQuery().size()""",
    ),
    "uint": ("0u ; 1u ; 18446744073709551615u", "<uint> + <uint> ; <uint> - <uint> ; uint(<T>)"),
    "real": (
        "self.x ; 0.0 ; 1.5 ; -2.0 ; 1e19",
        """<real> + <real> ; <real> / <real> ; double(<T>) ; self.reals.sum() ; self.reals.min() ;
        <quantity>.asApproximateFloat()""",
    ),
    "string": (
        "self.s ; self.max__dash__age ; self.__namespace__ ; self.namespace ; <text:word> ; <text:word>",
        """<string> + <string> ; string(<T>) ; <string>.charAt(<int>) ; <string>.substring(<int>, <int>) ;
        <string>.replace(<string>, <string>) ; <string>.replace(<string>, <string>, <int>) ; <string>.trim() ;
        <string>.upperAscii() ; <texts>.join(<string>) ; <texts>.min() ; <map>[<string>] ; <map>.a ;
        <string>.find(<text:pattern>) ; <optional>.orValue(<string>) ; <optional>.value() ; <url>.getHost() ;
        '%s'.format([<T>]) ; '%d %x'.format([<int>, <T>]) ; '%.2f %e'.format([<real>, <real>]) ;
        strings.quote(<string>) ; <url>.getScheme() ; <url>.getHostname() ; <url>.getPort() ;
        <url>.getEscapedPath() ; <items>[<int>].note""",
    ),
    "bytes": ("self.data ; b'a' ; b'\\xff'", "bytes(<string>) ; <bytes> + <bytes>"),
    "duration": ("self.wait ; duration(<text:duration>)", "<duration> + <duration> ; <time> - <time>"),
    "time": ("self.when ; self.day ; timestamp(<text:time>)", "<time> - <duration> ; timestamp(<int>)"),
    "ints": (
        "self.ints ; [] ; [1, 2]",
        "[<int>, <int>] ; <ints> + <ints> ; <ints>.filter(i, i != <int>) ; <items>.map(e, has(e.n), e.n)",
    ),
    "texts": (
        "self.texts ; self.tags ; self.tags ; ['b', 'a']",
        """[<string>] ; <texts> + <texts> ; <string>.split(<string>) ; <string>.split(<string>, <int>) ;
        <string>.findAll(<text:pattern>) ; <texts>.map(t, t + <string>) ; [?<optional>, <string>] ;
        <ints>.transformList(i, v, string(i + v))""",
    ),
    "items": ("self.items", "<items> + <items> ; <items>.filter(e, e.name != <string>)"),
    "map": (
        "self.labels ; {} ; {'a': 'b'}",
        "{<string>: <string>} ; {?'a': <optional>} ; <map>.transformMap(k, v, k + v)",
    ),
    "optional": (
        "self.?s ; optional.none() ; self.?labels.a",
        """<map>[?<string>] ; <texts>[?<int>] ; optional.of(<string>) ; optional.ofNonZeroValue(<string>) ;
        <optional>.or(<optional>) ; <optional>.optMap(o, o + <string>) ; <items>[?<int>].note ;
        <optional>.optFlatMap(o, <map>[?o]) ; <texts>.last()""",
    ),
    "dyn": ("self.either ; self.either ; self.any ; self.nope ; null", "dyn(<T>)"),
    "quantity": ("quantity(<text:quantity>)", "<quantity>.add(<quantity>) ; <quantity>.sub(<int>)"),
    "url": ("url(<text:url>)", "url(<text:url>)"),
    "ip": ("ip(<text:ip>)", "<cidr>.ip()"),
    "cidr": ("cidr(<text:cidr>)", "<cidr>.masked()"),
    "semver": ("semver(<text:semver>)", "semver(<text:semver>, true)"),
}
_FORMS = {name: [[f.strip() for f in forms.split(" ;")] for forms in both] for name, both in GRAMMAR.items()}
_COMMON = ["int", "string", "real", "texts"] * 3 + list(GRAMMAR)
_HOLE = re.compile(r"<(\w+)(?::(\w+))?>")


def expression(rng, wanted, depth):
    """Mostly of the wanted type; now and then of another, which may not compile."""
    if rng.random() < 0.02:
        wanted = rng.choice(["dyn", "dyn", *GRAMMAR])
    leaves, compounds = _FORMS[wanted]
    form = rng.choice(compounds if depth > 0 else leaves)
    if depth > 0 and rng.random() < 0.05:
        form = f"<bool> ? <{wanted}> : <{wanted}>"
    any_type = rng.choice(_COMMON)

    def fill(hole):
        if hole[1] == "format":
            return rng.choice(FORMATS)
        if hole[1] == "text":
            return json.dumps(rng.choice(TEXTS.get(hole[2]) or rng.choice(list(TEXTS.values()))))
        inner = expression(rng, any_type if hole[1] == "T" else hole[1], rng.randrange(max(depth, 1)))
        return f"({inner})" if " " in inner or inner[0] in "-!" else inner

    return _HOLE.sub(fill, form)


def spec(rng):
    """A value that fits PROPERTIES, with some fields left out."""

    def some(choices):
        return [rng.choice(choices) for _ in range(rng.randrange(4))]

    def items(key, names):
        extras = [{}, {"n": 1}, {"n": 2, "note": "a"}, {"n": 0, "note": None}]
        return [{key: name, **rng.choice(extras)} for name in rng.sample(names, rng.randrange(3))]

    fields = {
        "n": rng.choice([0, 1, 2, -3]),
        "x": rng.choice([0, 1, 1.5, -1e7]),
        "on": rng.random() < 0.5,
        "s": rng.choice(WORDS),
        "max-age": rng.choice(WORDS),
        "namespace": rng.choice(["a", "bb"]),
        "either": rng.choice([1, "a", "50%"]),
        "data": rng.choice(["YQ==", "YWI=", "/w=="]),
        "wait": rng.choice(["1h", "90m", "1.5s", "1d", "2 weeks"]),
        "when": rng.choice(TEXTS["time"][:3]),
        "day": "2020-02-29",
        "ints": some([0, 1, 2]),
        "reals": some([1, 0.5]),
        "texts": some(WORDS[:4]),
        "tags": rng.sample(WORDS[:4], rng.randrange(4)),
        "items": items("name", WORDS[:4]),
        "spaces": items("namespace", WORDS[:4]),
        "labels": {key: rng.choice(WORDS[:4]) for key in some(WORDS[:4])},
        "free": rng.choice([{}, {"a": [1]}]),
        "any": 1,
    }
    return {name: value for name, value in fields.items() if rng.random() < 0.9}
