//! The unadjusted Langevin algorithm (Roberts and Tweedie, 1996).

use super::{Chains, Fallback, Form, Kernel, Observer, Points, Sampler, Setting, Transition, langevin};
use crate::Result;
use crate::target::LogDensity;

pub const ULA: Sampler = Sampler {
    kind: "ula",
    title: "Unadjusted Langevin (ULA)",
    summary: "Drifts uphill, adds noise and always moves. With no test to correct it, it is only approximate.",
    notes: "Use it when speed matters more than exactness, as in training an energy-based model. \
            Its error shrinks with the step, but so does its pace. \
            A step too long for the narrowest direction makes it explode, and light tails can do that at any step.",
    paper: "Roberts and Tweedie (1996), Exponential convergence of Langevin distributions and their discrete approximations",
    update: &[r"x' = x + \gamma\,\nabla \log p(x) + \sqrt{2\gamma/\beta}\;\xi", r"\xi \sim \mathrm{N}(0, I)"],
    settings: &[
        Setting {
            name: "step",
            label: "step",
            symbol: r"\gamma",
            form: Form::Positive,
            range: [0.001, 3.0],
            fallback: Fallback::Required { suggested: 0.05 },
            rare: false,
        },
        Setting {
            name: "beta",
            label: "inverse temperature",
            symbol: r"\beta",
            form: Form::Positive,
            range: [0.1, 100.0],
            fallback: Fallback::Value { value: 1.0 },
            rare: false,
        },
    ],
    bias: Some(
        "ULA has no accept step, so it settles on a law of its own. Try a smaller step, or MALA, which corrects it.",
    ),
    population: None,
    build: |setup| Ok(Box::new(Ula::new(setup.settings.power()))),
};

pub struct Ula {
    beta: f64,
    next: Points,
}

impl Ula {
    pub fn new(beta: f64) -> Ula {
        Ula { beta, next: Points::default() }
    }
}

impl Kernel for Ula {
    fn transition(
        &mut self,
        chains: &mut Chains,
        target: &mut dyn LogDensity,
        records: &mut [Transition],
        observer: &mut Observer,
    ) -> Result<()> {
        langevin::propose(chains, self.beta, &mut self.next, target, observer);
        std::mem::swap(&mut chains.current, &mut self.next);
        records.fill(Transition::MOVED);
        Ok(())
    }

    fn pack(&self, _: usize) -> Option<Vec<u8>> {
        Some(Vec::new())
    }
}
