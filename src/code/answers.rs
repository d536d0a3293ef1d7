//! What a chain's code has been told about the target, so that asking again is free.

use super::Code;
use super::faults::Fault;
use super::instruction::Register;
use super::memory::{Memory, copy};
use crate::target::points::Points;

type Inputs = [(Register, Option<usize>)];

/// NaN stands for a log-density or a gradient that has not been worked out.
#[derive(Clone)]
struct Answer {
    point: Vec<f64>,
    logp: f64,
    gradient: Vec<f64>,
    /// Whether it was worked out in this iteration, so that even NaN is the answer.
    fresh: bool,
}

/// Places in [`Answers::kept`]: where the iteration began, a later state of the chain, and the latest point.
const START: usize = 0;
const STATE: usize = 1;
const LATEST: usize = 2;

pub struct Answers {
    pub dimension: usize,
    kept: [Answer; 3],
    latest_was_state: bool,
    last_found: usize,
}

impl Answers {
    pub fn new(code: &Code) -> Answers {
        let dimension = code.inputs.iter().filter_map(|(_, length)| *length).sum();
        let zeros = vec![0.0; dimension];
        let blank = Answer { point: zeros.clone(), logp: f64::NAN, gradient: zeros, fresh: false };
        Answers {
            dimension,
            kept: [blank.clone(), blank.clone(), blank],
            latest_was_state: false,
            last_found: START,
        }
    }

    #[inline]
    pub fn begin(&mut self, points: &Points, chain: usize) {
        let [start, state, latest] = &mut self.kept;
        copy(&mut start.point, &points.position[points.row(chain)]);
        copy(&mut start.gradient, &points.gradient[points.row(chain)]);
        start.logp = points.logp[chain];
        (start.fresh, state.fresh, latest.fresh) = (false, false, false);
    }

    /// The answer, if it is known. Otherwise the point becomes the [question](Answers::question).
    #[inline]
    pub fn ask(
        &mut self,
        memory: &Memory,
        inputs: &Inputs,
        point: Register,
        gradient: bool,
    ) -> Result<Option<&[f64]>, Fault> {
        let values = memory.get(point);
        if values.len() != self.dimension || values.is_empty() {
            return Err(Fault::Point(point));
        }
        let start = &self.kept[START];
        let known_at_start = !if gradient { start.gradient[0] } else { start.logp }.is_nan();
        let found =
            self.find(values).or_else(|| (known_at_start && same(&start.point, values)).then_some(START));
        let Some(found) = found else {
            self.pose(memory, inputs, values);
            return Ok(None);
        };
        self.last_found = found;
        let answer = &self.kept[found];
        Ok(Some(if gradient { &answer.gradient } else { std::slice::from_ref(&answer.logp) }))
    }

    #[inline]
    fn find(&self, point: &[f64]) -> Option<usize> {
        [LATEST, STATE, START]
            .into_iter()
            .find(|&at| self.kept[at].fresh && same(&self.kept[at].point, point))
    }

    /// The latest answer makes way, and is kept if the chain is there or may go back there.
    #[inline]
    fn pose(&mut self, memory: &Memory, inputs: &Inputs, point: &[f64]) {
        // The coordinates in which a point differs from the chain's state.
        let distance = |point: &[f64]| {
            let state = inputs.iter().flat_map(|&(register, _)| memory.get(register));
            state.zip(point).filter(|(a, b)| a.to_bits() != b.to_bits()).count()
        };
        let [start, state, latest] = &mut self.kept;
        if latest.fresh && same(&latest.point, &start.point) {
            std::mem::swap(start, latest);
        } else if latest.fresh {
            // Code that tries moves in place may undo one, so of two past states the nearer is kept.
            let (gap, rival) =
                (distance(&latest.point), if state.fresh { distance(&state.point) } else { usize::MAX });
            if gap == 0 || self.latest_was_state && (gap < rival || gap == rival && self.last_found == LATEST)
            {
                std::mem::swap(state, latest);
            }
        }
        copy(&mut latest.point, point);
        latest.fresh = false;
        self.latest_was_state = distance(point) == 0;
    }

    #[inline]
    pub fn question(&self) -> &[f64] {
        &self.kept[LATEST].point
    }

    #[inline]
    pub fn tell(&mut self, logp: f64, gradient: Option<&[f64]>) {
        let latest = &mut self.kept[LATEST];
        (latest.logp, latest.fresh) = (logp, true);
        match gradient {
            Some(gradient) => copy(&mut latest.gradient, gradient),
            None => latest.gradient[0] = f64::NAN,
        }
    }

    /// Records what is known at the chain's new position, and says whether that is a move.
    #[inline]
    pub fn end(&self, points: &mut Points, chain: usize) -> bool {
        let row = points.row(chain);
        let moved = points.position[row.clone()] != self.kept[START].point[..];
        match self.find(&points.position[row.clone()]) {
            Some(found) => {
                points.logp[chain] = self.kept[found].logp;
                copy(&mut points.gradient[row], &self.kept[found].gradient);
            }
            None if moved => (points.logp[chain], points.gradient[row.start]) = (f64::NAN, f64::NAN),
            None => {}
        }
        moved
    }
}

/// By their bits, so that a point with NaN in it is the same as itself.
#[inline(always)]
fn same(a: &[f64], b: &[f64]) -> bool {
    a.iter().zip(b).all(|(a, b)| a.to_bits() == b.to_bits())
}
