//! Every pair of types and every metric against the reference, and the flags.

use crate::reference::*;
use nkernels::*;
use std::collections::BTreeSet;

/// Not a multiple of any unit or group, so that rows end in spare bits and padding.
const DEPTH: usize = 77;

type Values = Vec<Vec<f64>>;

fn widen<V: Score>(matrix: &Matrix<V>) -> Values {
    (0..matrix.shape().0).map(|row| matrix[row].iter().map(|&value| value.into()).collect()).collect()
}

/// A sum of DEPTH terms is off by at most DEPTH roundings of their total size, and finishing adds a few. The
/// reference has errors of that size too, hence whole epsilons rather than halves.
fn compare(metric: i32, result: i32, found: &Values, left: &Values, right: &Values) {
    let epsilon = match info::type_name(result) {
        "f64" => f64::EPSILON,
        "f32" => f32::EPSILON.into(),
        _ => 0.0,
    };
    assert_eq!((found.len(), found[0].len()), (left.len(), right.len()));
    for (row, a) in found.iter().zip(left) {
        for (&found, b) in row.iter().zip(right) {
            let (norms, squares) = ((dot(a, a) * dot(b, b)).sqrt(), dot(a, a) + dot(b, b));
            let (found, expected, size) = match metric {
                sys::NK_METRIC_DOT => (found, dot(a, b), norms),
                sys::NK_METRIC_ANGULAR => (found, 1.0 - dot(a, b) / norms, 1.0),
                sys::NK_METRIC_EUCLIDEAN => (found * found, squared_distance(a, b), squares),
                sys::NK_METRIC_JACCARD => (found, 1.0 - dot(a, b) / (squares - dot(a, b)), 1.0),
                _ => (found, squared_distance(a, b), squares),
            };
            let bound = (DEPTH + 4) as f64 * epsilon * size;
            assert!((found - expected).abs() <= bound, "metric {metric}: {found} against {expected}");
        }
    }
}

fn check<M: Measures<L, R>, L: Sampled, R: Sampled>(metric: M) {
    let (a, b) = (sample::<L>(1, 5, DEPTH), sample::<R>(2, 19, DEPTH));
    let found = distances(metric, &a, &pack(&b), Options::new()).unwrap();
    compare(M::CODE, M::Output::TYPE, &widen(&found), &decode(&a), &decode(&b));
    assert_eq!(found, distances(metric, &a, &b, Options::new()).unwrap());
}

fn check_pair<L: Sampled + Dots<R> + Angulars<R> + Euclideans<R>, R: Sampled>() -> (&'static str, &'static str) {
    check::<_, L, R>(Dot);
    check::<_, L, R>(Angular);
    check::<_, L, R>(Euclidean);
    check::<_, L, R>(SquaredEuclidean);
    (info::type_name(L::TYPE), info::type_name(R::TYPE))
}

fn check_symmetric<M: Measures<T>, T: Sampled>(metric: M) {
    let vectors = sample::<T>(3, 18, DEPTH);
    let mut full = widen(&symmetric(metric, &vectors, Options::new().mirror()).unwrap());
    compare(M::CODE, M::Output::TYPE, &full, &decode(&vectors), &decode(&vectors));
    full.iter_mut().enumerate().for_each(|(index, row)| row[..index].fill(0.0));
    assert_eq!(widen(&symmetric(metric, &vectors, Options::new()).unwrap()), full);
}

fn check_type<T: Sampled + Dots + Angulars + Euclideans>() -> [(&'static str, &'static str); 2]
where
    f32: Dots<T> + Angulars<T> + Euclideans<T>,
{
    check_symmetric::<_, T>(Dot);
    check_symmetric::<_, T>(Euclidean);
    let source = sample::<T>(4, 19, DEPTH);
    let wide = convert::<f64>(&pack(&source), Options::new()).unwrap();
    assert_eq!(decode(&wide), decode(&source));
    assert_eq!(decode(&convert::<T>(&wide, Options::new()).unwrap()), decode(&source));
    let gathered = gather_rows::<T>(&source, &[18, 0, 18], Options::new()).unwrap();
    assert_eq!(decode(&gathered), [18, 0, 18].map(|row| wide[row].to_vec()));
    [check_pair::<T, T>(), check_pair::<f32, T>()]
}

#[test]
fn every_pair_that_the_library_offers_matches_the_reference() {
    let mut checked = BTreeSet::from([
        check_pair::<f64, f32>(),
        check_pair::<u8, i8>(),
        check_pair::<i8, u8>(),
        check_pair::<i8, I4x2>(),
        check_pair::<i8, U4x2>(),
        check_pair::<i8, U1x8>(),
    ]);
    macro_rules! check_types {
        ($($unit:ty),*) => { $(checked.extend(check_type::<$unit>());)* };
    }
    check_types!(f64, f32, Bf16, F16, E4m3, E5m2, E2m3, E3m2, E2m1x2, i8, u8, I4x2, U4x2, U1x8);
    assert_eq!(checked, info::kernels().unwrap().iter().map(|kernel| (kernel.left, kernel.right)).collect());
}

#[test]
fn bit_metrics_and_f32_results_match_the_reference() {
    check::<_, U1x8, U1x8>(Hamming);
    check::<_, U1x8, U1x8>(Jaccard);
    check_symmetric::<_, U1x8>(Hamming);
    check_symmetric::<_, U1x8>(Jaccard);
    check::<_, f32, f32>(InF32(Dot));
    check::<_, f32, f32>(InF32(Angular));
    check::<_, f32, f32>(InF32(Euclidean));
    check_symmetric::<_, f32>(InF32(SquaredEuclidean));
}

#[test]
fn shorthands_name_their_metric() -> Result<()> {
    let (a, b) = (View::new(U1x8::from_bits(&[0b0001]), 1, 4)?, View::new(U1x8::from_bits(&[0b1111]), 1, 4)?);
    assert_eq!(dots(&a, &b, Options::new())?[0], [1]);
    assert_eq!(angulars(&a, &b, Options::new())?[0], [0.5]);
    assert_eq!(euclideans(&a, &b, Options::new())?[0], [3f32.sqrt()]);
    assert_eq!(hammings(&a, &b, Options::new())?[0], [3]);
    let mut distance = [0.0];
    jaccards_into(&a, &b, ViewMut::new(&mut distance, 1, 1)?, Options::new())?;
    assert_eq!(distance, [0.75]);
    Ok(())
}

#[test]
fn flags_reach_the_library() -> Result<()> {
    let (bytes, bits) = (View::new(&[3i8, 5], 1, 2)?, View::new(&[U1x8(0b01)], 1, 2)?);
    assert_eq!(dots(&bytes, &bits, Options::new().signed_bits())?[0], [-2]);
    let mut sum = [100];
    dots_into(&bytes, &bits, ViewMut::new(&mut sum, 1, 1)?, Options::new().accumulate())?;
    assert_eq!(sum, [103]);
    let (cancelling, ones) = (View::new(&[1e20f64, 1.0, -1e20], 1, 3)?, View::new(&[1f64; 3], 1, 3)?);
    assert_eq!(dots(&cancelling, &ones, Options::new().compensated())?[0], [1.0]);
    assert_eq!(status(dots(&bytes, &bytes, Options::new().compensated())), Status::InvalidOption);
    Ok(())
}

#[test]
fn errors_carry_the_status_and_the_message() {
    let error = dots(&sample::<f32>(1, 2, 3), &sample::<f32>(1, 2, 4), Options::new()).unwrap_err();
    assert_eq!((error.status(), error.message()), (Status::ShapeMismatch, "a has depth 3, but b has depth 4"));
    assert!(error.to_string().ends_with("(NK_ERROR_SHAPE_MISMATCH)"));
    let deep = Matrix::<i8>::zeros(1, 131_072).unwrap();
    assert_eq!(status(dots(&deep, &deep, Options::new())), Status::DepthOverflow);
    assert_eq!(status(gather_rows::<i8>(&deep, &[1], Options::new())), Status::OutOfRange);
    assert_eq!(status(gather_rows_into(&deep, &[], deep.clone().view_mut(), Options::new())), Status::ShapeMismatch);
}

#[test]
fn the_library_describes_itself() {
    assert_eq!(info::version(), env!("CARGO_PKG_VERSION"));
    let report = info::describe();
    assert!(report.contains(info::isa_name()) && report.contains(info::cpu_name()) && report.ends_with('\n'));
    let bytes = info::kernels().unwrap().into_iter().find(|kernel| (kernel.left, kernel.right) == ("i8", "i8"));
    assert_eq!(bytes.unwrap().max_depth, Some(131_071));
    assert_eq!(info::type_name(-1), "unknown");
}
