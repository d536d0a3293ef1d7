//! Models over many rows. Their sums are rearranged, which must change nothing but rounding.

use crate::backends::run_emitted;
use crate::support::*;
use mixwell::graph::{Program, interpret};
use mixwell::sampler::Random;
use mixwell::target::{Given, Target};

const UNKNOWNS: &str = "param a, b\nparam s > 0\nparam v[3]\n";

fn columns(random: &mut Random, rows: usize) -> Given {
    let mut column =
        |value: &dyn Fn(&mut Random) -> f64| (0..rows).map(|_| value(random)).collect::<Vec<f64>>();
    let data = [
        ("x", column(&Random::normal)),
        ("y", column(&Random::normal)),
        ("w", column(&|random| 0.5 + random.uniform())),
        ("g", column(&|random| 1.0 + random.below(3) as f64)),
        ("k", column(&|random| random.below(2) as f64)),
    ];
    Given { data: data.map(|(name, column)| (name.to_string(), column)).into(), ..Given::default() }
}

/// With its data typed into the text, a target is computed exactly as it is written.
fn as_written(text: &str, given: &Given) -> Target {
    let typed: String = given.data.iter().map(|(name, column)| format!("{name} = {column:?}\n")).collect();
    target(&(typed + text))
}

fn evaluate(program: Program, points: &[f64]) -> Vec<f64> {
    let count = points.len() / program.dimension;
    let mut results = vec![0.0; count * program.widths().iter().sum::<usize>()];
    let (values, gradients) = results.split_at_mut(count);
    interpret(program, count).unwrap().evaluate(points, values, gradients);
    results
}

fn vector(random: &mut Random, depth: u32) -> String {
    if depth == 0 {
        return pick(random, &["x", "y", "w", "k", "(a + b*x)", "(y - a - v[2]*x)", "v[g]", "(b*w)"]).into();
    }
    let form = pick(random, &[0, 0, 0, 1, 1, 1, 2, 2, 3, 4, 5]);
    let (number, infix) =
        (pick(random, &["a", "b", "s", "2", "v[3]", "(a*s)"]), pick(random, &["+", "-", "*", "*", "/"]));
    let unary = pick(random, &["exp", "abs", "-", "sin", "tanh", "inv_logit", "log1p", "sqrt"]);
    let reduction = pick(random, &["mean", "max", "log_sum_exp"]);
    let (left, right) = (vector(random, depth - 1), vector(random, depth - 1));
    match form {
        0 => format!("({left} {infix} {right})"),
        1 if random.uniform() < 0.5 => format!("({left} {infix} {number})"),
        1 => format!("({number} {infix} {left})"),
        2 => format!("({unary}({left}))"),
        3 => format!("({left}^2)"),
        4 => format!("({left} - {reduction}({right}))"),
        _ => {
            let guarded = pick(random, &[&*left, number]);
            format!("ifelse({guarded} > 0, log({guarded})*{right}, {})", pick(random, &["0", &*right]))
        }
    }
}

#[test]
fn rearranged_sums_agree_with_those_as_written_and_across_back_ends() {
    let mut random = Random::new(8, 0);
    let mut compared = 0;
    for case in 0..700 {
        let given = columns(&mut random, 8 + case % 73);
        let depth = pick(&mut random, &[0, 1, 2, 3]);
        let statement = pick(
            &mut random,
            &[
                "logp += E",
                "logp += E",
                "y ~ normal(E, s)",
                "y ~ normal(E, s*w)",
                "y ~ normal(a, exp(E))",
                "y ~ student_t(1 + s, E, s)",
                "y ~ cauchy(E, s)",
                "y ~ logistic(E, s)",
                "k ~ bernoulli_logit(E)",
                "k ~ poisson_log(E)",
                "w ~ gamma(s, exp(E))",
                "w ~ gamma(exp(E), s)",
                "inv_logit(y) ~ beta(s*inv_logit(E), (1 - inv_logit(E))*s)",
                "logp += log_mix(inv_logit(a), normal_lpdf(y, E, s), normal_lpdf(y, b, 1))",
            ],
        );
        let text =
            format!("{UNKNOWNS}{}", statement.replace('E', &format!("(b + {})", vector(&mut random, depth))));
        let points: Vec<f64> = (0..12).map(|_| 0.7 * random.normal()).collect();
        let rearranged = Target::new(&text, &given).unwrap();
        let (found, emitted) = (
            evaluate(rearranged.sampler_density(true), &points),
            run_emitted(&rearranged.sampler_density(true), 2, &points),
        );
        let alone = evaluate(rearranged.sampler_density(false), &points);
        for (a, b) in found.iter().zip(&emitted).chain(found.iter().zip(&alone)) {
            assert!(a == b || a.is_nan() && b.is_nan(), "{text}\n{a} is not {b}");
        }

        let expected = evaluate(as_written(&text, &given).sampler_density(true), &points);
        for point in 0..2 {
            let figures = |all: &[f64]| [&all[point..=point], &all[2 + 6 * point..][..6]].concat();
            let (found, expected) = (figures(&found), figures(&expected));
            // Where the terms themselves come near overflowing, either order may be the one that does.
            let size = expected.iter().map(|value| value.abs()).sum::<f64>();
            if size < 1e12 {
                compared += 1;
                assert!(
                    found.iter().zip(&expected).all(|(a, b)| (a - b).abs() < 1e-9 * (1.0 + size)),
                    "{text}\n{found:?}\n{expected:?}"
                );
            } else if expected[0].is_nan() {
                assert!(!found[0].is_finite(), "{text}\n{found:?} where it is undefined");
            }
        }
    }
    assert!(compared > 900, "only {compared} points were ordinary");
}

/// XᵀX would lose twelve digits here, and all of those that tell one good fit from another.
#[test]
fn a_regression_is_condensed_without_losing_digits() {
    let mut random = Random::new(9, 0);
    let x: Vec<f64> = (0..2000).map(|row| 1e6 + f64::from(row % 50)).collect();
    let y = x.iter().map(|x| 3.0 * x + 0.01 * random.normal()).collect();
    let given = Given { data: [("x".into(), x), ("y".into(), y)].into(), ..Given::default() };
    let text = "param a, b\ny ~ normal(a + b*x, 0.01)";
    let condensed = Target::new(text, &given).unwrap().sampler_density(false);
    assert!(condensed.cost() < 100, "{}", condensed.cost());
    let points = [0.0, 3.0, 10.0, 3.0 - 1e-5];
    for (found, expected) in evaluate(condensed, &points)
        .into_iter()
        .zip(evaluate(as_written(text, &given).sampler_density(false), &points))
    {
        assert!((found - expected).abs() < 1e-3, "{found} where {expected} is right");
    }
}

#[test]
fn joined_logs_keep_small_values_and_undefined_ones() {
    let given = columns(&mut Random::new(10, 0), 100);
    let at = |text: &str, point: &[f64]| {
        evaluate(Target::new(text, &given).unwrap().sampler_density(false), point)[0]
    };
    // With so many degrees of freedom, Student's t is the normal.
    let gap =
        |law: &str| at(&format!("param a\ny ~ {law}"), &[0.0]) - at(&format!("param a\ny ~ {law}"), &[1.0]);
    assert_close(gap("student_t(1e8, a, 1)"), gap("normal(a, 1)"), 1e-5, "the difference in log p");
    assert!(at("param a\nlogp += log1p(a*w^2)", &[-100.0]).is_nan());
}
