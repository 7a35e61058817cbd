import base64
import json
import random
import resource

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


def test_proxy_that_echoes_a_secret_is_not_quoted(work, proxy):
    proxy.on("POST", lambda exchange: exchange.refuse(400, f"denied: {exchange.body.decode()}"))
    work.write("in.yaml", samples.secret("login", key=NEW))
    assert "answered 400" in run_both_ways(work, "apply", "-f", "in.yaml", status=1)


def test_webhook_that_quotes_the_live_secret_is_named_and_not_quoted(live, webhook):
    as_set = ["-n", live.namespace, "--prune", "--applyset=shop", "--report=report.json"]
    live.apply(samples.secret("login", key=OLD), flags=as_set)
    webhook.register("secrets", "UPDATE", "DELETE")

    def quote(request):
        old = request["oldObject"]
        said = f"{old}: {base64.b64decode(old.get('data', {}).get('key', ''))}"
        return {"allowed": request["name"] != "login", "status": {"message": said}, "warnings": [said]}

    webhook.admit = quote
    live.write("in.yaml", samples.secret("login", key=NEW))
    live.write("other.yaml", samples.config_map("other"))
    for command, status in [
        (["apply", "-f", "in.yaml"], 1),
        (["apply", "--server-side", "-f", "in.yaml"], 1),
        (["apply", "set-last-applied", "-f", "in.yaml"], 1),
        (["diff", "-f", "in.yaml"], 2),
        (["delete", "-f", "in.yaml"], 1),
        (["apply", *as_set, "-f", "other.yaml"], 1),
    ]:
        assert f'"{webhook.name}" denied the request' in run_both_ways(live, *command, status=status)
    assert_no_leak(live, json.dumps(live.report()))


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


MARKER = "MARKER7q"
# Each is the rest of a Secret after its name, with a value in the place of VALUE.
DAMAGES = [
    "stringData: {password:VALUE}",
    "data: {password:VALUE, other: YQ==}",
    "stringData: {password:VALUE, password:VALUE}",
    "stringData: {a:VALUE, a:VALUE}\nstringData: {a: b}",
    "stringData:\n  password:VALUE",
    "stringData:\n  password=VALUE: ''",
    "stringData:\n  password: {VALUE}",
    "stringData:\n  password: {{ VALUE }}",
    "stringData:\n  password: [VALUE]",
    "stringData:\n- password: VALUE",
    "stringData:\npassword: VALUE",
    "stringData: VALUE",
    "stringdata:\n  password: VALUE",
    "data:\n  password: VALUE",
    "spec:\n  stringData: {password:VALUE}",
    "password:VALUE: x",
    "  stringData:\n    password: VALUE",
    "  password: VALUE",
    "  labels: {password:VALUE}",
    "  annotations: {password:VALUE}",
    "  annotations:\n    stringData: {password: VALUE}",
    "  annotations: {copy: VALUE}\nstringData: {password: VALUE}",
    "type: Opaque\n  VALUE",
    "immutable: VALUE",
    "stringData:\n  password: 'VALUE",
    "stringData:\n\tpassword: VALUE",
    "stringData:\n  password: *VALUE",
    "stringData:\n  password: !!int VALUE",
    "---\nstringData: {password:VALUE}",
    "stringData: {password: VALUE}\napiVersion: v1\nkind: ConfigMap\nmetadata: {name: NAME, namespace: HOME}",
    "data: {password: VALUE}\napiVersion: v1\nkind: ConfigMap\nmetadata: {name: NAME, namespace: HOME}",
]
COMMANDS = [
    ["apply", "--dry-run=client"],
    ["apply", "--dry-run=server"],
    ["apply", "--dry-run=server", "--server-side"],
    ["apply", "--check-first"],
    ["diff", "--prune", "--prune-allowlist=core/v1/Secret"],
    ["apply", "--validate=warn"],
    ["apply", "--validate=false", "--force"],
    ["apply", "--server-side", "--force-conflicts"],
    ["apply", "--prune", "--all", "--prune-allowlist=core/v1/Secret"],
    ["delete"],
]


def marker_spellings():
    """In base64 it has three, by where it starts."""
    shifted = [base64.b64encode(b"x" * shift + MARKER.encode()).decode() for shift in range(3)]
    return [MARKER, shifted[0][:10], shifted[1][2:12], shifted[2][3:13]]


def damaged_secret(chance, damage, name, home):
    padding = chance.choice(["", "", "x" * 120, "é<", 'q"\\', " and "])
    value = chance.choice([f"a{padding}{MARKER}", f"{MARKER}{padding}z"])
    kind = chance.choice(["Secret"] * 9 + ["secret"])
    rest = damage.replace("NAME", name).replace("HOME", home).replace("VALUE", value)
    return f"apiVersion: v1\nkind: {kind}\nmetadata:\n  name: {name}\n  namespace: {home}\n{rest}\n"


def assert_no_marker(work, *arguments):
    done = work.kfast(*arguments, status=None)
    assert done.returncode in (0, 1, 2), done.stderr
    files = [*work.dir.glob("cache/**/*"), *work.dir.glob("report.json")]
    texts = [
        done.stdout,
        done.stderr,
        *(path.read_text(errors="replace") for path in files if path.is_file()),
    ]
    for text in texts:
        for spelling in marker_spellings():
            assert spelling not in text, (arguments, [line for line in text.splitlines() if spelling in line])


@pytest.mark.parametrize("seed", [1, 2, 3])
def test_no_command_shows_a_marker_planted_in_damaged_secrets(work, seed):
    chance, unborn = random.Random(seed), f"{work.namespace}-new"
    names = [f"secret-{i}" for i in range(len(DAMAGES))]
    existing = [
        samples.secret(name, old=MARKER) for name in ["pruned", *chance.sample(names, len(names) // 2)]
    ]
    work.apply(*existing)
    work.write("home.yaml", samples.manifest("v1", "Namespace", unborn))
    # A file each, since a syntax error ends its file.
    for name, damage in zip(names, DAMAGES, strict=True):
        work.write(f"in/{name}.yaml", damaged_secret(chance, damage, name, work.namespace))
        work.write(f"new/{name}.yaml", damaged_secret(chance, damage, name, unborn))
        # Any error would leave a diff empty, so each goes alone. In a new Namespace it is made locally.
        assert_no_marker(work, "diff", *chance.choice([[], ["--server-side"]]), "-f", f"in/{name}.yaml")
        assert_no_marker(work, "diff", "-f", "home.yaml", "-f", f"new/{name}.yaml")
    for output in ("text", "json", "junit", "sarif", "github"):
        assert_no_marker(work, "validate", "-o", output, "in")
    assert MARKER not in work.on_terminal("validate", "in", status=1)
    assert_no_marker(work, "apply", "set-last-applied", "--create-annotation", "-v=9", "-f", "in")
    work.write("sound.yaml", *existing[1:])
    for command in COMMANDS:
        # Prune runs only on input without faults.
        for path in ["in", "sound.yaml"] if "--prune" in command else ["in"]:
            assert_no_marker(work, *command, "-v=9", "--report=report.json", "-f", path)


def test_many_bad_keys_of_a_secret_take_little_longer_than_those_of_a_config_map(work):
    def seconds(manifest):
        before = resource.getrusage(resource.RUSAGE_CHILDREN).ru_utime
        work.kfast("validate", work.write("in.json", json.dumps(manifest)), status=1)
        return resource.getrusage(resource.RUSAGE_CHILDREN).ru_utime - before

    entries = {f"k {i}": f"value-{i:08}" for i in range(30_000)}
    assert seconds(samples.secret("a", **entries)) < 1 + 15 * seconds(samples.config_map("a", **entries))


def test_diff_shows_a_secrets_values_only_on_request(work):
    work.apply(samples.secret("login", password=OLD))
    name = work.write("new.yaml", samples.secret("login", password=NEW))
    assert_no_leak(work, work.kfast("diff", "-f", name, status=1).stdout)
    shown = work.kfast("diff", "--show-secrets", "-f", name, status=1).stdout
    assert all(base64.b64encode(value.encode()).decode() in shown for value in (OLD, NEW))
