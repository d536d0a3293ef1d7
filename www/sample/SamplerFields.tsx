// A sampler's controls. Everything here comes from the samplers' own descriptions.

import { useSignal } from "@preact/signals";
import { useEffect, useRef } from "preact/hooks";
import type { Numbers, Sampler, SamplerChoice, Setting } from "../api/index.ts";
import { NumberControl } from "../ui/NumberControl.tsx";
import { Problem } from "../ui/Problem.tsx";
import { readNumbers } from "../ui/read-number.ts";
import { Tex } from "../ui/Tex.tsx";
import { Toggle } from "../ui/Toggle.tsx";
import type { Handover } from "./handover.ts";
import { populationIn } from "./population.ts";
import type { Session } from "./session.ts";

interface Fields {
  session: Session;
  choice: SamplerChoice;
  /** What tuning has made of the settings that were left out. */
  tuned: Record<string, number[]>;
  /** From a Metropolis run that is nearer at hand than the session's. */
  metropolis?: Handover;
  /** `key` names the control that was changed. */
  onChange(choice: SamplerChoice, key: string): void;
}

function firstChoice({ kind, settings }: Sampler): SamplerChoice {
  const required = settings.flatMap(({ name, fallback }) =>
    "suggested" in fallback && fallback.suggested ? [[name, fallback.suggested]] : [],
  );
  return { kind, ...Object.fromEntries(required) };
}

export function KindChoice({ label, session, choice, onChange }: Omit<Fields, "tuned"> & { label: string }) {
  const samplers = session.samplers.value;
  // A step means something different to each sampler, so each keeps its own.
  const earlier = useRef(new Map<string, SamplerChoice>()).current;
  const choose = (next: Sampler) => {
    earlier.set(choice.kind, choice);
    const unknowns = session.running.peek()?.target.unknowns.length;
    const fitting = Object.entries(earlier.get(next.kind) ?? {}).filter(
      ([, value]) => !Array.isArray(value) || value.length === unknowns,
    );
    onChange({ ...firstChoice(next), ...Object.fromEntries(fitting) }, `kind ${next.kind}`);
  };
  return (
    <select
      aria-label={label}
      value={choice.kind}
      onChange={({ currentTarget }) => choose(samplers[currentTarget.selectedIndex] as Sampler)}
    >
      {samplers.map(({ kind, title }) => (
        <option key={kind} value={kind}>
          {title}
        </option>
      ))}
    </select>
  );
}

/** Code has an editor of its own, so it is left out. */
export function SettingControls(fields: Fields) {
  const { session, choice } = fields;
  const settings = session.samplers.value.find(({ kind }) => kind === choice.kind)?.settings ?? [];
  const controls = (rare: boolean) =>
    settings
      .filter((setting) => setting.rare === rare && setting.form.kind !== "code")
      .map((setting) => {
        const Control = setting.form.kind === "text" ? TextSetting : NumberSetting;
        return <Control key={`${choice.kind} ${setting.name}`} {...fields} setting={setting} />;
      });
  return (
    <>
      {controls(false)}
      {controls(true).length > 0 && (
        <details>
          <summary>More settings</summary>
          {controls(true)}
        </details>
      )}
    </>
  );
}

function TextSetting({ choice, onChange, setting: { name, label, fallback } }: Fields & { setting: Setting }) {
  // Text that is refused stays in the field, to be mended.
  const typed = useSignal<string | undefined>(undefined);
  const accepted = String(choice[name] ?? "");
  return (
    <label class="number several">
      <span class="caption">{label}</span>
      <input
        type="text"
        autocomplete="off"
        spellcheck={false}
        aria-label={label}
        placeholder={fallback.kind === "text" && !fallback.suggested ? "automatic" : undefined}
        value={typed.value ?? accepted}
        onInput={({ currentTarget: { value } }) => {
          typed.value = value;
          onChange({ ...choice, [name]: value.trim() ? value : undefined }, name);
        }}
        onBlur={() => {
          if (typed.value === accepted) typed.value = undefined;
        }}
      />
    </label>
  );
}

function NumberSetting({ session, choice, tuned, metropolis, onChange, setting }: Fields & { setting: Setting }) {
  const { name, label, symbol, form, range, fallback } = setting;
  const given = (choice[name] ?? undefined) as number | Numbers | undefined;
  const isTunable = fallback.kind === "tuned" || fallback.kind === "adapted";
  const isTuned = isTunable && given === undefined;
  // Rejection’s M is found, not tuned, and is no bound if it is rounded down by much.
  const isBound = name === "bound";
  // A value that is not finite has come through JSON as null.
  const reached = (tuned[name] ?? [1]).map((value) => Number(value?.toPrecision(isBound ? 5 : 2)) || range[0]);
  const automatic = reached.length > 1 ? reached : (reached[0] ?? 1);
  const set = (value?: number | number[]) => onChange({ ...choice, [name]: value }, name);
  const isSeveral = form.kind === "perUnknown" && (session.running.value?.target.unknowns.length ?? 0) > 1;
  return (
    <>
      <NumberControl
        name={label}
        caption={
          <>
            {label} <Tex source={symbol} />
          </>
        }
        value={given ?? (fallback.kind === "value" ? fallback.value : automatic)}
        range={range}
        logarithmic={form.kind !== "fraction" && form.kind !== "probability"}
        whole={form.kind === "whole"}
        dimmed={isTuned}
        read={form.kind === "perUnknown" ? readNumbers : undefined}
        onChange={set}
      >
        {isTunable && (
          <Toggle
            on={isTuned}
            title={
              isBound
                ? "The least M with p ≤ Mq."
                : "The sampler finds this for itself. Where chains differ, this is their median."
            }
            onChange={(on) => set(on ? undefined : automatic)}
          >
            {isBound ? "optimal" : "tuned"}
          </Toggle>
        )}
      </NumberControl>
      {name === "mass" && isSeveral ? (
        <MassSources session={session} metropolis={metropolis} onChange={set} />
      ) : (
        isSeveral && !isTuned && <p class="hint">One number, or one for each unknown: 0.5, 2</p>
      )}
      {isTuned &&
        !isBound &&
        form.kind !== "whole" &&
        !populationIn(session.samplers.value, choice.kind) &&
        session.experiment.value.warmup === 0 && <p class="hint">With no warm-up, this stays at its first guess.</p>}
    </>
  );
}

const SOURCES = [
  [
    "steps",
    "Metropolis sds",
    "m = 1/s², from the latest Metropolis run on this target.",
    "Run a Metropolis sampler on this target first, to the end of its warm-up.",
  ],
  [
    "variances",
    "this run’s variances",
    "m = 1/variance, on the sampler’s scale.",
    "The run needs draws in which every unknown has moved.",
  ],
] as const;

function MassSources({
  session,
  metropolis,
  onChange,
}: Pick<Fields, "session" | "metropolis"> & { onChange(masses: number[]): void }) {
  const problem = useSignal<string | undefined>(undefined);
  useEffect(
    () =>
      session.running.subscribe(() => {
        problem.value = undefined;
      }),
    [session, problem],
  );
  const [steps, variances] = SOURCES.map(([from, text, title, missing]) => {
    const take = async () => {
      const { masses, start } =
        (from === "steps" && metropolis) || (await session.handover(from).catch(() => undefined)) || {};
      problem.value = masses ? undefined : missing;
      if (masses) onChange(masses);
      const { chains = 4, start: chosen } = session.experiment.peek();
      if (start?.length === chains && !chosen) session.change("run", "carry on", { start }, { watchWarmup: false });
    };
    return (
      <button type="button" key={from} class="quiet" title={title} onClick={take}>
        {text}
      </button>
    );
  });
  return (
    <>
      <p class="hint">
        Type one for each unknown, or take them from {steps} or {variances}.
      </p>
      <Problem message={problem.value} />
    </>
  );
}
