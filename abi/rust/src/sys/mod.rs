//! The raw declarations of the C headers, which document them. A test holds each one against its header.
//!
//! The typed calls, such as `nk_dots_packed_f32`, are left out.
#![allow(non_camel_case_types, missing_docs)]

mod attention;
mod distances;
mod encoded;
mod info;
mod kv_cache;
mod layers;
mod layout;
mod linalg;
mod matmul;
mod matrix;
mod pack;
mod q_matmul;
mod rope;
mod runtime;
mod search;
mod tensor;
mod tile;

pub use attention::*;
pub use distances::*;
pub use encoded::*;
pub use info::*;
pub use kv_cache::*;
pub use layers::*;
pub use layout::*;
pub use linalg::*;
pub use matmul::*;
pub use matrix::*;
pub use pack::*;
pub use q_matmul::*;
pub use rope::*;
pub use runtime::*;
pub use search::*;
pub use tensor::*;
pub use tile::*;
