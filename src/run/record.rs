//! Everything remembered about the draws of one phase of a run.

use super::recent::Recent;
use super::store::Store;
use super::trace::{TRACE_POINTS, Trace};
use crate::diagnostics::{Counts, Tally};
use crate::math::sorted;

const PILOT_DRAWS: usize = 8_192;
const MOST_DIVERGENCES: usize = 500;

pub struct Record {
    pub store: Store,
    pub recent: Recent,
    /// Iterations before this phase, and each coordinate's trace over them.
    pub earlier: u64,
    pub warmup_traces: Vec<Trace>,
    /// The first divergent iterations, each with the chain's draw.
    pub divergences: Vec<(u64, Vec<f64>)>,
    /// One per coordinate. While the store is complete they are only brought up to date on request.
    tallies: Vec<Tally>,
    tallied_rows: usize,
    pilot_rows: usize,
    /// The histogram last asked for on each coordinate, kept current from then on.
    histograms: Vec<(usize, Counts)>,
}

impl Record {
    pub fn new(chains: usize, dimension: usize) -> Record {
        let (store, recent) = (Store::new(chains, dimension), Recent::new(chains, dimension));
        let (warmup_traces, divergences, tallies, histograms) = Default::default();
        Record {
            store,
            recent,
            earlier: 0,
            warmup_traces,
            divergences,
            tallies,
            tallied_rows: 0,
            pilot_rows: 0,
            histograms,
        }
    }

    /// An empty record for the iterations after these.
    pub fn after_warmup(&self) -> Record {
        let Store { chains, dimension, iterations, .. } = self.store;
        let warmup_traces =
            (0..dimension).map(|coordinate| self.whole_trace(coordinate, TRACE_POINTS / 2)).collect();
        Record { earlier: iterations, warmup_traces, ..Record::new(chains, dimension) }
    }

    /// `row` is the one that was last pushed.
    pub fn mark_divergence(&mut self, row: &[f64], chain: usize) {
        if self.divergences.len() < MOST_DIVERGENCES {
            let draw = row[chain * self.store.dimension..][..self.store.dimension].to_vec();
            self.divergences.push((self.earlier + self.store.iterations, draw));
        }
    }

    #[inline]
    pub fn push(&mut self, row: &[f64]) {
        let dimension = self.store.dimension;
        if !self.store.is_complete() || self.store.is_full() {
            self.catch_up();
            add_row(&mut self.tallies, row);
        }
        for (coordinate, counts) in &mut self.histograms {
            counts.add(row[*coordinate..].iter().step_by(dimension), 1.0);
        }
        self.store.push(row);
        self.recent.push(row);
    }

    /// Empty before the first iteration.
    pub fn tallies(&mut self) -> &[Tally] {
        self.catch_up();
        &self.tallies
    }

    /// The bins are placed anew each time the run doubles, for as long as every draw is there to
    /// be counted again. The result does not depend on when this is called.
    fn catch_up(&mut self) {
        let store = &self.store;
        if !store.is_complete() || store.iterations == 0 {
            return;
        }
        let rows = store.rows().len();
        if self.pilot_rows != 1 << rows.ilog2() {
            (self.pilot_rows, self.tallied_rows) = (1 << rows.ilog2(), 0);
            let most_cells = (65_536 / store.dimension).clamp(256, 8_192);
            let pilot = |coordinate| sorted(store.pooled(coordinate, self.pilot_rows, PILOT_DRAWS));
            self.tallies = (0..store.dimension)
                .map(|coordinate| Tally::new(&pilot(coordinate), store.chains, most_cells))
                .collect();
        }
        store.rows().skip(self.tallied_rows).for_each(|row| add_row(&mut self.tallies, row));
        self.tallied_rows = rows;
    }

    /// A new range is counted from the stored draws, each standing for those thinned away.
    pub fn histogram(&mut self, coordinate: usize, range: [f64; 2]) -> &Counts {
        self.histograms.retain(|(kept, counts)| *kept != coordinate || counts.range == range);
        let index = self.histograms.iter().position(|(kept, _)| *kept == coordinate).unwrap_or_else(|| {
            let (mut counts, store) = (Counts::new(range), &self.store);
            let weight = store.iterations as f64 / store.rows().len().max(1) as f64;
            counts.add(store.values().iter().skip(coordinate).step_by(store.dimension), weight);
            self.histograms.push((coordinate, counts));
            self.histograms.len() - 1
        });
        &self.histograms[index].1
    }
}

#[inline]
fn add_row(tallies: &mut [Tally], row: &[f64]) {
    let dimension = tallies.len();
    for (coordinate, tally) in tallies.iter_mut().enumerate() {
        tally.add(row[coordinate..].iter().step_by(dimension).copied());
    }
}
