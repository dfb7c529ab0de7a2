//! The types that matrices hold. Those that Rust lacks are newtypes over their bits; `convert` makes and reads them.

use crate::{private::Sealed, sys};
use std::fmt::Debug;

/// A storage unit of a matrix: one element, or for the types named `x2` and `x8`, a byte of them.
///
/// Shapes always count elements, while slice lengths and strides count units. A row starts on a unit and fills each
/// from its low end, so 13 bits take two [`U1x8`]. Spare bits are ignored when read, and zero when written.
///
/// The library takes the size of a unit on trust, so the trait is sealed:
/// ```compile_fail,E0277
/// #[derive(Clone, Copy, Debug, Default)]
/// struct Tiny(u8);
/// impl nkernels::Scalar for Tiny {
///     const TYPE: i32 = nkernels::sys::NK_TYPE_F64;
///     const PER_UNIT: usize = 1;
/// }
/// ```
pub trait Scalar: Sealed + Copy + Debug + Default + Send + Sync + 'static {
    /// The type's number in the C ABI.
    const TYPE: sys::nk_type_t;
    /// The elements in one unit.
    const PER_UNIT: usize;

    /// The units that a row of `depth` elements takes.
    fn units(depth: usize) -> usize {
        depth / Self::PER_UNIT + usize::from(depth % Self::PER_UNIT != 0)
    }
}

/// A type that operands and packs can hold.
pub trait Element: Scalar {}

/// A type that products and distances come in.
pub trait Score: Scalar + PartialOrd + Into<f64> {}

/// `f32` or `f64`.
pub trait Float: Score + Blas {}

/// A type that a KV cache can hold: `f32`, [`Bf16`], [`F16`], or [`E4m3`] or `i8` with a scale for each token and head.
/// ```compile_fail,E0277
/// # use nkernels::*;
/// fn tokens<T: Attention>(pack: AttentionPackedRef<T>) {}
/// let wide = tokens::<f64>;
/// ```
pub trait Attention: Element {}

/// A type that [`Rope`](crate::Rope) rotates: `f32`, [`Bf16`], [`F16`] or [`E4m3`].
pub trait AttentionRope: Element {}

/// A type that matmul, the layer calls and attention write: `f32`, [`Bf16`] or [`F16`].
pub trait Activation: Element {}

/// A type that [`q_matmul`](crate::q_matmul()) and [`q_conv2d`](crate::q_conv2d) read and write: `i8` or `u8`.
pub trait Int8: Element {}

/// A type of mask. In `u8`, `i8` or [`U1x8`], 0 hides a key. In a float, it is added to the score.
pub trait Mask: Element {}

/// A type that tensors hold, and that can be sorted: `f32`, `f64`, `i32` or `i64`.
pub trait Number: Scalar {}

/// A type that [`blas`](crate::blas) computes in: `f32`, `f64` or `i64`.
pub trait Blas: Number {}

macro_rules! scalars {
    ($($unit:ty = $code:ident * $count:literal $(: $($role:ident),+)?;)*) => {$(
        impl Sealed for $unit {}
        impl Scalar for $unit {
            const TYPE: sys::nk_type_t = sys::$code;
            const PER_UNIT: usize = $count;
        }
        $($(impl $role for $unit {})+)?
    )*};
}

macro_rules! newtypes {
    ($($(#[$doc:meta])* $name:ident($bits:ty) = $code:ident * $count:literal;)*) => {$(
        $(#[$doc])*
        ///
        /// Equality compares bits.
        #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
        #[repr(transparent)]
        pub struct $name(pub $bits);

        impl $name {
            /// The same memory as a slice of this type.
            pub fn from_bits(bits: &[$bits]) -> &[Self] {
                // SAFETY: the type is transparent, and takes any bits.
                unsafe { std::slice::from_raw_parts(bits.as_ptr().cast(), bits.len()) }
            }

            /// The same memory as a mutable slice of this type.
            pub fn from_bits_mut(bits: &mut [$bits]) -> &mut [Self] {
                // SAFETY: the type is transparent, and takes any bits.
                unsafe { std::slice::from_raw_parts_mut(bits.as_mut_ptr().cast(), bits.len()) }
            }
        }
        scalars! { $name = $code * $count: Element; }
    )*};
}

scalars! {
    f64 = NK_TYPE_F64 * 1: Element, Score, Float;
    f32 = NK_TYPE_F32 * 1: Element, Score, Float;
    i8 = NK_TYPE_I8 * 1: Element;
    u8 = NK_TYPE_U8 * 1: Element;
    i32 = NK_TYPE_I32 * 1: Score;
    u32 = NK_TYPE_U32 * 1: Score;
    i64 = NK_TYPE_I64 * 1;
}

newtypes! {
    /// A bfloat16: the high half of an `f32`.
    Bf16(u16) = NK_TYPE_BF16 * 1;
    /// An IEEE binary16.
    F16(u16) = NK_TYPE_F16 * 1;
    /// An 8-bit float up to 448, with NaN but no infinity.
    E4m3(u8) = NK_TYPE_E4M3 * 1;
    /// An 8-bit float up to 57344: the high half of a binary16.
    E5m2(u8) = NK_TYPE_E5M2 * 1;
    /// A 6-bit float up to 7.5, in the low bits of a byte.
    E2m3(u8) = NK_TYPE_E2M3 * 1;
    /// A 6-bit float up to 28, in the low bits of a byte.
    E3m2(u8) = NK_TYPE_E3M2 * 1;
    /// Two 4-bit floats up to 6, the first in the low nibble.
    E2m1x2(u8) = NK_TYPE_E2M1 * 2;
    /// Two integers from -8 to 7, the first in the low nibble.
    I4x2(u8) = NK_TYPE_I4 * 2;
    /// Two integers from 0 to 15, the first in the low nibble.
    U4x2(u8) = NK_TYPE_U4 * 2;
    /// Eight bits, the lowest first.
    U1x8(u8) = NK_TYPE_U1 * 8;
}

macro_rules! roles {
    ($($role:ident: $($unit:ty),*;)*) => {$($(impl $role for $unit {})*)*};
}

roles! {
    Attention: f32, Bf16, F16, E4m3, i8;
    AttentionRope: f32, Bf16, F16, E4m3;
    Activation: f32, Bf16, F16;
    Int8: i8, u8;
    Mask: u8, i8, U1x8, f64, f32, Bf16, F16;
    Number: f64, f32, i32, i64;
    Blas: f64, f32, i64;
}
