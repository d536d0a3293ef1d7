//! Slice sampling, one unknown at a time (Neal, 2003).

use super::interval::Interval;
use super::{
    Chains, Fallback, Form, Kernel, Observer, Reading, Report, Sampler, Setting, Setup, Shape, Transition,
    packing,
};
use crate::Result;
use crate::math::{append, column_medians, exp, log};
use crate::target::{LogDensity, Unknown};
use crate::words::{count, number};

/// A watched sweep tells this many updates, and this many misses in each.
const MOST_TOLD: usize = 3;
/// The width that costs least is about this many times the geometric mean of the moves.
const WIDTH_IN_MOVES: f64 = 6.0;

pub const SLICE: Sampler = Sampler {
    kind: "slice",
    title: "Slice sampling",
    summary: "Cuts the density at a random height, and moves to a uniform point of the slice above the cut.",
    notes: "Use it when there is no gradient and no time to tune, since a poor width costs only evaluations. \
            It always moves, and it suits its reach to each part of the target. \
            It moves along the axes, so it crawls on a slanted ridge, and it seldom crosses a wide gap between modes.",
    paper: "Neal (2003), Slice sampling",
    update: &[
        r"\text{for each unknown}\colon\ h = u\,p(x)",
        r"\quad \text{widen by } w \text{ until ends have } p < h",
        r"\quad \text{draw } x' \text{ between the ends}",
        r"\quad \text{if } p(x') < h\text{, shrink to } x' \text{ and retry}",
    ],
    settings: &[
        Setting {
            name: "step",
            label: "width",
            symbol: "w",
            form: Form::PerUnknown,
            range: [0.05, 50.0],
            fallback: Fallback::Adapted,
            rare: false,
        },
        Setting {
            name: "maxWidths",
            label: "most widths",
            symbol: "",
            form: Form::Whole { most: 10_000 },
            range: [1.0, 1000.0],
            fallback: Fallback::Value { value: 100.0 },
            rare: true,
        },
    ],
    bias: None,
    population: None,
    build: |setup| Ok(Box::new(Slice::new(setup)?)),
};

struct Slice {
    unknowns: Vec<Unknown>,
    most_widths: usize,
    /// One for each chain, by its number.
    kept: Vec<Kept>,
    is_tuned: bool,
    /// The updates under way: each chain's row, its level and its interval.
    open: Vec<(usize, f64, Interval)>,
    points: Vec<f64>,
    logp: Vec<f64>,
}

#[derive(Clone, serde::Serialize, serde::Deserialize)]
struct Kept {
    /// These two have an entry for each unknown.
    widths: Vec<f64>,
    moves: Vec<f64>,
    /// These two are for this phase of the run.
    sweeps: f64,
    evaluations: f64,
}

impl Slice {
    fn new(setup: &Setup) -> Result<Slice> {
        let given = setup.settings.is_given("step");
        let row = match given {
            true => setup.settings.per_unknown("step", setup.dimension())?,
            false => setup.widths().iter().map(|width| 4.0 * width).collect(),
        };
        Ok(Slice {
            unknowns: setup.target.unknowns().iter().take(MOST_TOLD).cloned().collect(),
            most_widths: setup.settings.number("maxWidths") as usize,
            kept: vec![Kept { moves: row.clone(), widths: row, sweeps: 0.0, evaluations: 0.0 }; setup.chains],
            is_tuned: !given,
            open: Vec::new(),
            points: Vec::new(),
            logp: Vec::new(),
        })
    }

    /// Every chain tries one point in each round, so that they are evaluated together.
    fn update(
        &mut self,
        axis: usize,
        chains: &mut Chains,
        target: &mut dyn LogDensity,
        observer: &mut Observer,
    ) {
        let Chains { current, random, ids, .. } = chains;
        let dimension = current.dimension;
        let watched = observer.watched.filter(|_| axis < MOST_TOLD);
        let mut telling = None;
        for (row, random) in random.iter_mut().enumerate() {
            let height = 1.0 - random.uniform();
            self.open.push((row, current.logp[row] + log(height), Interval::new(self.most_widths, random)));
            if watched == Some(row) {
                let (from, width) = (&current.position[current.row(row)], self.kept[ids[row]].widths[axis]);
                telling = Some(Telling::begin(from, axis, width, height, &self.unknowns[axis], observer));
            }
        }
        while !self.open.is_empty() {
            self.points.clear();
            for (row, _, interval) in &self.open {
                let at = self.points.len() + axis;
                self.kept[ids[*row]].evaluations += 1.0;
                append(&mut self.points, current.point(*row));
                self.points[at] += interval.trial * self.kept[ids[*row]].widths[axis];
            }
            self.logp.resize(self.open.len(), 0.0);
            target.values(&self.points, &mut self.logp);

            let mut tried = self.logp.iter().zip(self.points.chunks(dimension));
            self.open.retain_mut(|(row, level, interval)| {
                let Some((&logp, point)) = tried.next() else { return false };
                let (inside, before) = (logp >= *level && logp.is_finite(), *interval);
                let done = interval.learn(inside, &mut random[*row]);
                if let Some(telling) = telling.as_mut().filter(|_| watched == Some(*row)) {
                    telling.tell(&before, interval, inside, observer);
                }
                if done && inside {
                    let value = &mut current.position[*row * dimension + axis];
                    self.kept[ids[*row]].moves[axis] = (point[axis] - *value).abs();
                    (*value, current.logp[*row]) = (point[axis], logp);
                }
                !done
            });
        }
    }
}

struct Telling {
    from: Vec<f64>,
    axis: usize,
    width: f64,
    misses: usize,
}

impl Telling {
    fn begin(
        from: &[f64],
        axis: usize,
        width: f64,
        height: f64,
        unknown: &Unknown,
        observer: &mut Observer,
    ) -> Telling {
        let words = format!("{}: cut at {}% of the density", unknown.name, number(100.0 * height));
        // A cut that is level on a log or logit scale is not level on the plot.
        let shape = if from.len() == 1 && unknown.bounds.is_free() { Shape::Level } else { Shape::Note };
        observer.show_raised(shape, from.to_vec(), vec![height], words);
        Telling { from: from.to_vec(), axis, width, misses: 0 }
    }

    fn along(&self, offsets: &[f64]) -> Vec<f64> {
        let mut points = self.from.repeat(offsets.len());
        for (point, offset) in points.chunks_mut(self.from.len()).zip(offsets) {
            point[self.axis] += offset * self.width;
        }
        points
    }

    fn tell(&mut self, before: &Interval, after: &Interval, inside: bool, observer: &mut Observer) {
        let missed = before.is_shrinking() && !inside;
        self.misses += usize::from(missed);
        if self.misses > MOST_TOLD && missed || !after.is_shrinking() {
            return;
        }
        // In the lane of a single unknown, each interval lies below the last.
        let height = 1.0 - self.misses.min(MOST_TOLD) as f64 / (MOST_TOLD + 1) as f64;
        let (length, trial) = (after.ends[1] - after.ends[0], self.along(&[before.trial]));
        let words = if missed {
            observer.show_raised(
                Shape::Rejected,
                trial,
                vec![height + 1.0 / (MOST_TOLD + 1) as f64],
                String::new(),
            );
            format!("outside: shrink to {}", number(length * self.width))
        } else if before.is_shrinking() {
            let more = self.misses.checked_sub(MOST_TOLD + 1).map(|more| count(more as u64 + 1));
            let words = more.map_or("inside the slice".into(), |more| format!("inside, after {more} more"));
            return observer.show(Shape::Accepted, trial, words);
        } else {
            format!("step out to {length:.0} × {}", number(self.width))
        };
        observer.show_raised(Shape::Interval, self.along(&after.ends), vec![height; 2], words);
    }
}

impl Kernel for Slice {
    fn transition(
        &mut self,
        chains: &mut Chains,
        target: &mut dyn LogDensity,
        records: &mut [Transition],
        observer: &mut Observer,
    ) -> Result<()> {
        let dimension = chains.current.dimension;
        (0..dimension).for_each(|axis| self.update(axis, chains, target, observer));
        if let Some(row) = observer.watched.filter(|_| dimension > MOST_TOLD) {
            let point = chains.current.position[chains.current.row(row)].to_vec();
            observer.show(Shape::Accepted, point, "and so on for the rest".into());
        }
        chains.ids.iter().for_each(|&id| self.kept[id].sweeps += 1.0);
        records.fill(Transition::MOVED);
        Ok(())
    }

    /// A running geometric mean, which one long move into a heavy tail does not upset.
    fn adapt(&mut self, chains: &mut Chains, _: &[Transition]) {
        for &id in chains.ids.iter().filter(|_| self.is_tuned) {
            let Kept { widths, moves, sweeps, .. } = &mut self.kept[id];
            let gain = 5.0 / (*sweeps + 9.0);
            for (width, moved) in widths.iter_mut().zip(&*moves).filter(|(_, moved)| **moved > 0.0) {
                *width = (*width * exp(gain * log(WIDTH_IN_MOVES * moved / *width))).min(1e80);
            }
        }
    }

    fn end_warmup(&mut self) {
        self.kept.iter_mut().for_each(|kept| (kept.sweeps, kept.evaluations) = (0.0, 0.0));
    }

    fn pack(&self, chain: usize) -> Option<Vec<u8>> {
        Some(packing::pack(&self.kept[chain]))
    }

    fn unpack(&mut self, chain: usize, bytes: &[u8]) -> Result<()> {
        packing::unpack(bytes).map(|kept| self.kept[chain] = kept)
    }

    fn report(&self, chains: &Chains) -> Report {
        let widths = || ("step", column_medians(self.kept.iter().map(|kept| &kept.widths)));
        let total = |count: fn(&Kept) -> f64| self.kept.iter().map(count).sum::<f64>();
        Report {
            tuned: self.is_tuned.then(widths).into_iter().collect(),
            readings: vec![Reading {
                label: "cost of a slice",
                meaning: "Evaluations for one update of one unknown. About five is as good as it gets.",
                value: total(|kept| kept.evaluations)
                    / (total(|kept| kept.sweeps) * chains.current.dimension as f64),
            }],
            against_slow_mixing: Some("Run for longer or, if the unknowns are correlated, try NUTS.".into()),
            ..Report::default()
        }
    }
}
