//! Lends independent chains to other copies of a run, on other cores, and takes back what they did.
//!
//! The lender stays as it was until every share has returned. So a borrower can fail without loss, and
//! the draws do not depend on how the chains were shared.

use super::{Run, convert, is_finite};
use crate::sampler::packing::{pack, unpack};
use crate::sampler::{Chains, Points, Search, Transition};
use crate::{Error, Result};
use serde::{Deserialize, Serialize};

/// Numbers that one loan may bring back, over all its shares.
const MOST_VALUES: usize = 1 << 20;

/// Some chains, with all that has been learnt for each.
#[derive(Serialize, Deserialize)]
struct Share {
    /// The run's, when it was lent.
    iteration: u64,
    chains: Chains,
    learnt: Vec<(Option<Search>, Vec<u8>)>,
}

#[derive(Serialize, Deserialize)]
struct Journey {
    end: Share,
    evaluations: u64,
    /// Iteration after iteration, a row for each chain.
    positions: Vec<f64>,
    logp: Vec<f64>,
    transitions: Vec<Transition>,
}

impl Run {
    /// The iterations that the next loan may take. It is 0 if the chains depend on one another, and for the
    /// iteration that ends warm-up.
    pub fn lendable(&self) -> u64 {
        let is_sound = self.failure.is_none() && self.live_chains() == self.chain_count();
        if !is_sound || self.kernel.pack(0).is_none() || self.is_ending_warmup() {
            return 0;
        }
        let left = if self.iteration < self.warmup { self.warmup - self.iteration } else { u64::MAX };
        left.min(self.longest_loan() as u64)
    }

    pub fn longest_loan(&self) -> usize {
        MOST_VALUES / self.positions.len()
    }

    /// The chains in this many shares, for [`Run::travel`].
    pub fn lend(&self, shares: usize) -> Vec<Vec<u8>> {
        let count = self.chains.count();
        let share = |part: usize| {
            let mut chains = self.chains.clone();
            chains.retain(&(0..count).map(|row| row * shares / count == part).collect::<Vec<bool>>());
            pack(&self.share(self.iteration, chains))
        };
        (0..if count == 0 { 0 } else { shares }).map(share).collect()
    }

    fn share(&self, iteration: u64, chains: Chains) -> Share {
        let search = |id: usize| self.tuner.as_ref().map(|tuner| tuner.searches[id].clone());
        let learnt =
            chains.ids.iter().map(|&id| (search(id), self.kernel.pack(id).unwrap_or_default())).collect();
        Share { iteration, chains, learnt }
    }

    fn check(&self, Share { chains, learnt, .. }: &Share) -> Result<()> {
        let fits = chains.current.dimension == self.target.dimension()
            && learnt.len() == chains.count()
            && chains.ids.iter().all(|&id| id < self.chain_count());
        if fits { Ok(()) } else { Err(Error::new("These chains were lent by a run of another experiment.")) }
    }

    fn learn_from(&mut self, share: &Share) -> Result<()> {
        for (&id, (search, kept)) in share.chains.ids.iter().zip(&share.learnt) {
            if let Some((tuner, search)) = self.tuner.as_mut().zip(search.clone()) {
                tuner.searches[id] = search;
            }
            self.kernel.unpack(id, kept)?;
        }
        Ok(())
    }

    /// Moves a share that a run of the same experiment has lent, and leaves this run as it was.
    /// The result is empty if a chain met an error or left the finite numbers, which only [`Run::step`] deals with.
    pub fn travel(&mut self, share: &[u8], iterations: u64) -> Result<Vec<u8>> {
        if self.kernel.pack(0).is_none() {
            return Err(Error::new(
                "This sampler’s chains depend on one another, so they cannot move apart.",
            ));
        }
        let share: Share = unpack(share)?;
        self.check(&share)?;
        let own = (self.share(self.iteration, share.chains.clone()), self.density.evaluations);
        self.learn_from(&share)?;
        let (mut chains, lent_at) = (share.chains, share.iteration);
        let (mut positions, mut logp, mut transitions) = (Vec::new(), Vec::new(), Vec::new());
        let mut converted = chains.current.position.clone();
        std::mem::swap(&mut self.chains, &mut chains);
        let went_well = (lent_at + 1..=lent_at + iterations).all(|iteration| {
            let moved = self.move_chains(iteration).is_ok();
            let current = &self.chains.current;
            convert(&mut self.to_user_scale, &current.position, &mut converted);
            positions.extend_from_slice(&current.position);
            logp.extend_from_slice(&current.logp);
            transitions.extend_from_slice(&self.transitions[..current.logp.len()]);
            moved && is_finite(&current.position) && is_finite(&converted)
        });
        std::mem::swap(&mut self.chains, &mut chains);
        let evaluations = std::mem::replace(&mut self.density.evaluations, own.1) - own.1;
        let journey = Journey { end: self.share(lent_at, chains), evaluations, positions, logp, transitions };
        self.learn_from(&own.0)?;
        Ok(if went_well { pack(&journey) } else { Vec::new() })
    }

    /// Advances by `iterations`, given what [`Run::travel`] made of each share, in order.
    pub fn collect(&mut self, journeys: &[Vec<u8>], iterations: u64) -> Result<()> {
        if journeys.iter().any(Vec::is_empty) {
            return self.step(iterations);
        }
        let journeys: Vec<Journey> = journeys.iter().map(|bytes| unpack(bytes)).collect::<Result<_>>()?;
        journeys.iter().try_for_each(|journey| self.check(&journey.end))?;
        let is_due = |Journey { end, logp, .. }: &Journey| {
            end.iteration == self.iteration && logp.len() as u64 == iterations * end.chains.count() as u64
        };
        let ids = journeys.iter().flat_map(|journey| &journey.end.chains.ids);
        if iterations > self.lendable() || !journeys.iter().all(is_due) || !ids.eq(&self.chains.ids) {
            return Err(Error::new(
                "These are not the next iterations of each of this run’s chains, in order.",
            ));
        }
        for journey in &journeys {
            self.learn_from(&journey.end)?;
            self.density.evaluations += journey.evaluations;
        }
        self.chains = Chains::joined(journeys.iter().map(|journey| &journey.end.chains));
        for at in 0..iterations as usize {
            let Points { dimension, position, logp, .. } = &mut self.chains.current;
            for journey in &journeys {
                let ids = &journey.end.chains.ids;
                let Some(&first) = ids.first() else { continue };
                copy_rows(
                    &journey.positions,
                    at,
                    ids.len() * *dimension,
                    &mut position[first * *dimension..],
                );
                copy_rows(&journey.logp, at, ids.len(), &mut logp[first..]);
                copy_rows(&journey.transitions, at, ids.len(), &mut self.transitions[first..]);
            }
            self.note_iteration();
        }
        Ok(())
    }
}

fn copy_rows<T: Copy>(from: &[T], iteration: usize, width: usize, to: &mut [T]) {
    to[..width].copy_from_slice(&from[iteration * width..][..width]);
}
