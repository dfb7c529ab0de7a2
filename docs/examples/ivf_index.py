"""An inverted-file index with k-means, compressed lists, reranking, deletion and saving.

The library supplies the loops, and this file keeps the lists. Run it to try the index on made-up clusters.
"""

import tempfile
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import nkernels as nk
import numpy as np
from numpy.typing import NDArray

Rows = NDArray[np.float32]
Ids = NDArray[np.int64]
METRIC = "sqeuclidean"


def nearest(rows: Rows, centroids: Rows | nk.Pack, count: int = 1) -> Ids:
    """The numbers of each row's nearest centroids."""
    return nk.search(rows, centroids, count, METRIC, dtype="f32")[1]


def grouped(labels: Ids) -> list[tuple[int, Ids]]:
    """Each label that occurs, with the positions that have it."""
    order = np.argsort(labels, kind="stable")
    present, starts = np.unique(labels[order], return_index=True)
    return list(zip(present.tolist(), np.split(order, starts[1:]), strict=False))


def k_means(rows: Rows, count: int, rounds: int = 10) -> Rows:
    """Lloyd's algorithm, from some of the rows. A centroid that attracts no row stays where it is."""
    centroids = rows[np.random.default_rng(0).choice(len(rows), count, replace=False)]
    for _ in range(rounds):
        for label, members in grouped(nearest(rows, centroids)[:, 0]):
            centroids[label] = rows[members].mean(axis=0)
    return centroids


@dataclass
class Index:
    """A row's id is its position among all the rows that were ever added."""

    centroids: nk.Pack
    lists: list[nk.Pack]  # each compressed around its centroid
    ids: list[Ids]  # of each list's rows
    vectors: Rows  # by id, for reranking
    homes: Ids  # by id, the number of the row's list, or -1 once it is removed

    @classmethod
    def empty(cls, centroids: Rows, bits: int = 4) -> "Index":
        nothing, no_ids = centroids[:0], np.empty(0, np.int64)
        lists = [nk.compress(nothing, bits, center=centroid) for centroid in centroids]
        return cls(nk.pack(centroids), lists, [no_ids] * len(lists), nothing, no_ids)

    def add(self, rows: Rows) -> Ids:
        """Returns the new rows' ids."""
        new_ids = np.arange(len(self.vectors), len(self.vectors) + len(rows))
        homes = nearest(rows, self.centroids)[:, 0]
        for home, members in grouped(homes):
            self.lists[home].append(rows[members])
            self.ids[home] = np.concatenate([self.ids[home], new_ids[members]])
        self.vectors = np.concatenate([self.vectors, rows])
        self.homes = np.concatenate([self.homes, homes])
        return new_ids

    def search(self, queries: Rows, k: int = 10, probes: int = 8, reranked: int = 20) -> tuple[NDArray[Any], Ids]:
        """Estimates the distances in each query's nearest lists, and then ranks the best few by their true ones."""
        probed = nearest(queries, self.centroids, probes)
        _, candidates = nk.search_lists(queries, self.lists, probed, max(k, reranked), METRIC, self.ids)
        distances = nk.score(queries, self.vectors, candidates, METRIC, along_rows=True)
        return nk.merge([(distances, candidates)], k, METRIC)

    def remove(self, ids: Ids) -> None:
        """Ids that are removed already are ignored. The rows' vectors keep their memory."""
        ids = ids[self.homes[ids] >= 0]
        homes = np.unique(self.homes[ids])
        self.homes[ids] = -1
        for home in homes:
            listed = self.ids[home]
            moved_from, moved_to = self.lists[home].remove(np.flatnonzero(self.homes[listed] < 0))
            listed[moved_to] = listed[moved_from]
            self.ids[home] = listed[: len(self.lists[home])]

    def save(self, folder: Path) -> None:
        folder.mkdir(parents=True, exist_ok=True)
        self.centroids.save(folder / "centroids.pack")
        for number, codes in enumerate(self.lists):
            codes.save(folder / f"{number}.pack")
        np.savez(folder / "rows.npz", ids=np.concatenate(self.ids), vectors=self.vectors, homes=self.homes)

    @classmethod
    def load(cls, folder: Path) -> "Index":
        """Maps the packs. Each is copied into memory when it is first edited."""
        centroids = nk.load(folder / "centroids.pack")
        lists = [nk.load(folder / f"{number}.pack") for number in range(len(centroids))]
        with np.load(folder / "rows.npz") as rows:
            ids = np.split(rows["ids"], np.cumsum([len(codes) for codes in lists])[:-1])
            return cls(centroids, lists, ids, rows["vectors"], rows["homes"])


def recall(found: Ids, truth: Ids) -> float:
    """The share of the true neighbours that were found."""
    return float((found[:, :, None] == truth[:, None, :]).any(axis=1).mean())


def main() -> None:
    random = np.random.default_rng(1)
    clusters = random.standard_normal((100, 96), np.float32)
    points = clusters[random.integers(100, size=20_200)] + random.standard_normal((20_200, 96), np.float32)
    rows, queries = points[:20_000], points[20_000:]

    index = Index.empty(k_means(rows, 64))
    index.add(rows)
    truth = nk.search(queries, rows, 10, METRIC)[1]
    print(f"{sum(codes.nbytes for codes in index.lists) / rows.nbytes:.0%} of the rows' bytes are in the lists")
    print(f"recall at 10: {recall(index.search(queries)[1], truth):.3f}")

    index.remove(truth[:, 0])
    with tempfile.TemporaryDirectory() as folder:
        index.save(Path(folder))
        found = Index.load(Path(folder)).search(queries)[1]
    truth = nk.search(queries, rows, 10, METRIC, mask=index.homes >= 0)[1]
    print(f"after removing each query's nearest row, saving and loading: {recall(found, truth):.3f}")


if __name__ == "__main__":
    main()
