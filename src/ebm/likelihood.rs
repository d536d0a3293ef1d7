//! The exact likelihood, which the grid makes possible in two dimensions.

use super::Trainer;
use super::data::Origin;
use super::grid::Grid;
use crate::math::mean;

const QUICK_POINTS: usize = 4_000;

/// In nats per point and the data's units. A figure that cannot be had is NaN.
#[derive(Debug, serde::Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
pub struct Likelihood {
    pub iteration: u64,
    pub log_z: f64,
    /// The negative log-likelihood of the training points.
    pub training: f64,
    pub held_out: f64,
    /// The truth's own negative log-likelihood of the held-out points, for built-in data.
    pub entropy: f64,
    /// KL(truth ‖ model): `heldOut` less `entropy`.
    pub kl: f64,
    /// Whether the grid holds the model's mass and resolves its detail.
    pub sure: bool,
}

impl Trainer {
    /// `quick` takes a coarser grid and only the first few thousand points.
    pub fn likelihood(&mut self, quick: bool) -> Likelihood {
        let part = |points: &[f64]| if quick { points.len().min(2 * QUICK_POINTS) } else { points.len() };
        let held_out = &self.data.held_out[..part(&self.data.held_out)];
        let mut entropy = f64::NAN;
        if let Origin::BuiltIn(dataset) = self.data.origin {
            self.truth.extend(dataset.log_density(held_out.get(2 * self.truth.len()..).unwrap_or(&[])));
            entropy = -mean(&self.truth[..held_out.len() / 2]);
        }
        let stage = self.shown();
        let coarse = quick.then(|| Grid::quick(&stage.model));
        let grid = coarse.as_ref().unwrap_or_else(|| stage.grid());
        let (mut energy, log_z) = (stage.model.energy(), grid.log_z + self.data.scaling.log_area());
        let training = log_z - mean(&energy.at(&self.data.training[..part(&self.data.training)]));
        let held_out = log_z - mean(&energy.at(held_out));
        let (iteration, sure) = (stage.iteration, grid.is_sure());
        Likelihood { iteration, log_z, training, held_out, entropy, kl: held_out - entropy, sure }
    }

    /// The normalised log-density, in the data's units.
    pub fn log_density(&self, points: &[f64]) -> Vec<f64> {
        let (stage, scaling) = (self.shown(), &self.data.scaling);
        let log_z = stage.grid().log_z + scaling.log_area();
        stage.model.energy().at(&scaling.standardised(points)).into_iter().map(|f| f - log_z).collect()
    }
}
