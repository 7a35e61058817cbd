import os
from pathlib import Path

import pytest


@pytest.fixture(scope="session")
def kfast_binary():
    return Path(os.environ.get("KFAST", Path(__file__).parents[2] / "build" / "kfast")).resolve()
