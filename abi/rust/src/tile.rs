//! The steps of attention as separate calls, for a variant that [`Attend`](crate::Attend) lacks. `<nkernels/tile.h>`
//! defines them, and shows the loop of online softmax.
//!
//! All run on the calling thread. A slice has one entry for each row of the tile.

use crate::attention::OptionalOutput;
use crate::error::{check, entries, require_length, Result};
use crate::view::{AnyRows, Describe};
use crate::{sys, Activation, Dots, Element, Mask, Rows, Scalar, View, ViewMut};
use std::ptr::null;

/// `c += a x b^T`, where `a` is `[m, k]` and `b` is `[n, k]`, strided or packed.
pub fn multiply_add(
    a: &impl Rows<Element = impl Activation>,
    b: &impl Rows<Element = impl Activation>,
    c: ViewMut<f32>,
) -> Result<()> {
    // SAFETY: the descriptors are those of borrowed matrices.
    check(unsafe { sys::nk_tile_multiply_add(&a.describe(), &b.describe(), &c.describe(), null()) })
}

/// [`multiply_add`] for the pairs of [`Dots`], such as `f64` into `f64` and bytes into 32-bit integers. Integer sums
/// are exact, and wrap around when they are added to `c`.
pub fn add_dots<L: Dots<R>, R: Element>(
    a: &impl Rows<Element = L>,
    b: &impl Rows<Element = R>,
    c: ViewMut<L::Output>,
) -> Result<()> {
    // SAFETY: the descriptors are those of borrowed matrices.
    check(unsafe { sys::nk_tile_multiply_add(&a.describe(), &b.describe(), &c.describe(), null()) })
}

/// Writes `target`, rounded as by [`convert`](crate::convert()).
pub fn copy(source: &impl Rows<Element = impl Element>, target: ViewMut<impl Element>) -> Result<()> {
    // SAFETY: the descriptors are those of borrowed matrices.
    check(unsafe { sys::nk_tile_copy(&source.describe(), &target.describe(), null()) })
}

/// Writes zeros.
pub fn zero(tile: ViewMut<impl Scalar>) -> Result<()> {
    // SAFETY: the descriptor is that of a borrowed matrix.
    check(unsafe { sys::nk_tile_zero(&tile.describe(), null()) })
}

/// Writes `value` to every element, rounded as by [`convert`](crate::convert()).
pub fn fill(tile: ViewMut<impl Scalar>, value: f64) -> Result<()> {
    // SAFETY: the descriptor is that of a borrowed matrix.
    check(unsafe { sys::nk_tile_fill(&tile.describe(), value, null()) })
}

/// Multiplies by `scale`. Row `r` is at `p = position + r`, and its columns outside `p - keys_before..=p + keys_after`
/// become -infinity; `usize::MAX` is unbounded.
pub fn scale_band(
    scores: ViewMut<f32>,
    scale: f32,
    position: i64,
    keys_before: usize,
    keys_after: usize,
) -> Result<()> {
    // SAFETY: the descriptor is that of a borrowed matrix.
    check(unsafe { sys::nk_tile_scale_band(&scores.describe(), scale, position, keys_before, keys_after, null()) })
}

/// Multiplies by `scale`, and applies a mask of the same shape or of one row. What it hides becomes -infinity.
pub fn scale_mask(scores: ViewMut<f32>, scale: f32, mask: &impl Rows<Element = impl Mask>) -> Result<()> {
    // SAFETY: the descriptors are those of borrowed matrices.
    check(unsafe { sys::nk_tile_scale_mask(&scores.describe(), scale, &mask.describe(), null()) })
}

/// Writes the largest of each row and its `base`, if any, or NaN if one of them is.
pub fn row_max(tile: &impl Rows<Element = f32>, base: Option<&[f32]>, maxima: &mut [f32]) -> Result<()> {
    let tile = tile.describe();
    let (base, maxima) = (entries("base", base, tile.rows)?, writable("maxima", maxima, tile.rows)?);
    // SAFETY: the descriptor is that of a borrowed matrix, and the lists cover its rows.
    check(unsafe { sys::nk_tile_row_max(&tile, base, maxima, null()) })
}

/// [`row_max`] with `maxima` as their own base.
pub fn row_max_in_place(tile: &impl Rows<Element = f32>, maxima: &mut [f32]) -> Result<()> {
    let tile = tile.describe();
    let maxima = writable("maxima", maxima, tile.rows)?;
    // SAFETY: as in `row_max`, and the call allows its two lists to be one.
    check(unsafe { sys::nk_tile_row_max(&tile, maxima, maxima, null()) })
}

/// Writes the sum of each row.
pub fn row_sum(tile: &impl Rows<Element = f32>, sums: &mut [f32]) -> Result<()> {
    let tile = tile.describe();
    let sums = writable("sums", sums, tile.rows)?;
    // SAFETY: the descriptor is that of a borrowed matrix, and the list covers its rows.
    check(unsafe { sys::nk_tile_row_sum(&tile, sums, null()) })
}

/// `x` becomes `exp(x - base)`, and -infinity becomes 0 even where the base is -infinity.
pub fn exp_difference(tile: ViewMut<f32>, bases: &[f32]) -> Result<()> {
    change_rows(sys::nk_tile_exp_difference, tile, "bases", bases)
}

/// Multiplies each row by its factor.
pub fn multiply_rows(tile: ViewMut<f32>, factors: &[f32]) -> Result<()> {
    change_rows(sys::nk_tile_multiply_rows, tile, "factors", factors)
}

/// Divides each row by its divisor. One of 0 makes its row zeros.
pub fn divide_rows(tile: ViewMut<f32>, divisors: &[f32]) -> Result<()> {
    change_rows(sys::nk_tile_divide_rows, tile, "divisors", divisors)
}

/// One step of online softmax on scaled, masked scores. It updates `maxima` and `sums`, which start from -infinity and
/// 0, and writes `weights` and the `alphas` by which to multiply the rows of the accumulator.
pub fn softmax_step(
    scores: &impl Rows<Element = f32>,
    maxima: &mut [f32],
    sums: &mut [f32],
    weights: ViewMut<impl Activation>,
    alphas: &mut [f32],
) -> Result<()> {
    masked_softmax_step(scores, Scoring::new(1.0), maxima, sums, weights, alphas)
}

/// [`softmax_step`] whose weights replace the scores.
pub fn softmax_step_in_place(
    scores: ViewMut<f32>,
    maxima: &mut [f32],
    sums: &mut [f32],
    alphas: &mut [f32],
) -> Result<()> {
    masked_softmax_step_in_place(scores, Scoring::new(1.0), maxima, sums, alphas)
}

/// How [`masked_softmax_step`] scales and masks raw scores.
#[derive(Clone, Copy, Debug)]
#[must_use]
pub struct Scoring<'a> {
    scale: f32,
    position: i64,
    keys_before: usize,
    keys_after: usize,
    mask: Option<AnyRows<'a>>,
}

impl<'a> Scoring<'a> {
    /// Multiplies by `scale`, and hides nothing.
    pub fn new(scale: f32) -> Self {
        Self { scale, position: 0, keys_before: usize::MAX, keys_after: usize::MAX, mask: None }
    }

    /// Hides what lies outside a band, as [`scale_band`] does.
    pub fn band(self, position: i64, keys_before: usize, keys_after: usize) -> Self {
        Self { position, keys_before, keys_after, ..self }
    }

    /// Applies a mask, as [`scale_mask`] does.
    pub fn mask(self, mask: View<'a, impl Mask>) -> Self {
        Self { mask: Some(mask.into()), ..self }
    }
}

/// [`softmax_step`] on raw scores, which it scales and masks on the way.
pub fn masked_softmax_step(
    scores: &impl Rows<Element = f32>,
    scoring: Scoring,
    maxima: &mut [f32],
    sums: &mut [f32],
    weights: ViewMut<impl Activation>,
    alphas: &mut [f32],
) -> Result<()> {
    // SAFETY: the descriptors are those of borrowed matrices.
    unsafe { step(scores.describe(), scoring, maxima, sums, weights.describe(), alphas) }
}

/// [`masked_softmax_step`] whose weights replace the scores.
pub fn masked_softmax_step_in_place(
    scores: ViewMut<f32>,
    scoring: Scoring,
    maxima: &mut [f32],
    sums: &mut [f32],
    alphas: &mut [f32],
) -> Result<()> {
    // SAFETY: both descriptors are those of one borrowed matrix, which the call allows.
    unsafe { step(scores.view().describe(), scoring, maxima, sums, scores.describe(), alphas) }
}

/// Writes each row of `accumulator` over its sum, or zeros where that is 0. `log_sum_exp` is `[rows, 1]`.
pub fn write_results(
    accumulator: &impl Rows<Element = f32>,
    maxima: &[f32],
    sums: &[f32],
    output: ViewMut<impl Activation>,
    log_sum_exp: Option<ViewMut<f32>>,
) -> Result<()> {
    let (tile, output, log_sum_exp) = (accumulator.describe(), output.describe(), OptionalOutput::new(log_sum_exp));
    let (maxima, sums) = (entries("maxima", Some(maxima), tile.rows)?, entries("sums", Some(sums), tile.rows)?);
    // SAFETY: the descriptors are those of borrowed matrices, and the lists cover the accumulator's rows.
    check(unsafe { sys::nk_tile_write_results(&tile, maxima, sums, &output, log_sum_exp.as_ptr(), null()) })
}

fn writable(name: &str, list: &mut [f32], rows: usize) -> Result<*mut f32> {
    require_length(name, list.len(), rows).map(|()| list.as_mut_ptr())
}

type RowChange =
    unsafe extern "C" fn(*const sys::nk_output_t, *const f32, *const sys::nk_options_t) -> sys::nk_status_t;

fn change_rows(change: RowChange, tile: ViewMut<f32>, name: &str, list: &[f32]) -> Result<()> {
    let tile = tile.describe();
    let list = entries(name, Some(list), tile.rows)?;
    // SAFETY: the descriptor is that of a borrowed matrix, and the list covers its rows.
    check(unsafe { change(&tile, list, null()) })
}

/// # Safety
/// `scores` describes readable memory, and `weights` writable memory.
unsafe fn step(
    scores: sys::nk_matrix_t,
    Scoring { scale, position, keys_before, keys_after, mask }: Scoring,
    maxima: &mut [f32],
    sums: &mut [f32],
    weights: sys::nk_output_t,
    alphas: &mut [f32],
) -> Result<()> {
    let (maxima, sums) = (writable("maxima", maxima, scores.rows)?, writable("sums", sums, scores.rows)?);
    let alphas = writable("alphas", alphas, scores.rows)?;
    // SAFETY: the caller's promise, the mask is borrowed, and the lists cover the rows of the scores.
    check(unsafe {
        sys::nk_tile_masked_softmax_step(
            &scores,
            scale,
            position,
            keys_before,
            keys_after,
            AnyRows::address(&mask),
            maxima,
            sums,
            &weights,
            alphas,
            null(),
        )
    })
}
