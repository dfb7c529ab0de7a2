//! BLAS in `f32`, `f64` and `i64`, on operands that are not packed. `<nkernels/blas.h>` has the definitions.
//!
//! In `i64`, alpha and beta are Q10, and each result takes one division by 1024, toward zero. A result that fits is
//! exact. If any does not, the call fails with [`Overflow`](crate::Status::Overflow) and the output is unchanged.

use crate::{sys, Blas, Options, Result, TensorView, TensorViewMut};
use std::os::raw::c_void;

/// An alpha or a beta of one, in `i64`.
pub const Q10_ONE: i64 = sys::NK_Q10_ONE;

fn untyped<T>(factor: &T) -> *const c_void {
    (factor as *const T).cast()
}

/// c = alpha a b + beta c, for `a` `[.., m, k]`, `b` `[.., k, n]` and `c` `[.., m, n]`. Leading axes are a batch.
pub fn gemm<'a, T: Blas>(
    alpha: T,
    a: impl Into<TensorView<'a, T>>,
    b: impl Into<TensorView<'a, T>>,
    beta: T,
    c: impl Into<TensorViewMut<'a, T>>,
    options: Options,
) -> Result<()> {
    let (a, b, c) = (a.into().describe(), b.into().describe(), c.into().describe());
    // SAFETY: the descriptors are those of borrowed tensors, and the factors have their type.
    options.call(|options| unsafe { sys::nk_blas_gemm(untyped(&alpha), &a, &b, untyped(&beta), &c, options) })
}

/// c = a b.
pub fn matmul<'a, T: Blas>(
    a: impl Into<TensorView<'a, T>>,
    b: impl Into<TensorView<'a, T>>,
    c: impl Into<TensorViewMut<'a, T>>,
    options: Options,
) -> Result<()> {
    let (a, b, c) = (a.into().describe(), b.into().describe(), c.into().describe());
    // SAFETY: as in `gemm`.
    options.call(|options| unsafe { sys::nk_blas_matmul(&a, &b, &c, options) })
}

/// y = alpha a x + beta y, for `a` `[m, n]`, `x` `[n]` and `y` `[m]`.
pub fn gemv<'a, T: Blas>(
    alpha: T,
    a: impl Into<TensorView<'a, T>>,
    x: impl Into<TensorView<'a, T>>,
    beta: T,
    y: impl Into<TensorViewMut<'a, T>>,
    options: Options,
) -> Result<()> {
    let (a, x, y) = (a.into().describe(), x.into().describe(), y.into().describe());
    // SAFETY: as in `gemm`.
    options.call(|options| unsafe { sys::nk_blas_gemv(untyped(&alpha), &a, &x, untyped(&beta), &y, options) })
}

/// The dot product of two vectors. In `i64` there is no division.
pub fn dot<'a, T: Blas>(
    x: impl Into<TensorView<'a, T>>,
    y: impl Into<TensorView<'a, T>>,
    options: Options,
) -> Result<T> {
    let (x, y, mut result) = (x.into().describe(), y.into().describe(), T::default());
    // SAFETY: as in `gemm`, and the result has the vectors' type.
    options.call(|options| unsafe { sys::nk_blas_dot(&x, &y, std::ptr::addr_of_mut!(result).cast(), options) })?;
    Ok(result)
}

/// y = y + alpha x, for vectors.
pub fn axpy<'a, T: Blas>(
    alpha: T,
    x: impl Into<TensorView<'a, T>>,
    y: impl Into<TensorViewMut<'a, T>>,
    options: Options,
) -> Result<()> {
    let (x, y) = (x.into().describe(), y.into().describe());
    // SAFETY: as in `gemm`.
    options.call(|options| unsafe { sys::nk_blas_axpy(untyped(&alpha), &x, &y, options) })
}

/// x = alpha x, for a vector.
pub fn scale<'a, T: Blas>(alpha: T, x: impl Into<TensorViewMut<'a, T>>, options: Options) -> Result<()> {
    let x = x.into().describe();
    // SAFETY: as in `gemm`.
    options.call(|options| unsafe { sys::nk_blas_scale(untyped(&alpha), &x, options) })
}
