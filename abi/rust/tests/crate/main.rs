//! The crate as a user sees it. One binary, so that it is compiled and linked once.

mod allocators;
mod attention;
mod callbacks;
mod compressed;
mod declarations;
mod encoded;
mod index;
mod layers;
mod layouts;
mod matmul;
mod packs;
mod paged;
mod products;
mod q_matmul;
mod reference;
mod rope;
mod scorer;
mod search;
mod tensors;
mod tiles;
mod views;
mod windows;
