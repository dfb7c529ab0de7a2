"""The requantized product and convolution, against NumPy in 64-bit integers."""

import pickle

import nkernels as nk
import numpy as np
import pytest
from numpy.lib.stride_tricks import sliding_window_view
from support import TYPES, assert_same, random_rows

PAIRS = [("i8", "i8"), ("u8", "i8"), ("i8", "u8"), ("u8", "u8")]
TO_NHWC, TO_NCHW = (0, 2, 3, 1), (0, 3, 1, 2)


def requantized(sums, bias, out_zero, multiplier, ties="away", dtype="i8"):
    scaled = ((sums + bias).astype(np.float32) * np.asarray(multiplier, np.float32)).astype(np.float64)
    rounded = np.rint(scaled) if ties == "even" else np.trunc(scaled + np.copysign(0.5, scaled))
    limits = np.iinfo(TYPES[dtype])
    return np.clip(rounded + out_zero, limits.min, limits.max).astype(TYPES[dtype])


def centred(array, zero):
    return array.astype(np.int64) - zero


def random_zero(rng, dtype):
    return int(rng.integers(-9, 10)) + (128 if dtype == "u8" else 0)


def random_scaling(rng, columns, depth):
    """A bias and multipliers with which most results, but not all, are in range."""
    return rng.integers(-5000, 5000, columns), rng.uniform(0.005, 0.02, columns) / depth**0.5


def window_sums(x, w, stride, padding, dilation, groups):
    """[batch, height, width, outputs], from NCHW."""
    top, left, bottom, right = padding
    spans = [(taps - 1) * step + 1 for taps, step in zip(w.shape[2:], dilation, strict=True)]
    windows = sliding_window_view(np.pad(x, ((0, 0), (0, 0), (top, bottom), (left, right))), spans, axis=(2, 3))
    windows = windows[:, :, :: stride[0], :: stride[1], :: dilation[0], :: dilation[1]]
    parts = zip(np.split(windows, groups, axis=1), np.split(w, groups), strict=True)
    return np.concatenate([np.tensordot(seen, filters, ((1, 4, 5), (1, 2, 3))) for seen, filters in parts], axis=-1)


def test_ties():
    x, w = [[1], [3], [5], [-1], [-5]], [[1]]
    found = nk.q_matmul(x, w, [0], x_zero=0, w_zero=0, out_zero=0, multiplier=0.5)
    assert_same(found, np.int8([[1], [2], [3], [-1], [-3]]))
    assert nk.q_matmul(x, w, multiplier=0.5, ties="even").ravel().tolist() == [0, 2, 2, 0, -2]
    for ties, expected in (("away", [1, 2, 3, -1, -3]), ("even", [0, 2, 2, 0, -2])):
        assert nk.q_conv2d([[x]], [[w]], multiplier=0.5, ties=ties).ravel().tolist() == expected


@pytest.mark.parametrize(("x_type", "w_type"), PAIRS)
@pytest.mark.parametrize(("rows", "depth", "columns"), [((), 5, 3), ((19,), 67, 50), ((2, 3), 130, 17), ((0,), 4, 2)])
def test_products(rng, x_type, w_type, rows, depth, columns):
    x, w = random_rows(rng, x_type, *rows, depth), random_rows(rng, w_type, depth, columns)
    x_zero, w_zero, out_zero = (random_zero(rng, dtype) for dtype in (x_type, w_type, x_type))
    bias, multipliers = random_scaling(rng, columns, depth)
    sums = centred(x, x_zero) @ centred(w, w_zero)
    for weights, multiplier in ((w, multipliers), (nk.pack(w.T), multipliers[0])):
        found = nk.q_matmul(x, weights, bias, x_zero, w_zero, out_zero, multiplier, dtype=x_type, threads=2)
        assert_same(found, requantized(sums, bias, out_zero, multiplier, dtype=x_type))


def test_other_forms_of_a_product(rng):
    x, w = random_rows(rng, "i8", 20, 20), random_rows(rng, "i8", 20, 20)
    expected = requantized(centred(x, 0) @ centred(w, 0), 0, 0, 0.002)
    assert_same(nk.q_matmul(nk.pack(x), nk.pack(w.T)[3:9], multiplier=0.002), expected[:, 3:9])
    assert_same(nk.q_matmul(x, w[:, 4], multiplier=[0.002]), expected[:, 4])
    for out in (np.empty((40, 20), np.int8)[::-2].T, x):
        assert nk.q_matmul(x, w, multiplier=0.002, out=out) is out
        assert_same(out, expected)


@pytest.mark.parametrize("seed", range(40))
def test_convolutions(seed):
    rng = np.random.default_rng(seed)
    x_type, w_type = PAIRS[seed % 4]
    groups, channels, outputs = [(1, 5, 18), (3, 2, 4), (19, 1, 1), (4, 1, 2), (1, 16, 3)][seed % 5]
    taps, stride, dilation = rng.integers(1, [[4], [4], [3]], (3, 2))
    window = {"stride": stride, "padding": rng.integers(0, 3, 4), "dilation": dilation, "groups": groups}
    x = random_rows(rng, x_type, rng.integers(1, 3), groups * channels, *rng.integers(5, 12, 2))
    w = random_rows(rng, w_type, groups * outputs, channels, *taps)
    x_zero, w_zero, out_zero = (random_zero(rng, dtype) for dtype in (x_type, w_type, x_type))
    bias, multipliers = random_scaling(rng, len(w), w[0].size)
    sums = window_sums(centred(x, x_zero), centred(w, w_zero), **window)
    expected = requantized(sums, bias, out_zero, multipliers, dtype=x_type)
    numbers = (bias, x_zero, w_zero, out_zero, multipliers)

    assert_same(nk.q_conv2d(x, w, *numbers, **window, dtype=x_type), expected.transpose(TO_NCHW))
    last, filters = x.transpose(TO_NHWC).copy(), nk.FilterPack(w, groups)
    assert_same(nk.q_conv2d(last, filters, *numbers, **window, order="NHWC", dtype=x_type, threads=2), expected)
    assert nk.q_conv2d_shape(last.shape, filters.shape, **window, order="NHWC") == expected.shape


def test_images_and_filters_with_any_strides(rng):
    stored, w = random_rows(rng, "i8", 2, 12, 7, 4), random_rows(rng, "i8", 3, 3, 4, 4).transpose(3, 2, 0, 1)
    sliced = stored.transpose(TO_NCHW)[:, ::-1, ::2, 1:]
    for x in (sliced, np.broadcast_to(sliced[:1], sliced.shape), sliced[1][None], sliced[:0], sliced.copy()):
        sums = window_sums(centred(x, 0), centred(w, 0), (1, 1), (1, 1, 1, 1), (1, 1), 1)
        expected = requantized(sums, 0, 0, 0.002).transpose(TO_NCHW)
        out = x if x.flags.owndata else np.empty((6, 12, 4, len(x)), np.int8).T[:, :, ::-2]
        assert nk.q_conv2d(x, w, multiplier=0.002, padding=1, out=out) is out
        assert_same(out, expected)


def test_the_shape_of_a_convolution():
    assert nk.q_conv2d_shape((1, 3, 224, 224), (64, 3, 7, 7), stride=2, padding=3) == (1, 64, 112, 112)
    assert nk.q_conv2d_shape((2, 4, 9, 9), (6, 2, 3, 3), padding=(0, 2), dilation=(2, 1), groups=2) == (2, 6, 5, 11)


def test_filters_are_saved_loaded_and_pickled(rng, tmp_path):
    x, w = random_rows(rng, "u8", 1, 6, 5, 5), random_rows(rng, "i8", 4, 3, 2, 3)
    filters, path = nk.FilterPack(w, groups=2), tmp_path / "filters.nk"
    filters.save(path)
    data = path.read_bytes()
    assert len(data) == filters.nbytes
    for other in (nk.load(path), nk.load(path, False), nk.from_bytes(data), pickle.loads(pickle.dumps(filters))):
        assert repr(other) == "FilterPack(shape=(4, 3, 2, 3), groups=2, dtype='i8')"
        assert other.to_bytes() == data
        assert_same(nk.q_conv2d(x, other, multiplier=0.001), nk.q_conv2d(x, w, multiplier=0.001, groups=2))
    with pytest.raises(nk.PackError):
        nk.from_bytes(data[:-1] + bytes([data[-1] ^ 1]))
    for kind, given in ((nk.Pack, data), (nk.AttentionPackedMatrix, data), (nk.FilterPack, nk.pack([1.0]).to_bytes())):
        with pytest.raises(TypeError, match=f"not an? {kind.__name__}"):
            kind.from_bytes(given)


X, W, DEEP = np.ones((2, 3), np.int8), np.ones((3, 4), np.int8), np.ones(2**17 + 1, np.int8)
IMAGES, FILTERS = np.ones((1, 4, 5, 5), np.int8), np.ones((6, 4, 3, 3), np.int8)
MISTAKES = {
    "floats": (lambda: nk.q_matmul(X * 1.0, W), TypeError, "x must hold i8 or u8"),
    "wide values": (lambda: nk.q_matmul(X, W.astype(int) * 300), TypeError, "w must hold i8 or u8"),
    "a pack of floats": (lambda: nk.q_matmul(X, nk.pack(W.T, "f32")), TypeError, "f32"),
    "w transposed": (lambda: nk.q_matmul(X, W.T), ValueError, r"w must be \[3, n\]"),
    "a pack of w": (lambda: nk.q_matmul(X, nk.pack(W)), ValueError, r"pack\(w.T\)"),
    "a short bias": (lambda: nk.q_matmul(X, W, [1, 2]), ValueError, "bias must have the shape"),
    "a real bias": (lambda: nk.q_matmul(X, W, np.ones(4)), TypeError, "bias must hold integers"),
    "multipliers": (lambda: nk.q_matmul(X, W, multiplier=[1, 2]), ValueError, "multiplier must be"),
    "NaN": (lambda: nk.q_matmul(X, W, multiplier=np.nan), ValueError, "multiplier"),
    "x_zero": (lambda: nk.q_matmul(X, W, x_zero=128), nk.RangeError, "x_zero"),
    "out_zero": (lambda: nk.q_matmul(X, W, out_zero=128), nk.RangeError, "out_zero"),
    "a zero that would wrap": (lambda: nk.q_matmul(X, W, w_zero=2**32), nk.RangeError, "w_zero"),
    "ties": (lambda: nk.q_matmul(X, W, ties="up"), ValueError, "ties must be"),
    "a result in f32": (lambda: nk.q_matmul(X, W, dtype="f32"), TypeError, "f32"),
    "overflow": (lambda: nk.q_matmul(DEEP, DEEP), ValueError, "depth"),
    "three axes": (lambda: nk.q_conv2d(IMAGES[0], FILTERS), ValueError, "x must have 4 axes"),
    "stride 0": (lambda: nk.q_conv2d(IMAGES, FILTERS, stride=0), ValueError, "stride"),
    "three paddings": (lambda: nk.q_conv2d(IMAGES, FILTERS, padding=(1, 1, 1)), ValueError, "padding must be"),
    "a large window": (lambda: nk.q_conv2d(IMAGES, FILTERS, dilation=3), ValueError, "window"),
    "channels": (lambda: nk.q_conv2d(IMAGES, FILTERS, groups=2), ValueError, "channels"),
    "outputs": (lambda: nk.FilterPack(FILTERS, groups=4), ValueError, "groups"),
    "other groups": (lambda: nk.q_conv2d(IMAGES, nk.FilterPack(FILTERS), groups=2), ValueError, "packed for 1"),
    "order": (lambda: nk.q_conv2d(IMAGES, FILTERS, order="CHWN"), ValueError, "order must be"),
    "out's shape": (lambda: nk.q_conv2d(IMAGES, FILTERS, out=IMAGES), ValueError, "out must have shape"),
    "images in f32": (lambda: nk.q_conv2d(IMAGES, FILTERS, dtype="f32"), TypeError, "i8 or u8"),
}


@pytest.mark.parametrize(("call", "error", "message"), MISTAKES.values(), ids=MISTAKES)
def test_mistakes(call, error, message):
    with pytest.raises(error, match=message):
        call()
