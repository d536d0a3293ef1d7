//! Draws in order or as points: traces, autocorrelation and the scatter.

use crate::Run;
use crate::diagnostics::autocorrelation;
use crate::run::{Record, Trace};

impl Run {
    /// The last `iterations` draws, none skipped.
    pub fn recent_trace(&self, coordinate: usize, iterations: usize) -> Trace {
        let chains = self.record.recent.last(coordinate, iterations);
        Trace { first: self.iteration() + 1 - chains[0].len() as u64, spacing: 1, chains }
    }

    /// Over the recent draws of the first few chains.
    pub fn autocorrelation(&self, coordinate: usize, last_lag: usize) -> Vec<f64> {
        autocorrelation(&self.record.recent.last(coordinate, usize::MAX), last_lag)
    }
}

impl Record {
    /// Up to `most` draws from across the run. They are the same draws for every coordinate.
    pub fn scatter(&self, coordinate: usize, most: usize) -> Vec<f64> {
        self.store.pooled(coordinate, self.store.rows().len(), most)
    }
}
