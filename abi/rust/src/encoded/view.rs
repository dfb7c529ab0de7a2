//! Borrowed encoded matrices. Each part goes to the library with its own shape, so no length is taken on trust.

use crate::error::{check, Result};
use crate::view::{resolve, AnyRows, Describe};
use crate::{sys, Element, Encoded, Format, Gguf, Rows, View};
use std::{ops::Range, ops::RangeBounds, sync::Arc};

/// The parts of a scaled or affine matrix of `[rows, depth]`.
#[derive(Clone, Copy, Debug)]
#[must_use]
pub struct EncodedParts<'a> {
    codes: AnyRows<'a>,
    scales: Option<AnyRows<'a>>,
    zeros: Option<AnyRows<'a>>,
    global_scales: Option<AnyRows<'a>>,
    codebook: Option<AnyRows<'a>>,
}

impl<'a> EncodedParts<'a> {
    /// `codes` is `[rows, depth]`. Affine codes have their own type. Scaled ones have any type of 4 bits if they fit
    /// that, and else any of 8.
    pub fn new(codes: View<'a, impl Element>) -> Self {
        Self { codes: codes.into(), scales: None, zeros: None, global_scales: None, codebook: None }
    }

    /// `f32` of `[slabs, 1]` for a tensor, or of `[rows, 1]` for rows. For blocks `[rows, blocks]`, in any type of 8
    /// bits for MX and NVFP4, and of 8 or more for affine integers. Slabs divide the rows: 1, or a bank's experts.
    pub fn scales(self, scales: View<'a, impl Element>) -> Self {
        Self { scales: Some(scales.into()), ..self }
    }

    /// The zero points of affine integers: like the scales, in any type of 8 bits or more.
    pub fn zeros(self, zeros: View<'a, impl Element>) -> Self {
        Self { zeros: Some(zeros.into()), ..self }
    }

    /// The global scales of NVFP4, `[slabs, 1]`.
    pub fn global_scales(self, global_scales: View<'a, f32>) -> Self {
        Self { global_scales: Some(global_scales.into()), ..self }
    }
}

/// An encoded matrix in borrowed memory, such as a mapped file, which it cannot outlive:
/// ```compile_fail,E0597
/// # use nkernels::*;
/// let view = {
///     let bytes = vec![0; 34];
///     EncodedView::gguf(Gguf::Q8_0, &bytes, 1, 32)
/// };
/// ```
#[derive(Clone, Debug)]
pub struct EncodedView<'a> {
    /// Points into `_targets`, which stays where it is when the view is moved or cloned.
    encoded: sys::nk_encoded_t,
    _targets: Arc<(sys::nk_format_t, EncodedParts<'a>)>,
    rows: Range<usize>,
    depth: usize,
}

// SAFETY: the pointers lead to `_targets`, which is both, and never changes.
unsafe impl Send for EncodedView<'_> {}
unsafe impl Sync for EncodedView<'_> {}

impl<'a> EncodedView<'a> {
    /// A scaled or affine matrix, in the shape of its codes.
    pub fn new(format: Format, parts: EncodedParts<'a>) -> Result<Self> {
        Self::checked(format, parts, parts.codes.0.rows, parts.codes.0.columns)
    }

    /// The tensor of `[rows, depth]` that fills `bytes` exactly.
    pub fn gguf(r#type: Gguf, bytes: &'a [u8], rows: usize, depth: usize) -> Result<Self> {
        Self::checked(Format::Gguf(r#type), EncodedParts::new(View::new(bytes, 1, bytes.len())?), rows, depth)
    }

    /// Rows that are made of those of `codebook`, `[entries, d]`, as named by `indices`, `[rows, depth / d]`. The
    /// codebook may be packed or encoded, and stays borrowed:
    /// ```compile_fail,E0505
    /// # use nkernels::*;
    /// fn free(indices: View<u8>, codebook: Quantized) {
    ///     let view = EncodedView::codebook(indices, &codebook).unwrap();
    ///     drop(codebook);
    ///     view.shape();
    /// }
    /// ```
    pub fn codebook(indices: View<'a, u8>, codebook: &'a impl Rows<Element = impl Element>) -> Result<Self> {
        let ((rows, blocks), codebook) = (indices.shape(), AnyRows::new(codebook));
        let (parts, block) =
            (EncodedParts { codebook: Some(codebook), ..EncodedParts::new(indices) }, codebook.0.columns);
        Self::checked(Format::Codebook { block }, parts, rows, blocks.saturating_mul(block))
    }

    /// Some of the rows, such as one expert of a bank.
    pub fn row_range(&self, rows: impl RangeBounds<usize>) -> Result<Self> {
        let (rows, first) = (resolve(rows, self.rows.len())?, self.rows.start);
        Ok(Self { rows: first + rows.start..first + rows.end, ..self.clone() })
    }

    fn checked(format: Format, parts: EncodedParts<'a>, rows: usize, depth: usize) -> Result<Self> {
        let targets = Arc::new((format.describe(), parts));
        let (format, parts) = &*targets;
        let encoded = sys::nk_encoded_t {
            size: std::mem::size_of::<sys::nk_encoded_t>(),
            rows,
            format,
            codes: &parts.codes.0,
            scales: AnyRows::address(&parts.scales),
            zeros: AnyRows::address(&parts.zeros),
            global_scales: AnyRows::address(&parts.global_scales),
            codebook: AnyRows::address(&parts.codebook),
        };
        let view = Self { encoded, _targets: targets, rows: 0..rows, depth };
        // Asking for a pack's size holds the parts against the format and the shape.
        pack_size(&view)?;
        Ok(view)
    }
}

/// The bytes of the pack of `source`.
pub(crate) fn pack_size(source: &impl Encoded) -> Result<usize> {
    let mut bytes = 0;
    // SAFETY: the source is borrowed, and `bytes` is writable.
    check(unsafe { sys::nk_encoded_pack_size(&source.describe(), &mut bytes) })?;
    Ok(bytes)
}

impl Encoded for EncodedView<'_> {}
impl Rows for EncodedView<'_> {
    type Element = f32;
}

impl Describe for EncodedView<'_> {
    fn describe(&self) -> sys::nk_matrix_t {
        sys::nk_matrix_t {
            data: std::ptr::addr_of!(self.encoded).cast(),
            r#type: sys::NK_TYPE_F32,
            storage: sys::NK_STORAGE_ENCODED,
            rows: self.rows.len(),
            columns: self.depth,
            row_stride: 0,
            column_stride: 0,
            first_row: self.rows.start,
        }
    }
}
