//! The codes and scales of an encoded matrix, rearranged into panels.

use super::{describe_pack, Buffer, Kind, Packed, PackedRows, Storage, StorageMut};
use crate::encoded::encoded_pack_size;
use crate::error::{check, Result};
use crate::view::Describe;
use crate::{private::Sealed, sys, Allocator, Encoded, Format, Gguf, Global, Options, Rows};
use std::{fmt, marker::PhantomData, ops::RangeBounds};

/// Encoded rows, which cannot be edited. GGUF's plain types make a plain pack, which this kind admits too, so
/// that one type holds all the tensors of a file.
#[derive(Clone, Copy, Debug)]
pub enum EncodedKind {}

impl Sealed for EncodedKind {}
impl Kind for EncodedKind {
    const CODE: sys::nk_pack_kind_t = sys::NK_PACK_ENCODED;
}

/// An encoded pack that owns its bytes.
pub type EncodedPackedMatrix<A = Global> = Packed<f32, Buffer<A>, EncodedKind>;

/// An encoded pack in shared bytes, such as a mapped file.
pub type EncodedPackedRef<'a> = Packed<f32, &'a [u8], EncodedKind>;

/// An encoded pack in mutable bytes, where it can be sealed.
pub type EncodedPackedMut<'a> = Packed<f32, &'a mut [u8], EncodedKind>;

/// The GGUF type that makes this pack, if it is a plain one.
pub(super) fn plain_gguf(header: &sys::nk_packed_info_t) -> Option<Gguf> {
    match (header.kind, header.r#type) {
        (sys::NK_PACK_MATRIX, sys::NK_TYPE_F32) => Some(Gguf::F32),
        (sys::NK_PACK_MATRIX, sys::NK_TYPE_F16) => Some(Gguf::F16),
        (sys::NK_PACK_MATRIX, sys::NK_TYPE_BF16) => Some(Gguf::BF16),
        (sys::NK_PACK_MATRIX, sys::NK_TYPE_E4M3) => Some(Gguf::F8_E4M3),
        _ => None,
    }
}

impl<S: Storage> Packed<f32, S, EncodedKind> {
    /// The bytes of the pack of `source`.
    pub fn pack_size(source: &impl Encoded) -> Result<usize> {
        encoded_pack_size(source)
    }

    /// The format, with its block filled in. Fails for one from a later version of the library.
    pub fn format(&self) -> Result<Format> {
        if let Some(plain) = plain_gguf(&self.header()) {
            return Ok(Format::Gguf(plain));
        }
        let mut format = Format::BLANK;
        // SAFETY: the bytes are a pack, and the format's size is set.
        check(unsafe { sys::nk_packed_format(self.as_ptr().cast(), &mut format) })?;
        Format::described_by(format)
    }

    /// Some of the rows, as an operand.
    pub fn row_range(&self, rows: impl RangeBounds<usize>) -> Result<PackedRows<'_, f32>> {
        PackedRows(self.describe(), PhantomData).row_range(rows)
    }
}

impl<S: StorageMut> Packed<f32, S, EncodedKind> {
    fn filled(storage: S, source: &impl Encoded, options: Options) -> Result<Self> {
        // SAFETY: the source is borrowed, and the target has `size` bytes.
        Self::written(storage, options, |target, size, options| unsafe {
            sys::nk_encoded_pack(&source.describe(), target, size, options)
        })
    }
}

impl EncodedPackedMatrix {
    /// Packs the rows of `source`. Products with the pack have the same bits, and are faster.
    pub fn new(source: &impl Encoded, options: Options) -> Result<Self> {
        Self::new_in(source, options, Global)
    }
}

impl<A: Allocator> EncodedPackedMatrix<A> {
    /// [`new`](Self::new) with memory from `allocator`.
    pub fn new_in(source: &impl Encoded, options: Options, allocator: A) -> Result<Self> {
        Self::filled(Buffer::zeroed(Self::pack_size(source)?, allocator)?, source, options)
    }
}

impl<'a> EncodedPackedMut<'a> {
    /// Packs `source` into `bytes`.
    pub fn pack(bytes: &'a mut [u8], source: &impl Encoded, options: Options) -> Result<Self> {
        Self::filled(bytes, source, options)
    }
}

impl<S: Storage> fmt::Debug for Packed<f32, S, EncodedKind> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_tuple("Packed").field(&self.format()).field(&self.shape()).finish()
    }
}

impl<S: Storage> Rows for Packed<f32, S, EncodedKind> {
    type Element = f32;
}

impl<S: Storage> Describe for Packed<f32, S, EncodedKind> {
    fn describe(&self) -> sys::nk_matrix_t {
        // SAFETY: the bytes are a pack.
        unsafe { describe_pack(self.as_ptr()) }
    }
}
