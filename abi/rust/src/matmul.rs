//! The products of a model's layers, on plain or encoded operands. `<nkernels/matmul.h>` has the definitions.

use crate::error::{entries, Result};
use crate::view::{address, AnyRows};
use crate::{
    sys, Activation, Allocator, Element, Format, Global, Matrix, Nonlinearity, Options, Routed, Rows, View, ViewMut,
};

/// Whether left rows are rounded to `i8`. Other weights are multiplied exactly either way.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
#[repr(i32)]
pub enum Precision {
    /// The bits of `f32` rows against the dequantized weights.
    Exact = sys::NK_PRECISION_EXACT,
    /// The rows are first rounded to `Format::affine(Integer::I8, left_block)`, unless they are quantized so already.
    Int8 = sys::NK_PRECISION_INT8,
    /// Also rounds left rows against MXFP4, NVFP4, and affine integers with a scale for each row or for any multiple
    /// of 32 elements. Other weights are multiplied exactly.
    Fast = sys::NK_PRECISION_FAST,
}

/// LoRA adapters, numbered from 0 as they are added. Their matrices stay borrowed:
/// ```compile_fail,E0505
/// # use nkernels::*;
/// fn free(a: Matrix<f32>, b: Matrix<f32>) {
///     let adapters = Adapters::new().with(&a, &b, 1.0);
///     drop(a);
///     let _ = Matmul::new().lora(&adapters);
/// }
/// ```
#[derive(Clone, Debug, Default)]
#[must_use]
pub struct Adapters<'a> {
    a: Vec<AnyRows<'a>>,
    b: Vec<AnyRows<'a>>,
    scales: Vec<f32>,
}

impl<'a> Adapters<'a> {
    /// None yet.
    pub fn new() -> Self {
        Self::default()
    }

    /// One more, which adds `scale * (x a^T) b^T`. `a` is `[rank, depth]` and `b` `[columns, rank]`, strided or packed
    /// (but not as `f64`).
    pub fn with(
        mut self,
        a: &'a impl Rows<Element = impl Element>,
        b: &'a impl Rows<Element = impl Element>,
        scale: f32,
    ) -> Self {
        self.a.push(AnyRows::new(a));
        self.b.push(AnyRows::new(b));
        self.scales.push(scale);
        self
    }
}

/// Which experts each row goes to.
#[derive(Clone, Copy, Debug)]
#[must_use]
pub struct Routing<'a> {
    ids: AnyRows<'a>,
    weights: Option<AnyRows<'a>>,
}

impl<'a> Routing<'a> {
    /// `ids` is `[rows, slots]`, with -1 for no expert. The result has a row for each `row * slots + slot`.
    pub fn new(ids: View<'a, i32>) -> Self {
        Self { ids: ids.into(), weights: None }
    }

    /// Makes each row of the result the sum of its slots, weighted by `weights`, `[rows, slots]`.
    pub fn weights(self, weights: View<'a, f32>) -> Self {
        Self { weights: Some(weights.into()), ..self }
    }
}

impl Routed {
    /// The ids with their weights.
    pub fn weighted(&self) -> Routing<'_> {
        Routing::new(self.ids.view()).weights(self.weights.view())
    }
}

/// The settings of `y = activation(x w^T + LoRA + bias)`. Each operand is strided, packed or encoded, of any type.
///
/// ```
/// # use nkernels::*;
/// let w = quantize(&View::new(&[6f32, 1.0, -6.0, 2.0], 2, 2)?, Format::MXFP4, Options::new())?;
/// let layer = Matmul::new().bias(View::new(&[0.5f32, 0.5], 1, 2)?).activation(Nonlinearity::Relu);
/// assert_eq!(layer.run(&View::new(&[1f32, 2.0], 1, 2)?, &w, Options::new())?.as_slice(), [8.5, 0.0]);
/// # Ok::<(), Error>(())
/// ```
#[derive(Clone, Copy, Debug)]
#[must_use]
pub struct Matmul<'a> {
    precision: Precision,
    activation: Nonlinearity,
    bias: Option<AnyRows<'a>>,
    x_format: Option<sys::nk_format_t>,
    w_format: Option<sys::nk_format_t>,
    adapters: Option<&'a Adapters<'a>>,
    lora_ids: Option<&'a [i32]>,
}

impl Default for Matmul<'_> {
    fn default() -> Self {
        let (precision, activation) = (Precision::Exact, Nonlinearity::None);
        Self { precision, activation, bias: None, x_format: None, w_format: None, adapters: None, lora_ids: None }
    }
}

impl<'a> Matmul<'a> {
    /// The exact product alone.
    pub fn new() -> Self {
        Self::default()
    }

    /// Whether left rows are rounded to `i8`.
    pub fn precision(self, precision: Precision) -> Self {
        Self { precision, ..self }
    }

    /// Applied after the bias, and before [`Options::accumulate`] adds to the output.
    pub fn activation(self, activation: Nonlinearity) -> Self {
        Self { activation, ..self }
    }

    /// `[1, columns]`, or in a grouped call also `[experts, columns]`.
    pub fn bias(self, bias: View<'a, impl Element>) -> Self {
        Self { bias: Some(bias.into()), ..self }
    }

    /// Rounds `x` to a scaled or affine format on the fly, as [`quantize`](crate::quantize()) would.
    pub fn x_format(self, format: Format) -> Self {
        Self { x_format: Some(format.describe()), ..self }
    }

    /// The same for `w`, or for each expert on its own unless there is [`Options::bank_scale`].
    pub fn w_format(self, format: Format) -> Self {
        Self { w_format: Some(format.describe()), ..self }
    }

    /// Gives every row adapter 0, unless there are [`lora_ids`](Self::lora_ids). Not in a grouped call.
    pub fn lora(self, adapters: &'a Adapters<'a>) -> Self {
        Self { adapters: Some(adapters), ..self }
    }

    /// The adapter of each row of `x`, or -1 for none.
    pub fn lora_ids(self, ids: &'a [i32]) -> Self {
        Self { lora_ids: Some(ids), ..self }
    }

    /// Multiplies `x`, `[rows, depth]`, by `w`, `[columns, depth]`.
    pub fn run(
        &self,
        x: &impl Rows<Element = impl Element>,
        w: &impl Rows<Element = impl Element>,
        options: Options,
    ) -> Result<Matrix<f32>> {
        self.run_in(x, w, options, Global)
    }

    /// [`run`](Self::run) with the result in memory from `allocator`.
    pub fn run_in<A: Allocator>(
        &self,
        x: &impl Rows<Element = impl Element>,
        w: &impl Rows<Element = impl Element>,
        options: Options,
        allocator: A,
    ) -> Result<Matrix<f32, A>> {
        Matrix::written_in(x.shape().0, w.shape().0, allocator, |y| self.run_into(x, w, y, options))
    }

    /// [`run`](Self::run) into `y`.
    pub fn run_into(
        &self,
        x: &impl Rows<Element = impl Element>,
        w: &impl Rows<Element = impl Element>,
        y: ViewMut<impl Activation>,
        options: Options,
    ) -> Result<()> {
        let (x, w, y) = (x.describe(), w.describe(), y.describe());
        let settings = self.describe(x.rows)?;
        // SAFETY: the descriptors are those of borrowed matrices, and the lists cover the adapters and the rows.
        options.call(|options| unsafe { sys::nk_matmul(&x, &w, &settings, &y, options) })
    }

    /// Multiplies each slot of `routing` by its expert. `bank` is `[experts * columns, depth]`, and `x` has a row for
    /// each row of the routing, or one for each slot.
    pub fn run_grouped(
        &self,
        x: &impl Rows<Element = impl Element>,
        bank: &impl Rows<Element = impl Element>,
        columns: usize,
        routing: Routing,
        options: Options,
    ) -> Result<Matrix<f32>> {
        self.run_grouped_in(x, bank, columns, routing, options, Global)
    }

    /// [`run_grouped`](Self::run_grouped) with the result in memory from `allocator`.
    pub fn run_grouped_in<A: Allocator>(
        &self,
        x: &impl Rows<Element = impl Element>,
        bank: &impl Rows<Element = impl Element>,
        columns: usize,
        routing: Routing,
        options: Options,
        allocator: A,
    ) -> Result<Matrix<f32, A>> {
        let ids = routing.ids.0;
        let rows = if routing.weights.is_some() { ids.rows } else { ids.rows * ids.columns };
        Matrix::written_in(rows, columns, allocator, |y| self.run_grouped_into(x, bank, routing, y, options))
    }

    /// [`run_grouped`](Self::run_grouped) into `y`, which has the columns of one expert.
    pub fn run_grouped_into(
        &self,
        x: &impl Rows<Element = impl Element>,
        bank: &impl Rows<Element = impl Element>,
        routing: Routing,
        y: ViewMut<impl Activation>,
        options: Options,
    ) -> Result<()> {
        let (x, bank, y) = (x.describe(), bank.describe(), y.describe());
        let (ids, weights, settings) = (&routing.ids.0, AnyRows::address(&routing.weights), self.describe(x.rows)?);
        // SAFETY: the descriptors are those of borrowed matrices, and the call refuses adapters.
        options.call(|options| unsafe { sys::nk_grouped_matmul(&x, &bank, ids, weights, &settings, &y, options) })
    }

    /// Points into `self`.
    fn describe(&self, rows: usize) -> Result<sys::nk_matmul_t> {
        let adapters = self.adapters.filter(|adapters| !adapters.scales.is_empty());
        Ok(sys::nk_matmul_t {
            size: std::mem::size_of::<sys::nk_matmul_t>(),
            precision: self.precision as i32,
            activation: self.activation as i32,
            bias: AnyRows::address(&self.bias),
            x_format: address(&self.x_format),
            w_format: address(&self.w_format),
            adapters: adapters.map_or(0, |adapters| adapters.scales.len()),
            lora_a: adapters.map_or(std::ptr::null(), |adapters| adapters.a.as_ptr().cast()),
            lora_b: adapters.map_or(std::ptr::null(), |adapters| adapters.b.as_ptr().cast()),
            lora_scales: adapters.map_or(std::ptr::null(), |adapters| adapters.scales.as_ptr()),
            lora_ids: entries("lora_ids", self.lora_ids, rows)?,
        })
    }
}
