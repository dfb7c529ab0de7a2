//! Where packs, paged caches and matrices get their memory. Stable Rust has no allocator trait, so this is the least
//! of one.

use std::alloc::Layout;
use std::ptr::NonNull;

/// A source of memory for packs, pages and owned results.
///
/// # Safety
/// A block must fit its layout, belong to its receiver alone, and stay valid until it is deallocated or the allocator
/// is dropped, even if the allocator moves.
pub unsafe trait Allocator {
    /// A block for `layout`, or `None`, which becomes [`Status::OutOfMemory`](crate::Status::OutOfMemory).
    fn allocate(&self, layout: Layout) -> Option<NonNull<u8>>;

    /// Takes a block back.
    ///
    /// # Safety
    /// This allocator gave `block` for `layout`, and it is not used again.
    unsafe fn deallocate(&self, block: NonNull<u8>, layout: Layout);
}

/// The program's global allocator. It refuses blocks of no bytes, which the crate never asks for.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Global;

// SAFETY: the global allocator makes the same promises.
unsafe impl Allocator for Global {
    fn allocate(&self, layout: Layout) -> Option<NonNull<u8>> {
        if layout.size() == 0 {
            return None;
        }
        // SAFETY: the size is not zero.
        NonNull::new(unsafe { std::alloc::alloc(layout) })
    }

    unsafe fn deallocate(&self, block: NonNull<u8>, layout: Layout) {
        // SAFETY: the caller's promise.
        unsafe { std::alloc::dealloc(block.as_ptr(), layout) }
    }
}

// SAFETY: `A` makes the promises, and outlives the reference.
unsafe impl<A: Allocator + ?Sized> Allocator for &A {
    fn allocate(&self, layout: Layout) -> Option<NonNull<u8>> {
        (**self).allocate(layout)
    }

    unsafe fn deallocate(&self, block: NonNull<u8>, layout: Layout) {
        // SAFETY: the caller's promise.
        unsafe { (**self).deallocate(block, layout) }
    }
}
