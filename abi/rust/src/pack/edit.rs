//! Changes to a plain or compressed pack. One that fails leaves the rows as they were, so none takes a progress
//! closure, which could cancel.

use super::compressed::{code_bits, CompressedKind, CompressedPackedRef};
use super::{DotsPackedRef, Kind, MatrixKind, Packed, StorageMut, VALID};
use crate::error::{check, Result};
use crate::{sys, Element, Options, Rows};

/// A kind of pack whose rows can be added, replaced and removed: [`MatrixKind`] or [`CompressedKind`].
pub trait EditableKind: Kind {}

impl EditableKind for MatrixKind {}
impl EditableKind for CompressedKind {}

/// A row that [`Packed::remove`] moved.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct RowMove {
    /// The number that it had.
    pub from: usize,
    /// The number that it has now.
    pub to: usize,
}

impl<T: Element, S: StorageMut> Packed<T, S> {
    /// Replaces all rows with those of `source`, converted to `T`, in the same bytes if they fit. The capacity does
    /// not shrink unless the depth changes.
    pub fn pack_into(&mut self, source: &impl Rows<Element = impl Element>, options: Options) -> Result<()> {
        let (rows, depth) = source.shape();
        let capacity = if depth == self.shape().1 { rows.max(self.capacity()) } else { rows };
        self.overwrite(source, capacity, options.uninterrupted()?)
    }
}

impl<T: Element, S: StorageMut, K: EditableKind> Packed<T, S, K> {
    /// Makes room for at least `additional` more rows, keeping those that there are.
    pub fn reserve(&mut self, additional: usize) -> Result<()> {
        match self.shape().0.saturating_add(additional) {
            needed if needed > self.capacity() => self.set_capacity(needed),
            _ => Ok(()),
        }
    }

    /// Makes room for exactly `capacity` rows, no fewer than there are. Lowering it shortens
    /// [`as_bytes`](Self::as_bytes), but keeps the allocation.
    pub fn set_capacity(&mut self, capacity: usize) -> Result<()> {
        let header = self.header();
        let size = match K::CODE {
            sys::NK_PACK_COMPRESSED => CompressedPackedRef::pack_size(code_bits(&header), capacity, header.depth)?,
            _ => DotsPackedRef::<T>::pack_size(capacity, header.depth)?,
        };
        self.storage.rewrite(size, |old, target, size| {
            // SAFETY: the old bytes are a pack, and the target has `size` bytes.
            check(unsafe { sys::nk_packed_reserve(old.cast(), capacity, target.cast(), size) })
        })
    }

    /// Adds the rows of `source`, converted to `T` or compressed. A full pack doubles its capacity if it owns its
    /// bytes; otherwise this fails until [`reserve`](Self::reserve) has made room.
    pub fn append(&mut self, source: &impl Rows<Element = impl Element>, options: Options) -> Result<()> {
        let (header, source) = (self.header(), source.describe());
        let needed = header.rows.saturating_add(source.rows);
        if S::GROWS && needed > header.capacity && source.columns == header.depth {
            self.set_capacity(needed.max(header.capacity.saturating_mul(2)))?;
        }
        // SAFETY: the pack is borrowed exclusively, and the source is borrowed.
        options.call(|options| unsafe { sys::nk_packed_append(self.target(), &source, options) })
    }

    /// Overwrites the rows from `first_row` on with those of `source`, as `append` stores them. They must all exist.
    pub fn replace(
        &mut self,
        first_row: usize,
        source: &impl Rows<Element = impl Element>,
        options: Options,
    ) -> Result<()> {
        // SAFETY: the pack is borrowed exclusively, and the source is borrowed.
        options.call(|options| unsafe { sys::nk_packed_replace(self.target(), first_row, &source.describe(), options) })
    }

    /// Removes a row by moving the last one into its place.
    pub fn swap_remove(&mut self, row: usize) -> Result<()> {
        // SAFETY: the pack is borrowed exclusively.
        check(unsafe { sys::nk_packed_swap_remove(self.target(), row) })
    }

    /// Removes `rows`, given in any order; a repeated one counts once. Rows from the end fill the gaps, so apply the
    /// moves to whatever you keep for each row.
    pub fn remove(&mut self, rows: &[i64]) -> Result<Vec<RowMove>> {
        let (mut from, mut to, mut moved) = (vec![0; rows.len()], vec![0; rows.len()], 0);
        // SAFETY: the pack is borrowed exclusively, and all three lists have the length that is passed.
        check(unsafe {
            sys::nk_packed_remove(
                self.target(),
                rows.as_ptr(),
                rows.len(),
                from.as_mut_ptr(),
                to.as_mut_ptr(),
                &mut moved,
                std::ptr::null(),
            )
        })?;
        Ok((0..moved).map(|index| RowMove { from: from[index] as usize, to: to[index] as usize }).collect())
    }

    /// Keeps the first `rows` rows, or all if there are fewer.
    pub fn truncate(&mut self, rows: usize) {
        let rows = rows.min(self.shape().0);
        // SAFETY: the pack is borrowed exclusively.
        check(unsafe { sys::nk_packed_truncate(self.target(), rows) }).expect(VALID);
    }

    /// Removes every row, keeping the depth and the capacity.
    pub fn clear(&mut self) {
        self.truncate(0);
    }
}
