//! The owned matrix that allocating calls return.

use crate::error::{fail, Result, Status};
use crate::units::Units;
use crate::view::Describe;
use crate::{sys, Allocator, Global, Rows, Scalar, View, ViewMut};
use std::fmt;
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
///
/// The calls whose names end in `_in` put their result in the memory of an [`Allocator`], such as that of an operand:
/// ```
/// # use nkernels::*;
/// fn scores<'a, A: Allocator>(x: View<i8>, packed: &'a DotsPackedMatrix<i8, A>) -> Result<Matrix<i32, &'a A>> {
///     dots_in(&x, packed, Options::new(), packed.allocator())
/// }
/// ```
pub struct Matrix<T, A: Allocator = Global> {
    units: Units<T, A>,
    rows: usize,
    columns: usize,
}

impl<T: Scalar> Matrix<T> {
    /// `rows` rows of `columns` zeros.
    pub fn zeros(rows: usize, columns: usize) -> Result<Self> {
        Self::zeros_in(rows, columns, Global)
    }

    /// Takes over `units`, which must fill the shape exactly.
    pub fn from_vec(units: Vec<T>, rows: usize, columns: usize) -> Result<Self> {
        View::new(&units, rows, columns)?;
        Ok(Self { units: units.into(), rows, columns })
    }

    /// All the units, without a copy.
    pub fn into_vec(self) -> Vec<T> {
        self.units.into()
    }

    pub(crate) fn written_by(
        rows: usize,
        columns: usize,
        write: impl FnOnce(ViewMut<T>) -> Result<()>,
    ) -> Result<Self> {
        Self::written_in(rows, columns, Global, write)
    }
}

impl<T: Scalar, A: Allocator> Matrix<T, A> {
    /// [`zeros`](Self::zeros) with memory from `allocator`, which is not asked if there are no elements.
    pub fn zeros_in(rows: usize, columns: usize, allocator: A) -> Result<Self> {
        match Units::from_fn(product(&[rows, T::units(columns)])?, allocator, |_| T::default()) {
            Some(units) => Ok(Self { units, rows, columns }),
            None => fail(Status::OutOfMemory, format!("there is no memory for a matrix of {rows} x {columns}")),
        }
    }

    pub(crate) fn written_in(
        rows: usize,
        columns: usize,
        allocator: A,
        write: impl FnOnce(ViewMut<T>) -> Result<()>,
    ) -> Result<Self> {
        let mut matrix = Self::zeros_in(rows, columns, allocator)?;
        write(matrix.view_mut())?;
        Ok(matrix)
    }

    /// Where the matrix's memory comes from.
    pub fn allocator(&self) -> &A {
        &self.units.allocator
    }

    /// The number of rows, and of elements in each.
    pub fn shape(&self) -> (usize, usize) {
        (self.rows, self.columns)
    }

    /// All the units.
    pub fn as_slice(&self) -> &[T] {
        &self.units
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

impl<T: Scalar, A: Allocator> Index<usize> for Matrix<T, A> {
    type Output = [T];

    fn index(&self, row: usize) -> &[T] {
        &self.units[self.span(row)]
    }
}

impl<T: Scalar, A: Allocator> IndexMut<usize> for Matrix<T, A> {
    fn index_mut(&mut self, row: usize) -> &mut [T] {
        let span = self.span(row);
        &mut self.units[span]
    }
}

impl<T: Scalar, A: Allocator> Rows for Matrix<T, A> {
    type Element = T;
}

impl<T: Scalar, A: Allocator> Describe for Matrix<T, A> {
    fn describe(&self) -> sys::nk_matrix_t {
        self.view().describe()
    }
}

// These are written out because deriving them would ask the same of the allocator.

/// Panics if the allocator refuses.
impl<T: Clone, A: Allocator + Clone> Clone for Matrix<T, A> {
    fn clone(&self) -> Self {
        let original = &*self.units;
        let units = Units::from_fn(original.len(), self.units.allocator.clone(), |index| original[index].clone());
        Self { units: units.expect("there is no memory for a copy of the matrix"), ..*self }
    }
}

impl<T: fmt::Debug, A: Allocator> fmt::Debug for Matrix<T, A> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { units, rows, columns } = self;
        formatter
            .debug_struct("Matrix")
            .field("units", &&**units)
            .field("rows", rows)
            .field("columns", columns)
            .finish()
    }
}

impl<T: PartialEq, A: Allocator> PartialEq for Matrix<T, A> {
    fn eq(&self, other: &Self) -> bool {
        (self.rows, self.columns) == (other.rows, other.columns) && *self.units == *other.units
    }
}

impl<T: Eq, A: Allocator> Eq for Matrix<T, A> {}
