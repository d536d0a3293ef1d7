//! Draws in order, few enough to plot.

use super::{RECENT_CHAINS, Record};

pub const TRACE_POINTS: usize = 400;

/// The first few chains. NaN marks a chain that has stopped.
#[derive(Clone, Debug, serde::Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct Trace {
    /// The iteration of the first value, counting warm-up.
    pub first: u64,
    /// Iterations from one value to the next.
    pub spacing: u64,
    pub chains: Vec<Vec<f64>>,
}

impl Record {
    /// Up to `points` draws of each chain, evenly spaced.
    pub fn whole_trace(&self, coordinate: usize, points: usize) -> Trace {
        let sample = self.store.sample(coordinate, RECENT_CHAINS, self.store.rows().len(), points);
        Trace { first: self.earlier + 1, spacing: sample.spacing, chains: sample.chains }
    }
}
