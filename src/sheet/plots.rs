//! A formula as a curve, a landscape, a path or a histogram.

use super::{Formula, Program};
use crate::diagnostics::{Counts, Histogram};
use crate::graph::Evaluator;
use crate::plot::{Cells, Landscape};
use crate::{Error, Result};

/// A formula as a function of its `over` names.
struct Function {
    arguments: usize,
    seed: u32,
    program: Program,
    inputs: Vec<Vec<f64>>,
    failure: Option<Error>,
}

impl Function {
    fn at(&mut self, point: &[f64], length: usize) -> Result<&[f64]> {
        for (input, &value) in self.inputs.iter_mut().zip(point) {
            input[0] = value;
        }
        match self.program.run(&self.inputs, self.seed)? {
            value if value.len() == length => Ok(value),
            value => {
                Err(Error::new(format!("Its value has length {}, but {length} is needed here.", value.len())))
            }
        }
    }
}

impl Evaluator for Function {
    fn evaluate(&mut self, points: &[f64], values: &mut [f64], _: &mut [f64]) {
        for (point, value) in points.chunks(self.arguments).zip(values) {
            match self.at(point, 1) {
                Ok(found) => *value = found[0],
                Err(error) => return self.failure = Some(error),
            }
        }
    }
}

impl Formula {
    fn function(&self, arguments: usize) -> Result<Function> {
        if self.over != arguments || arguments == 0 {
            return Err(Error::new(format!(
                "This needs {} named axes, but has {}.",
                arguments.max(1),
                self.over
            )));
        }
        Ok(Function {
            arguments,
            seed: self.seed,
            program: self.compile()?,
            inputs: self.inputs.clone(),
            failure: None,
        })
    }

    /// At evenly spaced points, both ends included.
    pub fn curve(&self, [from, to]: [f64; 2], points: usize) -> Result<Vec<f64>> {
        let mut function = self.function(1)?;
        let place = |at: usize| from + (to - from) * at as f64 / (points.max(2) - 1) as f64;
        (0..points).map(|at| Ok(function.at(&[place(at)], 1)?[0])).collect()
    }

    /// The value is taken as a log-density, so the landscape is deepest where it is greatest.
    pub fn landscape(&self, cells: &Cells) -> Result<Landscape> {
        let mut function = self.function(2)?;
        let landscape = cells.landscape(&mut function);
        function.failure.map_or(Ok(landscape), Err)
    }

    /// The start and each iterate, one after another. The value is the next point.
    pub fn path(&self, start: &[f64], steps: usize) -> Result<Vec<f64>> {
        let (mut function, mut path) = (self.function(start.len())?, start.to_vec());
        // Each step has random numbers of its own.
        for step in 0..steps {
            function.seed = self.seed.wrapping_mul(1 << 16).wrapping_add(step as u32);
            let next = function.at(&path[step * start.len()..], start.len())?;
            path.extend_from_slice(next);
        }
        Ok(path)
    }

    /// The value is a vector of draws.
    pub fn histogram(&self, range: [f64; 2]) -> Result<Histogram> {
        let mut counts = Counts::new(range);
        counts.add(self.value()?.iter(), 1.0);
        Ok(counts.histogram())
    }
}
