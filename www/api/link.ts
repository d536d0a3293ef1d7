// Links: `#v1.`, then JSON, compressed with zlib and written in URL-safe Base64.
// The checksum at the end of zlib's stream is what exposes a damaged or cut link.

import { asEngine, ENGINE } from "./engine.ts";
import { type Experiment, isTrained } from "./experiment.ts";
import { isObject, MOST_BYTES, readJson, textOf, writeJson } from "./json.ts";
import type { Training } from "./training.ts";
import { newerFormat } from "./version.ts";

const VERSION = 1;
const FILE_FORMAT = "mixwell-experiment";
/** For what a page reads without a worker: a sheet, or the answers behind a figure. */
const MOST_BYTES_WITHOUT_DATA = 4_000_000;
const CHUNK_BYTES = 4096;
const DAMAGED =
  "This link is damaged or cut short, so it cannot be opened. Some chat and mail programs cut long links: ask for it again.";
export const TABLE_LEFT_OUT =
  "This address leaves out its table, which is too large for a link and is not stored in this browser. Ask for the experiment as a file, from the Export menu.";

/** It has an experiment, for the Sample page, or a training, for the Train page. */
export interface LinkContents {
  experiment?: Experiment;
  training?: Training;
  /** How the page shows it. This never affects the results. */
  view?: unknown;
  /** In place of data too large for an address: their key in the storage of the browser that made the link. */
  shelved?: string;
  /** The engine whose draws its author saw: this one, when left out. */
  engine?: number;
}

export const writeLink = (contents: LinkContents): Promise<string> => pack(contents);

const stamped = (contents: { engine?: number }) => ({ ...contents, engine: contents.engine ?? ENGINE });

/** A fragment that holds any object. */
export async function pack(contents: object): Promise<string> {
  const packed = new Blob([writeJson(stamped(contents))]).stream().pipeThrough(new CompressionStream("deflate"));
  const bytes = new Uint8Array(await new Response(packed).arrayBuffer());
  const base64 = btoa(Array.from(bytes, (byte) => String.fromCharCode(byte)).join(""));
  return `#v${VERSION}.${base64.replaceAll("+", "-").replaceAll("/", "_").replaceAll("=", "")}`;
}

async function inflate(payload: string, mostBytes: number): Promise<string> {
  let size = 0;
  const limit = new TransformStream<Uint8Array, Uint8Array>({
    transform(chunk, output) {
      size += chunk.length;
      if (size > mostBytes) output.error();
      else output.enqueue(chunk);
    },
  });
  try {
    const bytes = Uint8Array.from(atob(payload.replaceAll("-", "+").replaceAll("_", "/")), (text) =>
      text.charCodeAt(0),
    );
    // A browser inflates a whole chunk before the limit sees any of it, and zlib packs a thousand to one.
    let from = 0;
    const chunks = new ReadableStream<BufferSource>({
      pull(output) {
        if (from < bytes.length) output.enqueue(bytes.subarray(from, from + CHUNK_BYTES));
        else output.close();
        from += CHUNK_BYTES;
      },
    });
    return await new Response(chunks.pipeThrough(new DecompressionStream("deflate")).pipeThrough(limit)).text();
  } catch (cause) {
    const tooLarge = `This link unpacks to more than the limit of ${mostBytes / 1e6} MB.`;
    throw new Error(size > mostBytes ? tooLarge : DAMAGED, { cause });
  }
}

export async function unpack(link: string, mostBytes = MOST_BYTES_WITHOUT_DATA): Promise<Record<string, unknown>> {
  if (typeof link !== "string") throw new Error("A link must be text.");
  const [, version, payload = ""] = /^(?:[^#]*#)?v(\d+)\.(.*)$/s.exec(link.trim()) ?? [];
  if (Number(version) !== VERSION) throw new Error(newerFormat("link", Number(version), VERSION) ?? DAMAGED);
  const contents = readJson(await inflate(payload, mostBytes), "link");
  if (!contents) throw new Error(DAMAGED);
  return contents;
}

/** The core checks the experiment or the training, when it is run. */
function asContents({ experiment, training, view, shelved, engine }: Record<string, unknown>): LinkContents {
  const subject = isObject(experiment) ? { experiment } : { training };
  return { ...subject, view, shelved: shelved ?? undefined, engine: asEngine(engine) } as LinkContents;
}

export async function readLink(link: string, mostBytes = MOST_BYTES): Promise<LinkContents> {
  const contents = await unpack(link, mostBytes);
  if (contents.sheet) throw new Error("This link holds a sheet, so it is for the Exercises page.");
  if (!isObject(contents.experiment ?? contents.training)) throw new Error(DAMAGED);
  return asContents(contents);
}

/** The same contents as a file, which has no limit on its length but a link's unpacked one. */
export function writeFile(contents: LinkContents): string {
  return `${writeJson({ format: FILE_FORMAT, version: VERSION, ...stamped(contents) })}\n`;
}

export async function readFile(file: Blob): Promise<LinkContents> {
  const contents = readJson(await textOf(file), "file");
  if (!contents) throw new Error("This file is damaged, or is not a Mixwell experiment: it is not valid JSON.");
  if (contents.format !== FILE_FORMAT) throw new Error("This file is not a Mixwell experiment.");
  if (contents.version !== VERSION)
    throw new Error(newerFormat("file", contents.version, VERSION) ?? "This file is damaged: it has no version.");
  if (!isObject(contents.experiment)) throw new Error("This file is damaged: it holds no experiment.");
  return asContents(contents);
}

export function experimentIn({ experiment, shelved }: LinkContents): Experiment {
  if (shelved) throw new Error(TABLE_LEFT_OUT);
  if (!experiment) throw new Error("This link holds a training, so it is for the Train page.");
  return experiment;
}

/** The fragment, `#…`, that opens and starts the experiment on the Sample page. */
export function toLink(experiment: Experiment): Promise<string> {
  const { target } = experiment;
  // On the engine that trained it, replaying a model's training gives its weights again, and keeps the link short.
  const canReplay = isTrained(target) && target.training && (target.engine ?? ENGINE) === ENGINE;
  return writeLink({ experiment: canReplay ? { ...experiment, target: { ...target, model: undefined } } : experiment });
}

/** The experiment in a fragment or a whole address. */
export async function fromLink(fragment: string): Promise<Experiment> {
  return experimentIn(await readLink(fragment));
}
