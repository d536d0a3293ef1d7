//! Painted data. A stroke is a density, so every batch is fresh and there is nothing to memorise.

use super::noise;
use crate::input::Input;
use crate::math::square;
use crate::random::Random;
use crate::{Error, Result, limits, words};

/// The canvas reaches this far from the origin.
pub const CANVAS: f64 = 3.0;
/// A stroke may run off the canvas, but only so far.
const FURTHEST: f64 = 10.0;
const WIDTHS: [f64; 2] = [0.01, 3.0];

#[derive(Clone)]
pub struct Stroke {
    /// The sd of its blur.
    width: f64,
    points: Vec<f64>,
    /// The iteration at which it joins the data.
    pub at: u64,
}

impl Stroke {
    pub fn read(input: &Input, field: &str) -> Result<Stroke> {
        input.allow_only(field, &["width", "points", "at"])?;
        let width = input.get("width").between(&format!("{field}.width"), WIDTHS)?;
        let name = format!("{field}.points");
        let points = input.get("points").points(&name)?;
        if points.is_empty() {
            return Err(Error::new(format!("`{name}` needs at least one point.")));
        }
        for &x in points {
            Input::Number(x).between(&format!("{name}[…]"), [-FURTHEST, FURTHEST])?;
        }
        let at = input.get("at").whole_or(0, &format!("{field}.at"), 0, limits::ITERATIONS)? as u64;
        Ok(Stroke { width, points: points.to_vec(), at })
    }

    pub fn written(&self) -> Input {
        Input::fields(vec![
            ("width", Input::Number(self.width)),
            ("points", Input::Numbers(self.points.clone())),
            ("at", Input::Number(self.at as f64)),
        ])
    }
}

struct Segment {
    ends: [f64; 4],
    width: f64,
    /// The mass of this segment and those before it.
    below: f64,
}

#[derive(Default)]
pub struct Painting {
    pub strokes: Vec<Stroke>,
    /// Of the strokes that have joined.
    segments: Vec<Segment>,
    joined: usize,
}

impl Painting {
    pub fn add(&mut self, stroke: Stroke) -> Result<()> {
        let values: usize = self.strokes.iter().chain([&stroke]).map(|stroke| stroke.points.len()).sum();
        if self.strokes.len() == limits::STROKES || values > 2 * limits::PAINTED_POINTS {
            let [strokes, points] =
                [limits::STROKES, limits::PAINTED_POINTS].map(|most| words::count(most as u64));
            return Err(Error::new(format!(
                "A painting is limited to {strokes} strokes and {points} points in all."
            )));
        }
        self.strokes.push(stroke);
        Ok(())
    }

    /// Takes in the strokes that are due by `iteration`, and tells whether any was new.
    pub fn reach(&mut self, iteration: u64) -> bool {
        let due = || self.strokes.iter().filter(|stroke| stroke.at <= iteration);
        if due().count() == self.joined {
            return false;
        }
        self.joined = due().count();
        self.segments.clear();
        let mut below = 0.0;
        for &Stroke { width, ref points, .. } in due() {
            let mut pieces: Vec<[f64; 4]> = points.array_windows().step_by(2).copied().collect();
            let length_of = |[x, y, to_x, to_y]: [f64; 4]| (square(to_x - x) + square(to_y - y)).sqrt();
            let length: f64 = pieces.iter().copied().map(length_of).sum();
            if length == 0.0 {
                pieces = vec![[points[0], points[1], points[0], points[1]]];
            }
            // As with ink, the mass goes by area: a dot and a long stroke are equally dense in the middle.
            let mass = width * (length + std::f64::consts::TAU.sqrt() * width);
            for ends in pieces {
                below += if length == 0.0 { mass } else { mass * (length_of(ends) / length) };
                self.segments.push(Segment { ends, width, below });
            }
        }
        true
    }

    /// Nothing while the canvas is blank.
    pub fn draw(&self, count: usize, random: &mut Random) -> Vec<f64> {
        let Some((last, others)) = self.segments.split_last() else { return Vec::new() };
        let point = |_| {
            let mass = last.below * random.uniform();
            let Segment { ends, width, .. } =
                self.segments[others.partition_point(|segment| segment.below <= mass)];
            let along = random.uniform();
            [0, 1].map(|axis| ends[axis] + along * (ends[axis + 2] - ends[axis]) + noise(width, random))
        };
        (0..count).flat_map(point).collect()
    }
}
