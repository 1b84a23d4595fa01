import pytest


@pytest.fixture
def hub(hub, monkeypatch):
    """The libraries' own push methods use shared clients, which keep the endpoint that they were made with."""
    monkeypatch.setattr("huggingface_hub.hf_api.api.endpoint", hub.url)
    monkeypatch.setattr("transformers.utils.hub._hf_api", None, raising=False)
    monkeypatch.setattr("datasets.config.HF_ENDPOINT", hub.url)
    return hub
