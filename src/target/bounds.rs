//! Bounds on an unknown, and the log or logit scale on which samplers move it.

use crate::graph::{Op, Term};
use crate::math::log;

/// An open interval. A missing bound is infinite.
#[derive(Clone, Copy, Debug, PartialEq, serde::Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct Bounds {
    pub low: f64,
    pub high: f64,
}

impl Bounds {
    pub const FREE: Bounds = Bounds { low: f64::NEG_INFINITY, high: f64::INFINITY };

    pub fn is_free(self) -> bool {
        self == Bounds::FREE
    }

    pub fn contains(self, value: f64) -> bool {
        self.low < value && value < self.high
    }

    fn sides(self) -> (bool, bool) {
        (self.low.is_finite(), self.high.is_finite())
    }

    /// The unknown, from its position `u` on the sampler's scale, and the log of the Jacobian there.
    pub(super) fn constrain(self, u: Term) -> (Term, Term) {
        let width = self.high - self.low;
        match self.sides() {
            (false, false) => (u, u.graph.number(0.0)),
            (true, false) => (self.low + u.exp(), u),
            (false, true) => (self.high - u.exp(), u),
            (true, true) => (self.low + width * u.map(Op::InvLogit), log(width) + u - 2.0 * u.softplus()),
        }
    }

    pub fn to_sampler_scale(self, value: f64) -> f64 {
        match self.sides() {
            (false, false) => value,
            (true, false) => log(value - self.low),
            (false, true) => log(self.high - value),
            (true, true) => log(value - self.low) - log(self.high - value),
        }
    }

    /// The log of the Jacobian, in terms of the unknown itself.
    pub(super) fn log_jacobian_at(self, value: Term) -> Term {
        match self.sides() {
            (false, false) => value.graph.number(0.0),
            (true, false) => (value - self.low).log(),
            (false, true) => (self.high - value).log(),
            (true, true) => ((value - self.low) * (self.high - value) / (self.high - self.low)).log(),
        }
    }

    /// The ends are admitted: they carry no mass, and quadrature then sees no jump there.
    pub(super) fn admits(self, value: Term) -> Term {
        value.at_least(self.low) * value.at_most(self.high)
    }
}
