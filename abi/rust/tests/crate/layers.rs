//! The layer calls against their formulas, and in place against their other forms.

use crate::reference::*;
use nkernels::*;

/// `formula(row, column)` of three rows of six.
fn table(formula: impl Fn(usize, usize) -> f64) -> Vec<f64> {
    (0..18).map(|at| formula(at / 6, at % 6)).collect()
}

/// Holds a call's result on `x` against `expected`, and its in-place form against that result.
#[track_caller]
fn check(x: &Matrix<f32>, found: Matrix<f32>, expected: &[f64], in_place: impl FnOnce(ViewMut<f32>) -> Result<()>) {
    assert_close(found.as_slice(), expected, F32_ERROR);
    let mut copy = x.clone();
    in_place(copy.view_mut()).unwrap();
    assert_eq!(copy, found);
}

#[test]
fn every_activation_has_the_library_s_name() {
    for activation in Nonlinearity::ALL {
        assert_eq!(activation.name().replace('_', ""), format!("{activation:?}").to_lowercase());
    }
    assert!(unsafe { sys::nk_activation_name(Nonlinearity::ALL.len() as i32) }.is_null());
}

#[test]
fn activations_gates_and_splines_follow_their_formulas() -> Result<()> {
    use Nonlinearity::{Silu, Tanh};
    let (x, up, coefficients) = (sample::<f32>(1, 3, 6), sample::<Bf16>(2, 3, 6), sample::<f32>(3, 6, 3));
    let (values, factors, knots) = (decode(&x), decode(&up), decode(&coefficients));

    let expected = table(|row, at| values[row][at].tanh());
    check(&x, activate(Tanh, &x, Options::new())?, &expected, |x| activate_in_place(Tanh, x, Options::new()));

    let expected = table(|row, at| values[row][at] / (1.0 + (-values[row][at]).exp()) * factors[row][at]);
    check(&x, gated(Silu, &x, &up, Options::new())?, &expected, |x| gated_in_place(Silu, x, &up, Options::new()));
    assert_eq!(status(gated(Silu, &x, &coefficients, Options::new())), Status::ShapeMismatch);

    let bumps = |value: f64| [-1.0, 0.5, 2.0].map(|knot| (-((value - knot) / 1.5).powi(2)).exp());
    let expected = table(|row, at| dot(&knots[at], &bumps(values[row][at])));
    let found = spline(&x, &coefficients, -1.0..=2.0, Options::new())?;
    check(&x, found, &expected, |x| spline_in_place(x, &coefficients, -1.0..=2.0, Options::new()));
    Ok(())
}

#[test]
fn rows_and_heads_are_normalized() -> Result<()> {
    let (x, weight) = (sample::<f32>(1, 3, 6), sample::<F16>(2, 1, 3));
    let (values, weights) = (decode(&x), decode(&weight));
    let root = |section: &[f64]| (dot(section, section) / section.len() as f64 + 0.25).sqrt();
    let by_row = table(|row, at| values[row][at] / root(&values[row]));
    let by_head = table(|row, at| values[row][at] / root(&values[row][at / 3 * 3..][..3]) * weights[0][at % 3]);
    let plain = RmsNorm::new(0.25);
    for (norm, expected) in [(plain, by_row), (plain.heads(2).weight(weight.view()), by_head)] {
        check(&x, norm.run(&x, Options::new())?, &expected, |x| norm.run_in_place(x, Options::new()));
    }
    assert_eq!(status(plain.weight(weight.view()).run(&x, Options::new())), Status::ShapeMismatch);
    Ok(())
}

#[test]
fn the_router_keeps_the_likeliest_experts() -> Result<()> {
    let values = [1f32, 5.0, 1.0, 3.0].map(f32::ln);
    let logits = View::new(&values, 1, 4)?;
    let routed = route(&logits, 3, Options::new())?;
    assert_eq!(routed.ids.as_slice(), [1, 3, 0]);
    assert_close(routed.weights.as_slice(), &[0.5, 0.3, 0.1], F32_ERROR);
    assert_close(route(&logits, 2, Options::new().renormalize())?.weights.as_slice(), &[0.625, 0.375], F32_ERROR);
    assert!(route(&logits, 5, Options::new()).is_err());
    Ok(())
}

#[test]
fn norms_take_a_bias_and_a_residual() -> Result<()> {
    let (x, residual, row) = (sample::<f32>(1, 3, 6), sample::<Bf16>(2, 3, 6), sample::<F16>(3, 1, 6));
    let (values, addends, parameters) = (decode(&x), decode(&residual), decode(&row));
    let sums = table(|row, at| values[row][at] + addends[row][at]);
    let mean = |row: usize, of: &dyn Fn(f64) -> f64| sums[6 * row..][..6].iter().map(|&sum| of(sum) / 6.0).sum::<f64>();
    let layer = table(|row, at| {
        let center = mean(row, &|sum| sum);
        let root = (mean(row, &|sum| (sum - center).powi(2)) + 0.25).sqrt();
        ((sums[6 * row + at] - center) / root + 1.0) * parameters[0][at]
    });
    let rms = sums.iter().map(|sum| sum / (sum * sum + 0.25).sqrt()).collect();
    let softmax = table(|row, at| sums[6 * row + at].exp() / (6.0 * mean(row, &f64::exp)));
    let affine = Norm::layer(0.25).weight(row.view()).bias(row.view());
    for (plain, expected) in [(affine, layer), (Norm::rms(0.25).heads(6), rms), (Norm::softmax(), softmax)] {
        let norm = plain.residual(residual.view());
        check(&x, norm.run(&x, Options::new())?, &expected, |x| norm.run_in_place(x, Options::new()));
        let (mut stream, mut y) = (x.clone(), x.clone());
        assert!(plain.run_accumulating(stream.view_mut(), y.view_mut(), Options::new()).is_err());
        norm.run_accumulating(stream.view_mut(), y.view_mut(), Options::new())?;
        assert_close(stream.as_slice(), &sums, F32_ERROR);
        assert_close(y.as_slice(), &expected, F32_ERROR);
    }
    Ok(())
}

#[test]
fn the_clamped_swiglu_follows_its_formula() -> Result<()> {
    let (gate, up) = (sample::<f32>(1, 3, 6), sample::<Bf16>(2, 3, 6));
    let (gates, ups) = (decode(&gate), decode(&up));
    let swiglu = ClampedSwiglu { limit: 0.5, ..ClampedSwiglu::GPT_OSS };
    let expected = table(|row, at| {
        let cut = gates[row][at].min(0.5);
        cut / (1.0 + (-1.702 * cut).exp()) * (ups[row][at].clamp(-0.5, 0.5) + 1.0)
    });
    check(&gate, swiglu.run(&gate, &up, Options::new())?, &expected, |x| swiglu.run_in_place(x, &up, Options::new()));
    Ok(())
}

#[test]
fn the_sigmoid_router_chooses_with_the_bias_and_weighs_without_it() -> Result<()> {
    let (values, biases) = ([9f32, 0.25, 1.0, 3.0].map(f32::ln), [0f32, 0.0, 0.3, 0.0]);
    let logits = View::new(&values, 1, 4)?;
    assert_eq!(SigmoidRouter::new().run(&logits, 2, Options::new())?.ids.as_slice(), [0, 3]);
    let router = SigmoidRouter::new().bias(View::new(&biases, 1, 4)?).groups(2, 1).scale(2.0);
    let routed = router.run(&logits, 2, Options::new().renormalize())?;
    assert_eq!(routed.ids.as_slice(), [2, 3]);
    assert_close(routed.weights.as_slice(), &[0.8, 1.2], F32_ERROR);
    assert!(router.run(&logits, 3, Options::new()).is_err());
    Ok(())
}
