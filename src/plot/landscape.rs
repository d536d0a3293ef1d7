//! The energy of a 2-D target over a window, with its contours and its gradient field.

use super::contours::segments;
use crate::graph::Evaluator;
use crate::{Error, Result, Run};
use libm::exp;

/// The energies of a normal's ellipses at 1, 2, … 5 sds.
const CONTOUR_LEVELS: [f32; 5] = [0.5, 2.0, 4.5, 8.0, 12.5];

pub struct Landscape {
    /// −log p at the centre of each cell, less its lowest value in the window. Rows run from the
    /// bottom up. It is +∞ where the density is zero or undefined.
    pub energy: Vec<f32>,
    pub levels: Vec<f32>,
    /// Line segments x₁, y₁, x₂, y₂, as shares of the window's width and height.
    pub contours: Vec<f32>,
}

/// The centres of a grid's cells, as rows of points.
fn grid(window: &[[f64; 2]], cells: &[usize]) -> Vec<f64> {
    let centre = |axis: usize, at: usize| {
        window[axis][0] + (window[axis][1] - window[axis][0]) * (at as f64 + 0.5) / cells[axis] as f64
    };
    let columns: Vec<f64> = (0..cells[0]).map(|at| centre(0, at)).collect();
    if window.len() == 1 {
        return columns;
    }
    (0..cells[1]).map(|row| centre(1, row)).flat_map(|y| columns.iter().flat_map(move |&x| [x, y])).collect()
}

impl Landscape {
    /// Replaces each energy and level by the density over its highest value in the window.
    pub fn into_density(mut self) -> Landscape {
        for value in self.energy.iter_mut().chain(&mut self.levels) {
            *value = exp(-f64::from(*value)) as f32;
        }
        self
    }
}

/// A window on the plane, cut into columns and rows.
pub struct Cells {
    pub window: [[f64; 2]; 2],
    pub counts: [usize; 2],
}

/// Also fills `gradients`, unless that is empty.
fn evaluate(
    density: &mut dyn Evaluator,
    points: &[f64],
    dimension: usize,
    gradients: &mut [f64],
) -> Vec<f64> {
    let mut logp = vec![0.0; points.len() / dimension];
    density.evaluate(points, &mut logp, gradients);
    logp
}

impl Cells {
    pub fn landscape(&self, density: &mut dyn Evaluator) -> Landscape {
        let logp = evaluate(density, &grid(&self.window, &self.counts), 2, &mut []);
        let highest = logp
            .iter()
            .filter(|logp| logp.is_finite())
            .fold(f64::MIN, |highest, &logp| if logp > highest { logp } else { highest });
        let energy: Vec<f32> = logp
            .iter()
            .map(|&logp| if logp.is_finite() { (highest - logp) as f32 } else { f32::INFINITY })
            .collect();
        Landscape {
            contours: segments(&energy, self.counts, &CONTOUR_LEVELS),
            levels: CONTOUR_LEVELS.to_vec(),
            energy,
        }
    }

    /// Rows of x, y, ∂/∂x and ∂/∂y of the log-density, at the centres of the cells.
    pub fn gradient_field(&self, density: &mut dyn Evaluator) -> Vec<f64> {
        let points = grid(&self.window, &self.counts);
        let mut gradients = vec![0.0; points.len()];
        let logp = evaluate(density, &points, 2, &mut gradients);
        let rows = points.chunks(2).zip(gradients.chunks(2)).zip(logp);
        rows.filter(|((_, slope), logp)| (logp + slope[0] + slope[1]).is_finite())
            .flat_map(|((at, slope), _)| [at[0], at[1], slope[0], slope[1]])
            .collect()
    }
}

impl Run {
    fn surface(&self, with_gradient: bool) -> Result<Box<dyn Evaluator>> {
        if self.target.dimension() != 2 {
            return Err(Error::new("Only a target of two unknowns has a landscape."));
        }
        self.user_evaluator(with_gradient)
    }

    pub fn landscape(&self, window: [[f64; 2]; 2], counts: [usize; 2]) -> Result<Landscape> {
        Ok(Cells { window, counts }.landscape(&mut *self.surface(false)?))
    }

    pub fn gradient_field(&self, window: [[f64; 2]; 2], counts: [usize; 2]) -> Result<Vec<f64>> {
        Ok(Cells { window, counts }.gradient_field(&mut *self.surface(true)?))
    }

    /// Whether the formula gives NaN in the plot's first window, as a negative `density` does.
    pub fn is_partly_undefined(&self) -> Result<bool> {
        let dimension = self.target.dimension();
        if dimension > 2 {
            return Ok(false);
        }
        let inside = |axis: usize| {
            let ([from, to], bounds) = (self.window(axis), self.target.unknowns()[axis].bounds);
            [from.max(bounds.low), to.min(bounds.high)]
        };
        let window: Vec<[f64; 2]> = (0..dimension).map(inside).collect();
        let logp = evaluate(&mut *self.user_evaluator(false)?, &grid(&window, &[32, 32]), dimension, &mut []);
        Ok(logp.iter().any(|logp| logp.is_nan()))
    }
}
