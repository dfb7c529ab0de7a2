//! Packing a matrix in windows of its rows.

use super::{typed, PlainRows, Windows};
use crate::{Allocator, Buffer, DotsPackedMatrix, DotsPackedMut, Element, Global, Packed, Result, Rows, StorageMut};
use std::ops::Range;

/// `storage(size)` gives the bytes for a pack of that size.
fn pack<T: Element, S: StorageMut>(
    source: &impl Rows<Element = T>,
    cover: impl FnOnce(&Windows) -> Result<()>,
    storage: impl FnOnce(usize) -> Result<S>,
) -> Result<Packed<T, S>> {
    let (rows, depth) = source.shape();
    let (size, source) = (Packed::<T, S>::pack_size(rows, depth)?, PlainRows::of(source)?);
    let storage = storage(size)?;
    // SAFETY: the source is borrowed, and the target has the size of its pack. Windows of rows may be packed at once,
    // and the pack is whole when they have covered all the rows.
    unsafe {
        Packed::assembled(storage, size, |target| {
            let call = |window: Range<usize>| {
                typed::pack_matrix::<T>()(source.data, rows, depth, source.stride, target, window.start, window.end)
            };
            Windows::new(rows, &call).complete(cover)
        })
    }
}

impl<T: Element> DotsPackedMatrix<T> {
    /// The pack that [`new`](Self::new) makes, in windows of the rows of `source`. `cover` must run every row once, or
    /// the result is [`Status::OutOfRange`](crate::Status::OutOfRange). Multiples of 16 rows are fastest. A source
    /// whose rows are not plain arrays at ascending addresses is copied first.
    pub fn by_windows(source: &impl Rows<Element = T>, cover: impl FnOnce(&Windows) -> Result<()>) -> Result<Self> {
        Self::by_windows_in(source, cover, Global)
    }
}

impl<T: Element, A: Allocator> DotsPackedMatrix<T, A> {
    /// [`by_windows`](Self::by_windows) with memory from `allocator`.
    pub fn by_windows_in(
        source: &impl Rows<Element = T>,
        cover: impl FnOnce(&Windows) -> Result<()>,
        allocator: A,
    ) -> Result<Self> {
        pack(source, cover, |size| Buffer::zeroed(size, allocator))
    }
}

impl<'a, T: Element> DotsPackedMut<'a, T> {
    /// [`DotsPackedMatrix::by_windows`] into `bytes`. After a failure they may be partly written.
    pub fn pack_by_windows(
        bytes: &'a mut [u8],
        source: &impl Rows<Element = T>,
        cover: impl FnOnce(&Windows) -> Result<()>,
    ) -> Result<Self> {
        pack(source, cover, |_| Ok(bytes))
    }
}
