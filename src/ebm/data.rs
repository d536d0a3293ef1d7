//! What a model learns from: a built-in set, two columns or a painting.

use super::noise;
use super::strokes::{CANVAS, Painting, Stroke};
use super::{DATASETS, Dataset, Scaling, Stream};
use crate::input::Input;
use crate::math::{mean, quantile, sorted, variance};
use crate::random::Random;
use crate::{Error, Result, limits, words};

const DEFAULT_POINTS: usize = 100_000;
/// The size of a held-out set that can be drawn, and the most that is taken from columns.
const HELD_OUT: usize = 20_000;
/// Columns with fewer rows need them all for the fit, so none is held out.
const ROWS_TO_SPARE: usize = 2_000;

pub enum Origin {
    BuiltIn(&'static Dataset),
    Columns,
    Painted(Painting),
}

pub struct Data {
    pub origin: Origin,
    pub scaling: Scaling,
    /// Both in random order, so that the first points are a fair sample. Of a painting they are
    /// draws for plots and likelihoods, which training does not use.
    pub training: Vec<f64>,
    pub held_out: Vec<f64>,
}

impl Data {
    /// Columns are standardised by `scaling` if there is one, and else by their means and sds.
    pub fn read(input: &Input, seed: u32, scaling: Option<Scaling>) -> Result<Data> {
        let given = |field| !input.get(field).is_missing();
        if ["dataset", "data", "strokes"].into_iter().filter(|field| given(field)).count() != 1 {
            return Err(Error::new("Training needs exactly one of `dataset`, `data` and `strokes`."));
        }
        if given("points") && !given("dataset") {
            return Err(Error::new(
                "`points` is the size of a built-in set, so it goes only with `dataset`.",
            ));
        }
        if given("data") {
            return Data::from_columns(input.get("data"), seed, scaling);
        }
        if scaling.is_some_and(|scaling| scaling != Scaling::NONE) {
            return Err(Error::new("A model that was fitted to `data` can only go on with `data`."));
        }
        let (origin, training, held_out) = if given("dataset") {
            let names: Vec<&str> = DATASETS.iter().map(|dataset| dataset.name).collect();
            let dataset = &DATASETS[input.get("dataset").choice("dataset", &names)?];
            let points = input.get("points").whole_or(DEFAULT_POINTS, "points", 2, limits::VECTOR_LENGTH)?;
            let draw = |count, stream: Stream| dataset.draw(count, &mut stream.of(seed));
            (Origin::BuiltIn(dataset), draw(points, Stream::Data), draw(HELD_OUT, Stream::HeldOut))
        } else {
            let mut painting = Painting::default();
            for (index, stroke) in
                input.get("strokes").items("strokes", "a list of strokes")?.iter().enumerate()
            {
                painting.add(Stroke::read(stroke, &format!("strokes[{}]", index + 1))?)?;
            }
            (Origin::Painted(painting), Vec::new(), Vec::new())
        };
        Ok(Data { origin, scaling: Scaling::NONE, training, held_out })
    }

    fn from_columns(input: &Input, seed: u32, scaling: Option<Scaling>) -> Result<Data> {
        input.allow_only("data", &["x", "y"])?;
        let (x, y) = (input.get("x").finite_numbers("data.x")?, input.get("y").finite_numbers("data.y")?);
        let count = |rows: usize| words::count(rows as u64);
        let rows = x.len();
        if rows != y.len() {
            let (x, y) = (count(rows), count(y.len()));
            return Err(Error::new(format!(
                "`data.x` and `data.y` must be equally long, but have {x} and {y} values."
            )));
        }
        if rows < 2 {
            let found = if rows == 0 { "no points" } else { "a single point" };
            return Err(Error::new(format!("`data` has {found}. A density needs at least two points.")));
        }
        if rows > limits::VECTOR_LENGTH {
            return Err(Error::new(format!(
                "`data` is past the limit of {} rows.",
                count(limits::VECTOR_LENGTH)
            )));
        }
        let (x_moments, y_moments) = (mean_and_sd(x, "data.x")?, mean_and_sd(y, "data.y")?);
        let scaling = scaling
            .unwrap_or(Scaling { centre: [x_moments.0, y_moments.0], scale: [x_moments.1, y_moments.1] });

        let mut points: Vec<[f64; 2]> = x.iter().zip(y).map(|(&x, &y)| [x, y]).collect();
        let mut random = Stream::Data.of(seed);
        (1..rows).rev().for_each(|last| points.swap(last, random.below(last + 1)));
        let mut training = scaling.standardised(points.as_flattened());
        let spare = if rows < ROWS_TO_SPARE { 0 } else { HELD_OUT.min(rows / 10) };
        let held_out = training.split_off(2 * (rows - spare));
        Ok(Data { origin: Origin::Columns, scaling, training, held_out })
    }

    /// Takes in the strokes that are due by `iteration`, and tells whether any was new.
    pub fn reach(&mut self, iteration: u64, seed: u32) -> bool {
        let Origin::Painted(painting) = &mut self.origin else { return false };
        let changed = painting.reach(iteration);
        if changed {
            self.training = painting.draw(HELD_OUT, &mut Stream::Data.of(seed));
            self.held_out = painting.draw(HELD_OUT, &mut Stream::HeldOut.of(seed));
        }
        changed
    }

    pub fn is_painted(&self) -> bool {
        matches!(self.origin, Origin::Painted(_))
    }

    /// Points drawn with replacement, each moved by normal noise with these sds.
    pub fn batch(&self, count: usize, jitter: [f64; 2], random: &mut Random) -> Vec<f64> {
        let mut points = match &self.origin {
            Origin::Painted(painting) => painting.draw(count, random),
            _ => {
                let rows = self.training.as_chunks::<2>().0;
                (0..count).flat_map(|_| rows[random.below(rows.len())]).collect()
            }
        };
        points.iter_mut().enumerate().for_each(|(at, x)| *x += noise(jitter[at % 2], random));
        points
    }

    /// The stretch of each axis that holds all the data.
    pub fn span(&self) -> [[f64; 2]; 2] {
        if self.is_painted() {
            return [[-CANVAS, CANVAS]; 2];
        }
        [0, 1].map(|axis| {
            let values = self.training.iter().chain(&self.held_out).skip(axis).step_by(2);
            values.fold([f64::MAX, f64::MIN], |[low, high], &x| [low.min(x), high.max(x)])
        })
    }

    /// The stretch of each axis that is worth plotting.
    pub fn window(&self) -> [[f64; 2]; 2] {
        if !matches!(self.origin, Origin::Columns) {
            return [[-CANVAS, CANVAS]; 2];
        }
        [0, 1].map(|axis| {
            let values = sorted(column(&self.training, axis));
            let [from, to] = [0.005, 0.995].map(|probability| quantile(&values, probability));
            let margin = (0.2 * (to - from)).max(0.1);
            [from - margin, to + margin]
        })
    }
}

#[inline(never)]
pub fn column(points: &[f64], axis: usize) -> Vec<f64> {
    points.iter().skip(axis).step_by(2).copied().collect()
}

fn mean_and_sd(values: &[f64], field: &str) -> Result<(f64, f64)> {
    if values.iter().all(|&value| value == values[0]) {
        return Err(Error::new(format!(
            "`{field}` is constant: every value is {}. Points on a line have no density in the plane, so choose a column that varies.",
            words::number(values[0])
        )));
    }
    let sd = variance(values).sqrt();
    if !(1e-100..1e100).contains(&sd) {
        let size = if sd < 1.0 { "small" } else { "large" };
        return Err(Error::new(format!(
            "The values of `{field}` are too {size} to work with. Change their units."
        )));
    }
    Ok((mean(values), sd))
}
