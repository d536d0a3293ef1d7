//! The latest iterations of the first few chains, never thinned, for traces and trails.

use crate::math::append;

pub const RECENT_CHAINS: usize = 8;
const MOST_ITERATIONS: usize = 2_048;
const MOST_VALUES: usize = 1 << 20;

pub struct Recent {
    dimension: usize,
    width: usize,
    capacity: usize,
    values: Vec<f64>,
}

impl Recent {
    pub fn new(chains: usize, dimension: usize) -> Recent {
        let width = chains.min(RECENT_CHAINS) * dimension;
        Recent {
            dimension,
            width,
            capacity: MOST_ITERATIONS.min(MOST_VALUES / width) * width,
            values: Vec::new(),
        }
    }

    #[inline]
    pub fn push(&mut self, row: &[f64]) {
        // Dropping in bulk is much cheaper than a row at a time.
        if self.values.len() == 2 * self.capacity {
            self.values.drain(..self.capacity);
        }
        append(&mut self.values, &row[..self.width]);
    }

    /// Each chain's last values of one coordinate, up to `iterations` of them.
    pub fn last(&self, coordinate: usize, iterations: usize) -> Vec<Vec<f64>> {
        let first =
            self.values.len().saturating_sub(iterations.saturating_mul(self.width).min(self.capacity));
        let chain =
            |offset: usize| self.values.iter().skip(first + offset).step_by(self.width).copied().collect();
        (coordinate..self.width).step_by(self.dimension).map(chain).collect()
    }
}
