//! Attention against packed, paged or strided keys and values, and merging the results of shards of keys.

use crate::error::{entries, Result};
use crate::view::{address, AnyRows, Describe};
use crate::{sys, Activation, Allocator, Element, Global, Mask, Matrix, Options, Rows, View, ViewMut};
use std::{marker::PhantomData, os::raw::c_void};

/// Anything that queries can attend to: an attention pack, owned or borrowed, a [`PagedLayer`](crate::PagedLayer) or
/// a [`StridedCache`](crate::StridedCache).
pub trait KeyValues: DescribeCache {}

/// Seals [`KeyValues`].
pub trait DescribeCache {
    /// Describes memory that stays readable and unchanged while `self` is borrowed.
    fn describe_cache(&self) -> Cache<'_>;
}

pub struct Cache<'a> {
    pub place: Place,
    pub segments: usize,
    pub value_depth: usize,
    /// For settings that have none.
    pub query_offsets: Option<&'a [u32]>,
}

pub enum Place {
    Pack(*const c_void),
    Pages(sys::nk_kv_pool_t, sys::nk_kv_table_t),
    Strided(sys::nk_kv_strided_t),
}

/// The result of attention. A row that sees no key has zeros, and without a sink a log-sum-exp of -infinity.
#[derive(Clone, Debug, PartialEq)]
pub struct Attended<A: Allocator = Global> {
    /// `[tokens, heads x value_depth]`.
    pub output: Matrix<f32, A>,
    /// `[tokens, heads]`, the natural logarithm.
    pub log_sum_exp: Matrix<f32, A>,
}

impl<A: Allocator> Attended<A> {
    /// The output and the log-sum-exp, as a shard for [`merge_attention`].
    pub fn views(&self) -> (View<'_, f32>, View<'_, f32>) {
        (self.output.view(), self.log_sum_exp.view())
    }

    fn written_in(
        (tokens, columns): (usize, usize),
        heads: usize,
        allocator: A,
        write: impl FnOnce(ViewMut<f32>, Option<ViewMut<f32>>) -> Result<()>,
    ) -> Result<Self>
    where
        A: Clone,
    {
        let mut output = Matrix::zeros_in(tokens, columns, allocator.clone())?;
        let mut log_sum_exp = Matrix::zeros_in(tokens, heads, allocator)?;
        write(output.view_mut(), Some(log_sum_exp.view_mut()))?;
        Ok(Self { output, log_sum_exp })
    }
}

/// The settings of attention, which `<nkernels/attention.h>` defines. A segment's queries align to the end of its keys.
///
/// ```
/// # use nkernels::*;
/// let (keys, values) = (View::new(&[1f32, 1.0], 2, 1)?, View::new(&[2f32, 4.0], 2, 1)?);
/// let pack = AttentionPackedMatrix::new(&keys, &values, 1, Slots::equal(1), Options::new())?;
/// let result = Attend::new(1).causal().run(&View::new(&[0f32, 0.0], 2, 1)?, &pack, Options::new())?;
/// assert_eq!(result.output.as_slice(), [2.0, 3.0]);
/// # Ok::<(), Error>(())
/// ```
#[derive(Clone, Copy, Debug)]
#[must_use]
pub struct Attend<'a> {
    pub(crate) heads: usize,
    pub(crate) query_offsets: Option<&'a [u32]>,
    pub(crate) window: Option<(usize, usize)>,
    /// As the C ABI spells it, where 0 is the default and -0 a true zero.
    scale: f32,
    soft_cap: f32,
    sinks: Option<&'a [f32]>,
    slopes: Option<&'a [f32]>,
    mask: Option<AnyRows<'a>>,
}

impl<'a> Attend<'a> {
    /// Bidirectional attention of `heads` query heads, a multiple of the cache's, scaled by 1 / sqrt(key depth).
    pub fn new(heads: usize) -> Self {
        Self {
            heads,
            query_offsets: None,
            window: None,
            scale: 0.0,
            soft_cap: 0.0,
            sinks: None,
            slopes: None,
            mask: None,
        }
    }

    /// Segment `s` has the queries `offsets[s]..offsets[s + 1]`. Without this, a layer of a [`Step`](crate::Step) has a
    /// query for each new token, and any other cache equally many for each segment.
    pub fn query_offsets(self, offsets: &'a [u32]) -> Self {
        Self { query_offsets: Some(offsets), ..self }
    }

    /// A query sees the keys up to its own position.
    pub fn causal(self) -> Self {
        self.window(usize::MAX, 0)
    }

    /// A query at `p` sees the keys `p - keys_before..=p + keys_after`. `usize::MAX` is unbounded.
    pub fn window(self, keys_before: usize, keys_after: usize) -> Self {
        Self { window: Some((keys_before, keys_after)), ..self }
    }

    /// Multiplies the dot products by `scale`, even if it is 0.
    pub fn scale(self, scale: f32) -> Self {
        Self { scale: if scale == 0.0 { -0.0 } else { scale }, ..self }
    }

    /// Makes each score `soft_cap * tanh(score / soft_cap)`; 0 is no cap.
    pub fn soft_cap(self, soft_cap: f32) -> Self {
        Self { soft_cap, ..self }
    }

    /// For each head, one more score, which has no value.
    pub fn sinks(self, sinks: &'a [f32]) -> Self {
        Self { sinks: Some(sinks), ..self }
    }

    /// The ALiBi slope of each head.
    pub fn slopes(self, slopes: &'a [f32]) -> Self {
        Self { slopes: Some(slopes), ..self }
    }

    /// Applies on top of the band. Column `j` is key `j` of the query's own segment. There is one row, or one for each
    /// query token, or one for each `token * heads + head`.
    pub fn mask(self, mask: View<'a, impl Mask>) -> Self {
        Self { mask: Some(mask.into()), ..self }
    }

    /// The scale for keys of this depth, with the bits that `nk_attention` gives its default.
    pub(crate) fn scale_for(&self, key_depth: usize) -> f32 {
        match self.scale.to_bits() {
            0 => (1.0 / (key_depth.max(1) as f64).sqrt()) as f32,
            _ => self.scale,
        }
    }

    /// Whether a score is more than a scaled dot product within a band.
    pub(crate) fn changes_scores(&self) -> bool {
        self.soft_cap != 0.0 || self.sinks.is_some() || self.slopes.is_some() || self.mask.is_some()
    }

    /// Attends with `queries`, `[tokens, heads x key_depth]`, of any type of 8 bits or more.
    pub fn run(
        &self,
        queries: &impl Rows<Element = impl Element>,
        cache: &impl KeyValues,
        options: Options,
    ) -> Result<Attended> {
        self.run_in(queries, cache, options, Global)
    }

    /// [`run`](Self::run) with the result in memory from `allocator`.
    pub fn run_in<A: Allocator + Clone>(
        &self,
        queries: &impl Rows<Element = impl Element>,
        cache: &impl KeyValues,
        options: Options,
        allocator: A,
    ) -> Result<Attended<A>> {
        let shape = (queries.shape().0, self.heads.saturating_mul(cache.describe_cache().value_depth));
        Attended::written_in(shape, self.heads, allocator, |output, log_sum_exp| {
            self.run_into(queries, cache, output, log_sum_exp, options)
        })
    }

    /// [`run`](Self::run) into matrices of the shapes in [`Attended`].
    pub fn run_into(
        &self,
        queries: &impl Rows<Element = impl Element>,
        cache: &impl KeyValues,
        output: ViewMut<impl Activation>,
        log_sum_exp: Option<ViewMut<f32>>,
        options: Options,
    ) -> Result<()> {
        let cache = cache.describe_cache();
        let (keys_before, keys_after) = self.window.unwrap_or((0, 0));
        let settings = sys::nk_attention_t {
            size: std::mem::size_of::<sys::nk_attention_t>(),
            heads: self.heads,
            query_offsets: entries(
                "query_offsets",
                self.query_offsets.or(cache.query_offsets),
                cache.segments.saturating_add(1),
            )?,
            segments: cache.segments,
            band: if self.window.is_some() { sys::NK_BAND_WINDOW } else { sys::NK_BAND_ALL },
            reserved: 0,
            keys_before,
            keys_after,
            scale: self.scale,
            soft_cap: self.soft_cap,
            sinks: entries("sinks", self.sinks, self.heads)?,
            slopes: entries("slopes", self.slopes, self.heads)?,
            mask: AnyRows::address(&self.mask),
        };
        let (queries, output, log_sum_exp) = (queries.describe(), output.describe(), OptionalOutput::new(log_sum_exp));
        // SAFETY: the descriptors are those of a borrowed cache and matrices, and the lists cover segments and heads.
        options.call(|options| unsafe {
            match &cache.place {
                Place::Pack(pack) => {
                    sys::nk_attention(&queries, *pack, &settings, &output, log_sum_exp.as_ptr(), options)
                }
                Place::Strided(cache) => {
                    sys::nk_attention_strided(&queries, cache, &settings, &output, log_sum_exp.as_ptr(), options)
                }
                Place::Pages(pool, table) => {
                    sys::nk_attention_paged(&queries, pool, table, &settings, &output, log_sum_exp.as_ptr(), options)
                }
            }
        })
    }
}

/// The descriptor of an output that may be null.
pub(crate) struct OptionalOutput<'a>(Option<sys::nk_output_t>, PhantomData<&'a mut [f32]>);

impl<'a> OptionalOutput<'a> {
    pub(crate) fn new(output: Option<ViewMut<'a, f32>>) -> Self {
        Self(output.map(|output| output.describe()), PhantomData)
    }

    pub(crate) fn as_ptr(&self) -> *const sys::nk_output_t {
        address(&self.0)
    }
}

/// Joins the outputs and log-sum-exps of at least one call, each of which saw different keys. Give sinks to only one.
pub fn merge_attention<T: Activation>(shards: &[(View<T>, View<f32>)], options: Options) -> Result<Attended> {
    let (shape, heads) = shards.first().map_or(((0, 0), 0), |(output, sums)| (output.shape(), sums.shape().1));
    Attended::written_in(shape, heads, Global, |output, log_sum_exp| {
        merge_attention_into(shards, output, log_sum_exp, options)
    })
}

/// [`merge_attention`] into matrices of the shapes of a shard.
pub fn merge_attention_into<T: Activation>(
    shards: &[(View<T>, View<f32>)],
    output: ViewMut<impl Activation>,
    log_sum_exp: Option<ViewMut<f32>>,
    options: Options,
) -> Result<()> {
    let (outputs, sums): (Vec<_>, Vec<_>) =
        shards.iter().map(|(output, sums)| (output.describe(), sums.describe())).unzip();
    let (output, log_sum_exp) = (output.describe(), OptionalOutput::new(log_sum_exp));
    // SAFETY: the descriptors are those of borrowed matrices, and both lists have one for each shard.
    options.call(|options| unsafe {
        sys::nk_attention_merge(outputs.as_ptr(), sums.as_ptr(), shards.len(), &output, log_sum_exp.as_ptr(), options)
    })
}
