//! The back-end trait. Every operation is written once against it: `f64` computes at once,
//! and the graph's `Wire` emits SIMD code that computes the same bits later.

use std::ops::{Add, Div, Mul, Neg, Sub};

pub trait Lanes:
    Copy
    + Neg<Output = Self>
    + Add<Output = Self>
    + Sub<Output = Self>
    + Mul<Output = Self>
    + Div<Output = Self>
    + Add<f64, Output = Self>
    + Sub<f64, Output = Self>
    + Mul<f64, Output = Self>
{
    type Mask: Copy;

    /// A constant on the same back end as `self`.
    fn number(self, value: f64) -> Self;
    fn abs(self) -> Self;
    fn sqrt(self) -> Self;
    fn floor(self) -> Self;
    fn less(self, other: Self) -> Self::Mask;
    fn at_most(self, other: Self) -> Self::Mask;
    fn equals(self, other: Self) -> Self::Mask;
    fn choose(mask: Self::Mask, yes: Self, no: Self) -> Self;
    /// `other` where it is less than `self`, and else `self`. [`Lanes::greater_of`] is its mirror.
    fn lesser_of(self, other: Self) -> Self;
    fn greater_of(self, other: Self) -> Self;
    fn and_bits(self, bits: u64) -> Self;
    fn or_bits(self, bits: u64) -> Self;
    /// Shifts the bits left by the width of the mantissa, and [`Lanes::shift_down`] right.
    fn shift_up(self) -> Self;
    fn shift_down(self) -> Self;
    fn call(self, routine: Routine, second: Self) -> Self;
    /// `usual`, except where `rare` holds, which costs a call of the routine.
    fn call_where(self, rare: Self::Mask, routine: Routine, usual: Self) -> Self;
}

pub const MANTISSA_BITS: u32 = 52;

impl Lanes for f64 {
    type Mask = bool;

    fn number(self, value: f64) -> f64 {
        value
    }
    fn abs(self) -> f64 {
        f64::abs(self)
    }
    fn sqrt(self) -> f64 {
        f64::sqrt(self)
    }
    fn floor(self) -> f64 {
        f64::floor(self)
    }
    fn less(self, other: f64) -> bool {
        self < other
    }
    fn at_most(self, other: f64) -> bool {
        self <= other
    }
    fn equals(self, other: f64) -> bool {
        self == other
    }
    fn choose(mask: bool, yes: f64, no: f64) -> f64 {
        if mask { yes } else { no }
    }
    fn lesser_of(self, other: f64) -> f64 {
        if other < self { other } else { self }
    }
    fn greater_of(self, other: f64) -> f64 {
        if self < other { other } else { self }
    }
    fn and_bits(self, bits: u64) -> f64 {
        f64::from_bits(self.to_bits() & bits)
    }
    fn or_bits(self, bits: u64) -> f64 {
        f64::from_bits(self.to_bits() | bits)
    }
    fn shift_up(self) -> f64 {
        f64::from_bits(self.to_bits() << MANTISSA_BITS)
    }
    fn shift_down(self) -> f64 {
        f64::from_bits(self.to_bits() >> MANTISSA_BITS)
    }
    fn call(self, routine: Routine, second: f64) -> f64 {
        routine.function()(self, second)
    }
    fn call_where(self, rare: bool, routine: Routine, usual: f64) -> f64 {
        if rare { self.call(routine, self) } else { usual }
    }
}

macro_rules! routines {
    ($($name:ident($a:pat, $b:pat) => $value:expr,)*) => {
        /// Functions that emitted code calls one lane at a time. It inlines sin, cos and digamma for ordinary arguments.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        pub enum Routine { $($name),* }

        impl Routine {
            /// Those of one argument ignore the second, so that all share a signature.
            pub fn function(self) -> extern "C" fn(f64, f64) -> f64 {
                match self {$(
                    Routine::$name => {
                        extern "C" fn function($a: f64, $b: f64) -> f64 { $value }
                        function
                    }
                )*}
            }
        }
    };
}

routines! {
    Power(base, exponent) => libm::pow(base, exponent),
    Atan2(y, x) => libm::atan2(y, x),
    Expm1(x, _) => libm::expm1(x),
    Log10(x, _) => libm::log10(x),
    Sin(x, _) => libm::sin(x),
    Cos(x, _) => libm::cos(x),
    Tan(x, _) => libm::tan(x),
    Atan(x, _) => libm::atan(x),
    Sinh(x, _) => libm::sinh(x),
    Cosh(x, _) => libm::cosh(x),
    Tanh(x, _) => libm::tanh(x),
    Erf(x, _) => libm::erf(x),
    Gamma(x, _) => libm::tgamma(x),
    LogGamma(x, _) => libm::lgamma(x),
    Digamma(x, _) => super::digamma_elsewhere(x),
}
