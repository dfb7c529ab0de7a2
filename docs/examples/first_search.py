"""Packs vectors as bfloat16, saves them, maps them back and finds the nearest to two noisy copies."""

import tempfile
from pathlib import Path

import nkernels as nk
import numpy as np

generator = np.random.default_rng(0)
vectors = generator.standard_normal((10_000, 128), dtype=np.float32)
queries = vectors[[42, 7_000]] + 0.1 * generator.standard_normal((2, 128), dtype=np.float32)

with tempfile.TemporaryDirectory() as folder:
    path = Path(folder, "vectors.nk")
    nk.pack(vectors, "bf16").save(path)
    distances, ids = nk.search(queries, nk.load(path), k=3, metric="cosine")

print("nearest rows:", ids[:, 0].tolist())
print("cosine distances:", distances[:, 0])
