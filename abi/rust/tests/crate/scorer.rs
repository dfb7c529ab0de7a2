//! The scorer against loops, on values whose sums are exact.

use crate::reference::*;
use nkernels::*;

#[test]
fn rows_pairs_and_batches_match_a_loop() -> Result<()> {
    let (queries, vectors) = (sample::<i8>(1, 1, 70), sample::<i8>(2, 9, 70));
    let (scorer, ids, mut values) = (Scorer::new(Dot, vectors.view())?, [8, 0, -1, 3, 3, 5], [0; 6]);
    scorer.rows(&queries[0], &ids, &mut values)?;
    let exact = |row: usize| dot(&decode(&queries)[0], &decode(&vectors)[row]) as i32;
    assert_eq!(values, ids.map(|id| usize::try_from(id).map_or(i32::MIN, exact)));
    assert_eq!(scorer.pair(&queries[0], &vectors[7])?, exact(7));
    let batch = score_candidates(Dot, &queries, &vectors, &View::new(&ids, 1, 6)?, Options::new().along_rows())?;
    assert_eq!(batch.as_slice(), values);
    Ok(())
}

#[test]
fn floats_and_bits_give_their_own_types() -> Result<()> {
    let floats = Scorer::new(InF32(Euclidean), View::new(&[3f32, 4.0], 1, 2)?)?;
    assert_eq!(floats.pair(&[0f32, 0.0], &[3.0, 4.0])?, 5f32);
    let bits = [U1x8(0xFF), U1x8(0xFF)];
    assert_eq!(Scorer::new(Hamming, View::new(&bits, 1, 11)?)?.pair(&[U1x8(1), U1x8(0)], &bits)?, 10u32);
    Ok(())
}

#[test]
fn a_scorer_checks_lengths_ids_and_types() -> Result<()> {
    let vectors = sample::<u8>(2, 9, 4);
    let scorer = Scorer::<u8, _, _>::new(Euclidean, vectors.view())?;
    assert_eq!(status(scorer.rows(&[0; 3], &[0], &mut [0.0])), Status::ShapeMismatch);
    assert_eq!(status(scorer.rows(&[0; 4], &[0, 1], &mut [0.0])), Status::ShapeMismatch);
    assert_eq!(status(scorer.rows(&[0; 4], &[9], &mut [0.0])), Status::OutOfRange);
    assert_eq!(status(scorer.pair(&[0; 3], &[0; 4])), Status::ShapeMismatch);
    assert_eq!(status(scorer.pair(&[0; 4], &[0; 5])), Status::ShapeMismatch);
    assert_eq!(status(Scorer::<f32, _, _>::new(Dot, vectors.view())), Status::UnsupportedType);
    assert_eq!(status(Scorer::<u8, _, _>::new(Dot, vectors.view().transposed()?)), Status::NotContiguous);
    Ok(())
}
