//! Stable sorting along one axis of a tensor. `<nkernels/sort.h>` has the definitions.

use crate::{sys, Number, Options, Result, TensorView, TensorViewMut};

/// Sorts along `axis`, which counts from 0, or from -1 at the last. Equal elements keep their order, also with
/// [`Options::descending`]. -0 equals +0, and NaN is above infinity.
pub fn sort_into<'a, T: Number>(
    source: impl Into<TensorView<'a, T>>,
    axis: i32,
    sorted: impl Into<TensorViewMut<'a, T>>,
    options: Options,
) -> Result<()> {
    let (source, sorted) = (source.into().describe(), sorted.into().describe());
    // SAFETY: the descriptors are those of borrowed tensors.
    options.call(|options| unsafe { sys::nk_sort(&source, axis, &sorted, options) })
}

/// As [`sort_into`], over its source.
pub fn sort_in_place<'a, T: Number>(
    values: impl Into<TensorViewMut<'a, T>>,
    axis: i32,
    options: Options,
) -> Result<()> {
    let (source, sorted) = values.into().in_place();
    sort_into(source, axis, sorted, options)
}

/// Writes the positions along the axis from which [`sort_into`] would take its elements.
pub fn argsort_into<'a, T: Number>(
    source: impl Into<TensorView<'a, T>>,
    axis: i32,
    indices: impl Into<TensorViewMut<'a, i64>>,
    options: Options,
) -> Result<()> {
    let (source, indices) = (source.into().describe(), indices.into().describe());
    // SAFETY: as in `sort_into`.
    options.call(|options| unsafe { sys::nk_argsort(&source, axis, &indices, options) })
}

/// The bytes of [`Options::workspace`] with which the sorting calls allocate nothing.
pub fn sort_workspace_size<'a, T: Number>(
    source: impl Into<TensorView<'a, T>>,
    axis: i32,
    options: Options,
) -> Result<usize> {
    let (source, mut bytes) = (source.into().describe(), 0);
    // SAFETY: as in `sort_into`.
    options.call(|options| unsafe { sys::nk_sort_workspace_size(&source, axis, options, &mut bytes) })?;
    Ok(bytes)
}
