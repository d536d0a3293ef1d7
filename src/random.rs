//! Random numbers that are the same on every platform.

use crate::math::log;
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

    /// With rate 1.
    pub fn exponential(&mut self) -> f64 {
        -log(1.0 - self.uniform())
    }

    /// As [`Random::normal`] for each, with the generator's state kept in registers.
    pub fn fill_normal(&mut self, values: &mut [f64]) {
        let mut local = self.clone();
        values.fill_with(|| local.normal());
        *self = local;
    }
}
