//! Everything that the diagnostic plots show of one variable.

use super::window::{padded, spread_of};
use crate::diagnostics::{Counts, Histogram, autocorrelation};
use crate::math::ranked;
use crate::run::{RECENT_CHAINS, Record, TRACE_POINTS, Trace};
use crate::target::Bounds;

const SAMPLE: usize = 16_384;
const PAIRS_POINTS: usize = 2_000;
const RANK_BINS: usize = 16;
const LAST_LAG: usize = 40;

#[derive(Debug, serde::Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct Portrait {
    /// Once warm-up is over, its trace.
    pub warmup: Option<Trace>,
    pub trace: Trace,
    pub histogram: Histogram,
    /// For each of the first few chains, how many of its draws fall in each part of all their ranks. 1 is an even share.
    pub ranks: Vec<Vec<f64>>,
    /// From lag 0, over recent draws.
    pub autocorrelation: Vec<f64>,
    /// The iterations of the first divergences, counting warm-up.
    pub divergences: Vec<f64>,
}

/// One variable of a pairs plot. Every variable's `draws` are from the same iterations.
#[derive(Debug, serde::Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct PairsColumn {
    pub draws: Vec<f64>,
    pub divergent: Vec<f64>,
    pub histogram: Histogram,
}

fn histogram_of(draws: &[f64], range: [f64; 2]) -> Histogram {
    let mut counts = Counts::new(padded(range, 0.08));
    counts.add(draws.iter(), 1.0);
    counts.histogram()
}

impl Record {
    /// The draws of the first divergent iterations.
    pub fn divergent_draws(&self, coordinate: usize) -> Vec<f64> {
        self.divergences.iter().map(|(_, draw)| draw[coordinate]).collect()
    }

    /// On the scale that samplers use for these `bounds`.
    pub fn pairs_column(&self, coordinate: usize, bounds: Bounds) -> PairsColumn {
        let [draws, divergent] = [self.scatter(coordinate, PAIRS_POINTS), self.divergent_draws(coordinate)]
            .map(|values| {
                values.into_iter().map(|value| bounds.to_sampler_scale(value)).collect::<Vec<f64>>()
            });
        let range = spread_of([&draws[..], &divergent].concat(), 0.0005);
        PairsColumn { histogram: histogram_of(&draws, range), draws, divergent }
    }

    /// From an even sample of the draws, so that its cost is bounded.
    pub fn portrait(&self, coordinate: usize) -> Portrait {
        let (store, rows) = (&self.store, self.store.rows().len());
        let draws = store.pooled(coordinate, rows, SAMPLE);

        let ranked_rows = SAMPLE / store.chains.min(RECENT_CHAINS);
        Portrait {
            warmup: self.warmup_traces.get(coordinate).cloned(),
            trace: self.whole_trace(coordinate, TRACE_POINTS),
            histogram: histogram_of(&draws, spread_of(draws.clone(), 0.002)),
            ranks: rank_shares(&store.sample(coordinate, RECENT_CHAINS, rows, ranked_rows).chains),
            autocorrelation: autocorrelation(&self.recent.last(coordinate, usize::MAX), LAST_LAG),
            divergences: self.divergences.iter().map(|(iteration, _)| *iteration as f64).collect(),
        }
    }
}

/// Tied draws share their ranks evenly, so that chains which agree look flat however often they repeat.
pub fn rank_shares(chains: &[Vec<f64>]) -> Vec<Vec<f64>> {
    let order = ranked(chains.concat().into_iter());
    if order.is_empty() || order.iter().any(|(value, _)| value.is_nan()) {
        return Vec::new();
    }
    let (length, mut shares) = (chains[0].len(), vec![vec![0.0; RANK_BINS]; chains.len()]);
    let (width, mut from) = (RANK_BINS as f64 / order.len() as f64, 0.0);
    for ties in order.chunk_by(|a, b| a.0 == b.0) {
        let to = from + width * ties.len() as f64;
        for bin in (from as usize..RANK_BINS).take_while(|&bin| (bin as f64) < to) {
            let overlap = (to.min(bin as f64 + 1.0) - from.max(bin as f64)) / (to - from);
            ties.iter()
                .for_each(|(_, at)| shares[at / length][bin] += overlap * RANK_BINS as f64 / length as f64);
        }
        from = to;
    }
    shares
}
