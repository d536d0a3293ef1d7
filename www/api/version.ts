/** The refusal of a `thing`, such as "link", whose format is newer than the `known` one. */
export function newerFormat(thing: string, found: unknown, known: number): string | undefined {
  if (typeof found !== "number" || !(found > known)) return undefined;
  return `This ${thing} has format ${found}, from a newer Mixwell. This one reads format ${known}.`;
}
