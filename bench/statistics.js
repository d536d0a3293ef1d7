import { quantile } from "d3-array";

export const rounded = (value) => Number(value.toPrecision(3));
export const median = (values) => rounded(quantile(values, 0.5));
export const worst = (values) => rounded(Math.max(0, ...values));
