//! The ways to get a pack: by packing rows, by verifying bytes, or by copying another.

use super::storage::Write;
use super::{Buffer, DotsPackedMatrix, DotsPackedMut, DotsPackedRef, Packed, Storage, StorageMut};
use crate::error::{fail, Result, Status};
use crate::info::type_name;
use crate::{sys, Allocator, Element, Global, Options, Rows, View};
use std::marker::PhantomData;

/// How much of a pack from outside to check. Either makes it safe to use.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Verify {
    /// The header alone, in the same short time for any size. The pack need not be sealed.
    Structure,
    /// The checksums too, which a pack has once it is sealed.
    Full,
}

impl<T: Element, S: Storage> Packed<T, S> {
    /// Checks the pack's bytes again.
    pub fn verify(&self, verify: Verify, options: Options) -> Result<()> {
        let options = if verify == Verify::Structure { options.flag(sys::NK_FLAG_STRUCTURE_ONLY) } else { options };
        let bytes = self.storage.bytes();
        // SAFETY: the call takes any bytes, and reads none beyond them.
        options.call(|options| unsafe { sys::nk_packed_verify(bytes.as_ptr().cast(), bytes.len(), options) })
    }

    /// A copy that owns its bytes, which come from `allocator`.
    pub fn try_clone_in<A: Allocator>(&self, allocator: A) -> Result<DotsPackedMatrix<T, A>> {
        let mut storage = Buffer::zeroed(self.as_bytes().len(), allocator)?;
        storage.bytes_mut().copy_from_slice(self.as_bytes());
        Ok(Packed { storage, element: PhantomData })
    }

    fn verified(storage: S, verify: Verify, options: Options) -> Result<Self> {
        let pack = Self { storage, element: PhantomData };
        pack.verify(verify, options)?;
        match pack.header().r#type {
            found if found == T::TYPE => Ok(pack),
            found => {
                let message = format!("bytes is a pack of {}, not of {}", type_name(found), type_name(T::TYPE));
                fail(Status::TypeMismatch, message)
            }
        }
    }
}

impl<T: Element, S: StorageMut> Packed<T, S> {
    fn filled(storage: S, source: &impl Rows, capacity: usize, options: Options) -> Result<Self> {
        let mut pack = Self { storage, element: PhantomData };
        pack.overwrite(source, capacity, options)?;
        Ok(pack)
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

    /// A pack of no rows, to which rows of `depth` elements can be appended.
    pub fn empty(depth: usize) -> Result<Self> {
        Self::empty_in(depth, Global)
    }

    /// Verifies `bytes` and copies the pack at their start.
    pub fn from_bytes(bytes: &[u8], verify: Verify, options: Options) -> Result<Self> {
        Self::from_bytes_in(bytes, verify, options, Global)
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

    /// [`empty`](Self::empty) with memory from `allocator`, which is asked for the header at once.
    pub fn empty_in(depth: usize, allocator: A) -> Result<Self> {
        Self::new_in(&View::without_rows(depth), Options::new(), allocator)
    }

    /// `from_bytes` with memory from `allocator`.
    pub fn from_bytes_in(bytes: &[u8], verify: Verify, options: Options, allocator: A) -> Result<Self> {
        DotsPackedRef::from_bytes(bytes, verify, options)?.try_clone_in(allocator)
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

impl<'a, T: Element> DotsPackedRef<'a, T> {
    /// Verifies the pack at the start of `bytes`, and uses it in place. Any address works; a multiple of 64 is fastest.
    pub fn from_bytes(bytes: &'a [u8], verify: Verify, options: Options) -> Result<Self> {
        Self::verified(bytes, verify, options)
    }
}

impl<'a, T: Element> DotsPackedMut<'a, T> {
    /// Verifies the pack at the start of `bytes`, and edits it in place. It can grow into the bytes that follow.
    pub fn from_bytes(bytes: &'a mut [u8], verify: Verify, options: Options) -> Result<Self> {
        Self::verified(bytes, verify, options)
    }

    /// Packs `source` as `T` into `bytes`, with room for `capacity` rows, or with 0 for just its own.
    pub fn pack(
        bytes: &'a mut [u8],
        source: &impl Rows<Element = impl Element>,
        capacity: usize,
        options: Options,
    ) -> Result<Self> {
        Self::filled(bytes, source, capacity, options)
    }
}
