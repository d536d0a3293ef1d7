//! Kinetic Langevin dynamics, by the BAOAB splitting (Leimkuhler and Matthews, 2013).

use super::leapfrog::diverges;
use super::mass::Mass;
use super::packing;
use super::tuning::WindowedTuner;
use super::{
    Chains, Event, Fallback, Form, Kernel, Observer, Points, Random, Report, Sampler, Setting, Setup, Shape,
    Transition,
};
use crate::Result;
use crate::math::{column_medians, copy, dot, exp, median, square};
use crate::target::LogDensity;
use crate::words::number;

/// A tuned step makes exp(−|energy error|) average this.
const GOAL: f64 = 0.985;
/// What a step that meets an edge counts as, which lets one in ten do so.
const AT_EDGE: f64 = 0.85;
/// A tuned step that errs by more than this is undone. With no accept step, one wild move could throw a chain out for good.
const LARGEST_ERROR: f64 = 3.0;

pub const UNDERDAMPED: Sampler = Sampler {
    kind: "underdamped",
    title: "Underdamped Langevin",
    summary: "A puck with momentum, slowed by friction and shaken by noise. It has no accept step.",
    notes: "Use it where ULA would do but wanders too slowly: momentum carries it across the target, at one gradient a step. \
            On a normal target its positions are exact at any stable step, and elsewhere the error falls with the square of the step. \
            Nothing corrects that error, and a region too sharp for the step throws it off.",
    paper: "Leimkuhler and Matthews (2013), Rational construction of stochastic numerical methods for molecular sampling",
    update: &[
        r"r \leftarrow r + \tfrac{h}{2}\nabla\log p(x)",
        r"x \leftarrow x + \tfrac{h}{2}\,r/m",
        r"r \leftarrow e^{-\gamma h}\,r + \sqrt{(1 - e^{-2\gamma h})\,m}\;\xi",
        r"x \leftarrow x + \tfrac{h}{2}\,r/m",
        r"r \leftarrow r + \tfrac{h}{2}\nabla\log p(x)",
    ],
    settings: &[
        Setting {
            name: "step",
            label: "step",
            symbol: "h",
            form: Form::Positive,
            range: [0.005, 2.5],
            fallback: Fallback::Adapted,
            rare: false,
        },
        Setting {
            name: "friction",
            label: "friction",
            symbol: r"\gamma",
            form: Form::Positive,
            range: [0.02, 20.0],
            fallback: Fallback::Value { value: 1.0 },
            rare: false,
        },
        Setting {
            name: "mass",
            label: "masses",
            symbol: "m",
            form: Form::PerUnknown,
            range: [0.01, 100.0],
            fallback: Fallback::Adapted,
            rare: true,
        },
    ],
    bias: Some(
        "It has no accept step, so it settles on a law of its own. Try a smaller step, or HMC, which corrects the same error.",
    ),
    population: None,
    build: |setup| Ok(Box::new(Underdamped::new(setup)?)),
};

struct Underdamped {
    friction: f64,
    /// Whether the step and the mass are adapted. A given step goes with masses of 1, unless they are given too.
    adapted: [bool; 2],
    guesses_mass: bool,
    /// Each chain's tuner and momentum, by its number.
    kept: Vec<(WindowedTuner, Vec<f64>)>,
    next: Points,
    /// For each row, its momentum before the step, and the energy that is not the integrator's doing.
    before: Vec<f64>,
    energy: Vec<f64>,
}

impl Underdamped {
    fn new(setup: &Setup) -> Result<Underdamped> {
        let (settings, dimension) = (setup.settings, setup.dimension());
        let tunes_step = !settings.is_given("step");
        let adapted = [tunes_step, tunes_step && !settings.is_given("mass")];
        let mass = match settings.is_given("mass") {
            true => Mass::diagonal_of(&settings.per_unknown("mass", dimension)?),
            false => Mass::Diagonal(if tunes_step { setup.widths() } else { vec![1.0; dimension] }),
        };
        let (next, before, energy) = Default::default();
        Ok(Underdamped {
            friction: settings.number("friction"),
            guesses_mass: adapted[1] && setup.warmup > 0 && setup.exact.answer().is_none(),
            kept: vec![
                (WindowedTuner::new(GOAL, adapted, mass, setup.warmup), vec![0.0; dimension]);
                setup.chains
            ],
            adapted,
            next,
            before,
            energy,
        })
    }
}

fn kinetic(momentum: &[f64]) -> f64 {
    dot(momentum, momentum) / 2.0
}

/// Friction and noise, which keep the momentum's law exactly. Returns the share of the momentum that is left.
fn shake(momentum: &mut [f64], damping: f64, random: &mut Random) -> f64 {
    let kept = exp(-damping);
    let noise = (1.0 - square(kept)).sqrt();
    momentum.iter_mut().for_each(|part| *part = kept * *part + noise * random.normal());
    kept
}

impl Kernel for Underdamped {
    fn start(&mut self, chains: &mut Chains, _: &mut dyn LogDensity) -> Result<()> {
        if self.adapted[0] {
            chains.step.fill(WindowedTuner::FIRST_STEP);
        }
        for (row, (tuner, momentum)) in self.kept.iter_mut().enumerate() {
            chains.random[row].fill_normal(momentum);
            if self.guesses_mass {
                tuner.mass = WindowedTuner::first_mass(&chains.current.gradient[chains.current.row(row)]);
            }
        }
        Ok(())
    }

    fn transition(
        &mut self,
        chains: &mut Chains,
        target: &mut dyn LogDensity,
        records: &mut [Transition],
        observer: &mut Observer,
    ) -> Result<()> {
        let (current, next) = (&mut chains.current, &mut self.next);
        next.shape_like(current);
        next.position.copy_from_slice(&current.position);
        self.before.resize(current.position.len(), 0.0);
        self.energy.clear();
        for (row, &id) in chains.ids.iter().enumerate() {
            let (WindowedTuner { mass, .. }, momentum) = &mut self.kept[id];
            let (position, step) = (&mut next.position[current.row(row)], chains.step[row]);
            copy(&mut self.before[current.row(row)], momentum);
            let mut energy = kinetic(momentum) - current.logp[row];
            // Where the puck would coast to in three steps.
            let heading = |position: &[f64], momentum: &[f64]| {
                let mut points = position.repeat(2);
                mass.drift(&mut points[position.len()..], momentum, 3.0 * step);
                points
            };
            let shown = |points, words| Event::Shown { shape: Shape::Arrow, points, words };
            mass.kick(momentum, &current.gradient[current.row(row)], step / 2.0);
            observer.see(row, || shown(heading(position, momentum), "momentum, after the force".into()));
            mass.drift(position, momentum, step / 2.0);
            observer.see(row, || Event::Coast { to: position.to_vec(), time: step / 2.0 });

            energy -= kinetic(momentum);
            let kept = shake(momentum, self.friction * step, &mut chains.random[row]);
            self.energy.push(energy + kinetic(momentum));
            let words = || format!("friction keeps {}%, and noise is added", number(100.0 * kept));
            observer.see(row, || shown(heading(position, momentum), words()));
            mass.drift(position, momentum, step / 2.0);
            observer.see(row, || Event::Coast { to: position.to_vec(), time: step / 2.0 });
        }
        next.evaluate(target);

        for (row, (&id, record)) in chains.ids.iter().zip(records).enumerate() {
            let ((tuner, momentum), before) = (&mut self.kept[id], &self.before[current.row(row)]);
            // A chain that falls from afar has a great deal of energy, and its error is judged against that.
            let heat = (kinetic(momentum) / current.dimension as f64).max(1.0);
            tuner.mass.kick(momentum, &next.gradient[current.row(row)], chains.step[row] / 2.0);
            let error = kinetic(momentum) - next.logp[row] - self.energy[row];
            let hit_edge = !next.logp[row].is_finite() && heat < 1e6;
            // A given step is left to blow up.
            let turns_back =
                hit_edge || self.adapted[0] && (error.abs() > LARGEST_ERROR * heat || error.is_nan());
            *record = Transition {
                accepted: !turns_back,
                probability: if hit_edge {
                    AT_EDGE
                } else if turns_back {
                    0.0
                } else {
                    exp(-error.abs() / heat)
                },
                divergent: !hit_edge && diverges(error / if self.adapted[0] { heat } else { 1.0 }),
            };
            if turns_back {
                momentum.iter_mut().zip(before).for_each(|(now, before)| *now = -before);
                if observer.watched == Some(row) {
                    let cause =
                        if hit_edge { "the density is zero there" } else { "the energy error is too large" };
                    observer.show(
                        Shape::Rejected,
                        next.position[current.row(row)].to_vec(),
                        format!("{cause}: turn back"),
                    );
                }
                // Otherwise a momentum too large for either direction would never be lost.
                shake(momentum, self.friction * chains.step[row], &mut chains.random[row]);
            } else {
                current.copy_row(row, next);
            }
        }
        Ok(())
    }

    fn adapt(&mut self, chains: &mut Chains, records: &[Transition]) {
        for (row, (&id, &record)) in chains.ids.iter().zip(records).enumerate() {
            self.kept[id].0.learn(&chains.current, row, &mut chains.step[row], record);
        }
    }

    fn pack(&self, chain: usize) -> Option<Vec<u8>> {
        Some(packing::pack(&self.kept[chain]))
    }

    fn unpack(&mut self, chain: usize, bytes: &[u8]) -> Result<()> {
        packing::unpack(bytes).map(|kept| self.kept[chain] = kept)
    }

    fn report(&self, chains: &Chains) -> Report {
        let masses = column_medians(self.kept.iter().map(|(tuner, _)| tuner.mass.diagonal()));
        let step = median(chains.step.clone());
        Report {
            tuned: [("step", vec![step]), ("mass", masses)]
                .into_iter()
                .skip(usize::from(!self.adapted[0]))
                .collect(),
            ..Report::default()
        }
    }
}
