//! Owned packs allocate only when they must, give every block back, and survive a refusal.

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
