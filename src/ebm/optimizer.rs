//! Gradient descent and Adam (Kingma and Ba, 2015), with decoupled weight decay.

use super::settings::Settings;

const MOMENTUM: f32 = 0.9;
const SQUARE_MOMENTUM: f32 = 0.99;
/// Adam's first steps have full length whatever the gradient, so its rate rises over this many.
const WARMUP: f64 = 20.0;

pub struct Optimizer {
    /// Running means of each weight's gradient and of its square.
    moments: Vec<[f32; 2]>,
    /// The share of each running mean that is still its start at zero.
    unfilled: [f64; 2],
    updates: f64,
}

impl Optimizer {
    pub fn new(weights: usize) -> Optimizer {
        Optimizer { moments: vec![[0.0; 2]; weights], unfilled: [1.0; 2], updates: 0.0 }
    }

    /// Moves `weights` against `gradient`.
    pub fn update(&mut self, settings: &Settings, rate: f64, weights: &mut [f32], gradient: &[f32]) {
        self.updates += 1.0;
        let rate = if settings.adam { rate * (self.updates / WARMUP).min(1.0) } else { rate } as f32;
        // Decay would only slow the sine features, whose frequencies are not a matter of size.
        let spared = if settings.shape.sine { 3 * settings.shape.width } else { 0 };
        let kept = 1.0 - rate * settings.decay as f32;
        weights[spared..].iter_mut().for_each(|weight| *weight *= kept);
        if !settings.adam {
            weights.iter_mut().zip(gradient).for_each(|(weight, slope)| *weight -= rate * slope);
            return;
        }
        self.unfilled =
            [self.unfilled[0] * f64::from(MOMENTUM), self.unfilled[1] * f64::from(SQUARE_MOMENTUM)];
        let [mean_scale, square_scale] = self.unfilled.map(|unfilled| (1.0 / (1.0 - unfilled)) as f32);
        for ((weight, [mean, square]), &slope) in weights.iter_mut().zip(&mut self.moments).zip(gradient) {
            *mean += (1.0 - MOMENTUM) * (slope - *mean);
            *square += (1.0 - SQUARE_MOMENTUM) * (slope * slope - *square);
            *weight -= rate * mean_scale * *mean / ((square_scale * *square).sqrt() + 1e-6);
        }
    }
}
