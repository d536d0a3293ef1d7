import "./check.css";
import { useEffect, useMemo, useRef, useState } from "preact/hooks";
import { isTrained } from "../../api/experiment.ts";
import { Problem } from "../../ui/Problem.tsx";
import { Verdict } from "../../verdict/Verdict.tsx";
import { codeOf } from "../code/code-of.ts";
import { EDITABLE } from "../code/OpenAsCode.tsx";
import type { Session } from "../session.ts";
import { Checker } from "./checker.ts";
import { type Choices, questionOf, settingText, staleness } from "./question.ts";

/** The Check button under the Sample page's code, with its choices and its verdict. */
export function CheckPanel({ session }: { session: Session }) {
  const checker = useMemo(() => new Checker(), []);
  useEffect(() => () => checker.cancel(), [checker]);
  const [chosen, choose] = useState<Choices>({ typed: {}, isOnThisTarget: false });

  const experiment = session.experiment.value;
  const { codeSliders = [], target } = session.running.value ?? {};
  const isGibbs = experiment.sampler.kind === "gibbs";
  const against = isGibbs ? undefined : chosen.against;
  const fitsThisTarget =
    !isTrained(experiment.target) && (against !== undefined || (target?.unknowns.length ?? 0) <= 2);
  const choices = { ...chosen, against, isOnThisTarget: fitsThisTarget && (isGibbs || chosen.isOnThisTarget) };
  if (isGibbs && !fitsThisTarget)
    return <p class="hint">Gibbs code can be checked on a typed target of one or two unknowns.</p>;

  const code = session.drafts.of(experiment.sampler) ?? codeOf(experiment.sampler) ?? "";
  const question = questionOf(code, experiment, codeSliders, choices);
  const [answer, isBusy] = [checker.answer.value, checker.isBusy.value];
  const stale = answer && staleness(answer.question, question);
  const builtIn = session.samplers.value.filter(({ kind }) => EDITABLE.includes(kind));

  // Under long code, the verdict would arrive out of sight.
  const outcome = useRef<HTMLDivElement>(null);
  useEffect(() => {
    if (answer) outcome.current?.querySelector("p")?.scrollIntoView({ block: "nearest" });
  }, [answer]);

  return (
    <div class="check-panel">
      <div class="ask">
        <button type="button" class="primary" onClick={() => (isBusy ? checker.cancel() : checker.check(question))}>
          {isBusy ? "Cancel" : "Check"}
        </button>
        {isGibbs ? (
          <span>that it samples this target</span>
        ) : (
          <>
            <select
              aria-label="What to check"
              value={against?.kind ?? ""}
              onChange={({ currentTarget: { value } }) =>
                choose({ ...chosen, typed: {}, against: builtIn.find(({ kind }) => kind === value) })
              }
            >
              <option value="">as a sampler</option>
              {builtIn.map(({ kind, title }) => (
                <option key={kind} value={kind}>
                  against {title}
                </option>
              ))}
            </select>
            <select
              aria-label="Where to check"
              value={choices.isOnThisTarget ? "this" : "any"}
              onChange={({ currentTarget }) => choose({ ...chosen, isOnThisTarget: currentTarget.value === "this" })}
            >
              <option value="any">on any target</option>
              <option value="this" disabled={!fitsThisTarget}>
                on this target{fitsThisTarget ? "" : " (needs a typed one, of 1 or 2 unknowns)"}
              </option>
            </select>
          </>
        )}
      </div>
      {against && (
        <div class="reference-settings">
          {against.settings.map((setting) => (
            <label key={setting.name}>
              {setting.label}
              <input
                type="text"
                aria-label={`Reference ${setting.label}`}
                spellcheck={false}
                autocapitalize="off"
                value={settingText(setting, chosen.typed, codeSliders)}
                onInput={({ currentTarget: { value } }) =>
                  choose({ ...chosen, typed: { ...chosen.typed, [setting.name]: value } })
                }
              />
            </label>
          ))}
          <p class="hint">Each is a number, or a formula of your sliders, which the check then varies.</p>
        </div>
      )}
      <div aria-live="polite" ref={outcome}>
        {isBusy && <p class="hint">Running thousands of chains…</p>}
        {answer?.verdict && <Verdict verdict={answer.verdict} stale={stale} />}
        {answer?.failure && !stale && <Problem message={`The check could not be made. ${answer.failure.message}`} />}
        {answer?.failure?.field === "code" && !stale && !question.target && !session.problems.value.code && (
          <p class="hint">
            If the code is written for this target, or reads its data or sliders, check it on this target.
          </p>
        )}
      </div>
    </div>
  );
}
