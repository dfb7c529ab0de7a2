"""BLAS in f32, f64 and exact i64, on arrays that are not packed. Here b is [k, n], and the product is a @ b.

Operands promote to one type, and integers of any width to i64. A result that does not fit i64 raises OverflowError and
leaves `out` as it was. Nothing but `out` is ever written.
"""

from ._core.blas import *  # noqa: F403
