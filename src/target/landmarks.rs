//! Reads from a formula where its mass may hide. A narrow mode at 100 is invisible to any scan,
//! but the formula that has one nearly always holds `x - 100`, whose zero gives it away.

use crate::graph::{Id, Node, Op, Term};
use std::collections::HashMap;

/// Longer vectors are data, whose values say little about the posterior.
const LONGEST_VECTOR: usize = 128;

/// `slope * x + intercept`, or `None` for anything else.
type Line = Option<(f64, f64)>;

/// The zeros of all sub-expressions that are linear in one coordinate and free of the others.
pub fn along(logp: Term, coordinate: usize) -> Vec<f64> {
    let mut lines: HashMap<Id, Vec<Line>> = HashMap::new();
    let mut zeros = Vec::new();
    for id in logp.graph.needed_for(&[logp.id]) {
        let (node, length) = (logp.graph.term(id).node(), logp.graph.term(id).length());
        if length > LONGEST_VECTOR {
            continue;
        }
        let element = |source: Id, at: usize| lines.get(&source).and_then(|lines| lines[at % lines.len()]);
        let mut line_at = |at: usize| -> Line {
            match &node {
                Node::Constant(bits) => Some((0.0, f64::from_bits(bits[at]))),
                Node::Input { start, .. } => (start + at == coordinate).then_some((1.0, 0.0)),
                Node::Gather(source, indices) => element(*source, indices[at] as usize),
                Node::Scatter { sources, .. } => sources.iter().find_map(|(source, indices)| {
                    element(*source, indices.iter().position(|&index| index as usize == at)?)
                }),
                Node::Reduce(..) => None,
                Node::Apply(op, operands) => {
                    let (a, b) = (element(operands[0], at)?, element(operands[operands.len() - 1], at)?);
                    let (line, zero_of) = combine(*op, a, b);
                    zeros.extend(zero_of.or(line).map(|(slope, intercept)| -intercept / slope));
                    line
                }
            }
        };
        let found = (0..length).map(&mut line_at).collect();
        lines.insert(id, found);
    }
    zeros.retain(|zero| zero.is_finite());
    zeros
}

/// The result as a line, and another line whose zero matters.
fn combine(op: Op, a: (f64, f64), b: (f64, f64)) -> (Line, Line) {
    let difference = (a.0 - b.0, a.1 - b.1);
    let line = match op {
        Op::Add => (a.0 + b.0, a.1 + b.1),
        Op::Subtract => difference,
        Op::Negate => (-a.0, -a.1),
        Op::Multiply if a.0 == 0.0 || b.0 == 0.0 => (a.0 * b.1 + b.0 * a.1, a.1 * b.1),
        Op::Divide if b.0 == 0.0 => (a.0 / b.1, a.1 / b.1),
        Op::Less | Op::LessOrEqual | Op::Max => return (None, Some(difference)),
        _ => return (None, None),
    };
    (Some(line), None)
}
