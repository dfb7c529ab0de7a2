//! The crate as a user sees it. One binary, so that it is compiled and linked once.

mod allocators;
mod callbacks;
mod declarations;
mod packs;
mod products;
mod reference;
mod search;
mod views;
