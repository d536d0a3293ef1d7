//! A radix-2 Fourier transform of two signals at once. The FFT crates choose their arithmetic by processor, so their bits vary.

use std::ops::{Add, Mul, Sub};
use wide::f64x2;

/// One number in each lane.
#[derive(Clone, Copy)]
pub struct Complex {
    pub re: f64x2,
    pub im: f64x2,
}

impl Complex {
    pub const ZERO: Complex = Complex { re: f64x2::ZERO, im: f64x2::ZERO };

    #[inline(always)]
    pub fn conjugate(self) -> Complex {
        Complex { im: -self.im, ..self }
    }
}

impl Add for Complex {
    type Output = Complex;
    #[inline(always)]
    fn add(self, other: Complex) -> Complex {
        Complex { re: self.re + other.re, im: self.im + other.im }
    }
}

impl Sub for Complex {
    type Output = Complex;
    #[inline(always)]
    fn sub(self, other: Complex) -> Complex {
        Complex { re: self.re - other.re, im: self.im - other.im }
    }
}

impl Mul for Complex {
    type Output = Complex;
    #[inline(always)]
    fn mul(self, other: Complex) -> Complex {
        Complex { re: self.re * other.re - self.im * other.im, im: self.re * other.im + self.im * other.re }
    }
}

pub struct Fourier {
    /// For each power of two h, entries h to 2h hold exp(−iπk/h) for k from 0.
    roots: Vec<Complex>,
}

impl Fourier {
    /// `size` is a power of two, from 2.
    pub fn new(size: usize) -> Fourier {
        let mut roots = vec![Complex::ZERO; size];
        for at in (1..size).rev() {
            roots[at] = roots.get(2 * at).copied().unwrap_or_else(|| {
                let (sin, cos) = libm::sincos(-std::f64::consts::TAU * (at - size / 2) as f64 / size as f64);
                Complex { re: f64x2::splat(cos), im: f64x2::splat(sin) }
            });
        }
        Fourier { roots }
    }

    /// Where a transform leaves this frequency: its bits are reversed.
    pub fn place(&self, frequency: usize) -> usize {
        frequency.reverse_bits() >> (usize::BITS - self.roots.len().ilog2())
    }

    pub fn transform(&self, values: &mut [Complex]) {
        for half in (1..values.len().ilog2()).rev().map(|level| 1 << level) {
            for block in values.chunks_exact_mut(2 * half) {
                let (low, high) = block.split_at_mut(half);
                for ((a, b), &root) in low.iter_mut().zip(high).zip(&self.roots[half..]) {
                    (*a, *b) = (*a + *b, (*a - *b) * root);
                }
            }
        }
        values.as_chunks_mut().0.iter_mut().for_each(|[a, b]| (*a, *b) = (*a + *b, *a - *b));
    }
}
