//! Search, rescoring, merging and MaxSim against sorting and loops. The rows are integers, so all values are exact.

use crate::reference::*;
use nkernels::*;
use std::mem::MaybeUninit;

fn operands() -> (Matrix<i8>, Matrix<I4x2>) {
    (sample(1, 4, 11), sample(2, 70, 11))
}

fn exact_dots() -> Vec<Vec<i32>> {
    let (queries, vectors) = operands();
    decode(&queries).iter().map(|a| decode(&vectors).iter().map(|b| dot(a, b) as i32).collect()).collect()
}

fn sorted(k: usize, id_base: i64, keep: impl Fn(usize, usize) -> bool) -> Neighbors<i32> {
    let mut best = Neighbors::zeros(4, k).unwrap();
    for (query, dots) in exact_dots().iter().enumerate() {
        let mut rows: Vec<usize> = (0..dots.len()).filter(|&row| keep(query, row)).collect();
        rows.sort_by_key(|&row| -dots[row]);
        for slot in 0..k {
            (best.values[query][slot], best.ids[query][slot]) =
                rows.get(slot).map_or((i32::MIN, -1), |&row| (dots[row], id_base + row as i64));
        }
    }
    best
}

#[test]
fn search_matches_sorting() -> Result<()> {
    let ((queries, vectors), filters) = (operands(), sample::<U1x8>(3, 4, 70));
    let (packed, bits, search) = (pack(&vectors), decode(&filters), Search::new(Dot).id_base(1000));
    for k in [0, 1, 10, 80] {
        assert_eq!(search.run(&queries, &vectors, k, Options::new())?, sorted(k, 1000, |_, _| true));
        let each = search.filter(filters.view()).run(&queries, &packed, k, Options::new())?;
        assert_eq!(each, sorted(k, 1000, |query, row| bits[query][row] == 1.0));
        let shared = search.filter(filters.view().row_range(2..3)?).run(&queries, &packed, k, Options::new())?;
        assert_eq!(shared, sorted(k, 1000, |_, row| bits[2][row] == 1.0));
    }
    Ok(())
}

#[test]
fn a_filter_must_cover_the_search() -> Result<()> {
    let (queries, vectors) = operands();
    let refusal =
        |filter: View<U1x8>| status(Search::new(Dot).filter(filter).run(&queries, &vectors, 1, Options::new()));
    assert_eq!(refusal(sample(3, 1, 69).view()), Status::ShapeMismatch);
    assert_eq!(refusal(sample(3, 3, 70).view()), Status::ShapeMismatch);
    assert_eq!(
        refusal(View::strided(&[U1x8(0); 36], 4, 70, Strides { start: 27, row: -9, column: 1 })?),
        Status::Stride
    );
    Ok(())
}

#[test]
fn a_workspace_of_the_stated_size_serves() -> Result<()> {
    let ((queries, vectors), search, mut best) = (operands(), Search::new(Dot), Neighbors::zeros(4, 5)?);
    let size = search.workspace_size(&queries, &vectors, best.views_mut(), Options::new())?;
    let mut workspace = vec![MaybeUninit::uninit(); size];
    let short = Options::new().workspace(&mut workspace[..1]);
    assert_eq!(status(search.run(&queries, &vectors, 5, short)), Status::BufferTooSmall);
    search.run_into(&queries, &vectors, best.views_mut(), Options::new().workspace(&mut workspace))?;
    assert_eq!(best, sorted(5, 0, |_, _| true));
    Ok(())
}

#[test]
fn merged_shards_and_rescored_candidates_match_one_search() -> Result<()> {
    let (queries, vectors) = operands();
    let packed = pack(&vectors);
    let head = Search::new(Dot).run(&queries, &packed.row_range(..5)?, 9, Options::new())?;
    let tail = Search::new(Dot).id_base(5).run(&queries, &packed.row_range(5..)?, 9, Options::new())?;
    assert_eq!(merge(Dot, &[tail.views(), head.views()], 9, Options::new())?, sorted(9, 0, |_, _| true));
    assert_eq!(score_candidates(Dot, &queries, &vectors, &head.ids, Options::new())?, head.values);
    let outside = View::new(&[70; 4], 4, 1)?;
    assert_eq!(status(score_candidates(Dot, &queries, &packed, &outside, Options::new())), Status::OutOfRange);
    Ok(())
}

#[test]
fn maxsim_sums_the_best_dots() -> Result<()> {
    let ((queries, vectors), dots) = (operands(), exact_dots());
    let (query_offsets, document_offsets) = ([0, 1, 4], [0, 17, 18, 70]);
    let mut scores: Matrix<f64> = maxsim((&queries, &query_offsets), (&vectors, &document_offsets), Options::new())?;
    for (query, tokens) in query_offsets.windows(2).enumerate() {
        for (document, span) in document_offsets.windows(2).enumerate() {
            let best = dots[tokens[0]..tokens[1]].iter().map(|row| row[span[0]..span[1]].iter().max().unwrap());
            assert_eq!(scores[query][document], f64::from(best.sum::<i32>()));
        }
    }
    let mut refusal = |offsets| {
        status(maxsim_into((&queries, offsets), (&vectors, &document_offsets), scores.view_mut(), Options::new()))
    };
    assert_eq!([refusal(&[]), refusal(&[0, 1])], [Status::ShapeMismatch; 2]);
    assert_eq!(refusal(&[0, 1, 5]), Status::OutOfRange);
    Ok(())
}
