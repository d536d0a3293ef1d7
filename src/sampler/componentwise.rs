//! Single-variable Metropolis: each unknown in turn gets a proposal and a test of its own.

use super::tuning::Search;
use super::{
    Chains, Fallback, Form, Kernel, Observer, Report, Sampler, Setting, Setup, Shape, Transition, metropolis,
    packing,
};
use crate::math::{column_medians, mean};
use crate::target::LogDensity;
use crate::{Result, words};

/// The optimal rate in one dimension (Gelman, Roberts and Gilks, 1996).
const GOAL: f64 = 0.44;
/// A watched sweep tells this many updates.
const MOST_TOLD: usize = 8;

pub const COMPONENTWISE: Sampler = Sampler {
    kind: "componentwise",
    title: "Single-variable Metropolis",
    summary: "Updates one unknown at a time, each with its own proposal sd, while the others stay fixed.",
    notes: "Use it when unknowns differ in scale but are only weakly correlated, since each gets a step of its own. \
            A sweep costs one evaluation for each unknown. \
            It moves along the axes, so it crawls on a slanted ridge.",
    paper: "Hastings (1970), Monte Carlo sampling methods using Markov chains and their applications",
    update: &[
        r"\text{for each unknown } i\colon",
        r"\quad x_i' = x_i + s_i\,\xi, \quad \xi \sim \mathrm{N}(0, 1)",
        r"\quad \text{accept if } u < p(x')\,/\,p(x)",
    ],
    settings: &[Setting {
        name: "step",
        label: "step",
        symbol: "s",
        form: Form::PerUnknown,
        range: [0.01, 10.0],
        fallback: Fallback::Adapted,
        rare: false,
    }],
    bias: None,
    population: None,
    build: |setup| Ok(Box::new(Componentwise::new(setup)?)),
};

struct Componentwise {
    names: Vec<String>,
    /// One for each chain, by its number.
    kept: Vec<Kept>,
    warmup: u64,
    /// For each chain, the value that its proposal has displaced, and the log-density at the proposal.
    displaced: Vec<f64>,
    logp: Vec<f64>,
}

/// The lists have an entry for each unknown.
#[derive(Clone, serde::Serialize, serde::Deserialize)]
struct Kept {
    sds: Vec<f64>,
    probabilities: Vec<f64>,
    accepted: Vec<u64>,
    /// Empty if the sds were given.
    searches: Vec<Search>,
    /// In this phase of the run.
    sweeps: u64,
}

impl Componentwise {
    fn new(setup: &Setup) -> Result<Componentwise> {
        let (dimension, given) = (setup.dimension(), setup.settings.is_given("step"));
        let row = if given { setup.settings.per_unknown("step", dimension)? } else { vec![1.0; dimension] };
        let kept = Kept {
            sds: row,
            probabilities: vec![0.0; dimension],
            accepted: vec![0; dimension],
            searches: vec![Search::new(1.0); if given { 0 } else { dimension }],
            sweeps: 0,
        };
        Ok(Componentwise {
            names: setup
                .target
                .unknowns()
                .iter()
                .take(MOST_TOLD)
                .map(|unknown| unknown.name.clone())
                .collect(),
            kept: vec![kept; setup.chains],
            warmup: setup.warmup,
            displaced: vec![0.0; setup.chains],
            logp: vec![0.0; setup.chains],
        })
    }

    fn tell(
        &self,
        axis: usize,
        proposal: &[f64],
        from: f64,
        verdict: &metropolis::Verdict,
        observer: &mut Observer,
    ) {
        let Some(name) = self.names.get(axis) else { return };
        let mut start = proposal.to_vec();
        start[axis] = from;
        let change = proposal[axis] - from;
        let sign = if change > 0.0 { "+" } else { "" };
        observer.show(
            Shape::Jump,
            [&start, proposal].concat(),
            format!("{name} {sign}{}", words::number(change)),
        );
        observer.show(verdict.shape(), proposal.to_vec(), verdict.in_words());
    }
}

impl Kernel for Componentwise {
    fn transition(
        &mut self,
        chains: &mut Chains,
        target: &mut dyn LogDensity,
        records: &mut [Transition],
        observer: &mut Observer,
    ) -> Result<()> {
        let Chains { current, random, ids, .. } = chains;
        let dimension = current.dimension;
        records.fill(Transition::default());
        for axis in 0..dimension {
            for (chain, id) in ids.iter().enumerate() {
                let value = &mut current.position[chain * dimension + axis];
                self.displaced[chain] = *value;
                *value += self.kept[*id].sds[axis] * random[chain].normal();
            }
            target.values(&current.position, &mut self.logp[..ids.len()]);
            for (chain, id) in ids.iter().enumerate() {
                let logp = self.logp[chain];
                let verdict = metropolis::decide(logp, logp - current.logp[chain], &mut random[chain]);
                if observer.watched == Some(chain) {
                    self.tell(
                        axis,
                        &current.position[current.row(chain)],
                        self.displaced[chain],
                        &verdict,
                        observer,
                    );
                }
                if verdict.accepted {
                    (current.logp[chain], records[chain].accepted) = (logp, true);
                    self.kept[*id].accepted[axis] += 1;
                } else {
                    current.position[chain * dimension + axis] = self.displaced[chain];
                }
                self.kept[*id].probabilities[axis] = verdict.probability;
            }
        }
        if let Some(chain) = observer.watched.filter(|_| dimension > MOST_TOLD) {
            let rest = format!("and the other {} unknowns", dimension - MOST_TOLD);
            observer.show(Shape::Accepted, current.position[current.row(chain)].to_vec(), rest);
        }
        ids.iter().for_each(|&id| self.kept[id].sweeps += 1);
        Ok(())
    }

    fn adapt(&mut self, chains: &mut Chains, _: &[Transition]) {
        for &id in &chains.ids {
            let Kept { sds, probabilities, searches, sweeps, .. } = &mut self.kept[id];
            for ((search, sd), &probability) in searches.iter_mut().zip(sds).zip(&*probabilities) {
                *sd = search.learn(probability, GOAL, *sweeps, self.warmup);
            }
        }
    }

    fn end_warmup(&mut self) {
        for kept in &mut self.kept {
            kept.accepted.fill(0);
            kept.sweeps = 0;
        }
    }

    fn pack(&self, chain: usize) -> Option<Vec<u8>> {
        Some(packing::pack(&self.kept[chain]))
    }

    fn unpack(&mut self, chain: usize, bytes: &[u8]) -> Result<()> {
        packing::unpack(bytes).map(|kept| self.kept[chain] = kept)
    }

    fn report(&self, chains: &Chains) -> Report {
        let total = |count: &dyn Fn(&Kept) -> u64| self.kept.iter().map(count).sum::<u64>() as f64;
        let sweeps = total(&|kept| kept.sweeps);
        let rates: Vec<f64> =
            (0..chains.current.dimension).map(|axis| total(&|kept| kept.accepted[axis]) / sweeps).collect();
        let sds = column_medians(self.kept.iter().map(|kept| &kept.sds));
        Report {
            acceptance: Some(mean(&rates)),
            acceptance_by_unknown: Some(rates),
            tuned: if self.kept[0].searches.is_empty() { Vec::new() } else { vec![("step", sds.clone())] },
            proposal_sds: Some(sds),
            ..Report::default()
        }
    }
}
