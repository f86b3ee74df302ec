import numpy as np
import pytest
from support import Place


def pytest_addoption(parser):
    parser.addoption("--gpu", action="store_true", help="test cuda in place of cudasim")


def pytest_collection_modifyitems(items):
    """Graphs go first: once JAX is on the GPU, a thread of its own spoils global-mode captures."""
    items.sort(key=lambda item: item.path.name != "test_graphs.py")


@pytest.fixture
def device(request):
    """The name of the device target."""
    return "cuda" if request.config.getoption("--gpu") else "cudasim"


@pytest.fixture(params=["cpu", "parallel", "host to device", "device"])
def place(request, device):
    """Each way in which a call can run."""
    return {
        "cpu": Place({"target": "cpu"}),
        "parallel": Place({"target": "parallel", "threads": 2}),
        "host to device": Place({"target": device}),
        "device": Place({}, device),
    }[request.param]


@pytest.fixture
def cp():
    return pytest.importorskip("cupy")


@pytest.fixture
def numba_cuda(monkeypatch):
    # Some releases of numba-cuda use this, which NumPy 2.5 no longer has.
    monkeypatch.setattr(np, "row_stack", np.vstack, raising=False)
    return pytest.importorskip("numba.cuda")
