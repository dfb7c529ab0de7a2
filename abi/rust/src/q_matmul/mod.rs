//! Products and convolutions of 8-bit integers, requantized to 8 bits. `<nkernels/q_matmul.h>` has the definitions.

mod convolution;
mod images;

pub use convolution::{q_conv2d, q_conv2d_into, Convolution};
pub use images::{ImageView, ImageViewMut, Images, Order};

use crate::error::{entries, Result};
use crate::{sys, Allocator, Global, Int8, Matrix, Options, Rows, ViewMut};

/// `y = clamp(round((bias + sum of (x - x_zero) * (w - w_zero)) * multiplier) + y_zero)`, exactly on every path. Ties
/// round away from zero, unless there is [`Options::ties_to_even`].
#[derive(Clone, Copy, Debug)]
#[must_use]
pub struct Requantization<'a> {
    multipliers: &'a [f32],
    bias: Option<&'a [i32]>,
    x_zero: i32,
    w_zero: i32,
    y_zero: i32,
}

impl<'a> Requantization<'a> {
    /// One multiplier, or one for each column or output channel. There is no bias, and the zero points are 0.
    pub fn new(multipliers: &'a [f32]) -> Self {
        Self { multipliers, bias: None, x_zero: 0, w_zero: 0, y_zero: 0 }
    }

    /// One for each column or output channel.
    pub fn bias(self, bias: &'a [i32]) -> Self {
        Self { bias: Some(bias), ..self }
    }

    /// The zero points, each within the range of its operand's type.
    pub fn zeros(self, x_zero: i32, w_zero: i32, y_zero: i32) -> Self {
        Self { x_zero, w_zero, y_zero, ..self }
    }

    fn describe(&self, columns: usize) -> Result<sys::nk_requantization_t> {
        Ok(sys::nk_requantization_t {
            size: std::mem::size_of::<sys::nk_requantization_t>(),
            x_zero: self.x_zero,
            w_zero: self.w_zero,
            y_zero: self.y_zero,
            reserved: 0,
            bias: entries("bias", self.bias, columns)?,
            multipliers: self.multipliers.as_ptr(),
            multiplier_count: self.multipliers.len(),
        })
    }
}

/// Multiplies `x`, `[rows, depth]`, by `w`, `[columns, depth]`. Each is strided or packed.
pub fn q_matmul<T: Int8>(
    x: &impl Rows<Element = impl Int8>,
    w: &impl Rows<Element = impl Int8>,
    requantization: Requantization,
    options: Options,
) -> Result<Matrix<T>> {
    q_matmul_in(x, w, requantization, options, Global)
}

/// [`q_matmul`] with the result in memory from `allocator`.
pub fn q_matmul_in<T: Int8, A: Allocator>(
    x: &impl Rows<Element = impl Int8>,
    w: &impl Rows<Element = impl Int8>,
    requantization: Requantization,
    options: Options,
    allocator: A,
) -> Result<Matrix<T, A>> {
    Matrix::written_in(x.shape().0, w.shape().0, allocator, |y| q_matmul_into(x, w, requantization, y, options))
}

/// [`q_matmul`] into `y`.
pub fn q_matmul_into(
    x: &impl Rows<Element = impl Int8>,
    w: &impl Rows<Element = impl Int8>,
    requantization: Requantization,
    y: ViewMut<impl Int8>,
    options: Options,
) -> Result<()> {
    let (x, w, y) = (x.describe(), w.describe(), y.describe());
    let requantization = requantization.describe(w.rows)?;
    // SAFETY: the descriptors are those of borrowed matrices, and the bias covers the columns.
    options.call(|options| unsafe { sys::nk_q_matmul(&x, &w, &requantization, &y, options) })
}
