//! The three places where a pack's bytes can be: a shared slice, a mutable slice or an allocation of its own.

use crate::error::{fail, Result, Status};
use crate::Allocator;
use std::alloc::Layout;
use std::ptr::NonNull;

/// A cache line: the alignment at which kernels read a pack fastest.
const ALIGNMENT: usize = 64;

/// The header and the one checksum of a pack without contents, in words of 8 bytes.
const INLINE_WORDS: usize = 17;

/// Bytes that hold a pack: `&[u8]`, `&mut [u8]` or [`Buffer`].
pub trait Storage: Read {}

/// Bytes that hold a pack and can be edited: `&mut [u8]` or [`Buffer`].
pub trait StorageMut: Storage + Write {}

/// Seals [`Storage`]. Unlike with `AsRef`, every call gives the same bytes, so checking them once is enough.
pub trait Read {
    fn bytes(&self) -> &[u8];
}

/// Seals [`StorageMut`].
pub trait Write {
    const GROWS: bool;

    fn bytes_mut(&mut self) -> &mut [u8];

    /// Calls `write(old, target, size of target)`. The target is the old bytes themselves, unless they are fewer than
    /// `size` and can be replaced, which they are only if `write` succeeds.
    fn rewrite(&mut self, size: usize, write: impl FnOnce(*const u8, *mut u8, usize) -> Result<()>) -> Result<()>;
}

impl Storage for &[u8] {}
impl Read for &[u8] {
    fn bytes(&self) -> &[u8] {
        self
    }
}

impl Storage for &mut [u8] {}
impl Read for &mut [u8] {
    fn bytes(&self) -> &[u8] {
        self
    }
}

impl StorageMut for &mut [u8] {}
impl Write for &mut [u8] {
    const GROWS: bool = false;

    fn bytes_mut(&mut self) -> &mut [u8] {
        self
    }

    fn rewrite(&mut self, _: usize, write: impl FnOnce(*const u8, *mut u8, usize) -> Result<()>) -> Result<()> {
        let data = self.as_mut_ptr();
        write(data, data, self.len())
    }
}

/// The allocation of an owned pack.
pub struct Buffer<A: Allocator> {
    /// `None` while the bytes are those of `inline`.
    block: Option<NonNull<u8>>,
    layout: Layout,
    inline: [u64; INLINE_WORDS],
    pub(crate) allocator: A,
}

// SAFETY: a buffer owns its bytes, as a `Box<[u8], A>` would.
unsafe impl<A: Allocator + Send> Send for Buffer<A> {}
unsafe impl<A: Allocator + Sync> Sync for Buffer<A> {}

impl<A: Allocator> Buffer<A> {
    pub(crate) fn zeroed(size: usize, allocator: A) -> Result<Self> {
        let layout = Layout::from_size_align(size, ALIGNMENT).ok();
        match layout.and_then(|layout| Some((allocator.allocate(layout)?, layout))) {
            Some((block, layout)) => {
                // SAFETY: the block has `size` bytes.
                unsafe { block.as_ptr().write_bytes(0, size) };
                Ok(Self { block: Some(block), layout, inline: [0; INLINE_WORDS], allocator })
            }
            None => fail(Status::OutOfMemory, format!("the allocator refused {size} bytes")),
        }
    }

    /// Room for a pack without contents, for which the allocator is not asked.
    pub(super) fn inline(allocator: A) -> Self {
        Self { block: None, layout: Layout::new::<[u64; INLINE_WORDS]>(), inline: [0; INLINE_WORDS], allocator }
    }
}

impl<A: Allocator> Drop for Buffer<A> {
    fn drop(&mut self) {
        if let Some(block) = self.block {
            // SAFETY: the block came from this allocator, with this layout.
            unsafe { self.allocator.deallocate(block, self.layout) }
        }
    }
}

impl<A: Allocator> Storage for Buffer<A> {}
impl<A: Allocator> Read for Buffer<A> {
    fn bytes(&self) -> &[u8] {
        let data = self.block.map_or(self.inline.as_ptr().cast(), |block| block.as_ptr() as *const u8);
        // SAFETY: the bytes are owned and initialized.
        unsafe { std::slice::from_raw_parts(data, self.layout.size()) }
    }
}

impl<A: Allocator> StorageMut for Buffer<A> {}
impl<A: Allocator> Write for Buffer<A> {
    const GROWS: bool = true;

    fn bytes_mut(&mut self) -> &mut [u8] {
        let data = self.block.map_or(self.inline.as_mut_ptr().cast(), NonNull::as_ptr);
        // SAFETY: the bytes are owned and initialized.
        unsafe { std::slice::from_raw_parts_mut(data, self.layout.size()) }
    }

    fn rewrite(&mut self, size: usize, write: impl FnOnce(*const u8, *mut u8, usize) -> Result<()>) -> Result<()> {
        if size <= self.layout.size() {
            return self.bytes_mut().rewrite(size, write);
        }
        let mut other = Buffer::zeroed(size, &self.allocator)?;
        write(self.bytes().as_ptr(), other.bytes_mut().as_mut_ptr(), size)?;
        std::mem::swap(&mut self.block, &mut other.block);
        std::mem::swap(&mut self.layout, &mut other.layout);
        Ok(())
    }
}
