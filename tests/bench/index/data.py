"""The two real collections that the index benchmark searches, with their exact neighbours."""

import gzip
from dataclasses import dataclass
from functools import cache, cached_property
from pathlib import Path
from typing import Any

import numpy as np
from faiss_jobs import faiss
from huggingface_hub import hf_hub_download
from safetensors.numpy import load_file

QUERIES, K, LISTS = 1000, 10, 256


@dataclass
class Collection:
    name: str
    vectors: Any
    queries: Any

    @cached_property
    def truth(self) -> Any:
        """Each query's K nearest rows by Euclidean distance, from NumPy in f64."""
        vectors = self.vectors.astype(np.float64)
        scores = (vectors**2).sum(axis=1) - 2 * self.queries.astype(np.float64) @ vectors.T
        return np.argpartition(scores, K, axis=1)[:, :K]

    @cached_property
    def centroids(self) -> Any:
        """FAISS's own, which both contenders use, so that their lists are the same."""
        clustering = faiss.Kmeans(self.vectors.shape[1], LISTS, niter=10, seed=1)
        clustering.train(self.vectors)
        return clustering.centroids

    def recall(self, found: Any) -> float:
        return float((found[:, :, None] == self.truth[:, None, :]).any(axis=1).mean())


@cache
def fashion_mnist() -> Collection:
    """Zalando's 60,000 training images of 784 pixels as f32, and the first of its test images."""

    def read(name: str) -> Any:
        packed = Path(f"/usr/share/datasets/fashion-mnist/{name}-images-idx3-ubyte.gz").read_bytes()
        return np.frombuffer(gzip.decompress(packed), np.uint8, offset=16).reshape(-1, 784).astype(np.float32)

    return Collection("Fashion-MNIST", read("train"), read("t10k")[:QUERIES].copy())


@cache
def minilm() -> Collection:
    """The 30,522 token embeddings of all-MiniLM-L6-v2, of 384 elements, at unit length. The queries are held out."""
    weights = load_file(hf_hub_download("sentence-transformers/all-MiniLM-L6-v2", "model.safetensors"))
    table = np.random.default_rng(0).permutation(weights["embeddings.word_embeddings.weight"])
    table /= np.linalg.norm(table, axis=1, keepdims=True)
    return Collection("MiniLM", table[QUERIES:].copy(), table[:QUERIES].copy())
