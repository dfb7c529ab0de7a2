//! Keys and values that attention reads where the caller keeps them.

use crate::attention::{Cache, DescribeCache, KeyValues, Place};
use crate::error::{entries, fail, Result, Status};
use crate::{sys, Element, Gguf};
use std::{marker::PhantomData, mem::size_of, ptr::null};

/// Borrowed keys or values, `[segments, tokens, kv_heads, depth]`. The elements of each row are adjacent.
#[derive(Clone, Copy, Debug)]
pub struct KvRows<'a> {
    rows: sys::nk_kv_rows_t,
    shape: [usize; 3],
    borrow: PhantomData<&'a [u8]>,
}

// SAFETY: it stands for a shared slice, which is both.
unsafe impl Send for KvRows<'_> {}
unsafe impl Sync for KvRows<'_> {}

impl<'a> KvRows<'a> {
    /// Rows of a type of 8 bits or more. `strides` are those of the first three axes, in elements.
    pub fn new<T: Element>(data: &'a [T], shape: [usize; 4], strides: [usize; 3]) -> Result<Self> {
        let [segments, tokens, kv_heads, depth] = shape;
        let end = (shape.iter().zip(strides))
            .try_fold(depth, |end, (length, stride)| end.checked_add(length.saturating_sub(1).checked_mul(stride)?));
        if !shape.contains(&0) && end.map_or(true, |end| end > data.len()) {
            let message = format!("the shape {shape:?} with the strides {strides:?} exceeds {} elements", data.len());
            return fail(Status::BufferTooSmall, message);
        }
        // A stride that is too large to fit belongs to an axis that is never stepped along.
        let [segment_stride, token_stride, head_stride] =
            strides.map(|stride| stride.wrapping_mul(size_of::<T>()) as isize);
        let (data, r#type) = (data.as_ptr().cast(), T::TYPE);
        let rows = sys::nk_kv_rows_t {
            data,
            r#type,
            blocks: 0,
            depth,
            segment_stride,
            token_stride,
            head_stride,
            channel_stride: 0,
        };
        Ok(Self { rows, shape: [segments, tokens, kv_heads], borrow: PhantomData })
    }

    /// Rows of `Q8_0` or `Q4_0` blocks. `strides` are in bytes.
    pub fn gguf(r#type: Gguf, bytes: &'a [u8], shape: [usize; 4], strides: [usize; 3]) -> Result<Self> {
        if r#type != Gguf::Q8_0 && r#type != Gguf::Q4_0 {
            return fail(Status::UnsupportedType, format!("blocks must be Q8_0 or Q4_0, not {type:?}"));
        }
        let (info, [segments, tokens, kv_heads, depth]) = (r#type.info()?, shape);
        let row_bytes = (depth / info.block_elements).saturating_mul(info.block_bytes);
        let plain = Self::new(bytes, [segments, tokens, kv_heads, row_bytes], strides)?;
        Ok(Self { rows: sys::nk_kv_rows_t { blocks: r#type.0, depth, ..plain.rows }, ..plain })
    }
}

/// A cache that is read in place, without a pack. By default each segment has all its tokens.
///
/// ```
/// # use nkernels::*;
/// let keys = KvRows::new(&[0f32; 4], [2, 2, 1, 1], [2, 1, 1])?;
/// let values = KvRows::new(&[2f32, 4.0, 6.0, 8.0], [2, 2, 1, 1], [2, 1, 1])?;
/// let cache = StridedCache::new(keys, values)?.key_lengths(&[2, 1])?;
/// let result = Attend::new(1).run(&View::new(&[0f32, 0.0], 2, 1)?, &cache, Options::new())?;
/// assert_eq!(result.output.as_slice(), [3.0, 6.0]);
/// # Ok::<(), Error>(())
/// ```
#[derive(Clone, Copy, Debug)]
#[must_use]
pub struct StridedCache<'a>(sys::nk_kv_strided_t, PhantomData<&'a [u8]>);

// SAFETY: it stands for shared slices, which are both.
unsafe impl Send for StridedCache<'_> {}
unsafe impl Sync for StridedCache<'_> {}

impl<'a> StridedCache<'a> {
    /// The keys and the values may differ only in their type and depth.
    pub fn new(keys: KvRows<'a>, values: KvRows<'a>) -> Result<Self> {
        if keys.shape != values.shape {
            return fail(
                Status::ShapeMismatch,
                format!("keys has {:?} rows, but values {:?}", keys.shape, values.shape),
            );
        }
        let [segments, tokens, kv_heads] = keys.shape;
        let cache = sys::nk_kv_strided_t {
            size: size_of::<sys::nk_kv_strided_t>(),
            keys: keys.rows,
            values: values.rows,
            segments,
            tokens,
            kv_heads,
            key_offsets: null(),
            rows: null(),
            listed: 0,
            key_lengths: null(),
            shared: std::ptr::null_mut(),
            shared_bytes: 0,
        };
        Ok(Self(cache, PhantomData))
    }

    /// Segment `s` has the tokens `offsets[s]..offsets[s + 1]`. With a segment stride of 0, that is a ragged batch.
    pub fn key_offsets(mut self, offsets: &'a [u32]) -> Result<Self> {
        self.0.key_offsets = entries("key_offsets", Some(offsets), self.0.segments.saturating_add(1))?;
        Ok(self)
    }

    /// Each segment has the tokens that its equal share of `rows` names. No query sees a negative entry.
    pub fn rows(mut self, rows: &'a [i32]) -> Result<Self> {
        self.0.listed = rows.len() / self.0.segments.max(1);
        self.0.rows = entries("rows", Some(rows), self.0.listed * self.0.segments)?;
        Ok(self)
    }

    /// How many of each segment's first tokens are keys.
    pub fn key_lengths(mut self, lengths: &'a [u32]) -> Result<Self> {
        self.0.key_lengths = entries("key_lengths", Some(lengths), self.0.segments)?;
        Ok(self)
    }
}

impl KeyValues for StridedCache<'_> {}

impl DescribeCache for StridedCache<'_> {
    fn describe_cache(&self) -> Cache<'_> {
        let (segments, value_depth) = (self.0.segments, self.0.values.depth);
        Cache { place: Place::Strided(self.0), segments, value_depth, query_offsets: None }
    }
}
