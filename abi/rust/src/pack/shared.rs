//! Appending while other threads search, without a lock. Both halves hold only a raw pointer, so Rust has no reference
//! to the bytes while they change; the library publishes a row once it is complete.

use super::{describe_pack, Packed, PackedRows, StorageMut};
use crate::error::{fail, Result, Status};
use crate::{sys, Element, Options, Rows};
use std::{marker::PhantomData, os::raw::c_void};

impl<T: Element, S: StorageMut> Packed<T, S> {
    /// One writer that appends within the capacity, and readers that may run beside it. The pack's address must be a
    /// multiple of 8, as that of an owned pack is.
    pub fn split(&mut self) -> Result<(Appender<'_, T>, Reader<'_, T>)> {
        let pack = self.target();
        if pack as usize % 8 != 0 {
            return fail(Status::InvalidOption, format!("the pack is at {pack:p}, but sharing needs a multiple of 8"));
        }
        Ok((Appender(pack, PhantomData), Reader(pack, PhantomData)))
    }
}

/// The one writer of a [`split`](Packed::split) pack.
#[derive(Debug)]
pub struct Appender<'a, T>(*mut c_void, PhantomData<&'a mut [T]>);

// SAFETY: the library lets any one thread append at a time, which `&mut self` ensures.
unsafe impl<T: Element> Send for Appender<'_, T> {}
unsafe impl<T: Element> Sync for Appender<'_, T> {}

impl<T: Element> Appender<'_, T> {
    /// Adds the rows of `source`, converted to `T`. Too little capacity is [`Status::BufferTooSmall`].
    pub fn append(&mut self, source: &impl Rows<Element = impl Element>, options: Options) -> Result<()> {
        // SAFETY: this is the only writer of an aligned pack, and the source is borrowed.
        options.call(|options| unsafe { sys::nk_packed_append(self.0, &source.describe(), options) })
    }
}

/// A reader of a [`split`](Packed::split) pack.
#[derive(Clone, Copy, Debug)]
pub struct Reader<'a, T>(*mut c_void, PhantomData<&'a [T]>);

// SAFETY: the library lets any threads take and use views beside an append.
unsafe impl<T: Element> Send for Reader<'_, T> {}
unsafe impl<T: Element> Sync for Reader<'_, T> {}

impl<'a, T: Element> Reader<'a, T> {
    /// The rows that are complete now.
    pub fn snapshot(&self) -> PackedRows<'a, T> {
        // SAFETY: the pack stays valid while rows are appended.
        PackedRows(unsafe { describe_pack(self.0.cast()) }, PhantomData)
    }
}
