//! Copies between element types, and out of packs and encoded matrices.

use crate::error::{fail, Result, Status};
use crate::{sys, Allocator, Element, Global, Matrix, Options, Rows, ViewMut};

/// The rows of `source` as `T`, each value rounded once to nearest even. Integers and floats of 8 bits or fewer
/// saturate, and a value above zero becomes the bit 1.
pub fn convert<T: Element>(source: &impl Rows<Element = impl Element>, options: Options) -> Result<Matrix<T>> {
    convert_in(source, options, Global)
}

/// [`convert`] with the result in memory from `allocator`.
pub fn convert_in<T: Element, A: Allocator>(
    source: &impl Rows<Element = impl Element>,
    options: Options,
    allocator: A,
) -> Result<Matrix<T, A>> {
    let (rows, columns) = source.shape();
    Matrix::written_in(rows, columns, allocator, |target| convert_into(source, target, options))
}

/// [`convert`] into a matrix of the same shape.
pub fn convert_into<T: Element>(
    source: &impl Rows<Element = impl Element>,
    target: ViewMut<T>,
    options: Options,
) -> Result<()> {
    // SAFETY: the descriptors are those of borrowed matrices.
    options.call(|options| unsafe { sys::nk_convert(&source.describe(), &target.describe(), options) })
}

/// The rows of `source` that `ids` name, in that order, converted as by [`convert`].
pub fn gather_rows<T: Element>(
    source: &impl Rows<Element = impl Element>,
    ids: &[i64],
    options: Options,
) -> Result<Matrix<T>> {
    gather_rows_in(source, ids, options, Global)
}

/// [`gather_rows`] with the result in memory from `allocator`.
pub fn gather_rows_in<T: Element, A: Allocator>(
    source: &impl Rows<Element = impl Element>,
    ids: &[i64],
    options: Options,
    allocator: A,
) -> Result<Matrix<T, A>> {
    Matrix::written_in(ids.len(), source.shape().1, allocator, |target| gather_rows_into(source, ids, target, options))
}

/// [`gather_rows`] into a matrix with a row for each id.
pub fn gather_rows_into<T: Element>(
    source: &impl Rows<Element = impl Element>,
    ids: &[i64],
    target: ViewMut<T>,
    options: Options,
) -> Result<()> {
    let target = target.describe();
    if ids.len() != target.rows {
        let message = format!("ids has {} entries, but target has {} rows", ids.len(), target.rows);
        return fail(Status::ShapeMismatch, message);
    }
    // SAFETY: the descriptors are those of borrowed matrices, and there is an id for each row.
    options.call(|options| unsafe { sys::nk_gather_rows(&source.describe(), ids.as_ptr(), &target, options) })
}
