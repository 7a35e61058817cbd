import os
import uuid
from pathlib import Path

import pytest
from control_plane import ControlPlane
from fault_proxy import FaultProxy
from kubelet import Kubelet
from webhook import Webhook
from workspace import Workspace, wait_for


@pytest.fixture(scope="session")
def kfast_binary():
    return Path(os.environ.get("KFAST", Path(__file__).parents[2] / "build" / "kfast")).resolve()


@pytest.fixture(scope="session")
def plane():
    with ControlPlane() as started:
        yield started


@pytest.fixture
def work(kfast_binary, plane, tmp_path):
    """A folder and a namespace of the test's own."""
    return Workspace(kfast_binary, plane, tmp_path, f"test-{uuid.uuid4().hex[:8]}")


@pytest.fixture(scope="session")
def whole_plane():
    """With kube-controller-manager, and calling webhooks."""
    with ControlPlane(webhooks=True) as started:
        started.start_controllers()
        yield started


@pytest.fixture
def live(kfast_binary, whole_plane, tmp_path):
    """As `work`, on the whole control plane."""
    workspace = Workspace(kfast_binary, whole_plane, tmp_path, f"test-{uuid.uuid4().hex[:8]}")
    wait_for(lambda: workspace.get("configmaps", "kube-root-ca.crt"))
    return workspace


@pytest.fixture
def kubelet(live):
    with Kubelet(live) as started:
        yield started


@pytest.fixture
def webhook(live):
    """Allows everything in the workspace's namespace until it is told otherwise."""
    with Webhook(live) as started:
        yield started


@pytest.fixture
def proxy(work):
    """Stands between the workspace and its server, and does no harm until it is told to."""
    with FaultProxy(work.plane) as started:
        work.configure(cluster={"server": started.url})
        yield started
