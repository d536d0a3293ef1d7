//! Rewrites applied as the graph is built: constant folding, identities and small powers.

use super::{Node, Op, Routine, Term};

/// Whole powers up to this one become multiplications.
const LARGEST_UNROLLED_POWER: f64 = 16.0;

/// A cheaper term with the same value, which may be a single number where a vector is due.
pub fn simpler<'g>(op: Op, operands: &[Term<'g>], length: usize) -> Option<Term<'g>> {
    let (a, last) = (operands[0], operands[operands.len() - 1]);
    if operands.iter().all(|operand| operand.is_constant()) {
        let columns: Vec<Vec<f64>> = operands.iter().filter_map(|operand| operand.values()).collect();
        let element = |at: usize| {
            op.compute(std::array::from_fn(|operand| {
                columns.get(operand).map_or(0.0, |values| values[at.min(values.len() - 1)])
            }))
        };
        // Gamma(200) overflows, but left as an operation it still has a logarithm.
        let scales =
            matches!(op, Op::Multiply | Op::Divide | Op::Exp | Op::Call(Routine::Power | Routine::Gamma));
        if scales
            && length == 1
            && columns.iter().all(|values| values[0].is_normal())
            && matches!(element(0).abs(), 0.0 | f64::INFINITY)
        {
            return None;
        }
        return Some(a.graph.constant(&(0..length).map(element).collect::<Vec<_>>()));
    }
    Some(match (op, a.as_number(), last.as_number()) {
        (Op::Add, Some(0.0), _) | (Op::Multiply, Some(1.0), _) => last,
        (Op::Add | Op::Subtract, _, Some(0.0)) | (Op::Multiply | Op::Divide, _, Some(1.0)) => a,
        (Op::Multiply, Some(-1.0), _) => -last,
        (Op::Divide, _, Some(divisor)) if is_power_of_two(divisor) => a * (1.0 / divisor),
        (Op::Choose, Some(condition), _) => operands[if condition == 0.0 { 2 } else { 1 }],
        (Op::Gate, Some(gate), _) if gate != 0.0 => last,
        (Op::Call(Routine::Power), _, Some(exponent)) => power(a, exponent)?,
        (Op::Negate, ..) => match a.node() {
            Node::Apply(Op::Negate, inner) => a.graph.term(inner[0]),
            _ => return None,
        },
        _ => return None,
    })
}

fn is_power_of_two(value: f64) -> bool {
    value.is_normal() && value.to_bits() << 12 == 0
}

fn power(base: Term, exponent: f64) -> Option<Term> {
    Some(match exponent {
        0.0 => base.graph.number(1.0),
        0.5 => base.map(Op::Sqrt),
        1.0 => base,
        _ if exponent.fract() != 0.0 || exponent.abs() > LARGEST_UNROLLED_POWER => return None,
        _ if exponent < 0.0 => 1.0 / power(base, -exponent)?,
        _ if exponent % 2.0 == 0.0 => power(base, exponent / 2.0)?.square(),
        _ => power(base, exponent - 1.0)? * base,
    })
}
