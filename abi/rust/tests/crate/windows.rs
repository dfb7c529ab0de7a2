//! Windows give the bits of one whole call, in any order and on any threads, and are held to their rules.

use crate::reference::*;
use nkernels::*;

/// Runs windows of `length` items at once, the last first. That one reaches past the end.
fn at_once(length: usize) -> impl FnOnce(&Windows) -> Result<()> {
    move |windows| {
        std::thread::scope(|scope| {
            let starts = (0..windows.items()).step_by(length).rev();
            let threads: Vec<_> = starts.map(|start| scope.spawn(move || windows.run(start..start + length))).collect();
            threads.into_iter().try_for_each(|thread| thread.join().unwrap())
        })
    }
}

fn check_matrix<T: Sampled>() -> Result<()> {
    for rows in [0, 37] {
        let source = sample::<T>(1, rows, 21);
        let whole = pack(&source);
        assert_eq!(DotsPackedMatrix::by_windows(&source, at_once(7))?.as_bytes(), whole.as_bytes());
        let mut bytes = vec![0xA5; whole.as_bytes().len()];
        assert_eq!(DotsPackedMut::pack_by_windows(&mut bytes, &whole, at_once(16))?.as_bytes(), whole.as_bytes());
    }
    Ok(())
}

#[test]
fn a_matrix_of_each_type_is_packed_in_windows() -> Result<()> {
    macro_rules! each {
        ($($element:ty),*) => { $(check_matrix::<$element>()?;)* };
    }
    each!(f64, f32, Bf16, F16, E4m3, E5m2, E2m3, E3m2, E2m1x2, i8, u8, I4x2, U4x2, U1x8);

    let source = sample::<f32>(1, 5, 20);
    let backwards = View::strided(source.as_slice(), 5, 20, Strides { start: 80, row: -20, column: 1 })?;
    for view in [source.view().transposed()?, source.view().column_range(3..9)?, backwards] {
        assert_eq!(DotsPackedMatrix::by_windows(&view, at_once(3))?.as_bytes(), pack(&view).as_bytes());
    }
    Ok(())
}

#[test]
fn windows_must_cover_a_pack_and_not_overlap() -> Result<()> {
    let source = sample::<i8>(1, 10, 4);
    let packed = DotsPackedMatrix::by_windows(&source, |windows| {
        windows.run(3..6)?;
        assert_eq!([0..4, 5..99, 4..5, 0..10].map(|window| status(windows.run(window))), [Status::Overlap; 4]);
        [4..4, 10..20, 0..3, 6..usize::MAX].into_iter().try_for_each(|window| windows.run(window))
    })?;
    assert_eq!(packed.as_bytes(), pack(&source).as_bytes());
    assert_eq!(status(DotsPackedMatrix::by_windows(&source, |windows| windows.run(0..9))), Status::OutOfRange);
    assert_eq!(status(DotsPackedMut::pack_by_windows(&mut [0; 130], &source, at_once(4))), Status::BufferTooSmall);
    Ok(())
}

fn check_attention<T: Sampled + Attention>() -> Result<()> {
    let (queries, keys, values) = (sample::<T>(1, 6, 20), sample::<T>(2, 42, 10), sample::<T>(3, 42, 10));
    let ragged = (Slots::offsets(&[0, 22, 23, 40]).lengths(&[19, 0, 5]), Attend::new(4).query_offsets(&[0, 3, 4, 6]));
    for (slots, attend) in [ragged, (Slots::equal(2), Attend::new(4).window(9, 1).scale(0.01))] {
        let whole = AttentionPackedMatrix::new(&keys, &values, 2, slots, Options::new())?;
        let packed = AttentionPackedMatrix::by_windows(&keys, &values, 2, slots, at_once(1))?;
        assert_eq!(packed.as_bytes(), whole.as_bytes());
        let mut bytes = vec![0xA5; whole.as_bytes().len()];
        let borrowed = AttentionPackedMut::pack_by_windows(&mut bytes, &keys, &values, 2, slots, at_once(5))?;
        assert_eq!(borrowed.as_bytes(), whole.as_bytes());

        let (mut output, mut log_sum_exp) = (Matrix::zeros(6, 20)?, Matrix::zeros(6, 4)?);
        attend.run_by_windows(&queries, &borrowed, output.view_mut(), Some(log_sum_exp.view_mut()), at_once(5))?;
        assert_eq!(Attended { output, log_sum_exp }, attend.run(&queries, &whole, Options::new())?);
    }
    Ok(())
}

#[test]
fn attention_of_each_type_is_packed_and_run_in_windows() -> Result<()> {
    [
        check_attention::<f32>,
        check_attention::<Bf16>,
        check_attention::<F16>,
        check_attention::<E4m3>,
        check_attention::<i8>,
    ]
    .iter()
    .try_for_each(|check| check())
}

#[test]
fn a_window_of_attention_writes_only_its_tasks() -> Result<()> {
    let (queries, keys) = (Matrix::<f32>::zeros(2, 2)?, View::new(&[2f32, 4.0], 2, 1)?);
    let packed = AttentionPackedMatrix::new(&keys, &keys, 1, Slots::equal(1), Options::new())?;
    let mut output = Matrix::from_vec(vec![9.0; 4], 2, 2)?;
    Attend::new(2).causal().run_by_windows(&queries, &packed, output.view_mut(), None, |windows| windows.run(1..3))?;
    assert_eq!(output.as_slice(), [9.0, 2.0, 3.0, 9.0]);
    Ok(())
}

#[test]
fn windows_check_the_shapes_that_the_typed_calls_trust() -> Result<()> {
    let (rows, narrow) = (sample::<f32>(1, 4, 4), sample::<f32>(2, 4, 2));
    let packing = |values: &Matrix<f32>, kv_heads, slots| {
        status(AttentionPackedMatrix::by_windows(&rows, values, kv_heads, slots, at_once(1)))
    };
    assert_eq!(packing(&narrow, 1, Slots::equal(1)), Status::ShapeMismatch);
    assert_eq!(packing(&rows, 3, Slots::equal(1)), Status::ShapeMismatch);
    assert_eq!(packing(&rows, 1, Slots::equal(3)), Status::ShapeMismatch);
    assert_eq!(packing(&rows, 1, Slots::offsets(&[])), Status::ShapeMismatch);
    assert_eq!(packing(&rows, 1, Slots::offsets(&[0, 5])), Status::OutOfRange);
    assert_eq!(packing(&rows, 1, Slots::offsets(&[0, 9, 4])), Status::OutOfRange);
    assert_eq!(packing(&rows, 1, Slots::equal(1).lengths(&[5])), Status::OutOfRange);

    let packed = AttentionPackedMatrix::new(&narrow, &narrow, 1, Slots::equal(1), Options::new())?;
    let attending = |attend: Attend, output: ViewMut<f32>, log_sum_exp: Option<ViewMut<f32>>| {
        status(attend.run_by_windows(&rows, &packed, output, log_sum_exp, at_once(1)))
    };
    let (mut output, mut wide) = (Matrix::zeros(4, 4)?, Matrix::zeros(4, 3)?);
    assert_eq!(attending(Attend::new(2).soft_cap(1.0), output.view_mut(), None), Status::InvalidOption);
    assert_eq!(attending(Attend::new(3), output.view_mut(), None), Status::ShapeMismatch);
    assert_eq!(attending(Attend::new(2), wide.view_mut(), None), Status::ShapeMismatch);
    assert_eq!(attending(Attend::new(2).query_offsets(&[0, 3]), output.view_mut(), None), Status::OutOfRange);
    assert_eq!(attending(Attend::new(2), output.view_mut().transposed()?, None), Status::Stride);
    assert_eq!(attending(Attend::new(2), output.view_mut(), Some(wide.view_mut().column_range(..2)?)), Status::Stride);
    assert_eq!(output, Matrix::zeros(4, 4)?);
    Ok(())
}
