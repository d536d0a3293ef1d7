//! How far to trust a set of draws: effective sample size, Monte Carlo error and R-hat.
//!
//! The definitions are those of Vehtari, Gelman, Simpson, Carpenter and Bürkner (2021), as ArviZ
//! implements them. [`Tally`] estimates the same figures for runs too long to store.

mod autocovariance;
mod ess;
mod ranks;
mod tally;

pub use autocovariance::autocorrelation;
pub use ranks::rhat;
pub use tally::{Share, Tally};

use crate::math::{mean, quantile, sorted, variance};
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
    let all = chains.concat();
    let moments =
        Diagnostics::of_moments(mean(&all), if all.is_empty() { f64::NAN } else { variance(&all).sqrt() });
    let Some(halves) = Series::halves(chains) else { return moments };
    let ranks = Ranks::new(&halves);
    // The halves leave out the middle draw of an odd number.
    let all = if all.len() == halves.values.len() { ranks.sorted() } else { sorted(all) };
    let tail = |probability| {
        let threshold = quantile(&all, probability);
        ess(&halves.map(|value| f64::from(value <= threshold))).unwrap_or(halves.values.len() as f64)
    };
    let scores = ranks.normal_scores();
    Diagnostics {
        mcse: moments.sd / ess(&halves).unwrap_or(f64::NAN).sqrt(),
        ess_bulk: ess(&scores).unwrap_or(f64::NAN),
        ess_tail: tail(TAILS[0]).min(tail(TAILS[1])),
        rhat: if chains.len() > 1 { ranks.rhat(&scores) } else { f64::NAN },
        ..moments
    }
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
            Series {
                values: chains
                    .iter()
                    .flat_map(|chain| [&chain[..length], &chain[whole - length..]])
                    .flatten()
                    .copied()
                    .collect(),
                length,
            }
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
        let (variances, means): (Vec<f64>, Vec<f64>) =
            self.each().map(|series| (variance(series), mean(series))).unzip();
        (mean(&variances), if means.len() > 1 { variance(&means) } else { 0.0 })
    }
}
