//! Signs that a target is improper, for when it has too many unknowns to be integrated.

use super::Run;

/// A value beyond this may be running away, and is then tried this many times further out.
const FAR: f64 = 1e3;
const FURTHER: f64 = 1e20;
/// Unknowns often run away together, so those that are at least such a share of the largest go out with it.
const COMPANIONS: [f64; 3] = [1e-2, 1e-4, 1e-6];
/// Any density that integrates falls by far more than this over such a distance.
const LEAST_FALL: f64 = 5.0;

impl Run {
    pub(super) fn runaway(&mut self) -> Option<String> {
        let dimension = self.target.dimension();
        if dimension <= 2 {
            return None;
        }
        if let Some(name) = self.target.unused_unknown() {
            return Some(format!(
                "The density does not depend on `{name}`, so it is improper. Give that unknown a prior, or remove it."
            ));
        }
        let sizes = self.positions.iter().map(|value| value.abs()).enumerate();
        let (at, largest) = sizes
            .filter(|(_, size)| *size > FAR && (size * FURTHER).is_finite())
            .max_by(|a, b| a.1.total_cmp(&b.1))?;
        let point = &self.positions[at - at % dimension..][..dimension];
        let mut points = point.to_vec();
        for share in COMPANIONS {
            points.extend(
                point
                    .iter()
                    .map(|&value| if value.abs() >= share * largest { value * FURTHER } else { value }),
            );
        }
        let (name, mut logp) = (self.names[at % dimension].clone(), [0.0; 1 + COMPANIONS.len()]);
        if self.probe.is_none() {
            self.probe = self.user_evaluator(false).ok();
        }
        self.probe.as_mut()?.evaluate(&points, &mut logp, &mut []);
        logp[1..].iter().any(|further| *further > logp[0] - LEAST_FALL).then(|| {
            format!(
                "{name} is running away: the density is no lower 10²⁰ times further out, so the target is probably improper. \
                 The data do not pin it down, as when a predictor separates the outcomes perfectly. Give it a prior, or bounds."
            )
        })
    }
}
