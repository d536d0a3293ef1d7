use crate::support::*;
use mixwell::graph::interpret;
use mixwell::math::{exp, log, normal_cdf};
use mixwell::sampler::Random;
use mixwell::target::exact::Exact;
use std::f64::consts::{PI, TAU};

fn exact(text: &str, power: f64) -> Exact {
    Exact::of(&target(text), power, &[], interpret).unwrap()
}

/// `points` holds a coordinate, a place on it and the true probability below that place.
#[track_caller]
fn check(text: &str, mass: f64, points: &[(usize, f64, f64)]) {
    let answer = match exact(text, 1.0) {
        Exact::Found(answer) => answer,
        Exact::Improper(reason) | Exact::Unknown(reason) => panic!("{text}: {reason}"),
    };
    assert_eq!(answer.doubt, None, "{text}");
    assert_close(answer.log_mass - log(mass), 0.0, 2e-5, text);
    for &(coordinate, place, below) in points {
        let marginal = &answer.marginals[coordinate];
        assert_close(marginal.cdf(place), below, 5e-5, text);
        assert_close(marginal.cdf(marginal.quantile(below)), below, 5e-5, text);
    }
}

const ONE_SD: f64 = 0.841_344_746_068_543;

#[test]
fn ordinary_and_odd_scales() {
    check("logp = -x^2/2", TAU.sqrt(), &[(0, 1.0, ONE_SD), (0, -3.0, normal_cdf(-3.0))]);
    check("x ~ normal(1e6, 1)", 1.0, &[(0, 1e6 + 1.0, ONE_SD)]);
    check("x ~ normal(0, 1e-6)", 1.0, &[(0, 1e-6, ONE_SD)]);
    check("x ~ normal(1e6, 1e-6)", 1.0, &[(0, 1e6, 0.5)]);
    check("logp = -x^2/2e40", 1e20 * TAU.sqrt(), &[(0, 1e20, ONE_SD)]);
    check("logp = -(log(x) - 30)^2/2e-4 - log(x)", 0.01 * TAU.sqrt(), &[(0, exp(30.01), ONE_SD)]);
    check("logp = -x - exp(-x)", 1.0, &[(0, 0.0, exp(-1.0))]);
    check("density = sinh(x)^2 * exp(-x^2)", PI.sqrt() * (exp(1.0) - 1.0) / 2.0, &[(0, 0.0, 0.5)]);
    check("density = sin(8*pi*x)^2 * exp(-x^2/2)", TAU.sqrt() / 2.0, &[(0, 0.0, 0.5)]);
    assert_close(
        exact("logp = -x^2/2 - 50000", 1.0).certain().unwrap().log_mass,
        log(TAU) / 2.0 - 5e4,
        1e-10,
        "offset",
    );
}

#[test]
fn heavy_tails() {
    check("x ~ cauchy(0, 1)", 1.0, &[(0, 1.0, 0.75), (0, 100.0, 0.5 + libm::atan(100.0) / PI)]);
    check("x ~ student_t(0.2, 3, 2)", 1.0, &[(0, 3.0, 0.5)]);
    check("param x > 1\ndensity = x^-1.5", 2.0, &[(0, 1e4, 0.99)]);
    check("x ~ lognormal(0, 5)", 1.0, &[(0, exp(-5.0), 1.0 - ONE_SD)]);
}

#[test]
fn bounds_jumps_and_integrable_spikes() {
    check("logp = ifelse(x > 0, log(x) - x, -inf)", 1.0, &[(0, 1.0, 1.0 - 2.0 * exp(-1.0))]);
    check("logp = log(x) - x", 1.0, &[(0, 1.0, 1.0 - 2.0 * exp(-1.0))]);
    check("x ~ uniform(500, 500.001)", 1.0, &[(0, 500.000_25, 0.25)]);
    check("param p in (0, 1)\np ~ beta(0.5, 0.5)", 1.0, &[(0, 0.25, 1.0 / 3.0)]);
    check("x ~ chi_square(1)", 1.0, &[(0, 1.0, 2.0 * ONE_SD - 1.0)]);
    check("param s < -2\nlogp = s", exp(-2.0), &[(0, -3.0, exp(-1.0))]);
    check("density = (x^2 < 2) + (x^2 < 0.5)", 3.0 * 2f64.sqrt(), &[(0, -0.5f64.sqrt(), 1.0 / 6.0)]);
}

#[test]
fn separate_modes() {
    check("logp = log_mix(0.3, normal_lpdf(x, 0, 1), normal_lpdf(x, 1000, 0.001))", 1.0, &[(0, 500.0, 0.3)]);
    check(
        "density = sum([1, 2, 5] * exp(normal_lpdf(x, [-70, 3, 2e4], [0.01, 5, 0.1])))",
        8.0,
        &[(0, -60.0, 0.125), (0, 100.0, 0.375)],
    );
    check(
        "density = exp(-(x^2 + y^2)/2) + 300*exp(-((x - 40)^2 + (y + 90)^2)/0.02)",
        4.0 * TAU,
        &[(0, 20.0, 0.25), (1, -50.0, 0.75)],
    );
    let [low, high] =
        exact("density = exp(-x^2/2) + 0.01*exp(-(x - 30)^2/2)", 1.0).certain().unwrap().marginals[0]
            .extent();
    assert!(low < -2.5 && high > 31.0);
}

#[test]
fn ridges_funnels_and_regions_in_the_plane() {
    check(
        "x ~ normal(0, 1)\ny ~ normal(0.9999x, sqrt(1 - 0.9999^2))",
        1.0,
        &[(0, 1.0, ONE_SD), (1, 1.0, ONE_SD)],
    );
    check("x ~ normal(0, 1)\ny ~ normal(x^2, 0.001)", 1.0, &[(0, 1.0, ONE_SD), (1, 1.0, 2.0 * ONE_SD - 1.0)]);
    check("x ~ normal(0, 2)\ny ~ normal(sin(5x), 0.1)", 1.0, &[(0, 2.0, ONE_SD), (1, 0.0, 0.5)]);
    check("y ~ normal(0, 3)\nx ~ normal(0, exp(y/2))", 1.0, &[(0, 0.0, 0.5), (1, -6.0, normal_cdf(-2.0))]);
    check("logp = -y^2/18 - x^2/(2*exp(y)) - y/2", 3.0 * TAU, &[(1, 3.0, ONE_SD)]);
    check("logp = -(sqrt(x^2 + y^2) - 3)^2/2e-4", 3.0 * TAU * 0.01 * TAU.sqrt(), &[(0, 1.5, 2.0 / 3.0)]);
    check("x ~ normal(1e6, 1)\ny ~ normal(0, 1e-6)", 1.0, &[(0, 1e6 + 1.0, ONE_SD), (1, 1e-6, ONE_SD)]);
    check("density = (1 + x^2 + y^2)^-1.5", TAU, &[(0, 1.0, 0.75)]);
    check("density = (x - 7)^2 + y^2 < 1", PI, &[(0, 7.0, 0.5)]);
    check("density = exp(-sqrt(x^2 + y^2)) / sqrt(x^2 + y^2)", TAU, &[(0, 0.0, 0.5)]);
    check("param x, y in (0, 1)\nlogp = -x*y", 0.796_599_599_297, &[]);
    check("param z[2] > 0\nz ~ exponential([1, 2])", 1.0, &[(1, 1.0, 1.0 - exp(-2.0))]);
}

#[test]
fn thin_regions_that_a_scan_would_miss() {
    check("density = 4 < x^2 < 4.1", 2.0 * (4.1f64.sqrt() - 2.0), &[(0, 0.0, 0.5)]);
    check("density = (4 < x^2 < 4.1) * exp(-y^2)", 2.0 * (4.1f64.sqrt() - 2.0) * PI.sqrt(), &[(0, 0.0, 0.5)]);
    check("density = (0 < x < 1)*(x < y < x + 0.1)", 0.1, &[(0, 0.3, 0.3), (1, 0.1, 0.05)]);
    check("param x, y in (0, 1)\ndensity = abs(x - y) < 0.1", 0.19, &[(0, 0.5, 0.5)]);
    check("density = 1 < x^2 + y^2 < 1.1", 0.1 * PI, &[(0, 0.0, 0.5)]);
    check(
        "density = ifelse(9 < sqrt(x^2 + y^2) and sqrt(x^2 + y^2) < 10, 1, 0)",
        19.0 * PI,
        &[(1, 0.0, 0.5)],
    );
    check("density = x^2 - 1.99x*y + y^2 < 1", PI / (1.0 - 0.995 * 0.995f64).sqrt(), &[(0, 0.0, 0.5)]);
    check("density = exp(-x^2) * sqrt(0.01 - (y - 2x)^2)", PI.sqrt() * PI * 0.005, &[(1, 0.0, 0.5)]);
    check("density = exp(-x^2) * max(0, 1 - 20*abs(y - x^2))", PI.sqrt() / 20.0, &[(0, 0.0, 0.5)]);
    check("x ~ normal(0, 1)\ny ~ uniform(sin(x), sin(x) + 0.01)", 1.0, &[(0, 1.0, ONE_SD)]);
}

#[test]
fn textbook_forms_whose_parts_overflow_or_are_undefined() {
    check("density = exp(-x^2/2) + (x > 0)*sqrt(x)*exp(-x)", TAU.sqrt() + PI.sqrt() / 2.0, &[]);
    check("density = exp(-x^2/2) + exp(-log(x)^2/2)*(x > 0)/x", 2.0 * TAU.sqrt(), &[(0, 0.0, 0.25)]);
    check(
        "nu = 400\ndensity = Gamma((nu + 1)/2)/(sqrt(nu*pi)*Gamma(nu/2))*(1 + x^2/nu)^(-(nu + 1)/2)",
        1.0,
        &[],
    );
    check("density = (x > 0)*x^199*exp(-x)/Gamma(200)", 1.0, &[]);
    check("param l > 0\ndensity = 10^201 * l^200 * exp(-10l)/factorial(200)", 1.0, &[]);
    check(
        "param p in (0, 1)\ndensity = factorial(200)/(factorial(120)*factorial(80)) * p^120 * (1 - p)^80",
        1.0 / 201.0,
        &[],
    );
}

#[test]
fn random_normal_mixtures() {
    let mut random = Random::new(5, 0);
    for _ in 0..30 {
        let spread = exp(3.0 * random.normal());
        let parts: Vec<[f64; 4]> = (0..3)
            .map(|_| {
                [
                    spread * random.normal(),
                    spread * random.normal(),
                    spread * exp(-5.0 * random.uniform()),
                    random.normal(),
                ]
            })
            .collect();
        let term = |[mx, my, sd, slope]: &[f64; 4]| {
            format!("exp(normal_lpdf(x, {mx}, {sd}) + normal_lpdf(y - {my}, {slope}*(x - {mx}), {sd}))")
        };
        let place = parts[0][0];
        let below = parts.iter().map(|[mx, _, sd, _]| normal_cdf((place - mx) / sd) / 3.0).sum();
        check(
            &format!("density = {}", parts.iter().map(term).collect::<Vec<_>>().join(" + ")),
            3.0,
            &[(0, place, below)],
        );
    }
}

#[test]
fn a_power_tempers_the_law_on_the_sampler_scale() {
    assert_close(
        exact("logp = -x^2/2", 4.0).certain().unwrap().marginals[0].cdf(0.5),
        ONE_SD,
        1e-6,
        "sd 1/2",
    );
    // On the log scale this is a standard normal, whose fourth power has sd 1/2.
    assert_close(
        exact("param s > 0\ns ~ lognormal(0, 1)", 4.0).certain().unwrap().marginals[0].cdf(exp(0.5)),
        ONE_SD,
        1e-6,
        "log sd 1/2",
    );
    assert!(matches!(exact("x ~ cauchy(0, 1)", 0.5), Exact::Improper(_)));
}

#[test]
fn improper_targets_are_called_improper() {
    let texts = [
        "logp = log(x)",
        "logp = 0",
        "logp = x^2",
        "logp = exp(x)",
        "logp = -x",
        "density = 1/(1 + abs(x))",
        "density = 2 + sin(x)",
        "logp = -x^2 + 1e-9*x^4",
        "density = exp(-x^2)/abs(x)",
        "density = exp(-x^2)/(x - 1)^2",
        "param p in (0, 1)\ndensity = 1/(p*(1 - p))",
        "param s > 0\ndensity = 1/s",
        "logp = -y^2",
        "logp = -x^2 + 0*y",
        "logp = -(x - 3y)^2",
        "logp = -(y - x^2)^2",
        "logp = -x^2 - y^2 + 3*x*y",
        "param x, y > 0\nlogp = -x*y",
        "density = 1/(1 + x^2 + y^2)",
        "density = exp(-x^2 - y^2)/(x^2 + y^2)",
    ];
    let missed: Vec<&str> =
        texts.into_iter().filter(|text| !matches!(exact(text, 1.0), Exact::Improper(_))).collect();
    assert_eq!(missed, [""; 0]);
}

#[test]
fn it_says_when_it_cannot_be_sure() {
    for text in [
        "x ~ student_t(0.02, 0, 1)",
        "x ~ gamma(0.01, 1)",
        "density = sin(x)^2/x^2",
        "logp = -x^2/2 + 1e15",
        "logp = -x^2/2 + 3*sin(1e7*x)",
        "x ~ normal(1e6, 1e-10)",
    ] {
        let found = exact(text, 1.0);
        assert!(found.certain().is_none() && !matches!(found, Exact::Improper(_)), "{text}");
    }
}
