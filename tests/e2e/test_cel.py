"""A short, seeded comparison of random CEL rules; tests/differential/cel.py runs longer ones."""

import subprocess
import sys
from pathlib import Path

TESTER = Path(__file__).parents[1] / "differential" / "cel.py"


def test_random_rules_compile_and_evaluate_as_on_the_server(plane, kfast_binary):
    arguments = ["--seed", "1", "--count", "300", "--kubeconfig", plane.kubeconfig, "--kfast", kfast_binary]
    result = subprocess.run([sys.executable, TESTER, *arguments], capture_output=True, text=True)
    assert result.returncode == 0, result.stdout + result.stderr
    assert "results equal: false" in result.stdout
