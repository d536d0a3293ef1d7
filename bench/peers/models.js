// Posteriors to sample, each in Mixwell's language and in Stan's, with simulated data.

/** Park and Miller's generator, which is plenty for making data. */
export function stream(seed) {
  let state = seed;
  const uniform = () => {
    state = (state * 16807) % 2147483647;
    return state / 2147483647;
  };
  return { uniform, normal: () => Math.sqrt(-2 * Math.log(uniform())) * Math.cos(2 * Math.PI * uniform()) };
}

const column = (length, value) => Array.from({ length }, (_, row) => value(row));

/** `observe` turns a linear predictor into a response. */
export function regression(rows, predictors, observe) {
  const random = stream(rows + predictors);
  const xs = column(predictors, () => column(rows, random.normal));
  const linear = (row) => xs.reduce((total, x, at) => total + (x[row] * (-1) ** at) / (2 + at), 0.3);
  const y = column(rows, (row) => observe(linear(row), random));
  return {
    eta: ["a", ...xs.map((_, at) => `b[${at + 1}]*x${at + 1}`)].join(" + "),
    priors: `param a\nparam b[${predictors}]\na ~ normal(0, 5)\nb ~ normal(0, 2)`,
    data: { y, ...Object.fromEntries(xs.map((x, at) => [`x${at + 1}`, x])) },
    stanData: { N: rows, K: predictors, y, X: column(rows, (row) => xs.map((x) => x[row])) },
  };
}

/** Stan's own `_glm` functions are used wherever it has one. */
export function linearModel({ eta, priors, data, stanData }, { response, scale = false, ours, theirs }) {
  return {
    target: `${priors}\n${scale ? "param sigma > 0\nsigma ~ exponential(1)\n" : ""}y ~ ${ours.replaceAll("ETA", eta)}`,
    data,
    stanData,
    stan: `data { int N; int K; matrix[N, K] X; ${response} y; }
parameters { real a; vector[K] b; ${scale ? "real<lower=0> sigma;" : ""} }
model { a ~ normal(0, 5); b ~ normal(0, 2); ${scale ? "sigma ~ exponential(1);" : ""} y ~ ${theirs}; }`,
  };
}

export const coin = (eta, { uniform }) => Number(uniform() < 1 / (1 + Math.exp(-eta)));

function poisson(eta, { uniform }) {
  let count = 0;
  for (let product = uniform(); product > Math.exp(-Math.exp(eta)); product *= uniform()) count += 1;
  return count;
}

export function grouped(rows, groups, isBinary) {
  const random = stream(rows + groups);
  const effects = column(groups, random.normal);
  const [g, x] = [column(rows, () => 1 + Math.floor(groups * random.uniform())), column(rows, random.normal)];
  const eta = (row) => effects[g[row] - 1] + 0.5 * x[row];
  const y = column(rows, (row) => (isBinary ? coin(eta(row), random) : eta(row) + random.normal()));
  const unlessBinary = (text) => (isBinary ? "" : text);
  const likelihood = isBinary ? "bernoulli_logit(a[g] + b*x)" : "normal(a[g] + b*x, sigma)";
  const priors = ["mu ~ normal(0, 5)", "b ~ normal(0, 2)", "tau ~ exponential(1)", "a ~ normal(mu, tau)"];
  const model = [...priors, ...(isBinary ? [] : ["sigma ~ exponential(1)"]), `y ~ ${likelihood}`];
  return {
    target: `param mu, b\nparam tau${unlessBinary(", sigma")} > 0\nparam a[${groups}]\n${model.join("\n")}`,
    data: { g, x, y },
    stanData: { N: rows, g, x, y },
    stan: `data { int N; array[N] int g; vector[N] x; ${isBinary ? "array[N] int" : "vector[N]"} y; }
parameters { real mu; real b; real<lower=0> tau; ${unlessBinary("real<lower=0> sigma;")} vector[${groups}] a; }
model { ${model.join("; ")}; }`,
  };
}

/** A non-centred intercept and slope for each group. */
function varyingSlopes(rows, groups) {
  const { data, stanData } = grouped(rows, groups, false);
  const model = [
    "m ~ normal(0, 5)",
    "b ~ normal(0, 2)",
    "tu ~ exponential(1)",
    "tv ~ exponential(1)",
    "sigma ~ exponential(1)",
    "u ~ normal(0, 1)",
    "v ~ normal(0, 1)",
  ];
  const likelihood = (times) => `y ~ normal(m + tu*u[g] + (b + tv*v[g]) ${times} x, sigma)`;
  return {
    target: `param m, b\nparam tu, tv, sigma > 0\nparam u[${groups}], v[${groups}]\n${[...model, likelihood("*")].join("\n")}`,
    data,
    stanData,
    stan: `data { int N; array[N] int g; vector[N] x; vector[N] y; }
parameters { real m; real b; real<lower=0> tu; real<lower=0> tv; real<lower=0> sigma; vector[${groups}] u; vector[${groups}] v; }
model { ${[...model, likelihood(".*")].join("; ")}; }`,
  };
}

const SCHOOLS = { y: [28, 8, -3, 7, -1, 1, 18, 12], sigma: [15, 10, 16, 11, 9, 11, 10, 18] };

export const MODELS = {
  "eight schools, non-centred": () => ({
    target: `param mu\nparam tau > 0\nparam z[8]
mu ~ normal(0, 5)\ntau ~ cauchy(0, 5)\nz ~ normal(0, 1)\ny ~ normal(mu + tau * z, sigma)`,
    data: SCHOOLS,
    stanData: SCHOOLS,
    stan: `data { vector[8] y; vector[8] sigma; }
parameters { real mu; real<lower=0> tau; vector[8] z; }
model { mu ~ normal(0, 5); tau ~ cauchy(0, 5); z ~ std_normal(); y ~ normal(mu + tau * z, sigma); }`,
  }),
  "Student-t regression, 5 unknowns, 200 rows": () =>
    linearModel(
      regression(
        200,
        3,
        (eta, { normal }) =>
          eta + normal() / Math.sqrt((normal() ** 2 + normal() ** 2 + normal() ** 2 + normal() ** 2) / 4),
      ),
      {
        response: "vector[N]",
        scale: true,
        ours: "student_t(4, ETA, sigma)",
        theirs: "student_t(4, a + X * b, sigma)",
      },
    ),
  "logistic regression, 1,000 × 10": () =>
    linearModel(regression(1000, 10, coin), {
      response: "array[N] int",
      ours: "bernoulli_logit(ETA)",
      theirs: "bernoulli_logit_glm(X, a, b)",
    }),
  "linear regression, 5,000 × 4": () =>
    linearModel(
      regression(5000, 4, (eta, { normal }) => eta + normal()),
      { response: "vector[N]", scale: true, ours: "normal(ETA, sigma)", theirs: "normal_id_glm(X, a, b, sigma)" },
    ),
  "Poisson regression, 2,000 × 5": () =>
    linearModel(regression(2000, 5, poisson), {
      response: "array[N] int",
      ours: "poisson_log(ETA)",
      theirs: "poisson_log_glm(X, a, b)",
    }),
  "gamma regression, 1,000 × 3": () =>
    linearModel(
      regression(1000, 3, (eta, { uniform }) => (-Math.log(uniform() * uniform()) * Math.exp(eta)) / 2),
      {
        response: "vector[N]",
        scale: true,
        ours: "gamma(sigma, sigma*exp(-(ETA)))",
        theirs: "gamma(sigma, sigma * exp(-(a + X * b)))",
      },
    ),
  "beta regression, 300 × 3": () =>
    linearModel(
      regression(300, 3, (eta, { normal }) => 1 / (1 + Math.exp(-eta - normal()))),
      {
        response: "vector[N]",
        scale: true,
        ours: "beta(sigma*inv_logit(ETA), sigma*(1 - inv_logit(ETA)))",
        theirs: "beta_proportion(inv_logit(a + X * b), sigma)",
      },
    ),
  "30 groups, 600 rows, varying slopes": () => varyingSlopes(600, 30),
  "85 groups, 900 rows, normal": () => grouped(900, 85, false),
  "50 groups, 2,000 rows, logistic": () => grouped(2000, 50, true),
};
