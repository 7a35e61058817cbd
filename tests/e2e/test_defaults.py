"""A short, seeded run of tests/differential/defaults.py."""

from test_differential import TESTER, run_tester


def test_defaults_agree_with_the_server(kfast_binary):
    arguments = ["--filter", kfast_binary.with_name("defaults_filter"), "--count", "300", "--share", "0.1"]
    run_tester(*arguments, tester=TESTER.with_name("defaults.py"))
