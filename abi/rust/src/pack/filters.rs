//! The filters of a convolution, packed once for images of any size.

use super::{Buffer, Kind, Packed, Storage, StorageMut, VALID};
use crate::error::{check, Result};
use crate::{private::Sealed, sys, Allocator, Global, ImageView, Int8, Options};
use std::fmt;

/// Filters for [`q_conv2d`](crate::q_conv2d), which cannot be edited.
#[derive(Clone, Copy, Debug)]
pub enum FilterKind {}

impl Sealed for FilterKind {}
impl Kind for FilterKind {
    const CODE: sys::nk_pack_kind_t = sys::NK_PACK_FILTERS;
}

/// Packed filters that own their bytes.
pub type FilterPackedMatrix<T, A = Global> = Packed<T, Buffer<A>, FilterKind>;

/// Packed filters in shared bytes, such as a mapped file.
pub type FilterPackedRef<'a, T> = Packed<T, &'a [u8], FilterKind>;

/// Packed filters in mutable bytes, where they can be sealed.
pub type FilterPackedMut<'a, T> = Packed<T, &'a mut [u8], FilterKind>;

/// What a filter pack holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct FilterShape {
    /// The outputs, the channels of a group, the height and the width.
    pub extents: [usize; 4],
    /// The groups, which divide the outputs.
    pub groups: usize,
}

impl<T: Int8, S: Storage> Packed<T, S, FilterKind> {
    /// The bytes of the pack of `filters`.
    pub fn pack_size(filters: ImageView<T>, groups: usize) -> Result<usize> {
        let mut bytes = 0;
        // SAFETY: the filters are borrowed, and `bytes` is writable.
        check(unsafe { sys::nk_q_conv2d_pack_size(&filters.describe(), groups, &mut bytes) }).map(|()| bytes)
    }

    /// What the pack holds.
    pub fn shape(&self) -> FilterShape {
        // SAFETY: zeros are valid in every field, and the bytes are a filter pack.
        unsafe {
            let (mut filters, mut groups) = (std::mem::zeroed(), 0);
            check(sys::nk_q_conv2d_packed_shape(self.as_ptr().cast(), &mut filters, &mut groups)).expect(VALID);
            FilterShape { extents: filters.extents, groups }
        }
    }
}

impl<T: Int8, S: StorageMut> Packed<T, S, FilterKind> {
    fn filled(storage: S, filters: ImageView<T>, groups: usize, options: Options) -> Result<Self> {
        // SAFETY: the filters are borrowed, and the target has `size` bytes.
        Self::written(storage, options, |target, size, options| unsafe {
            sys::nk_q_conv2d_pack(&filters.describe(), groups, target, size, options)
        })
    }
}

impl<T: Int8> FilterPackedMatrix<T> {
    /// Packs `filters`, `[outputs, channels of a group, height, width]`.
    pub fn new(filters: ImageView<T>, groups: usize, options: Options) -> Result<Self> {
        Self::new_in(filters, groups, options, Global)
    }
}

impl<T: Int8, A: Allocator> FilterPackedMatrix<T, A> {
    /// [`new`](Self::new) with memory from `allocator`.
    pub fn new_in(filters: ImageView<T>, groups: usize, options: Options, allocator: A) -> Result<Self> {
        Self::filled(Buffer::zeroed(Self::pack_size(filters, groups)?, allocator)?, filters, groups, options)
    }
}

impl<'a, T: Int8> FilterPackedMut<'a, T> {
    /// Packs `filters` into `bytes`.
    pub fn pack(bytes: &'a mut [u8], filters: ImageView<T>, groups: usize, options: Options) -> Result<Self> {
        Self::filled(bytes, filters, groups, options)
    }
}

impl<T: Int8, S: Storage> fmt::Debug for Packed<T, S, FilterKind> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "Packed<{}>({:?})", crate::info::type_name(T::TYPE), self.shape())
    }
}
