import json
import os
import tempfile
from contextlib import contextmanager, nullcontext
from functools import cache, partial
from pathlib import Path
from types import SimpleNamespace

# The user's own settings, for the tests that are marked `downloads`. Parallel test processes inherit this copy.
_HUB_VARIABLES = ("HF_HOME", "HF_HUB_CACHE", "HF_HUB_OFFLINE")
_USER_SETTINGS = json.loads(
    os.environ.setdefault("EDGEWISE_TEST_HUB", json.dumps({name: os.environ.get(name) for name in _HUB_VARIABLES}))
)

# Before the libraries read them: an empty cache, no network, and one thread for each of the parallel test processes.
_HOME = tempfile.TemporaryDirectory(prefix="edgewise-tests-")
os.environ |= {"HF_HOME": _HOME.name, "HF_HUB_OFFLINE": "1", "HF_UPDATE_DOWNLOAD_COUNTS": "0", "OMP_NUM_THREADS": "1"}
os.environ.pop("HF_HUB_CACHE", None)
os.environ |= {"HF_HUB_DISABLE_PROGRESS_BARS": "1", "HF_DATASETS_DISABLE_PROGRESS_BARS": "1"}

import torch

if not torch.cuda.is_available():  # Triton reads this as it is imported, which transformers brings about.
    os.environ["TRITON_INTERPRET"] = "1"

import belief_readers
import huggingface_hub
import pytest
import stranger
import tiny
from hub_stand_in import TOKEN, Hub
from huggingface_hub import constants
from hypothesis import HealthCheck, settings

from edgewise.workflows.cli import main
from edgewise.workflows.hub import upload_checks

_NETWORK_GUARD = {}
exec(stranger.LOOPBACK_ONLY, _NETWORK_GUARD)
settings.register_profile(
    "seeded", derandomize=True, deadline=None, max_examples=25, database=None, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")


def pytest_configure(config):
    config.addinivalue_line("markers", "downloads: uses the user's model cache, and the network for what it lacks")


@contextmanager
def _users_hub():
    """The user's cache and network in place of the empty, offline ones: here, and in the processes that we start."""
    default_home = Path(os.environ.get("XDG_CACHE_HOME", Path.home() / ".cache"), "huggingface")
    cache_folder = _USER_SETTINGS["HF_HUB_CACHE"] or str(Path(_USER_SETTINGS["HF_HOME"] or default_home, "hub"))
    is_offline = (_USER_SETTINGS["HF_HUB_OFFLINE"] or "").upper() in constants.ENV_VARS_TRUE_VALUES
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("HF_HUB_CACHE", cache_folder)
        patch.setenv("HF_HUB_OFFLINE", str(int(is_offline)))
        patch.setattr(constants, "HF_HUB_CACHE", cache_folder)
        patch.setattr(constants, "HF_HUB_OFFLINE", is_offline)
        patch.setitem(_NETWORK_GUARD, "is_guarding", False)
        yield


@pytest.hookimpl(wrapper=True)
def pytest_runtest_protocol(item):
    """Around a marked test's fixtures too, so that one of a wider scope can load a reader once."""
    with _users_hub() if item.get_closest_marker("downloads") else nullcontext():
        return (yield)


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


@pytest.fixture(scope="session")
def entailment_checkpoint(tmp_path_factory, backbone):
    """The folder of an untrained belief tracker that takes slots. It leans towards true, so that they get values."""
    folder = tmp_path_factory.mktemp("entailment-reader")
    torch.manual_seed(0)
    model, processor = belief_readers.reader("entailment", backbone, separate_layers=0, english_rules=True)
    with torch.no_grad():
        model.head.update.verdict_correction.bias.copy_(torch.tensor([0.0, 0.0, 1.5]))
    model.save_pretrained(folder)
    processor.save_pretrained(folder)
    return str(folder)


@pytest.fixture
def hub(monkeypatch):
    server = Hub()
    monkeypatch.setattr(huggingface_hub.constants, "ENDPOINT", server.url)
    file_address = server.url + "/{repo_id}/resolve/{revision}/{filename}"
    monkeypatch.setattr(huggingface_hub.constants, "HUGGINGFACE_CO_URL_TEMPLATE", file_address)
    monkeypatch.setattr(huggingface_hub.constants, "HF_HUB_OFFLINE", False)
    monkeypatch.setattr(huggingface_hub.constants, "HF_HUB_DISABLE_XET", True)
    monkeypatch.setattr(huggingface_hub.utils._http.time, "sleep", lambda _: None)
    # The libraries' own push methods use shared clients, which keep the endpoint that they were made with.
    monkeypatch.setattr("huggingface_hub.hf_api.api.endpoint", server.url)
    monkeypatch.setattr("transformers.utils.hub._hf_api", None, raising=False)
    monkeypatch.setattr("datasets.config.HF_ENDPOINT", server.url)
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


@pytest.fixture
def unchecked(monkeypatch):
    """For tests of an upload itself, which need not wait for a fresh process each."""
    monkeypatch.setattr(upload_checks, "check_loads", lambda *_: None)


@pytest.fixture
def train_mage(run, tmp_path):
    """Train the smallest reader on `rows.jsonl` into `model`, both in the test's folder. Further flags override."""
    rows = tiny.write_jsonl(tmp_path / "rows.jsonl", tiny.examples("mage", 4))
    words = ["train", "--method", "mage", "--train_file", rows, "--output_dir", tmp_path / "model"]
    words += ["--validation_fraction", 0, "--max_steps", 2, "--config_overrides", "num_hidden_layers=1"]
    return partial(run, *words)
