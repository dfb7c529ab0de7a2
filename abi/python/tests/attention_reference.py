"""Attention of one segment by its definition, in f64."""

import numpy as np
from support import random_rows, wide


def random_qkv(rng, queries, keys, dtype="f32", heads=4, kv_heads=2, depth=24, value_depth=None):
    shapes = (queries, heads, depth), (keys, kv_heads, depth), (keys, kv_heads, value_depth or depth)
    return tuple(random_rows(rng, dtype, *shape) for shape in shapes)


def reference(q, k, v, *, before=np.inf, after=np.inf, scale=None, soft_cap=None, sinks=None, slopes=None, added=0.0):
    """(output, log-sum-exp). `added` broadcasts to [tokens, heads, keys]."""
    k, v = (np.repeat(wide(each), q.shape[1] // each.shape[1], axis=1) for each in (k, v))
    scores = np.einsum("thd,jhd->thj", wide(q), k) * (q.shape[2] ** -0.5 if scale is None else scale)
    if soft_cap:
        scores = soft_cap * np.tanh(scores / soft_cap)
    ahead = (np.arange(len(k)) - np.arange(len(k) - len(q), len(k))[:, None])[:, None]
    if slopes is not None:
        scores -= np.asarray(slopes)[:, None] * np.abs(ahead)
    scores = np.where((-before <= ahead) & (ahead <= after), scores + added, -np.inf)
    sums = np.logaddexp.reduce(scores, axis=2)
    if sinks is not None:
        sums = np.logaddexp(sums, sinks)
    weights = np.exp(scores - np.where(np.isfinite(sums), sums, 0)[..., None])
    return np.einsum("thj,jhd->thd", weights, v), sums


def assert_close(found, expected, tolerance=1e-5):
    """The default is a hundred roundings of f32, for values of about 1."""
    for one, other in zip(found, expected, strict=True) if isinstance(expected, tuple) else [(found, expected)]:
        assert one.shape == other.shape
        np.testing.assert_allclose(wide(one), other, rtol=tolerance, atol=tolerance)
