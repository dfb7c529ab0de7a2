//! Borrowed, strided matrices. A view is checked once, when it is made: its units lie inside the slice, and apart.

use crate::error::{fail, Result, Status};
use crate::{sys, Scalar};
use std::marker::PhantomData;
use std::ops::{Bound, Range, RangeBounds};

/// Anything that calls can read rows from: a [`View`], a [`Matrix`](crate::Matrix), a pack or a range of one, or an
/// [`Encoded`](crate::Encoded) matrix.
pub trait Rows: Describe {
    /// The type of the elements.
    type Element: Scalar;

    /// The number of rows, and of elements in each.
    fn shape(&self) -> (usize, usize) {
        let matrix = self.describe();
        (matrix.rows, matrix.columns)
    }
}

/// Seals [`Rows`].
pub trait Describe {
    /// A descriptor of memory that stays readable and unchanged while `self` is borrowed.
    fn describe(&self) -> sys::nk_matrix_t;
}

/// The descriptor of any operand that is borrowed for `'a`, for settings to keep.
#[derive(Clone, Copy, Debug)]
#[repr(transparent)]
pub(crate) struct AnyRows<'a>(pub(crate) sys::nk_matrix_t, PhantomData<&'a [u8]>);

// SAFETY: it stands for a shared borrow of memory that does not change.
unsafe impl Send for AnyRows<'_> {}
unsafe impl Sync for AnyRows<'_> {}

impl<'a> AnyRows<'a> {
    pub(crate) fn new(rows: &'a impl Rows) -> Self {
        Self(rows.describe(), PhantomData)
    }

    pub(crate) fn address(rows: &Option<Self>) -> *const sys::nk_matrix_t {
        address(rows).cast()
    }
}

impl<'a, T: Scalar> From<View<'a, T>> for AnyRows<'a> {
    fn from(view: View<'a, T>) -> Self {
        Self(view.describe(), PhantomData)
    }
}

/// The address of an argument that may be null.
pub(crate) fn address<T>(argument: &Option<T>) -> *const T {
    argument.as_ref().map_or(std::ptr::null(), |argument| argument)
}

/// Where a matrix lies in a slice, in storage units: unit `j` of row `i` is at `start + i * row + j * column`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Strides {
    /// The index of the first unit of the first row.
    pub start: usize,
    /// From a row to the next; may be negative.
    pub row: isize,
    /// From a unit to the next in its row; may be negative, but must be 1 for types narrower than a byte.
    pub column: isize,
}

impl Strides {
    /// Rows of adjacent units, `row` units apart, from the start of the slice.
    pub fn rows(row: isize) -> Self {
        Self { start: 0, row, column: 1 }
    }
}

/// Checks that the units of a box lie inside a slice of `length`, and apart. Gives its strides in bytes, with 0 along an
/// axis that has no second unit.
pub(crate) fn byte_strides<T, const N: usize>(
    length: usize,
    extents: [usize; N],
    strides: [isize; N],
    start: usize,
) -> Result<[isize; N]> {
    if extents.contains(&0) {
        return Ok([0; N]);
    }
    let used: [isize; N] = std::array::from_fn(|axis| if extents[axis] > 1 { strides[axis] } else { 0 });
    let span = |axis: usize| (extents[axis] - 1) as i128 * used[axis] as i128;
    let lowest = (0..N).fold(start as i128, |sum, axis| sum.saturating_add(span(axis).min(0)));
    let highest = (0..N).fold(start as i128, |sum, axis| sum.saturating_add(span(axis).max(0)));
    if lowest < 0 || highest >= length as i128 {
        let message = format!("the view reaches from unit {lowest} to {highest}, but the slice has {length}");
        return fail(Status::BufferTooSmall, message);
    }
    // Each step must clear all that the finer axes span.
    let step = |axis: usize| (used[axis] as i128).abs();
    let finer = |axis: usize| (0..N).filter(move |&other| other != axis && step(other) <= step(axis));
    if (0..N).any(|axis| extents[axis] > 1 && step(axis) <= finer(axis).map(|other| span(other).abs()).sum()) {
        return fail(Status::Stride, format!("strides of {used:?} make a shape of {extents:?} overlap"));
    }
    Ok(used.map(|stride| stride * std::mem::size_of::<T>() as isize))
}

/// What both kinds of view hold. The strides are in bytes, and 0 along an axis that has no second unit.
#[derive(Clone, Copy, Debug)]
struct Grid<T> {
    data: *mut T,
    rows: usize,
    columns: usize,
    row_stride: isize,
    column_stride: isize,
}

impl<T: Scalar> Grid<T> {
    fn dense(data: *mut T, length: usize, rows: usize, columns: usize) -> Result<Self> {
        let units = T::units(columns);
        if rows.checked_mul(units) != Some(length) {
            let message = format!("the slice has {length} units, but the shape asks for {rows} rows of {units}");
            return fail(Status::ShapeMismatch, message);
        }
        // With any rows at all, `units` is at most a slice's length and so fits.
        Self::strided(data, length, rows, columns, Strides::rows(units as isize))
    }

    fn strided(data: *mut T, length: usize, rows: usize, columns: usize, strides: Strides) -> Result<Self> {
        let extents = [rows, T::units(columns)];
        let Strides { start, row, column } = strides;
        let [row_stride, column_stride] = byte_strides::<T, 2>(length, extents, [row, column], start)?;
        if T::PER_UNIT > 1 && column_stride != 0 && column != 1 {
            return fail(Status::Stride, format!("the column stride is {column}, but must be 1: elements share bytes"));
        }
        Ok(Self { data: data.wrapping_add(start), rows, columns, row_stride, column_stride })
    }

    fn transposed(self) -> Result<Self> {
        if T::PER_UNIT > 1 {
            return fail(Status::Stride, "elements that share bytes cannot be transposed: convert them first");
        }
        let Self { data, rows, columns, row_stride, column_stride } = self;
        Ok(Self { data, rows: columns, columns: rows, row_stride: column_stride, column_stride: row_stride })
    }

    fn row_range(self, rows: impl RangeBounds<usize>) -> Result<Self> {
        let rows = resolve(rows, self.rows)?;
        let data = self.data.cast::<u8>().wrapping_offset((rows.start as isize).wrapping_mul(self.row_stride));
        Ok(Self { data: data.cast(), rows: rows.len(), ..self })
    }

    fn column_range(self, columns: impl RangeBounds<usize>) -> Result<Self> {
        if T::PER_UNIT > 1 {
            return fail(Status::Stride, "elements that share bytes have no range of columns: convert them first");
        }
        self.transposed()?.row_range(columns)?.transposed()
    }
}

/// The rows that `range` names, of `count`.
pub(crate) fn resolve(range: impl RangeBounds<usize>, count: usize) -> Result<Range<usize>> {
    let start = match range.start_bound() {
        Bound::Included(&start) => start as u128,
        Bound::Excluded(&start) => start as u128 + 1,
        Bound::Unbounded => 0,
    };
    let end = match range.end_bound() {
        Bound::Included(&end) => end as u128 + 1,
        Bound::Excluded(&end) => end as u128,
        Bound::Unbounded => count as u128,
    };
    if start > end || end > count as u128 {
        return fail(Status::OutOfRange, format!("the range is {start}..{end}, but there are {count}"));
    }
    Ok(start as usize..end as usize)
}

/// A matrix to read, borrowed from a slice, which it cannot outlive:
/// ```compile_fail,E0597
/// let view = {
///     let values = vec![1f32; 6];
///     nkernels::View::new(&values, 2, 3)
/// };
/// ```
#[derive(Clone, Copy, Debug)]
pub struct View<'a, T>(Grid<T>, PhantomData<&'a [T]>);

// SAFETY: a view stands for a `&[T]`.
unsafe impl<T: Scalar> Send for View<'_, T> {}
unsafe impl<T: Scalar> Sync for View<'_, T> {}

impl<'a, T: Scalar> View<'a, T> {
    /// `rows` rows of `columns` elements that fill `data` exactly, one after another.
    pub fn new(data: &'a [T], rows: usize, columns: usize) -> Result<Self> {
        Ok(Self(Grid::dense(data.as_ptr() as *mut T, data.len(), rows, columns)?, PhantomData))
    }

    /// `rows` rows of `columns` elements, anywhere in `data`.
    pub fn strided(data: &'a [T], rows: usize, columns: usize, strides: Strides) -> Result<Self> {
        Ok(Self(Grid::strided(data.as_ptr() as *mut T, data.len(), rows, columns, strides)?, PhantomData))
    }

    /// The same memory, with columns for rows. Fails for types narrower than a byte.
    pub fn transposed(self) -> Result<Self> {
        Ok(Self(self.0.transposed()?, PhantomData))
    }

    /// Some of the rows.
    pub fn row_range(self, rows: impl RangeBounds<usize>) -> Result<Self> {
        Ok(Self(self.0.row_range(rows)?, PhantomData))
    }

    /// Some of the columns, such as a section of a fused QKV buffer. Fails for types narrower than a byte.
    pub fn column_range(self, columns: impl RangeBounds<usize>) -> Result<Self> {
        Ok(Self(self.0.column_range(columns)?, PhantomData))
    }

    pub(crate) fn without_rows(columns: usize) -> Self {
        Self(Grid { data: std::ptr::null_mut(), rows: 0, columns, row_stride: 0, column_stride: 0 }, PhantomData)
    }
}

impl<T: Scalar> Rows for View<'_, T> {
    type Element = T;
}

impl<T: Scalar> Describe for View<'_, T> {
    fn describe(&self) -> sys::nk_matrix_t {
        let Grid { data, rows, columns, row_stride, column_stride } = self.0;
        let (data, storage) = (data.cast(), sys::NK_STORAGE_STRIDED);
        sys::nk_matrix_t { data, r#type: T::TYPE, storage, rows, columns, row_stride, column_stride, first_row: 0 }
    }
}

/// A matrix to write, borrowed from a mutable slice, and so never an input of the same call:
/// ```compile_fail,E0502
/// # use nkernels::*;
/// let mut values = [1f64; 4];
/// let input = View::new(&values, 2, 2).unwrap();
/// dots_into(&input, &input, ViewMut::new(&mut values, 2, 2).unwrap(), Options::new());
/// ```
#[derive(Debug)]
pub struct ViewMut<'a, T>(Grid<T>, PhantomData<&'a mut [T]>);

// SAFETY: a view stands for a `&mut T` to each of its units.
unsafe impl<T: Scalar> Send for ViewMut<'_, T> {}
unsafe impl<T: Scalar> Sync for ViewMut<'_, T> {}

impl<'a, T: Scalar> ViewMut<'a, T> {
    /// As [`View::new`].
    pub fn new(data: &'a mut [T], rows: usize, columns: usize) -> Result<Self> {
        Ok(Self(Grid::dense(data.as_mut_ptr(), data.len(), rows, columns)?, PhantomData))
    }

    /// As [`View::strided`]. Calls leave the units between the elements alone.
    pub fn strided(data: &'a mut [T], rows: usize, columns: usize, strides: Strides) -> Result<Self> {
        Ok(Self(Grid::strided(data.as_mut_ptr(), data.len(), rows, columns, strides)?, PhantomData))
    }

    /// As [`View::transposed`].
    pub fn transposed(self) -> Result<Self> {
        Ok(Self(self.0.transposed()?, PhantomData))
    }

    /// The rows before `row` and those from it on, which different threads may write at once.
    pub fn split_at_row(self, row: usize) -> Result<(Self, Self)> {
        Ok((Self(self.0.row_range(..row)?, PhantomData), Self(self.0.row_range(row..)?, PhantomData)))
    }

    /// As [`View::column_range`].
    pub fn column_range(self, columns: impl RangeBounds<usize>) -> Result<Self> {
        Ok(Self(self.0.column_range(columns)?, PhantomData))
    }

    /// The same matrix, to read.
    pub fn view(&self) -> View<'_, T> {
        View(self.0, PhantomData)
    }

    /// A copy for one call, after which this view can be used again.
    pub fn reborrow(&mut self) -> ViewMut<'_, T> {
        ViewMut(self.0, PhantomData)
    }

    /// The number of rows, and of elements in each.
    pub fn shape(&self) -> (usize, usize) {
        (self.0.rows, self.0.columns)
    }

    pub(crate) fn describe(&self) -> sys::nk_output_t {
        let Grid { data, rows, columns, row_stride, column_stride } = self.0;
        sys::nk_output_t { data: data.cast(), r#type: T::TYPE, reserved: 0, rows, columns, row_stride, column_stride }
    }
}
