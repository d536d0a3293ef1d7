//! Students' code as a sampler.

use crate::support::*;
use mixwell::Run;
use mixwell::math::{log, square};
use mixwell::run::{Effort, FindingKind};
use mixwell::sampler::Shape;
use mixwell::sampler::starters;
use serde_json::{Value, json};
use std::f64::consts::PI;

const BOUNDED: &str =
    "param a > 0\nparam b in (0, 1)\nparam c < 2\na ~ gamma(3, 1)\nb ~ beta(2, 5)\nlogp += c - 2";

pub fn as_code(sampler: &Value) -> Value {
    let code = starters::write(&serde_json::from_value(sampler.clone()).unwrap(), &[], &[]).unwrap();
    json!({ "kind": "custom", "code": code })
}

fn experiment(target: &str, kind: &str, code: &str, chains: usize) -> Value {
    json!({ "target": target, "sampler": { "kind": kind, "code": code }, "chains": chains, "warmup": 0 })
}

/// They use their random numbers in the same order, so only rounding can part them.
#[test]
fn editable_samplers_retrace_their_built_in_twins_at_the_same_cost() {
    let twins = [
        json!({ "kind": "ula", "step": 0.05, "beta": 2 }),
        json!({ "kind": "mala", "step": 0.4 }),
        json!({ "kind": "rwm", "step": [0.5, 1, 2] }),
        json!({ "kind": "componentwise", "step": 1.5 }),
        json!({ "kind": "hmc", "step": 0.4, "leapfrogs": 5, "mass": [2, 1, 0.5], "jitter": 0.3 }),
    ];
    for twin in twins {
        let [mut built_in, mut editable] = [twin.clone(), as_code(&twin)].map(|sampler| {
            stepped(json!({ "target": BOUNDED, "sampler": sampler, "chains": 70, "warmup": 0, "start": [[1, 0.5, 0]] }), 30)
        });
        for name in ["a", "b", "c"] {
            let [found, expected] = [&editable, &built_in].map(|run| run.draws(name).unwrap().concat());
            found
                .iter()
                .zip(expected)
                .for_each(|(found, expected)| assert_close(*found, expected, 1e-7, &twin.to_string()));
        }
        // ULA's code has not yet asked about its last point.
        assert_eq!(
            editable.evaluations() + if twin["kind"] == "ula" { 70 } else { 0 },
            built_in.evaluations(),
            "{twin}"
        );
        if twin["kind"] != "componentwise" {
            assert_eq!(
                editable.summary(Effort::Quick).acceptance,
                built_in.summary(Effort::Quick).acceptance
            );
        }
    }
}

#[test]
fn asking_again_about_the_current_or_the_latest_point_is_free() {
    let cases = [
        ("a = logp(x); b = grad(x)", 0),
        ("y = x + randn(dim); a = logp(y); b = grad(y); c = grad(x); d = logp(y); x = y", 1),
        ("y = x + randn(dim); b = grad(y); a = logp(x) + logp(y)\nif rand() < 0.5 { x = y }", 1),
        ("a = logp(x + 1) + logp(x + 2) + logp(x + 1)", 3),
        (
            "old = x\nfor i in 1:4 { x += 0.1 + grad(x)/9 }\nif rand() < 0.5 + 0*(logp(x) - logp(old)) { x = old }",
            4,
        ),
        (
            "for i in 1:dim { old = x[i]; a = logp(x); x[i] += randn()\n if log(rand()) > logp(x) - a { x[i] = old } }",
            3,
        ),
        (
            "a = logp(x)\nfor i in 1:5 { y = x + randn(dim); b = logp(y)\n if log(rand()) < b - a { x = y; a = b } }",
            5,
        ),
        (
            "a = logp(x)\nfor i in 1:dim { old = x; x[i] += randn()\n if rand() < 0.5 + 0*logp(x) { x = old } }",
            3,
        ),
        (
            "for i in 1:4 { old = x; a = logp(x); x += randn(dim)\n if log(rand()) > logp(x) - a { x = old } }",
            4,
        ),
        ("y = 0/0 * x; a = logp(y) + logp(y)", 1),
    ];
    for (code, cost) in cases {
        assert_eq!(
            stepped(experiment(BOUNDED, "custom", code, 3), 50).evaluations(),
            3 * (1 + 50 * cost),
            "{code}"
        );
    }
}

#[test]
fn draws_do_not_depend_on_the_other_chains_or_on_watching() {
    let code =
        "for k in 1:1 + 5*rand() {\n y = x + randn(dim)\n if log(rand()) < logp(y) - logp(x) { x = y }\n}";
    let start = |chains| {
        let mut experiment = experiment(BOUNDED, "custom", code, chains);
        experiment["start"] = json!([[1, 0.5, 0]]);
        experiment
    };
    let mut watched = stepped(start(2), 0);
    (0..20).for_each(|_| drop(watched.step_watching(1, [0, 1]).unwrap()));
    assert_eq!(watched.draws("b").unwrap(), stepped(start(150), 20).draws("b").unwrap()[..2]);
}

#[test]
fn a_watched_iteration_tells_each_line() {
    let code = "y = x + 1\nfor i in 1:3 { z = [i, 2] }\nif logp(y) > logp(x) {\n  x = y\n}";
    let mut experiment = experiment("logp = -x^2/2", "custom", code, 1);
    experiment["start"] = json!([[-1]]);
    let mut run = stepped(experiment, 0);
    let mut watch = || run.step_watching(0, [0, 1]).unwrap().unwrap();
    let (first, second) = (watch(), watch());
    let told: Vec<_> = first.values.iter().map(|noted| (noted.line, &*noted.words, noted.times)).collect();
    assert_eq!(
        told,
        [(1, "y = 0", 1), (2, "i = 3", 3), (2, "z = (3, 2)", 3), (3, "0 > −0.5: true", 1), (4, "x = 0", 1)]
    );
    assert_eq!(first.parts.iter().map(|part| part.shape).collect::<Vec<_>>(), [Shape::Jump, Shape::Accepted]);
    assert_eq!((second.parts[1].shape, second.parts[1].points[0][0]), (Shape::Rejected, 1.0));
}

#[test]
fn code_has_sliders_and_reads_those_of_the_target() {
    let target = "slider nu = 3 in [1, 9]\nn = length(d)\nlogp = -x^2";
    let mut experiment = experiment(
        target,
        "custom",
        "slider k = 1 in [0, 5]\nx = nu + n + d[2]\nfor i in 1:k { x += 100 }",
        1,
    );
    experiment["data"] = json!({ "d": [0, 10] });
    experiment["sliders"] = json!({ "nu": 5, "k": 7 });
    let run = stepped(experiment, 1);
    assert_eq!(run.positions(), [717.0]);
    assert!(run.sampler_sliders()[0].whole);
}

#[test]
fn failures_are_findings_or_errors_about_the_code() {
    let found = |code| kinds(&mut stepped(experiment("logp = -x^2/2", "custom", code, 4), 3000));
    assert_eq!(found("x = normal_rng(0, -1)"), [FindingKind::Diverged]);
    assert_eq!(found("x = x"), [FindingKind::Stuck]);
    assert_eq!(found("x = 1.3 * randn()"), [FindingKind::Biased]);
    assert_eq!(found("x = randn()"), []);

    let cases = [
        ("custom", "x = 1", "`x` must keep its 3 elements"),
        ("custom", "g = grad(x[1])", "A point has 3 elements"),
        ("custom", "x = x + b", "`x[2]`"),
        ("gibbs", "x = x + 1", "a, b and c"),
        ("custom", "while true { }", "too long"),
        ("custom", "while true { g = grad(x + rand()) }", "too long"),
    ];
    for (kind, code, words) in cases {
        let run = Run::new(&read(experiment(BOUNDED, kind, &format!("\n{code}"), 10_000)).unwrap());
        let error = run.and_then(|mut run| run.step(1)).unwrap_err();
        assert!(
            error.message.contains(words) && error.span.unwrap().line == 2 && error.field == Some("code"),
            "{error}"
        );
    }
}

#[test]
fn the_budget_allows_the_longest_trajectory_on_the_most_unknowns() {
    let hmc = as_code(&json!({ "kind": "hmc", "step": 0.01, "leapfrogs": 10_000, "mass": vec![1.5; 1000] }));
    let run = stepped(
        json!({ "target": "param z[1000]\nlogp = -dot(z, z)/2", "sampler": hmc, "chains": 1, "warmup": 0 }),
        1,
    );
    assert_eq!(run.evaluations(), 10_001);
}

#[test]
fn gibbs_code_sees_the_target_on_the_users_scale() {
    let code = "v = [a, b, c]\nexact = gamma_lpdf(a, 3, 1) + beta_lpdf(b, 2, 5) + c - 2
        slope = [2/a - 1, 1/b - 4/(1 - b), 1]
        if abs(logp(v) - exact) + max(abs(grad(v)/slope - 1)) > 1e-8 or logp(-v) > -inf { a = -1 }
        if rand() < 0.5 { b = beta_rng(2, 5) }
        v = [a, b, c - 0.01]\nunused = logp(v)\nc = v[3]";
    assert_eq!(stepped(experiment(BOUNDED, "gibbs", code, 5), 100).live_chains(), 5);

    let starter = starters::write(
        &serde_json::from_value(json!({ "kind": "gibbs" })).unwrap(),
        &["a", "b", "c", "z[1]", "z[2]"],
        &[],
    );
    let mut experiment =
        experiment(&format!("{BOUNDED}\nparam z[2]\nz ~ normal([1, 2], 1)"), "gibbs", &starter.unwrap(), 32);
    experiment["warmup"] = json!(200);
    let run = stepped(experiment, 1700);
    for (name, mean) in [("a", 3.0), ("b", 2.0 / 7.0), ("c", 1.0), ("z[2]", 2.0)] {
        Estimate::over_chains(&run, name, |value| value).check(mean, 0.0, name).unwrap();
    }
    assert_eq!(run.evaluations(), 32 * (1 + 5 * 1700));
}

/// Exercise 8.3, first part.
#[test]
fn gibbs_on_an_improper_target_is_a_random_walk_that_overflows() {
    let code = "x = -log(rand()) / y\ny = -log(rand()) / x";
    for target in ["param x, y > 0\ndensity = exp(-x*y)", "density = (x > 0)*(y > 0)*exp(-x*y)"] {
        let mut experiment = experiment(target, "gibbs", code, 4000);
        experiment["start"] = json!([[1, 1]]);
        let mut run = stepped(experiment, 51);
        let spread: Vec<f64> =
            run.draws("x").unwrap().iter().map(|x| square(log(x[50] / x[0])) / 50.0).collect();
        Estimate::of(&spread).check(PI * PI / 3.0, 0.0, "variance a sweep").unwrap();
        assert_eq!(kinds(&mut run), [FindingKind::Improper]);
    }
    let mut long = stepped(experiment("param x, y > 0\ndensity = exp(-x*y)", "gibbs", code, 4), 1_000_000);
    assert_eq!(kinds(&mut long), [FindingKind::Improper, FindingKind::Diverged]);
}

/// Exercise 8.3, on the unit square.
#[test]
fn gibbs_on_the_square_has_the_right_moments() {
    let code = "draw(r) = -log(1 - rand()*(1 - exp(-r))) / r\nx = draw(y)\ny = draw(x)";
    let target =
        "param x, y in (0, 1)\nproduct = (x - 0.461812)*(y - 0.461812)/0.287552^2\ndensity = exp(-x*y)";
    let mut run = stepped(experiment(target, "gibbs", code, 64), 5000);
    Estimate::over_chains(&run, "x", |x| x).check(0.461812, 5e-7, "mean").unwrap();
    Estimate::over_chains(&run, "y", |y| square(y - 0.461812))
        .check(square(0.287552), 5e-7, "variance")
        .unwrap();
    Estimate::over_chains(&run, "product", |product| product).check(-0.082168, 5e-7, "correlation").unwrap();
    assert_close(run.exact.answer().unwrap().log_mass, log(0.796600), 1e-6, "log Z");
    assert_eq!(kinds(&mut run), []);
}
