//! Maximum likelihood by stochastic gradients: ∇ℓ = E_data[∇f] − E_model[∇f].

use super::data::{Data, Origin};
use super::grid::Grid;
use super::health::{self, Failure, Health};
use super::optimizer::Optimizer;
use super::options::SETTINGS;
use super::own_loss::OwnLoss;
use super::samples::Samples;
use super::settings::Settings;
use super::snapshots::Snapshots;
use super::strokes::Stroke;
use super::{Energy, Model, Stream};
use crate::input::Input;
use crate::random::Random;
use crate::{Error, Result, limits, words};
use std::cell::OnceCell;

const FIELDS: [&str; 9] =
    ["dataset", "data", "strokes", "points", "recipe", "seed", "resume", "code", "loss"];
/// A new stroke turns the rate and the averaging back to this age, so that it is learnt as fast as the first.
const AGE_AFTER_STROKE: f64 = 50.0;

#[derive(Debug, serde::Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
pub struct TrainingProgress {
    /// Of the latest model. After a blow-up it goes back to the last good one.
    pub iteration: u64,
    /// The iteration of the model that is shown.
    pub shown: u64,
    /// The current ε. NaN for the grid.
    pub step: f64,
    /// The current learning rate.
    pub rate: f64,
    /// The share of MALA's or a student's steps that moved in the last iteration, or else NaN.
    pub acceptance: f64,
    pub jump_acceptance: f64,
    /// Why training has stopped and what to change, if it blew up.
    pub stopped: Option<String>,
}

/// A model with its iteration, and its full grid once that has been needed.
pub(super) struct Stage {
    pub iteration: u64,
    pub model: Model,
    grid: OnceCell<Grid>,
}

impl Stage {
    fn new(iteration: u64, model: Model) -> Stage {
        Stage { iteration, model, grid: OnceCell::new() }
    }

    pub fn grid(&self) -> &Grid {
        self.grid.get_or_init(|| Grid::full(&self.model))
    }
}

pub struct Trainer {
    given: Input,
    pub(super) settings: Settings,
    pub(super) seed: u32,
    pub(super) data: Data,
    /// The true log-density at the first held-out points, as far as it has been needed.
    pub(super) truth: Vec<f64>,
    /// For `sample`.
    pub(super) draws: Random,
    batches: Random,
    samples: Samples,
    own_loss: Option<OwnLoss>,
    optimizer: Optimizer,
    /// The weights that the optimiser moves, and their f. The latest model may be an average of them.
    weights: Vec<f32>,
    energy: Energy,
    /// Updates so far, as the rate's schedule and the averaging count them.
    age: f64,
    latest: Stage,
    health: Health,
    last_good: (u64, Vec<f32>),
    snapshots: Snapshots,
    past: Option<Stage>,
    /// The iteration that failed, and the message.
    stopped: Option<(u64, String)>,
    /// The error in a student's step that stopped training, if that is what did.
    pub fault: Option<Error>,
}

impl Trainer {
    pub fn new(input: &Input) -> Result<Trainer> {
        let fields: Vec<&str> =
            FIELDS.into_iter().chain(SETTINGS.iter().map(|setting| setting.name)).collect();
        input.allow_only("training", &fields)?;
        let seed = input.get("seed").whole_or(1, "seed", 0, u32::MAX as usize)? as u32;
        let resume = input.get("resume");
        resume.allow_only("resume", &["iteration", "model"])?;
        let iteration =
            resume.get("iteration").whole_or(0, "resume.iteration", 0, limits::ITERATIONS)? as u64;
        let resumed = (!resume.is_missing()).then(|| Model::read(resume.get("model"))).transpose()?;

        let mut data = Data::read(input, seed, resumed.as_ref().map(|model| model.scaling))?;
        data.reach(iteration, seed);
        let settings = Settings::read(input, resume.get("model"), &data)?;
        let Settings { shape, normal, .. } = settings;
        let weights = match resumed {
            Some(model) if (model.shape, model.normal) == (shape, normal) => model.weights,
            Some(_) => {
                return Err(Error::new(
                    "A resumed model keeps its own width, depth, activation, sine, mu and sigma.",
                ));
            }
            None => shape.first_weights(settings.frequency, &mut Stream::Weights.of(seed)),
        };
        let model =
            Model { shape, weights: weights.clone(), normal, scaling: data.scaling, span: data.span() };
        Ok(Trainer {
            given: input.clone(),
            truth: Vec::new(),
            draws: Stream::Draws.of(seed),
            batches: Stream::Batches.of(seed),
            samples: Samples::new(&settings, &model, !resume.is_missing(), seed)?,
            own_loss: settings.loss.as_ref().map(|loss| OwnLoss::new(loss, &settings)).transpose()?,
            fault: None,
            optimizer: Optimizer::new(weights.len()),
            energy: model.energy(),
            age: iteration as f64,
            latest: Stage::new(iteration, model),
            health: Health::default(),
            last_good: (iteration, weights.clone()),
            snapshots: Snapshots::new(iteration, &weights),
            past: None,
            stopped: None,
            settings,
            seed,
            data,
            weights,
        })
    }

    /// Does nothing once training has stopped.
    pub fn step(&mut self, iterations: u64) {
        for _ in 0..iterations {
            if self.stopped.is_some() {
                return;
            }
            self.latest.grid.take();
            // On a blank canvas time passes, so that later strokes still come due.
            if !self.data.training.is_empty()
                && let Err(failure) = self.update()
            {
                return self.stop(failure);
            }
            self.latest.iteration += 1;
            self.snapshots.offer(self.latest.iteration, &self.latest.model.weights);
            self.take_in_strokes();
        }
    }

    fn update(&mut self) -> std::result::Result<(), Failure> {
        let settings = &self.settings;
        let batch = self.data.batch(settings.batch, settings.jitter, &mut self.batches);
        self.samples.renew(settings, &mut self.energy, &batch).map_err(Failure::Code)?;
        if !health::are_moderate(self.samples.points().iter().copied()) {
            return Err(Failure::Chains);
        }

        // The loss is mean f(samples) − mean f(data), plus the penalty times each one's mean f².
        let points = [&batch, self.samples.points()].concat();
        let mut values = Vec::with_capacity(settings.batch + settings.chains);
        let own_slopes = self.own_loss.as_mut().map(|loss| loss.slopes(&self.energy.at(&points)));
        let gradient = self.energy.weight_gradient(&points, |index, f| {
            values.push(f);
            let (sign, count) =
                if index < settings.batch { (-1.0, settings.batch) } else { (1.0, settings.chains) };
            own_slopes
                .as_ref()
                .map_or((sign + 2.0 * settings.penalty * f) / count as f64, |slopes| slopes[index])
        });
        if self.health.judge(settings, &points, &values)? {
            self.last_good = (self.latest.iteration, self.latest.model.weights.clone());
        }

        self.optimizer.update(settings, self.rate(), &mut self.weights, &gradient);
        if !health::are_moderate(self.weights.iter().map(|&weight| weight.into())) {
            return Err(Failure::Weights);
        }
        self.energy.network.set_weights(&self.weights);
        self.age += 1.0;
        // This averages over about the last tenth of the run.
        let share = if settings.average { 9.0 / (self.age + 8.0) } else { 1.0 } as f32;
        for (mean, weight) in self.latest.model.weights.iter_mut().zip(&self.weights) {
            *mean = (1.0 - share) * *mean + share * weight;
        }
        Ok(())
    }

    fn rate(&self) -> f64 {
        let Settings { rate, halving, .. } = self.settings;
        if halving > 0.0 { rate / (1.0 + self.age / halving) } else { rate }
    }

    fn stop(&mut self, failure: Failure) {
        let failed = self.latest.iteration + 1;
        (self.latest.iteration, self.latest.model.weights) = self.last_good.clone();
        self.snapshots.drop_after(self.latest.iteration);
        let is_reversed = self.own_loss.as_ref().is_some_and(|loss| loss.is_reversed);
        self.stopped =
            Some((failed, failure.message(&self.settings, is_reversed, failed, self.latest.iteration)));
        if let Failure::Code(error) = failure {
            self.fault = Some(error);
        }
    }

    fn take_in_strokes(&mut self) {
        if self.data.reach(self.clock(), self.seed) {
            self.age = self.age.min(AGE_AFTER_STROKE);
            self.health.allow_for_new_data();
        }
    }

    /// Unlike the latest model's iteration, this never goes back.
    fn clock(&self) -> u64 {
        self.stopped.as_ref().map_or(self.latest.iteration, |(failed, _)| *failed)
    }

    /// Adds a stroke to the painting from the current iteration on.
    pub fn paint(&mut self, stroke: &Input) -> Result<()> {
        let now = self.clock();
        let Origin::Painted(painting) = &mut self.data.origin else {
            return Err(Error::new("Only a trainer that was made with `strokes` can be painted on."));
        };
        stroke.allow_only("stroke", &["width", "points"])?;
        let mut stroke = Stroke::read(stroke, "stroke")?;
        stroke.at = now;
        painting.add(stroke)?;
        self.take_in_strokes();
        Ok(())
    }

    /// What replays this training, bit for bit.
    pub fn settings(&self) -> Input {
        let mut settings = self.given.clone();
        if let Origin::Painted(painting) = &self.data.origin {
            settings.set("strokes", Input::List(painting.strokes.iter().map(Stroke::written).collect()));
        }
        settings
    }

    /// Every setting's value, whether it was given or comes from the recipe or the data.
    pub fn resolved(&self) -> &Input {
        &self.settings.resolved
    }

    pub fn progress(&self) -> TrainingProgress {
        TrainingProgress {
            iteration: self.latest.iteration,
            shown: self.shown().iteration,
            step: self.samples.epsilon,
            rate: self.rate(),
            acceptance: self.samples.acceptance[0],
            jump_acceptance: self.samples.acceptance[1],
            stopped: self.stopped.as_ref().map(|(_, message)| message.clone()),
        }
    }

    /// The iterations that can be shown, in order. The last is the latest.
    pub fn snapshots(&self) -> Vec<u64> {
        let latest = self.latest.iteration;
        self.snapshots.iterations().filter(|&iteration| iteration < latest).chain([latest]).collect()
    }

    /// Points every question about the model at a snapshot, or with `None` at the latest model again.
    pub fn show(&mut self, iteration: Option<u64>) -> Result<()> {
        let Some(iteration) = iteration else {
            self.past = None;
            return Ok(());
        };
        if self.past.as_ref().is_some_and(|past| past.iteration == iteration) {
            return Ok(());
        }
        let latest = (iteration == self.latest.iteration).then_some(&self.latest.model.weights[..]);
        let weights = latest.or(self.snapshots.get(iteration)).ok_or_else(|| {
            let iteration = words::count(iteration);
            Error::new(format!(
                "There is no snapshot of iteration {iteration}. `snapshots()` lists those there are."
            ))
        })?;
        self.past = Some(Stage::new(iteration, Model { weights: weights.to_vec(), ..self.latest.model }));
        Ok(())
    }

    pub(super) fn shown(&self) -> &Stage {
        self.past.as_ref().unwrap_or(&self.latest)
    }

    /// The model that is shown.
    pub fn model(&self) -> &Model {
        &self.shown().model
    }

    /// A fair sample of up to `most` training points.
    pub fn data(&self, most: usize) -> Vec<f64> {
        self.data.scaling.restored(&self.data.training[..self.data.training.len().min(2 * most)])
    }

    /// The model's samples in the latest iteration.
    pub fn chains(&self) -> Vec<f64> {
        self.data.scaling.restored(self.samples.points())
    }

    /// The stretch of each axis that is worth plotting.
    pub fn window(&self) -> [[f64; 2]; 2] {
        let window = self.data.window();
        [0, 1].map(|axis| window[axis].map(|end| self.data.scaling.along(axis, end)))
    }
}
