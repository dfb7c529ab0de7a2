"""The index of docs/examples/ivf_index.py beside three of FAISS's inverted files, each with its own k-means."""

import timeit
from collections.abc import Callable
from functools import partial
from typing import Any

from data import LISTS, Collection, K
from faiss_jobs import faiss
from ivf_index import Index, k_means
from timing import Curves, at_its_best, medians, one_by_one, print_row

PROBES = (1, 2, 4, 8, 16, 32, 64)
SINGLE_QUERIES = 200


def faiss_searches(data: Collection) -> dict[str, Callable[[Any, int], Any]]:
    """The compressed ones rerank 20 candidates as the example does. Product codes are too coarse for that, so with
    them the candidates grow with the probes, up to 160."""
    depth = data.vectors.shape[1]
    recipes: dict[str, tuple[str, Callable[[int], int] | None]] = {
        "FAISS IVF-Flat": (f"IVF{LISTS},Flat", None),
        "FAISS RaBitQ, 4 bits": (f"RR,IVF{LISTS},RaBitQfs4,RFlat", lambda _: 2),
        "FAISS PQ fast scan": (f"IVF{LISTS},PQ{depth // 2}x4fs,RFlat", lambda probes: min(2 + probes // 2, 16)),
    }

    def search(index: Any, factor: Callable[[int], int] | None, queries: Any, probes: int) -> Any:
        if factor:
            index.k_factor = factor(probes)
        faiss.extract_index_ivf(index).nprobe = probes
        return index.search(queries, K)[1]

    searches: dict[str, Callable[[Any, int], Any]] = {}
    for name, (recipe, factor) in recipes.items():
        index = faiss.index_factory(depth, recipe)
        index.train(data.vectors)
        index.add(data.vectors)
        searches[name] = partial(search, index, factor)
    return searches


def build_example(data: Collection) -> Index:
    """Also times k-means, for ten rounds on all the rows."""
    start = timeit.default_timer()
    centroids = k_means(data.vectors, LISTS)
    middle = timeit.default_timer()
    faiss.Kmeans(data.vectors.shape[1], LISTS, niter=10).train(data.vectors)
    print_row(f"{data.name}, the example's k-means", middle - start, timeit.default_timer() - middle, None, "one run")
    index = Index.empty(centroids)
    index.add(data.vectors)
    return index


def curves(data: Collection) -> dict[str, Curves]:
    """For a batch and for single queries, each contender's recall and queries per second at each number of probes."""
    faiss.cvar.distance_compute_blas_threshold = 0
    index = build_example(data)
    theirs = faiss_searches(data)
    searches: dict[str, Callable[..., Any]] = {
        "IVF example": lambda queries, probes: index.search(queries, K, probes)[1],
        **theirs,
    }
    some = data.queries[:SINGLE_QUERIES]
    found: dict[str, Curves] = {way: {name: [] for name in searches} for way in ("batch", "one query")}
    for probes in PROBES:
        bound = {name: partial(search, probes=probes) for name, search in searches.items()}
        recalls = [data.recall(search(data.queries)) for search in bound.values()]
        batches = [partial(search, data.queries) for search in bound.values()]
        singles = [one_by_one(search, some) for search in bound.values()]
        # The threshold only matters to FAISS's search of the centroids, where a batch is always faster by BLAS.
        seconds = {"batch": medians(*batches), "one query": medians(singles[0], *map(at_its_best, singles[1:]))}
        faiss.cvar.distance_compute_blas_threshold = 0
        for way, count in (("batch", len(data.queries)), ("one query", len(some))):
            for name, recall, taken in zip(searches, recalls, seconds[way], strict=True):
                found[way][name].append((recall, count / taken))
    return found
