// A drawing as SVG. It is given a stand-in for the canvas that writes down what it is asked to draw.

import { type Context, type Drawing, drawOn, type Size } from "./surface.ts";
import type { Theme } from "./theme.ts";

type Attributes = Record<string, string | number | undefined>;

const TURN = 2 * Math.PI;
const ANCHORS = { left: "start", start: "start", center: "middle", right: "end", end: "end" };
const GRADIENT_STOPS = 16;
const STYLES = [
  "fillStyle",
  "strokeStyle",
  "lineWidth",
  "lineCap",
  "lineJoin",
  "globalAlpha",
  "font",
  "textAlign",
  "textBaseline",
] as const;

/** Counted across drawings, so that several can sit in one document. */
let identifiers = 0;

const short = (length: number) => Math.round(100 * length) / 100;
const finite = (...values: number[]) => values.every(Number.isFinite);

/** XML has no way at all to write control characters and half surrogates. */
function escaped(text: string): string {
  return text.replace(/[\p{Cc}\p{Cs}\ufffe\uffff]/gu, " ").replace(/[&<>"]/g, (mark) => `&#${mark.charCodeAt(0)};`);
}

function written(attributes: Attributes): string {
  return Object.entries(attributes)
    .map(([name, value]) => (value === undefined ? "" : ` ${name}="${escaped(String(value))}"`))
    .join("");
}

const hex = (channels: Iterable<number>) =>
  `#${Array.from(channels, (level) => level.toString(16).padStart(2, "0")).join("")}`;

class Recorder implements Context {
  fillStyle = "#000";
  strokeStyle = "#000";
  lineWidth = 1;
  lineCap: CanvasLineCap = "butt";
  lineJoin: CanvasLineJoin = "miter";
  globalAlpha = 1;
  font = "10px sans-serif";
  textAlign: CanvasTextAlign = "start";
  textBaseline: CanvasTextBaseline = "alphabetic";

  /** A real canvas, which measures text and resolves colours. */
  readonly #probe = document
    .createElement("canvas")
    .getContext("2d", { willReadFrequently: true }) as CanvasRenderingContext2D;
  readonly #colours = new Map<string, Uint8ClampedArray>();
  readonly #definitions: string[] = [];
  /** Successive shapes of one style share a group. */
  readonly #groups: { style: string; clips: string[]; shapes: string[] }[] = [];
  readonly #saved: (() => void)[] = [];
  #state = { x: 0, y: 0, angle: 0, dash: [] as number[], clips: [] as string[] };
  #path = "";

  save(): void {
    const [state, styles] = [this.#state, Object.fromEntries(STYLES.map((name) => [name, this[name]]))];
    this.#saved.push(() => {
      Object.assign(this, styles);
      this.#state = state;
    });
  }

  restore(): void {
    this.#saved.pop()?.();
  }

  translate(right: number, down: number): void {
    const [x, y] = this.#place(right, down);
    this.#state = { ...this.#state, x, y };
  }

  rotate(angle: number): void {
    this.#state = { ...this.#state, angle: this.#state.angle + angle };
  }

  setLineDash(dash: Iterable<number>): void {
    this.#state = { ...this.#state, dash: [...dash] };
  }

  beginPath(): void {
    this.#path = "";
  }

  closePath(): void {
    if (this.#path) this.#path += "Z";
  }

  moveTo(x: number, y: number): void {
    if (finite(x, y)) this.#path += `M${this.#point(x, y)}`;
  }

  lineTo(x: number, y: number): void {
    if (finite(x, y)) this.#path += `${this.#path ? "L" : "M"}${this.#point(x, y)}`;
  }

  rect(x: number, y: number, width: number, height: number): void {
    this.#path += this.#box(x, y, width, height);
  }

  arc(x: number, y: number, radius: number, from: number, to: number, anticlockwise = false): void {
    if (!finite(x, y, radius, from, to)) return;
    const sign = anticlockwise ? -1 : 1;
    const sweep = sign * (to - from) >= TURN ? TURN : (((sign * (to - from)) % TURN) + TURN) % TURN;
    const at = (angle: number) => [x + radius * Math.cos(angle), y + radius * Math.sin(angle)] as const;
    this.lineTo(...at(from));
    // One arc of SVG cannot end where it starts.
    for (const share of [0.5, 1]) {
      const end = this.#point(...at(from + sign * share * sweep));
      this.#path += `A${short(radius)} ${short(radius)} 0 0 ${anticlockwise ? 0 : 1} ${end}`;
    }
  }

  clip(): void {
    const id = this.#define("clipPath", `<path d="${this.#path}"/>`);
    this.#state = { ...this.#state, clips: [...this.#state.clips, id] };
  }

  fill(): void {
    if (this.#path) this.#add(this.#paint("fill"), `<path d="${this.#path}"/>`);
  }

  fillRect(x: number, y: number, width: number, height: number): void {
    const box = this.#box(x, y, width, height);
    if (box) this.#add(this.#paint("fill"), `<path d="${box}"/>`);
  }

  stroke(): void {
    const pen = {
      fill: "none",
      "stroke-width": short(this.lineWidth),
      "stroke-linecap": this.lineCap,
      "stroke-linejoin": this.lineJoin,
      "stroke-dasharray": this.#state.dash.join(" ") || undefined,
    };
    if (this.#path) this.#add({ ...pen, ...this.#paint("stroke") }, `<path d="${this.#path}"/>`);
  }

  measureText(text: string, textBaseline = this.textBaseline): TextMetrics {
    return Object.assign(this.#probe, { font: this.font, textBaseline }).measureText(text);
  }

  fillText(text: string, x: number, y: number): void {
    // Editors and converters differ on SVG's other baselines, so text is put on the ordinary one.
    const ascent = (baseline: CanvasTextBaseline) => this.measureText("x", baseline).actualBoundingBoxAscent;
    const frame = this.#frame(x, y + ascent("alphabetic") - ascent(this.textBaseline));
    const [, manner = "", size, family] = /^(.*?)([\d.]+)px (.*)$/.exec(this.#probe.font) ?? [];
    const style = {
      "font-family": family,
      "font-size": size,
      "font-style": /italic/.exec(manner)?.[0],
      "font-weight": /bold|\d+/.exec(manner)?.[0],
      "text-anchor": ANCHORS[this.textAlign],
    };
    if (frame && text)
      this.#add({ ...style, ...this.#paint("fill") }, `<text${written(frame)}>${escaped(text)}</text>`);
  }

  drawImage(image: HTMLCanvasElement, x: number, y: number, width: number, height: number): void {
    const frame = this.#frame(x, y);
    if (!frame || !finite(width, height)) return;
    const box = { ...frame, width: short(width), height: short(height) };
    const shape =
      image.height === 1
        ? `<rect${written({ ...box, fill: `url(#${this.#gradient(image)})` })}/>`
        : `<image${written({ ...box, preserveAspectRatio: "none" })} xlink:href="${image.toDataURL()}"/>`;
    this.#add({ opacity: this.globalAlpha < 1 ? this.globalAlpha : undefined }, shape);
  }

  toString(): string {
    const groups = this.#groups.map(({ style, clips, shapes }) =>
      clips.reduce((inner, id) => `<g clip-path="url(#${id})">${inner}</g>`, `<g${style}>${shapes.join("")}</g>`),
    );
    return [`<defs>${this.#definitions.join("")}</defs>`, ...groups].join("\n");
  }

  #place(right: number, down: number): [number, number] {
    const { x, y, angle } = this.#state;
    const [cos, sin] = [Math.cos(angle), Math.sin(angle)];
    return [x + cos * right - sin * down, y + sin * right + cos * down];
  }

  #point(x: number, y: number): string {
    return this.#place(x, y).map(short).join(" ");
  }

  #box(x: number, y: number, width: number, height: number): string {
    const corners = [
      this.#point(x, y),
      this.#point(x + width, y),
      this.#point(x + width, y + height),
      this.#point(x, y + height),
    ];
    return finite(x, y, width, height) ? `M${corners.join(" ")}Z` : "";
  }

  /** The attributes that put a shape at a point, turned as the context is. */
  #frame(right: number, down: number): Attributes | undefined {
    const [x = 0, y = 0] = this.#place(right, down).map(short);
    const degrees = short((360 * this.#state.angle) / TURN);
    return finite(x, y) ? { x, y, transform: degrees ? `rotate(${degrees} ${x} ${y})` : undefined } : undefined;
  }

  /** Plain hexadecimal colours, which every program reads. */
  #paint(use: "fill" | "stroke"): Attributes {
    const colour = this[`${use}Style`];
    if (!this.#colours.has(colour)) {
      this.#probe.clearRect(0, 0, 1, 1);
      Object.assign(this.#probe, { fillStyle: colour }).fillRect(0, 0, 1, 1);
      this.#colours.set(colour, this.#probe.getImageData(0, 0, 1, 1).data);
    }
    const [red = 0, green = 0, blue = 0, alpha = 0] = this.#colours.get(colour) ?? [];
    const opacity = Number(((this.globalAlpha * alpha) / 255).toPrecision(3));
    return { [use]: hex([red, green, blue]), [`${use}-opacity`]: opacity < 1 ? opacity : undefined };
  }

  /** An image of one row is a colour bar. */
  #gradient(image: HTMLCanvasElement): string {
    const stops = Array.from({ length: GRADIENT_STOPS + 1 }, (_, stop) => {
      const offset = stop / GRADIENT_STOPS;
      const pixel = image.getContext("2d")?.getImageData(Math.round(offset * (image.width - 1)), 0, 1, 1).data;
      return `<stop${written({ offset, "stop-color": hex(pixel?.subarray(0, 3) ?? []) })}/>`;
    });
    return this.#define("linearGradient", stops.join(""));
  }

  #define(element: string, contents: string): string {
    const id = `mixwell-${++identifiers}`;
    this.#definitions.push(`<${element} id="${id}">${contents}</${element}>`);
    return id;
  }

  #add(attributes: Attributes, shape: string): void {
    const [last, style, { clips }] = [this.#groups.at(-1), written(attributes), this.#state];
    if (last?.style === style && last.clips === clips) last.shapes.push(shape);
    else this.#groups.push({ style, clips, shapes: [shape] });
  }
}

export function toSvg(
  title: string,
  { width, height }: Size,
  theme: Theme,
  drawing: Drawing,
  description = "",
): string {
  const context = new Recorder();
  drawOn({ width, height, context, density: 1, theme, isVector: true }, drawing);
  const root = {
    xmlns: "http://www.w3.org/2000/svg",
    "xmlns:xlink": "http://www.w3.org/1999/xlink",
    width,
    height,
    viewBox: `0 0 ${width} ${height}`,
    role: "img",
  };
  return `<svg${written(root)}>\n<title>${escaped(title)}</title>\n<desc>${escaped(description)}</desc>\n${context}\n</svg>\n`;
}
