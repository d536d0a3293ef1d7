//! Exact draws from standard distributions. Each takes a bounded time whatever its parameters.

use crate::math::elementary::inv_logit;
use crate::math::{exp, log};
use crate::random::Random;

/// Up to this many trials or expected events are simulated one at a time.
const FEW: f64 = 16.0;

pub fn logistic(random: &mut Random) -> f64 {
    let uniform = random.uniform();
    log(uniform / (1.0 - uniform))
}

/// With rate 1 (Marsaglia and Tsang, 2000).
pub fn gamma(random: &mut Random, shape: f64) -> f64 {
    if shape < 1.0 {
        return exp(log_gamma(random, shape));
    }
    let d = shape - 1.0 / 3.0;
    let c = 1.0 / (3.0 * d.sqrt());
    loop {
        let z = random.normal();
        let root = 1.0 + c * z;
        let v = root * root * root;
        if v > 0.0 && -random.exponential() < 0.5 * z * z + d * (1.0 - v + log(v)) {
            return d * v;
        }
    }
}

/// The logarithm of a gamma draw, which for a small shape would itself underflow.
fn log_gamma(random: &mut Random, shape: f64) -> f64 {
    if shape < 1.0 {
        log(gamma(random, shape + 1.0)) - random.exponential() / shape
    } else {
        log(gamma(random, shape))
    }
}

pub fn beta(random: &mut Random, a: f64, b: f64) -> f64 {
    inv_logit(log_gamma(random, a) - log_gamma(random, b))
}

pub fn student_t(random: &mut Random, nu: f64) -> f64 {
    random.normal() * (nu / 2.0 / gamma(random, nu / 2.0)).sqrt()
}

/// Counts the uniform numbers below `probability`, halving them by drawing their median, which is beta.
pub fn binomial(random: &mut Random, mut trials: f64, mut probability: f64) -> f64 {
    let mut successes = 0.0;
    while trials > FEW {
        let rank = (trials / 2.0).floor() + 1.0;
        let median = beta(random, rank, trials + 1.0 - rank);
        if median < probability {
            successes += rank;
            (trials, probability) = (trials - rank, (probability - median) / (1.0 - median));
        } else {
            (trials, probability) = (rank - 1.0, probability / median);
        }
    }
    successes + (0..trials as usize).filter(|_| random.uniform() < probability).count() as f64
}

/// Counts the events of a unit-rate process up to time `rate`, skipping ahead by gamma waits.
pub fn poisson(random: &mut Random, mut rate: f64) -> f64 {
    if rate == f64::INFINITY {
        return f64::NAN;
    }
    let mut events = 0.0;
    while rate > FEW {
        let skipped = (0.875 * rate).floor();
        let wait = gamma(random, skipped);
        if wait > rate {
            return events + binomial(random, skipped - 1.0, rate / wait);
        }
        (events, rate) = (events + skipped, rate - wait);
    }
    loop {
        rate -= random.exponential();
        if rate <= 0.0 {
            return events;
        }
        events += 1.0;
    }
}
