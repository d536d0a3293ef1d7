//! The part of a graph that computes chosen outputs, ready for a back end.

use super::{Id, Node, Term};
use crate::Result;

pub struct Program {
    /// Each node that the outputs need, with its length. `None` for the others.
    pub(super) nodes: Vec<Option<(Node, usize)>>,
    /// The nodes whose values, end to end, fill one row of each output.
    pub(crate) outputs: [Vec<Id>; 2],
    /// The number of coordinates in a point.
    pub dimension: usize,
    /// Whether SIMD lanes run over elements, which decides the order of sums. See [`super::rows`].
    pub over_rows: bool,
    /// Times that it is run on each point, with each of the first outputs replacing the input in its columns.
    /// It is 1 if lanes run over elements.
    pub repeats: usize,
}

impl Program {
    /// There are two outputs so that a value can come with its gradient. The second may be empty.
    pub fn new(dimension: usize, first: &[Term], second: &[Term]) -> Program {
        let graph = first[0].graph;
        let outputs = [first, second].map(|terms| terms.iter().map(|term| term.id).collect::<Vec<_>>());
        let mut nodes = Vec::new();
        for id in graph.needed_for(&outputs.concat()) {
            nodes.resize(id, None);
            nodes.push(Some((graph.term(id).node(), graph.term(id).length())));
        }
        Program { nodes, outputs, dimension, over_rows: false, repeats: 1 }
    }

    pub(super) fn steps(&self) -> impl Iterator<Item = (Id, &Node, usize)> {
        self.nodes
            .iter()
            .enumerate()
            .filter_map(|(id, step)| step.as_ref().map(|(node, length)| (id, node, *length)))
    }

    pub(super) fn node(&self, id: Id) -> &Node {
        &self.nodes[id].as_ref().expect("operands are part of the program").0
    }

    pub(super) fn length(&self, id: Id) -> usize {
        self.nodes[id].as_ref().map_or(0, |(_, length)| *length)
    }

    /// The numbers that each output has per point.
    pub fn widths(&self) -> [usize; 2] {
        self.outputs.each_ref().map(|ids| ids.iter().map(|&id| self.length(id)).sum())
    }

    /// Roughly the arithmetic operations per point.
    pub fn cost(&self) -> usize {
        let weight = |node: &Node| match node {
            Node::Constant(_) => 0,
            Node::Apply(op, _) => op.cost(),
            _ => 1,
        };
        self.steps().map(|(_, node, length)| weight(node) * length).sum()
    }
}

pub trait Evaluator {
    /// Fills one row of each output for each row of `points`.
    fn evaluate(&mut self, points: &[f64], first: &mut [f64], second: &mut [f64]);
}

/// A back end. `batch` is the number of points it can expect at a time, and only affects speed.
pub type Compiler = fn(Program, batch: usize) -> Result<Box<dyn Evaluator>>;
