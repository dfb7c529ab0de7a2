"""Encoded matrices and their packs, with the gguf package and ml_dtypes as oracles."""

import gc
import pickle

import gguf
import ml_dtypes
import nkernels as nk
import numpy as np
import pytest
from dlpack_tensor import Tensor
from support import GGUF_TYPES, assert_same, random_gguf, random_rows

SMALL_FLOATS = {
    "e4m3": ml_dtypes.float8_e4m3fn,
    "e5m2": ml_dtypes.float8_e5m2,
    "e4m3fnuz": ml_dtypes.float8_e4m3fnuz,
    "e5m2fnuz": ml_dtypes.float8_e5m2fnuz,
    "e2m3": ml_dtypes.float6_e2m3fn,
    "e3m2": ml_dtypes.float6_e3m2fn,
    "e2m1": ml_dtypes.float4_e2m1fn,
}
FORMATS = [
    nk.Format("e4m3"),
    nk.Format("e5m2fnuz", "tensor"),
    nk.Format("e3m2", "none"),
    nk.Format("mxfp4"),
    nk.Format("e4m3", "mx_ceiling", 16),
    nk.Format("nvfp4"),
    nk.Format((3, 0), "mx"),
    nk.Format((2, 4), bias=3),
    nk.Format("u4", block=32),
    nk.Format("i4", block=20),
    nk.Format("i8", block=32),
    nk.Format("u8", block=7),
]


def rounded(values, code):
    largest = np.float32(ml_dtypes.finfo(SMALL_FLOATS[code]).max)
    return np.clip(values, -largest, largest).astype(SMALL_FLOATS[code]).astype(np.float32)


@pytest.mark.parametrize("name", [*GGUF_TYPES, "F32", "F16", "BF16"])
def test_gguf_values_are_those_of_the_gguf_package(rng, name):
    raw, values = random_gguf(rng, name, 19, 512)
    packed, view = nk.pack_gguf(raw.ravel(), name, shape=(19, 512)), nk.view_gguf(raw, gguf.GGMLQuantizationType[name])
    assert packed.shape == view.shape == (19, 512)
    assert packed.format == (view.format if name in GGUF_TYPES else None)
    for matrix in (packed, view):
        np.testing.assert_array_equal(nk.dequantize(matrix), values, strict=True)
        np.testing.assert_array_equal(nk.dequantize(matrix, [[18, 0], [3, 3]]), values[[[18, 0], [3, 3]],])
        if name in GGUF_TYPES:
            assert_same(nk.quantize(matrix, name).codes, raw)
        np.testing.assert_array_equal(nk.dequantize(matrix, 7, dtype="bf16"), values[7].astype(ml_dtypes.bfloat16))


@pytest.mark.parametrize("name", ["Q8_0", "Q4_0"])
def test_quantized_blocks_are_those_of_the_gguf_package(rng, name):
    x = random_rows(rng, "f32", 3, 40, 640) * np.exp2(rng.integers(-30, 10, (3, 40, 1)), dtype=np.float32)
    x[0] = rng.integers(-254, 255, x.shape[1:]) / 2  # ties
    x[1, 0] = 0
    found = nk.quantize(x, name, threads=2)
    assert (found.shape, found.format) == (x.shape, nk.Format(name))
    assert_same(found.codes, gguf.quantize(x, gguf.GGMLQuantizationType[name]))
    assert_same(nk.quantize(np.asfortranarray(x[2]), name).codes, found.codes[2])
    assert_same(nk.quantize(x[2, 5], name).codes, found.codes[2, 5])
    assert_same(pickle.loads(pickle.dumps(found)).codes, found.codes)
    assert nk.pack(found).experts == 3


# These values were recorded from ggml's dequantize_row_q1_0 and dequantize_row_q2_0. A dash is -1.
@pytest.mark.parametrize(
    ("name", "block", "levels"),
    [
        (
            "Q1_0",
            "00ba4420823cfde6f1c26b30f90ec7dd01e4",
            "--1---1------1---1-----1--1111--1-111111-11--1111---1111-1----11"
            "11-1-11-----11--1--11111-111----111---111-111-111---------1--111",
        ),
        (
            "Q2_0",
            "00ba887534a20f0b0d04c36ed80e71e0fd77",
            "-1-10020-02-1-1122--21--02---0--2--21210-10212--0-20--1202222020",
        ),
    ],
)
def test_the_types_that_the_gguf_package_lacks_have_the_values_of_ggml(name, block, levels):
    expected = [-0.75 * (-1 if level == "-" else int(level)) for level in levels]
    assert nk.dequantize(nk.pack_gguf(bytes.fromhex(block), name, (1, len(levels)))).tolist() == [expected]


def test_the_gguf_type_f8_e4m3_is_a_plain_matrix(rng):
    values = random_rows(rng, "e4m3", 5, 7)
    assert nk.view_gguf(values[0], 43).shape == (7,)
    for raw in (values, values.view(np.uint8)):
        assert_same(nk.dequantize(nk.view_gguf(raw, 43)), values.astype(np.float32))
        assert nk.pack_gguf(raw, "F8_E4M3").to_bytes() == nk.pack(values).to_bytes()


def test_a_gguf_file_is_read_where_it_is_mapped(rng, tmp_path):
    raw, values = random_gguf(rng, "Q4_K", 3, 5, 256)
    half = random_rows(rng, "f16", 4, 6)
    writer = gguf.GGUFWriter(tmp_path / "model.gguf", "test")
    writer.add_tensor("bank", raw, raw_dtype=gguf.GGMLQuantizationType.Q4_K)
    writer.add_tensor("half", half)
    for step in (writer.write_header_to_file, writer.write_kv_data_to_file, writer.write_tensors_to_file, writer.close):
        step()
    tensors = gguf.GGUFReader(tmp_path / "model.gguf").tensors
    bank, plain = (nk.view_gguf(tensor.data, tensor.tensor_type) for tensor in tensors)
    assert np.shares_memory(bank.codes, tensors[0].data)
    with pytest.raises(ValueError, match="backwards"):
        nk.view_gguf(tensors[1].data, "F16", tensors[1].shape)
    del tensors
    gc.collect()
    np.testing.assert_array_equal(nk.dequantize(bank), values, strict=True)
    assert_same(nk.dequantize(plain, dtype="f16"), half)
    assert nk.pack_gguf(raw.tobytes(), "q4_k", (3, 5, 256)).experts == 3


@pytest.mark.parametrize("code", SMALL_FLOATS)
def test_row_and_tensor_scales(rng, code):
    x, largest = random_rows(rng, "f32", 2, 5, 37), np.float32(ml_dtypes.finfo(SMALL_FLOATS[code]).max)
    for scaling, axes in (("row", 2), ("tensor", (1, 2))):
        scales = np.abs(x).max(axes, keepdims=True) / largest
        found = nk.quantize(x, nk.Format(SMALL_FLOATS[code], scaling))
        assert_same(found.scales, scales.squeeze(axes))
        np.testing.assert_array_equal(nk.dequantize(found), rounded(x / scales, code) * scales, strict=True)
        stored = nk.Encoded(found.format, rounded(x / scales, code).astype(SMALL_FLOATS[code]), found.scales)
        np.testing.assert_array_equal(nk.dequantize(stored), nk.dequantize(found))


@pytest.mark.parametrize(("name", "code", "top"), [("mxfp8", "e4m3", 8), ("mxfp6", "e2m3", 2), ("mxfp4", "e2m1", 2)])
def test_mx_scales(rng, name, code, top):
    x = random_rows(rng, "f32", 5, 3, 32)
    scales = np.exp2(np.floor(np.log2(np.abs(x).max(2, keepdims=True))) - top)
    found, stored_scales = nk.quantize(x.reshape(5, 96), name), scales[..., 0].astype(ml_dtypes.float8_e8m0fnu)
    assert_same(found.scales, stored_scales.view(np.uint8))
    for matrix in (found, nk.Encoded(name, found.codes, stored_scales)):
        np.testing.assert_array_equal(nk.dequantize(matrix), (rounded(x / scales, code) * scales).reshape(5, 96))


def test_nvfp4_from_stored_parts(rng):
    codes, scales = random_rows(rng, "e2m1", 4, 48), np.abs(random_rows(rng, "e4m3", 4, 3))
    values = codes.astype(np.float32) * scales.astype(np.float32).repeat(16, 1)
    shared = codes.view(np.uint8)[:, ::2] | codes.view(np.uint8)[:, 1::2] << 4
    for given in (codes, shared, nk.Codes(shared, "e2m1")):
        np.testing.assert_array_equal(nk.dequantize(nk.Encoded("nvfp4", given, scales)), values)
    scaled = nk.Encoded("nvfp4", shared, scales, global_scale=0.3)
    np.testing.assert_array_equal(nk.dequantize(scaled), values * np.float32(0.3))
    assert nk.quantize(values, "nvfp4").global_scale == np.abs(values).max() / np.float32(448 * 6)
    assert nk.quantize(values, nk.Format("nvfp4", global_scale=0.25)).global_scale == 0.25


def test_a_custom_float():
    x = [0.0, 0.3, -0.5, 1.1, 3.9, -100.0, 7.0]
    assert nk.dequantize(nk.quantize(x, nk.Format((3, 0), "none"))).tolist() == [0, 0.25, -0.5, 1, 4, -16, 8]
    assert nk.dequantize(nk.quantize(x, nk.Format((3, 0), "none", bias=5))).tolist() == [0, 0.25, -0.5, 1, 4, -4, 4]


@pytest.mark.parametrize("code", ["i4", "u4", "i8", "u8"])
def test_affine_integers(rng, code):
    codes, scales, zeros = random_rows(rng, code, 5, 41), random_rows(rng, "f16", 5, 3), random_rows(rng, "i8", 5, 3)
    scale, zero = (part.astype(np.float32).repeat(16, 1)[:, :41] for part in (scales, zeros))
    stored = nk.Encoded(nk.Format(code, block=16), codes, scales, zeros=zeros)
    np.testing.assert_array_equal(nk.dequantize(stored), (codes.astype(np.float32) - zero) * scale)

    x = random_rows(rng, "f32", 5, 41)
    for found in (nk.quantize(x, code), nk.quantize(x, code, zeros=True)):
        assert (np.abs(nk.dequantize(found) - x) <= 0.5001 * found.scales).all()
    assert (nk.quantize(x, code).zeros is None) == code.startswith("i")


def test_codebooks(rng):
    codebook, indices = random_rows(rng, "f32", 200, 4), rng.integers(0, 200, (2, 9, 6))
    for entries in (codebook, nk.pack(codebook), nk.quantize(codebook, "e4m3")):
        matrix = nk.from_codebook(indices, entries)
        assert nk.pack(matrix).format == matrix.format == nk.Format("codebook", block=4)
        assert_same(nk.dequantize(matrix), nk.dequantize(entries)[indices].reshape(2, 9, 24))
    for index in (200, 256, -1):
        with pytest.raises(nk.RangeError):
            nk.matmul(np.ones(4, np.float32), nk.from_codebook([[index]], codebook))


@pytest.mark.parametrize("format", [*FORMATS, "Q6_K", "codebook"], ids=str)
def test_saving_and_pickling(rng, tmp_path, format):
    if format == "Q6_K":
        matrix = nk.view_gguf(random_gguf(rng, format, 2, 9, 256)[0], format)
    elif format == "codebook":
        matrix = nk.from_codebook(rng.integers(0, 5, (2, 9, 8)), random_rows(rng, "f32", 5, 2))
    else:
        matrix = nk.quantize(random_rows(rng, "f32", 2, 9, 75), format)
    values, packed, path = nk.dequantize(matrix), nk.pack(matrix), tmp_path / "weights.nk"
    assert_same(nk.dequantize(pickle.loads(pickle.dumps(matrix))), values)
    packed.save(path)
    assert packed.nbytes == path.stat().st_size
    pickled = pickle.loads(pickle.dumps(packed))
    assert pickled.experts == 2
    for copy in (pickled, nk.load(path), nk.load(path, verify=False), nk.from_bytes(packed.to_bytes())):
        assert copy.format == matrix.format
        assert repr(copy.format) in repr(copy)
        assert copy.to_bytes() == path.read_bytes()
        assert_same(copy.unpack().reshape(values.shape), values)
        assert_same(copy[9:].take([2]), values[1, 2:3])
    assert_same(nk.pack(packed, "f32").unpack(), packed.unpack())
    damaged = bytearray(path.read_bytes())
    damaged[len(damaged) // 2] ^= 1
    with pytest.raises(nk.PackError):
        nk.from_bytes(damaged)


BYTE_TYPES = (
    *("float8_e3m4", "float8_e4m3", "float8_e4m3b11fnuz", "float8_e4m3fn", "float8_e4m3fnuz", "float8_e5m2"),
    *("float8_e5m2fnuz", "float8_e8m0fnu", "float6_e2m3fn", "float6_e3m2fn"),
)


@pytest.mark.parametrize("name", BYTE_TYPES)
def test_a_dtype_fits_only_its_own_format(name):
    ones = np.ones((2, 32), getattr(ml_dtypes, name))
    for code in ("e4m3", "e5m2", "e4m3fnuz", "e5m2fnuz", "e2m3", "e3m2"):
        if ones.dtype == SMALL_FLOATS[code]:
            assert (nk.dequantize(nk.Encoded(nk.Format(ones.dtype, "none"), ones)) == 1).all()
        else:
            with pytest.raises(TypeError, match="codes of"):
                nk.Encoded(nk.Format(code, "none"), ones)
    for format in map(nk.Format, ("mxfp4", "mxfp6", "mxfp8", "nvfp4")):
        codes, scales = nk.quantize(np.ones((2, 32)), format).codes, ones[:, : 32 // format.block]
        if name == ("float8_e4m3fn" if format.scaling == "nvfp4" else "float8_e8m0fnu"):
            assert (nk.dequantize(nk.Encoded(format, codes, scales)) > 0).all()
        else:
            with pytest.raises(TypeError, match="scales of"):
                nk.Encoded(format, codes, scales)


def test_other_types_that_contradict_a_format():
    raw = np.ones((2, 32), np.uint8)
    eights = Tensor(raw, "e4m3")
    for message, call in (
        ("float8_e4m3fn", lambda: nk.Format(ml_dtypes.float8_e4m3)),
        ("float8_e4m3fn", lambda: nk.quantize(raw, np.dtype(ml_dtypes.float8_e4m3))),
        ("float8_e4m3", lambda: nk.pack(raw.view(ml_dtypes.float8_e4m3))),
        ("float8_e4m3", lambda: nk.pack(raw, ml_dtypes.float8_e4m3)),
        ("float8_e4m3", lambda: nk.from_codebook([[0]], raw.view(ml_dtypes.float8_e4m3))),
        ("zeros", lambda: nk.Encoded("u8", raw, [1.0, 1.0], zeros=raw[:, 0].view(ml_dtypes.float8_e4m3))),
        ("codes of i8", lambda: nk.Encoded("u8", raw.view(np.int8), [1.0, 1.0])),
        ("scales of e4m3", lambda: nk.Encoded(nk.Format("mxfp8", block=1), raw, eights)),
        ("indices must hold integers", lambda: nk.from_codebook(eights, np.ones((2, 4)))),
    ):
        with pytest.raises(TypeError, match=message):
            call()


def test_a_pickle_opens_whatever_type_its_scales_had(rng):
    matrix = nk.quantize(random_rows(rng, "f32", 2, 64), "mxfp4")
    rebuild, (format, shape, codes, scales, *rest) = matrix.__reduce__()
    opened = rebuild(format, shape, codes, scales.view(ml_dtypes.float8_e4m3fn), *rest)
    assert_same(nk.dequantize(opened), nk.dequantize(matrix))


RAW, ROWS = np.zeros((4, 36), np.uint8), np.ones((4, 64), np.float32)


@pytest.mark.parametrize(
    ("error", "message", "call"),
    [
        (ValueError, "144 bytes", lambda: nk.pack_gguf(RAW, "Q4_0", (5, 64))),
        (ValueError, "whole Q4_0 blocks", lambda: nk.pack_gguf(RAW, "Q4_0", (16, 16))),
        (ValueError, "not whole IQ3_S blocks of 110", lambda: nk.view_gguf(RAW, "IQ3_S")),
        (ValueError, "need zeros", lambda: nk.quantize(ROWS, "u4", zeros=False)),
        (ValueError, "nk.quantize", lambda: nk.pack(ROWS, "Q8_0")),
        (ValueError, "shape is needed", lambda: nk.pack_gguf(RAW.ravel(), "Q4_0")),
        (TypeError, "Q8_K", lambda: nk.pack_gguf(RAW, gguf.GGMLQuantizationType.Q8_K)),
        (TypeError, "Q8_1", lambda: nk.pack_gguf(RAW, "Q8_1")),
        (TypeError, "uint8", lambda: nk.pack_gguf(ROWS, "Q4_0")),
        (TypeError, "edited", lambda: nk.pack_gguf(RAW, "Q4_0").append(ROWS)),
        (ValueError, "view", lambda: nk.pack_gguf(RAW, "Q4_0")[1:].to_bytes()),
        (ValueError, "capacity", lambda: nk.pack(nk.view_gguf(RAW, "Q4_0"), capacity=9)),
        (ValueError, "3 experts", lambda: setattr(nk.pack(ROWS), "experts", 3)),
        (TypeError, "encoded", lambda: nk.dots(ROWS, nk.pack_gguf(RAW, "Q4_0"))),
        (nk.RangeError, "4", lambda: nk.dequantize(nk.view_gguf(RAW, "Q4_0"), [4])),
        (TypeError, "integers", lambda: nk.dequantize(nk.view_gguf(RAW, "Q4_0"), [0.5])),
        (ValueError, "Q4_K", lambda: nk.quantize(ROWS, "Q4_K")),
        (ValueError, "whole Q4_0 blocks", lambda: nk.quantize(np.ones((2, 48)), "Q4_0")),
        (ValueError, "zeros", lambda: nk.quantize(np.ones((2, 32)), "Q8_0", zeros=True)),
        (ValueError, "mxfp8", lambda: nk.quantize(ROWS, "e9m9")),
        (ValueError, "zeros", lambda: nk.quantize(ROWS, "u4", zeros=False)),
        (ValueError, "scaling must", lambda: nk.Format("e4m3", "column")),
        (ValueError, "block does not apply", lambda: nk.Format("e4m3", block=32)),
        (ValueError, "at most 7", lambda: nk.Format((4, 4))),
        (ValueError, "scales", lambda: nk.Encoded("mxfp8", RAW, RAW[:, :3])),
        (ValueError, "scales", lambda: nk.Encoded("mxfp8", RAW)),
        (TypeError, "scales", lambda: nk.Encoded("mxfp8", RAW, ROWS[:, :2])),
        (TypeError, "codes", lambda: nk.Encoded("e4m3", ROWS, ROWS[:, 0])),
        (TypeError, "do not fit", lambda: nk.Encoded("e4m3", RAW.view(ml_dtypes.float8_e5m2), ROWS[:, 0])),
    ],
)
def test_mistakes_are_named(error, message, call):
    with pytest.raises(error, match=message):
        call()


@pytest.mark.parametrize("part", ["scales", "zeros"])
@pytest.mark.parametrize("shift", [0, 1])
def test_out_may_not_overlap_the_parts_of_a_matrix(rng, part, shift):
    memory, codes = random_rows(rng, "f32", 9, 16)[:, :8], rng.integers(0, 8, (8, 8), np.uint8)
    before, out = memory.copy(), memory[shift : shift + 8]
    matrix = nk.Encoded(nk.Format("u8", block=1), codes, **{"scales": before[:8], part: memory[:8]})
    for call in (
        lambda: nk.dequantize(matrix, out=out),
        lambda: nk.dequantize(matrix, range(8), out=out),
        lambda: nk.matmul(before[:8], matrix, out=out),
        lambda: nk.matmul(matrix, before[:8], out=out),
        lambda: nk.grouped_matmul(before[:8], matrix, [0] * 8, experts=1, out=out),
    ):
        with pytest.raises(ValueError, match="shares memory"):
            call()
    assert_same(memory, before)


def test_out_may_overlap_a_codebook_or_a_bias_since_those_are_copied(rng):
    values, indices = random_rows(rng, "f32", 9, 8), rng.integers(0, 8, (8, 1))
    expected = nk.matmul(values[:8], nk.from_codebook(indices, values[:8]), bias=values[2])
    found = nk.matmul(values[:8], nk.from_codebook(indices, values[:8]), bias=values[2], out=values[1:])
    assert_same(found, expected)
