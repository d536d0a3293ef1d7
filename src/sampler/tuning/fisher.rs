//! Estimates a mass matrix from draws and their gradients.
//!
//! The inverse mass Σ solves Σ Cov(∇log p) Σ = Cov(x), which brings the target closest to a standard
//! normal in Fisher divergence. For a normal target that is its covariance exactly, even from
//! draws that are nowhere near equilibrium, so very short windows will do.

use crate::matrix::Matrix;
use crate::sampler::mass::Mass;

/// Correlations are learnt for up to this many unknowns.
const MOST_CORRELATED: usize = 32;
/// A full matrix costs more per step, so it must shorten trajectories by this factor, squared.
const WORTHWHILE_CONDITION: f64 = 100.0;

/// Welford's running sums of squares or, if `crossed`, of all products.
#[derive(Clone, serde::Serialize, serde::Deserialize)]
struct Spread {
    mean: Vec<f64>,
    sums: Vec<f64>,
    crossed: bool,
}

impl Spread {
    fn new(dimension: usize) -> Spread {
        let crossed = (2..=MOST_CORRELATED).contains(&dimension);
        let sums = vec![0.0; if crossed { dimension * dimension } else { dimension }];
        Spread { mean: vec![0.0; dimension], sums, crossed }
    }

    fn add(&mut self, point: &[f64], count: f64) {
        let (weight, dimension) = (1.0 - 1.0 / count, point.len());
        for (row, (value, mean)) in point.iter().zip(&self.mean).enumerate() {
            let deviation = weight * (value - mean);
            if self.crossed {
                let others = point.iter().zip(&self.mean);
                for (sum, (other, mean)) in self.sums[row * dimension..].iter_mut().zip(others) {
                    *sum += deviation * (other - mean);
                }
            } else {
                self.sums[row] += deviation * (value - mean);
            }
        }
        self.mean.iter_mut().zip(point).for_each(|(mean, value)| *mean += (value - *mean) / count);
    }

    fn squares(&self, axis: usize) -> f64 {
        self.sums[if self.crossed { axis * (self.mean.len() + 1) } else { axis }]
    }

    fn products(&self, unit: impl Fn(usize) -> f64) -> Matrix {
        let dimension = self.mean.len();
        Matrix::from_fn(dimension, |row, column| {
            self.sums[row * dimension + column] / (unit(row) * unit(column))
        })
    }
}

#[derive(Clone, serde::Serialize, serde::Deserialize)]
pub struct Fisher {
    draws: Spread,
    gradients: Spread,
    count: f64,
}

impl Fisher {
    pub fn new(dimension: usize) -> Fisher {
        Fisher { draws: Spread::new(dimension), gradients: Spread::new(dimension), count: 0.0 }
    }

    pub fn add(&mut self, position: &[f64], gradient: &[f64]) {
        self.count += 1.0;
        self.draws.add(position, self.count);
        self.gradients.add(gradient, self.count);
    }

    /// An unknown that has not moved keeps its `previous` mass.
    pub fn mass(&self, previous: &Mass) -> Mass {
        let estimate = |(axis, previous): (usize, f64)| {
            let (draws, gradients) = (self.draws.squares(axis), self.gradients.squares(axis));
            // The gradient is constant on a flat or exponential stretch.
            [(gradients / draws).sqrt(), self.count / draws]
                .into_iter()
                .find(|mass| (1e-200..1e200).contains(mass))
                .unwrap_or(previous)
        };
        let masses: Vec<f64> = previous.diagonal().into_iter().enumerate().map(estimate).collect();
        self.correlated(&masses).unwrap_or_else(|| Mass::diagonal_of(&masses))
    }

    fn correlated(&self, masses: &[f64]) -> Option<Mass> {
        if !self.draws.crossed || self.count < 3.0 * masses.len() as f64 + 4.0 {
            return None;
        }
        // In these units the diagonal estimate is the identity.
        let sd = |axis: usize| 1.0 / masses[axis].sqrt();
        let (draws, gradients) = (self.draws.products(sd), self.gradients.products(|axis| 1.0 / sd(axis)));
        let (values, vectors) = gradients.positive_eigen()?;
        // The gradients alone give a rough answer, which saves the rest for most targets.
        if !spans(&values, WORTHWHILE_CONDITION / 4.0) {
            return None;
        }
        let root = vectors.scale_columns(|at| values[at].sqrt());
        let inverse_root = vectors.scale_columns(|at| 1.0 / values[at].sqrt());
        let (values, vectors) = root.transposed().times(&draws).times(&root).positive_eigen()?;
        let factor = inverse_root.times(&vectors.scale_columns(|at| values[at].sqrt().sqrt()));

        let (variances, _) = factor.times(&factor.transposed()).positive_eigen()?;
        spans(&variances, WORTHWHILE_CONDITION)
            .then(|| Mass::Full(Matrix::from_fn(masses.len(), |row, column| sd(row) * factor[(row, column)])))
    }
}

fn spans(values: &[f64], ratio: f64) -> bool {
    values.iter().any(|a| values.iter().any(|b| *a > ratio * b))
}
