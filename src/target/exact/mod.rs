//! The exact answer for targets of one or two unknowns, by adaptive quadrature.
//!
//! Everything works on the log of the density. A narrow mode then shows from far away as a summit
//! to climb, and nothing underflows. In 2-D, each value of a marginal is itself an integral.

mod line;
mod marginal;
mod mesh;
mod panel;
mod plane;
mod table;

pub use marginal::Marginal;

use super::Target;
use crate::graph::{Compiler, Evaluator};
use crate::math::exp;
use crate::{Result, words};
use line::{Infinite, Integral, Reading};
use mesh::Mesh;

/// A larger estimated error, relative to the total mass, makes the answer unsure.
pub const CERTAINTY: f64 = 1e-4;
/// The arithmetic that one answer may take, in the units of `Program::cost`: under a second.
const WORK: usize = 1_000_000_000;
const MOST_EVALUATIONS: usize = 6_000_000;
const LOST: &str = "Quadrature could not find where this target's mass is.";

pub enum Exact {
    Found(Answer),
    /// The density does not integrate, for this reason.
    Improper(String),
    /// There is no answer, for this reason.
    Unknown(String),
}

pub struct Answer {
    /// The log of the normalising constant.
    pub log_mass: f64,
    pub marginals: Vec<Marginal>,
    /// Why the answer is only a best guess, if it is.
    pub doubt: Option<String>,
}

/// The log-density, with a cap on how often it is evaluated.
struct Budgeted {
    density: Box<dyn Evaluator>,
    remaining: usize,
}

impl Budgeted {
    fn evaluate(&mut self, points: &[f64], logs: &mut [f64]) -> Reading {
        self.remaining = self.remaining.saturating_sub(logs.len());
        if self.remaining == 0 {
            return Reading::Stop;
        }
        self.density.evaluate(points, logs, &mut []);
        Reading::Sharp
    }
}

impl Exact {
    /// Integrates `target.user_density(power)`, looking with special care near the points `hints`.
    pub fn of(target: &Target, power: f64, hints: &[Vec<f64>], compile: Compiler) -> Result<Exact> {
        if target.dimension() > 2 {
            return Ok(Exact::Unknown("Exact answers are for targets of one or two unknowns.".into()));
        }
        if let Some(model) = &target.trained {
            let answer = table::integrate(&mut *model.evaluator(power), &model.panels(power));
            return Ok(if answer.log_mass.is_finite() {
                Exact::Found(answer)
            } else {
                Exact::Unknown(LOST.into())
            });
        }
        let program = target.user_density(power, false);
        let remaining = MOST_EVALUATIONS.min(WORK / program.cost().max(1));
        let mut density = Budgeted { density: compile(program, 64)?, remaining };
        let mesh = |axis: usize| {
            let hinted = hints.iter().take(8).filter_map(|point| point.get(axis).copied());
            Mesh::new(target.unknowns()[axis].bounds, target.landmarks(axis), hinted)
        };
        let integrals = if target.dimension() == 1 {
            vec![line::integrate(
                &mut |points, logs| density.evaluate(points, logs),
                &mesh(0).subdivided(16),
                line::THOROUGH,
            )]
        } else {
            plane::integrate(&mut density, [mesh(0), mesh(1)])
        };
        Ok(Exact::judge(target, integrals))
    }

    /// `integrals` has the marginal of each unknown in turn, unless one proved infinite.
    fn judge(target: &Target, integrals: Vec<Integral>) -> Exact {
        let name = |axis: usize| &*target.unknowns()[axis].name;
        if let Some((axis, infinite)) = integrals
            .iter()
            .enumerate()
            .find_map(|(axis, integral)| Some((axis, integral.infinite.as_ref()?)))
        {
            let (axis, infinite) =
                if let Infinite::Slices(inner) = infinite { (1 - axis, &**inner) } else { (axis, infinite) };
            return Exact::Improper(match infinite {
                Infinite::Tail(end) => format!(
                    "it does not fall off fast enough as {} goes to {}",
                    name(axis),
                    words::number(*end)
                ),
                Infinite::Pole(at) => {
                    format!("it has infinite mass around {} = {}", name(axis), words::number(*at))
                }
                _ => format!("it grows without limit along {}", name(axis)),
            });
        }
        if integrals.iter().any(|integral| integral.stopped) {
            return Exact::Unknown("This target is too costly or too intricate to integrate here.".into());
        }
        if integrals.iter().any(|integral| !integral.log_mass.is_finite()) {
            return Exact::Unknown(LOST.into());
        }
        let log_mass = integrals[0].log_mass;
        let rounding = log_mass.abs() * f64::EPSILON;
        let doubt = if disagreement(&integrals) > CERTAINTY {
            Some("integrating over the two unknowns in either order gives different totals")
        } else if rounding > CERTAINTY {
            Some("log p is so large that rounding hides its shape")
        } else if integrals.iter().any(|integral| integral.relative_doubt() > CERTAINTY) {
            Some("some of the mass is in a spike, a ripple or a tail that quadrature cannot resolve")
        } else {
            None
        };
        let marginals = integrals.into_iter().map(Marginal::new).collect();
        Exact::Found(Answer {
            log_mass,
            marginals,
            doubt: doubt.map(|reason| format!("The exact curve may be wrong: {reason}.")),
        })
    }

    /// The answer, even if it is only a best guess.
    pub fn answer(&self) -> Option<&Answer> {
        match self {
            Exact::Found(answer) => Some(answer),
            _ => None,
        }
    }

    pub fn certain(&self) -> Option<&Answer> {
        self.answer().filter(|answer| answer.doubt.is_none())
    }
}

/// The relative difference between the totals of the first and the last marginal.
fn disagreement(integrals: &[Integral]) -> f64 {
    1.0 - exp(-(integrals[0].log_mass - integrals[integrals.len() - 1].log_mass).abs())
}
