use crate::support::*;
use mixwell::math::{exp, log};
use mixwell::sampler::Random;
use mixwell::target::{Given, Target};
use std::f64::consts::{E, PI};

#[test]
fn expressions_mean_what_the_manual_says() {
    let at_three = [
        ("-x^2", -9.0),
        ("2^3^2", 512.0),
        ("2**3**2", 512.0),
        ("x^-1", 1.0 / 3.0),
        ("(-2)^3", -8.0),
        ("(-2)^x", -8.0),
        ("-2^2", -4.0),
        ("2^-x^2", 1.0 / 512.0),
        ("2x", 6.0),
        ("2x^2", 18.0),
        ("-2x", -6.0),
        ("2(x + 1)", 8.0),
        ("12/2*3x", 54.0),
        ("2e-3", 0.002),
        ("2e", 2.0 * E),
        ("2exp(0)", 2.0),
        (".5x", 1.5),
        ("1 - 2 - x", -4.0),
        ("12/x/2", 2.0),
        ("2π", 2.0 * PI),
        ("−x² × 2 · 3", -54.0),
        ("x⁻¹", 1.0 / 3.0),
        ("𝑥 + 1", 4.0),
        ("-∞", f64::NEG_INFINITY),
        ("e^x", exp(3.0)),
        ("x > 2 and not x > 4", 1.0),
        ("x < 2 or x == 3", 1.0),
        ("x != 3", 0.0),
        ("0 < x < 2", 0.0),
        ("0 < x ≤ 3", 1.0),
        ("sum(1:4)", 10.0),
        ("sum(1:5-1)", 10.0),
        ("sum([1, 2, 3] * x)", 18.0),
        ("[4, 5, x][3]", 3.0),
        ("sum([10, 20, x][[3, 3, 1]])", 16.0),
        ("length([1:3, x])", 4.0),
        ("mean([1, x])", 2.0),
        ("dot([1, 2], [x, 4])", 11.0),
        ("min([5, x, 4])", 3.0),
        ("max(x, 7)", 7.0),
        ("factorial(x)", 6.0),
        ("Γ(x)", 2.0),
        ("log10(1000)", 3.0),
        ("log_sum_exp([1000, 1000 + x - 3])", 1000.0 + log(2.0)),
        ("log_sum_exp(-inf, -inf)", f64::NEG_INFINITY),
        ("log_mix(0.25, log(4), log(x + 5))", log(7.0)),
        ("floor(-x/2) + sign(-x)", -3.0),
        ("atan2(x, x)", PI / 4.0),
        ("(1 +\n  x # comment\n)", 4.0),
        ("1 +\r\n\r\n x", 4.0),
    ];
    for (text, expected) in at_three {
        assert_close(logp(&format!("logp = {text}"), &[3.0]), expected, 1e-14, text);
    }
}

#[test]
fn statements_define_values_functions_and_terms() {
    let at_three = [
        ("σ₁ = 2\nlogp = x/sigma1", 1.5),
        ("beta = 2\ngamma = 3\nlogp = beta*gamma + beta_lpdf(0.5, 1, 1)", 6.0),
        ("e = 5\nlogp = e^2", 25.0),
        ("f(u, x) = u - x\ng(u) = f(u, 1) * x\nlogp = g(5)", 12.0),
        ("slider nu = 4 in [0.5, 30]\nenergy = nu*x", -12.0),
        ("logp = x\nlogp += [1, 2]", 6.0),
        ("y = 2x\nlogp = y", 6.0),
        ("\u{feff}x ~ normal(3, 1)\n", -0.5 * log(2.0 * PI)),
    ];
    for (text, expected) in at_three {
        assert_close(logp(text, &[3.0]), expected, 1e-14, text);
    }
}

#[test]
fn unknowns_are_x_and_y_or_those_declared() {
    let names = |text| target(text).unknowns().iter().map(|unknown| unknown.name.clone()).collect::<Vec<_>>();
    assert_eq!(names("logp = -x^2"), ["x"]);
    assert_eq!(names("logp = -y^2 - x^2"), ["x", "y"]);
    assert_eq!(names("f(y) = y\nlogp = f(x)"), ["x"]);
    assert_eq!(names("param μ, z[2] > 0\nparam b\nlogp = 0"), ["mu", "z[1]", "z[2]", "b"]);
}

#[test]
fn a_density_keeps_working_where_it_underflows() {
    let at_hundred = [
        ("density = exp(-x^2/2)", -5000.0, -100.0),
        ("density = x^2 * e^(-x^2/2) / 4", -5000.0 + log(2500.0), -99.98),
        ("density = exp(-x^2/2) * x * x", -5000.0 + log(1e4), -99.98),
        ("density = 0.3*exp(-x^2/2) + 0.7*exp(-(x - 1)^2/2)", -4900.5 + log(0.7), -99.0),
        ("logp = log(sum([0.3, 0.7] * exp(-(x - [0, 1])^2/2)))", -4900.5 + log(0.7), -99.0),
        ("density = (x < 0)*exp(x) + (x >= 0)*exp(-x^2/2)", -5000.0, -100.0),
        ("density = ifelse(x > 0, sqrt(exp(-x^2)), 0)", -5000.0, -100.0),
        ("density = exp(-10x) - exp(-20x)", -1000.0, -10.0),
        ("density = x^400 * exp(-x)", 400.0 * log(100.0) - 100.0, 3.0),
        ("density = 2^(-x^2)", -1e4 * log(2.0), -200.0 * log(2.0)),
        ("density = 1/cosh(10x)", -1000.0 + log(2.0), -10.0),
    ];
    for (text, value, slope) in at_hundred {
        let (logp, gradient) = value_and_gradient(text, &[100.0]);
        assert_close(logp, value, 1e-13, text);
        assert_close(gradient[0], slope, 1e-12, text);
    }
}

#[test]
fn errors_have_a_place_and_name_the_cause() {
    let cases = [
        ("slider sigma = 1 in [0, 2]\nlogp = -x^2/sigam", 2, 13, "Did you mean `sigma`?"),
        ("logp = epx(x)", 1, 8, "Did you mean `exp`?"),
        ("x ~ nromal(0, 1)", 1, 5, "Did you mean `normal`?"),
        ("logp = normal_lpfd(x, 0, 1)", 1, 8, "`normal_lpdf`"),
        ("logp = -X^2", 1, 9, "Did you mean `x`?"),
        ("logp = -a*x^2", 1, 9, "slider a"),
        ("logp = -xy", 1, 9, "`x*y`"),
        ("logp = x y", 1, 8, "`x*y`"),
        ("logp = x(x + 1)", 1, 8, "`x*(…)`"),
        ("logp = (x + 1)(x - 1)", 1, 14, "put `*` after the bracket"),
        ("density = exp(-x) if x > 0", 1, 17, "`ifelse("),
        ("density = sin^2(x)", 1, 15, "`sin(x)^2`"),
        ("logp = 1/2x", 1, 10, "ambiguous"),
        ("logp = e^-2x", 1, 11, "ambiguous"),
        ("logp = 1/2(x + 1)", 1, 10, "ambiguous"),
        ("logp = sum(1:10/10)", 1, 14, "ambiguous"),
        ("logp = -(x^2", 1, 9, "never closed"),
        ("logp = x)", 1, 9, "no `(`"),
        ("logp = x +", 1, 10, "the line ends"),
        ("logp = -|x|", 1, 9, "abs(x)"),
        ("logp = -0,5*x^2", 1, 10, "`0.5`"),
        ("logp = -x^2\n  - x^4", 2, 3, "end that line with the operator"),
        ("exp(-x^2)", 1, 1, "`density =`"),
        ("p(x) = exp(-x^2)", 1, 1, "`density = p(x)`"),
        ("", 1, 1, "no density"),
        ("logp = a\na = 1", 1, 8, "until line 2"),
        ("a = 1\na = 2\nlogp = a", 2, 1, "already defined on line 1"),
        ("logp = x\nenergy = x", 2, 1, "already set `logp`"),
        ("f(u) = f(u)\nlogp = f(x)", 1, 8, "cannot call itself"),
        ("logp = [x, x]", 1, 8, "`sum(…)`"),
        ("logp = sum([1, 2] + [1, 2, 3])", 1, 12, "2 and 3"),
        ("logp = [1, 2][0]", 1, 15, "from 1 to 2"),
        ("logp = [1, 2][x]", 1, 15, "cannot depend"),
        ("logp = exp(x, 2)", 1, 8, "takes 1 argument"),
        ("logp = gamma(x)", 1, 8, "`Gamma`"),
        ("x ~ normal(0, -1)", 1, 5, "sd of `normal` must be positive"),
        ("x ~ poisson(3)", 1, 1, "whole numbers"),
        ("param sigma > 0\nlog(sigma) ~ normal(0, 1)", 2, 1, "Jacobian"),
        ("param a in (1, 0)\nlogp = a", 1, 7, "no room"),
        ("param a\nparam b > a\nlogp = a", 2, 11, "does not depend on the unknowns"),
        ("param a\nlogp = x", 2, 8, "`x` is not defined"),
        ("param z[1001]\nlogp = 0", 1, 7, "1,000 unknowns"),
        ("logp = sum(1:1e12)", 1, 12, "200,000"),
    ];
    for (text, line, column, words) in cases {
        let error =
            Target::new(text, &Given::default()).err().unwrap_or_else(|| panic!("{text} was accepted"));
        assert_eq!(error.span.map(|span| (span.line, span.column)), Some((line, column)), "{text}: {error}");
        assert!(error.message.contains(words), "{text}: {error}");
    }
}

#[test]
fn huge_texts_are_refused() {
    let doubling: String = (1..60).map(|n| format!("f{n}(u) = f{0}(u) + f{0}(u)\n", n - 1)).collect();
    let chained: String = (1..3000).map(|n| format!("a{n} = sin(a{})\n", n - 1)).collect();
    for text in [
        format!("logp = {}x{}", "(".repeat(5000), ")".repeat(5000)),
        format!("logp = {}x", "-".repeat(5000)),
        format!("logp = x{}", "+x".repeat(5000)),
        format!("f0(u) = u\n{doubling}logp = f59(x)"),
        format!("a0 = x\n{chained}logp = a2999"),
        "#".repeat(200_000),
    ] {
        assert!(Target::new(&text, &Given::default()).err().unwrap().message.contains("limit"));
    }
}

#[test]
fn formulas_are_typeset_as_they_were_read() {
    for (text, latex) in [
        ("logp = -(x - 1)^2/2", r"\log p(x) = -\frac{{(x - 1)}^{2}}{2}"),
        ("energy = 1 - (x - y)*2", r"E(x, y) = 1 - (x - y) \cdot 2"),
        ("density = (-x)^2 * -x", r"p(x) \propto {(-x)}^{2}\,(-x)"),
        (
            "slider σ₁ = 1 in [0, 2]\nx ~ normal(1e-6, sigma1)",
            r"x \sim \operatorname{normal}(10^{-6}, \sigma _{1})",
        ),
    ] {
        assert_eq!(target(text).description.formulas, [latex]);
    }
}

#[test]
fn any_jumble_of_tokens_is_read_or_refused_with_a_place() {
    let pieces = [
        "x", "y", "2", "0.5", "1e", "+", "-", "*", "/", "^", "²", "(", ")", "[", "]", ",", ":", "<", "=",
        "~", "\n", " ", "exp(", "sum(", "normal(", "logp", "param ", "slider ", " in ", "not ", "σ", "∞",
        "#", "f(u)", "[1, 2]", "max(",
    ];
    let (mut random, mut accepted) = (Random::new(1, 0), 0);
    for _ in 0..100_000 {
        let length = pick(&mut random, &[1, 2, 3, 4, 6, 10]);
        let start = pick(&mut random, &["", "logp = ", "density = ", "logp = x\n"]);
        let text: String =
            [start].into_iter().chain((0..length).map(|_| pick(&mut random, &pieces))).collect();
        match Target::new(&text, &Given::default()) {
            Ok(target) => {
                accepted += usize::from(target.sampler_density(true).widths() == [1, target.dimension()])
            }
            Err(error) => assert!(error.span.is_some(), "{text:?}: {error}"),
        }
    }
    assert!(accepted > 1000);
}
