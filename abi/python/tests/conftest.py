"""Makes every run of the suite draw the same data, and take the same time."""

import os

# NumPy and SciPy each bring a pool of threads that spin. On a busy machine they make small references very slow.
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")

import numpy as np
import pytest
from hypothesis import settings

settings.register_profile("seeded", derandomize=True, database=None, deadline=None, max_examples=40)
settings.load_profile("seeded")


@pytest.fixture
def rng():
    return np.random.default_rng(0)
