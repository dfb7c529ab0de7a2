//! Matrices that are used as they are stored: GGUF blocks, scaled small floats, affine integers and codebooks.
//! `<nkernels/encoded.h>` has the definitions.

mod format;
mod gguf;
mod quantize;
mod view;

pub use format::{Format, Integer, Scaling, SmallFloat};
pub use gguf::{Gguf, GgufInfo};
pub use quantize::{quantize, EncodedPartsMut, Quantize, Quantized};
pub(crate) use view::pack_size as encoded_pack_size;
pub use view::{EncodedParts, EncodedView};

/// An [`EncodedView`] or a [`Quantized`] matrix, which stands for its values in `f32`.
///
/// [`convert`](crate::convert()) and [`gather_rows`](crate::gather_rows) dequantize it, either kind of matrix pack can
/// be made of it, and [`Matmul`](crate::Matmul) takes it as either operand. Other calls refuse it.
pub trait Encoded: crate::Rows<Element = f32> {}
