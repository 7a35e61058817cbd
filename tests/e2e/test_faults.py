import json
import signal
import socket
import threading
import time

import pytest
import samples
from control_plane import ControlPlane
from fault_proxy import Tunnel
from samples import config_map, config_maps, manifest
from workspace import Workspace, wait_for, words

STATS = ["--stats=stats.json"]


@pytest.fixture(scope="module")
def shaky_plane():
    flags = [
        "--goaway-chance=0.02",
        "--enable-priority-and-fairness=false",
        "--max-mutating-requests-inflight=2",
    ]
    with ControlPlane(flags=flags) as started:
        yield started


@pytest.fixture
def shaky(kfast_binary, shaky_plane, tmp_path, request):
    return Workspace(kfast_binary, shaky_plane, tmp_path, request.node.name.replace("_", "-")[:40].strip("-"))


def test_goaway_costs_no_object(shaky):
    assert words(shaky.apply(*config_maps(500), flags=STATS)) == ["created"] * 500
    assert shaky.stats()["connections"] > 1


def test_throttling_narrows_the_window(shaky):
    # The limit does not bind administrators, so the request must come from someone else.
    everyone = {
        "roleRef": {"apiGroup": "rbac.authorization.k8s.io", "kind": "ClusterRole", "name": "cluster-admin"}
    }
    shaky.apply(
        manifest(
            "rbac.authorization.k8s.io/v1",
            "RoleBinding",
            "all",
            **everyone,
            subjects=[{"kind": "User", "name": "nobody"}],
        )
    )
    wait_for(
        lambda: shaky.plane.request("GET", shaky.path("configmaps"), token=shaky.plane.nobody_token)[0] == 200
    )
    done = shaky.apply(*config_maps(300), flags=["--token", shaky.plane.nobody_token, "-v=1"])
    assert words(done) == ["created"] * 300
    assert 0 < done.stderr.count(" 429 in ") < 200


def test_server_restarts_in_the_middle_of_a_run(shaky):
    run = shaky.start("apply", "--concurrency=2", "-f", shaky.write("in.yaml", *config_maps(600)))
    wait_for(lambda: shaky.get("configmaps", "map-0005"))
    shaky.plane.stop_apiserver()
    shaky.plane.start_apiserver()
    assert words(shaky.finish(run)) == ["created"] * 600


def test_unreachable_server_gets_one_line(work):
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        work.configure({"server": f"https://127.0.0.1:{closed.getsockname()[1]}"})
        run = work.start("apply", "-f", "-")
        assert run.wait(timeout=60) == 1, "it must not wait for its input"
    (line,) = run.stderr.read().splitlines()
    assert line.startswith("error: cannot connect to https://127.0.0.1:")


def test_connections_that_keep_being_cut(work):
    with Tunnel(work.plane, cut_after=40_000) as tunnel:
        work.configure({"server": f"https://{tunnel.address}"})
        assert words(work.apply(*config_maps(400), flags=STATS)) == ["created"] * 400
    assert work.stats()["retries"] > 0 and len(work.names("configmaps")) == 400


@pytest.mark.parametrize("flags", [["--request-timeout=2s"], []])
def test_connection_that_falls_silent_is_replaced(work, flags):
    with Tunnel(work.plane, first_falls_silent_after=20_000) as tunnel:
        work.configure({"server": f"https://{tunnel.address}"})
        assert words(work.apply(*config_maps(150), flags=[*STATS, *flags])) == ["created"] * 150
    assert work.stats()["connections"] > 1


@pytest.mark.parametrize(("method", "word"), [("POST", "created"), ("PATCH", "configured")])
def test_write_whose_answer_is_lost_is_settled_by_reading(work, proxy, method, word):
    if method == "PATCH":
        work.apply(config_map("a", key="old"))
    proxy.on(method, lambda exchange: (exchange.forward(), exchange.refuse(504, "gateway timeout")), times=1)
    assert words(work.apply(config_map("a"))) == [word]
    assert proxy.count(method) == 1


def test_create_that_is_sent_twice_is_still_created(work, proxy):
    proxy.on("POST", lambda exchange: (exchange.forward(), exchange.hang_up()), times=1)
    assert words(work.apply(config_map("a"))) == ["created"]


def test_retry_after_is_honoured(work, proxy):
    times = []

    def overloaded(exchange):
        times.append(time.monotonic())
        exchange.refuse(503, "busy", {"Retry-After": "1"})

    proxy.on("POST", overloaded, times=2)
    assert words(work.apply(config_map("a"))) == ["created"]
    assert times[1] - times[0] >= 1


def test_retries_are_bounded_and_the_message_is_short(work, proxy):
    proxy.on("POST", lambda exchange: exchange.refuse(500, "broken \x1b[2J" + "x" * 100_000))
    done = work.apply(config_map("a"), status=1)
    assert "broken" in done.stderr and "\x1b" not in done.stderr and len(done.stderr) < 1200
    assert 1 < proxy.count("POST") < 10


@pytest.mark.parametrize(
    ("status", "message"),
    [
        (409, 'Operation cannot be fulfilled on resourcequotas "all"'),
        (500, 'failed calling webhook "hook.example.com"'),
    ],
)
def test_quota_conflict_and_webhook_that_is_not_up_yet(work, proxy, status, message):
    proxy.on("POST", lambda exchange: exchange.refuse(status, message), times=6)
    assert words(work.apply(config_map("a"))) == ["created"]


def test_object_that_changes_under_the_plan_is_planned_again(work, proxy):
    def behind_its_back(method, name, body=None):
        return lambda exchange: (
            work.plane.request(method, work.path("configmaps", name), body),
            exchange.relay(),
        )

    proxy.on("POST", behind_its_back("POST", "", config_map("a", theirs="1")), times=1)
    assert words(work.apply(config_map("a"))) == ["configured"]
    assert work.get("configmaps", "a")["data"] == {"key": "value", "theirs": "1"}
    proxy.on("PATCH", behind_its_back("DELETE", "a"), times=1)
    assert words(work.apply(config_map("a", key="new"))) == ["created"]


def test_expired_list_token_starts_the_list_over(work, proxy):
    maps = config_maps(510)
    work.apply(*maps, flags=["--server", work.plane.url])
    proxy.on("GET", lambda exchange: exchange.refuse(410, "too old"), times=1, path="continue=")
    assert words(work.apply(*maps)) == ["unchanged"] * 510
    assert sum("continue=" in path for _, path, _ in proxy.seen) == 2


def test_large_object_that_is_refused_early_gets_the_servers_reason(work):
    work.become_user_with(samples.rule("", "configmaps", "get"))
    done = work.apply(*config_maps(6, large="x" * 150_000), status=1)
    assert done.stderr.count("cannot create resource") == 6


def test_dead_aggregated_api_matters_only_to_its_own_objects(shaky):
    spec = {
        "group": "dead.example.com",
        "version": "v1",
        "groupPriorityMinimum": 1,
        "versionPriority": 1,
        "service": {"name": "none", "namespace": "none"},
    }
    shaky.apply(manifest("apiregistration.k8s.io/v1", "APIService", "v1.dead.example.com", spec=spec))
    objects = config_map("a"), manifest("dead.example.com/v1", "Thing", "b")
    wait_for(lambda: "unavailable" in shaky.apply(*objects, status=1).stderr)
    assert shaky.apply(objects[0]).stderr == ""


@pytest.mark.parametrize("interruption", [signal.SIGINT, signal.SIGTERM])
def test_interruption_tells_what_was_applied_and_a_second_run_finishes(work, proxy, interruption):
    released = threading.Event()
    proxy.handle_exchange = lambda exchange: (proxy.count("POST") < 20 or released.wait(), exchange.relay())
    run = work.start("apply", "--report=report.json", "-f", work.write("in.yaml", *config_maps(400)))
    wait_for(lambda: proxy.count("POST") >= 20)
    run.send_signal(interruption)
    released.set()
    done = work.finish(run, status=128 + interruption)
    applied = work.names("configmaps")
    assert done.stdout == "".join(f"configmap/{name} created\n" for name in applied)
    assert f"{400 - len(applied)} of 400 objects not applied" in done.stderr
    report = json.loads((work.dir / "report.json").read_text())
    assert [one["name"] for one in report["objects"] if one["outcome"] == "created"] == applied
    assert words(work.kfast("apply", "--server", work.plane.url, "-f", "in.yaml")).count(
        "created"
    ) == 400 - len(applied)


def test_cache_in_any_state_changes_nothing(work):
    def check(**options):
        assert words(work.apply(config_map("a"), **options)) == ["unchanged"]

    work.apply(config_map("a"))
    runs = [work.start("apply", "-f", "in.yaml") for _ in range(4)]
    assert [words(work.finish(run)) for run in runs] == [["unchanged"]] * 4
    (entry,) = (path for path in (work.dir / "cache").rglob("*") if path.is_file())
    entry.write_bytes(entry.read_bytes().replace(b"merge", b"marge"))
    check(flags=STATS)
    assert work.stats()["schema_downloads"] == 1
    check(flags=["--cache-dir", "in.yaml/not-a-folder"])
    full = work.script("full", f'ulimit -f 1; exec {work.binary} "$@"')
    check(flags=["--cache-dir", "full-cache"], program=full)
    assert not any(path.is_file() for path in (work.dir / "full-cache").rglob("*"))


@pytest.mark.parametrize("redirection", [">/dev/full", ">&-"])
def test_stdout_that_cannot_be_written_is_an_error(work, redirection):
    broken = work.script("broken", f'exec {work.binary} "$@" {redirection}')
    assert "cannot write the output" in work.apply(config_map("a"), program=broken, status=1).stderr


def test_write_that_always_breaks_its_connection_fails_alone(work, proxy):
    proxy.on("POST", lambda exchange: exchange.hang_up() if b"cursed" in exchange.body else exchange.relay())
    done = work.apply(config_map("cursed"), samples.deployment("web"), flags=["--dry-run=server"], status=1)
    assert done.stdout == "deployment.apps/web created (server dry run)\n"
