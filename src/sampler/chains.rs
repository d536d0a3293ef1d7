//! The state of a batch of chains. Each array has one row per chain.

use crate::random::Random;
use crate::target::points::{Points, retain_rows};

/// Runs the body for each of `count` chains, with its `row` of `dimension` coordinates. The body is compiled apart for
/// one and for two, where setting up its inner loops would take longer than running them.
macro_rules! each_row {
    ($count:expr, $dimension:expr, |$chain:ident, $row:ident| $body:block) => {
        match $dimension {
            1 => $crate::sampler::each_row!(@ $count, 1, $chain, $row, $body),
            2 => $crate::sampler::each_row!(@ $count, 2, $chain, $row, $body),
            dimension => $crate::sampler::each_row!(@ $count, dimension, $chain, $row, $body),
        }
    };
    (@ $count:expr, $dimension:expr, $chain:ident, $row:ident, $body:block) => {
        for $chain in 0..$count {
            let $row = $crate::sampler::Row { start: $chain * $dimension, length: $dimension };
            $body
        }
    };
}
pub(crate) use each_row;

/// One chain's place in an array that has a row for each.
#[derive(Clone, Copy)]
pub struct Row {
    pub start: usize,
    pub length: usize,
}

impl Row {
    /// Each axis, with its place in the array.
    #[inline(always)]
    pub fn places(self) -> impl Iterator<Item = (usize, usize)> {
        (0..self.length).map(move |axis| (axis, self.start + axis))
    }
}

/// Each chain has its own random numbers and its own step size.
#[derive(Clone, serde::Serialize, serde::Deserialize)]
pub struct Chains {
    pub current: Points,
    pub random: Vec<Random>,
    pub step: Vec<f64>,
    /// Each row's original number, which it keeps when other chains are removed.
    pub ids: Vec<usize>,
}

impl Chains {
    pub fn new(current: Points, step: f64, seed: u32) -> Chains {
        let count = current.logp.len();
        let random = (0..count as u32).map(|chain| Random::new(seed, chain)).collect();
        Chains { current, random, step: vec![step; count], ids: (0..count).collect() }
    }

    /// One or more batches, end to end.
    pub fn joined<'a>(mut parts: impl Iterator<Item = &'a Chains>) -> Chains {
        let mut all = parts.next().expect("there is a first batch").clone();
        for Chains { current, random, step, ids } in parts {
            all.current.position.extend(&current.position);
            all.current.logp.extend(&current.logp);
            all.current.gradient.extend(&current.gradient);
            all.random.extend_from_slice(random);
            all.step.extend(step);
            all.ids.extend(ids);
        }
        all
    }

    #[inline]
    pub fn count(&self) -> usize {
        self.ids.len()
    }

    /// Keeps the rows that are marked.
    pub fn retain(&mut self, keep: &[bool]) {
        self.current.retain(keep);
        retain_rows(&mut self.step, keep);
        retain_rows(&mut self.random, keep);
        retain_rows(&mut self.ids, keep);
    }
}
