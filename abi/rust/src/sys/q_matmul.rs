//! `q_matmul.h`.

use super::*;
use std::os::raw::c_void;

#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct nk_requantization_t {
    pub size: usize,
    pub x_zero: i32,
    pub w_zero: i32,
    pub y_zero: i32,
    pub reserved: i32,
    pub bias: *const i32,
    pub multipliers: *const f32,
    pub multiplier_count: usize,
}

pub type nk_image_order_t = i32;
pub const NK_ORDER_NCHW: nk_image_order_t = 0;
pub const NK_ORDER_NHWC: nk_image_order_t = 1;

#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct nk_images_t {
    pub data: *mut c_void,
    pub r#type: nk_type_t,
    pub order: nk_image_order_t,
    pub extents: [usize; 4],
    pub strides: [isize; 4],
}

#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct nk_convolution_t {
    pub size: usize,
    pub strides: [usize; 2],
    pub dilations: [usize; 2],
    pub padding: [usize; 4],
}

extern "C" {
    pub fn nk_q_matmul(
        x: *const nk_matrix_t,
        w: *const nk_matrix_t,
        requantization: *const nk_requantization_t,
        y: *const nk_output_t,
        options: *const nk_options_t,
    ) -> nk_status_t;
    pub fn nk_q_conv2d_pack_size(filters: *const nk_images_t, groups: usize, bytes: *mut usize) -> nk_status_t;
    pub fn nk_q_conv2d_pack(
        filters: *const nk_images_t,
        groups: usize,
        packed: *mut c_void,
        bytes: usize,
        options: *const nk_options_t,
    ) -> nk_status_t;
    pub fn nk_q_conv2d_packed_shape(
        packed: *const c_void,
        filters: *mut nk_images_t,
        groups: *mut usize,
    ) -> nk_status_t;
    pub fn nk_q_conv2d_shape(
        x_extents: *const usize,
        filter_extents: *const usize,
        groups: usize,
        convolution: *const nk_convolution_t,
        y_extents: *mut usize,
    ) -> nk_status_t;
    pub fn nk_q_conv2d(
        x: *const nk_images_t,
        packed: *const c_void,
        convolution: *const nk_convolution_t,
        requantization: *const nk_requantization_t,
        y: *const nk_images_t,
        options: *const nk_options_t,
    ) -> nk_status_t;
}
