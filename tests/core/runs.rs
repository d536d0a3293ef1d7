use crate::support::*;
use mixwell::Run;
use mixwell::math::{log, square};
use mixwell::run::Effort;
use mixwell::sampler::Shape;
use serde_json::{Value, json};

const BANANA: &str = "x ~ normal(0, 1)\ny ~ normal(x^2, 0.5)";

fn samplers() -> [Value; 4] {
    [
        json!({ "kind": "ula", "step": 0.01 }),
        json!({ "kind": "mala" }),
        json!({ "kind": "rwm" }),
        json!({ "kind": "hmc", "leapfrogs": 7 }),
    ]
}

#[test]
fn draws_and_figures_do_not_depend_on_batching_or_watching() {
    for sampler in samplers() {
        let experiment = json!({ "target": BANANA, "sampler": sampler, "chains": 3, "warmup": 50 });
        let (mut whole, mut pieces) = (stepped(experiment.clone(), 600), stepped(experiment, 0));
        for size in [0, 48, 0, 0, 7, 539] {
            pieces.step(size).unwrap();
            pieces.step_watching(1, [0, 1]).unwrap();
            pieces.summary(Effort::Quick);
        }
        assert_eq!(whole.draws("y").unwrap(), pieces.draws("y").unwrap());
        assert_eq!(
            format!("{:?}", whole.summary(Effort::Quick)),
            format!("{:?}", pieces.summary(Effort::Quick))
        );
    }
}

#[test]
fn a_chain_depends_on_the_seed_but_not_on_the_other_chains() {
    for sampler in samplers() {
        let first = |chains, seed| {
            stepped(json!({ "target": BANANA, "sampler": sampler, "chains": chains, "seed": seed }), 1100)
                .draws("x")
                .unwrap()
                .remove(0)
        };
        assert_eq!(first(1, 7), first(9, 7));
        assert_ne!(first(1, 7), first(1, 8));
    }
}

#[test]
fn evaluations_reuse_the_current_point() {
    for (sampler, each) in samplers().into_iter().zip([1, 1, 1, 7]) {
        assert_eq!(
            stepped(json!({ "target": BANANA, "sampler": sampler }), 1200).summary(Effort::Full).evaluations,
            4 * (1 + 1200 * each)
        );
    }
}

#[test]
fn rejections_repeat_the_draw() {
    let mut run = stepped(
        json!({ "target": "logp = -x^2/2", "sampler": { "kind": "rwm", "step": 30 }, "chains": 1, "warmup": 0, "start": [[0]] }),
        1000,
    );
    let mut draws = run.draws("x").unwrap().remove(0);
    assert_eq!(draws.len(), 1000);
    draws.insert(0, 0.0);
    draws.dedup();
    assert_eq!(run.summary(Effort::Full).acceptance, (draws.len() - 1) as f64 / 1000.0);
    assert!(draws.len() < 100);
}

#[test]
fn a_step_left_out_is_tuned_to_its_acceptance_rate_at_any_scale() {
    for (kind, goal) in [("mala", 0.574), ("rwm", 0.234 + 0.206 / 3.0), ("hmc", 0.9)] {
        for sd in [1e-5, 1.0, 1e5] {
            let experiment = json!({ "target": format!("param z[3]\nz ~ normal(0, {sd})"), "sampler": { "kind": kind }, "chains": 32, "start": [[0, 0, 0]] });
            let acceptance = stepped(experiment, 2000).summary(Effort::Quick).acceptance;
            assert_close(acceptance, goal, 0.05, &format!("{kind} at sd {sd}"));
        }
    }
}

#[test]
fn bounded_unknowns_get_their_jacobian() {
    let target = "param a > 1\nparam b < 0\nparam c in (2, 4)\nlogp = gamma_lpdf(a - 1, 3, 1) + 2b + beta_lpdf((c - 2)/2, 2, 6)\nlog_b = log(-b)";
    for kind in ["mala", "rwm", "hmc"] {
        let run = stepped(json!({ "target": target, "sampler": { "kind": kind }, "chains": 64 }), 3000);
        let euler = std::f64::consts::EULER_GAMMA;
        for (name, mean) in [("a", 4.0), ("b", -0.5), ("c", 2.5), ("log_b", -euler - log(2.0))] {
            Estimate::over_chains(&run, name, |x| x).check(mean, 0.0, &format!("{name} by {kind}")).unwrap();
        }
    }
}

#[test]
fn masses_and_proposal_sds_undo_unequal_scales() {
    let scaled = |target: &str, sampler: Value| {
        stepped(json!({ "target": target, "sampler": sampler, "start": [[0, 0]], "warmup": 0 }), 200)
            .draws("x")
            .unwrap()
    };
    let (round, long) = ("logp = -x^2/2 - y^2/2", "logp = -x^2/2 - (y/8)^2/2");
    assert_eq!(
        scaled(round, json!({ "kind": "rwm", "step": 1.5 })),
        scaled(long, json!({ "kind": "rwm", "step": [1.5, 12] }))
    );
    assert_eq!(
        scaled(round, json!({ "kind": "hmc", "step": 1.1 })),
        scaled(long, json!({ "kind": "hmc", "step": 1.1, "mass": [1, 1.0 / 64.0] }))
    );
}

#[test]
fn jitter_breaks_a_resonant_trajectory() {
    let spread = |jitter: f64| {
        let sampler = json!({ "kind": "hmc", "step": 0.312869, "leapfrogs": 20, "jitter": jitter });
        let run = stepped(
            json!({ "target": "logp = -x^2/2", "sampler": sampler, "chains": 64, "warmup": 200, "start": [[0]] }),
            1000,
        );
        Estimate::over_chains(&run, "x", square)
    };
    assert!(spread(0.0).value < 1e-6);
    spread(0.1).check(1.0, 0.0, "variance").unwrap();
}

#[test]
fn past_its_limit_the_store_thins_evenly_and_the_figures_cover_everything() {
    let experiment = json!({ "target": "x ~ normal(1e6, 1e-3)", "sampler": { "kind": "rwm", "step": 2e-3 }, "chains": 1000, "warmup": 0 });
    let mut run = stepped(experiment, 5000);
    let (complete, full) = (run.draws("x").unwrap(), run.summary(Effort::Full).variables[0].1);
    assert_eq!(complete[0].len(), 5000);
    let range = [1e6 - 2e-3, 1e6 + 2e-3];
    run.histogram(0, range);

    run.step(1).unwrap();
    let thinned = run.draws("x").unwrap();
    assert!(complete[999].iter().step_by(2).eq(&thinned[999][..2500]) && thinned[999].len() == 2501);
    let running = run.summary(Effort::Full).variables[0].1;
    assert!(
        (running.mean - full.mean).abs() < full.mcse / 4.0 && (running.sd / full.sd - 1.0).abs() < 1e-3,
        "{running:?} {full:?}"
    );
    assert_eq!(run.histogram(0, range).draws, 5_001_000.0);
}

#[test]
fn the_window_and_the_exact_curve_find_odd_scales() {
    for (centre, sd) in [(1e6, 1.0), (0.0, 1e-6)] {
        let mut run = stepped(
            json!({ "target": format!("x ~ normal({centre}, {sd})"), "sampler": { "kind": "mala" } }),
            2000,
        );
        let window = run.window(0);
        assert!(window.iter().all(|end| (2.5..5.0).contains(&((end - centre).abs() / sd))), "{window:?}");
        assert_close(run.exact_curve(0, window, 501)[250] * sd, 0.398_942, 1e-3, "peak");
        let histogram = run.histogram(0, [centre - sd, centre + sd]);
        let area = histogram.heights.iter().sum::<f64>() * 2.0 * sd / histogram.heights.len() as f64;
        assert_close(area + histogram.outside, 1.0, 1e-9, "normalised by all draws");
        assert!(histogram.outside > 0.2);
    }
}

#[test]
fn contours_of_a_normal_are_its_sd_circles() {
    let run = stepped(json!({ "target": "logp = -(x^2 + y^2)/2", "sampler": { "kind": "mala" } }), 0);
    let landscape = run.landscape([[-2.1, 2.1]; 2], [101, 101]).unwrap();
    assert!(landscape.contours.len() > 1000);
    for point in landscape.contours.chunks(2) {
        let radius = 4.2 * f64::from((point[0] - 0.5).powi(2) + (point[1] - 0.5).powi(2)).sqrt();
        assert_close(radius, radius.round(), 1e-3, "radius");
    }
    assert_eq!(run.gradient_field([[0.0, 2.0], [0.0, 4.0]], [1, 1]).unwrap(), [1.0, 2.0, -1.0, -2.0]);
}

#[test]
fn a_story_tells_the_step_that_was_taken() {
    use Shape::*;
    let shapes =
        [vec![Arrow, Cloud, Jump], vec![Arrow, Cloud, Jump], vec![Cloud, Jump], vec![Arrow, Path, Note]];
    for (sampler, shapes) in samplers().into_iter().zip(shapes) {
        let mut run = stepped(
            json!({ "target": "param x > 0\nparam y\nx ~ gamma(3, 1)\ny ~ normal(x, 1)", "sampler": sampler }),
            100,
        );
        for _ in 0..50 {
            let before = run.positions()[2..4].to_vec();
            let story = run.step_watching(1, [0, 1]).unwrap().unwrap();
            let (verdict, parts) = story.parts.split_last().unwrap();
            assert_eq!(parts.iter().map(|part| part.shape).collect::<Vec<_>>(), shapes);
            assert_eq!(story.from[..], before);
            assert_eq!(
                run.positions()[2..4],
                if verdict.shape == Accepted { verdict.points[0] } else { story.from }
            );
        }
    }
}

#[test]
fn bad_experiments_are_refused_by_name() {
    let cases = [
        (json!({ "chain": 2 }), "Did you mean `chains`?"),
        (json!({ "chains": 10_001 }), "from 1 to 10,000"),
        (json!({ "seed": -1 }), "`seed` must be a whole number"),
        (json!({ "warmup": "10" }), "the text \"10\""),
        (json!({ "target": 3 }), "`target` must be text"),
        (json!({ "sampler": { "kind": "malla" } }), "no sampler called `malla`. Did you mean `mala`?"),
        (json!({ "sampler": { "kind": "ula" } }), "needs a `step`"),
        (json!({ "sampler": { "kind": "mala", "beta": 2 } }), "no field `beta`"),
        (json!({ "sampler": { "kind": "mala", "step": 0 } }), "finite, positive"),
        (json!({ "sampler": { "kind": "hmc", "mass": [1, -1] } }), "`mass` must be a finite, positive"),
        (json!({ "sampler": { "kind": "hmc", "mass": [1, 1, 1] } }), "one for each unknown"),
        (json!({ "sampler": { "kind": "hmc", "leapfrogs": 2.5 } }), "whole number"),
        (json!({ "sliders": { "nu": 1 } }), "no slider called `nu`"),
        (json!({ "start": [[0, 0], [1, 1]] }), "has 2 points"),
        (json!({ "start": [[0]] }), "1 coordinates"),
        (json!({ "start": [0, 0] }), "list of points"),
        (json!({ "target": "param s > 0\nlogp = -s", "start": [[-1]] }), "`s` must be between 0 and ∞"),
        (json!({ "target": "x ~ exponential(1)", "start": [[-1]] }), "the density there is zero"),
        (
            json!({ "target": "param m\nd ~ normal(m, 1)", "data": { "d": [1, "2"] } }),
            "`data.d[2]` must be a number",
        ),
    ];
    for (change, words) in cases {
        let mut experiment = json!({ "target": BANANA, "sampler": { "kind": "mala" } });
        experiment.as_object_mut().unwrap().extend(change.as_object().unwrap().clone());
        let error = read(experiment)
            .and_then(|experiment| Run::new(&experiment))
            .err()
            .unwrap_or_else(|| panic!("{change} was accepted"));
        assert!(error.message.contains(words), "{change}: {error}");
    }
}

#[test]
fn data_and_sliders_reach_the_target_as_given() {
    let target = "slider s = 0.5 in [0.1, 1]\nparam m[2]\nd ~ normal(m[group], s)";
    let data = json!({ "d": [1, 10, 3, 20], "group": [1, 2, 1, 2] });
    let run = stepped(
        json!({ "target": target, "data": data, "sliders": { "s": 2.5 }, "sampler": { "kind": "hmc" }, "chains": 64 }),
        2000,
    );
    Estimate::over_chains(&run, "m[1]", |m| m).check(2.0, 0.0, "mean").unwrap();
    Estimate::over_chains(&run, "m[2]", |m| square(m - 15.0))
        .check(2.5 * 2.5 / 2.0, 0.0, "variance")
        .unwrap();
}

#[test]
fn released_links_replay_natively() {
    for replay in serde_json::from_str::<Vec<Value>>(include_str!("../fixtures/replays.json")).unwrap() {
        let run = stepped(replay["experiment"].clone(), replay["iterations"].as_u64().unwrap());
        let last: Vec<f64> = run.draws("x").unwrap().iter().map(|chain| chain[chain.len() - 1]).collect();
        assert_eq!(json!(last), replay["last"]);
    }
}

#[test]
fn a_run_does_not_depend_on_the_run_before_it() {
    let data = |last: f64| json!({ "v": [0.3, -1.2, 2.5, 0.7, 1.1, -0.4, 0.9, 3.1, last] });
    let first = json!({
        "target": "slider k = 4 in [1, 9]\nparam x\nparam s > 0\nv ~ student_t(k, x, s)",
        "data": data(0.2),
        "sampler": { "kind": "ula", "step": 0.01 },
        "warmup": 0,
    });
    let outcome = |experiment: &Value| {
        let run = stepped(experiment.clone(), 50);
        (run.exact.answer().unwrap().log_mass, run.draws("x").unwrap())
    };
    for (field, value) in [
        ("seed", json!(2)),
        ("data", data(5.0)),
        ("sliders", json!({ "k": 2 })),
        ("sampler", json!({ "kind": "ula", "step": 0.01, "beta": 2 })),
    ] {
        let mut second = first.clone();
        second[field] = value;
        let afresh = std::thread::scope(|scope| scope.spawn(|| outcome(&second)).join().unwrap());
        outcome(&first);
        assert_eq!(outcome(&second), afresh, "{field}");
    }
}
