//! Rejection sampling and independence Metropolis–Hastings.

use crate::support::{Estimate, assert_close, kinds, read, stepped};
use mixwell::Run;
use mixwell::math::{exp, normal_cdf};
use mixwell::run::{Effort, FindingKind, Summary};
use mixwell::sampler::Shape;
use serde_json::{Value, json};
use std::f64::consts::{E, PI, TAU};

const NORMAL: &str = "logp = 7 - x^2/2";

fn run(target: &str, sampler: Value, chains: usize, iterations: u64) -> Run {
    stepped(json!({ "target": target, "sampler": sampler, "chains": chains, "warmup": 50 }), 50 + iterations)
}

fn rejection(target: &str, proposal: &str, iterations: u64) -> Summary {
    run(target, json!({ "kind": "rejection", "proposal": proposal }), 1, iterations).summary(Effort::Full)
}

#[track_caller]
fn assert_no_envelope(summary: &Summary, words: &str) {
    let finding = &summary.findings[0];
    assert!(finding.kind == FindingKind::NoEnvelope && finding.message.contains(words), "{finding:?}");
}

#[test]
fn bounds_and_rates_on_a_normal_are_the_textbook_ones() {
    for (proposal, bound, metropolis) in [
        ("laplace(0, 1)", (2.0 * E / PI).sqrt(), 0.8372),
        ("cauchy(0, 1)", (TAU / E).sqrt(), 0.7052),
        ("normal(0, 2)", 2.0, 0.5903),
    ] {
        for (kind, own) in [("rejection", 0), ("independence", 1)] {
            let mut rates = [Vec::new(), Vec::new()];
            for seed in 1..=24 {
                let sampler = json!({ "kind": kind, "proposal": proposal });
                let mut run = stepped(
                    json!({ "target": NORMAL, "sampler": sampler, "warmup": 20, "seed": seed }),
                    1_020,
                );
                let (summary, view) = (run.summary(Effort::Quick), run.envelope([-4.0, 4.0], 8).unwrap());
                assert_close(summary.readings[0].value, bound, 1e-6, proposal);
                assert!(summary.findings.is_empty(), "{:?}", summary.findings);
                let both = [view.rejection_rate, view.metropolis_rate];
                assert_eq!(summary.acceptance, both[own]);
                let proposals = (summary.evaluations - summary.warmup_evaluations) as f64;
                assert_close(
                    proposals,
                    if own == 0 { 4_000.0 / both[0] } else { 4_000.0 },
                    1e-12,
                    "proposals",
                );
                rates.iter_mut().zip(both).for_each(|(rates, rate)| rates.push(rate));
            }
            Estimate::of(&rates[0]).check(1.0 / bound, 0.0, proposal).unwrap();
            Estimate::of(&rates[1]).check(metropolis, 5e-5, proposal).unwrap();
        }
    }
}

#[test]
fn the_optimal_bound_is_found_at_edges_at_infinity_and_in_two_dimensions() {
    let bimodal = "density = exp(normal_lpdf(x, 0, 1)) + exp(normal_lpdf(x, 30, 0.01))";
    for (target, proposal, bound) in [
        (NORMAL, "normal(0, 1)", 1.0),
        (NORMAL, "normal(1, 2)", 2.0 * exp(1.0 / 6.0)),
        ("x ~ normal(1e6, 1e-3)", "normal(1e6, 3e-3)", 3.0),
        ("x ~ normal(0, 1e-6)", "laplace(0, 1e-6)", (2.0 * E / PI).sqrt()),
        ("x ~ cauchy(0, 3)", "cauchy(0, 1)", 3.0),
        ("x ~ exponential(2)", "exponential(0.5)", 4.0),
        ("param x in (0, 1)\nx ~ beta(3, 1)", "uniform(0, 1)", 3.0),
        ("param x > 0\nx ~ gamma(0.5, 2)", "gamma(0.5, 0.5)", 2.0),
        ("x ~ uniform(-1, 2)", "normal(0, 1)", TAU.sqrt() * exp(2.0) / 3.0),
        ("slider s = 5 in [1, 9]\nx ~ normal(0, 1)", "normal(0, s/2)", 2.5),
        (bimodal, "laplace(30, 30)", 30.0 / (0.01 * TAU.sqrt())),
        ("logp = -(x^2 + y^2)/2", "laplace(0, 1), normal(0, 2)", 2.0 * (2.0 * E / PI).sqrt()),
        ("x ~ normal(0, 1)\ny ~ normal(0.8 * x, 0.6)", "normal(0, 2)", 4.0 / 0.6),
        ("logp = ifelse(x^2 + y^2 < 1, 0, -inf)", "uniform(-1, 1)", 4.0 / PI),
    ] {
        let summary = rejection(target, proposal, 5);
        assert_close(summary.readings[0].value, bound, 1e-4, target);
        assert!(summary.findings.is_empty() && summary.draws == 5, "{target}: {:?}", summary.findings);
    }
}

#[test]
fn draws_follow_bounded_and_two_dimensional_targets() {
    for kind in ["rejection", "independence"] {
        let sampler = |proposal| json!({ "kind": kind, "proposal": proposal });
        let gamma = run("param x > 0\nx ~ gamma(3, 1)", sampler("cauchy(2, 2)"), 40, 500);
        Estimate::over_chains(&gamma, "x", |x| x).check(3.0, 0.0, kind).unwrap();
        let flat = run("param x in (0, 1)\nlogp = 0", sampler("normal(0, 0.7)"), 40, 500);
        Estimate::over_chains(&flat, "x", |x| x * x).check(1.0 / 3.0, 0.0, kind).unwrap();
        let square =
            run("param x, y in (0, 1)\nlogp = -x*y", sampler("uniform(0, 1), exponential(1)"), 40, 500);
        Estimate::over_chains(&square, "y", |y| y).check(0.461812, 5e-7, kind).unwrap();
    }
}

#[test]
fn without_a_workable_envelope_nothing_is_drawn() {
    for (target, proposal, words) in [
        (NORMAL, "normal(0, 0.5)", "in the tails"),
        (NORMAL, "normal(0, 0.999)", "in the tails"),
        (NORMAL, "normal(0.01, 1)", "in the tails"),
        ("x ~ student_t(3, 0, 1)", "student_t(3.1, 0, 5)", "in the tails"),
        ("x ~ normal(0, 1)\ny ~ normal(x^2, 1)", "normal(0, 5)", "in the tails"),
        ("x ~ gamma(0.5, 1)", "cauchy(0, 1)", "near 0"),
        ("param x in (0, 1)\nx ~ beta(1, 0.9)", "uniform(0, 1)", "near 1"),
        ("x ~ normal(20, 1)", "normal(0, 2)", "past the limit"),
        ("logp = 0", "normal(0, 1)", "improper"),
    ] {
        let summary = rejection(target, proposal, 1_000_000);
        assert_no_envelope(&summary, words);
        assert!(summary.draws == 0 && summary.evaluations == 1, "{target}");
    }
    let sampler = json!({ "kind": "rejection", "proposal": "normal(20, 1)", "bound": 2 });
    let hopeless = run(NORMAL, sampler, 4, 1_000_000).summary(Effort::Full);
    assert!(hopeless.draws == 0 && hopeless.evaluations < 1_000_000);
    assert_no_envelope(&hopeless, "Nothing can be drawn");
}

#[test]
fn an_envelope_that_does_not_cover_is_used_as_given_and_explained() {
    let mut cut = run(NORMAL, json!({ "kind": "rejection", "proposal": "exponential(1)" }), 40, 200);
    assert_no_envelope(&cut.summary(Effort::Full), "never reaches");
    Estimate::over_chains(&cut, "x", |x| x).check((2.0 / PI).sqrt(), 0.0, "a half normal").unwrap();

    // With M = 1 the rate is the area under both curves, which cross at ±c.
    let mut low =
        run(NORMAL, json!({ "kind": "rejection", "proposal": "normal(0, 2)", "bound": 1 }), 40, 500);
    let (summary, c) = (low.summary(Effort::Full), (8.0 / 3.0 * std::f64::consts::LN_2).sqrt());
    assert_no_envelope(&summary, "reaches 2 at 0, above M = 1");
    let inside = 2.0 * normal_cdf(c / 2.0) - 1.0;
    let share = inside / (inside + 2.0 * normal_cdf(-c));
    Estimate::over_chains(&low, "x", |x| f64::from(x.abs() < c))
        .check(share, 0.0, "the flattened top")
        .unwrap();

    let mut enough =
        run(NORMAL, json!({ "kind": "rejection", "proposal": "normal(0, 2)", "bound": 2 }), 4, 500);
    assert_eq!(kinds(&mut enough), []);
    let narrow = run(NORMAL, json!({ "kind": "independence", "proposal": "normal(0, 0.5)" }), 4, 500)
        .summary(Effort::Full);
    assert_no_envelope(&narrow, "stick");
    assert_eq!(narrow.draws, 2_000);
}

#[test]
fn watching_changes_nothing_and_the_plot_puts_accepted_points_under_the_target() {
    for kind in ["rejection", "independence"] {
        let (target, sampler) =
            ("param x > 0\nx ~ exponential(1)", json!({ "kind": kind, "proposal": "laplace(0, 2)" }));
        let (plain, mut watched) = (run(target, sampler.clone(), 3, 100), run(target, sampler, 3, 0));
        for _ in 0..100 {
            let story = watched.step_watching(1, [0, 1]).unwrap().unwrap();
            assert!(story.parts.iter().all(|part| !part.words.contains("NaN")), "{story:?}");
            let last = &story.parts[story.parts.len() - 1];
            assert_eq!(
                last.shape == Shape::Accepted,
                last.points[0][0] == watched.positions()[1] && last.points[0] != story.from
            );
        }
        assert_eq!(plain.draws("x").unwrap(), watched.draws("x").unwrap());
        let view = watched.envelope([0.0, 4.0], 2).unwrap();
        assert_close(view.envelope[0], exp(-0.5), 1e-6, "Mq at 1");
        assert!(
            view.accepted.len() > 50 && view.accepted.iter().all(|&[x, height]| x > 0.0 && height < exp(-x))
        );
        assert!(
            view.rejected.len() > 50 && view.rejected.iter().all(|&[x, height]| x < 0.0 || height > exp(-x))
        );
    }
}

#[test]
fn a_bad_proposal_is_refused_with_its_cause() {
    for (proposal, words, column) in [
        (json!(null), "needs a `proposal`", None),
        (json!("normal(0, 1"), "Write a distribution", None),
        (json!("laplace"), "Write a distribution", Some(1)),
        (json!("laplase(0, 1)"), "Did you mean `laplace`", Some(1)),
        (json!("normal(0, -1)"), "must be positive", Some(1)),
        (json!("normal(0)"), "takes 2 arguments", Some(1)),
        (json!("normal(0, inf)"), "finite", Some(1)),
        (json!("normal(x, 1)"), "`x`", Some(8)),
        (json!("poisson(3)"), "whole numbers", Some(1)),
        (json!("normal(0, 1), normal(0, 1)"), "has 2 distributions", None),
    ] {
        let experiment =
            json!({ "target": NORMAL, "sampler": { "kind": "rejection", "proposal": proposal } });
        let error = Run::new(&read(experiment).unwrap()).err().unwrap();
        assert!(error.message.contains(words), "{error}");
        assert_eq!(
            error.span.map(|span| (span.line, span.column)),
            column.map(|column| (1, column)),
            "{error}"
        );
    }
}

#[test]
fn the_chances_of_acceptance_are_those_of_the_two_rules() {
    // For a normal under a Laplace envelope, p/Mq is exp(−(|x| − 1)²/2).
    let log_share = |x: f64| -0.5 * (x.abs() - 1.0) * (x.abs() - 1.0);
    let mut laplace = run(NORMAL, json!({ "kind": "rejection", "proposal": "laplace(0, 1)" }), 1, 0);
    // Around 45, p itself underflows.
    for (from, state) in [(-4.0, 2.3), (41.0, 44.8)] {
        let chances = laplace.chances([from, from + 8.0], 8, state).unwrap();
        for cell in 0..8 {
            let share = log_share(from + 0.5 + cell as f64);
            assert_close(chances.rejection[cell], exp(share), 1e-6, "rejection");
            assert_close(
                chances.metropolis[cell],
                exp(share - log_share(state)).min(1.0),
                1e-9,
                "Metropolis",
            );
        }
    }

    let mut narrow = run(NORMAL, json!({ "kind": "independence", "proposal": "normal(0, 0.5)" }), 1, 0);
    let chances = narrow.chances([0.0, 2.0], 2, 1.0).unwrap();
    assert_eq!(chances.rejection, [0.0, 0.0]);
    assert_close(chances.metropolis[0], exp(1.5 * (0.25 - 1.0)), 1e-9, "with no envelope");
}
