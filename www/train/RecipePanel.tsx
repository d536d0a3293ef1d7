import type { ComponentChildren } from "preact";
import type { Numbers, SettingValue, Training, TrainingSetting } from "../api/index.ts";
import { suitsLogScale } from "../plots/window.ts";
import { NumberControl } from "../ui/NumberControl.tsx";
import { Problem } from "../ui/Problem.tsx";
import { readNumbers } from "../ui/read-number.ts";
import { Term } from "../ui/Term.tsx";
import { Formulas, Tex } from "../ui/Tex.tsx";
import { Toggle } from "../ui/Toggle.tsx";
import { OwnPart } from "./OwnPart.tsx";
import type { OwnField, Session } from "./session.ts";
import { WATCHABLE_SPEED } from "./view.ts";

const GROUPS: [TrainingSetting["group"], string, string, OwnField?][] = [
  ["model", "Model", String.raw`f(x) = \operatorname{net}(x) - \|x - \mu\|^2 / 2\sigma^2`],
  [
    "samples",
    "The model’s samples",
    String.raw`x' = x + \tfrac{\varepsilon}{2}\nabla f(x) + \sqrt{\varepsilon}\;\xi`,
    "code",
  ],
  [
    "learning",
    "Learning",
    String.raw`\nabla \ell = \mathrm{E}_{\text{data}}[\nabla f] - \mathrm{E}_{\text{model}}[\nabla f]`,
    "loss",
  ],
];

/** The recipes and settings all come from the core's description of them. */
export function RecipePanel({ session }: { session: Session }) {
  const { recipes = [], settings = [] } = session.options.value ?? {};
  const { training = {}, resolved = {} } = session.running.value ?? {};
  const problem = session.problem.value;
  const recipe = training.recipe ?? "best";
  const altered = settings.some(({ name }) => training[name] !== undefined);
  // Best is tuned for exact samples, which unadjusted Langevin does not give.
  const better =
    recipe === "best"
      ? recipes.find(({ name, values }) => name !== recipe && values.sampler === resolved.sampler)
      : undefined;
  const set = (name: string, value: SettingValue) =>
    session.change("settings", name, (before) => ({ ...before, [name]: value }));

  const follow = (name: string) => {
    const cleared: Training = Object.fromEntries(settings.map((setting) => [setting.name, undefined]));
    // The slower recipes need thousands of iterations, and the textbook's lesson shows in the density.
    const view = {
      speed: name === "best" ? WATCHABLE_SPEED : 20 * WATCHABLE_SPEED,
      density: name === "textbook" || undefined,
    };
    session.change("settings", `recipe ${name}`, (before) => ({ ...before, ...cleared, recipe: name }), view);
  };
  const controls = (group: string, rare: boolean) =>
    settings
      .filter((setting) => setting.group === group && setting.rare === rare)
      .map((setting) => (
        <SettingControl
          key={setting.name}
          setting={setting}
          value={resolved[setting.name] ?? 0}
          onChange={(value) => set(setting.name, value)}
        />
      ));

  return (
    <>
      <section aria-label="Recipe settings">
        <div class="heading">
          <h2>Recipe</h2>
          <select aria-label="Recipe" value={recipe} onChange={({ currentTarget }) => follow(currentTarget.value)}>
            {recipes.map(({ name, title }) => (
              <option key={name} value={name}>
                {title}
              </option>
            ))}
          </select>
        </div>
        <p class="hint">{recipes.find(({ name }) => name === recipe)?.summary}</p>
        {better && (
          <p class="hint">
            These samples need a gentler training than this recipe’s, or it may blow up.{" "}
            <button type="button" class="quiet" onClick={() => follow(better.name)}>
              Use {better.title}
            </button>
          </p>
        )}
        {altered && (
          <p class="hint">
            With your changes.{" "}
            <button type="button" class="quiet" onClick={() => follow(recipe)}>
              Undo them
            </button>
          </p>
        )}
        <Problem message={problem?.source === "settings" ? problem.message : undefined} />
      </section>
      {GROUPS.map(([group, title, formula, field]) => (
        <section key={group} aria-label={title}>
          <h2>{title}</h2>
          {!(field && training[field]) && <Formulas lines={[formula]} />}
          {field && <OwnPart session={session} field={field} />}
          {controls(group, false)}
          {group === "samples" && resolved.sampler === "grid" && training.code && (
            <p class="hint">The grid takes no steps, so yours is used only in Langevin against the grid.</p>
          )}
          {group === "samples" && resolved.sampler === "jumps" && !training.code && (
            <p class="hint">MALA only starts from this ε, then adapts it. The table shows the step in use.</p>
          )}
          <details>
            <summary>More settings</summary>
            {controls(group, true)}
            {group === "learning" && (
              <NumberControl name="seed" value={training.seed ?? 1} whole onChange={(value) => set("seed", value)} />
            )}
          </details>
        </section>
      ))}
    </>
  );
}

interface Props {
  setting: TrainingSetting;
  value: SettingValue;
  onChange(value: SettingValue): void;
}

function SettingControl({ setting: { label, symbol, summary, form }, value, onChange }: Props): ComponentChildren {
  if (form.kind === "flag")
    return (
      <p>
        <Toggle on={value === true} title={summary} onChange={onChange}>
          {label}
        </Toggle>
      </p>
    );
  if (form.kind === "choice") {
    return (
      <select
        class="wide"
        aria-label={label}
        title={summary}
        value={String(value)}
        onChange={({ currentTarget }) => onChange(currentTarget.value)}
      >
        {form.choices.map((choice) => (
          <option key={choice.value} value={choice.value}>
            {choice.label}
          </option>
        ))}
      </select>
    );
  }
  // A value chosen from the data has more digits than anyone needs to see.
  const numbers = (typeof value === "number" ? [value] : Array.from(value as Numbers)).map((number) =>
    Number.isInteger(number) ? number : Number(number.toPrecision(4)),
  );
  return (
    <NumberControl
      name={label}
      caption={
        <>
          <Term meaning={summary}>{label}</Term> <Tex source={symbol} />
        </>
      }
      value={[...new Set(numbers)]}
      range={form.range}
      logarithmic={suitsLogScale(form.range)}
      whole={form.kind === "whole"}
      read={form.kind === "point" ? readNumbers : undefined}
      onChange={onChange}
    />
  );
}
