//! The model by brute force: its mass in every cell of a grid gives log Z and exact draws.

use super::{Energy, Model};
use crate::random::Random;
use libm::{exp, log};

/// Cells are even in asinh(x / `CORE`): fine where standardised data lie, and wider in the tails.
const CORE: f64 = 2.0;
/// A row or column with less of the mass than this is empty.
const NEGLIGIBLE: f64 = 1e-9;
const SURVEY_CELLS: usize = 64;
const QUICK_CELLS: usize = 144;
const FULL_CELLS: [usize; 3] = [256, 512, 1024];
/// A grid is sure if leaving out every other row or column changes Z by less than this share. Its
/// own error is far smaller, since the midpoint rule converges very fast on a smooth density.
const SURE: f64 = 0.02;
/// The full grid is refined until that change is below this.
const FINE: f64 = 0.001;

/// A stretch of one axis, on the scale on which cells are even.
#[derive(Clone, Copy)]
pub struct Axis {
    from: f64,
    to: f64,
}

impl Axis {
    fn between(ends: [f64; 2]) -> Axis {
        let [from, to] = ends.map(|x| {
            let size = x.abs() / CORE;
            log(size + (size * size + 1.0).sqrt()).copysign(x)
        });
        Axis { from, to }
    }

    fn at(&self, share: f64) -> f64 {
        self.from + (self.to - self.from) * share
    }

    /// The point that lies this share of the way along.
    pub fn place(&self, share: f64) -> f64 {
        let grown = exp(self.at(share));
        CORE * (grown - 1.0 / grown) / 2.0
    }

    /// The derivative of [`Axis::place`].
    fn stretch(&self, share: f64) -> f64 {
        let grown = exp(self.at(share));
        (self.to - self.from) * CORE * (grown + 1.0 / grown) / 2.0
    }
}

pub struct Grid {
    axes: [Axis; 2],
    cells: usize,
    /// The share of the mass in each cell and those before it, in rows from the bottom up.
    below: Vec<f64>,
    /// The share of the mass in each column, and in each row.
    margins: [Vec<f64>; 2],
    /// The largest relative change in Z from leaving out every other row, column or diagonal.
    roughness: f64,
    pub log_z: f64,
}

impl Grid {
    /// Evaluates exp(`power` × f) at the point `offset` of the way across each cell.
    pub fn new(energy: &mut Energy, power: f64, axes: [Axis; 2], cells: usize, offset: [f64; 2]) -> Grid {
        let [columns, rows] = [0, 1].map(|axis| {
            let node = |at: usize| {
                let share = (at as f64 + offset[axis]) / cells as f64;
                (axes[axis].place(share), log(axes[axis].stretch(share) / cells as f64))
            };
            (0..cells).map(node).collect::<Vec<_>>()
        });
        let mut below = Vec::with_capacity(cells * cells);
        let mut points: Vec<f64> = columns.iter().flat_map(|&(x, _)| [x, 0.0]).collect();
        for &(y, log_height) in &rows {
            points.iter_mut().skip(1).step_by(2).for_each(|place| *place = y);
            let values = energy.at(&points).into_iter().zip(&columns);
            below.extend(values.map(|(f, (_, log_width))| power * f + log_width + log_height));
        }
        let highest =
            below.iter().fold(f64::MIN, |highest, &mass| if mass > highest { mass } else { highest });
        let (mut total, mut margins, mut quarters) = (0.0, [vec![0.0; cells], vec![0.0; cells]], [0.0; 4]);
        for (row, masses) in below.chunks_mut(cells).enumerate() {
            for (column, cell) in masses.iter_mut().enumerate() {
                let mass = if *cell > highest - 40.0 { exp(*cell - highest) } else { 0.0 };
                margins[0][column] += mass;
                margins[1][row] += mass;
                quarters[2 * (row % 2) + column % 2] += mass;
                total += mass;
                *cell = total;
            }
        }
        margins.iter_mut().chain([&mut below]).flatten().for_each(|mass| *mass /= total);
        let imbalance = |other: usize| (2.0 * (quarters[0] + quarters[other]) / total - 1.0).abs();
        let roughness = imbalance(1).max(imbalance(2)).max(imbalance(3));
        Grid { axes, cells, below, margins, roughness, log_z: highest + log(total) }
    }

    /// Covers the data and the normal term.
    pub fn first_axes(model: &Model) -> [Axis; 2] {
        [0, 1].map(|axis| {
            let ([from, to], mu, reach) = (model.span[axis], model.normal.mu[axis], 6.5 * model.normal.sigma);
            Axis::between([(from - 1.0).min(mu - reach), (to + 1.0).max(mu + reach)])
        })
    }

    /// Grows the window until its border is empty, and then trims what is empty and free of data.
    pub fn fitted_axes(model: &Model, power: f64) -> [Axis; 2] {
        let (mut energy, mut axes) = (model.energy(), Grid::first_axes(model));
        for _ in 0..24 {
            let survey = Grid::new(&mut energy, power, axes, SURVEY_CELLS, [0.5; 2]);
            if survey.is_enclosed(NEGLIGIBLE) {
                return [0, 1].map(|axis| survey.trimmed(axis, Axis::between(model.span[axis])));
            }
            for (axis, margin) in axes.iter_mut().zip(&survey.margins) {
                axis.from -= if margin[0] < NEGLIGIBLE { 0.0 } else { 0.5 };
                axis.to += if margin[SURVEY_CELLS - 1] < NEGLIGIBLE { 0.0 } else { 0.5 };
            }
        }
        axes
    }

    fn trimmed(&self, axis: usize, data: Axis) -> Axis {
        let occupied = |mass: &f64| *mass >= NEGLIGIBLE;
        let (first, last) =
            (self.margins[axis].iter().position(occupied), self.margins[axis].iter().rposition(occupied));
        let edge = |cell: f64| self.axes[axis].at(cell / self.cells as f64);
        Axis {
            from: edge(first.unwrap_or(0) as f64 - 1.0).min(data.from),
            to: edge(last.unwrap_or(self.cells) as f64 + 2.0).max(data.to),
        }
    }

    pub fn quick(model: &Model) -> Grid {
        Grid::new(&mut model.energy(), 1.0, Grid::fitted_axes(model, 1.0), QUICK_CELLS, [0.5; 2])
    }

    pub fn full(model: &Model) -> Grid {
        let (mut energy, axes) = (model.energy(), Grid::fitted_axes(model, 1.0));
        let mut with = |cells| Grid::new(&mut energy, 1.0, axes, cells, [0.5; 2]);
        let first = with(FULL_CELLS[0]);
        FULL_CELLS[1..]
            .iter()
            .fold(first, |grid, &cells| if grid.roughness < FINE { grid } else { with(cells) })
    }

    fn is_enclosed(&self, tolerance: f64) -> bool {
        self.margins.iter().all(|margin| margin[0] < tolerance && margin[self.cells - 1] < tolerance)
    }

    pub fn is_sure(&self) -> bool {
        self.roughness < SURE && self.is_enclosed(1e-6)
    }

    /// Picks cells by their mass, and in each the point `offset` of the way across, or else any point.
    pub fn draw(&self, count: usize, offset: Option<[f64; 2]>, random: &mut Random) -> Vec<f64> {
        let mut points = Vec::with_capacity(2 * count);
        for _ in 0..count {
            let uniform = random.uniform();
            let cell = self.below.partition_point(|&below| below <= uniform).min(self.below.len() - 1);
            for (axis, at) in [cell % self.cells, cell / self.cells].into_iter().enumerate() {
                let across = offset.map_or_else(|| random.uniform(), |offset| offset[axis]);
                points.push(self.axes[axis].place((at as f64 + across) / self.cells as f64));
            }
        }
        points
    }
}
