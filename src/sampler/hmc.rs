//! Hamiltonian Monte Carlo with a fixed number of leapfrog steps (Neal, 2011).

use super::leapfrog::{Particles, diverges};
use super::{
    Chains, Event, Fallback, Form, Kernel, Observer, Sampler, Setting, Transition, Tuning, metropolis,
};
use crate::Result;
use crate::limits;
use crate::target::LogDensity;

pub const HMC: Sampler = Sampler {
    kind: "hmc",
    title: "Hamiltonian (HMC)",
    summary: "Flicks a frictionless puck across the energy landscape, then tests how well energy was conserved.",
    notes: "Use it on smooth targets with many unknowns: momentum carries it far in one proposal. \
            It needs a step, a length and masses that suit the target. \
            Where the curvature varies, as in a funnel, no one step will do, and it does not cross between modes.",
    paper: "Duane, Kennedy, Pendleton and Roweth (1987), Hybrid Monte Carlo",
    update: &[
        r"r_i \sim \mathrm{N}(0, m_i), \text{ then } L \text{ times:}",
        r"\quad r \leftarrow r + \tfrac{\varepsilon}{2}\nabla\log p(x)",
        r"\quad x \leftarrow x + \varepsilon\, r/m",
        r"\quad r \leftarrow r + \tfrac{\varepsilon}{2}\nabla\log p(x)",
        r"H = -\log p(x) + \textstyle\sum r_i^2/2m_i",
        r"\text{accept if } u < e^{-\Delta H}",
    ],
    settings: &[
        Setting {
            name: "step",
            label: "step",
            symbol: r"\varepsilon",
            form: Form::Positive,
            range: [0.005, 2.0],
            // Above the optimal 0.65, since smaller steps diverge less where the curvature varies.
            fallback: Fallback::Tuned(Tuning {
                acceptance: |_| 0.9,
                first_guess: |scale| scale / 4.0,
                unstable_below: 0.02,
            }),
            rare: false,
        },
        Setting {
            name: "leapfrogs",
            label: "leapfrog steps",
            symbol: "L",
            form: Form::Whole { most: limits::LEAPFROGS },
            range: [1.0, 200.0],
            fallback: Fallback::Value { value: 20.0 },
            rare: false,
        },
        Setting {
            name: "mass",
            label: "masses",
            symbol: "m",
            form: Form::PerUnknown,
            range: [0.01, 100.0],
            fallback: Fallback::Value { value: 1.0 },
            rare: false,
        },
        Setting {
            name: "jitter",
            label: "jitter in the step",
            symbol: "",
            form: Form::Fraction,
            range: [0.0, 0.9],
            fallback: Fallback::Value { value: 0.1 },
            rare: true,
        },
    ],
    bias: None,
    population: None,
    build: |setup| {
        let (settings, dimension) = (setup.settings, setup.dimension());
        Ok(Box::new(Hmc {
            leapfrogs: settings.number("leapfrogs") as usize,
            jitter: settings.number("jitter"),
            particles: Particles::new(settings.per_unknown("mass", dimension)?),
            energies: Default::default(),
            test: Default::default(),
        }))
    },
};

struct Hmc {
    leapfrogs: usize,
    /// A step that never varies can bring every trajectory back to where it began.
    jitter: f64,
    particles: Particles,
    /// Each chain's, at the start and at the end.
    energies: [Vec<f64>; 2],
    test: metropolis::Test,
}

impl Kernel for Hmc {
    fn transition(
        &mut self,
        chains: &mut Chains,
        target: &mut dyn LogDensity,
        records: &mut [Transition],
        observer: &mut Observer,
    ) -> Result<()> {
        let Hmc {
            leapfrogs,
            jitter,
            ref mut particles,
            energies: [ref mut before, ref mut after],
            ref mut test,
        } = *self;
        particles.launch(chains, |step, random| step * (1.0 + jitter * (2.0 * random.uniform() - 1.0)));
        particles.energies(before);
        match observer.watched {
            Some(chain) => follow(particles, chain, leapfrogs, target, observer),
            None => particles.leapfrog(target, leapfrogs),
        }
        particles.energies(after);

        let errors = || after.iter().zip(&*before).map(|(after, before)| after - before);
        observer
            .events
            .extend(observer.watched.and_then(|chain| errors().nth(chain)).map(Event::EnergyError));
        test.log_ratios.clear();
        test.log_ratios.extend(errors().map(|error| -error));
        test.apply(chains, &particles.points, records, observer);
        records.iter_mut().zip(errors()).for_each(|(record, error)| record.divergent = diverges(error));
        Ok(())
    }

    fn pack(&self, _: usize) -> Option<Vec<u8>> {
        Some(Vec::new())
    }
}

/// The trajectory one step at a time, with each told.
fn follow(
    particles: &mut Particles,
    chain: usize,
    leapfrogs: usize,
    target: &mut dyn LogDensity,
    observer: &mut Observer,
) {
    observer.events.push(flick(particles, chain));
    for done in 0..=leapfrogs {
        if done > 0 {
            particles.leapfrog(target, 1);
            let to = particles.points.point(chain).to_vec();
            observer.events.push(Event::Leapfrog { to, step: particles.step(chain) });
        }
        observer.energies.push([done as f64, -particles.points.logp[chain], particles.energy(chain)]);
    }
}

/// The momentum, and where three steps would end if no force acted.
fn flick(particles: &Particles, chain: usize) -> Event {
    let row = particles.points.row(chain);
    let coast = |(at, mass): (usize, &f64)| {
        particles.points.position[at] + 3.0 * particles.step(chain) * particles.momentum[at] / mass
    };
    Event::Momentum {
        momentum: particles.momentum[row.clone()].to_vec(),
        heading: row.zip(&particles.mass).map(coast).collect(),
    }
}
