use crate::checker_cases::*;
use mixwell::graph::interpret;
use mixwell::input::Input;
use mixwell::marking::sampler::{Outcome, SamplerVerdict, check_sampler};
use mixwell::sampler::starters;
use serde_json::{Value, json};

const SQUARE: &str = "param x, y in (0, 1)\nlogp = -x*y";
const SQUARE_SWEEP: &str = "draw(rate) = -log(1 - rand()*(1 - exp(-rate)))/rate\nx = draw(y)\ny = draw(x)";
const QUADRANT: &str = "param x, y > 0\nlogp = -x*y";
const QUADRANT_SWEEP: &str = "x = -log(rand())/y\ny = -log(rand())/x";
const STUDENT: &str = "slider nu = 3 in [0.5, 30]\nx ~ student_t(nu, 0, 1)";
const DONUT: &str = "energy = (sqrt(x^2 + y^2) - 2.5)^2 / 0.18";
const ULA: &str = "x = x + gamma * grad(x) + sqrt(2 * gamma) * randn(dim)";

fn input(json: &Value) -> Input {
    serde_json::from_value(json.clone()).unwrap()
}

fn try_check(question: &Value) -> mixwell::Result<SamplerVerdict> {
    check_sampler(&input(question), interpret)
}

/// The verdict has this outcome and its message holds all the `phrases`.
#[track_caller]
fn expect(question: Value, outcome: Outcome, phrases: &[&str]) -> SamplerVerdict {
    let verdict = try_check(&question).unwrap_or_else(|error| panic!("{question}: {error}"));
    let has_phrases = phrases.iter().all(|phrase| verdict.message.contains(phrase));
    assert!(
        verdict.outcome == outcome && has_phrases,
        "{question}: {:?}. {}",
        verdict.outcome,
        verdict.message
    );
    assert_eq!(verdict.correct, matches!(verdict.outcome, Outcome::Passed | Outcome::Limited));
    verdict
}

fn with(mut question: Value, code: &str) -> Value {
    question["code"] = code.into();
    question
}

fn sheet_hmc() -> Value {
    json!({
        "given": { "eps": [0.2, 0.8], "L": { "range": [1, 8], "integer": true }, "m": { "range": [0.5, 4], "length": "dim" } },
        "against": { "kind": "hmc", "step": "eps", "leapfrogs": "L", "mass": "m", "jitter": 0.1 },
    })
}

fn langevin(kind: &str) -> Value {
    json!({ "given": { "gamma": [0.1, 2] }, "against": { "kind": kind, "step": "gamma" } })
}

#[test]
fn right_samplers_pass() {
    for (name, code) in right_samplers() {
        let verdict = expect(json!({ "code": code }), Outcome::Passed, &["evidence, not proof"]);
        assert!(verdict.resolution < 0.06, "{name}: {}", verdict.resolution);
    }
}

#[test]
fn wrong_samplers_fail_and_are_told_why() {
    for (name, code, phrases) in wrong_samplers() {
        let verdict = expect(json!({ "code": code }), Outcome::Failed, &phrases);
        assert_eq!(verdict.attempts.last().unwrap().outcome, Outcome::Failed, "{name}");
    }
}

#[test]
fn a_sampler_for_some_targets_passes_with_its_limits() {
    expect(json!({ "code": MULTIPLICATIVE }), Outcome::Limited, &["positive"]);
    expect(
        json!({ "code": edit(&hmc(3), "m = 2", "m = [1, 2, 4]") }),
        Outcome::Limited,
        &["only with 3 unknowns"],
    );
    expect(
        json!({ "code": MULTIPLICATIVE, "target": "x ~ normal(0, 1)" }),
        Outcome::Failed,
        &["never cross"],
    );
}

#[test]
fn too_little_evidence_is_no_pass() {
    expect(json!({ "code": hmc(5000) }), Outcome::Undecided, &["fewer leapfrog"]);
    let slow = edit(WALK, "randn(dim)", "0.002 * randn(dim)");
    expect(json!({ "code": slow, "target": "x ~ normal(0, 1)" }), Outcome::Failed, &["barely move"]);
    let slow = edit(WALK, "randn(dim)", "0.01 * randn(dim)");
    expect(json!({ "code": slow, "target": "x ~ normal(0, 1)" }), Outcome::Undecided, &["slowly"]);
    let stuck =
        json!({ "code": "x = x", "target": "x ~ normal(0, 1)", "against": { "kind": "rwm", "step": 1e9 } });
    expect(stuck, Outcome::Undecided, &["hardly ever moves"]);
}

#[test]
fn given_inputs_vary_without_a_reference() {
    // The two conventions agree at 0.5 alone.
    let code =
        edit(&edit(MALA, "gamma = 0.5", "slider gamma = 0.5 in [0, 1]"), "sqrt(2 * gamma)", "2 * gamma");
    expect(json!({ "code": code, "given": { "gamma": [0.1, 2] } }), Outcome::Failed, &["`gamma = "]);
    expect(json!({ "code": code, "sliders": { "gamma": 0.2 } }), Outcome::Failed, &[]);
}

#[test]
fn one_target_with_bounds_or_data() {
    let gamma = json!({ "target": "x ~ gamma(3, 1)" });
    expect(with(gamma.clone(), MULTIPLICATIVE), Outcome::Passed, &[]);
    expect(
        with(gamma.clone(), &edit(MULTIPLICATIVE, " + sum(log(y/x))", "")),
        Outcome::Failed,
        &["where 3 is right", "Hastings"],
    );
    expect(with(gamma, "x = x + randn()"), Outcome::Failed, &["density is 0"]);
    expect(json!({ "code": MALA, "target": "x ~ cauchy(0, 1)" }), Outcome::Passed, &[]);
    expect(
        json!({ "code": format!("gamma = 1\n{ULA}"), "target": STUDENT }),
        Outcome::Failed,
        &["% of them"],
    );
    expect(json!({ "code": WALK, "target": DONUT }), Outcome::Passed, &[]);
    expect(
        json!({ "code": edit(WALK, "< logp(y) - logp(x)", "< (logp(y) - logp(x))/1.1"), "target": DONUT }),
        Outcome::Failed,
        &[],
    );
    expect(
        json!({ "code": WALK, "target": "density = exp(-(x - 9)^2) + exp(-(x + 9)^2)" }),
        Outcome::Failed,
        &["never cross"],
    );

    // One draw in 100,000 rounds to 1.
    let poles = json!({ "kind": "gibbs", "target": "param x in (0, 1)\nx ~ beta(0.3, 0.3)" });
    expect(with(poles, "x = beta_rng(0.3, 0.3)"), Outcome::Passed, &[]);

    let model = json!({
        "kind": "gibbs",
        "target": "param mu\nparam tau > 0\ntau ~ gamma(2, 1)\nobs ~ normal(mu, 1/sqrt(tau))",
        "data": { "obs": [1.2, 0.4, 2.9, 1.7, 2.2, 0.9, 1.1, 3.0] },
    });
    let sweep = "n = length(obs)\nmu = normal_rng(mean(obs), 1/sqrt(n*tau))\ntau = gamma_rng(2 + n/2, 1 + sum((obs - mu)^2)/2)";
    expect(with(model.clone(), sweep), Outcome::Passed, &[]);
    expect(with(model, &edit(sweep, "sqrt(n*tau)", "sqrt((n - 1)*tau)")), Outcome::Failed, &["mu"]);
}

#[test]
fn the_gibbs_sweeps_of_exercise_8_3() {
    let square = json!({ "kind": "gibbs", "target": SQUARE });
    expect(with(square.clone(), SQUARE_SWEEP), Outcome::Passed, &[]);
    expect(with(square.clone(), "x = rand()\ny = rand()"), Outcome::Failed, &["where 0.462 is right"]);
    expect(
        with(
            square.clone(),
            &edit(SQUARE_SWEEP, "x = draw(y)\ny = draw(x)", "old = x; x = draw(y); y = draw(old)"),
        ),
        Outcome::Failed,
        &["correlation", "newest"],
    );
    expect(
        with(square.clone(), &edit(SQUARE_SWEEP, "\ny = draw(x)", "")),
        Outcome::Failed,
        &["never move y"],
    );
    expect(with(square, QUADRANT_SWEEP), Outcome::Failed, &["bounds"]);

    let quadrant = json!({ "kind": "gibbs", "target": QUADRANT });
    let mut held = quadrant.clone();
    held["against"] = json!({ "kind": "gibbs", "code": QUADRANT_SWEEP });
    expect(
        with(quadrant.clone(), "y = exponential_rng(x)\nx = exponential_rng(y)"),
        Outcome::Passed,
        &["improper"],
    );
    for question in [quadrant, held] {
        expect(with(question.clone(), &QUADRANT_SWEEP.replace("rand()", "1 - rand()")), Outcome::Passed, &[]);
        let shared = format!("u = rand()\n{}", QUADRANT_SWEEP.replace("rand()", "u"));
        let stale = format!("old = x\n{}", edit(QUADRANT_SWEEP, "/x", "/old"));
        for wrong in [
            &QUADRANT_SWEEP.replace('/', "*"),
            &edit(QUADRANT_SWEEP, "/x", "/(1.1*x)"),
            &shared,
            &stale,
            "x = x",
        ] {
            expect(with(question.clone(), wrong), Outcome::Failed, &[]);
        }
    }
}

#[test]
fn editable_versions_match_their_twins() {
    for sampler in [
        json!({ "kind": "ula", "step": 0.3, "beta": 2 }),
        json!({ "kind": "mala", "step": 0.02 }),
        json!({ "kind": "rwm", "step": 2 }),
        json!({ "kind": "componentwise", "step": [0.5, 1, 2] }),
        json!({ "kind": "hmc", "step": 0.3, "leapfrogs": 30, "mass": [1, 4] }),
    ] {
        let code = starters::write(&input(&sampler), &[], &[]).unwrap();
        expect(json!({ "code": code, "against": sampler }), Outcome::Passed, &["same law"]);
    }
}

#[test]
fn langevin_steps_are_told_apart() {
    let mala = edit(MALA, "gamma = 0.5\n", "");
    for (kind, code, phrase) in [
        ("ula", edit(ULA, "sqrt(2 * gamma)", "2 * gamma"), "2γ instead of its square root"),
        ("ula", edit(ULA, "randn(dim)", "randn()"), "shared by all coordinates"),
        ("ula", edit(ULA, "2 * gamma", "2.1 * gamma"), "sd"),
        ("ula", edit(ULA, "randn(dim)", "sqrt(12) * (rand(dim) - 0.5)"), "of moves"),
        ("ula", format!("gamma = 0.5\n{ULA}"), "do not change when `gamma` does"),
        ("ula", mala.clone(), "make it MALA"),
        ("mala", ULA.into(), "accept step were missing"),
        ("mala", edit(&mala, " + logq(x, y) - logq(y, x)", ""), "proposal ratio were missing"),
    ] {
        expect(with(langevin(kind), &code), Outcome::Failed, &[phrase]);
    }
    let mut student = langevin("ula");
    (student["target"], student["given"]["nu"], student["forbid"]) =
        (STUDENT.into(), json!([1, 10]), json!(["grad"]));
    let code = "x = normal_rng(x - gamma*(nu + 1)*x/(nu + x^2), sqrt(2*gamma))";
    expect(with(student.clone(), code), Outcome::Passed, &["as the inputs varied"]);
    expect(
        with(student.clone(), &code.replace("nu", "3")),
        Outcome::Failed,
        &["do not change when `nu` does"],
    );
    assert!(try_check(&with(student, ULA)).unwrap_err().message.contains("`grad` is not allowed"));
}

#[test]
fn hamiltonian_steps_are_told_apart() {
    let velocities = "H(q, v) = dot(v, m*v)/2 - logp(q)\nu = rand(); v0 = randn(dim)/sqrt(m); step = uniform_rng(0.9*eps, 1.1*eps)\n\
        q = x; v = v0 + step*grad(q)/(2*m)\nfor i in 1:L { q += step*v; v += ifelse(i < L, 1, 0.5)*step*grad(q)/m }\n\
        if u < exp(H(x, v0) - H(q, v)) { x = q }";
    expect(with(sheet_hmc(), velocities), Outcome::Passed, &[]);
    let jitter = "(0.9 + 0.2 * rand())";
    for (right, wrong, phrase) in [
        ("sqrt(m) * randn(dim)", "randn(dim)/sqrt(m)", "variance 1/m"),
        (jitter, "1", "no jitter"),
        (jitter, "(0.8 + 0.4 * rand())", "twice as wide"),
        (jitter, "(0.95 + 0.1 * rand())", "half as wide"),
        (jitter, "(1 + 0.1 * rand())", ""),
        (jitter, "normal_rng(1, 0.0577)", ""),
        ("1:L {", "1:L {\nh = eps * (0.9 + 0.2 * rand())", "each leapfrog step"),
        ("1:L", "1:(L + 1)", "too many"),
    ] {
        expect(with(sheet_hmc(), &edit(HMC, right, wrong)), Outcome::Failed, &[phrase]);
    }
    let mut long = sheet_hmc();
    (long["given"]["L"]["range"], long["given"]["m"]["length"]) = (json!([20, 40]), json!(2));
    expect(with(long.clone(), &edit(HMC, "1:L", "0:L")), Outcome::Failed, &["too many"]);
    expect(with(long, &edit(HMC, jitter, "1")), Outcome::Failed, &["no jitter"]);
}

#[test]
fn a_verdict_repeats_and_a_seed_changes_its_draws() {
    let code = "x = x + 0.1 * grad(x) + 0.1 * randn(dim)";
    let text = |question: Value| serde_json::to_string(&try_check(&question).unwrap()).unwrap();
    let first = text(json!({ "code": code }));
    assert_eq!(first, text(json!({ "code": code, "seed": 1 })));
    assert_ne!(first, text(json!({ "code": code, "seed": 2 })));
}

#[test]
fn bad_input_is_an_error_that_names_the_cause() {
    for (question, phrase, line) in [
        (json!({ "code": "y = x\nx = z" }), "`z` is not defined", Some(2)),
        (json!({ "code": "y = x\nx[0] = 1" }), "This was on normal(0, 1)", Some(2)),
        (
            json!({ "code": "y = x\nwhile logp(y) < 1 { y = randn(dim) }" }),
            "Does the loop ever end?",
            Some(2),
        ),
        (json!({ "code": WALK, "agianst": {} }), "Did you mean `against`?", None),
        (json!({ "code": WALK, "kind": "gibbs" }), "needs a `target`", None),
        (json!({ "code": WALK, "target": "logp = 0*x" }), "improper", None),
        (json!({ "code": WALK, "target": "param a[3]\na ~ normal(0, 1)" }), "one or two unknowns", None),
        (json!({ "code": WALK, "against": { "kind": "rwm" } }), "needs a `step`", None),
        (json!({ "code": WALK, "against": { "kind": "rwm", "step": "s" } }), "`against.step` is `s`", None),
        (json!({ "code": WALK, "given": { "s": [2, 1] } }), "the lower first", None),
        (json!({ "code": WALK, "sliders": { "s": 1 } }), "no slider called `s`", None),
    ] {
        let error = try_check(&question).unwrap_err();
        assert!(error.message.contains(phrase), "{question}: {error}");
        assert_eq!(error.span.map(|span| span.line), line, "{question}: {error}");
    }
}
