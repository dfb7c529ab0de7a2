//! BLAS, linear algebra and sorting, on numbers whose results can be worked out by hand.

use crate::reference::*;
use nkernels::blas::Q10_ONE;
use nkernels::linalg::{Call, ItemStatus};
use nkernels::*;
use std::mem::MaybeUninit;

#[test]
fn a_tensor_stays_inside_its_slice() -> Result<()> {
    let values = [0f32; 24];
    let tensor = TensorView::new(&values, &[2, 3, 4])?;
    assert_eq!(tensor.transposed()?.swap_axes(0, 1)?.shape(), [4, 2, 3]);
    assert_eq!(status(tensor.swap_axes(0, 3)), Status::OutOfRange);
    assert_eq!(status(TensorView::from(&values).transposed()), Status::Rank);
    assert_eq!(status(TensorView::new(&values, &[5, 5])), Status::ShapeMismatch);
    assert_eq!(status(TensorView::new(&values, &[usize::MAX, 2])), Status::SizeOverflow);
    assert_eq!(status(TensorView::new(&values[..1], &[1; 9])), Status::Rank);
    assert_eq!(status(TensorView::strided(&values, &[2, 3], &[3], 0)), Status::ShapeMismatch);
    assert_eq!(status(TensorView::strided(&values, &[2, 3], &[22, 1], 0)), Status::BufferTooSmall);
    assert_eq!(status(TensorView::strided(&values, &[3], &[-1], 1)), Status::BufferTooSmall);
    assert_eq!(status(TensorView::strided(&values, &[], &[], 24)), Status::BufferTooSmall);
    assert_eq!(status(TensorView::strided(&values, &[2, 3], &[0, 1], 0)), Status::Stride);
    sort_in_place(TensorViewMut::<f32>::new(&mut [], &[3, 0, 2])?, 0, Options::new())
}

#[test]
fn float_blas_takes_batches_and_strides() -> Result<()> {
    let (values, mut c) = ([1f32, 2.0, 3.0, 4.0, 0.0, 1.0, 1.0, 0.0], [1.0; 8]);
    let (batch, first) = (TensorView::new(&values, &[2, 2, 2])?, View::new(&values[..4], 2, 2)?);
    blas::gemm(2.0, batch.transposed()?, first, -1.0, TensorViewMut::new(&mut c, &[2, 2, 2])?, Options::new())?;
    assert_eq!(c, [19.0, 27.0, 27.0, 39.0, 5.0, 7.0, 1.0, 3.0]);

    let (backward, mut y) = (TensorView::strided(&[1.0, 9.0, 2.0], &[2], &[-2], 2)?, vec![1f64, 2.0]);
    blas::gemv(1.0, View::new(&[1.0, 2.0, 3.0, 4.0], 2, 2)?, backward, 10.0, &mut y, Options::new())?;
    assert_eq!(y, [14.0, 30.0]);
    assert_eq!(blas::dot(&y, backward, Options::new())?, 58.0);
    assert_eq!(status(blas::dot(first, &values, Options::new())), Status::Rank);
    Ok(())
}

#[test]
fn integer_blas_is_exact_or_refuses() -> Result<()> {
    let (a, mut c) = (Matrix::from_vec(vec![1i64, 2, -3, 4], 2, 2)?, Matrix::zeros(2, 2)?);
    blas::matmul(&a, &a, &mut c, Options::new())?;
    assert_eq!(c.as_slice(), [-5, 10, -15, 10]);
    blas::gemm(Q10_ONE / 2, &a, &a, Q10_ONE, c.view_mut(), Options::new())?;
    assert_eq!(c.as_slice(), [-7, 15, -22, 15]);
    assert_eq!(status(blas::matmul(a.view().transposed()?, &a, &mut c, Options::new())), Status::NotContiguous);

    let mut y = [1, i64::MAX - 1];
    blas::axpy(Q10_ONE / 2, &[-5, 3], &mut y, Options::new())?;
    assert_eq!(status(blas::scale(2 * Q10_ONE, &mut y, Options::new())), Status::Overflow);
    assert_eq!(y, [-1, i64::MAX]);
    Ok(())
}

#[test]
fn each_item_of_a_batch_gets_its_status() -> Result<()> {
    let a = TensorView::new(&[1.0, 2.0, 2.0, 4.0, 0.0, 2.0, 4.0, 0.0, f64::NAN, 0.0, 0.0, 1.0], &[3, 2, 2])?;
    let (b, mut x, mut statuses) = ([2.0, 8.0], Matrix::zeros(3, 2)?, [ItemStatus::default(); 3]);
    let mut workspace =
        vec![MaybeUninit::uninit(); linalg::workspace_size(Call::Solve, a, Some((&b).into()), Options::new())?];
    let options = Options::new().workspace(&mut workspace);
    assert_eq!(status(linalg::solve(a, &b, &mut x, Some(&mut statuses), options)), Status::Singular);
    assert_eq!(statuses.map(ItemStatus::failure), [Some(Status::Singular), None, Some(Status::NotFinite)]);
    assert_eq!(x[1], [2.0, 1.0]);
    assert_eq!(status(linalg::solve(a, &b, &mut x, Some(&mut statuses[..2]), Options::new())), Status::ShapeMismatch);

    let s = Some(x.view_mut().into());
    assert_eq!(status(linalg::svd(a, None, s, None, Some(&mut statuses), Options::new())), Status::NotFinite);
    assert_eq!(statuses.map(ItemStatus::failure), [None, None, Some(Status::NotFinite)]);
    Ok(())
}

#[test]
fn each_system_may_have_a_vector_of_its_own() -> Result<()> {
    let a = TensorView::new(&[2f64, 0.0, 0.0, 4.0, 1.0, 0.0, 0.0, 2.0], &[2, 2, 2])?;
    let (mut b, mut statuses) = (Matrix::from_vec(vec![2.0, 8.0, 3.0, 10.0], 2, 2)?, [ItemStatus::default(); 2]);
    let too_few = linalg::solve_in_place(a, &mut b, Some(&mut statuses[..1]), Options::new().vectors());
    assert_eq!(status(too_few), Status::ShapeMismatch);
    linalg::solve_in_place(a, &mut b, Some(&mut statuses), Options::new().vectors())?;
    assert_eq!(b.as_slice(), [1.0, 2.0, 3.0, 5.0]);
    Ok(())
}

#[test]
fn factors_solve_and_give_determinants() -> Result<()> {
    let a = View::new(&[1f64, 3.0, 2.0, 2.0], 2, 2)?;
    let (mut factor, mut pivots, mut x) = (Matrix::zeros(2, 2)?, [0; 2], [7.0, 6.0]);
    linalg::lu(a, &mut factor, &mut pivots, None, Options::new())?;
    assert_eq!((factor.as_slice(), pivots), (&[2.0, 2.0, 0.5, 2.0][..], [1, 1]));
    linalg::solve_in_place(a, &mut x, None, Options::new())?;
    assert_eq!(x, [1.0, 2.0]);
    linalg::lu_solve_in_place(&factor, &pivots, &mut x, None, Options::new().transpose())?;
    assert_eq!(x, [0.5, 0.25]);
    linalg::solve_triangular_in_place(&factor, &mut x, None, Options::new().upper().unit_diagonal())?;
    assert_eq!(x, [0.0, 0.25]);

    let (mut value, mut sign) = (0f64, 0f64);
    linalg::det(a, &mut value, None, Options::new())?;
    assert_eq!(value, -4.0);
    linalg::logdet(a, &mut value, Some((&mut sign).into()), None, Options::new())?;
    assert_close(&[value as f32, sign as f32], &[4f64.ln(), -1.0], F32_ERROR);

    linalg::cholesky(View::new(&[4.0, 99.0, 2.0, 17.0], 2, 2)?, &mut factor, None, Options::new())?;
    assert_eq!(factor.as_slice(), [2.0, 0.0, 1.0, 4.0]);
    assert_eq!(status(linalg::cholesky(a, &mut factor, None, Options::new())), Status::NotPositiveDefinite);
    Ok(())
}

#[test]
fn orthogonal_factors_multiply_back() -> Result<()> {
    let a = Matrix::from_vec(vec![1f32, 1.0, 0.0, 1.0, 1.0, 0.0], 3, 2)?;
    let (mut left, mut right, mut product) = (Matrix::zeros(3, 2)?, Matrix::zeros(2, 2)?, Matrix::zeros(3, 2)?);
    linalg::qr(&a, Some((&mut left).into()), Some((&mut right).into()), None, Options::new())?;
    blas::matmul(&left, &right, &mut product, Options::new())?;
    assert_close(product.as_slice(), &decode(&a).concat(), F32_ERROR);
    assert_eq!(right[1][0], 0.0);

    let mut s = [0.0; 2];
    linalg::svd(&a, Some((&mut left).into()), Some((&mut s).into()), Some((&mut right).into()), None, Options::new())?;
    assert_close(&s, &[3f64.sqrt(), 1.0], F32_ERROR);
    for (row, value) in s.into_iter().enumerate() {
        blas::scale(value, &mut right[row], Options::new())?;
    }
    blas::matmul(&left, &right, &mut product, Options::new())?;
    assert_close(product.as_slice(), &decode(&a).concat(), F32_ERROR);
    assert_eq!(status(linalg::qr(&a, None, None, Some(&mut []), Options::new())), Status::NullPointer);
    Ok(())
}

#[test]
fn sorting_is_stable_along_any_axis() -> Result<()> {
    let (mut values, mut indices) = (Matrix::from_vec(vec![3i32, 1, 3, 2, 5, -4], 2, 3)?, Matrix::zeros(2, 3)?);
    let mut workspace = vec![MaybeUninit::uninit(); sort_workspace_size(&values, -1, Options::new())?];
    argsort_into(&values, -1, &mut indices, Options::new().descending().workspace(&mut workspace))?;
    assert_eq!(indices.as_slice(), [0, 2, 1, 1, 0, 2]);
    sort_in_place(&mut values, 0, Options::new())?;
    assert_eq!(values.as_slice(), [2, 1, -4, 3, 5, 3]);
    assert_eq!(status(sort_in_place(&mut values, 2, Options::new())), Status::OutOfRange);
    Ok(())
}
