//! Quantizing to scaled and affine formats or to Q8_0 and Q4_0, into a matrix that owns its parts or into the caller's.

use crate::error::{fail, Result, Status};
use crate::view::{address, Describe};
use crate::{
    sys, Element, Encoded, EncodedParts, EncodedView, Format, I4x2, Integer, Matrix, Options, Rows, Scaling,
    SmallFloat, U4x2, View, ViewMut,
};
use std::marker::PhantomData;

/// `source` in a scaled or affine format, or in GGUF's `Q8_0` or `Q4_0`: [`Quantize`] with its defaults.
pub fn quantize(source: &impl Rows<Element = impl Element>, format: Format, options: Options) -> Result<Quantized> {
    Quantize::new(format).run(source, options)
}

/// The matrices to quantize into, shaped as [`EncodedParts`] are. Affine scales are `f32`.
#[derive(Debug)]
#[must_use]
pub struct EncodedPartsMut<'a> {
    codes: sys::nk_output_t,
    scales: Option<sys::nk_output_t>,
    zeros: Option<sys::nk_output_t>,
    global_scales: Option<sys::nk_output_t>,
    borrow: PhantomData<&'a mut [u8]>,
}

// SAFETY: it stands for mutable views, which are both.
unsafe impl Send for EncodedPartsMut<'_> {}
unsafe impl Sync for EncodedPartsMut<'_> {}

impl<'a> EncodedPartsMut<'a> {
    /// As [`EncodedParts::new`].
    pub fn new(codes: ViewMut<'a, impl Element>) -> Self {
        Self { codes: codes.describe(), scales: None, zeros: None, global_scales: None, borrow: PhantomData }
    }

    /// As [`EncodedParts::scales`].
    pub fn scales(self, scales: ViewMut<'a, impl Element>) -> Self {
        Self { scales: Some(scales.describe()), ..self }
    }

    /// As [`EncodedParts::zeros`]. Unsigned codes need them.
    pub fn zeros(self, zeros: ViewMut<'a, f32>) -> Self {
        Self { zeros: Some(zeros.describe()), ..self }
    }

    /// As [`EncodedParts::global_scales`]. Without them, the global scale is 1 unless the format gives one.
    pub fn global_scales(self, global_scales: ViewMut<'a, f32>) -> Self {
        Self { global_scales: Some(global_scales.describe()), ..self }
    }

    /// Quantizes `source` into these parts.
    pub fn quantize(self, source: &impl Rows<Element = impl Element>, format: Format, options: Options) -> Result<()> {
        let (source, format) = (source.describe(), format.describe());
        let [scales, zeros, global_scales] = [&self.scales, &self.zeros, &self.global_scales].map(address);
        // SAFETY: the descriptors are those of borrowed matrices.
        options.call(|options| unsafe {
            sys::nk_quantize(&source, &format, &self.codes, scales, zeros, global_scales, options)
        })
    }
}

/// The settings of a quantization.
#[derive(Clone, Copy, Debug)]
#[must_use]
pub struct Quantize {
    format: Format,
    has_zeros: bool,
    slabs: usize,
}

impl Quantize {
    /// One slab, with zero points for unsigned integers only, and with a global scale for NVFP4.
    pub fn new(format: Format) -> Self {
        Self { format, has_zeros: matches!(format, Format::Affine { code: Integer::U4 | Integer::U8, .. }), slabs: 1 }
    }

    /// Gives signed integers zero points too.
    pub fn zeros(self) -> Self {
        Self { has_zeros: true, ..self }
    }

    /// Gives each of `slabs` equal runs of rows, such as the experts of a bank, its own tensor or global scale.
    pub fn slabs(self, slabs: usize) -> Self {
        Self { slabs, ..self }
    }

    /// Quantizes `source`, `[rows, depth]`. [`EncodedPartsMut::quantize`] does so without allocating.
    pub fn run(&self, source: &impl Rows<Element = impl Element>, options: Options) -> Result<Quantized> {
        let (rows, depth) = source.shape();
        let mut owned = self.allocate(rows, depth)?;
        let mut codes = owned.codes.view_mut().describe();
        (codes.r#type, codes.columns) = (self.code_type(), self.code_columns(depth)?);
        let describe = |part: &mut Option<Matrix<f32>>| part.as_mut().map(|part| part.view_mut().describe());
        let targets = EncodedPartsMut {
            codes,
            scales: describe(&mut owned.scales).or(owned.scale_codes.as_mut().map(|part| part.view_mut().describe())),
            zeros: describe(&mut owned.zeros),
            global_scales: describe(&mut owned.global_scales),
            borrow: PhantomData,
        };
        targets.quantize(source, self.format, options.whole()?)?;

        let view = match self.format {
            Format::Gguf(gguf) => EncodedView::gguf(gguf, owned.codes.as_slice(), rows, depth)?,
            _ => EncodedView::new(self.stored_format(), owned.parts(self.code_type(), depth)?)?,
        };
        // SAFETY: the view points into heap blocks of `owned`, which `Quantized` keeps unchanged for as long as the
        // view, and it lends the view for no longer than itself.
        let view = unsafe { std::mem::transmute::<EncodedView<'_>, EncodedView<'static>>(view) };
        Ok(Quantized { view, format: self.stored_format(), owned })
    }

    /// Once quantized, the global scale is a part.
    fn stored_format(&self) -> Format {
        match self.format {
            Format::Scaled { code, scaling, block, .. } => Format::Scaled { code, scaling, block, global_scale: 0.0 },
            other => other,
        }
    }

    fn code_type(&self) -> sys::nk_type_t {
        match self.format {
            Format::Affine { code, .. } => code as sys::nk_type_t,
            Format::Scaled { code: SmallFloat::E2m1, .. } => sys::NK_TYPE_U4,
            Format::Scaled { code: SmallFloat::Custom { exponent_bits, mantissa_bits, .. }, .. }
                if exponent_bits.saturating_add(mantissa_bits) < 4 =>
            {
                sys::NK_TYPE_U4
            }
            _ => sys::NK_TYPE_U8,
        }
    }

    /// For GGUF, these are the bytes of a row's blocks. The library refuses a depth that leaves a part of one.
    fn code_columns(&self, depth: usize) -> Result<usize> {
        match self.format {
            Format::Gguf(gguf) => gguf.info().map(|info| depth / info.block_elements * info.block_bytes),
            _ => Ok(depth),
        }
    }

    fn allocate(&self, rows: usize, depth: usize) -> Result<Owned> {
        let blocks = |block: usize, usual: usize| {
            let block = if block == 0 { usual } else { block };
            (rows, depth / block + usize::from(depth % block != 0))
        };
        let for_slabs = Some((self.slabs, 1));
        let (scales, scale_codes, global_scales) = match self.format {
            Format::Scaled { scaling, block, .. } => match scaling {
                Scaling::None => (None, None, None),
                Scaling::Tensor => (for_slabs, None, None),
                Scaling::Row => (Some((rows, 1)), None, None),
                Scaling::Mx | Scaling::MxCeiling => (None, Some(blocks(block, sys::NK_MX_BLOCK)), None),
                Scaling::Nvfp4 => (None, Some(blocks(block, sys::NK_NVFP4_BLOCK)), for_slabs),
            },
            Format::Affine { block, .. } => (Some(blocks(block, depth.max(1))), None, None),
            Format::Gguf(_) => (None, None, None),
            other => return fail(Status::UnsupportedType, format!("the library does not quantize to {other:?}")),
        };
        if self.has_zeros && !matches!(self.format, Format::Affine { .. }) {
            return fail(Status::InvalidOption, "the settings ask for zeros, which only an affine format has");
        }
        let is_narrow = matches!(self.code_type(), sys::NK_TYPE_I4 | sys::NK_TYPE_U4);
        Ok(Owned {
            codes: Matrix::zeros(rows, if is_narrow { depth - depth / 2 } else { self.code_columns(depth)? })?,
            scales: optional(scales)?,
            scale_codes: optional(scale_codes)?,
            zeros: optional(scales.filter(|_| self.has_zeros))?,
            global_scales: optional(global_scales)?,
        })
    }
}

fn optional<T: Element>(shape: Option<(usize, usize)>) -> Result<Option<Matrix<T>>> {
    shape.map(|(rows, columns)| Matrix::zeros(rows, columns)).transpose()
}

#[derive(Debug)]
struct Owned {
    codes: Matrix<u8>,
    scales: Option<Matrix<f32>>,
    scale_codes: Option<Matrix<u8>>,
    zeros: Option<Matrix<f32>>,
    global_scales: Option<Matrix<f32>>,
}

impl Owned {
    fn parts(&self, code_type: sys::nk_type_t, depth: usize) -> Result<EncodedParts<'_>> {
        let (bytes, rows) = (self.codes.as_slice(), self.codes.shape().0);
        let mut parts = match code_type {
            sys::NK_TYPE_I4 => EncodedParts::new(View::new(I4x2::from_bits(bytes), rows, depth)?),
            sys::NK_TYPE_U4 => EncodedParts::new(View::new(U4x2::from_bits(bytes), rows, depth)?),
            sys::NK_TYPE_I8 => {
                // SAFETY: both types are a byte, and take any bits.
                let signed: &[i8] = unsafe { std::slice::from_raw_parts(bytes.as_ptr().cast(), bytes.len()) };
                EncodedParts::new(View::new(signed, rows, depth)?)
            }
            _ => EncodedParts::new(self.codes.view()),
        };
        parts = self.scales.as_ref().map_or(parts, |part| parts.scales(part.view()));
        parts = self.scale_codes.as_ref().map_or(parts, |part| parts.scales(part.view()));
        parts = self.zeros.as_ref().map_or(parts, |part| parts.zeros(part.view()));
        Ok(self.global_scales.as_ref().map_or(parts, |part| parts.global_scales(part.view())))
    }
}

/// A quantized matrix that owns its parts. No view outlives it:
/// ```compile_fail,E0505
/// # use nkernels::*;
/// fn free(quantized: Quantized) {
///     let view = quantized.view().row_range(1..).unwrap();
///     drop(quantized);
///     view.shape();
/// }
/// ```
#[derive(Debug)]
pub struct Quantized {
    view: EncodedView<'static>,
    format: Format,
    owned: Owned,
}

impl Quantized {
    /// The matrix, borrowed.
    pub fn view(&self) -> &EncodedView<'_> {
        &self.view
    }

    /// The format with which [`EncodedView::new`] or [`EncodedView::gguf`] reads the parts.
    pub fn format(&self) -> Format {
        self.format
    }

    /// The bytes of each row's GGUF blocks or codes. Codes of 4 bits or fewer come two to a byte, the first in the low
    /// nibble.
    pub fn codes(&self) -> &Matrix<u8> {
        &self.owned.codes
    }

    /// The scales of a tensor, of rows or of affine blocks.
    pub fn scales(&self) -> Option<&Matrix<f32>> {
        self.owned.scales.as_ref()
    }

    /// The scales of MX or NVFP4 blocks.
    pub fn scale_codes(&self) -> Option<&Matrix<u8>> {
        self.owned.scale_codes.as_ref()
    }

    /// The zero points of affine blocks.
    pub fn zeros(&self) -> Option<&Matrix<f32>> {
        self.owned.zeros.as_ref()
    }

    /// The global scale of each slab of NVFP4.
    pub fn global_scales(&self) -> Option<&Matrix<f32>> {
        self.owned.global_scales.as_ref()
    }
}

impl Encoded for Quantized {}
impl Rows for Quantized {
    type Element = f32;
}

impl Describe for Quantized {
    fn describe(&self) -> sys::nk_matrix_t {
        self.view.describe()
    }
}
