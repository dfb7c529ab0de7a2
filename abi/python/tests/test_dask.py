"""The Dask helper on a local cluster of two worker processes, against one process."""

import itertools
import os
import signal

import dask
import dask.array
import nkernels as nk
import numpy as np
import pytest
from dask.sizeof import sizeof
from distributed import Client
from nkernels.dask import ShardedPack
from support import assert_same, random_rows, run_manual

CHUNKS = (13, 0, 150, 3, 134)  # an empty shard, one smaller than k, and starts inside a mask's bytes


@pytest.fixture(scope="module")
def client(tmp_path_factory):
    settings = {"n_workers": 2, "threads_per_worker": 1, "host": "127.0.0.1", "scheduler_port": 0}
    folder = str(tmp_path_factory.mktemp("dask"))
    # The scheduler serves HTTP even without a dashboard, so that too gets a free port on the loopback.
    scheduler = {"dashboard": False, "dashboard_address": "127.0.0.1:0"}
    with Client(dashboard_address=None, scheduler_kwargs=scheduler, local_directory=folder, **settings) as client:
        yield client


@pytest.mark.usefixtures("client")
def test_the_example_of_the_manual(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    run_manual(with_dask=True)


@pytest.mark.parametrize(("dtype", "metric"), [("f32", "cosine"), ("bf16", "dot"), ("u1", "hamming")])
def test_shards_give_what_one_pack_does(client, rng, dtype, metric):
    rows = random_rows(rng, "f32", 300, 24)
    sharded = ShardedPack(dask.array.from_array(rows, chunks=(CHUNKS, 10)), dtype, client=client)
    whole, queries = nk.pack(rows, dtype), nk.convert(rows[:4], dtype)
    assert (sharded.shape, sharded.dtype, len(sharded)) == (whole.shape, whole.dtype, 300)
    few = nk.convert(rng.random((4, 300)) < 0.02, "u1")
    for options in ({}, {"mask": rng.random(300) < 0.5, "id_base": 2**40}, {"mask": few, "threads": 2}):
        assert_same(sharded.search(queries, 10, metric, **options), nk.search(queries, whole, 10, metric, **options))
    assert_same(sharded.search(queries[0], 5, metric), nk.search(queries[0], whole, 5, metric))


@pytest.mark.parametrize(
    ("dtype", "metric", "radius"), [("f32", "cosine", 0.7), ("u1", "dot", 4), ("i8", "euclidean", 6)]
)
def test_shards_give_the_radius_search_of_one_pack(client, rng, dtype, metric, radius):
    rows = np.round(random_rows(rng, "f32", 300, 24))  # so that values tie
    sharded = ShardedPack(dask.array.from_array(rows, chunks=(CHUNKS, 10)), dtype, client=client)
    whole, queries = nk.pack(rows, dtype), nk.convert(rows[:4], dtype)
    for options in ({}, {"mask": rng.random((4, 300)) < 0.5, "id_base": 2**40}):
        expected = nk.search_radius(queries, whole, radius, metric, **options)
        assert_same(sharded.search_radius(queries, radius, metric, limit=len(expected[2]), **options), expected)
        with pytest.raises(nk.RangeError, match="limit="):
            sharded.search_radius(queries, radius, metric, limit=len(expected[2]) - 1, **options)


def test_compressed_shards_give_each_ones_estimates(client, rng):
    rows, bounds = random_rows(rng, "f32", 300, 24), np.cumsum((0, *CHUNKS))
    sharded = ShardedPack(dask.array.from_array(rows, chunks=(CHUNKS, 24)), bits=4, client=client)
    parts = [
        nk.search(rows[:4], nk.compress(rows[first:end], 4), id_base=first) for first, end in itertools.pairwise(bounds)
    ]
    assert_same(sharded.search(rows[:4]), nk.merge(parts, metric="cosine"))
    with pytest.raises(ValueError, match="only one"):
        ShardedPack([], "f16", bits=4)


def test_the_scheduler_knows_the_size_of_a_shard(client, rng):
    sharded = ShardedPack([dask.delayed(np.copy)(random_rows(rng, "f32", 1024, 256))], "bf16", client=client)
    assert client.nbytes(summary=False)[sharded._packs[0].key] == pytest.approx(1024 * 256 * 2, rel=0.05)


def test_dask_counts_the_bytes_of_everything_that_holds_rows(rng):
    rows = random_rows(rng, "i8", 1024, 256)
    for holder, size in (
        (nk.pack(rows)[:512], rows.size / 2),
        (nk.Codes(rows.view(np.uint8), "u4"), rows.size),
        (nk.quantize(rows, "e4m3"), rows.size),
        (nk.pack(nk.quantize(rows, "e4m3")), rows.size),
        (nk.FilterPack(rows.reshape(1024, 256, 1, 1)), rows.size),
        (nk.AttentionPackedMatrix(rows, rows, "f32", kv_heads=2), 8 * rows.size),
        (nk.PagedCache(64, 2, 128), 8 * rows.size),
    ):
        assert sizeof(holder) == pytest.approx(size, rel=0.05), holder


def test_mistakes_are_named(client):
    shards = [dask.delayed(np.ones)((5, 3)), client.submit(np.ones, (5, 4))]
    with pytest.raises(ValueError, match=r"shard 1 .* 3 f64 .* 4 f64"):
        ShardedPack(shards)
    with pytest.raises(ValueError, match="at least one"):
        ShardedPack([])
    with pytest.raises(TypeError, match="ndarray"):
        ShardedPack(np.ones((5, 3)))
    with pytest.raises(ValueError, match=r"\(5,\).*\(6,\)"):
        ShardedPack(shards[:1]).search(np.ones(3), mask=np.ones(6, bool))


def test_a_lost_workers_shards_are_packed_again(client, rng):
    rows = random_rows(rng, "f32", 300, 24)
    sharded = ShardedPack([dask.delayed(np.copy)(part) for part in np.array_split(rows, 6)], "bf16", client=client)
    held = client.run(lambda dask_worker: sum(isinstance(value, nk.Pack) for value in dask_worker.data.values()))
    assert sum(held.values()) >= 6
    os.kill(client.run(os.getpid)[max(held, key=held.get)], signal.SIGKILL)
    assert_same(sharded.search(rows[:20]), nk.search(rows[:20], nk.pack(rows, "bf16")))
