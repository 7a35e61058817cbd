"""Pairs the texts of the server's warnings with kfast's findings, by the field that each is about."""

import re

RULES = {
    "deprecated-api",
    "deprecated-field",
    "deprecated-annotation",
    "deprecated-label",
    "duplicate-env",
    "duplicate-port",
    "duplicate-entry",
    "fractional-bytes",
    "ignored-field",
    "overlapping-paths",
    "nonstandard-address",
    "nonstandard-name",
    "doubtful-value",
}

# Most texts start with their field. These name none, or not as the manifest does.
FIELDS = [
    (r"\S+ \w+ is deprecated( in v|;|$)|Use v1\.$", r"apiVersion"),
    (r"\.metadata\.ownerReferences", r"metadata\.ownerReferences\.\d+"),
    (r'annotation "?([^" ]+)"? is deprecated', r"metadata\.annotations\.\1"),
    (r"volume .* overlapping paths", r".*volumes\.\d+\..*[pP]ath"),
    (r"volume .* has no sources", r".*projected\.sources\.\d+"),
    (r"unrecognized format", r".*\.format"),
    (r"tls: |x509: ", r"(data|stringData)\.tls\.(crt|key)"),
    (r"cannot use TZ", r"spec\.schedule"),
    (r"metadata\.name:", r"metadata\.(name|generateName)"),
    (r"metadata\.finalizers:", r"metadata\.finalizers\.\d+"),
    (r"scheduling\.nodeSelector:", r"scheduling\.nodeSelector\..*"),
    (r"spec\.addressType:", r"addressType"),
    (r"spec\.(clusterIP|podCIDR)s\[(\d)\]", r"spec\.\1(s\.\2)?"),
    (
        r"spec\.volumeClaimTemplates\[(\d+)\]\.(?:Spec\.)?resources\.(\w+)",
        r".*\.\1\.spec\.resources\.\2\.storage",
    ),
    # In a Pod, a request comes from the limit if it is not written.
    (r"(spec\.\w+)\[(\d+)\]\.resources\.requests\[(\S+)\]", r"\1\.\2\.resources\.requests(\.\3)?"),
]

# Those of admission plugins follow from what the cluster holds.
OF_ADMISSION = re.compile(r"would violate PodSecurity|existing pods in namespace|Validation failed for")

# The server's count of thousandths overflows, so that it takes a huge amount for a fraction.
OVERFLOW = re.compile(r'fractional byte value "(\d{16,}|\d+[PE]i?|\d{4,}Ti?|\d+e\d\d+|\d{7,}Gi?)"')

# The server sends no more once its warnings have this many characters.
MOST_CHARACTERS = 4096


def _dotted(field):
    return re.sub(r"\[(.*?)\]", r".\1", field)


def _field_pattern(text):
    for start, field in FIELDS:
        if match := re.match(start, text):
            return re.sub(r"\\(\d)", lambda number, match=match: re.escape(match[int(number[1])]), field)
    return re.escape(_dotted(re.split(r":? ", text)[0]))


def unmatched(texts, findings):
    """The texts without a finding, and the findings without a text."""
    missed, surplus = [], list(findings)
    for text in texts:
        pattern = re.compile(_field_pattern(text), re.IGNORECASE)
        if finding := next((one for one in surplus if pattern.fullmatch(_dotted(one["field"]))), None):
            surplus.remove(finding)
        elif not OF_ADMISSION.match(text) and not OVERFLOW.search(text):
            missed.append(text)
    if sum(map(len, texts)) >= MOST_CHARACTERS:
        return [], []
    # A real create is refused for it, and a dry run says nothing.
    return missed, [one for one in surplus if not one["field"].endswith(".nodePort")]
