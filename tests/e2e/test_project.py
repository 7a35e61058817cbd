"""What the docs say about the project holds."""

import re
from pathlib import Path

import pytest

TOP = Path(__file__).parents[2]
PAGES = [
    page for page in [TOP / "README.md", *sorted(TOP.glob("docs/*.md"))] if "```sh\n" in page.read_text()
]


def test_folders_include_only_folders_above_them():
    order = re.findall(r"(?m)^\| `(\w+)/` \|", (TOP / "docs" / "architecture.md").read_text())
    assert sorted(order) == sorted(path.name for path in (TOP / "src").iterdir() if path.is_dir())
    for rank, folder in enumerate(order):
        for source in [*(TOP / "src" / folder).rglob("*.cc"), *(TOP / "src" / folder).rglob("*.h")]:
            assert set(re.findall(r'#include "(\w+)/', source.read_text())) <= {
                "kfast",
                *order[: rank + 1],
            }, source
    for source in (TOP / "src" / "plan").iterdir():
        assert set(re.findall(r'#include "cluster/(.*)"', source.read_text())) <= {"refusal.h"}, source
    for header in (TOP / "include" / "kfast").iterdir():
        assert set(re.findall(r'#include "(\w+)/', header.read_text())) <= {"kfast"}, header


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_commands_in_the_docs_work(work, page):
    for name in ("testdata", "examples", "docs"):
        (work.dir / name).symlink_to(TOP / name)
    path = {"PATH": f"{work.binary.parent}:{work.plane.kubectl.parent}:{work.env['PATH']}"}
    for block in re.findall(r"(?s)```sh\n(.*?)```", page.read_text()):
        work.kfast("-e", "-o", "pipefail", "-c", block, program="bash", env=path)


@pytest.mark.parametrize(
    ("page", "count"), [("node-check.md", 3), ("admission.md", 1), ("plan.md", 1), ("../README.md", 1)]
)
def test_walkthroughs_show_what_is_printed(work, page, count):
    (work.dir / "testdata").symlink_to(TOP / "testdata")
    blocks = re.findall(r"(?s)```console\n(\$ (?:cd|kfast) .*?)```", (TOP / "docs" / page).read_text())
    lines = "".join(blocks).splitlines()
    commands = "\n".join(line[2:] for line in lines if line.startswith("$ "))
    path = {"PATH": f"{work.binary.parent}:{work.env['PATH']}"}
    printed = work.kfast("-c", commands, program="bash", env=path, status=None).stdout
    assert printed.splitlines() == [line for line in lines if not line.startswith("$ ")]
    assert len(blocks) == count
