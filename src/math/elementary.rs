//! exp, log, sin and their relatives, without tables, so that emitted code can inline them.

use super::lanes::{Lanes, MANTISSA_BITS, Routine};
use std::f64::consts::{FRAC_2_PI, FRAC_PI_2, LN_2, LOG2_E, SQRT_2};

/// log 2 in two parts. The first has 32 bits, so its product with any exponent is exact.
const LN_2_HIGH: f64 = f64::from_bits(LN_2.to_bits() >> 21 << 21);
const LN_2_LOW: f64 = (LN_2 - LN_2_HIGH) + 2.319_046_813_846_299_6e-17;
const TWO_TO_52: f64 = (1u64 << MANTISSA_BITS) as f64;
const EXPONENT_BIAS: f64 = 1023.0;

fn round<T: Lanes>(x: T) -> T {
    (x + 1.5 * TWO_TO_52) - 1.5 * TWO_TO_52
}

fn two_to_the<T: Lanes>(whole: T) -> T {
    (whole + (TWO_TO_52 + EXPONENT_BIAS)).shift_up()
}

/// Horner's rule in x² on pairs of terms, which halves the chain of dependent operations.
#[inline(always)]
fn polynomial<T: Lanes, const PAIRS: usize>(x: T, pairs: [[f64; 2]; PAIRS]) -> T {
    let x_squared = x * x;
    let pair = |[even, odd]: [f64; 2]| x * odd + even;
    pairs[..PAIRS - 1]
        .iter()
        .rev()
        .fold(pair(pairs[PAIRS - 1]), |higher, &next| higher * x_squared + pair(next))
}

#[inline(always)]
pub fn exp<T: Lanes>(x: T) -> T {
    /// 1/2!, 1/3!, … 1/13!
    const TAYLOR: [[f64; 2]; 6] = [
        [1.0 / 2.0, 1.0 / 6.0],
        [1.0 / 24.0, 1.0 / 120.0],
        [1.0 / 720.0, 1.0 / 5_040.0],
        [1.0 / 40_320.0, 1.0 / 362_880.0],
        [1.0 / 3_628_800.0, 1.0 / 39_916_800.0],
        [1.0 / 479_001_600.0, 1.0 / 6_227_020_800.0],
    ];
    let (vanishes, ceiling) = (x.less(x.number(-746.0)), x.number(710.0));
    // Multiplying on into the subnormals is very slow on some processors, so work on 0 instead.
    let x = T::choose(vanishes, x.number(0.0), x.lesser_of(ceiling));
    let k = round(x * LOG2_E);
    let r = (x - k * LN_2_HIGH) - k * LN_2_LOW;
    let exp_r = (r * r * polynomial(r, TAYLOR) + r) + 1.0;
    // Scaling in two halves reaches the subnormals and infinity.
    let half = round(k * 0.5);
    T::choose(vanishes, x.number(0.0), exp_r * two_to_the(half) * two_to_the(k - half))
}

#[inline]
pub fn log<T: Lanes>(x: T) -> T {
    /// log((1 + s)/(1 − s)) = 2s + s³ (2/3 + 2s²/5 + …)
    const SERIES: [[f64; 2]; 5] = [
        [2.0 / 3.0, 2.0 / 5.0],
        [2.0 / 7.0, 2.0 / 9.0],
        [2.0 / 11.0, 2.0 / 13.0],
        [2.0 / 15.0, 2.0 / 17.0],
        [2.0 / 19.0, 2.0 / 21.0],
    ];
    let subnormal = x.less(x.number(f64::MIN_POSITIVE));
    let normal = T::choose(subnormal, x * TWO_TO_52, x);
    let bias =
        T::choose(subnormal, x.number(TWO_TO_52 + EXPONENT_BIAS + 52.0), x.number(TWO_TO_52 + EXPONENT_BIAS));
    let exponent = normal.shift_down().or_bits(TWO_TO_52.to_bits()) - bias;
    let mantissa = normal.and_bits((1 << MANTISSA_BITS) - 1).or_bits(1f64.to_bits());

    let large = x.number(SQRT_2).less(mantissa);
    let k = T::choose(large, exponent + 1.0, exponent);
    let f = T::choose(large, mantissa * 0.5, mantissa) - 1.0;
    let s = f / (f + 2.0);
    let z = s * s;
    let value = k * LN_2_HIGH + (f - (s * (f - z * polynomial(z, SERIES)) - k * LN_2_LOW));

    let zero = x.number(0.0);
    let not_positive = T::choose(x.equals(zero), x.number(f64::NEG_INFINITY), x.number(f64::NAN));
    T::choose(zero.less(x), T::choose(x.less(x.number(f64::INFINITY)), value, x), not_positive)
}

pub fn log1p<T: Lanes>(x: T) -> T {
    let sum = x + 1.0;
    // What rounding took from 1 + x. It is NaN when the sum is 0 or infinite, and not needed there.
    let lost = (x - (sum - 1.0)) / sum;
    log(sum) + T::choose(lost.equals(lost), lost, x.number(0.0))
}

pub fn inv_logit<T: Lanes>(x: T) -> T {
    let small = exp(-x.abs());
    T::choose(x.less(x.number(0.0)), small, x.number(1.0)) / (small + 1.0)
}

/// The larger of the two, or NaN if either is.
pub fn max<T: Lanes>(a: T, b: T) -> T {
    T::choose(b.equals(b), a.greater_of(b), b)
}

/// log(eᵃ + eᵇ)
pub fn log_add_exp<T: Lanes>(a: T, b: T) -> T {
    // Equal infinities have a gap of 0, not NaN.
    let gap = T::choose(a.equals(b), a.number(0.0), (a - b).abs());
    max(a, b) + log1p(exp(-gap))
}

/// Below this, the asymptotic series of log Γ and its derivative are reached by recurrence.
const ASYMPTOTIC: f64 = 10.0;

/// For positive x: a y from which the series converge, Γ(y)/Γ(x), and that ratio's derivative in x.
fn raised<T: Lanes>(x: T) -> [T; 3] {
    let (is_small, one) = (x.less(x.number(ASYMPTOTIC)), x.number(1.0));
    // x (x + 1) … (x + 9), with (x + k)(x + 9 − k) = u + k (9 − k).
    let u = x * (x + 9.0);
    let times = |(product, slope): (T, T), term: f64| (product * (u + term), slope * (u + term) + product);
    let (product, slope) = [8.0, 14.0, 18.0, 20.0].into_iter().fold((u, one), times);
    let slope = T::choose(is_small, slope * (x + x + 9.0), x.number(0.0));
    [T::choose(is_small, x + ASYMPTOTIC, x), T::choose(is_small, product, one), slope]
}

/// `routine` is called where x is not positive, or is vast.
fn where_ordinary<T: Lanes>(x: T, routine: Routine, usual: T) -> T {
    let is_vast = x.number(1e300).less(x);
    x.call_where(T::choose(is_vast, x.number(0.0), x).at_most(x.number(0.0)), routine, usual)
}

/// log Γ by Stirling's series. Its error is absolute, about 10⁻¹⁴ near the zeros at 1 and 2.
pub fn log_gamma<T: Lanes>(x: T) -> T {
    const SERIES: [[f64; 2]; 3] =
        [[1.0 / 12.0, -1.0 / 360.0], [1.0 / 1_260.0, -1.0 / 1_680.0], [1.0 / 1_188.0, -691.0 / 360_360.0]];
    const HALF_LOG_TAU: f64 = 0.918_938_533_204_672_8;
    let [y, ratio, _] = raised(x);
    let inverse = x.number(1.0) / y;
    let stirling = (y - 0.5) * log(y) - y + (inverse * polynomial(inverse * inverse, SERIES) + HALF_LOG_TAU);
    where_ordinary(x, Routine::LogGamma, stirling - log(ratio))
}

/// The derivative of log Γ.
pub fn digamma<T: Lanes>(x: T) -> T {
    const SERIES: [[f64; 2]; 3] =
        [[1.0 / 12.0, -1.0 / 120.0], [1.0 / 252.0, -1.0 / 240.0], [1.0 / 132.0, -691.0 / 32_760.0]];
    let [y, ratio, slope] = raised(x);
    let inverse = x.number(1.0) / y;
    let z = inverse * inverse;
    where_ordinary(x, Routine::Digamma, log(y) - inverse * 0.5 - z * polynomial(z, SERIES) - slope / ratio)
}

/// sin x for `Routine::Sin`, and cos x for `Routine::Cos`.
pub fn wave<T: Lanes>(x: T, routine: Routine) -> T {
    const fn leading(x: f64, bits: u32) -> f64 {
        f64::from_bits(x.to_bits() >> (53 - bits) << (53 - bits))
    }
    const MISSING: f64 = 6.123_233_995_736_766e-17;
    /// π/2 in parts. The first four have 20 bits at most, so their products with a k of 33 bits are exact.
    const QUARTER_TURN: [f64; 6] = [
        leading(FRAC_PI_2, 20),
        leading(FRAC_PI_2, 40) - leading(FRAC_PI_2, 20),
        FRAC_PI_2 - leading(FRAC_PI_2, 40),
        leading(MISSING, 20),
        MISSING - leading(MISSING, 20),
        -1.497_384_904_859_169_8e-33,
    ];
    const LARGEST: f64 = 1e10;
    /// −1/3!, 1/5!, … and 1/4!, −1/6!, …
    const SINE: [[f64; 2]; 4] = [
        [-1.0 / 6.0, 1.0 / 120.0],
        [-1.0 / 5_040.0, 1.0 / 362_880.0],
        [-1.0 / 39_916_800.0, 1.0 / 6_227_020_800.0],
        [-1.0 / 1_307_674_368_000.0, 1.0 / 355_687_428_096_000.0],
    ];
    const COSINE: [[f64; 2]; 4] = [
        [1.0 / 24.0, -1.0 / 720.0],
        [1.0 / 40_320.0, -1.0 / 3_628_800.0],
        [1.0 / 479_001_600.0, -1.0 / 87_178_291_200.0],
        [1.0 / 20_922_789_888_000.0, -1.0 / 6_402_373_705_728_000.0],
    ];
    let k = round(x * FRAC_2_PI);
    let r = QUARTER_TURN.iter().fold(x, |rest, &part| rest - k * part);
    let z = r * r;
    let sine = r + r * z * polynomial(z, SINE);
    let cosine = (z * z * polynomial(z, COSINE) - z * 0.5) + 1.0;

    let half_turns = (k + f64::from(routine == Routine::Cos)) * 0.5;
    let whole = half_turns.floor();
    let value = T::choose(whole.equals(half_turns), sine, cosine);
    let signed = T::choose((whole * 0.5).floor().equals(whole * 0.5), value, -value);
    // The sine of −0 is −0.
    let signed = if routine == Routine::Sin { T::choose(x.equals(x.number(0.0)), x, signed) } else { signed };
    x.call_where(x.number(LARGEST).less(x.abs()), routine, signed)
}
