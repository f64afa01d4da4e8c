import pytest
from program import report

pytest.register_assert_rewrite("faults")


@pytest.fixture(autouse=True)
def scratch_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    yield
    for grid in tmp_path.rglob("*.h5"):
        if grid.is_file():
            grid.unlink()


@pytest.fixture(scope="session")
def devices():
    return report("devices")


@pytest.fixture(params=["cpu", "cuda"])
def backend(request, devices):
    """The flags for each backend in turn."""
    if request.param == "cuda" and not devices["cuda"]["devices"]:
        pytest.skip("no GPU")
    return ["--backend", request.param]


@pytest.fixture
def each_pore_backend(backend, monkeypatch):
    monkeypatch.setattr("porous.BACKEND", backend)
