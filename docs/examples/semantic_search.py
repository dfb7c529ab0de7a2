"""Searches the word embeddings of all-MiniLM-L6-v2 in five element types, and shows each one's time and recall.

Needs huggingface_hub and safetensors, and downloads the model (90 MB) once.
"""

import argparse
import timeit
from functools import partial
from pathlib import Path
from typing import Any

import nkernels as nk
import numpy as np
from huggingface_hub import hf_hub_download
from numpy.typing import NDArray
from safetensors.numpy import load_file

MODEL = "sentence-transformers/all-MiniLM-L6-v2"
QUERIES, K = 1000, 10


def load_words() -> tuple[list[str], NDArray[np.float32]]:
    """The whole words of the vocabulary, without its markers and word endings, and their embeddings."""
    table = load_file(hf_hub_download(MODEL, "model.safetensors"))["embeddings.word_embeddings.weight"]
    tokens = Path(hf_hub_download(MODEL, "vocab.txt")).read_text(encoding="utf-8").split("\n")
    rows = [row for row, token in enumerate(tokens) if token.isascii() and token.isalpha()]
    return [tokens[row] for row in rows], table[rows]


def encode(table: NDArray[np.float32], dtype: str) -> nk.Pack:
    """Cosine distance ignores a row's length, so each row is scaled to fill a narrow type's range."""
    largest = {"e4m3": 448, "i8": 127}.get(dtype)
    if largest:
        table = table * (largest / np.abs(table).max(axis=1, keepdims=True))
    # A bit says on which side of the mean an element lies.
    return nk.pack(table - table.mean(axis=0) if dtype == "u1" else table, dtype)


def recall(found: NDArray[Any], truth: NDArray[Any]) -> float:
    """The share of the true neighbours that were found, not counting the query's own word, which comes first."""
    return float((found[:, 1:, None] == truth[:, None, 1:]).any(axis=1).mean())


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("word", nargs="?", default="guitar", help="the word whose neighbours are shown")
    word = parser.parse_args().word.lower()
    words, table = load_words()
    if word not in words:
        parser.error(f"the model's vocabulary lacks {word!r}")

    chosen = np.random.default_rng(0).choice(len(words), QUERIES, replace=False)
    _, truth = nk.search(table[chosen], table, K + 1, "cosine", dtype="f64")
    print(f"{QUERIES} queries among {len(words)} words of {table.shape[1]} dimensions, one thread, path {nk.isa}")
    print(f"type      MB      ms  recall@{K}  nearest to {word!r}")
    for dtype in ("f32", "bf16", "e4m3", "i8", "u1"):
        vectors = encode(table, dtype)
        search = partial(nk.search, p=vectors, k=K + 1, metric="hamming" if dtype == "u1" else "cosine")
        queries = nk.pack(vectors.take(chosen, "f32"), dtype)
        seconds = min(timeit.repeat(partial(search, queries), number=1, repeat=3))
        row = words.index(word)
        nearest = ", ".join(words[index] for index in search(vectors[row : row + 1])[1][0, 1:6])
        share = recall(search(queries)[1], truth)
        print(f"{dtype:5} {vectors.nbytes / 1e6:6.1f} {seconds * 1e3:7.1f} {share:10.3f}  {nearest}")


if __name__ == "__main__":
    main()
