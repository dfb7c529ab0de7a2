//! The owned matrix that allocating calls return.

use crate::error::{fail, Result, Status};
use crate::view::Describe;
use crate::{sys, Rows, Scalar, View, ViewMut};
use std::ops::{Index, IndexMut};

const FILLED: &str = "a matrix's units fill its shape";

/// The number of elements in a box.
pub(crate) fn product(extents: &[usize]) -> Result<usize> {
    if extents.contains(&0) {
        return Ok(0);
    }
    match extents.iter().try_fold(1usize, |product, &extent| product.checked_mul(extent)) {
        Some(product) => Ok(product),
        None => fail(Status::SizeOverflow, format!("a shape of {extents:?} overflows usize")),
    }
}

/// Rows of storage units, one after another. `matrix[row]` is a slice, so `matrix[row][column]` is a unit.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Matrix<T> {
    units: Vec<T>,
    rows: usize,
    columns: usize,
}

impl<T: Scalar> Matrix<T> {
    /// `rows` rows of `columns` zeros.
    pub fn zeros(rows: usize, columns: usize) -> Result<Self> {
        let length = product(&[rows, T::units(columns)])?;
        let mut units = Vec::new();
        if units.try_reserve_exact(length).is_err() {
            return fail(Status::OutOfMemory, format!("there is no memory for a matrix of {rows} x {columns}"));
        }
        units.resize(length, T::default());
        Ok(Self { units, rows, columns })
    }

    /// Takes over `units`, which must fill the shape exactly.
    pub fn from_vec(units: Vec<T>, rows: usize, columns: usize) -> Result<Self> {
        View::new(&units, rows, columns)?;
        Ok(Self { units, rows, columns })
    }

    pub(crate) fn written_by(
        rows: usize,
        columns: usize,
        write: impl FnOnce(ViewMut<T>) -> Result<()>,
    ) -> Result<Self> {
        let mut matrix = Self::zeros(rows, columns)?;
        write(matrix.view_mut())?;
        Ok(matrix)
    }

    /// The number of rows, and of elements in each.
    pub fn shape(&self) -> (usize, usize) {
        (self.rows, self.columns)
    }

    /// All the units.
    pub fn as_slice(&self) -> &[T] {
        &self.units
    }

    /// All the units, without a copy.
    pub fn into_vec(self) -> Vec<T> {
        self.units
    }

    /// Borrows the matrix to read.
    pub fn view(&self) -> View<'_, T> {
        View::new(&self.units, self.rows, self.columns).expect(FILLED)
    }

    /// Borrows the matrix as the output of a call.
    pub fn view_mut(&mut self) -> ViewMut<'_, T> {
        ViewMut::new(&mut self.units, self.rows, self.columns).expect(FILLED)
    }

    fn span(&self, row: usize) -> std::ops::Range<usize> {
        assert!(row < self.rows, "the row is {row}, but the matrix has {}", self.rows);
        let units = T::units(self.columns);
        row * units..(row + 1) * units
    }
}

impl<T: Scalar> Index<usize> for Matrix<T> {
    type Output = [T];

    fn index(&self, row: usize) -> &[T] {
        &self.units[self.span(row)]
    }
}

impl<T: Scalar> IndexMut<usize> for Matrix<T> {
    fn index_mut(&mut self, row: usize) -> &mut [T] {
        let span = self.span(row);
        &mut self.units[span]
    }
}

impl<T: Scalar> Rows for Matrix<T> {
    type Element = T;
}

impl<T: Scalar> Describe for Matrix<T> {
    fn describe(&self) -> sys::nk_matrix_t {
        self.view().describe()
    }
}
