//! Every row of one matrix against every row of another, or of itself.

use crate::{metric::*, sys, Allocator, Element, Global, Matrix, Options, Result, Rows, ViewMut};

/// `metric` between each row of `a`, `[rows, depth]`, and each of `b`, `[columns, depth]`: a `[rows, columns]` matrix.
/// A `b` that is not a pack is packed on the fly, with the same bits.
pub fn distances<M: Measures<L, R>, L: Element, R: Element>(
    metric: M,
    a: &impl Rows<Element = L>,
    b: &impl Rows<Element = R>,
    options: Options,
) -> Result<Matrix<M::Output>> {
    distances_in(metric, a, b, options, Global)
}

/// [`distances`] with the result in memory from `allocator`.
pub fn distances_in<M: Measures<L, R>, L: Element, R: Element, A: Allocator>(
    metric: M,
    a: &impl Rows<Element = L>,
    b: &impl Rows<Element = R>,
    options: Options,
    allocator: A,
) -> Result<Matrix<M::Output, A>> {
    Matrix::written_in(a.shape().0, b.shape().0, allocator, |c| distances_into(metric, a, b, c, options))
}

/// [`distances`] into `c`.
pub fn distances_into<M: Measures<L, R>, L: Element, R: Element>(
    _metric: M,
    a: &impl Rows<Element = L>,
    b: &impl Rows<Element = R>,
    c: ViewMut<M::Output>,
    options: Options,
) -> Result<()> {
    let (a, b, c) = (a.describe(), b.describe(), c.describe());
    // SAFETY: the descriptors are those of borrowed matrices.
    options.call(|options| unsafe {
        match M::CODE {
            // Only this call accumulates.
            sys::NK_METRIC_DOT => sys::nk_dots(&a, &b, &c, options),
            metric => sys::nk_distances(metric, &a, &b, &c, options),
        }
    })
}

/// `metric` between the rows of `vectors`, in half the time of [`distances`]: the upper triangle with its diagonal.
/// The rest is zero, unless [`Options::mirror`] fills it.
pub fn symmetric<M: Measures<T>, T: Element>(
    metric: M,
    vectors: &impl Rows<Element = T>,
    options: Options,
) -> Result<Matrix<M::Output>> {
    symmetric_in(metric, vectors, options, Global)
}

/// [`symmetric`] with the result in memory from `allocator`.
pub fn symmetric_in<M: Measures<T>, T: Element, A: Allocator>(
    metric: M,
    vectors: &impl Rows<Element = T>,
    options: Options,
    allocator: A,
) -> Result<Matrix<M::Output, A>> {
    let count = vectors.shape().0;
    Matrix::written_in(count, count, allocator, |c| symmetric_into(metric, vectors, c, options))
}

/// [`symmetric`] into `c`, whose lower triangle is left alone unless mirrored.
pub fn symmetric_into<M: Measures<T>, T: Element>(
    _metric: M,
    vectors: &impl Rows<Element = T>,
    c: ViewMut<M::Output>,
    options: Options,
) -> Result<()> {
    let (vectors, c) = (vectors.describe(), c.describe());
    // SAFETY: the descriptors are those of borrowed matrices.
    options.call(|options| unsafe { sys::nk_distances_symmetric(M::CODE, &vectors, &c, options) })
}

macro_rules! shorthands {
    ($($name:ident, $name_in:ident, $name_into:ident = $metric:ident for $pairs:ident;)*) => {$(
        #[doc = concat!("[`distances`] with [`", stringify!($metric), "`].")]
        pub fn $name<L: $pairs<R>, R: Element>(
            a: &impl Rows<Element = L>,
            b: &impl Rows<Element = R>,
            options: Options,
        ) -> Result<Matrix<L::Output>> {
            distances($metric, a, b, options)
        }

        #[doc = concat!("[`distances_in`] with [`", stringify!($metric), "`].")]
        pub fn $name_in<L: $pairs<R>, R: Element, A: Allocator>(
            a: &impl Rows<Element = L>,
            b: &impl Rows<Element = R>,
            options: Options,
            allocator: A,
        ) -> Result<Matrix<L::Output, A>> {
            distances_in($metric, a, b, options, allocator)
        }

        #[doc = concat!("[`distances_into`] with [`", stringify!($metric), "`].")]
        pub fn $name_into<L: $pairs<R>, R: Element>(
            a: &impl Rows<Element = L>,
            b: &impl Rows<Element = R>,
            c: ViewMut<L::Output>,
            options: Options,
        ) -> Result<()> {
            distances_into($metric, a, b, c, options)
        }
    )*};
}

shorthands! {
    dots, dots_in, dots_into = Dot for Dots;
    angulars, angulars_in, angulars_into = Angular for Angulars;
    euclideans, euclideans_in, euclideans_into = Euclidean for Euclideans;
    hammings, hammings_in, hammings_into = Hamming for Hammings;
    jaccards, jaccards_in, jaccards_into = Jaccard for Jaccards;
}
