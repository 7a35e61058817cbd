"""Deploys that overlap, and deploys that die."""

import itertools
import signal
import socket
import threading

import pytest
from fault_proxy import FaultProxy
from samples import annotated, config_map, deployment, helm_hook, manifest, rule, service, short_job
from workspace import wait_for


def gate(is_open):
    """It is ready once its key says so."""
    return annotated(
        config_map("gate", fixed="1"), {"kfast/ready-when": f"has(data.open) || {str(is_open).lower()}"}
    )


def after_gate(name):
    return annotated(config_map(name), {"argocd.argoproj.io/sync-wave": "1"})


def lock_of(work):
    parent = work.get("secrets", "shop")
    return parent and parent["metadata"]["annotations"].get("kfast/lock-renewed")


def shorten_lock(work):
    if lock_of(work):
        work.patch("secrets", "shop", {"metadata": {"annotations": {"kfast/lock-seconds": "0"}}})


def start_until_gate(work, name):
    process = work.start("deploy", "shop", "-f", work.write("first.yaml", gate(False), after_gate(name)))
    wait_for(lambda: work.get("configmaps", "gate"))
    return process


def test_a_second_deploy_says_who_holds_the_lock_and_waits(work):
    work.become_user_with(rule("", "configmaps secrets", "get list watch create patch delete"))
    first = start_until_gate(work, "of-first")
    second = work.start("deploy", *work.as_set(config_map("of-second")))
    assert (
        f"held by {work.namespace}, process {first.pid} on {socket.gethostname()}" in second.stderr.readline()
    )
    assert (
        "the timeout has passed" in work.kfast("delete", "--applyset=shop", "--timeout=1ms", status=1).stderr
    )
    renewed = lock_of(work)
    wait_for(lambda: lock_of(work) != renewed)
    assert work.names("configmaps") == ["gate"]
    work.patch("configmaps", "gate", {"data": {"open": "1"}})
    work.finish(first)
    work.finish(second)
    assert (work.names("configmaps"), lock_of(work)) == (["of-second"], None)


def test_deploys_that_start_together_end_as_one_after_the_other(work):
    def documents(number):
        return [
            config_map("shared", key=str(number)),
            config_map(f"only-{number}"),
            service(f"only-{number}"),
        ]

    runs = [
        work.start("deploy", "shop", "-f", work.write(f"{number}.yaml", *documents(number)))
        for number in range(4)
    ]
    for run in runs:
        work.finish(run)
    last = "only-" + work.get("configmaps", "shared")["data"]["key"]
    assert (work.names("configmaps"), work.names("services")) == ([last, "shared"], [last])


def test_a_run_that_has_lost_its_lock_writes_no_more(work):
    first = start_until_gate(work, "of-first")
    first.send_signal(signal.SIGSTOP)
    # For its whole duration, as after a kill.
    assert "has expired" in work.deploy(gate(True), config_map("of-second")).stderr
    work.patch("configmaps", "gate", {"data": {"open": "1"}})
    first.send_signal(signal.SIGCONT)
    assert "lock of the set was lost" in work.finish(first, status=1).stderr
    assert work.names("configmaps") == ["gate", "of-second"]


def test_an_interruption_releases_the_lock_and_rolls_nothing_back(work):
    first = start_until_gate(work, "later")
    first.send_signal(signal.SIGINT)
    assert "deploying again finishes the job" in work.finish(first, status=130).stdout
    assert (work.names("configmaps"), lock_of(work)) == (["gate"], None)


def kill_after_writes(work, count, *arguments):
    """Says whether the run got that far."""
    writes, started = itertools.count(1), threading.Event()

    def handle(exchange):
        # The proxy would hold the answer until the watch ends.
        if "watch=true" in exchange.path:
            return exchange.refuse(403, "forbidden")
        is_write = exchange.command != "GET" and "selfsubject" not in exchange.path
        number = next(writes) if is_write else 0
        if number < count:
            return exchange.relay()
        if number == count:
            exchange.forward()
            started.wait()
            process.kill()
        return exchange.hang_up()

    with FaultProxy(work.plane) as proxy:
        proxy.handle_exchange = handle
        process = work.start(*arguments, f"--server={proxy.url}")
        started.set()
        status = work.finish(process, status=None).returncode
    shorten_lock(work)
    return status == -signal.SIGKILL


def members(work):
    maps = {one["metadata"]["name"]: one["data"].get("key") for one in work.get("configmaps")["items"]}
    maps.pop("kube-root-ca.crt", None)
    return maps, work.names("services"), work.names("serviceaccounts")


@pytest.mark.parametrize("job", ["install", "upgrade", "rollback", "delete"])
def test_after_a_kill_at_any_write_one_more_run_leaves_exactly_the_input(work, job):
    hook = helm_hook(
        manifest("v1", "ServiceAccount", "hook"), "pre-install,pre-upgrade", policy="hook-succeeded"
    )
    old = [config_map("both", key="old"), config_map("old"), service("old")]
    new = [hook, config_map("both", key="new"), after_gate("new")]
    killed = {
        "rollback": [
            "deploy",
            "shop",
            "--timeout=100ms",
            "-f",
            work.write("bad.yaml", *new[1:], annotated(gate(False), {"argocd.argoproj.io/sync-wave": "2"})),
        ],
        "delete": ["delete", "--applyset=shop"],
    }.get(job, ["deploy", "shop", "-f", work.write("new.yaml", *new)])
    for count in itertools.count(1):
        if job == "install":
            work.kfast("delete", "--applyset=shop", "--ignore-not-found")
        else:
            work.deploy(*old)
        if not kill_after_writes(work, count, *killed):
            break
        if job == "delete":
            work.kfast(*killed, "--ignore-not-found")
            assert (members(work), work.names("secrets")) == (({}, [], []), []), count
        else:
            work.deploy(*new)
            assert members(work) == ({"both": "new", "new": "value"}, [], []), count
    assert count > 5


def test_a_kill_during_a_hook_or_a_rollout_is_made_up_for(live, kubelet):
    def documents(migration, web):
        return [
            helm_hook(short_job("migrate", migration), "pre-install", policy="hook-succeeded"),
            deployment("web", image=web),
        ]

    for images, awaited in [(("endless-job", "web"), "endless-job"), (("job", "endless-web"), "endless-web")]:
        process = live.start("deploy", *live.as_set(*documents(*images)))
        wait_for(lambda awaited=awaited: awaited in kubelet.images)
        process.kill()
        live.finish(process, status=None)
        shorten_lock(live)
    live.deploy(*documents("job", "web"))
    assert kubelet.images == ["endless-job", "job", "endless-web", "job", "web"]
    assert live.names("jobs", api="batch/v1") == []
