//! Copies a box of a tensor out of a buffer, or into it. `<nkernels/layout_copy.h>` has the definitions.

use super::Layout;
use crate::error::{entries, fail, require_length, Result, Status};
use crate::matrix::product;
use crate::{sys, Matrix, Options, Rows, Scalar, ViewMut};
use std::mem::{size_of, size_of_val};

/// A box of a tensor, made by [`Layout::region`]. Its calls take the buffer, and check the layout against its length.
///
/// The other side is a matrix with the box's elements in row-major order, whose rows are some leading axes. Both have
/// types of 8 bits or more, converted as by [`convert`](crate::convert()); `i32`, `u32` and `i64` go only to themselves.
#[derive(Clone, Copy, Debug)]
#[must_use]
pub struct Region<'a> {
    layout: &'a Layout,
    extents: &'a [usize],
    origin: Option<&'a [i64]>,
    fill: f64,
    bindings: &'a [i64],
    page_ids: Option<&'a [i32]>,
    pages_per_sequence: usize,
}

impl Layout {
    /// The box with `extents`, one for each axis, at an origin of zeros.
    pub fn region<'a>(&'a self, extents: &'a [usize]) -> Region<'a> {
        Region { layout: self, extents, origin: None, fill: 0.0, bindings: &[], page_ids: None, pages_per_sequence: 0 }
    }
}

impl<'a> Region<'a> {
    /// The first coordinate along each axis.
    pub fn origin(self, origin: &'a [i64]) -> Self {
        Self { origin: Some(origin), ..self }
    }

    /// What lies out of bounds reads as this, rather than as 0. It is never written.
    pub fn fill(self, fill: f64) -> Self {
        Self { fill, ..self }
    }

    /// The values of the layout's bound [`Term`](crate::Term)s.
    pub fn bindings(self, bindings: &'a [i64]) -> Self {
        Self { bindings, ..self }
    }

    /// For a paged layout: `pages_per_sequence` ids for each index of the sequence dimension.
    pub fn page_table(self, ids: &'a [i32], pages_per_sequence: usize) -> Self {
        Self { page_ids: Some(ids), pages_per_sequence, ..self }
    }

    /// The shape of the matrix whose rows are the first `row_axes` axes, and whose columns are the others.
    pub fn shape(&self, row_axes: usize) -> Result<(usize, usize)> {
        let axes = self.extents.len();
        if row_axes > axes {
            return fail(Status::OutOfRange, format!("row_axes is {row_axes}, but the region has {axes} axes"));
        }
        Ok((product(&self.extents[..row_axes])?, product(&self.extents[row_axes..])?))
    }

    /// The box of `buffer`, as a matrix of that [`shape`](Self::shape).
    pub fn gather<T: Scalar>(&self, buffer: &[impl Scalar], row_axes: usize, options: Options) -> Result<Matrix<T>> {
        let (rows, columns) = self.shape(row_axes)?;
        Matrix::written_by(rows, columns, |target| self.gather_into(buffer, target, options))
    }

    /// [`gather`](Self::gather) into `target`.
    pub fn gather_into(&self, buffer: &[impl Scalar], target: ViewMut<impl Scalar>, options: Options) -> Result<()> {
        let source = self.describe(buffer)?;
        // SAFETY: the box's lists and buffer have the lengths that it claims, and the target is borrowed.
        options.call(|options| unsafe { sys::nk_layout_gather(&source, &target.describe(), options) })
    }

    /// Writes `source` to the box of `buffer`. Two elements with one address are [`Status::Overlap`].
    pub fn scatter(&self, source: &impl Rows, buffer: &mut [impl Scalar], options: Options) -> Result<()> {
        let mut target = self.describe(buffer)?;
        target.data = buffer.as_mut_ptr().cast();
        // SAFETY: as for a gather, and the address comes from an exclusive borrow.
        options.call(|options| unsafe { sys::nk_layout_scatter(&source.describe(), &target, options) })
    }

    /// Points into `buffer`, to read it, and into what `self` borrows.
    pub(crate) fn describe<T: Scalar>(&self, buffer: &[T]) -> Result<sys::nk_box_t> {
        let layout = self.layout.as_raw();
        require_length("extents", self.extents.len(), layout.axes)?;
        let sequences = if layout.page_size == 0 { 0 } else { layout.dimensions[layout.sequence_dimension].extent };
        Ok(sys::nk_box_t {
            size: size_of::<sys::nk_box_t>(),
            layout,
            data: buffer.as_ptr() as *mut _,
            bytes: size_of_val(buffer),
            r#type: T::TYPE,
            reserved: 0,
            origin: entries("origin", self.origin, layout.axes)?,
            extents: self.extents.as_ptr(),
            fill: self.fill,
            bindings: self.bindings.as_ptr(),
            binding_count: self.bindings.len(),
            page_ids: entries("the page table", self.page_ids, product(&[sequences, self.pages_per_sequence])?)?,
            pages_per_sequence: self.pages_per_sequence,
        })
    }
}
