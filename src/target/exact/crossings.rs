//! Finds where a line crosses the borders of the target's support.

use super::mesh::{Mesh, middle};
use super::panel::node;
use crate::Result;
use crate::graph::{Compiler, Evaluator, Program};
use crate::math::{sorted, square};

const BISECTIONS: usize = 36;

/// The points on a line parallel to an axis. `fixed` is the other coordinate, if there is one.
#[derive(Clone, Copy)]
pub struct Line {
    pub axis: usize,
    pub fixed: Option<f64>,
}

impl Line {
    pub fn fill(self, places: &[f64], points: &mut Vec<f64>) {
        points.clear();
        match self.fixed {
            None => points.extend(places),
            Some(fixed) if self.axis == 0 => points.extend(places.iter().flat_map(|&place| [place, fixed])),
            Some(fixed) => points.extend(places.iter().flat_map(|&place| [fixed, place])),
        }
    }
}

pub struct Borders {
    functions: Box<dyn Evaluator>,
    count: usize,
    points: Vec<f64>,
    /// Points evaluated, for the caller to charge to its budget.
    pub spent: usize,
}

impl Borders {
    pub fn new(program: Program, compile: Compiler) -> Result<Borders> {
        Ok(Borders {
            count: program.widths()[0],
            functions: compile(program, 64)?,
            points: Vec::new(),
            spent: 0,
        })
    }

    /// A row of all the functions for each place.
    fn at(&mut self, line: Line, places: &[f64]) -> Vec<f64> {
        let mut values = vec![0.0; places.len() * self.count];
        line.fill(places, &mut self.points);
        self.functions.evaluate(&self.points, &mut values, &mut []);
        self.spent += places.len();
        values
    }

    /// The places at which some function changes sign.
    pub fn crossings(&mut self, line: Line, mesh: &Mesh) -> Vec<f64> {
        let count = self.count;
        let nodes =
            mesh.edges.array_windows().flat_map(|&[from, to]| (0..4).map(move |index| node(from, to, index)));
        let mut places: Vec<f64> = nodes.chain(mesh.edges.last().copied()).collect();
        let mut values = self.at(line, &places);

        // A function can dip through zero and back between two nodes, so look where it turns, too.
        let turn = |at: usize| {
            turning_point([0, 1, 2].map(|next| (places[at / count + next], values[at + next * count])))
        };
        let turns: Vec<f64> = (0..values.len() - 2 * count).filter_map(turn).collect();
        if !turns.is_empty() {
            places = sorted([places, turns].concat());
            values = self.at(line, &places);
        }

        // Each bracket has a function, a place where it is negative and one where it is positive.
        let mut brackets: Vec<(usize, [f64; 2])> = Vec::new();
        for at in (0..values.len() - count).filter(|&at| values[at] * values[at + count] < 0.0) {
            let (here, next) = (places[at / count], places[at / count + 1]);
            brackets.push((at % count, if values[at] < 0.0 { [here, next] } else { [next, here] }));
        }
        let mut middles = Vec::new();
        for _ in 0..if brackets.is_empty() { 0 } else { BISECTIONS } {
            middles.clear();
            middles.extend(brackets.iter().map(|(_, [a, b])| middle(a.min(*b), a.max(*b))));
            for (((function, ends), row), &place) in
                brackets.iter_mut().zip(self.at(line, &middles).chunks(count)).zip(&middles)
            {
                ends[usize::from(row[*function] >= 0.0)] = place;
            }
        }
        middles
    }
}

/// The vertex of the parabola through three points, if they come towards zero and turn back.
fn turning_point([(x0, y0), (x1, y1), (x2, y2)]: [(f64, f64); 3]) -> Option<f64> {
    let (left, right) = ((x1 - x0) * (y1 - y2), (x1 - x2) * (y1 - y0));
    let vertex = x1 - ((x1 - x0) * left - (x1 - x2) * right) / (2.0 * (left - right));
    (y0 * y1 > square(y1) && y2 * y1 >= square(y1) && x0 < vertex && vertex < x2).then_some(vertex)
}
