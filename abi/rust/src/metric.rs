//! Which pairs of element types each metric takes, and what it gives: the library's kernel table, in the type system.

use crate::{element::*, private::Sealed, sys, CompressedKind};

/// Rows of `Self` have dot products with rows of `Right`.
///
/// Every type goes with itself, and `f32` on the left with every type. So do `f64` with `f32`, `u8` with `i8`, and `i8`
/// with `u8`, 4-bit integers and bits. No other pair compiles:
/// ```compile_fail,E0277
/// # use nkernels::*;
/// fn product(left: View<i8>, right: View<f32>) {
///     dots(&left, &right, Options::new());
/// }
/// ```
/// Nor can one be added:
/// ```compile_fail,E0277
/// #[derive(Clone, Copy, Debug, Default)]
/// struct Mine(u8);
/// impl nkernels::Dots<Mine> for f32 {
///     type Output = f32;
/// }
/// ```
pub trait Dots<Right: Element = Self>: Element {
    /// The type of the sums.
    type Output: Score;
}

/// Rows of `Self` have angular distances to rows of `Right`: all the pairs of [`Dots`].
pub trait Angulars<Right: Element = Self>: Element {
    /// `f64` where the dot products are, otherwise `f32`.
    type Output: Float;
}

/// Rows of `Self` have Euclidean distances to rows of `Right`: all the pairs of [`Dots`].
pub trait Euclideans<Right: Element = Self>: Element {
    /// `f64` where the dot products are, otherwise `f32`.
    type Output: Float;
}

/// Rows of `Self` have Hamming distances to rows of `Right`: only bits do.
/// ```compile_fail,E0277
/// # use nkernels::*;
/// fn distance(bytes: View<u8>) {
///     hammings(&bytes, &bytes, Options::new());
/// }
/// ```
pub trait Hammings<Right: Element = Self>: Element {
    /// The type of the counts.
    type Output: Score;
}

/// Rows of `Self` have Jaccard distances to rows of `Right`: only bits do.
pub trait Jaccards<Right: Element = Self>: Element {
    /// The type of the distances.
    type Output: Float;
}

macro_rules! pairs {
    ($dot:ty, $distance:ty: $(($left:ty, $right:ty)),*) => {$(
        impl Dots<$right> for $left { type Output = $dot; }
        impl Angulars<$right> for $left { type Output = $distance; }
        impl Euclideans<$right> for $left { type Output = $distance; }
    )*};
}

pairs! { f64, f64: (f64, f64), (f64, f32), (f32, f64), (f32, f32) }
pairs! { f32, f32: (Bf16, Bf16), (F16, F16), (E4m3, E4m3), (E5m2, E5m2), (E2m3, E2m3), (E3m2, E3m2), (E2m1x2, E2m1x2) }
pairs! { f32, f32: (f32, Bf16), (f32, F16), (f32, E4m3), (f32, E5m2), (f32, E2m3), (f32, E3m2), (f32, E2m1x2) }
pairs! { f32, f32: (f32, i8), (f32, u8), (f32, I4x2), (f32, U4x2), (f32, U1x8) }
pairs! { i32, f32: (i8, i8), (i8, u8), (i8, I4x2), (i8, U4x2), (i8, U1x8), (u8, i8), (I4x2, I4x2) }
pairs! { u32, f32: (u8, u8), (U4x2, U4x2), (U1x8, U1x8) }

impl Hammings for U1x8 {
    type Output = u32;
}

impl Jaccards for U1x8 {
    type Output = f32;
}

/// A way to compare two rows.
pub trait Metric: Sealed + Copy {
    /// The metric's number in the C ABI.
    const CODE: sys::nk_metric_t;
}

/// A metric that compares rows of `Left` with rows of `Right`.
pub trait Measures<Left: Element, Right = Left>: Metric {
    /// The type of its values.
    type Output: Score;
}

macro_rules! metrics {
    ($($(#[$doc:meta])* $name:ident = $code:ident for $pairs:ident;)*) => {$(
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, Default)]
        pub struct $name;
        impl Sealed for $name {}
        impl Metric for $name {
            const CODE: sys::nk_metric_t = sys::$code;
        }
        impl<Left: $pairs<Right>, Right: Element> Measures<Left, Right> for $name {
            type Output = <Left as $pairs<Right>>::Output;
        }
    )*};
}

metrics! {
    /// The dot product: the only metric of which more is better.
    Dot = NK_METRIC_DOT for Dots;
    /// One minus the cosine, within [0, 2]; 0 for two zero rows, and 1 for one.
    Angular = NK_METRIC_ANGULAR for Angulars;
    /// The length of the difference; exactly 0 for equal rows.
    Euclidean = NK_METRIC_EUCLIDEAN for Euclideans;
    /// The squared length of the difference.
    SquaredEuclidean = NK_METRIC_SQUARED_EUCLIDEAN for Euclideans;
    /// The number of bits that differ.
    Hamming = NK_METRIC_HAMMING for Hammings;
    /// One minus the intersection over the union; 0 for two empty sets.
    Jaccard = NK_METRIC_JACCARD for Jaccards;
}

/// A metric between `f32` rows that is summed and returned in `f32`, at twice the speed of the usual `f64`.
/// ```compile_fail,E0271
/// # use nkernels::*;
/// fn product(rows: View<f64>) {
///     distances(InF32(Dot), &rows, &rows, Options::new());
/// }
/// ```
#[derive(Clone, Copy, Debug, Default)]
pub struct InF32<M>(pub M);

impl<M: Metric> Sealed for InF32<M> {}

impl<M: Metric> Metric for InF32<M> {
    const CODE: sys::nk_metric_t = M::CODE;
}

impl<M: Measures<f32>> Measures<f32> for InF32<M> {
    type Output = f32;
}

/// A metric that a [`Search`](crate::Search) estimates against compressed vectors, in `f32` for queries of any type.
/// Those take no other metric:
/// ```compile_fail,E0277
/// # use nkernels::*;
/// fn nearest(queries: View<f32>, vectors: CompressedPackedRef) {
///     Search::new(Euclidean).run(&queries, &vectors, 1, Options::new());
/// }
/// ```
// A second `Measures` for `Dot` and the others would stop Rust from inferring the vectors' type from the queries'.
#[derive(Clone, Copy, Debug, Default)]
pub struct Estimated<M>(pub M);

impl<M: Metric> Sealed for Estimated<M> {}

impl<M: Metric> Metric for Estimated<M> {
    const CODE: sys::nk_metric_t = M::CODE;
}

impl<M: Measures<f32>, Left: Element> Measures<Left, CompressedKind> for Estimated<M> {
    type Output = f32;
}
