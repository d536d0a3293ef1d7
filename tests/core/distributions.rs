use crate::support::*;

#[test]
fn log_densities_match_scipy() {
    let reference: Vec<(String, f64)> =
        serde_json::from_str(include_str!("../fixtures/log-densities.json")).unwrap();
    for (call, expected) in reference {
        assert_close(logp(&format!("logp = {call}"), &[0.0]), expected, 1e-12, &call);
    }
}

#[test]
fn they_are_minus_infinity_outside_the_support_and_for_impossible_parameters() {
    let calls = [
        "lognormal_lpdf(x, 0, 1)",
        "uniform_lpdf(x, 0, 1)",
        "exponential_lpdf(x, 1)",
        "gamma_lpdf(x, 2, 1)",
        "inv_gamma_lpdf(x, 2, 1)",
        "beta_lpdf(x, 2, 2)",
        "beta_lpdf(-x, 2, 2)",
        "chi_square_lpdf(x, 3)",
        "bernoulli_lpdf(2, 0.5)",
        "bernoulli_logit_lpdf(0.5, x)",
        "binomial_lpdf(6, 5, 0.5)",
        "binomial_logit_lpdf(-1, 5, x)",
        "poisson_lpdf(-x, 2)",
        "poisson_log_lpdf(-1, x)",
        "normal_lpdf(0, 0, x)",
        "bernoulli_lpdf(1, x)",
        "uniform_lpdf(-1, 0, x)",
    ];
    for call in calls {
        assert_eq!(logp(&format!("logp = {call}"), &[-1.5]), f64::NEG_INFINITY, "{call}");
    }
}
