//! How far to trust a set of draws: effective sample size, Monte Carlo error and R-hat.
//!
//! The definitions are those of Vehtari, Gelman, Simpson, Carpenter and Bürkner (2021), as ArviZ
//! implements them. [`Tally`] estimates the same figures for runs too long to store.

mod autocovariance;
mod ess;
mod fourier;
mod histogram;
mod ranks;
mod tally;

pub use autocovariance::autocorrelation;
pub use histogram::{Counts, Histogram};
pub use ranks::rhat;
pub use tally::{Share, Tally};

use crate::math::{mean, quantile, sorted, square, variance};
use ess::ess;
use ranks::Ranks;

/// The probabilities whose quantiles the tail ESS is about.
const TAILS: [f64; 2] = [0.05, 0.95];

/// A figure that is undefined is NaN.
#[derive(Clone, Copy, Debug, serde::Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
pub struct Diagnostics {
    pub mean: f64,
    pub sd: f64,
    pub mcse: f64,
    pub ess_bulk: f64,
    pub ess_tail: f64,
    pub rhat: f64,
}

impl Diagnostics {
    pub fn of_moments(mean: f64, sd: f64) -> Diagnostics {
        Diagnostics { mean, sd, mcse: f64::NAN, ess_bulk: f64::NAN, ess_tail: f64::NAN, rhat: f64::NAN }
    }
}

/// Chains of unequal length, under four draws, or with constant or non-finite draws have only a
/// mean and an sd.
pub fn diagnose(chains: &[Vec<f64>]) -> Diagnostics {
    let moments = match chains.concat() {
        all if all.is_empty() => Diagnostics::of_moments(f64::NAN, f64::NAN),
        all => Diagnostics::of_moments(mean(&all), variance(&all).sqrt()),
    };
    let Some(halves) = Series::halves(chains) else { return moments };
    // Each of these is as large as the draws, so it is let go before the next is made.
    let ranks = Ranks::new(&halves);
    let tails = |sorted: &[f64]| TAILS.map(|probability| quantile(sorted, probability));
    // The halves leave out the middle draw of an odd number.
    let thresholds = match chains[0].len() % 2 {
        0 => tails(&ranks.sorted),
        _ => tails(&sorted(chains.concat())),
    };
    let [low, high] = thresholds.map(|threshold| {
        ess(halves.map(|value| f64::from(value <= threshold))).unwrap_or(halves.values.len() as f64)
    });
    let mcse = moments.sd / ess(halves).unwrap_or(f64::NAN).sqrt();
    let scores = ranks.normal_scores();
    let rhat = if chains.len() > 1 { ranks.rhat(&scores) } else { f64::NAN };
    Diagnostics { mcse, ess_bulk: ess(scores).unwrap_or(f64::NAN), ess_tail: low.min(high), rhat, ..moments }
}

/// Series of one length, end to end.
struct Series {
    values: Vec<f64>,
    length: usize,
}

impl Series {
    /// Each chain's first and second half, so that a drifting chain disagrees with itself.
    /// `None` if the chains cannot be diagnosed.
    fn halves(chains: &[Vec<f64>]) -> Option<Series> {
        let whole = chains.first()?.len();
        let draws = || chains.iter().flatten();
        let usable = whole >= 4
            && chains.iter().all(|chain| chain.len() == whole)
            && draws().all(|value| value.is_finite());
        (usable && draws().any(|&value| value != chains[0][0])).then(|| {
            let length = whole / 2;
            let halves = chains.iter().flat_map(|chain| [&chain[..length], &chain[whole - length..]]);
            Series { values: halves.collect::<Vec<_>>().concat(), length }
        })
    }

    fn each(&self) -> std::slice::ChunksExact<'_, f64> {
        self.values.chunks_exact(self.length)
    }

    fn map(&self, function: impl Fn(f64) -> f64) -> Series {
        Series { values: self.values.iter().map(|&value| function(value)).collect(), length: self.length }
    }

    /// The mean of the series' own variances, and the variance of their means.
    fn within_and_between(&self) -> (f64, f64) {
        let moments = |series: &[f64]| {
            let centre = mean(series);
            (spread_about(series, centre) / (series.len() as f64 - 1.0), centre)
        };
        let (variances, means): (Vec<f64>, Vec<f64>) = self.each().map(moments).unzip();
        (mean(&variances), if means.len() > 1 { variance(&means) } else { 0.0 })
    }
}

/// Σ (value − `centre`)², in four running sums that can overlap.
fn spread_about(values: &[f64], centre: f64) -> f64 {
    let ((fours, rest), mut sums) = (values.as_chunks::<4>(), [0.0; 4]);
    fours.iter().for_each(|four| sums = std::array::from_fn(|at| sums[at] + square(four[at] - centre)));
    sums.into_iter().chain(rest.iter().map(|value| square(value - centre))).sum()
}
