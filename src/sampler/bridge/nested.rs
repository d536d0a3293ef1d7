//! Nested sampling (Skilling, 2006), with new points found by slice sampling.

use super::hops::Hops;
use super::ledger::{Dead, Ledger};
use super::reference::{self, Reference, SNUG};
use super::walker::Walker;
use super::{never_arrived, normalised};
use crate::Result;
use crate::math::{exp, log, ranked};
use crate::sampler::{
    Chains, Course, Evidence, Fallback, Form, Kernel, Observer, Phase, Points, Population, Random, Reading,
    Report, Sampler, Setting, Setup, Shape, Transition,
};
use crate::target::LogDensity;
use crate::words::number;

/// The run ends when the live points could add no more than this share to the evidence.
const TOLERANCE: f64 = 0.01;
/// It gives up when the log of the volume has fallen by this much for each unknown, and for two more.
const DEEPEST: f64 = 40.0;
/// Unless more are asked for. With this many unknowns a run is too long to finish, but each iteration stays prompt.
const MOST_MOVES: usize = 400;
const MOST_SHOWN: usize = 400;

pub const NESTED: Sampler = Sampler {
    kind: "nested",
    title: "Nested sampling",
    summary: "Replaces the worst of its live points with a better one, again and again, so that they close in on the peaks.",
    notes: "Use it for the evidence, above all where tempering would meet a sudden change: it needs no temperature and no gradient. \
            Its draws come at the end, from the discarded points by weight. \
            The cost grows quickly with the number of unknowns, and a mode that loses its last live point never comes back.",
    paper: "Skilling (2006), Nested sampling for general Bayesian computation",
    update: &[
        r"L^* = \text{least } L = p/q \text{ of } n \text{ points}",
        r"Z \leftarrow Z + L^*\,(1 - e^{-1/n})\,X",
        r"X \leftarrow e^{-1/n} X",
        r"\text{redraw it from } q \text{ where } L > L^*",
    ],
    settings: &[
        reference::SETTING,
        Setting {
            name: "moves",
            label: "slices for each new point",
            symbol: "",
            form: Form::Whole { most: 10_000 },
            range: [1.0, 200.0],
            fallback: Fallback::Adapted,
            rare: true,
        },
    ],
    bias: Some(
        "Nested sampling is right only in the limit of many live points. Try more, more slices, or a reference that covers the whole target.",
    ),
    population: Some(Population {
        member: "live point",
        usual: 400,
        speed: 300.0,
        ends: true,
        meaningless: &["essTail", "rhat", "acceptance"],
        caveat: "The draws are discarded points, chosen by weight, so they have no R-hat. ESS and MCSE allow for the ancestors that they share.",
    }),
    build: |setup| Ok(Box::new(Nested::new(setup)?)),
};

struct Nested {
    reference: Reference,
    moves: usize,
    widths: Vec<f64>,
    mass: Evidence,
    ledger: Ledger,
    /// For each live point: its rank, and the first point from which it was copied.
    ratios: Vec<f64>,
    labels: Vec<f64>,
    families: Vec<usize>,
    /// Mixtures on the even and on the odd live points.
    hops: [Option<Hops>; 2],
    replaced: usize,
    /// log L X, each time that the mixtures were made.
    masses: Vec<f64>,
    result: Option<Evidence>,
}

impl Nested {
    fn new(setup: &Setup) -> Result<Nested> {
        let (settings, (ratios, labels)) = (setup.settings, Default::default());
        Ok(Nested {
            reference: Reference::new(setup, SNUG)?,
            moves: if settings.is_given("moves") {
                settings.number("moves") as usize
            } else {
                (4 * setup.dimension()).min(MOST_MOVES)
            },
            widths: setup.widths(),
            mass: Evidence::default(),
            ledger: Ledger::new(setup.chains),
            families: (0..setup.chains).collect(),
            hops: [None, None],
            replaced: 0,
            masses: Vec::new(),
            result: None,
            ratios,
            labels,
        })
    }

    /// Whether the live points could add next to nothing. `best` is their highest log ratio.
    fn is_done(&self, best: f64) -> bool {
        let room = self.ledger.log_sum + log(TOLERANCE) - self.ledger.log_volume();
        // Under a reference with lighter tails than the target's, the best point runs far ahead of the rest.
        let mean = || normalised(self.ratios.iter().copied()).1 - log(self.ratios.len() as f64);
        best < room || self.replaced.is_multiple_of(self.ratios.len()) && mean() < room + log(0.1)
    }

    /// The replacements for which a mixture serves.
    fn round(&self) -> usize {
        self.ratios.len().div_ceil(8)
    }

    fn dead(&self, live: &Points, row: usize, log_weight: f64) -> Dead {
        Dead { point: live.point(row).to_vec(), logp: live.logp[row], family: self.families[row], log_weight }
    }

    /// The live points join the dead, and the chains become equally weighted draws from them all.
    fn finish(&mut self, chains: &mut Chains) {
        self.result = Some(self.ledger.evidence(&self.ratios));
        let (current, random) = (&mut chains.current, &mut chains.random[0]);
        let (count, share) = (self.ratios.len(), self.ledger.log_volume() - log(self.ratios.len() as f64));
        for row in 0..count {
            let dead = self.dead(current, row, self.ratios[row] + share);
            self.ledger.dead.push(dead);
        }
        let draws = self.ledger.draws(count, random);
        // They come in order of rank, so they are shuffled.
        for (draw, (_, row)) in draws.iter().zip(ranked((0..count).map(|_| random.uniform()))) {
            let span = current.row(row);
            current.position[span].copy_from_slice(&draw.point);
            (current.logp[row], self.families[row]) = (draw.logp, draw.family);
        }
        self.ledger.dead = Vec::new();
    }
}

impl Kernel for Nested {
    fn start(&mut self, chains: &mut Chains, target: &mut dyn LogDensity) -> Result<()> {
        self.mass = self.reference.populate(chains, target)?;
        self.reference.log_ratios(&chains.current.position, &chains.current.logp, &mut self.ratios);
        self.labels = chains.random.iter_mut().map(crate::random::Random::exponential).collect();
        Ok(())
    }

    fn transition(
        &mut self,
        chains: &mut Chains,
        target: &mut dyn LogDensity,
        _: &mut [Transition],
        observer: &mut Observer,
    ) -> Result<()> {
        let (live, count) = (&mut chains.current, self.ratios.len());
        let (mut worst, mut floor, mut best) = (0, (f64::INFINITY, 0.0), f64::NEG_INFINITY);
        for (row, (&ratio, &label)) in self.ratios.iter().zip(&self.labels).enumerate() {
            if ratio <= floor.0 && (ratio, label) < floor {
                (worst, floor) = (row, (ratio, label));
            }
            best = if ratio > best { ratio } else { best };
        }
        let random = &mut chains.random[worst];
        self.ledger.remove(self.dead(live, worst, floor.0), random);

        let parent = (worst + 1 + random.below(count - 1)) % count;
        if self.replaced.is_multiple_of(self.round()) {
            self.masses.push(floor.0 + self.ledger.log_volume());
            self.hops = [0, 1].map(|side| Hops::among(live, &(side..count).step_by(2).collect::<Vec<_>>()));
        }
        self.replaced += 1;
        let (point, logp, mut logq) = (live.point(parent).to_vec(), live.logp[parent], [0.0]);
        self.reference.values(&point, &mut logq);
        let (mut path, label) = (point.clone(), self.labels[parent]);
        let mut walker =
            Walker { reference: &mut self.reference, target, floor, point, logp, logq: logq[0], label };
        if let Some(hops) = &self.hops[1 - parent % 2] {
            walker.hop(hops, random);
            path.extend(&walker.point);
        }
        for slice in 0..self.moves {
            let turn = self.replaced % (2 * live.dimension) * self.moves + slice;
            walker.slice(&direction(live, parent, &self.widths, turn, random), random);
            if observer.watched.is_some() && slice < MOST_SHOWN {
                path.extend(&walker.point);
            }
        }
        if observer.watched.is_some() {
            observer.watched = Some(worst);
            let recent = self.ledger.dead.iter().rev().take(MOST_SHOWN.min(count / 2 + 1));
            let words =
                format!("the live points fill {}% of q", number(100.0 * exp(self.ledger.log_volume())));
            observer.show(Shape::Dropped, recent.flat_map(|dead| &dead.point).copied().collect(), words);
            observer.show(
                Shape::Rejected,
                live.point(worst).to_vec(),
                format!("the worst has log L = {}", number(floor.0)),
            );
            observer.show(
                Shape::Path,
                path,
                format!("a copy of another hops, and takes {} slices", self.moves),
            );
            let words = format!("its replacement has {}", number(walker.logp - walker.logq));
            observer.show(Shape::Accepted, walker.point.clone(), words);
        }
        let span = live.row(worst);
        live.position[span].copy_from_slice(&walker.point);
        (live.logp[worst], self.families[worst]) = (walker.logp, self.families[parent]);
        (self.ratios[worst], self.labels[worst]) = (walker.logp - walker.logq, walker.label);

        if self.is_done(best.max(self.ratios[worst])) {
            self.finish(chains);
        }
        Ok(())
    }

    fn phase(&self) -> Phase {
        if self.result.is_some() { Phase::Finished } else { Phase::Approaching }
    }

    fn is_halted(&self) -> bool {
        self.result.is_none() && self.ledger.log_volume() < -DEEPEST * (self.widths.len() + 2) as f64
    }

    fn report(&self, _: &Chains) -> Report {
        let (mut evidence, so_far) =
            (self.mass, self.result.unwrap_or_else(|| self.ledger.evidence(&self.ratios)));
        evidence.multiply(so_far.log, so_far.variance);
        // Until the dead outweigh the living, most of the evidence may be where no point has been.
        let is_fair = self.ledger.log_sum > so_far.log - std::f64::consts::LN_2 && !self.is_halted();
        let (stride, highest) =
            (self.masses.len() / MOST_SHOWN + 1, self.masses.iter().copied().fold(f64::MIN, f64::max));
        Report {
            evidence: Some(if is_fair { evidence } else { Evidence::UNKNOWN }),
            families: self.families.clone(),
            tuned: vec![("moves", vec![self.moves as f64])],
            course: Some(Course {
                title: "Where the evidence is",
                meaning: "L rises as the volume X shrinks. The area under their product is the evidence, and the run ends once it has fallen away.",
                across: "−log X",
                up: "L X, to scale",
                heights: self.masses.iter().step_by(stride).map(|mass| exp(mass - highest)).collect(),
                spacing: (stride * self.round()) as f64 / self.ratios.len() as f64,
            }),
            readings: vec![Reading {
                label: "log volume",
                meaning: "The log of X, the share of the reference that the live points fill.",
                value: self.ledger.log_volume(),
            }],
            findings: self.reference.finding().or(self.is_halted().then(never_arrived)).into_iter().collect(),
            ..Report::default()
        }
    }
}

/// The difference between two live points has the scale and the slant of the region that is left.
/// Neither is the walker's `parent`, since the direction must not depend on where it starts.
/// On every second `turn` it keeps to one axis, each in order.
fn direction(live: &Points, parent: usize, widths: &[f64], turn: usize, random: &mut Random) -> Vec<f64> {
    let others = live.logp.len() - 1;
    let mut direction: Vec<f64> = if others < 2 {
        widths.iter().map(|width| width * random.normal()).collect()
    } else {
        let first = random.below(others);
        let [a, b] = [first, (first + 1 + random.below(others - 1)) % others]
            .map(|other| live.point(other + usize::from(other >= parent)));
        a.iter().zip(b).map(|(a, b)| 3.0 * (a - b)).collect()
    };
    if turn.is_multiple_of(2) {
        let axis = turn / 2 % live.dimension;
        direction.iter_mut().enumerate().filter(|(at, _)| *at != axis).for_each(|(_, part)| *part = 0.0);
    }
    direction
}
