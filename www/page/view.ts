// Takes from a link's view whatever is well formed. A bad view must not cost the student the work.

import type { Range } from "../api/index.ts";
import { isDrawable } from "../plots/window.ts";

/** Room for the longest name of an unknown, with its index. */
const LONGEST_TEXT = 210;
const MOST_TEXTS = 30;

export const asFlag = (value: unknown): boolean | undefined => (typeof value === "boolean" ? value : undefined);

export const asPositive = (value: unknown, most = Number.MAX_VALUE): number | undefined =>
  typeof value === "number" && value > 0 ? Math.min(value, most) : undefined;

export const asWindow = (value: unknown): Range[] | undefined =>
  Array.isArray(value) && value.length <= 2 && value.every(isDrawable) ? value : undefined;

export const asText = (value: unknown): string | undefined =>
  typeof value === "string" ? value.slice(0, LONGEST_TEXT) : undefined;

export const asTexts = (value: unknown): string[] | undefined =>
  Array.isArray(value) && value.every((item) => typeof item === "string")
    ? value.slice(0, MOST_TEXTS).map((text) => text.slice(0, LONGEST_TEXT))
    : undefined;
