//! A vector in SIMD pairs, padded with a zero. Loops over these have no remainder, which for a few
//! unknowns would cost more than the arithmetic.

use std::ops::{Deref, DerefMut};
use wide::bytemuck::{cast_slice, cast_slice_mut};
use wide::f64x2;

#[derive(Clone)]
pub struct Pairs {
    pairs: Box<[f64x2]>,
    dimension: usize,
}

impl Pairs {
    pub fn new(dimension: usize) -> Pairs {
        Pairs { pairs: vec![f64x2::ZERO; dimension.div_ceil(2)].into(), dimension }
    }

    #[inline(always)]
    pub fn numbers(&self) -> &[f64] {
        &cast_slice(&self.pairs)[..self.dimension]
    }

    #[inline(always)]
    pub fn numbers_mut(&mut self) -> &mut [f64] {
        &mut cast_slice_mut(&mut self.pairs)[..self.dimension]
    }

    /// Like [`crate::math::copy`], these three add zero so that they stay inline.
    #[inline(always)]
    pub fn set(&mut self, other: &Pairs) {
        self.iter_mut().zip(other.iter()).for_each(|(to, &from)| *to = from + 0.0);
    }

    #[inline(always)]
    pub fn load(&mut self, numbers: &[f64]) {
        let (pairs, odd) = numbers.as_chunks::<2>();
        self.iter_mut().zip(pairs).for_each(|(to, &from)| *to = f64x2::from_array(from) + 0.0);
        if let &[last] = odd {
            self[pairs.len()] = f64x2::from_array([last, 0.0]);
        }
    }

    #[inline(always)]
    pub fn store(&self, numbers: &mut [f64]) {
        let (pairs, odd) = numbers.as_chunks_mut::<2>();
        pairs.iter_mut().zip(self.iter()).for_each(|(to, &from)| *to = (from + 0.0).to_array());
        if let [last] = odd {
            *last = self[pairs.len()].as_array()[0];
        }
    }
}

impl Deref for Pairs {
    type Target = [f64x2];

    #[inline(always)]
    fn deref(&self) -> &[f64x2] {
        &self.pairs
    }
}

impl DerefMut for Pairs {
    #[inline(always)]
    fn deref_mut(&mut self) -> &mut [f64x2] {
        &mut self.pairs
    }
}
