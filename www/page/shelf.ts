// Data too large for an address stay in this browser's storage, and the address holds their key.
// A reload and Back then work as they do for small data.

import type { Experiment } from "../api/index.ts";
import { isObject } from "../api/json.ts";
import type { LinkContents } from "../api/link.ts";

type Data = NonNullable<Experiment["data"]>;

/** A link that holds this many numbers is a few hundred thousand characters long. */
const MOST_IN_A_LINK = 50_000;
const MOST_TABLES = 8;

const shelved = new WeakMap<Data, { key: string; stored: Promise<unknown> }>();

export function isTooLargeForALink(data: Experiment["data"]): data is Data {
  // Data from a file have not been checked yet.
  const columns = Object.values(isObject(data) ? data : {}).filter(
    (one) => Array.isArray(one) || ArrayBuffer.isView(one),
  );
  return columns.reduce((total, column) => total + column.length, 0) > MOST_IN_A_LINK;
}

function settled<Value>(request: IDBRequest<Value>): Promise<Value> {
  return new Promise((resolve, reject) => {
    request.onsuccess = () => resolve(request.result);
    request.onerror = () => reject(request.error);
  });
}

async function tables(): Promise<IDBObjectStore> {
  const opening = indexedDB.open("mixwell tables");
  opening.onupgradeneeded = () => opening.result.createObjectStore("tables");
  return (await settled(opening)).transaction("tables", "readwrite").objectStore("tables");
}

async function store(key: string, data: Data): Promise<void> {
  const shelf = await tables();
  for (const old of (await settled(shelf.getAllKeys())).slice(0, 1 - MOST_TABLES)) shelf.delete(old);
  await settled(shelf.put(data, key));
}

/** The contents for an address, and a promise that any data left out have been stored, or refused. */
export function shelve(contents: LinkContents): { contents: LinkContents; stored?: Promise<unknown> } {
  const { experiment } = contents;
  if (!experiment || !isTooLargeForALink(experiment.data)) return { contents };
  let entry = shelved.get(experiment.data);
  if (!entry) {
    // Keys sort by age.
    const key = `${Date.now().toString(36)}-${crypto.getRandomValues(new Uint32Array(1))[0]}`;
    // If storage is refused, the run goes on, and opening the address says what is missing.
    entry = { key, stored: store(key, experiment.data).catch(() => {}) };
    shelved.set(experiment.data, entry);
  }
  return {
    contents: { ...contents, experiment: { ...experiment, data: undefined }, shelved: entry.key },
    stored: entry.stored,
  };
}

/** Contents whose data are not in this browser come back as they are. */
export async function unshelve(contents: LinkContents): Promise<LinkContents> {
  const { shelved: key, experiment, ...rest } = contents;
  if (!key || !experiment) return contents;
  const data: Data | undefined = await tables()
    .then((shelf) => settled(shelf.get(key)))
    .catch(() => undefined);
  if (!data) return contents;
  shelved.set(data, { key, stored: Promise.resolve() });
  return { ...rest, experiment: { ...experiment, data } };
}
