//! Convolutions of images with packed filters.

use super::{ImageView, ImageViewMut, Images, Requantization};
use crate::error::{check, Result};
use crate::{sys, FilterKind, FilterShape, Int8, Options, Packed, Storage};

/// Input row = output row x stride + tap x dilation - padding before; and likewise for columns.
#[derive(Clone, Copy, Debug)]
#[must_use]
pub struct Convolution(sys::nk_convolution_t);

impl Default for Convolution {
    fn default() -> Self {
        let size = std::mem::size_of::<sys::nk_convolution_t>();
        Self(sys::nk_convolution_t { size, strides: [1; 2], dilations: [1; 2], padding: [0; 4] })
    }
}

impl Convolution {
    /// Strides and dilations of 1, without padding.
    pub fn new() -> Self {
        Self::default()
    }

    /// From a window to the next.
    pub fn strides(self, down: usize, across: usize) -> Self {
        Self(sys::nk_convolution_t { strides: [down, across], ..self.0 })
    }

    /// From a tap to the next.
    pub fn dilations(self, down: usize, across: usize) -> Self {
        Self(sys::nk_convolution_t { dilations: [down, across], ..self.0 })
    }

    /// Rows and columns of the input's zero point.
    pub fn padding(self, top: usize, left: usize, bottom: usize, right: usize) -> Self {
        Self(sys::nk_convolution_t { padding: [top, left, bottom, right], ..self.0 })
    }

    /// The batch, channels, height and width of the output, for an input with the extents `x`.
    pub fn output_shape(&self, x: [usize; 4], filters: FilterShape) -> Result<[usize; 4]> {
        let (FilterShape { extents, groups }, mut y) = (filters, [0; 4]);
        // SAFETY: each list has four entries.
        check(unsafe { sys::nk_q_conv2d_shape(x.as_ptr(), extents.as_ptr(), groups, &self.0, y.as_mut_ptr()) })?;
        Ok(y)
    }
}

/// Convolves `x` with `filters`. The result has the order of `x`, or NCHW if that is strided.
pub fn q_conv2d<T: Int8>(
    x: ImageView<impl Int8>,
    filters: &Packed<impl Int8, impl Storage, FilterKind>,
    convolution: Convolution,
    requantization: Requantization,
    options: Options,
) -> Result<Images<T>> {
    let mut y = Images::zeros(convolution.output_shape(x.extents(), filters.shape())?, x.order())?;
    q_conv2d_into(x, filters, convolution, requantization, y.view_mut(), options)?;
    Ok(y)
}

/// [`q_conv2d`] into `y`, in any order.
pub fn q_conv2d_into(
    x: ImageView<impl Int8>,
    filters: &Packed<impl Int8, impl Storage, FilterKind>,
    convolution: Convolution,
    requantization: Requantization,
    y: ImageViewMut<impl Int8>,
    options: Options,
) -> Result<()> {
    let (x, y, pack) = (x.describe(), y.describe(), filters.as_ptr().cast());
    let requantization = requantization.describe(filters.shape().extents[0])?;
    // SAFETY: the descriptors are those of borrowed images, the bytes are a pack, and the bias covers its outputs.
    options.call(|options| unsafe { sys::nk_q_conv2d(&x, pack, &convolution.0, &requantization, &y, options) })
}
