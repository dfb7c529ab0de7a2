//! One query against a few scattered rows, as a graph index asks millions of times.

use crate::error::{check, require_length, Result};
use crate::view::Describe;
use crate::{sys, Element, Measures, Score, View};
use std::marker::PhantomData;

/// A metric between queries of `Q` and borrowed rows of `R`, resolved once, whose values are `V`.
///
/// The rows are `f32`, `Bf16`, `F16`, `i8`, `u8` or bits, each with adjacent elements. Queries have the same type, or
/// `f32` against 16-bit floats. Sums go along the row, so floats may differ in their last bits from those of
/// [`distances`](crate::distances()). They are never `f64`, so `f32` rows need [`InF32`](crate::InF32):
/// ```compile_fail,E0277
/// # use nkernels::*;
/// fn scorer(rows: View<f32>) {
///     Scorer::<f32, f32, _>::new(Dot, rows);
/// }
/// ```
#[derive(Clone, Copy, Debug)]
pub struct Scorer<'a, Q, R, V> {
    raw: sys::nk_scorer_t,
    depth: usize,
    types: PhantomData<(Q, &'a [R], V)>,
}

/// A type that the values of a [`Scorer`] come in: `f32`, `i32` or `u32`.
pub trait ScorerValue: Score {}
impl ScorerValue for f32 {}
impl ScorerValue for i32 {}
impl ScorerValue for u32 {}

impl<'a, Q: Element, R: Element, V: ScorerValue> Scorer<'a, Q, R, V> {
    /// A scorer of the rows of `vectors`.
    pub fn new<M: Measures<Q, R, Output = V>>(_metric: M, vectors: View<'a, R>) -> Result<Self> {
        let (vectors, mut raw) = (vectors.describe(), sys::nk_scorer_t { opaque: Default::default() });
        // SAFETY: the descriptor is that of a matrix which stays borrowed for as long as the scorer lives.
        check(unsafe { sys::nk_scorer_init(M::CODE, Q::TYPE, &vectors, V::TYPE, &mut raw, std::ptr::null()) })?;
        Ok(Self { raw, depth: vectors.columns, types: PhantomData })
    }

    /// Sets `values[i]` to the metric between `query` and row `ids[i]`. An id of -1 gives the worst value.
    #[inline]
    pub fn rows(&self, query: &[Q], ids: &[i64], values: &mut [V]) -> Result<()> {
        require_length("query", query.len(), Q::units(self.depth))?;
        require_length("values", values.len(), ids.len())?;
        // SAFETY: the slices have the lengths that the call takes on trust.
        check(unsafe {
            sys::nk_score_rows(&self.raw, query.as_ptr().cast(), ids.as_ptr(), ids.len(), values.as_mut_ptr().cast())
        })
    }

    /// The metric between `query` and one row, which need not be one of the vectors.
    #[inline]
    pub fn pair(&self, query: &[Q], row: &[R]) -> Result<V> {
        require_length("query", query.len(), Q::units(self.depth))?;
        require_length("row", row.len(), R::units(self.depth))?;
        let mut value = [V::default()];
        // SAFETY: as in `rows`.
        check(unsafe {
            sys::nk_score_pair(&self.raw, query.as_ptr().cast(), row.as_ptr().cast(), value.as_mut_ptr().cast())
        })?;
        Ok(value[0])
    }
}
