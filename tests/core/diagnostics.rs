use crate::support::*;
use mixwell::diagnostics::diagnose;
use mixwell::math::{normal_cdf, normal_quantile};
use mixwell::run::Effort;
use serde_json::{Value, json};

#[test]
fn figures_match_arviz() {
    let reference: Value = serde_json::from_str(include_str!("../fixtures/diagnostics.json")).unwrap();
    for (name, case) in reference["cases"].as_object().unwrap() {
        let chains: Vec<Vec<f64>> = serde_json::from_value(case["chains"].clone()).unwrap();
        let found = serde_json::to_value(diagnose(&chains)).unwrap();
        for (figure, expected) in case["expected"].as_object().unwrap() {
            assert_close(
                found[figure].as_f64().unwrap() / expected.as_f64().unwrap(),
                1.0,
                1e-7,
                &format!("{figure} of {name}"),
            );
        }
    }
}

#[test]
fn constant_or_too_few_draws_have_no_ess() {
    for chains in
        [vec![vec![2.0; 100]; 4], vec![vec![1.0, 2.0, 3.0]; 4], vec![vec![1.0, f64::NAN, 3.0, 4.0]], vec![]]
    {
        let found = diagnose(&chains);
        assert!(
            [found.ess_bulk, found.ess_tail, found.mcse, found.rhat].iter().all(|figure| figure.is_nan())
        );
    }
}

#[test]
fn the_normal_quantile_inverts_the_cdf() {
    for probability in [1e-12, 1e-4, 0.1, 0.5, 0.7, 0.999] {
        assert_close(normal_cdf(normal_quantile(probability)) / probability, 1.0, 1e-8, "cdf of quantile");
    }
}

/// ULA on N(0, 1) is an AR(1) process with coefficient 1 − γ, whose ESS is γ/(2 − γ) per draw.
fn check_ess_per_draw(gamma: f64, chains: usize, iterations: u64, effort: Effort) {
    let ratios = |seed| {
        let experiment = json!({ "target": "logp = -x^2/2", "sampler": { "kind": "ula", "step": gamma }, "chains": chains, "seed": seed });
        let figures = stepped(experiment, 1000 + iterations).summary(effort).variables[0].1;
        let right = (chains as u64 * iterations) as f64 * gamma / (2.0 - gamma);
        (figures.ess_bulk / right, mixwell::math::square(figures.sd / figures.mcse) / right)
    };
    let (bulk, of_mean): (Vec<f64>, Vec<f64>) = (1..=8).map(ratios).unzip();
    for ratios in [bulk, of_mean] {
        let estimate = Estimate::of(&ratios);
        estimate.check(1.0, 0.0, &format!("ESS over the truth, γ = {gamma}, {chains} chains")).unwrap();
        assert!(estimate.error < 0.04, "{estimate:?}");
    }
}

#[test]
fn running_statistics_give_the_right_ess() {
    check_ess_per_draw(0.05, 4, 100_000, Effort::Quick);
    check_ess_per_draw(0.5, 1, 50_000, Effort::Quick);
    check_ess_per_draw(0.5, 100, 3_000, Effort::Quick);
}

#[test]
fn antithetic_draws_have_more_ess_than_draws() {
    check_ess_per_draw(1.5, 4, 10_000, Effort::Full);
    check_ess_per_draw(1.5, 4, 100_000, Effort::Quick);
}

#[test]
fn ess_still_differs_ninefold_far_past_the_store() {
    let ess = |gamma: f64, seed: u32| {
        let experiment = json!({ "target": "logp = -x^2/2", "sampler": { "kind": "ula", "step": gamma }, "chains": 32, "seed": seed });
        let summary = stepped(experiment, 700_000).summary(Effort::Full);
        assert!(summary.thinning >= 8);
        summary.variables[0].1.ess_bulk
    };
    let ratios: Vec<f64> = (1..=5).map(|seed| ess(1.0, seed) / ess(0.2, seed)).collect();
    let estimate = Estimate::of(&ratios);
    estimate.check(9.0, 0.0, "ratio of ESS").unwrap();
    assert!(estimate.error < 0.5, "{estimate:?}");
}

#[test]
fn autocorrelation_matches_its_definition_at_long_lags() {
    let mut random = mixwell::sampler::Random::new(7, 0);
    let mut walk =
        || (0..5000).scan(0.0, |sum, _| Some(std::mem::replace(sum, *sum + random.normal()))).collect();
    let chains: Vec<Vec<f64>> = vec![walk(), walk(), walk()];
    let products = |lag: usize| -> f64 {
        let of_chain = |chain: &Vec<f64>| {
            let centre = mixwell::math::mean(chain);
            chain.iter().zip(&chain[lag..]).map(|(a, b)| (a - centre) * (b - centre)).sum::<f64>()
        };
        chains.iter().map(of_chain).sum()
    };
    let found = mixwell::diagnostics::autocorrelation(&chains, 2000);
    for lag in [1, 31, 32, 500, 1023, 1024, 2000] {
        assert_close(found[lag], products(lag) / products(0), 1e-12, &format!("lag {lag}"));
    }
}
