//! The Metropolis-adjusted Langevin algorithm (Roberts and Tweedie, 1996).

use super::{
    Chains, Fallback, Form, Kernel, Observer, Points, Sampler, Setting, Transition, Tuning, each_row,
    langevin, metropolis,
};
use crate::Result;
use crate::target::LogDensity;

pub const MALA: Sampler = Sampler {
    kind: "mala",
    title: "Adjusted Langevin (MALA)",
    summary: "Proposes a Langevin step, then accepts or rejects it, which makes it exact at any step size.",
    notes: "Use it on smooth targets of even scale, where one gradient a step beats a blind walk. \
            It still diffuses, so it is slow along a long ridge. \
            In tails lighter than a normal’s it overshoots, rejects and can stay stuck.",
    paper: "Roberts and Tweedie (1996), Exponential convergence of Langevin distributions and their discrete approximations",
    update: &[
        r"x' = x + \gamma\,\nabla \log p(x) + \sqrt{2\gamma}\;\xi",
        r"\text{accept if } u < \dfrac{p(x')\,q(x \mid x')}{p(x)\,q(x' \mid x)}",
    ],
    settings: &[Setting {
        name: "step",
        label: "step",
        symbol: r"\gamma",
        form: Form::Positive,
        range: [0.001, 3.0],
        // The optimal rate in many dimensions (Roberts and Rosenthal, 1998).
        fallback: Fallback::Tuned(Tuning {
            acceptance: |_| 0.574,
            first_guess: |scale| scale * scale / 2.0,
            unstable_below: 0.0,
        }),
        rare: false,
    }],
    bias: None,
    population: None,
    build: |_| Ok(Box::new(Mala::default())),
};

#[derive(Default)]
pub struct Mala {
    proposal: Points,
    test: metropolis::Test,
}

impl Kernel for Mala {
    fn transition(
        &mut self,
        chains: &mut Chains,
        target: &mut dyn LogDensity,
        records: &mut [Transition],
        observer: &mut Observer,
    ) -> Result<()> {
        let Mala { proposal, test } = self;
        langevin::propose(chains, 1.0, proposal, target, observer);
        let (current, log_ratios) = (&chains.current, test.compare(proposal, &chains.current));
        each_row!(chains.count(), current.dimension, |chain, row| {
            let forward = langevin::log_density(proposal, current, row, chains.step[chain]);
            let backward = langevin::log_density(current, proposal, row, chains.step[chain]);
            log_ratios[chain] = log_ratios[chain] + backward - forward;
        });
        test.apply(chains, proposal, records, observer);
        Ok(())
    }

    fn pack(&self, _: usize) -> Option<Vec<u8>> {
        Some(Vec::new())
    }
}
