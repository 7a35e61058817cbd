import base64
import json
import os
import shutil
import subprocess
import time
from types import SimpleNamespace

import pytest
import yaml
from control_plane import ControlPlane
from fault_proxy import FaultProxy, Tunnel
from samples import config_map, config_maps, manifest
from workspace import Workspace, wait_for, words


def inline(path):
    return base64.b64encode(path.read_bytes()).decode()


def use_plugin(work, *statuses, version="v1", cluster=None, **settings):
    """A plugin that gives these answers in turn, the last one for ever, and notes each call."""
    api_version = f"client.authentication.k8s.io/{version}"
    for turn, status in enumerate(statuses, 1):
        work.write(
            f"answer{turn}",
            json.dumps({"kind": "ExecCredential", "apiVersion": api_version, "status": status}),
        )
    work.script(
        "login",
        f'echo "$1 $KUBERNETES_EXEC_INFO" >>calls; '
        f'cat "answer$(wc -l <calls)" 2>/dev/null || cat answer{turn}',
    )
    plugin = {
        "apiVersion": api_version,
        "command": "./login",
        "args": ["$(not a shell)"],
        "interactiveMode": "Never",
    }
    work.configure(cluster, user={"exec": {**plugin, **settings}})


def plugin_calls(work):
    return (work.dir / "calls").read_text().splitlines()


def with_mounts(work, mounts):
    """Arguments for unshare, with which kfast applies a ConfigMap in a mount namespace of its own."""
    unshare = ["--mount"] if os.geteuid() == 0 else ["--mount", "--map-root-user"]
    apply = [work.binary, "apply", "-f", work.write("in.yaml", config_map("a"))]
    return [*unshare, "sh", "-c", f'{mounts} && exec "$@"', "-", *apply]


def test_client_certificate_by_relative_path_and_inline(work):
    shutil.copy(work.plane.admin_cert, work.dir / "me.crt")
    work.configure(user={"client-certificate": "me.crt", "client-key-data": inline(work.plane.admin_key)})
    assert words(work.apply(config_map("a"))) == ["created"]


def test_token_file_beats_token_and_is_read_again_after_a_401(work, proxy):
    def rotate(exchange):
        # Requests come at once, and kfast must never find the file half written.
        fresh = work.write(f"token-{id(exchange)}", f"{work.plane.admin_token}\n")
        (work.dir / fresh).replace(work.dir / "token")
        exchange.relay()

    work.configure(
        {"server": proxy.url}, {"token": work.plane.nobody_token, "tokenFile": work.write("token", "old")}
    )
    proxy.handle_exchange = rotate
    assert words(work.apply(config_map("a"))) == ["created"]


@pytest.mark.parametrize("entries", ["clusters", "users", "contexts"])
def test_kubeconfig_with_a_name_twice_is_refused_as_by_kubectl(work, entries):
    config = yaml.safe_load((work.dir / "kubeconfig").read_text())
    work.write("kubeconfig", {**config, entries: json.loads(json.dumps(config[entries] * 2))})
    for program in (work.binary, work.plane.kubectl):
        assert "duplicate name" in work.apply(config_map("a"), program=program, status=1).stderr


def test_basic_auth_and_a_path_in_the_servers_url(work, proxy):
    def translate(exchange):
        exchange.path = exchange.path.removeprefix("/clusters/one")
        exchange.relay(Authorization=f"Bearer {work.plane.admin_token}")

    work.configure({"server": f"{proxy.url}/clusters/one/"}, {"username": "ann", "password": "pass:word"})
    proxy.handle_exchange = translate
    work.apply(config_map("a"))
    assert {(path[:14], headers["Authorization"]) for _, path, headers in proxy.seen} == {
        ("/clusters/one/", "Basic YW5uOnBhc3M6d29yZA==")
    }


def test_impersonation_and_no_header_injection(work):
    assert 'User "jane"' in work.apply(config_map("a"), flags=["--as", "jane"], status=1).stderr
    work.apply(config_map("a"), flags=["--as=jane", "--as-group=x", "--as-group=system:masters"])
    for name in ("jane\r\nImpersonate-Group: system:masters", " "):
        assert "control character" in work.apply(config_map("b"), flags=["--as", name], status=1).stderr


@pytest.mark.parametrize("version", ["v1", "v1beta1"])
def test_plugin_runs_once_without_a_shell(work, version):
    use_plugin(work, {"token": work.plane.admin_token}, version=version, provideClusterInfo=True)
    work.apply(*config_maps(50))
    (call,) = plugin_calls(work)
    assert json.loads(call.removeprefix("$(not a shell) "))["spec"]["cluster"]["server"] == work.plane.url


def test_plugin_may_give_a_certificate(work):
    use_plugin(
        work,
        {
            "clientCertificateData": work.plane.admin_cert.read_text(),
            "clientKeyData": work.plane.admin_key.read_text(),
        },
    )
    assert words(work.apply(config_map("a"))) == ["created"]


def test_plugin_runs_again_when_its_token_is_refused_in_the_middle_of_a_run(work, proxy):
    def accept_old_token_for_a_while(exchange):
        is_good = proxy.count("POST") < 20 or exchange.headers["Authorization"] == "Bearer new"
        exchange.relay(Authorization=f"Bearer {work.plane.admin_token if is_good else 'revoked'}")

    use_plugin(work, {"token": "old"}, {"token": "new"}, cluster={"server": proxy.url})
    proxy.handle_exchange = accept_old_token_for_a_while
    assert words(work.apply(*config_maps(60))) == ["created"] * 60
    assert len(plugin_calls(work)) == 2


def test_plugin_runs_again_on_expiry(work, proxy):
    expired = {"token": work.plane.admin_token, "expirationTimestamp": "2001-01-01T00:00:00Z"}
    use_plugin(work, expired, {"token": work.plane.admin_token}, cluster={"server": proxy.url})
    proxy.on("POST", lambda exchange: (time.sleep(1.1), exchange.relay()), times=1)
    work.apply(*config_maps(3), flags=["--in-order"])
    assert len(plugin_calls(work)) == 2


def test_credentials_that_stay_bad_end_the_run_with_one_line(work):
    use_plugin(work, {"token": "never-good"})
    (line,) = work.apply(*config_maps(50), status=1).stderr.splitlines()
    assert "401" in line and len(plugin_calls(work)) == 2


def test_missing_plugin_shows_its_install_hint(work):
    use_plugin(work, {}, command="no-such-plugin", installHint="ask the platform team")
    assert "ask the platform team" in work.apply(config_map("a"), status=1).stderr


def kuberc(policy, *commands):
    allowlist = {"credentialPluginAllowlist": [{"command": one} for one in commands]} if commands else {}
    head = {"apiVersion": "kubectl.config.k8s.io/v1beta1", "kind": "Preference"}
    return {**head, "credentialPluginPolicy": policy, **allowlist}


@pytest.mark.parametrize(
    ("file", "flags", "env"),
    [(".kube/kuberc", [], {}), ("rc", [], {"KUBERC": "rc"}), ("rc", ["--kuberc=rc"], {})],
)
def test_kuberc_can_deny_plugins_and_nothing_else(work, file, flags, env):
    work.write(file, kuberc("DenyAll"))
    work.apply(config_map("a"), flags=flags, env=env)
    use_plugin(work, {"token": work.plane.admin_token})
    assert "credentialPluginPolicy" in work.apply(config_map("a"), flags=flags, env=env, status=1).stderr
    assert not (work.dir / "calls").exists()
    work.apply(config_map("a"), env={"KUBERC": "off"})


def test_kuberc_from_a_pipe_does_not_lose_its_policy(work):
    use_plugin(work, {"token": work.plane.admin_token})
    piped = json.dumps(kuberc("DenyAll"))
    assert "pipe" in work.apply(config_map("a"), flags=["--kuberc=/dev/stdin"], stdin=piped, status=1).stderr
    assert not (work.dir / "calls").exists()


@pytest.mark.parametrize(
    ("command", "entry", "status"),
    [("login", "login", 0), ("login", "{}/login", 0), ("./login", "login", 0), ("login", "{}/a/login", 1)],
)
def test_allowlist_finds_both_sides_through_path(work, command, entry, status):
    use_plugin(work, {"token": work.plane.admin_token}, command=command)
    work.write(".kube/kuberc", kuberc("Allowlist", entry.format(work.dir)))
    work.apply(config_map("a"), env={"PATH": f"{work.dir}:{work.env['PATH']}"}, status=status)
    assert (work.dir / "calls").exists() == (status == 0)


@pytest.mark.parametrize("habit", [":", "trap '' TERM", "exec >&-"], ids=["plain", "deaf", "closes-stdout"])
def test_sigterm_ends_the_run_and_a_plugin_that_hangs(work, habit):
    use_plugin(work, {})
    work.script("login", f"{habit}; echo $$ >starting; mv starting pid; exec sleep 60")
    process = work.start("apply", "-f", work.write("in.yaml", config_map("a")))
    wait_for((work.dir / "pid").exists)
    process.terminate()
    process.wait(timeout=10)
    assert "interrupted" in work.finish(process, status=143).stderr
    with pytest.raises(ProcessLookupError):
        os.kill(int((work.dir / "pid").read_text()), 0)


@pytest.mark.parametrize(
    ("file", "folders", "status"),
    [("", "gone:junk:trusted", 0), ("gone", "trusted", 0), ("trusted/any name", "junk", 0), ("", "junk", 1)],
)
def test_ssl_cert_variables_serve_the_cluster_a_proxy_and_downloads(work, file, folders, status):
    damaged = "-----BEGIN CERTIFICATE-----\nAAAA\n-----END CERTIFICATE-----\n"
    work.write("junk/damaged.pem", damaged)
    work.write("trusted/any name", damaged + work.plane.ca_file.read_text())
    options = {"env": {"SSL_CERT_FILE": file, "SSL_CERT_DIR": folders}, "status": status}
    work.configure({"certificate-authority": None})
    work.apply(config_map("a"), program=work.plane.kubectl, **options)
    work.apply(config_map("a"), **options)
    with Tunnel(work.plane, proxy_scheme="https") as tunnel:
        work.configure({"certificate-authority": None, "proxy-url": f"https://{tunnel.address}"})
        work.apply(config_map("a"), **options)
    assert bool(tunnel.targets) == (status == 0)
    with FaultProxy(work.plane) as site:
        site.handle_exchange = lambda exchange: exchange.answer(200, json.dumps(config_map("b")).encode())
        work.configure()
        work.kfast("apply", "-f", f"{site.url}/app.json", **options)


@pytest.mark.parametrize(
    ("written", "meant"), [("a@b:c", "a@b:c"), ("!$&'()*+,;=", "!$&'()*+,;="), ("%2F%2540%23", "/%40#")]
)
def test_proxy_gets_the_password_that_kubectl_sends(work, written, meant):
    for program in (work.binary, work.plane.kubectl):
        with Tunnel(work.plane, proxy_scheme="http") as tunnel:
            work.configure({"proxy-url": f"http://ann:{written}@{tunnel.address}"})
            work.apply(config_map("a"), program=program)
            work.configure({"server": "https://cluster.invalid", "tls-server-name": "localhost"})
            variables = {"HTTPS_PROXY": f"ann:{written}@{tunnel.address}"}
            work.apply(config_map("a"), program=program, env=variables)
        assert set(tunnel.logins) == {f"ann:{meant}"} and len(tunnel.logins) == len(tunnel.targets)


@pytest.mark.parametrize("odd", ["@", "/", "#", "?", "%", "%00", " ", "[", "://", "\n"])
def test_proxy_password_shows_nowhere(work, odd):
    with FaultProxy(work.plane, tls=False) as no_proxy:
        url = no_proxy.url.replace("//", f"//ann:canary{odd}canary@")
        work.configure({"proxy-url": url})
        applied = work.apply(config_map("a"), flags=["-v=1", "--report=report.json"], status=1)
        fetched = work.kfast("validate", "https://site.invalid/a.yaml", env={"HTTPS_PROXY": url}, status=None)
    assert "cannot download" in fetched.stdout + fetched.stderr
    assert "canary" not in f"{applied} {fetched} {(work.dir / 'report.json').read_text()}"


def test_system_authorities_are_not_trusted_beside_the_kubeconfigs(work):
    command = "openssl req -x509 -newkey ed25519 -nodes -keyout key -subj /CN=other -out other.pem"
    subprocess.run(command.split(), cwd=work.dir, check=True, capture_output=True)
    digest = subprocess.check_output(
        ["openssl", "x509", "-hash", "-noout", "-in", work.plane.ca_file], text=True
    )
    system = work.dir / "system"
    system.mkdir()
    for name in (f"{digest.strip()}.0", "ca-certificates.crt"):
        shutil.copy(work.plane.ca_file, system / name)
    command = with_mounts(work, "mount --bind system /etc/ssl/certs")
    work.configure({"certificate-authority": "other.pem"})
    assert "certificate" in work.kfast(*command, program="unshare", status=1).stderr
    work.configure({"certificate-authority": None})
    assert words(work.kfast(*command, program="unshare")) == ["created"]


def test_inside_a_pod_its_service_account_is_used(work):
    work.write("pod/secrets/kubernetes.io/serviceaccount/token", work.plane.admin_token)
    work.write("pod/secrets/kubernetes.io/serviceaccount/namespace", work.namespace)
    work.write("pod/secrets/kubernetes.io/serviceaccount/ca.crt", work.plane.ca_file.read_text())
    pod = {"KUBERNETES_SERVICE_HOST": "127.0.0.1", "KUBERNETES_SERVICE_PORT": str(work.plane.port)}
    command = with_mounts(work, "mount --bind pod /var/run")
    work.kfast(*command, program="unshare", env={**pod, "KUBECONFIG": ""})
    assert work.names("configmaps") == ["a"]


def test_tls_server_name_is_what_gets_verified(work):
    work.configure({"tls-server-name": "localhost"})
    work.apply(config_map("a"))
    assert (
        "certificate"
        in work.apply(config_map("a"), flags=["--tls-server-name=other.invalid"], status=1).stderr
    )


def test_proxy_url_applies_always_and_the_variables_never_to_loopback(work):
    with Tunnel(work.plane, proxy_scheme="http") as tunnel:
        variables = {"HTTPS_PROXY": f"http://{tunnel.address}", "ALL_PROXY": f"http://{tunnel.address}"}
        work.apply(config_map("a"), env=variables)
        work.configure({"proxy-url": f"http://{tunnel.address}"})
        work.apply(config_map("a"), env={"NO_PROXY": "*"})
        work.configure({"server": "https://cluster.invalid", "tls-server-name": "localhost"})
        work.apply(config_map("a"), env=variables)
    assert tunnel.targets == [
        f"127.0.0.1:{work.plane.port}",
        "cluster.invalid:443",
    ]


@pytest.mark.parametrize("scheme", ["https", "socks5"])
def test_other_proxies_are_given_the_servers_name(work, scheme):
    with Tunnel(work.plane, proxy_scheme=scheme) as tunnel:
        far = {"server": "https://cluster.invalid", "tls-server-name": "localhost"}
        work.configure({**far, "proxy-url": f"{scheme}://{tunnel.address}"})
        assert words(work.apply(config_map("a"))) == ["created"]
    assert tunnel.targets == ["cluster.invalid:443"]


@pytest.mark.parametrize(("flags", "encodings"), [([], {None, "gzip"}), (["--disable-compression"], {None})])
def test_large_answers_from_afar_come_compressed(work, proxy, flags, encodings):
    def note_encoding(exchange):
        status, body, headers = exchange.forward()
        seen.add(headers.get("Content-Encoding"))
        exchange.answer(status, body, headers)

    objects, seen = config_maps(8, large="x" * 50_000), set()
    work.apply(*objects)
    proxy.handle_exchange = note_encoding
    with Tunnel(SimpleNamespace(port=proxy.server_port), proxy_scheme="http") as tunnel:
        far = {"server": "https://cluster.invalid", "tls-server-name": "localhost"}
        work.configure({**far, "proxy-url": f"http://{tunnel.address}"})
        assert words(work.apply(*objects, flags=flags)) == ["unchanged"] * 8
    assert seen == encodings


def test_credentials_reach_no_other_host(work, proxy):
    with FaultProxy(work.plane, tls=False) as other:
        other.handle_exchange = lambda exchange: exchange.answer(
            200, json.dumps(config_map("fetched")).encode()
        )
        assert words(work.kfast("apply", "-f", f"{other.url}/app.json")) == ["created"]
        proxy.on(
            "GET", lambda exchange: exchange.answer(302, headers={"Location": other.url + exchange.path})
        )
        assert "redirect" in work.apply(config_map("a"), status=1).stderr
        work.apply(config_map("a"), flags=["--server", other.url], status=1)
    assert other.seen and not any("Authorization" in headers for _, _, headers in other.seen)


def test_http_1_1_uses_a_small_pool(work, proxy):
    assert words(work.apply(*config_maps(100), flags=["--stats=stats.json"])) == ["created"] * 100
    assert 1 < work.stats()["connections"] <= 8


def test_server_without_aggregated_discovery(kfast_binary, tmp_path):
    with ControlPlane(version="1.29", flags=["--feature-gates=AggregatedDiscoveryEndpoint=false"]) as old:
        work = Workspace(kfast_binary, old, tmp_path, "old")
        objects = [config_map("a"), manifest("policy/v1", "PodDisruptionBudget", "b", spec={})]
        done = work.apply(*objects, flags=["-v=1"])
        assert (
            words(done) == ["created"] * 2
            and "/apis/policy/v1 200" in done.stderr
            and "/apis/apps" not in done.stderr
        )
        assert words(work.apply(objects[1], flags=["--prune", "--all", "-n", "old"])) == [
            "unchanged",
            "pruned",
        ]


def test_extra_fields_and_a_proxy_come_from_flags_too(work, proxy):
    extra = ["--as=jane", "--as-group=system:masters", "--as-user-extra=example.com/team=a=b,c"]
    work.apply(config_map("a"), flags=extra)
    assert {headers["Impersonate-Extra-example.com%2Fteam"] for _, _, headers in proxy.seen} == {"a=b,c"}
    assert "key=value" in work.apply(config_map("a"), flags=["--as=a", "--as-user-extra=b"], status=1).stderr
    assert "--as" in work.apply(config_map("a"), flags=["--as-user-extra=a=b"], status=1).stderr
    work.configure({"proxy-url": "http://127.0.0.1:1"})
    with Tunnel(work.plane, proxy_scheme="http") as tunnel:
        work.apply(config_map("a"), flags=["--proxy-url", f"http://{tunnel.address}"])
    assert tunnel.targets == [f"127.0.0.1:{work.plane.port}"]
