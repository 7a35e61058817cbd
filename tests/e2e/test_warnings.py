"""The server's warnings, foreseen; tests/differential/server_warnings.py runs longer comparisons."""

import pytest
from control_plane import ControlPlane
from test_differential import TESTER, run_tester

REPEATS_A_VARIABLE = """
apiVersion: v1
kind: PodTemplate
metadata: {name: web}
template: {spec: {containers: [{name: app, image: web, env: [{name: A}, {name: A}]}]}}
"""
HARMLESS = "{apiVersion: v1, kind: ConfigMap, metadata: {name: first}}\n"


def test_warnings_agree_with_the_servers(kfast_binary):
    # It stores objects outside any namespace, which other tests must not meet.
    with ControlPlane() as plane:
        arguments = ["--kubeconfig", plane.kubeconfig, "--kfast", kfast_binary]
        tester = TESTER.with_name("server_warnings.py")
        run_tester(*arguments, "--count", "600", tester=tester)
        run_tester(*arguments, "--count", "150", "--updates", tester=tester)


@pytest.mark.parametrize("dry_run", ["none", "server", "client"])
def test_check_first_tells_a_warning_once(work, dry_run):
    done = work.apply(REPEATS_A_VARIABLE, flags=["--check-first", f"--dry-run={dry_run}"])
    assert done.stderr.count("warning: ") == 1 and "env[1]" in done.stderr, done.stderr


def test_check_first_stops_at_a_warning_that_is_an_error(work):
    done = work.apply(HARMLESS, REPEATS_A_VARIABLE, flags=["--check-first", "--warnings-as-errors"], status=1)
    assert done.stderr.count("env[1]") == 1, done.stderr
    assert not work.get("configmaps", "first") and not work.get("podtemplates", "web")
