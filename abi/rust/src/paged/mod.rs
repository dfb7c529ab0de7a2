//! A paged KV cache that manages its own pages: a pool for each layer, and one page table for them all.

mod ledger;

pub use ledger::Sequence;

use crate::attention::{Cache, DescribeCache, Place};
use crate::error::{check, fail, Result, Status};
use crate::pack::{Read, Write};
use crate::{sys, Allocator, Attention, Buffer, Element, Global, KeyValues, Options, Rows};
use ledger::{Ledger, Plan, Table};
use std::{borrow::Cow, fmt, marker::PhantomData, ops::Range};

/// The size of a [`PagedCache`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct PagedShape {
    /// At least 1.
    pub layers: usize,
    /// The pages of each layer, at least 1.
    pub pages: usize,
    /// The tokens in a page: a positive multiple of 16.
    pub page_size: usize,
    /// The heads of each key and value.
    pub kv_heads: usize,
    /// The elements in a head of a key.
    pub key_depth: usize,
    /// The elements in a head of a value.
    pub value_depth: usize,
}

impl PagedShape {
    fn describe<T: Attention>(self, data: *mut u8) -> sys::nk_kv_pool_t {
        let Self { pages, page_size, kv_heads, key_depth, value_depth, .. } = self;
        let (size, data, r#type) = (std::mem::size_of::<sys::nk_kv_pool_t>(), data.cast(), T::TYPE);
        sys::nk_kv_pool_t { size, data, pages, page_size, r#type, reserved: 0, kv_heads, key_depth, value_depth }
    }
}

/// Sequences of keys and values, held as `T` in a fixed number of pages. A call that fails changes no sequence.
///
/// ```
/// # use nkernels::*;
/// let shape = PagedShape { layers: 1, pages: 4, page_size: 16, kv_heads: 1, key_depth: 1, value_depth: 1 };
/// let mut cache = PagedCache::<Bf16>::new(shape)?;
/// let (sequence, rows) = (cache.add(), View::new(&[2f32, 4.0], 2, 1)?);
/// cache.append(&[(sequence, 2)], &rows, &rows, Options::new())?;
/// let result = Attend::new(1).run(&View::new(&[0f32], 1, 1)?, &cache.layer(0, &[sequence])?, Options::new())?;
/// assert_eq!(result.output.as_slice(), [3.0]);
/// # Ok::<(), Error>(())
/// ```
pub struct PagedCache<T, A: Allocator = Global> {
    shape: PagedShape,
    pools: Buffer<A>,
    ledger: Ledger,
    element: PhantomData<T>,
}

impl<T: Attention> PagedCache<T> {
    /// Allocates all the pages at once.
    pub fn new(shape: PagedShape) -> Result<Self> {
        Self::new_in(shape, Global)
    }
}

impl<T: Attention, A: Allocator> PagedCache<T, A> {
    /// Where the pages come from.
    pub fn allocator(&self) -> &A {
        &self.pools.allocator
    }

    /// [`new`](Self::new) with pages from `allocator`.
    pub fn new_in(shape: PagedShape, allocator: A) -> Result<Self> {
        let PagedShape { layers, pages, .. } = shape;
        let (pool, mut page_bytes) = (shape.describe::<T>(std::ptr::null_mut()), 0);
        // SAFETY: the call ignores the pool's data, and `page_bytes` is writable.
        check(unsafe { sys::nk_kv_page_bytes(&pool, &mut page_bytes) })?;
        let bytes = page_bytes.checked_mul(pages).and_then(|bytes| bytes.checked_mul(layers));
        let described = || format!("{layers} layers of {pages} pages of {page_bytes} bytes");
        match (bytes, i32::try_from(pages)) {
            (Some(0), _) => fail(Status::OutOfRange, format!("{} hold nothing", described())),
            (Some(bytes), Ok(_)) => {
                let pools = Buffer::zeroed(bytes, allocator)?;
                Ok(Self { shape, pools, ledger: Ledger::new(&pool, layers)?, element: PhantomData })
            }
            _ => fail(Status::SizeOverflow, format!("{} are too many", described())),
        }
    }

    /// What the cache was made with.
    pub fn shape(&self) -> PagedShape {
        self.shape
    }

    /// The pages that no sequence holds.
    pub fn free_pages(&self) -> usize {
        self.ledger.free_pages()
    }

    /// The tokens of a sequence.
    pub fn length(&self, sequence: Sequence) -> Result<usize> {
        self.ledger.length(sequence)
    }

    /// A new sequence, without tokens or pages.
    ///
    /// # Panics
    /// If the system refuses the few bytes that record it.
    pub fn add(&mut self) -> Sequence {
        self.ledger.add(None).expect("no memory for a sequence")
    }

    /// A new sequence with the same tokens, in the same pages. A partly filled one is copied when it is next written.
    pub fn fork(&mut self, sequence: Sequence) -> Result<Sequence> {
        self.ledger.add(Some(sequence))
    }

    /// Keeps the first `length` tokens, or all if there are fewer, and lets go of the pages after them.
    pub fn truncate(&mut self, sequence: Sequence, length: usize) -> Result<()> {
        self.ledger.keep(sequence, 0, length)
    }

    /// Lets go of the pages that lie wholly before `position`, behind a sliding window. The length and the positions
    /// stay. Attending to a released page, or truncating into one other than to 0, is [`Status::OutOfRange`].
    pub fn release_before(&mut self, sequence: Sequence, position: usize) -> Result<()> {
        self.ledger.keep(sequence, position, usize::MAX)
    }

    /// Ends a sequence, and lets go of its pages.
    pub fn free(&mut self, sequence: Sequence) -> Result<()> {
        self.ledger.remove(sequence)
    }

    /// Begins to add a number of tokens to each of some distinct sequences. Too few free pages is
    /// [`Status::BufferTooSmall`].
    pub fn step(&mut self, batch: &[(Sequence, usize)]) -> Result<Step<'_, T, A>> {
        let first = self.shape.describe::<T>(self.pools.bytes_mut().as_mut_ptr());
        // SAFETY: the pools of all layers are borrowed exclusively.
        let plan = unsafe { self.ledger.plan(&first, batch) }?;
        Ok(Step { stored: vec![false; self.shape.layers], cache: self, plan })
    }

    /// A whole [`step`](Self::step) of a cache of one layer.
    pub fn append(
        &mut self,
        batch: &[(Sequence, usize)],
        keys: &impl Rows<Element = impl Element>,
        values: &impl Rows<Element = impl Element>,
        options: Options,
    ) -> Result<()> {
        if self.shape.layers != 1 {
            return fail(Status::InvalidOption, format!("the cache has {} layers: use a step", self.shape.layers));
        }
        self.step(batch)?.append(0, keys, values, options)
    }

    /// One layer of some sequences, as the segments to [`Attend`](crate::Attend) to.
    pub fn layer(&self, layer: usize, sequences: &[Sequence]) -> Result<PagedLayer<'_, T>> {
        self.borrow_layer(layer, Cow::Owned(self.ledger.table(sequences)?), None)
    }

    fn borrow_layer<'a>(
        &'a self,
        layer: usize,
        table: Cow<'a, Table>,
        query_offsets: Option<&'a [u32]>,
    ) -> Result<PagedLayer<'a, T>> {
        let pool = &self.pools.bytes()[self.span(layer)?];
        Ok(PagedLayer { shape: self.shape, pool, table, query_offsets, element: PhantomData })
    }

    fn pool_to_write(&mut self, layer: usize) -> Result<sys::nk_kv_pool_t> {
        let span = self.span(layer)?;
        Ok(self.shape.describe::<T>(self.pools.bytes_mut()[span].as_mut_ptr()))
    }

    fn span(&self, layer: usize) -> Result<Range<usize>> {
        if layer >= self.shape.layers {
            return fail(Status::OutOfRange, format!("the layer is {layer}, but there are {}", self.shape.layers));
        }
        let bytes = self.pools.bytes().len() / self.shape.layers;
        Ok(layer * bytes..(layer + 1) * bytes)
    }
}

impl<T: Attention, A: Allocator> fmt::Debug for PagedCache<T, A> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let name = crate::info::type_name(T::TYPE);
        write!(formatter, "PagedCache<{name}>({:?}, {} pages free)", self.shape, self.free_pages())
    }
}

/// New tokens on their way into a [`PagedCache`], a layer at a time. The sequences grow when the last layer has been
/// appended. A step that is dropped before that changes nothing.
#[must_use]
pub struct Step<'a, T, A: Allocator = Global> {
    cache: &'a mut PagedCache<T, A>,
    plan: Plan,
    stored: Vec<bool>,
}

impl<T: Attention, A: Allocator> Step<'_, T, A> {
    /// Stores the new tokens of a layer, once: a row for each, in the order of the batch, converted to `T`.
    pub fn append(
        &mut self,
        layer: usize,
        keys: &impl Rows<Element = impl Element>,
        values: &impl Rows<Element = impl Element>,
        options: Options,
    ) -> Result<()> {
        let (pool, table) = (self.cache.pool_to_write(layer)?, self.plan.table.describe());
        if self.stored[layer] {
            return fail(Status::InvalidOption, format!("the step has appended to layer {layer} already"));
        }
        let (keys, values, offsets) = (keys.describe(), values.describe(), self.plan.token_offsets.as_ptr());
        // SAFETY: the pool is borrowed exclusively, the matrices are borrowed, and the offsets cover the table.
        options
            .whole()?
            .call(|options| unsafe { sys::nk_kv_append(&pool, &table, &keys, &values, offsets, options) })?;
        self.stored[layer] = true;
        if !self.stored.contains(&false) {
            self.cache.ledger.commit(&self.plan)?;
        }
        Ok(())
    }

    /// A layer that has been appended, to [`Attend`](crate::Attend) to, by default with a query for each new token.
    pub fn layer(&self, layer: usize) -> Result<PagedLayer<'_, T>> {
        if self.stored.get(layer) == Some(&false) {
            return fail(Status::InvalidOption, format!("the step has not appended to layer {layer} yet"));
        }
        self.cache.borrow_layer(layer, Cow::Borrowed(&self.plan.table), Some(&self.plan.token_offsets))
    }
}

/// One layer of a batch of sequences. The cache cannot change meanwhile:
/// ```compile_fail,E0502
/// # use nkernels::*;
/// fn stale(cache: &mut PagedCache<f32>, sequence: Sequence, queries: View<f32>) {
///     let layer = cache.layer(0, &[sequence]).unwrap();
///     cache.free(sequence);
///     Attend::new(1).run(&queries, &layer, Options::new());
/// }
/// ```
#[derive(Clone)]
pub struct PagedLayer<'a, T> {
    shape: PagedShape,
    pool: &'a [u8],
    table: Cow<'a, Table>,
    query_offsets: Option<&'a [u32]>,
    element: PhantomData<T>,
}

impl<T: Attention> KeyValues for PagedLayer<'_, T> {}
impl<T: Attention> DescribeCache for PagedLayer<'_, T> {
    fn describe_cache(&self) -> Cache<'_> {
        // Attention only reads the pool.
        let (pool, table) = (self.shape.describe::<T>(self.pool.as_ptr() as *mut u8), self.table.describe());
        let (segments, value_depth) = (table.sequences, pool.value_depth);
        Cache { place: Place::Pages(pool, table), segments, value_depth, query_offsets: self.query_offsets }
    }
}
