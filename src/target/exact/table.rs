//! Quadrature in two dimensions on a fixed table of nodes, for a network.
//!
//! Its single-precision rounding would send adaptive quadrature after detail that is not there.

use super::line::Integral;
use super::panel::{Panel, cleaned, node};
use super::{Answer, CERTAINTY, Marginal};
use crate::graph::Evaluator;
use crate::math::log_add_exp;
use libm::{exp, log};

/// Panels along each axis, tried in turn until two answers agree.
const PANELS: [usize; 3] = [64, 128, 256];
/// The gap between two answers is the coarser one's error. Halving the panels divides that by at least four.
const ALLOWED: f64 = 3.0 * CERTAINTY;
const BOOLE: [f64; 5] = [7.0 / 90.0, 32.0 / 90.0, 12.0 / 90.0, 32.0 / 90.0, 7.0 / 90.0];

/// `edges` cuts each axis into a given number of panels, which cover the mass.
pub fn integrate(density: &mut dyn Evaluator, edges: &dyn Fn(usize) -> [Vec<f64>; 2]) -> Answer {
    let mut answer = on_table(density, &edges(PANELS[0]));
    for &panels in &PANELS[1..] {
        let edges = edges(panels);
        let coarse = std::mem::replace(&mut answer, on_table(density, &edges));
        let agrees = |axis: usize| {
            let gap = |&x: &f64| (coarse.marginals[axis].cdf(x) - answer.marginals[axis].cdf(x)).abs();
            edges[axis].iter().map(gap).all(|gap| gap < ALLOWED)
        };
        if (coarse.log_mass - answer.log_mass).abs() < ALLOWED && agrees(0) && agrees(1) {
            return answer;
        }
    }
    let doubt = "The exact curve may be wrong: the model has detail finer than the grid.";
    Answer { doubt: Some(doubt.into()), ..answer }
}

/// Each node's place and weight under Boole's rule.
#[inline(never)]
fn nodes(edges: &[f64]) -> Vec<(f64, f64)> {
    let mut nodes = vec![(edges[0], 0.0)];
    for (panel, ends) in edges.windows(2).enumerate() {
        let width = ends[1] - ends[0];
        nodes[4 * panel].1 += width * BOOLE[0];
        nodes.extend((1..5).map(|at| (node(ends[0], ends[1], at), width * BOOLE[at])));
    }
    nodes
}

fn on_table(density: &mut dyn Evaluator, edges: &[Vec<f64>; 2]) -> Answer {
    let nodes = edges.each_ref().map(|edges| nodes(edges));
    let size = nodes[0].len();
    let mut logs = vec![0.0; size * size];
    for (row, &(y, _)) in logs.chunks_mut(size).zip(&nodes[1]) {
        density.evaluate(&nodes[0].iter().flat_map(|&(x, _)| [x, y]).collect::<Vec<_>>(), row, &mut []);
    }
    let highest = logs.iter().copied().map(cleaned).fold(f64::MIN, f64::max);
    let mut sums = [vec![0.0; size], vec![0.0; size]];
    for (at, &value) in logs.iter().enumerate() {
        let (column, row, height) = (at % size, at / size, exp(cleaned(value) - highest));
        sums[0][column] += height * nodes[1][row].1;
        sums[1][row] += height * nodes[0][column].1;
    }
    let integrals = [0, 1].map(|axis| {
        let panel = |(index, ends): (usize, &[f64])| {
            let logs = std::array::from_fn(|at| highest + log(sums[axis][4 * index + at]));
            Panel::new(ends[0], ends[1], logs, [false; 2])
        };
        let panels: Vec<Panel> = edges[axis].windows(2).enumerate().map(panel).collect();
        let log_mass = panels.iter().map(|panel| panel.log_mass).fold(f64::NEG_INFINITY, log_add_exp);
        Integral { panels, log_mass, log_doubt: f64::NEG_INFINITY, infinite: None, stopped: false }
    });
    Answer { log_mass: integrals[0].log_mass, marginals: integrals.map(Marginal::new).into(), doubt: None }
}
