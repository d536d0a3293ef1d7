//! Tells from one iteration's numbers whether training has blown up, and what to change if so.

use super::settings::{Method, Settings};
use crate::math::{mean, square};
use crate::words::{count, number};

/// Mean f at the samples and at the data agree at a maximum of the likelihood. A model is good
/// while they are within the first of these, and lost beyond the second.
const GAPS: [f64; 2] = [5.0, 100.0];
/// No useful weight or standardised coordinate is this large, and below it nothing overflows.
pub const HUGE: f64 = 1e6;

#[derive(Clone, Copy, PartialEq)]
pub enum Failure {
    Chains,
    Weights,
    Gap(f64),
}

pub fn are_moderate(mut values: impl Iterator<Item = f64>) -> bool {
    values.all(|value| value.abs() < HUGE)
}

/// Whether the model is good, given f at a batch of data and at its own samples.
pub fn judge(
    settings: &Settings,
    batch: &[f64],
    at_data: &[f64],
    at_samples: &[f64],
) -> Result<bool, Failure> {
    let gap = (mean(at_samples) - mean(at_data)).abs();
    // A narrow normal term opens a gap before any training.
    let head_start =
        batch.chunks(2).map(|point| settings.normal.energy(point)).sum::<f64>() / at_data.len() as f64;
    if gap < GAPS[1] + 2.0 * head_start { Ok(gap < GAPS[0] + head_start) } else { Err(Failure::Gap(gap)) }
}

impl Failure {
    pub fn message(self, settings: &Settings, failed: u64, kept: u64) -> String {
        let cause = match self {
            Failure::Chains => "the Langevin chains flew off towards infinity".into(),
            Failure::Gap(gap) if gap.is_finite() => {
                format!(
                    "the mean of f at the data and at the model's samples came to differ by {}",
                    number(gap)
                )
            }
            _ => "the weights grew without limit".into(),
        };
        let (rate, step, limit) =
            (number(settings.rate), number(settings.step), 4.0 * square(settings.normal.sigma));
        let advice = match settings.method {
            Method::Jumps | Method::Grid => format!("Lower the learning rate from {rate}."),
            _ if settings.step >= limit => format!(
                "The normal term alone is unstable for ε ≥ 4σ² = {}, so lower the Langevin step from {step}.",
                number(limit)
            ),
            _ => format!(
                "Lower the learning rate from {rate} or the Langevin step from {step}, or raise the penalty from {}.",
                number(settings.penalty)
            ),
        };
        format!(
            "Training blew up in iteration {}: {cause}. The last good model, from iteration {}, is kept. {advice}",
            count(failed),
            count(kept)
        )
    }
}
