//! Kernels with a classic mistake each. The checks in `exercises` must catch them all.

use crate::exercises::*;
use crate::support::*;
use mixwell::Run;
use mixwell::run::FindingKind;
use mixwell::sampler::{
    Chains, Kernel, Observer, Points, SAMPLERS, Sampler, Transition, langevin, metropolis,
};
use mixwell::target::LogDensity;
use serde_json::json;

struct MalaWithoutProposalRatio(Points);

impl Kernel for MalaWithoutProposalRatio {
    fn transition(
        &mut self,
        chains: &mut Chains,
        target: &mut dyn LogDensity,
        records: &mut [Transition],
        observer: &mut Observer,
    ) -> mixwell::Result<()> {
        langevin::propose(chains, 1.0, &mut self.0, target, observer);
        let mut test = metropolis::Test::default();
        test.compare(&self.0, &chains.current);
        test.apply(chains, &self.0, records, observer);
        Ok(())
    }
}

/// A right kernel that is shown a log-density or a gradient multiplied by these factors.
struct Misled {
    kernel: Box<dyn Kernel>,
    factors: [f64; 2],
}

struct Distorted<'a>(&'a mut dyn LogDensity, [f64; 2]);

impl LogDensity for Distorted<'_> {
    fn values(&mut self, points: &[f64], logp: &mut [f64]) {
        self.values_and_gradients(points, logp, &mut vec![0.0; points.len()]);
    }

    fn values_and_gradients(&mut self, points: &[f64], logp: &mut [f64], gradients: &mut [f64]) {
        self.0.values_and_gradients(points, logp, gradients);
        for (values, factor) in [logp, gradients].into_iter().zip(self.1) {
            values.iter_mut().for_each(|value| *value *= factor);
        }
    }
}

impl Kernel for Misled {
    fn transition(
        &mut self,
        chains: &mut Chains,
        target: &mut dyn LogDensity,
        records: &mut [Transition],
        observer: &mut Observer,
    ) -> mixwell::Result<()> {
        self.kernel.transition(chains, &mut Distorted(target, self.factors), records, observer)
    }
}

macro_rules! misled {
    ($index:expr, $factors:expr) => {
        &const {
            Sampler {
                build: |setup| {
                    Ok(Box::new(Misled { kernel: (SAMPLERS[$index].build)(setup)?, factors: $factors }))
                },
                ..*SAMPLERS[$index]
            }
        }
    };
}

const NO_PROPOSAL_RATIO: &Sampler =
    &Sampler { build: |_| Ok(Box::new(MalaWithoutProposalRatio(Points::default()))), ..*SAMPLERS[1] };

#[test]
fn each_check_fails_a_broken_kernel() {
    let ula_with_weak_drift: &Sampler = misled!(0, [1.0, 0.9]);
    let hmc_with_wrong_energy: &Sampler = misled!(4, [1.1, 1.0]);
    let cases: [(Check, &Sampler); 6] = [
        (ula_limits, ula_with_weak_drift),
        (STUDENT_ULA, ula_with_weak_drift),
        (STUDENT_MALA, NO_PROPOSAL_RATIO),
        (CORRELATED_RWM, misled!(2, [1.1, 1.0])),
        (CORRELATED_HMC, hmc_with_wrong_energy),
        (HUNDRED_NORMALS, hmc_with_wrong_energy),
    ];
    for (case, (check, broken)) in cases.into_iter().enumerate() {
        assert!(SEEDS.into_iter().all(|seed| check(Some(broken), seed).is_err()), "case {case} passed");
    }
}

#[test]
fn a_broken_kernel_is_found_biased() {
    let mut experiment =
        read(json!({ "target": "logp = -x^2/2", "sampler": { "kind": "mala", "step": 0.5 } })).unwrap();
    experiment.settings.sampler = NO_PROPOSAL_RATIO;
    let mut run = Run::new(&experiment).unwrap();
    run.step(6000).unwrap();
    assert_eq!(kinds(&mut run), [FindingKind::Biased]);
}
