//! A batch of points. Each array has one row per point.

use super::LogDensity;

/// Points with the log-density and its gradient at each.
#[derive(Clone, Default, serde::Serialize, serde::Deserialize)]
pub struct Points {
    pub dimension: usize,
    pub position: Vec<f64>,
    /// A kernel that has moved without learning it leaves NaN.
    pub logp: Vec<f64>,
    /// Only kernels that use the gradient keep it current.
    pub gradient: Vec<f64>,
}

impl Points {
    pub fn new(dimension: usize, position: Vec<f64>, target: &mut dyn LogDensity) -> Points {
        let (logp, gradient) = (vec![0.0; position.len() / dimension], vec![0.0; position.len()]);
        let mut points = Points { dimension, position, logp, gradient };
        points.evaluate(target);
        points
    }

    /// Takes the shape of `other`, to serve as its proposals.
    #[inline]
    pub fn shape_like(&mut self, other: &Points) {
        self.dimension = other.dimension;
        self.resize(other.logp.len());
    }

    #[inline]
    pub fn resize(&mut self, count: usize) {
        self.position.resize(count * self.dimension, 0.0);
        self.logp.resize(count, 0.0);
        self.gradient.resize(count * self.dimension, 0.0);
    }

    #[inline]
    pub fn evaluate(&mut self, target: &mut dyn LogDensity) {
        target.values_and_gradients(&self.position, &mut self.logp, &mut self.gradient);
    }

    /// One chain's place in `position` and `gradient`.
    #[inline]
    pub fn row(&self, chain: usize) -> std::ops::Range<usize> {
        chain * self.dimension..(chain + 1) * self.dimension
    }

    #[inline]
    pub fn copy_row(&mut self, chain: usize, from: &Points) {
        self.logp[chain] = from.logp[chain];
        for at in self.row(chain) {
            self.position[at] = from.position[at];
            self.gradient[at] = from.gradient[at];
        }
    }

    /// Copies from another row.
    pub fn set_row(&mut self, chain: usize, from: &Points, source: usize) {
        let (row, other) = (self.row(chain), from.row(source));
        self.logp[chain] = from.logp[source];
        self.position[row.clone()].copy_from_slice(&from.position[other.clone()]);
        self.gradient[row].copy_from_slice(&from.gradient[other]);
    }

    pub fn swap_row(&mut self, chain: usize, other: &mut Points) {
        let row = self.row(chain);
        std::mem::swap(&mut self.logp[chain], &mut other.logp[chain]);
        self.position[row.clone()].swap_with_slice(&mut other.position[row.clone()]);
        self.gradient[row.clone()].swap_with_slice(&mut other.gradient[row]);
    }

    pub fn point(&self, chain: usize) -> &[f64] {
        &self.position[self.row(chain)]
    }

    /// Every point's place along one axis.
    pub fn column(&self, axis: usize) -> Vec<f64> {
        self.position[axis..].iter().step_by(self.dimension).copied().collect()
    }

    /// Keeps the rows that are marked.
    pub fn retain(&mut self, keep: &[bool]) {
        for values in [&mut self.position, &mut self.logp, &mut self.gradient] {
            retain_rows(values, keep);
        }
    }
}

pub fn retain_rows<T>(values: &mut Vec<T>, keep: &[bool]) {
    let width = values.len() / keep.len();
    let mut marks = keep.iter().flat_map(|&mark| std::iter::repeat_n(mark, width));
    values.retain(|_| marks.next() == Some(true));
}
