//! A student's own code in place of the Langevin step.

use super::Energy;
use super::model::{NETWORK_COST, Normal};
use crate::Result;
use crate::code::{Batch, Code, Context, Variable, Vocabulary};
use crate::sampler::Chains;

pub struct OwnStep(Batch);

/// `logp` is f, and everything is in standardised units.
fn context(normal: Normal, epsilon: f64) -> Context<'static> {
    let constants = [
        ("epsilon", &[epsilon][..]),
        ("eps", &[epsilon]),
        ("mu", &normal.mu),
        ("sigma", &[normal.sigma]),
        ("dim", &[2.0]),
    ];
    Context {
        inputs: vec![Variable::of_length("x", 2)],
        constants: constants.map(|(name, values)| (name.into(), values.into())).into(),
        has_random: true,
        has_target: true,
        ..Context::default()
    }
}

pub fn vocabulary() -> Vocabulary {
    context(Normal { mu: [0.0; 2], sigma: 1.0 }, 1.0).vocabulary()
}

impl OwnStep {
    pub fn new(text: &str, normal: Normal, epsilon: f64) -> Result<OwnStep> {
        let code = Code::compile(text, &context(normal, epsilon)).map_err(|error| error.about("code"))?;
        Ok(OwnStep(Batch::new(code, NETWORK_COST)))
    }

    /// Takes `steps` steps, and returns the share that moved. f and its gradient are only worked out
    /// where the code asks, so they may be NaN afterwards.
    pub fn advance(&mut self, chains: &mut Chains, energy: &mut Energy, steps: usize) -> Result<f64> {
        chains.current.logp.fill(f64::NAN);
        chains.current.gradient.fill(f64::NAN);
        let mut moved = 0;
        for _ in 0..steps {
            self.0
                .iterate(&mut chains.current, &mut chains.random, energy, None)
                .map_err(|error| error.about("code"))?;
            moved += self.0.moved.iter().filter(|&&moved| moved).count();
        }
        Ok(moved as f64 / (steps * chains.count()) as f64)
    }
}
