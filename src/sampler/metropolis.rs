//! The Metropolis–Hastings test, shared by every kernel that has one.

use super::{Chains, Event, Observer, Points, Transition};
use crate::math::exp;

/// Moves `chain` to its proposal with probability min(1, exp(`log_ratio`)).
#[inline]
pub fn test(
    chains: &mut Chains,
    chain: usize,
    proposal: &Points,
    log_ratio: f64,
    observer: &mut Observer,
) -> Transition {
    // Where the target is NaN or infinite it counts as zero: a chain could never leave +∞.
    let possible = proposal.logp[chain].is_finite() && !log_ratio.is_nan();
    let probability = match log_ratio {
        _ if !possible => 0.0,
        0.0.. => 1.0,
        _ => exp(log_ratio),
    };
    let uniform = chains.random[chain].uniform();
    let accepted = uniform < probability;
    if accepted {
        chains.current.copy_row(chain, proposal);
    }
    observer.see(chain, || Event::Test {
        ratio: if possible { exp(log_ratio) } else { 0.0 },
        uniform,
        accepted,
    });
    Transition { accepted, probability, divergent: false }
}
