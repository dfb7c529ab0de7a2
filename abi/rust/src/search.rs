//! Exact search and what goes with it: rescoring candidates, merging shards and MaxSim.

use crate::error::{fail, Result, Status};
use crate::view::Describe;
use crate::{
    sys, Allocator, Dots, Element, Float, Global, Matrix, Measures, Metric, Options, Rows, Score, U1x8, View, ViewMut,
};

/// The best `k` rows for each query, best first, then NaN, with ties to the lower id. Slots that no row fills have the
/// id -1 and the worst value.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Neighbors<V, A: Allocator = Global> {
    /// `[queries, k]` values of the metric.
    pub values: Matrix<V, A>,
    /// `[queries, k]` ids.
    pub ids: Matrix<i64, A>,
}

impl<V: Score> Neighbors<V> {
    /// Room for the results of `queries` queries.
    pub fn zeros(queries: usize, k: usize) -> Result<Self> {
        Self::zeros_in(queries, k, Global)
    }
}

impl<V: Score, A: Allocator> Neighbors<V, A> {
    /// [`zeros`](Self::zeros) with memory from `allocator`.
    pub fn zeros_in(queries: usize, k: usize, allocator: A) -> Result<Self>
    where
        A: Clone,
    {
        Ok(Self {
            values: Matrix::zeros_in(queries, k, allocator.clone())?,
            ids: Matrix::zeros_in(queries, k, allocator)?,
        })
    }

    /// The values and the ids, as a shard for [`merge`].
    pub fn views(&self) -> (View<'_, V>, View<'_, i64>) {
        (self.values.view(), self.ids.view())
    }

    /// The values and the ids, as the output of a call.
    pub fn views_mut(&mut self) -> (ViewMut<'_, V>, ViewMut<'_, i64>) {
        (self.values.view_mut(), self.ids.view_mut())
    }
}

/// Anything that a [`Search`] looks through: any [`Rows`], or a compressed pack or a range of one.
pub trait Vectors: Describe {
    /// The type of the elements, or [`CompressedKind`](crate::CompressedKind).
    type Element;
}

impl<V: Rows> Vectors for V {
    type Element = V::Element;
}

/// The settings of an exact search, which never holds the matrix of all distances.
#[derive(Clone, Copy, Debug)]
#[must_use]
pub struct Search<'a, M> {
    metric: std::marker::PhantomData<M>,
    pub(crate) id_base: i64,
    pub(crate) filter: Option<View<'a, U1x8>>,
}

impl<'a, M: Metric> Search<'a, M> {
    /// A search of all rows, whose ids count from 0.
    pub fn new(_metric: M) -> Self {
        Self { metric: std::marker::PhantomData, id_base: 0, filter: None }
    }

    /// Makes `id_base` the id of the first row.
    pub fn id_base(self, id_base: i64) -> Self {
        Self { id_base, ..self }
    }

    /// Keeps the rows whose bit is 1. The filter has a column for each row searched, or in a search of lists for each
    /// id, and either one row that all queries share or a row for each.
    pub fn filter(self, filter: View<'a, U1x8>) -> Self {
        Self { filter: Some(filter), ..self }
    }

    /// The best `k` rows of `vectors` for each row of `queries`.
    pub fn run<L: Element, R>(
        &self,
        queries: &impl Rows<Element = L>,
        vectors: &impl Vectors<Element = R>,
        k: usize,
        options: Options,
    ) -> Result<Neighbors<M::Output>>
    where
        M: Measures<L, R>,
    {
        self.run_in(queries, vectors, k, options, Global)
    }

    /// [`run`](Self::run) with the result in memory from `allocator`.
    pub fn run_in<L: Element, R, A: Allocator + Clone>(
        &self,
        queries: &impl Rows<Element = L>,
        vectors: &impl Vectors<Element = R>,
        k: usize,
        options: Options,
        allocator: A,
    ) -> Result<Neighbors<M::Output, A>>
    where
        M: Measures<L, R>,
    {
        let mut best = Neighbors::zeros_in(queries.shape().0, k, allocator)?;
        self.run_into(queries, vectors, best.views_mut(), options)?;
        Ok(best)
    }

    /// [`run`](Self::run) into values and ids of `[queries, k]` each.
    pub fn run_into<L: Element, R>(
        &self,
        queries: &impl Rows<Element = L>,
        vectors: &impl Vectors<Element = R>,
        (values, ids): (ViewMut<M::Output>, ViewMut<i64>),
        options: Options,
    ) -> Result<()>
    where
        M: Measures<L, R>,
    {
        let (queries, vectors) = (queries.describe(), vectors.describe());
        let settings = self.settings(queries.rows, vectors.rows)?;
        // SAFETY: the descriptors are those of borrowed matrices, and the filter covers them.
        options.call(|options| unsafe {
            sys::nk_search(&queries, &vectors, &settings, &values.describe(), &ids.describe(), options)
        })
    }

    /// The bytes of [`Options::workspace`] with which [`run_into`](Self::run_into), given the same arguments,
    /// allocates nothing.
    pub fn workspace_size<L: Element, R>(
        &self,
        queries: &impl Rows<Element = L>,
        vectors: &impl Vectors<Element = R>,
        (values, ids): (ViewMut<M::Output>, ViewMut<i64>),
        options: Options,
    ) -> Result<usize>
    where
        M: Measures<L, R>,
    {
        let settings = self.settings(queries.shape().0, vectors.describe().rows)?;
        let (values, ids, mut bytes) = (values.describe(), ids.describe(), 0);
        // SAFETY: as in `run_into`.
        options.call(|options| unsafe {
            let (queries, vectors) = (queries.describe(), vectors.describe());
            sys::nk_search_workspace_size(&queries, &vectors, &settings, &values, &ids, options, &mut bytes)
        })?;
        Ok(bytes)
    }

    /// Checks that the filter covers `queries` x `vectors`.
    pub(crate) fn settings(&self, queries: usize, vectors: usize) -> Result<sys::nk_search_t> {
        let (filter, filter_stride) = match self.filter.map(|filter| filter.describe()) {
            None => (std::ptr::null(), 0),
            Some(sys::nk_matrix_t { rows, columns, .. }) if columns != vectors || (rows != 1 && rows != queries) => {
                let message = format!("filter is {rows} x {columns}, but must be 1 or {queries} x {vectors}");
                return fail(Status::ShapeMismatch, message);
            }
            Some(filter) if filter.rows == 1 => (filter.data.cast(), 0),
            Some(filter) if filter.row_stride < 0 => return fail(Status::Stride, "filter has a negative row stride"),
            Some(filter) => (filter.data.cast(), filter.row_stride as usize),
        };
        let size = std::mem::size_of::<sys::nk_search_t>();
        Ok(sys::nk_search_t { size, metric: M::CODE, reserved: 0, id_base: self.id_base, filter, filter_stride })
    }
}

/// `metric` between query `i` and row `candidates[i][j]` of `vectors`. A candidate of -1 gives the worst value.
pub fn score_candidates<M: Measures<L, R>, L: Element, R: Element>(
    metric: M,
    queries: &impl Rows<Element = L>,
    vectors: &impl Rows<Element = R>,
    candidates: &impl Rows<Element = i64>,
    options: Options,
) -> Result<Matrix<M::Output>> {
    score_candidates_in(metric, queries, vectors, candidates, options, Global)
}

/// [`score_candidates`] with the result in memory from `allocator`.
pub fn score_candidates_in<M: Measures<L, R>, L: Element, R: Element, A: Allocator>(
    metric: M,
    queries: &impl Rows<Element = L>,
    vectors: &impl Rows<Element = R>,
    candidates: &impl Rows<Element = i64>,
    options: Options,
    allocator: A,
) -> Result<Matrix<M::Output, A>> {
    let (rows, columns) = candidates.shape();
    Matrix::written_in(rows, columns, allocator, |values| {
        score_candidates_into(metric, queries, vectors, candidates, values, options)
    })
}

/// [`score_candidates`] into `values`, of the shape of `candidates`.
pub fn score_candidates_into<M: Measures<L, R>, L: Element, R: Element>(
    _metric: M,
    queries: &impl Rows<Element = L>,
    vectors: &impl Rows<Element = R>,
    candidates: &impl Rows<Element = i64>,
    values: ViewMut<M::Output>,
    options: Options,
) -> Result<()> {
    let (queries, vectors, candidates) = (queries.describe(), vectors.describe(), candidates.describe());
    // SAFETY: the descriptors are those of borrowed matrices.
    options.call(|options| unsafe {
        sys::nk_score_candidates(M::CODE, &queries, &vectors, &candidates, &values.describe(), options)
    })
}

/// The best `k` for each query among the values and ids of several searches. Negative ids are dropped.
pub fn merge<V: Score>(
    metric: impl Metric,
    shards: &[(View<V>, View<i64>)],
    k: usize,
    options: Options,
) -> Result<Neighbors<V>> {
    let mut best = Neighbors::zeros(shards.first().map_or(0, |(values, _)| values.shape().0), k)?;
    merge_into(metric, shards, best.views_mut(), options)?;
    Ok(best)
}

/// [`merge`] into values and ids of `[queries, k]` each.
pub fn merge_into<M: Metric, V: Score>(
    _metric: M,
    shards: &[(View<V>, View<i64>)],
    (values, ids): (ViewMut<V>, ViewMut<i64>),
    options: Options,
) -> Result<()> {
    let (shard_values, shard_ids): (Vec<_>, Vec<_>) =
        shards.iter().map(|(values, ids)| (values.describe(), ids.describe())).unzip();
    let (values, ids) = (values.describe(), ids.describe());
    // SAFETY: the descriptors are those of borrowed matrices, and both lists have one for each shard.
    options.call(|options| unsafe {
        sys::nk_search_merge(M::CODE, shard_values.as_ptr(), shard_ids.as_ptr(), shards.len(), &values, &ids, options)
    })
}

/// For each query and document, the sum over the query's tokens of the largest dot product with one of the document's.
///
/// Each side is a matrix of tokens and a list of offsets: item `i` is the rows `offsets[i]..offsets[i + 1]`.
pub fn maxsim<F: Float, L: Dots<R>, R: Element>(
    queries: (&impl Rows<Element = L>, &[usize]),
    documents: (&impl Rows<Element = R>, &[usize]),
    options: Options,
) -> Result<Matrix<F>> {
    maxsim_in(queries, documents, options, Global)
}

/// [`maxsim`] with the result in memory from `allocator`.
pub fn maxsim_in<F: Float, L: Dots<R>, R: Element, A: Allocator>(
    queries: (&impl Rows<Element = L>, &[usize]),
    documents: (&impl Rows<Element = R>, &[usize]),
    options: Options,
    allocator: A,
) -> Result<Matrix<F, A>> {
    let (rows, columns) = (queries.1.len().saturating_sub(1), documents.1.len().saturating_sub(1));
    Matrix::written_in(rows, columns, allocator, |scores| maxsim_into(queries, documents, scores, options))
}

/// [`maxsim`] into `scores`, `[queries, documents]`.
pub fn maxsim_into<F: Float, L: Dots<R>, R: Element>(
    (query_tokens, query_offsets): (&impl Rows<Element = L>, &[usize]),
    (document_tokens, document_offsets): (&impl Rows<Element = R>, &[usize]),
    scores: ViewMut<F>,
    options: Options,
) -> Result<()> {
    let (queries, documents, scores) = (query_tokens.describe(), document_tokens.describe(), scores.describe());
    for (name, offsets, count) in
        [("query", query_offsets, scores.rows), ("document", document_offsets, scores.columns)]
    {
        if offsets.len().checked_sub(1) != Some(count) {
            let message = format!("there are {} {name} offsets, but scores needs one more than {count}", offsets.len());
            return fail(Status::ShapeMismatch, message);
        }
    }
    // SAFETY: the descriptors are those of borrowed matrices, and the lists have the lengths that `scores` implies.
    options.call(|options| unsafe {
        sys::nk_maxsim(&queries, query_offsets.as_ptr(), &documents, document_offsets.as_ptr(), &scores, options)
    })
}
