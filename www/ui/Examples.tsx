export type Entries = readonly (readonly [code: string, meaning: string])[];

/** Pieces of code, each beside its meaning. */
export function Examples({ entries }: { entries: Entries }) {
  return (
    <dl>
      {entries.map(([code, meaning]) => (
        <div key={code}>
          <dt>
            <code>{code}</code>
          </dt>
          <dd>{meaning}</dd>
        </div>
      ))}
    </dl>
  );
}
