//! Reverse-mode differentiation, as a transformation that adds the gradient to the same graph.

use super::{Id, Node, Term};
use std::collections::HashMap;

/// The derivative of the single number `output` in each of `inputs`.
pub fn gradient<'g>(output: Term<'g>, inputs: &[Term<'g>]) -> Vec<Term<'g>> {
    let graph = output.graph;
    // A vector's adjoint may be a single number, which then stands for every element.
    let mut adjoints: HashMap<Id, Term> = HashMap::from([(output.id, graph.number(1.0))]);
    for id in graph.needed_for(&[output.id]).into_iter().rev() {
        let Some(&adjoint) = adjoints.get(&id) else { continue };
        for (operand, share) in shares(graph.term(id), adjoint) {
            adjoints.entry(operand).and_modify(|total| *total = *total + share).or_insert(share);
        }
    }
    inputs
        .iter()
        .map(|input| adjoints.get(&input.id).copied().unwrap_or(graph.number(0.0)).spread(input.length()))
        .collect()
}

/// What `result` adds to the adjoint of each operand.
fn shares<'g>(result: Term<'g>, adjoint: Term<'g>) -> Vec<(Id, Term<'g>)> {
    let term = |id| result.graph.term(id);
    match result.node() {
        Node::Constant(_) | Node::Input { .. } => Vec::new(),
        Node::Apply(op, ids) => {
            let operands: Vec<Term> = ids.into_iter().map(term).collect();
            let share = |(which, operand): (usize, &Term<'g>)| {
                let share = op.pull_back(which, &operands, result, adjoint)?;
                let repeated = operand.length() < result.length();
                Some((operand.id, if repeated { share.spread(result.length()).sum() } else { share }))
            };
            operands
                .iter()
                .enumerate()
                .filter(|(_, operand)| !operand.is_constant())
                .filter_map(share)
                .collect()
        }
        Node::Reduce(reduction, source) => vec![(source, reduction.pull_back(term(source), result, adjoint))],
        Node::Gather(source, indices) => vec![(source, adjoint.scatter(indices, term(source).length()))],
        Node::Scatter { sources, .. } => sources
            .into_iter()
            .filter(|(source, _)| !term(*source).is_constant())
            .map(|(source, indices)| {
                (source, if adjoint.length() == 1 { adjoint } else { adjoint.gather(indices) })
            })
            .collect(),
    }
}
