//! The table of operations: what each computes, and its derivatives.

use super::Term;
use crate::math::elementary::{digamma, exp, inv_logit, log, log_add_exp, log_gamma, log1p, max, wave};
use crate::math::lanes::{Lanes, Routine};
use std::f64::consts::{FRAC_2_SQRT_PI, LN_10};

/// Operations that work element by element. Comparisons give 1 or 0.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Op {
    Add,
    Subtract,
    Multiply,
    Divide,
    Negate,
    Abs,
    Sign,
    Floor,
    Sqrt,
    Exp,
    Log,
    Log1p,
    InvLogit,
    LogAddExp,
    Max,
    Less,
    LessOrEqual,
    Equal,
    /// The second operand where the first is not zero, and the third elsewhere.
    Choose,
    /// Zero where the first operand is, and the second elsewhere. Only gradients use it.
    Gate,
    /// Its operand if that is finite, and else 0, with no gradient. It is for a shift that cancels out.
    Shift,
    /// log Γ for long sums. It is several times quicker than the routine, and less exact near its zeros.
    Stirling,
    Call(Routine),
}

impl Op {
    /// Operands beyond the operation's own are ignored.
    #[inline(always)]
    pub(crate) fn compute<T: Lanes>(self, [a, b, c]: [T; 3]) -> T {
        let zero = || a.number(0.0);
        let indicator = |mask| T::choose(mask, a.number(1.0), zero());
        match self {
            Op::Add => a + b,
            Op::Subtract => a - b,
            Op::Multiply => a * b,
            Op::Divide => a / b,
            Op::Negate => -a,
            Op::Abs => a.abs(),
            Op::Sign => {
                T::choose(zero().less(a), a.number(1.0), T::choose(a.less(zero()), a.number(-1.0), a))
            }
            Op::Floor => a.floor(),
            Op::Sqrt => a.sqrt(),
            Op::Exp => exp(a),
            Op::Log => log(a),
            Op::Log1p => log1p(a),
            Op::InvLogit => inv_logit(a),
            Op::LogAddExp => log_add_exp(a, b),
            Op::Max => max(a, b),
            Op::Less => indicator(a.less(b)),
            Op::LessOrEqual => indicator(a.at_most(b)),
            Op::Equal => indicator(a.equals(b)),
            Op::Choose => T::choose(a.equals(zero()), c, b),
            Op::Shift => T::choose(a.abs().less(a.number(f64::INFINITY)), a, zero()),
            Op::Gate => T::choose(a.equals(zero()), zero(), b),
            Op::Call(routine @ (Routine::Sin | Routine::Cos)) => wave(a, routine),
            Op::Stirling => log_gamma(a),
            Op::Call(Routine::Digamma) => digamma(a),
            Op::Call(routine) => a.call(routine, b),
        }
    }

    /// Roughly the additions that take as long.
    pub fn cost(self) -> usize {
        match self {
            Op::Call(_) | Op::Stirling => 60,
            Op::Exp | Op::Log | Op::Log1p | Op::InvLogit | Op::LogAddExp => 20,
            _ => 1,
        }
    }

    pub(super) fn is_slow(self) -> bool {
        self == Op::Divide || self.cost() > 1
    }

    /// `adjoint` times the derivative of `result` in operand number `which`, unless that is zero.
    pub(super) fn pull_back<'g>(
        self,
        which: usize,
        operands: &[Term<'g>],
        result: Term<'g>,
        adjoint: Term<'g>,
    ) -> Option<Term<'g>> {
        let (a, b) = (operands[0], operands[operands.len().min(2) - 1]);
        let product = match (self, which) {
            (Op::Shift | Op::Sign | Op::Floor | Op::Less | Op::LessOrEqual | Op::Equal, _)
            | (Op::Choose, 0) => {
                return None;
            }
            (Op::Gate | Op::Call(Routine::Digamma), _) => {
                unreachable!("gradients are not differentiated again")
            }
            (Op::Add, _) | (Op::Subtract, 0) => return Some(adjoint),
            (Op::Subtract | Op::Negate, _) => return Some(-adjoint),
            (Op::Choose, 1) => return Some(a.choose(adjoint, 0.0)),
            (Op::Choose, _) => return Some(a.choose(0.0, adjoint)),
            (Op::Max, 0) => return Some(a.less(b).choose(0.0, adjoint)),
            (Op::Max, _) => return Some(a.less(b).choose(adjoint, 0.0)),
            (Op::Multiply, _) => {
                let other = operands[1 - which];
                if other.as_number().is_some_and(f64::is_finite) {
                    return Some(adjoint * other);
                }
                adjoint * other
            }
            (Op::Divide, 0) => adjoint / b,
            (Op::Divide, _) => -(adjoint / b) * result,
            (Op::Abs, _) => adjoint * a.map(Op::Sign),
            (Op::Sqrt, _) => 0.5 * adjoint / result,
            (Op::Exp, _) => adjoint * result,
            (Op::Log, _) => adjoint / a,
            (Op::Log1p, _) => adjoint / (1.0 + a),
            (Op::InvLogit, _) => adjoint * result * (-a).map(Op::InvLogit),
            (Op::LogAddExp, _) => adjoint * (operands[which] - operands[1 - which]).map(Op::InvLogit),
            (Op::Call(Routine::Power), 0) => adjoint * b * a.pow(b - 1.0),
            (Op::Call(Routine::Power), _) => adjoint * result.choose(result * a.log(), 0.0),
            (Op::Call(Routine::Atan2), 0) => adjoint * b / (a.square() + b.square()),
            (Op::Call(Routine::Atan2), _) => -adjoint * a / (a.square() + b.square()),
            (Op::Call(Routine::Expm1), _) => adjoint * a.exp(),
            (Op::Call(Routine::Log10), _) => adjoint / (a * LN_10),
            (Op::Call(Routine::Sin), _) => adjoint * a.call(Routine::Cos),
            (Op::Call(Routine::Cos), _) => -adjoint * a.call(Routine::Sin),
            (Op::Call(Routine::Tan), _) => adjoint * (1.0 + result.square()),
            (Op::Call(Routine::Atan), _) => adjoint / (1.0 + a.square()),
            (Op::Call(Routine::Sinh), _) => adjoint * a.call(Routine::Cosh),
            (Op::Call(Routine::Cosh), _) => adjoint * a.call(Routine::Sinh),
            (Op::Call(Routine::Tanh), _) => adjoint / a.call(Routine::Cosh).square(),
            (Op::Call(Routine::Erf), _) => adjoint * FRAC_2_SQRT_PI * (-a.square()).exp(),
            (Op::Call(Routine::Gamma), _) => adjoint * result * a.call(Routine::Digamma),
            (Op::Call(Routine::LogGamma) | Op::Stirling, _) => adjoint * a.call(Routine::Digamma),
        };
        // A branch that is not taken has adjoint 0, and must not bring in 0 × NaN.
        Some(Term::apply(Op::Gate, &[adjoint, product]))
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Reduction {
    Sum,
    Max,
}

impl Reduction {
    pub(super) fn identity(self) -> f64 {
        match self {
            Reduction::Sum => 0.0,
            Reduction::Max => f64::NEG_INFINITY,
        }
    }

    pub(super) fn combine<T: Lanes>(self, so_far: T, next: T) -> T {
        match self {
            Reduction::Sum => so_far + next,
            Reduction::Max => max(so_far, next),
        }
    }

    pub(crate) fn over(self, values: impl IntoIterator<Item = f64>) -> f64 {
        values.into_iter().fold(self.identity(), |so_far, next| self.combine(so_far, next))
    }

    pub(super) fn pull_back<'g>(self, source: Term<'g>, result: Term<'g>, adjoint: Term<'g>) -> Term<'g> {
        match self {
            Reduction::Sum => adjoint,
            Reduction::Max => {
                let largest = source.equals(result);
                largest.choose(adjoint / largest.sum(), 0.0)
            }
        }
    }
}
