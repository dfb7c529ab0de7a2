//! Packed dot products, distances, exact search, quantized matmul and attention on the CPU: bindings to libnkernels.
//!
//! Pack a matrix once, then measure or search against it many times. Both operands hold one vector in each row, and the
//! element types choose the result's type at compile time.
//!
//! ```
//! use nkernels::{dots, DotsPackedMatrix, Matrix, Options, View};
//!
//! let packed = DotsPackedMatrix::new(&View::new(&[1i8, 2, 3, 4, 5, 6], 2, 3)?, Options::new())?;
//! let products: Matrix<i32> = dots(&View::new(&[1i8, 0, -1], 1, 3)?, &packed, Options::new())?;
//! assert_eq!(products.as_slice(), [-2, -2]);
//! # Ok::<(), nkernels::Error>(())
//! ```
#![warn(missing_docs)]
#![deny(unsafe_op_in_unsafe_fn)]

mod allocator;
mod attention;
pub mod blas;
mod convert;
mod distances;
mod element;
mod encoded;
mod error;
pub mod info;
mod layers;
mod layout;
pub mod linalg;
mod matmul;
mod matrix;
mod metric;
mod norms;
mod options;
mod pack;
mod paged;
mod q_matmul;
mod rope;
mod routers;
mod scorer;
mod search;
mod search_lists;
mod search_radius;
mod sort;
mod strided_cache;
pub mod sys;
mod tensor;
mod threads;
pub mod tile;
mod units;
mod view;
mod windows;

pub use allocator::{Allocator, Global};
pub use attention::{merge_attention, merge_attention_into, Attend, Attended, KeyValues};
pub use convert::*;
pub use distances::*;
pub use element::*;
pub use encoded::*;
pub use error::{Error, Result, Status};
pub use layers::*;
pub use layout::*;
pub use matmul::*;
pub use matrix::Matrix;
pub use metric::*;
pub use norms::*;
pub use options::Options;
pub use pack::*;
pub use paged::*;
pub use q_matmul::*;
pub use rope::*;
pub use routers::*;
pub use scorer::{Scorer, ScorerValue};
pub use search::*;
pub use search_lists::InvertedList;
pub use search_radius::RadiusMatch;
pub use sort::*;
pub use strided_cache::{KvRows, StridedCache};
pub use tensor::{TensorView, TensorViewMut};
pub use threads::{default_threads, release_scratch, Executor, Pool};
pub use view::{Rows, Strides, View, ViewMut};
pub use windows::Windows;

#[cfg(doctest)]
#[doc = include_str!("../../../docs/rust.md")]
mod manual {}

mod private {
    /// No other crate can name this trait, so none can implement those that require it.
    pub trait Sealed {}
}
