//! Rank-normalised split R-hat.

use super::Series;
use crate::math::{quantile, sorted};

/// NaN for a single chain, and for chains that cannot be diagnosed.
pub fn rhat(chains: &[Vec<f64>]) -> f64 {
    Series::halves(chains)
        .filter(|_| chains.len() > 1)
        .map_or(f64::NAN, |halves| of_halves(&halves, &halves.normal_scores()))
}

/// The worse of two: one for the chains' locations, and one, on folded draws, for their spreads.
pub(super) fn of_halves(halves: &Series, scores: &Series) -> f64 {
    let median = quantile(&sorted(halves.values.clone()), 0.5);
    classic(scores).max(classic(&halves.map(|value| (value - median).abs()).normal_scores()))
}

fn classic(series: &Series) -> f64 {
    let (within, between) = series.within_and_between();
    let length = series.length as f64;
    (between / within + (length - 1.0) / length).sqrt()
}
