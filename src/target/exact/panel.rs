//! One interval with the log-density at five evenly spaced nodes: its mass and how far to trust it.

use crate::math::{exp, log};

/// A panel whose log-density varies by more than this is not yet well described by a polynomial.
const SMOOTH_RANGE: f64 = 5.0;
const NARROWEST: f64 = 1e-60;

#[derive(Clone, Copy)]
pub struct Panel {
    pub from: f64,
    pub to: f64,
    /// NaN has been read as −∞. So has +∞, at the nodes whose bits are set in `overflows`.
    pub logs: [f64; 5],
    pub overflows: u8,
    /// Whether the density is higher just outside each end. If it is, that end is no summit.
    pub rises_beyond: [bool; 2],
    pub peak: f64,
    pub log_mass: f64,
    pub log_error: f64,
}

pub fn node(from: f64, to: f64, index: usize) -> f64 {
    if index == 4 { to } else { from + (to - from) * (index as f64 / 4.0) }
}

pub fn cleaned(log_density: f64) -> f64 {
    if log_density < f64::INFINITY { log_density } else { f64::NEG_INFINITY }
}

impl Panel {
    pub fn new(from: f64, to: f64, raw: [f64; 5], rises_beyond: [bool; 2]) -> Panel {
        let logs = raw.map(cleaned);
        let overflows = (0..5).map(|at| u8::from(raw[at] == f64::INFINITY) << at).sum();
        let peak = logs.into_iter().fold(f64::NEG_INFINITY, f64::max);
        let mut panel =
            Panel { from, to, logs, overflows, rises_beyond, peak, log_mass: peak, log_error: peak };
        if peak == f64::NEG_INFINITY {
            return panel;
        }
        let [a, b, c, d, e] = panel.heights();
        let width = to - from;
        // Boole's rule. The fourth difference is the gap between Simpson's rule on three nodes and on five.
        panel.log_mass = peak + log(width * (7.0 * (a + e) + 32.0 * (b + d) + 12.0 * c) / 90.0);
        panel.log_error = if logs.iter().all(|value| peak - value < SMOOTH_RANGE) {
            peak + log(width * (a - 4.0 * b + 6.0 * c - 4.0 * d + e).abs() / 180.0)
        } else {
            panel.log_mass + panel.hidden_rise()
        };
        panel
    }

    /// The log-density at a node, with +∞ put back.
    pub fn raw(&self, at: usize) -> f64 {
        if self.overflows >> at & 1 == 1 { f64::INFINITY } else { self.logs[at] }
    }

    /// The density at the nodes, relative to the highest.
    pub fn heights(&self) -> [f64; 5] {
        self.logs.map(|value| if value == self.peak { 1.0 } else { exp(value - self.peak) })
    }

    /// How far the log-density could climb above the peak between two nodes, if it is concave there.
    fn hidden_rise(&self) -> f64 {
        let l = self.logs;
        let mut ceiling = self.peak;
        let mut extend = |from: f64, through: f64| {
            if from.is_finite() {
                ceiling = ceiling.max(2.0 * through - from);
            }
        };
        for at in (1..4).filter(|&at| l[at] >= l[at - 1] && l[at] >= l[at + 1]) {
            extend(l[at - 1], l[at]);
            extend(l[at + 1], l[at]);
        }
        for (side, [end, next, after]) in [[0, 1, 2], [4, 3, 2]].into_iter().enumerate() {
            if !self.rises_beyond[side] && l[end] >= l[next] {
                extend(l[after], l[next]);
            }
        }
        ceiling - self.peak
    }

    pub fn can_split(&self) -> bool {
        self.to - self.from > NARROWEST.max(16.0 * f64::EPSILON * self.from.abs().max(self.to.abs()))
    }

    pub fn highest_node(&self) -> f64 {
        node(self.from, self.to, self.logs.iter().position(|&value| value == self.peak).unwrap_or(0))
    }

    /// The two halves, from the nine values across both.
    pub fn split(&self, middle: f64, raw: [f64; 9]) -> [Panel; 2] {
        let half = |first: usize| std::array::from_fn(|at| raw[first + at]);
        let rises = |at: usize| cleaned(raw[at]) > cleaned(raw[4]);
        [
            Panel::new(self.from, middle, half(0), [self.rises_beyond[0], rises(5)]),
            Panel::new(middle, self.to, half(4), [rises(3), self.rises_beyond[1]]),
        ]
    }
}
