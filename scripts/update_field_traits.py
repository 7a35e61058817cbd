#!/usr/bin/python3
"""Writes src/defaults/field_traits.inc again, from the API server of each built-in version.

scripts/update_field_traits.py

Whether the server keeps a `false` or writes a `null` depends on the Go field: is it a pointer, is it
`omitempty`? The schemas tell only part of that. The rest is in the type descriptions that every Go program
carries for reflection. Needs readelf, and a 64-bit little-endian Linux build of the server.
"""

import json
import re
import struct
import subprocess
import sys
from collections import defaultdict
from pathlib import Path

TOP = Path(__file__).resolve().parents[1]
sys.path.insert(0, str(TOP / "scripts" / "lib"))

from kubernetes_tools import DEFAULT_VERSION, find_tool  # noqa: E402

POINTER, SLICE, STRING, STRUCT = 22, 23, 24, 25  # Go's reflect.Kind
Field = tuple[int, list[str]]  # Its kind, and the options of its JSON tag.


class GoProgram:
    """The offsets below are those of Go's internal/abi."""

    def __init__(self, path: Path) -> None:
        self._bytes = path.read_bytes()
        listing = subprocess.run(["readelf", "-SW", path], capture_output=True, text=True, check=True).stdout
        sections = {
            name: [int(number, 16) for number in numbers]
            for name, *numbers in re.findall(r"\] (\S+)\s+\S+\s+(\w{16}) (\w+) (\w+)", listing)
        }
        is_plain = ".typelink" in sections
        self._types, offset, _ = sections[".rodata" if is_plain else ".data.rel.ro"]
        self._shift = self._types - offset
        _, start, size = sections[".typelink" if is_plain else ".data.rel.ro.typelink"]
        self._links = [link for (link,) in struct.iter_unpack("<i", self._bytes[start : start + size])]

    def structs(self) -> dict[str, dict[str, Field]]:
        """By the name of their OpenAPI definition."""
        found = {}
        for pointer in (self._types + link for link in self._links):
            if self._kind(pointer) != POINTER:
                continue
            target = self._read("Q", pointer + 48)
            if self._kind(target) == STRUCT and self._read("B", target + 20) & 1:
                package = self._name(self._types + self._read("i", target + 80))[0]
                name = self._name(self._types + self._read("i", target + 40))[0].rpartition(".")[2]
                package = package.replace("k8s.io/", "io.k8s.").replace("/", ".")
                found[f"{package}.{name}"] = self._fields(target)
        return found

    def _fields(self, parent: int) -> dict[str, Field]:
        fields = {}
        for index in range(self._read("Q", parent + 64)):
            field = self._read("Q", parent + 56) + 24 * index
            field_type = self._read("Q", field + 8)
            if tag := re.search(r'json:"([^"]*)"', self._name(self._read("Q", field))[1]):
                name, *options = tag[1].split(",")
                if name:
                    fields[name] = (self._kind(field_type), options)
                elif self._kind(field_type) == STRUCT:
                    fields |= self._fields(field_type)
        return fields

    def _read(self, code: str, address: int) -> int:
        return int(struct.unpack_from(f"<{code}", self._bytes, address - self._shift)[0])

    def _kind(self, address: int) -> int:
        return self._read("B", address + 23) & 31

    def _name(self, address: int) -> tuple[str, str]:
        name, end = self._text(address + 1)
        return name, self._text(end)[0] if self._read("B", address) & 2 else ""

    def _text(self, address: int) -> tuple[str, int]:
        size = self._read("B", address)
        if size >= 128:
            address += 1
            size += (self._read("B", address) << 7) - 128
        start = address + 1 - self._shift
        return self._bytes[start : start + size].decode(), address + 1 + size


def trait_of(field: Field, schema: dict[str, object]) -> str | None:
    """None where src/defaults/round_trip.cc can tell from the schema."""
    kind, options = field
    omits = "omitempty" in options
    if kind == STRUCT:
        if "omitzero" in options or "default" in schema:
            return None
        return "zero_if_unset" if re.search(r"\.(Quantity|IntOrString)'", str(schema)) else "null_if_unset"
    if kind in (POINTER, SLICE) or schema.get("type") == "object":
        if not omits:
            return "null_if_unset"
        return "keeps_empty" if kind == POINTER and schema.get("type") == "string" else None
    return "omits_zero" if omits and (kind != STRING or schema.get("default") == "") else None


def main() -> None:
    # Type and field, then API version and trait, then the releases.
    seen: dict[tuple[str, str], dict[tuple[str, str | None], list[int]]] = defaultdict(dict)
    for path in sorted((TOP / "src" / "schema" / "builtin").glob("*.json")):
        bundle = json.loads(path.read_text())
        if "extends" in bundle:
            continue
        version = DEFAULT_VERSION if DEFAULT_VERSION.startswith(f"{path.stem}.") else path.stem
        structs = GoProgram(find_tool("kube-apiserver", version)).structs()
        definitions = bundle["components"]["schemas"]
        api_versions = {
            name.rpartition(".")[0]: f"{kind['group']}/{kind['version']}".lstrip("/")
            for name, definition in definitions.items()
            for kind in definition.get("x-kubernetes-group-version-kind", ())
        }
        for name, definition in definitions.items():
            package, _, short_name = name.rpartition(".")
            for field, schema in definition.get("properties", {}).items():
                key = (api_versions.get(package, ""), trait_of(structs[name][field], schema))
                seen[short_name, field].setdefault(key, []).append(int(path.stem[2:]))
    lines = ["// Written by scripts/update_field_traits.py."]
    for (name, field), variants in sorted(seen.items()):
        lines += rows(name, field, variants)
    (TOP / "src" / "defaults" / "field_traits.inc").write_text("\n".join(lines) + "\n")


def rows(name: str, field: str, variants: dict[tuple[str, str | None], list[int]]) -> list[str]:
    if len(traits := {trait for _, trait in variants}) == 1:
        return [f'{{"{name}", "{field}", {trait}}},' for trait in traits if trait]
    lines = []
    for (api_version, trait), minors in variants.items():
        others = [minor for (v, t), ms in variants.items() if v == api_version and t != trait for minor in ms]
        since = min(minors) if any(minor < min(minors) for minor in others) else 0
        until = max(minors) if any(minor > max(minors) for minor in others) else "INT_MAX"
        only_in = api_version if len({v for v, _ in variants}) > 1 else ""
        if trait:
            lines.append(f'{{"{name}", "{field}", {trait}, {since}, {until}, "{only_in}"}},')
    return lines


if __name__ == "__main__":
    main()
