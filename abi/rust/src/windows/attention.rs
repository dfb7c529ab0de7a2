//! Packing keys and values, and attending to them, in windows of tasks.
//!
//! The typed calls take no shapes but trust their pointers, so the shapes are checked here.

use super::{are_plain, typed, PlainRows, Windows};
use crate::error::{check, entries, fail, require_length, Result, Status};
use crate::matrix::product;
use crate::{
    Allocator, Attend, Attention, AttentionKind, AttentionPackedMatrix, AttentionPackedMut, AttentionShape, Buffer,
    Global, Packed, Rows, Slots, Storage, StorageMut, ViewMut,
};
use std::{borrow::Cow, ops::Range, ptr::null_mut};

/// The offsets that cut at most `rows` rows into `segments`: the given ones, or else equal steps.
fn offsets_of<'a>(name: &str, given: Option<&'a [u32]>, segments: usize, rows: usize) -> Result<Cow<'a, [u32]>> {
    if let Some(offsets) = given {
        require_length(name, offsets.len(), segments.saturating_add(1))?;
        if offsets[segments] as usize > rows {
            let message = format!("the last of {name} is {}, but there are {rows} rows", offsets[segments]);
            return fail(Status::OutOfRange, message);
        }
        return Ok(offsets.into());
    }
    if u32::try_from(rows.max(segments)).is_err() {
        return fail(Status::SizeOverflow, format!("{rows} rows in {segments} segments do not fit 32 bits"));
    }
    let step = rows.checked_div(segments).unwrap_or(0);
    if step * segments != rows {
        return fail(Status::ShapeMismatch, format!("{segments} equal segments do not divide {rows} rows"));
    }
    Ok((0..=segments).map(|segment| (segment * step) as u32).collect())
}

fn require_shape(name: &str, (rows, columns): (usize, usize), needed: (usize, usize)) -> Result<()> {
    if (rows, columns) == needed {
        return Ok(());
    }
    fail(Status::ShapeMismatch, format!("{name} is {rows} x {columns}, but must be {} x {}", needed.0, needed.1))
}

/// `storage(size)` gives the bytes for a pack of that size.
fn pack<T: Attention, S: StorageMut>(
    (keys, values): (&impl Rows<Element = T>, &impl Rows<Element = T>),
    kv_heads: usize,
    slots: Slots,
    cover: impl FnOnce(&Windows) -> Result<()>,
    storage: impl FnOnce(usize) -> Result<S>,
) -> Result<Packed<T, S, AttentionKind>> {
    let (shape, (rows, columns)) = (slots.shape(keys, values, kv_heads), keys.shape());
    let AttentionShape { key_depth: depth, segments, .. } = shape;
    if kv_heads == 0 || kv_heads * depth != columns {
        return fail(
            Status::ShapeMismatch,
            format!("keys has {columns} columns, which {kv_heads} kv_heads do not divide"),
        );
    }
    require_shape("values", values.shape(), keys.shape())?;
    let offsets = offsets_of("the slots' offsets", slots.offsets, segments, rows)?;
    let lengths = entries("the slots' lengths", slots.lengths, segments)?;
    let (size, tasks) = (Packed::<T, S, AttentionKind>::pack_size(shape)?, product(&[segments, kv_heads])?);
    let (keys, values, storage) = (PlainRows::of(keys)?, PlainRows::of(values)?, storage(size)?);
    // SAFETY: the lists cover the segments, and the library keeps each segment below the last offset, and so within the
    // borrowed rows. The target has the size of their pack, which is whole when the windows have covered all the tasks.
    unsafe {
        Packed::assembled(storage, size, |target| {
            let call = |window: Range<usize>| {
                typed::pack_attention::<T>()(
                    kv_heads,
                    depth,
                    offsets.as_ptr(),
                    lengths,
                    segments,
                    keys.data,
                    keys.stride,
                    values.data,
                    values.stride,
                    target,
                    window.start,
                    window.end,
                )
            };
            Windows::new(tasks, &call).complete(cover)
        })
    }
}

impl<T: Attention> AttentionPackedMatrix<T> {
    /// The pack that [`new`](Self::new) makes of keys and values of one shape, in windows of the tasks
    /// `segment * kv_heads + kv_head`. `cover` must run every task once, or the result is [`Status::OutOfRange`]. An
    /// operand whose rows are not plain arrays at ascending addresses is copied first.
    pub fn by_windows(
        keys: &impl Rows<Element = T>,
        values: &impl Rows<Element = T>,
        kv_heads: usize,
        slots: Slots,
        cover: impl FnOnce(&Windows) -> Result<()>,
    ) -> Result<Self> {
        Self::by_windows_in(keys, values, kv_heads, slots, cover, Global)
    }
}

impl<T: Attention, A: Allocator> AttentionPackedMatrix<T, A> {
    /// [`by_windows`](Self::by_windows) with memory from `allocator`.
    pub fn by_windows_in(
        keys: &impl Rows<Element = T>,
        values: &impl Rows<Element = T>,
        kv_heads: usize,
        slots: Slots,
        cover: impl FnOnce(&Windows) -> Result<()>,
        allocator: A,
    ) -> Result<Self> {
        pack((keys, values), kv_heads, slots, cover, |size| Buffer::zeroed(size, allocator))
    }
}

impl<'a, T: Attention> AttentionPackedMut<'a, T> {
    /// [`AttentionPackedMatrix::by_windows`] into `bytes`. After a failure they may be partly written.
    pub fn pack_by_windows(
        bytes: &'a mut [u8],
        keys: &impl Rows<Element = T>,
        values: &impl Rows<Element = T>,
        kv_heads: usize,
        slots: Slots,
        cover: impl FnOnce(&Windows) -> Result<()>,
    ) -> Result<Self> {
        pack((keys, values), kv_heads, slots, cover, |_| Ok(bytes))
    }
}

/// The address and the row stride of `output`, or null for none.
fn plain_output(name: &str, output: Option<ViewMut<f32>>, shape: (usize, usize)) -> Result<(*mut f32, usize)> {
    let output = match output {
        Some(output) => output.describe(),
        None => return Ok((null_mut(), 0)),
    };
    require_shape(name, (output.rows, output.columns), shape)?;
    if !are_plain::<f32>(output.row_stride, output.column_stride) {
        return fail(Status::Stride, format!("windows need the rows of {name} as plain arrays at ascending addresses"));
    }
    Ok((output.data.cast(), output.row_stride as usize))
}

impl Attend<'_> {
    /// [`run_into`](Self::run_into) in windows of the tasks `token * heads + head`, with the same bits. Only the tasks
    /// that `cover` runs are written.
    ///
    /// As in C, windows take a scale and a band but no other change to the scores, and keys and values of one depth.
    /// The rows of `output` must be plain arrays at ascending addresses, and `log_sum_exp` must have no gaps.
    pub fn run_by_windows<T: Attention>(
        &self,
        queries: &impl Rows<Element = T>,
        cache: &Packed<T, impl Storage, AttentionKind>,
        output: ViewMut<f32>,
        log_sum_exp: Option<ViewMut<f32>>,
        cover: impl FnOnce(&Windows) -> Result<()>,
    ) -> Result<()> {
        if self.changes_scores() {
            return fail(Status::InvalidOption, "windows take no soft cap, sinks, slopes or mask: use Options::part");
        }
        let AttentionShape { kv_heads, key_depth: depth, segments, .. } = cache.shape();
        let (heads, tokens, scale) = (self.heads, queries.shape().0, self.scale_for(depth));
        let (keys_before, keys_after) = self.window.unwrap_or((usize::MAX, usize::MAX));
        let shape = (tokens, product(&[heads, depth])?);
        require_shape("queries", queries.shape(), shape)?;
        let (output, output_stride) = plain_output("output", Some(output), shape)?;
        let (log_sum_exp, log_stride) = plain_output("log_sum_exp", log_sum_exp, (tokens, heads))?;
        if log_stride != 0 && log_stride != heads * std::mem::size_of::<f32>() {
            return fail(Status::Stride, "windows need log_sum_exp without gaps between its rows");
        }
        let offsets = offsets_of("query_offsets", self.query_offsets, segments, tokens)?;
        let (queries, cache, tasks) = (PlainRows::of(queries)?, cache.as_ptr(), product(&[tokens, heads])?);
        // SAFETY: the borrowed matrices have the shapes that the call assumes, and the offsets cover the segments. A
        // window writes only the results of its own tasks.
        unsafe {
            let call = |window: Range<usize>| {
                typed::attend::<T>()(
                    heads,
                    kv_heads,
                    depth,
                    offsets.as_ptr(),
                    tokens,
                    scale,
                    keys_before,
                    keys_after,
                    queries.data,
                    queries.stride,
                    cache.cast(),
                    output,
                    output_stride,
                    log_sum_exp,
                    window.start,
                    window.end,
                )
            };
            // An empty window checks the remaining arguments.
            check(call(0..0))?;
            cover(&Windows::new(tasks, &call))
        }
    }
}
