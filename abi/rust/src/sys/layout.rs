//! `layout.h` and `layout_copy.h`.

use super::*;
use std::os::raw::c_void;

pub const NK_MAX_AXES: usize = 8;
pub const NK_MAX_DIMENSIONS: usize = 12;
pub const NK_MAX_PIECES: usize = 16;

#[repr(C)]
#[derive(Clone, Copy, Debug, Default)]
pub struct nk_term_t {
    pub value: i64,
    pub binding: usize,
}

#[repr(C)]
#[derive(Clone, Copy, Debug, Default)]
pub struct nk_dimension_t {
    pub extent: usize,
    pub scales: [nk_term_t; NK_MAX_AXES],
    pub offset: nk_term_t,
    pub divisor: nk_term_t,
    pub wraps: i32,
    pub reserved: i32,
}

#[repr(C)]
#[derive(Clone, Copy, Debug, Default)]
pub struct nk_piece_t {
    pub dimension: usize,
    pub count: usize,
}

#[repr(C)]
#[derive(Clone, Copy, Debug, Default)]
pub struct nk_partitioning_t {
    pub dimensions: usize,
    pub piece_count: usize,
    pub pieces: [nk_piece_t; NK_MAX_PIECES],
    pub order: [usize; NK_MAX_DIMENSIONS],
}

pub type nk_arrangement_t = i32;
pub const NK_ARRANGEMENT_ROW_MAJOR: nk_arrangement_t = 0;
pub const NK_ARRANGEMENT_STRIDED: nk_arrangement_t = 1;
pub const NK_ARRANGEMENT_PARTITIONED: nk_arrangement_t = 2;

#[repr(C)]
#[derive(Clone, Copy, Debug, Default)]
pub struct nk_layout_t {
    pub size: usize,
    pub axes: usize,
    pub dimension_count: usize,
    pub dimensions: [nk_dimension_t; NK_MAX_DIMENSIONS],
    pub arrangement: nk_arrangement_t,
    pub reserved: i32,
    pub start: usize,
    pub strides: [i64; NK_MAX_DIMENSIONS],
    pub partitioning: nk_partitioning_t,
    pub page_size: usize,
    pub pages: usize,
    pub sequence_dimension: usize,
    pub position_dimension: usize,
}

#[repr(C)]
#[derive(Clone, Copy, Debug, Default)]
pub struct nk_compaction_t {
    pub size: usize,
    pub steps: [usize; NK_MAX_DIMENSIONS],
    pub cells: [usize; NK_MAX_DIMENSIONS],
    pub firsts: [i64; NK_MAX_DIMENSIONS],
}

pub type nk_reason_t = i32;
pub const NK_REASON_NOT_A_MULTIPLE: nk_reason_t = 1;
pub const NK_REASON_CUTS_PIECE: nk_reason_t = 2;
pub const NK_REASON_NOT_CONTIGUOUS: nk_reason_t = 3;
pub const NK_REASON_CROSSES_ROW: nk_reason_t = 4;
pub const NK_REASON_NOT_AN_AXIS: nk_reason_t = 5;

#[repr(C)]
#[derive(Clone, Copy, Debug, Default)]
pub struct nk_misfit_t {
    pub size: usize,
    pub dimension: usize,
    pub reason: nk_reason_t,
    pub reserved: i32,
}

#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct nk_box_t {
    pub size: usize,
    pub layout: *const nk_layout_t,
    pub data: *mut c_void,
    pub bytes: usize,
    pub r#type: nk_type_t,
    pub reserved: i32,
    pub origin: *const i64,
    pub extents: *const usize,
    pub fill: f64,
    pub bindings: *const i64,
    pub binding_count: usize,
    pub page_ids: *const i32,
    pub pages_per_sequence: usize,
}

extern "C" {
    pub fn nk_layout_init(layout: *mut nk_layout_t, axes: usize) -> nk_status_t;
    pub fn nk_layout_add_dimension(layout: *mut nk_layout_t, dimension: *const nk_dimension_t) -> nk_status_t;
    pub fn nk_layout_add_axis(layout: *mut nk_layout_t, axis: usize, extent: usize) -> nk_status_t;
    pub fn nk_layout_split(layout: *mut nk_layout_t, dimension: usize, block: usize) -> nk_status_t;
    pub fn nk_layout_set_paging(
        layout: *mut nk_layout_t,
        sequence_dimension: usize,
        position_dimension: usize,
        page_size: usize,
        pages: usize,
    ) -> nk_status_t;
    pub fn nk_layout_set_strides(layout: *mut nk_layout_t, strides: *const i64, start: usize) -> nk_status_t;
    pub fn nk_layout_set_partitioning(
        layout: *mut nk_layout_t,
        partitioning: *const nk_partitioning_t,
        start: usize,
        misfit: *mut nk_misfit_t,
    ) -> nk_status_t;
    pub fn nk_layout_elements(layout: *const nk_layout_t, elements: *mut usize) -> nk_status_t;
    pub fn nk_layout_compaction(
        layout: *const nk_layout_t,
        tile: *const usize,
        origin: *const i64,
        bindings: *const i64,
        binding_count: usize,
        compaction: *mut nk_compaction_t,
        r#box: *mut nk_layout_t,
    ) -> nk_status_t;
    pub fn nk_layout_alignment(layout: *const nk_layout_t, alignment: *mut usize) -> nk_status_t;
    pub fn nk_layout_vector_tile(
        layout: *const nk_layout_t,
        width: usize,
        tile: *mut usize,
        misfit: *mut nk_misfit_t,
    ) -> nk_status_t;
    pub fn nk_layout_stores(
        partitioning: *const nk_partitioning_t,
        extents: *const usize,
        misfit: *mut nk_misfit_t,
    ) -> nk_status_t;
    pub fn nk_layout_holds(
        partitioning: *const nk_partitioning_t,
        extents: *const usize,
        tile: *const usize,
        misfit: *mut nk_misfit_t,
    ) -> nk_status_t;
    pub fn nk_layout_serves(
        partitioning: *const nk_partitioning_t,
        extents: *const usize,
        tile: *const usize,
        misfit: *mut nk_misfit_t,
    ) -> nk_status_t;

    pub fn nk_layout_gather(
        source: *const nk_box_t,
        target: *const nk_output_t,
        options: *const nk_options_t,
    ) -> nk_status_t;
    pub fn nk_layout_scatter(
        source: *const nk_matrix_t,
        target: *const nk_box_t,
        options: *const nk_options_t,
    ) -> nk_status_t;
    pub fn nk_layout_pack(
        source: *const nk_box_t,
        row_axes: usize,
        r#type: nk_type_t,
        capacity: usize,
        packed: *mut c_void,
        bytes: usize,
        options: *const nk_options_t,
    ) -> nk_status_t;
}
