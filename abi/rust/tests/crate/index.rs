//! The search of lists and radius search, against sorting all the pairs. The rows are integers, so values are exact.

use crate::reference::*;
use nkernels::*;
use std::ops::ControlFlow::{Break, Continue};
use std::panic::{catch_unwind, AssertUnwindSafe};

fn in_search_order(mut matches: Vec<RadiusMatch>) -> Vec<RadiusMatch> {
    matches.sort_by_key(|found| (found.query, -found.value as i64, found.id));
    matches
}

/// `id_of(query, row, dot)` is `None` for a pair that is left out.
fn sorted_pairs(
    queries: &Matrix<i8>,
    rows: &Matrix<i8>,
    id_of: impl Fn(i64, i64, f64) -> Option<i64>,
) -> Vec<RadiusMatch> {
    let mut matches = Vec::new();
    for (query, left) in (0..).zip(decode(queries)) {
        for (row, right) in (0..).zip(decode(rows)) {
            let value = dot(&left, &right);
            matches.extend(id_of(query, row, value).map(|id| RadiusMatch { query, id, value }));
        }
    }
    in_search_order(matches)
}

fn pairs_of<V: Score>(best: Neighbors<V>) -> Vec<RadiusMatch> {
    let k = best.ids.shape().1 as i64;
    let slots = (0..).zip(best.ids.as_slice().iter().zip(best.values.as_slice()));
    let matches = slots.map(|(slot, (&id, &value))| RadiusMatch { query: slot / k, id, value: value.into() });
    matches.filter(|found| found.id >= 0).collect()
}

/// Row 0 keeps the even ids below 64, and row 1 the odd ones.
fn alternating_filter() -> Matrix<U1x8> {
    Matrix::from_vec([[U1x8(0x55); 8], [U1x8(0xAA); 8]].concat(), 2, 64).unwrap()
}

#[test]
fn a_search_of_lists_meets_the_probed_rows_by_their_ids() -> Result<()> {
    let (queries, rows, ids) = (sample::<i8>(1, 2, 9), sample::<i8>(2, 30, 9), Vec::from_iter(50..60));
    let (packed, probes, search) = (pack(&rows), View::new(&[2, 0, 2, 3, -1, 1, 2, -1], 2, 4)?, Search::new(Dot));
    let ranges = [0..10, 10..20, 20..30, 30..30].map(|range| packed.row_range(range).unwrap());
    let mut lists: Vec<_> = ranges.iter().map(InvertedList::new).collect();
    lists[0] = InvertedList::with_ids(&ranges[0], &ids)?;
    lists[1] = InvertedList::with_id_base(&ranges[1], 20);
    let run = |search: Search<Dot>| search.run_lists(&queries, &lists, &probes, 25, Options::new());
    let id_of = |query, row, _| (row / 10 != 1 - query).then_some(row + [50, 20, 0][row as usize / 10]);
    assert_eq!(pairs_of(run(search)?), sorted_pairs(&queries, &rows, id_of));
    let kept = sorted_pairs(&queries, &rows, |query, row, dot| id_of(query, row, dot).filter(|id| id % 2 == query));
    assert_eq!(pairs_of(run(search.filter(alternating_filter().view()))?), kept);

    assert_eq!(status(InvertedList::with_ids(&packed, &ids)), Status::ShapeMismatch);
    assert_eq!(status(run(search.id_base(1))), Status::InvalidOption);
    assert_eq!(status(run(search.filter(sample(3, 1, 59).view()))), Status::OutOfRange);
    assert_eq!(status(run(search.filter(sample(3, 1, 0).view()))), Status::OutOfRange);
    assert_eq!(status(run(search.filter(sample(3, 3, 64).view()))), Status::ShapeMismatch);
    assert_eq!(status(search.run_lists(&queries, &lists[..3], &probes, 1, Options::new())), Status::OutOfRange);
    Ok(())
}

#[test]
fn a_radius_search_fills_a_slice_or_says_how_many_it_needs() -> Result<()> {
    let (queries, rows, filter) = (sample::<i8>(1, 2, 9), sample::<i8>(2, 64, 9), alternating_filter());
    let search = Search::new(Dot).filter(filter.view()).id_base(100);
    let expected =
        sorted_pairs(&queries, &rows, |query, row, dot| (dot >= 20.0 && row % 2 == query).then_some(row + 100));
    let run =
        |radius, matches: &mut [RadiusMatch]| search.run_radius_into(&queries, &rows, radius, matches, Options::new());
    for length in [0, expected.len() - 1] {
        let error = run(20.0, &mut vec![RadiusMatch::default(); length]).unwrap_err();
        assert_eq!((error.status(), error.matches_needed()), (Status::BufferTooSmall, Some(expected.len())));
    }
    let mut matches = vec![RadiusMatch::default(); expected.len()];
    assert_eq!((run(20.0, &mut matches)?, &matches), (expected.len(), &expected));
    let error = run(f64::NAN, &mut matches).unwrap_err();
    assert_eq!((error.status(), error.matches_needed()), (Status::NotFinite, None));
    assert_eq!(status(search.run_radius_into(&queries, &queries, 0.0, &mut [], Options::new())), Status::ShapeMismatch);
    Ok(())
}

#[test]
fn rows_against_themselves_give_each_pair_once() -> Result<()> {
    let (rows, search, pool) = (sample::<i8>(2, 200, 9), Search::new(Dot), Pool::new(2)?);
    let expected = sorted_pairs(&rows, &rows, |query, row, dot| (dot >= 20.0 && query < row).then_some(row));
    let (mut matches, mut heard) = (vec![RadiusMatch::default(); expected.len() + 1], Vec::new());
    let count = search.run_radius_symmetric_into(&rows, 20.0, &mut matches, Options::new())?;
    assert_eq!(matches[..count], expected);
    let hear = |found| {
        heard.push(found);
        Continue(())
    };
    assert_eq!(search.run_radius_symmetric_each(&rows, 20.0, hear, Options::new().pool(&pool))?, count);
    assert_eq!(in_search_order(heard), expected);
    Ok(())
}

#[test]
fn a_radius_closure_can_break_or_panic() -> Result<()> {
    let (rows, search, pool) = (sample::<f32>(2, 300, 9), Search::new(InF32(Dot)), Pool::new(2)?);
    let (mut calls, options) = (0, || Options::new().pool(&pool));
    let stop = |_| {
        calls += 1;
        Break(())
    };
    assert_eq!((status(search.run_radius_each(&rows, &rows, 0.0, stop, options())), calls), (Status::Cancelled, 1));
    let run = || search.run_radius_each(&rows, &rows, 0.0, |_| panic!("enough"), options());
    assert_eq!(catch_unwind(AssertUnwindSafe(run)).unwrap_err().downcast_ref(), Some(&"enough"));
    Ok(())
}

#[test]
fn lists_and_radius_search_give_the_estimates_of_a_compressed_pack() -> Result<()> {
    let (queries, search) = (sample::<i8>(1, 2, 40), Search::new(Estimated(Angular)));
    let pack = CompressedPackedMatrix::new(&sample::<f32>(2, 30, 40), 4, None, Options::new())?;
    let expected = pairs_of(search.run(&queries, &pack, 30, Options::new())?);
    let (head, tail, probes) = (pack.row_range(..11)?, pack.row_range(11..)?, View::new(&[0, 1, 1, 0], 2, 2)?);
    let lists = [InvertedList::new(&head), InvertedList::new(&tail)];
    assert_eq!(pairs_of(search.run_lists(&queries, &lists, &probes, 30, Options::new())?), expected);
    let mut matches = vec![RadiusMatch::default(); 60];
    assert_eq!(search.run_radius_into(&queries, &pack, 3.0, &mut matches, Options::new())?, 60);
    assert_eq!(matches, expected);
    Ok(())
}
