//! Packs: rows, filters, or keys and values, rearranged once into the order in which the kernels read them.
//!
//! One type serves every kind, in owned and borrowed bytes. These always start with a whole, valid pack that its
//! kind admits for `T`, whose header is the only record of its shape. Every unsafe block here relies on that.

mod attention;
mod bytes;
mod compressed;
mod create;
mod edit;
mod encoded;
mod filters;
mod shared;
mod storage;

pub use attention::*;
pub use bytes::Verify;
pub use compressed::*;
pub use edit::{EditableKind, RowMove};
pub use encoded::*;
pub use filters::*;
pub use shared::{Appender, Reader};
pub use storage::{Buffer, Storage, StorageMut};
pub(crate) use storage::{Read, Write};

use crate::error::{check, Result};
use crate::view::{resolve, Describe};
use crate::{private::Sealed, sys, Element, Global, Rows};
use std::{fmt, marker::PhantomData, ops::RangeBounds};

const VALID: &str = "a pack's header was checked when it was made";

/// What a pack holds: [`MatrixKind`], [`CompressedKind`], [`AttentionKind`], [`EncodedKind`] or [`FilterKind`].
pub trait Kind: Sealed {
    /// The kind's number in the C ABI.
    const CODE: sys::nk_pack_kind_t;
}

/// Rows with their norms, which serve every metric.
#[derive(Clone, Copy, Debug)]
pub enum MatrixKind {}

impl Sealed for MatrixKind {}
impl Kind for MatrixKind {
    const CODE: sys::nk_pack_kind_t = sys::NK_PACK_MATRIX;
}

/// A pack of `T` in the bytes `S`. The bytes are the same on every CPU and hold no pointers.
///
/// Name it as [`DotsPackedMatrix`], [`DotsPackedRef`] or [`DotsPackedMut`], or as [`AttentionPackedMatrix`],
/// [`AttentionPackedRef`] or [`AttentionPackedMut`], or as [`EncodedPackedMatrix`], [`EncodedPackedRef`] or
/// [`EncodedPackedMut`], or as [`FilterPackedMatrix`], [`FilterPackedRef`] or [`FilterPackedMut`], or as
/// [`CompressedPackedMatrix`], [`CompressedPackedRef`] or [`CompressedPackedMut`].
#[derive(Clone, Copy)]
pub struct Packed<T, S, K = MatrixKind> {
    storage: S,
    contents: PhantomData<(T, K)>,
}

/// A pack that owns its bytes, and grows as rows are appended.
pub type DotsPackedMatrix<T, A = Global> = Packed<T, Buffer<A>>;

/// A pack in shared bytes, such as a mapped file. It cannot be edited:
/// ```compile_fail,E0599
/// fn empty(mut pack: nkernels::DotsPackedRef<f32>) {
///     pack.clear();
/// }
/// ```
/// Nor can the bytes change once they are verified:
/// ```compile_fail,E0506
/// # use nkernels::*;
/// fn damage(bytes: &mut [u8]) {
///     let pack = DotsPackedRef::<f32>::from_bytes(bytes, Verify::Full, Options::new()).unwrap();
///     bytes[24] = 255;
///     pack.shape();
/// }
/// ```
pub type DotsPackedRef<'a, T> = Packed<T, &'a [u8]>;

/// A pack in mutable bytes, such as a file mapped for writing.
pub type DotsPackedMut<'a, T> = Packed<T, &'a mut [u8]>;

impl<T: Element, S: Storage> Packed<T, S> {
    /// The bytes of a pack with room for `capacity` rows of `depth` elements.
    pub fn pack_size(capacity: usize, depth: usize) -> Result<usize> {
        let mut bytes = 0;
        // SAFETY: `bytes` is writable.
        check(unsafe { sys::nk_pack_size(T::TYPE, capacity, depth, &mut bytes) })?;
        Ok(bytes)
    }

    /// Some of the rows, as an operand.
    pub fn row_range(&self, rows: impl RangeBounds<usize>) -> Result<PackedRows<'_, T>> {
        PackedRows(self.describe(), PhantomData).row_range(rows)
    }
}

impl<T: Element, S: Storage, K: EditableKind> Packed<T, S, K> {
    /// The number of rows, and of elements in each.
    pub fn shape(&self) -> (usize, usize) {
        let header = self.header();
        (header.rows, header.depth)
    }

    /// The rows that there is room for.
    pub fn capacity(&self) -> usize {
        self.header().capacity
    }
}

impl<T: Element, S: Storage> fmt::Debug for Packed<T, S> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let sys::nk_packed_info_t { rows, depth, capacity, .. } = self.header();
        write!(formatter, "Packed<{}>({rows} x {depth}, capacity {capacity})", crate::info::type_name(T::TYPE))
    }
}

impl<T: Element, S: Storage> Rows for Packed<T, S> {
    type Element = T;
}

impl<T: Element, S: Storage> Describe for Packed<T, S> {
    fn describe(&self) -> sys::nk_matrix_t {
        // SAFETY: the bytes are a pack.
        unsafe { describe_pack(self.as_ptr()) }
    }
}

/// # Safety
/// `pack` is a valid pack.
unsafe fn describe_pack(pack: *const u8) -> sys::nk_matrix_t {
    // SAFETY: zeros are valid in every field, and the rest is the caller's promise.
    unsafe {
        let mut view = std::mem::zeroed();
        check(sys::nk_packed_view(pack.cast(), &mut view)).expect(VALID);
        view
    }
}

/// A range of a pack's rows. The pack cannot lose them meanwhile:
/// ```compile_fail,E0502
/// # use nkernels::*;
/// fn shorten(pack: &mut DotsPackedMatrix<f32>) {
///     let rows = pack.row_range(2..).unwrap();
///     pack.clear();
///     rows.shape();
/// }
/// ```
#[derive(Clone, Copy, Debug)]
pub struct PackedRows<'a, T>(sys::nk_matrix_t, PhantomData<&'a [T]>);

// SAFETY: the range stands for a shared borrow of rows that do not change.
unsafe impl<T: Element> Send for PackedRows<'_, T> {}
unsafe impl<T: Element> Sync for PackedRows<'_, T> {}

impl<T: Element> PackedRows<'_, T> {
    /// Some of these rows.
    pub fn row_range(self, rows: impl RangeBounds<usize>) -> Result<Self> {
        let rows = resolve(rows, self.0.rows)?;
        Ok(Self(sys::nk_matrix_t { first_row: self.0.first_row + rows.start, rows: rows.len(), ..self.0 }, PhantomData))
    }
}

impl<T: Element> Rows for PackedRows<'_, T> {
    type Element = T;
}

impl<T: Element> Describe for PackedRows<'_, T> {
    fn describe(&self) -> sys::nk_matrix_t {
        self.0
    }
}
