//! The Langevin move x′ = x + γ∇log p(x) + √(2γ/β) ξ, which ULA takes and MALA proposes.

use super::{Chains, Event, Observer, Points};
use crate::math::square;
use crate::target::LogDensity;

pub fn propose(
    chains: &mut Chains,
    beta: f64,
    proposal: &mut Points,
    target: &mut dyn LogDensity,
    observer: &mut Observer,
) {
    let Chains { current, random, step, .. } = chains;
    proposal.shape_like(current);
    for (chain, (random, &gamma)) in random.iter_mut().zip(step.iter()).enumerate() {
        let sd = (2.0 * gamma / beta).sqrt();
        let row = || current.row(chain);
        for at in row() {
            proposal.position[at] = drifted(current, at, gamma) + sd * random.normal();
        }
        let centre = || row().map(|at| drifted(current, at, gamma)).collect();
        observer.see(chain, || Event::Drift { to: centre() });
        observer.see(chain, || Event::Noise { centre: centre(), sd: vec![sd; current.dimension] });
        observer.see(chain, || Event::Proposal { point: proposal.position[row()].to_vec() });
    }
    proposal.evaluate(target);
}

#[inline]
fn drifted(from: &Points, at: usize, gamma: f64) -> f64 {
    from.position[at] + gamma * from.gradient[at]
}

/// log q(`to` | `from`) for β = 1, up to a constant.
#[inline]
pub fn log_density(to: &Points, from: &Points, chain: usize, gamma: f64) -> f64 {
    -from.row(chain).map(|at| square(to.position[at] - drifted(from, at, gamma))).sum::<f64>() / (4.0 * gamma)
}
