//! The owner of the library's ledger, which says what pages make each sequence.

use crate::error::{check, fail, Result, Status};
use crate::sys;
use std::ptr::{null, null_mut};

/// Names a sequence of the cache that made it. Once it is freed, using it is [`Status::OutOfRange`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[repr(transparent)]
pub struct Sequence(sys::nk_kv_sequence_t);

/// The page table of a batch. `page_ids` has a row of `width` for each length, padded with -1.
#[derive(Clone, Debug, Default)]
pub(super) struct Table {
    lengths: Vec<u32>,
    page_ids: Vec<i32>,
    width: usize,
}

impl Table {
    pub(super) fn describe(&self) -> sys::nk_kv_table_t {
        sys::nk_kv_table_t {
            size: std::mem::size_of::<sys::nk_kv_table_t>(),
            sequences: self.lengths.len(),
            lengths: self.lengths.as_ptr(),
            page_ids: self.page_ids.as_ptr(),
            pages_per_sequence: self.width,
        }
    }
}

/// A batch as it will be once its new tokens are stored. It holds until the ledger changes.
#[derive(Debug)]
pub(super) struct Plan {
    pub(super) table: Table,
    pub(super) token_offsets: Vec<u32>,
    name: sys::nk_kv_plan_t,
}

#[derive(Debug)]
pub(super) struct Ledger {
    raw: *mut sys::nk_kv_ledger_t,
    page_size: usize,
}

// SAFETY: a ledger belongs to no thread, and only the calls that take it as const are made through `&self`.
unsafe impl Send for Ledger {}
unsafe impl Sync for Ledger {}

impl Ledger {
    pub(super) fn new(pool: &sys::nk_kv_pool_t, layers: usize) -> Result<Self> {
        let mut raw = null_mut();
        // SAFETY: the call ignores the pool's data, and `raw` is writable.
        check(unsafe { sys::nk_kv_ledger_create(pool, layers, &mut raw, null()) })?;
        Ok(Self { raw, page_size: pool.page_size })
    }

    pub(super) fn free_pages(&self) -> usize {
        // SAFETY: the ledger lives.
        unsafe { sys::nk_kv_ledger_free_pages(self.raw) }
    }

    pub(super) fn length(&self, sequence: Sequence) -> Result<usize> {
        let mut length = 0;
        // SAFETY: there is one sequence, and room for one length.
        check(unsafe { sys::nk_kv_ledger_table(self.raw, 0, &sequence.0, 1, &mut length, null_mut(), 0, null()) })?;
        Ok(length as usize)
    }

    pub(super) fn add(&mut self, parent: Option<Sequence>) -> Result<Sequence> {
        let (parent, mut added) = (parent.as_ref().map_or(null(), |parent| &parent.0), 0);
        // SAFETY: the ledger is borrowed exclusively, `parent` is null or readable, and `added` is writable.
        check(unsafe { sys::nk_kv_ledger_add(self.raw, parent, &mut added, null()) })?;
        Ok(Sequence(added))
    }

    pub(super) fn keep(&mut self, sequence: Sequence, first: usize, end: usize) -> Result<()> {
        // SAFETY: the ledger is borrowed exclusively.
        check(unsafe { sys::nk_kv_ledger_keep(self.raw, sequence.0, first, end, null()) })
    }

    pub(super) fn remove(&mut self, sequence: Sequence) -> Result<()> {
        // SAFETY: the ledger is borrowed exclusively.
        check(unsafe { sys::nk_kv_ledger_remove(self.raw, sequence.0, null()) })
    }

    /// Steps keep the layers equally long, so one table serves them all.
    pub(super) fn table(&self, sequences: &[Sequence]) -> Result<Table> {
        let longest = sequences.iter().try_fold(0, |longest, &each| self.length(each).map(|own| own.max(longest)))?;
        let (count, width) = (sequences.len(), (longest + self.page_size - 1) / self.page_size);
        let mut table = Table { lengths: vec![0; count], page_ids: vec![0; count * width], width };
        let (ids, lengths, pages) =
            (sequences.as_ptr().cast(), table.lengths.as_mut_ptr(), table.page_ids.as_mut_ptr());
        // SAFETY: a `Sequence` is its id, and the arrays have the lengths that the call is told.
        check(unsafe { sys::nk_kv_ledger_table(self.raw, 0, ids, count, lengths, pages, width, null()) })?;
        Ok(table)
    }

    /// # Safety
    /// `pool` is that of layer 0, and its data may be written to the end of the last layer.
    pub(super) unsafe fn plan(&mut self, pool: &sys::nk_kv_pool_t, batch: &[(Sequence, usize)]) -> Result<Plan> {
        let (ids, mut token_offsets): (Vec<_>, _) = (batch.iter().map(|(sequence, _)| sequence.0).collect(), vec![0]);
        for (index, &(_, tokens)) in batch.iter().enumerate() {
            token_offsets.push(add_tokens(token_offsets[index], tokens)?);
        }
        let (count, offsets, mut planned) = (ids.len(), token_offsets.as_ptr(), Table::default().describe());
        let mut name = 0;
        // SAFETY: the caller's promise, and the offsets cover the sequences.
        check(unsafe {
            sys::nk_kv_ledger_plan(self.raw, pool, ids.as_ptr(), count, offsets, &mut planned, &mut name, null())
        })?;
        let width = planned.pages_per_sequence;
        // SAFETY: the ledger's arrays have these lengths, and last until it plans again.
        let (lengths, page_ids) = unsafe { (copied(planned.lengths, count), copied(planned.page_ids, count * width)) };
        Ok(Plan { table: Table { lengths, page_ids, width }, token_offsets, name })
    }

    pub(super) fn commit(&mut self, plan: &Plan) -> Result<()> {
        // SAFETY: the ledger is borrowed exclusively.
        check(unsafe { sys::nk_kv_ledger_commit(self.raw, plan.name, null()) })
    }
}

impl Drop for Ledger {
    fn drop(&mut self) {
        // SAFETY: this is the only owner.
        unsafe { sys::nk_kv_ledger_destroy(self.raw) }
    }
}

/// # Safety
/// `array` has `count` aligned entries. It may be null if that is none.
unsafe fn copied<T: Copy>(array: *const T, count: usize) -> Vec<T> {
    // SAFETY: the caller's promise.
    (0..count).map(|index| unsafe { *array.add(index) }).collect()
}

fn add_tokens(count: u32, tokens: usize) -> Result<u32> {
    match u32::try_from(tokens).ok().and_then(|tokens| count.checked_add(tokens)) {
        Some(sum) => Ok(sum),
        None => fail(Status::SizeOverflow, format!("{count} and {tokens} more tokens overflow 32 bits")),
    }
}
