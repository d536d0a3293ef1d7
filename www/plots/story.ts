// One step of one chain, part by part.

import type { Part, Story } from "../api/index.ts";
import { CROWDS } from "./crowds.ts";
import { arrow, dot, fill, line, type Point, type Surface, stroke, through } from "./surface.ts";
import { chainColour } from "./theme.ts";

/** The line through `points`, as far as `share` of the way. */
function partly(points: Point[], share: number): Point[] {
  const reach = share * (points.length - 1);
  const [before, after] = [points[Math.floor(reach)], points[Math.ceil(reach)]];
  if (!before || !after) return [];
  const between = (axis: 0 | 1) => before[axis] + (after[axis] - before[axis]) * (reach % 1);
  return [...points.slice(0, Math.floor(reach) + 1), [between(0), between(1)]];
}

/** Accepted is a ring and rejected a cross, so that colour is not needed to tell them apart. */
function drawVerdict(surface: Surface, [x, y]: Point, accepted: boolean, colour: string): void {
  const trace = () => {
    if (accepted) return surface.context.arc(x, y, 9, 0, 2 * Math.PI);
    for (const side of [-6, 6])
      through(surface, [
        [x - 6, y - side],
        [x + 6, y + side],
      ]);
  };
  stroke(surface, { colour: surface.theme.paper, width: 5 }, trace);
  stroke(surface, { colour: accepted ? colour : surface.theme.ink, width: 2.4 }, trace);
}

const PROFILE_PIXELS = 54;

/** A density that stands on its line: upwards from a level one, and to the right of an upright one. */
function drawProfile(surface: Surface, points: Point[], heights: number[], share: number, colour: string): void {
  const [start, end] = [points[0], points.at(-1)];
  // An unknown that is not plotted has no line here.
  if (!start || !end || (start[0] === end[0] && start[1] === end[1])) return;
  const isLevel = Math.abs(end[0] - start[0]) >= Math.abs(end[1] - start[1]);
  const outline = points.map(([x, y], at): Point => {
    const rise = PROFILE_PIXELS * share * (heights[at] ?? 0);
    return isLevel ? [x, y - rise] : [x + rise, y];
  });
  fill(surface, surface.theme.paper, 0.45, () => through(surface, [start, ...outline, end]));
  fill(surface, colour, 0.25, () => through(surface, [start, ...outline, end]));
  line(surface, { colour, alpha: 0.6 }, [start, end]);
  line(surface, { colour, width: 1.6 }, outline);
}

function drawPart(
  surface: Surface,
  shape: Part["shape"],
  points: Point[],
  share: number,
  colour: string,
  flat: boolean,
): void {
  const { ink, paper } = surface.theme;
  const drawn = partly(points, share);
  const [start, end] = [drawn[0], drawn.at(-1)];
  if (!start || !end) return;
  switch (shape) {
    case "arrow":
      stroke(surface, { colour: ink, width: 1.8 }, () => arrow(surface, start, end, 8));
      break;
    case "cloud":
      for (const outline of flat ? [points] : [points.slice(0, points.length / 2), points.slice(points.length / 2)]) {
        fill(surface, colour, 0.17 * share, () => through(surface, outline));
        line(surface, { colour, alpha: 0.8 * share }, flat ? outline : [...outline, ...outline.slice(0, 1)]);
      }
      break;
    case "jump":
      line(surface, { colour: ink, width: 1.4, dash: [2, 4] }, drawn);
      dot(surface, end, 4, paper, ink);
      break;
    case "path":
      line(surface, { colour: paper, width: 4, alpha: 0.6 }, drawn);
      line(surface, { colour, width: 2 }, drawn);
      // In 1-D the path climbs as it goes, so a line joins its end to the floor.
      if (flat) line(surface, { colour: ink, dash: [2, 3] }, [end, [end[0], start[1]]]);
      for (const point of drawn.length <= 100 ? drawn : []) dot(surface, point, 2.4, colour);
      dot(surface, end, 4, paper, ink);
      break;
    case "discarded":
      line(surface, { colour: ink, width: 1.2, alpha: 0.6, dash: [3, 4] }, drawn);
      for (const point of drawn.length <= 100 ? drawn.slice(1) : []) dot(surface, point, 1.8, surface.theme.muted);
      break;
    default:
      drawVerdict(surface, end, shape === "accepted", colour);
  }
}

/** Spreads many chains evenly over the height of a lane. */
export const laneLevel = (chain: number): number => (chain * 0.618034) % 1;

/** `told` counts the parts shown, with a fraction for the last. `flat` is for a target of one unknown. */
export function drawStory(
  surface: Surface,
  story: Story,
  told: number,
  place: (point: Point) => Point,
  flat: boolean,
): void {
  const colour = chainColour(surface.theme, story.chain);
  if (!story.isOfAll) dot(surface, place(story.from), 3.5, colour);
  // Arrows are short, and a path or a cloud would hide them.
  const arrowsLast = [...story.parts.entries()].sort(
    ([, a], [, b]) => Number(a.shape === "arrow") - Number(b.shape === "arrow"),
  );
  for (const [at, { shape, points, heights }] of arrowsLast) {
    const share = Math.min(1, told - at);
    // A whole population's weights would hide its moves, and be in the wrong places after them.
    if (share <= 0 || (story.isOfAll && shape !== "moves" && told > 2)) continue;
    const drawCrowd = CROWDS[shape];
    // In the lane, points that have no level of their own are spread out like the chains.
    const spread = ([x, y]: Point, index: number) =>
      place([
        x,
        flat && (shape === "crowd" || shape === "dropped" || (shape === "moves" && !heights.length))
          ? laneLevel(shape === "moves" ? index >> 1 : index)
          : y,
      ]);
    if (drawCrowd) drawCrowd(surface, { points: points.map(spread), heights, share, colour, flat });
    else if (shape !== "profile") drawPart(surface, shape, points.map(place), share, colour, flat);
    // With one unknown, a point's second number is its height in the lane.
    else if (flat)
      drawPart(
        surface,
        "cloud",
        points.map(([x], cell) => place([x, heights[cell] ?? 0])),
        share,
        colour,
        flat,
      );
    else drawProfile(surface, points.map(place), heights, share, colour);
  }
}
