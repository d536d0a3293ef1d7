//! Chains that are moved by other copies of a run must give what `step` gives.

use crate::support::*;
use mixwell::Run;
use mixwell::run::Effort;
use mixwell::sampler::{Random, SAMPLERS};
use serde_json::{Value, json};

const TARGET: &str =
    "param x\nparam s > 0\nparam v[3]\ns ~ gamma(3, 2)\nx ~ normal(0, s)\nv ~ normal(20x, 1)\nw = x*s";

fn new_run(experiment: &Value) -> Run {
    let mut run = Run::new(&read(experiment.clone()).unwrap()).unwrap();
    run.record_derived().unwrap();
    run
}

/// In loans of random lengths and numbers of shares. Returns the iterations that were lent.
fn step_apart(run: &mut Run, borrower: &mut Run, iterations: u64) -> mixwell::Result<u64> {
    let (mut random, mut lent) = (Random::new(1, 0), 0);
    while run.iteration() < iterations && run.live_chains() > 0 {
        let loan = run.lendable().min(1 + random.below(30) as u64).min(iterations - run.iteration());
        if loan == 0 {
            run.step(1)?;
            continue;
        }
        let mut journeys = Vec::new();
        for share in run.lend(1 + random.below(run.chain_count())) {
            let mover = if random.uniform() < 0.3 { &mut *run } else { &mut *borrower };
            journeys.push(mover.travel(&share, loan)?);
        }
        run.collect(&journeys, loan)?;
        lent += loan;
    }
    Ok(lent)
}

fn outcome(run: &mut Run) -> String {
    format!("{:?}\n{}", run.summary(Effort::Full), run.csv())
}

fn lent_of(experiment: Value, iterations: u64) -> u64 {
    let [mut alone, mut lender, mut borrower] = [(); 3].map(|_| new_run(&experiment));
    alone.step(iterations).unwrap();
    let lent = step_apart(&mut lender, &mut borrower, iterations).unwrap();
    assert_eq!(outcome(&mut lender), outcome(&mut alone), "{experiment}");
    lent
}

#[test]
fn every_sampler_gives_the_same_draws_and_summary_when_its_chains_are_lent() {
    let mut kept_together = Vec::new();
    for sampler in SAMPLERS.iter().filter(|sampler| sampler.population.is_none()) {
        let (target, settings) = match sampler.kind {
            "ula" => (TARGET, json!({ "kind": "ula", "step": 1e-4 })),
            "rejection" | "independence" => {
                ("logp = -x^2/2", json!({ "kind": sampler.kind, "proposal": "cauchy(0, 1)" }))
            }
            "custom" => (
                TARGET,
                json!({ "kind": "custom", "code": "y = x + 0.001grad(x) + 0.1randn(dim)\nif logp(y) > logp(x) - 1 { x = y }" }),
            ),
            kind => (TARGET, json!({ "kind": kind })),
        };
        match lent_of(json!({ "target": target, "sampler": settings, "chains": 5, "warmup": 120 }), 160) {
            0 => kept_together.push(sampler.kind),
            lent => assert_eq!(lent, 159, "{}", sampler.kind),
        }
    }
    assert_eq!(kept_together, ["rejection", "independence", "adaptive", "differential", "tempering"]);
}

#[test]
fn a_chain_that_explodes_while_it_is_lent_stops_where_it_would_have() {
    let sampler = json!({ "kind": "ula", "step": 0.12 });
    let experiment =
        json!({ "target": "logp = -x^4", "sampler": sampler, "chains": 6, "warmup": 0, "start": [[0]] });
    assert!((1..2000).contains(&lent_of(experiment, 2000)));
}

#[test]
fn an_error_in_lent_code_is_the_lenders() {
    let sampler = json!({ "kind": "custom", "code": "x += 1\nif x > 40 { x = [1, 2] }" });
    let experiment = json!({ "target": "logp = -x^2", "sampler": sampler, "warmup": 0, "start": [[0]] });
    let [mut alone, mut lender, mut borrower] = [(); 3].map(|_| new_run(&experiment));
    let error = step_apart(&mut lender, &mut borrower, 100).unwrap_err();
    assert_eq!(error.to_string(), alone.step(100).unwrap_err().to_string());
    assert_eq!(lender.iteration(), alone.iteration());
}

#[test]
fn shares_that_are_stale_missing_or_foreign_are_refused() {
    let mut run = new_run(&json!({ "target": TARGET, "sampler": { "kind": "nuts" } }));
    let shares = run.lend(2);
    let journeys: Vec<Vec<u8>> = shares.iter().map(|share| run.travel(share, 3).unwrap()).collect();
    assert!(run.collect(&journeys[..1], 3).is_err() && run.collect(&journeys, 2).is_err());
    assert!(run.travel(&shares[0][..20], 3).is_err());
    assert!(
        new_run(&json!({ "target": "logp = -x^2", "sampler": { "kind": "nuts" } }))
            .travel(&shares[0], 3)
            .is_err()
    );
    run.collect(&journeys, 3).unwrap();
    assert!(run.collect(&journeys, 3).is_err());
    assert_eq!(run.iteration(), 3);
}
