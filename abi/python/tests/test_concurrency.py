"""The GIL, progress, Ctrl-C, fork, and edits beside searches."""

import signal
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor

import nkernels as nk
import numpy as np
import pytest
from support import assert_same, output_of, random_rows


def test_other_threads_run_during_a_call():
    """Another thread can see `out` partly written only if it runs while the library does."""
    a, out = np.ones((1500, 2048), np.float32), np.zeros((1500, 1500))
    with ThreadPoolExecutor(1) as pool:
        for _ in range(20):
            out.fill(0)
            call = pool.submit(nk.dots, a, a, out=out)
            partly_written = False
            while not call.done():
                partly_written |= bool(out[0, 0]) and not out[-1, -1]
            assert (call.result() == 2048).all()
            if partly_written:
                break
    assert partly_written


@pytest.mark.parametrize("threads", [None, 2])
def test_progress_rises_to_one_on_the_calling_thread(rng, threads):
    vectors, reports = random_rows(rng, "f32", 3000, 128), []
    found = nk.search(vectors, vectors, threads=threads, progress=lambda x: reports.append((x, threading.get_ident())))
    shares, callers = zip(*reports, strict=True)
    assert list(shares) == sorted(shares)
    assert shares[-1] == 1
    assert set(callers) == {threading.get_ident()}
    assert_same(found, nk.search(vectors, vectors))


@pytest.mark.parametrize("threads", [None, 2])
def test_progress_cancels_by_raising(threads):
    vectors = np.ones((40_000, 256), np.float32)

    def cancel(done):
        raise LookupError(done)

    with pytest.raises(LookupError) as caught:
        nk.search(vectors, vectors, 1, "dot", threads=threads, progress=cancel)
    assert caught.value.args[0] < 1
    assert nk.dots(vectors[0], vectors[1], threads=threads) == 256


# About 10^14 operations. The other thread can speak only once the search has released the GIL.
LONG_SEARCH = """
import signal, sys, threading
import nkernels as nk, numpy as np
signal.signal(signal.SIGINT, signal.default_int_handler)
vectors = nk.pack(np.ones((600_000, 128), np.int8))
sys.setswitchinterval(1000)
threading.Timer(0.2, lambda: print("searching", flush=True)).start()
try:
    nk.search(vectors, vectors, 1, "dot", threads=int(sys.argv[1]))
except KeyboardInterrupt:
    print("interrupted", nk.dots([2.0], [3.0], threads=int(sys.argv[1])))
"""


@pytest.mark.parametrize("threads", ["1", "2"])
def test_ctrl_c_ends_a_long_search(threads):
    with subprocess.Popen([sys.executable, "-c", LONG_SEARCH, threads], stdout=subprocess.PIPE, text=True) as child:
        try:
            assert child.stdout.readline() == "searching\n"
            child.send_signal(signal.SIGINT)
            assert child.communicate(timeout=20)[0] == "interrupted 6.0\n"
        finally:
            child.kill()


@pytest.mark.parametrize("call", ["matmul", "svdvals"])
def test_a_signal_ends_a_long_stack(rng, call):
    """The whole stack would take many seconds. Had it finished, the handler would run after it, with `out` full."""
    items, wide = 20_000, rng.random((8, 100_000))
    stack = np.broadcast_to(wide, (items, *wide.shape))
    out = np.zeros((items, 8, 8) if call == "matmul" else (items, 8))
    function, inputs = (nk.blas.matmul, (stack, wide.T)) if call == "matmul" else (nk.linalg.svdvals, (stack,))
    previous = signal.signal(signal.SIGALRM, signal.default_int_handler)
    try:
        with pytest.raises(KeyboardInterrupt):
            signal.setitimer(signal.ITIMER_REAL, 0.02)
            function(*inputs, out=out)
    finally:
        signal.signal(signal.SIGALRM, previous)
    assert not out.all()


FORKED_SEARCH = """
import multiprocessing
import nkernels as nk, numpy as np
rows = np.random.default_rng(0).standard_normal((2000, 64), dtype=np.float32)
vectors = nk.pack(rows)
def nearest(first):
    vectors.replace(0, rows[:1])
    return nk.search(rows[first : first + 500], vectors, 1, threads=2)[1].ravel().tolist()
nearest(0)
with multiprocessing.get_context("fork").Pool(2) as pool:
    print(sum(pool.map(nearest, range(0, 2000, 500)), []) == list(range(2000)))
"""


def test_pools_and_packs_work_after_a_fork():
    assert output_of("-c", FORKED_SEARCH) == "True\n"


def test_a_search_sees_each_edit_whole_or_not_at_all():
    """Every edit leaves all the rows equal, so the scores of one search must be equal too."""
    query, packed, finished = np.ones(64, np.int8), nk.pack(np.ones((500, 64), np.int8)), threading.Event()

    def search():
        while True:
            values, ids = nk.search(query, packed, 2000, "dot")
            assert len(set(values[ids >= 0])) == 1
            assert ids[ids >= 0].tolist() == list(range((ids >= 0).sum()))
            if finished.is_set():
                return

    with ThreadPoolExecutor(2) as pool:
        searches = [pool.submit(search) for _ in range(2)]
        try:
            for value in range(2, 100):
                packed.replace(0, np.full(packed.shape, value, np.int8))
                packed.append(np.full((12, 64), value, np.int8))
                packed.swap_remove(3)
                packed.truncate(len(packed) - 1)
                packed.reserve(len(packed))
                nk.dots(query, packed)
        finally:
            finished.set()
        for running in searches:
            running.result()
    assert_same(packed.unpack(), np.full((1480, 64), 99, np.int8))
