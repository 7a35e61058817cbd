"""A short, seeded run of tests/differential/admission.py. It starts a server of its own, since it turns on
a plugin and a feature gate, and installs default classes."""

from test_differential import TESTER, run_tester


def test_validate_agrees_with_the_servers_admission(kfast_binary):
    run_tester("--kfast", kfast_binary, "--count", "1000", tester=TESTER.with_name("admission.py"))
