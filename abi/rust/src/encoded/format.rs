//! How a matrix is encoded, and the same in the C ABI's terms.

use crate::error::{fail, Result, Status};
use crate::{sys, Gguf};

/// The code of a scaled format.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum SmallFloat {
    /// As [`E4m3`](crate::E4m3).
    E4m3,
    /// As [`E5m2`](crate::E5m2).
    E5m2,
    /// Up to 240, with a NaN where -0 would be.
    E4m3Fnuz,
    /// Up to 57344, with a NaN where -0 would be.
    E5m2Fnuz,
    /// As [`E2m3`](crate::E2m3).
    E2m3,
    /// As [`E3m2`](crate::E3m2).
    E3m2,
    /// As [`E2m1x2`](crate::E2m1x2).
    E2m1,
    /// A sign and at most 7 more bits. Every code is finite.
    Custom {
        /// At least 1.
        exponent_bits: i32,
        /// May be 0.
        mantissa_bits: i32,
        /// Added to the usual bias, `2^(exponent_bits - 1) - 1`.
        bias_offset: i32,
    },
}

/// Which elements of a scaled format share a scale, and its type.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
#[repr(i32)]
pub enum Scaling {
    /// The codes are the values.
    None = sys::NK_SCALING_NONE,
    /// An `f32` for the matrix, or for each slab of a bank.
    Tensor = sys::NK_SCALING_TENSOR,
    /// An `f32` for each row.
    Row = sys::NK_SCALING_ROW,
    /// A power of two, in a byte, for each block. It is rounded down, as the OCP's rule has it.
    Mx = sys::NK_SCALING_MX,
    /// The same, but rounded up, so that nothing saturates.
    MxCeiling = sys::NK_SCALING_MX_CEILING,
    /// An e4m3 for each block, under an optional global scale.
    Nvfp4 = sys::NK_SCALING_NVFP4,
}

/// The code of an affine format.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[repr(i32)]
pub enum Integer {
    /// As [`I4x2`](crate::I4x2).
    I4 = sys::NK_TYPE_I4,
    /// As [`U4x2`](crate::U4x2).
    U4 = sys::NK_TYPE_U4,
    /// `i8`.
    I8 = sys::NK_TYPE_I8,
    /// `u8`.
    U8 = sys::NK_TYPE_U8,
}

/// How a matrix is encoded. Blocks restart on each row, and the last may be short.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Format {
    /// The blocks of a GGUF tensor.
    Gguf(Gguf),
    /// `code * scale * global scale`.
    Scaled {
        /// What the codes are.
        code: SmallFloat,
        /// What the scales are.
        scaling: Scaling,
        /// The elements that share a scale; 0 means 32 for MX and 16 for NVFP4. Other scalings have 0.
        block: usize,
        /// When quantizing to NVFP4, the global scale, or 0 to compute it. Otherwise 0.
        global_scale: f32,
    },
    /// `(code - zero) * scale`.
    Affine {
        /// What the codes are.
        code: Integer,
        /// The elements that share a scale and a zero; 0 means a whole row.
        block: usize,
    },
    /// Each byte names a row of a codebook, which has `block` elements.
    Codebook {
        /// The elements that a byte stands for.
        block: usize,
    },
}

const NAMED_FLOATS: [(SmallFloat, sys::nk_small_float_t); 7] = [
    (SmallFloat::E4m3, sys::NK_FLOAT_E4M3),
    (SmallFloat::E5m2, sys::NK_FLOAT_E5M2),
    (SmallFloat::E4m3Fnuz, sys::NK_FLOAT_E4M3FNUZ),
    (SmallFloat::E5m2Fnuz, sys::NK_FLOAT_E5M2FNUZ),
    (SmallFloat::E2m3, sys::NK_FLOAT_E2M3),
    (SmallFloat::E3m2, sys::NK_FLOAT_E3M2),
    (SmallFloat::E2m1, sys::NK_FLOAT_E2M1),
];
const SCALINGS: [Scaling; 6] =
    [Scaling::None, Scaling::Tensor, Scaling::Row, Scaling::Mx, Scaling::MxCeiling, Scaling::Nvfp4];
const INTEGERS: [Integer; 4] = [Integer::I4, Integer::U4, Integer::I8, Integer::U8];

impl Format {
    /// E2M1 under a power of two for each 32 elements.
    pub const MXFP4: Self = Self::scaled(SmallFloat::E2m1, Scaling::Mx);
    /// E2M1 under an e4m3 for each 16 elements, and a global scale.
    pub const NVFP4: Self = Self::scaled(SmallFloat::E2m1, Scaling::Nvfp4);

    /// A scaled format with the scaling's usual block.
    pub const fn scaled(code: SmallFloat, scaling: Scaling) -> Self {
        Self::Scaled { code, scaling, block: 0, global_scale: 0.0 }
    }

    /// An affine format.
    pub const fn affine(code: Integer, block: usize) -> Self {
        Self::Affine { code, block }
    }

    pub(crate) const BLANK: sys::nk_format_t = sys::nk_format_t {
        size: std::mem::size_of::<sys::nk_format_t>(),
        encoding: 0,
        code: 0,
        scaling: 0,
        exponent_bits: 0,
        mantissa_bits: 0,
        bias_offset: 0,
        block: 0,
        global_scale: 0.0,
        reserved: 0,
    };

    pub(crate) fn describe(self) -> sys::nk_format_t {
        use sys::nk_format_t as Raw;
        match self {
            Self::Gguf(Gguf(code)) => Raw { encoding: sys::NK_ENCODING_GGUF, code, ..Self::BLANK },
            Self::Affine { code, block } => {
                Raw { encoding: sys::NK_ENCODING_AFFINE, code: code as i32, block, ..Self::BLANK }
            }
            // The library takes the block from the codebook's shape.
            Self::Codebook { .. } => Raw { encoding: sys::NK_ENCODING_CODEBOOK, ..Self::BLANK },
            Self::Scaled { code: float, scaling, block, global_scale } => {
                let code =
                    NAMED_FLOATS.iter().find(|named| named.0 == float).map_or(sys::NK_FLOAT_CUSTOM, |named| named.1);
                let (encoding, scaling) = (sys::NK_ENCODING_SCALED, scaling as i32);
                let scaled = Raw { encoding, code, scaling, block, global_scale, ..Self::BLANK };
                match float {
                    SmallFloat::Custom { exponent_bits, mantissa_bits, bias_offset } => {
                        Raw { exponent_bits, mantissa_bits, bias_offset, ..scaled }
                    }
                    _ => scaled,
                }
            }
        }
    }

    /// Fails for a format from a later version of the library.
    pub(crate) fn described_by(raw: sys::nk_format_t) -> Result<Self> {
        let sys::nk_format_t { code, exponent_bits, mantissa_bits, bias_offset, block, global_scale, .. } = raw;
        let custom = (SmallFloat::Custom { exponent_bits, mantissa_bits, bias_offset }, sys::NK_FLOAT_CUSTOM);
        let float = NAMED_FLOATS.into_iter().chain([custom]).find(|named| named.1 == code);
        let scaling = SCALINGS.into_iter().find(|&scaling| scaling as i32 == raw.scaling);
        let integer = INTEGERS.into_iter().find(|&integer| integer as i32 == code);
        match (raw.encoding, float.zip(scaling), integer) {
            (sys::NK_ENCODING_GGUF, ..) => Ok(Self::Gguf(Gguf(code))),
            (sys::NK_ENCODING_SCALED, Some(((code, _), scaling)), _) => {
                Ok(Self::Scaled { code, scaling, block, global_scale })
            }
            (sys::NK_ENCODING_AFFINE, _, Some(code)) => Ok(Self::Affine { code, block }),
            (sys::NK_ENCODING_CODEBOOK, ..) => Ok(Self::Codebook { block }),
            _ => fail(Status::UnsupportedType, format!("this crate does not know the format {raw:?}")),
        }
    }
}
