//! Small square matrices, in plain arithmetic so that every machine gets the same bits.

use crate::math::{dot, square};
use std::ops::{Index, IndexMut};

#[derive(Clone, Debug, serde::Serialize, serde::Deserialize)]
pub struct Matrix {
    size: usize,
    values: Vec<f64>,
}

impl Index<(usize, usize)> for Matrix {
    type Output = f64;

    fn index(&self, (row, column): (usize, usize)) -> &f64 {
        &self.values[row * self.size + column]
    }
}

impl IndexMut<(usize, usize)> for Matrix {
    fn index_mut(&mut self, (row, column): (usize, usize)) -> &mut f64 {
        &mut self.values[row * self.size + column]
    }
}

impl Matrix {
    pub fn from_fn(size: usize, entry: impl Fn(usize, usize) -> f64) -> Matrix {
        // Not generic, so that it is compiled once.
        fn build(size: usize, entry: &dyn Fn(usize, usize) -> f64) -> Matrix {
            Matrix { size, values: (0..size * size).map(|at| entry(at / size, at % size)).collect() }
        }
        build(size, &entry)
    }

    #[inline]
    pub fn rows(&self) -> std::slice::ChunksExact<'_, f64> {
        self.values.chunks_exact(self.size)
    }

    pub fn row(&self, row: usize) -> &[f64] {
        &self.values[row * self.size..][..self.size]
    }

    /// The lower triangular L with L Lᵀ equal to this matrix, if it is positive definite.
    pub fn cholesky(&self) -> Option<Matrix> {
        let mut factor = Matrix::from_fn(self.size, |_, _| 0.0);
        for row in 0..self.size {
            for column in 0..=row {
                let left = self[(row, column)] - dot(factor.row(row), factor.row(column));
                factor[(row, column)] =
                    if row == column { left.sqrt() } else { left / factor[(column, column)] };
            }
        }
        (0..self.size).all(|at| factor[(at, at)].is_normal()).then_some(factor)
    }

    pub fn transposed(&self) -> Matrix {
        Matrix::from_fn(self.size, |row, column| self[(column, row)])
    }

    pub fn scale_columns(&self, factor: impl Fn(usize) -> f64) -> Matrix {
        Matrix::from_fn(self.size, |row, column| self[(row, column)] * factor(column))
    }

    pub fn times(&self, other: &Matrix) -> Matrix {
        let (size, columns) = (self.size, other.transposed());
        Matrix::from_fn(size, |row, column| {
            dot(&self.values[row * size..][..size], &columns.values[column * size..][..size])
        })
    }

    /// The eigenvalues of a symmetric matrix, with the eigenvectors as columns, by Jacobi's rotations.
    /// `None` unless it is positive definite by more than rounding.
    pub fn positive_eigen(&self) -> Option<(Vec<f64>, Matrix)> {
        let (size, mut matrix) = (self.size, self.clone());
        let mut vectors = Matrix::from_fn(size, |row, column| f64::from(row == column));
        for _ in 0..30 {
            let mut rotated = false;
            for (p, q) in (0..size).flat_map(|q| (0..q).map(move |p| (p, q))) {
                if square(matrix[(p, q)]) > 1e-20 * (matrix[(p, p)] * matrix[(q, q)]).abs() {
                    rotated = true;
                    matrix.rotate_away(p, q, &mut vectors);
                }
            }
            if !rotated {
                break;
            }
        }
        let values: Vec<f64> = (0..size).map(|at| matrix[(at, at)]).collect();
        let floor = 1e-13 * values.iter().sum::<f64>().abs();
        values.iter().all(|&value| value > floor).then_some((values, vectors))
    }

    /// Zeroes the entry at (`p`, `q`).
    fn rotate_away(&mut self, p: usize, q: usize, vectors: &mut Matrix) {
        let ratio = (self[(q, q)] - self[(p, p)]) / (2.0 * self[(p, q)]);
        let tan = 1f64.copysign(ratio) / (ratio.abs() + (square(ratio) + 1.0).sqrt());
        let cos = 1.0 / (square(tan) + 1.0).sqrt();
        let turn = |matrix: &mut Matrix, a, b| {
            (matrix[a], matrix[b]) =
                (cos * (matrix[a] - tan * matrix[b]), cos * (tan * matrix[a] + matrix[b]));
        };
        for at in 0..self.size {
            turn(self, (at, p), (at, q));
            turn(vectors, (at, p), (at, q));
        }
        (0..self.size).for_each(|at| turn(self, (p, at), (q, at)));
    }
}
