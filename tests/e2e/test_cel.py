"""Short, seeded comparisons of random CEL rules; the testers in tests/differential/ run longer ones."""

import subprocess
import sys
from pathlib import Path

TESTERS = Path(__file__).parents[1] / "differential"


def compare(tester, count, plane, kfast_binary):
    arguments = [
        "--seed",
        "1",
        "--count",
        str(count),
        "--kubeconfig",
        plane.kubeconfig,
        "--kfast",
        kfast_binary,
    ]
    result = subprocess.run([sys.executable, TESTERS / tester, *arguments], capture_output=True, text=True)
    assert result.returncode == 0, result.stdout + result.stderr
    return result.stdout


def test_random_rules_compile_and_evaluate_as_on_the_server(plane, kfast_binary):
    assert "results equal: false" in compare("cel.py", 300, plane, kfast_binary)


def test_estimated_costs_reach_the_limits_where_the_servers_do(plane, kfast_binary):
    output = compare("cel_cost.py", 150, plane, kfast_binary)
    for what in ("past the limit", "messageExpression", "whole schemas", "selectors"):
        assert f"{what}: refused by both" in output
    assert "at the limit: accepted by both" in output
