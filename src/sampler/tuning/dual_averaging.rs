//! Nesterov's dual averaging for a step size, with the constants of Hoffman and Gelman (2014).

use crate::math::{exp, log};

/// Keeps the step finite on a flat target, which accepts everything.
const LARGEST_LOG_STEP: f64 = 200.0;

#[derive(Clone, serde::Serialize, serde::Deserialize)]
pub struct DualAveraging {
    /// Steps are shrunk towards this. It is large, since a step that is too long is cheap to try.
    anchor: f64,
    shortfall: f64,
    average: f64,
    count: f64,
}

impl DualAveraging {
    pub fn new(step: f64) -> DualAveraging {
        DualAveraging { anchor: log(10.0 * step), shortfall: 0.0, average: log(step), count: 0.0 }
    }

    /// The next step to try, given how far the last one's acceptance fell short of the goal.
    pub fn learn(&mut self, shortfall: f64) -> f64 {
        self.count += 1.0;
        self.shortfall += (shortfall - self.shortfall) / (self.count + 10.0);
        let root = self.count.sqrt();
        let log_step =
            (self.anchor - 20.0 * root * self.shortfall).clamp(-LARGEST_LOG_STEP, LARGEST_LOG_STEP);
        self.average += (log_step - self.average) / (root * root.sqrt());
        exp(log_step)
    }

    pub fn settled(&self) -> f64 {
        exp(self.average)
    }
}
