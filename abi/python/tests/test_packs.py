"""Packs: editing, pickling, saving and mapping."""

import os
import pickle
import signal
from pathlib import Path

import nkernels as nk
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from support import TYPES, allocated_by, assert_same, output_of, random_rows, run_python, wide


@pytest.fixture
def saved(rng, tmp_path):
    rows, path = random_rows(rng, "f32", 100, 40), tmp_path / "vecteurs d'été.nk"
    nk.pack(rows).save(path)
    return rows, path


@pytest.mark.parametrize("dtype", TYPES)
def test_a_pack_keeps_its_rows_through_pickle_and_bytes(rng, dtype):
    rows = random_rows(rng, dtype, 37, 21)
    packed = nk.pack(rows, capacity=50)
    for copy in (packed, pickle.loads(pickle.dumps(packed)), nk.Pack.from_bytes(packed.to_bytes())):
        assert (copy.shape, copy.dtype, len(copy)) == ((37, 21), dtype, 37)
        assert_same(copy.unpack("f64"), wide(rows))
    assert_same(packed.take([36, 0, 0], "f64"), wide(rows)[[36, 0, 0]])
    assert_same(pickle.loads(pickle.dumps(packed[5:20])).unpack("f64"), wide(rows)[5:20])
    assert packed.capacity >= 50
    assert packed.nbytes == len(packed.to_bytes())
    assert all(part in repr(packed) for part in ("37", "21", dtype))


@given(st.lists(st.tuples(st.sampled_from(["append", "replace", "remove", "truncate", "reserve"]), st.integers(0, 40))))
def test_edits_follow_a_plain_array(edits):
    rng = np.random.default_rng(0)
    model = random_rows(rng, "i8", 20, 7)
    packed = nk.pack(model)
    for edit, number in edits:
        fresh, row = random_rows(rng, "i8", number, 7), number % max(len(model), 1)
        if edit == "append":
            packed.append(fresh)
            model = np.concatenate([model, fresh])
        elif edit == "replace":
            fresh = fresh[: len(model) - row]
            packed.replace(row, fresh)
            model[row : row + len(fresh)] = fresh
        elif edit == "remove" and len(model):
            packed.swap_remove(row)
            model[row] = model[-1]
            model = model[:-1]
        elif edit == "truncate":
            packed.truncate(row)
            model = model[:row]
        elif edit == "reserve":
            packed.reserve(len(model) + number)
        assert_same(packed.unpack(), model)
    assert packed.to_bytes() == nk.pack(model, capacity=packed.capacity).to_bytes()


@pytest.mark.parametrize("dtype", TYPES)
def test_pack_into_and_clear_keep_the_type_and_the_capacity(rng, dtype):
    packed = nk.pack(random_rows(rng, dtype, 40, 21))
    for rows, depth, capacity in ((7, 21, 40), (90, 21, 90), (0, 21, 90), (5, 9, 5), (6, 300, 6)):
        fresh = 4 * random_rows(rng, "f32", rows, depth)
        packed.pack_into(fresh, threads=2)
        assert packed.to_bytes() == nk.pack(fresh, dtype, capacity).to_bytes()
    packed.clear()
    assert packed.to_bytes() == nk.pack(fresh[:0], dtype, 6).to_bytes()
    packed.pack_into(fresh, "f32")
    assert_same(packed.unpack(), fresh)


def test_pack_into_uses_the_same_memory(rng):
    rows = random_rows(rng, "f32", 1000, 100)
    packed = nk.pack(rows)
    assert allocated_by(lambda: packed.pack_into(rows[::-1])) < rows.nbytes / 10
    assert_same(packed.unpack(), rows[::-1])


def test_pack_into_spares_its_source_its_file_and_a_running_call(saved):
    rows, path = saved
    packed = nk.load(path)
    packed.pack_into(rows[::-1])
    packed.pack_into(packed[10:60])
    assert_same(packed.unpack(), rows[::-1][10:60])
    assert_same(nk.load(path).unpack(), rows)
    found = nk.dots(rows, packed, progress=lambda _done: packed.pack_into(rows[:3]))
    assert_same(found, nk.dots(rows, rows[::-1][10:60]))
    assert_same(packed.unpack(), rows[:3])


def test_a_refused_pack_into_or_clear_changes_nothing(rng):
    rows = random_rows(rng, "f32", 9, 32)
    packed = nk.pack(rows)
    for error, target, arguments in (
        (TypeError, packed, ("words",)),
        (TypeError, packed, (rows, "i32")),
        (nk.RangeError, packed, (nk.from_codebook([[0] * 8, [5] * 8], rows[:2, :4]),)),
        (ValueError, packed[2:], (rows,)),
        (TypeError, nk.pack(nk.quantize(rows, "i8")), (rows,)),
    ):
        with pytest.raises(error):
            target.pack_into(*arguments)
    with pytest.raises(ValueError, match="view"):
        packed[2:].clear()
    assert_same(packed.unpack(), rows)


def test_a_view_of_removed_rows_is_refused(rng):
    packed = nk.pack(random_rows(rng, "f32", 30, 4))
    view = packed[10:30]
    packed.truncate(15)
    with pytest.raises(nk.RangeError):
        view.unpack()


@pytest.mark.parametrize("spell", [Path, str, os.fsencode])
def test_load_maps_the_file_for_as_long_as_the_pack_lives(saved, spell):
    rows, path = saved
    loaded = nk.load(spell(path))
    assert_same(loaded.unpack(), rows)
    assert os.fsencode(path) in Path("/proc/self/maps").read_bytes()
    del loaded
    assert os.fsencode(path) not in Path("/proc/self/maps").read_bytes()


def test_loaded_packs_hold_no_file_descriptors(saved):
    rows, path = saved
    before = len(list(Path("/proc/self/fd").iterdir()))
    loaded = [nk.load(path) for _ in range(2000)]
    assert len(list(Path("/proc/self/fd").iterdir())) <= before
    path.unlink()
    assert_same(loaded[-1].unpack(), rows)


def test_editing_a_loaded_pack_and_saving_over_its_file(saved):
    rows, path = saved
    before, reader, editor = path.read_bytes(), nk.load(path), nk.load(path)
    editor.swap_remove(0)
    assert path.read_bytes() == before
    editor.save(path)
    assert len(nk.load(path)) == 99
    assert_same(reader.unpack(), rows)
    assert list(path.parent.iterdir()) == [path]


SAVE_PAST_A_LIMIT = """
import errno, resource, sys
import nkernels as nk
resource.setrlimit(resource.RLIMIT_FSIZE, (1000, 1000))
try:
    nk.pack([[1.0] * 100] * 100).save(sys.argv[1])
except OSError as error:
    print(errno.errorcode[error.errno])
"""


def test_a_save_that_fails_halfway_leaves_the_old_file(saved):
    rows, path = saved
    assert output_of("-B", "-c", SAVE_PAST_A_LIMIT, path) == "EFBIG\n"
    assert_same(nk.load(path).unpack(), rows)
    assert list(path.parent.iterdir()) == [path]


KILLED_SAVE = """
import os, signal, sys
import nkernels as nk
os.fsync = lambda _descriptor: os.kill(os.getpid(), signal.SIGKILL)
nk.pack([[1.0] * 100] * 100).save(sys.argv[1])
"""


def test_a_killed_save_leaves_nothing_behind(saved):
    rows, path = saved
    for target in (path, path.with_name("new.nk")):
        assert run_python("-c", KILLED_SAVE, target).returncode == -signal.SIGKILL
    assert_same(nk.load(path).unpack(), rows)
    assert list(path.parent.iterdir()) == [path]


@pytest.mark.parametrize("has_unnamed_files", [True, False])
def test_save_gives_the_usual_mode_and_keeps_an_old_one(tmp_path, monkeypatch, has_unnamed_files):
    if not has_unnamed_files:
        monkeypatch.setattr(os, "O_TMPFILE", os.O_DIRECTORY)  # which is all that an old kernel sees of the flag
    path, usual, folder = tmp_path / "pack.nk", tmp_path / "usual", tmp_path / "folder"
    usual.touch()
    folder.mkdir()
    nk.pack([[1.0]]).save(path)
    assert path.stat().st_mode == usual.stat().st_mode
    path.chmod(0o640)
    nk.pack([[2.0]]).save(path)
    assert (path.stat().st_mode & 0o777, nk.load(path).unpack().tolist()) == (0o640, [[2.0]])
    with pytest.raises(IsADirectoryError, match="folder"):
        nk.pack([[1.0]]).save(folder)
    assert set(tmp_path.iterdir()) == {path, usual, folder}


@pytest.mark.parametrize("verify", [True, False])
@pytest.mark.parametrize("keep", [slice(0), slice(10), slice(-1), slice(1, None)], ids=str)
def test_cut_files_are_refused(saved, keep, verify):
    _, path = saved
    path.write_bytes(path.read_bytes()[keep])
    with pytest.raises(nk.PackError, match=path.name):
        nk.load(path, verify=verify)


def test_checksums_are_verified_by_default(saved):
    rows, path = saved
    data = bytearray(path.read_bytes())
    data[len(data) // 2] ^= 1
    path.write_bytes(data)
    for read, source in ((nk.load, path), (nk.from_bytes, data)):
        with pytest.raises(nk.PackError):
            read(source)
        assert read(source, verify=False).shape == rows.shape


def test_missing_places_raise_the_usual_error(tmp_path):
    for call in (nk.load, nk.pack([[1.0]]).save):
        with pytest.raises(FileNotFoundError, match="absent"):
            call(tmp_path / "absent" / "pack.nk")
