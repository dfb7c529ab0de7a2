"""NumPy's and SciPy's products, factorizations and sorts, for the `tensors` jobs that serving.py describes."""

import itertools
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

import numpy
import scipy.linalg
from serving import Call, aligned_copy, fastest, receive_tensor

NUMPY = f"NumPy {numpy.__version__}"
SCIPY = f"SciPy {scipy.__version__}"

WAYS: dict[str, dict[str, Callable[..., Any]]] = {
    "lu": {SCIPY: partial(scipy.linalg.lu_factor, check_finite=False)},
    "cholesky": {SCIPY: partial(scipy.linalg.cholesky, lower=True, check_finite=False), NUMPY: numpy.linalg.cholesky},
    "triangular": {SCIPY: partial(scipy.linalg.solve_triangular, lower=True, check_finite=False)},
    "qr": {SCIPY: partial(scipy.linalg.qr, mode="economic", check_finite=False), NUMPY: numpy.linalg.qr},
    "svd": {
        SCIPY: partial(scipy.linalg.svd, full_matrices=False, check_finite=False),
        NUMPY: partial(numpy.linalg.svd, full_matrices=False),
    },
    "solve": {NUMPY: numpy.linalg.solve},
    "argsort-stable": {NUMPY: partial(numpy.argsort, kind="stable")},
    "sort-stable": {NUMPY: partial(numpy.sort, kind="stable")},
    "sort-default": {NUMPY: numpy.sort},
}


def openblas_path() -> str:
    return str(next((Path(numpy.__file__).parents[1] / "numpy.libs").glob("libscipy_openblas64_*.so")))


def product(left: Any, right: Any, rotation_bytes: int) -> Call:
    output = aligned_copy(left @ right)
    copies = itertools.cycle([left] + [aligned_copy(left) for _ in range((rotation_bytes - 1) // left.nbytes)])
    return Call(NUMPY, lambda: numpy.matmul(next(copies), right, out=output))


def best_of(scores: Any, k: int) -> tuple[Any, Any]:
    """The k largest of each row in order, and their places."""
    ids = numpy.argpartition(scores, -k)[:, -k:]
    values = numpy.take_along_axis(scores, ids, 1)
    order = numpy.argsort(values)[:, ::-1]
    return numpy.take_along_axis(values, order, 1), numpy.take_along_axis(ids, order, 1)


def route(logits: Any, k: int) -> tuple[Any, Any]:
    powers = numpy.exp(logits - logits.max(1, keepdims=True))
    weights, ids = best_of(powers, k)
    return weights / powers.sum(1, keepdims=True), ids.astype(numpy.int32)


def tensors_job(operation: str, rotation_bytes: str, *descriptions: str) -> Call:
    operands = [receive_tensor(description) for description in descriptions]
    if operation == "matmul":
        return product(operands[0], operands[1], int(rotation_bytes))
    operation, _, k = operation.partition(":")
    if operation == "search":
        return Call(NUMPY, lambda: best_of(operands[0][0] @ operands[1][0].T, int(k)))
    if operation == "route":
        return Call(NUMPY, lambda: route(operands[0][0], int(k)))
    # LAPACK gets a matrix in columns, as the library gets it in rows: neither pays for a transposition.
    operands = [numpy.asfortranarray(operand) if operand.ndim == 2 else operand for operand in operands]
    return fastest([Call(name, partial(function, *operands)) for name, function in WAYS[operation].items()])
