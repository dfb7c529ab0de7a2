"""A call for each way in which the package writes to an argument."""

import nkernels as nk
import numpy as np

A = np.arange(16, dtype=np.float32).reshape(4, 4) / 8 + 4 * np.eye(4, dtype=np.float32)
HEADS, BYTES = A.reshape(4, 2, 2), np.arange(16, dtype=np.int8).reshape(4, 4)
FLAT = nk.Layout(1).with_dimension(16, [1])

# The shape and the type of the target, and the call.
WRITING_CALLS = {
    "rope": ((4, 2, 2), np.float32, lambda x: nk.rope(x, *nk.rope_angles(range(4), 2))),
    "convert": ((4, 4), np.float32, lambda out: nk.convert(A, out=out)),
    "dots": ((4, 4), np.float32, lambda out: nk.dots(A, A, out=out, accumulate=True)),
    "cdist": ((4, 4), np.float32, lambda out: nk.cdist(A, out=out)),
    "score": ((4, 1), np.float32, lambda out: nk.score(A, A, [0], out=out)),
    "maxsim": ((1, 1), np.float32, lambda out: nk.maxsim(A, [0, 4], A, [0, 4], out=out)),
    "unpack": ((4, 4), np.float32, lambda out: nk.pack(A).unpack(out=out)),
    "take": ((1, 4), np.float32, lambda out: nk.pack(A).take([2], out=out)),
    "attention": ((4, 2, 2), np.float32, lambda out: nk.attention(HEADS, HEADS, HEADS, out=out)),
    "merge_attention": ((4, 2, 2), np.float32, lambda out: nk.merge_attention([(HEADS, A[:, :2])], out=out)),
    "matmul": ((4, 4), np.float32, lambda out: nk.matmul(A, A, out=out)),
    "batched matmul": ((1, 4, 4), np.float32, lambda out: nk.matmul(A[None], A, out=out)),
    "grouped_matmul": ((4, 4), np.float32, lambda out: nk.grouped_matmul(A, A[None], [0] * 4, out=out)),
    "dequantize": ((4, 4), np.float32, lambda out: nk.dequantize(nk.quantize(A, "i8"), out=out)),
    "activate": ((4, 4), np.float32, lambda out: nk.activate(A, "relu", out=out)),
    "rms_norm": ((4, 4), np.float32, lambda out: nk.rms_norm(A, out=out)),
    "layer_norm": ((4, 4), np.float32, lambda out: nk.layer_norm(A, out=out)),
    "residual sum": ((4, 2, 2), np.float32, lambda out: nk.layer_norm(HEADS, residual=HEADS, sum_out=out)),
    "softmax": ((4, 4), np.float32, lambda out: nk.softmax(A, out=out)),
    "clamped_swiglu": ((4, 4), np.float32, lambda out: nk.clamped_swiglu(A, A, out=out)),
    "q_matmul": ((4, 4), np.int8, lambda out: nk.q_matmul(BYTES, BYTES, out=out)),
    "q_conv2d": ((1, 1, 1, 1), np.int8, lambda out: nk.q_conv2d(BYTES[None, None], BYTES[None, None], out=out)),
    "gather": ((16,), np.float32, lambda out: FLAT.gather(A, (16,), out=out)),
    "scatter": ((16,), np.float32, lambda buffer: FLAT.scatter(buffer, A.ravel())),
    "blas": ((4, 4), np.float32, lambda out: nk.blas.matmul(A, A, out=out)),
    "linalg": ((4, 4), np.float32, lambda out: nk.linalg.solve(A, A, out=out)),
    "sort": ((4, 4), np.float32, lambda out: nk.sort(A, out=out)),
    "sort by way of a copy": ((4, 4), np.int8, lambda out: nk.sort(BYTES, out=out)),
    "tile": ((4, 4), np.float32, nk.tile.zero),
    "tile rows": ((4,), np.float32, lambda out: nk.tile.row_sum(A, out=out)),
}


def written_by(name):
    """What the call leaves in a NumPy array of ones."""
    shape, dtype, call = WRITING_CALLS[name]
    target = np.ones(shape, dtype)
    call(target)
    assert (target != 1).any()
    return target
