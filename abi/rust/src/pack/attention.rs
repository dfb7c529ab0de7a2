//! Keys and values of a ragged batch, packed once for attention.

use super::{Buffer, Kind, Packed, Storage, StorageMut, Verify, Write, VALID};
use crate::attention::{Cache, DescribeCache, Place};
use crate::error::{check, entries, Result};
use crate::{private::Sealed, sys, Allocator, Attention, Element, Global, KeyValues, Options, Rows, View};
use std::{fmt, marker::PhantomData};

/// The keys and values of a ragged batch.
#[derive(Clone, Copy, Debug)]
pub enum AttentionKind {}

impl Sealed for AttentionKind {}
impl Kind for AttentionKind {
    const CODE: sys::nk_pack_kind_t = sys::NK_PACK_ATTENTION;
}

/// Packed keys and values that own their bytes.
pub type AttentionPackedMatrix<T, A = Global> = Packed<T, Buffer<A>, AttentionKind>;

/// Packed keys and values in shared bytes, such as a mapped file.
pub type AttentionPackedRef<'a, T> = Packed<T, &'a [u8], AttentionKind>;

/// Packed keys and values in mutable bytes.
pub type AttentionPackedMut<'a, T> = Packed<T, &'a mut [u8], AttentionKind>;

/// What an attention pack holds, or is to have room for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct AttentionShape {
    /// The heads of each key and value.
    pub kv_heads: usize,
    /// The elements in a head of a key, at most [`sys::NK_MAX_HEAD_DEPTH`].
    pub key_depth: usize,
    /// The elements in a head of a value, likewise.
    pub value_depth: usize,
    /// The sequences of the batch.
    pub segments: usize,
    /// The keys of all the segments.
    pub tokens: usize,
}

/// How the rows of keys and values divide into the segments of a batch.
#[derive(Clone, Copy, Debug)]
#[must_use]
pub struct Slots<'a> {
    pub(crate) count: usize,
    pub(crate) offsets: Option<&'a [u32]>,
    pub(crate) lengths: Option<&'a [u32]>,
}

impl<'a> Slots<'a> {
    /// `count` slots of equally many rows.
    pub fn equal(count: usize) -> Self {
        Self { count, offsets: None, lengths: None }
    }

    /// Slot `s` is the rows `offsets[s]..offsets[s + 1]`.
    pub fn offsets(offsets: &'a [u32]) -> Self {
        Self { count: offsets.len().saturating_sub(1), offsets: Some(offsets), lengths: None }
    }

    /// Only the first `lengths[s]` rows of slot `s` hold keys. The others are not read, and take no room.
    pub fn lengths(self, lengths: &'a [u32]) -> Self {
        Self { lengths: Some(lengths), ..self }
    }

    /// The shape of the pack. Whatever is wrong with the arguments is left for `nk_attention_pack` to name.
    pub(crate) fn shape(&self, keys: &impl Rows, values: &impl Rows, kv_heads: usize) -> AttentionShape {
        let (rows, key_columns) = keys.shape();
        let tokens = match (self.lengths, self.offsets) {
            (Some(lengths), _) => lengths.iter().fold(0usize, |sum, &length| sum.saturating_add(length as usize)),
            (None, Some([first, .., last])) => last.saturating_sub(*first) as usize,
            (None, Some(_)) => 0,
            (None, None) => rows,
        };
        let (key_depth, value_depth) = (key_columns / kv_heads.max(1), values.shape().1 / kv_heads.max(1));
        AttentionShape { kv_heads, key_depth, value_depth, segments: self.count, tokens: tokens.min(rows) }
    }
}

impl<T: Attention, S: Storage> Packed<T, S, AttentionKind> {
    /// The bytes that suffice for `shape`, however its tokens are split.
    pub fn pack_size(shape: AttentionShape) -> Result<usize> {
        let AttentionShape { kv_heads, key_depth, value_depth, segments, tokens } = shape;
        let mut bytes = 0;
        // SAFETY: `bytes` is writable.
        check(unsafe {
            sys::nk_attention_pack_size(T::TYPE, kv_heads, key_depth, value_depth, tokens, segments, &mut bytes)
        })?;
        Ok(bytes)
    }

    /// The shape of the pack of `T` in `bytes`, which are checked as by [`Verify::Structure`] and not copied.
    pub fn peek_shape(bytes: &[u8]) -> Result<AttentionShape> {
        Ok(AttentionPackedRef::<T>::from_bytes(bytes, Verify::Structure, Options::new())?.shape())
    }

    /// What the pack holds.
    pub fn shape(&self) -> AttentionShape {
        // SAFETY: zeros are valid in every field, the size is set, and the bytes are an attention pack.
        let sys::nk_attention_info_t { kv_heads, key_depth, value_depth, segments, tokens, .. } = unsafe {
            let mut info: sys::nk_attention_info_t = std::mem::zeroed();
            info.size = std::mem::size_of_val(&info);
            check(sys::nk_attention_packed_info(self.as_ptr().cast(), &mut info)).expect(VALID);
            info
        };
        AttentionShape { kv_heads, key_depth, value_depth, segments, tokens }
    }

    /// The keys of all the segments.
    pub fn tokens(&self) -> usize {
        self.shape().tokens
    }

    /// The keys of each segment. Fails if their table is damaged, which [`Verify::Structure`] does not read.
    pub fn lengths(&self) -> Result<Vec<u32>> {
        let mut lengths = vec![0; self.shape().segments];
        // SAFETY: the bytes are an attention pack, and the list has the length that is passed.
        check(unsafe { sys::nk_attention_packed_lengths(self.as_ptr().cast(), lengths.as_mut_ptr(), lengths.len()) })?;
        Ok(lengths)
    }

    /// The bytes that there is room for, to compare with [`pack_size`](Self::pack_size).
    pub fn capacity(&self) -> usize {
        self.storage.bytes().len()
    }
}

impl<T: Attention, S: StorageMut> Packed<T, S, AttentionKind> {
    /// Replaces the contents, as `converted` would make them, in the same bytes if they fit. A failure leaves the old
    /// contents, so this takes no progress closure.
    pub fn pack_into(
        &mut self,
        keys: &impl Rows<Element = impl Element>,
        values: &impl Rows<Element = impl Element>,
        kv_heads: usize,
        slots: Slots,
        options: Options,
    ) -> Result<()> {
        self.overwrite(keys, values, kv_heads, slots, options.uninterrupted()?)
    }

    /// Removes every segment, keeping the heads, the depths and the capacity.
    pub fn clear(&mut self) -> Result<()> {
        self.make_empty(self.shape())
    }

    fn make_empty(&mut self, shape: AttentionShape) -> Result<()> {
        let [keys, values] = [shape.key_depth, shape.value_depth]
            .map(|depth| View::<T>::without_rows(shape.kv_heads.saturating_mul(depth)));
        self.overwrite(&keys, &values, shape.kv_heads, Slots::offsets(&[0]), Options::new())
    }

    /// Reads none of the old bytes. If it is cancelled they are no pack, and `self` must be dropped.
    fn overwrite(
        &mut self,
        keys: &impl Rows,
        values: &impl Rows,
        kv_heads: usize,
        slots: Slots,
        options: Options,
    ) -> Result<()> {
        let offsets = entries("the slots' offsets", slots.offsets, slots.count.saturating_add(1))?;
        let lengths = entries("the slots' lengths", slots.lengths, slots.count)?;
        let size = Self::pack_size(slots.shape(keys, values, kv_heads))?;
        let (keys, values, count, options) = (keys.describe(), values.describe(), slots.count, options.whole()?);
        self.storage.rewrite(size, |_, target, size| {
            // SAFETY: the matrices are borrowed, the lists cover the slots, and the target has `size` bytes.
            options.call(|options| unsafe {
                let target = target.cast();
                sys::nk_attention_pack(
                    &keys,
                    &values,
                    kv_heads,
                    offsets,
                    lengths,
                    count,
                    T::TYPE,
                    target,
                    size,
                    options,
                )
            })
        })
    }
}

impl<T: Attention> AttentionPackedMatrix<T> {
    /// Packs `keys`, `[tokens, kv_heads x key_depth]`, and `values`, `[tokens, kv_heads x value_depth]`.
    pub fn new(
        keys: &impl Rows<Element = T>,
        values: &impl Rows<Element = T>,
        kv_heads: usize,
        slots: Slots,
        options: Options,
    ) -> Result<Self> {
        Self::new_in(keys, values, kv_heads, slots, options, Global)
    }

    /// [`new`](Self::new) from any types of 8 bits or more. Into `E4m3` or `i8`, each token's head gets a scale.
    pub fn converted(
        keys: &impl Rows<Element = impl Element>,
        values: &impl Rows<Element = impl Element>,
        kv_heads: usize,
        slots: Slots,
        options: Options,
    ) -> Result<Self> {
        Self::converted_in(keys, values, kv_heads, slots, options, Global)
    }

    /// A pack of no segments, with room for `shape`.
    pub fn with_capacity(shape: AttentionShape) -> Result<Self> {
        Self::with_capacity_in(shape, Global)
    }

    /// A pack of no segments, with one head of no depth. It allocates nothing until it is packed into or reserves room.
    pub fn empty() -> Result<Self> {
        Self::empty_in(Global)
    }
}

impl<T: Attention, A: Allocator> AttentionPackedMatrix<T, A> {
    /// [`new`](Self::new) with memory from `allocator`.
    pub fn new_in(
        keys: &impl Rows<Element = T>,
        values: &impl Rows<Element = T>,
        kv_heads: usize,
        slots: Slots,
        options: Options,
        allocator: A,
    ) -> Result<Self> {
        Self::converted_in(keys, values, kv_heads, slots, options, allocator)
    }

    /// [`converted`](Self::converted) with memory from `allocator`.
    pub fn converted_in(
        keys: &impl Rows<Element = impl Element>,
        values: &impl Rows<Element = impl Element>,
        kv_heads: usize,
        slots: Slots,
        options: Options,
        allocator: A,
    ) -> Result<Self> {
        let mut pack = Self::unwritten(slots.shape(keys, values, kv_heads), allocator)?;
        pack.overwrite(keys, values, kv_heads, slots, options)?;
        Ok(pack)
    }

    /// [`with_capacity`](Self::with_capacity) with memory from `allocator`.
    pub fn with_capacity_in(shape: AttentionShape, allocator: A) -> Result<Self> {
        let mut pack = Self::unwritten(shape, allocator)?;
        pack.make_empty(shape)?;
        Ok(pack)
    }

    /// [`empty`](Self::empty) with later memory from `allocator`, which is not asked now.
    pub fn empty_in(allocator: A) -> Result<Self> {
        let mut pack = Self { storage: Buffer::inline(allocator), contents: PhantomData };
        pack.make_empty(AttentionShape { kv_heads: 1, key_depth: 0, value_depth: 0, segments: 0, tokens: 0 })?;
        Ok(pack)
    }

    /// Makes room for [`pack_into`](Self::pack_into) to pack `shape`, keeping the contents.
    pub fn reserve(&mut self, shape: AttentionShape) -> Result<()> {
        let used = self.as_bytes().len();
        self.storage.rewrite(Self::pack_size(shape)?, |old, target, _| {
            if old != target {
                // SAFETY: the old bytes hold the pack, and the target is another, larger block.
                unsafe { target.copy_from_nonoverlapping(old, used) };
            }
            Ok(())
        })
    }

    /// No pack yet: it must be overwritten or dropped.
    fn unwritten(shape: AttentionShape, allocator: A) -> Result<Self> {
        Ok(Self { storage: Buffer::zeroed(Self::pack_size(shape)?, allocator)?, contents: PhantomData })
    }
}

impl<'a, T: Attention> AttentionPackedMut<'a, T> {
    /// Packs into `bytes`, as [`AttentionPackedMatrix::converted`] would.
    pub fn pack(
        bytes: &'a mut [u8],
        keys: &impl Rows<Element = impl Element>,
        values: &impl Rows<Element = impl Element>,
        kv_heads: usize,
        slots: Slots,
        options: Options,
    ) -> Result<Self> {
        let mut pack = Self { storage: bytes, contents: PhantomData };
        pack.overwrite(keys, values, kv_heads, slots, options)?;
        Ok(pack)
    }
}

impl<T: Attention, S: Storage> fmt::Debug for Packed<T, S, AttentionKind> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "Packed<{}>({:?})", crate::info::type_name(T::TYPE), self.shape())
    }
}

impl<T: Attention, S: Storage> KeyValues for Packed<T, S, AttentionKind> {}
impl<T: Attention, S: Storage> DescribeCache for Packed<T, S, AttentionKind> {
    fn describe_cache(&self) -> Cache<'_> {
        let AttentionShape { segments, value_depth, .. } = self.shape();
        Cache { place: Place::Pack(self.as_ptr().cast()), segments, value_depth, query_offsets: None }
    }
}
