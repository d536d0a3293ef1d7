//! The envelope Mq over the target p, and what rejection and Metropolis–Hastings make of the same proposals.

use super::supremum::Supremum;
use crate::Result;
use crate::graph::Evaluator;
use crate::math::{exp, log};
use crate::sampler::{Reading, Setup};
use crate::target::Product;
use crate::target::exact::Answer;
use crate::words::{point, precisely};
use std::collections::VecDeque;

const RECENT_PROPOSALS: usize = 1_000;

pub struct Envelope {
    /// On the user's scale.
    densities: [Box<dyn Evaluator>; 2],
    dimension: usize,
    log_mass: f64,
    pub optimal: Supremum,
    /// The M in use, for the normalised target.
    pub bound: f64,
    /// A proposal's first coordinate, its log p/q and its uniform number.
    recent: VecDeque<[f64; 3]>,
    pub proposed: u64,
    /// By rejection, and by Metropolis–Hastings.
    pub accepted: [u64; 2],
    /// The highest log p/q of any proposal.
    highest: f64,
    log_bound: f64,
}

/// What the plots show. With two unknowns they show it against p/Mq, in units of the envelope's height.
#[derive(serde::Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
pub struct EnvelopeView {
    /// The M in use. It is infinite if there is none.
    pub bound: f64,
    pub range: [f64; 2],
    /// At the middles of equal cells: p, then Mq or, if there is no M, q itself.
    pub target: Vec<f64>,
    pub envelope: Vec<f64>,
    /// The log of the first over the second, which holds where they underflow.
    pub log_ratio: Vec<f64>,
    /// Recent proposals, each at the height uMq, that rejection accepts and rejects.
    pub accepted: Vec<[f64; 2]>,
    pub rejected: Vec<[f64; 2]>,
    pub rejection_rate: f64,
    pub metropolis_rate: f64,
}

/// Each sampler's chance of accepting a proposal, at the middles of the cells of an [`EnvelopeView`].
#[derive(serde::Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct Chances {
    /// Where the Metropolis–Hastings chain is.
    pub state: f64,
    pub rejection: Vec<f64>,
    pub metropolis: Vec<f64>,
}

fn middles([from, to]: [f64; 2], cells: usize) -> impl Iterator<Item = f64> {
    (0..cells).map(move |cell| from + (to - from) * (cell as f64 + 0.5) / cells as f64)
}

fn evaluate(densities: &mut [Box<dyn Evaluator>; 2], dimension: usize, points: &[f64]) -> [Vec<f64>; 2] {
    densities.each_mut().map(|density| {
        let mut logs = vec![0.0; points.len() / dimension];
        density.evaluate(points, &mut logs, &mut []);
        logs
    })
}

impl Envelope {
    pub fn new(setup: &Setup, answer: &Answer, proposal: &Product, given: Option<f64>) -> Result<Envelope> {
        let (target, dimension) = (setup.target, setup.dimension());
        let mut densities = [
            target.user_evaluator(1.0, false, setup.compile)?,
            (setup.compile)(proposal.log_density(None)?, 64)?,
        ];
        let optimal = Supremum::find(target, answer, proposal, &mut |points| {
            evaluate(&mut densities, dimension, points)
        });
        let bound = given.unwrap_or(optimal.bound);
        Ok(Envelope {
            densities,
            dimension,
            log_mass: answer.log_mass,
            optimal,
            bound,
            log_bound: log(bound),
            recent: VecDeque::new(),
            proposed: 0,
            accepted: [0; 2],
            highest: f64::NEG_INFINITY,
        })
    }

    /// Notes a proposal, and whether Metropolis–Hastings took it. `log_weight` is log p/q before p is normalised.
    pub fn note(&mut self, first: f64, log_weight: f64, uniform: f64, taken: bool) {
        let log_weight = if log_weight.is_finite() { log_weight - self.log_mass } else { f64::NEG_INFINITY };
        self.proposed += 1;
        self.accepted[0] += u64::from(uniform < exp(log_weight - self.log_bound));
        self.accepted[1] += u64::from(taken);
        self.highest = self.highest.max(log_weight);
        if self.recent.len() == RECENT_PROPOSALS {
            self.recent.pop_front();
        }
        self.recent.push_back([first, log_weight, uniform]);
    }

    /// The log of p/Mq.
    pub fn log_share(&self, log_weight: f64) -> f64 {
        log_weight - self.log_mass - self.log_bound
    }

    pub fn forget_warmup(&mut self) {
        (self.proposed, self.accepted) = (0, [0; 2]);
        self.recent.clear();
    }

    pub fn rates(&self) -> [f64; 2] {
        self.accepted.map(|count| count as f64 / self.proposed as f64)
    }

    /// The search's figure, unless a proposal has since beaten it.
    pub fn least_bound(&self) -> f64 {
        self.optimal.bound.max(exp(self.highest))
    }

    pub fn reading(&self) -> Reading {
        Reading {
            label: "optimal M",
            meaning: "The largest value of p/q, with both normalised. With it, rejection accepts one proposal in M.",
            value: if self.optimal.missed.is_some() { f64::INFINITY } else { self.least_bound() },
        }
    }

    /// Why no M will do, as the start of a finding.
    pub fn why_unbounded(&self) -> Option<String> {
        let Supremum { bound, at, is_far, missed } = &self.optimal;
        if let Some(missed) = missed {
            return Some(format!(
                "The proposal never reaches {}, where the target is positive",
                point(missed, 0.0)
            ));
        }
        bound.is_infinite().then(|| match is_far {
            true => {
                "p/q grows without limit in the tails, where the proposal falls off faster than the target"
                    .into()
            }
            false => format!("p/q passes every limit near {}", point(at, 0.0)),
        })
    }

    /// Where the envelope dips below the target, as the start of a finding.
    pub fn why_too_low(&self) -> Option<String> {
        // Quadrature's own error must not convict an M that is right.
        (self.least_bound() > self.bound * (1.0 + 1e-4)).then(|| {
            let (least, gap) = (self.least_bound(), self.least_bound() - self.bound);
            let place = if least > self.optimal.bound * (1.0 + 1e-4) {
                "a proposal".into()
            } else {
                point(&self.optimal.at, 0.0)
            };
            let least = precisely(least, 10.0 * gap);
            format!("p/q reaches {least} at {place}, above M = {}", precisely(self.bound, 10.0 * gap))
        })
    }

    /// With no M, the plots show q itself.
    fn shown_log_bound(&self) -> f64 {
        if self.log_bound.is_finite() { self.log_bound } else { 0.0 }
    }

    fn shown_range(&self, range: [f64; 2]) -> [f64; 2] {
        if self.dimension == 1 { range } else { [0.0, 1.0] }
    }

    /// The logs of the target and of the envelope, at places along the plots' axis.
    fn log_heights(&mut self, places: &[f64]) -> (Vec<f64>, Vec<f64>) {
        if self.dimension > 1 {
            return places.iter().map(|&share| (log(share), 0.0)).unzip();
        }
        let [logp, logq] = evaluate(&mut self.densities, 1, places);
        let defined = |logp: &f64| if logp.is_nan() { f64::NEG_INFINITY } else { logp - self.log_mass };
        (logp.iter().map(defined).collect(), logq.iter().map(|logq| logq + self.shown_log_bound()).collect())
    }

    pub fn chances(&mut self, range: [f64; 2], cells: usize, state: f64) -> Chances {
        let places: Vec<f64> = middles(self.shown_range(range), cells).chain([state]).collect();
        let (target, envelope) = self.log_heights(&places);
        let log_share = |at: usize| target[at] - envelope[at];
        let chance = |log_ratio: f64| if log_ratio.is_nan() { 0.0 } else { exp(log_ratio).min(1.0) };
        let against = |level: f64| (0..cells).map(|at| chance(log_share(at) - level)).collect();
        Chances {
            state,
            rejection: against(if self.log_bound.is_finite() { 0.0 } else { f64::INFINITY }),
            metropolis: against(log_share(cells)),
        }
    }

    pub fn view(&mut self, range: [f64; 2], cells: usize) -> EnvelopeView {
        let (range, log_bound, is_line) =
            (self.shown_range(range), self.shown_log_bound(), self.dimension == 1);
        let place =
            |&[first, log_weight, _]: &[f64; 3]| if is_line { first } else { exp(log_weight - log_bound) };
        let places: Vec<f64> = middles(range, cells).chain(self.recent.iter().map(place)).collect();
        let (target, envelope) = self.log_heights(&places);
        let mut judged = [Vec::new(), Vec::new()];
        for (at, &[_, log_weight, uniform]) in
            (cells..).zip(&self.recent).filter(|_| self.log_bound.is_finite())
        {
            judged[usize::from(uniform < exp(log_weight - log_bound))]
                .push([places[at], uniform * exp(envelope[at])]);
        }
        let ([rejected, accepted], [rejection_rate, metropolis_rate]) = (judged, self.rates());
        let heights = |logs: &[f64]| logs[..cells].iter().map(|&value| exp(value)).collect();
        EnvelopeView {
            bound: self.bound,
            range,
            log_ratio: (0..cells).map(|at| target[at] - envelope[at]).collect(),
            target: heights(&target),
            envelope: heights(&envelope),
            accepted,
            rejected,
            rejection_rate,
            metropolis_rate,
        }
    }
}
