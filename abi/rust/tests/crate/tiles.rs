//! Attention built from tiles against a plain softmax, and the row-wise calls on numbers that need no reference.

use crate::reference::*;
use nkernels::*;

const HIDDEN: f32 = f32::NEG_INFINITY;

#[test]
fn online_softmax_gives_causal_attention() -> Result<()> {
    let (queries, keys, values) = (sample::<f32>(1, 3, 4), sample::<Bf16>(2, 10, 4), sample::<F16>(3, 10, 5));
    let (mut maxima, mut sums, mut alphas) = ([HIDDEN; 3], [0.0; 3], [0.0; 3]);
    let (mut scores, mut weights, mut accumulator) = (sample(4, 3, 5), sample::<f32>(5, 3, 5), Matrix::zeros(3, 5)?);
    for first in [0, 5] {
        tile::zero(scores.view_mut())?;
        tile::multiply_add(&queries, &keys.view().row_range(first..first + 5)?, scores.view_mut())?;
        tile::scale_band(scores.view_mut(), 0.5, 7 - first as i64, usize::MAX, 0)?;
        if first == 0 {
            tile::softmax_step(&scores, &mut maxima, &mut sums, weights.view_mut(), &mut alphas)?;
        } else {
            tile::softmax_step_in_place(scores.view_mut(), &mut maxima, &mut sums, &mut alphas)?;
            tile::copy(&scores, weights.view_mut())?;
        }
        tile::multiply_rows(accumulator.view_mut(), &alphas)?;
        tile::multiply_add(
            &weights,
            &values.view().row_range(first..first + 5)?.transposed()?,
            accumulator.view_mut(),
        )?;
    }
    let (mut output, mut log_sum_exp) = (Matrix::<f32>::zeros(3, 5)?, Matrix::zeros(3, 1)?);
    tile::write_results(&accumulator, &maxima, &sums, output.view_mut(), Some(log_sum_exp.view_mut()))?;

    let (keys, values) = (decode(&keys), decode(&values));
    for (row, query) in decode(&queries).iter().enumerate() {
        let scores: Vec<f64> = keys[..8 + row].iter().map(|key| dot(query, key) / 2.0).collect();
        let expected = softmax(&scores, &Vec::from_iter(values.iter().map(Vec::as_slice)), 5);
        assert_close(&output[row], &expected.0, F32_ERROR);
        assert_close(&log_sum_exp[row], &[expected.1], F32_ERROR);
    }
    Ok(())
}

#[test]
fn row_wise_calls() -> Result<()> {
    let (mut scores, mut list) = (Matrix::from_vec(vec![1.0, 2.0, 3.0, -4.0, -5.0, -6.0], 2, 3)?, [0.0; 2]);
    tile::row_sum(&scores, &mut list)?;
    assert_eq!(list, [6.0, -15.0]);
    tile::scale_mask(scores.view_mut(), 2.0, &View::new(&[1u8, 1, 0], 1, 3)?)?;
    assert_eq!(scores.as_slice(), [2.0, 4.0, HIDDEN, -8.0, -10.0, HIDDEN]);
    tile::row_max_in_place(&scores, &mut list)?;
    assert_eq!(list, [6.0, -8.0]);
    tile::row_max(&scores, Some(&[0.0, 0.0]), &mut list)?;
    assert_eq!(list, [4.0, 0.0]);
    tile::row_max(&scores, None, &mut list)?;
    assert_eq!(list, [4.0, -8.0]);
    tile::exp_difference(scores.view_mut(), &list)?;
    tile::divide_rows(scores.view_mut(), &[0.0, 4.0])?;
    assert_close(scores.as_slice(), &[0.0, 0.0, 0.0, 0.25, (-2f64).exp() / 4.0, 0.0], F32_ERROR);
    Ok(())
}

#[test]
fn every_list_needs_an_entry_for_each_row() {
    let (source, mut target) = (sample::<f32>(1, 2, 3), sample::<f32>(2, 2, 3));
    let refusals = [
        tile::row_max(&source, Some(&[0.0]), &mut [0.0; 2]),
        tile::row_max(&source, None, &mut [0.0]),
        tile::row_max_in_place(&source, &mut []),
        tile::row_sum(&source, &mut [0.0; 3]),
        tile::exp_difference(target.view_mut(), &[0.0]),
        tile::multiply_rows(target.view_mut(), &[0.0]),
        tile::divide_rows(target.view_mut(), &[0.0]),
        tile::softmax_step(&source, &mut [0.0], &mut [0.0; 2], target.view_mut(), &mut [0.0; 2]),
        tile::softmax_step(&source, &mut [0.0; 2], &mut [0.0], target.view_mut(), &mut [0.0; 2]),
        tile::softmax_step_in_place(target.view_mut(), &mut [0.0; 2], &mut [0.0; 2], &mut [0.0]),
        tile::write_results(&source, &[0.0], &[0.0; 2], target.view_mut(), None),
        tile::write_results(&source, &[0.0; 2], &[0.0], target.view_mut(), None),
    ];
    assert_eq!(refusals.map(status), [Status::ShapeMismatch; 12]);
}

#[test]
fn tiles_are_filled_and_multiplied_in_f64_and_in_bytes() -> Result<()> {
    let (bytes, mut sums) = (View::new(&[255u8, 2], 1, 2)?, Matrix::zeros(1, 1)?);
    tile::fill(sums.view_mut(), -1.0)?;
    tile::add_dots(&bytes, &View::new(&[-128i8, 3], 1, 2)?, sums.view_mut())?;
    assert_eq!(sums[0], [-1 - 255 * 128 + 6]);
    tile::zero(sums.view_mut())?;
    assert_eq!(sums[0], [0]);

    let (wide, mut sums) = (View::new(&[1e100], 1, 1)?, Matrix::zeros(1, 1)?);
    tile::fill(sums.view_mut(), 0.1)?;
    tile::add_dots::<f64, f64>(&wide, &View::new(&[0.0], 1, 1)?, sums.view_mut())?;
    tile::add_dots::<f64, f64>(&View::new(&[0.5], 1, 1)?, &View::new(&[4.0], 1, 1)?, sums.view_mut())?;
    assert_eq!(sums[0], [2.1]);
    Ok(())
}

#[test]
fn the_softmax_step_scales_and_masks() -> Result<()> {
    let (mut scores, mut weights) =
        (Matrix::from_vec(vec![1.0, 2.0, 3.0, 4.0, 5.0, 6.0], 2, 3)?, sample::<f32>(1, 2, 3));
    let (mut maxima, mut sums, mut alphas) = ([HIDDEN; 2], [0.0; 2], [0.0; 2]);
    let scoring = tile::Scoring::new(2.0).band(1, usize::MAX, 0).mask(View::new(&[0u8, 1, 1], 1, 3)?);
    tile::masked_softmax_step(&scores, scoring, &mut maxima, &mut sums, weights.view_mut(), &mut alphas)?;
    assert_eq!(maxima, [4.0, 12.0]);
    assert_close(weights.as_slice(), &[0.0, 1.0, 0.0, 0.0, (-2f64).exp(), 1.0], F32_ERROR);
    tile::masked_softmax_step_in_place(scores.view_mut(), scoring, &mut maxima, &mut sums, &mut alphas)?;
    assert_eq!((scores, sums[0]), (weights, 2.0));
    Ok(())
}
