import type { Diagnostics } from "../api/index.ts";
import { compact, count, percent, toError } from "../ui/format.ts";
import { QUANTILES } from "./protocol.ts";
import type { Session } from "./session.ts";

const amount = (value: number) => (Number.isFinite(value) ? (value < 1e6 ? count : compact)(value) : "–");
const errorOf = ({ mcse, sd }: Diagnostics) => mcse || sd / 10;

/** A name, what it means, and its value for one unknown. */
const ROWS: [string, string, (figures: Diagnostics) => string][] = [
  ["mean", "The average of the draws.", (figures) => toError(figures.mean, errorOf(figures))],
  [
    "MCSE",
    "Monte Carlo standard error: how far the mean is likely to be from its long-run value.",
    ({ mcse }) => toError(mcse, mcse / 10),
  ],
  ["sd", "The standard deviation of the draws.", (figures) => toError(figures.sd, errorOf(figures))],
  [
    "ESS",
    "Effective sample size: how many independent draws would say as much about the centre.",
    ({ essBulk }) => amount(essBulk),
  ],
  ["tail ESS", "The same, for the 5% and 95% quantiles.", ({ essTail }) => amount(essTail)],
  ["R-hat", "Close to 1 when the chains agree with one another.", ({ rhat }) => toError(rhat, 0.001)],
];

export function FiguresTable({ session }: { session: Session }) {
  const { summary, quantiles = [] } = session.player.figures.value ?? {};
  const exact = session.running.value?.exact;
  if (!summary) return null;
  const variables = Object.entries(summary.variables).slice(0, 2);
  const antithetic = variables.some(([, { essBulk }]) => summary.draws >= 200 && essBulk > 1.15 * summary.draws);
  const totals = [
    ["draws", "Kept after warm-up, over all chains.", amount(summary.draws)],
    [
      "acceptance",
      "The share of proposals accepted after warm-up.",
      Number.isNaN(summary.acceptance) ? "–" : percent(summary.acceptance),
    ],
    [
      "evaluations",
      "The cost: calls of the log-density or its gradient, warm-up included.",
      amount(summary.evaluations),
    ],
    ...(exact?.status === "certain"
      ? [["exact log Z", "The log of the normalising constant, by quadrature.", toError(exact.logZ, 1e-4)]]
      : []),
  ];
  return (
    <section class="figures" aria-label="Figures">
      <table>
        <thead>
          <tr>
            <td />
            {variables.map(([name]) => (
              <th key={name} scope="col">
                {name}
              </th>
            ))}
          </tr>
        </thead>
        <tbody>
          {ROWS.map(([title, meaning, write]) => (
            <tr key={title}>
              <th scope="row" title={meaning}>
                {title}
              </th>
              {variables.map(([name, figures]) => (
                <td key={name}>{write(figures)}</td>
              ))}
            </tr>
          ))}
        </tbody>
        <tbody>
          {QUANTILES.map((probability, row) => (
            <tr key={probability}>
              <th scope="row" title="A quantile of the draws and, beside it, the exact one.">
                {100 * probability}%{exact?.status === "certain" && <small> exact</small>}
              </th>
              {variables.map(([name], axis) => {
                const { drawn = Number.NaN, exact: right = Number.NaN } = quantiles[axis]?.[row] ?? {};
                const [low, , high] = quantiles[axis] ?? [];
                const error = ((high?.exact ?? 0) - (low?.exact ?? 0) || (high?.drawn ?? 0) - (low?.drawn ?? 0)) / 100;
                return (
                  <td key={name}>
                    {!(Number.isNaN(drawn) && exact?.status === "certain") && toError(drawn, error)}
                    {exact?.status === "certain" && <small> {toError(right, error)}</small>}
                  </td>
                );
              })}
            </tr>
          ))}
        </tbody>
        <tbody>
          {totals.map(([title, meaning, value]) => (
            <tr key={title}>
              <th scope="row" title={meaning}>
                {title}
              </th>
              <td colSpan={variables.length}>{value}</td>
            </tr>
          ))}
        </tbody>
      </table>
      {summary.caveat && <p class="hint">{summary.caveat}</p>}
      {antithetic && (
        <p class="hint">
          ESS is above the number of draws because successive draws tend to fall on opposite sides, so their errors
          cancel.
        </p>
      )}
    </section>
  );
}
