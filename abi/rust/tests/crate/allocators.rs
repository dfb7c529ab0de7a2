//! Owned packs and results allocate only when they must, give every block back, and survive a refusal.

use crate::reference::*;
use nkernels::*;
use std::alloc::Layout;
use std::cell::{Cell, RefCell};
use std::ptr::NonNull;

/// Counts its blocks, and refuses all after the first `limit`.
struct Counting {
    limit: usize,
    given: Cell<usize>,
    live: RefCell<Vec<(NonNull<u8>, Layout)>>,
}

impl Counting {
    fn up_to(limit: usize) -> Self {
        Self { limit, given: Cell::new(0), live: RefCell::default() }
    }
}

unsafe impl Allocator for Counting {
    fn allocate(&self, layout: Layout) -> Option<NonNull<u8>> {
        if self.given.get() == self.limit {
            return None;
        }
        let block = Global.allocate(layout)?;
        self.given.set(self.given.get() + 1);
        self.live.borrow_mut().push((block, layout));
        Some(block)
    }

    unsafe fn deallocate(&self, block: NonNull<u8>, layout: Layout) {
        let mut live = self.live.borrow_mut();
        let index = live.iter().position(|&entry| entry == (block, layout)).expect("a block that was given out");
        live.remove(index);
        Global.deallocate(block, layout);
    }
}

#[test]
fn allocations_are_reused_and_returned() -> Result<()> {
    let (allocator, source) = (Counting::up_to(usize::MAX), sample::<f32>(1, 50, 9));
    let mut packed = DotsPackedMatrix::new_in(&source, Options::new(), &allocator)?;
    let address = packed.as_ptr();
    assert_eq!(address as usize % 64, 0);
    packed.clear();
    assert_eq!((packed.shape(), packed.capacity()), ((0, 9), 50));
    packed.reserve(50)?;
    packed.pack_into(&sample::<f32>(2, 10, 4), Options::new())?;
    packed.pack_into(&source, Options::new())?;
    assert_eq!((packed.as_ptr(), allocator.given.get()), (address, 1));

    packed.reserve(100)?;
    assert_eq!((packed.capacity(), allocator.given.get(), allocator.live.borrow().len()), (150, 2, 1));
    let copy = packed.try_clone()?;
    drop(packed);
    assert_eq!(convert::<f32>(&copy, Options::new())?, source);
    drop(copy);
    assert_eq!((allocator.given.get(), allocator.live.borrow().len()), (3, 0));
    Ok(())
}

#[test]
fn appending_allocates_a_logarithmic_number_of_times() -> Result<()> {
    let (allocator, row) = (Counting::up_to(10), sample::<u8>(1, 1, 9));
    let mut packed = DotsPackedMatrix::<u8, _>::empty_in(9, &allocator)?;
    (0..1000).try_for_each(|_| packed.append(&row, Options::new()))?;
    assert_eq!(packed.shape(), (1000, 9));
    Ok(())
}

#[test]
fn a_refusal_is_an_error_that_changes_nothing() -> Result<()> {
    let (allocator, source, larger) = (Counting::up_to(1), sample::<f32>(1, 16, 9), sample::<f32>(2, 99, 9));
    let mut packed = DotsPackedMatrix::new_in(&source, Options::new(), &allocator)?;
    let bytes = packed.as_bytes().to_vec();
    let refusals = [
        status(packed.reserve(1)),
        status(packed.append(&source, Options::new())),
        status(packed.pack_into(&larger, Options::new())),
        status(packed.try_clone()),
        status(DotsPackedMatrix::<f32, _>::empty_in(9, &allocator)),
        status(DotsPackedMatrix::new_transposed_in(&source.view(), Options::new(), &allocator)),
        status(DotsPackedMatrix::<f32, _>::from_bytes_in(&bytes, Verify::Structure, Options::new(), &allocator)),
    ];
    assert_eq!(refusals, [Status::OutOfMemory; 7]);
    assert_eq!(status(packed.reserve(usize::MAX)), Status::SizeOverflow);
    assert_eq!(packed.as_bytes(), bytes);
    drop(packed);
    assert!(allocator.live.borrow().is_empty());
    Ok(())
}

#[test]
fn an_attention_pack_reuses_its_room_and_survives_a_refusal() -> Result<()> {
    let (allocator, rows) = (Counting::up_to(2), sample::<F16>(1, 400, 8));
    let (few, slots) = (rows.view().row_range(..5)?, Slots::equal(1));
    let mut packed = AttentionPackedMatrix::new_in(&few, &few, 2, slots, Options::new(), &allocator)?;
    let (bytes, room) = (packed.as_bytes().to_vec(), AttentionShape { tokens: 200, ..packed.shape() });
    packed.reserve(room)?;
    packed.reserve(packed.shape())?;
    assert_eq!((packed.as_bytes(), packed.capacity()), (&bytes[..], AttentionPackedRef::<F16>::pack_size(room)?));
    assert_eq!(status(packed.pack_into(&rows, &rows, 2, slots, Options::new())), Status::OutOfMemory);
    assert_eq!(packed.as_bytes(), bytes);
    packed.pack_into(&rows, &rows, 2, slots.lengths(&[200]), Options::new())?;
    assert_eq!(packed.shape(), room);

    let shape = PagedShape { layers: 1, pages: 1, page_size: 16, kv_heads: 1, key_depth: 1, value_depth: 1 };
    assert_eq!(status(PagedCache::<f32, _>::new_in(shape, &allocator)), Status::OutOfMemory);
    drop(packed);
    assert!(allocator.live.borrow().is_empty());
    Ok(())
}

#[test]
fn an_empty_attention_pack_allocates_nothing_until_it_grows() -> Result<()> {
    let (allocator, rows) = (Counting::up_to(usize::MAX), sample::<F16>(1, 5, 8));
    let mut packed = Box::new(AttentionPackedMatrix::<F16, _>::empty_in(&allocator)?);
    packed.clear()?;
    packed.seal(Options::new())?;
    packed.verify(Verify::Full, Options::new())?;
    assert_eq!((packed.tokens(), packed.lengths()?, allocator.given.get()), (0, vec![], 0));

    let expected = AttentionPackedMatrix::new(&rows, &rows, 2, Slots::equal(1), Options::new())?;
    packed.reserve(expected.shape())?;
    packed.verify(Verify::Full, Options::new())?;
    packed.pack_into(&rows, &rows, 2, Slots::equal(1), Options::new())?;
    assert_eq!((packed.as_bytes(), allocator.given.get()), (expected.as_bytes(), 1));
    drop(packed);
    assert!(allocator.live.borrow().is_empty());
    assert_eq!(AttentionPackedMatrix::<i8>::empty()?.shape().segments, 0);
    Ok(())
}

#[test]
fn results_come_from_the_allocator_of_an_operand() -> Result<()> {
    let (counting, x, source) = (Counting::up_to(usize::MAX), sample::<i8>(1, 2, 8), sample::<i8>(2, 6, 8));
    let packed = DotsPackedMatrix::new_in(&source, Options::new(), &counting)?;
    let cache = AttentionPackedMatrix::new(&source, &source, 1, Slots::equal(1), Options::new())?;
    let (allocator, options, search) = (packed.allocator(), Options::new, Search::new(Dot));
    let (ids, candidates) = (View::new(&[1, 0], 2, 1)?, View::new(&[5i64, 0], 2, 1)?);
    macro_rules! same {
        ($found:expr, $expected:expr) => {
            let (before, found) = (counting.given.get(), $found);
            assert_eq!(found.as_slice(), $expected.as_slice());
            assert!(counting.given.get() > before);
        };
    }
    same!(dots_in(&x, &packed, options(), allocator)?, dots(&x, &packed, options())?);
    same!(symmetric_in(Angular, &packed, options(), allocator)?, symmetric(Angular, &packed, options())?);
    same!(convert_in::<i8, _>(&packed, options(), allocator)?, source);
    same!(gather_rows_in::<i8, _>(&packed, &[0, 1, 2, 3, 4, 5], options(), allocator)?, source);
    same!(search.run_in(&x, &packed, 3, options(), allocator)?.ids, search.run(&x, &packed, 3, options())?.ids);
    same!(
        score_candidates_in(Dot, &x, &packed, &candidates, options(), allocator)?,
        score_candidates(Dot, &x, &packed, &candidates, options())?
    );
    let (queries, documents) = ((&x, &[0, 2][..]), (&packed, &[0, 1, 6][..]));
    let expected: Matrix<f32> = maxsim(queries, documents, options())?;
    same!(maxsim_in::<f32, _, _, _>(queries, documents, options(), allocator)?, expected);
    let (layer, attend, routing) = (Matmul::new(), Attend::new(1), Routing::new(ids));
    same!(layer.run_in(&x, &packed, options(), allocator)?, layer.run(&x, &packed, options())?);
    same!(
        layer.run_grouped_in(&x, &packed, 3, routing, options(), allocator)?,
        layer.run_grouped(&x, &packed, 3, routing, options())?
    );
    same!(attend.run_in(&x, &cache, options(), allocator)?.output, attend.run(&x, &cache, options())?.output);
    let scaling = Requantization::new(&[0.01]);
    same!(
        q_matmul_in::<i8, _>(&x, &packed, scaling, options(), allocator)?,
        q_matmul::<i8>(&x, &packed, scaling, options())?
    );
    Ok(())
}

#[test]
fn a_matrix_gives_its_memory_back_and_survives_a_refusal() -> Result<()> {
    let allocator = Counting::up_to(3);
    let matrix = Matrix::<f64, _>::zeros_in(2, 3, &allocator)?;
    assert_eq!(Matrix::<f64, _>::zeros_in(0, 3, &allocator)?.clone().shape(), (0, 3));
    assert_eq!((&matrix.clone(), allocator.given.get()), (&matrix, 2));
    assert_eq!(status(Neighbors::<f32, _>::zeros_in(1, 1, matrix.allocator())), Status::OutOfMemory);
    drop(matrix);
    assert_eq!((allocator.given.get(), allocator.live.borrow().len()), (3, 0));

    let mut units = Vec::with_capacity(9);
    units.extend([1u8, 2]);
    let address = units.as_ptr();
    let units = Matrix::from_vec(units, 1, 2)?.into_vec();
    assert_eq!((units.as_ptr(), units.capacity(), &units[..]), (address, 9, &[1, 2][..]));
    Ok(())
}
