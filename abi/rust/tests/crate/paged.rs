//! The paged cache against plain lists of tokens, which are packed afresh: the two must give the same bits.

use crate::reference::*;
use nkernels::*;

const SHAPE: PagedShape = PagedShape { layers: 2, pages: 12, page_size: 16, kv_heads: 2, key_depth: 4, value_depth: 3 };

/// The keys, values and queries of some tokens in a layer. A token is the seed of its rows.
fn rows(tokens: &[u64], layer: usize) -> [Matrix<f32>; 3] {
    [8, 6, 16].map(|columns| {
        let row = |token| sample::<f32>(token * 64 + (columns * 2 + layer) as u64, 1, columns).into_vec();
        Matrix::from_vec(tokens.iter().flat_map(row).collect(), tokens.len(), columns).unwrap()
    })
}

fn offsets(lengths: impl Iterator<Item = usize>) -> Vec<u32> {
    lengths.fold(vec![0], |mut offsets, length| {
        offsets.push(offsets[offsets.len() - 1] + length as u32);
        offsets
    })
}

fn packed<T: Attention>(lists: &[Vec<u64>], layer: usize) -> Result<AttentionPackedMatrix<T>> {
    let ([keys, values, _], offsets) = (rows(&lists.concat(), layer), offsets(lists.iter().map(Vec::len)));
    AttentionPackedMatrix::converted(&keys, &values, 2, Slots::offsets(&offsets), Options::new())
}

/// A cache, beside the tokens that each of its sequences should hold.
struct Model<T> {
    cache: PagedCache<T>,
    sequences: Vec<Sequence>,
    lists: Vec<Vec<u64>>,
    tokens: u64,
}

impl<T: Attention> Model<T> {
    fn new(pages: usize) -> Self {
        let mut cache = PagedCache::new(PagedShape { pages, ..SHAPE }).unwrap();
        Self { sequences: vec![cache.add()], cache, lists: vec![vec![]], tokens: 0 }
    }

    fn fork(&mut self, index: usize) {
        self.sequences.push(self.cache.fork(self.sequences[index]).unwrap());
        self.lists.push(self.lists[index].clone());
    }

    fn truncate(&mut self, index: usize, length: usize) {
        self.cache.truncate(self.sequences[index], length).unwrap();
        self.lists[index].truncate(length);
    }

    /// Gives sequence `i` `counts[i]` new tokens, and drops the step after `layers` layers.
    fn step(&mut self, counts: &[usize], layers: usize) -> Result<()> {
        let (mut grown, first) = (self.lists.clone(), self.tokens);
        for (list, &count) in grown.iter_mut().zip(counts) {
            list.extend(self.tokens..self.tokens + count as u64);
            self.tokens += count as u64;
        }
        let batch: Vec<_> = self.sequences.iter().copied().zip(counts.iter().copied()).collect();
        let (mut step, causal) = (self.cache.step(&batch)?, Attend::new(4).causal());
        for layer in 0..layers {
            let [keys, values, queries] = rows(&Vec::from_iter(first..self.tokens), layer);
            step.append(layer, &keys, &values, Options::new()).unwrap();
            let (pack, offsets) = (packed::<T>(&grown, layer)?, offsets(counts.iter().copied()));
            let expected = causal.query_offsets(&offsets).run(&queries, &pack, Options::new()).unwrap();
            assert_eq!(causal.run(&queries, &step.layer(layer)?, Options::new()), Ok(expected));
        }
        if layers == SHAPE.layers {
            self.lists = grown;
        }
        Ok(())
    }

    fn check(&self) -> Result<()> {
        let (queries, attend) = (sample::<f32>(0, self.lists.len(), 16), Attend::new(4));
        for layer in 0..SHAPE.layers {
            let found = attend.run(&queries, &self.cache.layer(layer, &self.sequences)?, Options::new())?;
            assert_eq!(found, attend.run(&queries, &packed::<T>(&self.lists, layer)?, Options::new())?);
        }
        for (&sequence, list) in self.sequences.iter().zip(&self.lists) {
            assert_eq!(self.cache.length(sequence)?, list.len());
        }
        Ok(())
    }
}

fn random_history<T: Attention>(seed: u64) -> Result<()> {
    let (mut model, mut random, mut refusals) = (Model::<T>::new(SHAPE.pages), Random(seed), 0);
    let mut below = |limit: usize| random.bits() as usize % limit;
    for _ in 0..150 {
        let (count, free) = (model.lists.len(), model.cache.free_pages());
        match below(8) {
            0 | 1 if count < 5 => model.fork(below(count)),
            2 => model.truncate(below(count), below(40)),
            3 if count > 1 => {
                let index = below(count);
                model.lists.swap_remove(index);
                model.cache.free(model.sequences.swap_remove(index))?;
            }
            _ => {
                let counts: Vec<usize> = (0..count).map(|_| [0, 1, 1, 5, 16, 23][below(6)]).collect();
                if let Err(error) = model.step(&counts, below(4).clamp(1, 2)) {
                    assert_eq!((error.status(), model.cache.free_pages()), (Status::BufferTooSmall, free));
                    refusals += 1;
                }
            }
        }
        model.check()?;
    }
    model.sequences.iter().try_for_each(|&sequence| model.cache.free(sequence))?;
    assert_eq!(model.cache.free_pages(), SHAPE.pages);
    assert!(refusals > 0, "the pool was never full");
    Ok(())
}

#[test]
fn any_history_gives_the_bits_of_a_pack() -> Result<()> {
    random_history::<Bf16>(1)?;
    random_history::<i8>(2)
}

#[test]
fn forks_share_pages_until_they_write() -> Result<()> {
    let mut model = Model::<f32>::new(3);
    model.step(&[20], 2)?;
    model.fork(0);
    model.fork(0);
    assert_eq!(status(model.step(&[1, 1, 1], 2)), Status::BufferTooSmall);
    model.truncate(2, 16);
    assert_eq!(model.cache.free_pages(), 1);

    // Writing in place, the shorter holder would spoil the longer one's tokens if the step were dropped.
    model.truncate(1, 18);
    assert_eq!(status(model.step(&[1, 1, 0], 1)), Status::BufferTooSmall);
    model.truncate(0, 18);
    model.step(&[1, 1, 0], 2)?;
    model.step(&[3, 2, 0], 2)?;
    assert_eq!(model.cache.free_pages(), 0);
    model.check()
}

#[test]
fn a_window_runs_in_the_pages_that_it_releases() -> Result<()> {
    let mut cache = PagedCache::<Bf16>::new(PagedShape { layers: 1, pages: 2, ..SHAPE })?;
    let (sequence, window) = (cache.add(), Attend::new(4).window(9, 0));
    for token in 0..64u64 {
        let ([keys, values, queries], whole) = (rows(&[token], 0), packed::<Bf16>(&[Vec::from_iter(0..=token)], 0)?);
        cache.release_before(sequence, token.saturating_sub(9) as usize)?;
        cache.append(&[(sequence, 1)], &keys, &values, Options::new())?;
        let found = window.run(&queries, &cache.layer(0, &[sequence])?, Options::new())?;
        assert_eq!(found, window.run(&queries, &whole, Options::new())?);
    }
    let (fork, queries) = (cache.fork(sequence)?, sample::<f32>(0, 1, 16));
    assert_eq!(status(Attend::new(4).run(&queries, &cache.layer(0, &[fork])?, Options::new())), Status::OutOfRange);
    assert_eq!(status(cache.truncate(fork, 47)), Status::OutOfRange);
    assert_eq!((cache.length(fork)?, cache.free_pages()), (64, 1));
    Ok(())
}

#[test]
fn misuse_is_an_error_that_changes_nothing() -> Result<()> {
    let (mut model, [keys, values, _]) = (Model::<F16>::new(2), rows(&[1, 2], 0));
    let (cache, sequence) = (&mut model.cache, model.sequences[0]);
    let freed = cache.add();
    cache.free(freed)?;
    assert_ne!(cache.add(), freed);
    let strays = [status(cache.free(freed)), status(cache.fork(freed)), status(cache.step(&[(freed, 1)]))];
    assert_eq!(strays, [Status::OutOfRange; 3]);
    assert_eq!(status(cache.layer(2, &[sequence])), Status::OutOfRange);
    assert_eq!(status(cache.step(&[(sequence, 1), (sequence, 1)])), Status::Overlap);
    assert_eq!(status(cache.step(&[(sequence, usize::MAX)])), Status::SizeOverflow);
    assert_eq!(status(cache.append(&[(sequence, 2)], &keys, &values, Options::new())), Status::InvalidOption);

    let mut step = cache.step(&[(sequence, 2)])?;
    assert_eq!(status(step.layer(0)), Status::InvalidOption);
    assert_eq!(status(step.append(2, &keys, &values, Options::new())), Status::OutOfRange);
    assert_eq!(status(step.append(0, &values, &keys, Options::new())), Status::ShapeMismatch);
    assert!(step.append(0, &keys.view().row_range(..1)?, &values.view().row_range(..1)?, Options::new()).is_err());
    assert_eq!(status(step.append(0, &keys, &values, Options::new().part(0, 2))), Status::InvalidOption);
    step.append(0, &keys, &values, Options::new())?;
    assert_eq!(status(step.append(0, &keys, &values, Options::new())), Status::InvalidOption);
    assert_eq!(model.cache.free_pages(), 2);

    assert_eq!(status(PagedCache::<f32>::new(PagedShape { layers: 0, ..SHAPE })), Status::OutOfRange);
    assert_eq!(status(PagedCache::<f32>::new(PagedShape { layers: usize::MAX, ..SHAPE })), Status::SizeOverflow);
    assert!(PagedCache::<f32>::new(PagedShape { page_size: 0, ..SHAPE }).is_err());
    model.check()
}
