//! The distributions' normalised log-densities and draws, with Stan's names and parameters.

use super::builtins::{check_count, same_length};
use super::draws;
use crate::graph::{Op, Routine, Term};
use crate::math::elementary::inv_logit;
use crate::random::Random;
use crate::{Error, Result, math, words};
use Domain::*;
use std::f64::consts::{PI, TAU};

#[derive(Clone, Copy, PartialEq)]
enum Domain {
    Real,
    Positive,
    NonNegative,
    Unit,
    Count,
    Binary,
}

impl Domain {
    fn holds(self, x: Term) -> Term {
        match self {
            Real => x.graph.number(1.0),
            Positive => x.greater(0.0),
            NonNegative => x.at_least(0.0),
            Unit => x.at_least(0.0) * x.at_most(1.0),
            Count => x.at_least(0.0) * x.equals(x.map(Op::Floor)),
            Binary => x.equals(0.0) + x.equals(1.0),
        }
    }

    fn in_words(self) -> &'static str {
        match self {
            Real => "a number",
            Positive => "positive",
            NonNegative => "0 or more",
            Unit => "from 0 to 1",
            Count => "a whole number, 0 or more",
            Binary => "0 or 1",
        }
    }
}

pub struct Distribution {
    name: &'static str,
    support: Domain,
    parameters: &'static [(&'static str, Domain)],
    /// Need only be right for valid parameters.
    draw: fn(&mut Random, &[f64]) -> f64,
    /// Need only be right on the support, for valid parameters.
    formula: for<'g> fn(Term<'g>, &[Term<'g>]) -> Term<'g>,
}

const LOCATION_SCALE: &[(&str, Domain)] = &[("location", Real), ("scale", Positive)];

const DISTRIBUTIONS: &[Distribution] = &[
    Distribution {
        name: "normal",
        support: Real,
        parameters: &[("mean", Real), ("sd", Positive)],
        draw: |r, p| p[0] + p[1] * r.normal(),
        formula: normal,
    },
    Distribution {
        name: "student_t",
        support: Real,
        parameters: &[("nu", Positive), ("location", Real), ("scale", Positive)],
        draw: |r, p| p[1] + p[2] * draws::student_t(r, p[0]),
        formula: |x, p| {
            let (nu, half_next) = (p[0], (p[0] + 1.0) / 2.0);
            let constant = lgamma(half_next) - lgamma(nu / 2.0) - 0.5 * (nu * PI).log() - p[2].log();
            constant - half_next * (standardised(x, &p[1..]).square() / nu).map(Op::Log1p)
        },
    },
    Distribution {
        name: "cauchy",
        support: Real,
        parameters: LOCATION_SCALE,
        draw: |r, p| p[0] + p[1] * libm::tan(PI * (r.uniform() - 0.5)),
        formula: |x, p| -(PI * p[1]).log() - standardised(x, p).square().map(Op::Log1p),
    },
    Distribution {
        name: "laplace",
        support: Real,
        parameters: LOCATION_SCALE,
        draw: |r, p| p[0] + p[1] * (r.exponential() - r.exponential()),
        formula: |x, p| -(2.0 * p[1]).log() - standardised(x, p).map(Op::Abs),
    },
    Distribution {
        name: "logistic",
        support: Real,
        parameters: LOCATION_SCALE,
        draw: |r, p| p[0] + p[1] * draws::logistic(r),
        formula: |x, p| {
            let minus_size = -standardised(x, p).map(Op::Abs);
            minus_size - 2.0 * minus_size.softplus() - p[1].log()
        },
    },
    Distribution {
        name: "lognormal",
        support: Positive,
        parameters: &[("mu", Real), ("sigma", Positive)],
        draw: |r, p| math::exp(p[0] + p[1] * r.normal()),
        formula: |x, p| normal(x.log(), p) - x.log(),
    },
    Distribution {
        name: "uniform",
        support: Real,
        parameters: &[("low", Real), ("high", Real)],
        draw: |r, p| if p[0] < p[1] { p[0] + (p[1] - p[0]) * r.uniform() } else { f64::NAN },
        formula: |x, p| (x.at_least(p[0]) * x.at_most(p[1])).choose(-(p[1] - p[0]).log(), f64::NEG_INFINITY),
    },
    Distribution {
        name: "exponential",
        support: NonNegative,
        parameters: &[("rate", Positive)],
        draw: |r, p| r.exponential() / p[0],
        formula: |x, p| p[0].log() - p[0] * x,
    },
    Distribution {
        name: "gamma",
        support: NonNegative,
        parameters: &[("shape", Positive), ("rate", Positive)],
        draw: |r, p| draws::gamma(r, p[0]) / p[1],
        formula: |x, p| gamma(x, p[0], p[1]),
    },
    Distribution {
        name: "inv_gamma",
        support: Positive,
        parameters: &[("shape", Positive), ("scale", Positive)],
        draw: |r, p| p[1] / draws::gamma(r, p[0]),
        formula: |x, p| p[0] * p[1].log() - lgamma(p[0]) - (p[0] + 1.0) * x.log() - p[1] / x,
    },
    Distribution {
        name: "beta",
        support: Unit,
        parameters: &[("a", Positive), ("b", Positive)],
        draw: |r, p| draws::beta(r, p[0], p[1]),
        formula: |x, p| lgamma(p[0] + p[1]) - lgamma(p[0]) - lgamma(p[1]) + trials(p[0] - 1.0, p[1] - 1.0, x),
    },
    Distribution {
        name: "chi_square",
        support: NonNegative,
        parameters: &[("nu", Positive)],
        draw: |r, p| 2.0 * draws::gamma(r, p[0] / 2.0),
        formula: |x, p| gamma(x, p[0] / 2.0, x.graph.number(0.5)),
    },
    Distribution {
        name: "bernoulli",
        support: Binary,
        parameters: &[("probability", Unit)],
        draw: |r, p| draws::binomial(r, 1.0, p[0]),
        formula: |k, p| k.choose(p[0], 1.0 - p[0]).log(),
    },
    Distribution {
        name: "bernoulli_logit",
        support: Binary,
        parameters: &[("logit", Real)],
        draw: |r, p| draws::binomial(r, 1.0, inv_logit(p[0])),
        formula: |k, p| -((1.0 - 2.0 * k) * p[0]).softplus(),
    },
    Distribution {
        name: "binomial",
        support: Count,
        parameters: &[("trials", Count), ("probability", Unit)],
        draw: |r, p| draws::binomial(r, p[0], p[1]),
        formula: |k, p| binomial(k, p[0], trials(k, p[0] - k, p[1])),
    },
    Distribution {
        name: "binomial_logit",
        support: Count,
        parameters: &[("trials", Count), ("logit", Real)],
        draw: |r, p| draws::binomial(r, p[0], inv_logit(p[1])),
        formula: |k, p| binomial(k, p[0], k * p[1] - p[0] * p[1].softplus()),
    },
    Distribution {
        name: "poisson",
        support: Count,
        parameters: &[("rate", NonNegative)],
        draw: |r, p| draws::poisson(r, p[0]),
        formula: |k, p| times(k, p[0].log()) - p[0] - lgamma(k + 1.0),
    },
    Distribution {
        name: "poisson_log",
        support: Count,
        parameters: &[("log_rate", Real)],
        draw: |r, p| draws::poisson(r, math::exp(p[0])),
        formula: |k, p| k * p[0] - p[0].exp() - lgamma(k + 1.0),
    },
];

fn lgamma(x: Term) -> Term {
    x.call(Routine::LogGamma)
}

fn standardised<'g>(x: Term<'g>, location_scale: &[Term<'g>]) -> Term<'g> {
    (x - location_scale[0]) / location_scale[1]
}

/// `weight * log`, where 0 × log 0 is 0.
fn times<'g>(weight: Term<'g>, log: Term<'g>) -> Term<'g> {
    weight * weight.choose(log, log.is_finite().choose(log, 0.0))
}

fn normal<'g>(x: Term<'g>, p: &[Term<'g>]) -> Term<'g> {
    -0.5 * standardised(x, p).square() - (p[1].log() + 0.5 * math::log(TAU))
}

fn gamma<'g>(x: Term<'g>, shape: Term<'g>, rate: Term<'g>) -> Term<'g> {
    shape * rate.log() - lgamma(shape) + times(shape - 1.0, x.log()) - rate * x
}

fn trials<'g>(successes: Term<'g>, failures: Term<'g>, probability: Term<'g>) -> Term<'g> {
    times(successes, probability.log()) + times(failures, (-probability).map(Op::Log1p))
}

fn binomial<'g>(k: Term<'g>, n: Term<'g>, one_order: Term<'g>) -> Term<'g> {
    let orders = lgamma(n + 1.0) - lgamma(k + 1.0) - lgamma(n - k + 1.0);
    k.at_most(n).choose(orders + one_order, f64::NEG_INFINITY)
}

pub fn names<'a>() -> impl Iterator<Item = &'a str> {
    DISTRIBUTIONS.iter().map(|distribution| distribution.name)
}

pub fn named(name: &str) -> Option<&'static Distribution> {
    DISTRIBUTIONS.iter().find(|distribution| distribution.name == name)
}

/// The distribution whose log-density a function such as `normal_lpdf` is.
pub fn of_lpdf(function: &str) -> Option<&'static Distribution> {
    named(function.strip_suffix("_lpdf")?)
}

/// The distribution from which a function such as `normal_rng` draws.
pub fn of_rng(function: &str) -> Option<&'static Distribution> {
    named(function.strip_suffix("_rng")?)
}

impl Distribution {
    /// 1 where the parameters are possible, and 0 elsewhere. Only a logit or a log-rate may be infinite.
    pub fn possible<'g>(&self, arguments: &[Term<'g>]) -> Term<'g> {
        let tests =
            self.parameters.iter().zip(arguments).map(|(&(_, domain), &x)| match (domain, self.support) {
                (Real, Count | Binary) => x.equals(x),
                _ => domain.holds(x) * x.is_finite(),
            });
        tests.fold(arguments[0].graph.number(1.0), |all, test| all * test)
    }

    pub fn is_discrete(&self) -> bool {
        matches!(self.support, Count | Binary)
    }

    /// The parameters must be [possible](Distribution::possible).
    pub fn draw(&self, random: &mut Random, parameters: &[f64]) -> f64 {
        (self.draw)(random, parameters)
    }

    /// `NAME_lpdf(value, …)`
    pub fn call_lpdf<'g>(&self, arguments: &[Term<'g>]) -> Result<Term<'g>> {
        let parameters = [&["value"], &*self.parameter_names()].concat();
        check_count(&format!("{}_lpdf", self.name), &parameters, arguments.len())?;
        self.log_density(arguments[0], &arguments[1..])
    }

    pub fn parameter_names(&self) -> Vec<&'static str> {
        self.parameters.iter().map(|(name, _)| *name).collect()
    }

    /// Element by element. It is −∞ outside the support, and where a parameter that depends on
    /// the unknowns is impossible. An impossible constant parameter is an error.
    pub fn log_density<'g>(&self, value: Term<'g>, arguments: &[Term<'g>]) -> Result<Term<'g>> {
        check_count(self.name, &self.parameter_names(), arguments.len())?;
        same_length(&[&[value], arguments].concat())?;
        let mut possible = self.support.holds(value);
        for (&(parameter, domain), &argument) in self.parameters.iter().zip(arguments) {
            if let Some(bad) = first_outside(domain, argument) {
                return Err(Error::new(format!(
                    "The {parameter} of `{}` must be {}, but it is {}.",
                    self.name,
                    domain.in_words(),
                    words::number(bad)
                )));
            }
            if !argument.is_constant() {
                possible = possible * domain.holds(argument);
            }
        }
        if self.name == "uniform"
            && arguments[0].less(arguments[1]).values().is_some_and(|ordered| ordered.contains(&0.0))
        {
            return Err(Error::new("The low end of `uniform` must be below its high end."));
        }
        let formula = (self.formula)(value, arguments);
        let always = possible.values().is_some_and(|possible| !possible.contains(&0.0));
        Ok(if always { formula } else { possible.choose(formula, f64::NEG_INFINITY) })
    }

    /// Refuses a left side of `~` that would make the whole target zero.
    pub fn check_observed(&self, value: Term) -> Result<()> {
        let (name, support) = (self.name, self.support.in_words());
        if !value.is_constant() && self.is_discrete() {
            return Err(Error::new(format!(
                "`{name}` is for whole numbers, but unknowns are continuous. Put data on the left."
            )));
        }
        match first_outside(self.support, value) {
            Some(bad) => Err(Error::new(format!(
                "A value from `{name}` must be {support}, but this holds {}.",
                words::number(bad)
            ))),
            None => Ok(()),
        }
    }
}

fn first_outside(domain: Domain, term: Term) -> Option<f64> {
    let values = term.values()?;
    let inside = domain.holds(term).spread(values.len()).values()?;
    values
        .into_iter()
        .zip(inside)
        .find(|(value, inside)| *inside == 0.0 || value.is_nan())
        .map(|(value, _)| value)
}
