import { useSignal } from "@preact/signals";
import { NumberControl } from "../../ui/NumberControl.tsx";
import { Problem } from "../../ui/Problem.tsx";
import { readNumber } from "../../ui/read-number.ts";
import { useLatest } from "../../worker/use-latest.ts";
import { quick } from "../engine/lanes.ts";
import type { Scene } from "../engine/scene.ts";
import type { Control, Slider } from "../format/figure.ts";
import type { Settings } from "../format/values.ts";
import { Mathematics } from "../text/Markdown.tsx";
import { settingsInWords } from "../text/numbers.ts";
import { Bars } from "./Bars.tsx";

interface Props {
  scene: Scene;
  unknowns: string[];
  onChange(change: Settings): void;
}

const MOST_SLIDERS = 24;

export function Controls({ scene: { figure, settings, controls }, unknowns, onChange }: Props) {
  const names = [...figure.controls.map(({ name }) => name), ...unknowns.slice(0, MOST_SLIDERS)];
  const { value: typeset } = useLatest(names.join(), async () => {
    const symbols = await quick.run((worker) => worker.call("symbols", names));
    return new Map(symbols.map((symbol, at) => [names[at], symbol]));
  });
  const symbol = (name: string) => typeset?.get(name) ?? `\\text{${name.replace(/\W|_/g, " ")}}`;
  const samplers = "samplers" in figure ? figure.samplers : [];
  const borrowed = controls.filter((control) => !figure.controls.includes(control));

  const slider = (control: Slider, name: string, source: string, value: number, set: (value: number) => void) => (
    <NumberControl
      key={name}
      {...control}
      {...{ name, value }}
      caption={<Mathematics source={source} />}
      onChange={set}
    />
  );
  const view = (control: Control) => {
    const { name } = control;
    const [value, set] = [settings[name], (next: Settings[string]) => onChange({ [name]: next })];
    if (control.is === "bars") return <Bars key={name} name={name} values={value as number[]} onChange={set} />;
    if (control.is === "menu")
      return <Menu key={name} name={name} options={control.options} value={String(value)} onChange={set} />;
    if (control.is === "paste") return <Paste key={name} name={name} values={value as number[]} onChange={set} />;
    if (control.is === "entry")
      return (
        <label key={name} class="entry">
          {name}
          <input
            type="text"
            spellcheck={false}
            value={String(value)}
            onInput={({ currentTarget }) => set(currentTarget.value)}
          />
        </label>
      );
    if (!control.perUnknown) return slider(control, name, symbol(name), Number(value), set);
    const all = unknowns.map((_, at) => (Array.isArray(value) ? (value[at] ?? control.value) : Number(value)));
    return unknowns
      .slice(0, MOST_SLIDERS)
      .map((unknown, at) =>
        slider(control, `${name} for ${unknown}`, `{${symbol(name)}}_{${symbol(unknown)}}`, all[at] as number, (next) =>
          set(all.with(at, next)),
        ),
      );
  };

  return (
    <div class="controls">
      {settings.sampler !== undefined && (
        <Menu
          name="sampler"
          options={samplers.map(({ called }) => called)}
          value={String(settings.sampler)}
          onChange={(sampler) => onChange({ sampler })}
        />
      )}
      {figure.controls.map(view)}
      {borrowed.length > 0 && (
        <small class="borrowed">
          From above: {settingsInWords(Object.fromEntries(borrowed.map(({ name }) => [name, settings[name] ?? ""])))}
        </small>
      )}
    </div>
  );
}

function Menu({
  name,
  options,
  value,
  onChange,
}: {
  name: string;
  options: string[];
  value: string;
  onChange(value: string): void;
}) {
  return (
    <label class="menu-control">
      {name}
      <select aria-label={name} value={value} onChange={({ currentTarget }) => onChange(currentTarget.value)}>
        {options.map((option) => (
          <option key={option}>{option}</option>
        ))}
      </select>
    </label>
  );
}

/** A comma between digits separates two numbers, unless something else is there to do that. */
function readList(text: string): number[] {
  const bare = text.replace(/[[\]()]/g, "").trim();
  const commasAreDecimal = !bare.includes(".") && /\d,\d/.test(bare) && /\d\s*[;\s]\s*-?\d/.test(bare);
  return bare.split(commasAreDecimal ? /[\s;]+/ : /[\s,;]+/).flatMap((item) => (item ? readNumber(item) : []));
}

function Paste({ name, values, onChange }: { name: string; values: number[]; onChange(values: number[]): void }) {
  const [typed, problem] = [useSignal<string | undefined>(undefined), useSignal<string | undefined>(undefined)];
  const read = (text: string) => {
    typed.value = text;
    try {
      onChange(readList(text));
      problem.value = undefined;
    } catch (error) {
      problem.value = (error as Error).message;
    }
  };
  return (
    <label class="entry">
      your own {name}
      <input
        type="text"
        placeholder="Paste numbers here, or leave it empty for simulated data"
        value={typed.value ?? values.join(" ")}
        onInput={({ currentTarget }) => read(currentTarget.value)}
      />
      <Problem message={problem.value} />
    </label>
  );
}
