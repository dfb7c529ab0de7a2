from typing import Any, SupportsFloat, SupportsIndex, TypeAlias

from ._core import _Array, _Out

_Factor: TypeAlias = SupportsFloat | None

def matmul(a: _Array, b: _Array, *, out: _Out = None, threads: int | None = None) -> Any: ...
def gemm(
    a: _Array,
    b: _Array,
    c: _Array | None = None,
    *,
    alpha: _Factor = None,
    beta: _Factor = None,
    alpha_q10: SupportsIndex | None = None,
    beta_q10: SupportsIndex | None = None,
    out: _Out = None,
    threads: int | None = None,
) -> Any: ...
def gemv(
    a: _Array,
    x: _Array,
    y: _Array | None = None,
    *,
    alpha: _Factor = None,
    beta: _Factor = None,
    alpha_q10: SupportsIndex | None = None,
    beta_q10: SupportsIndex | None = None,
    out: _Out = None,
    threads: int | None = None,
) -> Any: ...
def dot(x: _Array, y: _Array, *, out: _Out = None, threads: int | None = None) -> Any: ...
def axpy(
    x: _Array,
    y: _Array,
    alpha: _Factor = None,
    *,
    alpha_q10: SupportsIndex | None = None,
    out: _Out = None,
    threads: int | None = None,
) -> Any: ...
def scale(
    x: _Array,
    alpha: _Factor = None,
    *,
    alpha_q10: SupportsIndex | None = None,
    out: _Out = None,
    threads: int | None = None,
) -> Any: ...
