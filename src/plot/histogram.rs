//! Histograms of draws, and the exact curve to draw over them.

use crate::Run;
use crate::diagnostics::{Counts, Histogram};

impl Run {
    pub fn histogram(&mut self, coordinate: usize, range: [f64; 2]) -> Histogram {
        self.record.histogram(coordinate, range).histogram()
    }

    /// The histogram of where the chains are now.
    pub fn cloud_histogram(&self, coordinate: usize, range: [f64; 2]) -> Histogram {
        let mut counts = Counts::new(range);
        counts.add(self.latest(coordinate), 1.0);
        counts.histogram()
    }

    /// The exact marginal density in equal cells across the range. Empty if there is no answer.
    pub fn exact_curve(&self, coordinate: usize, [from, to]: [f64; 2], cells: usize) -> Vec<f64> {
        let Some(marginal) = self.marginal(coordinate) else { return Vec::new() };
        let width = (to - from) / cells as f64;
        let cell = |at: usize| {
            let left = from + width * at as f64;
            let mass = marginal.cdf(left + width) - marginal.cdf(left);
            // The average shows a spike narrower than the cell. In the tails, the value is more precise.
            if mass > 1e-4 { mass / width } else { marginal.density(left + width / 2.0) }
        };
        (0..cells).map(cell).collect()
    }
}
