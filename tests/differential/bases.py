"""The valid objects under testdata/objects, which the tester damages."""

import json
import re
from dataclasses import dataclass
from pathlib import Path

import yaml

OBJECTS = Path(__file__).resolve().parents[2] / "testdata" / "objects"


@dataclass
class Case:
    """A base object, with the changes made to it so far."""

    origin: str
    body: dict
    changes: tuple = ()

    @property
    def kind(self):
        return self.body["kind"]


class _Loader(getattr(yaml, "CSafeLoader", yaml.SafeLoader)):
    """Leaves dates and `=` as strings, as kubectl does."""


for _tag in ("timestamp", "value"):
    _Loader.add_constructor(f"tag:yaml.org,2002:{_tag}", _Loader.construct_yaml_str)


def copy_of(value):
    """A deep copy in which no two places share a node, as they would after a YAML alias."""
    return json.loads(json.dumps(value), parse_float=_as_kubectl_sends)


def _as_kubectl_sends(text):
    number = float(text)
    return int(number) if number.is_integer() and abs(number) < 2**63 else number


def load_bases(folder, pattern="", gated=False):
    """Those under gated/ are valid only with all feature gates on."""
    return [
        Case(str(path.relative_to(folder)), copy_of(body))
        for path in sorted(folder.rglob("*.yaml"))
        if re.search(pattern, str(path.relative_to(folder)))
        if gated or path.relative_to(folder).parts[0] != "gated"
        for body in yaml.load_all(path.read_text(), _Loader)
        if body
    ]
