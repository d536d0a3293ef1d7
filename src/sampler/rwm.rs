//! Random-walk Metropolis (Metropolis and others, 1953).

use super::{
    Chains, Event, Fallback, Form, Kernel, Observer, Points, Report, Sampler, Setting, Transition, Tuning,
    each_row, metropolis,
};
use crate::Result;
use crate::target::LogDensity;

pub const RWM: Sampler = Sampler {
    kind: "rwm",
    title: "Random-walk Metropolis",
    summary: "Proposes a blind step in any direction, and tends to keep those that do not go far downhill.",
    notes: "Use it for a few unknowns, when all you have is the density. \
            Its step must fit the narrowest direction, and crossing the widest then takes the square of their ratio. \
            Each further unknown slows it more, and it seldom leaves a mode.",
    paper: "Metropolis, Rosenbluth, Rosenbluth, Teller and Teller (1953), Equation of state calculations by fast computing machines",
    update: &[r"x' = x + s\,\xi, \quad \xi \sim \mathrm{N}(0, I)", r"\text{accept if } u < p(x')\,/\,p(x)"],
    settings: &[Setting {
        name: "step",
        label: "step",
        symbol: "s",
        form: Form::PerUnknown,
        range: [0.01, 10.0],
        fallback: Fallback::Tuned(Tuning {
            acceptance: metropolis::best_rate,
            first_guess: |scale| 2.0 * scale,
            unstable_below: 0.0,
        }),
        rare: false,
    }],
    bias: None,
    population: None,
    build: |setup| {
        Ok(Box::new(RandomWalk {
            shape: setup.settings.step_shape(setup.dimension())?,
            proposal: Points::default(),
            test: Default::default(),
        }))
    },
};

struct RandomWalk {
    /// Each unknown's proposal sd, as a multiple of the chain's step.
    shape: Vec<f64>,
    proposal: Points,
    test: metropolis::Test,
}

impl Kernel for RandomWalk {
    fn transition(
        &mut self,
        chains: &mut Chains,
        target: &mut dyn LogDensity,
        records: &mut [Transition],
        observer: &mut Observer,
    ) -> Result<()> {
        let (RandomWalk { shape, proposal, test }, Chains { current, random, step, .. }) =
            (self, &mut *chains);
        proposal.shape_like(current);
        let (from, to) = (&current.position[..], &mut proposal.position[..]);
        each_row!(random.len(), current.dimension, |chain, row| {
            let (random, step) = (&mut random[chain], step[chain]);
            for (axis, at) in row.places() {
                to[at] = from[at] + step * shape[axis] * random.normal();
            }
        });
        if let Some(chain) = observer.watched {
            let sd = shape.iter().map(|shape| step[chain] * shape).collect();
            observer.events.push(Event::Noise { centre: current.point(chain).to_vec(), sd });
            observer.events.push(Event::Proposal { point: proposal.point(chain).to_vec() });
        }
        target.values(&proposal.position, &mut proposal.logp);
        test.compare(proposal, current);
        test.apply(chains, proposal, records, observer);
        Ok(())
    }

    fn report(&self, chains: &Chains) -> Report {
        let step = crate::math::median(chains.step.clone());
        Report {
            proposal_sds: Some(self.shape.iter().map(|shape| step * shape).collect()),
            ..Report::default()
        }
    }

    fn pack(&self, _: usize) -> Option<Vec<u8>> {
        Some(Vec::new())
    }
}
