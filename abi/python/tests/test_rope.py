"""rope and rope_angles. Every step of a rotation is rounded to f32, so NumPy gives the same bits."""

import nkernels as nk
import numpy as np
import pytest
from attention_reference import assert_close
from support import assert_same, random_rows


def test_angles():
    positions, factors = np.array([0, 5, -3, 1_000_000]), np.linspace(1, 8, 6)
    angles = positions[:, None] * 5e5 ** (-np.arange(6) / 6) / factors
    found = nk.rope_angles(positions, 12, 5e5, factors=factors, magnitude=1.25)
    assert_close(found, (1.25 * np.cos(angles), 1.25 * np.sin(angles)), 2**-24)
    assert_close(nk.rope_angles(range(3), 4)[1], np.sin(np.arange(3)[:, None] * [1, 0.01]), 2**-24)


@pytest.mark.parametrize("dtype", ["f32", "bf16", "f16", "e4m3"])
@pytest.mark.parametrize("interleaved", [False, True])
@pytest.mark.parametrize(("first", "rotated"), [(0, 20), (6, 8)])
def test_a_section_of_a_fused_buffer_rotates_in_place(rng, dtype, interleaved, first, rotated):
    fused, (cos, sin) = random_rows(rng, dtype, 5, 7, 20), nk.rope_angles(range(3, 8), rotated)
    expected, pairs = fused.copy(), np.arange(rotated // 2)
    low, high = (
        (first + 2 * pairs, first + 2 * pairs + 1) if interleaved else (first + pairs, first + len(pairs) + pairs)
    )
    a, b = (fused[:, 2:5, part].astype(np.float32) for part in (low, high))
    expected[:, 2:5, low] = a * cos[:, None] - b * sin[:, None]
    expected[:, 2:5, high] = a * sin[:, None] + b * cos[:, None]
    flat, scattered = fused.reshape(5, 140).copy(), np.asfortranarray(fused)
    for section in (fused[:, 2:5], flat[:, 40:100], scattered[:, 2:5]):
        assert nk.rope(section, cos, sin.astype(float), heads=3, interleaved=interleaved, first=first) is section
    for found in (fused, flat.reshape(fused.shape), scattered):
        assert_same(found, expected)


X, GRID = np.ones((2, 2, 8), np.float32), np.ones((2, 4), np.float32)
MISTAKES = {
    "list": (lambda: nk.rope(X.tolist(), GRID, GRID), TypeError, "x must be an array"),
    "read-only": (lambda: nk.rope(np.broadcast_to(X[0, 0], X.shape), GRID, GRID), ValueError, "x must be writable"),
    "f64": (lambda: nk.rope(X.astype(float), GRID, GRID), TypeError, "f64"),
    "no heads": (lambda: nk.rope(X.reshape(2, 16), GRID, GRID), ValueError, "heads is needed"),
    "rows": (lambda: nk.rope(X, GRID[:1], GRID[:1]), ValueError, "cos"),
    "odd depth": (lambda: nk.rope_angles([0], 7), ValueError, "depth must be even"),
    "one position": (lambda: nk.rope_angles(5, 8), ValueError, "positions must have 1"),
    "factors": (lambda: nk.rope_angles([0], 8, factors=[1.0]), ValueError, r"factors must have the shape \(4,\)"),
    "base": (lambda: nk.rope_angles([0], 8, -1), ValueError, "base"),
}


@pytest.mark.parametrize(("call", "error", "message"), MISTAKES.values(), ids=MISTAKES)
def test_errors_name_the_argument(call, error, message):
    with pytest.raises(error, match=message):
        call()
