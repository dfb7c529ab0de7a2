//! One description of where a tensor's values live. `<nkernels/layout.h>` has the definitions.
//!
//! Only the library's calls fill in a layout, so its counts of axes and dimensions are within its arrays.

mod dimension;
mod partitioning;
mod region;

pub use dimension::{Dimension, Term};
pub use partitioning::{Misfit, Partitioning, Reason};
pub use region::Region;

use crate::error::{check, entries, require_length, Result};
use crate::sys;
use std::mem::size_of;

/// A projection from logical axes to the dimensions of a buffer, and a storage for those. Add the dimensions first,
/// then any paging, and then strides or a partitioning, without which the storage is row-major.
///
/// ```
/// # use nkernels::*;
/// let transposed = Layout::new(2)?.axis(1, 3)?.axis(0, 2)?;
/// let matrix: Matrix<f32> = transposed.region(&[2, 3]).gather(&[1u8, 4, 2, 5, 3, 6], 1, Options::new())?;
/// assert_eq!(matrix[1], [4.0, 5.0, 6.0]);
/// # Ok::<(), Error>(())
/// ```
#[derive(Clone, Debug)]
#[must_use]
pub struct Layout(sys::nk_layout_t);

/// The smallest box that holds what a tile reads: in dimension `d`, the indices `firsts[d] + steps[d] * i` for `i`
/// below `cells[d]`.
#[derive(Clone, Debug)]
pub struct Compaction {
    /// From a cell to the next, for any origin and bindings.
    pub steps: Vec<usize>,
    /// The extents of the box, likewise.
    pub cells: Vec<usize>,
    /// The indices of the first cell, which may be out of bounds.
    pub firsts: Vec<i64>,
    /// Addresses the cells, stored row-major, by the coordinates within the tile.
    pub layout: Layout,
}

impl Layout {
    /// A layout of 1 to [`sys::NK_MAX_AXES`] axes, without dimensions yet.
    pub fn new(axes: usize) -> Result<Self> {
        // SAFETY: the size is set.
        Self::blank().edited(|layout| unsafe { sys::nk_layout_init(layout, axes) })
    }

    /// A dimension for each axis, in their order.
    pub fn row_major(extents: &[usize]) -> Result<Self> {
        let mut axes = extents.iter().enumerate();
        axes.try_fold(Self::new(extents.len())?, |layout, (axis, &extent)| layout.axis(axis, extent))
    }

    /// Adds a dimension after the others.
    pub fn dimension(self, dimension: &Dimension) -> Result<Self> {
        let dimension = dimension.describe()?;
        // SAFETY: both are plain data.
        self.edited(|layout| unsafe { sys::nk_layout_add_dimension(layout, &dimension) })
    }

    /// Adds the usual dimension, whose index is one axis's coordinate.
    pub fn axis(self, axis: usize, extent: usize) -> Result<Self> {
        // SAFETY: the layout is plain data.
        self.edited(|layout| unsafe { sys::nk_layout_add_axis(layout, axis, extent) })
    }

    /// Makes `dimension` the number of a block, and adds a last dimension for the place within it.
    pub fn split(self, dimension: usize, block: usize) -> Result<Self> {
        // SAFETY: the layout is plain data.
        self.edited(|layout| unsafe { sys::nk_layout_split(layout, dimension, block) })
    }

    /// Finds the indices of two dimensions through [`Region::page_table`]. For the storage, `sequence` is then the page
    /// and `position` the row within it.
    pub fn paged(self, sequence: usize, position: usize, page_size: usize, pages: usize) -> Result<Self> {
        // SAFETY: the layout is plain data.
        self.edited(|layout| unsafe { sys::nk_layout_set_paging(layout, sequence, position, page_size, pages) })
    }

    /// Stores the dimensions with a stride for each, in elements, from the element `start`.
    pub fn strided(self, strides: &[i64], start: usize) -> Result<Self> {
        require_length("strides", strides.len(), self.0.dimension_count)?;
        // SAFETY: there is a stride for each dimension.
        self.edited(|layout| unsafe { sys::nk_layout_set_strides(layout, strides.as_ptr(), start) })
    }

    /// Stores the dimensions densely from the element `start`, or fails with a [`Misfit`].
    pub fn partitioned(mut self, partitioning: &Partitioning, start: usize) -> Result<Self> {
        // SAFETY: both are plain data.
        Misfit::ask(|misfit| unsafe { sys::nk_layout_set_partitioning(&mut self.0, &partitioning.0, start, misfit) })?;
        Ok(self)
    }

    /// The number of logical axes.
    pub fn axes(&self) -> usize {
        self.0.axes
    }

    /// The extent that the storage has for each dimension.
    pub fn stored_extents(&self) -> Vec<usize> {
        let layout = &self.0;
        let mut extents: Vec<_> = layout.dimensions[..layout.dimension_count].iter().map(|each| each.extent).collect();
        if layout.page_size != 0 {
            extents[layout.sequence_dimension] = layout.pages;
            extents[layout.position_dimension] = layout.page_size;
        }
        extents
    }

    /// The elements that a buffer needs.
    pub fn elements(&self) -> Result<usize> {
        let mut elements = 0;
        // SAFETY: `elements` is writable.
        check(unsafe { sys::nk_layout_elements(&self.0, &mut elements) }).map(|()| elements)
    }

    /// The gcd, in elements, of the innermost extent, the coarser strides and the start.
    pub fn alignment(&self) -> Result<usize> {
        let mut alignment = 0;
        // SAFETY: `alignment` is writable.
        check(unsafe { sys::nk_layout_alignment(&self.0, &mut alignment) }).map(|()| alignment)
    }

    /// For each axis, the extent of the box that one aligned load of `width` elements brings; or a [`Misfit`].
    pub fn vector_tile(&self, width: usize) -> Result<Vec<usize>> {
        let mut tile = vec![0; self.axes()];
        // SAFETY: the tile has an entry for each axis.
        Misfit::ask(|misfit| unsafe { sys::nk_layout_vector_tile(&self.0, width, tile.as_mut_ptr(), misfit) })?;
        Ok(tile)
    }

    /// What `tile` reads, at `origin` or at zeros. Without `bindings`, bound scales and divisors count as their limits
    /// and stay bound in the result's layout.
    pub fn compaction(&self, tile: &[usize], origin: Option<&[i64]>, bindings: Option<&[i64]>) -> Result<Compaction> {
        require_length("tile", tile.len(), self.axes())?;
        let origin = entries("origin", origin, self.axes())?;
        let (bindings, count) = bindings.map_or((std::ptr::null(), 0), |list| (list.as_ptr(), list.len()));
        let mut found = sys::nk_compaction_t { size: size_of::<sys::nk_compaction_t>(), ..Default::default() };
        // SAFETY: the tile and the origin cover the axes, the bindings have their count, and both sizes are set.
        let layout = Self::blank().edited(|layout| unsafe {
            sys::nk_layout_compaction(&self.0, tile.as_ptr(), origin, bindings, count, &mut found, layout)
        })?;
        let used = ..self.0.dimension_count;
        let (steps, cells, firsts) = (found.steps[used].into(), found.cells[used].into(), found.firsts[used].into());
        Ok(Compaction { steps, cells, firsts, layout })
    }

    /// The layout, for the calls in [`sys`].
    pub fn as_raw(&self) -> &sys::nk_layout_t {
        &self.0
    }

    fn blank() -> Self {
        Self(sys::nk_layout_t { size: size_of::<sys::nk_layout_t>(), ..Default::default() })
    }

    fn edited(mut self, edit: impl FnOnce(&mut sys::nk_layout_t) -> sys::nk_status_t) -> Result<Self> {
        check(edit(&mut self.0)).map(|()| self)
    }
}
