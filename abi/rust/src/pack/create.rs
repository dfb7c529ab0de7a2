//! The ways to pack the rows of a matrix.

use super::{Buffer, DotsPackedMatrix, DotsPackedMut, Packed, StorageMut};
use crate::error::Result;
use crate::{sys, Allocator, Element, Global, Options, Region, Rows, View};
use std::marker::PhantomData;

impl<T: Element, S: StorageMut> Packed<T, S> {
    fn filled(storage: S, source: &impl Rows, capacity: usize, options: Options) -> Result<Self> {
        let mut pack = Self { storage, contents: PhantomData };
        pack.overwrite(source, capacity, options)?;
        Ok(pack)
    }

    fn gathered(storage: S, source: sys::nk_box_t, row_axes: usize, capacity: usize, options: Options) -> Result<Self> {
        // SAFETY: both callers borrow what the box describes, and the target has `size` bytes.
        Self::written(storage, options, |target, size, options| unsafe {
            sys::nk_layout_pack(&source, row_axes, T::TYPE, capacity, target, size, options)
        })
    }

    /// Reads none of the old bytes. If it is cancelled they are no pack, and `self` must be dropped.
    pub(super) fn overwrite(&mut self, source: &impl Rows, capacity: usize, options: Options) -> Result<()> {
        let (source, options) = (source.describe(), options.whole()?);
        self.storage.rewrite(Self::pack_size(capacity, source.columns)?, |_, target, size| {
            // SAFETY: the source is borrowed, and the target has `size` bytes.
            options.call(|options| unsafe { sys::nk_pack(&source, T::TYPE, capacity, target.cast(), size, options) })
        })
    }
}

impl<T: Element> DotsPackedMatrix<T> {
    /// Packs the rows of `source`, `[rows, depth]`.
    pub fn new(source: &impl Rows<Element = T>, options: Options) -> Result<Self> {
        Self::new_in(source, options, Global)
    }

    /// Packs the columns of `source`, `[depth, rows]`. Fails for types narrower than a byte.
    pub fn new_transposed(source: &View<T>, options: Options) -> Result<Self> {
        Self::new_transposed_in(source, options, Global)
    }

    /// Packs the rows of `source` as `T`, rounded as by [`convert`](crate::convert()).
    pub fn converted(source: &impl Rows<Element = impl Element>, options: Options) -> Result<Self> {
        Self::converted_in(source, options, Global)
    }

    /// Packs a region of `buffer` as `T`, reading it in place. The rows are its first `row_axes` axes.
    pub fn from_region(region: Region, buffer: &[impl Element], row_axes: usize, options: Options) -> Result<Self> {
        Self::from_region_in(region, buffer, row_axes, options, Global)
    }

    /// A pack of no rows, to which rows of `depth` elements can be appended.
    pub fn empty(depth: usize) -> Result<Self> {
        Self::empty_in(depth, Global)
    }
}

impl<T: Element, A: Allocator> DotsPackedMatrix<T, A> {
    /// [`new`](Self::new) with memory from `allocator`.
    pub fn new_in(source: &impl Rows<Element = T>, options: Options, allocator: A) -> Result<Self> {
        Self::converted_in(source, options, allocator)
    }

    /// [`new_transposed`](Self::new_transposed) with memory from `allocator`.
    pub fn new_transposed_in(source: &View<T>, options: Options, allocator: A) -> Result<Self> {
        Self::new_in(&source.transposed()?, options, allocator)
    }

    /// [`converted`](Self::converted) with memory from `allocator`.
    pub fn converted_in(source: &impl Rows<Element = impl Element>, options: Options, allocator: A) -> Result<Self> {
        let (rows, depth) = source.shape();
        Self::filled(Buffer::zeroed(Self::pack_size(rows, depth)?, allocator)?, source, rows, options)
    }

    /// [`from_region`](Self::from_region) with memory from `allocator`.
    pub fn from_region_in(
        region: Region,
        buffer: &[impl Element],
        row_axes: usize,
        options: Options,
        allocator: A,
    ) -> Result<Self> {
        let (source, (rows, depth)) = (region.describe(buffer)?, region.shape(row_axes)?);
        Self::gathered(Buffer::zeroed(Self::pack_size(rows, depth)?, allocator)?, source, row_axes, rows, options)
    }

    /// [`empty`](Self::empty) with memory from `allocator`, which is asked for the header at once.
    pub fn empty_in(depth: usize, allocator: A) -> Result<Self> {
        Self::new_in(&View::without_rows(depth), Options::new(), allocator)
    }
}

impl<'a, T: Element> DotsPackedMut<'a, T> {
    /// Packs `source` as `T` into `bytes`, with room for `capacity` rows, or with 0 for just its own.
    pub fn pack(
        bytes: &'a mut [u8],
        source: &impl Rows<Element = impl Element>,
        capacity: usize,
        options: Options,
    ) -> Result<Self> {
        Self::filled(bytes, source, capacity, options)
    }

    /// [`pack`](Self::pack) for a region of `buffer`, whose first `row_axes` axes are the rows.
    pub fn pack_region(
        bytes: &'a mut [u8],
        region: Region,
        buffer: &[impl Element],
        row_axes: usize,
        capacity: usize,
        options: Options,
    ) -> Result<Self> {
        Self::gathered(bytes, region.describe(buffer)?, row_axes, capacity, options)
    }
}
