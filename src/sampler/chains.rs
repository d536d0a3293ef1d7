//! The state of a batch of chains. Each array has one row per chain.

use crate::target::LogDensity;
use rand::{RngExt, SeedableRng};

/// One chain's stream of random numbers.
#[derive(Clone, serde::Serialize, serde::Deserialize)]
pub struct Random(rand_xoshiro::Xoshiro256PlusPlus);

impl Random {
    pub fn new(seed: u32, stream: u32) -> Random {
        Random(SeedableRng::seed_from_u64(u64::from(seed) << 32 | u64::from(stream)))
    }

    /// Uniform on [0, 1).
    #[inline(always)]
    pub fn uniform(&mut self) -> f64 {
        self.0.random()
    }

    /// Uniform on 0, 1, … `count` − 1.
    #[inline]
    pub fn below(&mut self, count: usize) -> usize {
        (self.uniform() * count as f64) as usize
    }

    #[inline]
    pub fn normal(&mut self) -> f64 {
        self.0.sample(rand_distr::StandardNormal)
    }

    /// As [`Random::normal`] for each, with the generator's state kept in registers.
    pub fn fill_normal(&mut self, values: &mut [f64]) {
        let mut local = self.clone();
        values.fill_with(|| local.normal());
        *self = local;
    }
}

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

/// Points with the log-density and its gradient at each.
#[derive(Clone, Default, serde::Serialize, serde::Deserialize)]
pub struct Points {
    pub dimension: usize,
    pub position: Vec<f64>,
    /// A kernel that has moved without learning it leaves NaN.
    pub logp: Vec<f64>,
    /// Only kernels that use the gradient keep it current.
    pub gradient: Vec<f64>,
}

impl Points {
    pub fn new(dimension: usize, position: Vec<f64>, target: &mut dyn LogDensity) -> Points {
        let (logp, gradient) = (vec![0.0; position.len() / dimension], vec![0.0; position.len()]);
        let mut points = Points { dimension, position, logp, gradient };
        points.evaluate(target);
        points
    }

    /// Takes the shape of `other`, to serve as its proposals.
    #[inline]
    pub fn shape_like(&mut self, other: &Points) {
        self.dimension = other.dimension;
        self.resize(other.logp.len());
    }

    #[inline]
    pub fn resize(&mut self, count: usize) {
        self.position.resize(count * self.dimension, 0.0);
        self.logp.resize(count, 0.0);
        self.gradient.resize(count * self.dimension, 0.0);
    }

    #[inline]
    pub fn evaluate(&mut self, target: &mut dyn LogDensity) {
        target.values_and_gradients(&self.position, &mut self.logp, &mut self.gradient);
    }

    /// One chain's place in `position` and `gradient`.
    #[inline]
    pub fn row(&self, chain: usize) -> std::ops::Range<usize> {
        chain * self.dimension..(chain + 1) * self.dimension
    }

    #[inline]
    pub fn copy_row(&mut self, chain: usize, from: &Points) {
        self.logp[chain] = from.logp[chain];
        for at in self.row(chain) {
            self.position[at] = from.position[at];
            self.gradient[at] = from.gradient[at];
        }
    }

    /// Copies from another row.
    pub fn set_row(&mut self, chain: usize, from: &Points, source: usize) {
        let (row, other) = (self.row(chain), from.row(source));
        self.logp[chain] = from.logp[source];
        self.position[row.clone()].copy_from_slice(&from.position[other.clone()]);
        self.gradient[row].copy_from_slice(&from.gradient[other]);
    }

    pub fn swap_row(&mut self, chain: usize, other: &mut Points) {
        let row = self.row(chain);
        std::mem::swap(&mut self.logp[chain], &mut other.logp[chain]);
        self.position[row.clone()].swap_with_slice(&mut other.position[row.clone()]);
        self.gradient[row.clone()].swap_with_slice(&mut other.gradient[row]);
    }

    pub fn point(&self, chain: usize) -> &[f64] {
        &self.position[self.row(chain)]
    }

    /// Every point's place along one axis.
    pub fn column(&self, axis: usize) -> Vec<f64> {
        self.position[axis..].iter().step_by(self.dimension).copied().collect()
    }

    /// Keeps the rows that are marked.
    pub fn retain(&mut self, keep: &[bool]) {
        for values in [&mut self.position, &mut self.logp, &mut self.gradient] {
            retain_rows(values, keep);
        }
    }
}

fn retain_rows<T>(values: &mut Vec<T>, keep: &[bool]) {
    let width = values.len() / keep.len();
    let mut marks = keep.iter().flat_map(|&mark| std::iter::repeat_n(mark, width));
    values.retain(|_| marks.next() == Some(true));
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
