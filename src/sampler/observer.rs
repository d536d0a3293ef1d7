//! Lets the page watch one chain's iteration, so that the slow animation is the real run.

/// One part of an iteration. Points are on the sampler's scale.
#[derive(Clone, Debug)]
pub enum Event {
    /// A deterministic move along the gradient.
    Drift {
        to: Vec<f64>,
    },
    /// The normal distribution from which the next point is drawn.
    Noise {
        centre: Vec<f64>,
        sd: Vec<f64>,
    },
    Momentum {
        momentum: Vec<f64>,
        heading: Vec<f64>,
    },
    /// One step of a trajectory.
    Leapfrog {
        to: Vec<f64>,
        step: f64,
    },
    Proposal {
        point: Vec<f64>,
    },
    EnergyError(f64),
    /// The proposal is accepted when `uniform < ratio`.
    Test {
        ratio: f64,
        uniform: f64,
        accepted: bool,
    },
}

#[derive(Default)]
pub struct Observer {
    /// The row of the chain being watched.
    pub watched: Option<usize>,
    pub events: Vec<Event>,
}

impl Observer {
    /// `event` is only built when `chain` is the watched one.
    #[inline]
    pub fn see(&mut self, chain: usize, event: impl FnOnce() -> Event) {
        if self.watched == Some(chain) {
            self.events.push(event());
        }
    }
}
