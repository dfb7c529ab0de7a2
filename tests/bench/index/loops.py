"""The hot loops of a vector database, each beside FAISS's. The targets are ratios of speed.

FAISS computes in f32. So do we for the ratio, and the notes give that of our default for f32 rows, which is f64.
"""

import timeit
from collections.abc import Callable
from functools import partial
from typing import Any

import nkernels as nk
import numpy as np
from data import LISTS, Collection, K, fashion_mnist, minilm
from faiss_jobs import faiss
from ivf_index import grouped, k_means, nearest
from timing import Work, at_its_best, medians, one_by_one, print_row, require

METRIC = "sqeuclidean"
SINGLE_QUERIES = 100


def compare_in_both_types(task: str, ours: Callable[[str], Work], theirs: Work, target: float, calls: int = 1) -> None:
    narrow, wide, peer = medians(ours("f32"), ours("f64"), theirs)
    print_row(task, narrow / calls, peer / calls, target, f"{peer / wide:.2f} with f64 values")


def flat_index(vectors: Any) -> Any:
    index = faiss.IndexFlatL2(vectors.shape[1])
    index.add(vectors)
    return index


def flat_lists(data: Collection) -> tuple[Any, list[nk.Pack], list[Any]]:
    """FAISS's IVF-Flat, and our lists and ids around the same centroids."""
    index = faiss.IndexIVFFlat(flat_index(data.centroids), data.vectors.shape[1], LISTS)
    index.add(data.vectors)
    homes = dict(grouped(nearest(data.vectors, data.centroids)[:, 0]))
    ids = [homes.get(number, np.empty(0, np.int64)) for number in range(LISTS)]
    return index, [nk.pack(data.vectors[some]) for some in ids], ids


def time_lists(data: Collection) -> None:
    index, lists, ids = flat_lists(data)
    index.nprobe = 8
    centroids = nk.pack(data.centroids)

    def search(dtype: str, queries: Any) -> Any:
        return nk.search_lists(queries, lists, nearest(queries, centroids, 8), K, METRIC, ids, dtype=dtype)

    same = search("f32", data.queries)[1] == index.search(data.queries, K)[1]
    require(same.mean() > 0.99, "the lists' neighbours")
    task = f"{data.name}, 8 lists of {LISTS}"
    batch = at_its_best(lambda: index.search(data.queries, K))
    compare_in_both_types(f"{task}, 1,000 queries", lambda dtype: partial(search, dtype, data.queries), batch, 5)
    some = data.queries[:SINGLE_QUERIES]
    single = at_its_best(one_by_one(lambda query: index.search(query, K), some))
    compare_in_both_types(
        f"{task}, one query", lambda dtype: one_by_one(partial(search, dtype), some), single, 1.2, len(some)
    )


def time_radius(data: Collection) -> None:
    vectors, index = nk.pack(data.vectors), flat_index(data.vectors)
    radius = float(np.median(nk.search(data.queries, vectors, K, METRIC)[0][:, -1]))

    def compare(task: str, queries: Any, rows: nk.Pack | None, theirs: Work, count: int) -> None:
        ours = partial(nk.search_radius, queries, rows, radius, METRIC)
        require(abs(len(ours()[2]) - count) <= count / 1000, "the pairs within the radius")
        compare_in_both_types(
            f"{data.name}, {task}, {count:,} pairs", lambda dtype: partial(ours, dtype=dtype), theirs, 2
        )

    # At this size FAISS is several times faster by BLAS.
    faiss.cvar.distance_compute_blas_threshold = 0
    theirs = partial(index.range_search, data.queries, radius)
    compare("radius, 1,000 queries", data.queries, vectors, theirs, len(theirs()[2]))
    some = data.vectors[:8000]
    theirs = partial(flat_index(some).range_search, some, radius)
    compare("8,000 rows against themselves", some, None, theirs, (len(theirs()[2]) - len(some)) // 2)


def time_assignment(data: Collection) -> None:
    """Shorter rows are runs from the middle of the collection's, as in training a product quantizer."""
    width = data.vectors.shape[1]
    for depth in (8, 32, 128, width):
        first = (width - depth) // 2
        rows = data.vectors[:20_000, first : first + depth].copy()
        for count in (16, 256, 1024):
            centroids = k_means(rows, count, rounds=2)
            theirs = at_its_best(partial(flat_index(centroids).search, rows, 1))
            ours = partial(nk.search, rows, nk.pack(centroids), 1, METRIC)
            error = np.abs(ours()[0] - theirs()[0])[:, 0]  # type: ignore[index]
            require((error <= 1e-4 * ((rows**2).sum(axis=1) + (centroids**2).sum(axis=1).max())).all(), "an assignment")
            task = f"{data.name}, 20,000 rows of {depth} to {count} centroids"
            compare_in_both_types(task, lambda dtype, ours=ours: partial(ours, dtype=dtype), theirs, 1.2)  # type: ignore[misc]


def time_compressed(data: Collection, bits: int) -> None:
    index = faiss.index_factory(data.vectors.shape[1], f"RR,RaBitQfs{bits}")
    start = timeit.default_timer()
    index.train(data.vectors)
    index.add(data.vectors)
    middle = timeit.default_timer()
    codes = nk.compress(data.vectors, bits)
    task = f"{data.name}, {bits}-bit codes"
    print_row(f"{task}, compressing", timeit.default_timer() - middle, middle - start, None, "one run")

    ours, theirs = partial(nk.search, p=codes, k=K, metric=METRIC), partial(index.search, k=K)
    recalls = [data.recall(search(data.queries)[1]) for search in (ours, theirs)]
    notes = f"recall {recalls[0]:.3f} against {recalls[1]:.3f}" + (" MISSED" if recalls[0] < recalls[1] - 0.01 else "")
    our_seconds, their_seconds = medians(partial(ours, data.queries), partial(theirs, data.queries))
    print_row(f"{task}, 1,000 queries", our_seconds, their_seconds, 2, notes)
    some = data.queries[:SINGLE_QUERIES]
    our_seconds, their_seconds = medians(one_by_one(ours, some), one_by_one(theirs, some))
    print_row(f"{task}, one query", our_seconds / len(some), their_seconds / len(some), 1.2)


def time_removal(data: Collection) -> None:
    """Each round removes another twentieth of the rows from the lists."""
    index, lists, ids = flat_lists(data)
    rounds = np.random.default_rng(0).integers(20, size=len(data.vectors))
    our_rounds, their_rounds = iter(range(20)), iter(range(20))

    def remove_ours() -> None:
        is_removed = rounds == next(our_rounds)
        for number, listed in enumerate(ids):
            moved_from, moved_to = lists[number].remove(np.flatnonzero(is_removed[listed]))
            listed[moved_to] = listed[moved_from]
            ids[number] = listed[: len(lists[number])]

    ours, theirs = medians(remove_ours, lambda: index.remove_ids(np.flatnonzero(rounds == next(their_rounds))))
    require(sum(map(len, lists)) == index.ntotal, "the rows that remain")
    print_row(f"{data.name}, removing 5% of the rows from {LISTS} lists", ours, theirs, 1)


TASKS: dict[str, Work] = {
    f"{name}/{load.__name__}": lambda task=task, load=load: task(load())  # type: ignore[misc]
    for name, task in {
        "lists": time_lists,
        "radius": time_radius,
        "assignment": time_assignment,
        **{f"compressed{bits}": partial(time_compressed, bits=bits) for bits in (1, 4, 8)},
        "removal": time_removal,
    }.items()
    for load in (fashion_mnist, minilm)
}
