export type Numbers = readonly number[] | Float64Array;

/** The two ends of an interval, the lower first. */
export type Range = readonly [number, number];
