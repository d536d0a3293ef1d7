use crate::support::*;
use mixwell::graph::interpret;
use mixwell::sampler::Random;
use mixwell::target::{Formula, LogDensity};

/// Compares with a five-point difference at random points of (0.1, 0.9), shifted by `offset`.
fn check(text: &str, offset: f64) {
    const H: f64 = 1e-5;
    let target = target(text);
    let mut density = Formula::new(&target, interpret, 4).unwrap();
    let mut random = Random::new(2, 0);
    for _ in 0..10 {
        let point: Vec<f64> =
            (0..target.dimension()).map(|_| offset + 0.1 + 0.8 * random.uniform()).collect();
        let (mut logp, mut gradient) = ([0.0], vec![0.0; point.len()]);
        density.values_and_gradients(&point, &mut logp, &mut gradient);
        assert!(logp[0].is_finite(), "{text}");
        for (axis, &slope) in gradient.iter().enumerate() {
            let moved = |by: f64| {
                point
                    .iter()
                    .enumerate()
                    .map(move |(at, value)| if at == axis { value + by * H } else { *value })
            };
            let mut near = [0.0; 4];
            density
                .values(&[-2.0, -1.0, 1.0, 2.0].into_iter().flat_map(moved).collect::<Vec<_>>(), &mut near);
            assert_close(slope, (near[0] - 8.0 * near[1] + 8.0 * near[2] - near[3]) / (12.0 * H), 1e-7, text);
        }
    }
}

#[test]
fn every_function_of_one_argument() {
    for name in "log ln log10 sqrt".split(' ') {
        check(&format!("logp = y * {name}(x)"), 0.0);
    }
    for name in
        "exp log1p expm1 abs sign floor sin cos tan atan tanh cosh sinh Gamma lgamma factorial erf inv_logit"
            .split(' ')
    {
        for offset in [-1.0, 0.0, 2.0] {
            check(&format!("logp = y * {name}(x)"), offset);
        }
    }
}

#[test]
fn every_operator_and_function_of_several() {
    let formulas = [
        "x + y",
        "x - y",
        "x * y",
        "x / y",
        "-x * y",
        "x^y",
        "x^2.5 * y^-3",
        "x^7 + 2^y",
        "x^0.5 * y^0",
        "(x - 1)^3 * (y - 1)^20",
        "atan2(x, y - 0.5)",
        "min(x, y)",
        "max(x, y)",
        "log_sum_exp(x, 3y)",
        "log_mix(x, y, x*y)",
        "ifelse(x < y, x^2, y^3)",
        "(x < y) * x + (x >= y or x == y) * y",
        "log1p(exp(x*y))",
        "log(exp(x) - exp(-y))",
        "log(abs(-exp(x)) * cosh(y) * Gamma(x) / inv_logit(y))",
        "log(ifelse(x < y, exp(x)^y, sqrt(exp(y))))",
    ];
    for formula in formulas {
        check(&format!("logp = y * ({formula})"), 0.0);
    }
}

#[test]
fn every_vector_operation() {
    let formulas = [
        "sum(a * v)",
        "sum(a + v)^2",
        "sum(a + [1, 2, 3])^2",
        "mean(v^2)",
        "dot(v, v[[2, 3, 1]])",
        "sum(v[[1, 1, 3, 1]]^3)",
        "v[2] * a",
        "max(v) * min(v)",
        "max([a, a])",
        "log_sum_exp(v * a)",
        "sum([a, v, 2, a^2] * (1:6))^2",
        "sum((v - mean(v))^2 / sum(v))",
        "sum(a[[1, 1]] * [2, 3])",
        "log(sum(v * exp(a * v)))",
        "log(sum(v * exp(a)))",
        "sum(ifelse(a > 0.5, v, a))",
    ];
    for formula in formulas {
        check(&format!("param a, v[3]\nlogp = {formula}"), 0.0);
    }
}

#[test]
fn every_distribution_in_every_argument() {
    let calls = [
        "normal_lpdf(a, b, c)",
        "student_t_lpdf(a, 5d, b, c)",
        "cauchy_lpdf(a, b, c)",
        "laplace_lpdf(a, b, c)",
        "logistic_lpdf(a, b, c)",
        "lognormal_lpdf(a, b, c)",
        "uniform_lpdf(a, -b, 1 + c)",
        "exponential_lpdf(a, b)",
        "gamma_lpdf(a, 3b, c)",
        "inv_gamma_lpdf(a, b, c)",
        "beta_lpdf(a, 3b, c)",
        "chi_square_lpdf(a, 5b)",
        "bernoulli_lpdf([0, 1, 1], a)",
        "bernoulli_logit_lpdf([0, 1, 1], a)",
        "binomial_lpdf([0, 2, 5], 5, a)",
        "binomial_logit_lpdf([0, 2, 5], 5, a)",
        "poisson_lpdf([0, 3], a)",
        "poisson_log_lpdf([0, 3], a)",
    ];
    for call in calls {
        check(&format!("param a, b, c, d\nlogp += {call}"), 0.0);
    }
}

#[test]
fn bounds_and_their_jacobians() {
    check("param a > 1\nparam b < 2\nparam c[2] in (-1, 3)\nlogp = -a*b - sum(c^2) + log(a)", -0.5);
}

#[test]
fn a_branch_not_taken_puts_no_nan_into_the_gradient() {
    for (text, at, slope) in [
        ("logp = ifelse(x > 0, log(x) - x, -inf)", 2.0, -0.5),
        ("logp = ifelse(x > 0, log(x) - x, -inf)", 0.0, 0.0),
        ("logp = ifelse(x > 0, sqrt(x)*log(x), 3x)", -1.0, 3.0),
        ("logp = ifelse(x > 0, x^1.5, x^2)", -1.0, -2.0),
        ("logp = log_sum_exp(gamma_lpdf(x, 0.5, 1), -x^2)", -1.0, 2.0),
        ("logp = max(log(abs(x)), 1 + x)", 0.0, 1.0),
    ] {
        assert_eq!(value_and_gradient(text, &[at]).1, [slope], "{text}");
    }
}
