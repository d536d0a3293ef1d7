import { type Entries, Examples } from "../ui/Examples.tsx";

const EXAMPLES: Entries = [
  ["logp = -x^2/2", "A log-density, up to a constant. Or set density, or energy, which is −logp."],
  ["density = exp(-x^2 - y^4)", "The unknown is x, and y too if it appears."],
  ["slider nu = 3 in [0.5, 30]", "A number with a control."],
  ["r = sqrt(x^2 + y^2)\nbump(u) = exp(-u^2)", "Values and functions of your own."],
  ["param s > 0\ns ~ gamma(3, 1)", "Your own unknowns, with bounds: > a, < b or in (a, b)."],
  ["sum(w * exp(-(x - [-2, 2])^2))", "Vectors work element by element, and count from 1."],
];

export function Help() {
  return (
    <>
      <h2>Type a density and watch it sampled</h2>
      <p>
        Mixwell works out the exact answer by numerical integration and draws it over the histogram, so you can see
        whether a sampler is right. Press <b>Step</b> to see one iteration in parts, raise the speed to converge, or
        raise <b>chains</b> to watch a cloud settle. <b>Share</b> copies a link that replays the run. Nothing leaves
        your browser.
      </p>
      <h3>Writing a target</h3>
      <Examples entries={EXAMPLES} />
      <p>
        <b>Functions:</b> exp, log, log10, log1p, expm1, sqrt, abs, sign, floor, sin, cos, tan, atan, atan2, sinh, cosh,
        tanh, Gamma, lgamma, factorial, erf, inv_logit, min, max, ifelse, sum, mean, length, dot, log_sum_exp, log_mix.
      </p>
      <p>
        <b>Distributions:</b> normal(mean, sd), student_t(nu, location, scale), cauchy, laplace, logistic, lognormal,
        uniform, exponential(rate), gamma(shape, rate), inv_gamma, beta, chi_square, bernoulli, binomial and poisson.
        Each has a log-density, such as <code>normal_lpdf(x, 0, 1)</code>.
      </p>
      <h3>Your own data</h3>
      <p>
        Drop a CSV or xlsx file on the page, and its columns become vectors: <code>y ~ normal(a + b*x, sigma)</code>, or{" "}
        <code>a[group]</code> with <code>param a[8]</code>. <b>Diagnostics</b> and <b>Pairs</b> show every unknown.{" "}
        <b>Compare</b> runs samplers at equal cost, and <b>Sweep</b> varies a setting. Drop a file of draws to have it
        diagnosed. Click any dotted word for its meaning.
      </p>
      <h3>Reading the page</h3>
      <p>
        Energy is −log p, measured from its lowest point in view. A ring marks an accepted proposal and a cross a
        rejected one; u is a uniform random number. Warm-up tunes the step and forgets the start, and its draws are
        thrown away.
      </p>
      <p>
        <b>ESS</b> is the number of independent draws that yours are worth. <b>MCSE</b> is the likely error of the mean.{" "}
        <b>R-hat</b> is near 1 when the chains agree. With very heavy tails a mean or an sd may not exist, so compare
        the quantiles.
      </p>
    </>
  );
}
