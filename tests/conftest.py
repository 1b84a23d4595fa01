import json
import os
import tempfile
from functools import cache
from pathlib import Path
from types import SimpleNamespace

# Before the libraries read them: an empty cache, no network, and one thread for each of the parallel test processes.
_HOME = tempfile.TemporaryDirectory(prefix="edgewise-tests-")
os.environ |= {"HF_HOME": _HOME.name, "HF_HUB_OFFLINE": "1", "HF_UPDATE_DOWNLOAD_COUNTS": "0", "OMP_NUM_THREADS": "1"}
os.environ |= {"HF_HUB_DISABLE_PROGRESS_BARS": "1", "HF_DATASETS_DISABLE_PROGRESS_BARS": "1"}

import huggingface_hub
import pytest
import stranger
import tiny
import torch
from hub_stand_in import TOKEN, Hub
from hypothesis import HealthCheck, settings

from edgewise.workflows.cli import main

exec(stranger.LOOPBACK_ONLY, {})
settings.register_profile(
    "seeded", derandomize=True, deadline=None, max_examples=25, database=None, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")


@pytest.fixture(autouse=True)
def seeded():
    torch.manual_seed(0)


@pytest.fixture(scope="session")
def real_data():
    if "EDGEWISE_DATA" not in os.environ:
        pytest.skip("EDGEWISE_DATA does not name a folder of the public data sets")
    return Path(os.environ["EDGEWISE_DATA"])


@pytest.fixture(scope="session")
def backbone(tmp_path_factory):
    """From an architecture's name to the folder of a tiny model."""
    return cache(lambda kind="bert": tiny.save_backbone(tmp_path_factory.mktemp(kind), kind))


@pytest.fixture(scope="session")
def checkpoint(tmp_path_factory, backbone):
    """From a method's name to the folder of an untrained checkpoint."""

    @cache
    def save(method):
        folder = tmp_path_factory.mktemp(method)
        torch.manual_seed(0)
        for part in tiny.reader(method, backbone()):
            part.save_pretrained(folder)
        return str(folder)

    return save


@pytest.fixture
def hub(monkeypatch):
    server = Hub()
    monkeypatch.setattr(huggingface_hub.constants, "ENDPOINT", server.url)
    monkeypatch.setattr(huggingface_hub.constants, "HF_HUB_OFFLINE", False)
    monkeypatch.setattr(huggingface_hub.constants, "HF_HUB_DISABLE_XET", True)
    monkeypatch.setattr(huggingface_hub.utils._http.time, "sleep", lambda _: None)
    monkeypatch.setenv("HF_TOKEN", TOKEN)
    server.variables = {"HF_ENDPOINT": server.url, "HF_HUB_OFFLINE": "0", "HF_HUB_DISABLE_XET": "1"}
    yield server
    server.shutdown()
    server.server_close()


@pytest.fixture
def run(capsys):
    """The `edgewise` command, in this process."""

    def command(*words, status=0):
        capsys.readouterr()
        actual = main([str(word) for word in words])
        out, err = capsys.readouterr()
        assert actual == status, err
        return SimpleNamespace(out=out, err=err, json=lambda: json.loads(out))

    return command
