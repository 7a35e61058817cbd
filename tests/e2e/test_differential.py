"""A short, seeded run of the differential tester; tests/differential/run.py runs longer ones."""

import subprocess
import sys
from pathlib import Path

TESTER = Path(__file__).parents[1] / "differential" / "run.py"


def run_tester(*arguments, tester=TESTER):
    result = subprocess.run(
        [sys.executable, tester, "--seed", "1", *arguments], capture_output=True, text=True
    )
    assert result.returncode == 0, result.stdout + result.stderr


def test_validate_agrees_with_the_server_on_damaged_objects(plane, kfast_binary):
    run_tester("--kubeconfig", plane.kubeconfig, "--kfast", kfast_binary, "--count", "3000")


def test_validate_agrees_with_the_server_when_the_newer_gates_are_on(kfast_binary):
    run_tester("--kfast", kfast_binary, "--feature-gates", "all", "--count", "3000")


def test_the_client_dry_run_agrees_with_the_server_on_updates(kfast_binary):
    """On a server of its own, since the objects that it stores would act on other tests."""
    run_tester("--kfast", kfast_binary, "--updates", "--count", "2000")


def test_validate_agrees_with_the_server_on_random_schemas(plane, kfast_binary):
    arguments = ["--kubeconfig", plane.kubeconfig, "--kfast", kfast_binary, "--count", "150"]
    run_tester(*arguments, tester=TESTER.with_name("custom.py"))
