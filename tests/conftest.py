import os
from pathlib import Path

import pytest
import torch
from hypothesis import HealthCheck, settings

settings.register_profile(
    "seeded", derandomize=True, deadline=None, max_examples=25, database=None, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")
torch.set_num_threads(1)


@pytest.fixture(autouse=True)
def seeded():
    torch.manual_seed(0)


@pytest.fixture(scope="session")
def real_data():
    if "EDGEWISE_DATA" not in os.environ:
        pytest.skip("EDGEWISE_DATA does not name a folder of the public data sets")
    return Path(os.environ["EDGEWISE_DATA"])
