//! Layouts against index formulas written out. Each element of a buffer holds its own address.

use crate::reference::{pack, status};
use nkernels::*;

fn addresses(layout: &Layout) -> Vec<i32> {
    (0..layout.elements().unwrap() as i32).collect()
}

fn gathered(region: Region, buffer: &[i32]) -> Vec<i32> {
    region.gather(buffer, 1, Options::new()).unwrap().into_vec()
}

fn grid(rows: i32, columns: i32, value: impl Fn(i32, i32) -> i32) -> Vec<i32> {
    (0..rows * columns).map(|at| value(at / columns, at % columns)).collect()
}

#[track_caller]
fn misfit<T>(result: Result<T>) -> (usize, Reason) {
    let error = result.err().expect("the answer should have been no");
    assert_eq!(error.status(), Status::Misfit);
    error.misfit().map(|Misfit { dimension, reason }| (dimension, reason)).unwrap()
}

#[test]
fn every_storage_is_gathered() -> Result<()> {
    let plain = Layout::row_major(&[4, 6])?;
    let check = |layout: Layout, address: fn(i32, i32) -> i32| {
        let expected = grid(4, 6, |i, j| if i < 3 && j > 0 { address(i + 1, j - 1) } else { -1 });
        assert_eq!(gathered(layout.region(&[4, 6]).origin(&[1, -1]).fill(-1.0), &addresses(&layout)), expected);
    };
    check(plain.clone(), |i, j| 6 * i + j);
    check(plain.clone().strided(&[-1, 5], 3)?, |i, j| 3 - i + 5 * j);
    check(plain.clone().split(0, 2)?, |i, j| i / 2 * 12 + 2 * j + i % 2);
    check(plain.partitioned(&Partitioning::new(&[(1, 3)], &[0, 1])?, 7)?, |i, j| 7 + j % 3 + 3 * i + j / 3 * 12);
    Ok(())
}

#[test]
fn terms_are_bound_at_the_call() -> Result<()> {
    let bound = |binding, limit| Term::Bound { binding, limit };
    let ring = Dimension::new(7).scale(0, bound(0, 4)).scale(1, 1).offset(bound(1, 0)).divisor(bound(2, 2));
    let layout = Layout::new(2)?.dimension(&ring.wrapping())?;
    let (region, buffer) = (layout.region(&[5, 4]), addresses(&layout));
    let expected = grid(5, 4, |i, j| (3 * i + j - 5).div_euclid(2).rem_euclid(7));
    assert_eq!(gathered(region.bindings(&[3, -5, 2]), &buffer), expected);
    for bindings in [&[3, -5][..], &[5, 0, 2], &[3, 0, 1]] {
        assert_eq!(status(region.bindings(bindings).gather::<i32>(&buffer, 1, Options::new())), Status::OutOfRange);
    }
    Ok(())
}

#[test]
fn pages_are_read_and_written_through_a_table() -> Result<()> {
    const TABLE: [i32; 4] = [4, 0, 1, 3];
    let layout = Layout::row_major(&[2, 6])?.paged(0, 1, 4, 5)?;
    assert_eq!((layout.axes(), layout.stored_extents()), (2, vec![5, 4]));
    let (region, mut buffer) = (layout.region(&[2, 6]), vec![0; 20]);
    let expected = grid(2, 6, |b, s| TABLE[(2 * b + s / 4) as usize] * 4 + s % 4);
    assert_eq!(gathered(region.page_table(&TABLE, 2), &addresses(&layout)), expected);

    let source = View::new(&expected, 2, 6)?;
    let mut scatter = |region: Region| region.scatter(&source, &mut buffer, Options::new());
    scatter(region.page_table(&TABLE, 2))?;
    assert_eq!(status(scatter(region)), Status::NullPointer);
    assert_eq!(status(scatter(region.page_table(&TABLE[..3], 2))), Status::ShapeMismatch);
    assert_eq!(status(scatter(region.page_table(&TABLE, usize::MAX))), Status::SizeOverflow);
    assert_eq!(status(scatter(region.page_table(&[4, 0, 1, 5], 2))), Status::OutOfRange);
    assert_eq!(status(scatter(region.page_table(&[4, 0, 4, 3], 2))), Status::Overlap);
    assert_eq!(buffer, grid(1, 20, |_, at| if expected.contains(&at) { at } else { 0 }));
    Ok(())
}

#[test]
fn a_pack_from_a_region_is_that_of_its_matrix() -> Result<()> {
    let layout = Layout::new(3)?.axis(2, 2)?.axis(0, 2)?.axis(1, 2)?;
    let (region, buffer) = (layout.region(&[2, 2, 2]), [1u8, 3, 5, 7, 2, 4, 6, 8]);
    let values = [1f32, 2.0, 3.0, 4.0, 5.0, 6.0, 7.0, 8.0];
    let owned = DotsPackedMatrix::<f32>::from_region(region, &buffer, 2, Options::new())?;
    assert_eq!(owned.as_bytes(), pack(&View::new(&values, 4, 2)?).as_bytes());

    let mut bytes = vec![0; DotsPackedMut::<f32>::pack_size(9, 4)?];
    let mut pack_into = |options| {
        let borrowed = DotsPackedMut::<f32>::pack_region(&mut bytes, region, &buffer, 1, 9, options)?;
        Ok((borrowed.capacity(), convert(&borrowed, Options::new())?))
    };
    assert_eq!(pack_into(Options::new())?, (9, Matrix::from_vec(values.into(), 2, 4)?));
    assert_eq!(status(pack_into(Options::new().part(0, 2))), Status::InvalidOption);
    Ok(())
}

#[test]
fn a_compaction_holds_what_its_tile_reads() -> Result<()> {
    let window = Layout::new(2)?.dimension(&Dimension::new(40).scale(0, 2).scale(1, 2).offset(-1))?;
    let found = window.compaction(&[8, 3], Some(&[4, 0]), None)?;
    assert_eq!((found.steps, found.cells, found.firsts), (vec![2], vec![10], vec![7]));
    let cells = grid(1, 10, |_, cell| 7 + 2 * cell);
    assert_eq!(gathered(found.layout.region(&[8, 3]), &cells), grid(8, 3, |i, j| 2 * (i + 4) + 2 * j - 1));

    let shifted = Dimension::new(9).scale(0, 1).offset(Term::Bound { binding: 0, limit: 0 });
    assert_eq!(Layout::new(1)?.dimension(&shifted)?.compaction(&[2], None, Some(&[5]))?.firsts, [5]);
    Ok(())
}

#[test]
fn a_misfit_names_its_dimension_and_reason() -> Result<()> {
    let (blocked, extents) = (Partitioning::new(&[(1, 16)], &[3, 2, 1, 0])?, [2, 32, 4, 6]);
    let layout = Layout::row_major(&extents)?.partitioned(&blocked, 0)?;
    assert_eq!((layout.alignment()?, layout.vector_tile(32)?), (16, vec![1, 16, 1, 2]));
    blocked.holds(&extents, &[1, 16, 2, 6])?;
    blocked.serves(&extents, &[1, 16, 1, 3])?;
    assert_eq!(misfit(blocked.stores(&[2, 24, 4, 6])), (1, Reason::NotAMultiple));
    assert_eq!(misfit(Layout::row_major(&[2, 24, 4, 6])?.partitioned(&blocked, 0)), (1, Reason::NotAMultiple));
    assert_eq!(misfit(blocked.holds(&extents, &[1, 8, 1, 1])), (1, Reason::CutsPiece));
    assert_eq!(misfit(blocked.holds(&extents, &[1, 16, 2, 1])).1, Reason::NotContiguous);
    assert_eq!(misfit(blocked.serves(&extents, &[1, 16, 2, 6])).1, Reason::CrossesRow);
    let spread = Layout::new(1)?.dimension(&Dimension::new(16).scale(0, 2))?;
    assert_eq!(misfit(spread.vector_tile(4)), (0, Reason::NotAnAxis));
    let error = blocked.stores(&[2, 0, 4, 6]).unwrap_err();
    assert_eq!((error.status(), error.misfit()), (Status::OutOfRange, None));
    Ok(())
}

#[test]
fn every_length_is_checked() -> Result<()> {
    let (layout, rows) = (Layout::row_major(&[2, 3])?, Partitioning::new(&[], &[1, 0])?);
    let gather = |region: Region, length, axes| status(region.gather::<u8>(&[0u8; 6][..length], axes, Options::new()));
    let too_short = [
        gather(layout.region(&[2]), 6, 1),
        gather(layout.region(&[2, 3]).origin(&[0]), 6, 1),
        status(layout.clone().strided(&[1], 0)),
        status(layout.compaction(&[1], None, None)),
        status(layout.compaction(&[1, 1], Some(&[]), None)),
        status(rows.stores(&[2])),
        status(rows.holds(&[2, 3], &[1])),
        status(rows.serves(&[2], &[1, 1])),
    ];
    assert_eq!(too_short, [Status::ShapeMismatch; 8]);
    let out_of_range = [
        gather(layout.region(&[2, 3]), 6, 3),
        status(Layout::row_major(&[1; 9])),
        status(Layout::new(1)?.dimension(&Dimension::new(1).scale(8, 1))),
        status(Partitioning::new(&[(0, 1); 17], &[0])),
        status(Partitioning::new(&[], &[0; 13])),
    ];
    assert_eq!(out_of_range, [Status::OutOfRange; 5]);
    assert_eq!(gather(layout.region(&[2, 3]), 5, 1), Status::BufferTooSmall);
    assert_eq!(gather(layout.region(&[usize::MAX, 3]), 6, 2), Status::SizeOverflow);
    Ok(())
}
