// The Train page's plots in words.

import { maxIndex, minIndex } from "d3-array";
import type { Likelihood } from "../api/index.ts";
import { courseOf, extentOf, readOff, sentences, windowOf } from "../plots/words.ts";
import { count, toError } from "../ui/format.ts";
import type { Picture } from "./protocol.ts";
import type { Session } from "./session.ts";

/** The points are x₁, y₁, x₂, y₂, … */
function cloudOf(points: Float64Array, name: string): string {
  const [x, y] = [0, 1].map((axis) => extentOf(points.filter((_, at) => at % 2 === axis)));
  return `${count(points.length / 2)} ${name}, with x ${x} and y ${y}`;
}

function summitOf({ landscape: { x, y, columns, rows, energy }, isDensity }: Picture): string {
  const cell = (isDensity ? maxIndex : minIndex)(energy);
  const shares = [((cell % columns) + 0.5) / columns, (Math.floor(cell / columns) + 0.5) / rows];
  return [x, y].map((range, axis) => readOff(range[0] + (range[1] - range[0]) * (shares[axis] ?? 0), range)).join(", ");
}

export function describeModel(session: Session): string | undefined {
  const [picture, view] = [session.player.picture.value, session.view.value];
  if (session.isBlank.value) return "A blank sheet to paint on.";
  if (!picture) return undefined;
  const { landscape, isDensity, data, chains } = picture;
  const where = windowOf(["x", "y"], [landscape.x, landscape.y]);
  return sentences(
    `The model’s ${isDensity ? "density" : "energy"} at iteration ${count(session.player.progress.value?.shown ?? 0)}, for ${where}`,
    `The most likely point in view is (${summitOf(picture)})`,
    !view.hideData && cloudOf(data, "of the data"),
    !view.hideChains && session.player.snapshot.value === undefined && cloudOf(chains, "of the model’s samples"),
  );
}

export function describeCompared({ player: { comparison } }: Session, method: "langevin" | "grid"): string | undefined {
  const found = comparison.value;
  if (typeof found !== "object") return undefined;
  return sentences(
    cloudOf(found[method], method === "grid" ? "draws from the grid" : "draws by Langevin"),
    `Their distance from the other plot’s draws is ${toError(found.distance, 0.01)}`,
  );
}

function curveOf(
  { player: { scores } }: Session,
  name: string,
  figure: keyof Omit<Likelihood, "sure">,
): string | false {
  const curve = scores.value?.curve.filter((point) => Number.isFinite(point[figure])) ?? [];
  return curve.length > 0 && `${name}: ${courseOf(curve.map((point) => [point.iteration, point[figure]]))}`;
}

export function describeLikelihood(session: Session): string | undefined {
  const training = curveOf(session, "Training", "training");
  if (!training) return undefined;
  const entropy = session.player.scores.value?.now.entropy ?? Number.NaN;
  return sentences(
    "The negative log-likelihood in nats per point, against the iteration",
    training,
    curveOf(session, "Held out", "heldOut"),
    Number.isFinite(entropy) && `The truth’s own is ${toError(entropy, 0.001)}`,
  );
}

export const describeDivergence = (session: Session): string =>
  sentences(curveOf(session, "The KL divergence in nats, against the iteration", "kl"));
