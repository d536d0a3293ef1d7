//! Figures that courses quote. Each check takes the sampler to test, so that `wrong_kernels` can
//! show the same checks failing.

use crate::support::*;
use mixwell::Run;
use mixwell::graph::interpret;
use mixwell::math::square;
use mixwell::run::Effort;
use mixwell::sampler::leapfrog::Particles;
use mixwell::sampler::{Chains, Points, Sampler};
use mixwell::target::Formula;
use serde_json::{Value, json};

pub const SEEDS: [u32; 3] = [1, 2, 3];
pub type Check = fn(Option<&'static Sampler>, u32) -> Result<(), String>;

fn run_with(substitute: Option<&'static Sampler>, experiment: Value, kept: u64) -> Run {
    let mut experiment = read(experiment).unwrap();
    experiment.settings.sampler = substitute.unwrap_or(experiment.settings.sampler);
    let mut run = Run::new(&experiment).unwrap();
    run.step(experiment.warmup + kept).unwrap();
    run
}

pub fn ula_limits(substitute: Option<&'static Sampler>, seed: u32) -> Result<(), String> {
    for (mu, variance, gamma, beta, limit) in
        [(1.0, 4.0, 2.0, 1.0, 16.0 / 3.0), (0.0, 1.0, 0.5, 1.0, 4.0 / 3.0), (0.0, 1.0, 1.5, 4.0, 1.0)]
    {
        let target = format!("param x[3]\nx ~ normal({mu}, sqrt({variance}))");
        let sampler = json!({ "kind": "ula", "step": gamma, "beta": beta });
        let run = run_with(
            substitute,
            json!({ "target": target, "sampler": sampler, "chains": 100, "warmup": 100, "seed": seed }),
            3000,
        );
        Estimate::over_chains(&run, "x[1]", |x| x).check(mu, 0.0, "mean")?;
        Estimate::over_chains(&run, "x[3]", |x| square(x - mu)).check(limit, 0.0, "variance")?;
    }
    Ok(())
}

/// ν, γ, then P(|x| < 1) under ULA and under the target.
const STUDENT: [[f64; 4]; 4] =
    [[3.0, 0.1, 0.592, 0.609], [3.0, 1.0, 0.443, 0.609], [3.0, 3.0, 0.241, 0.609], [30.0, 1.0, 0.515, 0.675]];

fn student(kind: &str, column: usize, substitute: Option<&'static Sampler>, seed: u32) -> Result<(), String> {
    for row in STUDENT {
        let experiment = json!({
            "target": "slider nu = 3 in [0.5, 30]\nlogp = -(nu + 1)/2 * log(1 + x^2/nu)",
            "sliders": { "nu": row[0] }, "sampler": { "kind": kind, "step": row[1] }, "chains": 100, "seed": seed,
        });
        let central =
            Estimate::over_chains(&run_with(substitute, experiment, 8000), "x", |x| f64::from(x.abs() < 1.0));
        central.check(row[column], 5e-4, &format!("{kind} with ν = {}, γ = {}", row[0], row[1]))?;
    }
    Ok(())
}

pub const STUDENT_ULA: Check = |substitute, seed| student("ula", 2, substitute, seed);
pub const STUDENT_MALA: Check = |substitute, seed| student("mala", 3, substitute, seed);

fn correlated(rho: f64) -> String {
    format!("logp = -(x^2 - 2*{rho}*x*y + y^2) / (2*(1 - {rho}^2))")
}

/// The acceptance rate, and the variance of the unknown `unit`, which should be 1.
fn acceptance(
    substitute: Option<&'static Sampler>,
    experiment: Value,
    kept: u64,
    unit: &str,
    expected: f64,
) -> Result<(), String> {
    let mut run = run_with(substitute, experiment, kept);
    let moved = |chain: &Vec<f64>| {
        chain.windows(2).filter(|pair| pair[0] != pair[1]).count() as f64 / (kept - 1) as f64
    };
    let estimate = Estimate::of(&run.draws(unit).unwrap().iter().map(moved).collect::<Vec<_>>());
    estimate.check(expected, 5e-4, "share of moves")?;
    Estimate { value: run.summary(Effort::Quick).acceptance, ..estimate }.check(
        expected,
        5e-4,
        "acceptance",
    )?;
    Estimate::over_chains(&run, unit, square).check(1.0, 0.0, "variance")
}

pub const CORRELATED_HMC: Check = |substitute, seed| {
    let sampler = json!({ "kind": "hmc", "step": 0.18, "leapfrogs": 20, "jitter": 0 });
    acceptance(
        substitute,
        json!({ "target": correlated(0.98), "sampler": sampler, "chains": 64, "warmup": 200, "seed": seed }),
        1500,
        "x",
        0.896,
    )
};

pub const CORRELATED_RWM: Check = |substitute, seed| {
    let sampler = json!({ "kind": "rwm", "step": 0.18 });
    acceptance(
        substitute,
        json!({ "target": correlated(0.98), "sampler": sampler, "chains": 64, "warmup": 3000, "seed": seed }),
        10_000,
        "x",
        0.634,
    )
};

pub const HUNDRED_NORMALS: Check = |substitute, seed| {
    let sampler = json!({ "kind": "hmc", "step": 0.013, "leapfrogs": 150, "jitter": 0.2 });
    let target = "param z[100]\nz ~ normal(0, (1:100)/100)";
    acceptance(
        substitute,
        json!({ "target": target, "sampler": sampler, "chains": 32, "warmup": 100, "seed": seed }),
        200,
        "z[100]",
        0.875,
    )
};

fn holds(check: Check) {
    SEEDS.into_iter().for_each(|seed| check(None, seed).unwrap());
}

#[test]
fn ula_on_a_normal_has_the_derived_limit() {
    holds(ula_limits);
}

#[test]
fn ula_on_a_normal_grows_linearly_at_the_boundary_and_explodes_beyond() {
    let experiment = |step: f64| json!({ "target": "logp = -x^2/2", "sampler": { "kind": "ula", "step": step }, "chains": 2000, "warmup": 0, "start": [[0]] });
    for iterations in [100, 400] {
        let squares: Vec<f64> =
            stepped(experiment(2.0), iterations).positions().iter().map(|&x| square(x)).collect();
        Estimate::of(&squares).check(4.0 * iterations as f64, 0.0, "variance at γ = 2σ²").unwrap();
    }
    assert_eq!(stepped(experiment(2.5), 2000).live_chains(), 0);
}

#[test]
fn ula_on_students_t_is_too_wide() {
    holds(STUDENT_ULA);
}

#[test]
fn mala_on_students_t_is_right_at_any_step() {
    holds(STUDENT_MALA);
}

#[test]
fn neals_trajectory_ends_where_it_should() {
    let mut density = Formula::new(&target(&correlated(0.95)), interpret, 1).unwrap();
    let mut particles = Particles::new(vec![1.0; 2]);
    particles
        .launch(&mut Chains::new(Points::new(2, vec![-1.5, -1.55], &mut density), 0.25, 1), |step, _| step);
    particles.momentum = vec![-1.0, 1.0];

    let before = particles.energy(0);
    particles.leapfrog(&mut density, 25);
    assert_close(particles.points.position[0], 0.609133, 5e-7, "x");
    assert_close(particles.points.position[1], 0.088195, 5e-7, "y");
    assert_close(particles.energy(0) - before, 0.411063, 5e-7, "energy error");

    particles.momentum.iter_mut().for_each(|part| *part = -*part);
    particles.leapfrog(&mut density, 25);
    assert_close(particles.points.position[0], -1.5, 1e-12, "x, run backwards");
}

#[test]
fn neals_correlated_normal_accepts_as_it_should() {
    holds(CORRELATED_HMC);
    holds(CORRELATED_RWM);
}

#[test]
fn neals_hundred_normals_accept_as_they_should() {
    holds(HUNDRED_NORMALS);
}
