//! The targets and starts from which single steps are compared.
//!
//! Some starts lie far out in the tails. A step from there is mostly drift, which magnifies a small error in it,
//! such as a missing jitter in a step size.

use super::ground::{Ground, Known};
use super::inputs::rounded;
use super::mover::Mover;
use super::pace::{Pace, best_rung, scale_at};
use super::question::{Question, Setting};
use super::shapes::{Shape, Shaped};
use super::typed::{Typed, heights};
use super::work::{BUDGET, Tried, Work};
use crate::input::Input;
use crate::math::column_medians;
use crate::run::{Experiment, Run, Source};
use crate::sampler::{Settings, Style};
use crate::target::exact::Exact;

/// How many times further from the centre each start is than a draw.
const STRETCHES: [f64; 4] = [1.0, 1.0, 4.0, 16.0];
/// The log-density at a start is at most this far below a draw's, so that code may safely take its exponential.
const DEEPEST: f64 = 150.0;
const SHAPES: [Shape; 7] = [
    Shape::Normal,
    Shape::Normal,
    Shape::Skewed,
    Shape::Bent,
    Shape::Uneven,
    Shape::Heavy,
    Shape::Correlated,
];
/// Rungs from the scale that suits the reference.
const OFFSETS: [i32; 5] = [0, 1, 3, 0, -1];
const POOL: usize = 32;

/// Holds typical points of a typed target, from round to round.
#[derive(Default)]
pub struct Starts(Vec<f64>);

/// A target, and starts on it.
type Site = (Box<dyn Ground>, Vec<Vec<f64>>);

/// A short run of NUTS finds them. An improper target has none, so there they are scattered.
fn typical_points(
    question: &Question,
    setting: &Setting,
    typed: &mut Typed,
    work: &mut Work,
) -> Tried<Vec<f64>> {
    let mut given = setting.given.clone();
    given
        .sliders
        .retain(|name, _| setting.target.description.sliders.iter().any(|slider| slider.name == *name));
    let experiment = Experiment {
        target: Source::Text(question.target.unwrap_or_default().into()),
        given,
        settings: Settings::read(&Input::fields(vec![("kind", Input::Text("nuts".into()))]))?,
        chains: 4,
        warmup: 100,
        seed: question.seed,
        start: None,
    };
    let (mut run, price) = (Run::compiled_by(question.compile, &experiment)?, typed.price() + 200.0);
    let mut points = Vec::new();
    if matches!(*run.exact, Exact::Improper(_)) {
        let mut random = work.random();
        points.extend((0..8 * POOL * typed.dimension()).map(|_| random.normal()));
    } else {
        for steps in [100].into_iter().chain([3; POOL / 4 - 1]) {
            run.step_within(steps, (0.03 * BUDGET / price) as u64)?;
            points.extend(typed.positions(run.positions()));
        }
        work.charge(run.evaluations() as f64 * price)?;
    }
    let rows = points.chunks(typed.dimension()).zip(heights(typed, &points));
    let possible: Vec<f64> =
        rows.filter(|(_, logp)| logp.is_finite()).flat_map(|(row, _)| row).copied().collect();
    Ok(if possible.is_empty() { typed.positions(run.positions()) } else { possible })
}

impl Starts {
    pub fn at(
        &mut self,
        question: &Question,
        round: usize,
        setting: &Setting,
        reference: &mut Mover,
        work: &mut Work,
    ) -> Tried<Site> {
        let dimension = setting.target.dimension();
        let (mut ground, pool): (Box<dyn Ground>, _) = if question.target.is_some() {
            let mut typed = Typed::new(&setting.target, question.compile)?;
            // In two dimensions, each run begins with a costly quadrature.
            if self.0.is_empty() || dimension != 2 && round < 6 && question.varies_target(&setting.values) {
                self.0 = typical_points(question, setting, &mut typed, work)?;
            }
            (Box::new(typed), self.0.clone())
        } else {
            let shape = Some(SHAPES[round % SHAPES.len()])
                .filter(|shape| shape.fits(dimension))
                .unwrap_or(Shape::Normal);
            let mut unit = Shaped { shape, dimension, scale: 1.0 };
            let price = Pace::of(reference, &mut unit, [1, 1], work)?.price;
            let best = best_rung(reference, unit, 4.0 * price, work)?.0;
            let rung =
                if round < 2 && (-4..=1).contains(&best) { 0 } else { best + OFFSETS[round % OFFSETS.len()] };
            let mut shaped = unit.scaled(scale_at(rung));
            let pool =
                shaped.draw(POOL, work)?.iter().map(|&value| rounded(value, shaped.scale / 10.0)).collect();
            (Box::new(shaped), pool)
        };
        let (centre, mut random) = (column_medians(pool.chunks(dimension)), work.random());
        let mut starts = Vec::new();
        for mut stretch in STRETCHES {
            let draw = &pool[random.below(pool.len() / dimension) * dimension..][..dimension];
            let level = heights(&mut *ground, draw)[0];
            // Far out on a log or logit scale, two ways of writing one draw round differently.
            if setting.target.is_bounded() || question.style == Style::ByName {
                stretch = stretch.min(2.0);
            }
            let stretched = |stretch: f64| {
                draw.iter()
                    .zip(&centre)
                    .map(|(value, centre)| value + (stretch - 1.0) * (value - centre))
                    .collect()
            };
            let mut start: Vec<f64> = stretched(stretch);
            while stretch > 1.0
                && !(level - DEEPEST..f64::INFINITY).contains(&heights(&mut *ground, &start)[0])
            {
                stretch /= 2.0;
                start = stretched(stretch);
            }
            starts.extend(level.is_finite().then_some(start));
        }
        Ok((ground, starts))
    }
}
