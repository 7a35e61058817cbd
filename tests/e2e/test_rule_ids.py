"""Each finding names its rule, and users can silence a rule."""

import json
import re
from pathlib import Path

from samples import config_map, deployment

TOP = Path(__file__).parents[2]


def ignoring(ids):
    return {"annotations": {"kfast/ignore-rules": ids}}


def faulty(metadata=None):
    return deployment("web", metadata, imagee="a", imagePullPolicy="Daily")


def rules(work, *documents, flags=(), status=1):
    done = work.kfast("validate", "-o", "json", *flags, work.write("in.yaml", *documents), status=status)
    return [finding["rule"] for finding in json.loads(done.stdout)["findings"]]


def test_sarif_and_the_docs_list_every_rule(work):
    done = work.kfast("validate", "-o", "sarif", work.write("in.yaml", faulty(), "a: [", "a: 1"), status=1)
    (run,) = json.loads(done.stdout)["runs"]
    ids = [rule["id"] for rule in run["tool"]["driver"]["rules"]]
    assert ids == re.findall(r"(?m)^\| `([a-z-]+)` \|", (TOP / "docs" / "rules.md").read_text())
    assert [result["ruleId"] for result in run["results"]][:3] == [
        "unknown-field",
        "unsupported-value",
        "syntax",
    ]


def test_flag_and_annotation_silence_only_their_rules(work):
    assert rules(work, faulty(), flags=["--ignore-rule=unknown-field"]) == ["unsupported-value"]
    assert rules(work, faulty(), flags=["--ignore-rule=unknown-field,unsupported-value"], status=0) == []
    both = ignoring("unknown-field, unsupported-value")
    assert rules(work, faulty(both), faulty(ignoring("unsupported-value"))) == ["unknown-field"]


def test_ignored_findings_do_not_crowd_out_others(work):
    many = deployment("web", **{f"field{i}": 1 for i in range(150)}, imagePullPolicy="Daily")
    assert rules(work, many, flags=["--ignore-rule=unknown-field"]) == ["unsupported-value"]


def test_a_misspelt_id_is_pointed_out(work):
    done = work.kfast("validate", "--ignore-rule=unknown-feld", "-", stdin="", status=2)
    assert "did you mean unknown-field" in done.stderr
    done = work.kfast("validate", work.write("in.yaml", config_map("a", ignoring("unknown-feld"))))
    assert "did you mean unknown-field" in done.stdout


def test_an_annotation_cannot_undo_reject(work):
    assert rules(work, config_map("a", ignoring("rejected-kind")), flags=["--reject=ConfigMap"]) == [
        "rejected-kind"
    ]


def test_apply_skips_its_own_check_but_never_hides_the_servers_refusal(work):
    bad = deployment("web", imagePullPolicy="Daily")
    ignored = ["--ignore-rule=unsupported-value,server-refusal,unfinished", "--report=report.json"]
    work.apply(bad, flags=["--dry-run=client", *ignored])
    assert "Daily" in work.apply(bad, flags=["--check-first", *ignored], status=1).stderr
    assert [finding["rule"] for finding in work.report()["findings"]] == ["server-refusal"]


def test_a_warning_of_the_server_can_be_silenced(work):
    def twice(name, metadata=None):
        return deployment(name, metadata, env=[{"name": "A", "value": "1"}, {"name": "A", "value": "2"}])

    strict = ["--warnings-as-errors", "--dry-run=server"]
    work.apply(twice("a"), flags=[*strict, "--ignore-rule=server-warning"])
    work.apply(twice("a", ignoring("server-warning")), flags=strict)
    work.apply(twice("a", ignoring("server-warning")), twice("b"), flags=[*strict, "--in-order"], status=1)
