//! The logarithm of a product or sum of exponentials, taken without forming it, so that
//! `exp(-x^2/2)` still has a log-density and a gradient where it underflows.

use super::{Id, Node, Op, Reduction, Routine, Term};
use std::collections::HashMap;

/// A value written as `exp(exponent) * factor`. The factor carries the sign.
#[derive(Clone, Copy)]
struct Scaled<'g> {
    exponent: Term<'g>,
    factor: Term<'g>,
}

impl<'g> Scaled<'g> {
    fn plain(value: Term<'g>) -> Self {
        Scaled { exponent: value.graph.number(0.0), factor: value }
    }

    fn positive(exponent: Term<'g>) -> Self {
        Scaled { exponent, factor: exponent.graph.number(1.0) }
    }

    fn unless_zero(self, usual: Term<'g>, at_zero: Term<'g>) -> Term<'g> {
        let never_zero = self.factor.values().is_some_and(|weights| !weights.contains(&0.0));
        if never_zero { usual } else { self.factor.choose(usual, at_zero) }
    }

    /// The exponent, or −∞ where the value is zero, so that a vanished term never sets the scale.
    fn size(self) -> Term<'g> {
        self.unless_zero(self.exponent, self.exponent.graph.number(f64::NEG_INFINITY))
    }

    /// The factor that goes with another exponent, which is at least [`Scaled::size`].
    fn under(self, exponent: Term<'g>) -> Term<'g> {
        let gap = self.exponent - exponent;
        self.factor * self.unless_zero(gap, -(-gap).max(0.0)).exp()
    }
}

pub fn stable_log(value: Term) -> Term {
    let graph = value.graph;
    let mut scaled: HashMap<Id, Scaled> = HashMap::new();
    for id in rewritable(value) {
        if let Some(rewritten) = rewrite(graph.term(id), &scaled) {
            scaled.insert(id, rewritten);
        }
    }
    scaled
        .get(&value.id)
        .map_or_else(|| value.log(), |value| value.exponent + value.factor.log())
        .spread(value.length())
}

/// The nodes that reach `value` through products, sums and the like, operands first.
fn rewritable(value: Term) -> Vec<Id> {
    let mut found = std::collections::BTreeSet::new();
    let mut pending = vec![value.id];
    while let Some(id) = pending.pop() {
        if found.insert(id) {
            pending.extend(match value.graph.term(id).node() {
                Node::Apply(
                    Op::Add | Op::Subtract | Op::Multiply | Op::Divide | Op::Negate | Op::Abs | Op::Sqrt,
                    operands,
                ) => operands,
                Node::Apply(Op::Choose, operands) => operands[1..].to_vec(),
                Node::Apply(Op::Call(Routine::Power), operands) => vec![operands[0]],
                Node::Reduce(Reduction::Sum, source) => vec![source],
                _ => Vec::new(),
            });
        }
    }
    found.into_iter().collect()
}

/// `None` when the node holds no exponential, and so is best left as it is.
fn rewrite<'g>(value: Term<'g>, known: &HashMap<Id, Scaled<'g>>) -> Option<Scaled<'g>> {
    let term = |id| value.graph.term(id);
    let scaled = |id| known.get(&id).copied().unwrap_or_else(|| Scaled::plain(term(id)));
    let (op, ids) = match value.node() {
        Node::Apply(op, ids) => (op, ids),
        Node::Constant(_) => {
            let extreme = value
                .as_number()
                .filter(|number| number.is_normal() && !(1e-100..1e100).contains(&number.abs()));
            return extreme
                .map(|_| Scaled { exponent: value.map(Op::Abs).log(), factor: value.map(Op::Sign) });
        }
        Node::Reduce(Reduction::Sum, source) => {
            let terms = known.get(&source)?;
            let exponent = terms.size().reduce(Reduction::Max).map(Op::Shift);
            return Some(Scaled {
                exponent,
                factor: terms.under(exponent).spread(term(source).length()).sum(),
            });
        }
        _ => return None,
    };
    let (first, last) = (ids[0], ids[ids.len() - 1]);
    let (a, b) = (scaled(first), scaled(last));
    Some(match op {
        Op::Exp => Scaled::positive(term(first)),
        Op::InvLogit => Scaled::positive(-(-term(first)).softplus()),
        Op::Call(Routine::Cosh) => {
            Scaled::positive(term(first).log_add_exp(-term(first)) - std::f64::consts::LN_2)
        }
        Op::Call(Routine::Gamma) => {
            Scaled { exponent: term(first).call(Routine::LogGamma), factor: value.map(Op::Sign) }
        }
        Op::Call(Routine::Power) => {
            // A base of 0 stays in the factor, where 0^0 and 0^2 come out right.
            let (power, size) = (term(last), a.factor.choose(a.factor.map(Op::Abs), 1.0));
            Scaled { exponent: power * (a.exponent + size.log()), factor: a.factor.map(Op::Sign).pow(power) }
        }
        _ if ids.iter().all(|id| !known.contains_key(id)) => return None,
        Op::Negate | Op::Abs => Scaled { factor: a.factor.map(op), ..a },
        Op::Sqrt => Scaled { exponent: 0.5 * a.exponent, factor: a.factor.map(op) },
        Op::Multiply => Scaled { exponent: a.exponent + b.exponent, factor: a.factor * b.factor },
        Op::Divide => Scaled { exponent: a.exponent - b.exponent, factor: a.factor / b.factor },
        Op::Add | Op::Subtract => {
            let exponent = a.size().max(b.size()).map(Op::Shift);
            Scaled { exponent, factor: Term::apply(op, &[a.under(exponent), b.under(exponent)]) }
        }
        Op::Choose => {
            let (condition, yes) = (term(first), scaled(ids[1]));
            Scaled {
                exponent: condition.choose(yes.exponent, b.exponent),
                factor: condition.choose(yes.factor, b.factor),
            }
        }
        _ => return None,
    })
}
