/** Goes up with each release in which a seed gives other draws, or other weights, than it did before. */
export const ENGINE = 2;

/** The engine that made something stored. The first engine recorded no number. */
export const asEngine = (recorded: unknown): number => (Number.isInteger(recorded) ? (recorded as number) : 1);

/** What to tell whoever opens a `thing`, such as "link", unless this engine made it. */
export function engineNotice(thing: string, engine = ENGINE): string | undefined {
  if (engine === ENGINE) return undefined;
  const age = engine > ENGINE ? "a newer" : "an earlier";
  return `This ${thing} was made by ${age} version of Mixwell: it has the same settings, but its draws may differ from those that its author saw.`;
}
