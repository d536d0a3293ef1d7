//! Models with data, against posteriors known by quadrature.

use crate::support::*;
use mixwell::Run;
use mixwell::diagnostics::diagnose;
use mixwell::run::{Effort, FindingKind};
use serde_json::{Value, json};

pub const OSCILLATOR: &str = "param a, b\nparam k > 0\nparam omega in (0, 5)\nparam sigma > 0
a ~ normal(0, 10)\nb ~ normal(0, 10)\nk ~ exponential(1)\nsigma ~ exponential(1)
y ~ normal(a + b * exp(-k * t) * cos(omega * t), sigma)";

/// A data set, with hand-tuned Metropolis sds and the HMC step, length and acceptance that go with them.
pub struct Tuned(&'static str, [f64; 5], f64, u32, f64);

const DENSE: Tuned = Tuned("dense", [0.108, 0.373, 0.127, 0.030, 0.169], 0.45, 3, 0.70);
const SHORT: Tuned = Tuned("short", [0.027, 0.051, 0.070, 0.012, 0.231], 0.3, 30, 0.88);
pub const ALIASED: Tuned = Tuned("aliased", [0.237, 0.790, 0.277, 0.028, 0.354], 0.3, 6, 0.88);

impl Tuned {
    fn hmc(&self) -> Value {
        json!({ "kind": "hmc", "step": self.2, "leapfrogs": self.3, "mass": self.1.map(|sd| 1.0 / (sd * sd)) })
    }

    pub fn experiment(&self, sampler: Value, chains: usize) -> Value {
        let text = std::fs::read_to_string(format!("www/sample/data/oscillator-{}.csv", self.0)).unwrap();
        let column = |at: usize| -> Vec<f64> {
            text.lines().skip(1).map(|line| line.split(',').nth(at).unwrap().parse().unwrap()).collect()
        };
        json!({ "target": OSCILLATOR, "data": { "t": column(0), "y": column(1) }, "sampler": sampler, "chains": chains })
    }

    fn near_the_mode(&self, sampler: Value, chains: usize, iterations: u64) -> Run {
        let mut experiment = self.experiment(sampler, chains);
        let posterior = self.posterior();
        let mean = |name: &str| if name == "omega" { 1.7 } else { posterior[name]["mean"].as_f64().unwrap() };
        experiment["start"] = json!([NAMES.map(mean)]);
        experiment["warmup"] = json!(400);
        stepped(experiment, 400 + iterations)
    }

    fn posterior(&self) -> Value {
        let all: Value =
            serde_json::from_str(include_str!("../fixtures/oscillator-posteriors.json")).unwrap();
        all[format!("oscillator-{}.csv", self.0)].clone()
    }

    fn check(&self, run: &Run) {
        for name in NAMES {
            let [mean, sd] = ["mean", "sd"].map(|moment| self.posterior()[name][moment].as_f64().unwrap());
            let what = format!("{} {name}", self.0);
            Estimate::over_chains(run, name, |value| value).check(mean, 5e-5 * mean, &what).unwrap();
            let scaled_square = |value: f64| (value - mean) * (value - mean) / (sd * sd);
            Estimate::over_chains(run, name, scaled_square).check(1.0, 1e-3, &what).unwrap();
        }
    }
}

const NAMES: [&str; 5] = ["a", "b", "k", "omega", "sigma"];

#[test]
fn nuts_finds_the_oscillator_from_scattered_starts() {
    for data in [DENSE, SHORT] {
        let mut run = stepped(data.experiment(json!({ "kind": "nuts" }), 16), 1500);
        data.check(&run);
        assert!(!kinds(&mut run).contains(&FindingKind::NotMixed));
    }
}

#[test]
fn hand_tuned_hmc_matches_and_accepts_as_expected() {
    check_hmc(|hmc| hmc);
}

#[test]
fn the_editable_hmc_does_the_same_at_the_same_cost() {
    check_hmc(|hmc| crate::code_samplers::as_code(&hmc));
}

fn check_hmc(sampler: fn(Value) -> Value) {
    for data in [DENSE, SHORT, ALIASED] {
        let run = data.near_the_mode(sampler(data.hmc()), 16, 700);
        assert_eq!(run.evaluations(), 16 * (1 + 1100 * u64::from(data.3)));
        let moved =
            |chain: &Vec<f64>| chain.windows(2).filter(|pair| pair[0] != pair[1]).count() as f64 / 699.0;
        let rates: Vec<f64> = run.draws("a").unwrap().iter().map(moved).collect();
        Estimate::of(&rates).check(data.4, 0.005, data.0).unwrap();
        if data.0 != "aliased" {
            data.check(&run);
        }
    }
}

#[test]
fn single_variable_metropolis_matches_and_tunes_each_sd() {
    let mut run = DENSE.near_the_mode(json!({ "kind": "componentwise" }), 16, 1500);
    DENSE.check(&run);
    let summary = run.summary(Effort::Quick);
    assert_eq!(summary.evaluations, 16 * (1 + 5 * 1900));
    let rates = summary.acceptance_by_unknown.unwrap();
    assert!(rates.iter().all(|rate| (rate - 0.44).abs() < 0.05), "{rates:?}");
    for (tuned, by_hand) in summary.tuned[0].1.iter().zip(DENSE.1) {
        assert!((0.7..1.4).contains(&(tuned / by_hand)), "{tuned} against {by_hand}");
    }
}

/// On a normal with sd σ, a proposal sd s is accepted at the rate (2/π) atan(2σ/s).
#[test]
fn each_unknown_has_its_own_acceptance_rate() {
    let sampler = json!({ "kind": "componentwise", "step": [0.5, 2, 3] });
    let experiment = |seed| json!({ "target": "param z[3]\nz ~ normal(0, [1, 1, 0.2])", "sampler": sampler, "seed": seed });
    let rates: Vec<Vec<f64>> = (0..20)
        .map(|seed| stepped(experiment(seed), 2000).summary(Effort::Quick).acceptance_by_unknown.unwrap())
        .collect();
    for (axis, ratio) in [2.0 / 0.5, 2.0 / 2.0, 0.4 / 3.0].into_iter().enumerate() {
        let found: Vec<f64> = rates.iter().map(|rates| rates[axis]).collect();
        Estimate::of(&found).check(std::f64::consts::FRAC_2_PI * libm::atan(ratio), 0.0, "rate").unwrap();
    }
}

#[test]
fn one_chain_hides_the_aliased_mode_and_scattered_chains_expose_it() {
    let mut lone = ALIASED.near_the_mode(ALIASED.hmc(), 1, 2000);
    let omega = &lone.draws("omega").unwrap()[0];
    assert!(omega.iter().all(|&omega| omega < 2.5));
    assert!(diagnose(&[omega[..1000].to_vec(), omega[1000..].to_vec()]).rhat < 1.01);
    assert_eq!(kinds(&mut lone), []);
    let mut scattered = stepped(ALIASED.experiment(json!({ "kind": "nuts" }), 16), 1300);
    assert!(kinds(&mut scattered).contains(&FindingKind::NotMixed));
}

#[test]
fn improper_models_are_named_for_every_kind_of_sampler() {
    let separated = "param a, b, c\nc ~ normal(0, 1)\n[0, 0, 1, 1] ~ bernoulli_logit(a + b*(1:4))";
    for (target, words) in
        [("param a, b, c\n[a, b] ~ normal(0, 1)", "not depend on `c`"), (separated, "a is running away")]
    {
        for (kind, chains) in [("nuts", 2), ("smc", 100)] {
            let mut run = stepped(
                json!({ "target": target, "sampler": { "kind": kind }, "chains": chains, "warmup": 150 }),
                200,
            );
            let findings = run.summary(Effort::Quick).findings;
            assert!(
                findings.iter().any(|one| one.kind == FindingKind::Improper && one.message.contains(words)),
                "{kind}: {findings:?}"
            );
        }
    }
    for seed in 1..=10 {
        let mut run =
            stepped(json!({ "target": separated, "sampler": { "kind": "nuts" }, "seed": seed }), 1050);
        assert!(kinds(&mut run).contains(&FindingKind::Improper), "seed {seed}");
    }
    let far = "param z[3]\nz ~ student_t(4, 1e9, 1e8)";
    assert!(
        !kinds(&mut stepped(json!({ "target": far, "sampler": { "kind": "nuts" } }), 1200))
            .contains(&FindingKind::Improper)
    );
}

#[test]
fn an_impossible_row_is_named() {
    let data = json!({ "y": [1, 0, 3], "n": [2, 2, 2] });
    for (target, words) in [
        ("param m\nlog(y) ~ normal(m, 1)", "In row 2 this is −∞"),
        ("param p in (0, 1)\ny ~ binomial(n, p)", "In row 3 this is 3"),
    ] {
        let experiment =
            read(json!({ "target": target, "data": data, "sampler": { "kind": "nuts" } })).unwrap();
        let error = Run::new(&experiment).err().unwrap().to_string();
        assert!(error.starts_with("Line 2") && error.contains(words), "{error}");
    }
}

#[test]
fn underdamped_langevin_keeps_its_chains_on_positive_unknowns() {
    let experiment = json!({ "target": "param a[3] > 0\na ~ exponential(1)", "sampler": { "kind": "underdamped" }, "chains": 200 });
    let run = stepped(experiment, 2000);
    // P(a > 25) is 10⁻¹¹, and a chain that was thrown far down stays below 0.1 throughout.
    let highest = |chain: &Vec<f64>| chain.iter().copied().fold(0.0, f64::max);
    let tops: Vec<f64> = run.draws("a[1]").unwrap().iter().map(highest).collect();
    assert!(tops.iter().all(|top| (0.1..25.0).contains(top)), "{tops:?}");
}

#[test]
fn smc_notices_a_reference_that_misses_part_of_the_target() {
    let sampler = json!({ "kind": "smc", "reference": "uniform(0, 5)" });
    let mut run =
        stepped(json!({ "target": "param z[3]\nz ~ normal(0, 1)", "sampler": sampler, "chains": 300 }), 100);
    assert!(kinds(&mut run).contains(&FindingKind::Biased));
}
