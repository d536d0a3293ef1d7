//! Independence Metropolis–Hastings (Tierney, 1994): the proposal ignores where the chain is.

use super::{Chains, Event, Kernel, Observer, Points, Random, Transition, metropolis};
use crate::Result;
use crate::target::LogDensity;

pub trait Proposal {
    fn draw(&self, random: &mut Random, point: &mut [f64]);
    /// log q at each row of `points`, up to a constant.
    fn log_densities(&self, points: &[f64]) -> Vec<f64>;
}

pub struct Independence<P> {
    pub(super) law: P,
    pub(super) proposal: Points,
    test: metropolis::Test,
}

impl<P> Independence<P> {
    pub fn new(law: P) -> Independence<P> {
        Independence { law, proposal: Points::default(), test: Default::default() }
    }
}

impl<P: Proposal> Kernel for Independence<P> {
    fn transition(
        &mut self,
        chains: &mut Chains,
        target: &mut dyn LogDensity,
        records: &mut [Transition],
        observer: &mut Observer,
    ) -> Result<()> {
        let Independence { law, proposal, test } = self;
        proposal.shape_like(&chains.current);
        for (chain, point) in proposal.position.chunks_mut(proposal.dimension).enumerate() {
            law.draw(&mut chains.random[chain], point);
            observer.see(chain, || Event::Proposal { point: point.to_vec() });
        }
        target.values(&proposal.position, &mut proposal.logp);
        let (forward, backward) =
            (law.log_densities(&proposal.position), law.log_densities(&chains.current.position));
        for (chain, log_ratio) in test.compare(proposal, &chains.current).iter_mut().enumerate() {
            *log_ratio = *log_ratio + backward[chain] - forward[chain];
        }
        test.apply(chains, proposal, records, observer);
        Ok(())
    }
}
