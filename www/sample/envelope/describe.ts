// The envelope and acceptance plots in words.

import type { EnvelopeView } from "../../api/index.ts";
import { courseOf, sentences, spanOf } from "../../plots/words.ts";
import { count, percent, roughly } from "../../ui/format.ts";
import type { EnvelopeFrame } from "../protocol.ts";

export function describeEnvelope(view: EnvelopeView, name = "p/Mq"): string {
  const { bound, range, accepted, rejected, rejectionRate } = view;
  const where = `for ${name} ${spanOf(range)}`;
  if (!Number.isFinite(bound)) return `The target p and the proposal q, ${where}. No multiple of q covers p.`;
  return sentences(
    `The target p under its envelope Mq, with M = ${roughly(bound, 5)}, ${where}`,
    `Of the proposals shown, ${count(accepted.length)} are accepted and ${count(rejected.length)} rejected`,
    Number.isFinite(rejectionRate) && `Over the whole run ${percent(rejectionRate)} are accepted`,
  );
}

export function describeAcceptance(view: EnvelopeFrame, name = "p/Mq"): string {
  const [from, to] = view.range;
  const course = (chances: number[]) =>
    courseOf(chances.map((chance, cell) => [from + ((to - from) * (cell + 0.5)) / chances.length, chance]));
  const { rejection, metropolis, state } = view;
  return sentences(
    `The chance that a proposal is accepted, against its ${name}`,
    `Rejection: ${course(rejection)}`,
    `Metropolis–Hastings from the state ${roughly(state, 4)}: ${course(metropolis)}`,
  );
}
