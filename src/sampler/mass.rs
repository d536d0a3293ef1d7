//! A mass matrix M, held as a factor L with L Lᵀ = M⁻¹.
//!
//! Momentum is then kept as Lᵀp, which is standard normal: its kinetic energy is half its squared
//! length, and plain dot products measure it.

use crate::math::{dot, square};
use crate::matrix::Matrix;

#[derive(Clone, Debug, serde::Serialize, serde::Deserialize)]
pub enum Mass {
    /// 1/√m for each unknown.
    Diagonal(Vec<f64>),
    Full(Matrix),
}

impl Mass {
    pub fn diagonal_of(masses: &[f64]) -> Mass {
        Mass::Diagonal(masses.iter().map(|mass| 1.0 / mass.sqrt()).collect())
    }

    /// One mass for each unknown: the reciprocals of the diagonal of M⁻¹.
    pub fn diagonal(&self) -> Vec<f64> {
        match self {
            Mass::Diagonal(scales) => scales.iter().map(|&scale| 1.0 / square(scale)).collect(),
            Mass::Full(factor) => factor.rows().map(|row| 1.0 / dot(row, row)).collect(),
        }
    }

    /// An entry of M⁻¹, which is a covariance.
    pub fn inverse(&self, row: usize, column: usize) -> f64 {
        match self {
            Mass::Diagonal(scales) => f64::from(row == column) * square(scales[row]),
            Mass::Full(factor) => dot(factor.row(row), factor.row(column)),
        }
    }

    /// Lets the force `gradient` act for `time`.
    #[inline]
    pub fn kick(&self, momentum: &mut [f64], gradient: &[f64], time: f64) {
        match self {
            Mass::Diagonal(scales) => add_scaled(momentum, time, scales, gradient),
            Mass::Full(factor) => {
                for (row, slope) in factor.rows().zip(gradient) {
                    momentum.iter_mut().zip(row).for_each(|(total, entry)| *total += time * slope * entry);
                }
            }
        }
    }

    /// Coasts for `time`.
    #[inline]
    pub fn drift(&self, position: &mut [f64], momentum: &[f64], time: f64) {
        match self {
            Mass::Diagonal(scales) => add_scaled(position, time, scales, momentum),
            Mass::Full(factor) => {
                position
                    .iter_mut()
                    .zip(factor.rows())
                    .for_each(|(total, row)| *total += time * dot(row, momentum));
            }
        }
    }
}

#[inline]
fn add_scaled(totals: &mut [f64], time: f64, scales: &[f64], values: &[f64]) {
    totals
        .iter_mut()
        .zip(scales)
        .zip(values)
        .for_each(|((total, scale), value)| *total += time * scale * value);
}
