//! The native back end: it computes each node in turn, for a block of points at a time.

use super::{Evaluator, Node, Program};
use crate::Result;

/// Caps a block's values, so that they stay in cache.
const BLOCK_VALUES: usize = 16_384;

struct Interpreter {
    program: Program,
    block: usize,
    /// For each node, element `i` at point `p` of the block is at `i * block + p`.
    values: Vec<Vec<f64>>,
}

/// A [`super::Compiler`].
pub fn interpret(program: Program, batch: usize) -> Result<Box<dyn Evaluator>> {
    let elements: usize = program.steps().map(|(.., length)| length).sum();
    let block = (BLOCK_VALUES / elements).min(batch).clamp(1, 32);
    let mut values = vec![Vec::new(); program.nodes.len()];
    for (id, node, length) in program.steps() {
        values[id] = match node {
            Node::Constant(bits) => {
                bits.iter().flat_map(|&bits| std::iter::repeat_n(f64::from_bits(bits), block)).collect()
            }
            _ => vec![0.0; length * block],
        };
    }
    Ok(Box::new(Interpreter { program, block, values }))
}

impl Interpreter {
    fn compute(&mut self, points: &[f64]) {
        let (block, dimension) = (self.block, self.program.dimension);
        let count = points.len() / dimension;
        for (id, node, length) in self.program.steps() {
            let (earlier, rest) = self.values.split_at_mut(id);
            let element = |source: usize, at: usize| {
                let values: &[f64] = &earlier[source];
                &values[if values.len() == block { 0 } else { at * block }..][..count]
            };
            if let Node::Scatter { sources, .. } = node {
                rest[0].fill(0.0);
                for (source, indices) in sources {
                    for (at, &index) in indices.iter().enumerate() {
                        let totals = rest[0][index as usize * block..].iter_mut();
                        totals.zip(element(*source, at)).for_each(|(total, value)| *total += value);
                    }
                }
            }
            for at in 0..length {
                let results = rest[0][at * block..][..count].iter_mut().enumerate();
                match node {
                    Node::Constant(_) | Node::Scatter { .. } => break,
                    Node::Input { start, .. } => {
                        results.for_each(|(p, result)| *result = points[p * dimension + start + at])
                    }
                    Node::Apply(op, operands) => {
                        let [a, b, c] =
                            std::array::from_fn(|which| element(operands[which.min(operands.len() - 1)], at));
                        results.for_each(|(p, result)| *result = op.compute([a[p], b[p], c[p]]));
                    }
                    Node::Reduce(reduction, source) => results.for_each(|(p, result)| {
                        let values = earlier[*source].iter().skip(p).step_by(block).copied();
                        *result = if self.program.over_rows {
                            super::rows::reduce(*reduction, values)
                        } else {
                            reduction.over(values)
                        }
                    }),
                    Node::Gather(source, indices) => results
                        .zip(element(*source, indices[at] as usize))
                        .for_each(|((_, result), value)| *result = *value),
                }
            }
        }
    }
}

impl Evaluator for Interpreter {
    fn evaluate(&mut self, points: &[f64], first: &mut [f64], second: &mut [f64]) {
        self.once(points, first, second);
        if self.program.repeats > 1 {
            let (mut points, [width, _]) = (points.to_vec(), self.program.widths());
            for _ in 1..self.program.repeats {
                let rows = points.chunks_mut(self.program.dimension).zip(first.chunks(width));
                rows.for_each(|(point, result)| point[..width].copy_from_slice(result));
                self.once(&points, first, second);
            }
        }
    }
}

impl Interpreter {
    fn once(&mut self, points: &[f64], first: &mut [f64], second: &mut [f64]) {
        let mut outputs = [first.iter_mut(), second.iter_mut()];
        for points in points.chunks(self.block * self.program.dimension) {
            self.compute(points);
            for point in 0..points.len() / self.program.dimension {
                for (ids, output) in self.program.outputs.iter().zip(&mut outputs) {
                    let row = ids.iter().flat_map(|&id| self.values[id][point..].iter().step_by(self.block));
                    row.zip(output).for_each(|(value, slot)| *slot = *value);
                }
            }
        }
    }
}
