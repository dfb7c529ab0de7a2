//! Borrowed arrays of any rank. As for matrices, a view is checked once, when it is made.

use crate::error::{fail, require_length, Result, Status};
use crate::matrix::product;
use crate::sys::{self, NK_MAX_RANK};
use crate::view::{byte_strides, Describe};
use crate::{Matrix, Number, View, ViewMut};
use std::marker::PhantomData;

/// What both kinds of view hold. The strides are in bytes, and 0 only along an axis that has no second element: C would
/// take any other 0 for dense. Axes from `rank` on have a length of 1.
#[derive(Clone, Copy, Debug)]
struct Axes<T> {
    data: *mut T,
    rank: usize,
    shape: [usize; NK_MAX_RANK],
    strides: [isize; NK_MAX_RANK],
}

// SAFETY: it is only ever held beside the marker of the borrow that it stands for.
unsafe impl<T: Number> Send for Axes<T> {}
unsafe impl<T: Number> Sync for Axes<T> {}

fn padded<T: Copy>(list: &[T], padding: T) -> [T; NK_MAX_RANK] {
    std::array::from_fn(|axis| list.get(axis).copied().unwrap_or(padding))
}

fn require_rank(shape: &[usize]) -> Result<()> {
    if shape.len() <= NK_MAX_RANK {
        return Ok(());
    }
    fail(Status::Rank, format!("the shape has {} axes, but a tensor has at most {NK_MAX_RANK}", shape.len()))
}

impl<T: Number> Axes<T> {
    fn dense(data: *mut T, length: usize, shape: &[usize]) -> Result<Self> {
        require_rank(shape)?;
        require_length("the slice", length, product(shape)?)?;
        let (mut strides, mut span) = ([0; NK_MAX_RANK], length);
        for (stride, &extent) in strides.iter_mut().zip(shape) {
            span /= extent.max(1);
            *stride = span as isize;
        }
        Self::strided(data, length, shape, &strides[..shape.len()], 0)
    }

    fn strided(data: *mut T, length: usize, shape: &[usize], strides: &[isize], start: usize) -> Result<Self> {
        require_rank(shape)?;
        require_length("strides", strides.len(), shape.len())?;
        let (rank, shape) = (shape.len(), padded(shape, 1));
        let strides = byte_strides::<T, NK_MAX_RANK>(length, shape, padded(strides, 0), start)?;
        Ok(Self { data: data.wrapping_add(start), rank, shape, strides })
    }

    fn vector(data: *mut T, length: usize) -> Self {
        Self { data, rank: 1, shape: padded(&[length], 1), strides: padded(&[std::mem::size_of::<T>() as isize], 0) }
    }

    fn matrix(view: View<T>) -> Self {
        let sys::nk_matrix_t { data, rows, columns, row_stride, column_stride, .. } = view.describe();
        let (shape, strides) = (padded(&[rows, columns], 1), padded(&[row_stride, column_stride], 0));
        Self { data: data as *mut T, rank: 2, shape, strides }
    }

    fn swap_axes(mut self, first: usize, second: usize) -> Result<Self> {
        if first.max(second) >= self.rank {
            let message = format!("the axes are {first} and {second}, but the tensor has {}", self.rank);
            return fail(Status::OutOfRange, message);
        }
        self.shape.swap(first, second);
        self.strides.swap(first, second);
        Ok(self)
    }

    fn transposed(self) -> Result<Self> {
        if self.rank < 2 {
            return fail(Status::Rank, format!("the tensor has {} axes, but a transposition needs 2", self.rank));
        }
        self.swap_axes(self.rank - 2, self.rank - 1)
    }
}

/// A tensor of up to 8 axes, to read. A slice, an array or a `Vec` converts to a vector, and a [`View`] or a
/// [`Matrix`] to a matrix.
#[derive(Clone, Copy, Debug)]
pub struct TensorView<'a, T>(Axes<T>, PhantomData<&'a [T]>);

impl<'a, T: Number> TensorView<'a, T> {
    /// A row-major tensor that fills `data` exactly.
    pub fn new(data: &'a [T], shape: &[usize]) -> Result<Self> {
        Ok(Self(Axes::dense(data.as_ptr() as *mut T, data.len(), shape)?, PhantomData))
    }

    /// A tensor anywhere in `data`, from the element `start`. The strides count elements, and may be negative.
    pub fn strided(data: &'a [T], shape: &[usize], strides: &[isize], start: usize) -> Result<Self> {
        Ok(Self(Axes::strided(data.as_ptr() as *mut T, data.len(), shape, strides, start)?, PhantomData))
    }

    /// The same memory, with two axes exchanged.
    pub fn swap_axes(self, first: usize, second: usize) -> Result<Self> {
        Ok(Self(self.0.swap_axes(first, second)?, PhantomData))
    }

    /// The same memory, with the last two axes exchanged: the transpose of each matrix of a batch.
    pub fn transposed(self) -> Result<Self> {
        Ok(Self(self.0.transposed()?, PhantomData))
    }

    /// The length of each axis.
    pub fn shape(&self) -> &[usize] {
        &self.0.shape[..self.0.rank]
    }

    pub(crate) fn describe(&self) -> sys::nk_tensor_t {
        let Axes { data, rank, shape, strides } = self.0;
        sys::nk_tensor_t { data: data.cast(), r#type: T::TYPE, rank: rank as u32, shape, strides }
    }
}

/// A tensor to write. The mutable forms of what converts to a [`TensorView`] convert to it, and so does a `&mut T`,
/// which has no axes.
#[derive(Debug)]
pub struct TensorViewMut<'a, T>(Axes<T>, PhantomData<&'a mut [T]>);

impl<'a, T: Number> TensorViewMut<'a, T> {
    /// As [`TensorView::new`].
    pub fn new(data: &'a mut [T], shape: &[usize]) -> Result<Self> {
        Ok(Self(Axes::dense(data.as_mut_ptr(), data.len(), shape)?, PhantomData))
    }

    /// As [`TensorView::strided`]. Calls leave what lies between the elements alone.
    pub fn strided(data: &'a mut [T], shape: &[usize], strides: &[isize], start: usize) -> Result<Self> {
        Ok(Self(Axes::strided(data.as_mut_ptr(), data.len(), shape, strides, start)?, PhantomData))
    }

    /// As [`TensorView::swap_axes`].
    pub fn swap_axes(self, first: usize, second: usize) -> Result<Self> {
        Ok(Self(self.0.swap_axes(first, second)?, PhantomData))
    }

    /// As [`TensorView::transposed`].
    pub fn transposed(self) -> Result<Self> {
        Ok(Self(self.0.transposed()?, PhantomData))
    }

    /// The length of each axis.
    pub fn shape(&self) -> &[usize] {
        &self.0.shape[..self.0.rank]
    }

    /// The same tensor, to read.
    pub fn view(&self) -> TensorView<'_, T> {
        TensorView(self.0, PhantomData)
    }

    /// A copy for one call, after which this view can be used again.
    pub fn reborrow(&mut self) -> TensorViewMut<'_, T> {
        TensorViewMut(self.0, PhantomData)
    }

    /// The input and the output of one call that works in place. Views hold no references, so they may alias there.
    pub(crate) fn in_place(self) -> (TensorView<'a, T>, Self) {
        (TensorView(self.0, PhantomData), self)
    }

    pub(crate) fn describe(&self) -> sys::nk_output_tensor_t {
        let Axes { data, rank, shape, strides } = self.0;
        sys::nk_output_tensor_t { data: data.cast(), r#type: T::TYPE, rank: rank as u32, shape, strides }
    }
}

macro_rules! conversions {
    ($view:ident, |$source:ident| { $($(for<$length:ident>)? ($from:ty) => $axes:expr;)* }) => {$(
        impl<'a, T: Number $(, const $length: usize)?> From<$from> for $view<'a, T> {
            fn from($source: $from) -> Self {
                Self($axes, PhantomData)
            }
        }
    )*};
}

conversions!(TensorView, |source| {
    (&'a [T]) => Axes::vector(source.as_ptr() as *mut T, source.len());
    (&'a Vec<T>) => Axes::vector(source.as_ptr() as *mut T, source.len());
    for<N> (&'a [T; N]) => Axes::vector(source.as_ptr() as *mut T, N);
    (View<'a, T>) => Axes::matrix(source);
    (&'a Matrix<T>) => Axes::matrix(source.view());
});

conversions!(TensorViewMut, |source| {
    (&'a mut T) => Axes { rank: 0, ..Axes::vector(source, 1) };
    (&'a mut [T]) => Axes::vector(source.as_mut_ptr(), source.len());
    (&'a mut Vec<T>) => Axes::vector(source.as_mut_ptr(), source.len());
    for<N> (&'a mut [T; N]) => Axes::vector(source.as_mut_ptr(), N);
    (ViewMut<'a, T>) => Axes::matrix(source.view());
    (&'a mut Matrix<T>) => Axes::matrix(source.view_mut().view());
});
