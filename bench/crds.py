#!/usr/bin/python3
"""Times validate of one custom object with --crds naming 800 CRDs, beside naming only its own.

bench/crds.py [BUILD_FOLDER]
"""

import sys
import tempfile
from pathlib import Path

from timing import Command, compare, seconds_and_mebibytes
from workload import TOP

HEAD = """\
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: kind{number}s.bench.test
spec:
  group: bench.test
  scope: Namespaced
  names:
    kind: Kind{number}
    plural: kind{number}s
  versions:
  - name: v1
    served: true
    storage: true
    schema:
      openAPIV3Schema:
        type: object
        properties:
          spec:
            type: object
            properties:
"""
FIELD = """\
              field{number}:
                description: One of many settings, with a description as long as those of real operators.
                type: string
"""
OBJECT = "apiVersion: bench.test/v1\nkind: Kind400\nmetadata:\n  name: one\nspec:\n  field1: text\n"


def main() -> None:
    kfast = Path(sys.argv[1] if len(sys.argv) > 1 else TOP / "build") / "kfast"
    fields = "".join(FIELD.format(number=number) for number in range(356))
    with tempfile.TemporaryDirectory() as scratch:
        manifest, crds = Path(scratch, "one.yaml"), Path(scratch, "crds")
        manifest.write_text(OBJECT)
        crds.mkdir()
        size = sum(
            (crds / f"{number}.yaml").write_text(HEAD.format(number=number) + fields) for number in range(800)
        )
        with_all: Command = [kfast, "validate", "--crds", crds, manifest]
        _, memory = seconds_and_mebibytes(with_all)
        title = f"800 CRDs of {size / 1e6:.0f} MB, in {memory:.0f} MiB"
        compare(title, with_all, 0, [kfast, "validate", "--crds", crds / "400.yaml", manifest])


if __name__ == "__main__":
    main()
