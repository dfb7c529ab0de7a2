"""The forms that inputs and outputs may take, and what wrong ones raise."""

import nkernels as nk
import numpy as np
import pytest
from dlpack_tensor import CODES, CUDA, Tensor
from support import TYPES, allocated_by, assert_same, random_rows, wide


def misaligned(x):
    return np.frombuffer(b"\0" + x.tobytes(), x.dtype, offset=1).reshape(x.shape)


# Each keeps the values and changes where they lie.
FORMS = {
    "transposed": np.asfortranarray,
    "sliced": lambda x: x.repeat(2, axis=0).repeat(3, axis=1)[::2, ::3],
    "reversed": lambda x: x[::-1, ::-1].copy()[::-1, ::-1],
    "read-only": lambda x: np.frombuffer(x.tobytes(), x.dtype).reshape(x.shape),
    "misaligned": misaligned,
}


@pytest.mark.parametrize("form", FORMS.values(), ids=FORMS)
@pytest.mark.parametrize("dtype", TYPES)
def test_odd_forms_give_the_same_bits(rng, dtype, form):
    a, b = random_rows(rng, dtype, 7, 19), random_rows(rng, dtype, 18, 19)
    assert_same(nk.dots(form(a), form(b)), nk.dots(a, b))
    assert_same(nk.search(form(a), form(b), 3, "dot"), nk.search(a, b, 3, "dot"))
    assert nk.pack(form(b)).to_bytes() == nk.pack(b).to_bytes()


def test_lists_single_rows_swapped_bytes_and_broadcasts(rng):
    a, b = random_rows(rng, "f64", 3, 9), random_rows(rng, "f64", 5, 9)
    expected = nk.dots(a, b)
    assert_same(nk.dots(a.tolist(), b.tolist()), expected)
    assert_same(nk.dots(a[1], b), expected[1])
    assert_same(nk.dots(a, b[2]), expected[:, 2])
    assert_same(nk.dots(a.astype(">f8"), b), expected)
    assert_same(nk.dots(np.broadcast_to(a[0], (4, 9)), b), expected[[0] * 4])
    assert_same(nk.search(a[1], b, 2), tuple(part[1] for part in nk.search(a, b, 2)))


@pytest.mark.parametrize("form", FORMS.values(), ids=FORMS)
@pytest.mark.parametrize("dtype", ["f32", "bf16", "e4m3", "i8"])
def test_arrays_are_not_copied(rng, dtype, form):
    b = form(random_rows(rng, dtype, 64, 2048))
    assert allocated_by(lambda: nk.dots(b[0], b)) < b.nbytes / 10


@pytest.mark.parametrize("form", [np.asarray, FORMS["transposed"], FORMS["sliced"]])
@pytest.mark.parametrize("dtype", CODES)
def test_tensors_are_read_in_place_and_given_back(rng, dtype, form):
    b = random_rows(rng, dtype, 32, 8192)
    tensor = Tensor(form(b), dtype)
    assert_same(nk.dots(tensor, tensor), nk.dots(b, b))
    assert allocated_by(lambda: nk.dots(b[0], tensor)) < b.nbytes / 10
    assert tensor.loans == 0


def test_out_may_be_strided_a_tensor_or_an_input(rng):
    a = random_rows(rng, "f64", 6, 6)
    expected, frame, narrow = nk.dots(a, a), np.zeros((6, 12)), np.zeros((6, 6), TYPES["bf16"])
    nk.dots(a, a, out=frame[::-1, ::2])
    assert_same(frame[::-1, ::2], expected)
    assert not frame[:, 1::2].any()
    nk.convert(a, "bf16", out=Tensor(narrow, "bf16"))
    assert narrow.tobytes() == nk.convert(a, "bf16").tobytes()
    assert_same(nk.dots(a, a, out=a), expected)


def test_codes_fill_a_byte_from_its_low_end():
    raw = np.array([[0xF1, 0x02]], np.uint8)
    assert nk.convert(nk.Codes(raw, "u4", 3), "f32").tolist() == [[1, 15, 2]]
    assert nk.convert(nk.Codes(raw, "i4"), "f32").tolist() == [[1, -1, 2, 0]]
    assert nk.convert(nk.Codes(raw, "e2m1"), "f32").tolist() == [[0.5, -6, 1, 0]]
    assert nk.convert(nk.Codes(raw, "u1", 10), "f32").tolist() == [[1, 0, 0, 0, 1, 1, 1, 1, 0, 1]]
    assert_same(nk.dots(raw), (wide(raw) @ wide(raw).T).astype(np.uint32))


@pytest.mark.parametrize("kind", [np.bool_, int, np.int64])
def test_flags_take_numpy_bools_and_0_and_1(rng, kind):
    a, bits = random_rows(rng, "f32", 3, 9), random_rows(rng, "u1", 4, 9)
    for flag in (False, True):
        assert_same(nk.dots(a, mirror=kind(flag)), nk.dots(a, mirror=flag))
        assert_same(nk.search(a, bits, signed_bits=kind(flag)), nk.search(a, bits, signed_bits=flag))
        assert nk.dots([1.0], [2.0], out=np.ones(()), accumulate=kind(flag), compensated=kind(flag)) == 2 + flag
        assert nk.Pack.from_bytes(nk.pack(a).to_bytes(), kind(flag)).shape == a.shape


@pytest.mark.parametrize("form", [np.asarray, nk.pack, nk.convert])
@pytest.mark.parametrize("dtype", ["i8", "u8", "i4", "u4", "u1"])
def test_wide_integers_are_narrowed_on_either_side(rng, dtype, form):
    a, b = random_rows(rng, dtype, 3, 9), random_rows(rng, dtype, 4, 9)
    integers = wide(b).astype(int)
    assert_same(nk.dots(form(a), integers), nk.dots(a, b))
    assert_same(nk.dots(integers.tolist(), form(a)), nk.dots(b, a))
    assert nk.dots(form(a), [-100] * 9).tolist() == (-100 * wide(a).sum(axis=1)).tolist()


@pytest.mark.parametrize("row", [[1, 1, 1], [0, 1, 0], [1, -1, 1]])
def test_lists_stay_numbers_against_signed_bits(row):
    bits = nk.pack(np.array([[True, False, True]]))
    assert_same(nk.dots(row, bits, signed_bits=True), np.array([row[0] - row[1] + row[2]], np.int32))
    assert nk.search(row, bits, 1, "dot", signed_bits=True)[0] == row[0] - row[1] + row[2]


def test_other_subclasses_than_masked_arrays_are_read_in_place(rng):
    b = random_rows(rng, "bf16", 64, 2048)
    subclass = b.view(np.memmap)
    assert_same(nk.dots(b[0], subclass), nk.dots(b[0], b))
    assert allocated_by(lambda: nk.dots(b[0], subclass)) < b.nbytes / 10


A = np.ones((3, 5), np.float32)
MASKED = np.ma.array(A, mask=np.eye(3, 5))
MISTAKES = {
    "depth": (lambda: nk.dots(A, np.ones((2, 7), np.float32)), ValueError, "5", "7"),
    "axes": (lambda: nk.dots(np.ones((2, 3, 5)), A), ValueError, "1 or 2", "(2, 3, 5)"),
    "complex": (lambda: nk.dots(A.astype(np.complex64), A), TypeError, "real", "complex64"),
    "text": (lambda: nk.pack("words"), TypeError, "array", "str"),
    "ragged": (lambda: nk.pack([[1.0], [1.0, 2.0]]), ValueError, "one length", "shape"),
    "device": (lambda: nk.pack(Tensor(A, "f32", CUDA)), TypeError, "main memory", "Tensor"),
    "dtype": (lambda: nk.pack(A, "f13"), ValueError, "bf16", "f13"),
    "metric": (lambda: nk.cdist(A, A, "manhattan"), ValueError, "euclidean", "manhattan"),
    "bit metric": (lambda: nk.cdist(A, A, "hamming"), TypeError, "u1", "f32"),
    "k": (lambda: nk.search(A, A, -2), ValueError, "k ", "-2"),
    "threads": (lambda: nk.dots(A, threads=-3), ValueError, "threads", "-3"),
    "mask shape": (lambda: nk.search(A, A, mask=[True] * 4), ValueError, "(3,)", "(4,)"),
    "mask type": (lambda: nk.search(A, A, mask=np.ones(3)), TypeError, "bool", "float64"),
    "out shape": (lambda: nk.dots(A, A, out=np.ones((3, 4))), ValueError, "(3, 3)", "(3, 4)"),
    "out type": (lambda: nk.dots(A, A, out=np.ones((3, 3), np.int32)), TypeError, "f64", "i32"),
    "out read-only": (lambda: nk.dots(A, out=FORMS["read-only"](np.ones((3, 3)))), ValueError, "out", "read-only"),
    "candidate": (lambda: nk.score(A, A, [[0], [1], [9]]), nk.RangeError, "3", "9"),
    "codes": (lambda: nk.Codes(np.ones(2, np.uint8), "u1", 17), ValueError, "16", "17"),
    "masked left": (lambda: nk.dots(MASKED, A), TypeError, "filled()", "a must not be a masked"),
    "masked right": (lambda: nk.dots(A, MASKED), TypeError, "filled()", "b must not be a masked"),
    "masked rows": (lambda: nk.pack(list(MASKED)), TypeError, "filled()", "a row of b"),
    "masked ids": (lambda: nk.score(A, A, np.ma.array([0])), TypeError, "filled()", "candidates"),
    "masked codes": (lambda: nk.Codes(MASKED.astype(np.uint8), "u1"), TypeError, "filled()", "raw"),
    "flag": (lambda: nk.dots(A, mirror="no"), TypeError, "mirror must be True or False", "'no'"),
    "flag number": (lambda: nk.dots(A, signed_bits=2), TypeError, "signed_bits must be True or False", "2"),
    "k type": (lambda: nk.search(A, A, k=2.0), TypeError, "k must be an integer", "float"),
    "no k": (lambda: nk.merge([nk.search(A, A)], k=None), TypeError, "k must be an integer", "NoneType"),
    "huge k": (lambda: nk.search(A, A, k=2**64), ValueError, "k must fit 64 bits", str(2**64)),
    "no metric": (lambda: nk.cdist(A, A, metric=None), TypeError, "metric must be 'dot'", "None"),
    "threads type": (lambda: nk.dots(A, threads=2.0), TypeError, "threads must be an integer", "float"),
    "row type": (lambda: nk.pack(A).swap_remove("0"), TypeError, "row must be an integer", "str"),
    "pack as array": (lambda: np.asarray(nk.pack(A)), TypeError, "unpack()", "Pack"),
    "codes as array": (lambda: np.asarray(nk.convert(A, "u1")), TypeError, ".raw", "Codes"),
    "list of codes": (lambda: nk.pack([nk.convert(A, "u1")[0]]), TypeError, "codes[[0, 2]]", "list of rows"),
    "pack type": (lambda: nk.pack(A, int), TypeError, "i8 and u8", "dtype is i64"),
    "integers as bits": (lambda: nk.cdist(A.astype(int), metric="hamming"), TypeError, "u1", "a holds int64"),
    "overflow": (lambda: nk.dots(np.ones((1, 131072), np.int8)), ValueError, "131071", "131072"),
}


@pytest.mark.parametrize(("call", "error", "expected", "came"), MISTAKES.values(), ids=MISTAKES)
def test_errors_name_what_was_expected_and_what_came(call, error, expected, came):
    with pytest.raises(error) as caught:
        call()
    assert expected in str(caught.value)
    assert came in str(caught.value)


def test_id_base_is_named_as_in_python():
    with pytest.raises(nk.RangeError, match=r"^id_base is"):
        nk.search(A, A, id_base=2**63 - 1)
