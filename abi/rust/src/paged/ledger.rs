//! Which pages make each sequence, and how many sequences hold each page. It never touches a page's bytes.
//!
//! Growth is planned first and committed later, so a plan that fails or is dropped changes nothing.

use crate::error::{fail, Result, Status};
use crate::sys;
use std::collections::{HashMap, HashSet};

/// Names a sequence of the cache that made it. Once it is freed, using it is [`Status::OutOfRange`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Sequence(u64);

#[derive(Clone, Debug, Default)]
struct Entry {
    length: u32,
    pages: Vec<i32>,
}

/// The page table of a batch. `page_ids` has a row of `width` for each length, padded with -1.
#[derive(Clone, Debug)]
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
    sequences: Vec<Sequence>,
    pub(super) table: Table,
    pub(super) token_offsets: Vec<u32>,
    /// The sources and targets of the shared pages to copy first.
    pub(super) copies: Vec<(i32, i32)>,
    /// How many pages it takes from the end of the free list.
    taken: usize,
}

#[derive(Debug)]
pub(super) struct Ledger {
    page_size: usize,
    holders: Vec<usize>,
    free: Vec<i32>,
    entries: HashMap<Sequence, Entry>,
    next: u64,
}

impl Ledger {
    pub(super) fn new(pages: i32, page_size: usize) -> Self {
        let free: Vec<i32> = (0..pages).rev().collect();
        Self { page_size, holders: vec![0; free.len()], free, entries: HashMap::new(), next: 0 }
    }

    pub(super) fn free_pages(&self) -> usize {
        self.free.len()
    }

    pub(super) fn length(&self, sequence: Sequence) -> Result<usize> {
        Ok(self.entry(sequence)?.length as usize)
    }

    pub(super) fn add(&mut self) -> Sequence {
        self.insert(Entry::default())
    }

    pub(super) fn fork(&mut self, sequence: Sequence) -> Result<Sequence> {
        let entry = self.entry(sequence)?.clone();
        entry.pages.iter().for_each(|&page| self.holders[page as usize] += 1);
        Ok(self.insert(entry))
    }

    pub(super) fn truncate(&mut self, sequence: Sequence, length: usize) -> Result<()> {
        let length = length.min(self.length(sequence)?);
        let kept = self.pages_for(length as u32);
        let entry = self.entries.get_mut(&sequence).expect("the sequence has a length");
        entry.length = length as u32;
        entry.pages.split_off(kept).into_iter().for_each(|page| self.release(page));
        Ok(())
    }

    pub(super) fn remove(&mut self, sequence: Sequence) -> Result<()> {
        self.truncate(sequence, 0)?;
        self.entries.remove(&sequence);
        Ok(())
    }

    pub(super) fn table(&self, sequences: &[Sequence]) -> Result<Table> {
        let lengths = sequences.iter().map(|&sequence| Ok(self.entry(sequence)?.length)).collect::<Result<_>>()?;
        Ok(self.table_with_room(sequences, lengths))
    }

    pub(super) fn plan(&self, batch: &[(Sequence, usize)]) -> Result<Plan> {
        let (mut lengths, mut token_offsets, mut seen) = (Vec::new(), vec![0], HashSet::new());
        for &(sequence, tokens) in batch {
            lengths.push(add_tokens(self.entry(sequence)?.length, tokens)?);
            token_offsets.push(add_tokens(token_offsets[token_offsets.len() - 1], tokens)?);
            if !seen.insert(sequence) {
                return fail(Status::Overlap, format!("the batch names {sequence:?} twice"));
            }
        }
        let kept = self.pages_kept(batch);
        let taken = lengths.iter().zip(&kept).map(|(&length, kept)| self.pages_for(length) - kept).sum();
        if taken > self.free.len() {
            let message = format!("the batch needs {taken} more pages, but {} are free", self.free.len());
            return fail(Status::BufferTooSmall, message);
        }
        let sequences: Vec<Sequence> = batch.iter().map(|&(sequence, _)| sequence).collect();
        let (mut table, mut copies) = (self.table_with_room(&sequences, lengths), Vec::new());
        let mut spare = self.free.iter().rev();
        for (row, kept) in kept.into_iter().enumerate() {
            let pages = &mut table.page_ids[row * table.width..][kept..self.pages_for(table.lengths[row])];
            for (page, &fresh) in pages.iter_mut().zip(&mut spare) {
                if *page >= 0 {
                    copies.push((*page, fresh));
                }
                *page = fresh;
            }
        }
        Ok(Plan { sequences, table, token_offsets, copies, taken })
    }

    pub(super) fn commit(&mut self, plan: &Plan) {
        for page in self.free.split_off(self.free.len() - plan.taken) {
            self.holders[page as usize] = 1;
        }
        plan.copies.iter().for_each(|&(source, _)| self.release(source));
        for (row, (sequence, &length)) in plan.sequences.iter().zip(&plan.table.lengths).enumerate() {
            let pages = plan.table.page_ids[row * plan.table.width..][..self.pages_for(length)].to_vec();
            self.entries.insert(*sequence, Entry { length, pages });
        }
    }

    /// How many of its pages each sequence keeps: all, unless it must copy a partly filled last one to write to it.
    ///
    /// When all the holders of a page grow at once, the last need not copy it, provided that its new tokens overwrite
    /// none that the others would still hold if the plan were dropped.
    fn pages_kept(&self, batch: &[(Sequence, usize)]) -> Vec<usize> {
        let mut leavers: HashMap<i32, (usize, u32)> = HashMap::new();
        let kept = |(sequence, tokens): &(Sequence, usize)| {
            let Entry { length, pages } = &self.entries[sequence];
            if *tokens == 0 || *length as usize % self.page_size == 0 {
                return pages.len();
            }
            let last = pages[pages.len() - 1];
            let (count, longest) = leavers.entry(last).or_default();
            *count += 1;
            *longest = *length.max(longest);
            pages.len() - usize::from(*count < self.holders[last as usize] || length < longest)
        };
        batch.iter().map(kept).collect()
    }

    /// The pages that the sequences have now, in rows that are wide enough for `lengths`.
    fn table_with_room(&self, sequences: &[Sequence], lengths: Vec<u32>) -> Table {
        let width = self.pages_for(lengths.iter().copied().max().unwrap_or(0));
        let mut page_ids = Vec::new();
        for sequence in sequences {
            let end = page_ids.len() + width;
            page_ids.extend_from_slice(&self.entries[sequence].pages);
            page_ids.resize(end, -1);
        }
        Table { lengths, page_ids, width }
    }

    fn pages_for(&self, length: u32) -> usize {
        length as usize / self.page_size + usize::from(length as usize % self.page_size != 0)
    }

    fn entry(&self, sequence: Sequence) -> Result<&Entry> {
        self.entries
            .get(&sequence)
            .map_or_else(|| fail(Status::OutOfRange, format!("the cache has no {sequence:?}")), Ok)
    }

    fn insert(&mut self, entry: Entry) -> Sequence {
        let sequence = Sequence(self.next);
        self.next += 1;
        self.entries.insert(sequence, entry);
        sequence
    }

    fn release(&mut self, page: i32) {
        self.holders[page as usize] -= 1;
        if self.holders[page as usize] == 0 {
            self.free.push(page);
        }
    }
}

fn add_tokens(count: u32, tokens: usize) -> Result<u32> {
    match u32::try_from(tokens).ok().and_then(|tokens| count.checked_add(tokens)) {
        Some(sum) => Ok(sum),
        None => fail(Status::SizeOverflow, format!("{count} and {tokens} more tokens overflow 32 bits")),
    }
}
