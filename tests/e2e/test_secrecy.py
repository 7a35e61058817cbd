import base64
import json

import pytest
import samples

OLD, NEW = "old-canary-value", "new-canary-value"


def assert_no_leak(work, *texts):
    stored = [path.read_text() for path in work.dir.glob("cache/**/*") if path.is_file()]
    for text in [*texts, *stored]:
        for value in (OLD, NEW, work.plane.admin_token):
            assert value not in text and base64.b64encode(value.encode()).decode()[:16] not in text


def run_both_ways(work, *arguments, status):
    piped = work.kfast(*arguments, status=status)
    shown = work.on_terminal(*arguments, status=status)
    assert_no_leak(work, piped.stdout, piped.stderr, shown)
    return piped.stdout + piped.stderr


HEAD = "apiVersion: v1\nkind: Secret\nmetadata: {name: login}\n"
BROKEN_SECRETS = {
    "unknown field": HEAD + f"tpye: Opaque\nstringData: {{key: {NEW}}}\n",
    "misspelt data": HEAD + f"stringdata: {{key: {NEW}}}\n",
    "not base64": HEAD + f"data: {{key: {NEW}}}\n",
    "wrong type": HEAD + f"stringData: [{NEW}]\n",
    "map for text": HEAD + f"stringData: {{key: {{inner: 'a\\\\&{NEW}'}}}}\n",
    "bad key": HEAD + f"stringData: {{'a b': {NEW}}}\n",
    "syntax": HEAD + f"stringData:\n  key: {NEW}: x\n",
    "unquoted alias": HEAD + f"stringData:\n  key: *{NEW}\n",
    "misspelt kind": f"{{apiVersion: v1, kind: Secrte, stringData: {{key: {NEW}}}}}\n",
}


@pytest.mark.parametrize("text", BROKEN_SECRETS.values(), ids=BROKEN_SECRETS)
def test_errors_never_show_a_secrets_values(work, text):
    work.apply(samples.secret("login", other=OLD))
    work.write("in.yaml", text)
    assert "in.yaml:" in run_both_ways(work, "validate", "in.yaml", status=1)
    for mode in ("--dry-run=none", "--dry-run=client", "--server-side"):
        assert "in.yaml:" in run_both_ways(
            work, "apply", mode, "-v=9", "--report=report.json", "-f", "in.yaml", status=1
        )
        assert_no_leak(work, (work.dir / "report.json").read_text())


def test_webhook_that_echoes_a_secret_is_masked(work, proxy):
    proxy.on("POST", lambda exchange: exchange.refuse(400, f"denied: {exchange.body.decode()}"))
    work.write("in.yaml", samples.secret("login", key=NEW))
    assert "denied" in run_both_ways(work, "apply", "-f", "in.yaml", status=1)


def test_diff_masks_changed_new_and_pruned_secrets(work):
    work.apply(samples.secret("changed", key=OLD), samples.secret("pruned", key=OLD))
    home = f"{work.namespace}-new"
    unborn = samples.secret("local", {"namespace": home}, key=NEW), samples.manifest("v1", "Namespace", home)
    work.write("in.yaml", samples.secret("changed", key=NEW), samples.secret("new", key=NEW), *unborn)
    shown = run_both_ways(
        work, "diff", "--prune", "--prune-allowlist=core/v1/Secret", "-f", "in.yaml", status=1
    )
    assert "-  key: '*** (before)'\n+  key: '*** (after)'" in shown and shown.count("diff -u -N") == 5


def test_diff_masks_a_copy_that_another_tool_keeps_in_an_annotation(work):
    copy = {"example.com/original": json.dumps(samples.secret("login", key=OLD))}
    copy["example.com/flow"] = f"{{kind: Secret, data: {{key: {OLD}}}}}"
    work.kubectl(
        "create", "-f", work.write("in.yaml", samples.secret("login", {"annotations": copy}, key=OLD))
    )
    work.write("in.yaml", samples.secret("login", {"annotations": {"owner": "me"}}, key=NEW))
    assert "+    owner: me" in run_both_ways(work, "diff", "-f", "in.yaml", status=1)


@pytest.mark.parametrize(
    "text",
    [
        HEAD + f"stringData: {{key: {NEW}}}\napiVersion: v1\nkind: ConfigMap\n",
        "apiVersion: v1\nkind: List\n"
        "items: [{apiVersion: v1, kind: Secret, metadata: {name: a}, stringData: {\n"
        f" key: {NEW}}}}}, {{bad: 1,\n apiVersion: v1, kind: ConfigMap, metadata: {{name: b}}}}]\n",
    ],
)
def test_no_line_is_quoted_that_an_object_shares_with_a_secret(work, text):
    assert "unknown field" in run_both_ways(work, "validate", work.write("in.yaml", text), status=1)


def test_broken_kubeconfig_and_plugin_show_no_credential(work):
    work.write("in.yaml", samples.config_map("a"))
    answer = json.dumps({"status": {"token": NEW}})[:-1]
    plugin = {"apiVersion": "client.authentication.k8s.io/v1beta1", "command": "echo", "args": [answer]}
    work.configure(user={"exec": plugin})
    assert "ExecCredential" in run_both_ways(work, "apply", "-f", "in.yaml", status=1)
    work.write("kubeconfig", f"users:\n- name: me\n  user:\n    token: *{NEW}\n")
    assert "kubeconfig:4:" in run_both_ways(work, "apply", "-f", "in.yaml", status=1)
