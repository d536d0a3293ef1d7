// Numbers and settings, as the Exercises page writes them.

import { count, plain } from "../../ui/format.ts";
import type { Settings } from "../format/values.ts";

/** Any value that a formula can have. */
export function figure(value: number, digits = 3): string {
  if (!Number.isFinite(value)) return Number.isNaN(value) ? "NaN" : value > 0 ? "∞" : "−∞";
  const size = Math.abs(value);
  return size >= 1000 && size < 1e7 ? count(value).replace("-", "−") : plain(Number(value.toPrecision(digits)));
}

const LONGEST_LISTED = 12;

/** The seed is left out. */
export function settingsInWords({ seed: _, builtin, ...settings }: Settings): string {
  const write = (value: Settings[string]) => {
    if (!Array.isArray(value)) return typeof value === "number" ? plain(value) : value;
    if (value.length === 0) return "simulated";
    return value.length > LONGEST_LISTED ? `${count(value.length)} numbers` : `[${value.map(plain).join(", ")}]`;
  };
  const named = Object.entries(settings).map(([name, value]) => `${name} = ${write(value)}`);
  return [...named, ...(builtin ? ["built-in sampler"] : [])].join(", ");
}
