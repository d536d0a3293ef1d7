// Texts that follow the grammar of formulas and of code, whether or not they make sense.

import * as fc from "fast-check";

const words = (text) => fc.constantFrom(...text.split(" "));
/** A template whose gaps are filled from arbitraries. */
const shaped = (pieces, ...gaps) => fc.tuple(...gaps).map((filled) => String.raw({ raw: pieces }, ...filled));
const lines = (line, maxLength) => fc.array(line, { maxLength }).map((all) => all.join("\n"));

const number = fc.oneof(words("1 2 3 0.5"), words("0 -1 40 1e-320 1e308 1e10 2147483648 1e999 inf pi e (0/0)"));
const unary = words(
  "exp log log10 log1p expm1 sqrt abs sign floor sin cos tan atan tanh cosh sinh Gamma lgamma factorial erf inv_logit min max sum mean length log_sum_exp",
);
const binary = words("atan2 min max dot log_sum_exp exponential_lpdf chi_square_lpdf bernoulli_lpdf poisson_log_lpdf");
const family = words("normal cauchy laplace logistic lognormal uniform gamma inv_gamma beta binomial binomial_logit");
const ternary = fc.oneof(words("ifelse log_mix"), shaped`${family}_lpdf`);
const operator = fc.oneof(words("+ - * / ^"), words("** < <= > == != and or"));

function expressionOver(names, calls = () => []) {
  const name = words(names);
  return fc.letrec((tie) => {
    const inner = tie("expression");
    return {
      expression: fc.oneof(
        { maxDepth: 3, depthSize: "medium" },
        { arbitrary: fc.oneof(name, name, number), weight: 6 },
        { arbitrary: shaped`(${inner} ${operator} ${inner})`, weight: 3 },
        { arbitrary: shaped`${unary}(${inner})`, weight: 2 },
        fc.oneof(shaped`-${inner}`, shaped`(not ${inner})`, shaped`2(${inner})`, shaped`(${inner})²`),
        fc.oneof(shaped`${binary}(${inner}, ${inner})`, shaped`${ternary}(${inner}, ${inner}, ${inner})`),
        fc.oneof(shaped`[${inner}, ${inner}]`, shaped`${name}[${inner}]`, shaped`(${number}:${inner})`),
        ...calls(inner),
      ),
    };
  }).expression;
}

const callsF = (inner) => [shaped`f(${inner})`];
const term = expressionOver("x y a", callsF);
const modelTerm = expressionOver("m s v a column group", callsF);
const definitions = shaped`slider a = ${number} in [0, 5]\nf(u) = ${expressionOver("u a")}`;
const bound = fc.oneof(fc.constant("> 0"), shaped`< ${number}`, shaped`in (${number}, ${number})`);
const modelLine = fc.oneof(
  shaped`logp += ${modelTerm}`,
  shaped`${words("m s v column")} ~ ${family}(${modelTerm}, ${modelTerm})`,
  shaped`${words("b c d")} = ${modelTerm}`,
);

/** Long enough for the code that handles many rows. */
export const DATA = {
  column: Array.from({ length: 40 }, (_, row) => (row % 7) / 2),
  group: Array.from({ length: 40 }, (_, row) => 1 + (row % 2)),
};

export const planeTarget = shaped`${definitions}\n${words("logp density energy")} = ${term}`;
export const model = shaped`param m\nparam s ${bound}\nparam v[2]\n${definitions}\n${lines(modelLine, 4)}\nm ~ normal(0, 1)`;
export const answer = expressionOver("x v");

const value = expressionOver("x x p q dim a", (inner) => [
  shaped`${words("f logp grad rand randn")}(${inner})`,
  fc.oneof(words("rand() randn()"), shaped`${family}_rng(${inner}, ${inner})`),
]);
const { block } = fc.letrec((tie) => ({
  block: lines(tie("command"), 3),
  command: fc.oneof(
    { maxDepth: 2 },
    { arbitrary: shaped`${words("x p q")} ${words("= = += *=")} ${value}`, weight: 4 },
    shaped`${words("x q")}[${fc.oneof(words("1 2"), value)}] = ${value}`,
    shaped`if ${value} {\n${tie("block")}\n} else { ${tie("command")} }`,
    shaped`for ${words("i j")} in 1:${words("3 0 dim p -1 2.5")} {\n${tie("block")}\n${words("break continue p=1")}\n}`,
    shaped`while ${value} {\n${tie("block")}\nbreak\n}`,
  ),
}));
export const code = shaped`${definitions}\np = 1\nq = [1, 2]\n${block}\nx = x + randn(dim)`;

export const WORDS = [
  ..."()[]{},:;~=<>+-*/^.",
  ..."param slider in if else for while break logp density x y rand grad sum normal += **".split(" "),
];
