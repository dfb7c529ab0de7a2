"""Activations, gating, the spline, the norms, the softmax and the routers, against NumPy and SciPy in f64."""

import nkernels as nk
import numpy as np
import pytest
from scipy.special import erf, erfc, expit, log_expit, softmax
from support import TYPES, assert_same, random_rows, wide

ACTIVATIONS = {
    "relu": lambda x: np.maximum(x, 0),
    "gelu": lambda x: x / 2 * erfc(-x / 2**0.5),
    "gelu_tanh": lambda x: x * expit((8 / np.pi) ** 0.5 * (x + 0.044715 * x**3)),
    "silu": lambda x: x * expit(x),
    "sigmoid": expit,
    "softplus": lambda x: -log_expit(-x),
    "mish": lambda x: x * np.tanh(-log_expit(-x)),
    "log_sigmoid": log_expit,
    "elu": lambda x: np.where(x > 0, x, np.expm1(x)),
    "softsign": lambda x: x / (1 + np.abs(x)),
    "hard_sigmoid": lambda x: np.clip(x / 6 + 0.5, 0, 1),
    "hard_swish": lambda x: x * np.clip(x / 6 + 0.5, 0, 1),
    "rsqrt": lambda x: 1 / np.sqrt(x),
    "neg": np.negative,
    "erf": erf,
    "atan": np.arctan,
}
ACTIVATIONS |= {
    name: getattr(np, name)
    for name in (
        "tanh",
        "exp",
        "log",
        "sqrt",
        "reciprocal",
        "abs",
        "sign",
        "floor",
        "ceil",
        "round",
        "sin",
        "cos",
        "tan",
    )
}


def assert_close(found, expected):
    assert found.dtype == np.float32
    np.testing.assert_allclose(wide(found), expected, rtol=1e-5, atol=1e-6, strict=True)


@pytest.mark.parametrize("name", ACTIVATIONS)
def test_activations(rng, name):
    x = 3 * random_rows(rng, "f32", 2, 3, 35)
    x[0, 0, 0] = np.nan
    with np.errstate(invalid="ignore"):
        assert_close(nk.activate(x, name), ACTIVATIONS[name](wide(x)))


def test_every_activation_of_the_library_has_a_reference():
    with pytest.raises(ValueError, match="activation must be") as refusal:
        nk.activate(np.zeros((1, 1), np.float32), "unknown")
    names = str(refusal.value).removeprefix("activation must be ").partition(", or None")[0].split(", ")
    assert set(names) == set(ACTIVATIONS) - {None, "none"}


def test_in_place_and_overlapping_outputs(rng):
    x = random_rows(rng, "f32", 4, 20)
    expected = nk.activate(x, "tanh")
    assert_same(nk.activate(x[0], "tanh", dtype="bf16"), expected[0].astype(TYPES["bf16"]))
    for choose in (lambda rows: rows, lambda rows: rows[::-1]):
        rows = x.copy()
        assert_same(nk.activate(rows, "tanh", out=choose(rows)), expected)


def test_gated_halves_of_one_buffer(rng):
    both = random_rows(rng, "f32", 2, 3, 40)
    gate, up = both[..., :20], both[..., 20:]
    expected = nk.activate(gate, "gelu") * up
    assert_close(nk.gated(gate, up), wide(gate) * expit(wide(gate)) * up)
    assert_same(nk.gated(gate, up, "gelu", out=up), expected)


def test_spline(rng):
    x, coefficients = random_rows(rng, "f32", 2, 3, 19), random_rows(rng, "f32", 19, 5)
    expected = (coefficients * np.exp(-(((wide(x)[..., None] - np.linspace(-1, 1, 5)) / 0.5) ** 2))).sum(-1)
    assert_close(nk.spline(x, coefficients, -1, 1), expected)


def test_rms_norm_of_rows_and_of_heads(rng):
    x, weight = random_rows(rng, "bf16", 5, 3, 24), random_rows(rng, "bf16", 24)
    normed = wide(x) / np.sqrt((wide(x) ** 2).mean(-1, keepdims=True) + 0.01)
    assert_close(nk.rms_norm(x, epsilon=0.01), normed)
    assert_close(nk.rms_norm(x, weight, 0.01), normed * wide(weight))
    assert_same(nk.rms_norm(x.reshape(5, 72), weight, heads=3), nk.rms_norm(x, weight).reshape(5, 72))


def test_route(rng):
    logits = rng.integers(0, 5, (2, 3, 12)).astype(np.float32)
    ids = np.argsort(-logits, kind="stable")[..., :4].astype(np.int32)
    weights = np.take_along_axis(softmax(wide(logits), -1), ids, -1)
    assert_same(nk.route(logits, 4)[1], ids)
    assert_close(nk.route(logits, 4)[0], weights)
    assert_close(nk.route(logits[1, 2], 4, renormalize=True)[0], weights[1, 2] / weights[1, 2].sum())


def test_layer_norm_of_rows_and_of_heads(rng):
    x, (weight, bias) = random_rows(rng, "f32", 5, 3, 24) + np.float32(1e5), random_rows(rng, "bf16", 2, 24)
    centered = wide(x) - wide(x).mean(-1, keepdims=True)
    assert_close(nk.layer_norm(x), centered / np.sqrt(centered.var(-1, keepdims=True) + 1e-5))
    expected = centered / np.sqrt(centered.var(-1, keepdims=True) + 0.5) * wide(weight) + wide(bias)
    assert_close(nk.layer_norm(x, weight, bias, epsilon=0.5), expected)
    assert_close(nk.layer_norm(x.reshape(5, 72), weight, bias, 0.5, heads=3), expected.reshape(5, 72))


@pytest.mark.parametrize("norm", [nk.layer_norm, nk.rms_norm])
@pytest.mark.parametrize("shape", [(24,), (3, 24), (2, 3, 24)])
def test_residual_sums_in_place_and_overlapping(rng, norm, shape):
    x, residual = random_rows(rng, "f32", *shape), random_rows(rng, "f32", *shape)
    expected = norm(x + residual)
    assert_same(norm(x, residual=residual), expected)
    for choose in (lambda rows: rows, lambda rows: rows[::-1]):
        rows, stream = x.copy(), residual.copy()
        assert_same(norm(rows, residual=stream, sum_out=choose(stream), out=choose(rows)), expected)
        assert_same(choose(stream), x + residual)
        rows = x.copy()
        assert_same(norm(rows, residual=residual, sum_out=choose(rows)), expected)
        assert_same(choose(rows), x + residual)


def test_softmax(rng):
    x = 3 * random_rows(rng, "f32", 2, 3, 1500)
    x[..., ::3] = -np.inf
    expected = softmax(wide(x), -1)
    x[1, 1], expected[1, 1] = -np.inf, 0
    assert_close(nk.softmax(x), expected)
    assert nk.softmax(x, out=x) is x
    assert_close(x, expected)


def test_clamped_swiglu_of_interleaved_columns(rng):
    both = 9 * random_rows(rng, "f32", 2, 3, 70)
    gate, up = both[..., ::2], both[..., 1::2]
    cut = np.minimum(wide(gate), 7)
    assert_close(nk.clamped_swiglu(gate, up), cut * expit(1.702 * cut) * (np.clip(wide(up), -7, 7) + 1))
    assert_close(nk.clamped_swiglu(gate, up, alpha=1, limit=np.inf, offset=0), wide(nk.gated(gate, up)))


def test_route_sigmoid(rng):
    logits, bias = random_rows(rng, "f32", 2, 3, 24), random_rows(rng, "f32", 24) / 4
    scores = expit(wide(logits))
    assert_close(nk.route_sigmoid(logits, 3)[0], -np.sort(-scores)[..., :3])
    merits = (scores + bias).reshape(2, 3, 4, 6)
    worths = np.sort(merits)[..., -2:].sum(-1)
    merits[worths < np.sort(worths)[..., -2:-1]] = -np.inf
    ids = np.argsort(-merits.reshape(2, 3, 24))[..., :5].astype(np.int32)
    weights = np.take_along_axis(scores, ids, -1)
    found = nk.route_sigmoid(logits, 5, bias, groups=4, chosen_groups=2, renormalize=True, scale=2.5)
    assert_same(found[1], ids)
    assert_close(found[0], 2.5 * weights / weights.sum(-1, keepdims=True))


X = np.ones((2, 6), np.float32)


@pytest.mark.parametrize(
    ("error", "message", "call"),
    [
        (TypeError, "activation", lambda: nk.activate(X, 3)),
        (ValueError, "1 axis", lambda: nk.activate(1.0, "relu")),
        (ValueError, "up has", lambda: nk.gated(X, X.T)),
        (ValueError, "coefficients", lambda: nk.spline(X, X, 0, 1)),
        (ValueError, "heads", lambda: nk.rms_norm(X, heads=4)),
        (ValueError, "weight", lambda: nk.rms_norm(X, X[0, :5])),
        (ValueError, "epsilon", lambda: nk.rms_norm(X, epsilon=-1)),
        (ValueError, "6 experts", lambda: nk.route(X, 7)),
        (ValueError, "heads", lambda: nk.rms_norm(X, heads=0)),
        (ValueError, "bias", lambda: nk.layer_norm(X, None, X[0, :5])),
        (ValueError, "residual has", lambda: nk.layer_norm(X, residual=X[0])),
        (ValueError, "residual", lambda: nk.layer_norm(X, sum_out=X.copy())),
        (ValueError, "sum_out", lambda: nk.rms_norm(X[None], residual=X[None], sum_out=X.copy())),
        (ValueError, "limit", lambda: nk.clamped_swiglu(X, X, limit=0)),
        (ValueError, "groups", lambda: nk.route_sigmoid(X, 2, groups=4)),
        (ValueError, "chosen_groups", lambda: nk.route_sigmoid(X, 3, groups=3, chosen_groups=1)),
        (ValueError, "scale", lambda: nk.route_sigmoid(X, 2, scale=0)),
    ],
)
def test_mistakes_are_named(error, message, call):
    with pytest.raises(error, match=message):
        call()
