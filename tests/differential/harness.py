"""The flags and the server that every differential tester has."""

import argparse
import contextlib
import os
import random
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
sys.path.insert(0, str(ROOT / "scripts" / "lib"))

from api_client import ApiClient  # noqa: E402
from control_plane import ControlPlane  # noqa: E402
from kubernetes_tools import DEFAULT_VERSION  # noqa: E402
from server import Server  # noqa: E402


def new_parser(description, counted, count):
    parser = argparse.ArgumentParser(description=description)
    add = parser.add_argument
    add("--seed", type=int, default=random.randrange(10**6))
    add("--count", type=int, default=count, help=f"the number of {counted}")
    add("--kubernetes-version", default=DEFAULT_VERSION, help="of the server to start")
    add("--kubeconfig", type=Path, help="use this disposable server instead; CRDs are installed in it")
    add("--kfast", default=os.environ.get("KFAST", ROOT / "build" / "kfast"))
    return parser


def add_tally_flags(parser):
    parser.add_argument("--min-caught", type=float, default=99, metavar="PERCENT")
    parser.add_argument("--examples", type=int, default=2, help="how many to print for each family")


def is_newest(server):
    return DEFAULT_VERSION.startswith(f"{server.minor_version}.")


@contextlib.contextmanager
def running_server(arguments, flags=()):
    """Yields the server and its kubeconfig."""
    with contextlib.ExitStack() as stack:
        kubeconfig = arguments.kubeconfig
        if not kubeconfig:
            kubeconfig = stack.enter_context(ControlPlane(arguments.kubernetes_version, flags)).kubeconfig
        server = Server(ApiClient.from_kubeconfig(kubeconfig))
        print(f"seed {arguments.seed}, Kubernetes {server.minor_version}")
        yield server, kubeconfig
