//! What packs of every kind share: their bytes, and verifying, copying and sealing them.

use super::{encoded::plain_gguf, Buffer, Kind, Packed, Storage, StorageMut, Write, VALID};
use crate::error::{check, fail, Result, Status};
use crate::info::type_name;
use crate::{sys, Allocator, Element, Global, Options};
use std::{marker::PhantomData, os::raw::c_void};

/// How much of a pack from outside to check. Either makes it safe to use.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Verify {
    /// The header alone, in the same short time for any size. The pack need not be sealed.
    Structure,
    /// The checksums too, which a pack has once it is sealed.
    Full,
}

impl<T: Element, S: Storage, K: Kind> Packed<T, S, K> {
    /// The version of the format in which the pack was written.
    pub fn format_version(&self) -> i32 {
        self.header().format_version
    }

    /// The pack's bytes, with a matrix's spare rows. [`seal`](Self::seal) it before saving them.
    pub fn as_bytes(&self) -> &[u8] {
        &self.storage.bytes()[..self.header().bytes]
    }

    /// The address of the pack, for the calls in [`sys`].
    pub fn as_ptr(&self) -> *const u8 {
        self.storage.bytes().as_ptr()
    }

    /// The same pack, borrowed.
    pub fn view(&self) -> Packed<T, &[u8], K> {
        Packed { storage: self.storage.bytes(), contents: PhantomData }
    }

    /// Checks the pack's bytes again.
    pub fn verify(&self, verify: Verify, options: Options) -> Result<()> {
        let options = if verify == Verify::Structure { options.flag(sys::NK_FLAG_STRUCTURE_ONLY) } else { options };
        let bytes = self.storage.bytes();
        // SAFETY: the call takes any bytes, and reads none beyond them.
        options.call(|options| unsafe { sys::nk_packed_verify(bytes.as_ptr().cast(), bytes.len(), options) })
    }

    /// A copy that owns its bytes, which come from `allocator`.
    pub fn try_clone_in<A: Allocator>(&self, allocator: A) -> Result<Packed<T, Buffer<A>, K>> {
        let mut storage = Buffer::zeroed(self.as_bytes().len(), allocator)?;
        storage.bytes_mut().copy_from_slice(self.as_bytes());
        Ok(Packed { storage, contents: PhantomData })
    }

    pub(super) fn header(&self) -> sys::nk_packed_info_t {
        // SAFETY: zeros are valid in every field, the size is set, and the bytes are a pack.
        unsafe {
            let mut info: sys::nk_packed_info_t = std::mem::zeroed();
            info.size = std::mem::size_of_val(&info);
            check(sys::nk_packed_info(self.as_ptr().cast(), &mut info)).expect(VALID);
            info
        }
    }

    fn verified(storage: S, verify: Verify, options: Options) -> Result<Self> {
        let pack = Self { storage, contents: PhantomData };
        pack.verify(verify, options)?;
        if K::CODE == sys::NK_PACK_ENCODED && plain_gguf(&pack.header()).is_some() {
            return Ok(pack);
        }
        if pack.header().kind != K::CODE {
            return fail(
                Status::TypeMismatch,
                "bytes is another kind of pack: plain, compressed, encoded, KV and filter packs differ",
            );
        }
        match pack.header().r#type {
            // The header of a compressed pack has the type of its codes, which `T` does not name.
            found if found == T::TYPE || K::CODE == sys::NK_PACK_COMPRESSED => Ok(pack),
            found => {
                let message = format!("bytes is a pack of {}, not of {}", type_name(found), type_name(T::TYPE));
                fail(Status::TypeMismatch, message)
            }
        }
    }
}

impl<T: Element, S: StorageMut, K: Kind> Packed<T, S, K> {
    /// Stores the checksums that [`Verify::Full`] needs, for the chunks that changed since the
    /// last seal. It changes no row, so it does take a progress closure.
    pub fn seal(&mut self, options: Options) -> Result<()> {
        // SAFETY: the pack is borrowed exclusively.
        options.call(|options| unsafe { sys::nk_packed_seal(self.target(), options) })
    }

    /// The same pack, borrowed for editing within the bytes that it has.
    pub fn view_mut(&mut self) -> Packed<T, &mut [u8], K> {
        Packed { storage: self.storage.bytes_mut(), contents: PhantomData }
    }

    /// The pack that `write(target, size of target, options)` makes in `storage`. Its success must mean a pack of this
    /// kind and type.
    pub(super) fn written(
        mut storage: S,
        options: Options,
        write: impl FnOnce(*mut c_void, usize, &sys::nk_options_t) -> sys::nk_status_t,
    ) -> Result<Self> {
        let target = storage.bytes_mut();
        options.whole()?.call(|options| write(target.as_mut_ptr().cast(), target.len(), options))?;
        Ok(Self { storage, contents: PhantomData })
    }

    /// The pack that `write(target)` makes in the first `size` bytes of `storage`.
    ///
    /// # Safety
    /// Its success must mean a whole pack of this kind and type.
    pub(crate) unsafe fn assembled(
        mut storage: S,
        size: usize,
        write: impl FnOnce(*mut c_void) -> Result<()>,
    ) -> Result<Self> {
        let target = storage.bytes_mut();
        if target.len() < size {
            return fail(
                Status::BufferTooSmall,
                format!("bytes has {} bytes, but the pack needs {size}", target.len()),
            );
        }
        write(target.as_mut_ptr().cast())?;
        Ok(Self { storage, contents: PhantomData })
    }

    pub(super) fn target(&mut self) -> *mut c_void {
        self.storage.bytes_mut().as_mut_ptr().cast()
    }
}

impl<T: Element, K: Kind> Packed<T, Buffer<Global>, K> {
    /// Verifies `bytes` and copies the pack at their start.
    pub fn from_bytes(bytes: &[u8], verify: Verify, options: Options) -> Result<Self> {
        Self::from_bytes_in(bytes, verify, options, Global)
    }
}

impl<T: Element, A: Allocator, K: Kind> Packed<T, Buffer<A>, K> {
    /// `from_bytes` with memory from `allocator`.
    pub fn from_bytes_in(bytes: &[u8], verify: Verify, options: Options, allocator: A) -> Result<Self> {
        Packed::verified(bytes, verify, options)?.try_clone_in(allocator)
    }

    /// A copy, from the same allocator.
    pub fn try_clone(&self) -> Result<Self>
    where
        A: Clone,
    {
        self.try_clone_in(self.allocator().clone())
    }

    /// Where the pack's memory comes from.
    pub fn allocator(&self) -> &A {
        &self.storage.allocator
    }
}

impl<'a, T: Element, K: Kind> Packed<T, &'a [u8], K> {
    /// Verifies the pack at the start of `bytes`, and uses it in place. Any address works; a multiple of 64 is fastest.
    pub fn from_bytes(bytes: &'a [u8], verify: Verify, options: Options) -> Result<Self> {
        Self::verified(bytes, verify, options)
    }
}

impl<'a, T: Element, K: Kind> Packed<T, &'a mut [u8], K> {
    /// Verifies the pack at the start of `bytes`, and edits it in place. It can grow into the bytes that follow.
    pub fn from_bytes(bytes: &'a mut [u8], verify: Verify, options: Options) -> Result<Self> {
        Self::verified(bytes, verify, options)
    }
}
