"""Values to put where they may not belong: near misses, edge cases and good ones, by theme."""

import base64
import re


def _words(text):
    return text.split()


def _dotted(length):
    return ("abcdefghi." * 40)[: length - 1] + "z"


NAMES = [
    *_words(
        "a A 1 0 web Web WEB web-1 web- -web web_1 _web web. .web web.v2 web..v2 web.-v2 a--b 1web 80 8080"
    ),
    *_words(". .. ..a a.. * a* a/b a/b/c /a a/ a:b a%b a=b a,b a+b a@b é 名前 None none default true null"),
    *_words("system-x system:x kube-system all ALL $(X) ${X} {{x}} <x>"),
    *["", " ", "a b", " web", "web ", "web\n", "a\tb"],
    *("a" * length for length in (15, 16, 52, 53, 58, 63, 64, 253, 254, 256, 257, 1025)),
    *(_dotted(length) for length in (63, 64, 250, 251, 253, 254)),
]
QUALIFIED = [
    *_words(
        "example.com/a example.com/A_b.c Example.com/a example.com/ /a example.com/a/b example.com/-a a_b/c"
    ),
    *_words(
        "kubernetes.io/a k8s.io/a x.kubernetes.io/a x.k8s.io/a example/a example.com./a example.com/a%20b"
    ),
    *["example.com/a b", "example.com/" + "a" * 63, "example.com/" + "a" * 64, _dotted(254) + "/a"],
]
HOSTS = [
    *_words("example.com example.com. Example.com *.example.com *.*.com a.*.com *example.com *. * localhost"),
    *_words("example.com:80 https://example.com a_b.example.com 10.0.0.1 010.0.0.1 1.2.3 ::1 a.b.c a.b"),
    "a" * 64 + ".example.com",
]
ADDRESSES = [
    *_words(
        "10.0.0.1 192.0.2.9 010.0.0.1 10.0.0.256 10.0.0 10.0.0.1.2 0.0.0.0 127.0.0.1 127.96.9.9 169.254.1.1"
    ),
    *_words(
        "224.0.0.1 224.0.1.1 255.255.255.255 :: ::1 2001:db8::1 2001:DB8::1 2001:db8:0:0::1 2001:0db8::1"
    ),
    *_words("fe80::1 fe80::1%eth0 ff02::1 ff05::1 ::ffff:10.0.0.1 [::1] 10.0.0.1:80 10.0.0.1/32 None a.com"),
    " 10.0.0.1",
]
RANGES = [
    *_words("0.0.0.0/0 10.0.0.0/8 10.0.0.0/16 10.1.0.0/24 10.1.2.3/16 10.0.0.0/33 10.0.0.0/08 010.0.0.0/8"),
    *_words("10.0.0.0/ 10.0.0.0 10.0.0.0/-1 10.0.0.0/+8 ::/0 2001:db8::/32 2001:db8::/64 2001:db8::1/64"),
    *_words("2001:DB8::/48 2001:db8::/129 ::ffff:10.0.0.0/104 192.0.2.0/24 10.0.0.0/8,10.1.0.0/16"),
    " 10.0.0.0/8 ",
]
PATHS = [
    *_words(
        "/ /a /a/ a a/b ./a ../a a/.. /a/.. /a/../b /a/./b /a/. //a /a//b /* /a/* /a* /*/a /a%2fb /a%2Fb"
    ),
    *_words(r"/A /a_b /a:b /a?b=c /a#b /(a|b) ..a /..a C:\a /dev/null /proc"),
    "/a b",
]
URLS = [
    *_words("https://a.example http://a.example HTTPS://a.example a.example https:// https:///a https:a //a"),
    *_words("https://u:p@a.example https://a.example?x=1 https://a.example? https://a.example#x"),
    *_words(
        "https://a.example:x https://a.example:99999 https://[::1]:1/ https://[::1 https://a.example/%zz"
    ),
    *["https://a b", "https://a.example/a b", " https://a.example"],
]
QUANTITIES = [
    *_words(
        "0 1 -1 +1 2 0.5 .5 5. 1m 100m 1500m 0.1m 1n 1u 1k 1K 1Ki 1ki 1Mi 2Mi 3Mi 1M 1MB 1Gi 1.5Gi -1Gi 1Gb"
    ),
    *_words("1Ti 1Ei 9Ei 1e3 1E3 1e-3 1e 1e30 1,5 Mi 1.2.3 50%"),
    *["1 Gi", " 1", 0, 1, -1, 0.5, 1000],
]
PERCENTAGES = [*_words("0% 1% 50% 100% 101% 200% -1% +5% 1.5% % 5%% 05% 5 0"), "5 %", 0, 1, -1, 100, 101]
DURATIONS = _words("0 0s 1s -1s 1.5h 1h30m 90m 1d 1w 10 s 1S 1ms 1us 9999999h P1D")
TIMES = [
    *_words(
        "2030-01-02T03:04:05Z 2030-01-02T03:04:05.000000Z 2030-01-02T03:04:05.1Z 2030-01-02T03:04:05+01:00"
    ),
    *_words("2030-01-02 2030-01-02T03:04:05 2030-02-30T00:00:00Z 2030-01-02T24:00:00Z 2030-01-02t03:04:05z"),
    "2030-01-02 03:04:05Z",
]
SCHEDULES = [
    *[
        "* * * * *",
        "* * * *",
        "* * * * * *",
        "60 * * * *",
        "* 24 * * *",
        "* * 0 * *",
        "* * * 13 *",
        "* * * * 7",
    ],
    *["*/0 * * * *", "5-1 * * * *", "1,2-5/2 ? * JAN mon-fri", "* * L * *", "TZ=UTC * * * * *", "0 0 31 2 *"],
    *["@daily", "@reboot", "@every 1h", "@every", "@Daily"],
]
RESOURCES = [
    *_words(
        "cpu CPU memory storage ephemeral-storage pods gpu hugepages-2Mi hugepages-x hugepages- services"
    ),
    *_words(
        "requests.cpu limits.memory requests.storage requests.hugepages-2Mi limits.hugepages-2Mi count/pods"
    ),
    *_words(
        "example.com/gpu requests.example.com/gpu kubernetes.io/gpu secrets deployments pods/log */* pods/*"
    ),
    "*/scale",
]
ENCODED = [
    *(
        base64.b64encode(text).decode()
        for text in (b"a", b"{}", b"[]", b"null", b'{"a":1}', b"{", b"1", b" ")
    ),
    *_words("YQ YQ= YQ=== Y Q-_= {} [] null"),
    "YW\nJj",
]
EXPRESSIONS = [
    *["true", "1", "'a'", "1 +", "a.b", "(true", "true &&", "1 == 1", "self", "object", "'a' == 1", "f(1)"],
    *["has(object.a)", "self == oldSelf", "null", "[1].all(x, x > 0)", "a = b", "true and true", "  "],
]
INTEGERS = [
    *[
        -(2**31) - 1,
        -(2**31),
        -1000,
        -2,
        -1,
        0,
        0,
        1,
        1,
        2,
        3,
        10,
        30,
        31,
        64,
        65,
        99,
        100,
        101,
        255,
        256,
        511,
    ],
    *[512, 599, 600, 1000, 1001, 3600, 10000, 10001, 30000, 32767, 32768, 65535, 65536, 86400, 86401, 100001],
    *[10**9, 10**9 + 1, 2**31 - 1, 2**31, 2**32, 2**32 + 1, 2**63 - 1],
]
OTHER_TYPES = [True, False, 0, 1, 1.5, "text", "1", "true", [], ["a"], [1], [{}], [None], {}, {"a": "b"}]

# Each theme, with the look of a "key=value" that suits it.
THEMES = [
    (r"=[\d.]+/\d+$|=[\da-f:]+/\d+$", RANGES),
    (r"=(\d+\.){3}\d+$|=[\da-f]*:[\da-f]*:[\da-f:]*$|IPs?=", ADDRESSES),
    (r"=https?://", URLS),
    (r"=/|[pP]ath=|[dD]irectory=", PATHS),
    (r"=\d+%$|^max(Surge|Unavailable)=|^minAvailable=", PERCENTAGES),
    (r"=[\d.]+([mkMGT]i?)?$", QUANTITIES),
    (r"=(\d+[hms])+$", DURATIONS),
    (r"=\d{4}-\d\d-\d\d", TIMES),
    (r"^schedule=", SCHEDULES),
    (r"^resources?=|[=.](cpu|memory|storage|pods)$|hugepages|gpu", RESOURCES),
    (r"=[\w.-]+/[\w./-]+$|[kK]ey=", QUALIFIED),
    (r"=[*\w-]+(\.[\w-]+)+$|[hH]ost", HOSTS),
    (r"=[A-Za-z\d+/]{3,}=+$|^caBundle=|^\.docker", ENCODED),
    (r"[eE]xpression=|^rule=", EXPRESSIONS),
    (r"", NAMES),
]


def any_text(rng):
    return rng.choice(rng.choice(THEMES)[1])


def text_like(rng, key, text):
    """A value from a theme that suits `text` under `key`."""
    suited = [pool for look, pool in THEMES if re.search(look, f"{key}={text}")]
    return rng.choice(suited[0] if rng.random() < 0.5 else rng.choice(suited))


def mistyped(rng, text):
    at = rng.randrange(len(text) + 1)
    character = rng.choice("-_./: *%@A0=,é")
    return rng.choice(
        [
            *(text.lower(), text.upper(), text.capitalize(), text[:1].swapcase() + text[1:], text + "s"),
            *(text[:at] + text[at + 1 :], text[:at] + character + text[at:], text[:at]),
            *(text + character, character + text, text * 2, (text * 70)[:64]),
        ]
    )
