"""The graph index of docs/examples/graph_index.c beside FAISS's HNSW, with the same settings and on one thread."""

import ctypes
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
from faiss_jobs import faiss
from timing import medians

# The example's LINKS, BUILD_BREADTH and K. FAISS is given half the links, which it doubles in the lowest layer.
LINKS, BUILD_BREADTH, K = 32, 64, 10
BREADTHS = (10, 14, 20, 28, 40, 64, 128)


def load_example(build: Path) -> Any:
    example = ctypes.CDLL(str(build / "docs/examples/libgraph_index_module.so"))
    floats, ids = (np.ctypeslib.ndpointer(element, flags="C") for element in (np.float32, np.int64))
    example.graph_build.argtypes = [floats, ctypes.c_size_t, ctypes.c_size_t]
    example.graph_build.restype = ctypes.c_void_p
    example.graph_search.argtypes = [ctypes.c_void_p, floats, ctypes.c_size_t, ctypes.c_int, ids]
    example.graph_free.argtypes = [ctypes.c_void_p]
    return example


def curves(vectors: Any, queries: Any, truth: Any, build: Path) -> dict[str, list[tuple[float, float]]]:
    """For each contender, its recall at 10 and its queries per second at each breadth of search."""
    faiss.omp_set_num_threads(1)
    index = faiss.IndexHNSWFlat(vectors.shape[1], LINKS // 2)
    index.hnsw.efConstruction = BUILD_BREADTH
    index.add(vectors)
    # The example reads FAISS's own copy of the rows, so that both meet the same pages and the same alignment.
    storage = faiss.downcast_index(index.storage)
    rows = faiss.rev_swig_ptr(storage.get_xb(), vectors.size).reshape(vectors.shape)
    example = load_example(build)
    graph = example.graph_build(rows, *rows.shape)

    def ours(breadth: int) -> Any:
        found = np.empty((len(queries), K), np.int64)
        example.graph_search(graph, queries, len(queries), breadth, found)
        return found

    def theirs(breadth: int) -> Any:
        index.hnsw.efSearch = breadth
        return index.search(queries, K)[1]

    searches = {"Graph example on the scorer": ours, "FAISS HNSW": theirs}
    points: dict[str, list[tuple[float, float]]] = {name: [] for name in searches}
    for breadth in BREADTHS:
        times = medians(*(partial(search, breadth) for search in searches.values()))
        for (name, search), seconds in zip(searches.items(), times, strict=True):
            recall = (search(breadth)[:, :, None] == truth[:, None, :]).any(axis=1).mean()
            points[name].append((float(recall), len(queries) / seconds))
    example.graph_free(graph)
    return points
