//! Gibbs sampling with conditionals found numerically: griddy Gibbs, with a Metropolis–Hastings
//! correction (Ritter and Tanner, 1992; Tierney, 1994).
//!
//! An unknown's conditional is sketched without looking at that unknown's present value. So a draw
//! from the sketch is an independence proposal, and its test makes the update exact.

mod axis;
mod sketch;

use super::{
    Causes, Chains, Event, Kernel, Observer, Random, Report, Setup, Shape, Transition, metropolis, packing,
};
use crate::finding::{Finding, FindingKind};
use crate::math::{log, sorted};
use crate::target::LogDensity;
use crate::target::exact::Exact;
use crate::{Result, words};
use axis::Axis;
use sketch::{Frame, Outcome, Sketch};

/// Above this log-weight, the sketch is too low for its draws to replace the present value readily.
const POORLY_SKETCHED: f64 = 2.0;
/// A watched sweep tells this many updates.
const MOST_TOLD: usize = 8;
const SHOWN_CELLS: usize = 60;

pub struct NumericalGibbs {
    axes: Vec<Axis>,
    /// One for each chain, by its number.
    kept: Vec<Kept>,

    sketch: Sketch,
    /// Quadrature says more than a conditional can about whether a target is proper.
    is_integrated: bool,
}

#[derive(Clone, Default, serde::Serialize, serde::Deserialize)]
struct Kept {
    /// One for each unknown. They follow the chain during warm-up, and are then fixed.
    frames: Vec<Frame>,
    is_settled: bool,
    updates: u64,
    accepted: u64,
    /// The last axis whose conditional did not integrate.
    endless: Option<usize>,
}

/// The target along one axis through a chain's point.
struct Line<'a> {
    target: &'a mut dyn LogDensity,
    point: &'a mut [f64],
    logp: &'a mut f64,
    axis: usize,
}

impl Line<'_> {
    fn points(&self, positions: &[f64]) -> Vec<f64> {
        let mut points = self.point.repeat(positions.len());
        points.chunks_mut(self.point.len()).zip(positions).for_each(|(point, &at)| point[self.axis] = at);
        points
    }

    fn values(&mut self, positions: &[f64]) -> Vec<f64> {
        let mut logs = vec![0.0; positions.len()];
        self.target.values(&self.points(positions), &mut logs);
        logs
    }

    /// A slice step (Neal, 2003) that keeps the target's restriction to the points that `allows` admits.
    fn step_locally(&mut self, width: f64, random: &mut Random, allows: &dyn Fn(f64, f64) -> bool) -> bool {
        let (start, level) = (self.point[self.axis], *self.logp + log(random.uniform()));
        let low = start - width * random.uniform();
        let mut ends = [low, low + width];
        for _ in 0..100 {
            let at = ends[0] + (ends[1] - ends[0]) * random.uniform();
            let logp = self.values(&[at])[0];
            if logp.is_finite() && logp >= level && allows(at, logp) {
                (self.point[self.axis], *self.logp) = (at, logp);
                return true;
            }
            ends[usize::from(at > start)] = at;
        }
        false
    }
}

impl NumericalGibbs {
    pub fn new(setup: &Setup) -> NumericalGibbs {
        let axes: Vec<Axis> = (0..setup.dimension()).map(|axis| Axis::new(setup, axis)).collect();
        NumericalGibbs {
            kept: vec![
                Kept {
                    frames: axes.iter().map(|axis| axis.first_frame).collect(),
                    is_settled: setup.warmup == 0,
                    ..Kept::default()
                };
                setup.chains
            ],
            axes,

            sketch: Sketch::default(),

            is_integrated: !matches!(setup.exact, Exact::Unknown(_)),
        }
    }

    /// Whether the unknown took a new value.
    fn update(
        &mut self,
        line: &mut Line,
        chain: usize,
        random: &mut Random,
        observer: Option<&mut Observer>,
    ) -> bool {
        let (axis, frame) = (&self.axes[line.axis], self.kept[chain].frames[line.axis]);
        let first = axis.first_nodes(frame, random);
        let outcome = self.sketch.build(first, frame, &mut |positions| line.values(positions));
        let (sketch, from, width) = (&self.sketch, line.point[line.axis], 4.0 * frame.scale);

        let (moved, remark) = if outcome == Outcome::Found {
            let to = sketch.draw(random);
            let logp = line.values(&[to])[0];
            let log_ratio = sketch.log_weight(to, logp) - sketch.log_weight(from, *line.logp);
            let accepted = metropolis::decide(logp, log_ratio, random).accepted;
            if accepted {
                (line.point[line.axis], *line.logp) = (to, logp);
            }
            // This set does not depend on the present value either, so a step within it is exact too.
            let is_poor = |at: f64, logp: f64| sketch.log_weight(at, logp) > POORLY_SKETCHED;
            let stepped =
                is_poor(line.point[line.axis], *line.logp) && line.step_locally(width, random, &is_poor);
            (accepted || stepped, if accepted { "" } else { ": the correction refused the draw" })
        } else if outcome == Outcome::Missed {
            (
                line.step_locally(width, random, &|_, _| true),
                ": a local step, as its conditional was not found",
            )
        } else {
            self.kept[chain].endless = Some(line.axis);
            (
                line.step_locally(width, random, &|_, _| true),
                ": a local step, as its conditional does not integrate",
            )
        };

        if !self.kept[chain].is_settled && outcome != Outcome::Endless {
            let to = line.point[line.axis];
            self.kept[chain].frames[line.axis] =
                Frame::new(to, 0.8 * frame.scale + 0.2 * (to - from).abs(), frame.limit);
        }
        if let Some(observer) = observer {
            if outcome == Outcome::Found {
                observer.events.push(self.conditional(line));
            }
            let (point, name) = (line.point.to_vec(), axis.name.clone());
            observer.events.push(Event::Update { point, axis: line.axis, name, remark });
        }
        moved
    }

    fn conditional(&self, line: &Line) -> Event {
        let level = |cell: usize| 0.001 + 0.998 * cell as f64 / SHOWN_CELLS as f64;
        let [from, to] = [0, SHOWN_CELLS].map(|cell| self.sketch.quantile(level(cell)));
        // Equal masses follow the peaks, and equal widths the gaps between them.
        let both = |cell| {
            [
                self.sketch.quantile(level(cell)),
                from + (to - from) * (cell as f64 + 0.5) / (SHOWN_CELLS + 1) as f64,
            ]
        };
        let edges = sorted((0..=SHOWN_CELLS).flat_map(both).collect());
        let mass = |ends: &[f64]| (ends[1] - ends[0]) * self.sketch.density(ends[0].midpoint(ends[1]));
        let given = match &self.axes[..] {
            [_] => "alone".into(),
            [_, _] => format!("given {}", self.axes[1 - line.axis].name),
            _ => "given the rest".into(),
        };
        Event::Conditional {
            edges: line.points(&edges),
            masses: edges.windows(2).map(mass).collect(),
            words: format!("{} {given}", self.axes[line.axis].name),
        }
    }
}

impl Kernel for NumericalGibbs {
    fn transition(
        &mut self,
        chains: &mut Chains,
        target: &mut dyn LogDensity,
        records: &mut [Transition],
        observer: &mut Observer,
    ) -> Result<()> {
        let Chains { current, random, ids, .. } = chains;
        let dimension = current.dimension;
        for (chain, point) in current.position.chunks_mut(dimension).enumerate() {
            let is_watched = observer.watched == Some(chain);
            let mut line = Line { target, point, logp: &mut current.logp[chain], axis: 0 };
            records[chain] = Transition::default();
            for axis in 0..dimension {
                line.axis = axis;
                let told = (is_watched && axis < MOST_TOLD).then_some(&mut *observer);
                let moved = self.update(&mut line, ids[chain], &mut random[chain], told);
                records[chain].accepted |= moved;
                self.kept[ids[chain]].accepted += u64::from(moved);
                self.kept[ids[chain]].updates += 1;
            }
            if is_watched {
                let words = match dimension.saturating_sub(MOST_TOLD) {
                    0 => "the sweep is done".into(),
                    rest => format!("and {} more", words::count(rest as u64)),
                };
                observer.show(Shape::Accepted, line.point.to_vec(), words);
            }
        }

        Ok(())
    }

    fn end_warmup(&mut self) {
        self.kept.iter_mut().for_each(|kept| {
            (kept.is_settled, kept.updates, kept.accepted, kept.endless) = (true, 0, 0, None)
        });
    }

    fn pack(&self, chain: usize) -> Option<Vec<u8>> {
        Some(packing::pack(&self.kept[chain]))
    }

    fn unpack(&mut self, chain: usize, bytes: &[u8]) -> Result<()> {
        packing::unpack(bytes).map(|kept| self.kept[chain] = kept)
    }

    fn report(&self, _: &Chains) -> Report {
        let total = |count: fn(&Kept) -> u64| self.kept.iter().map(count).sum::<u64>() as f64;
        let improper = self.kept.iter().find_map(|kept| kept.endless).filter(|_| !self.is_integrated).map(|axis| Finding {
            kind: FindingKind::Improper,
            message: format!(
                "Given the other unknowns, the density of {} has not fallen off by the time the numbers overflow, so the \
                 target is improper or nearly so. That unknown takes local steps, and wanders. Give it a prior.",
                self.axes[axis].name
            ),
        });
        Report {
            acceptance: Some(total(|kept| kept.accepted) / total(|kept| kept.updates)),
            causes: Some(Causes {
                lost: "A conditional has mass beyond the largest number. Check that the target is proper.",
                stuck: "No unknown can change while the others stay fixed. Try another start, or another sampler.",
                biased: "Moves along one axis at a time have yet to reach part of the target. Try more chains, or another sampler.",
            }),
            findings: improper.into_iter().collect(),
            against_slow_mixing: Some(
                "Gibbs moves along one axis at a time, which is slow when unknowns are strongly related. \
                 Run for longer, or try NUTS."
                    .into(),
            ),
            ..Report::default()
        }
    }
}
