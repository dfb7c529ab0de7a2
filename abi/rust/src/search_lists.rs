//! The search of an inverted file: each query meets only its own few lists of rows, out of many.

use crate::error::{entries, fail, Result, Status};
use crate::{sys, Allocator, Element, Global, Measures, Metric, Neighbors, Options, Rows, Search, Vectors, ViewMut};
use std::marker::PhantomData;

/// Some rows of `R` and their ids. Collect the lists once, and search the slice many times.
///
/// A list borrows both, so neither can change while it is in use:
/// ```compile_fail,E0502
/// # use nkernels::*;
/// fn shorten(pack: &mut DotsPackedMatrix<f32>) {
///     let list = InvertedList::new(&*pack);
///     pack.clear();
///     drop(list);
/// }
/// ```
/// ```compile_fail,E0502
/// # use nkernels::*;
/// fn shorten(pack: &DotsPackedMatrix<f32>, ids: &mut Vec<i64>) {
///     let list = InvertedList::with_ids(pack, ids);
///     ids.clear();
///     drop(list);
/// }
/// ```
#[derive(Clone, Copy, Debug)]
#[repr(transparent)]
pub struct InvertedList<'a, R>(sys::nk_list_t, PhantomData<&'a [R]>);

// SAFETY: a list stands for shared borrows of rows and ids that do not change.
unsafe impl<R> Send for InvertedList<'_, R> {}
unsafe impl<R> Sync for InvertedList<'_, R> {}

impl<'a, R> InvertedList<'a, R> {
    /// A row's id is its number in the whole pack, or in the view if it is strided.
    pub fn new(vectors: &'a impl Vectors<Element = R>) -> Self {
        Self::with_id_base(vectors, 0)
    }

    /// A row's id is `id_base` plus the one that [`new`](Self::new) gives it.
    pub fn with_id_base(vectors: &'a impl Vectors<Element = R>, id_base: i64) -> Self {
        Self(sys::nk_list_t { vectors: vectors.describe(), ids: std::ptr::null(), id_base }, PhantomData)
    }

    /// There must be one id for each row. A search that probes the list refuses negative ones.
    pub fn with_ids(vectors: &'a impl Vectors<Element = R>, ids: &'a [i64]) -> Result<Self> {
        let vectors = vectors.describe();
        Ok(Self(sys::nk_list_t { vectors, ids: entries("ids", Some(ids), vectors.rows)?, id_base: 0 }, PhantomData))
    }
}

impl<M: Metric> Search<'_, M> {
    /// The best `k` rows for each query, among the lists whose numbers are in its row of `probes`, best the nearest
    /// first. A repeated number counts once and -1 is skipped. Lists that are not probed cost nothing.
    ///
    /// The [`filter`](Self::filter) goes by id, and must cover those of the probed lists. The lists have their own
    /// ids, so an [`id_base`](Self::id_base) is refused.
    pub fn run_lists<L: Element, R>(
        &self,
        queries: &impl Rows<Element = L>,
        lists: &[InvertedList<R>],
        probes: &impl Rows<Element = i64>,
        k: usize,
        options: Options,
    ) -> Result<Neighbors<M::Output>>
    where
        M: Measures<L, R>,
    {
        self.run_lists_in(queries, lists, probes, k, options, Global)
    }

    /// [`run_lists`](Self::run_lists) with the result in memory from `allocator`.
    pub fn run_lists_in<L: Element, R, A: Allocator + Clone>(
        &self,
        queries: &impl Rows<Element = L>,
        lists: &[InvertedList<R>],
        probes: &impl Rows<Element = i64>,
        k: usize,
        options: Options,
        allocator: A,
    ) -> Result<Neighbors<M::Output, A>>
    where
        M: Measures<L, R>,
    {
        let mut best = Neighbors::zeros_in(queries.shape().0, k, allocator)?;
        self.run_lists_into(queries, lists, probes, best.views_mut(), options).map(|()| best)
    }

    /// [`run_lists`](Self::run_lists) into values and ids of `[queries, k]` each.
    pub fn run_lists_into<L: Element, R>(
        &self,
        queries: &impl Rows<Element = L>,
        lists: &[InvertedList<R>],
        probes: &impl Rows<Element = i64>,
        (values, ids): (ViewMut<M::Output>, ViewMut<i64>),
        options: Options,
    ) -> Result<()>
    where
        M: Measures<L, R>,
    {
        if self.id_base != 0 {
            return fail(Status::InvalidOption, format!("id_base is {}, but lists have their own ids", self.id_base));
        }
        let (queries, filter_ids) = (queries.describe(), self.filter.map_or(0, |filter| filter.shape().1));
        let sys::nk_search_t { filter, filter_stride, .. } = self.settings(queries.rows, filter_ids)?;
        let settings = sys::nk_lists_t {
            size: std::mem::size_of::<sys::nk_lists_t>(),
            metric: M::CODE,
            reserved: 0,
            lists: lists.as_ptr().cast(),
            count: lists.len(),
            filter,
            filter_ids,
            filter_stride,
        };
        // SAFETY: an `InvertedList` is an `nk_list_t` of borrowed rows with an id for each, the other descriptors
        // are those of borrowed matrices, and the filter has `filter_ids` bits for each query.
        options.call(|options| unsafe {
            sys::nk_search_lists(&queries, &settings, &probes.describe(), &values.describe(), &ids.describe(), options)
        })
    }
}
