//! Seeded matrices of every type, with their values decoded and measured in plain Rust.

use nkernels::*;

/// SplitMix64.
pub struct Random(pub u64);

impl Random {
    pub fn bits(&mut self) -> u64 {
        self.0 = self.0.wrapping_add(0x9E37_79B9_7F4A_7C15);
        let mixed = (self.0 ^ (self.0 >> 30)).wrapping_mul(0xBF58_476D_1CE4_E5B9);
        let mixed = (mixed ^ (mixed >> 27)).wrapping_mul(0x94D0_49BB_1331_11EB);
        mixed ^ (mixed >> 31)
    }
}

pub trait Sampled: Element + PartialEq {
    /// A unit of finite elements of moderate size.
    fn from_random(bits: u64) -> Self;
    /// Element `lane` of the unit.
    fn value(self, lane: usize) -> f64;
}

fn float(code: impl Into<u32>, exponent_bits: u32, mantissa_bits: u32) -> f64 {
    let code = code.into();
    let mantissa = f64::from(code % (1 << mantissa_bits)) / f64::from(1 << mantissa_bits);
    let exponent = ((code >> mantissa_bits) % (1 << exponent_bits)) as i32;
    let bias = (1 << (exponent_bits - 1)) - 1;
    let magnitude = (mantissa + f64::from(i32::from(exponent != 0))) * 2f64.powi(exponent.max(1) - bias);
    magnitude * [1.0, -1.0][(code >> (exponent_bits + mantissa_bits)) as usize % 2]
}

macro_rules! sampled {
    ($($unit:ty: $make:expr, $value:expr;)*) => {$(
        impl Sampled for $unit {
            fn from_random(bits: u64) -> Self {
                let make: fn(u64) -> Self = $make;
                make(bits)
            }
            fn value(self, lane: usize) -> f64 {
                let value: fn(Self, usize) -> f64 = $value;
                value(self, lane)
            }
        }
    )*};
}

sampled! {
    f64: |bits| bits as i64 as f64 / i64::MAX as f64, |unit, _| unit;
    f32: |bits| bits as i32 as f32 / i32::MAX as f32, |unit, _| unit.into();
    i8: |bits| bits as i8, |unit, _| unit.into();
    u8: |bits| bits as u8, |unit, _| unit.into();
    Bf16: |bits| Bf16(bits as u16 & 0x81FF | 0x3E00), |unit, _| float(unit.0, 8, 7);
    F16: |bits| F16(bits as u16 & 0xBFFF), |unit, _| float(unit.0, 5, 10);
    E4m3: |bits| E4m3(bits as u8 & 0xBF), |unit, _| float(unit.0, 4, 3);
    E5m2: |bits| E5m2(bits as u8 & 0xBF), |unit, _| float(unit.0, 5, 2);
    E2m3: |bits| E2m3(bits as u8), |unit, _| float(unit.0, 2, 3);
    E3m2: |bits| E3m2(bits as u8), |unit, _| float(unit.0, 3, 2);
    E2m1x2: |bits| E2m1x2(bits as u8), |unit, lane| float(unit.0 >> (4 * lane), 2, 1);
    I4x2: |bits| I4x2(bits as u8), |unit, lane| f64::from((unit.0 << (4 - 4 * lane)) as i8 >> 4);
    U4x2: |bits| U4x2(bits as u8), |unit, lane| f64::from((unit.0 >> (4 * lane)) & 15);
    U1x8: |bits| U1x8(bits as u8), |unit, lane| f64::from((unit.0 >> lane) & 1);
}

/// A random matrix, with junk in any spare bits.
pub fn sample<T: Sampled>(seed: u64, rows: usize, depth: usize) -> Matrix<T> {
    let mut random = Random(seed);
    let units = (0..rows * T::units(depth)).map(|_| T::from_random(random.bits())).collect();
    Matrix::from_vec(units, rows, depth).unwrap()
}

pub fn decode<T: Sampled>(matrix: &Matrix<T>) -> Vec<Vec<f64>> {
    let (rows, depth) = matrix.shape();
    (0..rows).map(|row| (0..depth).map(|at| matrix[row][at / T::PER_UNIT].value(at % T::PER_UNIT)).collect()).collect()
}

pub fn dot(a: &[f64], b: &[f64]) -> f64 {
    a.iter().zip(b).map(|(a, b)| a * b).sum()
}

pub fn squared_distance(a: &[f64], b: &[f64]) -> f64 {
    a.iter().zip(b).map(|(a, b)| (a - b) * (a - b)).sum()
}

pub fn pack<T: Element>(rows: &impl Rows<Element = T>) -> DotsPackedMatrix<T> {
    DotsPackedMatrix::new(rows, Options::new()).unwrap()
}

#[track_caller]
pub fn status<T>(result: Result<T>) -> Status {
    result.err().expect("the call should have failed").status()
}

/// The rows of `values` weighted by the softmax of `scores`, and its log-sum-exp. Scores past the last row are sinks.
pub fn softmax(scores: &[f64], values: &[&[f64]], depth: usize) -> (Vec<f64>, f64) {
    let sum: f64 = scores.iter().map(|score| score.exp()).sum();
    let weighted =
        |at| scores.iter().zip(values).map(|(score, value): (_, &&[f64])| score.exp() * value[at]).sum::<f64>();
    ((0..depth).map(|at| if sum > 0.0 { weighted(at) / sum } else { 0.0 }).collect(), sum.ln())
}

#[track_caller]
pub fn assert_close(found: &[f32], expected: &[f64], tolerance: f64) {
    assert_eq!(found.len(), expected.len());
    for (at, (&found, &expected)) in found.iter().zip(expected).enumerate() {
        let found = f64::from(found);
        assert!(found == expected || (found - expected).abs() <= tolerance, "at {at}: {found} is not {expected}");
    }
}

/// For short `f32` sums of terms near 1: about a hundred roundings of 2^-24.
pub const F32_ERROR: f64 = 1e-5;

/// Every row of `x` against every row of `w`, row after row.
pub fn products(x: &[Vec<f64>], w: &[Vec<f64>]) -> Vec<f64> {
    x.iter().flat_map(|row| w.iter().map(|column| dot(row, column))).collect()
}

/// The rows of any operand, as the library reads them.
pub fn dequantized(rows: &impl Rows<Element = impl Element>) -> Vec<Vec<f64>> {
    decode(&convert::<f32>(rows, Options::new()).unwrap())
}

/// The bytes and the values of Q8_0 rows of one block: a small f16 scale, and 32 codes.
pub fn q8_0(rows: usize) -> (Vec<u8>, Vec<Vec<f64>>) {
    let codes = sample::<i8>(8, rows, 32);
    let scale = |row: usize| F16(0x1C00 + 37 * row as u16);
    let bytes = |row| scale(row).0.to_le_bytes().into_iter().chain(codes[row].iter().map(|&code| code as u8));
    let values = |row| codes[row].iter().map(|&code| f64::from(code) * scale(row).value(0)).collect();
    ((0..rows).flat_map(bytes).collect(), (0..rows).map(values).collect())
}
