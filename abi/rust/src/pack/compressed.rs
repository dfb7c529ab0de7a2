//! Vectors of 1, 4 or 8 bits an element, against which searches estimate a metric.

use super::{describe_pack, Buffer, Kind, Packed, PackedRows, Storage, StorageMut};
use crate::error::{check, Result};
use crate::view::{address, Describe};
use crate::{private::Sealed, sys, Allocator, Element, Global, Options, Rows, Vectors, View};
use std::{fmt, marker::PhantomData, ops::RangeBounds};

/// Compressed rows, which a [`Search`](crate::Search) takes with an [`Estimated`](crate::Estimated) metric.
/// `<nkernels/compressed.h>` gives the method and its error. They cannot be read back, so they are not [`Rows`]:
/// ```compile_fail,E0277
/// # use nkernels::*;
/// fn product(queries: View<f32>, vectors: CompressedPackedRef) {
///     dots(&queries, &vectors, Options::new());
/// }
/// ```
#[derive(Clone, Copy, Debug)]
pub enum CompressedKind {}

impl Sealed for CompressedKind {}
impl Kind for CompressedKind {
    const CODE: sys::nk_pack_kind_t = sys::NK_PACK_COMPRESSED;
}

/// A compressed pack that owns its bytes, and grows as rows are appended.
pub type CompressedPackedMatrix<A = Global> = Packed<f32, Buffer<A>, CompressedKind>;

/// A compressed pack in shared bytes, such as a mapped file.
pub type CompressedPackedRef<'a> = Packed<f32, &'a [u8], CompressedKind>;

/// A compressed pack in mutable bytes, such as a file mapped for writing.
pub type CompressedPackedMut<'a> = Packed<f32, &'a mut [u8], CompressedKind>;

pub(super) fn code_bits(header: &sys::nk_packed_info_t) -> usize {
    match header.r#type {
        sys::NK_TYPE_U1 => 1,
        sys::NK_TYPE_U4 => 4,
        _ => 8,
    }
}

/// The result points to `center`.
fn compression(bits: usize, center: &Option<sys::nk_matrix_t>) -> sys::nk_compression_t {
    sys::nk_compression_t { size: std::mem::size_of::<sys::nk_compression_t>(), bits, center: address(center) }
}

impl<S: Storage> Packed<f32, S, CompressedKind> {
    /// The bytes of a pack with room for `capacity` rows of `depth` elements.
    pub fn pack_size(bits: usize, capacity: usize, depth: usize) -> Result<usize> {
        let mut bytes = 0;
        // SAFETY: `bytes` is writable.
        check(unsafe { sys::nk_compressed_pack_size(&compression(bits, &None), capacity, depth, &mut bytes) })
            .map(|()| bytes)
    }

    /// The bits that are kept of each element.
    pub fn bits(&self) -> usize {
        code_bits(&self.header())
    }

    /// Some of the rows, to search.
    pub fn row_range(&self, rows: impl RangeBounds<usize>) -> Result<CompressedRows<'_>> {
        CompressedRows(PackedRows(self.describe(), PhantomData)).row_range(rows)
    }
}

impl<S: StorageMut> Packed<f32, S, CompressedKind> {
    fn compressed(
        storage: S,
        source: &impl Rows,
        bits: usize,
        center: Option<&[f32]>,
        capacity: usize,
        options: Options,
    ) -> Result<Self> {
        let center = center.map(|center| View::new(center, 1, center.len())).transpose()?.map(|row| row.describe());
        // SAFETY: the source and the center are borrowed, and the target has `size` bytes.
        Self::written(storage, options, |target, size, options| unsafe {
            sys::nk_compressed_pack(&source.describe(), &compression(bits, &center), capacity, target, size, options)
        })
    }
}

impl CompressedPackedMatrix {
    /// Keeps 1, 4 or 8 `bits` of each element of `source`. These rows and all later ones are compressed around
    /// `center`, which is best near both them and the queries. Without one it is the mean of `source`.
    pub fn new(
        source: &impl Rows<Element = impl Element>,
        bits: usize,
        center: Option<&[f32]>,
        options: Options,
    ) -> Result<Self> {
        Self::new_in(source, bits, center, options, Global)
    }

    /// A pack of no rows, to which rows as long as `center` can be appended.
    pub fn empty(bits: usize, center: &[f32]) -> Result<Self> {
        Self::empty_in(bits, center, Global)
    }
}

impl<A: Allocator> CompressedPackedMatrix<A> {
    /// [`new`](Self::new) with memory from `allocator`.
    pub fn new_in(
        source: &impl Rows<Element = impl Element>,
        bits: usize,
        center: Option<&[f32]>,
        options: Options,
        allocator: A,
    ) -> Result<Self> {
        let (rows, depth) = source.shape();
        let storage = Buffer::zeroed(Self::pack_size(bits, rows, depth)?, allocator)?;
        Self::compressed(storage, source, bits, center, rows, options)
    }

    /// [`empty`](Self::empty) with memory from `allocator`, which is asked for the header and the center at once.
    pub fn empty_in(bits: usize, center: &[f32], allocator: A) -> Result<Self> {
        Self::new_in(&View::<f32>::without_rows(center.len()), bits, Some(center), Options::new(), allocator)
    }
}

impl<'a> CompressedPackedMut<'a> {
    /// Compresses into `bytes` as [`CompressedPackedMatrix::new`] would, with room for `capacity` rows, or with 0 for
    /// just those of `source`.
    pub fn pack(
        bytes: &'a mut [u8],
        source: &impl Rows<Element = impl Element>,
        bits: usize,
        center: Option<&[f32]>,
        capacity: usize,
        options: Options,
    ) -> Result<Self> {
        Self::compressed(bytes, source, bits, center, capacity, options)
    }
}

impl<S: Storage> fmt::Debug for Packed<f32, S, CompressedKind> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (rows, depth) = self.shape();
        write!(formatter, "Packed({rows} x {depth} of {} bits, capacity {})", self.bits(), self.capacity())
    }
}

impl<S: Storage> Vectors for Packed<f32, S, CompressedKind> {
    type Element = CompressedKind;
}

impl<S: Storage> Describe for Packed<f32, S, CompressedKind> {
    fn describe(&self) -> sys::nk_matrix_t {
        // SAFETY: the bytes are a pack.
        unsafe { describe_pack(self.as_ptr()) }
    }
}

/// A range of a compressed pack's rows, which borrows the pack.
#[derive(Clone, Copy, Debug)]
pub struct CompressedRows<'a>(PackedRows<'a, f32>);

impl CompressedRows<'_> {
    /// The number of rows, and of elements in each.
    pub fn shape(&self) -> (usize, usize) {
        self.0.shape()
    }

    /// Some of these rows.
    pub fn row_range(self, rows: impl RangeBounds<usize>) -> Result<Self> {
        self.0.row_range(rows).map(Self)
    }
}

impl Vectors for CompressedRows<'_> {
    type Element = CompressedKind;
}

impl Describe for CompressedRows<'_> {
    fn describe(&self) -> sys::nk_matrix_t {
        self.0.describe()
    }
}
