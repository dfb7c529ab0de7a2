//! Batches of images and banks of filters. As for matrices, a view is checked once, when it is made.
//!
//! Extents are the batch, the channels, the height and the width, whatever the order in memory.

use crate::error::{require_length, Result};
use crate::matrix::product;
use crate::view::byte_strides;
use crate::{sys, Int8, Matrix};
use std::marker::PhantomData;

const FILLED: &str = "the elements of images fill their extents";

/// How dense images lie in memory, from the coarsest axis to the finest.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[repr(i32)]
pub enum Order {
    /// A plane for each channel.
    Nchw = sys::NK_ORDER_NCHW,
    /// The channels of a pixel together.
    Nhwc = sys::NK_ORDER_NHWC,
}

/// What both kinds of view hold. The strides are in bytes, and all 0 only if the images are dense.
#[derive(Clone, Copy, Debug)]
struct Batch<T> {
    data: *mut T,
    order: Order,
    extents: [usize; 4],
    strides: [isize; 4],
}

// SAFETY: it is only ever held beside the marker of the borrow that it stands for.
unsafe impl<T: Int8> Send for Batch<T> {}
unsafe impl<T: Int8> Sync for Batch<T> {}

impl<T: Int8> Batch<T> {
    fn dense(data: *mut T, length: usize, extents: [usize; 4], order: Order) -> Result<Self> {
        require_length("the slice", length, product(&extents)?)?;
        Ok(Self { data, order, extents, strides: [0; 4] })
    }

    fn strided(data: *mut T, length: usize, extents: [usize; 4], strides: [isize; 4], start: usize) -> Result<Self> {
        let strides = byte_strides::<T, 4>(length, extents, strides, start)?;
        Ok(Self { data: data.wrapping_add(start), order: Order::Nchw, extents, strides })
    }

    fn describe(self) -> sys::nk_images_t {
        let Self { data, order, extents, strides } = self;
        sys::nk_images_t { data: data.cast(), r#type: T::TYPE, order: order as i32, extents, strides }
    }
}

/// Images to read, or filters: `[outputs, channels of a group, height, width]`.
#[derive(Clone, Copy, Debug)]
pub struct ImageView<'a, T>(Batch<T>, PhantomData<&'a [T]>);

impl<'a, T: Int8> ImageView<'a, T> {
    /// Images that fill `data` exactly. `extents` are the batch, channels, height and width, whatever the order.
    pub fn new(data: &'a [T], extents: [usize; 4], order: Order) -> Result<Self> {
        Ok(Self(Batch::dense(data.as_ptr() as *mut T, data.len(), extents, order)?, PhantomData))
    }

    /// Images anywhere in `data`, from the element `start`. The strides may be negative.
    pub fn strided(data: &'a [T], extents: [usize; 4], strides: [isize; 4], start: usize) -> Result<Self> {
        Ok(Self(Batch::strided(data.as_ptr() as *mut T, data.len(), extents, strides, start)?, PhantomData))
    }

    /// The batch, the channels, the height and the width.
    pub fn extents(&self) -> [usize; 4] {
        self.0.extents
    }

    pub(super) fn order(&self) -> Order {
        self.0.order
    }

    pub(crate) fn describe(&self) -> sys::nk_images_t {
        self.0.describe()
    }
}

/// Images to write.
#[derive(Debug)]
pub struct ImageViewMut<'a, T>(Batch<T>, PhantomData<&'a mut [T]>);

impl<'a, T: Int8> ImageViewMut<'a, T> {
    /// As [`ImageView::new`].
    pub fn new(data: &'a mut [T], extents: [usize; 4], order: Order) -> Result<Self> {
        Ok(Self(Batch::dense(data.as_mut_ptr(), data.len(), extents, order)?, PhantomData))
    }

    /// As [`ImageView::strided`]. Calls leave what lies between the elements alone.
    pub fn strided(data: &'a mut [T], extents: [usize; 4], strides: [isize; 4], start: usize) -> Result<Self> {
        Ok(Self(Batch::strided(data.as_mut_ptr(), data.len(), extents, strides, start)?, PhantomData))
    }

    /// The same images, to read.
    pub fn view(&self) -> ImageView<'_, T> {
        ImageView(self.0, PhantomData)
    }

    /// A copy for one call, after which this view can be used again.
    pub fn reborrow(&mut self) -> ImageViewMut<'_, T> {
        ImageViewMut(self.0, PhantomData)
    }

    pub(super) fn describe(&self) -> sys::nk_images_t {
        self.0.describe()
    }
}

/// Dense images that own their elements.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Images<T> {
    elements: Vec<T>,
    extents: [usize; 4],
    order: Order,
}

impl<T: Int8> Images<T> {
    /// All zeros.
    pub fn zeros(extents: [usize; 4], order: Order) -> Result<Self> {
        Ok(Self { elements: Matrix::zeros(1, product(&extents)?)?.into_vec(), extents, order })
    }

    /// The batch, the channels, the height and the width.
    pub fn extents(&self) -> [usize; 4] {
        self.extents
    }

    /// How the elements lie.
    pub fn order(&self) -> Order {
        self.order
    }

    /// All the elements.
    pub fn as_slice(&self) -> &[T] {
        &self.elements
    }

    /// All the elements, without a copy.
    pub fn into_vec(self) -> Vec<T> {
        self.elements
    }

    /// Borrows the images to read.
    pub fn view(&self) -> ImageView<'_, T> {
        ImageView::new(&self.elements, self.extents, self.order).expect(FILLED)
    }

    /// Borrows the images as the output of a call.
    pub fn view_mut(&mut self) -> ImageViewMut<'_, T> {
        ImageViewMut::new(&mut self.elements, self.extents, self.order).expect(FILLED)
    }
}
