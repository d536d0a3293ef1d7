//! The Langevin move x′ = x + γ∇log p(x) + √(2γ/β) ξ, which ULA takes and MALA proposes.

use super::{Chains, Event, Observer, Points, Row, each_row};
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
    let (sd, to) = (|gamma: f64| (2.0 * gamma / beta).sqrt(), &mut proposal.position[..]);
    each_row!(random.len(), current.dimension, |chain, row| {
        let (random, gamma, sd) = (&mut random[chain], step[chain], sd(step[chain]));
        for (_, at) in row.places() {
            to[at] = drifted(current, at, gamma) + sd * random.normal();
        }
    });
    if let Some(chain) = observer.watched {
        let centre: Vec<f64> = current.row(chain).map(|at| drifted(current, at, step[chain])).collect();
        observer.events.extend([
            Event::Drift { to: centre.clone() },
            Event::Noise { centre, sd: vec![sd(step[chain]); current.dimension] },
            Event::Proposal { point: proposal.point(chain).to_vec() },
        ]);
    }
    proposal.evaluate(target);
}

#[inline(always)]
fn drifted(from: &Points, at: usize, gamma: f64) -> f64 {
    from.position[at] + gamma * from.gradient[at]
}

/// log q(`to` | `from`) for β = 1, up to a constant.
#[inline(always)]
pub fn log_density(to: &Points, from: &Points, row: Row, gamma: f64) -> f64 {
    -row.places().map(|(_, at)| square(to.position[at] - drifted(from, at, gamma))).sum::<f64>()
        / (4.0 * gamma)
}
