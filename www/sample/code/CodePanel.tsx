import { useComputed } from "@preact/signals";
import type { ComponentChildren } from "preact";
import { isBounded } from "../../api/unknown.ts";
import { Editor } from "../../ui/Editor.tsx";
import type { Entries } from "../../ui/Examples.tsx";
import { Problem } from "../../ui/Problem.tsx";
import { CODE_ENTRIES, Reference } from "../../ui/Reference.tsx";
import { Sliders } from "../Sliders.tsx";
import type { Session } from "../session.ts";
import { codeOf } from "./code-of.ts";
import { EDITABLE, openAsCode } from "./OpenAsCode.tsx";

/** Any faster, and values could not be read before they changed. */
const FASTEST_READABLE = 1;

const SLIDER = ["slider s = 1 in [0, 5]", "A number with a control."] as const;
const CUSTOM_ENTRIES: Entries = [
  ["x  dim", "The vector of all the unknowns, and its length."],
  ["logp(v)  grad(v)", "The log-density at v, and its gradient. Asking again about x or the latest point is free."],
  ...CODE_ENTRIES,
  SLIDER,
];
const GIBBS_ENTRIES: Entries = [
  ["x = normal_rng(y, 1)", "Assign the target’s unknowns by their own names."],
  ["logp([x, y])", "The log-density at a point, for a Metropolis update."],
  ...CODE_ENTRIES,
  SLIDER,
];

/** The sampler's code, with its error, sliders and reference. `children` go under the editor. */
export function CodePanel({ session, children }: { session: Session; children?: ComponentChildren }) {
  const { sampler } = session.experiment.value;
  const { codeSliders = [], vocabulary } = session.running.value ?? {};
  const draft = session.drafts.of(sampler);
  const { code: error, text: textError } = session.problems.value;
  const isGibbs = sampler.kind === "gibbs";
  const values = useComputed(() => {
    const { playing, story } = session.player;
    return !playing.value || session.view.value.speed <= FASTEST_READABLE ? story.value?.values : undefined;
  }).value;
  const text = draft ?? codeOf(sampler) ?? "";
  const own = session.drafts.own(sampler.kind);
  const fate = session.player.ready.value ? "The last good version keeps running." : "The run has stopped here.";

  return (
    <>
      <Editor
        key={sampler.kind}
        code
        label="Sampler code"
        text={text}
        error={error}
        vocabulary={vocabulary}
        values={draft === undefined ? values : undefined}
        onChange={(typed) => session.typeCode(typed)}
      />
      <Problem message={error?.message} />
      {error && textError?.field !== "code" && <p class="hint">{fate}</p>}
      {children}
      <Sliders session={session} sliders={codeSliders} steps />
      <p class="code-actions">
        {isGibbs ? (
          <button
            type="button"
            class="quiet"
            onClick={() => session.change("sampler", "no code", { sampler: { kind: "gibbs" } })}
          >
            Sample the conditionals without code
          </button>
        ) : (
          <Starters session={session} />
        )}
        {own !== undefined && own !== text && (
          <button type="button" class="quiet" onClick={() => session.typeCode(own)}>
            Back to your earlier code
          </button>
        )}
      </p>
      {!isGibbs && <State session={session} />}
      <Reference entries={isGibbs ? GIBBS_ENTRIES : CUSTOM_ENTRIES}>
        Code can read the target’s data and sliders. Its variables start afresh in each iteration, and <b>Step</b> shows
        their values.
      </Reference>
    </>
  );
}

function Starters({ session }: { session: Session }) {
  return (
    <select
      aria-label="Start from"
      value=""
      onChange={({ currentTarget }) => {
        void openAsCode(session, { kind: currentTarget.value });
        currentTarget.value = "";
      }}
    >
      <option value="" hidden>
        Start from…
      </option>
      {session.samplers.value
        .filter(({ kind }) => EDITABLE.includes(kind))
        .map(({ kind, title }) => (
          <option key={kind} value={kind}>
            {title}
          </option>
        ))}
    </select>
  );
}

const MOST_NAMED = 6;

/** What the code's `x` holds, unless that is plain. */
function State({ session }: { session: Session }) {
  const { unknowns = [] } = session.running.value?.target ?? {};
  const names = unknowns.slice(0, MOST_NAMED).map((unknown) => {
    const { name, bounds } = unknown;
    if (!isBounded(unknown)) return name;
    const { low, high } = bounds;
    const above = low === 0 ? name : `${name} ${low < 0 ? "+" : "−"} ${Math.abs(low)}`;
    if (!Number.isFinite(high)) return `log(${above})`;
    if (!Number.isFinite(low)) return `log(${high} − ${name})`;
    return `logit(${high - low === 1 ? above : `${low === 0 ? above : `(${above})`}/${high - low}`})`;
  });
  if (names.join() === "x") return null;
  return (
    <p class="hint">
      Here <code>x</code> is the vector{" "}
      <code>[{[...names, ...(unknowns.length > MOST_NAMED ? ["…"] : [])].join(", ")}]</code>.
    </p>
  );
}
