//! The storage of a [`Matrix`](crate::Matrix): a `Vec` of fixed length whose memory comes from any [`Allocator`].
//!
//! A block has the layout that `Vec` would give it, so with [`Global`] the two turn into each other without a copy.

use crate::{Allocator, Global};
use std::alloc::Layout;
use std::ops::{Deref, DerefMut};
use std::{mem::ManuallyDrop, ptr::NonNull};

/// The units are never dropped: they are scalars.
pub(crate) struct Units<T, A: Allocator> {
    /// Dangling if the capacity is 0.
    data: NonNull<T>,
    length: usize,
    capacity: usize,
    pub(crate) allocator: A,
}

// SAFETY: the units are owned, as those of a `Vec<T, A>` would be.
unsafe impl<T: Send, A: Allocator + Send> Send for Units<T, A> {}
unsafe impl<T: Sync, A: Allocator + Sync> Sync for Units<T, A> {}

// As for `Vec`, these depend on what is owned and not on the pointer to it.
impl<T: std::panic::UnwindSafe, A: Allocator + std::panic::UnwindSafe> std::panic::UnwindSafe for Units<T, A> {}

impl<T, A: Allocator> Units<T, A> {
    /// `unit(index)` for each index below `length`, or `None` if there is no memory for them.
    pub(crate) fn from_fn(length: usize, allocator: A, unit: impl Fn(usize) -> T) -> Option<Self> {
        let layout = Layout::array::<T>(length).ok()?;
        let data = if layout.size() == 0 { NonNull::dangling() } else { allocator.allocate(layout)?.cast::<T>() };
        for index in 0..length {
            // SAFETY: the block has room for `length` units.
            unsafe { data.as_ptr().add(index).write(unit(index)) };
        }
        Some(Self { data, length, capacity: length, allocator })
    }
}

impl<T> From<Vec<T>> for Units<T, Global> {
    fn from(units: Vec<T>) -> Self {
        let mut units = ManuallyDrop::new(units);
        let data = NonNull::new(units.as_mut_ptr()).expect("a vector's pointer is never null");
        Self { data, length: units.len(), capacity: units.capacity(), allocator: Global }
    }
}

impl<T> From<Units<T, Global>> for Vec<T> {
    fn from(units: Units<T, Global>) -> Self {
        let units = ManuallyDrop::new(units);
        // SAFETY: the block is the global allocator's, has the layout of `capacity` units, and changes its owner.
        unsafe { Vec::from_raw_parts(units.data.as_ptr(), units.length, units.capacity) }
    }
}

impl<T, A: Allocator> Drop for Units<T, A> {
    fn drop(&mut self) {
        let layout = Layout::array::<T>(self.capacity).expect("the block was allocated with this layout");
        if layout.size() != 0 {
            // SAFETY: the block came from this allocator, with this layout.
            unsafe { self.allocator.deallocate(self.data.cast(), layout) }
        }
    }
}

impl<T, A: Allocator> Deref for Units<T, A> {
    type Target = [T];

    fn deref(&self) -> &[T] {
        // SAFETY: the units are owned and initialized.
        unsafe { std::slice::from_raw_parts(self.data.as_ptr(), self.length) }
    }
}

impl<T, A: Allocator> DerefMut for Units<T, A> {
    fn deref_mut(&mut self) -> &mut [T] {
        // SAFETY: the units are owned and initialized.
        unsafe { std::slice::from_raw_parts_mut(self.data.as_ptr(), self.length) }
    }
}
