// Looks for an installed program.

import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";

/**
 * @param {string | undefined} chosen The user's own path. If there is one, nothing else is tried.
 * @param {string[]} names To look for on the PATH.
 * @param {string[]} usualPlaces
 */
export function findProgram(chosen, names, usualPlaces) {
  const onPath = (process.env.PATH ?? "").split(delimiter).flatMap((folder) => names.map((name) => join(folder, name)));
  return (chosen ? [chosen] : [...onPath, ...usualPlaces]).find((path) => existsSync(path));
}
